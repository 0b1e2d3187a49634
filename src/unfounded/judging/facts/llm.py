"""A chat model as the fact checker. It reads an answer's sentences together, and judges its claims together."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import BaseModel

from unfounded.corpus import Corpus, Passage
from unfounded.judging.facts.checker import NO_CLAIM, REPEAT, Checked, FactChecker, FactVerdict
from unfounded.judging.facts.lookup import Scope, in_documents, look_up_all
from unfounded.judging.facts.repeats import adds_specifics, first_sayings
from unfounded.judging.steps.ask import RETRY_TEMPLATE, UNDECORATED, Texts, ask_json, quoted, sampling_for
from unfounded.judging.steps.excerpts import SOURCE_CHARACTERS
from unfounded.judging.steps.quotes import Quotable, locate, why_unfit
from unfounded.judging.steps.statement import Statement
from unfounded.judging.verifier.answer import read_answer
from unfounded.languages import Language
from unfounded.languages.rules.facts import bare
from unfounded.loop import gather
from unfounded.models import Model, estimate_tokens
from unfounded.records import Evidence, Failure, Label

Value = TypeVar("Value")

_EXTRACT, _REPEATS, _VERIFY = "facts_extract", "facts_repeats", "facts_verify"

_SENTENCES_IN_A_CALL = 40
_SENTENCES_BEFORE = 3
_REPLY_TO_SENTENCE = 6  # a sentence's claims, in JSON, may take so many times its tokens
_CLAIMS_IN_A_CALL = 60
_TOKENS_FOR_A_VERDICT = 80
_SURELY_SHOWN = 2  # of each claim's passages; the rest of them while there are few in all
_FEW_PASSAGES = 10

_LABELS: dict[str, Label] = {"supported": "supported", "refuted": "contradicted", "unverifiable": "unsupported"}
_NOTHING_FOUND = FactVerdict("unsupported", 0.0, reason="The search found no passage about it.")


class AtomicClaim(NamedTuple):
    """`start` and `end` are offsets into the response."""

    statement: str
    start: int
    end: int


class Sought(NamedTuple):
    """A claim, and the passages that were found for it, the best first."""

    statement: str
    passages: Sequence[Passage]


class _Claim(BaseModel):
    claim: str
    words: str = ""


class _Sentence(BaseModel):
    sentence: int
    claims: list[_Claim]
    declines: bool = False


class _Extraction(BaseModel):
    sentences: list[_Sentence]


class _Repeats(BaseModel):
    repeats: list[int]


class _Verdict(BaseModel):
    claim: int
    quotes: Texts = []  # the verdict comes last, so that it follows from these
    reason: str = ""
    verdict: Annotated[Literal["supported", "refuted", "unverifiable"], UNDECORATED]


class _Verdicts(BaseModel):
    verdicts: list[_Verdict]


class LlmFactChecker(FactChecker):
    """Three calls for most answers: one to split it, one for the repeats, and one for the verdicts."""

    def __init__(self, model: Model, language: Language) -> None:
        super().__init__(language)
        self._model = model

    @property
    def signature(self) -> dict[str, Any]:
        prompts = self._language.prompt_hash(_EXTRACT, _REPEATS, _VERIFY, RETRY_TEMPLATE)
        return {**super().signature, "name": self._model.name, "fact_prompts": prompts}

    async def check(self, response: str, question: str | None, scope: Scope, corpus: Corpus) -> Checked | Failure:
        sentences = await asyncio.to_thread(read_answer, response, self._language)
        starts = range(0, len(sentences), _SENTENCES_IN_A_CALL)
        parts = [range(start, min(start + _SENTENCES_IN_A_CALL, len(sentences))) for start in starts]
        entries = _joined(await gather(self._extract(sentences, part, question) for part in parts))
        if isinstance(entries, Failure):
            return Failure(kind=entries.kind, message=f"The response could not be split into claims. {entries.message}")
        placed = [_placed(*pair, self._language) for pair in zip(entries, sentences, strict=True)]
        claims = [claim for own in placed for claim in own]
        verdicts = await self._judge([claim.statement for claim in claims], question, scope, corpus)
        if isinstance(verdicts, Failure):
            return verdicts
        judged = [each.on(response, c.start, c.end, c.statement) for c, each in zip(claims, verdicts, strict=True)]
        judged += [NO_CLAIM.on(response, s.start, s.end) for s, own in zip(sentences, placed, strict=True) if not own]
        return Checked(sorted(judged, key=lambda claim: claim.start), any(entry.declines for entry in entries))

    async def _judge(
        self, claims: Sequence[str], question: str | None, scope: Scope, corpus: Corpus
    ) -> list[FactVerdict] | Failure:
        distinct = first_sayings(claims, self._language)
        reworded = await self._repeats([claims[index] for index in distinct])
        if isinstance(reworded, Failure):
            return reworded
        new = {index: claims[index] for place, index in enumerate(distinct) if place not in reworded}
        found = await asyncio.to_thread(look_up_all, list(new.values()), question, scope, corpus, self._language)
        sought = {index: Sought(new[index], each) for index, each in zip(new, found, strict=True) if each}
        judged = _joined(await gather(self._verify_together(each, corpus) for each in _batches(sought.values())))
        if isinstance(judged, Failure):
            return Failure(kind=judged.kind, message=f"A claim could not be judged. {judged.message}")
        verdicts = dict.fromkeys(new, _NOTHING_FOUND) | dict(zip(sought, judged, strict=True))
        return [verdicts.get(index, REPEAT) for index in range(len(claims))]

    async def _extract(
        self, sentences: Sequence[Statement], part: range, question: str | None
    ) -> list[_Sentence] | Failure:
        texts = [quoted(sentence.in_context().text) for sentence in sentences[part.start : part.stop]]
        before = sentences[max(part.start - _SENTENCES_BEFORE, 0) : part.start]
        prompt = self._language.prompt(
            _EXTRACT,
            question=quoted(question or ""),
            before=quoted("\n".join(earlier.text for earlier in before)),
            sentences=texts,
        )

        def fault(reply: _Extraction) -> str | None:
            is_whole = sorted(each.sentence for each in reply.sentences) == list(range(1, len(part) + 1))
            return None if is_whole else f"sentences 1 to {len(part)} need exactly one entry each"

        sampling = sampling_for(_REPLY_TO_SENTENCE * estimate_tokens(" ".join(texts)))
        reply = await ask_json(
            self._model, prompt, _Extraction, validate=fault, sampling=sampling, language=self._language
        )
        if not isinstance(reply, Failure):
            return sorted(reply.sentences, key=lambda each: each.sentence)
        if reply.kind == "too_long" and (half := len(part) // 2):
            return _joined(
                await gather(self._extract(sentences, each, question) for each in (part[:half], part[half:]))
            )
        return reply

    async def _repeats(self, statements: Sequence[str]) -> set[int] | Failure:
        if len(statements) < 2:
            return set()

        def fault(reply: _Repeats) -> str | None:
            is_sound = all(2 <= number <= len(statements) for number in reply.repeats)
            return None if is_sound else f"the number of a repeat must be from 2 to {len(statements)}"

        prompt = self._language.prompt(_REPEATS, claims=[quoted(statement) for statement in statements])
        sampling = sampling_for(2 * len(statements))
        reply = await ask_json(
            self._model, prompt, _Repeats, validate=fault, sampling=sampling, language=self._language
        )
        if isinstance(reply, Failure):
            return Failure(kind=reply.kind, message=f"The claims could not be compared for repeats. {reply.message}")
        return {number - 1 for number in reply.repeats}

    async def _verify_together(self, claims: Sequence[Sought], corpus: Corpus) -> list[FactVerdict] | Failure:
        """A claim whose quotes do not bear its verdict is asked about again, alone, so that a slip costs little."""
        passages = _shown(claims)
        sources = [Quotable(passage.text) for passage in passages]

        def fault(reply: _Verdicts, number: int = 1) -> str | None:
            given = [each for each in reply.verdicts if each.claim == number]
            if len(given) != 1:
                return f"claim {number} needs exactly one verdict"
            if given[0].verdict == "unverifiable":
                return None
            return why_unfit(given[0].quotes, claims[number - 1].statement, sources, self._language)

        def misnumbered(reply: _Verdicts) -> str | None:
            """A verdict of unverifiable has no quote that would show it to be meant for another claim."""
            counts = Counter(each.claim for each in reply.verdicts)
            is_sound = counts == Counter(range(1, len(claims) + 1))
            return None if is_sound else f"claims 1 to {len(claims)} need exactly one verdict each"

        prompt = self._language.prompt(
            _VERIFY,
            passages=[(quoted(passage.title), quoted(passage.text)) for passage in passages],
            claims=[quoted(claim.statement) for claim in claims],
        )
        reply = await ask_json(
            self._model,
            prompt,
            _Verdicts,
            validate=misnumbered if claims[1:] else fault,
            sampling=sampling_for(_TOKENS_FOR_A_VERDICT * len(claims)),
            language=self._language,
        )
        if isinstance(reply, Failure):
            if reply.kind != "too_long" or not (half := len(claims) // 2):
                return reply
            return _joined(await gather(self._verify_together(each, corpus) for each in (claims[:half], claims[half:])))

        async def settled(number: int, verdicts: _Verdicts) -> list[FactVerdict] | Failure:
            if fault(verdicts, number):
                return await self._verify_together(claims[number - 1 : number], corpus)
            given = next(each for each in verdicts.verdicts if each.claim == number)
            found = [
                Evidence(text=sources[source].text[start:end], passage=source, start=start, end=end)
                for source, start, end in locate(given.quotes, sources)
            ]
            evidence = await asyncio.to_thread(in_documents, found, passages, corpus)
            label = _LABELS[given.verdict]
            return [FactVerdict(label, float(label == "supported"), evidence, given.reason or None)]

        return _joined(await gather(settled(number, reply) for number in range(1, len(claims) + 1)))


def _placed(entry: _Sentence, sentence: Statement, language: Language) -> list[AtomicClaim]:
    """Between them they hold every word of the sentence. Words that the model did not copy give way to all of it.

    What no claim holds joins the claim after it, or the last. But a name or a figure that the model left out would
    pass unjudged in that way, so there the sentence is judged as written too.
    """
    text, quotable = sentence.hypothesis, Quotable(sentence.hypothesis)
    places = []
    for extracted in entry.claims:
        found = quotable.find(extracted.words) or [(0, len(text))]
        if statement := " ".join(extracted.claim.split()):
            places.append((min(start for start, _ in found), max(end for _, end in found), statement))
    if places and adds_specifics(text.strip(), " ".join(statement for _, _, statement in places), language):
        places.append((0, len(text), sentence.in_context().text))
    claims, done = [], 0
    for number, (start, end, statement) in enumerate(sorted(places, key=lambda place: place[1]), 1):
        skipped = next((at for at in range(done, start) if text[at].isalnum()), start)
        stretch = bare(text, skipped, len(text) if number == len(places) else end)
        claims.append(AtomicClaim(statement, sentence.start + stretch.start, sentence.start + stretch.end))
        done = end
    return claims


def _batches(claims: Iterable[Sought]) -> Iterator[list[Sought]]:
    batch: list[Sought] = []
    for claim in claims:
        is_full = sum(len(passage.text) for passage in _shown([*batch, claim])) > SOURCE_CHARACTERS
        if batch and (is_full or len(batch) == _CLAIMS_IN_A_CALL):
            yield batch
            batch = []
        batch.append(claim)
    if batch:
        yield batch


def _shown(claims: Sequence[Sought]) -> list[Passage]:
    """The claims' best passages, each once. Those of a document stand together."""
    chosen: dict[tuple[int, str], Passage] = {}
    for rank in range(max(len(claim.passages) for claim in claims)):
        for passage in (each for claim in claims for each in claim.passages[rank : rank + 1]):
            if rank < _SURELY_SHOWN or len(chosen) < _FEW_PASSAGES:
                chosen.setdefault((passage.document_id, passage.text), passage)
    return sorted(chosen.values(), key=lambda passage: passage.document_id)


def _joined(outcomes: Sequence[list[Value] | Failure]) -> list[Value] | Failure:
    """All the lists as one, or the first failure."""
    values: list[Value] = []
    for outcome in outcomes:
        if isinstance(outcome, Failure):
            return outcome
        values += outcome
    return values
