"""Telling how a text file is encoded."""

import codecs
import re
from typing import IO

from unfounded import progress
from unfounded.errors import InputError
from unfounded.tables.code_pages import likeliest_code_page

_MARKS = [  # UTF-32's marks begin with UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_BLOCK_BYTES = 1 << 20
_SEARCHED_BLOCKS = 64
_SAMPLE_BYTES = 1 << 16


def detect_encoding(content: IO[bytes], name: str) -> str:
    """By the byte order mark; else UTF-16 or UTF-8 if it fits; else the likeliest code page, with a note."""
    head = content.read(4096)
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 16 + 4 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    if len(re.findall(rb"[\x00-\x08\x0e-\x19]", head)) > 8 + len(head) / 20:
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


def _lines_beyond_ascii(content: IO[bytes]) -> bytes:
    sample = b""
    for _ in range(_SEARCHED_BLOCKS):
        block = content.read(_BLOCK_BYTES) + content.readline(_BLOCK_BYTES)
        if not block.isascii():
            sample += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
        if not block or len(sample) > _SAMPLE_BYTES:
            break
    return sample


def _is_mostly_utf8(sample: bytes) -> bool:
    """A few damaged bytes spoil their own rows, not the reading of the whole file."""
    text = codecs.getincrementaldecoder("utf-8")("ignore").decode(sample)
    whole = text.encode()
    well_formed_bytes = len(whole) - len(text.encode("ascii", "ignore"))
    return len(sample) - len(whole) <= well_formed_bytes / 2
