"""Plain, repeatable generation with a T5 checkpoint, for writing questions."""

from collections.abc import Sequence
from functools import cache

from unfounded import hub
from unfounded.encoders.runtime import use_int8
from unfounded.errors import ModelError
from unfounded.models.batching import Batcher, Decoding, Job
from unfounded.models.chat import as_messages, well_formed
from unfounded.models.convert import can_convert
from unfounded.models.ct2 import Ct2Engine
from unfounded.models.prompting import Prompter
from unfounded.models.threads import SharedWork


class Seq2Seq:
    """Loads on first use. Calls from several tasks run side by side, one on each core."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._loaded = SharedWork(self._load)

    async def generate(
        self, prompts: Sequence[str], *, prefixes: Sequence[str] | None = None, max_tokens: int = 48
    ) -> list[str]:
        """The greedy reply to each prompt, beginning with its prefix. A prompt that is too long gets an empty reply.

        One call is one batch, so the replies do not depend on what else is running.
        """
        prompter, batcher = await self._loaded.result()
        jobs = [
            Job(prompter.encode(as_messages(prompt)), Decoding(max_tokens), prompter.encode_reply(well_formed(prefix)))
            for prompt, prefix in zip(prompts, prefixes or [""] * len(prompts), strict=True)
        ]
        batch = [job for job in jobs if len(job.tokens) <= prompter.context]
        written = dict(zip(batch, await batcher.generate_batch(batch), strict=True))
        return [prompter.decode(written.get(job, [])).strip() for job in jobs]

    def _load(self) -> tuple[Prompter, Batcher]:
        checkpoint = hub.fetch(self.name)
        prompter = Prompter(checkpoint)
        if not can_convert(checkpoint.config):
            raise ModelError(f"{self.name} is not a T5 checkpoint. Choose one such as google/flan-t5-base.")
        return prompter, Batcher(Ct2Engine(checkpoint, prompter, int8=use_int8()))


@cache
def load_seq2seq(name: str) -> Seq2Seq:
    return Seq2Seq(name)
