"""Logistic models over an NLI model's verdict and the word marks, for a language with too few labels to fit heads."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from unfounded.claims.heads import FOLDER, Scores
from unfounded.claims.overlap import Word
from unfounded.encoders.nli import Inference

Inputs = dict[str, float]

_COUNTED = (
    *("unseen", "distant", "distant_from_best", "unseen_name", "distant_name"),
    *("distant_quantity", "lone_negation", "lost_negation"),
)


@dataclass(frozen=True)
class Calibration:
    """`about` has the weights of the models `claim`, `conflict` and `word`, by the names of their inputs."""

    about: Mapping[str, Any]

    def score(self, words: Sequence[Word], inference: Inference, claim_count: int) -> Scores:
        """The fit takes one claim to be as likely wrong as right. Here the same odds hold for a whole response."""
        inputs = claim_inputs(words, inference)
        log_odds_of_each = math.log(2 ** (1 / claim_count) - 1)
        return Scores(
            doubt=self._probability("claim", inputs, log_odds_of_each),
            conflict=self._probability("conflict", inputs),
            words=[self._probability("word", word_inputs(word)) for word in words],
        )

    def risk(self, doubts: Sequence[float]) -> float:
        return 1 - math.prod(1 - doubt for doubt in doubts)

    def _probability(self, model: str, inputs: Inputs, shift: float = 0.0) -> float:
        logit = shift + sum(weight * inputs[name] for name, weight in self.about[model].items())
        return 0.5 + 0.5 * math.tanh(logit / 2)


def calibration_file(fingerprint: str, language_code: str) -> Path:
    return FOLDER / f"{fingerprint}-{language_code}.json"


@cache
def load_calibration(fingerprint: str, language_code: str) -> Calibration | None:
    """The models fitted for this checkpoint in this language, if there are any."""
    path = calibration_file(fingerprint, language_code)
    return Calibration(json.loads(path.read_text(encoding="utf-8"))) if path.is_file() else None


def claim_inputs(words: Sequence[Word], inference: Inference) -> Inputs:
    entailment, neutral, contradiction = np.log(np.maximum(inference, 1e-6)).tolist()
    counts = {name: sum(getattr(word.marks, name) for word in words) for name in _COUNTED}
    distant_share = counts["distant"] / max(sum(word.marks.content for word in words), 1)
    return {
        "bias": 1.0,
        "not_entailed": float(np.logaddexp(neutral, contradiction)) - entailment,
        "contradicted": contradiction - neutral,
        "distant_share": distant_share,
        "new_pair_share": sum(word.marks.new_pair_before for word in words) / len(words),
        **{name: math.log1p(count) for name, count in counts.items()},
    }


def word_inputs(word: Word) -> Inputs:
    return {"bias": 1.0, **{name: float(mark) for name, mark in word.marks._asdict().items()}}
