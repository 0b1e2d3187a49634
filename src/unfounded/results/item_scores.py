"""A finished run's figures taken apart, item by item, which is what a paired test, a gate and an audit need."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from pydantic import ValidationError

from unfounded.benchmarks import BENCHMARKS
from unfounded.benchmarks.base import Benchmark, Judged
from unfounded.errors import InputError
from unfounded.results.records import Result
from unfounded.results.row_metrics import BY_KIND, Term
from unfounded.results.run import Run
from unfounded.stats.agreement import Indices, without_resampling
from unfounded.stats.paired import Terms

Key = tuple[str, str, int]  # an id, its normalised prompt, and which occurrence of the two it is

_NO_TERM = (0.0, 0.0)
_JACKKNIFE_GROUPS = 100
_TOLERANCE = 1e-3  # a row's scores are stored rounded


class ItemScores:
    """The judged items of one benchmark in one run."""

    def __init__(self, run: Run, name: str) -> None:
        self.run, self.name, self.summary = run, name, run[name]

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
    def results(self) -> dict[Key, Result]:
        results = {key: result for key, result in self.iter_rows() if result.verdict is not None}
        if len(results) != self.summary.judged:
            raise InputError(
                f"The results in {self.run.folder} do not match its summary: {len(results):,} judged, against "
                f"{self.summary.judged:,}. Run the command that made it again."
            )
        return results

    @cached_property
    def judged(self) -> dict[Key, Judged[Any]]:
        """With the benchmark's own type of verdict. A run over the user's rows has none."""
        return {key: self._judged(result) for key, result in self.results.items()} if self.benchmark else {}

    @cached_property
    def item_terms(self) -> dict[Key, Mapping[str, Term]]:
        """Each metric as it is for one item alone. One that is undefined there is left out."""
        return {key: self._terms_of(result) for key, result in self.results.items()}

    def iter_values(self, metric: str) -> Iterator[tuple[Key, Result, float]]:
        """The items that have a value of their own for the metric, without holding the run in memory."""
        for key, result in self.iter_rows():
            part, whole = _NO_TERM if result.verdict is None else self._terms_of(result).get(metric, _NO_TERM)
            if whole:
                yield key, result, part / whole

    def terms(self, metric: str, keys: Sequence[Key], units: Indices) -> Terms:
        """The items' terms, summed over each unit."""
        parts, wholes = (
            np.array([self.item_terms[key].get(metric, _NO_TERM) for key in keys], np.float64).reshape(-1, 2).T
        )
        return Terms(*(np.bincount(units, each).astype(np.float64) for each in (parts, wholes)))

    def adds_up(self, metric: str) -> bool:
        """Whether the items' terms give the run's own figure. Those of an AUC or a weighted mean do not."""
        pooled = self.terms(metric, list(self.results), np.arange(len(self.results))).value
        stored = self.summary.metrics[metric].value
        if pooled is None or stored is None:
            return pooled is None and stored is None
        return math.isclose(pooled, stored, abs_tol=_TOLERANCE)

    def jackknifed(self, metrics: Sequence[str], keys: Sequence[Key], units: Indices) -> dict[str, Terms]:
        """Terms for figures that do not add up: how far each moves when a group of units is left out."""
        groups = units % _JACKKNIFE_GROUPS
        count = len(np.unique(groups))
        judged = [self.judged[key] for key in keys]
        whole = self._metric_values(judged)
        rests = [self._metric_values(list(compress(judged, groups != group))) for group in range(count)]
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

    def iter_rows(self) -> Iterator[tuple[Key, Result]]:
        """Judged or not."""
        seen: Counter[tuple[str, str]] = Counter()
        for result in self.run.iter_results():
            if result.benchmark == self.name:
                name = result.id, normalised(result.prompt)
                seen[name] += 1
                yield (*name, seen[name]), result

    def _terms_of(self, result: Result) -> dict[str, Term]:
        if self.benchmark is None:
            return BY_KIND[self.run.summary.kind].terms(result.verdict or {})
        return {name: (value, 1.0) for name, value in self._metric_values([self._judged(result)]).items()}

    def _judged(self, result: Result) -> Judged[Any]:
        assert self.benchmark is not None
        try:
            return Judged(result, result.response or "", self.benchmark.verdict_type.model_validate(result.verdict))
        except ValidationError as error:
            raise self._outdated() from error

    def _metric_values(self, judged: Sequence[Judged[Any]]) -> dict[str, float]:
        assert self.benchmark is not None
        with without_resampling():
            metrics = self.benchmark.metrics(judged)
        return {name: estimate.value for name, estimate in metrics.items() if estimate.value is not None}

    def _outdated(self) -> InputError:
        return InputError(f"{self.run.folder} was made by another version of {self.name}. Run its bench command again.")


def normalised(text: str) -> str:
    """The same however its file was saved: with other line ends, or with accents and Hangul decomposed."""
    return " ".join(unicodedata.normalize("NFC", text).split())
