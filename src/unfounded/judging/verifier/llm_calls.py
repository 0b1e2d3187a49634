"""Judge a response's statements against its source with a chat model: exactly one verdict each, with a real quote."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel

from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps import excerpts
from unfounded.judging.steps.ask import UNDECORATED, Texts, ask_json, quoted, sampling_for
from unfounded.judging.steps.excerpts import SOURCE_CHARACTERS, Excerpt
from unfounded.judging.steps.quotes import Quotable, locate, why_unfit
from unfounded.judging.steps.statement import Statement
from unfounded.languages import Language
from unfounded.loop import gather
from unfounded.models import Model
from unfounded.models.reasoning import answer_start
from unfounded.records import Evidence, Failure, Row

TEMPLATE = "check_claims"

_CLAIMS_IN_A_CALL = 30
_LEAST_ROOM = 1_000
_TOKENS_FOR_A_CLAIM = 100
_QUESTION_CHARACTERS = 4_000
_CONTEXT_CHARACTERS = 600

Outcome = Literal["supported", "contradicted", "unsupported", "no_claim", "declined"]
_NEED_A_QUOTE = ("supported", "contradicted")


class _Entry(BaseModel):
    claim: int
    quotes: Texts = []  # the verdict comes after these, so that it follows from them
    reason: str = ""
    verdict: Annotated[Outcome, UNDECORATED]
    wrong_words: Texts = []


class _Entries(BaseModel):
    verdicts: list[_Entry]


class LlmVerdict(NamedTuple):
    """`wrong_words` are the judge's own, and may not be in the statement. `evidence` is always in the source."""

    outcome: Outcome
    evidence: Sequence[Evidence] = ()
    wrong_words: Sequence[str] = ()
    reason: str = ""


Verdicts = dict[int, LlmVerdict]


class LlmVerifier:
    """The calls that one row takes. Statements are known by their place in `statements`.

    Attributes:
        requests: How many prompts were put to the judge, second tries aside.
        is_split: The source was too long to be shown whole.
    """

    def __init__(self, model: Model, language: Language, row: Row, statements: Sequence[Statement]) -> None:
        self.requests = 0
        self.is_split = False
        self._model = model
        self._language = language
        self._row = row
        self._statements = statements
        self._quotable: dict[Excerpt, Quotable] = {}

    @cached_property
    def source(self) -> SourceIndex:
        return SourceIndex(self._row.passages, self._language)

    async def verify(self, places: Sequence[int], room: int = SOURCE_CHARACTERS) -> Verdicts | Failure:
        """A verdict for each of `places`, or none at all: a score over some of the claims would be a guess.

        `room` is how many characters of the source one prompt may show.
        """
        verdicts: Verdicts = {}
        for outcome in await gather(self._verify_batch(batch, room) for batch in self._batches(places, room)):
            if isinstance(outcome, Failure):
                return outcome
            verdicts |= outcome
        return verdicts

    def _batches(self, places: Sequence[int], room: int) -> Iterator[list[int]]:
        batch: list[int] = []
        used = 0
        for place in places:
            length = len(self._statements[place].hypothesis)
            if batch and (len(batch) == _CLAIMS_IN_A_CALL or used + length > room // 4):
                yield batch
                batch, used = [], 0
            batch.append(place)
            used += length
        if batch:
            yield batch

    async def _verify_batch(self, batch: list[int], room: int) -> Verdicts | Failure:
        entire = excerpts.whole(self._row.passages)
        length = excerpts.size(entire)
        outcome = await (self._ask(batch, entire, room) if length <= room else self._ask_in_parts(batch, room))
        if isinstance(outcome, Failure) and outcome.kind == "too_long" and room > _LEAST_ROOM:
            # Only the server knows how much its model can read.
            said = sum(len(self._statements[place].hypothesis) for place in batch)
            return await self.verify(batch, max(min(room, max(length, 4 * said)) // 2, _LEAST_ROOM))
        return outcome

    async def _ask_in_parts(self, batch: list[int], room: int) -> Verdicts | Failure:
        """No claim is called unsupported until the judge has read all of the source."""
        self.is_split = True
        claims = [self._statements[place].hypothesis for place in batch]
        best = await asyncio.to_thread(lambda: excerpts.bearing_on(claims, self.source, room))
        verdicts = await self._ask(batch, best, room) if best else dict.fromkeys(batch, LlmVerdict("unsupported"))
        if isinstance(verdicts, Failure):
            return verdicts
        for part in excerpts.in_parts(self._row.passages, room):
            if not (unsettled := [place for place in batch if verdicts[place].outcome == "unsupported"]):
                break
            further = await self._ask(unsettled, part, room)
            if isinstance(further, Failure):
                return further
            verdicts |= {place: verdict for place, verdict in further.items() if verdict.outcome in _NEED_A_QUOTE}
        return verdicts

    async def _ask(self, batch: list[int], shown: list[Excerpt], room: int) -> Verdicts | Failure:
        self.requests += 1
        passages = self._row.passages
        prompt = self._language.prompt(
            TEMPLATE,
            excerpts=[(e.passage + 1, quoted(e.lead), quoted(passages[e.passage][e.start : e.end])) for e in shown],
            question=quoted(_tail(self._row.question or "", min(_QUESTION_CHARACTERS, room // 4))),
            parts=list(self._parts(batch)),
            count=len(batch),
        )
        reply = await ask_json(
            self._model,
            prompt,
            _Entries,
            validate=lambda entries: self._fault(entries.verdicts, batch, shown),
            sampling=sampling_for(_TOKENS_FOR_A_CLAIM * len(batch)),
            language=self._language,
        )
        if isinstance(reply, Failure):
            return reply
        return {
            batch[entry.claim - 1]: LlmVerdict(
                "unsupported" if entry.verdict in _NEED_A_QUOTE and not shown else entry.verdict,
                self._evidence(entry, shown),
                entry.wrong_words,
                entry.reason,
            )
            for entry in reply.verdicts
        }

    def _parts(self, batch: list[int]) -> Iterator[tuple[int | None, str]]:
        """The answer as written, in claims with their numbers and what stands between them."""
        response, done = self._row.response, answer_start(self._row.response)
        for number, place in enumerate(batch, 1):
            statement = self._statements[place]
            yield None, quoted(_tail(response[done : statement.start], _CONTEXT_CHARACTERS))
            yield number, quoted(" ".join(statement.text.splitlines()))
            done = statement.end
        yield None, quoted(response[done : done + _CONTEXT_CHARACTERS].rstrip())

    def _fault(self, entries: list[_Entry], batch: list[int], shown: list[Excerpt]) -> str | None:
        count = len(batch)
        given = Counter(entry.claim for entry in entries)
        if given != Counter(range(1, count + 1)):
            numbers = ", ".join(map(str, sorted(given.elements())[: 2 * _CLAIMS_IN_A_CALL])) or "none"
            return f"claims 1 to {count} need exactly one verdict each, and it has verdicts for: {numbers}"
        faults = [
            f"for claim {entry.claim}, {fault}"
            for entry in entries
            if entry.verdict in _NEED_A_QUOTE and shown
            for claim in [self._statements[batch[entry.claim - 1]].hypothesis]
            if (fault := why_unfit(entry.quotes, claim, self._sources(shown), self._language))
        ]
        return "; ".join(faults) or None

    def _evidence(self, entry: _Entry, shown: list[Excerpt]) -> list[Evidence]:
        evidence = []
        for quote in locate(entry.quotes, self._sources(shown)):
            excerpt = shown[quote.source]
            start, end = excerpt.start + quote.start, excerpt.start + quote.end
            text = self._row.passages[excerpt.passage][start:end]
            evidence.append(Evidence(text=text, passage=excerpt.passage, start=start, end=end))
        return evidence

    def _sources(self, shown: list[Excerpt]) -> list[Quotable]:
        for excerpt in shown:
            if excerpt not in self._quotable:
                self._quotable[excerpt] = Quotable(self._row.passages[excerpt.passage][excerpt.start : excerpt.end])
        return [self._quotable[excerpt] for excerpt in shown]


def _tail(text: str, length: int) -> str:
    return text if len(text) <= length else f"…{text[-length:]}"
