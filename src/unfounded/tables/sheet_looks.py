"""How a sheet shows its cells, which calamine does not tell: 0.19 as 19%, and 501 as 00501."""

import datetime
import io
import posixpath
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, fromstring, iterparse

import xlrd
from xlfmt import format_value
from xlrd.formatting import std_format_strings

from unfounded.tables.cells import NO_VALUE, Shown
from unfounded.tables.decimal_marks import with_a_decimal_point

Place = tuple[int, int]
"""A row and a column, counted from 0."""

Show = Callable[[Any], Any]

_REFERENCE = re.compile(r"([A-Z]{1,3})(\d+)")
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^]]*\]')  # in a format code
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_ENGLISH_NUMBER = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?")
_PLAIN_CODES = ("general", "@", "")


@dataclass
class Look:
    """`shows` turns a stored value into what is seen. `merges` is None where calamine knows them.

    `otherwise` is for the cells that `shows` does not have.
    """

    shows: dict[Place, Show] = field(default_factory=dict)
    merges: list[tuple[Place, Place]] | None = None
    otherwise: Show | None = None

    @property
    def without_a_value(self) -> list[Place]:
        return [place for place, show in self.shows.items() if show is _no_value]


def look_of(path: Path, sheet: str) -> Look | None:
    """None for .xlsb, whose formats no library reads."""
    if not zipfile.is_zipfile(path):
        return _xls_look(path, sheet)
    with zipfile.ZipFile(path) as archive:
        parts = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
        if "content.xml" in parts:
            return _ods_look(archive, sheet)
        return _xlsx_look(archive, parts, sheet) if "xl/workbook.xml" in parts else None


def column_number(letters: str) -> int:
    """A is 1."""
    return int(sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))))


def _xls_look(path: Path, name: str) -> Look:
    with xlrd.open_workbook(
        file_contents=path.read_bytes(),
        formatting_info=True,
        ignore_workbook_corruption=True,
        on_demand=True,
        ragged_rows=True,
        logfile=io.StringIO(),
    ) as book:
        styles = [_by_code(book.format_map[style.format_key].format_str) for style in book.xf_list]
        look = Look()
        for row, cells in enumerate(book.sheet_by_name(name).get_rows()):
            for column, cell in enumerate(cells):
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    look.shows[row, column] = _no_value
                elif cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE) and (show := styles[cell.xf_index]):
                    look.shows[row, column] = show
    return look


def _xlsx_look(archive: zipfile.ZipFile, parts: dict[str, str], name: str) -> Look:
    def xml(part: str) -> Element:
        return fromstring(archive.read(parts[part])) if part in parts else Element("absent")

    formats = xml("xl/styles.xml")
    codes = {str(number): code for number, code in std_format_strings.items()}
    codes |= {each.get("numFmtId", ""): each.get("formatCode") for each in formats.iterfind("{*}numFmts/*")}
    styles = [_by_code(codes.get(each.get("numFmtId", ""))) for each in formats.iterfind("{*}cellXfs/*")]
    by_number = {str(number): show for number, show in enumerate(styles)}
    listed = next(_named(each) for each in xml("xl/workbook.xml").iterfind("{*}sheets/*") if each.get("name") == name)
    targets = {link.get("Id"): link.get("Target", "") for link in xml("xl/_rels/workbook.xml.rels")}
    part = posixpath.normpath(posixpath.join("/xl", targets[listed["id"]])).lstrip("/").lower()
    look, row = Look(), -1
    for element in _elements(archive, parts[part], "row"):
        row, column = int(element.get("r", row + 2)) - 1, -1
        for cell in element:
            reference = _REFERENCE.fullmatch(cell.get("r", ""))
            column = column_number(reference[1]) - 1 if reference else column + 1
            kind = cell.get("t", "n")
            if kind == "e" or (kind == "n" and cell.find("{*}f") is not None and not cell.findtext("{*}v")):
                look.shows[row, column] = _no_value
            elif kind in ("n", "d") and len(cell) and (show := by_number.get(cell.get("s", "0"))):
                look.shows[row, column] = show
    return look


def _ods_look(archive: zipfile.ZipFile, name: str) -> Look:
    """OpenDocument stores each cell's text beside its value."""
    shows: dict[Place, Show] = {}
    merges: list[tuple[Place, Place]] = []
    row = 0
    for element in _elements(archive, "content.xml", "table-row", "table"):
        if element.tag.endswith("table"):
            if _named(element).get("name") == name:
                break
            shows, merges, row = {}, [], 0
            continue
        rows, column = range(row, row := row + int(_named(element).get("number-rows-repeated", 1))), 0
        for cell in element:
            stated = _named(cell)
            columns = range(column, column := column + int(stated.get("number-columns-repeated", 1)))
            height, width = (int(stated.get(f"number-{way}-spanned", 1)) for way in ("rows", "columns"))
            if height > 1 or width > 1:
                merges.append(((rows[0], columns[0]), (rows[0] + height - 1, columns[0] + width - 1)))
            if "error" in cell.attrib.values() or stated.keys() & {"value", "date-value", "time-value"}:
                text = " ".join("".join(line.itertext()) for line in cell.iterfind("{*}p"))
                show = _no_value if stated.get("value-type") == "error" else partial(_as_written, text)
                shows.update(((down, across), show) for down in rows for across in columns)
    return Look(shows, merges)


def _elements(archive: zipfile.ZipFile, part: str, *names: str) -> Iterator[Element]:
    """Each at its end, and emptied afterwards."""
    with archive.open(part) as content:
        for _, element in iterparse(content):
            if element.tag.rpartition("}")[2] in names:
                yield element
                element.clear()


def _named(element: Element) -> dict[str, str]:
    """Its attributes, without their namespaces."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _no_value(value: Any) -> Any:
    return NO_VALUE


def _by_code(code: str | None) -> Show | None:
    return None if code is None or code.lower() in _PLAIN_CODES else partial(_formatted, code)


def _formatted(code: str, value: Any) -> Any:
    if isinstance(value, datetime.date):
        letters = _LITERAL.sub("", code).lower()
        if "y" in letters and "d" in letters:  # a whole date is kept in ISO form, as 1/5/88 is ambiguous
            return value.date() if isinstance(value, datetime.datetime) and "h" not in letters else value
        code = re.sub("(?i)y+", "yyyy", code)
    stored = value / datetime.timedelta(days=1) if isinstance(value, datetime.timedelta) else value
    try:
        return _seen(value, format_value(stored, code))
    except (ArithmeticError, ValueError):  # where Excel fills the cell with #
        return value


def _as_written(text: str, value: Any) -> Any:
    """The text is in the marks of the writer's country. The value shows which those are."""
    if isinstance(value, str):  # calamine leaves a duration of over a day as PT36H
        return text or value
    if isinstance(value, datetime.date) and len(re.findall(r"\d+|[^\W\d]{3,}", text)) > 2:
        return value
    if type(value) in (int, float):
        text = min(with_a_decimal_point(text), text, key=lambda spelled: _distance(spelled, abs(value)))
    return _seen(value, text)


def _distance(text: str, size: float) -> float:
    digits = "".join(_DIGITS.findall(text))
    if not _ENGLISH_NUMBER.fullmatch(digits):
        return float("inf")
    number = float(digits.replace(",", ""))
    return abs(number - size * (100 if "%" in text else 1))


def _seen(value: Any, text: str) -> Any:
    text = " ".join(text.split())
    if isinstance(value, bool | str) or not any(map(str.isalnum, text)):  # hidden, or zero as a dash
        return value
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return text
    if text == str(value) or re.search(r"\dE[-+]\d", text):
        return value
    if value < 0 and _DIGITS.search(text) and not set(text) & set("-−"):  # shown in red or in brackets
        text = "-" + re.sub(r"[()]", "", text).strip()
    return Shown.of(value, text)
