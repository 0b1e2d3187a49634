"""A claim's evidence as a page shows it: a table's row with the names of its columns, whichever judge quoted it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from unfounded.judging.source import grids
from unfounded.languages.rules.text import Piece
from unfounded.records import Evidence
from unfounded.report.page.fields import plain

_LINE = re.compile(r"[^\r\n]+")
_BLOCK = re.compile(r"^[^\r\n]++(?:\r?\n[^\r\n]++)++", re.MULTILINE)  # of several lines, unlike most prose


def quotes(evidence: Sequence[Evidence], passages: Sequence[str]) -> list[list[Any]]:
    """Each has its text and its place, and a row also its cells, as pairs of a column's name and a value."""
    found: dict[tuple[str, str], list[Any]] = {}
    lone_headers: dict[tuple[str, str], grids.Line] = {}
    headers_shown: list[grids.Line] = []
    for each in evidence:
        place = plain(each.title or f"passage {each.passage + 1}")
        passage = passages[each.passage] if 0 <= each.passage < len(passages) else ""
        tables = _tables(passage) if passage[each.start : each.end] == each.text else []
        at = each.start
        for header, *rows in tables:
            if header.piece.start <= each.start and each.end <= header.piece.end:
                lone_headers[plain(each.text), place] = header
            elif header.piece.start <= each.start < rows[-1].piece.end:  # one that starts earlier holds the header
                for row in (row for row in rows if row.piece.start < each.end and each.start < row.piece.end):
                    cells = [[*map(plain, pair)] for pair in zip_longest(header.cells, row.cells, fillvalue="")]
                    found[plain(row.piece.text), place], at = [cells], row.piece.end
                    headers_shown.append(header)
        if rest := each.text[at - each.start :].strip():
            found.setdefault((plain(rest), place), [])
    return [[*quote, *cells] for quote, cells in found.items() if lone_headers.get(quote) not in headers_shown]


@lru_cache(maxsize=32)
def _tables(passage: str) -> list[list[grids.Line]]:
    """Those that name their columns, each as its header and then its rows."""
    in_html = grids.html_rows(passage, 0, len(passage))
    tables = [table for table in in_html if len(table) > 1 and "<td" not in table[0].piece.text.lower()]
    for block in _BLOCK.finditer(passage):
        lines = [*map(Piece.of, _LINE.finditer(passage, *block.span()))]
        tables += [[grid.header, *grid.rows] for grid in grids.find_grids(lines) if grid.header]
    return tables
