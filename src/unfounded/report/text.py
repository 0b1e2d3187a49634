"""Counts and quotations, made to fit in a line."""

from unfounded.terminal import printable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def one_line(text: str, most_characters: int | None = None) -> str:
    """Safe to print. What is too long loses its middle, since a question or an answer often stands at the end."""
    line = " ".join(printable(text).split())
    if most_characters is None or len(line) <= most_characters:
        return line
    half = most_characters // 2
    return f"{line[:half]} … {line[-half:]}"
