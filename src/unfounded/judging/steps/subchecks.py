"""What `qa` and `arcs` share: each tests a statement in small parts, and blames the words of the parts that fail."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps import results
from unfounded.judging.steps.cases import Case, build_cases
from unfounded.judging.steps.scores import least_flagged, rounded
from unfounded.judging.steps.spans import narrow_to
from unfounded.judging.verifier.answer import read_answer
from unfounded.languages import Language
from unfounded.languages.rules.text import Piece
from unfounded.records import CheckResult, Label, Row, Span


class Subcheck(NamedTuple):
    """One test of a statement.

    Attributes:
        blamed: The words of the hypothesis that are wrong if it fails.
        fault: The statement's label if this is its worst subcheck, and fails.
        description: A line for the claim's `reason`.
        fields: Its entry in the row's `details`.
    """

    blamed: Sequence[Piece]
    doubt: float
    fault: Label
    description: str
    fields: dict[str, Any]


def prepare(row: Row, language: Language) -> list[Case]:
    """Blocks. A case for each statement of the response."""
    statements = read_answer(row.response, language, len(row.passages))
    return build_cases(statements, SourceIndex(row.passages, language), row.question)


def worst_doubts(subchecks: Sequence[Sequence[Subcheck]]) -> list[float]:
    return [max(subcheck.doubt for subcheck in own) for own in subchecks if own]


def conclude(
    row: Row,
    tested: Sequence[tuple[Case, Sequence[Subcheck]]],
    *,
    declines: bool,
    risk: float,
    threshold: float,
    listed_as: str,
    describe_passed: bool,
) -> CheckResult:
    """Blocks. A statement that has no subcheck makes no claim.

    Args:
        declines: Whether any statement declines to answer.
        listed_as: The key of `details` under which the subchecks are listed.
        describe_passed: Whether a claim's `reason` has the subchecks that passed too.
    """
    if declines and not any(subchecks for _, subchecks in tested):
        return CheckResult.unanswered(row.id, "refused")
    risk = rounded(risk)
    least = least_flagged(worst_doubts([subchecks for _, subchecks in tested]), risk, threshold)
    claims = [results.claim_of(case.statement) for case, _ in tested]
    spans: list[Span] = []
    listed = []
    for place, (case, subchecks) in enumerate(tested):
        if not subchecks:
            continue
        statement, worst = case.statement, max(subchecks, key=lambda subcheck: subcheck.doubt)
        failed = [subcheck for subcheck in subchecks if subcheck.doubt >= least]
        claims[place] = results.claim_of(
            statement,
            worst.fault if failed else "supported",
            rounded(1 - worst.doubt),
            case.source.quote(case.selection.quoted),
            "\n".join(subcheck.description for subcheck in (subchecks if describe_passed else failed)) or None,
        )
        if failed:
            spans += narrow_to(
                statement, [(p.start, p.end) for each in failed for p in each.blamed], case.source.language
            )
        listed += [
            {"claim": place, **subcheck.fields}
            | {"score": rounded(1 - subcheck.doubt), "failed": subcheck.doubt >= least}
            for subcheck in subchecks
        ]
    return results.judged(row, claims, spans, risk, {listed_as: listed})
