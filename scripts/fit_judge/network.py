"""The judge's head in torch. unfounded.judging.judge.head is the same network in NumPy."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from data import Example
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from unfounded.judging.judge.head import REACH

_ATTENTIONS = 3
STEPS = 20  # to a standard deviation: states are held in 8 bits, to fit in memory

gelu = nn.GELU("tanh")


class Row(NamedTuple):
    """`answer` is 1 or 0 for each token, or -1 where that is not known. `right` and `open` are masks of verdicts."""

    example: Example
    states: Tensor
    summary: Tensor
    plain: Tensor
    answer: Tensor
    right: Tensor
    open: Tensor


class Network(nn.Module):
    def __init__(self, row: Row, width: int, dropout: float) -> None:
        super().__init__()
        inputs = row.plain.shape[1]
        self.dropout = dropout
        self.states = nn.Linear(row.states.shape[1], width)
        self.marks = nn.Linear(inputs, width)
        self.window = nn.Linear(2 * width, width)
        self.neighbours = nn.Linear((2 * REACH + 1) * width, width)
        self.own, self.context = nn.Linear(width, width), nn.Linear(width, width)
        self.attention = nn.Linear(width, _ATTENTIONS)
        self.whole = nn.Linear((_ATTENTIONS + 3) * width + 2 * inputs + 1, width)
        self.verdict = nn.Linear(width, len(row.right))
        nn.init.normal_(self.marks.weight, std=0.4)  # or they would be learned too slowly beside the states

    def forward(self, rows: Sequence[Row]) -> tuple[Tensor, Tensor]:
        """The log-odds of each row's verdicts, and that each of its tokens is in its answer."""
        lengths = [len(row.plain) for row in rows]
        inputs = torch.cat([row.states for row in rows] + [row.summary for row in rows]).float()
        # One mask for a batch, on the weights, costs far less than one for each token.
        weight = self.states.weight * functional.dropout(torch.ones(inputs.shape[1]), self.dropout, self.training)
        *own, summary = (inputs @ weight.T / STEPS + self.states.bias).split([*lengths, 2 * len(rows)])
        summary = self._thinned(gelu(summary)).reshape(len(rows), 1, -1)
        plain = pad_sequence([row.plain for row in rows], batch_first=True)
        real = (torch.arange(plain.shape[1]) < torch.tensor(lengths)[:, None])[..., None]

        def highest(values: Tensor) -> Tensor:
            return values.masked_fill(~real, -1e4).amax(1, keepdim=True)

        hidden = self._thinned(gelu(pad_sequence(own, batch_first=True) + self.marks(plain) + self.window(summary)))
        padded = functional.pad(hidden * real, (0, 0, REACH, REACH))
        around = torch.cat([padded[:, shift : shift + plain.shape[1]] for shift in range(2 * REACH + 1)], dim=2)
        hidden = hidden + gelu(self.neighbours(around))
        hidden = hidden + gelu(self.own(hidden) + self.context(highest(hidden)))
        scores = self.attention(hidden).masked_fill(~real, -1e4)
        attention, answer = scores.softmax(1).transpose(1, 2), scores[..., :1].sigmoid()
        learned = [attention @ hidden, highest(hidden), summary]
        computed = [attention[:, :1] @ plain, highest(answer * plain), highest(answer * (1 - plain[..., :1]))]
        pooled = torch.cat([pool.flatten(1) for pool in (*map(self._thinned, learned), *computed)], dim=1)
        return self.verdict(gelu(self.whole(pooled))), scores[..., 0]

    def _thinned(self, values: Tensor) -> Tensor:
        return functional.dropout(values, self.dropout / 3, self.training)


def loss(verdicts: Tensor, tokens: Tensor, rows: Sequence[Row]) -> Tensor:
    right, possible = torch.stack([row.right for row in rows]), torch.stack([row.open for row in rows])
    odds = verdicts.masked_fill(~possible, -1e4).log_softmax(1)
    # People's labels have mistakes in them, so no row may cost without limit.
    surprise = -(odds.masked_fill(~right, -1e4).logsumexp(1).exp() + 0.02).log()
    answers = pad_sequence([row.answer for row in rows], batch_first=True, padding_value=-1)
    misses = functional.binary_cross_entropy_with_logits(tokens, answers.clamp(min=0), reduction="none")
    of_tokens = (misses * (answers >= 0)).sum() / (answers >= 0).sum().clamp(min=1)
    return (surprise * torch.tensor([row.example.weight for row in rows])).mean() + 3 * of_tokens
