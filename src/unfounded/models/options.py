"""How a model is driven. Only the manner changes an answer."""

import math
from dataclasses import dataclass, field

from unfounded.errors import InputError
from unfounded.models.limits import CallLimit
from unfounded.models.manner import Manner
from unfounded.models.store import CallStore

_MOST_CONCURRENT = 4096


@dataclass(frozen=True)
class ModelOptions:
    """Give the same options to several models, and they share the store and the call limit.

    Attributes:
        concurrency: Calls in flight at once. None lets the provider choose.
        rpm: Requests a minute, retries included.
        timeout: Seconds for one attempt. None lets the provider choose.
        store: Where answers are kept, and looked for before a call is made.
        replay: If any, the only other places to get an answer from: no call is made, and no key is needed.
        call_limit: How many new calls may be made.
        send_key: Whether the provider's key may go to a server named with @URL.
        retries: Further attempts after a server error.
        retry_delay: Seconds before the first retry. It doubles each time.
        manner: The effort, system prompt and further fields of every request.
    """

    concurrency: int | None = None
    rpm: float | None = None
    timeout: float | None = None
    store: CallStore | None = None
    replay: tuple[CallStore, ...] = ()
    call_limit: CallLimit | None = None
    send_key: bool = False
    retries: int = 5
    retry_delay: float = 0.5
    manner: Manner = field(default_factory=Manner)

    def __post_init__(self) -> None:
        if self.concurrency is not None and not 1 <= self.concurrency <= _MOST_CONCURRENT:
            raise InputError(f"--concurrency must be from 1 to {_MOST_CONCURRENT}, not {self.concurrency}.")
        for flag, value in (("--rpm", self.rpm), ("--timeout", self.timeout)):
            if value is not None and not 0 < value < math.inf:
                raise InputError(f"{flag} must be a number above 0, not {value}.")
        if self.retries < 0 or not 0 <= self.retry_delay < math.inf:
            raise InputError("retries and retry_delay must be 0 or more.")
