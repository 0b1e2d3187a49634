"""What a provider implements: one attempt at one request. `Model` does the rest."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import Any, Literal

from unfounded.errors import InputError
from unfounded.models.chat import Message, Reply, Sampling
from unfounded.models.manner import Manner
from unfounded.records import Failure

TRUNCATED = Failure(kind="truncated", message="The reply was cut off at the token limit.")
FILTERED = Failure(kind="filtered", message="The provider's content filter blocked the prompt or the reply.")

TransientKind = Literal["rate_limit", "daily_quota", "server", "timeout", "unreachable"]


@dataclass(frozen=True)
class Request:
    """One call. `schema` is a JSON schema for the reply.

    `dropped` names the parameters that the server has refused, which must be left out. `effort` and `params` are the
    user's. `thinking_room` is how much of the sampling's `max_tokens` was added for thinking.
    """

    messages: tuple[Message, ...]
    sampling: Sampling
    schema: dict[str, Any] | None = None
    dropped: Set[str] = frozenset()
    effort: str | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    thinking_room: int = 0


class TransientError(Exception):
    """Trying again may help. `kind` decides how often, and `wait` is how many seconds the server asked for."""

    def __init__(self, kind: TransientKind, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.wait = wait


class RefusedParameterError(Exception):
    """The server objects to one parameter, and may answer without it."""

    def __init__(self, parameter: str) -> None:
        super().__init__(parameter)
        self.parameter = parameter


class Provider(ABC):
    """A way to reach one model. It is made from the text after the colon and the `ModelOptions`, which must be cheap.

    Attributes:
        name: What reports call the model. It must hold no secret.
        concurrency: Calls in flight at once, unless the user says otherwise.
        queues_requests: Whether a request may wait behind others in this process, so that a time-out means nothing.
        may_omit_opening_tag: Whether inline reasoning may come without its opening tag, as from vLLM.
    """

    name: str
    concurrency = 8
    queues_requests = False
    may_omit_opening_tag = False

    @abstractmethod
    async def complete(self, request: Request) -> Reply:
        """Try once. Raise `TransientError` to be tried again, or `ModelError` to end the run."""

    async def check(self, *, may_ask: bool) -> None:
        """Raise now what would make every call fail, if that is cheap to find out. `may_ask` allows one tiny call."""
        return

    def require(self, manner: Manner) -> None:
        """Raise `InputError` for an effort or a param that `complete` would pass over."""
        if manner.effort or manner.params:
            raise InputError(f"{self.name} takes no effort and no params. Leave them out.")

    async def identity(self) -> str:
        """What stored answers are filed under. It must change when the model does."""
        return self.name

    def sent(self, sampling: Sampling, dropped: Set[str]) -> dict[str, Any]:
        """The sampling settings that really reach the model."""
        return {name: value for name, value in sampling.settings().items() if name not in dropped}

    def filed(self, sampling: Sampling) -> dict[str, Any]:
        """The sampling settings that a stored answer is filed under, beside its seed."""
        return self.sent(sampling, frozenset())

    def default_timeout(self, sampling: Sampling) -> float | None:
        """Seconds for one attempt, unless the user says otherwise. None is no limit."""
        return None

    async def close(self) -> None:
        """Let go of connections and threads. A later request must still work."""
        return
