"""A run's figures as Markdown, short enough for a comment on a pull request."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from unfounded.report.findings import findings, unjudged_warning
from unfounded.report.page.cards import card, result_tone
from unfounded.results import figures
from unfounded.results.records import BenchmarkSummary, Check, GateResult, Result, RunSummary
from unfounded.terminal import one_line

_EXAMPLES = 5
_QUOTED_CHARACTERS = 300
_MARKUP = re.compile(r"[\\`*_\[\]<>|#&~$]")


def render_markdown(run: RunSummary, results: Iterable[Result], gate: GateResult | None = None) -> str:
    blocks = [f"## Hallucination report: {code(run.subject)}"]
    if warning := unjudged_warning(run):
        blocks.append(f"**{warning}**")
    if gate:
        blocks += _gate(gate.checks)
    for benchmark, summary in run.benchmarks.items():
        blocks += _benchmark(benchmark, summary)
    if examples := list(islice((each for each in results if result_tone(each) == "bad"), _EXAMPLES)):
        blocks += [f"### The first {figures.noun(run)}s that went wrong", "\n".join(map(_example, examples))]
    return "\n\n".join(blocks) + "\n"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], *, quotes_first: bool = False) -> str:
    """`quotes_first` where each row opens with a user's words."""
    body = (
        [code(own).replace("|", r"\|") if quotes_first else escaped(own), *map(escaped, rest)] for own, *rest in rows
    )
    lines = [[*map(escaped, headings)], ["---"] * len(headings), *body]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def code(text: str) -> str:
    """For a user's or a model's words. Outside a code span, a forge would still link addresses and notify @names."""
    line = one_line(text) or "(empty)"
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def _gate(checks: Sequence[Check]) -> Iterator[str]:
    failed = sum(not check.passed for check in checks)
    yield f"### The gate failed: {failed} of {len(checks)} checks" if failed else "### The gate passed"
    lines = []
    for check in sorted(checks, key=lambda check: check.passed):
        words = escaped(f"{check.benchmark}: {check.name}: {check.message}")
        lines.append(f"- {'pass' if check.passed else '**FAIL**'} {words}")
        rows = check.details[: None if check.is_listing else _EXAMPLES]
        lines += [f"  - {code(one_line(row, _QUOTED_CHARACTERS))}" for row in rows]
    yield "\n".join(lines)


def _benchmark(benchmark: str, summary: BenchmarkSummary) -> Iterator[str]:
    yield f"### {escaped(summary.title)}"
    if found := findings(benchmark, summary):
        yield " ".join(
            f"**{each.figure}** {escaped(each.words)} ({each.doubt}). {each.warning}".strip() for each in found
        )
    rows = [[*figures.table_row(estimate, measure), measure.meaning] for estimate, measure in figures.rows(summary)]
    yield table([*figures.TABLE_HEADINGS, "Meaning"], rows)
    yield f"{escaped(figures.tally(summary))}. Signature: {code(figures.short_signature(summary))}"
    for facet, groups in summary.breakdowns.items() if summary.items == "own" else ():
        headings, lines = figures.group_table(groups, figures.columns(summary, facet))
        yield f"By {code(facet)}, with 95% intervals:"
        yield table(headings, lines, quotes_first=True)
    if notes := figures.caveats(summary):
        yield "\n".join(f"- {escaped(note)}" for note in notes)


def _evidence(claims: Iterable[Mapping[str, Any]]) -> Iterable[str]:
    """What the source says nearest to the claims at fault, each quotation once."""
    at_fault = (claim for claim in claims if claim["label"] in ("contradicted", "unsupported"))
    return dict.fromkeys(text for claim in at_fault for text, *_ in claim["evidence"])


def _example(result: Result) -> str:
    shown = card(result)
    parts = {
        "Asked": result.prompt,
        "Response": result.response,
        "Unfounded": " … ".join(piece.text for piece in shown.get("pieces", []) if piece.marked),
        "Evidence": " … ".join(_evidence(shown.get("claims", []))),
        "Expected": "; ".join(result.gold or []),
        "Reason": shown.get("reason"),
    }
    lines = [f"  - {name}: {code(one_line(text, _QUOTED_CHARACTERS))}" for name, text in parts.items() if text]
    return "\n".join([f"- {code(one_line(result.id, _QUOTED_CHARACTERS))}: {escaped(result.outcome)}", *lines])
