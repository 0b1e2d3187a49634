"""Work that is slow and is no model call, kept so that a run can resume: verdicts, and a local writer's questions.

A value is filed under all that gave it, and outputs are always written from their start. So a changed setting or an
edited row is judged afresh, and can never be mixed with what came before.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from unfounded import progress
from unfounded.errors import StorageError, writing
from unfounded.storage import refuse_later_format
from unfounded.version import __version__

_FORMAT = 1
_KEY_BYTES = 16
_SET_UP = f"""
PRAGMA journal_mode = WAL;
PRAGMA user_version = {_FORMAT};
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS verdicts (key BLOB NOT NULL, verdict TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS settings (only INTEGER PRIMARY KEY, settings TEXT NOT NULL);
"""


class Store:
    """Texts by key, in an SQLite file. Unless it `reads_back`, a new one only appends, which needs no index.

    Attributes:
        reused: How many values `get` has found.
        has_gaps: Whether a case is left for another run to try again.
    """

    def __init__(self, path: Path, *, reads_back: bool = False) -> None:
        self.path = path
        self.reused = 0
        self.has_gaps = False
        self._prefix = ""
        with self._guarded():
            path.touch(0o600)
            self._database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        try:
            refuse_later_format({"format": self._run("PRAGMA user_version")[0][0]}, _FORMAT, path)
            with self._guarded():
                self._database.executescript(_SET_UP)
            self._take_in_memo()
            self._is_searched = reads_back or not self.is_empty
            if self._is_searched:
                self._run("CREATE INDEX IF NOT EXISTS by_key ON verdicts (key)")
        except BaseException:
            self.close()
            raise

    @property
    def is_empty(self) -> bool:
        return not self._run("SELECT 1 FROM verdicts LIMIT 1")

    def file_under(self, signature: Mapping[str, Any]) -> None:
        """Make it a part of every key, and say so if the last run's was another."""
        settings = json.dumps({**signature, "version": __version__}, sort_keys=True, default=str)
        for (stored,) in self._run("SELECT settings FROM settings"):
            before, now = json.loads(stored), json.loads(settings)
            if changed := sorted(name for name in before | now if before.get(name) != now.get(name)):
                changes = "; ".join(f"{name} was {before.get(name)} and is {now.get(name)}" for name in changed)
                progress.note(f"Not resuming the last run on this output, as its settings differ: {changes}.")
        self._run("INSERT OR REPLACE INTO settings VALUES (1, ?)", settings)
        self._prefix = f"{settings}\0"

    def get(self, key: str) -> str | None:
        if self._is_searched:
            query = "SELECT verdict FROM verdicts WHERE key = ? ORDER BY rowid DESC LIMIT 1"
            for (value,) in self._run(query, self._digest(key)):
                self.reused += 1
                return value if isinstance(value, str) else bytes(value).decode(errors="surrogatepass")
        return None

    def put(self, values: Mapping[str, str]) -> None:
        rows = [(self._digest(key), value.encode(errors="surrogatepass")) for key, value in values.items()]
        with self._guarded(), self._database:
            self._database.execute("BEGIN")
            self._database.executemany("INSERT INTO verdicts VALUES (?, ?)", rows)

    def close(self) -> None:
        self._database.close()

    def _digest(self, key: str) -> bytes:
        return hashlib.sha256(f"{self._prefix}{key}".encode()).digest()[:_KEY_BYTES]

    def _take_in_memo(self) -> None:
        """Release 0.1.0 kept a bench run's work in a table of its own, under the same digests in hexadecimal."""
        if self._run("SELECT 1 FROM sqlite_master WHERE name = 'memo'"):
            self._database.create_function("digest", 1, lambda key: bytes.fromhex(key)[:_KEY_BYTES])
            with self._guarded():
                self._database.executescript(
                    "BEGIN; INSERT INTO verdicts SELECT digest(key), value FROM memo; DROP TABLE memo; COMMIT;"
                )

    def _run(self, query: str, *values: object) -> list[Any]:
        with self._guarded():
            return self._database.execute(query, values).fetchall()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with writing(self.path):
                yield
        except sqlite3.DatabaseError as error:
            raise StorageError(
                f"{self.path} is damaged ({error}). Delete it and run the same command again: "
                "the model calls are stored apart, and are kept."
            ) from error


class StoredMemo:
    """A store as the `Memo` of a benchmark."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, key: str, /) -> str | None:
        return self._store.get(json.dumps(key))

    def __setitem__(self, key: str, value: str, /) -> None:
        self._store.put({json.dumps(key): value})
