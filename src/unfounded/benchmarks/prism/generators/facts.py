"""The facts that knowledge items rest on: Unicode CLDR, the periodic table, and the corpus.

`scripts/make_cldr_facts.py` writes the `cldr.json` here, and the one with the names in each language's folder.
`cldr.LICENSE` has their terms.
"""

import json
import random
import re
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from unfounded.benchmarks.context import Context
from unfounded.corpus import Document
from unfounded.errors import InputError

_CLDR = "cldr.json"
_LEAST_POPULATION_SHARE = 60  # percent; a language with less may have a close rival
# 1000 to 2019, and no part of a longer number.
_YEAR = re.compile(r"(?<![\d.,])(?:1\d{3}|20[01]\d)(?![\d.,]\d|\d)")
_LONGEST_SENTENCE = 300
_BLANK = "____"
# By atomic number: the symbol, and the atomic weight to the nearest whole number.
_ELEMENTS = """
    H:1 He:4 Li:7 Be:9 B:11 C:12 N:14 O:16 F:19 Ne:20 Na:23 Mg:24 Al:27 Si:28 P:31 S:32 Cl:35 Ar:40 K:39 Ca:40 Sc:45
    Ti:48 V:51 Cr:52 Mn:55 Fe:56 Co:59 Ni:59 Cu:64 Zn:65 Ga:70 Ge:73 As:75 Se:79 Br:80 Kr:84 Rb:85 Sr:88 Y:89 Zr:91
    Nb:93 Mo:96 Tc:98 Ru:101 Rh:103 Pd:106 Ag:108 Cd:112 In:115 Sn:119 Sb:122 Te:128 I:127 Xe:131 Cs:133 Ba:137 La:139
    Ce:140 Pr:141 Nd:144 Pm:145 Sm:150 Eu:152 Gd:157 Tb:159 Dy:162 Ho:165 Er:167 Tm:169 Yb:173 Lu:175 Hf:178 Ta:181
    W:184 Re:186 Os:190 Ir:192 Pt:195 Au:197 Hg:201 Tl:204 Pb:207 Bi:209 Po:209 At:210 Rn:222 Fr:223 Ra:226 Ac:227
    Th:232 Pa:231 U:238 Np:237 Pu:244 Am:243 Cm:247 Bk:247 Cf:251 Es:252 Fm:257 Md:258 No:259 Lr:262 Rf:261 Db:262
    Sg:266 Bh:264 Hs:277 Mt:268 Ds:281 Rg:272 Cn:285 Nh:286 Fl:289 Mc:289 Lv:293 Ts:294 Og:294
"""


class Element(NamedTuple):
    number: int
    symbol: str
    names: list[str]
    mass: int


class Country(NamedTuple):
    """`speakers` is the share of its people in percent, and `foreign_names` its name, each by a language's code."""

    code: str
    name: str
    speakers: dict[str, float]
    foreign_names: dict[str, str]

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
        self._facts = _read(Path(__file__).with_name(_CLDR))
        self._names = _read(context.language.prism.wording.with_name(_CLDR))

    def language_name(self, code: str) -> str:
        return str(self._names["languages"][code])

    def month_name(self, number: int) -> str:
        return str(self._names["months"][str(number)])

    @cached_property
    def elements(self) -> list[Element]:
        names = self._context.language.prism.element_names
        table = enumerate((entry.split(":") for entry in _ELEMENTS.split()), 1)
        return [Element(number, symbol, names(number), int(mass)) for number, (symbol, mass) in table]

    @cached_property
    def countries(self) -> list[Country]:
        return [
            Country(code, self._names["countries"][code], speakers, self._facts["foreign_names"][code])
            for code, speakers in self._facts["speakers"].items()
        ]

    @cached_property
    def tenders(self) -> list[Tender]:
        names, tenders = self._names["currencies"], []
        for country in self.countries:
            years = self._facts["currencies"].get(country.code, {})
            for code, year in years.items():
                if year is not None:
                    tenders.append(Tender(country, year, names[code], [names[each] for each in years if each != code]))
        return tenders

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


def _read(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"PRISM's generators need {path}. Write it with scripts/make_cldr_facts.py of unfounded.")
    return dict(json.loads(path.read_text(encoding="utf-8")))
