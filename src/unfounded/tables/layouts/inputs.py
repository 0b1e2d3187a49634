"""From rows in any layout to the cases of one command."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Generic, TypeVar

from unfounded import progress
from unfounded.errors import InputError
from unfounded.records import Failure
from unfounded.tables.cells import as_text, is_missing
from unfounded.tables.layouts import chat, datasets
from unfounded.tables.layouts.cases import BadCase, RowId
from unfounded.tables.layouts.columns import Columns, Fields, Roles
from unfounded.tables.layouts.sources import TooLongError
from unfounded.tables.rows import BadRow, TableRow

Case = TypeVar("Case")
RowSource = Callable[[], Iterator[TableRow | BadRow]]

_SURVEYED_ROWS = 1000

_OTHER_FIXES = {
    "source": ", search your documents with --corpus, or say that there is none with --columns 'source='",
    "question": ", or say that there is none with --columns 'question='",
    "hallucinated": " (or faithful=COLUMN, spans=COLUMN, human_score=COLUMN)",
}


@dataclass(frozen=True)
class Task(Generic[Case]):
    """What a command needs of each row. `build` raises `ValueError`, with a sentence for the user."""

    roles: Roles
    required: tuple[str, ...]
    build: Callable[[RowId, Fields], Case]
    one_of: tuple[str, ...] = ()
    one_of_name: str = "labels"


class Input(Generic[Case]):
    """The cases in order, as often as they are wanted. A fault that every row shares is raised at once."""

    def __init__(self, name: str, paths: list[Path], rows: RowSource, task: Task[Case], columns: Columns) -> None:
        self.name = name
        self.paths = paths
        self._rows = rows
        self._task = task
        self._columns = columns
        self._has_ids = self._has_pairs = False
        self._survey()

    def __iter__(self) -> Iterator[Case | BadCase]:
        for number, row in enumerate(self._rows(), 1):
            yield from self._cases(number, row)

    def count(self) -> int:
        """How many cases there are, much sooner than by making them."""
        if self._has_pairs:
            return sum(1 for _ in self)
        return sum(1 for _ in self._rows())

    def _cases(self, number: int, row: TableRow | BadRow) -> Iterator[Case | BadCase]:
        # Where the user has ids, a number of ours could pass for one of theirs.
        fallback = None if self._has_ids else number
        try:
            if isinstance(row, BadRow):
                raise ValueError(row.message)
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

    def _fields(self, row: TableRow) -> list[Fields]:
        layouts = datasets.dataset_fields(row)
        if layouts is not None and "response" in self._columns.chosen:
            layouts = [{}] if len(layouts) > 1 else layouts
        logged = None if layouts else chat.chat_fields(row)
        if logged is None:
            return [self._columns.fields(row.values, known) for known in layouts or [{}]]
        # A source that is logged beside the messages is what was really retrieved.
        beside = {name: value for name, value in row.values.items() if name not in ("input", "user_input")}
        known: Fields = {role: logged[role] for role in ("response", "refused") if role in logged}
        known |= {"id": row.values["custom_id"]} if "custom_id" in row.values else {}
        prompt = {role: value for role, value in logged.items() if value and role not in self._columns.chosen}
        return [{"question": None} | prompt | self._columns.fields(beside, known)]

    def _survey(self) -> None:
        roles: set[str] = set()
        filled: set[str] = set()
        names: dict[str, None] = {}
        faults: list[str] = []
        surveyed = 0
        for row in islice(self._rows(), _SURVEYED_ROWS):
            surveyed += 1
            try:
                if isinstance(row, BadRow):
                    raise ValueError(row.message)
                names |= dict.fromkeys(row.values)
                for fields in self._fields(row):
                    roles |= fields.keys()
                    filled |= {role for role, value in fields.items() if not is_missing(value)}
            except ValueError as error:
                faults.append(f"{self.name}, line {row.line}: {error}")
        if len(faults) == surveyed:
            raise InputError(faults[0] if faults else f"{self.name} has no rows.")
        self._has_ids = "id" in filled
        self._has_pairs = "side" in roles
        has = f"Its columns: {', '.join(repr(name[:40]) for name in islice(names, 30))}."
        for role, path in self._columns.chosen.items():
            if path and role not in roles:
                raise InputError(f"{self.name} has no column {path!r}, which --columns names as the {role}. {has}")
        for role in self._task.required:
            if role not in roles:
                raise InputError(f"{self.name} has no column for the {role}. {has} {_fix(role)}")
        if self._task.one_of and not roles.intersection(self._task.one_of):
            lacked, fix = self._task.one_of_name, _fix(self._task.one_of[0])
            raise InputError(f"{self.name} has no column of {lacked}. {has} {fix}")
        if "source" in self._task.required and "source" not in filled | self._columns.chosen.keys():
            progress.note("The source is empty, and without one no claim can be supported.")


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
