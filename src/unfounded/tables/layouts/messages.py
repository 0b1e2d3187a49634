"""Messages as OpenAI, Anthropic, Gemini, LangChain, DeepEval and OpenTelemetry write them, read into one form."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from unfounded.records import Message, Role
from unfounded.tables.cells import as_list, as_structure, as_text, is_missing
from unfounded.tables.layouts.sources import passages_of

_SPELLINGS: dict[Role, str] = {
    "system": "system developer",
    "user": "user human customer",
    "assistant": "assistant ai model gpt bot agent aimessagechunk",
    "result": "tool function ipython observation",
    "document": "context documents retriever",
}
_ROLES = {spelling: role for role, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_THOUGHTS = ("reasoning", "thinking", "redacted_thinking")
_TEXTS = ("text", "input_text", "output_text", "")
_CALL = re.compile(r"(?:\w+_)?tool_use|(?:function|tool|custom_tool|mcp)_call")
_RESULT = re.compile(r"(?:\w+_)?tool_result|\w+_call_output|tool_call_response|function_response")
_SEARCHES = ("file_search_call", "web_search_call")
# What a tool's result may be made of. Any other list is its data.
_BLOCK = re.compile(r"(?:input_|output_)?(?:text|image|file)|image_url|document|(?:web_)?(?:search|fetch)_result")
_GEMINI_PARTS = {"functionCall": "function_call", "functionResponse": "function_response"}
_DEEPEVAL_SOURCE = re.compile(r"\Adeepeval_source=(.*?),deepeval_context=")
_LANGFUSE_MEDIA = re.compile(r"@@@langfuseMedia:type=([\w/+.-]+)")
_LONGEST_KIND = 40


def read_messages(value: Any) -> list[Message]:
    """Those of a list of messages, of one message, or of a text, which is the user's."""
    value = as_structure(value)
    logged = value if isinstance(value, list | tuple) else [] if is_missing(value) else [value]
    return [each._replace(place=place) for place, raw in enumerate(logged) for each in _message(_record(raw))]


def is_message(value: Any) -> bool:
    message = {} if isinstance(value, str | list | tuple) else _record(value)
    kind = str(message.get("type")).lower()
    return bool(message.get("role") or message.get("from") or kind in _ROLES or _RESULT.fullmatch(kind))


def documents(source: Any) -> list[Message]:
    source = [_DEEPEVAL_SOURCE.sub(r"\1\n", each) if isinstance(each, str) else each for each in as_list(source)]
    return [Message("document", text) for text in passages_of(source, is_named=True)]


def schemas(tools: Any) -> list[Message]:
    found = []
    for tool in map(_record, as_list(tools)):
        for each in map(_record, as_list(first(tool, "function", "functionDeclarations") or tool)):
            if each.get("name"):
                found.append(Message("tools", as_json(each), name=str(each["name"])))
    return found


def as_json(value: Any) -> str:
    """A text stays as it is."""
    return as_text(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str))


def first(record: Mapping[str, Any], *names: str) -> Any:
    return next((record[name] for name in names if not is_missing(record.get(name))), None)


def _record(value: Any) -> dict[str, Any]:
    """Of a message in any of its wrappings: an SDK's object, LangChain's serialised forms, a pair, a bare text."""
    value = value.model_dump() if hasattr(value, "model_dump") else as_structure(value)
    if isinstance(value, list | tuple) and len(value) == 2 and isinstance(value[0], str):
        return {"role": value[0], "content": value[1]}
    if not isinstance(value, Mapping):
        return {"role": "user", "content": value} if isinstance(value, str) else {}
    if "lc" in value and isinstance(value.get("kwargs"), dict):
        return {"type": "".join(map(str, as_list(value.get("id"))[-1:])).removesuffix("Message"), **value["kwargs"]}
    return {**value, **value["data"]} if "type" in value and isinstance(value.get("data"), dict) else dict(value)


def _message(message: dict[str, Any]) -> Iterator[Message]:
    spelled = str(first(message, "role", "from", "type") or "").lower()
    role, content = _ROLES.get(spelled), first(message, "content", "parts", "value", "output", "text")
    if role is None:
        # The Responses API lists calls, results and reasoning beside the messages.
        has_role = first(message, "role", "from") or not spelled
        yield from [_unread(f"the role {spelled!r}")] if has_role else _part(message, "assistant")
    elif role == "result" and isinstance(content, dict) and "function" in content and "tool_call_id" not in message:
        yield from schemas(content)  # Langfuse lists a call's tools among its messages
    elif role == "result" and not any(_RESULT.fullmatch(_kind(part)) for part in _listed(content)):
        yield from _result(message | {"id": None}, content)
    else:
        yield from _spoken(message, "user" if role == "result" else role, content)


def _spoken(message: dict[str, Any], role: Role, content: Any) -> Iterator[Message]:
    yield from documents(first(message, "retrieval_context", "retrievalContext"))
    for call in map(_record, as_list(first(message, "tools_called", "toolsCalled"))):
        yield _call(call)
        yield from _result(call, call.get("output")) if "output" in call else ()
    said = _parts(content, role)
    if message.get("refusal") and not said:
        said = [Message(role, as_json(message["refusal"]), has_failed=True)]
    extra = _record(message.get("additional_kwargs"))
    listed = first(message, "tool_calls", "function_call") or first(extra, "tool_calls", "function_call")
    if not any(each.role == "call" for each in said):  # LangChain has Anthropic's calls in both places
        said += [_call(_record(call)) for call in as_list(listed)]
    said += [_call(_record(call)) for call in as_list(message.get("invalid_tool_calls"))]
    said += [_unread("audio")] * bool(message.get("audio"))
    said += [_unread(kind) for each in said if each.role == role for kind in _LANGFUSE_MEDIA.findall(each.text)]
    yield from said or [Message(role, "")] * (role == "assistant" and not (content and isinstance(content, list)))


def _listed(content: Any) -> list[Any]:
    return list(content) if isinstance(content, list | tuple) else [] if is_missing(content) else [content]


def _parts(content: Any, role: Role) -> list[Message]:
    """Texts that follow each other are one. Anthropic cuts a sentence where its citation changes."""
    parts = [part.model_dump() if hasattr(part, "model_dump") else part for part in _listed(content)]
    joint = "" if any(isinstance(part, dict) and part.get("citations") and "text" in part for part in parts) else "\n"
    read = (each for part in parts for each in _part(part, role) if each.text or each.role != role)
    found = list(dict.fromkeys(_quoted(parts)))
    for is_text, run in groupby(read, lambda each: each.role == role):
        own = list(run)
        found += [own[0]._replace(text=joint.join(each.text for each in own))] if is_text else own
    return found


def _quoted(parts: list[Any]) -> Iterator[Message]:
    """Anthropic encrypts the pages that its search found, but for the words that it copies into a citation."""
    for cited in (_record(each) for part in parts if isinstance(part, dict) for each in as_list(part.get("citations"))):
        if cited.get("type") == "web_search_result_location" and cited.get("cited_text"):
            yield Message("document", _lines(cited.get(key) for key in ("title", "url", "cited_text")))


def _kind(part: Any) -> str:
    if not isinstance(part, dict):
        return ""
    named = (kind for key, kind in _GEMINI_PARTS.items() if part.get(key) or part.get(kind))
    return str(part.get("type") or next(named, ""))


def _part(part: Any, role: Role) -> Iterator[Message]:
    if not isinstance(part, dict):
        yield Message(role, as_json(part) if isinstance(part, list | tuple) else as_text(part))
        return
    kind = _kind(part)
    if kind and not part.get("type"):
        part = _record(first(part, kind, *_GEMINI_PARTS))
    if kind in _THOUGHTS or part.get("thought"):
        return
    if kind in _TEXTS and part.keys() & {"text", "content"}:
        yield from _parts(first(part, "text", "content"), role)
    elif kind == "refusal":
        yield Message(role, as_json(part.get("refusal") or ""), has_failed=True)
    elif _CALL.fullmatch(kind):
        yield _call(part)
        yield from _result(part, part.get("output")) if first(part, "output", "error") else ()
    elif _RESULT.fullmatch(kind):
        yield from _result(part, first(part, "content", "output", "response", "result"))
    elif kind in ("document", "search_result"):
        yield from _document(part)
    elif kind == "web_fetch_result":
        yield from _parts(part.get("content"), role)
    elif kind in _SEARCHES:
        yield from _found(part)
    elif kind == "mcp_list_tools":
        yield from schemas(part.get("tools"))
    else:
        yield _unread(kind or next(map(str, part), "an empty part"))


def _unread(what: str) -> Message:
    return Message("unread", as_text(what[:_LONGEST_KIND]))


def _call(call: dict[str, Any]) -> Message:
    own = call | _record(first(call, "function", "custom"))
    arguments = first(own, "arguments", "args", "input", "inputParameters", "input_parameters")
    name, key = own.get("name") or "", first(call, "call_id", "id") or ""
    return Message("call", as_json(arguments or {}), name=as_json(name), id=as_json(key))


def _result(result: dict[str, Any], content: Any) -> Iterator[Message]:
    whole = as_structure(content)
    if isinstance(whole, dict) and "content" in whole and whole.keys() <= {"content", "isError"}:  # as MCP gives it
        result, content = result | {"is_error": result.get("is_error") or whole.get("isError")}, whole["content"]
    parts = _listed(content)
    kinds = list(map(_kind, parts))
    has_text = all(kinds) and any(kind == "text" and "text" in part for kind, part in zip(kinds, parts, strict=True))
    is_blocks = has_text or (bool(parts) and all(map(_BLOCK.fullmatch, kinds)))
    read = _parts(content, "result") if is_blocks else [Message("result", "" if content is None else as_json(content))]
    error = result.get("error") or (any(kind.endswith("tool_result_error") for kind in kinds) and content)
    yield Message(
        "result",
        as_json(error) if error else "\n".join(each.text for each in read if each.role == "result"),
        name=as_json(result.get("name") or ""),
        id=as_json(first(result, "tool_call_id", "tool_use_id", "call_id", "id") or ""),
        has_failed=bool(error or result.get("is_error") or result.get("status") in ("error", "failed")),
    )
    yield from (each for each in read if each.role != "result")


def _document(block: dict[str, Any]) -> Iterator[Message]:
    source = block["source"] if isinstance(block.get("source"), dict) else block
    read = _parts(source.get("data") if source.get("type") == "text" else first(source, "content", "text"), "document")
    names = [block.get("title"), block.get("source") if source is block else None, block.get("context")]
    if texts := [each.text for each in read if each.role == "document"]:
        yield Message("document", _lines([*names, *texts]))
    yield from (each for each in read or [_unread("a document that is not text")] if each.role == "unread")


def _found(search: dict[str, Any]) -> Iterator[Message]:
    if search.get("results") is None:
        yield _unread(f"{search['type']} with no results")
    for hit in map(_record, as_list(search.get("results"))):
        text = first(hit, "text", "snippet")
        named = [first(hit, "filename", "title"), hit.get("url"), text]
        yield Message("document", _lines(named)) if text else _unread("a search result with no text")


def _lines(values: Iterable[Any]) -> str:
    return "\n".join(as_json(each) for each in values if each)
