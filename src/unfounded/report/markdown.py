"""A run's figures as Markdown, short enough for a comment on a pull request."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from unfounded.benchmarks.base import Measure
from unfounded.records import Estimate
from unfounded.report import figures
from unfounded.report.findings import findings, unjudged_warning
from unfounded.report.page.cards import card, result_tone
from unfounded.report.summary import BenchmarkSummary, Result, RunSummary
from unfounded.terminal import printable

_EXAMPLES = 5
_QUOTED_CHARACTERS = 300
_MARKUP = re.compile(r"[\\`*_\[\]<>|#&~$]")


def render_markdown(run: RunSummary, results: Iterable[Result]) -> str:
    blocks = [f"## Hallucination report: {code(run.subject)}"]
    if warning := unjudged_warning(run):
        blocks.append(f"**{warning}**")
    for benchmark, summary in run.benchmarks.items():
        blocks += _benchmark(benchmark, summary)
    if examples := list(islice((each for each in results if result_tone(each) == "bad"), _EXAMPLES)):
        blocks += [f"### The first {figures.noun(run)}s that went wrong", "\n".join(map(_example, examples))]
    return "\n\n".join(blocks) + "\n"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [[*map(escaped, headings)], ["---"] * len(headings), *([*map(escaped, row)] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _one_line(text))


def code(text: str) -> str:
    """For a user's or a model's words. Outside a code span, a forge would still link addresses and notify @names."""
    line = _one_line(text) or "(empty)"
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def _benchmark(benchmark: str, summary: BenchmarkSummary) -> Iterator[str]:
    yield f"### {escaped(summary.title)}"
    if found := findings(benchmark, summary):
        yield " ".join(f"**{each.figure}** {escaped(each.words)} ({each.doubt})." for each in found)
    yield table(["Metric", "Value", "95% interval", "n", "Better", "Meaning"], _rows(summary))
    yield f"{escaped(figures.tally(summary))}. Signature: {code(figures.short_signature(summary))}"
    if notes := figures.caveats(summary):
        yield "\n".join(f"- {escaped(note)}" for note in notes)


def _rows(summary: BenchmarkSummary) -> Iterator[list[str]]:
    def row(estimate: Estimate, measure: Measure) -> list[str]:
        figure = [figures.value(estimate, measure), figures.interval(estimate, measure), f"{estimate.n:,}"]
        return [measure.label, *figure, measure.better or "", measure.meaning]

    return (row(*each) for each in figures.rows(summary))


def _example(result: Result) -> str:
    shown = card(result)
    parts = {
        "Asked": result.prompt,
        "Response": result.response,
        "Unfounded": " … ".join(piece.text for piece in shown.get("pieces", []) if piece.marked),
        "Expected": "; ".join(result.gold or []),
        "Reason": shown.get("reason"),
    }
    lines = [f"  - {name}: {code(_shortened(text))}" for name, text in parts.items() if text]
    return "\n".join([f"- {code(_shortened(result.id))}: {escaped(result.outcome)}", *lines])


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _shortened(text: str) -> str:
    half = _QUOTED_CHARACTERS // 2
    return text if len(text) <= _QUOTED_CHARACTERS else f"{text[:half]} … {text[-half:]}"
