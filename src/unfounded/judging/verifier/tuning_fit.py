"""Fitting a `Tuning`: penalised logistic regression on the sentences' features, from labels on whole responses."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from unfounded.records import Estimate
from unfounded.stats import agreement as stats
from unfounded.stats.agreement import Flags, Floats, Indices

_COMPONENTS = 96
_SENTENCES_FOR_COMPONENTS = 1500
_PENALTIES = (1e6, 10.0, 3.0, 1.0, 0.3, 0.1)  # the first only recalibrates
_OWN_PENALTIES = (0.1, 10.0)  # on the shift, and on the change of slope
_STEPS = 12
_LEAST_GAIN = 0.01
# What the low ends of the held-out figures must pass. With 0.5 for both, shuffled labels would now and then.
_BETTER_THAN_CHANCE = {"balanced_accuracy": 0.5, "auc": 0.58}


class Example(NamedTuple):
    """A labelled row, as the shipped weights read it.

    Attributes:
        risk: The shipped weights'. It stays as it is where there are no sentences, as when a rule has decided the row.
        log_odds: For each sentence, that it is unfounded.
        inputs: For each sentence. They are zero for one that claims nothing, which is never corrected.
        replies: The reply of the conversation that each sentence is in.
        marked: Whether the labels mark each sentence, where they have spans.
    """

    source: int
    truth: bool
    risk: float
    log_odds: Sequence[float] = ()
    inputs: Sequence[NDArray[np.float32]] = ()
    replies: Sequence[int] = ()
    marked: Sequence[bool] = ()


class Fit(NamedTuple):
    """`weights` is empty, and `threshold` the shipped one, unless the held-out `figures` are better than before."""

    weights: list[float]
    threshold: float
    figures: dict[str, dict[str, Estimate]]


def fit(examples: Sequence[Example], power: float, threshold: float) -> Fit:
    """`power` is the tagger's, for combining doubts. Each figure is of sources that had no part in any choice."""
    truth, sources, before = (
        np.array([getattr(each, name) for each in examples]) for name in ("truth", "source", "risk")
    )
    model, folds = _Model(examples, power), stats.folds_of(truth, sources)
    after, said = before.copy(), np.zeros_like(truth)
    for fold in np.unique(folds):
        held = folds == fold
        after[held] = model.risks(model.best(~held))[held]
        said[held] = after[held] >= _threshold(truth[~held])
    moved = stats.held_out_verdicts(truth, before, sources)
    was = before >= threshold
    figures = {
        name: {
            "balanced_accuracy": stats.estimate(stats.balanced_accuracy(truth, flags), sources, truth=truth),
            "auc": stats.estimate(stats.auc(truth, risks), sources, truth=truth),
            "calibration_error": stats.estimate(stats.calibration_error(truth, risks), sources),
        }
        for name, flags, risks in [
            ("before", was, before),
            ("threshold", was if moved is None else moved, before),
            ("after", said, after),
        ]
    }
    gain = stats.difference(stats.balanced_accuracy(truth, said), stats.balanced_accuracy(truth, was))
    figures["gain"] = {"balanced_accuracy": stats.estimate(gain, sources, bounds=(-1, 1), truth=truth)}
    # Where labels tell nothing, any change beats the shipped weights half the time. It must also beat chance.
    is_better = (
        gain(np.ones(len(truth))) >= _LEAST_GAIN
        and _loss(truth, after) < _loss(truth, before)
        and all((figures["after"][name].low or 0) > least for name, least in _BETTER_THAN_CHANCE.items())
    )
    if not is_better:
        return Fit([], threshold, figures)
    weights = model.basis @ model.best(np.ones_like(truth))
    return Fit([float(f"{each:.5g}") for each in weights], _threshold(truth), figures)


def risks_of(examples: Sequence[Example], weights: Sequence[float], power: float) -> Floats:
    """What `check` gives these rows with `weights`."""

    def risk(example: Example) -> float:
        log_odds = example.log_odds + np.array(example.inputs) @ np.array(weights)
        return float(_pooled(log_odds, np.array(example.replies), power)[0].max())

    return np.array([risk(each) if weights and len(each.inputs) else each.risk for each in examples])


class _Model:
    """Its parameters weigh the principal components of the inputs, to which `basis` leads.

    A bag is some sentences with one label: a row's, and where it has spans, each of those alone too.
    """

    def __init__(self, examples: Sequence[Example], power: float) -> None:
        self._power = power
        self._truth = np.array([each.truth for each in examples])
        self._sources = np.array([each.source for each in examples])
        self._fixed = np.array([each.risk for each in examples])
        inputs = np.array([own for each in examples for own in each.inputs])
        self.basis = _basis(inputs[inputs[:, 0] > 0])
        self._inputs = (inputs @ self.basis.astype(np.float32)).astype(np.float64)
        self._log_odds = np.array([own for each in examples for own in each.log_odds])
        replies = [(row, reply) for row, each in enumerate(examples) for reply in each.replies]
        pairs, self._replies = np.unique(replies, axis=0, return_inverse=True)
        self._replies, self._rows_of_replies = self._replies.ravel(), pairs[:, 0]
        bags: list[tuple[int, bool, float, range]] = []
        first = 0
        for row, each in enumerate(examples):
            own = range(first, first := first + len(each.inputs))
            bags += [(row, each.truth, 1.0, own)] if own else []
            if len(each.marked) > 1:
                bags += [(row, each.marked[at], 1 / len(own), own[at : at + 1]) for at in range(len(own))]
        self._bag_rows, self._labels, self._shares = (np.array([bag[at] for bag in bags]) for at in range(3))
        self._members = np.array([sentence for bag in bags for sentence in bag[3]])
        self._bags = np.repeat(np.arange(len(bags)), [len(bag[3]) for bag in bags])

    def risks(self, parameters: Floats) -> Floats:
        """For each row."""
        risks = self._fixed.copy()
        risks[self._rows_of_replies] = 0
        of_replies, _ = _pooled(self._log_odds + self._inputs @ parameters, self._replies, self._power)
        np.maximum.at(risks, self._rows_of_replies, of_replies)
        return risks

    def best(self, rows: Flags) -> Floats:
        """Fitted on these rows, with the penalty that cross-validation within them prefers."""
        folds = np.full(len(rows), -1)
        folds[rows] = stats.folds_of(self._truth[rows], self._sources[rows])

        def loss(penalty: float) -> float:
            held_out = self._fixed.copy()
            for fold in np.unique(folds[rows]):
                held_out[folds == fold] = self.risks(self._fitted(rows & (folds != fold), penalty))[folds == fold]
            return _loss(self._truth[rows], held_out[rows])

        return self._fitted(rows, min(_PENALTIES, key=loss))

    def _fitted(self, rows: Flags, penalty: float) -> Floats:
        """By Fisher scoring, with no step so long that it could overshoot."""
        inputs, log_odds = self._inputs[self._members], self._log_odds[self._members]
        starts = np.flatnonzero(np.diff(self._bags, prepend=-1))
        shares = self._shares * rows[self._bag_rows]
        penalties = np.array([*_OWN_PENALTIES, *[penalty] * (inputs.shape[1] - len(_OWN_PENALTIES))])
        parameters = np.zeros(len(penalties))
        for _ in range(_STEPS):
            risks, slopes = _pooled(log_odds + inputs @ parameters, self._bags, self._power)
            gradients = np.add.reduceat(inputs * slopes[:, None], starts)
            curvature = gradients.T @ (gradients * (shares * risks * (1 - risks))[:, None]) + np.diag(penalties)
            step = np.linalg.solve(curvature, gradients.T @ (shares * (self._labels - risks)) - penalties * parameters)
            length = float(np.sqrt(np.mean((inputs @ step) ** 2)))
            parameters += step / max(length, 1)
            if length < 0.02:
                break
        return parameters


def _basis(inputs: NDArray[np.float32]) -> Floats:
    """[input, parameter]: the first two inputs as they are, then the standardised features' leading components."""
    sample = inputs[:: -(-len(inputs) // _SENTENCES_FOR_COMPONENTS), 2:].astype(np.float64)
    mean, spread = sample.mean(0), sample.std(0)
    spread = (spread + 0.1 * np.median(spread) + 1e-6) * np.sqrt(sample.shape[1])  # a quiet feature must not blow up
    sample = (sample - mean) / spread
    variances, vectors = (each[..., -_COMPONENTS:] for each in np.linalg.eigh(sample @ sample.T))
    is_real = variances > 1e-6
    directions = sample.T @ (vectors[:, is_real] / np.sqrt(variances[is_real])) / spread[:, None]
    basis = np.zeros((inputs.shape[1], 2 + directions.shape[1]))
    basis[:2, :2], basis[0, 2:], basis[2:, 2:] = np.eye(2), -mean @ directions, directions
    return basis


def _pooled(log_odds: Floats, bags: Indices, power: float) -> tuple[Floats, Floats]:
    """Each bag's risk, as `tagger.combined` has it, and the slope of that risk's log-odds in each sentence's."""
    hazards = np.maximum(np.logaddexp(0, log_odds), 1e-12)
    totals = np.maximum(np.bincount(bags, hazards**power) ** (1 / power), 1e-12)
    risks = -np.expm1(-totals)
    return risks, (hazards / totals[bags]) ** (power - 1) * -np.expm1(-hazards) / risks[bags]


def _threshold(truth: Flags) -> float:
    """For calibrated risks, this cut has the best balanced accuracy."""
    return round(float(truth.mean()), 3)


def _loss(truth: Flags, risks: NDArray[Any]) -> float:
    return float(-np.log(np.maximum(np.where(truth, risks, 1 - risks), 1e-3)).mean())
