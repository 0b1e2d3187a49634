"""Any classifier as an NLI model, given the format of its input."""

import re

from unfounded.encoders.classifiers import load_classifier
from unfounded.encoders.nli import Assessment, Inference, NliModel, Stretch, to_inference, windows
from unfounded.encoders.presets import Head, Preset
from unfounded.encoders.runtime import encodable
from unfounded.errors import ModelError
from unfounded.hub import Checkpoint

_SPARE_TOKENS = 12  # a piece of a text can take a few more tokens than it did inside the text


class FormattedNli(NliModel):
    precision = "fp32"

    def __init__(self, checkpoint: Checkpoint, preset: Preset) -> None:
        self.checkpoint = checkpoint
        self._preset = preset
        self._classifier = load_classifier(checkpoint, preset.head, preset.max_tokens)
        self._tokenizer = self._classifier.tokenizer
        special = [token.content for token in self._tokenizer.get_added_tokens_decoder().values() if token.special]
        self._special_token = re.compile("|".join(map(re.escape, special)) or "(?!)")
        self.infer("", "")  # so that a checkpoint that does not suit its preset fails now, and not at a row

    def infer(self, premise: str, hypothesis: str) -> Inference:
        return self.assess(premise, hypothesis).inference

    def assess(self, premise: str, hypothesis: str, question: str = "") -> Assessment:
        """Of a long premise the window that entails most counts; of a long hypothesis, the weakest part."""
        premise, hypothesis, question = map(self._as_text, (premise, hypothesis, question))
        can_ask = 0 < self._length(question) < self._classifier.max_tokens // 4
        template = (self._preset.asked_template if can_ask else None) or self._preset.template
        room = self._classifier.max_tokens - self._length(template.format(premise="", hypothesis="", question=question))
        room -= _SPARE_TOKENS
        parts = []
        for start, part in self._pieces(hypothesis, room * 5 // 8, overlap=0):
            size = room - self._length(part)
            known = (window for _, window in self._pieces(premise, size, overlap=size // 3))
            texts = (template.format(premise=window, hypothesis=part, question=question) for window in known)
            second = None if "{hypothesis}" in template else part
            parts.append(max((self._read(text, second, start) for text in texts), key=_entailment))
        return Assessment(min(parts, key=_entailment).inference, [token for part in parts for token in part.doubts])

    def _read(self, first: str, second: str | None, offset: int) -> Assessment:
        encoding = self._tokenizer.encode(first, second)
        logits, classes = self._classifier.logits(encoding), self._preset.classes
        if logits.shape[1] != len(classes):
            raise ModelError(
                f"{self.checkpoint.name} has {logits.shape[1]} classes, and {self._preset.repository} has "
                f"{len(classes)}. If it is an NLI classifier, give its id or folder without a preset."
            )
        if self._preset.head is not Head.EACH_TOKEN:
            return Assessment(to_inference(logits[0], classes))
        doubts = [
            Stretch(offset + start, offset + end, 1 - to_inference(row, classes).entailment)
            for row, (start, end), text in zip(logits, encoding.offsets, encoding.sequence_ids, strict=True)
            if text == 1
        ]
        worst = max((token.doubt for token in doubts), default=0.0)
        return Assessment(Inference(entailment=1 - worst, neutral=worst, contradiction=0.0), doubts)

    def _as_text(self, text: str) -> str:
        """So that `</s>` in a source does not end it. Offsets hold."""
        return self._special_token.sub(lambda token: f" {token[0][1:]}", encodable(text))

    def _length(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False))

    def _pieces(self, text: str, size: int, overlap: int) -> list[tuple[int, str]]:
        """Stretches of at most `size` tokens, each with its offset."""
        offsets = self._tokenizer.encode(text, add_special_tokens=False).offsets
        if len(offsets) <= size:
            return [(0, text)]
        return [(run[0][0], text[run[0][0] : run[-1][1]]) for run in windows(offsets, size, overlap)]


def _entailment(assessment: Assessment) -> float:
    return assessment.inference.entailment
