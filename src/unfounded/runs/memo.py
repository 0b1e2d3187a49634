"""work.sqlite: what a bench run keeps so that it can resume. Its format is that of its folder's run.json."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from unfounded.errors import StorageError, writing
from unfounded.runs.storage import fingerprint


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
