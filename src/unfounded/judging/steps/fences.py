"""Tell fenced code, which is not checked, from an answer that a model has only wrapped in a fence."""

import re
from collections.abc import Sequence
from typing import Literal

_FENCE = re.compile(r"\s{0,12}(?P<marks>`{3,}|~{3,})\s{0,3}(?P<label>[\w+#-]*)[^`]*")
_CHECKED_LABELS = ("markdown", "md", "text", "txt", "plain", "plaintext", "json", "yaml", "csv")
_CODE_SIGN = re.compile(
    r"""
      [={}] | </ | \"{3} | ;\s*$
    | [A-Za-z]\( | [a-z]_[a-z]    # a call, a name in snake case
    | \s--?[a-z]                  # a command's flag
    | ^\s*(?:\$\s|>>>|//|/\*)     # a prompt, a comment
    """,
    re.VERBOSE,
)
_SENTENCE_SIGN = re.compile(
    r"""
      [^\W_][%)\]*"”]*[.!?。]["”)]?\s*$    # it ends as a sentence does
    | \b[A-Z][a-z]+(?:\ [a-z]+){3}         # or begins as one
    """,
    re.VERBOSE,
)
_MAY_BE_COMMENT = ("#", "  ", "\t")  # or a heading, a docstring, a nested item: these lines decide nothing


def fenced_lines(lines: Sequence[str]) -> dict[int, Literal["code", "layout"]]:
    """By their place: each line of a code block with its fences, and as "layout" the fences around anything else."""
    kinds: dict[int, Literal["code", "layout"]] = {}
    wrappers: list[str] = []  # the open fences that hold no code
    for place, line in enumerate(lines):
        fence = _FENCE.fullmatch(line)
        if not fence or place in kinds:
            continue
        if _is_prose([line]):  # an answer may start on the line of its fence
            wrappers.append(fence["marks"])
            continue
        if wrappers and _closes(line, wrappers[-1]):
            wrappers.pop()
        elif (end := _end_of_code(fence, lines, place)) is None:
            wrappers.append(fence["marks"])
        else:
            kinds |= dict.fromkeys(range(place, end + 1), "code")
        kinds.setdefault(place, "layout")
    return kinds


def _end_of_code(fence: re.Match[str], lines: Sequence[str], place: int) -> int | None:
    """The place of the closing fence, or None if what it holds is no code. With no label, its lines decide."""
    if fence["label"].lower() in _CHECKED_LABELS:
        return None
    end = next((later for later in range(place + 1, len(lines)) if _closes(lines[later], fence["marks"])), len(lines))
    return None if not fence["label"] and _is_prose(lines[place + 1 : end]) else end


def _closes(line: str, marks: str) -> bool:
    fence = _FENCE.fullmatch(line)
    return fence is not None and fence["marks"].startswith(marks) and not fence["label"]


def _is_prose(lines: Sequence[str]) -> bool:
    """Whether more lines read as sentences than as code."""
    others = [line for line in lines if not _CODE_SIGN.search(line)]
    sentences = [line for line in others if not line.startswith(_MAY_BE_COMMENT) and _SENTENCE_SIGN.search(line)]
    return len(sentences) > len(lines) - len(others)
