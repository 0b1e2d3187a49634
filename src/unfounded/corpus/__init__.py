"""Documents, their sections and search."""

from unfounded.corpus.cutting import Section
from unfounded.corpus.documents import Document, Passage
from unfounded.corpus.library import add_corpus, open_corpus, remove_corpus
from unfounded.corpus.store import Corpus

__all__ = ["Corpus", "Document", "Passage", "Section", "add_corpus", "open_corpus", "remove_corpus"]
