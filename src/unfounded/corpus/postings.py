"""BM25 over an inverted index in SQLite.

SQLite's FTS5 scores the rows that hold any word of a query one at a time, which is too slow for a question among a
million passages. Here a term's postings are one blob for each segment of 65,536 passages, scored as an array, so the
memory that indexing and search need is that of one segment.
"""

import math
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from unfounded.languages.rules.text import TextRules

SEGMENT_PASSAGES = 65_536  # so that a passage's place in its segment fits 16 bits
_BATCH_TERMS = 250_000
_REMEMBERED_WORDS = 500_000
_LONGEST_WORD = 1_000
_K1, _B = 1.2, 0.75

_PLACE = np.dtype("<u2")
_LENGTH = np.dtype("<u2")
_POSTING_BYTES = _PLACE.itemsize + 1

SCHEMA = """
CREATE TABLE segments (id INTEGER PRIMARY KEY, lengths BLOB NOT NULL, terms INTEGER NOT NULL);
CREATE TABLE postings (term TEXT NOT NULL, segment INTEGER NOT NULL, places_then_counts BLOB NOT NULL);
"""


def search_terms(text: str, rules: TextRules) -> list[str]:
    """Each run of non-space is analysed alone, here and when indexing, which can therefore remember the result."""
    return [term for word in text.split() for term in rules.terms(_bare(word))]


def _bare(word: str) -> str:
    return word[:_LONGEST_WORD].strip('.,;:!?()[]"')


class _Vocabulary(dict[str, tuple[int, ...]]):
    """From a word as written to the numbers of its terms."""

    def __init__(self, rules: TextRules) -> None:
        self._rules = rules
        self.numbers: dict[str, int] = {}

    def __missing__(self, word: str) -> tuple[int, ...]:
        if len(self) >= _REMEMBERED_WORDS:
            self.clear()
        bare = _bare(word)
        numbers = self.get(bare)
        if numbers is None:
            terms = self._rules.terms(bare)
            numbers = self[bare] = tuple([self.numbers.setdefault(term, len(self.numbers)) for term in terms])
        self[word] = numbers
        return numbers


class PostingsWriter:
    """Indexes passages, which are numbered from 0 in the order that they are added."""

    def __init__(self, database: sqlite3.Connection, rules: TextRules) -> None:
        self._database = database
        self._rules = rules
        self._segment = 0
        self._start_segment()

    def add(self, text: str) -> None:
        before = len(self._terms)
        self._terms.extend(chain.from_iterable(map(self._vocabulary.__getitem__, text.split())))
        self._lengths.append(len(self._terms) - before)
        if len(self._lengths) == SEGMENT_PASSAGES:
            self._write_segment()
        elif len(self._terms) >= _BATCH_TERMS:
            self._count_batch()

    def finish(self) -> None:
        if self._lengths:
            self._write_segment()
        self._database.execute("CREATE INDEX postings_by_term ON postings (term, segment)")

    def _start_segment(self) -> None:
        self._vocabulary = _Vocabulary(self._rules)
        self._terms: list[int] = []
        self._lengths: list[int] = []
        self._counted = 0
        self._postings = array("q")  # term << 24 | place << 8 | count, so that one sort orders them

    def _count_batch(self) -> None:
        places = np.repeat(np.arange(self._counted, len(self._lengths)), self._lengths[self._counted :])
        pairs, counts = np.unique(np.array(self._terms, np.int64) << 16 | places, return_counts=True)
        self._postings.frombytes((pairs << 8 | np.minimum(counts, 255)).tobytes())
        self._terms, self._counted = [], len(self._lengths)

    def _write_segment(self) -> None:
        self._count_batch()
        postings = np.frombuffer(self._postings, np.int64)
        postings.sort()
        places, counts = (postings >> 8).astype(_PLACE).tobytes(), postings.astype(np.uint8).tobytes()
        terms = self._vocabulary.numbers
        bounds = np.searchsorted(postings, np.arange(len(terms) + 1) << 24).tolist()
        self._database.executemany(
            "INSERT INTO postings VALUES (?, ?, ?)",
            (
                (term, self._segment, places[2 * start : 2 * end] + counts[start:end])
                for term, start, end in zip(terms, bounds, bounds[1:], strict=False)
            ),
        )
        lengths = np.minimum(self._lengths, np.iinfo(_LENGTH).max).astype(_LENGTH)
        self._database.execute(
            "INSERT INTO segments VALUES (?, ?, ?)", (self._segment, lengths.tobytes(), sum(self._lengths))
        )
        self._segment += 1
        self._start_segment()


class Postings:
    """Reads what `PostingsWriter` wrote."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        size, terms = database.execute("SELECT sum(length(lengths)), sum(terms) FROM segments").fetchone()
        self._passages: int = size // _LENGTH.itemsize
        self._mean_length: float = max(terms, 1) / self._passages

    def best(self, terms: Iterable[str], k: int, among: Sequence[range] | None = None) -> list[tuple[int, float]]:
        """The `k` passages with the highest BM25, and their scores. Of equals, the earlier comes first.

        Outside `among` nothing is returned; inside it, passages that share no term fill the list.
        """
        weighted_rows = self._weighted_rows(terms)
        scope = None if among is None else _by_segment(among)
        best: list[tuple[int, float]] = []
        for segment in weighted_rows if scope is None else scope:
            scores = self._scores(segment, weighted_rows.get(segment, []))
            places = np.flatnonzero(scores) if scope is None else scope[segment]
            if len(places) > k:
                candidates = scores[places]
                places = places[candidates >= np.partition(candidates, -k)[-k]]
            places = places[np.lexsort((places, -scores[places]))[:k]]
            best += zip((places + segment * SEGMENT_PASSAGES).tolist(), scores[places].tolist(), strict=True)
        return sorted(best, key=lambda hit: (-hit[1], hit[0]))[:k]

    def holding_all(self, terms: Iterable[str]) -> Iterator[int]:
        """The passages that hold every term, in order. With no terms, that is every passage."""
        wanted = set(terms)
        if not wanted:
            yield from range(self._passages)
        for segment, rows in sorted(self._weighted_rows(wanted).items()):
            if len(rows) == len(wanted):
                held = np.bincount(np.concatenate([self._read(row)[0] for row, _ in rows]))
                yield from (np.flatnonzero(held == len(wanted)) + segment * SEGMENT_PASSAGES).tolist()

    def could_hold(self, passage: int, terms: Sequence[str]) -> bool:
        """Whether the passage was indexed with so many terms, and its segment knows them all."""
        segment, place = divmod(passage, SEGMENT_PASSAGES)
        query = "SELECT 1 FROM postings WHERE term = ? AND segment = ?"
        known = all(self._database.execute(query, (term, segment)).fetchone() for term in set(terms))
        return known and int(self._lengths(segment)[place]) == len(terms)

    def _lengths(self, segment: int) -> NDArray[np.uint16]:
        (blob,) = self._database.execute("SELECT lengths FROM segments WHERE id = ?", (segment,)).fetchone()
        return np.frombuffer(blob, _LENGTH)

    def _weighted_rows(self, terms: Iterable[str]) -> dict[int, list[tuple[int, float]]]:
        """For each segment, the rows of these terms with each term's inverse document frequency."""
        weighted = defaultdict(list)
        for term in sorted(set(terms)):
            rows = self._database.execute(
                "SELECT segment, rowid, length(places_then_counts) FROM postings WHERE term = ?", (term,)
            ).fetchall()
            frequency = sum(size for _, _, size in rows) // _POSTING_BYTES
            weight = math.log(1 + (self._passages - frequency + 0.5) / (frequency + 0.5))
            for segment, row, _ in rows:
                weighted[segment].append((row, weight))
        return weighted

    def _scores(self, segment: int, weighted_rows: list[tuple[int, float]]) -> NDArray[np.float32]:
        lengths = self._lengths(segment).astype(np.float32)
        damping = _K1 * (1 - _B) + _K1 * _B / self._mean_length * lengths
        scores = np.zeros(len(lengths), np.float32)
        for row, weight in weighted_rows:
            places, counts = self._read(row)
            scores[places] += weight * (_K1 + 1) * counts / (counts + damping[places])
        return scores

    def _read(self, row: int) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        (blob,) = self._database.execute("SELECT places_then_counts FROM postings WHERE rowid = ?", (row,)).fetchone()
        size = len(blob) // _POSTING_BYTES
        places = np.frombuffer(blob, _PLACE, size)
        return places.astype(np.intp), np.frombuffer(blob, np.uint8, size, places.nbytes).astype(np.float32)


def _by_segment(ranges: Sequence[range]) -> dict[int, NDArray[np.intp]]:
    passages = np.unique(np.fromiter(chain.from_iterable(ranges), np.intp))
    segments, places = np.divmod(passages, SEGMENT_PASSAGES)
    return {segment: places[segments == segment] for segment in np.unique(segments).tolist()}
