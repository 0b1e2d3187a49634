"""The file that `tune` writes and `--weights` reads: a linear correction of each sentence's log-odds."""

import json
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from unfounded.errors import InputError
from unfounded.records import Record
from unfounded.storage import fingerprint, refuse_later_format
from unfounded.tables import read_text

FORMAT = 1
_SUREST = 1e-6


class Tuning(Record):
    """It holds numbers, and none of the rows' text.

    Attributes:
        shipped: The hash of the tagger whose features it reads. It fits no other.
        weights: One for each of a sentence's `inputs`. There are none where the shipped weights were kept.
    """

    format: int = FORMAT
    kind: Literal["unfounded weights"]
    language: str
    checkpoint: str
    shipped: str
    threshold: float = Field(ge=0, le=1)
    weights: list[float]

    @property
    def hash(self) -> str:
        return fingerprint(self.model_dump())[:12]

    def corrected(self, doubt: float, features: NDArray[Any]) -> float:
        own = inputs(doubt, features)
        if len(own) != len(self.weights):
            raise InputError("The file of --weights is damaged, or of another release. Run unfounded tune again.")
        return float(0.5 + 0.5 * np.tanh((log_odds(doubt) + own @ self.weights) / 2))


def inputs(doubt: float, features: NDArray[Any]) -> NDArray[np.float32]:
    return np.concatenate([[1.0, log_odds(doubt)], features], dtype=np.float32)


def log_odds(doubt: float) -> float:
    bounded = min(max(doubt, _SUREST), 1 - _SUREST)
    return float(np.log(bounded / (1 - bounded)))


def read_tuning(path: str | Path) -> Tuning:
    try:
        fields = json.loads(read_text(path))
        refuse_later_format(fields, FORMAT, path)
        return Tuning.model_validate(fields)
    except (ValueError, RecursionError):
        raise InputError(f"{path} is not a file of weights, or is damaged. Make one with unfounded tune.") from None
