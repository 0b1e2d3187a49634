"""Pair each statement with the evidence that it will be judged on."""

from collections.abc import Sequence
from dataclasses import dataclass

from unfounded.judging.source.index import Selection, SourceIndex
from unfounded.judging.steps.statement import InContext, Statement

_LEAST_EVIDENCE, _MOST_EVIDENCE = 500, 1100  # characters; a longer claim joins more facts
_CONTEXT_CHARACTERS = 400


@dataclass(frozen=True)
class Case:
    statement: Statement
    source: SourceIndex
    selection: Selection
    question: str
    alone: InContext  # the statement for a model that sees no other; a bare answer comes after its question
    is_bare_answer: bool


def build_cases(statements: Sequence[Statement], source: SourceIndex, question: str | None) -> list[Case]:
    asked, rules = (question or "")[-_CONTEXT_CHARACTERS:], source.language.claims
    last_question = "".join(sentence.text for sentence in source.language.text.sentences(asked)[-1:])
    cases: list[Case] = []
    is_bare = bool(last_question)  # "1988.", or a list of names, at the start of the response
    for statement in statements:
        said = statement.in_context().text
        leans = cases and rules.leans_on_previous(said)
        context = f"{asked} {cases[-1].statement.hypothesis}" if leans else asked
        is_bare = is_bare and rules.is_fragment(said)
        alone = statement.in_context(last_question if is_bare else "")
        characters = min(max(150 + int(3.5 * len(alone.text)), _LEAST_EVIDENCE), _MOST_EVIDENCE)
        cases.append(Case(statement, source, source.select(alone.text, characters, context), asked, alone, is_bare))
    return cases
