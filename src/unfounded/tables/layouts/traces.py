"""Traces: the spans of one trace make one row, which holds its conversation."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from unfounded.records import Message
from unfounded.tables.cells import is_missing
from unfounded.tables.layouts.chat import Told, exchange_fields
from unfounded.tables.layouts.columns import Fields
from unfounded.tables.layouts.joins import Groups, temporary_groups
from unfounded.tables.layouts.spans import Span, is_span, spans_of
from unfounded.tables.rows import BadRow, TableRow

NAMES = ["resourceSpans", "attributes", "span_kind", "trace_id", "context.trace_id", "output.value", "input.value"]
NAMES += ["run_type", "inputs", "outputs"]

_SAID = ("assistant", "call")
_SHORTEST_REPEAT = 15  # a shorter text may be there by chance


def is_trace(row: TableRow) -> bool:
    try:
        return not row.get("source", "response", "context", "contexts") and is_span(row)
    except ValueError:
        return False


@contextmanager
def gathered(rows: Iterable[TableRow | BadRow]) -> Iterator[Groups]:
    """The spans by trace. A bad row, or a span that names no trace, is a group by itself."""
    with temporary_groups(exact=True) as traces:
        for number, row in enumerate(rows):
            try:
                spans = [] if isinstance(row, BadRow) else spans_of(row)
            except ValueError as error:
                cause = str(error) if str(error).endswith(".") else f"An attribute of the span {error}."
                row, spans = BadRow(row.line, cause), []
            if isinstance(row, BadRow):
                traces.add(f"bad {number}", row)
            for place, span in enumerate(spans):
                traces.add(f"trace {span.trace}" if span.trace else f"span {number} {place}", span)
        yield traces


def trace_rows(traces: Groups) -> Iterator[TableRow | BadRow]:
    """One row a trace, in the plain layout, in the order in which the traces first appear."""
    for group in traces:
        if isinstance(group[0], BadRow):
            yield group[0]
        elif fields := _trace_fields(sorted(group, key=lambda span: span.ended)):
            yield TableRow(group[0].line, fields)


def _trace_fields(spans: list[Span]) -> Fields | None:
    answers = [span for span in spans if any(each.role in _SAID and each.text for each in span.said)]
    answers = [span for span in answers if span.kind == "LLM"] or answers
    if not answers and not any(span.found or span.kind == "LLM" for span in spans):
        return None  # such as the trace of building an index
    # The outermost span ends last, and its input is the user's own; a model call's is a filled-in template.
    asked = [span.question for span in sorted(spans, key=lambda span: span.kind != "LLM") if span.question]
    fields = (spans[-1].cells or {}) | {"id": spans[0].trace, "question": asked[-1] if asked else None}
    answer = _answer(answers, spans)
    if answer is None:
        return fields | {"source": [], "response": None}
    # The model's name is on its own span.
    fields |= {name: cell for name, cell in (answer.cells or {}).items() if is_missing(fields.get(name))}
    # What ended after the answer cannot be its source, and may be the answer itself, handed on.
    earlier = [span for span in spans if span.ended <= answer.ended]
    ranked = [span for span in earlier if span.kind == "RERANKER"] or earlier
    found = list(dict.fromkeys(each for span in ranked for each in span.found if each.role == "document"))
    tools = [each for span in earlier for each in span.found if each.role != "document"]
    called = {each.name for span in spans for each in span.said if each.role == "call"}
    answer = _with_earlier_calls(answer, [span for span in earlier if span.kind == "LLM" and span is not answer], tools)
    exchange = exchange_fields([*answer.told, *answer.said])
    texts = [each.text for each in (*found, *tools) if each.role in ("document", "result") and each.text]
    source = Told(dict.fromkeys(texts) or exchange["source"])
    source.messages = _conversation(answer, fields["question"], found, tools, called)
    return fields | {"source": source, "response": exchange.get("response")}


def _reply(span: Span) -> str:
    return next((each.text.strip() for each in reversed(span.said) if each.role == "assistant"), "")


def _answer(answers: Sequence[Span], spans: Sequence[Span]) -> Span | None:
    """The call whose reply the app gave, since a later one may only rate it. Else the last, unless that one failed."""
    shown = "" if spans[-1].kind == "LLM" else _reply(spans[-1])
    given = [span for span in answers if 2 * len(_reply(span)) > len(shown) and _reply(span) in shown]
    last = next((span for span in reversed(spans) if span.kind == "LLM"), None)
    has_failed = last is not None and last.told and not (last.said or shown)
    return (given or answers)[-1] if answers and not has_failed else None


def _with_earlier_calls(answer: Span, calls: Sequence[Span], tools: Sequence[Message]) -> Span:
    """A draft in the prompt is the model's own words. What it was written from takes its place."""
    told, known = list(answer.told), {each.name for each in (*answer.told, *tools) if each.role == "call"}
    for span in reversed(calls):
        without = [_without(each, [Message("assistant", _reply(span))]) for each in told]
        before = [each._replace(place=0) for each in span.told if each.role not in _SAID and each not in told]
        lost = [each.name for each in span.said if each.role == "call" and each.name not in known]
        told = [Message("unread", f"a call of {name} by an earlier span") for name in lost] + (
            told if without == told else [*before, *without]
        )
    return answer._replace(told=told)


def _conversation(
    answer: Span, question: str | None, found: Sequence[Message], tools: Sequence[Message], called: set[str]
) -> list[Message]:
    """The answering call's messages, with what other spans found. Only a call that a model `called` is its claim."""
    told = [_without(each, found) for each in answer.told]
    last = max((at for at, each in enumerate(told) if each.role == "user"), default=None)
    if question and last is None and not any(each.role == "user" for each in answer.said):
        told.append(Message("user", question, told[-1].place + 1 if told else 0))
    elif question and last is not None and question in told[last].text:
        template = told[last]._replace(role="system", text=told[last].text.replace(question, ""))
        told[last : last + 1] = [template, told[last]._replace(text=question)]
    if found:  # each earlier turn had documents of its own, which are in its own trace
        told = [each._replace(is_judged=at > (last or 0)) for at, each in enumerate(told)]
    place = told[-1].place + 1 if told else 0
    shown = {each.name for each in (*told, *answer.said) if each.role == "call"}
    others = [each._replace(place=place, is_judged=each.name in called) for each in tools if each.name not in shown]
    return [*told, *found, *others, *(each._replace(place=place + each.place) for each in answer.said)]


def _without(message: Message, documents: Sequence[Message]) -> Message:
    """A prompt repeats the documents, perhaps without the name on their first line."""
    text = message.text
    for document in documents if message.role in ("system", "user") else ():
        body = (
            document.text if document.text in text or document.role == "assistant" else document.text.partition("\n")[2]
        )
        text = text.replace(body, "") if len(body) > _SHORTEST_REPEAT else text
    return message._replace(text=text)
