"""The examples as arrays, made by the same code that makes the detector's inputs."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from data import Example
from numpy.typing import NDArray
from readings import Readings

from unfounded.encoders.nli import Inference
from unfounded.judging.steps.cases import Case, build_cases
from unfounded.judging.steps.evidence import SourceIndex
from unfounded.judging.steps.results import unanswered
from unfounded.judging.steps.split import Statement, split_response
from unfounded.judging.verifier import heads
from unfounded.judging.verifier.overlap import Word, mark_words
from unfounded.languages import Language
from unfounded.records import Row

Array = NDArray[Any]
FOLDS = 5


@dataclass(frozen=True)
class Claim:
    """A claim's inputs and labels. A label is NaN where it is unknown."""

    row: int
    statement: Statement
    words: list[Word]
    marks: Array
    word_states: Array
    pair_states: Array
    inference: Inference
    situation: Array
    wrong_words: Array
    is_wrong: float
    is_conflict: float


@dataclass(frozen=True)
class Table:
    examples: Sequence[Example]
    claims: list[Claim]
    row_weights: Array
    row_folds: Array

    @property
    def claim_rows(self) -> Array:
        return np.array([claim.row for claim in self.claims])

    def rows_of(self, *collections: str) -> Array:
        return np.array([example.collection in collections for example in self.examples])


def make_table(
    examples: Sequence[Example], shares: Mapping[str, float], readings: Readings, language: Language
) -> Table:
    """Each collection weighs its share, half on either label: how often a set is wrong says nothing about a user's."""
    cases = list(_cases(examples, language))
    readings.fill((case.selection.premise, case.statement.hypothesis) for row in cases for case in row)
    claims = [
        _claim(number, examples[number], case, len(row), readings) for number, row in enumerate(cases) for case in row
    ]
    sizes = Counter((example.collection, example.hallucinated) for example in examples)
    weights = [shares[example.collection] / 2 / sizes[example.collection, example.hallucinated] for example in examples]
    folds = [_fold(example.source) for example in examples]
    return Table(examples, claims, np.array(weights, np.float32), np.array(folds))


def _fold(source: str) -> int:
    """By source, so that none is both fitted on and scored."""
    return int(hashlib.sha256(source.encode(errors="replace")).hexdigest(), 16) % FOLDS


def _cases(examples: Sequence[Example], language: Language) -> Iterator[list[Case]]:
    indexed = lru_cache(maxsize=None)(lambda source: SourceIndex([source], language))
    for example in examples:
        if unanswered(Row(response=example.response), language):
            yield []
        else:
            statements = split_response(example.response, example.question, language)
            yield build_cases(statements, indexed(example.source), example.question)


def _claim(row: int, example: Example, case: Case, claim_count: int, readings: Readings) -> Claim:
    statement, words = case.statement, mark_words(case)
    reading = readings.get((case.selection.premise, statement.hypothesis), heads.PAIR_LAYERS, heads.TOKEN_LAYERS)
    faults = [fault for fault in example.faults or () if fault.start < statement.end and statement.start < fault.end]
    origins = [statement.origins[word.piece.start] for word in words]
    wrong_words = [
        np.nan if example.faults is None or origin is None else any(f.start <= origin < f.end for f in faults)
        for origin in origins
    ]
    is_known = example.faults is not None or claim_count == 1
    conflicts = [fault.conflict for fault in faults if fault.conflict is not None]
    return Claim(
        row=row,
        statement=statement,
        words=words,
        marks=np.array([word.marks for word in words], np.float32),
        word_states=heads.word_states(words, reading).astype(np.float16),
        pair_states=reading.pair_states.ravel(),
        inference=reading.inference,
        situation=heads.situation(case, claim_count),
        wrong_words=np.array(wrong_words, np.float32),
        is_wrong=float(example.faults is None or bool(faults)) if is_known else np.nan,
        is_conflict=float(any(conflicts)) if conflicts else np.nan,
    )
