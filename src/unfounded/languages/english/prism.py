"""PRISM's items in English."""

from pathlib import Path

from unfounded.languages.rules.prism import PrismRules


class EnglishPrismRules(PrismRules):
    wording = Path(__file__).with_suffix(".toml")
