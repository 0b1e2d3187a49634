"""Helpers for writing word lists and regular expressions."""

# A no-break or thin space between the thousands of a number. With a plain one, it would be read as several numbers.
THOUSANDS_SPACE = r"(?<=\d)(?<!\d{4})[\u00a0\u2009\u202f](?=\d{3}(?!\d))"


def any_of(*patterns: str) -> str:
    """A group that tries `patterns` in order. Unlike verbose mode, it leaves spaces as they are."""
    return f"(?:{'|'.join(patterns)})"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def comma_list(entries: str) -> list[str]:
    """For entries that have spaces in them."""
    return [entry.strip() for entry in entries.split(",")]
