"""One item as the page's script wants it.

The response is cut into pieces here, because offsets count code points and JavaScript's strings do not.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from unfounded.benchmarks.anah.annotators import Annotation
from unfounded.records import Claim, Evidence, Label, Record, Span
from unfounded.report.findings import tone
from unfounded.report.page.fields import cut, plain, scores_and_fields
from unfounded.report.page.quotes import quotes
from unfounded.results.records import Result
from unfounded.results.transcript import as_transcript
from unfounded.terminal import printable

Part = TypeVar("Part", bound=Record)

_LABELS: dict[str, Label] = {
    "none": "supported",
    "contradictory": "contradicted",
    "unverifiable": "unsupported",
    "no_fact": "no_claim",
}


class Piece(NamedTuple):
    """A stretch of the response, the numbers of the claims that rest on it, and whether a span marks it."""

    text: str
    claims: list[int]
    marked: bool


def card(stored: Result, room: int = 20_000) -> dict[str, Any]:
    """What is empty is left out, to keep the page small. The prompt and the source each get `room` characters."""
    result = as_transcript(stored)
    verdict = dict(result.verdict or {})
    passages = result.passages or ([result.reference] if result.reference else [])
    claims, spans, sentences = (
        _taken(verdict, "claims", Claim),
        _taken(verdict, "spans", Span),
        _taken(verdict, "sentences", Annotation),
    )
    scores, fields = scores_and_fields(stored, verdict)
    reason = result.error.message if result.error else result.skipped or (result.verdict or {}).get("reason")
    parts = {
        "id": printable(result.id),
        "benchmark": result.benchmark,
        "outcome": printable(result.outcome),
        "tone": result_tone(result),
        "prompt": cut(result.prompt, room),
        "pieces": pieces(result.response, claims or sentences, spans) if result.response else None,
        "claims": [_claim(each, passages) for each in claims] or [_sentence(each, passages) for each in sentences],
        "gold": [*map(plain, result.gold or [])],
        "reason": reason and plain(reason),
        "sources": _sources(passages, room),
        "scores": scores,
        "fields": fields,
    }
    return {name: part for name, part in parts.items() if part}


def result_tone(result: Result) -> str:
    """A faithful answer is still doubtful if `rag` blames a stage for the row."""
    found = tone(result.outcome, is_real=result.control if result.name else None)
    return "doubtful" if found != "bad" and (result.verdict or {}).get("blame") else found


def pieces(response: str, claims: Sequence[Claim | Annotation], spans: Sequence[Span]) -> list[Piece]:
    def within(offset: int) -> int:
        return min(max(offset, 0), len(response))

    parts: list[Claim | Annotation | Span] = [*claims, *spans]
    cuts = sorted({0, len(response), *(within(end) for part in parts for end in (part.start, part.end))})
    place = {cut: number for number, cut in enumerate(cuts)}
    covered = [range(place[within(part.start)], place[within(part.end)]) for part in parts]
    marked = {number for numbers in covered[len(claims) :] for number in numbers}
    text = printable(response)
    found = [Piece(text[start:end], [], number in marked) for number, (start, end) in enumerate(pairwise(cuts))]
    for claim, numbers in enumerate(covered[: len(claims)]):
        for number in numbers:
            found[number].claims.append(claim)
    return found


def _taken(verdict: dict[str, Any], name: str, kind: type[Part]) -> list[Part]:
    """A plug-in's field of the same name and another shape stays, to be shown as it is."""
    try:
        parts = [kind.model_validate(each) for each in verdict[name]]
    except (KeyError, TypeError, ValidationError):
        return []
    del verdict[name]
    return parts


def _claim(claim: Claim, passages: Sequence[str]) -> dict[str, Any]:
    fields = {
        "label": claim.label,
        "statement": plain(claim.statement) if claim.statement not in (None, claim.text) else None,
        "score": None if claim.score is None else round(claim.score, 2),
        "reason": plain(claim.reason) if claim.reason else None,
        "evidence": quotes(claim.evidence, passages),
    }
    return {name: value for name, value in fields.items() if value is not None}


def _sentence(sentence: Annotation, passages: Sequence[str]) -> dict[str, Any]:
    starts = {each: "".join(passages[:1]).find(each) for each in sentence.fragments}
    evidence = [Evidence(text=text, passage=0, start=start, end=start + len(text)) for text, start in starts.items()]
    return {"label": _LABELS[sentence.kind], "evidence": quotes(evidence, passages)}


def _sources(passages: Sequence[str], room: int) -> list[str]:
    shown: list[str] = []
    for passage in passages:
        if room <= 0:
            return [*shown, f"[{len(passages) - len(shown):,} more in results.jsonl]"]
        shown.append(cut(passage, room))
        room -= len(passage)
    return shown
