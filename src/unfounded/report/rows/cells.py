"""A result as a row of a spreadsheet. What people read comes first; the last columns hold all the rest, as JSON."""

import json
from collections.abc import Mapping
from typing import Any

from unfounded.records import Turn
from unfounded.results.records import Result
from unfounded.results.row_metrics import RAG_SCORES
from unfounded.results.transcript import claim_text, has_several_turns


def check_cells(record: Mapping[str, Any], result: Result) -> dict[str, Any]:
    flagged = [
        (f"{Turn.model_validate(turn).title}, " if has_several_turns(result) else "", claim)
        for turn in record["turns"] or [record]
        for claim in turn["claims"]
        if claim["label"] in ("contradicted", "unsupported")
    ]
    spans = [span for turn in record["turns"] or [record] for span in turn["spans"]]
    return {
        **{name: record[name] for name in ("id", "status", "hallucinated", "risk", "faithfulness")},
        "question": result.prompt or None,
        "response": result.response,
        "unfounded_words": "\n".join(span["text"] for span in spans),
        "unfounded_claims": "\n".join(f"{turn}{claim['label']}: {claim_text(claim)}" for turn, claim in flagged),
        "evidence": "\n".join(dict.fromkeys(_quoted(quote) for _, claim in flagged for quote in claim["evidence"])),
        "error": result.error and result.error.message,
        **{name: _json(record[name]) for name in ("claims", "spans")},
        "turns": _json(record["turns"]) if record["turns"] else None,
        "unread": "\n".join(record["details"].get("unread", ())) or None,
    }


def grade_cells(record: Mapping[str, Any], result: Result) -> dict[str, Any]:
    return {
        **{name: record[name] for name in ("id", "verdict", "reason")},
        "question": result.prompt or None,
        "gold": result.gold and _json(result.gold),
        "response": result.response,
        "error": result.error and result.error.message,
    }


def rag_cells(record: Mapping[str, Any], result: Result) -> dict[str, Any]:
    return {
        **{name: record[name] for name in ("id", "status", *RAG_SCORES, "blame", "reason", "hallucinated")},
        "skipped": "\n".join(f"{name}: {why}" for name, why in record["skipped"].items()),
        "question": result.prompt or None,
        "gold": result.gold and _json(result.gold),
        "response": result.response,
        "unfounded_words": "\n".join(span["text"] for span in record["spans"]),
        "error": result.error and result.error.message,
        **{name: _json(record[name]) for name in ("claims", "spans", "reference_claims", "passages", "questions")},
    }


def _quoted(quote: Mapping[str, Any]) -> str:
    """A quotation from a corpus names its document."""
    return f"{quote['title']}: {quote['text']}" if quote.get("title") else str(quote["text"])


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
