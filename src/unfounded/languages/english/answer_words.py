"""The words of a short answer, in the form under which its spellings meet."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from unfounded.languages.english.quantities import EnglishQuantityRules
from unfounded.languages.english.text import EnglishTextRules
from unfounded.languages.quantities import Quantity

_TEXT = EnglishTextRules()
_QUANTITIES = EnglishQuantityRules()

_SAME = """
    km=kilometre=kilometer m=metre=meter cm=centimetre=centimeter mm=millimetre=millimeter mi=mile ft=foot=feet
    kg=kilogram=kilo=kilogramme g=gram=gramme lb=lbs=pound oz=ounce litre=liter ton=tonne hr=hour min=minute
    sec=second sq=square st=saint mt=mount dr=doctor jr=junior sr=senior centre=center theatre=theater grey=gray
    tv=television man=men woman=women child=children
"""
_STANDARD = {_TEXT.term(word): group.split("=")[0] for group in _SAME.split() for word in group.split("=")}
_LONG_NAMES = {
    "US": r"United States(?: of America)?\b|U\.S\.(?:A\b\.?)?|U\.S\b|USA\b",
    "UK": r"United Kingdom\b|U\.K\b\.?|(?:Great )?Britain\b",
    "USSR": r"Soviet Union\b",
    "WWII": r"World War (?:II|2|Two)\b|Second World War\b|WW2\b",
    "WWI": r"World War (?:I|1|One)\b|First World War\b|WW1\b",
}
_LONG_NAME = re.compile(rf"\b(?:{'|'.join(f'(?P<{k}>{v})' for k, v in _LONG_NAMES.items())})", re.IGNORECASE)
_NAMES_IN_CAPITALS = ("US", "WHO", "IT", "AM")
_ROMAN = re.compile(r"(?=.)(XL|L?X{0,3})(IX|IV|V?I{0,3})")
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50}
_RESPELLINGS = ((r"(.)\1", r"\1"), ("ph", "f"), ("ae|oe", "e"), ("our", "or"), ("z", "s"), ("y", "i"), ("c?k", "c"))
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "'": None})


class Word(NamedTuple):
    """A content word, or a whole number or date."""

    key: str
    start: int
    end: int
    quantity: Quantity | None = None


def answer_words(text: str) -> list[Word]:
    """The content of `text`, in order."""
    whole = [Word(match.lastgroup or "", *match.span()) for match in _LONG_NAME.finditer(text)]
    whole = [word._replace(key=word.key.lower()) for word in whole]
    taken = {place for word in whole for place in range(word.start, word.end)}
    for quantity in _QUANTITIES.find(text):
        if quantity.start not in taken:
            whole.append(Word(text[quantity.start : quantity.end].lower(), quantity.start, quantity.end, quantity))
            taken.update(range(quantity.start, quantity.end))
    words = [
        word
        for piece in _TEXT.words(_blanked(text, taken))
        if (word := _word(text, piece.text, piece.start, piece.end)) is not None
    ]
    return sorted(whole + words, key=lambda word: word.start)


def same(gold: Word, given: Word) -> bool:
    """Whether a response's word stands for a gold word. Either number may be the other, rounded."""
    if not (gold.quantity and given.quantity):
        return gold.key == given.key
    if _QUANTITIES.agree(gold.quantity, given.quantity):
        return True
    return gold.quantity.kind == given.quantity.kind == "number" and _QUANTITIES.agree(given.quantity, gold.quantity)


def is_vaguer(gold: Word, given: Word) -> bool:
    """Whether `given` is a part of the gold date, such as its year."""
    return bool(gold.quantity and given.quantity and _QUANTITIES.agree(given.quantity, gold.quantity))


def _blanked(text: str, places: set[int]) -> str:
    return "".join(" " if place in places else letter for place, letter in enumerate(text)) if places else text


def _word(text: str, written: str, start: int, end: int) -> Word | None:
    before = text[max(0, start - 30) : start].split()
    follows_name = bool(before) and before[-1][0].isupper() and before[-1].isalpha()
    if follows_name and _ROMAN.fullmatch(written) and not (len(written) == 1 and text.startswith(". ", end)):
        return Word(written.lower(), start, end, Quantity(start, end, "ordinal", Decimal(_roman_value(written))))
    is_letter = len(written) == 1 and written.isupper() and bool(before) and written != "I"  # vitamin A
    if not is_letter and _TEXT.is_function_word(written if written in _NAMES_IN_CAPITALS else written.lower()):
        return None
    return Word(_key(written), start, end)


@lru_cache(maxsize=50_000)
def _key(written: str) -> str:
    term = _TEXT.term(written.lower().replace("’", "'").removesuffix("'s").translate(_PLAIN_LETTERS))
    if term in _STANDARD:
        return _STANDARD[term]
    if len(term) > 4 and term.isalpha():
        for pattern, replacement in _RESPELLINGS:
            term = re.sub(pattern, replacement, term)
    return term


def _roman_value(numeral: str) -> int:
    values = [_ROMAN_DIGITS[letter] for letter in numeral]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
