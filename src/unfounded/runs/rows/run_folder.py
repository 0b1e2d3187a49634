"""The run folder of `check` or `rag`, which has the same files as a benchmark's: where it goes, and writing it."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TextIO

from unfounded import progress
from unfounded.benchmarks.base import Measure, Metrics
from unfounded.errors import InputError, writing
from unfounded.paths import user_path
from unfounded.report import summary
from unfounded.report.page import Selection, render_page
from unfounded.runs.folder import MANIFEST, REPORT, RESULTS, SUMMARY, default_folder, read_record
from unfounded.runs.rows.evaluator import Case, Result
from unfounded.runs.rows.resume_journal import plain_file
from unfounded.runs.run import Run, folder_beside, result_line
from unfounded.runs.storage import LOCK, drafting, json_document, locked, refuse_later_format, write_files
from unfounded.tables.layouts import BadCase
from unfounded.version import __version__


@dataclass(frozen=True)
class RunFormat(Generic[Case, Result]):
    """How a command's results appear in a run folder. `metrics` and `notes` are asked for after the last row."""

    kind: summary.RunKind
    title: str
    measures: Mapping[str, Measure]
    as_result: Callable[[Case | BadCase, Result], summary.Result]
    metrics: Callable[[], Metrics]
    notes: Callable[[], Iterable[str]]


def choose_run_folder(kind: str, file: str | None, *, out: str | None, run: str | None, no_run: bool) -> Path | None:
    """`--run`, or else beside `--out`, or else a new folder. One response, or results for a pipe, get none unasked."""
    if run == "":
        raise InputError("--run is empty. Give it a folder, or leave it out.")
    if run is not None and no_run:
        raise InputError("Give --run a folder or give --no-run, not both.")
    if run is not None:
        return user_path(run)
    if no_run or file is None:
        return None
    if out is not None:
        with writing(Path(out)):
            return folder_beside(path) if (path := plain_file(out)) else None
    if not os.access(".", os.W_OK):
        progress.note("No report is written, as this folder is read-only. Name another with --run.")
        return None
    return default_folder([f"{kind}:{kind}-{Path(file).stem}"])  # in the form of a model's name


class Recorder(Generic[Case, Result]):
    """Writes each row as it passes, and keeps only counts and what the page will show."""

    def __init__(self, folder: Path, run_format: RunFormat[Case, Result], draft: TextIO) -> None:
        self._folder = folder
        self._format = run_format
        self._draft = draft
        self._outcomes: Counter[str] = Counter()
        self._errors: Counter[str] = Counter()
        self._items_hash = 0
        self._selection = Selection()

    def add(self, case: Case | BadCase, judged: Result) -> None:
        result = self._format.as_result(case, judged)
        if result.error:
            self._errors[result.error.kind] += 1
        else:
            self._outcomes[result.outcome] += 1
        # A sum, so that the order of the rows does not matter. Sources and responses change with the app under test.
        self._items_hash += int.from_bytes(hashlib.sha256(f"{result.id}\0{result.prompt}".encode()).digest())
        self._selection.add(result)
        with writing(self._folder / RESULTS):
            self._draft.write(result_line(result))

    def finish(self, subject: str, judge: Mapping[str, Any]) -> Run:
        kind = self._format.kind
        whole = summary.RunSummary(
            kind=kind, subject=subject, complete=not self._errors, benchmarks={kind: self._figures(judge)}
        )
        files = {
            self._folder / REPORT: render_page(whole, self._selection),
            self._folder / SUMMARY: json_document(whole.model_dump(mode="json")),
        }
        write_files(files, drafts={self._folder / RESULTS: self._draft})
        return Run(self._folder, whole)

    def _figures(self, judge: Mapping[str, Any]) -> summary.BenchmarkSummary:
        return summary.BenchmarkSummary(
            title=self._format.title,
            items="own",
            signature={
                "benchmark": self._format.kind,
                "items": f"{self._items_hash % 16**12:012x}",
                "language": judge.get("language"),
                "judge": dict(judge),
                "version": __version__,
            },
            total=self._outcomes.total() + self._errors.total(),
            judged=self._outcomes.total(),
            errors=self._errors.total(),
            metrics=self._format.metrics(),
            outcomes=dict(sorted(self._outcomes.items())),
            error_kinds=dict(sorted(self._errors.items())),
            measures=dict(self._format.measures),
            notes=list(self._format.notes()),
        )


@contextmanager
def open_recorder(
    folder: Path, run_format: RunFormat[Case, Result], in_use: Iterable[Path]
) -> Iterator[Recorder[Case, Result]]:
    """An earlier run in the folder stays whole until `finish`. `in_use` are the command's input and output."""
    with writing(folder):
        _require_replaceable(folder, in_use)
    busy = f"Another run is writing {folder}. Wait for it, or choose another --run."
    with locked(folder, busy), drafting(folder / RESULTS) as draft:
        yield Recorder(folder, run_format, draft)


def _require_replaceable(folder: Path, in_use: Iterable[Path]) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and the run needs a folder. Name one with --run.")
    ours = [(folder / name).resolve() for name in (SUMMARY, RESULTS, REPORT)]
    for path in in_use:
        if path.resolve() in ours:
            raise InputError(f"The run would overwrite {path}, which this command also uses. Choose another --run.")
    if (folder / MANIFEST).exists():
        raise InputError(f"{folder} holds a bench run, which would be lost. Choose another --run.")
    with suppress(OSError, ValueError, RecursionError):  # a damaged run may be replaced
        refuse_later_format(json.loads((folder / SUMMARY).read_bytes()), summary.FORMAT, folder / SUMMARY)
    taken = [path for path in ours if path.exists()]
    if taken and not (folder / LOCK).exists() and not _holds_a_run(folder):
        raise InputError(f"{folder} is not a run folder, and its {taken[0].name} would be lost. Choose another --run.")


def _holds_a_run(folder: Path) -> bool:
    try:
        return read_record(folder / SUMMARY, summary.RunSummary).kind != "bench"
    except InputError:
        return False
