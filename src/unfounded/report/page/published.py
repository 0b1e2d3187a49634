"""Other people's figures for well-known models. They are context, and never enter a figure or a comparison."""

import tomllib
from functools import cache
from pathlib import Path

from unfounded.records import Record


class Published(Record):
    """Each model has a figure from 0 to 100 for each of `metrics`."""

    source: str
    metrics: list[str]
    models: dict[str, list[float]]

    def column(self, metric: str) -> dict[str, float]:
        if metric not in self.metrics:
            return {}
        return {model: row[self.metrics.index(metric)] for model, row in self.models.items()}


@cache
def published() -> dict[str, Published]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {benchmark: Published(**table) for benchmark, table in tables.items()}
