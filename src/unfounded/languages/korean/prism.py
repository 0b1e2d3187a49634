"""PRISM's items in Korean."""

from pathlib import Path

from unfounded.languages.korean.particles import fill
from unfounded.languages.rules.prism import PrismRules


class KoreanPrismRules(PrismRules):
    wording = Path(__file__).with_suffix(".toml")

    def fill(self, pattern: str, /, **values: object) -> str:
        return fill(pattern, **values)
