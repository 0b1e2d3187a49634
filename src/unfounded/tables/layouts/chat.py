"""Chat logs: OpenAI's chat, Responses and Batch formats, and the others that are lists of messages."""

from typing import Any, NamedTuple

from unfounded.tables.cells import as_structure, as_text
from unfounded.tables.layouts.columns import Fields
from unfounded.tables.rows import TableRow

NAMES = ["messages", "choices", "request", "body"]

_ASSISTANT = ("assistant", "ai", "model", "gpt")
_USER = ("user", "human")
_QUESTION_CHARACTERS = 2000  # a longer message is mostly pasted context, which the source already holds


class Message(NamedTuple):
    role: str
    text: str
    refused: bool = False


def chat_fields(row: TableRow) -> Fields | None:
    """None if the row is no chat. Raises `ValueError` if it is one whose call failed."""
    request = _request(row)
    if request is None:
        return None
    messages = messages_of(request.get("messages"))
    instructions = _content(request.get("system") or request.get("instructions"))
    reply = _reply(row)
    if reply is None and messages and messages[-1].role in _ASSISTANT:
        reply = messages.pop()
    fields = prompt_fields([Message("system", instructions), *messages])
    return fields if reply is None else fields | {"response": reply.text, "refused": reply.refused}


def is_batch_output(row: TableRow) -> bool:
    return "custom_id" in row.values and "body" not in row.values and isinstance(row.values.get("response"), dict)


def prompt_fields(messages: list[Message]) -> Fields:
    """All that the model was told is its source. What it said earlier is not: that may be made up too."""
    question = next((each.text for each in reversed(messages) if each.role in _USER and each.text), "")
    return {
        "question": question if len(question) <= _QUESTION_CHARACTERS else None,
        "source": [each.text for each in messages if each.role not in _ASSISTANT and each.text],
    }


def messages_of(value: Any) -> list[Message]:
    value = as_structure(value)
    if isinstance(value, str):
        return [Message("user", value)]
    return [_message(each) for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _request(row: TableRow) -> dict[str, Any] | None:
    """What was sent, wherever the log keeps it. It is empty where only the reply was logged."""
    for holder in (as_structure(row.get("request", "body")), row.values):
        if not isinstance(holder, dict):
            continue
        messages = as_structure(TableRow(row.line, holder).get("messages", "conversations", "input", "user_input"))
        is_chat = isinstance(messages, list) and any(isinstance(each, dict) and _role(each) for each in messages)
        if is_chat or (holder is not row.values and isinstance(messages, str)):
            return {**holder, "messages": messages}
    return {} if _completion(row) else None


def _completion(row: TableRow) -> dict[str, Any] | None:
    """The API's reply, wherever the log keeps it."""
    response = row.get("response", "completion")
    if isinstance(response, str) and not any(mark in response for mark in ("choices", "assistant")):
        response = None  # most responses are plain text, and are not worth parsing
    response = as_structure(response)
    body = response.get("body") if isinstance(response, dict) else None
    for holder in (body, response, row.values):
        if isinstance(holder, dict) and _lists_records_with(choices := as_structure(holder.get("choices")), "message"):
            return {**holder, "choices": choices}
    for holder in (body, response):
        if isinstance(holder, dict):
            has_failed = holder.get("error") and holder.keys() <= {"error", "type", "request_id"}
            if has_failed or holder.get("role") == "assistant" or _lists_records_with(holder.get("output"), "role"):
                return holder
    return None


def _lists_records_with(value: Any, key: str) -> bool:
    return isinstance(value, list) and any(isinstance(each, dict) and key in each for each in value)


def _reply(row: TableRow) -> Message | None:
    completion = _completion(row)
    error = completion.get("error") if completion else row.get("error")
    if error:
        cause = error.get("message", error) if isinstance(error, dict) else error
        raise ValueError(f"The logged call failed, so there is no response to check: {str(cause)[:200]}")
    if completion is None:
        return None
    if choices := completion.get("choices"):
        choice = choices[0] if isinstance(choices, list) and isinstance(choices[0], dict) else {}
        if choice.get("finish_reason") == "content_filter":
            raise ValueError("The provider's content filter stopped this response, so there is none to check.")
        replies = messages_of([choice.get("message")])
    else:
        replies = messages_of(completion.get("output") or [completion])
    replies = [each for each in replies if each.role in _ASSISTANT or (each.text and not each.role)]
    return replies[-1] if replies else Message("assistant", "")


def _role(message: dict[str, Any]) -> str:
    return str(message.get("role") or message.get("from") or message.get("type") or "").lower()


def _message(message: dict[str, Any]) -> Message:
    content = next((message[key] for key in ("content", "parts", "value", "output") if message.get(key)), None)
    parts = content if isinstance(content, list) else []
    refusals = [each["refusal"] for each in (message, *parts) if isinstance(each, dict) and each.get("refusal")]
    text = _content(content)
    if refusals and not text:
        return Message(_role(message), str(refusals[0]), refused=True)
    return Message(_role(message), text)


def _content(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, map(_content, content)))
    if not isinstance(content, dict):
        return as_text(content)
    if content.get("type") in ("reasoning", "thinking"):
        return ""
    if content.get("type") == "tool_call_response":
        return str(content.get("response", content.get("result", "")))
    return _content(content.get("text") or content.get("content"))
