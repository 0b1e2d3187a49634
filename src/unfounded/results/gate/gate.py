"""A gate's flags: checked before the run, and turned into checks after it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from unfounded.errors import InputError
from unfounded.options import GateOptions
from unfounded.results import figures
from unfounded.results.gate import checks
from unfounded.results.gate.baseline import no_regression
from unfounded.results.gate.conditions import Condition, Known
from unfounded.results.records import Check
from unfounded.results.run import MANIFEST, Run, open_runs

_USUAL_MIN_JUDGED = 0.95
_LEAST_MIN_JUDGED = 0.5


class Gate:
    """Making one checks its flags, so that a mistake costs no run. With none of them, it is false and tests nothing."""

    def __init__(self, options: GateOptions) -> None:
        self.options = options
        baseline, min_judged, min_rows = options.baseline, options.min_judged, options.min_rows
        if min_judged is not None and not _LEAST_MIN_JUDGED <= min_judged <= 1:
            raise InputError(f"--min-judged is a share from {_LEAST_MIN_JUDGED} to 1, such as 0.9, not {min_judged:g}.")
        if min_rows is not None and min_rows < 1:
            raise InputError(f"--min-rows is a count of at least 1, not {min_rows}.")
        if baseline == "":
            raise InputError("--baseline is empty. Give it a run, or leave it out.")
        if options.max_new is not None and options.max_new < 0:
            raise InputError(f"--max-new is a count of at least 0, not {options.max_new}.")
        if options.max_new is not None and baseline is None:
            raise InputError("--max-new counts the rows that passed in an earlier run. Name that with --baseline.")
        self._conditions = [Condition.parse(text) for text in options.fail_if]
        self._min_judged = _USUAL_MIN_JUDGED if min_judged is None else min_judged
        self.baselines = [] if baseline is None else open_runs(baseline)

    def __bool__(self) -> bool:
        return self.options != GateOptions()

    @property
    def baseline_folder(self) -> Path | None:
        """One that holds the baseline's items."""
        return self.baselines[0].folder if self.baselines else None

    def require_fit(self, known: Known, folder: Path | None) -> None:
        """Refuse what cannot work with a run of these metrics, which is about to be written to `folder`."""
        for condition in self._conditions:
            condition.benchmarks(known)
        for baseline in self.baselines:
            if folder is not None and _writes_to(folder, baseline):
                raise InputError(f"This run would replace its own baseline in {folder}. Give it another --out.")
            if not known.keys() & baseline.summary.benchmarks.keys():
                raise InputError(f"The baseline in {baseline.folder} has none of: {', '.join(known)}. Name another.")

    def test(self, runs: Sequence[Run]) -> list[list[Check]]:
        """The checks of each run."""
        return [list(self._checks(run)) for run in runs]

    def _checks(self, run: Run) -> Iterator[Check]:
        for name in figures.without_averages(run.summary):
            if self.options.min_rows:
                yield checks.enough_rows(run, name, self.options.min_rows)
            yield checks.enough_judged(run, name, self._min_judged)
        known = {name: figures.measures(each) | each.measures for name, each in run.summary.benchmarks.items()}
        for condition in self._conditions:
            for name in condition.benchmarks(known):
                yield checks.within_limit(run, name, condition)
        if self.baselines:
            yield from no_regression(
                run, self._baseline_of(run.summary.subject), self._min_judged, self.options.max_new
            )

    def _baseline_of(self, subject: str) -> Run:
        for baseline in self.baselines:
            if len(self.baselines) == 1 or baseline.summary.subject == subject:
                return baseline
        raise InputError(f"The baseline has several subjects, and none is {subject}. Name one subject's folder.")


def _writes_to(out: Path, run: Run) -> bool:
    """A bench run of several subjects writes to the folders inside its `out`."""
    out, folder = out.resolve(), run.folder.resolve()
    return out == folder or (out == folder.parent and (out / MANIFEST).is_file())
