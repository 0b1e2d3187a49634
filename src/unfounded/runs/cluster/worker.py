"""What runs on a Dask worker: a task that is loaded once for a run, and judges its batches."""

import asyncio
import os
import pickle
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from unfounded import loop, progress
from unfounded.errors import ClusterError, UnfoundedError
from unfounded.models import Usage
from unfounded.runs.background_loop import BackgroundLoop
from unfounded.runs.cluster.connection import version_mismatch
from unfounded.runs.engine import Outcome, Task
from unfounded.version import __version__

# A coordinator that is killed cannot release its task, so newer runs push it out.
_MOST_RESIDENTS = 2


class Answer(NamedTuple):
    """`width` is how many rows keep one of this worker's threads busy."""

    worker: str
    signature: Mapping[str, Any]
    width: int
    outcomes: list[Outcome]
    seconds: float
    usage: Usage
    notes: list[str]


class _Notes:
    """Keeps for the coordinator what would be shown to a user."""

    def __init__(self) -> None:
        self.messages: list[str] = []

    @contextmanager
    def task(self, description: str, total: int | None) -> Iterator[progress.Advance]:
        yield lambda steps: None

    def note(self, message: str) -> None:
        self.messages.append(message)


class _Resident:
    """A task that stays loaded between the batches of its run."""

    def __init__(self, load: Callable[[], Task[Any, Any]]) -> None:
        self.task = load()
        self.loop = BackgroundLoop(self.task.close)
        self._slots = asyncio.Semaphore(self.task.concurrency)
        self._reported = Usage()

    async def judge(self, cases: Sequence[Any]) -> tuple[list[Outcome], Usage]:
        """The outcomes, and the usage that no batch has reported yet."""
        outcomes = await loop.gather(map(self._judge_one, cases))
        before, self._reported = self._reported, self.task.usage
        return outcomes, self._reported - before

    async def _judge_one(self, case: Any) -> Outcome:
        async with self._slots:
            return await self.task.attempt(case)


_residents: dict[str, _Resident] = {}
_loading = threading.Lock()


def judge_batch(version: str, run: str, recipe: bytes, cases: bytes) -> Answer:
    """The arguments are plain values in every version, so that a worker on another one can say so."""
    from distributed import get_worker

    worker = get_worker()
    name, threads = f"The worker at {worker.address}", worker.state.nthreads
    if version != __version__:
        raise ClusterError(version_mismatch(name, "unfounded", __version__, version))
    os.environ.setdefault("UNFOUNDED_THREADS", str(threads))
    notes = _Notes()
    try:
        with progress.shown_on(notes):
            resident = _resident(run, recipe)
            start = time.perf_counter()
            outcomes, usage = resident.loop.run(resident.judge(pickle.loads(cases)))
    except UnfoundedError as error:
        raise type(error)(f"{name}: {error}") from None
    task, seconds = resident.task, time.perf_counter() - start
    width = max(1, task.concurrency // threads)
    return Answer(name, dict(task.signature), width, outcomes, seconds, usage, notes.messages)


def release(run: str) -> None:
    """Called on the worker's event loop, which must not wait for rows in flight."""
    if resident := _residents.pop(run, None):
        threading.Thread(target=resident.loop.stop, daemon=True).start()


def _resident(run: str, recipe: bytes) -> _Resident:
    with _loading:
        resident = _residents.pop(run, None)
        for least_recent in list(_residents)[: max(0, len(_residents) + 1 - _MOST_RESIDENTS)]:
            release(least_recent)
        _residents[run] = resident = resident or _Resident(pickle.loads(recipe))
        return resident
