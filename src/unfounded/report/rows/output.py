"""One result as a line of JSON, as a row of a spreadsheet, or as a run folder keeps it."""

import json
from typing import Any

from unfounded.records import CheckResult, Failure, Grade
from unfounded.report.summary import Result
from unfounded.tables.layouts import BadCase, CheckCase, GradeCase


def check_record(case: CheckCase | BadCase, result: CheckResult) -> dict[str, Any]:
    return result.model_dump(mode="json")


def row_result(benchmark: str, case: CheckCase | BadCase, verdict: dict[str, Any], error: Failure | None) -> Result:
    """A user's row as a run folder keeps it."""
    row = case.row if isinstance(case, CheckCase) else None
    return Result(
        id="" if case.id is None else str(case.id),
        benchmark=benchmark,
        prompt=(row and row.question) or "",
        passages=list(row.passages) if row else None,
        response=row.response if row else None,
        verdict=None if error else verdict,
        error=error,
    )


def check_verdict(result: CheckResult) -> dict[str, Any]:
    """The `outcome` is "hallucinated", "not flagged", "refused" or "empty"."""
    flag = "hallucinated" if result.hallucinated else "not flagged"
    fields = result.model_dump(mode="json", exclude={"id", "error"})
    return {"outcome": flag if result.status == "ok" else result.status, **fields}


def check_result(case: CheckCase | BadCase, result: CheckResult) -> Result:
    return row_result("check", case, check_verdict(result), result.error)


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
