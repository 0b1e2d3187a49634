"""Check decomposed Hangul as whole syllables, which is all that the models can read, and report on it as given."""

from collections.abc import Sequence
from typing import TypeVar

from unfounded.detectors.base import Detector
from unfounded.languages.hangul import compose
from unfounded.records import CheckResult, Claim, Evidence, Row, Span

Placed = TypeVar("Placed", Claim, Evidence, Span)


async def check_composed(detector: Detector, row: Row) -> CheckResult:
    if all(map(str.isascii, (row.response, row.question or "", *row.passages))):
        return await detector.check(row)
    response, passages = compose(row.response), [compose(passage) for passage in row.passages]
    whole = {
        "response": response.text,
        "passages": tuple(passage.text for passage in passages),
        "question": row.question and compose(row.question).text,
    }
    composed = row.model_copy(update=whole)
    result = await detector.check(composed)
    if composed == row:
        return result

    def quoted(evidence: Evidence) -> Evidence:
        if evidence.title is not None or evidence.passage >= len(passages):  # it is from a corpus
            return evidence
        return _moved(evidence, row.passages[evidence.passage], passages[evidence.passage].offsets)

    claims = [
        _moved(claim, row.response, response.offsets).model_copy(update={"evidence": list(map(quoted, claim.evidence))})
        for claim in result.claims
    ]
    spans = [_moved(span, row.response, response.offsets) for span in result.spans]
    return result.model_copy(update={"claims": claims, "spans": spans})


def _moved(placed: Placed, original: str, offsets: Sequence[int]) -> Placed:
    start, end = offsets[placed.start], offsets[placed.end]
    return placed.model_copy(update={"start": start, "end": end, "text": original[start:end]})
