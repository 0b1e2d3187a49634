"""A run that has its figures: the files in its folder, and opening them."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from unfounded import progress
from unfounded.errors import InputError
from unfounded.paths import user_path
from unfounded.records import Record
from unfounded.results.records import FORMAT, BenchmarkSummary, GateResult, Result, RunSummary
from unfounded.storage import refuse_later_format
from unfounded.tables import read_lines

MANIFEST = "run.json"
ITEMS = "items.jsonl"
RESULTS = "results.jsonl"
SUMMARY = "summary.json"
REPORT = "report.html"
CALLS = "calls.sqlite"
OUTPUT_DIGEST = "output.sha256"  # of the --out file beside the folder
# Named so that they meet no file of the user's in a folder that --run shares.
GATE = "unfounded-gate.json"
OUTDATED = "unfounded-outdated.txt"  # there from when a later command starts until it has replaced the figures

Stored = TypeVar("Stored", bound=Record)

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
        from unfounded.report.terminal_tables import as_plain_text, run_tables

        return as_plain_text(run_tables(self.summary))

    def _repr_html_(self) -> str:
        from unfounded.report.notebook import run_html

        return run_html(self.summary, self.iter_results())

    def markdown(self) -> str:
        """The last gate's result, the figures and the first few items that went wrong, for a pull request."""
        from unfounded.report.markdown import render_markdown

        gate = read_record(self.folder / GATE, GateResult) if (self.folder / GATE).is_file() else None
        return render_markdown(self.summary, self.iter_results(), gate)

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


def open_runs(path: str | Path) -> list[Run]:
    """The run in this folder or behind this `--out` file, or one for each subject that has finished in the folder."""
    try:
        return [_open(folder, user_path(path)) for folder in _finished_folders(user_path(path))]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def require_every_subject(path: str | Path) -> None:
    """`open_runs` passes over a subject with no figures yet, and a gate must not."""
    for folder in subject_folders(user_path(path)):
        if not (folder / SUMMARY).is_file():
            raise InputError(
                f"The run in {folder} has no figures yet. Run its bench command again to finish it, "
                "or name one subject's folder."
            )


def subject_folders(root: Path) -> list[Path]:
    return [path.parent for path in sorted(root.glob(f"*/{MANIFEST}"))]


def folder_beside(out: Path) -> Path:
    """Where a command over a user's rows keeps the run whose results it wrote to `out`."""
    return out.with_name(f"{out.name}.run")


def folder_named(path: Path) -> Path:
    """A run may be named by its `--out` file, or by a file in its folder."""
    if path.name and not path.is_dir() and folder_beside(path).is_dir():
        return folder_beside(path)
    return path.parent if path.name in (SUMMARY, RESULTS, REPORT) and path.is_file() else path


def output_digest(out: Path) -> str:
    """The same after git has changed the file's line ends."""
    digest = hashlib.sha256()
    with out.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block.replace(b"\r", b""))
    return digest.hexdigest()


def has_changed(out: Path) -> bool:
    """Whether the file is known not to be what the run beside it wrote."""
    recorded = folder_beside(out) / OUTPUT_DIGEST
    return out.is_file() and recorded.is_file() and recorded.read_bytes().strip() != output_digest(out).encode()


def read_record(path: Path, kind: type[Stored]) -> Stored:
    """One of the JSON files that carry a format number."""
    try:
        fields = json.loads(path.read_bytes())
        refuse_later_format(fields, FORMAT, path)
        return kind.model_validate(fields)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        cause = "its fields are not a run's" if isinstance(error, ValidationError) else "it is not JSON"
        raise InputError(
            f"{path} is damaged or belongs to another program: {cause}. Restore it, or use another folder."
        ) from error


def _open(folder: Path, named: Path) -> Run:
    run = Run(folder, read_record(folder / SUMMARY, RunSummary))
    if (folder / OUTDATED).exists():
        raise InputError(
            f"The figures in {folder} are out of date: a later command on the same output failed, is unfinished, or "
            f"kept no run there. Run it to its end. To use the earlier figures, delete {folder / OUTDATED} and name "
            f"{folder}."
        )
    if named.is_file() and has_changed(named):
        raise InputError(
            f"{named} has changed since the run in {folder} wrote it. Run its command again, "
            f"or name {folder} for that run's figures."
        )
    return run


def _finished_folders(named: Path) -> list[Path]:
    path = folder_named(named)
    if path.is_file():
        raise InputError(f"{path} is a file with no {folder_beside(path).name} beside it. {_NAME_A_RUN}")
    if not path.is_dir():
        raise InputError(f"There is no folder called {path}. {_NAME_A_RUN}")
    if (path / SUMMARY).is_file():
        return [path]
    if not (path / MANIFEST).is_file():
        raise InputError(f"{path} is not a run folder: it has no {SUMMARY}. {_NAME_A_RUN}")
    read_record(path / MANIFEST, Record)  # refuses a later format
    subjects = subject_folders(path)
    finished = [each for each in subjects if (each / SUMMARY).is_file()]
    if not finished:
        raise InputError(f"The run in {path} has no figures yet. Run its bench command again to finish it.")
    for unfinished in sorted(set(subjects) - set(finished)):
        progress.note(f"The run in {unfinished} has no figures yet, and is left out.")
    return finished
