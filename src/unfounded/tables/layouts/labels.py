"""The user's own verdicts on a row, for `validate`."""

from typing import Any, NamedTuple

from unfounded.tables.cells import as_bool, as_keyword, as_list, as_number, as_structure, as_text, is_bool, naming
from unfounded.tables.layouts.columns import Fields
from unfounded.tables.layouts.roles import VERDICTS

ROLES = (*VERDICTS, "spans", "human_score")

# Label values of published data sets, which say by themselves which way they point.
_FAITHFUL = {"faithful", "supported", "consistent", "grounded", "factual", "entailment", "pass"}
_HALLUCINATED = {"hallucinated", "hallucination", "unfaithful", "unsupported", "contradicted", "inconsistent"}
_HALLUCINATED |= {"ungrounded", "contradiction", "fail"}
_NOT_LABELLED = {"", "-", "?", "na", "n/a", "#n/a", "<na>", "nan", "none", "null"}


class Labels(NamedTuple):
    """What is None was not labelled. A higher `human_score` means more faithful."""

    hallucinated: bool | None = None
    spans: list[tuple[int, int]] | None = None
    human_score: float | None = None
    group: str | None = None


def labels_of(fields: Fields, response: str) -> Labels:
    """Raises `ValueError`, with a sentence for the user."""
    cells = {role: fields.get(role) for role in (*ROLES, "group")}
    given = {role: cell for role, cell in cells.items() if str(cell).strip().casefold() not in _NOT_LABELLED}
    with naming("The column for 'spans'"):
        spans = _spans(given["spans"], response) if "spans" in given else None
    with naming("The column for 'human_score'"):
        human_score = as_number(given["human_score"]) if "human_score" in given else None
    with naming("The column for 'group'"):
        group = as_text(given.get("group")).strip() or None
    hallucinated = _hallucinated(given)
    if hallucinated is None and spans is not None and not fields.keys() & VERDICTS:
        hallucinated = bool(spans)
    if hallucinated is False and "spans" in fields and spans is None:
        spans = []
    if not response.strip():
        human_score = None  # no one rated it: this is what a spreadsheet's row of totals looks like
    return Labels(hallucinated, spans, human_score, group)


def _hallucinated(given: Fields) -> bool | None:
    role = next((role for role in VERDICTS if role in given), None)
    if role is None:
        return None
    with naming(f"The column for {role!r}"):
        word = as_keyword(given[role])
        if word in _FAITHFUL | _HALLUCINATED:
            return word in _HALLUCINATED
        value = as_bool(word)
    if role == "label":
        raise ValueError(
            "The column 'label' does not say whether 1 means hallucinated or faithful. "
            "Say which with --columns hallucinated=label or --columns faithful=label."
        )
    return value if role == "hallucinated" else not value


def _spans(cell: Any, response: str) -> list[tuple[int, int]] | None:
    # RAGTruth calls its spans `labels`. In a column of that name, "no" must not pass for a quotation from "not".
    if not isinstance(as_structure(cell), list | tuple | dict) and (
        is_bool(cell) or as_keyword(cell) in _FAITHFUL | _HALLUCINATED
    ):
        raise ValueError(f"holds the verdict {cell!r}. Name it with --columns hallucinated=COLUMN or faithful=COLUMN")
    spans = []
    for mark in as_list(cell):
        if isinstance(mark, str):
            if mark not in response:
                return None  # HaluEval's annotators often describe a span instead of quoting it
            mark = (response.index(mark), response.index(mark) + len(mark))
        elif isinstance(mark, dict):
            mark = (mark.get("start"), mark.get("end"))
        if not isinstance(mark, list | tuple) or len(mark) != 2:
            raise ValueError("is not a list of [start, end] pairs")
        start, end = (int(as_number(each)) for each in mark)
        if not 0 <= start <= end <= len(response):
            raise ValueError(f"holds [{start}, {end}], which lies outside the response's {len(response)} characters")
        spans.append((start, end))
    return spans
