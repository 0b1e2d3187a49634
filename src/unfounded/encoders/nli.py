"""Natural language inference: does a premise entail a hypothesis, contradict it, or neither?"""

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from unfounded.encoders import deberta
from unfounded.encoders.runtime import Encoder, Floats, encodable, in_worker, load_tokenizer, use_int8
from unfounded.errors import ModelError
from unfounded.hub import Checkpoint, fetch
from unfounded.loop import gather

_SPECIAL_TOKENS = 3
_MAX_HYPOTHESIS_TOKENS = 320


class Inference(NamedTuple):
    """Probabilities that sum to 1. A checkpoint with two classes has all that is not entailed under `neutral`."""

    entailment: float
    neutral: float
    contradiction: float


class Reading(NamedTuple):
    """What the encoder made of one pair, for heads that look beyond its verdict."""

    inference: Inference
    pair_states: Floats  # [layer, width]: the first token's
    token_states: Floats  # [token, layer, width]: the hypothesis's
    token_offsets: list[tuple[int, int]]  # into the hypothesis


class NliModel(ABC):
    """Safe across threads and event loops."""

    checkpoint: Checkpoint
    precision: str

    @abstractmethod
    def infer(self, premise: str, hypothesis: str) -> Inference:
        """Blocks. Nothing is cut off: a pair that is too long is read in parts."""

    async def classify(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """An inference for each (premise, hypothesis), on every core."""
        return await gather(in_worker(self.infer, premise, hypothesis) for premise, hypothesis in pairs)


class DebertaNli(NliModel):
    def __init__(self, checkpoint: Checkpoint, *, int8: bool) -> None:
        self.checkpoint = checkpoint
        self.precision = "int8" if int8 else "fp32"
        self._classes = label_order(checkpoint)
        self._encoder = Encoder(checkpoint, "nli", deberta.build, int8=int8)
        self._tokenizer = load_tokenizer(checkpoint)
        self._first, self._separator = self._tokenizer.encode("").ids

    def infer(self, premise: str, hypothesis: str) -> Inference:
        return self.read(premise, hypothesis).inference

    def logits(self, premise: str, hypothesis: str) -> Floats:
        """The classifier's raw output for a pair that fits, in the checkpoint's own order."""
        ids = self._tokenizer.encode(encodable(premise), encodable(hypothesis)).ids
        return np.ravel(self._encoder.run(["logits"], ids=ids)[0])

    def read(
        self, premise: str, hypothesis: str, pair_layers: Sequence[int] = (), token_layers: Sequence[int] = ()
    ) -> Reading:
        """Blocks. Of a long premise the window that entails most counts; of a long hypothesis, the weakest part."""
        known = self._tokenizer.encode(encodable(premise), add_special_tokens=False).ids
        stated = self._tokenizer.encode(encodable(hypothesis), add_special_tokens=False)
        ids, parts = stated.ids, []
        for start in range(0, max(len(ids), 1), _MAX_HYPOTHESIS_TOKENS):
            part = ids[start : start + _MAX_HYPOTHESIS_TOKENS]
            windows = _windows(known, deberta.MAX_TOKENS - _SPECIAL_TOKENS - len(part))
            readings = (self._read_window(window, part, pair_layers, token_layers) for window in windows)
            parts.append(max(readings, key=lambda reading: reading.inference.entailment))
        weakest = min(parts, key=lambda reading: reading.inference.entailment)
        token_states = np.concatenate([reading.token_states for reading in parts])
        return weakest._replace(token_states=token_states, token_offsets=stated.offsets)

    def _read_window(
        self, premise: list[int], hypothesis: list[int], pair_layers: Sequence[int], token_layers: Sequence[int]
    ) -> Reading:
        ids = [self._first, *premise, self._separator, *hypothesis, self._separator]
        layers = sorted({*pair_layers, *token_layers})
        logits, *outputs = self._encoder.run(["logits", *(f"layer_{layer}" for layer in layers)], ids=ids)
        states = dict(zip(layers, outputs, strict=True))
        pair_states = np.array([states[layer][0] for layer in pair_layers], np.float32)
        token_states = np.array([states[layer][len(premise) + 2 : -1] for layer in token_layers], np.float32)
        by_token = token_states.swapaxes(0, 1) if token_layers else token_states
        return Reading(to_inference(logits[0], self._classes), pair_states, by_token, [])


def label_order(checkpoint: Checkpoint) -> list[str]:
    """The field of `Inference` that each output of a classifier belongs to. It differs between checkpoints."""
    labels = sorted((int(index), str(label)) for index, label in checkpoint.config.get("id2label", {}).items())
    classes = [_class_of(label.lower()) for _, label in labels]
    if classes.count("entailment") != 1 or len(classes) < 2:
        raise ModelError(
            f"{checkpoint.name} is not an NLI classifier: its labels are {[label for _, label in labels][:8]}. "
            "Choose a checkpoint whose config.json has 'entailment' in id2label."
        )
    return classes


def to_inference(logits: Floats, classes: Sequence[str]) -> Inference:
    odds = np.exp(logits.astype(np.float64) - logits.max())
    shares = dict.fromkeys(Inference._fields, 0.0)
    for name, share in zip(classes, odds / odds.sum(), strict=True):
        shares[name] += float(share)
    return Inference(**shares)


_loaded: dict[tuple[str, bool], NliModel] = {}
_loading = threading.Lock()


def load_nli(name: str) -> NliModel:
    """The NLI model with this hub id or folder, loaded once per process."""
    int8 = use_int8()
    with _loading:
        if (name, int8) not in _loaded:
            checkpoint = fetch(name)
            label_order(checkpoint)
            if not deberta.is_supported(checkpoint.config):
                raise ModelError(f"{name} is not a DeBERTa-v3 classifier. Choose one that is.")
            _loaded[name, int8] = DebertaNli(checkpoint, int8=int8)
        return _loaded[name, int8]


def _class_of(label: str) -> str:
    if label.startswith(("entail", "support")):
        return "entailment"
    return "contradiction" if label.startswith(("contradict", "refute")) else "neutral"


def _windows(tokens: list[int], size: int) -> list[list[int]]:
    """Windows that overlap by a third, so that no sentence is only ever seen in halves."""
    overlap = size // 3
    return [tokens[start : start + size] for start in range(0, max(len(tokens) - overlap, 1), size - overlap)]
