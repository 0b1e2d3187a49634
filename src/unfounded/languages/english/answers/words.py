"""The words of a short answer, in the form under which its spellings meet."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from unfounded.languages.english.quantities import EnglishQuantityRules
from unfounded.languages.english.quantities.units import UNITS
from unfounded.languages.english.text import EnglishTextRules
from unfounded.languages.rules.answers import Word
from unfounded.languages.rules.quantities import Quantity

_TEXT = EnglishTextRules()
_QUANTITIES = EnglishQuantityRules()

_SAME = """
    st=saint mt=mount dr=doctor jr=junior sr=senior ave=avenue centre=center theatre=theater metre=meter litre=liter
    grey=gray tv=television man=men woman=women child=children foot=feet tooth=teeth mouse=mice aluminium=aluminum
"""
_STANDARD = {word: group.split("=")[0] for group in _SAME.split() for word in group.split("=")}
_LONG_NAMES = {
    "US": r"United States(?: of America)?\b|U\.S\.(?:A\b\.?)?|U\.S\b|USA\b",
    "UK": r"United Kingdom\b|U\.K\b\.?|(?:Great )?Britain\b",
    "USSR": r"Soviet Union\b",
    "WWII": r"World War (?:II|2|Two)\b|Second World War\b|WW2\b",
    "WWI": r"World War (?:I|1|One)\b|First World War\b|WW1\b",
}
_LONG_NAME = re.compile(rf"\b(?:{'|'.join(f'(?P<{k}>{v})' for k, v in _LONG_NAMES.items())})", re.IGNORECASE)
_NAMES_IN_CAPITALS = ("US", "WHO", "IT", "AM")
_DEGREES = re.compile(r" ?(?:° ?|degrees? )([CFcf])(?:elsius|entigrade|ahrenheit)?\b| ([Kk])(?:(?<=K)|elvins?)\b")
_ROMAN = re.compile(r"(?=.)(XL|L?X{0,3})(IX|IV|V?I{0,3})")
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50}
# The endings of "cities", "boxes" and "mills"
_PLURAL = re.compile(r"(?<=\w{3})ies$|(?:(?<=[sxo])|(?<=[cs]h))es$|(?<=\w\w[^s])s$")
# Crude, so that colour meets color and Catherine meets Katherine.
_RESPELLINGS = ((r"(.)\1", r"\1"), ("ph", "f"), ("ae|oe", "e"), ("our", "or"), ("z", "s"), ("y", "i"), ("c?k", "c"))
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def answer_words(text: str) -> list[Word]:
    """The content of `text`, in order."""
    names = (((match.lastgroup or "").lower(), match.span()) for match in _LONG_NAME.finditer(text))
    whole = [Word(name, name, *span) for name, span in names]
    taken = {place for word in whole for place in range(word.start, word.end)}
    for quantity in (_measured(found, text) for found in _QUANTITIES.find(text)):
        if quantity.start not in taken:
            whole.append(_figure(text, quantity))
            taken.update(range(quantity.start, quantity.end))
    words = [
        word
        for piece in _TEXT.words(_blanked(text, taken))
        if (word := _word(text, piece.text, piece.start, piece.end)) is not None
    ]
    return sorted(whole + words, key=lambda word: word.start)


def _measured(quantity: Quantity, text: str) -> Quantity:
    if quantity.value is None or not (degrees := _DEGREES.match(text, quantity.end)):
        return UNITS.attached(quantity, text)
    return quantity._replace(end=degrees.end(), form="count", days=(), unit=f"°{(degrees[1] or degrees[2]).upper()}")


def _blanked(text: str, places: set[int]) -> str:
    return "".join(" " if place in places else letter for place, letter in enumerate(text)) if places else text


def _word(text: str, written: str, start: int, end: int) -> Word | None:
    before = text[max(0, start - 30) : start].split()
    follows_name = bool(before) and before[-1][0].isupper() and before[-1].isalpha()
    if follows_name and _ROMAN.fullmatch(written) and not (len(written) == 1 and text.startswith(". ", end)):
        return _figure(text, Quantity(start, end, "ordinal", Decimal(_roman_value(written))))
    is_letter = len(written) == 1 and written.isupper() and bool(before) and written != "I"  # vitamin A
    if not is_letter and _TEXT.is_function_word(written if written in _NAMES_IN_CAPITALS else written.lower()):
        return None
    return Word(*_key_and_stem(written), start, end)


@lru_cache(maxsize=50_000)
def _key_and_stem(written: str) -> tuple[str, str]:
    plain = unicodedata.normalize("NFKD", written.casefold().replace("’", "'").removesuffix("'s"))
    plain = "".join(filter(str.isalnum, plain.translate(_PLAIN_LETTERS)))
    plain = _STANDARD.get(plain, plain)
    return _respelled(_PLURAL.sub(lambda match: "y" if match[0] == "ies" else "", plain)), _respelled(_TEXT.term(plain))


def _respelled(word: str) -> str:
    for pattern, replacement in _RESPELLINGS if len(word) > 4 and word.isalpha() else ():
        word = re.sub(pattern, replacement, word)
    return word


def _figure(text: str, quantity: Quantity) -> Word:
    written = text[quantity.start : quantity.end].lower()
    stem = f"{written} {quantity.unit}" if quantity.unit else written  # 5 mW is not 5 MW
    return Word(written, stem, quantity.start, quantity.end, quantity)


def _roman_value(numeral: str) -> int:
    values = [_ROMAN_DIGITS[letter] for letter in numeral]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
