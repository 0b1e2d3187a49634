"""The facts that knowledge items rest on: Unicode CLDR, the periodic table, and the corpus.

`scripts/make_cldr_facts.py` writes the `cldr.json` here, and the one with the names in each language's folder.
`cldr.LICENSE` has their terms.
"""

import json
import random
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from unfounded.benchmarks.context import Context
from unfounded.benchmarks.prism.generators.gaps import Gaps
from unfounded.corpus.names import built_in_registry, mixed_names
from unfounded.errors import InputError

_CLDR = "cldr.json"
_LEAST_POPULATION_SHARE = 60  # percent; a language with less may have a close rival
# Well known, and each with one main language.
_FAMILIAR_COUNTRIES = (
    "AR", "AT", "AU", "BR", "CL", "CO", "CR", "CU", "DE", "DK", "EG", "ES", "FI", "FR", "GB", "GR", "HU", "IT", "JO",
    "JP", "KR", "MX", "NL", "NZ", "PL", "PT", "RU", "SA", "SE", "TH", "TR", "US", "UY", "VE", "VN",
)  # fmt: skip
# Symbols that an element once had, or that chemists use for something else.
_FORMER_SYMBOLS = (
    "Ab An Ao Az Bo Bu Bv Bz Cb Cp Ct Cy Da Di Dp Em Et Fa Gl Ha Hn Il Io Jl Jo Ku Lw Ma Me Ms Mv Np Ns Nt Ny Ph Pe Sa "
    "Tn Tu Ur Vi Wo Xn Yt"
)
# Plant families whose bounds botanists agree on.
_FAMILIES = ("Apiaceae", "Arecaceae", "Asteraceae", "Brassicaceae", "Fabaceae", "Orchidaceae", "Poaceae", "Rubiaceae")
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


class Facts:
    """Names are in the run's language."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.gaps = Gaps(context)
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

    @cached_property
    def familiar_countries(self) -> list[Country]:
        return [each for each in self.countries if each.code in _FAMILIAR_COUNTRIES]

    def unused_symbol(self, element: Element, chance: random.Random) -> str | None:
        """One that begins as this element's does, and is no element's."""
        symbol = element.symbol[0] + chance.choice("abdeghilmnorstu")
        return None if f"{symbol}:" in _ELEMENTS or symbol in _FORMER_SYMBOLS else symbol

    def real_plant(self, chance: random.Random) -> tuple[str, list[str]]:
        """A species of the registry, and the names of its family."""
        family, others = chance.choice(
            list(zip(_FAMILIES, self._context.language.prism.words("families"), strict=True))
        )
        return chance.choice(built_in_registry().pools["plant"][family]), [family, *others.split("/")]

    @cached_property
    def mixed_plants(self) -> Iterator[str]:
        """Species of the same families that no one has described."""
        registry = built_in_registry()
        pool = {family: registry.pools["plant"][family] for family in _FAMILIES}
        return mixed_names("plant", pool, [registry], "careful", self._context.random("prism", "plants"))


def _read(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"PRISM's generators need {path}. Write it with scripts/make_cldr_facts.py of unfounded.")
    return dict(json.loads(path.read_text(encoding="utf-8")))
