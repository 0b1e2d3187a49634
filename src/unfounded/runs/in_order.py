"""Much work in flight, and its results in the order in which it came."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

Case = TypeVar("Case")
Result = TypeVar("Result")

# How far the work may run ahead of one slow case. It is what bounds memory.
_HELD_PER_SLOT = 16


async def in_order(
    cases: Iterable[Case],
    work: Callable[[Case], Awaitable[Result]],
    emit: Callable[[Case, Result], None],
    slots: Callable[[], int],
) -> None:
    """`slots` says how many cases may be worked on at once, which can change. The first error stops the rest."""
    held: deque[tuple[Case, asyncio.Future[Result]]] = deque()
    ended: asyncio.Queue[asyncio.Future[Result]] = asyncio.Queue()
    running = 0

    async def finish_one() -> None:
        nonlocal running
        (await ended.get()).result()
        running -= 1
        while held and held[0][1].done():
            case, job = held.popleft()
            emit(case, job.result())

    try:
        for case in cases:
            job = asyncio.ensure_future(work(case))
            job.add_done_callback(ended.put_nowait)
            held.append((case, job))
            running += 1
            while running >= slots() or len(held) >= _HELD_PER_SLOT * slots():
                await finish_one()
        while held:
            await finish_one()
    finally:
        unfinished = [job for _, job in held]
        for each in unfinished:
            each.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
