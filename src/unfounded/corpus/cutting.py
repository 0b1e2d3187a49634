"""Cutting a document: into sections to ask about, and into passages to search."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from unfounded.languages.rules.text import Piece, TextRules

PASSAGE_TOKENS = 256
# No tokenizer is loaded. Counting bytes, not letters, keeps the estimate fair for other scripts.
_BYTES_PER_TOKEN = 4
_SENTENCE_WINDOW = 8_000  # the splitter is quadratic on text that is mostly punctuation

_LINE = re.compile(r"[^\n]+")
_HEADING = re.compile(r"#{1,6} +(?=\S)")
_NUMBERED_HEADING = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.? +[^\W\d][^\n]{0,60}(?<![.,;:!?])")

Span = tuple[int, int]


@dataclass(frozen=True)
class Section:
    """A slice of a document. Where short sections were joined, `text` keeps the heading lines between them."""

    heading: str
    text: str


class Cut(NamedTuple):
    heading: str
    start: int
    end: int


def cut_passages(text: str, rules: TextRules) -> Iterator[Cut]:
    """Slices of at most about 256 tokens that hold all of the text but its headings, and never cross one."""
    limit = _characters(text, PASSAGE_TOKENS)
    for heading, paragraphs in _parts(text):
        for start, end in _packed(text, paragraphs, limit, rules):
            yield Cut(heading, start, end)


def cut_sections(text: str, shortest: int, longest: int, rules: TextRules) -> list[Section]:
    """Cut at headings, repack what is too long, and join what is too short to its neighbour."""
    least, most = _characters(text, shortest), _characters(text, longest)
    cuts = [
        Cut(heading, start, end)
        for part in _parts(text)
        for heading, paragraphs in _numbered_parts(text, *part)
        for start, end in _packed(text, paragraphs, most, rules)
    ]
    joined: list[Cut] = []
    for cut in cuts:
        if joined and (len(text) <= most or _should_join(joined[-1], cut, least, most)):
            joined[-1] = joined[-1]._replace(end=cut.end)
        else:
            joined.append(cut)
    return [Section(heading, text[start:end]) for heading, start, end in joined]


def _should_join(before: Cut, cut: Cut, least: int, most: int) -> bool:
    if before.end - before.start < least:
        return True
    # Without a ceiling, a manual made of short sections would become a single one.
    return cut.end - cut.start < least and cut.end - before.start <= most + least


def _characters(text: str, tokens: int) -> int:
    width = 1 if text.isascii() else len(text.encode(errors="replace")) / len(text)
    return max(1, round(tokens * _BYTES_PER_TOKEN / width))


def _parts(text: str) -> Iterator[tuple[str, list[Span]]]:
    """Each heading that has text under it, with its paragraphs."""
    heading, fence, previous_end = "", "", -2
    paragraphs: list[Span] = []
    for match in _LINE.finditer(text):
        line = match[0]
        if line.startswith(fence or ("```", "~~~")):
            fence = "" if fence else line[:3]
        elif not fence and line[0] == "#" and (marks := _HEADING.match(line)):
            if paragraphs:
                yield heading, paragraphs
            heading, paragraphs = line[marks.end() :].strip(), []
            continue
        if line.isspace():
            continue
        continues = paragraphs and match.start() == previous_end + 1
        start = paragraphs.pop()[0] if continues else match.end() - len(line.lstrip())
        paragraphs.append((start, match.start() + len(line.rstrip())))
        previous_end = match.end()
    if paragraphs:
        yield heading, paragraphs


def _numbered_parts(text: str, heading: str, paragraphs: list[Span]) -> Iterator[tuple[str, list[Span]]]:
    """Cut again at lines such as "2.1 Scope". They stay in the text, since they may only be items of a list."""
    first = 0
    for index, (start, end) in enumerate(paragraphs):
        if _NUMBERED_HEADING.fullmatch(text, start, end):
            if index > first:
                yield heading, paragraphs[first:index]
            heading, first = text[start:end], index
    yield heading, paragraphs[first:]


def _packed(text: str, paragraphs: Iterable[Span], limit: int, rules: TextRules) -> list[Span]:
    """Whole paragraphs, as many as fit; one that is too long by itself is divided evenly, by sentence."""
    packed: list[Span] = []
    for start, end in paragraphs:
        if end - start > limit:
            packed += _divided(text, start, end, limit, rules)
        elif packed and end - packed[-1][0] <= limit:
            packed[-1] = (packed[-1][0], end)
        else:
            packed.append((start, end))
    return packed


def _divided(text: str, start: int, end: int, limit: int, rules: TextRules) -> list[Span]:
    target = (end - start) / math.ceil((end - start) / limit)
    pieces: list[Span] = []
    for first, last in _sentences(text, start, end, limit, rules):
        if pieces and pieces[-1][1] - pieces[-1][0] < target and last - pieces[-1][0] <= limit:
            pieces[-1] = (pieces[-1][0], last)
        else:
            pieces.append((first, last))
    return pieces


def _sentences(text: str, start: int, end: int, limit: int, rules: TextRules) -> Iterator[Span]:
    for first, last in _at_spaces(text, start, end, _SENTENCE_WINDOW):
        stops = [first + sentence.start for sentence in rules.sentences(text[first:last])[1:]]
        for sentence_start, sentence_end in zip([first, *stops], [*stops, last], strict=True):
            yield from _at_spaces(text, sentence_start, sentence_end, limit)


def _at_spaces(text: str, start: int, end: int, limit: int) -> Iterator[Span]:
    while start < end:
        stop = end if end - start <= limit else text.rfind(" ", start + 1, start + limit + 1)
        stop = stop if stop > start else start + limit
        piece = Piece.trimmed(text, start, stop)
        if piece.text:
            yield piece.start, piece.end
        start = stop
