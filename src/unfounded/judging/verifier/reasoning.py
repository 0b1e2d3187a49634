"""Errors of reasoning: an equation that does not hold, and a conclusion that is the first thing to go wrong."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps.results import Fault
from unfounded.judging.steps.statement import Statement
from unfounded.judging.verifier.equations import find_equations, spelled
from unfounded.languages import Language
from unfounded.records import Claim, Span

_BARE = re.compile(r"(?:[\W\dx]|(?<=\\)[a-z]++)++")


def false_equations(statement: Statement, source: SourceIndex, question: str = "") -> Iterator[Fault]:
    """Only bare ones, since "2 adults + 2 children = $120" may be true. A slip that is quoted is not the response's."""
    language, text = source.language, statement.hypothesis
    quantities = [] if statement.is_fenced else language.quantities.find(text)
    for piece, truth in find_equations(text, quantities, language):
        if truth is None or not _BARE.fullmatch(piece.text) or "".join(piece.text.split()) in "".join(question.split()):
            continue
        own = [set(source.backers(each)) for each in quantities if piece.start <= each.start < piece.end]
        readings = (source.units[unit].reading for unit in set.intersection(*own))
        if not any(any(find_equations(each, language.quantities.find(each), language)) for each in readings):
            start, end = statement.start + piece.start, statement.start + piece.end
            span = Span(start=start, end=end, kind="reasoning", text=statement.text[piece.start : piece.end])
            yield Fault(span, f"This comes to {spelled(truth)}.")


def mark_conclusions(
    claims: Sequence[Claim], spans: Sequence[Span], language: Language
) -> tuple[list[Span], dict[str, Any]]:
    """The spans with their kinds, and where the reasoning first goes wrong.

    A conclusion that only carries on from a flagged claim is not itself marked as an error of reasoning.
    """
    first = next((claim for claim in claims if claim.label in ("contradicted", "unsupported")), None)
    if first is None or language.reasoning is None:
        return list(spans), {}
    starts = [language.reasoning.conclusion_start(claim.text) for claim in claims if claim.start >= first.start]
    concluded = range(0) if starts[0] is None else range(first.start + starts[0] + 1, first.end + 1)
    marked = [
        span.model_copy(update={"kind": "reasoning"}) if span.end in concluded and span.kind != "citation" else span
        for span in spans
    ]
    reasons = any(start is not None for start in starts) or any(span.kind == "reasoning" for span in marked)
    return marked, {"first_invalid_step": {"start": first.start, "end": first.end}} if reasons else {}
