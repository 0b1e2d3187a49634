"""Pair each statement with the evidence that it will be judged on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from unfounded.judging.steps.evidence import Selection, SourceIndex
from unfounded.judging.steps.quotes import STRAIGHT_QUOTES
from unfounded.judging.steps.split import Statement
from unfounded.languages import Language
from unfounded.languages.rules.quantities import Quantity

_LEAST_EVIDENCE, _MOST_EVIDENCE = 500, 1100  # characters; a longer claim joins more facts
_CONTEXT_CHARACTERS = 400
_LARGE_NUMBER = 1000
_WORD_OR_SIGN = re.compile(r"\w+|[^\w\s]")


@dataclass(frozen=True)
class Case:
    statement: Statement
    source: SourceIndex
    selection: Selection
    question: str

    @property
    def is_across_languages(self) -> bool:
        return self.source.is_foreign_to(self.statement.hypothesis)

    @property
    def is_copy(self) -> bool:
        """Whether the claim is a whole sentence of the source, and one that means the same out of its place."""
        claim = self.statement.hypothesis
        units = (self.source.units[number] for number in self.selection.quoted)
        is_there = any(not unit.lead and _tokens(unit.reading) == _tokens(claim) for unit in units)
        return is_there and not self.source.language.claims.leans_on_previous(claim)


def build_cases(statements: Sequence[Statement], source: SourceIndex, question: str | None) -> list[Case]:
    """A case for each statement that is checkable."""
    asked = (question or "")[-_CONTEXT_CHARACTERS:]
    cases: list[Case] = []
    for statement in statements:
        if statement.checkable:
            claim = statement.hypothesis
            leans = cases and source.language.claims.leans_on_previous(claim)
            context = f"{asked} {cases[-1].statement.hypothesis}" if leans else asked
            characters = min(max(150 + int(3.5 * len(claim)), _LEAST_EVIDENCE), _MOST_EVIDENCE)
            selection = source.select(claim, characters, context)
            premise = _with_spellings(selection.premise, claim, source.language)
            cases.append(Case(statement, source, replace(selection, premise=premise), asked))
    return cases


def _with_spellings(premise: str, claim: str, language: Language) -> str:
    """Add the claim's spelling of a quantity, as in "1,200 (1.2 thousand)": the encoder cannot convert or round."""
    rules = language.quantities
    stated = [quantity for quantity in rules.find(claim) if _is_precise(quantity)]
    for known in reversed(rules.find(premise)) if stated else ():
        spellings = [claim[said.start : said.end] for said in stated if _is_precise(known) and rules.agree(said, known)]
        if spellings and spellings[0].casefold() not in premise.casefold():
            premise = f"{premise[: known.end]} ({spellings[0]}){premise[known.end :]}"
    return premise


def _is_precise(quantity: Quantity) -> bool:
    """A whole date or a large number: two that agree are hardly about different things."""
    if quantity.form == "day":
        return all(None not in day for day in quantity.days)
    is_plain = quantity.kind == "number" and quantity.slack in ("exact", "about")
    return is_plain and quantity.value is not None and abs(quantity.value) >= _LARGE_NUMBER


def _tokens(text: str) -> list[str]:
    return _WORD_OR_SIGN.findall(text.translate(STRAIGHT_QUOTES).casefold().rstrip(". "))
