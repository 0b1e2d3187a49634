"""A run that has its figures: writing its files, and opening them again."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from unfounded import progress
from unfounded.errors import InputError
from unfounded.paths import user_path
from unfounded.report.markdown import render_markdown
from unfounded.report.notebook import run_html
from unfounded.report.page import Selection, render_page
from unfounded.report.summary import BenchmarkSummary, Result, RunSummary
from unfounded.report.terminal_tables import as_plain_text, run_tables
from unfounded.runs.folder import REPORT, RESULTS, SUMMARY, RunFolder, read_record
from unfounded.runs.item_files import item_fields
from unfounded.runs.storage import json_document, json_line, write_files
from unfounded.tables import read_lines

_NAME_A_RUN = "Name the --out of a bench, check or rag command, or the folder that holds its report."


@dataclass(frozen=True)
class Run:
    """One subject's run, or one file's. A notebook shows it as its report.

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

    def _repr_html_(self) -> str:
        return run_html(self.summary, self.iter_results())

    def markdown(self) -> str:
        """The figures and the first few items that went wrong, for a pull request."""
        return render_markdown(self.summary, self.iter_results())

    def results(self) -> list[Result]:
        """Each item with its response and verdict, from results.jsonl."""
        return list(self.iter_results())

    def iter_results(self) -> Iterator[Result]:
        """`results`, one at a time, for a run too large to hold."""
        path = self.folder / RESULTS
        for number, line in enumerate(read_lines(path), 1):
            try:
                if line.strip():
                    yield Result.model_validate(json.loads(line))
            except (ValueError, RecursionError) as error:
                raise InputError(
                    f"{path}, line {number} is damaged. Run the same command again to write the file anew."
                ) from error


def save_run(folder: Path, summary: RunSummary, results: Sequence[Result]) -> Run:
    write_files(
        {
            folder / RESULTS: map(result_line, results),
            folder / REPORT: render_page(summary, Selection(results)),
            folder / SUMMARY: json_document(summary.model_dump(mode="json")),
        }
    )
    return Run(folder, summary)


def open_runs(path: str | Path) -> list[Run]:
    """The run in this folder or behind this `--out` file, or one for each subject that has finished in the folder."""
    try:
        folders = _finished_folders(user_path(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    return [Run(folder, read_record(folder / SUMMARY, RunSummary)) for folder in folders]


def require_every_subject(path: str | Path) -> None:
    """`open_runs` passes over a subject with no figures yet, and a gate must not."""
    for folder in RunFolder(user_path(path)).subject_folders():
        if not (folder.path / SUMMARY).is_file():
            raise InputError(
                f"The run in {folder.path} has no figures yet. Run its bench command again to finish it, "
                "or name one subject's folder."
            )


def folder_beside(out: Path) -> Path:
    """Where a command over a user's rows keeps the run whose results it wrote to `out`."""
    return out.with_name(f"{out.name}.run")


def _finished_folders(path: Path) -> list[Path]:
    if path.name and not path.is_dir() and folder_beside(path).is_dir():
        path = folder_beside(path)
    elif path.name in (SUMMARY, RESULTS, REPORT) and path.is_file():
        path = path.parent
    if path.is_file():
        raise InputError(f"{path} is a file with no {folder_beside(path).name} beside it. {_NAME_A_RUN}")
    if not path.is_dir():
        raise InputError(f"There is no folder called {path}. {_NAME_A_RUN}")
    if (path / SUMMARY).is_file():
        return [path]
    root = RunFolder(path)
    if (manifest := root.manifest()) is None:
        raise InputError(f"{path} is not a run folder: it has no {SUMMARY}. {_NAME_A_RUN}")
    subjects = [each.path for each in root.subject_folders()] if manifest.kind == "subjects" else []
    finished = [each for each in subjects if (each / SUMMARY).is_file()]
    if not finished:
        raise InputError(f"The run in {path} has no figures yet. Run its bench command again to finish it.")
    for unfinished in sorted(set(subjects) - set(finished)):
        progress.note(f"The run in {unfinished} has no figures yet, and is left out.")
    return finished


def rewrite_report(run: Run) -> Path:
    """Make report.html again from the stored figures. It calls no model."""
    write_files({run.folder / REPORT: render_page(run.summary, Selection(run.iter_results()))})
    return run.folder / REPORT


def result_line(result: Result) -> str:
    """A line of results.jsonl. Three fields are there even when they are null."""
    fields = item_fields(result)
    return json_line(fields | {name: fields.get(name) for name in ("response", "verdict", "error")})
