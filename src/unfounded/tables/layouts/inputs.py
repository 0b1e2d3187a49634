"""From rows in any layout to the cases of one command."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, Generic, TypeVar

from unfounded import progress
from unfounded.errors import InputError
from unfounded.records import Failure
from unfounded.tables.cells import as_text, is_missing
from unfounded.tables.layouts import chat, datasets
from unfounded.tables.layouts.cases import BadCase, RowId
from unfounded.tables.layouts.columns import Columns, Fields
from unfounded.tables.layouts.roles import Roles
from unfounded.tables.layouts.sources import TooLongError, is_only_links
from unfounded.tables.rows import BadRow, RowSource, TableRow

Case = TypeVar("Case")
Value = TypeVar("Value")

_SURVEYED_ROWS = 1000
_ROWS_READ_IN_SILENCE = 20_000
_COLUMNS_SHOWN = 30

_OTHER_FIXES = {
    "source": ", search your documents with --corpus, or say that there is none with --columns 'source='",
    "question": ", or say that there is none with --columns 'question='",
    "hallucinated": " (or faithful=COLUMN, spans=COLUMN, human_score=COLUMN)",
}


@dataclass(frozen=True)
class Task(Generic[Case]):
    """What a command needs of each row. `build` raises `ValueError`, with a sentence for the user.

    Each row must have the `required` roles. The file must have `one_of` its roles, which a message calls `one_of_name`.
    """

    roles: Roles
    required: tuple[str, ...]
    build: Callable[[RowId, Fields], Case]
    one_of: tuple[str, ...] = ()
    one_of_name: str = "labels"


@dataclass
class _Survey:
    """What the first rows show of a file. `filled` are the roles that have a value in some row."""

    columns: dict[str, None] = field(default_factory=dict)
    roles: set[str] = field(default_factory=set)
    filled: set[str] = field(default_factory=set)
    has_source_text: bool = False

    def add(self, fields: Fields) -> None:
        self.roles |= fields.keys()
        self.filled |= {role for role, value in fields.items() if not is_missing(value)}
        source = fields.get("source")
        self.has_source_text = self.has_source_text or not (is_missing(source) or is_only_links(source))


class Input(Generic[Case]):
    """The cases in order, as often as they are wanted. A fault that every row shares is raised at once."""

    def __init__(self, name: str, paths: list[Path], rows: RowSource, task: Task[Case], columns: Columns) -> None:
        self.name = name
        self.paths = paths
        self._rows = rows
        self._task = task
        self._columns = columns
        survey = self._survey()
        self._require_columns(survey)
        for note in self._doubts(survey):
            progress.note(note)
        self._has_ids = "id" in survey.filled
        self._has_pairs = "side" in survey.roles

    def __iter__(self) -> Iterator[Case | BadCase]:
        for number, row in enumerate(self._rows(), 1):
            yield from self._cases(number, row)

    def count(self) -> int:
        """How many cases there are, much sooner than by making them."""
        rows: Iterable[object] = self if self._has_pairs else self._rows()
        return sum(1 for _ in with_progress(rows, self.name))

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
                for role in self._task.required:
                    if role not in fields:
                        raise ValueError(f"The row has no {role}. Add it, even if it is empty.")
                yield self._task.build(row_id, fields)
            except ValueError as error:
                yield _bad(row_id, row.line, error)

    def _fields(self, row: TableRow | BadRow) -> list[Fields]:
        """Those of each case in the row. Raises `ValueError`, with a sentence for the user."""
        if isinstance(row, BadRow):
            raise ValueError(row.message)
        if known := datasets.dataset_fields(row):
            is_one_of_a_pair = len(known) > 1 and "response" in self._columns.chosen
            return [self._columns.fields(row.values, each) for each in ([{}] if is_one_of_a_pair else known)]
        logged = chat.chat_fields(row)
        return [self._columns.fields(row.values, {}) if logged is None else self._chat_fields(row, logged)]

    def _chat_fields(self, row: TableRow, logged: Fields) -> Fields:
        """A source that is logged beside the messages is what was really retrieved, so it goes before the prompt."""
        beside = {name: value for name, value in row.values.items() if name not in ("input", "user_input")}
        known: Fields = {role: logged[role] for role in ("response", "refused") if role in logged}
        known |= {"id": row.values["custom_id"]} if "custom_id" in row.values else {}
        prompt = {role: value for role, value in logged.items() if value and role not in self._columns.chosen}
        return {"question": None} | prompt | self._columns.fields(beside, known)

    def _survey(self) -> _Survey:
        survey = _Survey()
        first_fault = None
        is_readable = False
        for row in islice(self._rows(), _SURVEYED_ROWS):
            try:
                for fields in self._fields(row):
                    survey.add(fields)
                is_readable = True
            except ValueError as error:
                first_fault = first_fault or f"{self.name}, line {row.line}: {error}"
            if isinstance(row, TableRow):
                survey.columns |= dict.fromkeys(row.values)
        if not is_readable:
            raise InputError(first_fault or f"{self.name} has no rows.")
        return survey

    def _require_columns(self, survey: _Survey) -> None:
        has = f"Its columns: {', '.join(repr(name[:40]) for name in islice(survey.columns, _COLUMNS_SHOWN))}."
        for role, path in self._columns.chosen.items():
            if path and role not in survey.roles:
                raise InputError(f"{self.name} has no column {path!r}, which --columns names as the {role}. {has}")
        for role in self._task.required:
            if role not in survey.roles:
                raise InputError(f"{self.name} has no column for the {role}. {has} {_fix(role)}")
        if self._task.one_of and not survey.roles.intersection(self._task.one_of):
            lacked, fix = self._task.one_of_name, _fix(self._task.one_of[0])
            raise InputError(f"{self.name} has no column of {lacked}. {has} {fix}")

    def _doubts(self, survey: _Survey) -> Iterator[str]:
        if "source" in self._task.required and "source" not in survey.filled | self._columns.chosen.keys():
            yield "The source is empty, and without one no claim can be supported."
        if "source" in survey.filled and not survey.has_source_text:
            yield "The source holds only links or file names, and those are not opened. Give the text itself."
        first = next(row for row in self._rows() if isinstance(row, TableRow))
        with suppress(ValueError):  # the row's own result tells of that
            if not datasets.dataset_fields(first) and chat.chat_fields(first) is None:
                yield from self._columns.doubts(first.values)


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


def _fix(role: str) -> str:
    return f"Name it with --columns {role}=COLUMN{_OTHER_FIXES.get(role, '')}."


def _identifier(value: Any, fallback: RowId) -> RowId:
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
