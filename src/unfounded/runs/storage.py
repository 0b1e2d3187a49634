"""Writing a run's files so that a kill or a full disk leaves the earlier ones whole."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from filelock import FileLock, Timeout

from unfounded.errors import InputError, writing

LOCK = ".lock"

# Valid in a JSON string, but many readers of JSON Lines take them for line ends.
_LINE_SEPARATORS = re.compile("[\x85\u2028\u2029]")


def refuse_later_format(fields: object, latest: int, path: str | Path) -> None:
    if isinstance(fields, dict) and isinstance(found := fields.get("format"), int) and found > latest:
        raise InputError(f"{path} is in format {found}, and this release reads up to {latest}. Upgrade unfounded.")


def fingerprint(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def json_line(row: object) -> str:
    line = json.dumps(row, ensure_ascii=False) + "\n"
    return line if line.isascii() else _LINE_SEPARATORS.sub(lambda mark: f"\\u{ord(mark[0]):04x}", line)


def json_document(value: object) -> list[str]:
    return [json.dumps(value, ensure_ascii=False, indent=2), "\n"]


@contextmanager
def drafting(path: Path) -> Iterator[TextIO]:
    """A hidden file that is removed again, unless `write_files` has put it in the place of `path`."""
    hidden = path.with_name(f".{path.name}.partial")
    with writing(path):
        # Half a surrogate pair becomes the escape that JSON has for it.
        draft = hidden.open("w", encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.close()
        hidden.unlink(missing_ok=True)


def write_files(files: Mapping[Path, Iterable[str]], drafts: Mapping[Path, TextIO] | None = None) -> None:
    """Write them all under hidden names first, and only then put them in place, after any other `drafts`."""
    with ExitStack() as stack:
        drafts = {**(drafts or {}), **{path: stack.enter_context(drafting(path)) for path in files}}
        for path, draft in drafts.items():
            with writing(path), draft:
                draft.writelines(files.get(path, ()))
                draft.flush()
                os.fsync(draft.fileno())
        for path, draft in drafts.items():
            with writing(path):
                Path(draft.name).replace(path)


def write_file(path: Path, text: Iterable[str]) -> None:
    """Make its folder too, if need be."""
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_files({path: text})


@contextmanager
def locked(folder: Path, busy_message: str) -> Iterator[None]:
    """Make the folder if need be, and keep other processes out. If it gets no file, nothing is left behind."""
    lock = FileLock(folder / LOCK, blocking=False)
    with writing(folder):
        made = [each for each in (folder, *folder.parents) if not each.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(busy_message) from None
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            if all(each.name == LOCK for each in folder.iterdir()):
                (folder / LOCK).unlink(missing_ok=True)
                for each in made:
                    each.rmdir()
