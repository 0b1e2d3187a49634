"""What the encoder makes of one reply: the inputs that the judge's head takes from it."""

from typing import NamedTuple

import numpy as np

from unfounded.encoders.nli import DebertaNli
from unfounded.encoders.runtime import Floats
from unfounded.judging.judge.window import Window
from unfounded.judging.verifier.encoding import likeness

# By the encoder's depth.
_STATE_LAYERS = {12: (5, 7, 9, 10, 11), 24: (12, 16, 19, 21, 23)}
_LIKENESS_LAYERS = {12: (1, 3, 5, 7, 9), 24: (1, 4, 8, 12, 16)}


class Encoding(NamedTuple):
    states: Floats  # [token of the reply, layer, width]
    summary: Floats  # [2, layer, width]: the window's first token, and the mean of the gold answer's
    plain: Floats  # [token, input]: its likeness to the gold answer, and the encoder's own verdict


def encode(window: Window, model: DebertaNli) -> Encoding:
    """Blocks."""
    depth = model.checkpoint.config["num_hidden_layers"]
    kept, compared = _STATE_LAYERS[depth], _LIKENESS_LAYERS[depth]
    inference, layers = model.read(window.premise, window.hypothesis, sorted({*kept, *compared}))
    own, gold = slice(-1 - len(window.hypothesis), -1), slice(1 + window.gold.start, 1 + window.gold.stop)
    states = np.stack([layers[layer] for layer in kept], axis=1)
    alike = [2 * likeness(layers[layer], own, gold) - 1 for layer in compared]
    verdict = np.tile([*inference, *np.log(np.maximum(inference, 1e-6)) / 5], (len(window.hypothesis), 1))
    summary = np.stack([states[0], states[gold].mean(0)])
    return Encoding(states[own], summary, np.column_stack([*alike, verdict]).astype(np.float32))
