"""Grouping rows on disk, so that a join of any size takes no more memory."""

import json
import pickle
import re
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from unfounded.errors import writing


class Groups:
    """Values filed under keys. Both keep the order in which they first came.

    They come back as JSON gives them, unless `exact`: then a cell keeps its type, which says how it was shown.
    """

    def __init__(self, database: sqlite3.Connection, *, exact: bool) -> None:
        self._database = database
        self._dumps: Callable[[Any], str | bytes] = pickle.dumps if exact else partial(json.dumps, default=str)
        self._loads: Callable[[Any], Any] = pickle.loads if exact else json.loads
        database.executescript("CREATE TABLE entry (key TEXT, value); CREATE INDEX by_key ON entry (key)")

    def add(self, key: object, value: Any) -> None:
        with writing(Path(tempfile.gettempdir())):
            self._database.execute("INSERT INTO entry VALUES (?, ?)", (_text(key), self._dumps(value)))

    def get(self, key: object) -> list[Any]:
        return self._values(_text(key))

    def __iter__(self) -> Iterator[list[Any]]:
        for (key,) in self._database.execute("SELECT key FROM entry GROUP BY key ORDER BY min(rowid)"):
            yield self._values(key)

    def _values(self, key: str) -> list[Any]:
        found = self._database.execute("SELECT value FROM entry WHERE key = ? ORDER BY rowid", (key,))
        return [self._loads(value) for (value,) in found]


@contextmanager
def temporary_groups(*, exact: bool = False) -> Iterator[Groups]:
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        yield Groups(database, exact=exact)


def _text(key: object) -> str:
    """7, "7" and the "7.0" that pandas writes in a column with a gap are one key."""
    return json.dumps(re.sub(r"^(\d+)\.0$", r"\1", str(key).strip()))
