"""The tagger's network in torch, and its loss. `judging/verifier/tagger.py` runs the same one in NumPy."""

import torch
from batches import Batch
from torch import nn
from torch.nn import functional

from unfounded.judging.verifier.tagger import REACH

POWER = 1.5  # of `tagger.combined`, until it is calibrated


def gelu(values: torch.Tensor) -> torch.Tensor:
    return functional.gelu(values, approximate="tanh")


class Network(nn.Module):
    """A token's outputs: unfounded; if so, contradicted; if not, backed, small talk or declining."""

    def __init__(self, states: int, plain: int, width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.states, self.summary, self.window = nn.Linear(states, width), nn.Linear(states, 16), nn.Linear(16, width)
        self.marks, self.rules, self.direct = nn.Linear(plain, 96), nn.Linear(96, width), nn.Linear(plain, 5)
        self.neighbours = nn.Linear((2 * REACH + 1) * width, width)
        self.own, self.context = nn.Linear(width, width), nn.Linear(2 * width, width)
        self.token, self.sentence = nn.Linear(width, 5), nn.Linear(2 * width, 4)
        with torch.no_grad():
            self.token.bias[0] = -3

    def forward(self, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        def dropped(values: torch.Tensor, share: float = 0.1) -> torch.Tensor:
            return functional.dropout(values, share, self.training)

        def pooled(hidden: torch.Tensor) -> torch.Tensor:
            return torch.cat([batch.by_sentence(hidden, "mean"), batch.by_sentence(hidden, "amax")], 1)

        states = batch.states
        if self.training:  # the same channels for all of a window's tokens, which is much cheaper
            states = states * dropped(torch.ones_like(batch.summary), self.dropout)[batch.window]
        hidden = self.states(states) + self.window(gelu(self.summary(dropped(batch.summary, 0.5))))[batch.window]
        hidden = dropped(gelu(hidden + self.rules(gelu(self.marks(batch.plain)))))
        around = [
            hidden.roll(-shift, 0) * (batch.window.roll(-shift) == batch.window)[:, None]
            for shift in range(-REACH, REACH + 1)
        ]
        hidden = hidden + dropped(gelu(self.neighbours(torch.cat(around, 1))))
        hidden = hidden + dropped(gelu(self.own(hidden) + self.context(pooled(hidden))[batch.sentence]))
        tokens = self.token(hidden) + self.direct(batch.plain)
        whole = self.sentence(dropped(pooled(hidden), 0.2))
        odds, lengths = (
            batch.by_sentence(each, "sum")
            for each in (tokens[:, :1].clamp(-30, 30).exp(), torch.ones_like(tokens[:, :1]))
        )
        return tokens, torch.cat([whole[:, :1] + odds.log() - lengths.log() / 2, whole[:, 1:]], 1)


def loss(tokens: torch.Tensor, sentences: torch.Tensor, batch: Batch) -> torch.Tensor:
    """A label of -1 is not known. A bag is a run of sentences with one label for all of them: a row, or a statement."""

    def binary(logits: torch.Tensor, labels: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
        losses = functional.binary_cross_entropy_with_logits(logits, labels.clamp(min=0), reduction="none")
        return (losses * weights * (labels >= 0)).sum()

    wrong, conflict, kind = batch.token_labels.T
    kinds = functional.cross_entropy(tokens[:, 2:], kind.long(), reduction="none", ignore_index=-1)
    by_token = binary(tokens[:, 0], wrong, batch.token_weights) + 0.3 * binary(
        tokens[:, 1], conflict, batch.token_weights
    )
    by_token = by_token + 0.3 * (kinds * batch.token_weights).sum()
    by_sentence = binary(sentences, batch.sentence_labels, batch.sentence_weights)
    hazards = ((batch.bags @ functional.softplus(sentences[:, 0]) ** POWER) + 1e-9) ** (1 / POWER)
    by_bag = torch.where(batch.bag_labels > 0, -torch.log(-torch.expm1(-hazards)), hazards)
    return (by_token + by_sentence + (by_bag * batch.bag_weights).sum()) / batch.rows
