"""The few closed sets of words that the computed checks of a conversation need. Each is a regular expression."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple


class ConversationRules(NamedTuple):
    """Each is searched for whatever its case.

    Attributes:
        task: Asks for work on a text.
        personal: Shows that a sentence is about its speaker, or spoken to the listener.
        company: Joins the speaker to others, who may be counted without them.
        correction: Takes back something said before.
        addition: Adds to it instead.
        today: Comes before the present date.
        open_time: Leaves the choice of a date or a time to the assistant.
        days: Follows a number of days, where that is no unit of measurement.
        relative_days: Each expression with the days, counted from today, that it may mean.
        shifts: Lengths of time that have no numeral, in days.
        minutes: The same, in minutes.
        source_label: Comes before the name of a cited document.
    """

    task: str
    personal: str
    company: str
    correction: str
    addition: str
    today: str
    open_time: str
    days: str
    relative_days: Mapping[str, Sequence[int]]
    shifts: Mapping[str, Sequence[int]]
    minutes: Mapping[str, Sequence[int]]
    source_label: str


def has(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.IGNORECASE) is not None
