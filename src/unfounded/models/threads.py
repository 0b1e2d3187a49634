"""Blocking work that must not hold up Ctrl-C: neither the loop nor the interpreter waits for these threads."""

import asyncio
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

Value = TypeVar("Value")


async def in_thread(work: Callable[[], Value]) -> Value:
    return await asyncio.wrap_future(_start(work))


class SharedWork(Generic[Value]):
    """Work that is done once, however many tasks and loops wait for it. After an error it is tried afresh."""

    def __init__(self, work: Callable[[], Value]) -> None:
        self._work = work
        self._outcome: Future[Value] | None = None
        self._lock = threading.Lock()

    async def result(self) -> Value:
        outcome = self._started()
        return outcome.result() if outcome.done() else await asyncio.wrap_future(outcome)

    def wait(self) -> Value:
        return self._started().result()

    def peek(self) -> Value | None:
        """The value, if it is there already."""
        outcome = self._outcome
        return outcome.result() if outcome and outcome.done() and not outcome.exception() else None

    def forget(self) -> None:
        self._outcome = None

    def _started(self) -> Future[Value]:
        with self._lock:
            if not self._outcome or (self._outcome.done() and self._outcome.exception()):
                self._outcome = _start(self._work)
            return self._outcome


def _start(work: Callable[[], Value]) -> Future[Value]:
    outcome: Future[Value] = Future()
    outcome.set_running_or_notify_cancel()  # so that one waiter cannot cancel it for the others

    def run() -> None:
        try:
            outcome.set_result(work())
        except StopIteration:  # asyncio's futures cannot carry one
            outcome.set_exception(RuntimeError("StopIteration"))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return outcome
