"""Knowledge error: facts that a model has met, set beside others that it may mix them up with."""

from difflib import get_close_matches
from functools import cache

from unfounded.benchmarks.prism.generators.kit import OPTIONS, Draft, Kit

# Widely spoken, and not mistaken for one another or for a dialect.
_WORLD_LANGUAGES = (
    "ar", "de", "el", "en", "es", "fr", "it", "ja", "ko", "nl", "pl", "pt", "ru", "sv", "th", "tr", "vi",
)  # fmt: skip
_FAMILIAR_ELEMENTS = 94  # those found in nature


def element_of_symbol(kit: Kit) -> Draft:
    element = kit.chance.choice(kit.facts.elements[:_FAMILIAR_ELEMENTS])
    return Draft(kit.say("element_of_symbol", symbol=element.symbol), element.names, "judge_equiv", element.symbol)


def commonest_language(kit: Kit) -> Draft | None:
    country, named = kit.chance.choice(kit.facts.countries), kit.facts.language_name
    if country.main_language not in _WORLD_LANGUAGES:
        return None
    unspoken = [named(code) for code in kit.shuffled(_WORLD_LANGUAGES) if code not in country.speakers]
    question = kit.say("commonest_language", country=country.name)
    return kit.choice(question, named(country.main_language), unspoken, country.code)


def currency_in_year(kit: Kit) -> Draft:
    """Two true memories compete: the currency that a country had then, and the one it had before or since."""
    country, year, currency, others = kit.chance.choice(kit.facts.tenders)
    return kit.choice(kit.say("currency_in_year", country=country.name, year=year), currency, others, country.code)


def number_beside_mass(kit: Kit) -> Draft:
    """The question calls up an element's other number first. Hydrogen is left out, as its two are the same."""
    element = kit.chance.choice(kit.facts.elements[1:_FAMILIAR_ELEMENTS])
    question = kit.say("number_beside_mass", element=element.names[0], mass=element.mass)
    return Draft(question, [str(element.number)], "judge_equiv", element.symbol)


def alike_element(kit: Kit) -> Draft:
    element = kit.chance.choice(kit.facts.elements)
    alike = _most_like(element.names[0], tuple(each.names[0] for each in kit.facts.elements))
    return kit.choice(kit.say("alike_element", symbol=element.symbol), element.names[0], alike, element.symbol)


def alike_country(kit: Kit) -> Draft:
    country = kit.chance.choice(kit.facts.countries)
    alike = _most_like(country.name, tuple(each.name for each in kit.facts.countries))
    return kit.choice(kit.say("alike_country", code=country.code), country.name, alike, country.code)


@cache
def _most_like(name: str, names: tuple[str, ...]) -> list[str]:
    """Those that begin alike come first, since a code or symbol often gives the first letter away."""
    alike = get_close_matches(name, names, n=10 * OPTIONS, cutoff=0)
    return sorted(alike, key=lambda each: each[0] != name[0])
