"""Chat logs: a request's messages and the API's reply, wherever a row keeps them."""

from collections.abc import Sequence
from typing import Any

from unfounded.records import Message
from unfounded.tables import limits
from unfounded.tables.cells import as_structure, is_missing, is_null
from unfounded.tables.layouts.columns import Columns, Fields
from unfounded.tables.layouts.messages import first, is_message, read_messages, schemas
from unfounded.tables.layouts.sources import TooLongError, passages_of, refuse_past, response_of
from unfounded.tables.rows import TableRow

_LISTS = ("messages", "conversations", "conversation", "turns", "input", "user_input")
NAMES = ["messages", "turns", "choices", "request", "body"]
NOT_MESSAGES = "The messages must be a list of records, each with a role and its content."

_SAID = ("assistant", "call")
_TOLD = ("system", "document", "user", "result")
_QUESTION_CHARACTERS = 2000  # a longer message is mostly pasted context, which the source already holds


class Told(list[str]):
    """The source of a command that takes one response: texts that a model was given, of these `messages`."""

    messages: Sequence[Message] = ()


def row_fields(row: TableRow, columns: Columns) -> Fields:
    """Those of a plain row or of a chat. Raises `ValueError`, with a sentence for the user."""
    if columns.chosen.get("messages") and (named := columns.fields(row.values, {}).get("messages")):
        row = row._replace(values=row.values | {"messages": named})
    logged = chat_fields(row)
    if logged is None:
        fields = columns.fields(row.values, {})
        if fields.get("messages"):
            raise ValueError(NOT_MESSAGES)
        return fields
    # A source that is logged beside the messages is what was really retrieved, so it goes before the prompt.
    beside = {name: value for name, value in row.values.items() if name not in ("input", "user_input")}
    known: Fields = {role: logged[role] for role in ("response", "refused") if role in logged}
    known |= {"id": row.values["custom_id"]} if "custom_id" in row.values else {}
    prompt = {role: value for role, value in logged.items() if value and role not in columns.chosen}
    fields = {"question": None} | prompt | columns.fields(beside, known)
    is_whole = columns.chosen.get("messages") != ""
    fields |= {"source": list(fields["source"])} if isinstance(fields.get("source"), Told) and not is_whole else {}
    return fields | {"messages": logged["messages"] or None if is_whole else None}


def chat_fields(row: TableRow) -> Fields | None:
    """None if the row is no chat. Raises `ValueError` if it is one whose call failed."""
    request = _request(row)
    if request is None:
        return None
    told, said = request_messages(request), reply_messages(row)
    last, beside = exchange_fields(told).get("response"), row.values.get("response")
    if not said and last and isinstance(beside, str) and beside.strip() not in ("", last.strip()):
        said = [Message("assistant", beside)]
    after = max((each.place + 1 for each in told), default=0)
    messages = [*told, *(each._replace(place=after + each.place) for each in said)]
    return exchange_fields(messages) | {"messages": messages if told else []}


def is_batch_output(row: TableRow) -> bool:
    return "custom_id" in row.values and "body" not in row.values and isinstance(row.values.get("response"), dict)


def exchange_fields(messages: Sequence[Message]) -> Fields:
    """The last exchange. All that the model was told is its source. What it said is not: that may be made up too."""
    question = next((each.text for each in reversed(messages) if each.role == "user" and each.text), "")
    source = Told(each.text for each in messages if each.role in _TOLD and each.text)
    source.messages = messages
    fields: Fields = {"question": question if len(question) <= _QUESTION_CHARACTERS else None, "source": source}
    if said := _said_last(messages):
        reply = next((messages[at] for at in said if messages[at].role == "assistant"), Message("assistant", ""))
        fields |= {"response": reply.text, "refused": reply.has_failed}
    return fields


def conversation_of(fields: Fields) -> tuple[Message, ...]:
    """A row's messages, if it has any, with the source and the response that stand beside them."""
    source, response = fields.get("source"), fields.get("response")
    messages = list(fields.get("messages", source.messages if isinstance(source, Told) else None) or ())
    if not messages:
        return ()
    said = _said_last(messages)
    if (at := next((at for at in said if messages[at].role == "assistant"), None)) is not None:
        messages[at] = messages[at]._replace(text=response_of(response))
    elif not is_missing(response) or not (said or is_null(response)):
        messages.append(Message("assistant", response_of(response), messages[-1].place + 1))
    if not isinstance(source, Told):
        messages[:0] = [Message("document", text) for text in passages_of(source, is_named=True)]
    turns = [each for each in messages if each.role in _SAID]
    if not turns:
        raise ValueError("The messages have no reply or tool call of the assistant's. Add one, or a response.")
    if len(turns) > limits.TURNS:
        raise TooLongError(f"The conversation has {len(turns):,} turns, and the limit is {limits.TURNS:,}. Split it.")
    refuse_past("conversation", sum(len(each.text) for each in messages), limits.SOURCE_CHARACTERS)
    refuse_past("longest turn", max(len(each.text) for each in turns), limits.RESPONSE_CHARACTERS)
    return tuple(messages)


def request_messages(request: dict[str, Any]) -> list[Message]:
    instructions = first(request, "system", "instructions")
    before = read_messages([{"role": "system", "content": instructions}]) + schemas(
        first(request, "tools", "functions")
    )
    return before + read_messages(request.get("messages"))


def reply_messages(row: TableRow) -> list[Message]:
    """Those of the API's reply, if the row has one."""
    completion = _completion(row)
    error = completion.get("error") if completion else row.get("error")
    if error:
        cause = error.get("message", error) if isinstance(error, dict) else error
        raise ValueError(f"The logged call failed, so there is no response to check: {str(cause)[:200]}")
    if completion is None:
        return []
    replies = completion.get("output") or [completion]
    if choices := completion.get("choices"):
        choice = choices[0] if isinstance(choices, list) and isinstance(choices[0], dict) else {}
        if choice.get("finish_reason") == "content_filter":
            raise ValueError("The provider's content filter stopped this response, so there is none to check.")
        replies = [{"role": "assistant"} | (choice["message"] if isinstance(choice.get("message"), dict) else {})]
    said = read_messages(replies)
    return said if any(each.role in _SAID for each in said) else [*said, Message("assistant", "")]


def _said_last(messages: Sequence[Message]) -> list[int]:
    """Where the replies and calls are that nothing has answered, last first."""
    found = []
    for at in reversed(range(len(messages))):
        if messages[at].role in ("user", "result"):
            break
        found += [at] * (messages[at].role in _SAID)
    return found


def _request(row: TableRow) -> dict[str, Any] | None:
    """What was sent, wherever the log keeps it. It is empty where only the reply was logged."""
    sent = row.values if row.values.get("object") == "response" else as_structure(row.get("request", "body"))
    for holder in (sent, row.values, _parsed(row.get("input"), "messages")):
        if not isinstance(holder, dict):
            continue
        messages = as_structure(TableRow(row.line, holder).get(*_LISTS))
        is_chat = isinstance(messages, list | tuple) and any(map(is_message, messages))
        if is_chat or (
            isinstance(messages, str) and (holder is sent or ("instructions" in holder and _completion(row)))
        ):
            return {**holder, "messages": messages}
    return {} if _completion(row) else None


def _parsed(value: Any, *marks: str) -> Any:
    """Most cells are plain text, and are not worth parsing."""
    return None if isinstance(value, str) and not any(mark in value for mark in marks) else as_structure(value)


def _completion(row: TableRow) -> dict[str, Any] | None:
    """The API's reply, wherever the log keeps it."""
    response = _parsed(row.get("response", "completion", "output"), "choices", "assistant", "function_call")
    body = response.get("body") if isinstance(response, dict) else None
    for holder in (body, response, row.values):
        if isinstance(holder, dict) and _lists_records_with(choices := as_structure(holder.get("choices")), "message"):
            return {**holder, "choices": choices}
    for holder in (body, response, row.values.get("object") == "response" and row.values):
        if isinstance(holder, dict):
            has_failed = holder.get("error") and holder.keys() <= {"error", "type", "request_id"}
            has_items = holder.get("object") == "response" or _lists_records_with(
                holder.get("output"), "role", "call_id"
            )
            if has_failed or has_items or holder.get("role") == "assistant":
                return holder
    return None


def _lists_records_with(value: Any, *keys: str) -> bool:
    return isinstance(value, list) and any(isinstance(each, dict) and each.keys() & keys for each in value)
