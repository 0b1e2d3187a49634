"""Removing the report of an earlier command, which CI would publish as this one's if this one ended in an error.

A report is known by its content, so that a mistaken name costs the user no file.
"""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from unfounded import progress
from unfounded.errors import InputError, writing
from unfounded.paths import user_path
from unfounded.report.comparison import LAST_HEADING, Comparison
from unfounded.tables import TableRow, read_table, read_text


def remove_stale_report(name: str | None, is_report: Callable[[Path], bool]) -> None:
    if name is None:
        return
    path = user_path(name)
    with writing(path), progress.silenced():
        try:
            is_stale = path.is_file() and is_report(path)
        except (InputError, ValueError):
            is_stale = False
        if is_stale:
            path.unlink()


def is_junit(path: Path) -> bool:
    return path.suffix.lower() == ".xml" and "<testsuites" in read_text(path)


def is_comparison(path: Path) -> bool:
    if path.suffix.lower() == ".md":
        text = read_text(path)
        return text.startswith("### ") and f"\n### {LAST_HEADING}\n" in text
    return path.suffix.lower() == ".json" and bool(Comparison.model_validate_json(read_text(path)))


def lists_disagreements(path: Path) -> bool:
    shared = ["benchmark", "id", "prompt", "gold"]
    with closing(read_table(path, expect=shared)) as rows:
        first = next(rows, None)
    names = list(first.values) if isinstance(first, TableRow) else []
    # Each run's columns end with its response. A column after those is the user's own work.
    return names[: len(shared)] == shared and names[-1].endswith(" response")
