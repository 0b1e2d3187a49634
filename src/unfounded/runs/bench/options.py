"""What a user can ask of `bench` and `generate`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from unfounded.benchmarks.base import Sizes
from unfounded.errors import InputError
from unfounded.models import ModelSpec, Sampling
from unfounded.paths import user_path
from unfounded.runs.call_options import CallArguments, CallOptions
from unfounded.runs.folder import ITEMS

MOST_ITEMS = 1_000_000
SEEDS = 2**63


class BenchArguments(CallArguments, total=False):
    """`BenchOptions` as keyword arguments, for editors and type checkers."""

    only: str | Iterable[str] | None
    corpus: str | Path | None
    items: str | Path | None
    data: str | Path | None
    lang: str | None
    writer: ModelSpec | Sequence[ModelSpec]
    judge: ModelSpec
    fast: bool
    size: str | None
    n: int | None
    seed: int | None
    settings: Mapping[str, Any]
    max_tokens: int | None
    temperature: float | None
    scheduler: str | None
    workers: int | None


@dataclass(frozen=True, kw_only=True)
class BenchOptions(CallOptions):
    """The flags of the same names."""

    only: str | Iterable[str] | None = None
    corpus: str | Path | None = None
    items: str | Path | None = None
    data: str | Path | None = None
    lang: str | None = None
    writer: ModelSpec | Sequence[ModelSpec] = "local"
    judge: ModelSpec = "local"
    fast: bool = False
    size: str | None = None
    n: int | None = None
    seed: int | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    max_tokens: int | None = None
    temperature: float | None = None
    scheduler: str | None = None
    workers: int | None = None

    def __post_init__(self) -> None:
        if self.size is not None and self.size not in Sizes._fields:
            raise InputError(f"There is no size called {self.size!r}. Choose from: {', '.join(Sizes._fields)}.")
        if self.n is not None and not (isinstance(self.n, int) and 1 <= self.n <= MOST_ITEMS):
            raise InputError(f"-n must be a whole number from 1 to {MOST_ITEMS:,}, not {self.n!r}.")
        if self.seed is not None and not (isinstance(self.seed, int) and 0 <= self.seed < SEEDS):
            raise InputError(f"--seed must be a whole number from 0 to 2^63 - 1, not {self.seed!r}.")
        if self.items is not None and self.data is not None:
            raise InputError("--items and --data are two sources of items. Give one of them.")
        for flag, path in (("--corpus", self.corpus), ("--items", self.items), ("--data", self.data)):
            if path == "":
                raise InputError(f"{flag} is empty. Give it a path, or leave it out.")
        Sampling(temperature=self.temperature, max_tokens=self.max_tokens)  # refuses what is out of range

    @property
    def writers(self) -> list[ModelSpec]:
        return as_specs(self.writer) or ["local"]

    def on_items_of(self, earlier: str | Path | None) -> "BenchOptions":
        """With the items of the run in that folder, unless a seed or a file already says which to use."""
        if earlier is None or (self.items, self.data, self.seed) != (None, None, None):
            return self
        items = user_path(earlier) / ITEMS
        return replace(self, items=items) if items.is_file() else self


def as_specs(models: ModelSpec | Sequence[ModelSpec]) -> list[ModelSpec]:
    return list(models) if isinstance(models, Sequence) and not isinstance(models, str) else [models]
