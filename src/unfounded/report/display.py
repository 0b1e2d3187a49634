"""Progress on standard error: bars on a terminal, and a line now and then in a log."""

import errno
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskID,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from unfounded import progress
from unfounded.terminal import printable

_SECONDS_BETWEEN_LINES = 30


def console(*, stderr: bool = False) -> Console:
    """A console that prints text as it is: no markup, emoji codes or highlighting."""
    return _Console(stderr=stderr, markup=False, emoji=False, highlight=False)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would end the process with 1, the code of a failed gate."""
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")


@contextmanager
def showing_progress() -> Iterator[Console]:
    """Show the library's tasks and notes. Only what goes through the console that it yields is printed above a bar."""
    errors = console(stderr=True)
    with progress.shown_on(_Bars(errors) if errors.is_interactive else _Lines(errors)):
        yield errors


class _Lines:
    def __init__(self, output: Console) -> None:
        self._output = output
        self._lock = threading.Lock()

    def note(self, message: str) -> None:
        self._output.print(printable(message), soft_wrap=True)

    @contextmanager
    def task(self, description: str, total: int | None) -> Iterator[progress.Advance]:
        done = 0
        last: tuple[float, int] | None = None

        def advance(steps: int) -> None:
            """The pace is that since the last line, or the first step: loading a model would distort it."""
            nonlocal done, last
            with self._lock:
                done += steps
                now = time.monotonic()
                then, done_then = last = last or (now, done)
                if now - then < _SECONDS_BETWEEN_LINES:
                    return
                last = now, done
            if total and done_then < done <= total:
                left = timedelta(seconds=round((now - then) * (total - done) / (done - done_then)))
                self.note(f"{description}: {done:,} of {total:,}, about {left} left")
            else:
                self.note(f"{description}: {done:,}")

        self.note(f"{description}...")
        yield advance


class _Bars(_Lines):
    def __init__(self, output: Console) -> None:
        super().__init__(output)
        self._bars = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn("{task.completed:,.0f}/{task.total:,.0f}", "{task.completed:,.0f}"),
            TimeElapsedColumn(),
            TextColumn("so far"),
            TimeRemainingColumn(),
            TextColumn("{task.fields[left]}"),
            console=output,
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
            speed_estimate_period=300,  # local models finish in batches, many seconds apart
        )

    @contextmanager
    def task(self, description: str, total: int | None) -> Iterator[progress.Advance]:
        with self._lock:
            bar = self._bars.add_task(printable(description), total=total, left="" if total is None else "left")
            self._bars.start()
        try:
            yield lambda steps: self._advance(bar, steps)
        finally:
            with self._lock:
                self._bars.remove_task(bar)
                if not self._bars.task_ids:
                    self._bars.stop()

    def _advance(self, bar: TaskID, steps: int) -> None:
        with self._lock:
            if bar in self._bars.task_ids:  # a worker thread may outlive a cancelled task
                self._bars.advance(bar, steps)
