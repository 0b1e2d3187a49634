"""Which files a command may replace: an empty one, or one of the same kind that it wrote itself.

A file is known by its content, so that one from another machine or an earlier release is known too. Results are
the exception where digests of that path were kept: any others may be the user's edits.
"""

import json
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from unfounded import progress
from unfounded.errors import InputError, writing
from unfounded.paths import data_folder, user_path
from unfounded.report.comparison import LAST_HEADING
from unfounded.report.page.leaderboard import MARK
from unfounded.results.agreement import Agreement
from unfounded.results.comparison import Answer, Comparison
from unfounded.results.run import OUTPUT_DIGEST, folder_beside, output_digest
from unfounded.storage import fingerprint, is_stream, make_private, remove_for_now
from unfounded.tables import TableRow, read_table, read_text
from unfounded.tables.writers import output_path

IsOurs = Callable[[Path], bool]

_FIRST_COLUMNS_OF_RESULTS = (
    ["id", "status", "hallucinated", "risk", "faithfulness"],
    ["id", "status", "faithfulness", "answer_relevance", "context_precision"],
    ["id", "verdict", "reason"],
)


def claim(
    out: str | Path,
    is_ours: IsOurs | None,
    inputs: Sequence[Path] = (),
    *,
    force: bool,
    fault: str = "exists, and is not what unfounded wrote there. Choose another name",
) -> Path:
    """The path of an output that is safe to write. Not even `force` gives up one of the `inputs`."""
    for folder in [] if force else inputs:
        if folder.is_dir() and user_path(out).resolve().is_relative_to(folder.resolve()):
            raise InputError(
                f"{out} lies in {folder}, which this command reads, so the next run would take it for a document. "
                "Write it elsewhere, or give --force."
            )
    path = output_path(out, inputs)
    if force or is_stream(path):
        return path
    if path.is_file() and path.stat().st_size and not (is_ours and _holds(path, is_ours)):
        raise InputError(f"{path} {fault}, or give --force to replace it.")
    return path


def remove_earlier(path: Path, is_ours: IsOurs) -> None:
    """CI would publish an earlier command's report as this one's, if this one ended in an error."""
    with writing(path):
        if not is_stream(path) and path.is_file() and _holds(path, is_ours):
            remove_for_now(path)


def is_row_results(path: Path, is_written: Callable[[str], bool]) -> bool:
    """Once the user has edited them, as by adding labels, they are the user's.

    Where no digest of them was kept, a column that the new output would lack is the only sign of that.
    """
    names = _columns(path, expected := ["id", "status", "verdict", "reason"])
    if "error" not in names or not any(names[: len(first)] == first for first in _FIRST_COLUMNS_OF_RESULTS):
        return False
    if written := _digests_in(_history(path)) + _digests_in(folder_beside(path) / OUTPUT_DIGEST):
        return output_digest(path) in written
    with closing(read_table(path, expect=expected)) as rows:
        return all(map(is_written, {name for row in rows if isinstance(row, TableRow) for name in row.values}))


def remember_results(path: Path, digest: str) -> None:
    """Earlier digests stay, since git may bring an earlier output back. Raises `OSError`."""
    if digest not in _digests_in(history := _history(path)):
        make_private(history.parent)
        with history.open("a", encoding="ascii") as file:
            file.write(f"{digest}\n")


def is_junit(path: Path) -> bool:
    return '<testsuites name="unfounded"' in read_text(path)


def is_comparison(path: Path) -> bool:
    text = read_text(path)
    if path.suffix.lower() == ".html":
        return MARK in text[:500]
    if path.suffix.lower() == ".md":
        return text.startswith("### ") and f"\n### {LAST_HEADING}\n" in text
    return bool(Comparison.model_validate_json(text))


def is_agreement(path: Path) -> bool:
    return bool(Agreement.model_validate_json(read_text(path)))


def lists_disagreements(path: Path) -> bool:
    shared = ["benchmark", "id", "prompt", "gold"]
    names = _columns(path, shared)
    runs = [name.removesuffix(" outcome") for name in names[len(shared) :: len(Answer.model_fields)]]
    # Any other column is the user's own work.
    return bool(runs) and names == [*shared, *(f"{run} {field}" for run in runs for field in Answer.model_fields)]


def is_items(path: Path) -> bool:
    with path.open("rb") as file:
        return {"benchmark", "prompt", "origin"} <= set(json.loads(file.readline(1 << 24)))


def is_batch(path: Path) -> bool:
    with path.open("rb") as file:
        first = json.loads(file.readline(1 << 24))
    return isinstance(first, dict) and ("body" in first or "params" in first) and "custom_id" in first


def _history(path: Path) -> Path:
    """Not in the cache, which is safe to delete, and which CI restores beside other files of the same name."""
    return data_folder() / "outputs" / fingerprint(str(path.resolve()))


def _digests_in(record: Path) -> str:
    with suppress(OSError):
        return record.read_text(encoding="ascii", errors="replace")
    return ""


def _columns(path: Path, expect: list[str]) -> list[str]:
    with closing(read_table(path, expect=expect)) as rows:
        first = next(rows, None)
    return list(first.values) if isinstance(first, TableRow) else []


def _holds(path: Path, is_ours: IsOurs) -> bool:
    with progress.silenced():
        try:
            return is_ours(path)
        except (InputError, OSError, ValueError, TypeError, RecursionError):
            return False
