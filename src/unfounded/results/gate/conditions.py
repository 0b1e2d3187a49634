"""The conditions of `--fail-if`."""

import operator
import re
from collections.abc import Mapping
from typing import NamedTuple

from unfounded.benchmarks.base import Measure
from unfounded.errors import InputError
from unfounded.records import Estimate

Known = Mapping[str, Mapping[str, Measure]]  # benchmark, then metric

_OPERATORS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
# The benchmark is matched lazily, so that "precision.low" is a metric and an end of its interval.
_FORM = re.compile(
    r"(?:(?P<benchmark>[\w-]+)\.)??(?P<metric>\w+)(?:\.(?P<end>low|high))?"
    r"\s*(?P<sign>[<>]=?)\s*(?P<number>-?(?:\d+\.?\d*|\.\d+))\s*(?P<percent>%)?"
)
_TOPS = {"rate": 1, "score": 100}


class Condition(NamedTuple):
    """`[BENCHMARK.]METRIC[.low|.high] > NUMBER`. With no benchmark, it holds for each that has the metric."""

    text: str
    benchmark: str | None
    metric: str
    end: str
    sign: str
    limit: float
    is_percent: bool

    @classmethod
    def parse(cls, text: str) -> "Condition":
        text = text.strip()
        if not (parts := _FORM.fullmatch(text)):
            raise InputError(
                f"--fail-if cannot read {text!r}. Write one condition, such as 'hallucination_rate>0.05', "
                "in quotes so that the shell keeps the > sign."
            )
        # Dividing by 100 would put a limit such as 1.1% a hair off the rate that equals it.
        limit = float(f"{parts['number']}e-2" if parts["percent"] else parts["number"])
        end = parts["end"] or "value"
        return cls(text, parts["benchmark"], parts["metric"], end, parts["sign"], limit, bool(parts["percent"]))

    def benchmarks(self, known: Known) -> list[str]:
        """Those that it applies to. A condition that could never fail is refused."""
        if self.benchmark is not None and self.benchmark not in known:
            raise InputError(f"--fail-if names {self.benchmark!r}, and this run has only: {', '.join(known)}.")
        scope = {name: measures for name, measures in known.items() if self.benchmark in (None, name)}
        if not (names := [name for name, measures in scope.items() if self.metric in measures]):
            choices = ", ".join(dict.fromkeys(metric for measures in scope.values() for metric in measures))
            raise InputError(
                f"--fail-if names {self.metric!r}, and there is no such metric here. Choose from: {choices}."
            )
        for name in names:
            self._require_in_range(known[name][self.metric])
        return names

    def is_met(self, estimate: Estimate) -> bool | None:
        """None where the figure is undefined."""
        value = getattr(estimate, self.end)
        return None if value is None else self.holds_for(value)

    def holds_for(self, value: float) -> bool:
        return bool(_OPERATORS[self.sign](round(value, 12), self.limit))

    def _require_in_range(self, measure: Measure) -> None:
        if self.is_percent and measure.unit != "rate":
            raise InputError(f"--fail-if {self.text!r}: {self.metric} is not a rate. Leave out the % sign.")
        top = _TOPS.get(measure.unit)
        bottom = -top if top and measure.is_signed else 0
        if top is not None and self.holds_for(bottom) == self.holds_for(top):
            example = " For five percent, write 0.05 or 5%." if measure.unit == "rate" else ""
            outcome = "always" if self.holds_for(bottom) else "never"
            raise InputError(
                f"--fail-if {self.text!r} would {outcome} fail: {self.metric} is from {bottom} to {top}.{example}"
            )
