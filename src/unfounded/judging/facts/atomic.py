"""Splitting a response into atomic claims, each a sentence that stands alone, tied to the words that make it."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel

from unfounded.judging.steps.ask import ask_json, quoted
from unfounded.judging.steps.quotes import Quotable
from unfounded.judging.steps.split import Statement, split_response
from unfounded.languages import Language
from unfounded.loop import gather
from unfounded.models import Model
from unfounded.records import Failure

EXTRACT_TEMPLATE = "facts_extract"

_SENTENCES_BEFORE = 3
_SHORTEST_SENTENCE = 5  # characters


class AtomicClaim(NamedTuple):
    """`start` and `end` are offsets into the response."""

    statement: str
    start: int
    end: int


def split_by_rules(response: str, question: str | None, topic: str | None, language: Language) -> list[AtomicClaim]:
    """The verifiable claims, in order.

    Args:
        question: What a bare answer, such as "1988.", replies to.
        topic: What the response is about, for its pronouns.
    """
    statements = split_response(response, question, language, resolve_pronouns=False)
    sentences = [sentence for sentence in statements if sentence.checkable and _states(sentence.hypothesis, language)]
    facts = language.facts.standalone([sentence.hypothesis for sentence in sentences], topic)
    claims = []
    for sentence, parts in zip(sentences, facts, strict=True):
        for fact in parts:
            statement = language.refusals.without_hedges(fact.text)
            if language.facts.is_verifiable(statement):
                own = [origin for origin in sentence.origins[fact.start : fact.end] if origin is not None]
                start, end = (min(own), max(own) + 1) if own else (sentence.start, sentence.end)
                claims.append(AtomicClaim(statement, start, end))
    return claims


def _states(text: str, language: Language) -> bool:
    """A few loose words, such as a title, state nothing, but would pass as supported. "Born: 1867" does state."""
    return not language.claims.is_fragment(text) or ":" in text or bool(language.quantities.find(text))


class _Extracted(BaseModel):
    claim: str
    words: str = ""


class _Extraction(BaseModel):
    claims: list[_Extracted]


async def split_by_model(
    response: str, question: str | None, model: Model, language: Language
) -> list[AtomicClaim] | Failure:
    """The verifiable claims, in order: one call a sentence, which shows the sentences around it."""
    sentences = [s for s in split_response(response, question, language) if len(s.text) >= _SHORTEST_SENTENCE]
    found = await gather(_claims_of(sentences, index, question, model, language) for index in range(len(sentences)))
    claims = []
    for outcome in found:
        if isinstance(outcome, Failure):
            return Failure(kind=outcome.kind, message=f"A sentence could not be split into claims. {outcome.message}")
        claims += outcome
    return claims


async def _claims_of(
    sentences: Sequence[Statement], index: int, question: str | None, model: Model, language: Language
) -> list[AtomicClaim] | Failure:
    sentence = sentences[index]
    before = sentences[max(index - _SENTENCES_BEFORE, 0) : index]
    prompt = language.prompt(
        EXTRACT_TEMPLATE,
        question=quoted(question or ""),
        before=quoted("\n".join(earlier.text for earlier in before)),
        sentence=quoted(sentence.text),
        after=quoted("".join(later.text for later in sentences[index + 1 : index + 2])),
    )
    extraction = await ask_json(model, prompt, _Extraction, language=language)
    if isinstance(extraction, Failure):
        return extraction
    claims, quotable = [], Quotable(sentence.text)
    for extracted in extraction.claims:
        found = quotable.find(extracted.words) or [(0, len(sentence.text))]
        start, end = min(start for start, _ in found), max(end for _, end in found)
        if statement := " ".join(extracted.claim.split()):
            claims.append(AtomicClaim(statement, sentence.start + start, sentence.start + end))
    return claims
