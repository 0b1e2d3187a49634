"""Pair each statement with the evidence that it will be judged on."""

from collections.abc import Sequence
from dataclasses import dataclass

from unfounded.judging.source.index import Selection, SourceIndex
from unfounded.judging.steps.statement import Statement

_LEAST_EVIDENCE, _MOST_EVIDENCE = 500, 1100  # characters; a longer claim joins more facts
_CONTEXT_CHARACTERS = 400


@dataclass(frozen=True)
class Case:
    statement: Statement
    source: SourceIndex
    selection: Selection
    question: str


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
            cases.append(Case(statement, source, source.select(claim, characters, context), asked))
    return cases
