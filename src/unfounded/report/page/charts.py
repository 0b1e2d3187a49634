"""Where the marks of a chart go. Every position is a percentage of its axis."""

from typing import NamedTuple

from unfounded.benchmarks.base import Measure
from unfounded.records import Estimate
from unfounded.report.page.published import Published
from unfounded.results import figures
from unfounded.results.records import BenchmarkSummary

# Across: how often the subject declines. Up: how it does when it answers.
_TRADE_OFFS = (
    ("false_refusal_rate", "hallucination_rate"),
    ("false_refusal_rate", "precision"),
    ("control_refusal_rate", "false_acceptance_rate"),
    ("answer_rate", "hallucination_rate"),
    ("response_rate", "factscore"),
    ("not_attempted_rate", "incorrect_rate"),
)
_LABEL_HEIGHT, _LABEL_WIDTH = 6.5, 36


class Whisker(NamedTuple):
    at: float
    low: float
    high: float


class Landmark(NamedTuple):
    """A published model. Its name stands at `label_y`, clear of the others."""

    name: str
    x: float
    y: float
    label_y: float


class TradeOff(NamedTuple):
    across: str
    up: str
    x: Whisker
    y: Whisker
    landmarks: list[Landmark]


def whisker(estimate: Estimate | None, measure: Measure | None = None) -> Whisker | None:
    """None for what is undefined, for a count, which has no full scale, and for a figure that may be negative."""
    if estimate is None or estimate.value is None:
        return None
    ends = [estimate.value if end is None else end for end in (estimate.value, estimate.low, estimate.high)]
    if measure and measure.unit == "number" and (measure.better is None or min(ends) < 0 or max(ends) > 1):
        return None
    if measure and measure.is_signed:
        return None
    factor = 1 if measure and measure.unit == "score" else 100
    return Whisker(*(round(min(max(end * factor, 0), 100), 2) for end in ends))


def trade_off(summary: BenchmarkSummary, context: Published | None) -> TradeOff | None:
    measures = figures.measures(summary)
    for across, up in _TRADE_OFFS:
        x, y = (whisker(summary.metrics.get(name), measures.get(name)) for name in (across, up))
        if x and y:
            return TradeOff(across, up, x, y, _landmarks(context, across, up) if context else [])
    return None


def _landmarks(context: Published, across: str, up: str) -> list[Landmark]:
    xs, ys = context.column(across), context.column(up)
    marks: list[Landmark] = []
    for name in sorted(ys.keys() & xs.keys(), key=lambda name: (ys[name], name)):
        below = [mark.label_y for mark in marks if abs(mark.x - xs[name]) < _LABEL_WIDTH]
        marks.append(Landmark(name, xs[name], ys[name], max([ys[name], *(each + _LABEL_HEIGHT for each in below)])))
    return marks
