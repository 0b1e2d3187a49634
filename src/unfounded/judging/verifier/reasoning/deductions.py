"""What follows from a general rule. "All guides have a radio" gives a guide a radio, and makes nobody a guide."""

from collections.abc import Sequence
from typing import NamedTuple

from unfounded.judging.steps.evidence import SourceIndex
from unfounded.languages import Language
from unfounded.records import Label


class _Rule(NamedTuple):
    condition: frozenset[str]
    consequence: frozenset[str]


def find_fallacy(claim: str, earlier: Sequence[str], source: SourceIndex) -> tuple[Label, str] | None:
    """How `claim` misuses a rule that an earlier step states, if it plainly does."""
    language = source.language
    rules = {sentence: rule for sentence in earlier if (rule := _read_rule(sentence, language))}
    subject = set(language.text.terms(claim)[:1])
    said = set(language.text.terms(claim)) - subject
    if not rules or not subject or any(subject & (rule.condition | rule.consequence) for rule in rules.values()):
        return None
    units = {unit + step for unit in source.holders(*subject) for step in (0, 1) if unit + step < len(source.units)}
    readings = [source.units[unit].reading for unit in sorted(units)]
    about = [
        sentence
        for sentence in (*readings, *earlier)
        if subject <= set(language.text.terms(sentence)) or language.claims.leans_on_previous(sentence)
    ]
    if any(_is_denied(sentence, language) for sentence in (*about, *rules)):
        return None
    known = {term for sentence in about for term in language.text.terms(sentence)}
    every = [*rules.values(), *filter(None, (_read_rule(unit.reading, language) for unit in source.units))]
    while new := {term for rule in every if rule.condition <= known for term in rule.consequence} - known:
        known |= new
    for sentence, (condition, consequence) in rules.items():
        if _is_denied(claim, language):
            if consequence <= said and condition <= known:
                return "contradicted", f"This goes against “{sentence}”"
        elif condition <= said and consequence <= known and not condition & known:
            return "unsupported", f"This runs “{sentence}” backwards."
        elif consequence <= said and not (condition | consequence) & known:
            return "unsupported", f"Nothing shows that “{sentence}” applies here."
    return None


def _read_rule(sentence: str, language: Language) -> _Rule | None:
    assert language.reasoning is not None
    parts = [frozenset(language.text.terms(part)) for part in language.reasoning.general_rule(sentence) or ()]
    return _Rule(*parts) if parts and all(parts) else None


def _is_denied(sentence: str, language: Language) -> bool:
    return any(language.claims.denied([word.text for word in language.text.words(sentence)]))
