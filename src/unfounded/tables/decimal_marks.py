"""Whether 1.300 is one point three or thirteen hundred: only the rest of its column can tell."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from unfounded.tables.cells import Figure
from unfounded.tables.rows import BadRow, RowSource, TableRow

# A number with a mark in it, alone or with a sign, a currency or a unit. A group's name is its decimal mark.
_FIGURE = re.compile(
    r"""\s*[^\w\s.,]{0,2}\s?(?:
        (?P<either>[1-9]\d{0,2}[.,]\d{3})
        |(?P<comma>(?:\d+|[1-9]\d{0,2}(?:[.\s'’]\d{3})+),\d+|[1-9]\d{0,2}(?:\.\d{3})+)
        |(?P<point>(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)\.\d+|[1-9]\d{0,2}(?:,\d{3})+)
    )(?:\s?[^\d\s.,-][^\d\s]{0,15})?\s*""",
    re.VERBOSE,
)
_LONGEST_FIGURE = 50
_STRAY_SHARE = 0.1  # of a column's figures may have the other mark, as the list "1,3" has
_SWAPPED = str.maketrans(".,", ",.")
_GAP_IN_A_NUMBER = re.compile(r"(?<=\d)[\s'’](?=\d{3})")


def with_decimal_marks(rows: RowSource, *, may_have_commas: bool = False) -> RowSource:
    """The same text, as a `Figure` wherever its column has a say in what it means.

    Where nothing points to decimal commas, the point is the decimal mark. Semicolons between cells do point to them.
    """
    marks = cache(lambda: _marks_by_column(rows(), may_have_commas))  # one more pass, so only on meeting a figure

    def marked() -> Iterator[TableRow | BadRow]:
        for row in rows():
            for name, cell, kind in _figures(row):
                if kind != "point" and isinstance(row, TableRow) and (mark := marks().get(name, "none")) != "none":
                    row.values[name] = _figure(cell, kind, mark)
            yield row

    return marked


def with_a_decimal_point(text: str) -> str:
    """`1.300,5` as English writes it."""
    return _GAP_IN_A_NUMBER.sub(",", re.sub(r"(?<=\d)[.,](?=\d)", lambda mark: mark[0].translate(_SWAPPED), text))


def _figures(row: TableRow | BadRow) -> list[tuple[str, str, str]]:
    return [
        (name, cell, str(found.lastgroup))
        for name, cell in (row.values.items() if isinstance(row, TableRow) else ())
        if isinstance(cell, str) and len(cell) < _LONGEST_FIGURE and (found := _FIGURE.fullmatch(cell))
    ]


def _marks_by_column(rows: Iterator[TableRow | BadRow], may_have_commas: bool) -> dict[str, str]:
    """For each column with a figure: "comma", "point", "either" where it is in doubt, or "none" where nothing tells."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        for name, _, kind in _figures(row):
            counts[name][kind] += 1
    marks = {}
    for name, count in counts.items():
        fewer, more = sorted(("comma", "point"), key=count.__getitem__)
        if count[more]:
            marks[name] = more if count[fewer] <= _STRAY_SHARE * count[more] else "either"
    is_in_doubt = may_have_commas or set(marks.values()) == {"comma"}
    return dict.fromkeys(counts, "either" if is_in_doubt else "none") | marks


def _figure(cell: str, kind: str, mark: str) -> str:
    if kind == mark == "either":
        return Figure.of(cell, None)
    if mark == "point":
        return Figure.of(cell, cell) if kind == "either" else cell
    return Figure.of(cell, with_a_decimal_point(cell))
