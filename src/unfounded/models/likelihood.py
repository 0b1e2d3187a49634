"""How likely a language model finds a text, given what comes before it."""

from functools import cache

from unfounded import hub
from unfounded.encoders.runtime import use_int8
from unfounded.errors import ModelError
from unfounded.models.chat import well_formed
from unfounded.models.decoder import DecoderEngine, can_decode
from unfounded.models.prompting import Prompter

_MOST_TOKENS = 2048


class Likelihood:
    """Safe across threads."""

    def __init__(self, checkpoint: hub.Checkpoint) -> None:
        self.checkpoint = checkpoint
        self._prompter = Prompter(checkpoint)
        if not can_decode(checkpoint.config):
            raise ModelError(
                f"{checkpoint.name} cannot score a text. Choose a causal language model that runs without the torch "
                "extra, such as HuggingFaceTB/SmolLM2-135M-Instruct."
            )
        self._engine = DecoderEngine(checkpoint, self._prompter, int8=use_int8())

    def logprobs(self, before: str, text: str) -> list[float]:
        """Blocks. One for each token of `text`. A long text is read in parts, each after what fits of `before`."""
        room = min(self._prompter.context, _MOST_TOKENS)
        opening, tokens = (self._prompter.encode_reply(well_formed(each)) for each in (f"{before}\n\n", text))
        logprobs: list[float] = []
        for start in range(0, len(tokens), room // 2):
            part = tokens[start : start + room // 2]
            logprobs += self._engine.score([*opening[len(part) - room :], *part])[-len(part) :]
        return logprobs


@cache
def load_likelihood(name: str) -> Likelihood:
    return Likelihood(hub.fetch(name))
