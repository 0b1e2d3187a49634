"""Find the tables among lines of text: Markdown, a database's boxes, CSV, tabs, aligned columns and HTML."""

import csv
import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unfounded.judging.steps.markdown import with_commas
from unfounded.languages.rules.text import Piece

_RULE = re.compile(r"[\s|+:=_─━│┼├┤┌┐└┘┬┴═-]{3,}")
_BAR = re.compile(r"(?<!\\)[|│]")
_HTML_ROW = re.compile(r"<tr\b[^<>]*+>((?:(?!</?tr\b).)*+)</tr>", re.IGNORECASE | re.DOTALL)
_HTML_CELL = re.compile(r"<t[dh]\b[^<>]*+>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")
_SPAN = re.compile(r"""\b(row|col)span=["']?(\d\d?)""", re.IGNORECASE)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_ALIGNED_CELL = re.compile(r"\S+(?: \S+)*")
_PERIOD = re.compile(r"\D{0,9}(?:(?:19|20)\d\d|[QH][1-4])\b.{0,9}")  # a column may be named for one
_AMOUNT = re.compile(r"\W{0,3}\d[\d.,:/ -]*\S{0,3}")
_ENDS_SENTENCE = re.compile(r"\w\w\w[.!?]$|[,;:]$")
_LONGEST_LINE = 4_000
_LONGEST_NAME_WORDS = 6


class Line(NamedTuple):
    piece: Piece
    cells: list[str]


class Grid(NamedTuple):
    """`lines[first:last]` are one table."""

    first: int
    last: int
    header: Line | None
    rows: list[Line]
    is_header_in_doubt: bool = False


def find_grids(lines: Sequence[Piece]) -> Iterator[Grid]:
    place = 0
    while place < len(lines):
        grid = next(filter(None, (_grid_at(lines, place, joint) for joint in "|\t ;,")), None)
        if grid:
            yield grid
        place = grid.last if grid else place + 1


def html_rows(text: str, start: int, end: int) -> Iterator[list[Line]]:
    """The rows of each HTML table in `text[start:end]`."""
    rows: list[Line] = []
    from_above: dict[int, list[str]] = {}
    for row in _HTML_ROW.finditer(text, start, end):
        between = text[rows[-1].piece.end : row.start()] if rows else ""
        if "</table" in between.lower() or without_tags(between):
            yield rows
            rows, from_above = [], {}
        rows.append(Line(Piece.of(row), _html_cells(row[1], from_above)))
    if rows:
        yield rows


def _html_cells(row: str, from_above: dict[int, list[str]]) -> list[str]:
    """A cell is repeated in each place that it spans. `from_above` has, by column, what is left for later rows."""
    cells: list[str] = []
    for tag, content in zip(_HTML_CELL.findall(row), _HTML_CELL.split(row)[1:], strict=True):
        spans = {kind.lower(): int(count) for kind, count in _SPAN.findall(tag)}
        for _ in range(spans.get("col", 1)):
            while from_above.get(len(cells)):
                cells.append(from_above[len(cells)].pop())
            from_above[len(cells)] = [without_tags(content)] * (spans.get("row", 1) - 1)
            cells.append(without_tags(content))
    while from_above.get(len(cells)):
        cells.append(from_above[len(cells)].pop())
    return cells


def without_tags(text: str) -> str:
    return " ".join(html.unescape(_TAG.sub(" ", text)).split())


def is_rule(line: str) -> bool:
    return bool(line.strip() and _RULE.fullmatch(line))


def has_header(first: Sequence[str], *, is_delimited: bool) -> bool:
    """Whether a first row with no rule under it names the columns. Two columns are as often names and values."""
    filled = [cell for cell in first if cell]
    if len(set(filled)) < len(filled) or any(_AMOUNT.fullmatch(cell) and not _PERIOD.fullmatch(cell) for cell in first):
        return False
    has_figure = any(any(map(str.isdigit, cell)) and not _PERIOD.fullmatch(cell) for cell in first)
    return len(first) > 2 or is_delimited or not has_figure


def _grid_at(lines: Sequence[Piece], first: int, joint: str) -> Grid | None:
    top = lines[first].text
    is_amounts = joint == "," and "," not in _THOUSANDS.sub("", top)
    names = [] if is_rule(top) or is_amounts else _cells(top, joint, top)
    if len(names) < 2 or (joint in ";, " and not _may_open_a_table(top, names)):
        return None
    rows, last, is_ruled = [Line(lines[first], names)], first + 1, False
    while last < len(lines):
        line = lines[last].text
        if is_rule(line):
            if is_rule(lines[last - 1].text):  # the top of another box
                break
            is_ruled |= len(rows) == 1
        elif cells := _row(line, joint, top, len(names)):
            rows.append(Line(lines[last], cells))
        else:
            break
        last += 1
    # Two lines of prose may have as many commas as each other.
    if len(rows) < (3 if joint in ";," and f"{joint} " in top else 2):
        return None
    has_figures = any(map(str.isdigit, "".join(rows[-1].cells)))
    is_named = is_ruled or (has_header(names, is_delimited=joint in ";,") and ": " not in top)
    if is_named and not is_ruled and len(names) == 2 and joint not in ";,":
        is_named = all(any(map(str.isdigit, row.cells[-1])) for row in rows[1:])
    return Grid(first, last, rows[0] if is_named else None, rows[is_named:], is_named and not (is_ruled or has_figures))


def _may_open_a_table(line: str, cells: list[str]) -> bool:
    is_short = all(len(cell.split()) <= _LONGEST_NAME_WORDS and ": " not in cell for cell in cells)
    return is_short and not _ENDS_SENTENCE.search(line.rstrip()) and not line.lstrip().startswith(("- ", "* ", "• "))


def _row(line: str, joint: str, top: str, width: int) -> list[str] | None:
    cells = _cells(line, joint, top)
    if len(cells) != width and joint == ",":
        cells = _cells(_THOUSANDS.sub("", line), joint, top)
    if len(cells) == width or (joint in "|\t" and len(cells) > 1):
        return cells
    if joint != " " or len(cells) < 2:
        return None
    # A cell is empty, or one space parts two of them. Then each word belongs to the column that it stands under.
    starts = [name.start() for name in _ALIGNED_CELL.finditer(top)]
    columns: list[list[str]] = [[] for _ in starts]
    for word in re.finditer(r"\S+", line):
        columns[max(sum(start < word.end() for start in starts) - 1, 0)].append(word[0])
    return [" ".join(words) for words in columns]


def _cells(line: str, joint: str, top: str) -> list[str]:
    if len(line) > _LONGEST_LINE:
        return []
    if joint == "|":
        cells = _BAR.split(line.strip())
        cells = cells[bool(_BAR.match(top.lstrip()) and not cells[0]) :]
        cells = cells[: len(cells) - (top.rstrip().endswith(("|", "│")) and len(cells) > 1 and not cells[-1])]
    elif joint == " ":
        cells = _ALIGNED_CELL.findall(line)
    else:
        cells = next(csv.reader([line.replace("\0", " ")], delimiter=joint, skipinitialspace=True), [])
    return [" ".join(with_commas(cell).replace("**", "").replace("\\|", "|").split()) for cell in cells]
