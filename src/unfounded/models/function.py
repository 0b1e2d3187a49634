"""A Python function as a model."""

import dis
import hashlib
import inspect
import os
import re
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from types import CodeType, FunctionType
from typing import Any

from unfounded.errors import InputError, ModelError, UnfoundedError
from unfounded.models.chat import Reply, Sampling
from unfounded.models.manner import Manner
from unfounded.models.provider import Provider, Request
from unfounded.models.threads import in_thread

_SECRET_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASSWORD")
_DEEPEST_TRAIT = 6  # a closure may hold its own function


class FunctionProvider(Provider):
    """Calls `function(prompt)`, or `function(messages)` if that is what its first parameter is called.

    It is also given `temperature`, `top_p`, `max_tokens`, `seed`, `schema` and `effort`, where it has parameters of
    those names, and the user's params as keywords.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        inner = function.func if isinstance(function, partial) else function
        self.name = f"python:{getattr(inner, '__name__', type(inner).__name__)}"
        self._function = function
        self._is_async = inspect.iscoroutinefunction(inner) or inspect.iscoroutinefunction(type(inner).__call__)
        # A plain function may not be safe to call from several threads; --concurrency says that it is.
        self.concurrency = 8 if self._is_async else 1
        self._parameters, self._required = self._read_parameters()
        self._identity = f"{self.name}#{hashlib.sha256(ascii(list(_traits(function))).encode()).hexdigest()[:16]}"

    def require(self, manner: Manner) -> None:
        chosen = [*manner.params, *(["effort"] if manner.effort else [])]
        try:
            if chosen:
                inspect.signature(self._function).bind_partial("", **dict.fromkeys(chosen))
        except (TypeError, ValueError):
            raise InputError(f"{self.name} cannot be given {', '.join(chosen)}. Add the parameter.") from None

    async def identity(self) -> str:
        return self._identity

    def sent(self, sampling: Sampling, dropped: Set[str]) -> dict[str, Any]:
        return {name: value for name, value in sampling.settings().items() if name in self._parameters[1:]}

    async def complete(self, request: Request) -> Reply:
        settings = dict.fromkeys(self._required) | self.sent(request.sampling, request.dropped)
        if request.schema and "schema" in self._parameters[1:]:
            settings["schema"] = request.schema
        settings |= {**({"effort": request.effort} if request.effort else {}), **request.params}
        prompt: object = "\n\n".join(message.content for message in request.messages)
        if self._parameters[:1] == ["messages"]:
            prompt = [asdict(message) for message in request.messages]
        call = partial(self._function, prompt, **settings)
        try:
            text = call() if self._is_async else await in_thread(call)
            if inspect.isawaitable(text):
                text = await text
        except UnfoundedError:
            raise
        except Exception as error:
            return Reply.failed("transport", f"{self.name} raised {type(error).__name__}: {_without_keys(str(error))}")
        if text is None:  # as a client's `content` is when a reply is filtered
            return Reply.failed("transport", f"{self.name} returned None, not text.")
        if not isinstance(text, str):
            raise ModelError(f"{self.name} returned {type(text).__name__}. It must return the reply's text, as a str.")
        return Reply(text)

    def _read_parameters(self) -> tuple[list[str], list[str]]:
        """The names that are ours to fill, and the settings among them that have no default."""
        try:
            signature = inspect.signature(self._function)
        except ValueError:  # some built-in functions have none
            return [], []
        known = {"temperature", "top_p", "max_tokens", "seed", "schema", "effort"} & set(list(signature.parameters)[1:])
        try:
            signature.bind("", **dict.fromkeys(known))
        except TypeError as error:
            raise InputError(f"{self.name} must take the prompt as its only required argument: {error}.") from None
        bound = self._function.keywords if isinstance(self._function, partial) else {}
        required = [name for name in known if signature.parameters[name].default is inspect.Parameter.empty]
        return [name for name in signature.parameters if name not in bound], required


def _traits(value: object, depth: int = 0) -> Iterator[object]:
    """What tells a function from its namesakes and from its edited self: its code, and the values bound into it."""
    if isinstance(value, str | int | float):
        yield value
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names
    if depth < _DEEPEST_TRAIT:
        for part in _parts(value):
            yield from _traits(part, depth + 1)


def _parts(value: object) -> Sequence[object]:
    if isinstance(value, tuple):
        return value
    if isinstance(value, frozenset):  # its own order differs from one process to the next
        return sorted((item for item in value if isinstance(item, str | int | float)), key=repr)
    if isinstance(value, CodeType):
        return value.co_consts
    if isinstance(value, partial):
        return [value.func, *value.args, *value.keywords.values()]
    if inspect.ismethod(value):
        return [value.__func__]
    if inspect.isfunction(value):
        return [value.__code__, *(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values(), *_closure(value)]
    return [type(value).__call__] if callable(value) and inspect.isfunction(type(value).__call__) else []


def _closure(function: FunctionType) -> Iterator[object]:
    """The outer variables that a function reads. One that it assigns to, such as a counter, is no setting."""
    assigned = set(_assigned(function.__code__))
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        if name not in assigned:
            with suppress(ValueError):  # it has no value yet
                yield cell.cell_contents


def _assigned(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "STORE_DEREF")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from (name for name in _assigned(inner) if name in inner.co_freevars)


def _without_keys(message: str) -> str:
    for variable, value in os.environ.items():
        if len(value.strip()) >= 8 and _SECRET_VARIABLE.search(variable):
            message = message.replace(value.strip(), "[hidden]")
    return message[:500].encode(errors="replace").decode()
