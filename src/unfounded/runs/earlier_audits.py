"""An audit outlives a rerun for as long as the results that it was made on stay the same."""

from contextlib import suppress
from pathlib import Path

from unfounded import progress
from unfounded.errors import InputError
from unfounded.results.records import BenchmarkSummary, Result, RunSummary
from unfounded.results.run import SUMMARY, Run, read_record
from unfounded.storage import fingerprint


class EarlierAudits:
    """Those of the run in `folder`, which is about to be replaced. `add` takes each new result."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._audited: dict[str, BenchmarkSummary] = {}
        self._differences: dict[str, int] = {}  # of the sums of the results' hashes, so 0 where they are the same
        with suppress(InputError):  # no run, or a damaged one
            run = Run(folder, read_record(folder / SUMMARY, RunSummary))
            self._audited = {name: each for name, each in run.summary.benchmarks.items() if each.audit}
            self._differences = dict.fromkeys(self._audited, 0)
            for result in run.iter_results() if self._audited else ():
                self.add(result, sign=-1)

    def add(self, result: Result, sign: int = 1) -> None:
        if result.benchmark in self._audited:
            fields = result.model_dump(mode="json", exclude={"details"})  # --by puts its groups there
            self._differences[result.benchmark] += sign * int(fingerprint(fields), 16)

    def kept_in(self, summary: RunSummary) -> RunSummary:
        benchmarks = dict(summary.benchmarks)
        for name, old in self._audited.items():
            new = benchmarks.get(name)
            # The figures are compared too, as a kill may have left newer results beside the old summary.
            if new and not self._differences[name] and new.metrics.items() <= old.metrics.items():
                # An audit of claims has added a metric of its own.
                kept = {"audit": old.audit, "metrics": old.metrics, "measures": old.measures | new.measures}
                benchmarks[name] = new.model_copy(update=kept)
            else:
                progress.note(
                    f"The results of {name} in {self._folder} have changed, so their audit is dropped. "
                    "Give audit the labels again, or draw a new sheet if it refuses them."
                )
        return summary.model_copy(update={"benchmarks": benchmarks})
