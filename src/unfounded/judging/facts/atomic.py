"""Splitting a response into atomic claims, each a sentence that stands alone, tied to the words that make it."""

from typing import NamedTuple

from unfounded.judging.steps.split import split_response
from unfounded.languages import Language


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
