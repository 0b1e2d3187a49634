"""Removing the report of an earlier command, which CI would publish as this one's if this one ended in an error."""

from collections.abc import Collection
from pathlib import Path

from unfounded.errors import writing
from unfounded.paths import user_path
from unfounded.runs.folder import ITEMS, MANIFEST, RESULTS, SUMMARY
from unfounded.runs.run import folder_beside


def remove_stale_report(name: str | None, suffixes: Collection[str], inputs: Collection[str] = ()) -> None:
    """A name that the command will refuse is left alone: another suffix, an input, or a file of a run."""
    if name is None or (path := user_path(name)).suffix.lower() not in suffixes:
        return
    with writing(path):
        is_input = path.resolve() in [user_path(each).resolve() for each in inputs]
        if path.is_file() and not is_input and not _belongs_to_a_run(path):
            path.unlink()


def _belongs_to_a_run(path: Path) -> bool:
    in_run_folder = any(path.with_name(name).exists() for name in (SUMMARY, MANIFEST))
    return (in_run_folder and path.name in (SUMMARY, RESULTS, ITEMS, MANIFEST)) or folder_beside(path).exists()
