"""Opening a user's file, whether it is plain, compressed or a pipe."""

import bz2
import gzip
import lzma
import re
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from unfounded.errors import InputError, writing
from unfounded.paths import user_path

STANDARD_STREAM = "-"

_OPEN_FILES = Path("/proc/self/fd")
_COMPRESSED_SUFFIXES = {".gz", ".gzip", ".bz2", ".xz"}


@dataclass(frozen=True)
class UserFile:
    """A file that can be read more than once. `name` is what the user calls it, and `encoding` what they state."""

    path: Path
    name: str
    encoding: str | None = None

    @property
    def suffix(self) -> str:
        """The suffix that names the format: `.csv` for `Answers.CSV.gz`."""
        path = Path(self.name.lower())
        return Path(path.stem).suffix if path.suffix in _COMPRESSED_SUFFIXES else path.suffix

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The content, unpacked."""
        with _reading(self.name), self.path.open("rb") as raw, _unpacked(raw) as content:
            yield content

    def head(self, size: int) -> bytes:
        with self.open() as content:
            return content.read(size)

    @contextmanager
    def plain_path(self) -> Iterator[Path]:
        """A path to the unpacked content, for libraries that seek in it."""
        with _reading(self.name), self.path.open("rb") as raw, _unpacked(raw) as content:
            if content is raw:
                yield self.path
            else:
                with _copied(content, self.name) as path:
                    yield path


@contextmanager
def user_file(source: str | Path | UserFile) -> Iterator[UserFile]:
    """Standard input (`-`) and pipes are copied to a temporary file, because they can be read only once."""
    if isinstance(source, UserFile):
        yield source
    elif source == STANDARD_STREAM:
        with _copied(sys.stdin.buffer, "standard input") as path:
            yield UserFile(path, "standard input")
    else:
        path, name = user_path(source), str(source)
        with _reading(name):
            pipe = None if path.is_file() else path.open("rb")
        if pipe is None:
            yield UserFile(path, name)
        else:
            with pipe, _copied(pipe, name) as copy:
                yield UserFile(copy, name)


def _unpacked(raw: IO[bytes]) -> IO[bytes]:
    magic = raw.read(10)
    raw.seek(0)
    if magic.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], gzip.GzipFile(fileobj=raw))
    if re.match(rb"BZh\d1AY&SY", magic):
        return bz2.BZ2File(raw)
    if magic.startswith(b"\xfd7zXZ\0"):
        return lzma.LZMAFile(raw)
    return raw


@contextmanager
def _copied(content: IO[bytes], name: str) -> Iterator[Path]:
    with _temporary_path() as path:
        while True:
            with _reading(name):
                block = content.read(1 << 20)
            with writing(Path(tempfile.gettempdir())), path.open("ab") as copy:
                copy.write(block)
            if not block:
                break
        yield path


@contextmanager
def _temporary_path() -> Iterator[Path]:
    """Where it can be, a file with no name: then not even a kill leaves the user's data behind."""
    with ExitStack() as stack:
        with writing(Path(tempfile.gettempdir())):
            if _OPEN_FILES.is_dir():
                path = _OPEN_FILES / str(stack.enter_context(tempfile.TemporaryFile()).fileno())
            else:
                path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="unfounded-"))) / "input"
        yield path


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"There is no file called {name}. Check the path.") from error
    except IsADirectoryError as error:
        raise InputError(f"{name} is a folder. Name a file in it.") from error
    except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile) as error:
        raise InputError(f"{name} is cut off or damaged ({error}). Copy or compress it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror or error}.") from error
