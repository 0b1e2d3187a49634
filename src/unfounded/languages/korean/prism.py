"""PRISM's items in Korean."""

from pathlib import Path
from string import Formatter

from unfounded.languages.korean.particles import attach
from unfounded.languages.rules.prism import PrismRules


class _WithParticles(Formatter):
    """{town:은} gives 서울은 or 제주는."""

    def format_field(self, value: object, format_spec: str) -> str:
        return attach(str(value), format_spec)


class KoreanPrismRules(PrismRules):
    wording = Path(__file__).with_suffix(".toml")

    def fill(self, pattern: str, /, **values: object) -> str:
        return _WithParticles().format(pattern, **values)

    def element_names(self, number: int) -> list[str]:
        return self.words("elements")[number - 1].split("/")

    def count_words(self, text: str) -> int:
        return len(text.split())
