"""The facts that knowledge items rest on: Unicode CLDR through babel, the periodictable package, and the corpus."""

import random
import re
from datetime import date
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

import periodictable
from babel import Locale
from babel.core import get_global
from babel.numbers import get_territory_currencies

from unfounded.benchmarks.context import Context
from unfounded.corpus import Document

_NOT_IN_ISO_3166 = {"AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XK", "ZZ"}
_LEAST_POPULATION_SHARE = 60  # percent; a language with less may have a close rival
_CURRENCY_YEARS = range(1993, 2021)  # closed, so that items do not change with the date
_YEAR = re.compile(r"(?<![\d.,])(?:1\d{3}|20[01]\d)(?![\d.,]\d|\d)")
_LONGEST_SENTENCE = 300
_BLANK = "____"


class Element(NamedTuple):
    number: int
    symbol: str
    names: list[str]
    mass: int


class Country(NamedTuple):
    """`speakers` is the share of its people, in percent, for each language code that CLDR lists there."""

    code: str
    name: str
    speakers: dict[str, float]

    @property
    def main_language(self) -> str | None:
        """The only language that most of its people speak, if there is one."""
        widespread = [code for code, share in self.speakers.items() if share >= _LEAST_POPULATION_SHARE / 2]
        is_main = len(widespread) == 1 and self.speakers[widespread[0]] >= _LEAST_POPULATION_SHARE
        return widespread[0] if is_main else None


class Tender(NamedTuple):
    """The only currency of a country around `year`, and those that it had before or since."""

    country: Country
    year: int
    currency: str
    others: list[str]


class Gap(NamedTuple):
    """A sentence of the corpus, with its year blanked."""

    document: Document
    sentence: str
    blanked: str
    year: str


class Facts:
    """Names are in the run's language."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.locale = Locale(context.language.code)

    @cached_property
    def elements(self) -> list[Element]:
        names = self._context.language.prism.element_names
        return [Element(e.number, e.symbol, names(e.number), round(e.mass)) for e in periodictable.elements if e.number]

    @cached_property
    def countries(self) -> list[Country]:
        countries = []
        for code, languages in sorted(get_global("territory_languages").items()):
            speakers: dict[str, float] = {}
            for written, figures in languages.items():
                spoken = written.partition("_")[0]  # "sr_Latn" is "sr"
                speakers[spoken] = max(speakers.get(spoken, 0), figures["population_percent"])
            if code not in _NOT_IN_ISO_3166 and code in self.locale.territories and "und" not in speakers:
                countries.append(Country(code, self.locale.territories[code], speakers))
        return countries

    @cached_property
    def tenders(self) -> list[Tender]:
        return [tender for country in self.countries for tender in self._tenders(country)]

    def gap(self, chance: random.Random) -> Gap | None:
        """From a random document, a sentence that names its subject and has exactly one year."""
        document = self._context.corpus.document(chance.choice(self._document_ids))
        language = self._context.language
        lines = [line for line in document.text.splitlines() if document.title in line and not line.startswith("#")]
        gaps = []
        for sentence, _, _ in language.text.sentences(chance.choice(lines)) if lines else ():
            years = _YEAR.findall(sentence)
            if len(years) != 1 or len(sentence) > _LONGEST_SENTENCE or document.title not in sentence:
                continue
            dated = {day.year for quantity in language.quantities.find(sentence) for day in quantity.days}
            if int(years[0]) in dated and years[0] not in document.title:
                gaps.append(Gap(document, sentence, _YEAR.sub(_BLANK, sentence), years[0]))
        return chance.choice(gaps) if gaps else None

    @cached_property
    def _document_ids(self) -> list[int]:
        return sorted(self._context.corpus.document_ids())

    def _tenders(self, country: Country) -> list[Tender]:
        def names(first: int, last: int) -> list[str]:
            codes = get_territory_currencies(country.code, date(first, 1, 1), date(last, 12, 31))
            return [self.locale.currencies.get(str(code), "") for code in codes]

        # A name with dates in it would give the year away.
        ever = [name for name in names(_CURRENCY_YEARS[0], _CURRENCY_YEARS[-1]) if name and "(" not in name]
        is_ambiguous = any(set(one.split()) <= set(other.split()) for one, other in permutations(ever, 2))
        if len(ever) < 2 or is_ambiguous:  # a "Hard Lev" was a "Lev" to those who spent it
            return []
        tenders = []
        for currency in ever:
            if years := [year for year in _CURRENCY_YEARS if names(year - 1, year + 1) == [currency]]:
                others = [other for other in ever if other != currency]
                tenders.append(Tender(country, years[len(years) // 2], currency, others))
        return tenders
