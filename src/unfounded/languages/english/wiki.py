"""The commonest templates of English Wikipedia."""

import re
from collections.abc import Callable, Mapping, Sequence

from unfounded.languages.english.lexicon import MONTHS
from unfounded.languages.patterns import comma_list
from unfounded.languages.rules.wiki import WikiRules

Arguments = Sequence[str]
Options = Mapping[str, str]


_APPENDICES = comma_list(
    """see also, references, notes, footnotes, citations, sources, bibliography, further reading, external links,
    works cited, notes and references, references and notes"""
)
_DISAMBIGUATIONS = comma_list("disambiguation, disambig, dab, hndis, geodis, numberdis")
# Footnotes, editors' remarks and layout.
_SILENT = comma_list(
    """sfn, sfnp, sfnm, efn, efn-ua, efn-lr, refn, #tag:ref, r, rp, ref, ref label, citation needed, cn, fact, clarify,
    when, who, which, by whom, according to whom, where, why, dubious, vague, page needed, better source, dead link,
    better source needed, failed verification, verify source, full citation needed, relevance inline, update inline,
    anchor, clear, -, flagicon, sic, zwsp, wbr, shy, short description, use dmy dates, use mdy dates"""
)
_CONSTANTS = {
    **dict.fromkeys(comma_list("nbsp, thinsp, sp, space, spaces"), " "),
    **dict.fromkeys(comma_list("snd, spnd, spaced ndash, sndash"), " – "),
    **dict.fromkeys(comma_list("mdash, mdashb, em dash"), "—"),
    **dict.fromkeys(comma_list("ndash, en dash"), "–"),
    "'": "’",
    "'s": "’s",
    "=": "=",
    "!": "|",
    "·": " · ",
    "pi": "π",
}
# Those that only style their last argument.
_STYLES = comma_list(
    """lang, transl, transliteration, script, nowrap, nobr, small, smaller, big, sc, smallcaps, em, strong, var, mvar,
    math, code, nobold, noitalic, formatnum, nts, sort"""
)
_FIRST_ARGUMENT = comma_list("nihongo, abbr, vanchor, flag, flagcountry, ill, interlanguage link")
_DATES = comma_list(
    """birth date, birth date and age, bda, dob, death date, death date and age, dda, start date, start date and age,
    end date, birth year and age, death year and age, birth-date, death-date, date, dts"""
)
_PREFIXES = {"circa": "c. ", "c.": "c. ", "floruit": "fl. ", "fl.": "fl. ", "us$": "US$", "usd": "US$", "gbp": "£"}
_SHIPS = comma_list("hms, uss, ss, rms, hmas, sms")
_RANGE_WORDS = {"-": "–", "–": "–", "to": " to ", "to(-)": " to ", "and": " and ", "and(-)": " and ", "or": " or "}
_RANGE_WORDS |= {"by": " by ", "x": " × ", "×": " × ", "+/-": " ± "}
_UNITS = {"C": "°C", "F": "°F", "C-change": "°C", "F-change": "°F", "km2": "km²", "m2": "m²", "m3": "m³", "km3": "km³"}
_UNITS |= {"sqkm": "km²", "sqmi": "sq mi", "mi2": "sq mi", "sqft": "sq ft", "cuft": "cu ft", "acre": "acres"}
_UNITS |= {"LT": "long tons", "ST": "short tons", "MT": "tonnes", "kn": "knots", "nmi": "nautical miles"}
_UNITS |= {"oilbbl": "barrels", "oilbbl/d": "barrels per day", "USgal": "US gallons", "impgal": "imperial gallons"}
_UNITS |= {"PD/sqmi": "per sq mi", "PD/sqkm": "per km²", "PD/km2": "per km²"}
_SCALES = {"e3": "thousand ", "e6": "million ", "e9": "billion ", "e12": "trillion "}
_SCALED_UNIT = re.compile(r"(e3|e6|e9|e12)?(.+)", re.DOTALL)
_NUMBER = re.compile(r"[-−+]?[\d.,]{1,30}(?:[+/]\d{1,4}){0,2}")


class EnglishWikiRules(WikiRules):
    gap = re.compile(rf"{WikiRules.gap.pattern}| (?:of|approximately) (?:of|from|to|per) | (?:is|was) (?:wide|tall) ")

    def render(self, name: str, arguments: Arguments, options: Options) -> str | None:
        if name in _SILENT:
            return ""
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        if name in _PREFIXES and len(arguments) < 2:
            return _PREFIXES[name] + "".join(arguments)
        if not arguments:
            return None
        if name in _STYLES:
            return arguments[-1]
        if name in _FIRST_ARGUMENT and len(arguments[0]) > 2:  # a shorter one is a language's code
            return arguments[0]
        if name in _SHIPS:
            return f"{name.upper()} {arguments[0]}"
        if name in _DATES:
            return _date(arguments[:1] if "year" in name else arguments[:3])
        return _RENDERERS[name](arguments, options) if name in _RENDERERS else None

    def is_appendix(self, heading: str) -> bool:
        return heading.lower() in _APPENDICES

    def marks_disambiguation(self, name: str) -> bool:
        return name in _DISAMBIGUATIONS


def _date(parts: Arguments) -> str | None:
    year, month, day = [*parts, "", ""][:3]
    if not month:
        return year or None
    if month.isdecimal() and len(month) <= 2 and 1 <= int(month) <= 12:
        month = MONTHS[int(month) - 1]
    return f"{day.lstrip('0')} {month} {year}".strip() if month in MONTHS and year.isdecimal() else None


def _as_of(arguments: Arguments, options: Options) -> str | None:
    if "alt" in options:
        return options["alt"]
    date = _date(arguments)
    opening = "" if "bare" in options else "Since" if "since" in options else "As of"
    words = [opening.lower() if "lc" in options else opening, options.get("pre"), date, options.get("post")]
    return date and " ".join(filter(None, words))


def _convert(arguments: Arguments, options: Options) -> str | None:
    """The measure as the editor gave it. Its conversion is not computed."""
    if options.get("disp", "").startswith(("out", "number", "unit")):
        return None
    rest = list(arguments)
    measures = []
    # As in 5|ft|6|in. A number that no unit follows is the precision.
    while len(rest) >= 2 and _NUMBER.fullmatch(rest[0]):
        amount = rest.pop(0)
        while len(rest) >= 3 and rest[0] in _RANGE_WORDS:
            amount += _RANGE_WORDS[rest.pop(0)] + rest.pop(0)
        unit = _SCALED_UNIT.fullmatch(rest.pop(0))
        if unit is None or not (unit[2][0].isalpha() or unit[2][0] in "°/") or unit[2] in _RANGE_WORDS:
            return None
        measures.append(f"{amount.replace('+', ' ')} {_SCALES.get(unit[1], '')}{_UNITS.get(unit[2], unit[2])}")
        if unit[2] not in ("mi", "yd", "ft", "st", "lb"):
            break
    return " ".join(measures) or None


def _fraction(arguments: Arguments, options: Options) -> str:
    *whole, numerator, denominator = ["1", *arguments] if len(arguments) == 1 else arguments
    return " ".join([*whole, f"{numerator}/{denominator}"])


def _value(arguments: Arguments, options: Options) -> str | None:
    if len(arguments) > 1 or not options.keys() <= {"e", "u", "ul", "fmt"}:
        return None
    power = f"×10^{options['e']}" if "e" in options else ""
    return f"{arguments[0]}{power} {options.get('u') or options.get('ul') or ''}".strip()


_RENDERERS: dict[str, Callable[[Arguments, Options], str | None]] = {
    "as of": _as_of,
    "convert": _convert,
    "cvt": _convert,
    "frac": _fraction,
    "sfrac": _fraction,
    "val": _value,
    "chem": lambda arguments, options: "".join(arguments),
    "e": lambda arguments, options: f"×10^{arguments[0]}",
}
