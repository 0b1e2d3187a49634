"""The verdicts of an unfinished run, kept beside its output so that the same command can resume.

A verdict is filed under the settings and the row that gave it, and the output is always written from its start.
So a changed setting or an edited row is judged afresh, and can never be mixed with what came before.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from unfounded import progress
from unfounded.errors import StorageError, writing
from unfounded.models import CallStore
from unfounded.paths import user_path
from unfounded.runs.folder import CALLS
from unfounded.runs.storage import locked, refuse_later_format
from unfounded.tables.files import STANDARD_STREAM
from unfounded.version import __version__

_FORMAT = 1
_VERDICTS = "verdicts.sqlite"
_SET_UP = f"""
PRAGMA journal_mode = WAL;
PRAGMA user_version = {_FORMAT};
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS verdicts (key BLOB NOT NULL, verdict TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS settings (only INTEGER PRIMARY KEY, settings TEXT NOT NULL);
"""


class Journal:
    """The verdicts in one `OUT.resume` folder.

    Attributes:
        calls: The chat judge's answers.
        reused: How many verdicts `get` has found.
        has_failures: Whether a row is left for another run to try again.
    """

    def __init__(self, folder: Path, database: sqlite3.Connection, calls: CallStore) -> None:
        self.calls = calls
        self.reused = 0
        self.has_failures = False
        self._folder = folder
        self._database = database
        self._settings = ""
        refuse_later_format({"format": self._run("PRAGMA user_version")[0][0]}, _FORMAT, folder)
        with self._guarded():
            database.executescript(_SET_UP)
        self._earlier = self._run("SELECT coalesce(max(rowid), 0) FROM verdicts")[0][0]
        if self._earlier:  # a first run only appends, which is much cheaper with no index
            self._run("CREATE INDEX IF NOT EXISTS by_key ON verdicts (key)")

    @property
    def is_empty(self) -> bool:
        return not self._run("SELECT 1 FROM verdicts LIMIT 1")

    def begin(self, signature: Mapping[str, Any]) -> None:
        """Set what the keys are made of, and say so if the last run's settings were others."""
        self._settings = json.dumps({**signature, "version": __version__}, sort_keys=True, default=str)
        for (stored,) in self._run("SELECT settings FROM settings"):
            before, now = json.loads(stored), json.loads(self._settings)
            changed = sorted(name for name in before | now if before.get(name) != now.get(name))
            if changed:
                changes = "; ".join(f"{name} was {before.get(name)} and is {now.get(name)}" for name in changed)
                progress.note(f"Not resuming the last run on this output, as its settings differ: {changes}.")
        self._run("INSERT OR REPLACE INTO settings VALUES (1, ?)", self._settings)

    def key(self, content: str) -> bytes:
        return hashlib.sha256(f"{self._settings}\0{content}".encode()).digest()[:16]

    def get(self, key: bytes) -> str | None:
        if not self._earlier:
            return None
        for (verdict,) in self._run("SELECT verdict FROM verdicts WHERE key = ? AND rowid <= ?", key, self._earlier):
            self.reused += 1
            return str(verdict)
        return None

    def put(self, verdicts: Mapping[bytes, str]) -> None:
        with self._guarded(), self._database:
            self._database.execute("BEGIN")
            self._database.executemany("INSERT INTO verdicts VALUES (?, ?)", verdicts.items())

    def _run(self, query: str, *values: object) -> list[Any]:
        with self._guarded():
            return self._database.execute(query, values).fetchall()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with writing(self._folder):
                yield
        except sqlite3.DatabaseError as error:
            raise StorageError(f"{self._folder} is damaged ({error}). Delete it to judge every row afresh.") from error


def plain_file(out: str | Path | None) -> Path | None:
    """`out`, unless it is a stream, a pipe or a device, beside which nothing can be kept."""
    if out is None or out == STANDARD_STREAM:
        return None
    path = user_path(out)
    is_stream = path.absolute().is_relative_to("/dev/fd") or path.absolute().parent == Path("/dev")
    return None if is_stream or (path.exists() and not path.is_file()) else path


@contextmanager
def open_journal(out: str | Path | None) -> Iterator[Journal | None]:
    """The journal in `OUT.resume`, if `out` is a plain file. It outlives the run only if it can still save work."""
    path = plain_file(out)
    if path is None:
        yield None
        return
    folder = path.resolve().with_name(f"{path.resolve().name}.resume")
    try:
        busy = f"Another run is writing {path}. Wait for it, or choose another --out."
        with locked(folder, busy), _journal_in(folder) as journal:
            yield journal
    finally:
        with suppress(OSError):
            folder.rmdir()  # if it is empty, also where an earlier run made it


@contextmanager
def _journal_in(folder: Path) -> Iterator[Journal]:
    with writing(folder):
        database = sqlite3.connect(folder / _VERDICTS, isolation_level=None, check_same_thread=False)
    worth_keeping = True
    try:
        with closing(database), CallStore(folder / CALLS) as calls:
            journal = Journal(folder, database, calls)
            try:
                yield journal
            except BaseException:
                worth_keeping = calls.path.exists() or not journal.is_empty
                raise
            worth_keeping = calls.path.exists() or journal.has_failures
    finally:
        if not worth_keeping:
            (folder / _VERDICTS).unlink(missing_ok=True)
