"""The encoding of a text file that does not state one."""

import codecs
from typing import IO

from unfounded import progress
from unfounded.errors import InputError

# What Windows and spreadsheets write. Left to choose among all that it knows, chardet is wrong more often.
USUAL_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "cp932", "cp949", "cp950", "gb18030"),
)
ENCODING_FIX = "save it as UTF-8, or give --encoding where the command has it"
_SAMPLE_BYTES = 1 << 16
_BLOCK_BYTES = 1 << 20
_SEARCHED_BLOCKS = 64


def guess_encoding(content: IO[bytes], name: str, among: tuple[str, ...] | None = USUAL_ENCODINGS) -> str:
    """UTF-8, or else chardet's guess. That of a code page is announced."""
    sample = _sample(content)
    if _is_utf8(sample):
        return "utf-8-sig"

    import chardet

    encoding = chardet.detect(sample, include_encodings=among, compat_names=False, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not a text file. Save it as UTF-8 text, or as a table in a common format.")
    if not encoding.startswith("utf"):
        progress.note(f"{name} is not UTF-8, and is read as {encoding}. If its letters come out wrong, {ENCODING_FIX}.")
    return encoding


def known_encoding(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f"There is no encoding called {encoding!r}. Try utf-8, utf-16, cp1252 or cp949.") from error
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _sample(content: IO[bytes]) -> bytes:
    """The lines beyond ASCII: among English ones, a Korean row would pass for accents."""
    sample = b""
    for number in range(_SEARCHED_BLOCKS):
        block = content.read(_BLOCK_BYTES) + content.readline(_BLOCK_BYTES)
        if number == 0 and _is_wide(block):
            return block[:_SAMPLE_BYTES]
        if not block.isascii():
            sample += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
        if not block or len(sample) > _SAMPLE_BYTES:
            break
    return sample


def _is_wide(sample: bytes) -> bool:
    """UTF-16 and UTF-32 cannot be cut into lines by their bytes."""
    return sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or sample.count(0) > 2 + len(sample) / 32


def _is_utf8(sample: bytes) -> bool:
    """A few damaged bytes spoil their own rows. chardet would take the whole file for a code page."""
    text = codecs.getincrementaldecoder("utf-8")("ignore").decode(sample)
    whole = text.encode()
    well_formed_bytes = len(whole) - len(text.encode("ascii", "ignore"))
    return not _is_wide(sample) and len(sample) - len(whole) <= well_formed_bytes / 2
