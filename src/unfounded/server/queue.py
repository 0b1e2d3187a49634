"""The bounded queue between requests and the models."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from fastapi import HTTPException

from unfounded.loop import gather
from unfounded.results.records import Result
from unfounded.runs.background_loop import BackgroundLoop
from unfounded.runs.rows.task import RowTask

_SMOOTHING = 0.1  # the newest row's weight in the time that a row takes


class RowQueue:
    """Rows are judged first come, first served, on a loop of their own, so that no detector can hold up the server's.

    Attributes:
        held: The rows that are waiting or being judged.
    """

    def __init__(self, size: int, concurrency: int, close: Callable[[], Awaitable[None]]) -> None:
        self.size = size
        self.held = 0
        self._concurrency = concurrency
        self._slots = asyncio.Semaphore(concurrency)
        self._seconds_a_row = 0.0
        self._loop = BackgroundLoop(close)

    def require_room(self, rows: int) -> None:
        excess = self.held + rows - self.size
        if excess > 0:
            wait = max(math.ceil(excess * self._seconds_a_row / self._concurrency), 1)
            raise HTTPException(429, f"The queue is full. Try again in {wait} s.", {"Retry-After": str(wait)})

    async def judge(self, task: RowTask, cases: Sequence[Any]) -> list[Result]:
        """All of the rows are taken, or none."""
        self.require_room(len(cases))
        self.held += len(cases)
        try:
            work = gather(self._judge_one(task, case) for case in cases)
            return await asyncio.wrap_future(self._loop.start(work))
        finally:
            self.held -= len(cases)

    def close(self) -> None:
        self._loop.stop()

    async def _judge_one(self, task: RowTask, case: Any) -> Result:
        async with self._slots:
            started = time.monotonic()
            result = await task.judge_one(case)
            self._seconds_a_row += _SMOOTHING * (time.monotonic() - started - self._seconds_a_row)
            return result
