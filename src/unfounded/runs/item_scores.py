"""A finished run's figures taken apart, item by item, which is what a paired test and an audit need."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from pydantic import ValidationError

from unfounded.benchmarks import BENCHMARKS
from unfounded.benchmarks.base import Benchmark, Judged
from unfounded.errors import InputError
from unfounded.report.summary import Result
from unfounded.runs.run import Run
from unfounded.stats.agreement import Indices, without_resampling
from unfounded.stats.paired import Terms

Key = tuple[str, str, int]  # an id, its prompt, and which occurrence of the two it is
Term = tuple[float, float]  # an item's part in a metric's numerator and denominator

_NO_TERM = (0.0, 0.0)
_JACKKNIFE_GROUPS = 100


class Scored:
    """The judged items of one benchmark in one run."""

    def __init__(self, run: Run, name: str) -> None:
        self.run, self.name, self.summary = run, name, run[name]
        self.results: dict[Key, Result] = {}
        seen: Counter[tuple[str, str]] = Counter()
        for result in run.iter_results():
            if result.benchmark == name:
                seen[result.id, result.prompt] += 1
                if result.verdict is not None:
                    self.results[result.id, result.prompt, seen[result.id, result.prompt]] = result
        if len(self.results) != self.summary.judged:
            raise InputError(
                f"The results in {run.folder} do not match its summary: {len(self.results):,} judged, against "
                f"{self.summary.judged:,}. Run the command that made it again."
            )

    @cached_property
    def benchmark(self) -> Benchmark[Any] | None:
        """None for a run over the user's own rows."""
        if self.run.summary.kind != "bench":
            return None
        try:
            return BENCHMARKS.load(self.name)(**self.summary.signature.get("settings") or {})
        except ValidationError as error:
            raise self._outdated() from error

    @cached_property
    def judged(self) -> dict[Key, Judged[Any]]:
        assert self.benchmark is not None
        read = self.benchmark.verdict_type.model_validate
        try:
            return {key: Judged(each, each.response or "", read(each.verdict)) for key, each in self.results.items()}
        except ValidationError as error:
            raise self._outdated() from error

    @cached_property
    def item_terms(self) -> dict[Key, Mapping[str, Term]]:
        """Each metric as it is for one item alone. One that is undefined there is left out."""
        if self.benchmark is None:
            return {key: _row_terms(each.verdict or {}) for key, each in self.results.items()}
        return {key: {name: (value, 1.0) for name, value in self._values([key]).items()} for key in self.results}

    def terms(self, metric: str, keys: Sequence[Key], units: Indices) -> Terms:
        """The items' terms, summed over each unit."""
        parts, wholes = np.array([self.item_terms[key].get(metric, _NO_TERM) for key in keys]).reshape(-1, 2).T
        return Terms(*(np.bincount(units, each).astype(np.float64) for each in (parts, wholes)))

    def adds_up(self, metric: str) -> bool:
        """Whether the items' terms give the run's own figure. Those of an AUC or a weighted mean do not."""
        pooled = self.terms(metric, list(self.results), np.arange(len(self.results))).value
        stored = self.summary.metrics[metric].value
        return pooled == stored if pooled is None or stored is None else math.isclose(pooled, stored, abs_tol=1e-3)

    def jackknifed(self, metrics: Sequence[str], keys: Sequence[Key], units: Indices) -> dict[str, Terms]:
        """Terms for figures that do not add up: how far each moves when a group of units is left out."""
        groups = units % _JACKKNIFE_GROUPS
        count = len(np.unique(groups))
        whole = self._values(keys)
        rests = [self._values(list(compress(keys, groups != group))) for group in range(count)]
        terms = {}
        for metric in metrics:
            if count and all(metric in each for each in (whole, *rests)):
                rest = np.array([each[metric] for each in rests])
                terms[metric] = Terms(whole[metric] + (count - 1) * (rest.mean() - rest), np.ones(count))
            else:
                terms[metric] = Terms(np.zeros(count), np.zeros(count))
        return terms

    def units(self, keys: Sequence[Key]) -> Indices:
        """A number for each item. Those that put one question in several ways go wrong together, and share one."""
        if self.benchmark is None:
            return np.arange(len(keys))
        numbers: dict[str, int] = {}
        questions = (str(self.results[key].details.get("question", self.results[key].prompt)) for key in keys)
        return np.array([numbers.setdefault(each, len(numbers)) for each in questions], dtype=np.intp)

    def _values(self, keys: Sequence[Key]) -> dict[str, float]:
        assert self.benchmark is not None
        with without_resampling():
            metrics = self.benchmark.metrics([self.judged[key] for key in keys])
        return {name: estimate.value for name, estimate in metrics.items() if estimate.value is not None}

    def _outdated(self) -> InputError:
        return InputError(f"{self.run.folder} was made by another version of {self.name}. Run its bench command again.")


def _row_terms(verdict: Mapping[str, Any]) -> dict[str, Term]:
    """Those of `check`, and the scores that `rag` gives a row."""
    outcome, labels = verdict.get("outcome"), [claim["label"] for claim in verdict.get("claims", [])]
    terms = {"refusal_rate": (float(outcome == "refused"), 1.0)}
    if outcome in ("hallucinated", "not flagged"):
        terms["hallucination_rate"] = (float(outcome == "hallucinated"), 1.0)
        terms["faithfulness"] = (labels.count("supported"), len(labels) - labels.count("no_claim"))
    return terms | {name: (score, 1.0) for name, score in verdict.get("scores", {}).items() if score is not None}
