"""How rows of cells read: each value beside the name of its column, with what the table alone says about it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby

from unfounded.judging.source.unit import Cell, Unit, as_lead
from unfounded.judging.steps import markdown
from unfounded.languages import Language

_KEY_JOINT = re.compile(r"[_\s]+|(?<=[a-z])(?=[A-Z][a-z]{2})")  # between the words of take_out or TakeOut
_FLAGS = {"true": True, "false": False, "null": None, "None": None, "True": True, "False": False, "NULL": None}
_FLAGS |= dict.fromkeys(["✓", "✔", "✅", "✔️"], True) | dict.fromkeys(["✗", "✘", "❌", "✕"], False)
_IN_CENTS = re.compile(r"\b(?:cents|pence|minor)\b", re.IGNORECASE)
_LONGEST_NAME = 80
_LONGEST_ROW = 500
_LEAST_RANKED = 3

Place = tuple[int, int]  # a row and a column


def cell(column: str, text: str, *, is_quoted: bool = False) -> Cell:
    name, text = column_name(column), " ".join(markdown.with_commas(text).split())
    if text in _FLAGS and not is_quoted and (text != "None" or not name):
        return Cell(name, text, _FLAGS[text], is_flag=True)
    return Cell(name, text)


def column_name(key: str) -> str:
    return " ".join(_KEY_JOINT.split(key[:_LONGEST_NAME])).strip()


def read_rows(rows: Sequence[Unit], language: Language) -> Iterator[Unit]:
    """The rows of one table, each with its reading. A row that is too long to show at once comes in parts."""
    notes = {place: language.claims.extreme(is_highest) for place, is_highest in extremes(rows, language)}
    for number, row in enumerate(rows):
        noted = [(each, notes.get((number, column), "")) for column, each in enumerate(row.cells) if each.text]
        # Days with the same hours are said once.
        runs = (list(run) for _, run in groupby(noted, lambda pair: _shared_value(*pair) or id(pair[0])))
        said = [_say(", ".join(each.column for each, _ in run), *run[0], language) for run in runs]
        if len(said) == 2 and not row.cells[0].column:
            said = [f"{said[0].rstrip(':')}: {said[1]}"]
        reading = "; ".join(said)
        if len(reading) <= _LONGEST_ROW:
            yield replace(row, reading=reading if reading.endswith((".", "!", "?")) else f"{reading}.")
            continue
        leads = (*row.leads, as_lead(said[0][:_LONGEST_NAME]))
        for place, part in enumerate(markdown.sentences(reading, 0, len(reading), language)):
            yield replace(row, reading=part.text, leads=leads, cells=()) if place else replace(row, reading=part.text)


def amount_in(each: Cell, language: Language) -> tuple[str, Decimal] | None:
    """The one number of a cell, and what stands around it: amounts compare only where that is the same."""
    found = [] if len(each.text) > _LONGEST_NAME else language.quantities.find(each.text)
    if len(found) != 1 or found[0].value is None or not any(map(str.isdigit, each.text)):
        return None
    around = f"{each.text[: found[0].start]}#{each.text[found[0].end :]}".strip().removesuffix("s")
    is_plain = around.startswith("#") and len(around) <= 12
    return (f"{around} {found[0].unit} {found[0].form == 'percent'}", found[0].value) if is_plain else None


def series(rows: Sequence[Unit], language: Language) -> list[dict[Place, Decimal]]:
    """The sets of amounts that compare: each column of like amounts or, if there is none, each such row."""
    amounts = {
        (number, column): amount
        for number, row in enumerate(rows)
        for column, each in enumerate(row.cells)
        if (amount := amount_in(each, language))
    }
    names = [[each.column or column for column, each in enumerate(row.cells)] for row in rows]
    by_column: dict[object, list[Place]] = {}
    by_row: dict[object, list[Place]] = {}
    for number, column in amounts:
        by_column.setdefault(names[number][column], []).append((number, column))
        by_row.setdefault(number, []).append((number, column))
    widest = max(map(len, names), default=0)
    for lines, length in ((by_column, len(rows)), (by_row, widest - 1)):
        found = []
        for places in lines.values():
            if len({amounts[place][0] for place in places}) == 1 and len(places) >= max(2, 0.6 * length):
                found.append(_without_total({place: amounts[place][1] for place in places}))
        if found:
            return found
    return []


def extremes(rows: Sequence[Unit], language: Language) -> Iterator[tuple[Place, bool]]:
    """The highest (True) and lowest (False) of each series, but for ties and for numbers that only count the rows."""
    for amounts in series(rows, language) if len(rows) > 1 else ():
        values = list(amounts.values())
        if len(values) < _LEAST_RANKED or all(column == 0 for _, column in amounts):
            continue
        for is_highest, extreme in ((True, max(values)), (False, min(values))):
            if values.count(extreme) == 1:
                yield list(amounts)[values.index(extreme)], is_highest


def _without_total(amounts: dict[Place, Decimal]) -> dict[Place, Decimal]:
    *parts, (_, last) = amounts.items()
    return dict(parts) if len(parts) > 1 and last == sum(value for _, value in parts) else amounts


def _shared_value(each: Cell, note: str) -> str:
    return each.text if each.column and len(each.text) > 6 and not note else ""


def _say(name: str, each: Cell, note: str, language: Language) -> str:
    if each.is_flag:
        return language.claims.field(name, each.flag)
    text = each.text
    if _IN_CENTS.search(name) and text.isdecimal() and len(text) < 16:
        text = f"{text} ({Decimal(text) / 100:,.2f})"
    return language.claims.field(name, f"{text} ({note})" if note else text)
