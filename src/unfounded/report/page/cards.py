"""One item as the page's script wants it.

The response is cut into pieces here, because offsets count code points and JavaScript's strings do not.
"""

import json
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from unfounded.benchmarks.anah.annotators import Annotation
from unfounded.records import Claim, Label, Record, Span
from unfounded.report.findings import tone
from unfounded.results.records import Result
from unfounded.results.transcript import as_transcript
from unfounded.terminal import printable

Part = TypeVar("Part", bound=Record)

_SOURCE_CHARACTERS = 20_000
_FIELD_CHARACTERS = 5_000
_SHOWN_ELSEWHERE = {"outcome", "reason", "status", "hallucinated"}
_NOT_SHOWN = {"unsure", "reference_claims", "passages"}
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


def card(result: Result) -> dict[str, Any]:
    """What is empty is left out, to keep the page small."""
    result = as_transcript(result)
    verdict = {name: value for name, value in (result.verdict or {}).items() if name not in _SHOWN_ELSEWHERE}
    claims, spans, sentences = (
        _taken(verdict, "claims", Claim),
        _taken(verdict, "spans", Span),
        _taken(verdict, "sentences", Annotation),
    )
    scores, fields = _scores_and_fields(verdict)
    about = result.model_dump(include={"title", "name", "difficulty", "control", "truncated"}, exclude_defaults=True)
    reason = result.error.message if result.error else result.skipped or (result.verdict or {}).get("reason")
    parts = {
        "id": printable(result.id),
        "benchmark": result.benchmark,
        "outcome": printable(result.outcome),
        "tone": result_tone(result),
        "prompt": _cut(result.prompt, _SOURCE_CHARACTERS),
        "pieces": pieces(result.response, claims or sentences, spans) if result.response else None,
        "claims": [*map(_claim, claims)] or [*map(_sentence, sentences)],
        "gold": [_cut(each, _FIELD_CHARACTERS) for each in result.gold or []],
        "reason": reason and plain(reason),
        "sources": _sources(result.passages or ([result.reference] if result.reference else [])),
        "scores": scores,
        "fields": {
            printable(name): plain(value)
            for name, value in (fields | about | result.details).items()
            if value not in (None, "", [], {})
        },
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


def plain(value: object) -> str:
    """Any value as text. A mapping, or a list of texts, gets a line for each entry."""

    def text(part: object) -> str:
        return part if isinstance(part, str) else json.dumps(part, ensure_ascii=False)

    if isinstance(value, dict):
        value = [f"{name}: {text(part)}" for name, part in value.items()]
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = "\n".join(value)
    return _cut(text(value), _FIELD_CHARACTERS)


def _taken(verdict: dict[str, Any], name: str, kind: type[Part]) -> list[Part]:
    """A plug-in's field of the same name and another shape stays, to be shown as it is."""
    try:
        parts = [kind.model_validate(each) for each in verdict[name]]
    except (KeyError, TypeError, ValidationError):
        return []
    del verdict[name]
    return parts


def _scores_and_fields(verdict: Mapping[str, Any]) -> tuple[dict[str, float], dict[str, Any]]:
    flat: dict[str, Any] = {}
    for name, value in verdict.items():
        flat |= value if name in ("scores", "details") and isinstance(value, dict) else {name: value}
    flat = {name: value for name, value in flat.items() if name not in _NOT_SHOWN}
    scores = {name: round(value, 3) for name, value in flat.items() if isinstance(value, float) and 0 <= value <= 1}
    return scores, {name: value for name, value in flat.items() if name not in scores}


def _claim(claim: Claim) -> dict[str, Any]:
    fields = {
        "label": claim.label,
        "statement": plain(claim.statement) if claim.statement not in (None, claim.text) else None,
        "score": None if claim.score is None else round(claim.score, 2),
        "reason": plain(claim.reason) if claim.reason else None,
        "evidence": [[plain(each.text), plain(each.title or f"passage {each.passage + 1}")] for each in claim.evidence],
    }
    return {name: value for name, value in fields.items() if value is not None}


def _sentence(sentence: Annotation) -> dict[str, Any]:
    return {"label": _LABELS[sentence.kind], "evidence": [[plain(each), "passage 1"] for each in sentence.fragments]}


def _sources(passages: Sequence[str]) -> list[str]:
    shown: list[str] = []
    room = _SOURCE_CHARACTERS
    for passage in passages:
        if room <= 0:
            return [*shown, f"[{len(passages) - len(shown):,} more in results.jsonl]"]
        shown.append(_cut(passage, room))
        room -= len(passage) + 1
    return shown


def _cut(text: str, most: int) -> str:
    if len(text) > most:
        text = f"{text[:most]} [{len(text) - most:,} more characters in results.jsonl]"
    return printable(text)
