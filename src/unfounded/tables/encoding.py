"""Telling how a text file is encoded."""

import codecs
import re
from typing import IO

from unfounded import progress
from unfounded.errors import InputError
from unfounded.tables.code_pages import SAMPLE_BYTES, likeliest_code_page

_MARKS = [  # UTF-32's marks begin with UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x19]")  # text has hardly any
_BLOCK_BYTES = 1 << 20
_SEARCHED_BLOCKS = 64


def detect_encoding(content: IO[bytes], name: str) -> str:
    """By the byte order mark; else UTF-16 or UTF-8 if it fits; else the likeliest code page, with a note."""
    head = content.read(4096)
    for mark, marked in _MARKS:
        if head.startswith(mark):
            return marked
    if encoding := _utf16_without_a_mark(head):
        return encoding
    if len(_CONTROL_BYTE.findall(head)) > 8 + len(head) / 20:
        raise InputError(f"{name} is not a text file. Save it as UTF-8 text, or as a table in a common format.")
    content.seek(0)
    sample = _lines_beyond_ascii(content)
    if _is_mostly_utf8(sample):
        return "utf-8"
    encoding = likeliest_code_page(sample)
    progress.note(f"{name} is not UTF-8, and is read as {encoding}. If its letters come out wrong, save it as UTF-8.")
    return encoding


def known_encoding(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f"There is no encoding called {encoding!r}. Try utf-8, utf-16, cp1252 or cp949.") from error
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _utf16_without_a_mark(head: bytes) -> str | None:
    """In any script it has spaces, digits and line ends, which come out as ASCII in the right byte order only."""
    pairs = list(zip(head[0::2], head[1::2], strict=False))
    little = sum(0 < low < 0x80 and not high for low, high in pairs)
    big = sum(0 < low < 0x80 and not high for high, low in pairs)
    if max(little, big) > 1 + len(pairs) / 16 + 4 * min(little, big):
        return "utf-16-le" if little > big else "utf-16-be"
    return None


def _lines_beyond_ascii(content: IO[bytes]) -> bytes:
    sample = b""
    for _ in range(_SEARCHED_BLOCKS):
        block = content.read(_BLOCK_BYTES) + content.readline(_BLOCK_BYTES)
        if not block.isascii():
            sample += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
        if not block or len(sample) > SAMPLE_BYTES:
            break
    return sample


def _is_mostly_utf8(sample: bytes) -> bool:
    """A few damaged bytes spoil their own rows, not the reading of the whole file."""
    text = codecs.getincrementaldecoder("utf-8")("ignore").decode(sample)
    whole = text.encode()
    well_formed_bytes = len(whole) - len(text.encode("ascii", "ignore"))
    return len(sample) - len(whole) <= well_formed_bytes / 2
