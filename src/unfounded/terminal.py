"""Untrusted text, counts and quotations, made fit for a line on a terminal."""

import re

# Control characters but newline and tab, bidirectional overrides, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with whatever a terminal would obey replaced, one character for one so that offsets hold."""
    return _UNSAFE.sub(lambda match: " " if match[0] == "\r" else "\ufffd", text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def one_line(text: str, most_characters: int | None = None) -> str:
    """Safe to print. What is too long loses its middle, since a question or an answer often stands at the end."""
    line = " ".join(printable(text).split())
    if most_characters is None or len(line) <= most_characters:
        return line
    half = most_characters // 2
    return f"{line[:half]} … {line[-half:]}"
