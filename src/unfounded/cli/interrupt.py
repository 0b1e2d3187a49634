"""Ctrl-C for commands whose work is stored as it is done."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from unfounded.terminal import printable

_STANDARD_ERROR = 2
_SHOW_CURSOR = "\x1b[?25h"  # a progress bar hides it


@contextmanager
def stopping_at_once(advice: str) -> Iterator[None]:
    """End the process on Ctrl-C, with `advice`.

    Unwinding would wait for a local model's batch, which cannot be interrupted and can take a minute. Nothing needs
    it: a run is made to survive being killed.
    """

    def stop(*_: object) -> NoReturn:
        message = f"{_SHOW_CURSOR if os.isatty(_STANDARD_ERROR) else ''}\nInterrupted. {printable(advice)}\n"
        try:
            os.write(_STANDARD_ERROR, message.encode())
        finally:
            os._exit(128 + signal.SIGINT)

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
