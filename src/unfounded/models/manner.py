"""How a user has a model asked, in every call: its effort, its system prompt, and further fields of the request."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from unfounded.errors import InputError
from unfounded.models.chat import Message, well_formed

_OURS = ("model", "messages", "input", "stream")


@dataclass(frozen=True)
class Manner:
    """All of it goes into signatures, so none of it may hold a secret.

    Attributes:
        effort: How hard to think, in the provider's word for it, such as "none", "low" or "high".
        system: It goes before any system prompt that a call has of its own.
        params: Merged into each request's body. None takes a field out.
    """

    effort: str | None = None
    system: str | None = None
    params: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.effort is not None and not re.fullmatch("[a-z]+", str(self.effort)):
            raise InputError(f"An effort is a word such as none, low, medium or high, not {self.effort!r}.")
        if ours := [name for name in _OURS if name in self.params]:
            raise InputError(f"The request's field {ours[0]} cannot be set. Leave that param out.")
        try:
            json.dumps(dict(self.params), allow_nan=False)
        except (TypeError, ValueError) as error:
            raise InputError(f"A param's value must be JSON: {error}.") from None

    def settings(self) -> dict[str, Any]:
        """Those that are set."""
        values = {"effort": self.effort, "system": self.system, "params": dict(sorted(self.params.items()))}
        return {name: value for name, value in values.items() if value}

    def added_to(self, name: str) -> str:
        """A model's name, such that the same model asked in another manner has another."""
        marks = [f"{key} {value if key == 'effort' else _digest(value)}" for key, value in self.settings().items()]
        return f"{name} ({', '.join(marks)})" if marks else name

    def with_system(self, messages: tuple[Message, ...]) -> tuple[Message, ...]:
        """Many chat templates take only one system message."""
        if not self.system:
            return messages
        own = [messages[0].content] if messages[0].role == "system" else []
        return Message("system", "\n\n".join([well_formed(self.system), *own])), *messages[len(own) :]


def read_params(given: Mapping[str, Any] | Iterable[str] | None) -> dict[str, Any]:
    """From a mapping, or `NAME=JSON` texts. `a.b` is a field of `a`, and a name that is given twice gets a list."""
    if isinstance(given, Mapping):
        return dict(given)
    values: dict[str, list[Any]] = {}
    for pair in [given] if isinstance(given, str) else given or ():
        name, _, text = (part.strip() for part in pair.partition("="))
        try:
            value = json.loads(text)
        except (ValueError, RecursionError):
            value = text
            name = "" if text[:1] in '{["' else name  # only what begins like no JSON is text
        if not name:
            raise InputError(f"Cannot read the param {pair!r}. Write NAME=JSON, such as top_k=40 or 'stop=[\"END\"]'.")
        values.setdefault(name, []).append(value)
    params: dict[str, Any] = {}
    for name, found in values.items():
        *outer, last = name.split(".")
        inner = params
        for key in outer:
            if not isinstance(inner := inner.setdefault(key, {}), dict):
                raise InputError(f"The param {key} is given both a value and fields. Keep one of them.")
        inner[last] = found if found[1:] else found[0]
    return params


def merged(body: Mapping[str, Any], params: Mapping[str, Any]) -> dict[str, Any]:
    """`body` with `params` laid over it, at every depth."""
    both = dict(body)
    for name, value in params.items():
        if value is None:
            both.pop(name, None)
        elif isinstance(value, Mapping) and isinstance(body.get(name, {}), Mapping):
            both[name] = merged(body.get(name, {}), value)
        else:
            both[name] = value
    return both


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:6]
