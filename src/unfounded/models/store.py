"""Answers on disk, so that no call is paid for twice."""

import json
import os
import sqlite3
import threading
from pathlib import Path
from typing import Any

from unfounded.errors import InputError, StorageError, writing
from unfounded.models.chat import Reply, Token, Usage
from unfounded.records import Failure

# The format is these tables, and the way that `Model` makes a call's key.
FORMAT = 1
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS calls (
    key TEXT PRIMARY KEY, model TEXT NOT NULL, request TEXT NOT NULL,
    text TEXT NOT NULL, failure TEXT, input_tokens INTEGER, output_tokens INTEGER
);
CREATE TABLE IF NOT EXISTS logprobs (key TEXT PRIMARY KEY, tokens TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS dropped (model TEXT, parameter TEXT, PRIMARY KEY (model, parameter));
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class CallStore:
    """An SQLite file with a row for each answered call. It is not created until there is something to keep."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return sum(count for (count,) in self._read("SELECT count(*) FROM calls"))

    def __bool__(self) -> bool:
        """An empty store is still a store."""
        return True

    def __enter__(self) -> "CallStore":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def get(self, key: str) -> Reply | None:
        query = (
            "SELECT text, failure, input_tokens, output_tokens, tokens "
            "FROM calls LEFT JOIN logprobs USING (key) WHERE key = ?"
        )
        for text, failure, input_tokens, output_tokens, tokens in self._read(query, key):
            failure = Failure(**json.loads(failure)) if failure else None
            return Reply(text, failure, input_tokens, output_tokens, _read_tokens(tokens or "[]"))
        return None

    def put(self, key: str, model: str, request: str, reply: Reply) -> None:
        failure = reply.failure.model_dump_json() if reply.failure else None
        row = (key, model, request, reply.text, failure, reply.input_tokens, reply.output_tokens)
        # First, so that a kill in between leaves a call that is made again, not one that has lost its tokens.
        if reply.tokens:
            self._execute("INSERT OR REPLACE INTO logprobs VALUES (?, ?)", key, json.dumps(reply.tokens))
        self._execute("INSERT OR IGNORE INTO calls VALUES (?, ?, ?, ?, ?, ?, ?)", *row)

    def has_answers(self, model: str) -> bool:
        return bool(self._read("SELECT 1 FROM calls WHERE model = ? LIMIT 1", model))

    def forget(self, model: str) -> None:
        """Drop a model's answers, so that its calls are made again."""
        self._read("DELETE FROM logprobs WHERE key IN (SELECT key FROM calls WHERE model = ?)", model)
        self._read("DELETE FROM calls WHERE model = ?", model)

    def usage(self) -> dict[str, Usage]:
        """The stored calls and their tokens, by model."""
        query = "SELECT model, count(*), total(input_tokens), total(output_tokens) FROM calls GROUP BY model"
        return {model: Usage(*map(int, counts)) for model, *counts in self._read(query)}

    def dropped(self, model: str) -> frozenset[str]:
        """The parameters that `model` has refused."""
        return frozenset(name for (name,) in self._read("SELECT parameter FROM dropped WHERE model = ?", model))

    def drop(self, model: str, parameter: str) -> None:
        self._execute("INSERT OR IGNORE INTO dropped VALUES (?, ?)", model, parameter)

    def thinking_room(self, model: str) -> int:
        """The tokens that `model` was given for thinking. Only a store that has met a thinking model has the table."""
        if not self._read("SELECT 1 FROM sqlite_master WHERE name = 'thinking'"):
            return 0
        return sum(room for (room,) in self._read("SELECT room FROM thinking WHERE model = ?", model))

    def keep_thinking_room(self, model: str, room: int) -> None:
        self._execute("CREATE TABLE IF NOT EXISTS thinking (model TEXT PRIMARY KEY, room INTEGER NOT NULL)")
        self._execute("INSERT OR REPLACE INTO thinking VALUES (?, ?)", model, room)

    def close(self) -> None:
        """Fold the log into the file. The store opens again when it is next used."""
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _read(self, query: str, *values: object) -> list[Any]:
        with writing(self.path):
            if not self._connection and not self.path.exists():
                return []
        return self._execute(query, *values)

    def _execute(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock, writing(self.path):
                self._connection = self._connection or self._connect()
                return self._connection.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise StorageError(
                f"The call store {self.path} is damaged ({error}). Move it away, and its calls will be made again."
            ) from error

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if not self.path.exists():
            self.path.touch(0o600)  # it holds whole prompts and replies
        address = self.path.resolve().as_uri()
        if self.path.exists() and not os.access(self.path.parent, os.W_OK):
            address += "?immutable=1"  # otherwise even reading makes files beside it
        connection = sqlite3.connect(address, timeout=30, isolation_level=None, check_same_thread=False, uri=True)
        try:
            self._prepare(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        """Give a new file its tables. Any other is only read, so that a replay leaves it as it was."""
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise InputError(
                f"The call store {self.path} is in format {version}, and this release reads up to {FORMAT}. "
                "Upgrade unfounded."
            )
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        if not tables:
            connection.executescript(_SCHEMA)
        elif "calls" not in tables:
            raise InputError(f"{self.path} is a database, but not a call store. Name the --out of a run.")
        # In WAL mode this loses nothing when the process is killed, and only the last calls when the power fails.
        connection.execute("PRAGMA synchronous = NORMAL")


def _read_tokens(stored: str) -> tuple[Token, ...]:
    return tuple(Token(text, logprob, tuple(map(tuple, likeliest))) for text, logprob, likeliest in json.loads(stored))
