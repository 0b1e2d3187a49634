"""Documents, their sections and search."""

from unfounded.corpus.cutting import Section
from unfounded.corpus.documents import Document, Passage
from unfounded.corpus.library import add_corpus, open_corpus, remove_corpus
from unfounded.corpus.readers.mediawiki_api import WikiPages
from unfounded.corpus.store import Corpus

__all__ = ["Corpus", "Document", "Passage", "Section", "WikiPages", "add_corpus", "open_corpus", "remove_corpus"]
