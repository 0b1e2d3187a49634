"""The files in a ZIP or tar archive."""

import posixpath
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from unfounded.corpus.readers.files import File
from unfounded.errors import InputError, writing

_BLOCK = 1 << 18


def members(archive: File, scratch: Path) -> Iterator[File]:
    """Each file in turn, under one temporary path: no name in the archive decides where anything is written."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        path = Path(folder) / "member"
        unpacked = 0
        for name, content in _contents(archive):
            with writing(path), path.open("wb") as copy:
                for block in _blocks(archive, content):
                    unpacked += copy.write(block)
                    archive.check_expansion(unpacked)
            inner = posixpath.normpath(name.replace("\\", "/")).lstrip("/")
            yield File(path, f"{archive.name}/{inner}")


def _contents(archive: File) -> Iterator[tuple[str, IO[bytes]]]:
    try:
        if archive.suffix == ".zip":
            with zipfile.ZipFile(archive.path) as packed:
                for entry in sorted(packed.infolist(), key=lambda entry: entry.filename):
                    if entry.flag_bits & 1:
                        raise InputError(f"{archive.name} is encrypted. Unpack it, and give the folder.")
                    if not entry.is_dir():
                        with packed.open(entry) as content:
                            yield entry.filename, content
        else:
            _require_end_mark(archive)
            with archive.open() as stream, tarfile.open(fileobj=stream, mode="r|") as tape:
                for member in tape:
                    if member.isfile() and (extracted := tape.extractfile(member)):
                        yield member.name, extracted
    except (zipfile.BadZipFile, tarfile.TarError, NotImplementedError, EOFError, OSError, ValueError) as error:
        raise archive.damaged(error) from error


def _require_end_mark(archive: File) -> None:
    """Python's reader takes a tar archive that was cut between two files for a whole one."""
    tail = b""
    for block in archive.blocks():
        tail = (tail + block)[-tarfile.BLOCKSIZE :]
    if tail != bytes(tarfile.BLOCKSIZE):
        raise archive.damaged("it lacks the mark that ends a tar archive")


def _blocks(archive: File, content: IO[bytes]) -> Iterator[bytes]:
    try:
        while block := content.read(_BLOCK):
            yield block
    except Exception as error:  # each method of compression has its own
        raise archive.damaged(error) from error
