"""The run folder of a command over a user's rows. It has the files and the records of a benchmark's."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, NamedTuple

from filelock import FileLock, Timeout

from unfounded.benchmarks.base import Measure, Metrics
from unfounded.errors import InputError, writing
from unfounded.report import summary
from unfounded.report.page import Selection, render_page
from unfounded.runs.folder import MANIFEST, REPORT, RESULTS, SUMMARY, read_record
from unfounded.runs.rows.evaluator import Case, Result
from unfounded.runs.run import Run, result_line
from unfounded.runs.storage import LOCK, drafting, json_document, write_files
from unfounded.tables.layouts import BadCase
from unfounded.version import __version__


class Figures(NamedTuple):
    """What a command makes of all its rows. The headline metric comes first in `measures`."""

    title: str
    metrics: Metrics
    measures: Mapping[str, Measure]
    notes: Iterable[str] = ()


class Recorder(Generic[Case, Result]):
    """Writes each row as it passes, and keeps only counts and what the page will show."""

    def __init__(
        self,
        kind: summary.RunKind,
        as_result: Callable[[Case | BadCase, Result], summary.Result],
        figures: Callable[[], Figures],
    ) -> None:
        self.run: Run | None = None
        self._kind = kind
        self._as_result = as_result
        self._figures = figures
        self._outcomes: Counter[str] = Counter()
        self._errors: Counter[str] = Counter()
        self._items_hash = 0
        self._selection = Selection()

    @contextmanager
    def writing_to(self, folder: Path, others: Iterable[Path]) -> Iterator[None]:
        """An earlier run in the folder stays whole until `finish`. `others` are the command's input and output."""
        self._folder = folder
        with _held(folder, others), drafting(folder / RESULTS) as self._lines:
            yield

    def add(self, case: Case | BadCase, judged: Result) -> None:
        result = self._as_result(case, judged)
        if result.error:
            self._errors[result.error.kind] += 1
        else:
            self._outcomes[result.outcome] += 1
        # A sum, so that the order of the rows does not matter. Sources and responses change with the app under test.
        self._items_hash += int.from_bytes(hashlib.sha256(f"{result.id}\0{result.prompt}".encode()).digest())
        self._selection.add(result)
        with writing(self._folder / RESULTS):
            self._lines.write(result_line(result))

    def finish(self, subject: str, judge: Mapping[str, Any]) -> None:
        figures = self._figures()
        own = summary.BenchmarkSummary(
            title=figures.title,
            items="own",
            signature={
                "benchmark": self._kind,
                "items": f"{self._items_hash % 16**12:012x}",
                "language": judge.get("language"),
                "judge": dict(judge),
                "version": __version__,
            },
            total=self._outcomes.total() + self._errors.total(),
            judged=self._outcomes.total(),
            errors=self._errors.total(),
            metrics=figures.metrics,
            outcomes=dict(sorted(self._outcomes.items())),
            error_kinds=dict(sorted(self._errors.items())),
            measures=dict(figures.measures),
            notes=list(figures.notes),
        )
        whole = summary.RunSummary(
            kind=self._kind, subject=subject, complete=not self._errors, benchmarks={self._kind: own}
        )
        files = {
            self._folder / REPORT: render_page(whole, self._selection),
            self._folder / SUMMARY: json_document(whole.model_dump(mode="json")),
        }
        write_files(files, drafts={self._folder / RESULTS: self._lines})
        self.run = Run(self._folder, whole)


@contextmanager
def _held(folder: Path, others: Iterable[Path]) -> Iterator[None]:
    """Keep other processes out. A folder that got no run is not left behind."""
    lock = FileLock(folder / LOCK, blocking=False)
    with writing(folder):
        _require_replaceable(folder, others)
        made = [each for each in (folder, *folder.parents) if not each.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"Another run is writing {folder}. Wait for it, or choose another --run.") from None
    try:
        yield
    finally:
        lock.release()
        if not (folder / SUMMARY).exists():
            with suppress(OSError):
                (folder / LOCK).unlink(missing_ok=True)
                for each in made:
                    each.rmdir()


def _require_replaceable(folder: Path, others: Iterable[Path]) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and the run needs a folder. Name one with --run.")
    ours = [(folder / name).resolve() for name in (SUMMARY, RESULTS, REPORT)]
    for path in others:
        if path.resolve() in ours:
            raise InputError(f"The run would overwrite {path}, which this command also uses. Choose another --run.")
    if (folder / MANIFEST).exists():
        raise InputError(f"{folder} holds a bench run, which would be lost. Choose another --run.")
    taken = [path for path in ours if path.exists()]
    if taken and not (folder / LOCK).exists() and not _holds_a_run(folder):
        raise InputError(f"{folder} is not a run folder, and its {taken[0].name} would be lost. Choose another --run.")


def _holds_a_run(folder: Path) -> bool:
    try:
        return read_record(folder / SUMMARY, summary.RunSummary).kind != "bench"
    except InputError:
        return False
