"""What is said to a chat model, and what comes back."""

import math
import operator
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from typing import Any, Literal, NamedTuple

from unfounded.errors import InputError
from unfounded.records import Failure, FailureKind


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


Prompt = str | Sequence[Message]


@dataclass(frozen=True)
class Sampling:
    """How to generate. A setting that is None is left to the model. `max_tokens` bounds the answer, not the thinking.

    `explicit` says that the user chose the temperature or top-p, not a benchmark. Anthropic takes them only under an
    old version of its API, which is used only then.

    `logprobs` asks for the reply's tokens, each with this many of the likeliest in its place. Not every model has them.
    """

    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    seed: int | None = None
    explicit: bool = False
    logprobs: int | None = None

    def __post_init__(self) -> None:
        if self.temperature is not None and not 0 <= self.temperature < math.inf:
            raise InputError(f"The temperature must be 0 or more, not {self.temperature}.")
        if self.top_p is not None and not 0 < self.top_p <= 1:
            raise InputError(f"Top-p must be above 0 and at most 1, not {self.top_p}.")
        if self.max_tokens is not None and self.max_tokens < 1:
            raise InputError(f"A reply needs room for at least 1 token, not {self.max_tokens}.")

    def settings(self) -> dict[str, Any]:
        """The settings that are set. 0 and 0.0 come out alike, because they are hashed."""
        values = {
            "temperature": None if self.temperature is None else float(self.temperature),
            "top_p": None if self.top_p is None else float(self.top_p),
            "max_tokens": self.max_tokens,
            "seed": self.seed,
        }
        return {name: value for name, value in values.items() if value is not None}


class Token(NamedTuple):
    """`likeliest` holds the texts that might have stood here, perhaps this one too, each with its log-probability."""

    text: str
    logprob: float
    likeliest: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True)
class Reply:
    """A model's answer, without its reasoning. A truncated or filtered one keeps the text that there was.

    Token counts are None where the provider gave none, and `tokens` is empty without log-probabilities.

    A provider sets `thinking_tokens`, which are among the `output_tokens`, where the server counts them apart, and
    `has_thought` where it sends reasoning beside the text. Neither is stored.
    """

    text: str
    failure: Failure | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    tokens: tuple[Token, ...] = ()
    thinking_tokens: int = field(default=0, compare=False)
    has_thought: bool = field(default=False, compare=False)

    @property
    def is_answer(self) -> bool:
        """Whether the model had its say. Any other failure may be mended, so it is tried again on a resume."""
        return self.failure is None or self.failure.kind in ("truncated", "filtered")

    @classmethod
    def failed(cls, kind: FailureKind, message: str) -> "Reply":
        return cls("", Failure(kind=kind, message=message))


@dataclass(frozen=True)
class Usage:
    """Answered calls and their tokens. Stored answers count, once each, so a resumed run adds up to the same."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def plus(self, reply: Reply) -> "Usage":
        return Usage(
            self.calls + 1,
            self.input_tokens + (reply.input_tokens or 0),
            self.output_tokens + (reply.output_tokens or 0),
        )

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*map(operator.add, astuple(self), astuple(other)))

    def __sub__(self, other: "Usage") -> "Usage":
        return Usage(*map(operator.sub, astuple(self), astuple(other)))


def as_messages(prompt: Prompt) -> tuple[Message, ...]:
    messages = [Message("user", prompt)] if isinstance(prompt, str) else prompt
    if not messages:
        raise InputError("A prompt needs at least one message.")
    return tuple(Message(message.role, well_formed(message.content)) for message in messages)


def estimate_tokens(prompt: Prompt) -> int:
    """A guess that needs no tokenizer: four bytes a token."""
    return sum(math.ceil(len(message.content.encode()) / 4) for message in as_messages(prompt))


def well_formed(text: str) -> str:
    """`text` without halves of surrogate pairs, which JSON can carry but files and tokenizers cannot."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
