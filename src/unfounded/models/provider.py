"""What a provider implements: one attempt at one request. `Model` does the rest."""

from abc import ABC, abstractmethod
from collections.abc import Set
from dataclasses import dataclass
from typing import Any, Literal

from unfounded.models.chat import Message, Reply, Sampling
from unfounded.records import Failure

TRUNCATED = Failure(kind="truncated", message="The reply was cut off at the token limit.")
FILTERED = Failure(kind="filtered", message="The provider's content filter blocked the prompt or the reply.")

Trouble = Literal["rate_limit", "server", "timeout", "unreachable"]


@dataclass(frozen=True)
class Request:
    """`dropped` names the parameters that the server has refused, which must be left out."""

    messages: tuple[Message, ...]
    sampling: Sampling
    schema: dict[str, Any] | None = None
    dropped: Set[str] = frozenset()


class TransientError(Exception):
    """Trying again may help. `wait` is how many seconds the server asked for."""

    def __init__(self, trouble: Trouble, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.trouble = trouble
        self.wait = wait


class RefusedParameterError(Exception):
    """The server objects to one parameter, and may answer without it."""

    def __init__(self, parameter: str) -> None:
        super().__init__(parameter)
        self.parameter = parameter


class Provider(ABC):
    """A way to reach one model. Making one must be cheap, and `name` must hold no secret."""

    name: str
    concurrency = 8
    queues_requests = False
    """Whether a request may wait behind others in this process, so that a time-out would mean nothing."""

    @abstractmethod
    async def complete(self, request: Request) -> Reply:
        """Try once. Raise `TransientError` to be tried again, or `ModelError` to end the run."""

    async def check(self, *, may_ask: bool) -> None:
        """Raise now what would make every call fail, if that is cheap to find out. `may_ask` allows one tiny call."""
        return

    async def identity(self) -> str:
        """What stored answers are filed under. It must change when the model does."""
        return self.name

    def sent(self, sampling: Sampling, dropped: Set[str]) -> dict[str, Any]:
        """The sampling settings that really reach the model."""
        return {name: value for name, value in sampling.settings().items() if name not in dropped}

    def default_timeout(self, sampling: Sampling) -> float | None:
        return None

    async def close(self) -> None:
        """Let go of connections and threads. A later request must still work."""
        return
