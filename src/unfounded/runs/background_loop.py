"""An event loop on a thread of its own, so that callers on any thread share its connections and its limits."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from typing import Any, NamedTuple, TypeVar

Value = TypeVar("Value")


class _Running(NamedTuple):
    process: int
    thread: threading.Thread
    loop: asyncio.AbstractEventLoop
    stopping: asyncio.Event
    jobs: set[Future[Any]]


class BackgroundLoop:
    """Starts on first use, and again after `stop` or a fork."""

    def __init__(self, clean_up: Callable[[], Awaitable[None]]) -> None:
        self._clean_up = clean_up
        self._lock = threading.RLock()
        self._running: _Running | None = None

    def start(self, work: Coroutine[Any, Any, Value]) -> Future[Value]:
        with self._lock:
            if self._running is None or self._running.process != os.getpid():
                self._running = self._launch()
            job = asyncio.run_coroutine_threadsafe(work, self._running.loop)
            self._running.jobs.add(job)
            job.add_done_callback(self._running.jobs.discard)
            return job

    def run(self, work: Coroutine[Any, Any, Value]) -> Value:
        job = self.start(work)
        try:
            return job.result()
        finally:
            job.cancel()  # on Ctrl-C

    def stop(self) -> None:
        """Work that other threads have started is finished first."""
        with self._lock:
            running, self._running = self._running, None
        if running and running.process == os.getpid():
            running.loop.call_soon_threadsafe(running.stopping.set)
            if running.thread is not threading.current_thread():
                running.thread.join()

    def _launch(self) -> _Running:
        loop, stopping, jobs = asyncio.new_event_loop(), asyncio.Event(), set[Future[Any]]()

        async def serve() -> None:
            await stopping.wait()
            await asyncio.gather(*map(asyncio.wrap_future, jobs.copy()), return_exceptions=True)
            await self._clean_up()

        def drive() -> None:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(serve())

        thread = threading.Thread(target=drive, name="unfounded-checker", daemon=True)
        thread.start()
        return _Running(os.getpid(), thread, loop, stopping, jobs)
