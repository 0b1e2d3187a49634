"""A registry that comes as several files: a folder, a zip or a tar. Nothing is unpacked to disk."""

import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, cast

from unfounded.errors import InputError

LARGEST_MEMBER = 16 * 2**30  # GBIF's backbone, the largest checklist, unpacks to a few gigabytes
LONGEST_LINE = 1_000_000


class Member(NamedTuple):
    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]

    def lines(self, encoding: str) -> Iterator[str]:
        if self.size > LARGEST_MEMBER:
            raise InputError(f"{self.path} is larger than the limit of {LARGEST_MEMBER >> 30} GB. Give a part of it.")
        with io.TextIOWrapper(self.open(), encoding, "replace") as stream:
            for line in iter(lambda: stream.readline(LONGEST_LINE + 1), ""):
                if len(line) > LONGEST_LINE:
                    raise InputError(f"{self.path} has a line of over {LONGEST_LINE:,} characters. It is no registry.")
                yield line.removeprefix("\ufeff")


def loose_file(path: Path) -> Member:
    return Member(PurePosixPath(path.as_posix()), path.stat().st_size, lambda: path.open("rb"))


@contextmanager
def members_of(path: Path) -> Iterator[list[Member] | None]:
    """The files in `path`, or None if it is one plain file. Damage that shows inside the block is an `InputError`."""
    try:
        with ExitStack() as stack:
            members = _list(path, stack)
            yield members and [member for member in members if not member.path.name.startswith(".")]
    except (zipfile.BadZipFile, tarfile.TarError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{path} is cut off or damaged ({error}). Download it again.") from error
    except FileNotFoundError as error:
        raise InputError(f"There is no file or folder called {path}. Check the path.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error


def _list(path: Path, stack: ExitStack) -> list[Member] | None:
    if path.is_dir():
        return [loose_file(file) for file in sorted([*path.glob("*"), *path.glob("*/*")]) if file.is_file()]
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file. Save the registry as one.")
    with path.open("rb") as file:
        is_zip = file.read(4) == b"PK\x03\x04"
    if is_zip:
        archive = stack.enter_context(zipfile.ZipFile(path))
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            return None  # a workbook
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        return [
            Member(PurePosixPath(each.filename), each.file_size, partial(_unzip, archive, each)) for each in entries
        ]
    if tarfile.is_tarfile(path):
        tar = stack.enter_context(tarfile.open(path))  # noqa: SIM115
        extract = cast(Callable[[tarfile.TarInfo], IO[bytes]], tar.extractfile)
        return [Member(PurePosixPath(each.name), each.size, partial(extract, each)) for each in tar if each.isfile()]
    return None


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(entry)
    except RuntimeError as error:  # a password, or a rare method of compression
        raise InputError(f"Cannot unpack {archive.filename}: {error}. Unpack it and give the folder.") from error
