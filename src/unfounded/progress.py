"""How slow work says where it is. The library only announces; a door decides what is shown."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Protocol

Advance = Callable[[int], None]

_log = logging.getLogger("unfounded")


class Display(Protocol):
    """Called from any thread."""

    def task(self, description: str, total: int | None) -> AbstractContextManager[Advance]: ...

    def note(self, message: str) -> None: ...


_displays: list[Display] = []


@contextmanager
def shown_on(display: Display) -> Iterator[None]:
    _displays.append(display)
    try:
        yield
    finally:
        _displays.remove(display)


@contextmanager
def task(description: str, total: int | None = None) -> Iterator[Advance]:
    """Announce a piece of work, and yield a function to call with each number of steps done."""
    if not _displays:
        yield lambda steps: None
        return
    with _displays[-1].task(description, total) as advance:
        yield advance


def note(message: str, *, log_level: int = logging.WARNING) -> None:
    """Tell the user something that they should know, such as a download's size or a dropped parameter."""
    if _displays:
        _displays[-1].note(message)
    else:
        _log.log(log_level, "%s", message)
