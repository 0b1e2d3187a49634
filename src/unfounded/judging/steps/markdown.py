"""The blocks of a Markdown text, with their offsets. Plain text is Markdown with nothing but prose."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from unfounded.languages import Language
from unfounded.languages.patterns import THOUSANDS_SPACE
from unfounded.languages.rules.text import Piece

Kind = Literal["prose", "item", "heading", "row", "layout"]

_LINE = re.compile(r"[^\r\n]*(?:\r\n|[\r\n]|$)")
_QUOTE = r"\s{0,40}(?:>\s?){0,8}"
_HEADING = re.compile(rf"{_QUOTE}#{{1,6}}\s+")
_BOLD_LINE = re.compile(r"\s{0,8}(\*\*|__)[^*_.!?]{1,80}\1:?\s*")
_ITEM = re.compile(rf"{_QUOTE}(?:[-*+•–▪◦]|\(?\d{{1,2}}[.)])\s+(?:\[[ xX]\]\s+)?")
_TABLE_RULE = re.compile(r"(?=[^|]*\|)(?=[^-]*-)[\s|:-]+")
_CELL = re.compile(r"(?:\\\||[^|])+")
_TIMES = r"(?<=\d)\*\d|(?<= )\* "  # the star of 2*3 or 2 * 3
# Emphasis, code marks, the > of a quoted line, and simple tags.
MARKUP = re.compile(
    rf"(?!{_TIMES})\*{{1,3}}|(?<!\w)_{{1,2}}|_{{1,2}}(?!\w)|`+|~~|^(?:>\s?)+"
    r"|</?(?:answer|b|i|em|strong|p|li|ul|ol|br ?/?)>"
)
INLINE_CODE = re.compile(r"`[^`]+`")
LINK = re.compile(r"(!?\[)[^\[\]]{1,200}(\]\([^()\s]{1,400}\))")
# An address or a DOI.
URL = re.compile(r"(?:https?://|www\.)[^\s<>()\[\]\"'|—가-힣]*[^\W가-힣]/?|\b10\.\d{4,9}/[^\s<>()\[\]]*\w")
# [1], [^1], [1, 3-5], [1](address), 【4†source】, or a raised number after a full stop.
NUMBERED_CITATION = re.compile(
    r" ?(?:\[\^?\d{1,3}(?:\s?[,–-]\s?\d{1,3}){0,9}\](?:\([^()\s]{1,400}\))?|【[^】]{1,40}】)|(?<=[.!?])[⁰¹²³⁴-⁹]+"
)
LEADING_CITATIONS = re.compile(r"(?:\s?\[\^?\d{1,3}(?:,\s?\d{1,3}){0,9}\])+(?![(:])|[⁰¹²³⁴-⁹]+(?!\w)")
LONGEST_SENTENCE = 420
# Where a run-on is cut, best first.
_BREAKS = [
    re.compile(pattern) for pattern in (r"[.!?。！？][\"'”’)]?\s", r"[.!?。！？](?=[^\W\d])|[;|]\s", r"[,:]\s", r"\s")
]


class Block(NamedTuple):
    """`start` lies after any marker. A table's row has its `cells`, each with the heading of its column."""

    kind: Kind
    start: int
    end: int
    cells: tuple[tuple[str, Piece], ...] = ()


def blocks(text: str, first: int = 0) -> list[Block]:
    """The blocks of `text[first:]`, in order. They cover all of it but their markers."""
    lines = [line for line in _LINE.finditer(text, first) if line[0]]
    texts = [line[0] for line in lines]
    found: list[Block] = []
    columns: list[str] = []
    for line, following in zip(lines, [*texts[1:], ""], strict=False):
        start, end = line.span()
        columns = columns if "|" in line[0] else []
        if "|" in line[0] and not columns and _TABLE_RULE.fullmatch(following):
            columns = [cell.text.strip("*_` ") for cell in _cells(text, start, end)]
            block = Block("layout", start, end)
        elif columns and not _TABLE_RULE.fullmatch(line[0]):
            cells = _cells(text, start, end)
            block = Block("row", start, end, tuple(zip(columns + [""] * len(cells), cells, strict=False)))
        else:
            block = _text_block(line)
        if found and block.kind == found[-1].kind == "prose":
            found[-1] = found[-1]._replace(end=end)
        else:
            found.append(block)
    return found


def with_commas(text: str) -> str:
    """Between thousands, where a narrow space stood: the encoder would read 2 500 000 as three numbers."""
    return re.sub(THOUSANDS_SPACE, ",", text)


def sentences(text: str, start: int, end: int, language: Language) -> Iterator[Piece]:
    """The sentences of `text[start:end]`, with offsets into `text`. A run-on is cut into pieces."""
    for sentence in language.text.sentences(text[start:end]):
        first, last = start + sentence.start, start + sentence.end
        while first < last:
            cut = last if last - first <= LONGEST_SENTENCE else _best_break(text, first, last)
            if (piece := Piece.trimmed(text, first, cut)).text:
                yield piece
            first = cut


def _text_block(line: re.Match[str]) -> Block:
    start, end = line.span()
    if heading := _HEADING.match(line[0]):
        return Block("heading", start + heading.end(), end)
    if _BOLD_LINE.fullmatch(line[0]):
        return Block("heading", start, end)
    if item := _ITEM.match(line[0]):
        return Block("item", start + item.end(), end)
    return Block("prose", start, end)


def _cells(text: str, start: int, end: int) -> list[Piece]:
    row = Piece.trimmed(text, start, end)
    return [Piece.trimmed(text, *cell.span()) for cell in _CELL.finditer(text, row.start, row.end)]


def _best_break(text: str, start: int, end: int) -> int:
    shortest = LONGEST_SENTENCE // 6
    limit = min(start + LONGEST_SENTENCE, end - shortest)
    for pattern in _BREAKS:
        if breaks := list(pattern.finditer(text, start + shortest, limit)):
            return breaks[-1].end()
    return limit
