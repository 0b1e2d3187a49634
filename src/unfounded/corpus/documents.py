"""What a corpus gives out."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

from unfounded.corpus.cutting import Section, cut_sections
from unfounded.languages import load_language


@dataclass(frozen=True)
class Document:
    """One article or file. `text` is plain text with Markdown headings; `difficulty` is 0 (hardest) to 9 (easiest)."""

    id: int
    title: str
    text: str
    difficulty: int | None = None
    categories: tuple[str, ...] = ()
    revision: str | None = None
    licence: str | None = None
    url: str | None = None
    language: str = "en"

    @cached_property
    def sections(self) -> list[Section]:
        """Sections of the size that suits a short question: about 200 to 500 tokens."""
        return self.cut(200, 500)

    def cut(self, shortest: int, longest: int) -> list[Section]:
        """Sections of about `shortest` to `longest` tokens. Both limits are soft: a short document stays whole."""
        return cut_sections(self.text, shortest, longest, load_language(self.language).text)


@dataclass(frozen=True)
class Passage:
    """A search result. `score` is BM25, or at most 1 after a rerank; `heading` is the nearest one above."""

    text: str
    title: str
    score: float
    document_id: int = 0
    heading: str = ""


def title_key(title: str) -> str:
    """The form under which the spellings of a title meet."""
    return " ".join(unicodedata.normalize("NFKC", title).casefold().replace("_", " ").replace("’", "'").split())
