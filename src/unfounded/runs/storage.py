"""Writing a run's files so that a kill or a full disk leaves the earlier ones whole."""

import hashlib
import json
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from unfounded.errors import InputError, StorageError, writing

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


def json_lines(rows: Iterable[object]) -> Iterator[str]:
    return map(json_line, rows)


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


class StoredMemo:
    """Work that is slow and is no model call, such as a local writer's questions and a local judge's verdicts."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._guarded():
            self._database = sqlite3.connect(path, isolation_level=None)
            self._database.execute("PRAGMA journal_mode = WAL")
            self._database.execute("PRAGMA synchronous = NORMAL")
            self._database.execute("CREATE TABLE IF NOT EXISTS memo (key TEXT PRIMARY KEY, value BLOB NOT NULL)")

    def get(self, key: str, /) -> str | None:
        with self._guarded():
            row = self._database.execute("SELECT value FROM memo WHERE key = ?", [fingerprint(key)]).fetchone()
        return None if row is None else bytes(row[0]).decode(errors="surrogatepass")

    def __setitem__(self, key: str, value: str, /) -> None:
        with self._guarded():
            self._database.execute(
                "INSERT OR REPLACE INTO memo VALUES (?, ?)", [fingerprint(key), value.encode(errors="surrogatepass")]
            )

    def is_empty(self) -> bool:
        with self._guarded():
            return self._database.execute("SELECT 1 FROM memo LIMIT 1").fetchone() is None

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with writing(self._path):
                yield
        except sqlite3.DatabaseError as error:
            raise StorageError(
                f"{self._path} is damaged ({error}). Delete it and run the same command again: "
                "the model calls are stored apart, and are kept."
            ) from error
