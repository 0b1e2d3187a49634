"""Logistic models over an NLI model's reading and the word marks, for a language with too few labels to fit heads.

The encoder passes a long copied sentence with one word changed, and word marks say little of a paraphrase. So each of
the two kinds of claim has a model of its own.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from unfounded.encoders.nli import Reading
from unfounded.encoders.runtime import Floats
from unfounded.judging.verifier.heads import FOLDER, Scores
from unfounded.judging.verifier.overlap import Word

LAYERS = (12,)

_LEAST_COPIED_WORDS, _MOST_NEW_PAIRS = 6, 0.25


@dataclass(frozen=True)
class Calibration:
    """`about` has the weights of the models `copy` and `paraphrase`, each with its bias last."""

    about: Mapping[str, Any]

    def score(self, words: Sequence[Word], reading: Reading, claim_count: int) -> Scores:
        """The fit takes one claim to be as likely wrong as right. Here the same odds hold for a whole response."""
        is_copy = is_near_copy(words)
        inputs = copy_inputs(words, reading) if is_copy else paraphrase_inputs(reading)
        log_odds_of_each = math.log(2 ** (1 / claim_count) - 1)
        _, neutral, contradiction = reading.inference
        return Scores(
            doubt=self._probability("copy" if is_copy else "paraphrase", inputs, log_odds_of_each),
            conflict=1.0
            if is_copy and any(_alterations(words))
            else contradiction / max(contradiction + neutral, 1e-9),
            words=_suspects(words, is_copy=is_copy),
        )

    def risk(self, doubts: Sequence[float]) -> float:
        return 1 - math.prod(1 - doubt for doubt in doubts)

    def _probability(self, model: str, inputs: Floats, shift: float = 0.0) -> float:
        *weights, bias = self.about[model]
        return 0.5 + 0.5 * math.tanh((float(inputs @ weights) + bias + shift) / 2)


def calibration_file(fingerprint: str, language_code: str) -> Path:
    return FOLDER / f"{fingerprint}-{language_code}.json"


@cache
def load_calibration(fingerprint: str, language_code: str) -> Calibration | None:
    """The models fitted for this checkpoint in this language, if there are any."""
    path = calibration_file(fingerprint, language_code)
    return Calibration(json.loads(path.read_text(encoding="utf-8"))) if path.is_file() else None


def is_near_copy(words: Sequence[Word]) -> bool:
    """Whether a claim follows one sentence of the source nearly word for word."""
    copied = sum(word.marks.content and not word.marks.distant_from_best for word in words)
    new_pairs = sum(word.marks.new_pair_before for word in words)
    return copied >= _LEAST_COPIED_WORDS and new_pairs <= _MOST_NEW_PAIRS * len(words)


def copy_inputs(words: Sequence[Word], reading: Reading) -> Floats:
    return np.array([_log_odds_against(reading), *_alterations(words)], np.float32)


def paraphrase_inputs(reading: Reading) -> Floats:
    return np.array([_log_odds_against(reading), *reading.pair_states.ravel()], np.float32)


def _suspects(words: Sequence[Word], *, is_copy: bool) -> list[float]:
    """Set by rule, since no labelled set marks Korean words. A paraphrase may draw on all of its evidence."""
    marks = [word.marks for word in words]
    strays = [mark.distant_from_best if is_copy else mark.distant or mark.distant_quantity for mark in marks]
    negated = [mark.lone_negation or mark.lost_negation for mark in marks]
    moved = [mark.new_pair_before or mark.new_pair_after for mark in marks]
    telling = [stray and (mark.name or mark.quantity) for stray, mark in zip(strays, marks, strict=True)]
    return list(map(float, next(filter(any, (telling, negated, strays, moved)), [True] * len(words))))


def _alterations(words: Sequence[Word]) -> list[bool]:
    """Whether a name, a number and a negation differ from the sentence that was copied."""
    return [
        any(word.marks.name and word.marks.distant_from_best for word in words),
        any(word.marks.quantity and word.marks.distant_from_best for word in words),
        any(word.marks.lone_negation or word.marks.lost_negation for word in words),
    ]


def _log_odds_against(reading: Reading) -> float:
    entailment, neutral, contradiction = reading.inference
    return math.log(max(neutral + contradiction, 1e-6) / max(entailment, 1e-6))
