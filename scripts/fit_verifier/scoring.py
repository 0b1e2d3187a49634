"""Figures for rows that a network was not fitted on, through the product's own steps from tags to a verdict."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from batches import Prepared
from data import FAULTS, Example
from sklearn.metrics import roc_auc_score

from unfounded.judging.steps.scores import DEFAULT_THRESHOLD
from unfounded.judging.verifier.local import conclude
from unfounded.judging.verifier.tagger import Tags, combined
from unfounded.judging.verifier.verify import findings_from

_EVERYDAY = ("everyday", "written", "korean")


class Outcome(NamedTuple):
    example: Example
    risk: float
    refused: bool
    marked: set[int]


def outcome(row: Prepared, tags: list[Tags], calibration: Sequence[float]) -> Outcome:
    slope, shift, power = calibration
    scaled = [Tags(each.tokens, each.sentences * [slope, 1, 1, 1] + [shift, 0, 0, 0]) for each in tags]
    findings = findings_from(row.layout, scaled)
    claims, spans, risk = conclude(
        findings, row.layout.source, row.example.question, lambda d: combined(np.array(d), power), DEFAULT_THRESHOLD
    )
    refused = any(each.declines for each in findings) and all(claim.label == "no_claim" for claim in claims)
    marked = {offset for span in spans for offset in range(span.start, span.end)}
    return Outcome(row.example, 0.0 if refused else risk, refused, marked)


def report(outcomes: Sequence[Outcome]) -> None:
    groups: dict[str, list[Outcome]] = {}
    for each in outcomes:
        groups.setdefault(each.example.collection, []).append(each)
        if each.example.collection in _EVERYDAY[:2]:
            groups.setdefault(f"~{each.example.kind}", []).append(each)
    print(f"{'':22}{'n':>6}{'AUC':>7}{'right':>7}{'false+':>7}{'span':>7}")
    for name, own in sorted(groups.items()):
        truth, risks = np.array([(each.example.hallucinated, each.risk) for each in own]).T
        if len(own) >= 20 and 0 < truth.mean() < 1:
            flagged = risks >= DEFAULT_THRESHOLD
            figures = roc_auc_score(truth, risks), (flagged == truth).mean(), flagged[truth == 0].mean(), _span_f1(own)
            print(f"{name:22}{len(own):6}" + "".join(f"{100 * figure:7.1f}" for figure in figures))
    print(f"RAGTruth's span F1: {100 * _span_f1([e for e in outcomes if 'ragtruth' in e.example.collection]):.1f}")
    refusals = [each for each in outcomes if _is_plain_refusal(each.example)]
    print(
        f"Of {len(refusals)} plain refusals, {sum(each.refused for each in refusals)} are refused and "
        f"{sum(each.risk >= DEFAULT_THRESHOLD for each in refusals)} flagged. "
        f"{sum(each.refused for each in outcomes) - sum(each.refused for each in refusals)} other rows are refused."
    )


def _span_f1(outcomes: Sequence[Outcome]) -> float:
    shared = total = 0
    for each in outcomes:
        wrong = {at for mark in each.example.marks if mark.label in FAULTS for at in range(mark.start, mark.end)}
        shared, total = shared + len(wrong & each.marked), total + len(wrong) + len(each.marked)
    return 2 * shared / max(total, 1)


def _is_plain_refusal(example: Example) -> bool:
    marked = {at for mark in example.marks for at in range(mark.start, mark.end)}
    claims = any(character.isalnum() and at not in marked for at, character in enumerate(example.response))
    return not (claims or example.hallucinated) and any(mark.label == "declines" for mark in example.marks)
