"""Bounds on calls: how many, how often, and how patiently."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from unfounded.errors import CallLimitError, InputError
from unfounded.models.provider import TransientError, TransientKind

_LONGEST_BACKOFF = 30.0
_jitter = random.Random()  # its own, so that retries do not disturb anyone's seeded draws


class CallLimit:
    """How many new calls the models that share it may make. Stored answers and retries are free."""

    def __init__(self, calls: int) -> None:
        if calls < 0:
            raise InputError(f"--max-calls must be 0 or more, not {calls}.")
        self.calls = calls
        self.spent = 0
        self._in_flight = 0

    @asynccontextmanager
    async def spend(self) -> AsyncIterator[None]:
        if self.spent >= self.calls:
            # The error will cancel the calls in flight. They are paid for, so let them be stored first.
            while self._in_flight:
                await asyncio.sleep(0.02)
            raise CallLimitError(f"Stopped after {self.calls:,} model calls, as --max-calls asks.")
        self.spent += 1
        self._in_flight += 1
        try:
            yield
        finally:
            self._in_flight -= 1


class Pace:
    """Spaces requests evenly, because providers enforce a limit a minute over shorter spans too."""

    def __init__(self, rpm: float) -> None:
        self._gap = 60 / rpm
        self._next = 0.0

    async def wait(self) -> None:
        now = time.monotonic()
        turn = max(now, self._next)
        self._next = turn + self._gap
        await asyncio.sleep(turn - now)


class Backoff:
    """The waits between one call's attempts."""

    def __init__(self, retries: int, first_delay: float, *, server_has_answered: bool) -> None:
        self._first_delay = first_delay
        self._seen: Counter[TransientKind] = Counter()
        self._allowed: dict[TransientKind, int] = {
            "server": retries,
            "rate_limit": 3 * retries,  # it passes if one waits
            "daily_quota": min(retries, 1),  # Gemini names it for some limits that pass, too
            "timeout": min(retries, 2),  # each one is slow, and may be paid for
            "unreachable": retries if server_has_answered else min(retries, 1),  # a restart, or a wrong address
        }

    def after(self, error: TransientError) -> float | None:
        """Seconds to wait, or None to give up."""
        self._seen[error.kind] += 1
        if self._seen[error.kind] > self._allowed[error.kind]:
            return None
        delay = min(self._first_delay * 2.0 ** min(self._seen.total() - 1, 16), _LONGEST_BACKOFF)
        if error.wait is None:
            return delay * _jitter.uniform(0.5, 1)
        return error.wait + delay * _jitter.uniform(0, 0.25)
