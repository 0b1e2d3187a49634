"""What became of a run's items, counted as they pass."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from unfounded.records import Failure
from unfounded.results.records import Result

_FAILURES_SHOWN = 5


@dataclass
class Failures:
    kinds: Counter[str] = field(default_factory=Counter)
    first: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return self.kinds.total()

    def add(self, failure: Failure) -> None:
        self.kinds[failure.kind] += 1
        if len(self.first) < _FAILURES_SHOWN and failure.message not in self.first:
            self.first.append(failure.message)

    def lines(self) -> list[str]:
        if not self:
            return []
        kinds = ", ".join(f"{kind} {count:,}" for kind, count in self.kinds.most_common())
        return [f"Failed rows are in no figure ({kinds}):", *(f"  {message}" for message in self.first)]


class Tally:
    """The counts that stand beside every figure. A subclass keeps what its own metrics need."""

    def __init__(self) -> None:
        self.total = 0
        self.outcomes: Counter[str] = Counter()  # of the judged
        self.failures = Failures()
        self._skipped: Counter[str] = Counter()
        self._truncated = 0

    def add(self, result: Result) -> None:
        self.total += 1
        if result.verdict is not None:
            self.outcomes[result.outcome] += 1
            self._truncated += result.truncated
        elif result.error:
            self.failures.add(result.error)
        elif result.skipped is not None:
            self._skipped[result.skipped] += 1

    def counts(self) -> dict[str, Any]:
        """As fields of a `BenchmarkSummary`."""
        judged, errors = self.outcomes.total(), len(self.failures)
        by_name = {"outcomes": self.outcomes, "error_kinds": self.failures.kinds, "skipped": self._skipped}
        return {
            "total": self.total,
            "judged": judged,
            "errors": errors,
            "pending": self.total - judged - errors - self._skipped.total(),
            "truncated": self._truncated,
            **{name: dict(sorted(counts.items())) for name, counts in by_name.items()},
        }
