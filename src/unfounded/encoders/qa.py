"""Extractive question answering: the words of a passage that answer a question."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from unfounded.encoders import bert
from unfounded.encoders.runtime import Encoder, Floats, encodable, loaded_once
from unfounded.hub import Checkpoint, fetch

if TYPE_CHECKING:
    from unfounded.encoders.graph import Graph

_SPECIAL_TOKENS = 3
_MAX_QUESTION_TOKENS = 96
_MAX_ANSWER_TOKENS = 30
_WINDOW_TOKENS = 384  # what SQuAD readers are trained on: further in, they miss answers
_WINDOW_OVERLAP = 96


class Answer(NamedTuple):
    """`text == passage[start:end]`. `score` is its probability among all spans of the passage.

    A high score does not show that the passage has an answer. `presence` is the probability that it has, but only from
    a reader that was trained on unanswerable questions too, as in SQuAD 2.
    """

    text: str
    start: int
    end: int
    score: float
    presence: float = 0.0


class Reader:
    """Safe across threads."""

    def __init__(self, checkpoint: Checkpoint, *, int8: bool) -> None:
        bert.require_supported(checkpoint)
        self.checkpoint = checkpoint
        self._encoder = Encoder(checkpoint, "reader", _build, int8=int8)
        self._tokenizer = bert.load_tokenizer(checkpoint)
        self._first, self._separator = self._tokenizer.encode("").ids

    def answer(self, question: str, passage: str) -> Answer:
        """Blocks. A long passage is read in overlapping windows; an empty one gives an empty answer."""
        tokens = self._tokenizer.encode(encodable(passage), add_special_tokens=False)
        if not tokens.ids:
            return Answer("", 0, 0, 0.0)
        asked = self._tokenizer.encode(encodable(question), add_special_tokens=False).ids[:_MAX_QUESTION_TOKENS]
        logits, no_answer = self.logits(asked, tokens.ids)
        starts, ends = logits.T

        # An answer is made of whole words.
        words = np.array(tokens.word_ids)
        starts = np.where(np.diff(words, prepend=-1) != 0, starts, -np.inf)
        ends = np.where(np.diff(words, append=-1) != 0, ends, -np.inf)
        ahead = np.lib.stride_tricks.sliding_window_view(
            np.pad(ends, (0, _MAX_ANSWER_TOKENS - 1), constant_values=-np.inf), _MAX_ANSWER_TOKENS
        )
        spans = starts[:, None] + ahead  # [first token, length - 1]
        if not np.isfinite(spans.max()):
            return Answer("", 0, 0, 0.0)
        first, extra = divmod(int(spans.argmax()), _MAX_ANSWER_TOKENS)
        start, end = tokens.offsets[first][0], tokens.offsets[first + extra][1]
        score, presence = 1 / np.exp(spans - spans.max()).sum(), 0.5 + 0.5 * np.tanh((spans.max() - no_answer) / 2)
        return Answer(passage[start:end], start, end, float(score), float(presence))

    def logits(self, question: list[int], passage: list[int]) -> tuple[Floats, float]:
        """For each token of the passage, that the answer starts there and that it ends there; and that none does."""
        head = [self._first, *question, self._separator]
        size = _WINDOW_TOKENS - len(question) - _SPECIAL_TOKENS
        logits = np.empty((len(passage), 2), np.float32)
        no_answer = math.inf
        for start in range(0, max(len(passage) - _WINDOW_OVERLAP, 1), size - _WINDOW_OVERLAP):
            tail = [*passage[start : start + size], self._separator]
            segments = (
                {"segments": [0] * len(head) + [1] * len(tail)} if bert.has_segments(self.checkpoint.config) else {}
            )
            (read,) = self._encoder.run(["logits"], ids=head + tail, **segments)
            window, no_answer = read[len(head) : -1], min(no_answer, float(read[0].sum()))
            # Of two windows, the one in which a token lies further from the edge counts.
            skipped = _WINDOW_OVERLAP // 2 if start else 0
            logits[start + skipped : start + len(window)] = window[skipped:]
        return logits, no_answer


def _build(graph: "Graph", config: dict[str, Any]) -> dict[str, str]:
    return {"logits": graph.linear(bert.states(graph, config), "qa_outputs", exact=True)}


@loaded_once
def load_reader(name: str, int8: bool) -> Reader:
    """By hub id or folder."""
    return Reader(fetch(name), int8=int8)
