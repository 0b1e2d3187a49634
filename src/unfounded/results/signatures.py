"""Telling whether two signatures stand for the same way of judging."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from unfounded.languages.per_language import ALSO


class Mismatch(NamedTuple):
    field: str
    ours: Any
    theirs: Any


def first_mismatch(ours: Any, theirs: Any, *path: str) -> Mismatch | None:
    """A language that only one side happened to meet is no mismatch."""
    if not (isinstance(ours, Mapping) and isinstance(theirs, Mapping)):
        return None if ours == theirs else Mismatch(".".join(path), ours, theirs)
    for key in {**ours, **theirs}:
        is_optional = ALSO in (key, *path[-1:])
        if is_optional and not (key in ours and key in theirs):
            continue
        if found := first_mismatch(ours.get(key), theirs.get(key), *path, str(key)):
            return found
    return None


def joined(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> dict[str, Any]:
    """Two signatures with no mismatch as one, which has the languages of both."""
    both = {
        key: joined(value, theirs[key]) for key, value in ours.items() if isinstance(value, Mapping) and key in theirs
    }
    return {**ours, **theirs, **both}
