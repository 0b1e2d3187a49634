"""The files in a ZIP or tar archive. No name in an archive decides where anything is written."""

import lzma
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, cast

from unfounded.corpus.readers.files import BLOCK, File, is_hidden
from unfounded.errors import InputError, writing

# NotImplementedError is a rare method of compression.
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, NotImplementedError)
TAR_SUFFIXES = (".tar", ".tgz")

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


class Member(NamedTuple):
    """Damage that shows while it is read is an `InputError`."""

    path: PurePosixPath
    open: Opener

    def copy_to(self, target: Path) -> None:
        with writing(target):
            target.write_bytes(b"")
        with self.open() as content:
            while block := content.read(BLOCK):
                with writing(target), target.open("ab") as copy:
                    copy.write(block)


def is_archive(file: File) -> bool:
    """By its content. A workbook is a ZIP file too, but not an archive."""
    head = file.head(tarfile.BLOCKSIZE)
    if not _is_zip(head):
        return head[257:262] == b"ustar"
    with _zipped(file) as entries:
        return {"[Content_Types].xml", "mimetype"}.isdisjoint(name for name, _, _ in entries)


@contextmanager
def members_of(archive: File) -> Iterator[list[Member]]:
    """All but the hidden files. An archive that would expand too far is refused before any is read."""
    is_tar = not _is_zip(archive.head(4)) and (archive.suffix in TAR_SUFFIXES or is_archive(archive))
    with _tarred(archive) if is_tar else _zipped(archive) as entries:
        archive.check_expansion(sum(size for _, size, _ in entries))
        members = []
        for name, _, opener in entries:
            path = PurePosixPath(posixpath.normpath("/" + name.replace("\\", "/")).lstrip("/"))
            if not any(map(is_hidden, path.parts)):
                members.append(Member(path, partial(_opened, File(archive.path, f"{archive.name}/{path}"), opener)))
        yield members


def _is_zip(head: bytes) -> bool:
    return head.startswith(b"PK\x03\x04")


@contextmanager
def _zipped(archive: File) -> Iterator[list[tuple[str, int, Opener]]]:
    with _blaming(archive):
        packed = zipfile.ZipFile(archive.path)
    with packed:
        entries = sorted((entry for entry in packed.infolist() if not entry.is_dir()), key=lambda entry: entry.filename)
        if any(entry.flag_bits & 1 for entry in entries):
            raise InputError(f"{archive.name} is encrypted. Unpack it, and give the folder.")
        yield [(entry.filename, entry.file_size, partial(packed.open, entry)) for entry in entries]


@contextmanager
def _tarred(archive: File) -> Iterator[list[tuple[str, int, Opener]]]:
    # Python's reader takes an archive that was cut between two files for a whole one.
    tail = b""
    for block in archive.blocks():
        tail = (tail + block)[-tarfile.BLOCKSIZE :]
    if tail != bytes(tarfile.BLOCKSIZE):
        raise archive.damaged("it lacks the mark that ends a tar archive")
    with archive.open() as content, _blaming(archive), tarfile.open(fileobj=content, mode="r:") as tape:
        extract = cast(Callable[[tarfile.TarInfo], IO[bytes]], tape.extractfile)
        yield [(entry.name, entry.size, partial(extract, entry)) for entry in tape if entry.isfile()]


@contextmanager
def _opened(member: File, opener: Opener) -> Iterator[IO[bytes]]:
    with _blaming(member), opener() as content:
        yield content


@contextmanager
def _blaming(file: File) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, UnicodeDecodeError) as error:
        raise file.damaged(error) from error
