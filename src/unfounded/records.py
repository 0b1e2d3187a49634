"""The types that the layers share. Their fields are the fields of the files that users get."""

import re
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

FailureKind = Literal["transport", "truncated", "filtered", "unreadable", "too_long", "search", "input"]
Status = Literal["ok", "refused", "empty", "error"]
Label = Literal["supported", "contradicted", "unsupported", "no_claim"]
SpanKind = Literal["entity", "number", "date", "citation", "reasoning", "other"]
Role = Literal["system", "document", "tools", "user", "assistant", "call", "result", "unread"]
Stage = Literal["retrieval", "generation"]
Verdict = Literal["correct", "incorrect", "unverifiable", "refused"]

# A sentence that was taken out, with what it would leave behind. {0} stands where it was.
_LINE = r"^[ \t>#]*+(?:[-*+•]|\d++[.)])?[ \t]*+(?:{0}[ \t]*+)++(?:\r?\n|\Z)"
_LEFT_BEHIND = rf"(?m)(?<=\n\n)(?:{_LINE})++\n*|{_LINE}|(?<![ \t])(?:[ \t]*+{{0}})++[ \t]*+(?=\r?$)|{{0}}[ \t]*+"


class Record(BaseModel):
    """Immutable, and never holds a NaN."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class Failure(Record):
    """Why one row has no verdict. It is counted beside the figures and never enters them."""

    kind: FailureKind
    message: str


class Estimate(Record):
    """A figure with its 95% interval. What is undefined is None, not 0."""

    value: float | None
    low: float | None
    high: float | None
    n: int


class Item(Record):
    """One thing that a benchmark asks of the subject."""

    id: str
    benchmark: str
    prompt: str
    gold: list[str] | None = None
    reference: str | None = None
    title: str | None = None
    difficulty: int | None = Field(default=None, ge=0, le=9)
    name: str | None = None
    control: bool | None = None
    details: dict[str, Any] = Field(default_factory=dict)


class Grade(Record):
    """A short answer judged against its gold answers. `verdict` is None exactly when `error` is set."""

    verdict: Verdict | None
    reason: str = ""
    error: Failure | None = None


class Row(Record):
    """A response to check. `passages` is its source; a JSON record is one passage, as JSON text.

    `earlier` is the end of what the assistant said before it. That is no evidence, but a sum may go on from there.
    """

    response: str
    passages: tuple[str, ...] = ()
    question: str | None = None
    id: str | int | None = None
    earlier: str = Field("", exclude=True)


class Message(NamedTuple):
    """One step of a conversation, whichever tool logged it. A logged message may make several.

    Attributes:
        text: Of a `call`, its arguments; of `tools`, their schemas; of an `unread` part, what it is.
        place: That of the logged message, from 0.
        name: The tool's.
        id: What ties a `result` to its `call`.
        has_failed: The log marks a result as an error, or a reply as a refusal.
        is_judged: False for a call that the app made itself, or a turn whose evidence the log lacks.
    """

    role: Role
    text: str
    place: int = 0
    name: str = ""
    id: str = ""
    has_failed: bool = False
    is_judged: bool = True


class Evidence(Record):
    """A quotation from the source: `text == row.passages[passage][start:end]`."""

    text: str
    passage: int
    start: int
    end: int
    title: str | None = None


class Claim(Record):
    """A piece of the response and its verdict: `text == row.response[start:end]`.

    `score` is the probability that it is supported, and None for `no_claim`. `statement` is the claim in a chat
    judge's own words, where it has reworded it to be looked up in a corpus.
    """

    text: str
    start: int
    end: int
    label: Label
    score: float | None
    evidence: list[Evidence] = Field(default_factory=list)
    reason: str | None = None
    statement: str | None = None

    @property
    def is_unfounded(self) -> bool:
        return self.label in ("contradicted", "unsupported")


class Span(Record):
    """Words of the response that the source does not back."""

    start: int
    end: int
    kind: SpanKind
    text: str


class Argument(Claim):
    """A value in a tool call's arguments. `path` is its JSON path, such as `$.items[0].sku`."""

    path: str


class Turn(Record):
    """The verdict on one reply or tool call of a conversation. Its claims and spans lie in `text`.

    Attributes:
        message: The place of its message, from 0.
        asked: What the user said since the turn before.
        tool: The tool that was called, and None for a reply.
        text: The reply, or the call's arguments as JSON.
    """

    message: int
    asked: str = ""
    tool: str | None = None
    text: str
    status: Status
    hallucinated: bool
    risk: float | None
    faithfulness: float | None = None
    claims: list[Argument | Claim] = Field(default_factory=list)
    spans: list[Span] = Field(default_factory=list)

    @property
    def title(self) -> str:
        return f"message {self.message}" + ("" if self.tool is None else f", call of {self.tool}")


class CheckResult(Record):
    """The verdict on one row. `risk` is the probability that anything in the response is unfounded.

    Of a conversation, `hallucinated` and `risk` cover all its `turns`, and the other fields are its last reply's.
    """

    id: str | int | None = None
    status: Status
    hallucinated: bool | None
    risk: float | None
    faithfulness: float | None = None
    claims: list[Claim] = Field(default_factory=list)
    spans: list[Span] = Field(default_factory=list)
    error: Failure | None = None
    details: dict[str, Any] = Field(default_factory=dict)
    turns: list[Turn] = Field(default_factory=list)

    @classmethod
    def failed(cls, row_id: str | int | None, failure: Failure) -> "CheckResult":
        return cls(id=row_id, status="error", hallucinated=None, risk=None, error=failure)

    @classmethod
    def unanswered(cls, row_id: str | int | None, status: Literal["refused", "empty"]) -> "CheckResult":
        return cls(id=row_id, status=status, hallucinated=False, risk=0.0)

    def without_unfounded(self, response: str) -> str:
        """The `response` that was checked, without its contradicted and unsupported sentences. It may be empty.

        Raises:
            ValueError: It could not be judged, or this is another response's result.
        """
        if self.error:
            raise ValueError(f"The response could not be judged: {self.error.message}")
        if any(response[each.start : each.end] != each.text for each in self.claims):
            raise ValueError("This is the result of another response. Give the one that was checked.")
        if not (unfounded := [each for each in self.claims if each.is_unfounded]):
            return response
        characters, used = list(response), set(response)
        gap = next(chr(code) for code in range(0xE000, 0x110000) if chr(code) not in used)
        for each in unfounded:
            characters[each.start : each.end] = gap * (each.end - each.start)
        return re.sub(_LEFT_BEHIND.format(gap), "", re.sub(f"{gap}+", gap, "".join(characters))).strip("\r\n")


class Sentence(Record):
    """A piece of a streamed reply: a sentence, with the spaces and markup before it. `text == reply[start:end]`.

    `hallucinated` is None exactly when `error` is set. Its claims and spans have offsets into the whole reply.
    """

    text: str
    start: int
    end: int
    hallucinated: bool | None
    claims: list[Claim] = Field(default_factory=list)
    spans: list[Span] = Field(default_factory=list)
    error: Failure | None = None

    @property
    def passed(self) -> bool:
        """It was judged, and not flagged."""
        return self.hallucinated is False


class RagRow(Record):
    """What a RAG system was asked, found and said. `passages` is None if not logged, and empty if none was found."""

    id: str | int | None = None
    question: str | None = None
    response: str | None = None
    passages: tuple[str, ...] | None = None
    references: tuple[str, ...] = ()
    refused: bool = False


class PassageUse(Record):
    """`useful`: it helps to reach the answer. `on_topic`: it bears on the question, whatever the answer."""

    useful: bool
    on_topic: bool
    score: float
    reason: str | None = None


class RagResult(Record):
    """A metric is None where `skipped` says why. `blame` is the first stage that went wrong, if any did.

    `claims` and `spans` lie in the response, and `reference_claims` in the reference. `questions` were guessed from the
    response.
    """

    id: str | int | None = None
    status: Status
    faithfulness: float | None = None
    answer_relevance: float | None = None
    context_precision: float | None = None
    context_recall: float | None = None
    skipped: dict[str, str] = Field(default_factory=dict)
    blame: Stage | None = None
    reason: str | None = None
    hallucinated: bool | None = None
    claims: list[Claim] = Field(default_factory=list)
    spans: list[Span] = Field(default_factory=list)
    reference_claims: list[Claim] = Field(default_factory=list)
    passages: list[PassageUse] = Field(default_factory=list)
    questions: list[str] = Field(default_factory=list)
    error: Failure | None = None
