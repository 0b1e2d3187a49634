"""A conversation's evidence, as passages: system text, documents, text handed over, and each call with its result."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from unfounded.languages import Language, load_language
from unfounded.languages.per_language import choose_language
from unfounded.languages.rules.conversations import has
from unfounded.records import Message

_ERROR_TEXT = re.compile(r"\W*+(?:\w*(?:Error|Exception)|(?i:error|traceback|failed))\b(?! (?:rate|count|log))")
# A request before a text, or after it.
_OPENING = re.compile(r"\A.{0,250}?(?:(?P<colon>:)(?=\s)|\n|[.?!](?=\s))\s*")
_CLOSING = re.compile(r"(?:\n|(?<=[.?!\"”])\s)\s*+(?P<last>(?:[^\n.?!]|\.(?=\w)){1,250}[.?!]?)\Z")
_ENCLOSED = re.compile(r"```|\"{3}|</\w+>|^\s*[{\[]\s*[{\"]|^\s*(?:\|.*\||-{3,})\s*$", re.MULTILINE)
# A quotation, a letter's greeting, or the labelled lines of a transcript or of an email's head.
_OF_ANOTHER = re.compile(r"\A(?:[\"“>]|[^\n.?!]{2,40},\n)|^[^\n:.?!]{1,30}: .*\n+[^\n:.?!]{1,30}: ", re.MULTILINE)
# The least characters of a text that is handed over: with a request to work on it, with a lesser sign, and with none.
_IF_ASKED, _IF_SET_APART, _IF_LONG = 20, 150, 600
_PERSONAL_SHARE = 1 / 3  # of the sentences of a user's own account
_SAMPLE = 3000
_REQUEST_REACH = 300


class Step(NamedTuple):
    """A message, with the number of the passage that it adds, if any.

    Attributes:
        words: Of a user's message, what is not handed over.
        start: Where a tool's own words begin in its passage.
        call: Of a result that is no error: the tool with its arguments.
    """

    message: Message
    passage: int | None = None
    words: str = ""
    start: int = 0
    call: str = ""


class Conversation:
    """`passages` only grow, so a passage has one number in every turn."""

    def __init__(self, messages: Sequence[Message], lang: str) -> None:
        said = (each.text[:_REQUEST_REACH] for each in messages if each.role in ("user", "assistant"))
        self.language: Language = load_language(choose_language(lang, "\n".join(said)))
        self._numbers: dict[str, int] = {}
        self.passages: list[str] = []
        self.steps = list(self._steps(messages))

    def _steps(self, messages: Sequence[Message]) -> Iterator[Step]:
        waiting = _Calls()
        request = ""
        for message in messages:
            if message.role in ("system", "document") and message.text.strip():
                request = message.text[:_REQUEST_REACH] if message.role == "system" else request
                yield Step(message, self._add(message.text))
            elif message.role == "user":
                handed, request = _handed_over(message.text.strip(), request, self.language)
                yield Step(message, self._add(handed) if handed else None, request)
            elif message.role == "result":
                yield self._result(message, waiting.answered_by(message))
            else:
                waiting.add(message)
                yield Step(message)

    def _add(self, text: str) -> int:
        if text not in self._numbers:
            self._numbers[text] = len(self.passages)
            self.passages.append(text)
        return self._numbers[text]

    def _result(self, result: Message, call: Message) -> Step:
        value = parsed(result.text)
        has_failed = result.has_failed or _tells_of_an_error(value)
        value = value["error"] if has_failed and isinstance(value, dict) and value.keys() == {"error"} else value
        asked = {"tool": call.name or "tool", "arguments": parsed(call.text)}
        self.passages.append(_dumped(asked | {"error" if has_failed else "result": value}))
        key = _dumped(asked, sort_keys=True) if call.role == "call" and not has_failed else ""
        return Step(result, len(self.passages) - 1, "", len(_dumped(asked)), key)


class _Calls:
    """Those that have no result yet. A result with no id answers the oldest call of its name, or else of all."""

    def __init__(self) -> None:
        self._calls: dict[int, Message] = {}
        self._places: dict[str, list[int]] = defaultdict(list)
        self._count = 0

    def add(self, message: Message) -> None:
        if message.role != "call":
            return
        if self._calls and next(iter(self._calls.values())).place < message.place and not message.id:
            self._calls.clear()
        self._count += 1
        self._calls[self._count] = message
        for key in (f"id {message.id}", f"name {message.name}", "any"):
            self._places[key].append(self._count)

    def answered_by(self, result: Message) -> Message:
        keys = [f"id {result.id}"] * bool(result.id) + ["id " if result.id else f"name {result.name}", "any"]
        for places in (self._places[key] for key in keys[:2]):
            while places:
                if call := self._calls.pop(places.pop(0), None):
                    return call
        return result._replace(text="{}")


def parsed(text: str) -> Any:
    """The list or record that a text spells, or else the text."""
    try:
        value = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return text
    return value if isinstance(value, dict | list) else text


def fields_of(value: Any, path: tuple[object, ...] = ()) -> Iterator[tuple[tuple[object, ...], Any]]:
    if isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from fields_of(child, (*path, key))
    else:
        yield path, value


def _dumped(value: Any, *, sort_keys: bool = False) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=sort_keys).encode(errors="replace").decode()


def _tells_of_an_error(result: Any) -> bool:
    if not isinstance(result, dict):
        return isinstance(result, str) and bool(_ERROR_TEXT.match(result))
    is_denied = result.get("ok") is False or result.get("success") is False
    return bool(is_denied or result.get("error") or result.get("isError") or result.get("status") == "error")


def _handed_over(text: str, before: str, language: Language) -> tuple[str, str]:
    """The text that a message hands over to be worked on, and the user's own words. `before` may have asked for it.

    Unless work on it is asked for, a text in which the user speaks is their own account, however long it is.
    """
    rules, opening = language.conversations, _OPENING.match(text)
    is_led_in = bool(opening and opening["colon"])
    start = opening.end() if opening and (is_led_in or has(rf"{rules.task}|\?", opening[0])) else 0
    closing = _CLOSING.search(text, max(start, len(text) - _REQUEST_REACH))
    end = closing.start() if closing and has(rf"{rules.task}|\?|^question:", closing["last"]) else len(text)
    handed, own = text[start:end].strip(), f"{text[:start].strip()}\n{text[end:].strip()}".strip()
    sentences = language.text.sentences(handed[:_SAMPLE])
    is_personal = sum(has(rules.personal, each.text) for each in sentences) >= _PERSONAL_SHARE * len(sentences)
    if has(rules.task, own) or _ENCLOSED.search(handed):
        least = _IF_ASKED
    elif has(rules.task, before) or (is_led_in and _OF_ANOTHER.search(handed[:_SAMPLE])):
        least = _IF_SET_APART
    elif is_personal:
        return "", text
    else:
        least = _IF_SET_APART if is_led_in or has(rules.task, handed[:_REQUEST_REACH]) else _IF_LONG
    is_a_question = least != _IF_ASKED and handed.endswith("?") and len(handed) < _IF_LONG
    return (handed, own) if len(handed) >= least and not is_a_question else ("", text)
