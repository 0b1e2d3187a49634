"""Fit a network without each fold, calibrate on what each left out, and store them as one tagger."""

import json
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from batches import STATE_STEP, Batch, Prepared, label
from cache import StateCache
from data import Example
from network import POWER, Network, loss
from scipy.optimize import minimize

from unfounded.judging.verifier.features import mark_matrix, mark_sentences
from unfounded.judging.verifier.tagger import FARTHEST, Tags, plain_inputs

FOLDS = 4
_LEAST_USES = 20  # of a mark that the tagger is to weigh
_ROWS_IN_A_BATCH = 24
_WIDE = ("states.weight", "summary.weight")


@dataclass(frozen=True)
class Settings:
    width: int = 128
    dropout: float = 0.6
    epochs: int = 4
    rate: float = 1.5e-3
    rate_for_states: float = 4e-4
    decay: float = 0.05


@dataclass
class Inputs:
    rows: list[Prepared]
    marks: list[str]
    standards: dict[str, np.ndarray]


def prepare(examples: Sequence[Example], cache: StateCache) -> Inputs:
    """Rows that are not yet encoded are left out."""
    layouts = [(example, cache.layout(example)) for example in examples]
    layouts = [
        (example, layout) for example, layout in layouts if layout.windows and all(map(cache.has, layout.windows))
    ]
    marks = [mark_sentences(layout) for _, layout in layouts]
    uses = Counter(mark.name for own in marks for sentence in own for mark in sentence)
    names = sorted(name for name, count in uses.items() if count >= _LEAST_USES)
    sample = [cache.encoding(layout.windows[0]) for _, layout in layouts[:600]]
    standards = {}
    for name, values in (
        ("states", [each.states[:40] for each in sample]),
        ("summary", [each.summary[None] for each in sample]),
    ):
        flat = np.concatenate(values).astype(np.float32).reshape(-1, sample[0].summary.size)
        standards |= {f"{name}.mean": flat.mean(0), f"{name}.spread": flat.std(0) + 1e-3}
    standards = {name: values.astype(np.float16).astype(np.float32) for name, values in standards.items()}

    def standard(name: str, arrays: list[np.ndarray]) -> torch.Tensor:
        mean, spread = (torch.from_numpy(standards[f"{name}.{part}"]) for part in ("mean", "spread"))
        values = (torch.from_numpy(np.concatenate(arrays)).flatten(1).float() - mean) / spread
        return (values.clamp(-FARTHEST, FARTHEST) / STATE_STEP).round().to(torch.int8)

    rows = []
    for (example, layout), own in zip(layouts, marks, strict=True):
        encodings = [cache.encoding(window) for window in layout.windows]
        plain = [
            plain_inputs(each, mark_matrix(w, own, names)) for each, w in zip(encodings, layout.windows, strict=True)
        ]
        states, summary = (
            standard("states", [e.states for e in encodings]),
            standard("summary", [e.summary[None] for e in encodings]),
        )
        rows.append(
            Prepared(example, layout, states, summary, torch.from_numpy(np.concatenate(plain)), label(example, layout))
        )
    return Inputs(rows, names, standards)


def fit(rows: Sequence[Prepared], settings: Settings, seed: int) -> Network:
    torch.manual_seed(seed)
    network = Network(rows[0].states.shape[1], rows[0].plain.shape[1], settings.width, settings.dropout)
    wide = list(map(network.get_parameter, _WIDE))
    others = [parameter for parameter in network.parameters() if all(parameter is not each for each in wide)]
    groups = [{"params": wide, "weight_decay": 10 * settings.decay}, {"params": others}]
    optimiser = torch.optim.AdamW(groups, weight_decay=settings.decay, fused=True)
    starts = range(0, len(rows), _ROWS_IN_A_BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [settings.rate_for_states, settings.rate],
        settings.epochs * len(starts),
        pct_start=0.1,
        anneal_strategy="linear",
    )
    chance = random.Random(seed)
    for _ in range(settings.epochs):
        order = chance.sample(rows, len(rows))
        for start in starts:
            batch = Batch(order[start : start + _ROWS_IN_A_BATCH])
            optimiser.zero_grad()
            loss(*network(batch), batch).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimiser.step()
            schedule.step()
    return network.eval()


@torch.no_grad()
def predict(network: Network, row: Prepared) -> list[Tags]:
    """For each window."""
    tokens, sentences = (each.numpy() for each in network(Batch([row])))
    windows = (row.labels.window == number for number in range(len(row.layout.windows)))
    return [Tags(tokens[own, 0], sentences[np.unique(row.labels.sentence[own])]) for own in windows]


def calibrate(rows: Sequence[Prepared], tags: Sequence[list[Tags]]) -> list[float]:
    """The slope and shift of a sentence's log-odds, and the power that combines them, that best predict the rows."""
    logits = [np.concatenate([each.sentences[:, 0] for each in own]) for own in tags]
    flat, starts = np.concatenate(logits).astype(np.float64), np.cumsum([0, *map(len, logits)])[:-1]
    truth = np.array([row.example.hallucinated for row in rows])

    def surprise(parameters: np.ndarray) -> float:
        slope, shift, power = parameters
        hazards = np.add.reduceat(np.logaddexp(0, slope * flat + shift) ** power, starts) ** (1 / power)
        return float(np.where(truth, -np.log(-np.expm1(-hazards)), hazards).mean())

    return minimize(surprise, [1, 0, POWER], bounds=[(0.2, 3), (-3, 3), (1, 4)]).x.round(4).tolist()


def save(path: Path, networks: Sequence[Network], inputs: Inputs, about: dict) -> None:
    arrays = {name: values.astype(np.float16) for name, values in inputs.standards.items()}
    for name in networks[0].state_dict():
        stacked = np.stack([network.state_dict()[name].numpy().T for network in networks])
        if stacked[0].size < 8_000:
            arrays[name] = stacked.astype(np.float16)
        else:
            # The wide matrices were fitted under heavy dropout, and bear coarse steps, which compress well.
            scale = np.abs(stacked).max(1, keepdims=True) / (12 if name in _WIDE else 63)
            arrays |= {name: np.rint(stacked / scale).astype(np.int8), name.replace(".weight", ".scale"): scale}
    path.parent.mkdir(exist_ok=True)
    np.savez_compressed(path, about=json.dumps(about | {"marks": inputs.marks}), **arrays)
