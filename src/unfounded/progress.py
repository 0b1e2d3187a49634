"""How slow work says where it is. The library only announces; its caller chooses a display."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

Advance = Callable[[int], None]
Step = TypeVar("Step")

_log = logging.getLogger("unfounded")


class Display(Protocol):
    """Called from any thread."""

    def task(self, description: str, total: int | None) -> AbstractContextManager[Advance]: ...

    def note(self, message: str) -> None: ...


_displays: list[Display] = []
_is_silent = ContextVar("is_silent", default=False)


@contextmanager
def shown_on(display: Display) -> Iterator[None]:
    _displays.append(display)
    try:
        yield
    finally:
        _displays.remove(display)


@contextmanager
def silenced() -> Iterator[None]:
    """Show nothing of work that is about to be done again in full."""
    token = _is_silent.set(True)
    try:
        yield
    finally:
        _is_silent.reset(token)


@contextmanager
def task(description: str, total: int | None = None) -> Iterator[Advance]:
    """Announce a piece of work, and yield a function to call with each number of steps done."""
    if not _displays or _is_silent.get():
        yield lambda steps: None
        return
    with _displays[-1].task(description, total) as advance:
        yield advance


def track(steps: Sequence[Step], description: str) -> Iterator[Step]:
    """Each of `steps`, as one task."""
    with task(description, len(steps)) as advance:
        for step in steps:
            yield step
            advance(1)


def note(message: str, *, log_level: int = logging.WARNING) -> None:
    """Tell the user something that they should know, such as a download's size or a dropped parameter."""
    if _is_silent.get():
        return
    if _displays:
        _displays[-1].note(message)
    else:
        _log.log(log_level, "%s", message)
