"""Natural language inference: does a premise entail a hypothesis, contradict it, or neither?"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from unfounded.encoders import deberta
from unfounded.encoders.classifiers import runs_on_core
from unfounded.encoders.presets import PRESETS, Head, Preset, has_head, resolve
from unfounded.encoders.runtime import Encoder, Floats, encodable, in_worker, load_tokenizer, loaded_once, thread_count
from unfounded.errors import ModelError
from unfounded.hub import Checkpoint
from unfounded.loop import gather

Token = TypeVar("Token")

_SPECIAL_TOKENS = 3
_MAX_HYPOTHESIS_TOKENS = 320
_LARGER = {"MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"}
# Eight bits can ruin a model, so only those that were compared with full precision use them.
_AGREE_IN_INT8 = (
    "27ddd510233a0f4a",  # MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli
    "3403b11f32e09941",  # MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli
    "cf1349e23c19d9ef",  # cross-encoder/nli-deberta-v3-small
    "e10c0747c87e79ce",  # MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7
)


class Inference(NamedTuple):
    """Probabilities that sum to 1. A checkpoint with two classes has all that is not entailed under `neutral`."""

    entailment: float
    neutral: float
    contradiction: float


class Stretch(NamedTuple):
    """The probability that `hypothesis[start:end]` is unfounded."""

    start: int
    end: int
    doubt: float


class Assessment(NamedTuple):
    """`doubts` is empty unless the model judges token by token."""

    inference: Inference
    doubts: Sequence[Stretch] = ()

    def doubt_between(self, start: int, end: int) -> float:
        return max((token.doubt for token in self.doubts if token.start < end and start < token.end), default=0.0)


class NliModel(ABC):
    """Safe across threads and event loops."""

    checkpoint: Checkpoint
    precision: str

    @abstractmethod
    def infer(self, premise: str, hypothesis: str) -> Inference:
        """Blocks. Nothing is cut off: a pair that is too long is read in parts."""

    def assess(self, premise: str, hypothesis: str, question: str = "") -> Assessment:
        """As `infer`, for a model that may also read the question that was answered, or point at words."""
        return Assessment(self.infer(premise, hypothesis))

    async def classify(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """An inference for each (premise, hypothesis), on every core."""
        return await gather(in_worker(self.infer, premise, hypothesis) for premise, hypothesis in pairs)


class DebertaNli(NliModel):
    def __init__(self, checkpoint: Checkpoint, *, int8: bool) -> None:
        self.checkpoint = checkpoint
        self.precision = "int8" if int8 else "fp32"
        self._classes = _label_order(checkpoint)
        self._encoder = Encoder(checkpoint, "nli", deberta.build, int8=int8, threads=thread_count())
        self.tokenizer = load_tokenizer(checkpoint)
        self._first, self._separator = self.tokenizer.encode("").ids

    def infer(self, premise: str, hypothesis: str) -> Inference:
        """Of a long premise the window that entails most counts; of a long hypothesis, the weakest part."""
        known, stated = (
            self.tokenizer.encode(encodable(text), add_special_tokens=False).ids for text in (premise, hypothesis)
        )
        parts = []
        for start in range(0, max(len(stated), 1), _MAX_HYPOTHESIS_TOKENS):
            part = stated[start : start + _MAX_HYPOTHESIS_TOKENS]
            size = deberta.MAX_TOKENS - _SPECIAL_TOKENS - len(part)
            readings = (self.read(window, part)[0] for window in windows(known, size, overlap=size // 3))
            parts.append(max(readings, key=lambda inference: inference.entailment))
        return min(parts, key=lambda inference: inference.entailment)

    def read(
        self, premise: list[int], hypothesis: list[int], layers: Sequence[int] = ()
    ) -> tuple[Inference, dict[int, Floats]]:
        """Blocks. One pass over a pair that fits: its verdict, and the states of all its tokens after these layers."""
        ids = [self._first, *premise, self._separator, *hypothesis, self._separator]
        logits, *states = self._encoder.run(["logits", *(f"layer_{layer}" for layer in layers)], ids=ids)
        return to_inference(logits[0], self._classes), dict(zip(layers, states, strict=True))


def _label_order(checkpoint: Checkpoint) -> list[str]:
    """The field of `Inference` that each output of a classifier belongs to. It differs between checkpoints."""
    labels = sorted((int(index), str(label)) for index, label in checkpoint.config.get("id2label", {}).items())
    classes = [_class_of(label.lower()) for _, label in labels]
    if classes.count("entailment") != 1 or len(classes) < 2 or not has_head(checkpoint, Head.SEQUENCE):
        raise ModelError(
            f"{checkpoint.name} is not an NLI classifier: its labels are {[label for _, label in labels][:8]}. "
            "Choose a sequence classifier whose config.json has 'entailment' in id2label. For a detector with an "
            f"input format of its own, write PRESET:{checkpoint.name}, with one of {', '.join(PRESETS)}."
        )
    return classes


def to_inference(logits: Floats, classes: Sequence[str]) -> Inference:
    odds = np.exp(logits.astype(np.float64) - logits.max())
    shares = dict.fromkeys(Inference._fields, 0.0)
    for name, share in zip(classes, odds / odds.sum(), strict=True):
        shares[name] += float(share)
    return Inference(**shares)


def windows(tokens: list[Token], size: int, overlap: int) -> list[list[Token]]:
    """With an overlap, no sentence is only ever seen in halves."""
    return [tokens[start : start + size] for start in range(0, max(len(tokens) - overlap, 1), size - overlap)]


@loaded_once
def load_nli(name: str, int8: bool) -> NliModel:
    """By hub id, folder or the name of a preset."""
    from unfounded.encoders.formatted import FormattedNli  # it builds on this module

    checkpoint, preset = resolve(name)
    if preset:
        return FormattedNli(checkpoint, preset)
    classes = tuple(_label_order(checkpoint))
    if runs_on_core(checkpoint):
        return DebertaNli(checkpoint, int8=int8 and checkpoint.fingerprint in _AGREE_IN_INT8)
    return FormattedNli(checkpoint, Preset(checkpoint.name, "{premise}", classes=classes))


def larger(name: str) -> str:
    """The large model of the same family, where there is one."""
    return _LARGER.get(name, name)


def _class_of(label: str) -> str:
    if label.startswith(("entail", "support", "consistent")):
        return "entailment"
    return "contradiction" if label.startswith(("contradict", "refute")) else "neutral"
