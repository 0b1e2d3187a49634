"""The run folder of `check` or `rag`: where it goes, what it may replace, and its tie to the output beside it."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from unfounded import progress
from unfounded.errors import InputError, writing
from unfounded.options import FileOptions, RunOptions
from unfounded.paths import user_path
from unfounded.results.records import FORMAT, Result, RunSummary
from unfounded.results.row_metrics import BY_KIND
from unfounded.results.run import (
    GATE,
    MANIFEST,
    OUTDATED,
    OUTPUT_DIGEST,
    REPORT,
    RESULTS,
    SUMMARY,
    folder_beside,
    folder_named,
    read_record,
)
from unfounded.runs.folder import Recorder, default_folder, outdate, recording, slug
from unfounded.runs.rows.resume import plain_file
from unfounded.storage import locked, refuse_later_format


def outdate_earlier_runs(options: FileOptions, baseline: str | None = None) -> None:
    """Call it before anything that may fail. A command is refused if it would replace its `baseline`, which stays."""
    folders = [folder_beside(out)] if (out := plain_file(options.out)) else []
    if isinstance(options, RunOptions) and options.run:
        folders.append(user_path(options.run))
    for folder in folders:
        if _holds_rows(folder) and not (baseline and folder.resolve() == folder_named(user_path(baseline)).resolve()):
            outdate(folder)


def untie(out: Path) -> None:
    """The run beside an output does not speak for the file that takes its place, even if it is the baseline."""
    if _holds_rows(folder := folder_beside(out)):
        outdate(folder)
        with writing(folder):
            (folder / OUTPUT_DIGEST).unlink(missing_ok=True)


def choose_run_folder(kind: str, file: str | None, options: RunOptions) -> Path | None:
    """`--run`, or else beside `--out`, or else a new folder. One response, or results for a pipe, get none unasked."""
    if options.run == "":
        raise InputError("--run is empty. Give it a folder, or leave it out.")
    if options.run is not None and options.no_run:
        raise InputError("Give --run a folder or give --no-run, not both.")
    if options.run is not None:
        return user_path(options.run)
    if options.no_run or file is None:
        return None
    if options.out is not None:
        return folder_beside(path) if (path := plain_file(options.out)) else None
    if not os.access(".", os.W_OK):
        progress.note("No report is written, as this folder is read-only. Name another with --run.")
        return None
    return default_folder(slug(f":{kind}-{Path(file).stem}"))


@contextmanager
def recording_rows(folder: Path, inputs: Sequence[Path], out: Path | None, *, force: bool) -> Iterator[Recorder]:
    with writing(folder):
        _require_replaceable(folder, [*inputs, *([out] if out else [])], force=force)
    with (
        locked(folder, f"Another run is writing {folder}. Wait for it, or choose another --run.", inputs),
        recording(folder, inputs) as recorder,
    ):
        yield recorder


def _require_replaceable(folder: Path, in_use: Sequence[Path], *, force: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and the run needs a folder. Name one with --run.")
    ours = [(folder / name).resolve() for name in (SUMMARY, RESULTS, REPORT, GATE, OUTDATED)]
    for path in in_use:
        if path.resolve() in ours:
            raise InputError(f"The run would overwrite {path}, which this command also uses. Choose another --run.")
    if (folder / MANIFEST).exists():
        raise InputError(f"{folder} holds a bench run, which would be lost. Choose another --run.")
    with suppress(OSError, ValueError, RecursionError):  # a damaged run may be replaced
        refuse_later_format(json.loads((folder / SUMMARY).read_bytes()), FORMAT, folder / SUMMARY)
    taken = [path for path in ours if path.exists()]
    if taken and not (force or _holds_rows(folder)):
        raise InputError(
            f"{folder} is not a run folder, and its {taken[0].name} would be lost. "
            "Choose another --run, or give --force to replace it."
        )


def _holds_rows(folder: Path) -> bool:
    """Its results tell, where its summary is damaged or a kill came before that was written."""
    with suppress(InputError, ValueError):
        return read_record(folder / SUMMARY, RunSummary).kind != "bench"
    with suppress(OSError, ValueError), (folder / RESULTS).open("rb") as results:
        return Result.model_validate_json(results.readline()).benchmark in BY_KIND
    return False
