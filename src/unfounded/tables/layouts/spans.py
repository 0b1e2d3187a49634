"""The spans of a trace, as OpenInference, OpenTelemetry's GenAI conventions, Langfuse and LangSmith export them."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from unfounded.records import Message
from unfounded.tables.cells import as_list, as_structure, as_text, is_missing
from unfounded.tables.layouts import roles
from unfounded.tables.layouts.chat import reply_messages, request_messages
from unfounded.tables.layouts.columns import Columns
from unfounded.tables.layouts.messages import as_json, documents, first, is_message, read_messages
from unfounded.tables.rows import TableRow

# Attributes that only a span has.
_OPENINFERENCE = re.compile(
    r"openinference\.span\.kind|span_kind|output\.value|(?:retrieval\.documents|llm\.\w+_messages)\..*"
)
_GEN_AI = ("gen_ai.input.messages", "gen_ai.output.messages", "gen_ai.retrieval.documents", "gen_ai.operation.name")
_NOT_FLATTENED = (*_GEN_AI, "gen_ai.system_instructions", "gen_ai.tool.definitions", ".json_schema")
# Lists and records that a CSV export has to write as text.
_SPELLED_IN_A_CELL = re.compile(r"(?:^|\.)(?:attributes|context|documents|\w+_documents|\w+_messages)$")
_NOT_ANSWERS = ("RETRIEVER", "RERANKER", "EMBEDDING", "TOOL", "GUARDRAIL", "EVALUATOR", "PROMPT")
_HOSTED_SEARCHES = ("file_search_call", "web_search_call")
_READ_CELLS = ("input", "inputs", "output", "outputs", "observations", "child_runs", "error")
_COLUMNS = Columns(roles.ANSWERED)


class Span(NamedTuple):
    """What one span adds to its trace.

    Attributes:
        told: What a model, or the app as a whole, was given.
        said: What it answered.
        found: A retriever's documents, or a tool's call and result.
        cells: The export's other columns.
    """

    line: int
    trace: str | None
    ended: str
    kind: str
    question: str | None
    told: Sequence[Message] = ()
    said: Sequence[Message] = ()
    found: Sequence[Message] = ()
    cells: dict[str, Any] | None = None


def is_span(row: TableRow) -> bool:
    return _is_run(row) or any(
        _OPENINFERENCE.fullmatch(name) or name in _GEN_AI for span in _flat_spans(row) for name in span
    )


def spans_of(row: TableRow) -> list[Span]:
    """Raises `ValueError`."""
    if not _is_run(row):
        return [_attributed(row.line, each) for each in _flat_spans(row)]
    return list(_runs(row, as_text(row.get("traceId", "id")) or f"line {row.line}"))


def _is_run(row: TableRow) -> bool:
    """Langfuse's trace or observation, or LangSmith's run."""
    is_observation = row.get("traceId") and row.get("type") and row.get("startTime") and not row.get("attributes")
    has_observations = any("startTime" in each or "start_time" in each for each in _children(row, "observations"))
    return bool(is_observation or has_observations or row.get("run_type"))


def _children(row: TableRow, *names: str) -> list[dict[str, Any]]:
    return _records(as_structure(row.get(*names)))


def _runs(row: TableRow, trace: str) -> Iterator[Span]:
    for child in _children(row, "observations", "child_runs"):
        yield from _runs(TableRow(row.line, child), trace)
    kind = as_text(row.get("run_type", "type")).upper().replace("GENERATION", "LLM")
    given, output = (_decoded(row.get(side, f"{side}s")) for side in ("input", "output"))
    error = row.get("error") or (row.get("level") == "ERROR" and (row.get("statusMessage") or "failed"))
    cells = {name: cell for name, cell in row.values.items() if name.lower() not in _READ_CELLS}
    is_root = not row.get("parent_run_id", "parentObservationId") and kind not in (*_NOT_ANSWERS, "LLM")
    # Without an end time, only the outermost span's place is in doubt.
    ended = "~" if is_root else as_text(row.get("endTime", "startTime"))
    span = Span(row.line, trace, ended, kind, None, cells=cells)
    if kind == "TOOL":
        yield span._replace(
            found=_tool(row.get("name"), _unwrapped(given, "input"), _unwrapped(output, "output"), error)
        )
    elif kind == "RETRIEVER":
        hits = as_list(_unwrapped(output, "documents", "output"))
        yield span._replace(
            found=documents([each.get("kwargs", each) if isinstance(each, dict) else each for each in hits])
        )
    elif kind not in _NOT_ANSWERS:
        extra = as_structure(row.get("extra"))
        tools = extra.get("invocation_params") if isinstance(extra, dict) else None
        told, said = _told(given, tools if isinstance(tools, dict) else {}), _said(output)
        if any(each.role == "user" for each in said):  # LangGraph's output is the whole conversation
            told = []
        asked = [each.text for each in told or said if each.role == "user"]
        yield span._replace(question=asked[-1] if asked else None, told=told, said=said)


def _decoded(value: Any) -> Any:
    """Langfuse's API gives JSON as text, and a text may be JSON too."""
    if isinstance(value, str) and value[:1] == value[-1:] == '"':
        with suppress(ValueError):
            value = json.loads(value)
    return as_structure(value)


def _unwrapped(value: Any, *keys: str) -> Any:
    is_wrapped = isinstance(value, dict) and len(value) == 1 and value.keys() <= set(keys)
    return next(iter(value.values())) if is_wrapped else value


def _told(given: Any, settings: dict[str, Any]) -> list[Message]:
    if isinstance(given, dict) and given.keys() == {"args", "kwargs"}:  # of a function that Langfuse observes
        given = given["kwargs"] or next(iter(as_list(given["args"])), None)
    if not isinstance(given, dict) or is_message(given):
        return read_messages(given)
    messages = as_structure(first(given, "messages", "prompts", "input"))
    if not isinstance(messages, list):
        fields = _COLUMNS.fields(given, {})
        asked = fields.get("question", next(iter(given.values())) if len(given) == 1 else None)
        asked = read_messages([asked] if isinstance(asked, str) else [])
        return request_messages(given | {"messages": None}) + documents(fields.get("source")) + asked
    is_batch = len(messages) == 1 and isinstance(messages[0], list) and any(map(is_message, messages[0]))
    return request_messages(settings | given | {"messages": messages[0] if is_batch else messages})


def _said(output: Any) -> list[Message]:
    output = _unwrapped(output, "output")
    if isinstance(output, dict) and (generations := as_list(output.get("generations"))):
        best = next(iter(as_list(generations[0])), None)
        output = first(best, "message", "text") or "" if isinstance(best, dict) else best
    if isinstance(output, dict) and not (is_message(output) or "call_id" in output):
        if replied := reply_messages(TableRow(0, {"response": output})):
            return replied
        output = output.get("messages") or _COLUMNS.fields(output, {}).get("response", as_json(output))
    is_logged = any(is_message(each) or (isinstance(each, dict) and "call_id" in each) for each in as_list(output))
    if is_logged or output is None:
        return read_messages(output)
    return [Message("assistant", as_json(output))]


def _tool(name: Any, arguments: Any, output: Any, error: Any) -> list[Message]:
    is_a_message = isinstance(output, dict) and ("tool_call_id" in output or ("lc" in output and is_message(output)))
    result = output if is_a_message else None
    call = {"type": "tool_call", "name": name, "arguments": arguments}
    return read_messages([call, result or {"role": "tool", "name": name, "content": output, "error": error}])


def _attributed(line: int, span: dict[str, Any]) -> Span:
    kind = as_text(first(span, "openinference.span.kind", "span_kind")).upper()
    given, output = (as_text(span.get(f"{side}.value")) for side in ("input", "output"))
    request = {
        "system": as_structure(span.get("gen_ai.system_instructions")),
        "tools": [first(each, "tool.json_schema") for each in _numbered(span, "llm.tools")]
        or span.get("gen_ai.tool.definitions"),
        "messages": _numbered_messages(span, "llm.input_messages") or span.get("gen_ai.input.messages"),
    }
    told = request_messages(request) or read_messages([given] * (kind == "LLM" and bool(given)))
    replies = _numbered_messages(span, "llm.output_messages") or span.get("gen_ai.output.messages")
    said = read_messages(replies)
    if any(each.name in _HOSTED_SEARCHES for each in said):  # what these found is only in the API's own reply
        said = reply_messages(TableRow(line, {"response": output})) or said
    if not replies and output and kind not in _NOT_ANSWERS and _is_text(output):
        said = [Message("assistant", output)]
    retrieved = [each for each in as_list(span.get("gen_ai.retrieval.documents")) if _has_content(each)]
    reranked = _documents(span, "reranker.output_documents")
    found = reranked or _documents(span, "retrieval.documents") or documents(retrieved)
    if kind == "TOOL" or "gen_ai.tool.call.result" in span:
        has_failed = as_text(first(span, "status_code", "status.code")).upper().endswith(("ERROR", "2"))
        error = has_failed and (first(span, "status_message", "status.message") or "failed")
        name, arguments = first(span, "tool.name", "gen_ai.tool.name", "name"), span.get("gen_ai.tool.call.arguments")
        found = _tool(name, given or arguments, output or span.get("gen_ai.tool.call.result"), error)
    asked = [each.text for each in told if each.role == "user"] or [given] * (kind not in ("TOOL", "EMBEDDING"))
    return Span(
        line=line,
        trace=as_text(first(span, "context.trace_id", "trace_id", "traceId")) or None,
        ended=as_text(first(span, "end_time", "endTimeUnixNano")),
        kind="LLM" if replies else "RERANKER" if reranked else kind,
        question=asked[-1] if asked and _is_text(asked[-1]) else None,
        told=told,
        said=said,
        found=found,
    )


def _is_text(value: str) -> bool:
    return not isinstance(as_structure(value), dict | list)


def _has_content(document: Any) -> bool:
    """GenAI documents may hold only ids and scores."""
    return bool(first(document, "content", "text") if isinstance(document, dict) else document)


def _documents(span: dict[str, Any], prefix: str) -> list[Message]:
    held = [each for each in _numbered(span, prefix) if "document.content" in each]
    return documents([{"content": as_text(each["document.content"]), "metadata": _metadata(each)} for each in held])


def _metadata(document: dict[str, Any]) -> Any:
    return document.get("document.metadata") or {name.rpartition(".")[2]: value for name, value in document.items()}


def _numbered_messages(span: dict[str, Any], prefix: str) -> list[dict[str, Any]]:
    """In OpenAI's layout."""

    def named(record: dict[str, Any]) -> dict[str, Any]:
        return {name.rpartition(".")[2]: value for name, value in record.items()}

    messages = []
    for each in _numbered(span, prefix):
        own = {name.removeprefix("message."): value for name, value in each.items()}
        parts = [own.get("content"), *map(named, _numbered(each, "message.contents"))]
        calls = list(map(named, _numbered(each, "message.tool_calls")))
        if name := own.get("function_call_name"):
            calls.append({"name": name, "arguments": own.get("function_call_arguments_json")})
        content = own.get("content") if len(parts) == 1 else parts
        role = "assistant" if "output" in prefix else "user"
        messages.append({"role": role} | own | {"content": content, "tool_calls": calls})
    return messages


def _numbered(span: dict[str, Any], prefix: str) -> list[dict[str, Any]]:
    """The attributes `prefix.N.rest`, as a list in the order of N as a number."""
    entries: dict[int, dict[str, Any]] = {}
    for name, value in span.items():
        number, _, rest = name.removeprefix(f"{prefix}.").partition(".")
        if name.startswith(prefix) and number.isdecimal():
            entries.setdefault(int(number), {})[rest] = value
    return [entries[number] for number in sorted(entries)]


def _flat_spans(row: TableRow) -> list[dict[str, Any]]:
    """Each span as one flat record with dotted names, however the exporter nested it."""
    spans = [row.values]
    if "resourceSpans" in row.values:
        for level in ("resourceSpans", "scopeSpans", "spans"):
            spans = [child for parent in spans for child in _records(parent.get(level))]
    elif any("attributes" in each for each in _records(row.values.get("spans"))):
        spans = [
            {"trace_id": row.get("trace_id") or f"line {row.line}"} | each for each in _records(row.values["spans"])
        ]
    return [{name.removeprefix("attributes."): value for name, value in _flattened(span, "")} for span in spans]


def _records(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _flattened(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    if _SPELLED_IN_A_CELL.search(name):
        value = as_structure(value)
    if name == "attributes" and isinstance(value, list):
        value = _from_otlp({"kvlistValue": {"values": value}})
    if name.endswith(_NOT_FLATTENED) or not isinstance(value, dict | list):
        if not is_missing(value):
            yield name, value
    elif name.endswith((".value", ".result", ".arguments")):
        yield name, json.dumps(value, ensure_ascii=False, default=str)
    else:
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flattened(child, f"{name}.{key}" if name else str(key))


def _from_otlp(value: Any) -> Any:
    """OTLP wraps each value in a record that names its type, such as `{"stringValue": "x"}`."""
    if not isinstance(value, dict) or not value:
        return value
    kind, content = next(iter(value.items()))
    values = _records(content.get("values")) if isinstance(content, dict) else []
    if kind == "kvlistValue":
        return {str(each.get("key")): _from_otlp(each.get("value")) for each in values}
    return [_from_otlp(each) for each in values] if kind == "arrayValue" else content
