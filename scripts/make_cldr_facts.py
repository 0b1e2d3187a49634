"""Derive the facts and names that PRISM's generators use from Unicode CLDR, as the babel package holds it.

    python scripts/make_cldr_facts.py facts src/unfounded/benchmarks/prism/generators/cldr.json
    python scripts/make_cldr_facts.py ko src/unfounded/languages/korean/cldr.json

A language's file lies beside its prism.toml. Another version of CLDR may give a seed other items.
"""

import argparse
import json
from datetime import date
from itertools import permutations
from pathlib import Path
from typing import Any

from babel import Locale
from babel.core import get_cldr_version, get_global
from babel.numbers import get_territory_currencies

from unfounded.languages.rules.prism import FOREIGN_REPLIES

ENGLISH = Locale("en")
NOTICE = f"Derived from Unicode CLDR {get_cldr_version()}. Copyright Unicode, Inc., under the Unicode-3.0 licence."
NOT_IN_ISO_3166 = {"AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XK", "ZZ"}
YEARS = range(1993, 2021)

# CLDR's Korean puts two old currencies in the wrong country, and takes a "hard" one for a coin.
CORRECTED_CURRENCIES = {"ko": {"ATS": "오스트리아 실링", "CSK": "체코슬로바키아 코루나", "LTT": "리투아니아 탈로나스"}}


def speakers_by_country() -> dict[str, dict[str, float]]:
    """The share of a country's people, in percent, that speaks each language."""
    countries = {}
    for code, languages in sorted(get_global("territory_languages").items()):
        speakers: dict[str, float] = {}
        for written, figures in languages.items():
            spoken = written.partition("_")[0]  # "sr_Latn" is "sr"
            speakers[spoken] = max(speakers.get(spoken, 0), figures["population_percent"])
        if code not in NOT_IN_ISO_3166 and code in ENGLISH.territories and "und" not in speakers:
            countries[code] = speakers
    return countries


def currencies(country: str) -> dict[str, int | None]:
    """Those that took over from one another, each with a year around which it was the only one, if there was such."""

    def in_use(first: int, last: int) -> list[str]:
        return list(map(str, get_territory_currencies(country, date(first, 1, 1), date(last, 12, 31))))

    # A name with dates in it would give the year away.
    ever = [code for code in in_use(YEARS[0], YEARS[-1]) if "(" not in ENGLISH.currencies.get(code, "(")]
    words = [set(ENGLISH.currencies[code].split()) for code in ever]
    is_ambiguous = any(one <= other for one, other in permutations(words, 2))  # to its users, a "Hard Lev" was a "Lev"
    go_side_by_side = len(in_use(YEARS[-1], YEARS[-1])) > 1  # then the date from which both did is seldom sharp
    if len(ever) < 2 or is_ambiguous or go_side_by_side:
        return {}
    alone = {code: [year for year in YEARS if in_use(year - 1, year + 1) == [code]] for code in ever}
    return {code: years[len(years) // 2] if years else None for code, years in alone.items()}


def facts() -> dict[str, dict[str, Any]]:
    speakers = speakers_by_country()
    locales = {language: Locale(language) for language in FOREIGN_REPLIES}
    return {
        "speakers": speakers,
        "currencies": {code: found for code in speakers if (found := currencies(code))},
        "foreign_names": {code: {name: each.territories[code] for name, each in locales.items()} for code in speakers},
    }


def names(language: str) -> dict[str, dict[str, Any]]:
    locale, known = Locale(language), facts()
    commonest = {max(speakers, key=speakers.get) for speakers in known["speakers"].values()}
    money = sorted({code for found in known["currencies"].values() for code in found})
    return {
        "countries": {code: locale.territories[code] for code in known["speakers"]},
        "languages": {code: name for code, name in locale.languages.items() if code in {*commonest, *FOREIGN_REPLIES}},
        "currencies": {code: locale.currencies[code] for code in money} | CORRECTED_CURRENCIES.get(language, {}),
        "months": {str(number): name for number, name in locale.months["format"]["wide"].items()},
    }


def write(path: Path, tables: dict[str, dict[str, Any]]) -> None:
    """An entry a line, so that a new version of CLDR gives a diff that can be read."""
    parts = [f'"notice": "{NOTICE}"']
    for name, table in tables.items():
        entries = ",\n".join(f'  "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in table.items())
        parts.append(f'"{name}": {{\n{entries}\n}}')
    path.write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", help='"facts", or the code of a language')
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    write(arguments.out, facts() if arguments.what == "facts" else names(arguments.what))
