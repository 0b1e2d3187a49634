"""Traces in the OpenInference and OpenTelemetry GenAI conventions: the spans of one trace make one row."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from unfounded.tables.cells import as_structure, as_text, is_missing
from unfounded.tables.layouts.chat import Message, messages_of, prompt_fields
from unfounded.tables.layouts.columns import Fields
from unfounded.tables.layouts.joins import Groups, temporary_groups
from unfounded.tables.rows import BadRow, TableRow

NAMES = ["resourceSpans", "attributes", "span_kind", "trace_id", "context.trace_id", "output.value", "input.value"]

# Attributes that only a span has.
_OPENINFERENCE = re.compile(
    r"openinference\.span\.kind|span_kind|output\.value|(?:retrieval\.documents|llm\.\w+_messages)\..*"
)
_GEN_AI = ("gen_ai.input.messages", "gen_ai.output.messages", "gen_ai.retrieval.documents", "gen_ai.operation.name")
_NOT_FLATTENED = (*_GEN_AI, "gen_ai.system_instructions")
# Lists and records that a CSV export has to write as text.
_SPELLED_IN_A_CELL = re.compile(r"(?:^|\.)(?:attributes|context|documents|\w+_documents|\w+_messages)$")
_NOT_ANSWERS = ("RETRIEVER", "RERANKER", "EMBEDDING", "TOOL", "GUARDRAIL", "EVALUATOR")


class Span(NamedTuple):
    """What one span adds to its trace."""

    line: int
    trace: str | None
    ended: str
    is_model_call: bool
    response: str | None
    question: str | None
    prompt: list[str]
    documents: list[str]
    reranked: list[str]
    tool_output: str | None


def is_trace(row: TableRow) -> bool:
    if row.get("source", "response"):
        return False
    try:
        return any(_OPENINFERENCE.fullmatch(name) or name in _GEN_AI for span in _flat_spans(row) for name in span)
    except ValueError:
        return False


@contextmanager
def gathered(rows: Iterable[TableRow | BadRow]) -> Iterator[Groups]:
    """The spans by trace. A bad row, or a span that names no trace, is a group by itself."""
    with temporary_groups() as traces:
        for number, row in enumerate(rows):
            try:
                spans = [] if isinstance(row, BadRow) else [_span(row.line, each) for each in _flat_spans(row)]
            except ValueError as error:
                row, spans = BadRow(row.line, f"An attribute of the span {error}."), []
            if isinstance(row, BadRow):
                traces.add(f"bad {number}", row._asdict())
            for place, span in enumerate(spans):
                traces.add(f"trace {span.trace}" if span.trace else f"span {number} {place}", span._asdict())
        yield traces


def trace_rows(traces: Groups) -> Iterator[TableRow | BadRow]:
    """One row a trace, in the plain layout, in the order in which the traces first appear."""
    for group in traces:
        if "message" in group[0]:
            yield BadRow(**group[0])
        elif fields := _trace_fields([Span(**each) for each in group]):
            yield TableRow(group[0]["line"], fields)


def _trace_fields(spans: list[Span]) -> Fields | None:
    spans = sorted(spans, key=lambda span: span.ended)
    found = [text for span in spans for text in span.reranked] or [text for span in spans for text in span.documents]
    found += [span.tool_output for span in spans if span.tool_output]
    answers = [span for span in spans if span.response]
    answers = [span for span in answers if span.is_model_call] or answers
    if not answers and not found and not any(span.is_model_call for span in spans):
        return None  # such as the trace of building an index
    # The outermost span ends last, and its input is the user's own; a model call's is a filled-in template.
    asked = [span.question for span in sorted(spans, key=lambda span: not span.is_model_call) if span.question]
    return {
        "id": spans[0].trace,
        "question": asked[-1] if asked else None,
        "source": list(dict.fromkeys(found)) or (answers[-1].prompt if answers else []),
        "response": answers[-1].response if answers else None,
    }


def _span(line: int, span: dict[str, Any]) -> Span:
    kind = as_text(_first(span, "openinference.span.kind", "span_kind")).upper()
    told = _numbered_messages(span, "llm.input_messages") or messages_of(span.get("gen_ai.input.messages"))
    said = _numbered_messages(span, "llm.output_messages") or messages_of(span.get("gen_ai.output.messages"))
    instructions = as_structure(span.get("gen_ai.system_instructions"))
    prompt = prompt_fields([*messages_of([{"role": "system", "parts": instructions}]), *told])
    given, output = (as_text(span.get(f"{side}.value")) for side in ("input", "output"))
    is_plain = kind not in _NOT_ANSWERS and not isinstance(as_structure(output), dict | list)
    retrieved = as_structure(span.get("gen_ai.retrieval.documents"))
    return Span(
        line=line,
        trace=as_text(_first(span, "context.trace_id", "trace_id", "traceId")) or None,
        ended=as_text(_first(span, "end_time", "endTimeUnixNano")),
        is_model_call=kind == "LLM" or bool(said),
        response=next((each.text for each in said if each.text), "") if said else output if is_plain else None,
        question=prompt["question"] or _question(given, kind),
        prompt=prompt["source"] or ([given] if given and kind == "LLM" else []),
        documents=_documents(span, "retrieval.documents") or [each.text for each in _contents(retrieved)],
        reranked=_documents(span, "reranker.output_documents"),
        tool_output=output if kind == "TOOL" else as_text(span.get("gen_ai.tool.call.result")),
    )


def _question(given: str, kind: str) -> str | None:
    return given if kind not in ("TOOL", "EMBEDDING") and not isinstance(as_structure(given), dict | list) else None


def _contents(documents: Any) -> list[Message]:
    """GenAI documents may hold only ids and scores."""
    documents = documents if isinstance(documents, list) else []
    texts = [{"content": each} for each in documents if isinstance(each, dict | str)]
    return [each for each in messages_of(texts) if each.text]


def _documents(span: dict[str, Any], prefix: str) -> list[str]:
    return [as_text(each["document.content"]) for each in _numbered(span, prefix) if "document.content" in each]


def _numbered_messages(span: dict[str, Any], prefix: str) -> list[Message]:
    messages = []
    for each in _numbered(span, prefix):
        contents = _numbered(each, "message.contents")
        parts = [
            part.get("message_content.text") for part in contents if part.get("message_content.type") != "reasoning"
        ]
        text = "\n".join(as_text(part) for part in (each.get("message.content"), *parts) if part is not None)
        messages.append(Message(as_text(each.get("message.role", "user")).lower(), text))
    return messages


def _numbered(span: dict[str, Any], prefix: str) -> list[dict[str, Any]]:
    """The attributes `prefix.N.rest`, as a list in the order of N as a number."""
    entries: dict[int, dict[str, Any]] = {}
    for name, value in span.items():
        number, _, rest = name.removeprefix(f"{prefix}.").partition(".")
        if name.startswith(prefix) and number.isdecimal():
            entries.setdefault(int(number), {})[rest] = value
    return [entries[number] for number in sorted(entries)]


def _first(span: dict[str, Any], *names: str) -> Any:
    return next((span[name] for name in names if name in span), None)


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
    elif name.endswith((".value", ".result")):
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
