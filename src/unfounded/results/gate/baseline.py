"""`--baseline` and `--max-new`: whether a run is worse than an earlier one, on the rows that both have."""

from collections.abc import Iterator
from functools import cached_property

from unfounded.benchmarks.base import Measure
from unfounded.records import Estimate
from unfounded.results import figures
from unfounded.results.compare import (
    default_metrics,
    is_unread,
    paired_terms,
    row_name,
    shared_benchmarks,
    signature_warnings,
)
from unfounded.results.gate.checks import check, due, empty, outcomes, quoted
from unfounded.results.item_scores import ItemScores, Key, normalised
from unfounded.results.records import Check
from unfounded.results.run import Run
from unfounded.stats.paired import Terms, chance_of_rise
from unfounded.terminal import counted

_FALSE_ALARMS = 0.05
_LEAST_SHARE_IN_BASELINE = 0.5  # of a run's rows: a baseline that has fewer vouches for too little
_BEST = {"rate": 1, "score": 100}


def no_regression(run: Run, baseline: Run, min_judged: float, max_new: int | None) -> Iterator[Check]:
    runs = {"this run": run, "the baseline": baseline}
    pairs = {name: _Pair(run, baseline, name) for name in shared_benchmarks(runs)}
    for name in pairs:
        list(signature_warnings(runs, name, any_rows=True))  # raises if they are not comparable
    # The headlines share one allowance of false alarms and the other figures another, so as not to blunt the first.
    others = sum(len(pair.metrics[1:]) for pair in pairs.values())
    title = f"at least {100 * min_judged:g}% judged in the baseline too"
    for name in figures.without_averages(run.summary):
        if (pair := pairs.get(name)) is None:
            yield check(run, name, title, False, "the baseline does not have this benchmark")
            continue
        yield pair.enough_shared(title, min_judged)
        terms = paired_terms({"now": pair.now, "before": pair.before}, pair.metrics, pair.keys)
        for metric, both in terms.items():
            level = _FALSE_ALARMS / (len(pairs) if metric == pair.metrics[0] else others)
            yield pair.not_worse(metric, both["now"], both["before"], level)
        yield pair.few_new(max_new)


class _Pair:
    """One benchmark in a run and in its baseline."""

    def __init__(self, run: Run, baseline: Run, name: str) -> None:
        self.now, self.before = ItemScores(run, name), ItemScores(baseline, name)
        self._run, self._name = run, name
        self._measures = figures.measures(run[name])
        known = [metric for metric in self._measures if metric in baseline[name].metrics]
        tested = default_metrics([run[name], baseline[name]], known) if known else []
        self.metrics = [metric for metric in tested if self._measures[metric].better]

    @cached_property
    def keys(self) -> list[Key]:
        """The rows that both have judged."""
        added, _ = self._added_and_dropped
        return [key for key in self.now.results if key in self.before.results and key not in added]

    @cached_property
    def _added_and_dropped(self) -> tuple[dict[Key, None], dict[Key, None]]:
        ours, theirs = (
            {
                key: hash(tuple(map(normalised, row.passages or ())))
                for key, row in each.iter_rows()
                if not is_unread(row)
            }
            for each in (self.now, self.before)
        )
        shared = ours.keys() & theirs.keys()
        if self.now.summary.total != self.before.summary.total:
            # An id may be no more than a place in the file, which has shifted. With no question, the source must tell.
            shared = {key for key in shared if key[1] or ours[key] == theirs[key]}
        added, dropped = (dict.fromkeys(key for key in keys if key not in shared) for keys in (ours, theirs))
        return added, dropped

    def enough_shared(self, title: str, min_judged: float) -> Check:
        before = self.before.summary
        paired, expected = min(len(self.keys), before.judged - empty(before)), due(before)
        covers_run = paired >= _LEAST_SHARE_IN_BASELINE * due(self.now.summary)
        passed = expected > 0 and paired / expected >= min_judged and covers_run
        changes = dict(zip(("added", "dropped"), self._added_and_dropped, strict=True))
        parts = [
            f"{paired:,} of {expected:,} judged in both",
            *(f"{counted(len(keys), 'row')} {how}" for how, keys in changes.items() if keys),
            *([] if covers_run else ["which is under half of this run"]),
        ]
        rows = [
            f"{how}: {', '.join(row_name(*key[:2]) for key in list(keys)[:20])}"
            for how, keys in changes.items()
            if keys
        ]
        return check(self._run, self._name, title, passed, ", ".join(parts), rows)

    def not_worse(self, metric: str, now: Terms, before: Terms, level: float) -> Check:
        title, measure = f"{metric} not significantly worse than the baseline", self._measures[metric]
        if now.value is None or before.value is None:
            return self._undefined(metric, title)
        sign = 1 if measure.better == "lower" else -1
        is_downhill = sign * (now.value - before.value) > 0
        chance = chance_of_rise(now, before) if now.value > before.value else chance_of_rise(before, now)
        finding = "cannot tell" if chance > level else "worse" if is_downhill else "better"
        doubt = f"n={len(self.keys):,}, one-sided p" + ("<0.001" if chance < 0.001 else f"={chance:.3f}")
        message = f"{finding}: the change is {_change(before.value, now.value, measure)} ({doubt})"
        rows = self._worse_rows(metric, sign) if finding == "worse" else ()
        return check(self._run, self._name, title, finding != "worse", message, rows)

    def few_new(self, most: int | None) -> Check:
        """Without a limit it passes, and only lists them."""
        noun = figures.noun(self._run.summary)
        flags = {key: (self._is_flagged(self.before, key), self._is_flagged(self.now, key)) for key in self.keys}
        new = [self.now.results[key] for key, (was, now) in flags.items() if now and not was]
        title = f"newly flagged {noun}s" if most is None else f"at most {counted(most, f'newly flagged {noun}')}"
        if all(now is None for _, now in flags.values()):
            return check(self._run, self._name, title, most is None, f"no {noun} of both runs could be flagged")
        rows = (f"{result.id}: {quoted(result)}" for result in new)
        passed = most is None or len(new) <= most
        found = check(self._run, self._name, title, passed, f"{len(new):,} of {len(self.keys):,}", rows)
        return found.model_copy(update={"is_listing": True})

    def _is_flagged(self, scores: ItemScores, key: Key) -> bool | None:
        """Whether it counts against the hallucination rate, or without one, against its first rate or score."""
        terms = scores.item_terms[key]
        for metric in ["hallucination_rate"] if "hallucination_rate" in self._measures else self._measures:
            measure, (part, whole) = self._measures[metric], terms.get(metric, (0, 0))
            if whole and measure.better and measure.unit in _BEST:
                return part / whole > 0 if measure.better == "lower" else part / whole < _BEST[measure.unit]
        return None

    def _undefined(self, metric: str, title: str) -> Check:
        now, before = self.now.summary, self.before.summary
        has_now, had_before = (each.metrics[metric].value is not None for each in (now, before))
        if not has_now and not had_before:  # such as a figure that needs gold answers
            return check(self._run, self._name, title, True, "undefined in both runs")
        if has_now and had_before:
            place = "on the rows that both runs judged"
        else:
            place = f"in the baseline{outcomes(before)}" if has_now else f"in this run{outcomes(now)}"
        return check(self._run, self._name, title, False, f"it is undefined {place}, so it cannot pass")

    def _worse_rows(self, metric: str, sign: int) -> Iterator[str]:
        for key in self.keys:
            terms = (each.item_terms[key].get(metric, (0, 0)) for each in (self.before, self.now))
            values = [part / whole for part, whole in terms if whole]
            if len(values) == 2 and sign * (values[1] - values[0]) > 0:
                result = self.now.results[key]
                yield f"{result.id}: was {values[0]:.3g}, is {values[1]:.3g}: {quoted(result)}"


def _change(before: float, now: float, measure: Measure) -> str:
    """Rates and scores differ by points."""
    gap = (now - before) * (100 if measure.unit == "rate" else 1)
    start, end = (figures.value(Estimate(value=each, low=None, high=None, n=0), measure) for each in (before, now))
    return (
        f"{gap:+.3f}, from {start} to {end}"
        if measure.unit == "number"
        else f"{gap:+.1f} points, from {start} to {end}"
    )
