"""Figures in words, the same on a terminal and in a page."""

import hashlib
import json
import math
from collections.abc import Collection, Iterable, Iterator, Mapping

from unfounded.benchmarks import AVERAGED_GROUPS
from unfounded.benchmarks.base import Measure, Metrics
from unfounded.languages.per_language import ALSO
from unfounded.records import Estimate
from unfounded.results.records import Audit, BenchmarkSummary, RunSummary
from unfounded.terminal import counted

TABLE_HEADINGS = ("Metric", "Value", "95% interval", "n", "Better")

_ROUGH_BELOW = 30  # labels of an audit
_SCALES = {"difficulty": "0 is hardest, 9 easiest"}
_RATE = Measure(label="", better=None)
_JUDGE_PRECISION = Measure(label="Judge's precision", better="higher", meaning="Its flags that your labels confirm.")
_JUDGE_RECALL = Measure(label="Judge's recall", better="higher", meaning="Faults in your labels that it flagged.")


def measures(summary: BenchmarkSummary) -> dict[str, Measure]:
    """How to show each metric, in order. One that the benchmark does not describe is shown as a plain number."""
    return _described(summary, summary.metrics)


def rows(summary: BenchmarkSummary) -> Iterator[tuple[Estimate, Measure]]:
    """The metrics. After an audit, each correction follows its raw figure, and the judge's own figures come last."""
    audit = summary.audit
    for name, measure in measures(summary).items():
        yield summary.metrics[name], measure
        if audit and name in audit.corrected:
            meaning = f"The same, corrected for the judge's errors by your {audit.labels:,} labels."
            meaning = f"{meaning} {audit_warning(audit)}".strip()
            label = f"{measure.label}, corrected"
            yield audit.corrected[name], measure.model_copy(update={"label": label, "meaning": meaning})
    if audit:
        yield from [(audit.precision, _JUDGE_PRECISION), (audit.recall, _JUDGE_RECALL)]


def audit_warning(audit: Audit) -> str:
    """To stand beside the corrected rate, wherever that is shown. It may be empty."""
    rough = f"With fewer than {_ROUGH_BELOW} labels, the correction is rough."
    biased = f"Rows passed over with no label: {audit.skipped:,}. If they were hard ones, the rate is biased."
    return " ".join([rough] * (audit.labels < _ROUGH_BELOW) + [biased] * bool(audit.skipped))


def risk(chance: float, is_flagged: bool | None) -> str:
    """One that is not flagged is rounded down, so that it never reads as the threshold."""
    return f"{chance if is_flagged else math.floor(round(chance * 100, 6)) / 100:.2f}"


def thresholds(judge: object) -> dict[str, float]:
    """From a detector's signature: the risk that it flags from, under "", and that of each language with another."""
    if not isinstance(judge, Mapping) or "threshold" not in judge:
        return {}
    others = {code: each["threshold"] for code, each in judge.get(ALSO, {}).items()}
    return {"": judge["threshold"]} | {code: own for code, own in others.items() if own != judge["threshold"]}


def columns(summary: BenchmarkSummary, facet: str) -> dict[str, Measure]:
    """The metrics that some group of a breakdown has a figure for."""
    groups = summary.breakdowns[facet].values()
    names = dict.fromkeys(name for group in groups for name, estimate in group.items() if estimate.n)
    return _described(summary, names)


def value(estimate: Estimate, measure: Measure) -> str:
    if estimate.value is None:
        return "undefined"
    return f"{estimate.value * 100:.1f}%" if measure.unit == "rate" else _number(estimate.value)


def interval(estimate: Estimate, measure: Measure) -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    if measure.unit == "rate":
        return f"{estimate.low * 100:.1f} to {estimate.high * 100:.1f}"
    return f"{_number(estimate.low)} to {_number(estimate.high)}"


def doubt(estimate: Estimate, measure: Measure) -> str:
    ends = interval(estimate, measure)
    return f"95% interval {ends}, n={estimate.n:,}" if ends else f"no interval, n={estimate.n:,}"


def in_full(estimate: Estimate, measure: Measure = _RATE) -> str:
    """Such as "25.0% (95% interval 11.2 to 46.9, n=20)"."""
    if estimate.value is None:
        return f"undefined (n={estimate.n:,})"
    return f"{value(estimate, measure)} ({doubt(estimate, measure)})"


def table_row(estimate: Estimate, measure: Measure) -> list[str]:
    """The cells under `TABLE_HEADINGS`."""
    return [
        measure.label,
        value(estimate, measure),
        interval(estimate, measure),
        f"{estimate.n:,}",
        measure.better or "",
    ]


def cell(estimate: Estimate | None, measure: Measure) -> str:
    """A figure with its interval and n, short enough for three to fit a terminal's line."""
    if estimate is None:
        return ""
    if estimate.value is None:
        return f"undefined n={estimate.n}"
    factor, sign = (100, "%") if measure.unit == "rate" else (1, "")
    show = _number if measure.unit == "number" else "{:.0f}".format
    ends = [show(end * factor) for end in (estimate.low, estimate.high) if end is not None]
    between = " to " if ends and ends[0].startswith("-") else "-"
    return " ".join(
        [show(estimate.value * factor) + sign, *([f"({between.join(ends)})"] if ends else []), f"n={estimate.n}"]
    )


def tally(summary: BenchmarkSummary) -> str:
    """What became of the items: the line that stands beside every table."""
    kinds = ", ".join(f"{kind} {count:,}" for kind, count in summary.error_kinds.items())
    source = "supplied" if summary.is_supplied else summary.items
    parts = [
        counted(summary.total, "row" if source == "own" else f"{source} item"),
        f"{summary.judged:,} judged",
        counted(summary.errors, "error") + (f" ({kinds})" if kinds else ""),
    ]
    if summary.pending:
        parts.append(f"{summary.pending:,} pending")
    if summary.skipped:
        parts.append(f"{sum(summary.skipped.values()):,} skipped")
    return ", ".join(parts)


def caveats(summary: BenchmarkSummary) -> list[str]:
    notes = [*summary.notes, *(f"Skipped ({count:,}): {reason}" for reason, count in summary.skipped.items())]
    if summary.truncated:
        notes.append(f"Responses that were cut off at the token limit, and judged all the same: {summary.truncated:,}.")
    return notes


def without_averages(run: RunSummary) -> dict[str, BenchmarkSummary]:
    """The benchmarks, without the averages that would count their items twice."""
    return {name: summary for name, summary in run.benchmarks.items() if name not in AVERAGED_GROUPS}


def caveat_titles(summaries: Iterable[BenchmarkSummary]) -> dict[str, list[str]]:
    """Each caveat once, with the titles of the benchmarks that it holds for."""
    titles: dict[str, list[str]] = {}
    for summary in summaries:
        for note in caveats(summary):
            titles.setdefault(note, []).append(summary.title)
    return titles


def shared_caveats(run: RunSummary) -> dict[str, list[str]]:
    """Those that hold for most of the run, and so belong beside its headline, each with its benchmarks' titles."""
    parts = without_averages(run).values()
    return {note: names for note, names in caveat_titles(parts).items() if len(names) > len(parts) / 2}


def noun(run: RunSummary) -> str:
    return "item" if run.kind == "bench" else "row"


def short_signature(summary: BenchmarkSummary) -> str:
    """What a reader checks first, in a line. The hash stands for all the rest."""
    signature = summary.signature
    judge = signature.get("judge")
    if isinstance(judge, dict):
        judge = next((judge[key] for key in ("name", "judge", "method") if isinstance(judge.get(key), str)), None)
    shown = {name: signature.get(name) for name in ("items", "language", "seed", "version")} | {"judge": judge}
    whole = hashlib.sha256(json.dumps(signature, sort_keys=True, default=str).encode()).hexdigest()[:8]
    return " | ".join([*(f"{name} {each}" for name, each in shown.items() if isinstance(each, str | int)), whole])


def facet_heading(summary: BenchmarkSummary, facet: str) -> str:
    if summary.items == "own":  # it is a column of the user's
        return f"By {facet}"
    return f"By {facet} ({_SCALES[facet]})" if facet in _SCALES else f"By {facet.replace('_', ' ')}"


def group_table(groups: Mapping[str, Metrics], shown: Mapping[str, Measure]) -> tuple[list[str], list[list[str]]]:
    """The headings and the rows of a breakdown."""
    lines = [[group, *(cell(own.get(name), shown[name]) for name in shown)] for group, own in groups.items()]
    return ["", *(measure.label for measure in shown.values())], lines


def _described(summary: BenchmarkSummary, names: Collection[str]) -> dict[str, Measure]:
    known = {name: measure for name, measure in summary.measures.items() if name in names}
    return known | {name: Measure(label=name, better=None, unit="number") for name in names if name not in known}


def _number(number: float) -> str:
    return f"{number:.3f}" if 0 < abs(number) < 1 else f"{number:.1f}"
