"""A user's text file, decoded."""

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TextIO

from unfounded.errors import InputError
from unfounded.tables import limits
from unfounded.tables.encoding import ENCODING_FIX, USUAL_ENCODINGS, guess_encoding, known_encoding
from unfounded.tables.files import UserFile, user_file

# Stands for bytes that the encoding does not allow. Half a surrogate pair never comes out of valid text.
UNDECODABLE = "\udcff"
NOT_DECODED = f"The row has bytes that do not fit the file's encoding. Mend them, or {ENCODING_FIX}."
_WEB_PAGES = (".html", ".htm", ".xhtml")

Opener = Callable[[], AbstractContextManager[TextIO]]


def _marked(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    if error.encoding in ("gb18030", "gbk") and error.object[error.start] == 0x80:
        return "€", error.start + 1  # as Windows writes it
    return UNDECODABLE, error.end


_MARKING_ERRORS = "unfounded.mark"
codecs.register_error(_MARKING_ERRORS, _marked)


def read_text(source: str | Path | UserFile, *, encoding: str | None = None) -> str:
    """A whole text file, however it is encoded or compressed, with `\\n` for every line end."""
    with user_file(source) as file, open_text(file, encoding_of(file, encoding)) as stream:
        text = stream.read(limits.ROW_CHARACTERS + 1)
    if len(text) > limits.ROW_CHARACTERS:
        raise InputError(f"{file.name} is longer than the limit of {limits.ROW_CHARACTERS:,} characters. Split it.")
    return _tidied(text)


def read_lines(source: str | Path | UserFile, *, encoding: str | None = None) -> Iterator[str]:
    """The lines of a text file of any size, without their ends."""
    with user_file(source) as file, open_text(file, encoding_of(file, encoding)) as stream:
        for line in bounded_lines(stream, file.name):
            yield _tidied(line).removesuffix("\n")


def encoding_of(file: UserFile, stated: str | None = None) -> str:
    if stated := stated or file.encoding:
        return known_encoding(stated)
    with file.open() as content:
        # A web page may declare any encoding, and chardet reads that.
        return guess_encoding(content, file.name, None if file.suffix in _WEB_PAGES else USUAL_ENCODINGS)


@contextmanager
def open_text(file: UserFile, encoding: str) -> Iterator[TextIO]:
    """Line ends are left as they are, so that offsets into a cell hold for the user's own copy."""
    with file.open() as content, io.TextIOWrapper(content, encoding, _MARKING_ERRORS, newline="") as stream:
        try:
            yield stream
        except UnicodeError as error:
            raise InputError(f"{file.name} cannot be read as {encoding}: {error}. Name another encoding.") from error


def bounded_lines(stream: TextIO, name: str) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: stream.readline(limits.ROW_CHARACTERS + 1), ""), 1):
        if len(line) > limits.ROW_CHARACTERS:
            raise InputError(f"{name}, line {number}: {limits.TOO_LONG}")
        yield line.removeprefix("\ufeff")  # files that were joined keep their marks


def _tidied(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace(UNDECODABLE, "\ufffd")
