"""Generation on a CPU with ctranslate2."""

import os
import time
import weakref
from collections.abc import Callable, Sequence
from typing import Any

from unfounded.encoders.runtime import thread_count
from unfounded.errors import ModelError
from unfounded.hub import Checkpoint
from unfounded.models.batching import Job, Odds
from unfounded.models.convert import converted
from unfounded.models.prompting import Prompter

_MOST_WORKERS = 4
_PROMPT_TOKENS_A_BATCH = 4096  # reading them cannot be interrupted
_WIDEST_SPREAD = 64  # what a prompt has beyond the shortest in its batch is fed in a token at a time
_CACHE_BYTES = 2.4e9  # for all workers, if every reply runs to its limit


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
        self.workers = min(thread_count(), _MOST_WORKERS)
        self._prompter = prompter
        folder = converted(checkpoint, int8=int8)
        weight_bytes = sum(path.stat().st_size for path in checkpoint.weight_files)
        cache_bytes = max(_CACHE_BYTES, weight_bytes / 2) / self.workers
        self._cached_tokens_a_batch = cache_bytes / _cache_bytes_a_token(checkpoint.config)
        try:
            self._model = (ctranslate2.Translator if prompter.is_seq2seq else ctranslate2.Generator)(
                str(folder),
                compute_type="int8" if int8 else "float32",
                inter_threads=self.workers,
                intra_threads=thread_count() // self.workers,
            )
        except (RuntimeError, ValueError) as error:
            raise ModelError(f"Cannot load {self.name}: {error}. Delete {folder} to have it rebuilt.") from error

    def fits(self, batch: Sequence[Job]) -> bool:
        if batch[0].decoding.logprobs:  # in a batch, ctranslate2 hands a row the logits of another row, or none
            return False
        lengths = [len(job.tokens) for job in batch]
        return (
            sum(lengths) - len(batch) * len(self._prompter.opening) <= _PROMPT_TOKENS_A_BATCH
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
        outputs = self._translate(batch, options) if self._prompter.is_seq2seq else self._continue(batch, options)
        for job, tokens in zip(batch, outputs, strict=True):
            job.finish(tokens)
        options.clear()
        _wait_until_freed(callback)

    def score(self, tokens: Sequence[int]) -> list[float]:
        """A causal model's log-probability of each token after the first."""
        return list(self._model.score_batch([_names(tokens)], max_input_length=0)[0].log_probs)

    def _continue(self, batch: Sequence[Job], options: dict[str, Any]) -> list[list[int]]:
        # The template's opening, often longer than a question, is computed once and kept.
        opening = self._prompter.opening
        if not all(job.tokens[: len(opening)] == opening and len(job.tokens) > len(opening) for job in batch):
            opening = []
        results = self._model.generate_batch(
            [_names(job.tokens[len(opening) :]) for job in batch],
            static_prompt=_names(opening) or None,
            include_prompt_in_result=False,
            max_length=batch[0].decoding.max_tokens,
            **options,
        )
        return [result.sequences_ids[0] for result in results]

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
    """A key and a value in 32 bits for each head of each layer, even where heads share them."""
    if "d_model" in config:
        return float(8 * config["num_layers"] * config["d_model"])
    heads = config["num_attention_heads"]
    return float(8 * config["num_hidden_layers"] * heads * (config.get("head_dim") or config["hidden_size"] / heads))
