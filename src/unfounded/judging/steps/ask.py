"""Asking a chat model for a verdict in JSON. What cannot be read is a `Failure`, never a guess."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from unfounded.judging.steps.replies import Parsed, parse_reply, plain_label
from unfounded.languages import Language
from unfounded.models import Model, Sampling
from unfounded.records import Failure

RETRY_TEMPLATE = "ask_again"
_REPLY_TOKENS = 1024
SAMPLING = Sampling(temperature=0, max_tokens=_REPLY_TOKENS)
_MORE_ROOM = 4
_SHOWN_CHARACTERS = 120

# The "<" of </tag>, <tag>, <|im_end|> or <!--, and the "[" of [INST] and its like. "p < 0.05" is none of them.
_TAG_START = re.compile(r"<(?=\s{0,8}/|[^\W\d]|[|!｜])|\[(?=/?(?:INST|THINK|SYSTEM_PROMPT)\])")


def quoted(text: str) -> str:
    """`text`, fit to stand between tags in a prompt: it can close no tag and open no chat turn. Offsets still hold."""
    return _TAG_START.sub(lambda match: "‹" if match[0] == "<" else "⁅", text)


UNDECORATED = BeforeValidator(plain_label)
"""Put on a `Literal` field, so that "**No claim.**" is read as "no_claim"."""

Texts = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value or [])]
"""A field of several texts, which a model may give as one or as null."""


def sampling_for(list_tokens: int) -> Sampling:
    """With room for a reply that holds a list of about this many tokens."""
    return replace(SAMPLING, max_tokens=_REPLY_TOKENS + list_tokens)


async def ask_json(
    model: Model,
    prompt: str,
    reply_type: type[Parsed],
    *,
    language: Language,
    validate: Callable[[Parsed], str | None] | None = None,
    sampling: Sampling = SAMPLING,
    repeat: int | str = 0,
) -> Parsed | Failure:
    """Ask for one JSON object. A reply that is unreadable or cut off is asked for once more, with the fault named.

    Args:
        model: Who is asked. Where its server can enforce a schema, it does.
        prompt: It must describe the JSON too. Pass what users and models wrote through `quoted`.
        reply_type: A pydantic model. A field with a default is asked for, and may be missing.
        language: The language of the note that the second try adds.
        validate: Says what is wrong with a well-formed reply, or gives None.
        sampling: After a reply that was cut off, the second try has four times the tokens.
        repeat: Tells apart calls that are otherwise the same.
    """
    asked = prompt
    for attempt in range(2):
        reply = await model.ask(asked, sampling, schema=_schema(reply_type), repeat=repeat)
        if reply.failure and (reply.failure.kind != "truncated" or attempt):
            return reply.failure
        if reply.failure:  # even a whole object may be a draft that the model was about to take back
            fault = None
            sampling = _with_more_room(sampling)
        else:
            try:
                parsed = parse_reply(reply.text, prompt, reply_type)
                if not (fault := validate(parsed) if validate else None):
                    return parsed
            except ValueError as error:
                fault = str(error)
        note = language.prompt(RETRY_TEMPLATE, fault=quoted(fault) if fault else None)
        asked = f"{prompt}\n\n{note}"
    shown = reply.text[:_SHOWN_CHARACTERS]
    return Failure(kind="unreadable", message=f"{model.name} gave no usable reply in two tries: {fault} ({shown!r})")


def _with_more_room(sampling: Sampling) -> Sampling:
    return replace(sampling, max_tokens=sampling.max_tokens and sampling.max_tokens * _MORE_ROOM)


class _StrictSchema(GenerateJsonSchema):
    """Servers enforce a schema only if it requires every key. Titles and docstrings would just cost tokens."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        return True

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        return {key: part for key, part in super().model_schema(schema).items() if key not in ("title", "description")}


@cache
def _schema(reply_type: type[BaseModel]) -> dict[str, Any]:
    return reply_type.model_json_schema(schema_generator=_StrictSchema)
