"""WikiRank: the harmonic centrality of every page of English Wikipedia, in two files of equal length."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from unfounded import progress
from unfounded.corpus.entries import Entry, Read
from unfounded.errors import InputError
from unfounded.tables import read_lines

# The deciles of GoodWiki under WikiRank 2024, as HalluLens (arXiv 2504.17550) fixes them, without the outer two edges.
GOODWIKI_EDGES = (
    1339481.3875,
    1413480.18125,
    1471393.09375,
    1527383.875,
    1582542.25625,
    1636846.01875,
    1689687.5375,
    1750039.75,
    1857754.69375,
)
_UNRANKED = -1.0
_LINES_A_STEP = 10_000


def with_wikirank(entries: Iterable[Read], titles: Path, scores: Path) -> Iterator[Read]:
    """Give each entry the score of its exact title. A title that is not listed falls in the hardest bin."""
    codes, values = _read_ranking(titles, scores)
    ranked = unranked = 0
    for read in entries:
        if isinstance(read, Entry):
            place = min(int(np.searchsorted(codes, _code(read.title))), len(codes) - 1)
            is_listed = codes[place] == _code(read.title)
            ranked, unranked = ranked + int(is_listed), unranked + int(not is_listed)
            read = replace(read, score=float(values[place]) if is_listed else _UNRANKED)
        yield read
    if unranked and not ranked:
        raise InputError(f"No document's title is in {titles}. Give WikiRank's titles for the same Wikipedia.")
    if unranked:
        progress.note(f"{unranked:,} of {ranked + unranked:,} titles are not in WikiRank, and count as the hardest.")


def _read_ranking(titles: Path, scores: Path) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Sorted hashes of the titles, with their scores: seven million titles themselves would take a gigabyte."""
    codes, values = array("q"), array("d")
    with progress.task("Reading WikiRank") as advance:
        for number, (title, score) in enumerate(zip_longest(read_lines(titles), read_lines(scores), fillvalue=""), 1):
            if not title and not score:
                continue
            if not title or not score:
                raise InputError(
                    f"{titles} and {scores} differ in length (line {number:,}), so one is cut off. Download both again."
                )
            try:
                values.append(float(score))
            except ValueError:
                raise InputError(
                    f"{scores}, line {number:,}: {score[:40]!r} is not a number. Give the titles, then the scores."
                ) from None
            codes.append(_code(title))
            if number % _LINES_A_STEP == 0:
                advance(_LINES_A_STEP)
    if not codes:
        raise InputError(f"{titles} is empty. Download it again.")
    order = np.argsort(codes, kind="stable")
    return np.asarray(codes)[order], np.asarray(values)[order]


def _code(title: str) -> int:
    return hash(title.replace("_", " "))
