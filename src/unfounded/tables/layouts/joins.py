"""Grouping rows on disk, so that a join of any size takes no more memory."""

import json
import re
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from unfounded.errors import writing


class Groups:
    """Values filed under keys. Both keep the order in which they first came."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript("CREATE TABLE entry (key TEXT, value TEXT); CREATE INDEX by_key ON entry (key)")

    def add(self, key: object, value: Any) -> None:
        with writing(Path(tempfile.gettempdir())):
            self._database.execute("INSERT INTO entry VALUES (?, ?)", (_text(key), json.dumps(value, default=str)))

    def get(self, key: object) -> list[Any]:
        return self._values(_text(key))

    def __iter__(self) -> Iterator[list[Any]]:
        for (key,) in self._database.execute("SELECT key FROM entry GROUP BY key ORDER BY min(rowid)"):
            yield self._values(key)

    def _values(self, key: str) -> list[Any]:
        found = self._database.execute("SELECT value FROM entry WHERE key = ? ORDER BY rowid", (key,))
        return [json.loads(value) for (value,) in found]


@contextmanager
def temporary_groups() -> Iterator[Groups]:
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        yield Groups(database)


def _text(key: object) -> str:
    """7, "7" and the "7.0" that pandas writes in a column with a gap are one key."""
    return json.dumps(re.sub(r"^(\d+)\.0$", r"\1", str(key).strip()))
