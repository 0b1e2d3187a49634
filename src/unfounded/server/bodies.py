"""From a request's body to cases. A row is only ever data: no field of it chooses a model, a file or an address."""

import asyncio
import json
from typing import Any, Generic, NamedTuple

from fastapi import HTTPException, Request
from pydantic import Field, StrictInt, StrictStr, ValidationError, create_model

from unfounded.tables import TableRow, limits
from unfounded.tables.cells import as_text
from unfounded.tables.layouts import Needs
from unfounded.tables.layouts.chat import NOT_MESSAGES, row_fields
from unfounded.tables.layouts.columns import Columns
from unfounded.tables.layouts.inputs import Case
from unfounded.tables.layouts.sources import TooLongError

_SECONDS_TO_SEND = 60
_FIELDS: dict[str, tuple[Any, str]] = {
    "id": (StrictStr | StrictInt | None, "a text or a whole number"),
    "question": (StrictStr | None, "a text"),
    "response": (StrictStr, "a text"),
    "source": (StrictStr | list[Any] | dict[str, Any] | None, "a text, a list of texts or a JSON record"),
    "gold": (StrictStr | float | list[Any] | dict[str, Any] | None, "a text or a list of texts"),
}
_CONVERSATION: dict[str, Any] = {
    "messages": (list[dict[str, Any]], Field(description="A conversation, in OpenAI's or Anthropic's layout.")),
    "tools": (list[dict[str, Any]] | None, Field(None, description="The schemas of its tools.")),
}


class Batch(NamedTuple, Generic[Case]):
    cases: list[Case]
    is_list: bool


async def read_body(request: Request, most_bytes: int) -> bytes:
    """A body that is declared too large is not read at all, and one of no declared size no further than the limit."""
    too_large = HTTPException(413, f"The body is larger than {most_bytes:,} bytes. Send fewer rows, or raise --max-mb.")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(_SECONDS_TO_SEND):
            async for chunk in request.stream():
                body += chunk
                if len(body) > most_bytes:
                    raise too_large
    except TimeoutError:
        raise HTTPException(408, f"The body took more than {_SECONDS_TO_SEND} s to arrive.") from None
    return bytes(body)


class RowReader(Generic[Case]):
    """Reads a row as a command reads it from a file: other tools' names are known, and other fields are ignored."""

    def __init__(self, needs: Needs[Case], most_rows: int) -> None:
        self._needs = needs
        self._most_rows = most_rows
        fields: dict[str, Any] = {
            role: (kind, Field(... if role in needs.required else None, description=f"{meaning.capitalize()}."))
            for role, (kind, meaning) in _FIELDS.items()
            if role in needs.roles
        }
        self._model = create_model("Row", **fields)
        self._conversation = create_model("Conversation", id=fields["id"], **_CONVERSATION)

    @property
    def openapi(self) -> dict[str, Any]:
        row = self._model.model_json_schema()
        others = [self._conversation.model_json_schema()] * ("messages" in self._needs.roles)
        items = {"anyOf": [row, *others]} if others else row
        schema = {"oneOf": [row, {"type": "array", "items": items, "maxItems": self._most_rows}, *others]}
        return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}

    def read(self, body: bytes) -> Batch[Case]:
        try:
            sent = json.loads(body)
        except RecursionError:
            raise _malformed([], limits.TOO_DEEP) from None
        except ValueError as error:
            raise _malformed([], f"The body is not JSON in UTF-8: {error}.") from None
        if not isinstance(sent, list):
            return Batch([self._case(self._fields(sent, []), None, [])], is_list=False)
        if len(sent) > self._most_rows:
            raise HTTPException(413, f"The list has more than {self._most_rows:,} rows. Send fewer, or raise --queue.")
        rows = [self._fields(row, [place]) for place, row in enumerate(sent)]
        has_ids = any(row.get("id") is not None for row in rows)
        return Batch([self._case(row, None if has_ids else n + 1, [n]) for n, row in enumerate(rows)], is_list=True)

    def _fields(self, row: Any, place: list[int]) -> dict[str, Any]:
        if not isinstance(row, dict):
            raise _malformed(place, "A row must be a JSON object.")
        try:
            if "messages" in self._needs.roles and row.get("messages") is not None:
                return self._conversation_fields(row)
            fields = Columns(self._needs.roles).fields(row, {})
            self._model.model_validate(
                {role: value for role, value in fields.items() if not self._is_unset(role, value)}
            )
        except ValidationError as error:
            role = str(error.errors()[0]["loc"][0])
            fault = "must be" if role in fields else "is missing. It must be"
            raise _malformed([*place, role], f"The {role} {fault} {_FIELDS[role][1]}.") from None
        except ValueError as error:
            raise _malformed(place, str(error)) from None
        return fields

    def _conversation_fields(self, row: dict[str, Any]) -> dict[str, Any]:
        if limits.is_too_deep(row):
            raise ValueError(limits.TOO_DEEP)
        fields = row_fields(TableRow(1, row), Columns(self._needs.roles))
        if not fields.get("messages"):
            raise ValueError(NOT_MESSAGES)
        if type(fields.get("id")) not in (str, int, type(None)):
            raise ValueError(f"The id must be {_FIELDS['id'][1]}.")
        return fields

    def _is_unset(self, role: str, value: object) -> bool:
        return value is None and role not in self._needs.required

    def _case(self, fields: dict[str, Any], number: int | None, place: list[int]) -> Case:
        row_id = fields.get("id")
        try:
            return self._needs.build(as_text(row_id) if isinstance(row_id, str) else number or row_id, fields)
        except TooLongError as error:
            raise HTTPException(413, str(error)) from None
        except ValueError as error:
            named = [role for role in _FIELDS if str(error).startswith(f"The {role} ")]
            raise _malformed([*place, *named], str(error)) from None


def _malformed(place: list[Any], message: str) -> HTTPException:
    """In FastAPI's shape. Advice on a command's flags is of no use to a client."""
    sentences = [sentence for sentence in as_text(message).split(". ") if "--columns" not in sentence]
    fault = {"loc": ["body", *place], "msg": ". ".join(sentences).removesuffix(".") + ".", "type": "value_error"}
    return HTTPException(422, [fault])
