"""The figures of `validate`: pure functions of one observation for each row."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from unfounded.records import Estimate, Record
from unfounded.results.tally import Failures
from unfounded.stats import agreement as stats
from unfounded.stats.agreement import Flags, Floats, Indices

Metrics = dict[str, Estimate]

_ROWS_OF_EACH_CLASS_TO_SUGGEST = 5
_ROWS_OF_EACH_CLASS_TO_TRUST = 30


class Observation(NamedTuple):
    """`spans` and `overlap_spans` are this row's parts of span F1, for the method and for the baseline."""

    source: int
    truth: bool | None
    human_score: float | None
    risk: float
    flagged: bool
    overlap: float | None
    length: int
    spans: tuple[int, int] | None
    overlap_spans: tuple[int, int] | None
    has_gold_spans: bool


class Agreement(Record):
    """A metric that ends in `_tuned` was measured on rows that had no part in choosing their threshold."""

    format: int = 1
    signature: dict[str, Any]
    rows: dict[str, int]
    sources: int
    metrics: Metrics
    baselines: dict[str, Metrics]
    suggested_threshold: float | None
    notes: list[str]


def measure_agreement(
    observations: Sequence[Observation], counts: Counter[str], failures: Failures, signature: dict[str, Any]
) -> Agreement:
    sources = len({each.source for each in observations})
    notes = []
    if sources < min(stats.FOLDS, len(observations)):
        notes.append(
            f"Distinct sources: only {sources}. The intervals take rows as independent, and hold for these alone."
        )
        observations = [each._replace(source=number) for number, each in enumerate(observations)]
    labelled = [each for each in observations if each.truth is not None]
    truth = np.array([each.truth for each in labelled], dtype=np.bool_)
    rarer = int(min(truth.sum(), (~truth).sum()))
    can_tune = rarer >= _ROWS_OF_EACH_CLASS_TO_SUGGEST
    has_overlap = any(each.overlap is not None for each in observations)

    metrics = _as_set(labelled, truth) | _by_score(observations, "risk", tune=can_tune)
    metrics |= _span_f1(observations, "spans")
    baselines = {name: _by_score(observations, name, tune=can_tune) for name in ["overlap"] * has_overlap + ["length"]}
    for name in baselines if labelled else ():
        lead = stats.difference(*(stats.auc(truth, _column(labelled, each)) for each in ("risk", name)))
        baselines[name]["auc_lead"] = stats.estimate(lead, _clusters(labelled), bounds=(-1, 1), truth=truth)
    if has_overlap:
        baselines["overlap"] |= _span_f1(observations, "overlap_spans")

    tuned = "balanced_accuracy_tuned" in metrics
    return Agreement(
        signature=signature,
        rows={
            "total": counts.total() + len(failures),
            "measured": len(observations),
            "hallucinated": int(truth.sum()),
            "faithful": int((~truth).sum()),
            **{name: counts[name] for name in ("refused", "empty", "unlabelled")},
            "failed": len(failures),
        },
        sources=sources,
        metrics=metrics,
        baselines=baselines,
        suggested_threshold=stats.best_threshold(truth, _column(labelled, "risk")) if tuned else None,
        notes=[*notes, *(_caveats(rarer, tuned=tuned) if labelled else []), *failures.lines()],
    )


def _as_set(labelled: Sequence[Observation], truth: Flags) -> Metrics:
    """The method as it ran, at its own threshold."""
    if not labelled:
        return {}
    said, clusters = _column(labelled, "flagged") > 0, _clusters(labelled)
    statistics = {
        "balanced_accuracy": stats.balanced_accuracy(truth, said),
        "f1": stats.f1(truth, said),
        "precision": stats.precision(truth, said),
        "recall": stats.recall(truth, said),
    }
    metrics = {name: stats.estimate(statistic, clusters, truth=truth) for name, statistic in statistics.items()}
    calibration = stats.calibration_error(truth, _column(labelled, "risk"))
    return metrics | {"calibration_error": stats.estimate(calibration, clusters)}


def _by_score(observations: Sequence[Observation], score: str, *, tune: bool) -> Metrics:
    """What can be measured of any score that rises with the risk."""
    metrics = {}
    if labelled := [each for each in observations if each.truth is not None]:
        truth, scores, clusters = _column(labelled, "truth") > 0, _column(labelled, score), _clusters(labelled)
        metrics["auc"] = stats.estimate(stats.auc(truth, scores), clusters, truth=truth)
        if tune and (said := stats.held_out_verdicts(truth, scores, clusters)) is not None:
            for name, statistic in (("balanced_accuracy_tuned", stats.balanced_accuracy), ("f1_tuned", stats.f1)):
                metrics[name] = stats.estimate(statistic(truth, said), clusters, truth=truth)
    if rated := [each for each in observations if each.human_score is not None]:
        unfaithfulness, scores = -_column(rated, "human_score"), _column(rated, score)
        for name, correlation in (("spearman", stats.spearman), ("pearson", stats.pearson)):
            metrics[name] = stats.estimate(correlation(unfaithfulness, scores), _clusters(rated), bounds=(-1, 1))
    return metrics


def _span_f1(observations: Sequence[Observation], parts: str) -> Metrics:
    marked = [each for each in observations if each.spans is not None]
    if not any(each.has_gold_spans for each in marked):
        return {}
    shared, both = _column(marked, parts).T
    return {"span_f1": stats.estimate(stats.share(shared, both), _clusters(marked))}


def _caveats(rarer: int, *, tuned: bool) -> list[str]:
    if rarer == 0:
        return ["Every label is the same, so balanced accuracy and AUC are undefined. Label rows of both kinds."]
    if not tuned:
        return [
            f"No threshold is suggested: that needs {_ROWS_OF_EACH_CLASS_TO_SUGGEST} rows of each label, "
            "from several sources, with risks that differ."
        ]
    if rarer < _ROWS_OF_EACH_CLASS_TO_TRUST:
        return [f"The rarer label has only {rarer} rows, so the suggested threshold is rough."]
    return []


def _column(observations: Sequence[Observation], name: str) -> Floats:
    """A row with no source has no overlap: all its words are unseen."""
    values = [getattr(each, name) for each in observations]
    return np.array([1.0 if value is None else value for value in values], dtype=np.float64)


def _clusters(observations: Sequence[Observation]) -> Indices:
    return np.array([each.source for each in observations], dtype=np.intp)
