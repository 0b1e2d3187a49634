"""The small networks: a linear model plus one hidden layer, several of them averaged. Needs the torch extra."""

from collections.abc import Callable

import numpy as np
import torch
from table import Array

HIDDEN = 12
MEMBERS = 4
STEPS = 250

Loss = Callable[[torch.Tensor], torch.Tensor]  # of logits, [input, member]


def fit_network(name: str, inputs: Array, loss: Loss, *, decay: float, hidden_decay: float) -> dict[str, Array]:
    """The arrays that `Heads` runs as the network `name`, with the scaling of the inputs folded in."""
    mean, spread = inputs.mean(0), np.maximum(inputs.std(0), 0.1)
    scaled = torch.from_numpy((inputs - mean) / spread)
    seed = torch.Generator().manual_seed(0)
    width = inputs.shape[1]
    hidden = torch.randn(width, MEMBERS * HIDDEN, generator=seed) * 0.5 / width**0.5
    output = torch.randn(MEMBERS * HIDDEN, generator=seed) * 0.1
    hidden_bias, direct, bias = torch.zeros(MEMBERS * HIDDEN), torch.zeros(width, MEMBERS), torch.zeros(MEMBERS)
    parameters = [tensor.requires_grad_() for tensor in (hidden, hidden_bias, output, direct, bias)]
    optimiser = torch.optim.Adam(parameters, lr=0.03)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        curved = (torch.tanh(scaled @ hidden + hidden_bias) * output).view(-1, MEMBERS, HIDDEN).sum(2)
        penalty = decay * direct.square().sum() + hidden_decay * (hidden.square().sum() + output.square().sum())
        optimiser.zero_grad()
        (loss(scaled @ direct + bias + curved) + penalty / MEMBERS).backward()
        optimiser.step()
        schedule.step()

    hidden, hidden_bias, output, direct, bias = (tensor.detach().numpy() for tensor in parameters)
    hidden, direct = hidden / spread[:, None], direct.mean(1, keepdims=True) / spread[:, None]
    return {
        f"{name}.hidden.weight": hidden,
        f"{name}.hidden.bias": hidden_bias - mean @ hidden,
        f"{name}.direct.weight": direct,
        f"{name}.direct.bias": bias.mean() - mean @ direct,
        f"{name}.output.weight": output[:, None] / MEMBERS,
        f"{name}.output.bias": np.zeros(1, np.float32),
    }


def label_loss(labels: Array, weights: Array) -> Loss:
    """Weighted cross-entropy over the inputs whose label is known."""
    known = ~np.isnan(labels)
    targets = torch.from_numpy(np.nan_to_num(labels).astype(np.float32))[:, None]
    shares = torch.from_numpy((weights * known / (weights * known).sum()).astype(np.float32))
    return lambda logits: (shares @ (torch.nn.functional.softplus(logits) - targets * logits)).mean()


def row_loss(rows: Array, labels: Array, weights: Array, independence: float) -> Loss:
    """Cross-entropy of `Heads.risk` over the rows, which is all that most sets label. `rows` is each claim's row."""
    used, places = np.unique(rows, return_inverse=True)
    index = torch.from_numpy(places)[:, None].expand(-1, MEMBERS)
    targets = torch.from_numpy(labels[used].astype(np.float32))[:, None]
    shares = torch.from_numpy(weights[used] / weights[used].sum())

    def loss(logits: torch.Tensor) -> torch.Tensor:
        surprise = torch.nn.functional.softplus(logits)  # minus the log of each claim's being sound
        nothing = torch.zeros(len(used), MEMBERS)
        worst = nothing.scatter_reduce(0, index, surprise, "amax")
        total = worst + independence * (nothing.scatter_add(0, index, surprise) - worst) + 1e-6
        return (shares @ ((1 - targets) * total - targets * torch.log(-torch.expm1(-total)))).mean()

    return loss
