"""Gathers the prompts that are waiting into batches, and runs them on worker threads."""

import asyncio
import atexit
import math
import os
import random
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, cast

import numpy as np
from numpy.typing import ArrayLike

from unfounded.errors import ModelError

MOST_WORKERS = 4

# A batch is made once no prompt has come for this long, or at the latest after the longer time.
_LULL_SECONDS = 0.02
_LONGEST_GATHERING_SECONDS = 0.5
_ending = threading.Event()


@dataclass(frozen=True)
class Decoding:
    """Prompts can share a batch only if this is the same for them."""

    max_tokens: int
    temperature: float = 0.0
    top_p: float = 1.0
    logprobs: int | None = None


class Odds(NamedTuple):
    """The log-probability of a written token, and the ids and log-probabilities of the likeliest in its place."""

    logprob: float
    likeliest: Sequence[tuple[int, float]] = ()

    @classmethod
    def of(cls, token: int, logits: ArrayLike, count: int) -> "Odds":
        scores = np.asarray(logits, np.float32).ravel()
        logprobs = scores - scores.max()
        logprobs -= np.log(np.exp(logprobs).sum())
        best = np.argpartition(-logprobs, count)[:count].tolist() if count else []
        likeliest = sorted(best, key=lambda other: -logprobs[other])
        return cls(float(logprobs[token]), [(other, float(logprobs[other])) for other in likeliest])


@dataclass(eq=False)
class Job:
    """One prompt, and the tokens that its reply must begin with. The outcome holds the end token, if one came.

    Where its decoding asks for log-probabilities, the engine adds each token's to `odds` before it finishes the job.
    It samples from `chance` alone.
    """

    tokens: list[int]
    decoding: Decoding
    prefix: list[int] = field(default_factory=list)
    chance: random.Random = field(default_factory=random.Random)
    odds: list[Odds] = field(default_factory=list)
    outcome: Future[list[int]] = field(default_factory=Future)

    def finish(self, tokens: list[int]) -> None:
        with suppress(InvalidStateError):  # cancelled, or finished before the rest of its batch
            self.outcome.set_result(tokens)


class Engine(Protocol):
    name: str
    workers: int
    batch_size: int

    def fits(self, batch: Sequence[Job]) -> bool:
        """Whether these jobs are small and alike enough to be run together."""

    def run(self, batch: Sequence[Job]) -> None:
        """Finish each job as soon as it ends, and stop working on one that is cancelled."""


class _Worker(threading.Thread):
    batch: Sequence[Job] = ()


class Batcher:
    """Belongs to no event loop. Its threads end when there is nothing to do."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._lock = threading.Lock()
        self._loose: list[Job] = []  # to be put into batches
        self._whole: list[list[Job]] = []  # batches that their callers made
        self._last_arrival = 0.0
        self._threads = 0
        self._busy = 0

    async def generate(self, job: Job) -> list[int]:
        """Run `job` beside whichever others are waiting."""
        with self._lock:
            self._loose.append(job)
            self._last_arrival = time.monotonic()
            self._wake()
        return await asyncio.wrap_future(job.outcome)

    async def generate_batch(self, batch: list[Job]) -> list[list[int]]:
        """Run exactly this batch, so that the last bit of the arithmetic does not depend on other callers."""
        with self._lock:
            self._whole.append(batch)
            self._wake()
        return await asyncio.gather(*(asyncio.wrap_future(job.outcome) for job in batch))

    def _wake(self) -> None:
        if self._threads < self.engine.workers:
            self._threads += 1
            _Worker(target=self._work, name="unfounded-generator", daemon=True).start()

    def _work(self) -> None:
        while batch := self._next_batch():
            cast(_Worker, threading.current_thread()).batch = batch
            try:
                if not _ending.is_set():
                    self.engine.run(batch)
            except Exception as error:
                failure = _explained(self.engine.name, error)
                for job in batch:
                    with suppress(InvalidStateError):
                        job.outcome.set_exception(failure)
            finally:
                with self._lock:
                    self._busy -= 1

    def _next_batch(self) -> list[Job]:
        deadline = time.monotonic() + _LONGEST_GATHERING_SECONDS
        while not self._whole and time.monotonic() < min(self._last_arrival + _LULL_SECONDS, deadline):
            time.sleep(_LULL_SECONDS / 2)
        with self._lock:
            self._whole = [batch for batch in self._whole if not all(job.outcome.done() for job in batch)]
            self._loose = [job for job in self._loose if not job.outcome.done()]
            if not self._whole and not self._loose:
                self._threads -= 1
                return []
            batch = self._whole.pop(0) if self._whole else self._take_loose()
            self._busy += 1
            return batch

    def _take_loose(self) -> list[Job]:
        """The oldest job, and the nearest to it in length. Idle workers are left their share."""
        oldest = self._loose[0]
        alike = [job for job in self._loose[1:] if job.decoding == oldest.decoding]
        alike.sort(key=lambda job: abs(len(job.tokens) - len(oldest.tokens)))
        share = math.ceil(len(self._loose) / (self.engine.workers - self._busy))
        batch = [oldest]
        for job in alike[: min(share, self.engine.batch_size) - 1]:
            if not self.engine.fits([*batch, job]):
                break
            batch.append(job)
        self._loose = [job for job in self._loose if job not in batch]
        return batch


def _explained(name: str, error: Exception) -> ModelError:
    if isinstance(error, MemoryError) or "out of memory" in str(error):
        return ModelError(f"{name} ran out of memory. Lower --concurrency, or choose a smaller model.")
    return ModelError(f"{name} failed while generating: {type(error).__name__}: {error}")


@atexit.register
def _wind_down() -> None:
    """Wait for the step in hand, because native code that calls back into an ending interpreter aborts it."""
    _ending.set()
    workers = [thread for thread in threading.enumerate() if isinstance(thread, _Worker)]
    for worker in workers:
        for job in worker.batch:
            job.outcome.cancel()
    try:
        for worker in workers:
            worker.join()
    except KeyboardInterrupt:
        os._exit(130)
