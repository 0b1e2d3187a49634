"""A document and one of its sections, as the writers read them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from unfounded.corpus import Document, Section
from unfounded.languages import Language
from unfounded.languages.rules.questions import Topic

_CONTEXT_CHARACTERS = 200_000  # of a book, only so much is searched for rival answers and aliases
_WORDS_BEFORE = 25
_NARROWEST_WRAP = 50  # a line of so many characters may have been wrapped, and go on in the next

_HEADING = re.compile(r"#{1,6} +")
_ITEM = re.compile(r"(?:[-*+•>]|\d{1,3}[.)]) +")
# The readers of files take markup out, but a row of a table may hold any Markdown as its text.
_LINK = re.compile(r"(!?)\[([^\[\]]*)\]\([^()]*\)")
# Bold, code, an asterisk that opens or closes italics, and a backslash that escapes.
_MARKS = re.compile(r"\*\*|`|(?<![\w*])\*(?=\w)|(?<=\w)\*(?![\w*])|\\(?=[$*_#\[\]])")


@dataclass(frozen=True)
class PlainSource:
    """The prose alone: no markup, code or tables. `is_opening` says that the section begins the document."""

    topic: Topic
    document_paragraphs: tuple[str, ...]
    section_paragraphs: tuple[str, ...]
    headings: tuple[str, ...]  # the one over each of the section's paragraphs
    is_opening: bool

    def around(self, sentence: str) -> str:
        """With the words before it, which may say who "he" is."""
        before = next((each.partition(sentence)[0] for each in self.section_paragraphs if sentence in each), "")
        return " ".join([*before.split()[-_WORDS_BEFORE:], sentence])

    def heading_over(self, sentence: str) -> str:
        places = zip(self.headings, self.section_paragraphs, strict=True)
        return next((heading for heading, paragraph in places if sentence in paragraph), "")


def read_source(document: Document, section: Section, language: Language) -> PlainSource:
    topic, document_paragraphs = _read_document(document.title, document.text[:_CONTEXT_CHARACTERS], language)
    found = _paragraphs(section.text, section.heading)
    headings, paragraphs = tuple(heading for heading, _ in found), tuple(paragraph for _, paragraph in found)
    is_opening = document.text.lstrip().startswith(section.text[:100])
    if len(document.text) > _CONTEXT_CHARACTERS:
        document_paragraphs += paragraphs
    return PlainSource(topic, document_paragraphs, paragraphs, headings, is_opening)


@lru_cache(maxsize=32)  # a document's sections are tried one after another
def _read_document(title: str, text: str, language: Language) -> tuple[Topic, tuple[str, ...]]:
    paragraphs = tuple(paragraph for _, paragraph in _paragraphs(text, ""))
    return language.questions.topic(title, paragraphs), paragraphs


def _paragraphs(text: str, heading: str) -> list[tuple[str, str]]:
    """Paragraphs and list items without markup, each with the heading over it."""
    found: list[tuple[str, list[str]]] = []
    previous = ""
    for line in _prose_lines(text):
        if marks := _HEADING.match(line):
            heading, line = _plain(line[marks.end() :]), ""
        elif item := _ITEM.match(line):
            found.append((heading, [line[item.end() :]]))
        elif line and previous and (len(previous) >= _NARROWEST_WRAP or line[0].islower()):
            found[-1][1].append(line)
        elif line:
            found.append((heading, [line]))
        previous = line
    return [(over, paragraph) for over, lines in found if (paragraph := _plain(" ".join(lines)))]


def _prose_lines(text: str) -> Iterator[str]:
    """The lines, trimmed. Those of code blocks and tables come out empty."""
    fence = ""
    for line in map(str.strip, text.splitlines()):
        is_fence = line.startswith(fence or ("```", "~~~"))
        yield "" if fence or is_fence or line.startswith("|") or " | " in line else line
        if is_fence:
            fence = "" if fence else line[:3]


def _plain(text: str) -> str:
    return " ".join(_MARKS.sub("", _LINK.sub(lambda link: "" if link[1] else link[2], text)).split())
