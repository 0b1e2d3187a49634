"""A `Row` from a response and a source in any of the shapes that users have."""

import json
import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from unfounded.records import Row
from unfounded.tables import limits
from unfounded.tables.cells import NoValue, as_list, as_structure, as_text, is_null, naming, require_shown
from unfounded.tables.rows import column_key

_TEXT_KEYS = {"text", "content", "pagecontent", "documentcontent"}
_METADATA_KEYS = {"id", "docid", "documentid", "chunkid", "score", "documentscore", "metadata", "documentmetadata"}
_METADATA_KEYS |= {"type", "source", "url", "rank", "title"}
_NAME_KEYS = ("filename", "file_name", "source", "file_path", "title")
_FILE_NAME = re.compile(r"\w\.(?:pdf|docx?|pptx?|xlsx?|hwpx?|html?|mdx?|rst|txt|csv)\b", re.IGNORECASE)
_LINK = re.compile(r"\w+://\S+|[^\n]{1,100}\.(?:pdf|docx?|pptx?|xlsx?|hwpx?|html?|md|txt|csv)", re.IGNORECASE)


class TooLongError(ValueError):
    """A text is past a stated limit."""


def make_row(response: Any, source: Any, question: Any = None, row_id: str | int | None = None) -> Row:
    """Raises `ValueError`, with a sentence for the user."""
    passages = passages_of(source, is_named=isinstance(response, str) and bool(_FILE_NAME.search(response)))
    return Row(id=row_id, response=response_of(response), passages=passages, question=question_of(question) or None)


def passages_of(source: Any, *, is_named: bool) -> tuple[str, ...]:
    """If `is_named`, a document's text comes under its file's name, so that a citation of that can be checked."""
    _require_a_value("source", source)
    with naming("The source"):
        passages = _passages(source, is_named)
    refuse_past("source", sum(map(len, passages)), limits.SOURCE_CHARACTERS)
    return passages


def response_of(value: Any) -> str:
    if is_null(value):
        raise ValueError("The response is null. Give its text, or an empty text if the model said nothing.")
    return text_of("response", value)


def question_of(value: Any) -> str:
    return text_of("question", value).strip()


def text_of(role: str, value: Any) -> str:
    _require_a_value(role, value)
    try:
        text = as_text(value[0] if isinstance(value, list) and len(value) == 1 else value)
    except ValueError as error:
        raise ValueError(f"The {role} {error}. Point to its text with --columns {role}=COLUMN.KEY.") from None
    refuse_past(role, len(text), limits.RESPONSE_CHARACTERS if role == "response" else limits.SOURCE_CHARACTERS)
    return text


def is_only_links(source: Any) -> bool:
    """Whether it says where the source is, by addresses or file names, and not what it says."""
    try:
        items = as_list(source)
    except ValueError:
        return False
    return bool(items) and all(isinstance(item, str) and _LINK.fullmatch(item.strip()) for item in items)


def _passages(source: Any, is_named: bool) -> tuple[str, ...]:
    value = as_structure(source)
    if isinstance(source, str) and _is_kept_as_written(source, value):
        value = source
    if limits.is_too_deep(value):
        raise ValueError(limits.NESTED_TOO_DEEP)
    passages = tuple(_passage(item, is_named) for item in (value if isinstance(value, list | tuple) else [value]))
    return passages if any(passage.strip() not in ("", "{}") for passage in passages) else ()


def _is_kept_as_written(text: str, parsed: Any) -> bool:
    """A list of numbers is no list of passages. A record in JSON stays, so that offsets hold for the user's copy."""
    if isinstance(parsed, list):
        return not all(isinstance(item, str | dict | list | None) for item in parsed)
    return not isinstance(parsed, dict) or text.lstrip("{ \t\r\n").startswith('"')


def _passage(item: Any, is_named: bool) -> str:
    if isinstance(item, Mapping):
        if text := _document_text(item):
            return as_text(_file_line(item, text) * is_named + text)
        return as_text(json.dumps(dict(item), ensure_ascii=False, default=str, skipkeys=True))
    if isinstance(item, list | tuple):
        return as_text(json.dumps(item, ensure_ascii=False, default=str))
    text = getattr(item, "page_content", getattr(item, "text", item))  # LangChain's and LlamaIndex's documents
    if not isinstance(text, str | bytes | int | float | Decimal | date | None):
        raise ValueError(f"is of type {type(item).__name__}, not text, a list of texts or a record")
    return _file_line({"metadata": getattr(item, "metadata", None)}, "") * is_named + as_text(text)


def _file_line(document: Mapping[Any, Any], text: str) -> str:
    holders = (each for each in (document, as_structure(document.get("metadata"))) if isinstance(each, Mapping))
    names = (name for holder in holders for key in _NAME_KEYS if isinstance(name := holder.get(key), str))
    name = next(filter(_FILE_NAME.search, names), "")
    return "" if text.startswith(name) else f"{as_text(name)}\n"


def _document_text(record: Mapping[Any, Any]) -> str | None:
    """A retriever's document stands for its text. A record with any other field is kept whole."""
    by_key = {column_key(str(name)): value for name, value in record.items()}
    rest = by_key.keys() - _METADATA_KEYS
    if len(rest) != 1 or not rest <= _TEXT_KEYS or not isinstance(text := by_key[rest.pop()], str):
        return None
    return f"{by_key['title']}\n{text}" if by_key.get("title") else text or " "


def _require_a_value(role: str, value: Any) -> None:
    for each in value if isinstance(value, list) else [value]:
        if isinstance(each, NoValue):
            raise ValueError(f"The {role}'s cell has an error, or a formula that was never calculated. Mend it.")
        with naming(f"The {role}"):
            require_shown(each)


def refuse_past(role: str, characters: int, limit: int) -> None:
    if characters > limit:
        raise TooLongError(f"The {role} has {characters:,} characters, and the limit is {limit:,}. Split it.")
