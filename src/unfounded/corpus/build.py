"""Writing a corpus file from a stream of entries, in memory that does not grow with their text."""

import hashlib
import json
import math
import os
import sqlite3
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from unfounded import progress
from unfounded.corpus import postings, store
from unfounded.corpus.centrality import LinkGraph
from unfounded.corpus.cutting import cut_passages
from unfounded.corpus.difficulty import UNKNOWN, between_edges, deciles
from unfounded.corpus.documents import title_key
from unfounded.corpus.entries import LONGEST_DOCUMENT, Entry, Read, Redirect, Skipped, normalised
from unfounded.corpus.store import About, indexed_text
from unfounded.errors import InputError
from unfounded.languages import Language
from unfounded.version import __version__

_KEPT_PROBLEMS = 100
_LONGEST_TITLE = 500
# With fewer documents linked to, most would tie at zero, and the bins would say little about them.
_LEAST_LINKED_SHARE = 0.5


@dataclass(frozen=True)
class Source:
    """Entries and what holds for them all. `fixed_bins` names published bins and gives their nine inner edges."""

    name: str
    entries: Iterable[Read]
    licence: str | None = None
    fixed_bins: tuple[str, Sequence[float]] | None = None


def build_corpus(source: Source, language: Language, file: Path, scratch: Path) -> None:
    """Write `file`. After an error it is not whole, so the caller gives it a draft's name."""
    with _draft(file) as database:
        database.executescript(store.SCHEMA + postings.SCHEMA)
        builder = _Builder(database, source, language, scratch)
        with progress.task("Indexing documents") as advance:
            for read in source.entries:
                builder.add(read)
                advance(isinstance(read, Entry))
            builder.finish()


def index_again(file: Path, language: Language) -> None:
    """Replace the postings in a draft copy of a corpus, from the text that it holds."""
    with _draft(file) as database:
        database.executescript(f"DROP TABLE postings; DROP TABLE segments; {postings.SCHEMA}")
        writer = postings.PostingsWriter(database, language.text)
        (total,) = database.execute("SELECT count(*) FROM passages").fetchone()
        passages = database.execute(
            "SELECT title, heading, text FROM passages JOIN documents ON documents.id = document ORDER BY passages.id"
        )
        with progress.task("Updating the search index", total) as advance:
            for row in passages:
                writer.add(indexed_text(*row))
                advance(1)
            writer.finish()


@contextmanager
def _draft(file: Path) -> Iterator[sqlite3.Connection]:
    """No journal, since a draft that fails is thrown away."""
    with closing(sqlite3.connect(file)) as database:
        database.executescript(
            "PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32000;"
        )
        yield database
        database.commit()
    with file.open("rb+") as written:
        os.fsync(written.fileno())


class _Builder:
    def __init__(self, database: sqlite3.Connection, source: Source, language: Language, scratch: Path) -> None:
        self._database = database
        self._source = source
        self._language = language
        self._postings = postings.PostingsWriter(database, language.text)
        self._graph = LinkGraph(scratch)
        self._scores = array("d")
        self._passages = 0
        self._fingerprint = hashlib.sha256()
        self._skipped = 0
        self._problems: list[str] = []

    def add(self, read: Read) -> None:
        match read:
            case Entry():
                self._add_document(read)
            case Redirect(title, target):
                self._graph.add_redirect(title, target)
                row = (title_key(normalised(title)), normalised(target))
                self._database.execute("INSERT OR IGNORE INTO redirects VALUES (?, ?)", row)
            case Skipped(message):
                self._skip(message)

    def finish(self) -> None:
        if not self._scores:
            causes = " ".join(self._problems[:3]) or "Give a file or a folder that holds text."
            raise InputError(f"There is no document in {self._source.name}. {causes}")
        self._postings.finish()
        origin, scores, bins = self._difficulty()
        self._database.executemany(
            "UPDATE documents SET difficulty = ?, score = ? WHERE id = ?",
            ((int(bins[index]), float(scores[index]), int(index)) for index in np.flatnonzero(bins != UNKNOWN)),
        )
        self._database.execute("CREATE INDEX documents_by_difficulty ON documents (difficulty)")
        self._fingerprint.update(bins.astype(np.int8).tobytes())
        about = About(
            language=self._language.code,
            source=self._source.name,
            fingerprint=self._fingerprint.hexdigest()[:16],
            documents=len(self._scores),
            passages=self._passages,
            difficulty=origin,
            skipped=self._skipped,
            problems=self._problems,
            built_by=__version__,
        )
        self._database.execute("INSERT INTO about VALUES (?)", (json.dumps(asdict(about)),))

    def _add_document(self, entry: Entry) -> None:
        title = " ".join(normalised(entry.title).split())[:_LONGEST_TITLE]
        if len(entry.text) > LONGEST_DOCUMENT:
            self._skip(f"{title!r} has more than {LONGEST_DOCUMENT:,} characters. Divide it into smaller documents.")
            return
        text = normalised(entry.text).strip()
        cuts = list(cut_passages(text, self._language.text))
        if not cuts:
            self._skip(f"{title!r} has no text.")
            return
        document_id, first = len(self._scores), self._passages
        digest = hashlib.sha256(f"{title}\0{text}".encode()).digest()[:12]
        credit = [
            value and normalised(value) for value in (entry.revision, entry.licence or self._source.licence, entry.url)
        ]
        categories = json.dumps([normalised(category) for category in entry.categories])
        inserted = self._database.execute(
            "INSERT OR IGNORE INTO documents VALUES (?, ?, ?, ?, ?, ?, NULL, NULL, ?, ?, ?, ?)",
            (document_id, title, title_key(title), digest, first, first + len(cuts), categories, *credit),
        )
        if not inserted.rowcount:  # the same title and text again
            return
        previous_end = 0
        for heading, start, end in cuts:
            heading, body = heading[:_LONGEST_TITLE], text[start:end]
            self._database.execute(
                "INSERT INTO passages VALUES (?, ?, ?, ?, ?)",
                (self._passages, document_id, heading, text[previous_end:start], body),
            )
            self._postings.add(indexed_text(title, heading, body))
            self._passages += 1
            previous_end = end
        self._graph.add_document([title, *entry.link_names], entry.links)
        self._scores.append(math.nan if entry.score is None else entry.score)
        self._fingerprint.update(digest)

    def _skip(self, message: str) -> None:
        self._skipped += 1
        if len(self._problems) < _KEPT_PROBLEMS:
            self._problems.append(message)

    def _difficulty(self) -> tuple[str | None, NDArray[np.float64], NDArray[np.int64]]:
        scores = np.array(self._scores)
        if self._source.fixed_bins:
            origin, edges = self._source.fixed_bins
            return origin, scores, between_edges(scores, edges)
        bins = deciles(scores)
        if (bins != UNKNOWN).any():
            return "score", scores, bins
        centrality = self._graph.centrality()
        linked = deciles(centrality)
        if np.mean(centrality > 0) >= _LEAST_LINKED_SHARE and (linked != UNKNOWN).any():
            return "links", centrality, linked
        return None, scores, bins
