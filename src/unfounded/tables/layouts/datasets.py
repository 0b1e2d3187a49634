"""Research data sets whose rows need more than new column names."""

from typing import Any

from unfounded.tables.cells import as_structure
from unfounded.tables.layouts.columns import Fields
from unfounded.tables.rows import TableRow, by_column_key

_PAIRED = ("answer", "response", "summary")
NAMES = ["dialogue_history", *(f"{side}_{kind}" for side in ("right", "hallucinated") for kind in _PAIRED)]


def dataset_fields(row: TableRow) -> list[Fields] | None:
    keys = by_column_key(tuple(row.values)).keys()
    for kind in _PAIRED:
        if {f"right{kind}", f"hallucinated{kind}"} <= keys:
            return _halueval_pair(row, kind)
    if {"userquery", "chatgptresponse"} <= keys:
        return [{"source": None}]  # HaluEval's general set has none
    if "sourceinfo" in keys:
        return [_ragtruth(row)]
    if {"doc", "claim", "label"} <= keys:
        return [{"faithful": row.get("label")}]  # LLM-AggreFact
    return None


def lacks_its_ragtruth_source(row: TableRow) -> bool:
    return {"source_id", "response", "labels"} <= row.values.keys() and not row.get("source_info", "source")


def _halueval_pair(row: TableRow, kind: str) -> list[Fields]:
    question = row.get("question", "dialogue_history")
    return [
        {"response": row.get(f"{side}_{kind}") or "", "question": question, "hallucinated": wrong, "side": side}
        for side, wrong in (("right", False), ("hallucinated", True))
    ]


def _ragtruth(row: TableRow) -> Fields:
    """Its `source` column names a corpus, and its `prompt` repeats the whole source."""
    info: Any = row.get("source_info")
    record = as_structure(info)
    if isinstance(record, dict) and record.keys() == {"question", "passages"}:
        return {"source": record["passages"], "question": record["question"]}
    return {"source": info, "question": row.get("question")}
