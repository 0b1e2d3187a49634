"""PRISM's items in English."""

from pathlib import Path

from unfounded.languages.rules.prism import PrismRules

_OTHER_SPELLINGS = {"aluminum": ["aluminium"], "cesium": ["caesium"], "sulfur": ["sulphur"], "tungsten": ["wolfram"]}


class EnglishPrismRules(PrismRules):
    wording = Path(__file__).with_suffix(".toml")

    def element_names(self, number: int) -> list[str]:
        import periodictable

        name = periodictable.elements[number].name
        return [name, *_OTHER_SPELLINGS.get(name, [])]
