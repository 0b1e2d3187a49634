"""Fit a network without each fold, and store them as one head."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from cache import language_of
from data import Example, fraction
from network import STEPS, Network, Row, loss

from unfounded.judging.judge.encoding import Encoding
from unfounded.judging.judge.head import VERDICTS
from unfounded.judging.judge.window import Window, plain_reply

FOLDS = 4
_ROWS_IN_A_BATCH = 32
_OF_QUESTIONS, _OF_THINGS = VERDICTS[:5], VERDICTS[5:]
# The verdicts that a label allows, where it is not one itself.
_MEANS = {
    "missing": ("refused",),
    "answered": ("incorrect", "unverifiable", "conflict"),
    "wrong": ("incorrect", "unverifiable", "refused"),
}


@dataclass(frozen=True)
class Settings:
    width: int = 48
    dropout: float = 0.4
    epochs: int = 5
    rate: float = 4e-3
    rate_for_states: float = 5e-4
    decay: float = 0.05
    handicap: float = 1.0  # off the log-odds of "correct", which people gave freely


def fold_of(example: Example) -> int:
    return int(fraction(example.family) * FOLDS)


def right_verdicts(example: Example) -> tuple[str, ...]:
    is_unknown = example.task == "thing" and example.label == "refused"
    return ("unknown",) if is_unknown else _MEANS.get(example.label, (example.label,))


def standards_of(sample: Sequence[Encoding]) -> dict[str, np.ndarray]:
    states = np.concatenate([each.states[:30] for each in sample]).astype(np.float32)
    summaries = np.stack([each.summary for each in sample]).astype(np.float32)
    standards = {}
    for name, values in (("states", states), ("summary", summaries)):
        flat = values.reshape(*values.shape[:-2], -1)
        standards |= {f"{name}.mean": flat.mean(0), f"{name}.spread": flat.std(0) + 1e-3}
    return {name: values.astype(np.float16) for name, values in standards.items()}


def prepare(example: Example, window: Window, encoding: Encoding, standards: dict[str, np.ndarray]) -> Row:
    def standard(name: str, values: np.ndarray) -> torch.Tensor:
        mean, spread = (torch.from_numpy(standards[f"{name}.{part}"]).float() for part in ("mean", "spread"))
        return ((torch.from_numpy(values).flatten(1).float() - mean) / spread * STEPS).round().clamp(-127, 127).char()

    def length(text: str) -> int:
        return len(plain_reply(text, example.question, language_of(example.language))) if text.strip() else 0

    answer = window.on([(length(before), length(through)) for before, through in example.answers])
    is_marked = bool(example.answers) or (example.task != "thing" and example.label in ("refused", "missing"))
    possible = _OF_THINGS if example.task == "thing" else _OF_QUESTIONS
    return Row(
        example,
        standard("states", encoding.states),
        standard("summary", encoding.summary),
        torch.from_numpy(np.hstack([window.marks(), encoding.plain])).float(),
        torch.from_numpy(answer if is_marked else np.full_like(answer, -1)),
        *(torch.tensor([name in names for name in VERDICTS]) for names in (right_verdicts(example), possible)),
    )


def fit(rows: Sequence[Row], settings: Settings, seed: int) -> Network:
    torch.manual_seed(seed)
    network, chance = Network(rows[0], settings.width, settings.dropout), random.Random(seed)
    others = [parameter for parameter in network.parameters() if parameter is not network.states.weight]
    groups = [{"params": [network.states.weight], "weight_decay": 10 * settings.decay}, {"params": others}]
    optimiser = torch.optim.AdamW(groups, weight_decay=settings.decay, fused=True)
    starts = range(0, len(rows), _ROWS_IN_A_BATCH)
    rates, steps = [settings.rate_for_states, settings.rate], settings.epochs * len(starts)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rates, steps, pct_start=0.1, anneal_strategy="linear")
    for _ in range(settings.epochs):
        order = sorted(rows, key=lambda row: len(row.plain) * chance.lognormvariate(0, 0.4))  # for less padding
        for start in chance.sample(starts, len(starts)):
            batch = order[start : start + _ROWS_IN_A_BATCH]
            optimiser.zero_grad()
            loss(*network(batch), batch).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimiser.step()
            schedule.step()
    with torch.no_grad():
        network.verdict.bias[VERDICTS.index("correct")] -= settings.handicap
    return network.eval()


@torch.no_grad()
def predict(network: Network, rows: Sequence[Row]) -> list[dict[str, float]]:
    batches = (rows[start : start + _ROWS_IN_A_BATCH] for start in range(0, len(rows), _ROWS_IN_A_BATCH))
    return [dict(zip(VERDICTS, odds, strict=True)) for batch in batches for odds in network(batch)[0].tolist()]


def save(path: Path, networks: Sequence[Network], standards: dict[str, np.ndarray], rows: int) -> None:
    arrays = dict(standards)
    for name in networks[0].state_dict():
        stacked = np.stack([network.state_dict()[name].numpy().T for network in networks])
        if stacked[0].size < 2_000:
            arrays[name] = stacked.astype(np.float16)
        else:
            # The wide matrix was fitted under heavy dropout, and bears coarse steps, which compress well.
            scale = np.abs(stacked).max(1, keepdims=True) / (7 if name == "states.weight" else 63)
            arrays |= {name: np.rint(stacked / scale).astype(np.int8), name.replace(".weight", ".scale"): scale}
    path.parent.mkdir(exist_ok=True)
    np.savez_compressed(path, about=json.dumps({"rows": rows}), **arrays)
