"""From rows in any layout to the cases of one command."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, Generic, TypeVar

from unfounded import progress
from unfounded.errors import InputError
from unfounded.records import Failure
from unfounded.tables.cells import Shown, as_text, is_missing
from unfounded.tables.layouts import chat, datasets
from unfounded.tables.layouts.cases import BadCase, RowId
from unfounded.tables.layouts.columns import Columns, Fields
from unfounded.tables.layouts.roles import Roles
from unfounded.tables.layouts.sources import TooLongError, is_only_links
from unfounded.tables.rows import BadRow, RowSource, TableRow, column_key

Case = TypeVar("Case")
Value = TypeVar("Value")

_SURVEYED_ROWS = 1000
_ROWS_READ_IN_SILENCE = 20_000
_COLUMNS_SHOWN = 30
_MAIN_ROLES = ("response", "source", "gold", "question", "id")
_ROLES_WITH_TEXT = ("response", "source", "question", "messages")
_ROLES_IN_RESULTS = ("id", "question", "response", "gold")

_OTHER_FIXES = {
    "source": "With no source, search your documents with --corpus, or say so with --columns 'source='.",
    "question": "With no question, say so with --columns 'question='.",
    "hallucinated": "The roles faithful, spans and human_score are labels too.",
}


@dataclass(frozen=True)
class Needs(Generic[Case]):
    """What a command needs of each row. `build` raises `ValueError`, with a sentence for the user.

    Each row must have the `required` roles. The file must have `one_of` its roles, which a message calls `one_of_name`.
    """

    roles: Roles
    required: tuple[str, ...]
    build: Callable[[RowId, Fields], Case]
    one_of: tuple[str, ...] = ()
    one_of_name: str = "labels"

    def lacked(self, fields: Fields) -> list[str]:
        """A conversation has its own responses and sources."""
        is_conversation = "messages" in self.roles and fields.get("messages")
        return [] if is_conversation else [role for role in self.required if role not in fields]


@dataclass
class _Survey:
    """What the first rows show of a file.

    `filled` are the roles that have a value in some row. `read_from` is empty unless the layout is the plain one.
    """

    columns: dict[str, None] = field(default_factory=dict)
    roles: set[str] = field(default_factory=set)
    filled: set[str] = field(default_factory=set)
    read_from: dict[str, list[str]] = field(default_factory=dict)
    has_source_text: bool = False

    def add(self, fields: Fields) -> None:
        self.roles |= fields.keys()
        self.filled |= {role for role, value in fields.items() if not is_missing(value)}
        source = fields.get("source")
        self.has_source_text = self.has_source_text or not (is_missing(source) or is_only_links(source))

    def has_read(self, row: TableRow) -> bool:
        """Rows of JSON may each have other columns."""
        return bool(self.read_from) and row.values.keys() <= self.columns.keys()

    def add_columns_read(self, read_from: Mapping[str, list[str]]) -> None:
        for role, names in read_from.items():
            self.read_from[role] = list(dict.fromkeys([*self.read_from.get(role, ()), *names]))


class Input(Generic[Case]):
    """The cases in order, as often as they are wanted. A fault that every row shares is raised at once."""

    def __init__(self, name: str, paths: list[Path], rows: RowSource, needs: Needs[Case], columns: Columns) -> None:
        self.name = name
        self.paths = paths
        self._rows = rows
        self._needs = needs
        self._columns = columns
        self._found = survey = self._survey()
        self._require_columns(survey)
        self._tell_what_is_read(survey)
        self._has_ids = "id" in survey.filled
        self._has_pairs = "side" in survey.roles

    def __iter__(self) -> Iterator[Case | BadCase]:
        for number, row in enumerate(self._rows(), 1):
            yield from self._cases(number, row)

    def with_cells(self) -> Iterator[tuple[Case | BadCase, Mapping[str, Any]]]:
        """Each case with all the cells of its row."""
        for number, row in enumerate(self._rows(), 1):
            cells = row.values if isinstance(row, TableRow) else {}
            yield from ((case, cells) for case in self._cases(number, row))

    def cells(self) -> Iterator[Mapping[str, Any]]:
        return (row.values for row in self._rows() if isinstance(row, TableRow))

    @property
    def its_columns(self) -> str:
        return f"Its columns: {', '.join(repr(name[:40]) for name in islice(self._found.columns, _COLUMNS_SHOWN))}."

    def own_columns(self, *, with_source: bool) -> list[str]:
        """Those that a result does not repeat. After `count`, they include any that first appear late."""
        read = self._found.read_from
        if with_source or read:
            taken = {
                name for role, names in read.items() if role in _ROLES_IN_RESULTS or not with_source for name in names
            }
            return [name for name in self._found.columns if name not in taken]
        known = set(map(column_key, [*self._columns.names, *chat.NAMES, *datasets.NAMES]))
        return [name for name in self._found.columns if column_key(name) not in known]

    def count(self) -> int:
        """How many cases there are, much sooner than by making them."""
        total, columns = 0, self._found.columns
        for row in with_progress(self._rows(), self.name):
            total += len(list(self._cases(0, row))) if self._has_pairs else 1
            if isinstance(row, TableRow) and not row.values.keys() <= columns.keys():
                columns |= dict.fromkeys(row.values)
        return total

    def _cases(self, number: int, row: TableRow | BadRow) -> Iterator[Case | BadCase]:
        # Where the user has ids, a number of ours could pass for one of theirs.
        fallback = None if self._has_ids else number
        try:
            all_fields = self._fields(row)
        except ValueError as error:
            own = row.get("custom_id", "id") if isinstance(row, TableRow) else None
            yield _bad(_identifier(own, fallback), row.line, error)
            return
        for fields in all_fields:
            row_id = _identifier(fields.get("id"), fallback)
            if "side" in fields:
                row_id = f"{row_id}-{fields['side']}"
            try:
                if lacked := self._needs.lacked(fields):
                    raise ValueError(f"The row has no {lacked[0]}. Add it, even if it is empty.")
                if row_id is None and all(is_missing(fields.get(role)) for role in _ROLES_WITH_TEXT):
                    raise ValueError("The row has no id, question, response or source. If it is a note, remove it.")
                yield self._needs.build(row_id, fields)
            except ValueError as error:
                yield _bad(row_id, row.line, error)

    def _fields(self, row: TableRow | BadRow) -> list[Fields]:
        """Those of each case in the row. Raises `ValueError`, with a sentence for the user."""
        if isinstance(row, BadRow):
            raise ValueError(row.message)
        if known := datasets.dataset_fields(row):
            is_one_of_a_pair = len(known) > 1 and "response" in self._columns.chosen
            return [self._columns.fields(row.values, each) for each in ([{}] if is_one_of_a_pair else known)]
        return [chat.row_fields(row, self._columns)]

    def _survey(self) -> _Survey:
        survey = _Survey()
        first_fault = None
        is_readable = False
        for row in islice(self._rows(), _SURVEYED_ROWS):
            try:
                for fields in self._fields(row):
                    survey.add(fields)
                is_readable = True
                if isinstance(row, TableRow) and not survey.has_read(row) and _is_plain(row):
                    survey.add_columns_read(self._columns.read_from(row.values))
            except ValueError as error:
                first_fault = first_fault or f"{self.name}, line {row.line}: {error}"
            if isinstance(row, TableRow):
                survey.columns |= dict.fromkeys(row.values)
        if not is_readable:
            raise InputError(first_fault or f"{self.name} has no rows.")
        return survey

    def _require_columns(self, survey: _Survey) -> None:
        has = self.its_columns
        for role, path in self._columns.chosen.items():
            if path and role not in survey.roles:
                raise InputError(f"{self.name} has no column {path!r}, which --columns names as the {role}. {has}")
        if lacked := self._needs.lacked({role: role in survey.filled for role in survey.roles}):
            what = f"for the {' or the '.join(lacked)}"
        elif self._needs.one_of and not survey.roles.intersection(self._needs.one_of):
            lacked, what = [self._needs.one_of[0]], f"of {self._needs.one_of_name}"
        else:
            return
        flag = ",".join(f"{role}=COLUMN" for role in lacked)
        optional = [role for role in self._main_roles() if role not in (*survey.roles, *lacked)]
        also = f", and if you have them: {', '.join(optional)}" if optional else ""
        fixes = [f"Add --columns '{flag}'{also}.", *(_OTHER_FIXES[role] for role in lacked if role in _OTHER_FIXES)]
        raise InputError(" ".join([f"{self.name} has no column {what}.", has, *fixes]))

    def _tell_what_is_read(self, survey: _Survey) -> None:
        read = survey.read_from
        if any(list(map(column_key, names)) != [column_key(role)] for role, names in read.items()):
            found = [f"{role} = {' + '.join(map(repr, names))}" for role, names in read.items()]
            lacked = [f"no {role}" for role in self._main_roles() if role not in read]
            progress.note(f"Columns: {', '.join(found + lacked)}.", log_level=logging.INFO)
        for doubt in self._columns.doubts(survey.columns, read) if read else ():
            progress.note(doubt)
        has_source = {"source", "messages"} & survey.filled or "source" in self._columns.chosen
        if "source" in self._needs.required and not has_source:
            progress.note("The source is empty, and without one no claim can be supported.")
        if "source" in survey.filled and not survey.has_source_text:
            progress.note("The source holds only links or file names, and those are not opened. Give the text itself.")

    def _main_roles(self) -> list[str]:
        return [role for role in _MAIN_ROLES if role in self._needs.roles]


def with_progress(rows: Iterable[Value], name: str) -> Iterator[Value]:
    """Only a long file is worth a progress bar."""
    rows = iter(rows)
    yield from islice(rows, _ROWS_READ_IN_SILENCE)
    if more := list(islice(rows, 1)):
        with progress.task(f"Reading {name}") as advance:
            advance(_ROWS_READ_IN_SILENCE)
            for row in chain(more, rows):
                advance(1)
                yield row


def _is_plain(row: TableRow) -> bool:
    return not datasets.dataset_fields(row) and chat.chat_fields(row) is None


def _identifier(value: Any, fallback: RowId) -> RowId:
    value = value.plain if isinstance(value, Shown) else value
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if type(value) is int:
        return value
    return as_text(str(value) if isinstance(value, dict | list | tuple) else value).strip() or fallback


def _bad(row_id: RowId, line: int, error: ValueError) -> BadCase:
    message = as_text(f"Line {line}: {error}")
    return BadCase(
        row_id, line, Failure(kind="too_long" if isinstance(error, TooLongError) else "input", message=message)
    )
