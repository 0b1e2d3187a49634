"""What `qa` and `arcs` share: each tests a statement in small parts, and blames the words of the parts that fail."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from unfounded.claims.cases import Case, open_cases
from unfounded.claims.evidence import SourceIndex
from unfounded.claims.overlap import mark_words
from unfounded.claims.spans import narrow
from unfounded.claims.split import Statement, split_response
from unfounded.claims.verify import least_flagged
from unfounded.detectors import results
from unfounded.languages import Language
from unfounded.languages.rules.text import Piece
from unfounded.records import CheckResult, Label, Row, Span

DIGITS = 4


class Probe(NamedTuple):
    """One test of a statement.

    Attributes:
        blamed: The words of the hypothesis that are wrong if it fails.
        fault: The statement's label if this is its worst probe, and fails.
        description: A line for the claim's `reason`.
        fields: Its entry in the row's `details`.
    """

    blamed: Sequence[Piece]
    doubt: float
    fault: Label
    description: str
    fields: dict[str, Any]


def prepare(row: Row, language: Language) -> tuple[list[Statement], list[Case]]:
    """Blocks."""
    statements = split_response(row.response, row.question, language)
    return statements, open_cases(statements, SourceIndex(row.passages, language), row.question)


def worst_doubts(probes: Sequence[Sequence[Probe]]) -> list[float]:
    return [max(probe.doubt for probe in own) for own in probes if own]


def conclude(
    row: Row,
    statements: Sequence[Statement],
    probed: Sequence[tuple[Case, Sequence[Probe]]],
    *,
    risk: float,
    threshold: float,
    listed_as: str,
    describe_passed: bool,
) -> CheckResult:
    """Blocks. A statement that has no probe makes no claim."""
    risk = round(risk, DIGITS)
    least = least_flagged(worst_doubts([probes for _, probes in probed]), risk, threshold)
    claims = {statement.start: results.claim_of(statement) for statement in statements}
    places = {start: place for place, start in enumerate(claims)}
    spans: list[Span] = []
    listed = []
    for case, probes in ((case, probes) for case, probes in probed if probes):
        statement, worst = case.statement, max(probes, key=lambda probe: probe.doubt)
        failed = [probe for probe in probes if probe.doubt >= least]
        claims[statement.start] = results.claim_of(
            statement,
            worst.fault if failed else "supported",
            round(1 - worst.doubt, DIGITS),
            case.source.quote(case.selection.quoted),
            "\n".join(probe.description for probe in (probes if describe_passed else failed)) or None,
        )
        spans += _spans(case, [piece for probe in failed for piece in probe.blamed]) if failed else []
        listed += [
            {"claim": places[statement.start], **probe.fields}
            | {"score": round(1 - probe.doubt, DIGITS), "failed": probe.doubt >= least}
            for probe in probes
        ]
    return results.judged(row, claims.values(), spans, risk, {listed_as: listed})


def _spans(case: Case, blamed: Sequence[Piece]) -> list[Span]:
    words = mark_words(case)
    doubts = [float(any(b.start < word.piece.end and word.piece.start < b.end for b in blamed)) for word in words]
    return narrow(case.statement, words, doubts)
