"""The head that tags each token of an answer. scripts/fit_verifier fits it, as the same network in torch."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from unfounded.encoders.runtime import Floats
from unfounded.judging.verifier.encoding import Encoding

FOLDER = Path(__file__).with_name("weights")
_MARK_SCALE = 3  # most marks are rare, and would be learned too slowly beside the states
FARTHEST = 7.9  # deviations from a state's mean
REACH = 2  # tokens to each side that the convolution sees


class Tags(NamedTuple):
    """Log-odds for one window."""

    tokens: Floats  # [token]: that it is unfounded
    sentences: Floats  # [sentence, 4]: that it is unfounded; if so, contradicted; that it claims; that it declines
    features: Floats | None = None  # [sentence, feature]: what those were read from


@dataclass(frozen=True)
class Tagger:
    """Several small networks, each fitted without one fold of the rows. Their log-odds are averaged.

    Attributes:
        arrays: Each has the networks along its first axis, but for those that standardise the inputs.
        about: The names of the `marks`, the `calibration`, the `languages` that it was fitted in, and a `hash`.
    """

    arrays: Mapping[str, Floats]
    about: Mapping[str, Any]

    def tag(self, encoding: Encoding, marks: Floats, sentences: Sequence[int]) -> Tags:
        """`sentences` has the sentence of each token."""
        states = self._standard("states", encoding.states.reshape(len(marks), -1))
        summary = self._standard("summary", encoding.summary.reshape(1, -1))
        plain = plain_inputs(encoding, marks)
        starts = np.flatnonzero(np.diff(sentences, prepend=-1))
        lengths = np.diff(starts, append=len(sentences))

        def pooled(hidden: Floats) -> Floats:
            means = np.add.reduceat(hidden, starts, axis=1) / lengths[:, None].astype(np.float32)
            return np.concatenate([means, np.maximum.reduceat(hidden, starts, axis=1)], axis=2)

        hidden = self._linear("states", states) + self._linear("window", gelu(self._linear("summary", summary)))
        hidden = gelu(hidden + self._linear("rules", gelu(self._linear("marks", plain))))
        padded = np.pad(hidden, [(0, 0), (REACH, REACH), (0, 0)])
        around = np.concatenate([padded[:, shift : shift + len(marks)] for shift in range(2 * REACH + 1)], axis=2)
        hidden = hidden + gelu(self._linear("neighbours", around))
        hidden = hidden + gelu(self._linear("own", hidden) + self._linear("context", pooled(hidden)).repeat(lengths, 1))
        tokens = (self._linear("token", hidden) + self._linear("direct", plain))[..., :1]
        whole = self._linear("sentence", last := pooled(hidden))
        whole[..., :1] += np.logaddexp.reduceat(tokens, starts, axis=1) - np.log(lengths)[:, None] / 2
        slope, shift, _ = self.about["calibration"]
        whole[..., 0] = slope * whole[..., 0] + shift
        return Tags(tokens.mean(0)[:, 0], whole.mean(0), np.hstack(list(last)))

    def risk(self, doubts: Sequence[float]) -> float:
        return combined(np.array(doubts), self.about["calibration"][2])

    def _standard(self, name: str, values: Floats) -> Floats:
        return ((values - self.arrays[f"{name}.mean"]) / self.arrays[f"{name}.spread"]).clip(-FARTHEST, FARTHEST)

    def _linear(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self.arrays[f"{name}.weight"] + self.arrays[f"{name}.bias"][:, None]


def plain_inputs(encoding: Encoding, marks: Floats) -> Floats:
    """[token, input]: all that is not a hidden state."""
    verdict = np.concatenate([np.exp(encoding.verdict), encoding.verdict / 5])
    return np.hstack([_MARK_SCALE * marks, 2 * encoding.likeness - 1, np.tile(verdict, (len(marks), 1))]).astype(
        np.float32
    )


def combined(doubts: Floats, power: float) -> float:
    """The probability that any sentence is unfounded. It never falls when a sentence is added.

    With a power of 1 the sentences would err independently. They do not, so the lesser doubts count for less.
    """
    hazards = -np.log1p(-np.minimum(doubts.astype(np.float64), 1 - 1e-9))
    return float(-np.expm1(-((hazards**power).sum() ** (1 / power))))


def probability(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2), np.float32)


@cache
def load_tagger(fingerprint: str) -> Tagger | None:
    """The tagger fitted for the checkpoint with this fingerprint, if there is one. It fits no other."""
    path = FOLDER / f"{fingerprint}.npz"
    return Tagger(*read_weights(path)) if path.is_file() else None


def read_weights(path: Path) -> tuple[dict[str, Floats], dict[str, Any]]:
    """The arrays of a fitted head, and what was stored about it, with a `hash` of the whole."""
    with np.load(path) as stored:
        about = json.loads(str(stored["about"]))
        arrays = {name: stored[name].astype(np.float32) for name in stored.files if name != "about"}
    for name in [name for name in arrays if name.endswith(".scale")]:  # of a matrix that is kept in 8 bits
        arrays[name.replace(".scale", ".weight")] *= arrays.pop(name)
    return arrays, about | {"hash": hashlib.sha256(path.read_bytes()).hexdigest()[:12]}


def gelu(values: Floats) -> Floats:
    return np.asarray(0.5 * values * (1 + np.tanh(0.7978846 * values * (1 + 0.044715 * values * values))), np.float32)
