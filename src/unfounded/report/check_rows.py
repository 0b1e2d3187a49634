"""One result as a line of JSON, or as a row of a spreadsheet."""

import json
from typing import Any

from unfounded.records import CheckResult, Grade
from unfounded.tables.layouts import BadCase, CheckCase, GradeCase


def check_record(case: CheckCase | BadCase, result: CheckResult) -> dict[str, Any]:
    return result.model_dump(mode="json")


def grade_record(case: GradeCase | BadCase, result: Grade) -> dict[str, Any]:
    return {"id": case.id, **result.model_dump(mode="json")}


def check_cells(case: CheckCase | BadCase, result: CheckResult) -> dict[str, Any]:
    """What people read comes first; `claims` and `spans` hold all the rest, as JSON."""
    row = case.row if isinstance(case, CheckCase) else None
    record = result.model_dump(mode="json")
    flagged = [claim for claim in result.claims if claim.label in ("contradicted", "unsupported")]
    quotes = dict.fromkeys(evidence.text for claim in flagged for evidence in claim.evidence)
    return {
        **{name: record[name] for name in ("id", "status", "hallucinated", "risk", "faithfulness")},
        "question": row and row.question,
        "response": row and row.response,
        "unfounded_words": "\n".join(span.text for span in result.spans),
        "unfounded_claims": "\n".join(f"{claim.label}: {claim.text}" for claim in flagged),
        "evidence": "\n".join(quotes),
        "error": result.error and result.error.message,
        **{name: json.dumps(record[name], ensure_ascii=False) for name in ("claims", "spans")},
    }


def grade_cells(case: GradeCase | BadCase, result: Grade) -> dict[str, Any]:
    row = case if isinstance(case, GradeCase) else None
    return {
        "id": case.id,
        "verdict": result.verdict,
        "reason": result.reason,
        "question": row and row.question,
        "gold": row and json.dumps(row.gold, ensure_ascii=False),
        "response": row and row.response,
        "error": result.error and result.error.message,
    }
