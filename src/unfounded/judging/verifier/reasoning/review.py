"""Correct the verifier's findings on steps of reasoning, which it judged as if the source had to state them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from unfounded.judging.steps.cases import Case, build_cases
from unfounded.judging.steps.evidence import SourceIndex
from unfounded.judging.verifier.reasoning.step import Step
from unfounded.judging.verifier.verify import Finding, LocalVerifier
from unfounded.languages.rules.text import Piece
from unfounded.records import Claim, Span

_DOUBT_IF_PROVED, _DOUBT_IF_REFUTED = 0.02, 0.98  # set, not fitted: no labelled set marks steps
_EARLIER_STEPS = 4


async def review_steps(
    steps: Mapping[int, Step], findings: Sequence[Finding], verifier: LocalVerifier
) -> list[Finding]:
    reviewed = list(findings)
    for place, step in sorted(steps.items()):
        finding, earlier = reviewed[place], reviewed[:place]
        if step.label == "supported":
            doubts = [_DOUBT_IF_PROVED, *(other.scores.doubt for other in earlier if step.leans_on_steps)]
            if premises := step.premises and _part(finding.case, step.premises):
                finding = await verifier.examine(premises, len(findings))
                doubts.append(finding.scores.doubt)
            scores = finding.scores._replace(doubt=max(doubts))
        elif step.label:
            scores = finding.scores._replace(doubt=_DOUBT_IF_REFUTED, conflict=float(step.label == "contradicted"))
        else:
            scores = finding.scores
            sound = [other.case.statement.hypothesis for other in earlier if other.scores.doubt < verifier.threshold]
            grounds = [*sound[-_EARLIER_STEPS:], *filter(None, [step.working])]
            if grounds and scores.doubt >= verifier.threshold:
                second = await verifier.examine(_given(finding.case, grounds), len(findings))
                scores = second.scores if second.scores.doubt < verifier.threshold else scores
        reviewed[place] = replace(finding, scores=scores)
    return reviewed


def mark_steps(
    steps: Mapping[int, Step], claims: Sequence[Claim], spans: Sequence[Span]
) -> tuple[list[Claim], list[Span], dict[str, Any]]:
    """The claims with their reasons, the spans with their kinds, and where the reasoning first goes wrong.

    A conclusion that only carries on from a flagged claim is not itself marked as an error of reasoning.
    """
    marked, spans = list(claims), list(spans)
    flagged = [place for place, claim in enumerate(claims) if claim.label in ("contradicted", "unsupported")]
    first = min(flagged, default=None)
    for place, step in steps.items():
        claim = claims[place]
        start, end = claim.start + step.claim.start, claim.start + step.claim.end
        if step.reason and claim.label == step.label:
            marked[place] = claim.model_copy(update={"reason": step.reason})
        if step.label not in (None, "supported") and place in flagged:
            text = claim.text[step.claim.start : step.claim.end].rstrip(".。")
            spans = [span for span in spans if span.kind == "citation" or not claim.start <= span.start < claim.end]
            spans.append(Span(start=start, end=start + len(text), kind="reasoning", text=text))
        elif place == first:
            spans = [
                span.model_copy(update={"kind": "reasoning"})
                if span.start < end and start < span.end and span.kind != "citation"
                else span
                for span in spans
            ]
    if first is None or first > max(steps, default=-1):
        return marked, spans, {}
    return marked, spans, {"first_invalid_step": {"start": claims[first].start, "end": claims[first].end}}


def _part(case: Case, piece: Piece) -> Case | None:
    """The case of one part of a sentence."""
    statement = case.statement
    inside = range(statement.start + piece.start, statement.start + piece.end)
    places = [place for place, origin in enumerate(statement.origins) if origin is not None and origin in inside]
    if not any(statement.hypothesis[place].isalnum() for place in places):
        return None
    part = statement.framed("", ".", keep=slice(places[0], places[-1] + 1))
    return build_cases([part], case.source, case.question)[0]


def _given(case: Case, grounds: list[str]) -> Case:
    """The same case, with more to go on than its evidence."""
    source = SourceIndex([case.selection.premise, *grounds], case.source.language)
    return build_cases([case.statement], source, case.question)[0]
