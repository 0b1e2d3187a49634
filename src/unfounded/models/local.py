"""`local:`, a checkpoint that runs in this process."""

import os
import random
from collections.abc import Set
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

from unfounded import hub
from unfounded.encoders.pretrained import best_device
from unfounded.encoders.runtime import use_int8
from unfounded.errors import InputError, ModelError, import_extra
from unfounded.models.batching import Batcher, Decoding, Engine, Job
from unfounded.models.chat import Reply, Sampling, Token
from unfounded.models.convert import can_convert
from unfounded.models.ct2 import Ct2Engine, import_ctranslate2
from unfounded.models.decoder import DecoderEngine, can_decode
from unfounded.models.manner import Manner
from unfounded.models.options import ModelOptions
from unfounded.models.prompting import Prompter
from unfounded.models.provider import TRUNCATED, Provider, Request
from unfounded.models.threads import SharedWork, in_thread
from unfounded.models.torch_engine import TorchEngine

_DEFAULT_MAX_TOKENS = 1024
_VARIABLES = "chat_template_kwargs"  # as vLLM and llama.cpp call them


@dataclass(frozen=True)
class _Plan:
    """How a checkpoint will be run. Making one reads no weights."""

    checkpoint: hub.Checkpoint
    prompter: Prompter
    device: str | None  # None where it runs without torch
    precision: str


class LocalProvider(Provider):
    concurrency = 128  # enough waiting prompts to choose full batches of like length from
    queues_requests = True

    def __init__(self, target: str, options: ModelOptions) -> None:
        if "://" in target:
            raise InputError("local: takes a hub id or a folder, not a URL. For a server, write openai:NAME@URL.")
        self.name = f"local:{target}"
        self._target = target
        self._plan = SharedWork(lambda: _make_plan(target))
        self._batcher = SharedWork(lambda: Batcher(_start_engine(self._plan.wait())))

    async def check(self, *, may_ask: bool) -> None:
        """Weights that are not here wait for the first request, so that a mistake elsewhere costs no download."""
        if (config := await in_thread(lambda: hub.preview(self._target))) is None:
            await self._plan.result()
        else:
            await in_thread(lambda: _check_runnable(self._target, config))

    async def identity(self) -> str:
        plan = await self._plan.result()
        return f"{self.name}#{plan.checkpoint.edition}-{plan.prompter.fingerprint}-{plan.precision}"

    def require(self, manner: Manner) -> None:
        if manner.params.keys() - {_VARIABLES} or not isinstance(manner.params.get(_VARIABLES, {}), dict):
            raise InputError(f"The only param of {self.name} is {_VARIABLES}, an object. For others, use a server.")

    def sent(self, sampling: Sampling, dropped: Set[str]) -> dict[str, Any]:
        is_seeded = sampling.temperature and sampling.seed is not None
        return self.filed(sampling) | ({"seed": sampling.seed} if is_seeded else {})

    def filed(self, sampling: Sampling) -> dict[str, Any]:
        settings: dict[str, Any] = {"temperature": float(sampling.temperature or 0)}
        if sampling.temperature:
            settings["top_p"] = float(sampling.top_p or 1)
        settings["max_tokens"] = sampling.max_tokens or _DEFAULT_MAX_TOKENS
        if sampling.logprobs is not None:
            settings["logprobs"] = sampling.logprobs
        if plan := self._plan.peek():
            settings["precision"] = plan.precision
        return settings

    async def complete(self, request: Request) -> Reply:
        prompter = (await self._plan.result()).prompter
        variables = self._effort(request.effort, prompter) | request.params.get(_VARIABLES, {})
        tokens = prompter.encode(request.messages, variables)
        room = prompter.context - (0 if prompter.is_seq2seq else len(tokens))
        if len(tokens) > prompter.context or room < 1:
            most = f"{self.name} reads at most {prompter.context:,}"
            return Reply.failed("too_long", f"The prompt has {len(tokens):,} tokens, and {most}.")
        if not tokens:
            return Reply.failed("input", "The prompt is empty.")
        sent = self.sent(request.sampling, request.dropped)
        limit = min(sent["max_tokens"], room)
        job = Job(tokens, Decoding(limit, sent["temperature"], sent.get("top_p", 1.0), sent.get("logprobs")))
        if "seed" in sent:  # with the prompt, or every item would draw the same numbers
            job.chance = random.Random(f"{sent['seed']} {tokens}")
        written = await (await self._batcher.result()).generate(job)
        has_ended = bool(written) and written[-1] in prompter.end_tokens
        scored = tuple(
            Token(prompter.spell(token), logprob, tuple((prompter.spell(other), odds) for other, odds in likeliest))
            for token, (logprob, likeliest) in zip(written, job.odds, strict=False)
            if token not in prompter.end_tokens
        )
        text = prompter.reply_opening(variables) + prompter.decode(written)
        return Reply(text, None if has_ended else TRUNCATED, len(tokens), len(written), scored)

    async def close(self) -> None:
        self._batcher.forget()

    def _effort(self, effort: str | None, prompter: Prompter) -> dict[str, Any]:
        """An effort, as the chat template's variables."""
        offered = {"enable_thinking": effort != "none", "reasoning_effort": effort} if effort else {}
        if offered and prompter.words.isdisjoint(offered):
            raise ModelError(f"The chat template of {self.name} has no setting for thinking. Leave out the effort.")
        return offered


def _check_runnable(target: str, config: dict[str, Any]) -> None:
    architectures = [str(name) for name in config.get("architectures") or ()]
    if architectures and not any(name.endswith(("CausalLM", "Generation", "LMHeadModel")) for name in architectures):
        raise ModelError(f"{target} is a {architectures[0]}, which does not write text. Choose a chat model.")
    if _wants_transformers(config):
        for module in ("torch", "transformers"):
            import_extra(module, extra="torch", purpose=f"{target} (of type {config.get('model_type')})")


def _make_plan(target: str) -> _Plan:
    checkpoint = hub.fetch(target)
    _check_runnable(target, checkpoint.config)
    # 8 bits change answers, so they must be asked for. On any engine, `use_int8` refuses a wrong UNFOUNDED_PRECISION.
    int8 = use_int8() and os.environ.get("UNFOUNDED_PRECISION") == "int8"
    if not _wants_transformers(checkpoint.config):
        return _Plan(checkpoint, Prompter(checkpoint), None, "int8" if int8 else "float32")
    device = best_device()
    is_full = device == "cpu" or os.environ.get("UNFOUNDED_PRECISION") == "fp32"
    stored = checkpoint.config.get("dtype") or checkpoint.config.get("torch_dtype")
    precision = stored if stored in ("bfloat16", "float16") and not is_full else "float32"
    return _Plan(checkpoint, Prompter(checkpoint), device, precision)


def _wants_transformers(config: dict[str, Any]) -> bool:
    wanted = os.environ.get("UNFOUNDED_ENGINE") or "auto"
    if wanted not in ("auto", "transformers"):
        raise InputError(f"UNFOUNDED_ENGINE is {wanted!r}. Set it to auto or transformers.")
    if wanted == "transformers" or not (can_decode(config) or can_convert(config)):
        return True
    # Importing torch takes seconds, so ask it about a GPU only if there is one.
    has_extra = bool(find_spec("torch") and find_spec("transformers"))
    return has_extra and import_ctranslate2().get_cuda_device_count() > 0 and best_device() == "cuda"


def _start_engine(plan: _Plan) -> Engine:
    if plan.device:
        return TorchEngine(plan.checkpoint, plan.prompter, device=plan.device, dtype=plan.precision)
    engine = Ct2Engine if plan.prompter.is_seq2seq else DecoderEngine
    return engine(plan.checkpoint, plan.prompter, int8=plan.precision == "int8")
