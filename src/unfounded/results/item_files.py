"""ITEMS.jsonl: items, each with a record of where it came from, so that a replay is labelled as its source was."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from unfounded.benchmarks import BENCHMARKS
from unfounded.errors import InputError
from unfounded.records import Item, Record
from unfounded.results.records import ItemSource
from unfounded.storage import fingerprint, refuse_later_format
from unfounded.tables import BadRow, TableRow, as_bool, as_list, as_number, as_text, read_table
from unfounded.tables.cells import as_keyword, as_meant, as_structure, is_missing, require_shown

FORMAT = 1


class CorpusStamp(Record):
    """`given_as` is the name or path that the user gave, and None for the starter corpus."""

    name: str
    fingerprint: str
    given_as: str | None = None
    starter: bool = False

    def __str__(self) -> str:
        return f"{self.name}@{self.fingerprint[:12]}"


class Origin(Record):
    """How one benchmark's items were made. In a file written by hand, nothing is known."""

    format: int = FORMAT
    source: ItemSource = "generated"
    language: str | None = None
    seed: int | None = None
    corpus: CorpusStamp | None = None
    writers: list[dict[str, Any]] = Field(default_factory=list)
    settings: dict[str, Any] = Field(default_factory=dict)
    version: str | None = None

    @property
    def is_supplied(self) -> bool:
        """Whether no one release of ours made all the items."""
        return self.source == "generated" and self.version is None


@dataclass(frozen=True)
class ItemSet:
    items: Sequence[Item]
    origin: Origin

    @property
    def fingerprint(self) -> str:
        """The same for the same items, in any order and however their file was saved."""
        return fingerprint(sorted(fingerprint(item_fields(item)) for item in self.items))[:12]


def item_fields(item: Item) -> dict[str, Any]:
    return item.model_dump(mode="json", exclude_defaults=True)


def item_rows(sets: Iterable[ItemSet]) -> Iterator[dict[str, Any]]:
    for each in sets:
        origin = each.origin.model_dump(mode="json", exclude_none=True)
        yield from ({**item_fields(item), "origin": origin} for item in each.items)


def read_item_sets(
    path: str | Path, default_benchmark: str | None = None, encoding: str | None = None
) -> dict[str, ItemSet]:
    """The items of each benchmark in the file. One bad row stops it: a replay without that row is another test."""
    items: dict[str, dict[str, Item]] = {}
    origins: dict[str, list[Origin]] = {}
    registered = {as_keyword(name): name for name in BENCHMARKS.names()}
    for row in read_table(path, expect=Item.model_fields, encoding=encoding):
        try:
            if isinstance(row, BadRow):
                raise ValueError(row.message.rstrip("."))
            origin = _origin(row, path)  # first, because a later format may have other fields
            item = _item(row, default_benchmark, registered)
            siblings = items.setdefault(item.benchmark, {})
            item = item if item.id else item.model_copy(update={"id": f"{item.benchmark}-{len(siblings) + 1:04}"})
            if item.id in siblings:
                raise ValueError(f"The id {item.id!r} is used twice")
        except ValueError as error:
            raise InputError(f"{path}, line {row.line}: {error}. Mend that line or remove it.") from error
        siblings[item.id] = item
        origins.setdefault(item.benchmark, []).append(origin)
    if not items:
        raise InputError(f"{path} holds no items. Make some with: unfounded generate --out ITEMS.jsonl")
    return {name: ItemSet(list(found.values()), _shared(origins[name])) for name, found in items.items()}


def _item(row: TableRow, default_benchmark: str | None, registered: Mapping[str, str]) -> Item:
    readers: dict[str, Callable[[Any], Any]] = {
        "id": _trimmed,
        "benchmark": lambda cell: registered.get(as_keyword(cell), _trimmed(cell)),
        "prompt": as_text,
        "gold": lambda cell: [text for text in map(_trimmed, as_list(as_meant(cell))) if text],
        "reference": as_text,
        "title": _trimmed,
        "difficulty": as_number,
        "name": _trimmed,
        "control": as_bool,
        "details": as_structure,
    }
    fields: dict[str, Any] = {"id": "", "benchmark": default_benchmark}
    for name, read in readers.items():
        if not is_missing(cell := row.get(name)):
            try:
                fields[name] = read(require_shown(cell) if name in ("prompt", "gold", "reference") else cell)
            except ValueError as error:
                raise ValueError(f"The field {name} {error}") from error
    if not fields.get("prompt", "").strip():
        raise ValueError("The item has no prompt")
    if not fields["benchmark"]:
        raise ValueError("The item names no benchmark, and --only does not name just one")
    try:
        return Item(**fields)
    except ValidationError as error:
        raise ValueError(_first_fault(error)) from error


def _trimmed(cell: Any) -> str:
    return as_text(cell).strip()


def _origin(row: TableRow, path: str | Path) -> Origin:
    fields = as_structure(row.get("origin")) or {}
    refuse_later_format(fields, FORMAT, path)
    try:
        return Origin.model_validate(fields)
    except ValidationError as error:
        raise ValueError(_first_fault(error, "origin")) from error


def _first_fault(error: ValidationError, *within: str) -> str:
    fault = error.errors()[0]
    field = ".".join(map(str, [*within, *fault["loc"]]))
    return f"The field {field} holds {json.dumps(fault['input'], default=str)[:60]}. {fault['msg']}"


def _shared(origins: Sequence[Origin]) -> Origin:
    """What all the items of a file that was put together from several have in common."""
    first, *rest = origins
    return Origin(**{name: value for name, value in first if all(getattr(other, name) == value for other in rest)})
