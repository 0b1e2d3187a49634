"""A corpus: one SQLite file of documents, passages and postings, which never changes once it is built."""

import json
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path

from unfounded.corpus.documents import Document, Passage, title_key
from unfounded.corpus.entries import normalised
from unfounded.corpus.postings import Postings, search_terms
from unfounded.corpus.rerank import RERANKED_PASSAGES, reranked
from unfounded.errors import InputError
from unfounded.languages import Language, load_language

APPLICATION_ID = int.from_bytes(b"UNFC")
FORMAT = 1
_SAMPLED_PASSAGES = 10
_MOST_REDIRECTS = 2

# A document's text is stored once: it is the `gap` (headings and space) and `text` of its passages, in order.
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE about (json TEXT NOT NULL);
CREATE TABLE documents (
    id INTEGER PRIMARY KEY, title TEXT NOT NULL, key TEXT NOT NULL, digest BLOB NOT NULL,
    first_passage INTEGER NOT NULL, end_passage INTEGER NOT NULL,
    difficulty INTEGER, score REAL, categories TEXT NOT NULL, revision TEXT, licence TEXT, url TEXT
);
CREATE UNIQUE INDEX documents_by_key ON documents (key, digest);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY, document INTEGER NOT NULL, heading TEXT NOT NULL, gap TEXT NOT NULL, text TEXT NOT NULL
);
CREATE TABLE redirects (key TEXT PRIMARY KEY, target TEXT NOT NULL) WITHOUT ROWID;
"""


@dataclass(frozen=True)
class About:
    """What a corpus says of itself. `difficulty` names where its bins come from; `problems` is the first few."""

    language: str
    source: str
    fingerprint: str
    documents: int
    passages: int
    difficulty: str | None
    skipped: int
    problems: list[str]
    built_by: str


class Corpus:
    """Documents to ask about and to search. It may be used from any thread."""

    def __init__(self, path: Path, name: str, *, is_starter: bool = False) -> None:
        self.path = path
        self.name = name
        self.is_starter = is_starter
        self._lock = threading.RLock()
        with self._reading():
            address = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
            self.close = weakref.finalize(self, self._database.close)
            self.about = self._read_about()
            self._postings = Postings(self._database)

    @property
    def fingerprint(self) -> str:
        """A hash of the titles, texts and difficulties, whatever file they came from."""
        return self.about.fingerprint

    @property
    def has_difficulty(self) -> bool:
        return self.about.difficulty is not None

    def __len__(self) -> int:
        return self.about.documents

    def document_ids(self, difficulty: int | None = None) -> list[int]:
        """The ids of all documents, or of those in one bin, in order."""
        with self._reading():
            if difficulty is None:
                return list(range(len(self)))
            rows = self._database.execute("SELECT id FROM documents WHERE difficulty = ? ORDER BY id", (difficulty,))
            return [document_id for (document_id,) in rows]

    def document(self, document_id: int) -> Document:
        with self._reading():
            row = self._database.execute(
                "SELECT title, first_passage, end_passage, difficulty, categories, revision, licence, url "
                "FROM documents WHERE id = ?",
                (int(document_id),),
            ).fetchone()
            if row is None:
                raise KeyError(document_id)
            title, first, end, difficulty, categories, revision, licence, url = row
            pieces = self._database.execute(
                "SELECT gap || text FROM passages WHERE id >= ? AND id < ? ORDER BY id", (first, end)
            )
            text = "".join(piece for (piece,) in pieces)
        categories = tuple(json.loads(categories))
        return Document(document_id, title, text, difficulty, categories, revision, licence, url, self.about.language)

    def find(self, title: str) -> Document | None:
        """The first document with this title. Case and underscores matter only to choose; redirects are followed."""
        with self._reading():
            found = self._titled(title)
        return self.document(found[0][0]) if found else None

    def search(self, query: str, k: int, *, titles: Iterable[str] | None = None, rerank: bool = False) -> list[Passage]:
        """The `k` passages that match best, the best first.

        Args:
            query: Plain words. Nothing in it is syntax.
            k: How many passages to return at most.
            titles: Search only the documents with these titles; unknown titles are passed over. Within them, passages
                that share no word with the query fill the list.
            rerank: Reorder BM25's best 30, giving equal weight to the similarity of their embeddings to the query's.
        """
        if k < 1:
            return []
        terms = self._terms(query)
        titles = [titles] if isinstance(titles, str) else titles
        with self._reading():
            among = None if titles is None else [span for title in titles for _, span in self._titled(title)]
            hits = self._postings.best(terms, max(k, RERANKED_PASSAGES) if rerank else k, among)
            passages = [self._passage(*hit) for hit in hits]
        return reranked(query, passages, self._language.embedder_checkpoint)[:k] if rerank and passages else passages

    def mentions(self, phrase: str) -> bool:
        """Whether these words stand together in a title, heading or passage, whatever the case and punctuation."""
        if not any(map(str.isalnum, phrase)):
            return False
        # Lower case, because a word may have a term only in capitals (WHO), and the corpus may not write it so.
        terms = self._terms(phrase.lower())
        with self._reading():
            if self._titled(phrase):
                return True
            for passage_id in self._postings.holding_all(terms):
                passage = self._passage(passage_id, 0)
                if any(
                    self._language.names.occurs(phrase, text) for text in (passage.text, passage.title, passage.heading)
                ):
                    return True
        return False

    def index_is_current(self) -> bool:
        """Whether sample passages still give the terms that were indexed. A new stemmer would change them."""
        with self._reading():
            for passage_id in range(0, self.about.passages, max(1, self.about.passages // _SAMPLED_PASSAGES)):
                passage = self._passage(passage_id, 0)
                terms = self._terms(indexed_text(passage.title, passage.heading, passage.text))
                if not self._postings.could_hold(passage_id, terms):
                    return False
        return True

    @property
    def _language(self) -> Language:
        return load_language(self.about.language)

    def _terms(self, text: str) -> list[str]:
        return search_terms(normalised(text), self._language.text)

    def _titled(self, title: str) -> list[tuple[int, range]]:
        """The id and the passages of each document with this title."""
        title = normalised(title)
        for _ in range(_MOST_REDIRECTS + 1):
            key = title_key(title)
            rows = self._database.execute(
                "SELECT id, title, first_passage, end_passage FROM documents WHERE key = ? ORDER BY id", (key,)
            ).fetchall()
            if rows:
                rows = [row for row in rows if row[1] == title] or rows
                return [(document_id, range(first, end)) for document_id, _, first, end in rows]
            redirect = self._database.execute("SELECT target FROM redirects WHERE key = ?", (key,)).fetchone()
            if redirect is None:
                break
            (title,) = redirect
        return []

    def _passage(self, passage_id: int, score: float) -> Passage:
        text, title, document_id, heading = self._database.execute(
            "SELECT text, title, document, heading FROM passages JOIN documents ON documents.id = document "
            "WHERE passages.id = ?",
            (passage_id,),
        ).fetchone()
        return Passage(text, title, score, document_id, heading)

    def _read_about(self) -> About:
        if self._database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise InputError(f"{self.path} is not a corpus. Build one with: unfounded corpus add SOURCE")
        (version,) = self._database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise InputError(
                f"The corpus {self.name} is in format {version}, and this release reads up to {FORMAT}. "
                "Upgrade unfounded, or build the corpus again with: unfounded corpus add SOURCE --replace"
            )
        stored = json.loads(self._database.execute("SELECT json FROM about").fetchone()[0])
        return About(**{field.name: stored[field.name] for field in fields(About)})

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"Cannot read the corpus {self.name}: {error}. Delete {self.path}, and build it again from its source."
            ) from error


def indexed_text(title: str, heading: str, text: str) -> str:
    """A passage seldom repeats the name of its subject, so it is indexed with its title and heading."""
    return f"{title} {heading} {text}"
