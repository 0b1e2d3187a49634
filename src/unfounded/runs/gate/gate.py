"""A gate's flags: checked before the run, and turned into checks after it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from unfounded.errors import InputError
from unfounded.report import figures
from unfounded.report.junit import Check, junit_xml
from unfounded.runs.folder import MANIFEST
from unfounded.runs.gate import checks
from unfounded.runs.gate.conditions import Condition, Known
from unfounded.runs.run import Run, open_runs
from unfounded.runs.storage import write_file
from unfounded.tables.writers import output_path

_USUAL_MIN_JUDGED = 0.95
_LEAST_MIN_JUDGED = 0.5


class Gate:
    """Making one checks its flags, so that a mistake costs no run. With none of them, it is false and tests nothing."""

    def __init__(
        self,
        fail_if: Sequence[str] | None = None,
        baseline: str | None = None,
        min_judged: float | None = None,
        min_rows: int | None = None,
        junit: str | None = None,
    ) -> None:
        if min_judged is not None and not _LEAST_MIN_JUDGED <= min_judged <= 1:
            raise InputError(f"--min-judged is a share from {_LEAST_MIN_JUDGED} to 1, such as 0.9, not {min_judged:g}.")
        if min_rows is not None and min_rows < 1:
            raise InputError(f"--min-rows is a count of at least 1, not {min_rows}.")
        if baseline == "":
            raise InputError("--baseline is empty. Give it a run, or leave it out.")
        if junit is not None and not junit.lower().endswith(".xml"):
            raise InputError(f"--junit needs a name that ends in .xml, not {junit!r}.")
        self._is_wanted = bool(fail_if) or any(flag is not None for flag in (baseline, min_judged, min_rows, junit))
        self._conditions = [Condition.parse(text) for text in fail_if or ()]
        self._min_judged = _USUAL_MIN_JUDGED if min_judged is None else min_judged
        self._min_rows = min_rows
        self._junit = None if junit is None else output_path(junit)
        self._baselines = [] if baseline is None else open_runs(baseline)

    def __bool__(self) -> bool:
        return self._is_wanted

    @property
    def baseline_folder(self) -> Path | None:
        """One that holds the baseline's items."""
        return self._baselines[0].folder if self._baselines else None

    @contextmanager
    def watching(self, known: Known, folder: Path | None) -> Iterator[Path | None]:
        """Refuse what cannot work with this run, and give its folder: a temporary one, if only the gate needs one."""
        for condition in self._conditions:
            condition.benchmarks(known)
        for baseline in self._baselines:
            if folder is not None and _writes_to(folder, baseline):
                raise InputError(f"This run would replace its own baseline in {folder}. Give it another --out.")
            if not known.keys() & baseline.summary.benchmarks.keys():
                raise InputError(f"The baseline in {baseline.folder} has none of: {', '.join(known)}. Name another.")
        if folder is not None or not self:
            yield folder
        else:
            with TemporaryDirectory() as temporary:
                yield Path(temporary)

    def test(self, runs: Sequence[Run]) -> list[Check]:
        """Also writes the JUnit file."""
        found = [check for run in runs for check in self._checks(run)] if self else []
        if self._junit:
            write_file(self._junit, [junit_xml(found)])
        return found

    def _checks(self, run: Run) -> Iterator[Check]:
        for name in figures.without_averages(run.summary):
            if self._min_rows:
                yield checks.enough_rows(run, name, self._min_rows)
            yield checks.enough_judged(run, name, self._min_judged)
        known = {name: figures.measures(each) | each.measures for name, each in run.summary.benchmarks.items()}
        for condition in self._conditions:
            for name in condition.benchmarks(known):
                yield checks.within_limit(run, name, condition)
        if self._baselines:
            yield from checks.no_regression(run, self._baseline_of(run.summary.subject), self._min_judged)

    def _baseline_of(self, subject: str) -> Run:
        for baseline in self._baselines:
            if len(self._baselines) == 1 or baseline.summary.subject == subject:
                return baseline
        raise InputError(f"The baseline has several subjects, and none is {subject}. Name one subject's folder.")


def _writes_to(out: Path, run: Run) -> bool:
    """A bench run of several subjects writes to the folders inside its `out`."""
    out, folder = out.resolve(), run.folder.resolve()
    return out == folder or (out == folder.parent and (out / MANIFEST).is_file())
