"""Words that several sets of English rules share. A list with one user stays beside that user."""

import re

from unfounded.languages.patterns import any_of, comma_list, word_set

MONTHS = comma_list("January, February, March, April, May, June, July, August, September, October, November, December")
WEEKDAYS = comma_list("Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday")
# The counts that prose spells out. "One" is as often a pronoun.
SMALL_NUMBERS = comma_list(
    "two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, fourteen, fifteen, twenty, thirty"
)
MONTH, WEEKDAY = any_of(*MONTHS), any_of(*WEEKDAYS)

PREPOSITIONS = word_set(
    """about above across after against along among around as at before behind below beneath beside between beyond by
    despite during for from in inside into like near of off on onto outside over per since through throughout to toward
    towards under unlike until upon via with within without"""
)
NAME_PARTICLES = word_set("de da di du del der van von la le bin ibn al")
TITLES = word_set(
    """Sir Dame Dr. Professor Captain Admiral General Colonel Lieutenant Major President Senator Governor King Queen
    Emperor Empress Pope Bishop Archbishop Cardinal Prince Princess Duke"""
)

_SPELLED_OUT = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not", "'m": " am"}
_SPELLED_OUT |= {"'re": " are", "'ve": " have", "'d": " would", "'ll": " will", "'s": " is"}
_CONTRACTION = re.compile(
    any_of(
        r"\b(?:can't|cannot|won't)\b",
        r"n't\b|'(?:m|re|ve|d|ll)\b",
        r"(?:(?<=\bit)|(?<=\bthat)|(?<=here))'s\b",  # after other words it may be a possessive
    )
)


def without_contractions(text: str) -> str:
    """`text` is in lower case, with straight apostrophes: "i can't" gives "i can not"."""
    return _CONTRACTION.sub(lambda match: _SPELLED_OUT[match[0]], text)
