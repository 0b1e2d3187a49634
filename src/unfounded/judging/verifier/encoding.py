"""What the encoder makes of one window: the inputs that the tagger takes from it."""

from typing import NamedTuple

import numpy as np

from unfounded.encoders.nli import DebertaNli
from unfounded.encoders.runtime import Floats
from unfounded.judging.verifier.windows import Window

# By the encoder's depth. Its upper layers tell whether a word follows; the lower ones, what it resembles.
_STATE_LAYERS = {12: (5, 7, 9, 10, 11), 24: (12, 15, 18, 20, 22, 23)}
_LIKENESS_LAYERS = {12: (2, 4, 6, 8, 10), 24: (3, 8, 12, 16, 20)}


class Encoding(NamedTuple):
    states: Floats  # [token, layer, width]
    summary: Floats  # [layer, width]: the window's first token, in the same layers
    verdict: Floats  # the logarithms of the encoder's own entailment, neutral and contradiction
    likeness: Floats  # [token, layer]: the cosine with the nearest token of the evidence


def encode(window: Window, model: DebertaNli) -> Encoding:
    """Blocks."""
    depth = model.checkpoint.config["num_hidden_layers"]
    kept, compared = _STATE_LAYERS[depth], _LIKENESS_LAYERS[depth]
    inference, states = model.read(window.premise, window.hypothesis, sorted({*kept, *compared}))
    own, evidence = slice(-1 - len(window.tokens), -1), slice(1, 1 + len(window.evidence))
    return Encoding(
        states=np.stack([states[layer][own] for layer in kept], axis=1),
        summary=np.stack([states[layer][0] for layer in kept]),
        verdict=np.log(np.maximum(inference, 1e-6)).astype(np.float32),
        likeness=np.stack([likeness(states[layer], own, evidence) for layer in compared], axis=1),
    )


def likeness(states: Floats, own: slice, evidence: slice) -> Floats:
    """For each of the `own` tokens, the cosine with the nearest token of the evidence."""
    centred = states - states.mean(0)
    directions = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6)
    return np.asarray((directions[own] @ directions[evidence].T).max(1, initial=0), np.float32)
