"""Finding the paragraphs and headings of text that marks neither."""

import re
from collections.abc import Iterator

from unfounded.corpus.entries import normalised

_WIDEST_WRAP = 140
_NARROWEST_WRAP = 30
_FULL_LINE, _SHORT_LINE = 0.8, 0.7  # shares of the margin, with slack because letters differ in width
_LONGEST_HEADING = 80
# The start of a bullet, a heading, a row, a quotation or a numbered item.
_ITEM = re.compile(r"\s*(?:[-*•▪◦#|>]|\d{1,3}[.)]\s|\d{1,2}(?:\.\d{1,2})+\s)")
# A heading as reStructuredText writes it, perhaps with a line above as well.
_UNDERLINED = re.compile(r"^(?:[=~^*#-]{3,}\n)?([^\W_][^\n]{0,100})\n(?:={3,}|-{3,}|~{3,}) *$", re.MULTILINE)
_NUMBERED = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.? +[^\W\d_a-z]")
_DOT_LEADER = re.compile(r"(?:\. ?){8,}")
_PAGE_NUMBER = re.compile(r"\d{1,4}|[ivxl]{1,6}")
_LINE_END_HYPHEN = "\xad"  # free for this use, since normalised text has none
_DIVIDED_WORD = re.compile(rf"\b(\w++){_LINE_END_HYPHEN}(\w*+)")
_SENTENCE_ENDS = tuple('.!?:。"”)')


def tidy(text: str) -> str:
    """Underlined lines become headings, and lines that were wrapped at a margin are joined again."""
    lines = list(_without_dot_leaders([line.rstrip() for line in normalised(text).splitlines()]))
    lines = _UNDERLINED.sub(r"\n## \1\n", "\n".join(lines)).split("\n")
    margin = _margin(lines)
    pieces = []
    for before, line, following in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if margin and _NUMBERED.match(line) and is_heading(line) and _stands_alone(before, line, margin):
            pieces.append(f"\n{line}\n\n")
        elif not (margin and _goes_on(line, following, margin)):
            pieces.append(f"{line}\n")
        elif line[-1] == "-" and line[-2:-1].isalpha():
            pieces.append(line[:-1] + _LINE_END_HYPHEN)
        else:
            pieces.append(f"{line} ")
    return re.sub(r"\n{3,}", "\n\n", _mended("".join(pieces))).strip()


def is_heading(line: str) -> bool:
    """Whether a line could be a heading: it is short, and does not end as a sentence or a clause does."""
    return 0 < len(line) <= _LONGEST_HEADING and line[0].isalnum() and not line.endswith(tuple(".,;:!"))


def _without_dot_leaders(lines: list[str]) -> Iterator[str]:
    """A line that leads from one of the text's headings to a page number is left out. Another may give a price."""
    parted = [[part.strip() for part in _DOT_LEADER.split(line)] for line in lines]
    if all(len(parts) == 1 for parts in parted):
        yield from lines
        return
    headings = {_letters(line) for line, parts in zip(lines, parted, strict=True) if len(parts) == 1} - {""}
    for line, parts in zip(lines, parted, strict=True):
        if len(parts) == 1:
            yield line
        elif not (_PAGE_NUMBER.fullmatch(parts[-1]) and _letters(parts[0]) in headings):
            yield ": ".join(filter(None, parts))


def _letters(line: str) -> str:
    return "".join(filter(str.isalpha, line)).casefold()


def _margin(lines: list[str]) -> int | None:
    """The width at which the text was wrapped, if it was: then most full lines end inside a sentence."""
    widths = sorted(len(line) for line in lines if line)
    margin = widths[len(widths) * 9 // 10] if widths else 0
    ends = [line.endswith(_SENTENCE_ENDS) for line in lines if len(line) >= _FULL_LINE * margin]
    return margin if _NARROWEST_WRAP <= margin <= _WIDEST_WRAP and sum(ends) <= len(ends) / 2 else None


def _stands_alone(before: str, line: str, margin: int) -> bool:
    return len(line) < _SHORT_LINE * margin and (not before or before.endswith(_SENTENCE_ENDS))


def _mended(text: str) -> str:
    """Decide by the rest of the text whether a hyphen at a line's end belongs to the word or only divides it."""
    if _LINE_END_HYPHEN not in text:
        return text
    words = set(re.findall(r"[\w-]+", text.lower()))
    divides_words = any((start + end).lower() in words for start, end in _DIVIDED_WORD.findall(text))

    def mend(word: re.Match[str]) -> str:
        hyphenated = f"{word[1]}-{word[2]}"
        is_divided = divides_words and word[2][:1].islower() and hyphenated.lower() not in words
        return word[1] + word[2] if is_divided else hyphenated

    return _DIVIDED_WORD.sub(mend, text).replace(_LINE_END_HYPHEN, "-")


def _goes_on(line: str, following: str, margin: int) -> bool:
    if not line or not following or line.startswith("#") or _ITEM.match(following):
        return False
    # A line was wrapped if the next word would not have fitted on it.
    return len(line) + 1 + len(following.split()[0]) > _FULL_LINE * margin
