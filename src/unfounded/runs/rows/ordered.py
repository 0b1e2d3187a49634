"""Many rows in flight, and their results in the rows' order."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from unfounded.loop import gather

Case = TypeVar("Case")
Result = TypeVar("Result")

# How far the workers may run ahead of one slow row. It is what bounds memory.
_ROWS_HELD_PER_WORKER = 16


async def in_order(
    cases: Iterable[Case],
    work: Callable[[Case], Awaitable[Result]],
    emit: Callable[[Case, Result], None],
    concurrency: int,
) -> None:
    numbered = enumerate(cases)
    finished: dict[int, tuple[Case, Result]] = {}
    room = asyncio.Semaphore(concurrency * _ROWS_HELD_PER_WORKER)
    due = 0

    async def worker() -> None:
        nonlocal due
        await room.acquire()
        for number, case in numbered:
            finished[number] = (case, await work(case))
            while due in finished:
                emit(*finished.pop(due))
                due += 1
                room.release()
            await asyncio.sleep(0)  # stored results never wait, and Ctrl-C must still get through
            await room.acquire()
        room.release()

    await gather(worker() for _ in range(concurrency))
