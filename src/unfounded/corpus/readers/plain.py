"""Finding the paragraphs and headings of text that marks neither."""

import re

_WIDEST_WRAP = 140
_NARROWEST_WRAP = 30
_LONGEST_HEADING = 80
_ITEM = re.compile(r"\s*(?:[-*•▪◦#|>]|\d{1,3}[.)]\s|\d{1,2}(?:\.\d{1,2})+\s)")
_UNDERLINED = re.compile(r"^(?:[=~^*#-]{3,}\n)?([^\W_][^\n]{0,100})\n(?:={3,}|-{3,}|~{3,}) *$", re.MULTILINE)
_SENTENCE_ENDS = tuple('.!?:。"”)')


def tidy(text: str) -> str:
    """Underlined lines become headings, and lines that were wrapped at a margin are joined again."""
    lines = [line.rstrip() for line in text.splitlines()]
    lines = _UNDERLINED.sub(r"\n## \1\n", "\n".join(lines)).split("\n")
    widths = sorted(len(line) for line in lines if line)
    margin = widths[len(widths) * 9 // 10] if widths else 0
    ends = [line.endswith(_SENTENCE_ENDS) for line in lines if len(line) >= 0.8 * margin]
    is_wrapped = _NARROWEST_WRAP <= margin <= _WIDEST_WRAP and sum(ends) <= len(ends) / 2
    pieces = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if not (is_wrapped and _goes_on(line, following, margin)):
            pieces.append(f"{line}\n")
        elif line[-1] == "-" and line[-2:-1].isalpha():
            pieces.append(line)  # a hyphen that belongs to the word cannot be told from one that only divides it
        else:
            pieces.append(f"{line} ")
    return re.sub(r"\n{3,}", "\n\n", "".join(pieces)).strip()


def is_heading(line: str) -> bool:
    """Whether a line could be a heading: it is short, and does not end as a sentence or a clause does."""
    return 0 < len(line) <= _LONGEST_HEADING and line[0].isalnum() and not line.endswith(tuple(".,;:!"))


def _goes_on(line: str, following: str, margin: int) -> bool:
    if not line or not following or line.startswith("#") or _ITEM.match(following):
        return False
    # A line was wrapped if the next word would not have fitted on it. Letters differ in width, hence the slack.
    return len(line) + 1 + len(following.split()[0]) > 0.8 * margin
