"""State that belongs to one event loop, for objects that outlive it."""

import asyncio
from collections.abc import Callable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class PerLoop(Generic[Value]):
    """Makes a value for each loop that asks: semaphores and connections cannot cross from one to the next."""

    def __init__(self, make: Callable[[], Value]) -> None:
        self._make = make
        self._values: dict[asyncio.AbstractEventLoop, Value] = {}

    def get(self) -> Value:
        loop = asyncio.get_running_loop()
        if loop not in self._values:
            for closed in [other for other in list(self._values) if other.is_closed()]:
                self._values.pop(closed, None)
            self._values[loop] = self._make()
        return self._values[loop]

    def pop(self) -> Value | None:
        return self._values.pop(asyncio.get_running_loop(), None)
