"""The small fitted models on top of the encoder, and the inputs that they take. scripts/fit_detector fits them."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from unfounded.encoders.nli import Inference, Reading
from unfounded.encoders.runtime import Floats
from unfounded.judging.steps.cases import Case
from unfounded.judging.verifier.overlap import Marks, Word

FOLDER = Path(__file__).with_name("weights")
PAIR_LAYERS = (10, 12)
TOKEN_LAYERS = (7, 9, 11)
# Each is weak evidence alone, and nearly proof where the encoder also sees a contradiction.
_TELLING_MARKS = [Marks._fields.index(mark) for mark in ("distant_quantity", "distant_name", "field_disagrees")]


class Scores(NamedTuple):
    """Probabilities: that a claim is unfounded and, if so, that the source contradicts it and that each word errs."""

    doubt: float
    conflict: float
    words: list[float]


@dataclass(frozen=True)
class Heads:
    """Linear probes on the encoder's hidden states, and three small networks that join them with the word marks."""

    arrays: Mapping[str, Floats]
    about: Mapping[str, Any]

    def score(self, case: Case, words: Sequence[Word], reading: Reading, claim_count: int) -> Scores:
        word_probes = self._affine("word_probe", word_states(words, reading))
        pair_probes = self._affine("pair_probe", reading.pair_states.ravel())
        marks = np.array([word.marks for word in words], np.float32)
        claim = claim_inputs(marks, word_probes, pair_probes, reading.inference, situation(case, claim_count))
        return Scores(
            doubt=float(self.network("claim", claim)),
            conflict=float(self.network("conflict", claim)),
            words=self.network("word", word_inputs(marks, word_probes, claim)).tolist(),
        )

    def risk(self, doubts: Sequence[float]) -> float:
        """That any claim is unfounded. Doubts about one response go together, so all but the worst count for less."""
        worst, *others = sorted(doubts, reverse=True)
        return 1 - (1 - worst) * math.pow(math.prod(1 - doubt for doubt in others), self.about["independence"])

    def _affine(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self.arrays[f"{name}.weight"] + self.arrays[f"{name}.bias"]

    def network(self, name: str, inputs: Floats) -> Floats:
        hidden = np.tanh(self._affine(f"{name}.hidden", inputs))
        logit = self._affine(f"{name}.direct", inputs) + self._affine(f"{name}.output", hidden)
        return np.asarray(0.5 + 0.5 * np.tanh(logit[..., 0] / 2), np.float32)


@cache
def load_heads(fingerprint: str) -> Heads | None:
    """The heads fitted for the checkpoint with this fingerprint, if there are any. They fit no other."""
    path = FOLDER / f"{fingerprint}.npz"
    if not path.is_file():
        return None
    with np.load(path) as arrays:
        about = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
        return Heads({name: array.astype(np.float32) for name, array in arrays.items()}, about)


def word_states(words: Sequence[Word], reading: Reading) -> Floats:
    """[word, layers x width]: the mean of each word's tokens."""
    starts, ends = np.array(reading.token_offsets).reshape(-1, 2).T
    shares = np.array([(starts < word.piece.end) & (ends > word.piece.start) for word in words], np.float32)
    states = reading.token_states.reshape(len(starts), math.prod(reading.token_states.shape[1:]))
    return np.asarray(shares / np.maximum(shares.sum(1, keepdims=True), 1) @ states, np.float32)


def situation(case: Case, claim_count: int) -> Floats:
    """The kind of row, as far as it shows in the row itself."""
    shown = len(case.selection.units) / max(len(case.source.units), 1)
    return np.array(
        [bool(case.question), case.source.has_record, 1 / claim_count, shown, len(case.selection.quoted) / 3],
        np.float32,
    )


def claim_inputs(
    marks: Floats, word_probes: Floats, pair_probes: Floats, inference: Inference, kind_of_row: Floats
) -> Floats:
    entailment, neutral, contradiction = np.log(np.maximum(inference, 1e-6))
    counts = marks.sum(0)
    ranked = np.sort(word_probes, axis=0)
    parts = [
        [np.logaddexp(neutral, contradiction) - entailment, contradiction - neutral, contradiction - entailment],
        inference,
        inference.contradiction * (counts[_TELLING_MARKS] > 0),
        pair_probes,
        *(ranked[-1], ranked[-3:].mean(0), ranked.mean(0)),
        *(counts / len(marks), np.log1p(counts)),
        kind_of_row,
    ]
    return np.concatenate(parts).astype(np.float32)


def word_inputs(marks: Floats, word_probes: Floats, claim: Floats) -> Floats:
    """Each word with its neighbours, since an error mostly runs over several."""
    own = np.hstack([marks, word_probes, word_probes - word_probes.max(0)])
    places = np.arange(len(own))
    ahead = places[None, :] - places[:, None]
    sides = [(sign * ahead > 0) * decay ** np.abs(ahead) * (1 - decay) for decay in (0.4, 0.85) for sign in (-1, 1)]
    shared = np.broadcast_to(claim, (len(own), len(claim)))
    return np.hstack([own, *(side @ own for side in sides), places[:, None] / len(own), shared]).astype(np.float32)
