"""What a reader gives to the index."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

# The longest Wikipedia page has 2 million characters, and War and Peace has 3 million.
LONGEST_DOCUMENT = 20_000_000

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,30}m")


@dataclass(frozen=True)
class Entry:
    """A document as it was read. A link names another entry's title, or one of its `link_names`."""

    title: str
    text: str
    links: Sequence[str] = ()
    link_names: Sequence[str] = ()
    categories: Sequence[str] = ()
    score: float | None = None
    revision: str | None = None
    licence: str | None = None
    url: str | None = None


@dataclass(frozen=True)
class Redirect:
    title: str
    target: str


@dataclass(frozen=True)
class Skipped:
    """Something that was left out. The message says where, why and what to do."""

    message: str


Read = Entry | Redirect | Skipped


def normalised(text: str) -> str:
    """One form for text that looks the same, without what SQLite cannot hold: NUL and halves of surrogate pairs."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.encode(errors="replace").decode())
        text = text.replace("\xa0", " ").replace("\xad", "").replace("\u200b", "").replace("\ufeff", "")
    return _COLOUR_CODE.sub("", text).replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
