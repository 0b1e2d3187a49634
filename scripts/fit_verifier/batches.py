"""Rows as tensors: the encoder's states, the rules' marks, and whatever labels each row has."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from data import FAULTS, Example

from unfounded.judging.verifier.windows import Layout

# BEGIN calls chat that says nothing unattributable, where we call it small talk. Generated rows are much alike.
_WEIGHTS = {
    "begin": 0.5,
    "tables": 0.6,
    "chains": 0.6,
    "edits": 0.7,
    "klue_nli_train": 0.5,
    "expertqa": 0.6,
    "tabfact": 0.7,
}
_MAY_HAVE_TALK = ("ragtruth", "begin")
_KINDS = {"no_claim": 1, "declines": 2}
_TOKEN_WEIGHT = 0.4
STATE_STEP = 1 / 16  # of a deviation: states wait in 8 bits, or they would not fit in memory
_CONFLICTS = {"contradicted": 1, "unsupported": 0}


@dataclass
class Labels:
    """`window` and `sentence` say which each token is in. A sentence that runs over two windows counts as two."""

    window: np.ndarray
    sentence: np.ndarray
    token_labels: np.ndarray
    token_weights: np.ndarray
    sentence_labels: np.ndarray
    sentence_weights: np.ndarray
    bags: np.ndarray
    bag_labels: np.ndarray
    bag_weights: np.ndarray


@dataclass
class Prepared:
    example: Example
    layout: Layout
    states: torch.Tensor
    summary: torch.Tensor
    plain: torch.Tensor
    labels: Labels


class Batch:
    def __init__(self, rows: Sequence[Prepared]) -> None:
        def joined(name: str) -> torch.Tensor:
            return torch.from_numpy(np.concatenate([getattr(row.labels, name) for row in rows])).float()

        def renumbered(name: str) -> torch.Tensor:
            parts = [getattr(row.labels, name) for row in rows]
            starts = np.cumsum([0, *(part[-1] + 1 for part in parts)])
            return torch.from_numpy(np.concatenate([part + start for part, start in zip(parts, starts, strict=False)]))

        self.rows = len(rows)
        self.states, self.summary, self.plain = (
            torch.cat([getattr(row, name) for row in rows]) for name in ("states", "summary", "plain")
        )
        self.states, self.summary = (each.float() * STATE_STEP for each in (self.states, self.summary))
        self.window, self.sentence = renumbered("window"), renumbered("sentence")
        self.token_labels, self.token_weights = joined("token_labels"), joined("token_weights")
        self.sentence_labels, self.sentence_weights = joined("sentence_labels"), joined("sentence_weights")
        self.bags = torch.block_diag(*(torch.from_numpy(row.labels.bags).float() for row in rows))
        self.bag_labels, self.bag_weights = joined("bag_labels"), joined("bag_weights")

    def by_sentence(self, values: torch.Tensor, reduction: str) -> torch.Tensor:
        empty = values.new_zeros(len(self.sentence_labels), values.shape[1])
        return empty.scatter_reduce(0, self.sentence[:, None].expand_as(values), values, reduction, include_self=False)


def label(example: Example, layout: Layout) -> Labels:
    tokens = [(number, token) for number, window in enumerate(layout.windows) for token in window.tokens]
    window, place = np.array([(number, token.sentence) for number, token in tokens]).T
    sentence = np.cumsum((np.diff(window, prepend=0) != 0) | (np.diff(place, prepend=0) != 0))
    offsets = np.array([layout.sentences[token.sentence].start for _, token in tokens])
    starts, ends = (offsets + np.array([token[edge] for _, token in tokens]) for edge in (2, 3))
    is_word = np.array([any(map(str.isalnum, example.response[a:b])) for a, b in zip(starts, ends, strict=True)])
    members = np.eye(sentence[-1] + 1, dtype=bool)[sentence].T  # [sentence, token]

    has_plain_claims = not example.collection.startswith(_MAY_HAVE_TALK)
    wrong, conflict, kind = np.zeros(len(tokens)), -np.ones(len(tokens)), np.zeros(len(tokens))
    bags = []
    for mark in example.marks:
        inside = (starts < mark.end) & (ends > mark.start)
        if mark.label == "somewhere":
            wrong[inside], conflict[inside] = -1, _CONFLICTS.get(example.kind, -1)
            bags += [(members & inside).any(1)] * int(inside.any())
        elif mark.label in FAULTS:
            wrong[inside], conflict[inside] = 1, _CONFLICTS.get(mark.label, -1)
        else:
            kind[inside] = _KINDS[mark.label]

    def any_of(flags: np.ndarray) -> np.ndarray:
        return (members & flags).any(1)

    whole = np.stack(
        [
            np.where(any_of(wrong == 1), 1, np.where(any_of(wrong == -1), -1, 0)),
            np.where(any_of(conflict == 1), 1, np.where(any_of(conflict == 0), 0, -1)),
            any_of(is_word & (kind == 0)),
            any_of(kind == 2),
        ],
        axis=1,
    )
    weight = _WEIGHTS.get(example.collection, 1.0)
    weights = np.tile([0.6, 0.2, 0.4, 0.4], (len(whole), 1)) * weight / len(whole) ** 0.25
    if not has_plain_claims:
        # Their talk is not marked. A sentence with a fault, or of many words, is taken for a claim.
        whole[:, 2:] = np.where((any_of(wrong == 1) | ((members & is_word).sum(1) > 18))[:, None], [1, -1], -1)
        weights[:, 2:] *= 0.3
    kind[(wrong != 0) | ~is_word | (not has_plain_claims)] = -1
    conflict[wrong != 1] = -1
    bags = [np.ones(len(whole), bool), *bags]
    return Labels(
        window,
        sentence,
        np.stack([wrong, conflict, kind], axis=1),
        np.full(len(tokens), weight * _TOKEN_WEIGHT / len(tokens) ** 0.4),
        whole,
        weights,
        np.array(bags),
        np.array([example.hallucinated, *[True] * (len(bags) - 1)]),
        np.array([0.6, *[0.6] * (len(bags) - 1)]) * weight,
    )
