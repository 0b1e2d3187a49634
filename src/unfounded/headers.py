"""HTTP headers that every client here obeys."""

import math
import time
from collections.abc import Mapping
from email.message import Message
from email.utils import parsedate_to_datetime


def retry_after(headers: Mapping[str, str] | Message) -> float | None:
    """The seconds that a server asks for, as milliseconds, seconds or a date."""
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        try:
            seconds = float(headers[header]) * unit
        except (KeyError, TypeError, ValueError):
            continue
        return max(seconds, 0) if math.isfinite(seconds) else None
    try:
        return max(parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(), 0)
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
