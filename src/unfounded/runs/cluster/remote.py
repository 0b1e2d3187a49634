"""Any task, spread over the workers of a cluster."""

import asyncio
import pickle
import uuid
from collections.abc import Callable, Coroutine, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, Any, Self, TypeVar

from unfounded import progress
from unfounded.errors import ClusterError, InputError, UnfoundedError
from unfounded.models import Usage
from unfounded.records import Failure
from unfounded.results.signatures import first_mismatch, joined
from unfounded.runs.cluster import worker
from unfounded.runs.engine import Outcome, Task
from unfounded.version import __version__

if TYPE_CHECKING:
    from distributed import Client

Value = TypeVar("Value")

_BATCHES_PER_THREAD = 3  # one at work, one waiting behind it, and one on its way
_BATCH_SECONDS = 2.0
_BATCHES_A_SECOND = 100  # each costs the scheduler and the coordinator a few milliseconds
_MOST_BATCH_ROWS = 1000
_MOST_BATCH_CHARACTERS = 2_000_000
_CENSUS_SECONDS = 2
_RELEASE_SECONDS = 5
_LOST = "The connection to the Dask scheduler was lost."
_KILLED = Failure(kind="transport", message="Several workers died on this row's batch. They may need more memory.")


class Workers:
    """The `Judging` of a task on a cluster. Each worker calls `load` for its own. Use it in a `with` block."""

    def __init__(self, client: "Client", task: Task[Any, Any], load: Callable[[], Task[Any, Any]]) -> None:
        import cloudpickle

        try:
            self._recipe = cloudpickle.dumps(load)
        except (TypeError, pickle.PicklingError) as error:
            raise InputError(f"The judge cannot be sent to a worker ({error}). Give it by name.") from error
        self.concurrency = _BATCHES_PER_THREAD
        self._client = client
        self._task = task
        self._run = uuid.uuid4().hex
        self._numbers = count()
        self._usage = Usage()
        self._noted: set[str] = set()
        self._threads = 1
        self._batch_rows = 1

    def __enter__(self) -> Self:
        """One worker loads first: that gives the signature, and fills a shared cache of models only once."""
        self._census = self._start(self._count_threads())
        try:
            first = self._start(self._ask([])).result()
        except BaseException:
            self._census.cancel()
            raise
        self._signature = first.signature
        self._take_in(first)
        return self

    def __exit__(self, *error: object) -> None:
        self._census.cancel()
        with suppress(Exception):  # the results are safe, and newer runs free the memory too
            self._client.run(worker.release, self._run, on_error="ignore", callback_timeout=_RELEASE_SECONDS)

    @property
    def signature(self) -> Mapping[str, Any]:
        return self._signature

    @property
    def usage(self) -> Usage:
        return self._usage

    def batches(self, cases: Iterable[Any]) -> Iterator[list[Any]]:
        batch: list[Any] = []
        characters = 0
        for case in cases:
            batch.append(case)
            characters += 0 if self._task.settled(case) else len(self._task.key(case))
            if len(batch) >= self._batch_rows or characters >= _MOST_BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
        if batch:
            yield batch

    async def judge_batch(self, cases: Sequence[Any]) -> list[Outcome]:
        try:
            answer = await asyncio.wrap_future(self._start(self._ask(cases)))
        except _WorkersDiedError:
            return [_KILLED] * len(cases)
        self._take_in(answer)
        return answer.outcomes

    def _take_in(self, answer: worker.Answer) -> None:
        if found := first_mismatch(self._signature, answer.signature):
            raise ClusterError(
                f"The workers would not judge alike. {answer.worker} has {found.field} {found.theirs}, "
                f"and another has {found.field} {found.ours}. Give all the same models and settings."
            )
        self._signature = joined(self._signature, answer.signature)
        self._usage += answer.usage
        for note in answer.notes:
            if note not in self._noted:
                self._noted.add(note)
                progress.note(note)
        self._batch_rows = self._next_batch_rows(answer)

    def _next_batch_rows(self, answer: worker.Answer) -> int:
        """As many as take a worker a few seconds, at the pace of its last batch."""
        seconds, rows = max(_BATCH_SECONDS, self._threads / _BATCHES_A_SECOND), len(answer.outcomes)
        fitting = int(rows * seconds / max(answer.seconds, 1e-6))
        # Growing by steps, so that a few quick rows do not hand one worker a long run of slow ones.
        next_step = 2 * max(rows, self._batch_rows // 2)
        return max(answer.width, min(fitting, next_step, _MOST_BATCH_ROWS))

    # What follows runs on the client's own event loop.

    def _start(self, work: Coroutine[Any, Any, Value]) -> Future[Value]:
        return asyncio.run_coroutine_threadsafe(work, self._client.loop.asyncio_loop)

    async def _ask(self, cases: Sequence[Any]) -> worker.Answer:
        from distributed import KilledWorker

        number = next(self._numbers)
        arguments = (__version__, self._run, self._recipe, pickle.dumps(cases))
        key = f"unfounded-{self._run}-{number}"
        try:
            return await self._client.submit(worker.judge_batch, *arguments, key=key, priority=-number)  # type: ignore[no-any-return]
        except UnfoundedError:
            raise
        except KilledWorker as error:
            raise _WorkersDiedError("Several workers died while loading the models. Give them more memory.") from error
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or self._client.status != "running":
                raise ClusterError(f"{_LOST} Run the same command again when it is back.") from error
            raise ClusterError(
                f"A worker failed with {type(error).__name__}: {error}. "
                f"Check that every worker has unfounded {__version__}, with the same extras and plug-ins."
            ) from error

    async def _count_threads(self) -> None:
        """Workers come and go."""
        while True:
            threads = sum((await self._client.nthreads()).values())
            if self._threads and not threads:
                progress.note("The cluster has no workers. Waiting for one to join: dask worker ADDRESS.")
            self._threads = threads
            self.concurrency = _BATCHES_PER_THREAD * max(1, threads)
            await asyncio.sleep(_CENSUS_SECONDS)


class _WorkersDiedError(ClusterError):
    """Dask has given up on a task, because worker after worker died with it in hand."""
