"""Untrusted text on a terminal."""

import re

# Control characters but newline and tab, bidirectional overrides, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with whatever a terminal would obey replaced, one character for one so that offsets hold."""
    return _UNSAFE.sub(lambda match: " " if match[0] == "\r" else "\ufffd", text)
