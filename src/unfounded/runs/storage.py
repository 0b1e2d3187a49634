"""Writing a run's files so that a kill or a full disk leaves the earlier ones whole."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from unfounded.errors import StorageError, writing

# Valid in a JSON string, but many readers of JSON Lines take them for line ends.
_LINE_SEPARATORS = str.maketrans({mark: f"\\u{ord(mark):04x}" for mark in "\x85\u2028\u2029"})


def fingerprint(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def json_lines(rows: Iterable[object]) -> Iterator[str]:
    return (json.dumps(row, ensure_ascii=False).translate(_LINE_SEPARATORS) + "\n" for row in rows)


def json_document(value: object) -> list[str]:
    return [json.dumps(value, ensure_ascii=False, indent=2), "\n"]


def write_files(files: Mapping[Path, Iterable[str]]) -> None:
    """Write them all under hidden names first, and only then put them in place."""
    drafts = {path: path.with_name(f".{path.name}.partial") for path in files}
    try:
        for path, draft in drafts.items():
            # Half a surrogate pair becomes the escape that JSON has for it.
            with writing(path), draft.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
                file.writelines(files[path])
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            with writing(path):
                draft.replace(path)
    finally:
        for draft in drafts.values():
            if draft.is_file():
                draft.unlink()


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
