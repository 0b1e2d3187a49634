"""The head that finds the answer a reply commits to, and gives a verdict. scripts/fit_judge fits it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from unfounded.encoders.runtime import Floats
from unfounded.judging.judge.encoding import Encoding
from unfounded.judging.verifier.tagger import gelu, probability, read_weights

FOLDER = Path(__file__).with_name("weights")
# Of a reply to a question, and then of a reply about a thing.
VERDICTS = ("correct", "incorrect", "unverifiable", "refused", "conflict", "accepted", "denied", "unknown")
REACH = 2  # tokens to each side that the convolution sees


class Reading(NamedTuple):
    odds: dict[str, float]  # the logarithm of each verdict's, against the others
    answer: Floats  # [token]: the probability that it is a part of the answer


@dataclass(frozen=True)
class Head:
    """Several small networks, along the first axis of the arrays. Their log-odds are averaged."""

    arrays: Mapping[str, Floats]

    def read(self, encoding: Encoding, marks: Floats) -> Reading:
        count = len(marks)
        plain = np.hstack([marks, encoding.plain])
        states = self._standard("states", encoding.states.reshape(count, -1))
        summary = self._linear("states", self._standard("summary", encoding.summary.reshape(2, -1)))
        summary = gelu(summary).reshape(len(summary), 1, -1)
        hidden = gelu(self._linear("states", states) + self._linear("marks", plain) + self._linear("window", summary))
        padded = np.pad(hidden, [(0, 0), (REACH, REACH), (0, 0)])
        around = np.concatenate([padded[:, shift : shift + count] for shift in range(2 * REACH + 1)], axis=2)
        hidden = hidden + gelu(self._linear("neighbours", around))
        hidden = hidden + gelu(self._linear("own", hidden) + self._linear("context", hidden.max(1, keepdims=True)))
        # The first of the attentions is on the answer.
        scores = self._linear("attention", hidden)
        attention = np.exp(scores - scores.max(1, keepdims=True))
        attention = (attention / attention.sum(1, keepdims=True)).transpose(0, 2, 1)
        answer = probability(scores[..., :1])
        pools = [
            attention @ hidden,
            hidden.max(1),
            summary,
            attention[:, :1] @ plain,
            (answer * plain).max(1),
            (answer * (1 - marks[:, :1])).max(1),
        ]
        pooled = np.concatenate([pool.reshape(len(hidden), 1, -1) for pool in pools], axis=2)
        odds = self._linear("verdict", gelu(self._linear("whole", pooled))).mean(0)[0]
        return Reading(dict(zip(VERDICTS, odds.tolist(), strict=True)), answer.mean(0)[:, 0])

    def _standard(self, name: str, values: Floats) -> Floats:
        return (values - self.arrays[f"{name}.mean"]) / self.arrays[f"{name}.spread"]

    def _linear(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self.arrays[f"{name}.weight"] + self.arrays[f"{name}.bias"][:, None]


@cache
def load_head(fingerprint: str) -> Head | None:
    """The head fitted for the checkpoint with this fingerprint, if there is one. It fits no other."""
    path = FOLDER / f"{fingerprint}.npz"
    return Head(read_weights(path)[0]) if path.is_file() else None
