"""How a user may limit the calls to chat models, in any command."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from unfounded.models import CallLimit, CallStore, ModelOptions
from unfounded.runs.replay import recorded_calls


class CallArguments(TypedDict, total=False):
    """`CallOptions` as keyword arguments, for editors and type checkers."""

    concurrency: int | None
    rpm: float | None
    timeout: float | None
    max_calls: int | None
    send_key: bool
    replay: str | Path | None


@dataclass(frozen=True, kw_only=True)
class CallOptions:
    """The flags of the same names."""

    concurrency: int | None = None
    rpm: float | None = None
    timeout: float | None = None
    max_calls: int | None = None
    send_key: bool = False
    replay: str | Path | None = None

    def model_options(self, store: CallStore | None = None) -> ModelOptions:
        """With a call limit of its own, so call it once for a run."""
        return ModelOptions(
            concurrency=self.concurrency,
            rpm=self.rpm,
            timeout=self.timeout,
            store=store,
            call_limit=None if self.max_calls is None else CallLimit(self.max_calls),
            send_key=self.send_key,
            replay=recorded_calls(self.replay),
        )
