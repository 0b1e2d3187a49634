"""A run that has its figures: writing its files, and opening them again."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from unfounded.errors import InputError
from unfounded.report.console import as_plain_text, run_tables
from unfounded.report.page import render_page
from unfounded.report.summary import BenchmarkSummary, Result, RunSummary
from unfounded.runs.folder import REPORT, RESULTS, SUMMARY, RunFolder, read_record
from unfounded.runs.item_files import item_fields
from unfounded.runs.storage import json_document, json_lines, write_files
from unfounded.tables import read_lines


@dataclass(frozen=True)
class Run:
    """One subject's run.

    Attributes:
        folder: Where its files are.
        summary: The content of summary.json: `run.summary.benchmarks[id].metrics[name].value`.
    """

    folder: Path
    summary: RunSummary

    def __getitem__(self, benchmark: str) -> BenchmarkSummary:
        return self.summary.benchmarks[benchmark]

    def __repr__(self) -> str:
        return f"<Run of {self.summary.subject} on {', '.join(self.summary.benchmarks)}, in {self.folder}>"

    def __str__(self) -> str:
        """The tables that the command prints."""
        return as_plain_text(run_tables(self.summary))

    def results(self) -> list[Result]:
        """Each item with its response and verdict, from results.jsonl."""
        path, results = self.folder / RESULTS, []
        for number, line in enumerate(read_lines(path), 1):
            try:
                if line.strip():
                    results.append(Result.model_validate(json.loads(line)))
            except (ValueError, RecursionError) as error:
                raise InputError(
                    f"{path}, line {number} is damaged. Run the same bench command again to write the file anew."
                ) from error
        return results


def save_run(folder: Path, summary: RunSummary, results: Sequence[Result]) -> Run:
    write_files(
        {
            folder / RESULTS: json_lines(map(_result_row, results)),
            folder / REPORT: [render_page(summary, results)],
            folder / SUMMARY: json_document(summary.model_dump(mode="json")),
        }
    )
    return Run(folder, summary)


def open_runs(path: str | Path) -> list[Run]:
    """The run in this folder, or one for each subject that has finished in it."""
    try:
        folders = _finished_folders(Path(path).expanduser())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    return [Run(folder, read_record(folder / SUMMARY, RunSummary)) for folder in folders]


def _finished_folders(path: Path) -> list[Path]:
    if path.name in (SUMMARY, RESULTS, REPORT) and path.is_file():
        path = path.parent
    if not path.is_dir():
        raise InputError(f"There is no folder called {path}. Name the --out folder of a bench run.")
    root = RunFolder(path)
    folders = [path] if (path / SUMMARY).is_file() else []
    if not folders and (manifest := root.manifest()):
        subjects = root.subject_folders() if manifest.kind == "subjects" else []
        folders = [each.path for each in subjects if (each.path / SUMMARY).is_file()]
        if not folders:
            raise InputError(f"The run in {path} has no figures yet. Run its bench command again to finish it.")
    if not folders:
        raise InputError(f"{path} is not a run folder: it has no {SUMMARY}. Name the --out folder of a bench run.")
    return folders


def rewrite_report(run: Run) -> Path:
    """Make report.html again from the stored figures. It calls no model."""
    write_files({run.folder / REPORT: [render_page(run.summary, run.results())]})
    return run.folder / REPORT


def _result_row(result: Result) -> dict[str, Any]:
    return item_fields(result) | result.model_dump(mode="json", include={"response", "verdict", "error"})
