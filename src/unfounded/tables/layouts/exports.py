"""What DeepEval, promptfoo and Langfuse's CSV export write, as rows of the plain layout or of a chat."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

from unfounded.tables.cells import as_list, as_structure
from unfounded.tables.layouts import roles
from unfounded.tables.layouts.columns import Columns
from unfounded.tables.layouts.messages import as_json, documents
from unfounded.tables.rows import BadRow, RowSource, TableRow

NAMES = ["testRunData", "testCases", "conversationalTestCases", "evalId", "testIdx"]

_CONTEXTS = ("retrieval_context", "context")
_TABLE_RULE = re.compile(r"(?=[^|]*\|)(?=[^-]*-)[\s|:-]+")
_JSON_TEXT = re.compile(r'"(?:[^"\\\n]|\\["\\/bfnrtu])*+"')
_PROVIDER_FAILED = 2  # promptfoo's `failureReason`. Its `error` also tells of a failed assertion.
_COLUMNS = Columns(roles.ANSWERED)


def is_export(row: TableRow) -> bool:
    return _cases(row.values) is not None or _is_promptfoo(row.values) or _is_deepeval(row)


def plain_rows(rows: RowSource) -> Iterator[TableRow | BadRow]:
    """The cases of a whole run are numbered from 1."""
    for row in rows():
        cases = None if isinstance(row, BadRow) else _cases(row.values)
        for each in [row] if cases is None else (TableRow(*case) for case in enumerate(cases, 1)):
            try:
                yield each if isinstance(each, BadRow) else each._replace(values=_plain(each))
            except ValueError as error:
                yield BadRow(each.line, str(error))


def encoded_columns(head: Iterable[TableRow]) -> set[str]:
    """Those whose every cell is JSON, so that a text has quotation marks and escapes. Langfuse writes CSV so."""
    texts, others = set(), set()
    for row in head:
        for name, cell in row.values.items():
            if isinstance(cell, str) and _JSON_TEXT.fullmatch(cell):
                texts.add(name)
            elif isinstance(cell, str) and cell[:1] not in "[{":
                others.add(name)
    return texts - others


def decoded(rows: RowSource, columns: set[str]) -> Iterator[TableRow | BadRow]:
    """A quotation with no escape stays as it is: it may be the user's own."""
    for row in rows():
        for name in columns if isinstance(row, TableRow) else ():
            assert isinstance(row, TableRow)
            if isinstance(cell := row.values.get(name), str) and "\\" in cell and _JSON_TEXT.fullmatch(cell):
                with suppress(ValueError):
                    row = row._replace(values=row.values | {name: json.loads(cell, strict=False)})
        yield row


def _cases(run: dict[str, Any]) -> list[dict[str, Any]] | None:
    run = run["testRunData"] if isinstance(run.get("testRunData"), dict) else run
    if run.keys() & {"testCases", "conversationalTestCases"}:
        cases = [*_listed(run.get("testCases")), *_listed(run.get("conversationalTestCases"))]
        return [{"id": case.get("name")} | case for case in cases]
    return _listed(run["results"].get("results")) if "evalId" in run and isinstance(run.get("results"), dict) else None


def _listed(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _is_promptfoo(values: dict[str, Any]) -> bool:
    return "testIdx" in values and isinstance(values.get("vars"), dict)


def _is_deepeval(row: TableRow) -> bool:
    is_saved = "actual_output" in row.values and "source_file" in row.values
    return (
        is_saved
        or {"scenario", "turns"} <= row.values.keys()
        or bool(row.get("actual_output") and row.get("tools_called"))
    )


def _plain(row: TableRow) -> dict[str, Any]:
    if _is_promptfoo(row.values):
        return _promptfoo(row.values)
    values = dict(row.values)
    for name in _CONTEXTS if _is_deepeval(row) else ():
        if contexts := as_structure(values.get(name)):
            listed = _parted(contexts) if isinstance(contexts, str) else contexts
            values[name] = [each.text for each in documents(listed)]
    if calls := as_list(row.get("tools_called")):
        reply = {"role": "assistant", "content": row.get("actual_output"), "tools_called": calls}
        values["messages"] = [{"role": "user", "content": row.get("input")}, reply]
    return values


def _parted(joined: str) -> list[str]:
    """DeepEval joins passages with a bar. A row of a Markdown table keeps as many bars as the table's rule has."""
    cuts, start, width = [-1], 0, 0
    for line, following in pairwise([*joined.splitlines(keepends=True), ""]):
        bars = [start + bar.start() for bar in re.finditer(r"(?<!\\)\|", line)]
        width = len(bars) if _TABLE_RULE.fullmatch(line) else width * (len(bars) >= width)
        header = following.count("|") if _TABLE_RULE.fullmatch(following) else 0
        cuts += bars[width : max(len(bars) - header, 0)]
        start, width = start + len(line), width * (len(bars) <= width)
    return [joined[cut + 1 : end] for cut, end in pairwise([*cuts, len(joined)])]


def _promptfoo(result: dict[str, Any]) -> dict[str, Any]:
    """Its own ids are new in every run, so a row is known by its test and its prompt."""
    response, prompt, provider = (
        next(iter(_listed([result.get(key)])), {}) for key in ("response", "prompt", "provider")
    )
    if error := response.get("error") or (result.get("failureReason") == _PROVIDER_FAILED and result.get("error")):
        raise ValueError(f"The logged call failed, so there is no response to check: {str(error)[:200]}")
    given, output = _COLUMNS.fields(result["vars"], {}), response.get("output")
    row = {
        **result["vars"],
        "id": f"{result['testIdx']}-{result.get('promptIdx', 0)}",
        "provider": provider.get("label") or provider.get("id"),
        "response": output if output is None else as_json(output),
    }
    sent = as_structure(response.get("prompt") or prompt.get("raw"))
    if _listed(output) and all("function" in each for each in _listed(output)):
        asked = sent if isinstance(sent, list) else [{"role": "user", "content": sent}]
        return row | {"messages": [*asked, {"role": "assistant", "tool_calls": output}], "response": None}
    if "source" in given:
        return row
    if isinstance(sent, list):
        return row | {"messages": sent}
    return row | {"source": as_json(sent or "").replace(as_json(given.get("question") or ""), "")}
