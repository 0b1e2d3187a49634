"""The T5 family on a CPU, with ctranslate2."""

import os
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

from unfounded.encoders.runtime import thread_count
from unfounded.errors import ModelError
from unfounded.hub import Checkpoint
from unfounded.models.batching import MOST_WORKERS, Job, Odds
from unfounded.models.convert import converted
from unfounded.models.prompting import Prompter

_PROMPT_TOKENS_A_BATCH = 4096  # reading them cannot be interrupted
_WIDEST_SPREAD = 64  # the shorter prompts of a batch are padded
_CACHE_BYTES = 2.4e9  # for all workers, if every reply runs to its limit
_sampling = threading.Lock()  # there is one seed for the whole process


def import_ctranslate2() -> Any:
    # Threads that spin while they wait slow to a crawl when another process wants the cores. Read at import.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    import ctranslate2

    return ctranslate2


class Ct2Engine:
    """Each worker runs a batch of its own on its share of the cores. They share the weights."""

    batch_size = 32

    def __init__(self, checkpoint: Checkpoint, prompter: Prompter, *, int8: bool) -> None:
        ctranslate2 = import_ctranslate2()
        self.name = checkpoint.name
        self.workers = min(thread_count(), MOST_WORKERS)
        self._prompter = prompter
        folder = converted(checkpoint, int8=int8)
        weight_bytes = sum(path.stat().st_size for path in checkpoint.weight_files)
        cache_bytes = max(_CACHE_BYTES, weight_bytes / 2) / self.workers
        self._cached_tokens_a_batch = cache_bytes / _cache_bytes_a_token(checkpoint.config)
        try:
            self._model = ctranslate2.Translator(
                str(folder),
                compute_type="int8" if int8 else "float32",
                inter_threads=self.workers,
                intra_threads=thread_count() // self.workers,
            )
        except (RuntimeError, ValueError) as error:
            raise ModelError(f"Cannot load {self.name}: {error}. Delete {folder} to have it rebuilt.") from error

    def fits(self, batch: Sequence[Job]) -> bool:
        # In a batch, ctranslate2 hands a row the logits of another row, or none, and all rows share one seed.
        if batch[0].decoding.logprobs or batch[0].decoding.temperature:
            return False
        lengths = [len(job.tokens) for job in batch]
        return (
            sum(lengths) <= _PROMPT_TOKENS_A_BATCH
            and len(batch) * (max(lengths) + batch[0].decoding.max_tokens) <= self._cached_tokens_a_batch
            and max(lengths) - min(lengths) <= _WIDEST_SPREAD
        )

    def run(self, batch: Sequence[Job]) -> None:
        decoding = batch[0].decoding
        options: dict[str, Any] = {
            "end_token": sorted(self._prompter.end_tokens) or None,
            "return_end_token": True,
            "callback": self._watcher(batch),
        }
        if decoding.temperature:
            options.update(sampling_topk=0, sampling_temperature=decoding.temperature, sampling_topp=decoding.top_p)
        if decoding.logprobs is not None:  # it keeps all the logits that it shows, so ask only when they are needed
            options["return_logits_vocab" if decoding.logprobs else "return_scores"] = True
        callback = weakref.ref(options["callback"])
        with _sampling if decoding.temperature else nullcontext():
            if decoding.temperature:
                import_ctranslate2().set_random_seed(batch[0].chance.getrandbits(31))
            outputs = self._translate(batch, options)
        for job, tokens in zip(batch, outputs, strict=True):
            job.finish(tokens)
        options.clear()
        _wait_until_freed(callback)

    def _translate(self, batch: Sequence[Job], options: dict[str, Any]) -> list[list[int]]:
        results = self._model.translate_batch(
            [_names(job.tokens) for job in batch],
            target_prefix=[_names(job.prefix) or None for job in batch],
            beam_size=1,
            max_input_length=0,  # never cut a prompt
            max_decoding_length=batch[0].decoding.max_tokens,
            **options,
        )
        return [[int(name) for name in result.hypotheses[0]] for result in results]

    @staticmethod
    def _watcher(batch: Sequence[Job]) -> Callable[[Any], bool]:
        written: list[list[int]] = [[] for _ in batch]

        def on_token(step: Any) -> bool:
            row: int = step.batch_id
            job, tokens = batch[row], written[row]
            tokens.append(step.token_id)
            if (count := job.decoding.logprobs) is not None:
                job.odds.append(Odds.of(step.token_id, step.logits, count) if count else Odds(step.log_prob))
            if step.is_last and not job.prefix:
                job.finish(tokens)
            return job.outcome.cancelled()

        return on_token


def _wait_until_freed(callback: Callable[[], object]) -> None:
    """A native thread lets go of the callback after it returns. If Python is ending by then, the process aborts."""
    deadline = time.monotonic() + 5
    while callback() and time.monotonic() < deadline:
        time.sleep(0.001)


def _names(tokens: Sequence[int]) -> list[str]:
    return [str(token) for token in tokens]


def _cache_bytes_a_token(config: dict[str, Any]) -> float:
    """A key and a value in 32 bits for each layer."""
    return float(8 * config["num_layers"] * config["d_model"])
