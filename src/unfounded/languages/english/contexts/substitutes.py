"""Another answer of the same type: a nearby date or number, or a person, place or institution of another name."""

import random
import re
from decimal import Decimal

from unfounded.languages.english.lexicon import MONTH, MONTHS, SMALL_NUMBERS, TITLES
from unfounded.languages.english.places import is_region
from unfounded.languages.english.questions.grammar import is_grammar
from unfounded.languages.patterns import comma_list, word_set

_GIVEN_NAMES = comma_list(
    "Alex, Robin, Morgan, Leslie, Francis, Evelyn, Sidney, Jordan, Noel, Marion, Hilary, Adrian, Claude, Vivian"
)
_SURNAMES = comma_list(
    """Ashworth, Baptiste, Calloway, Delacroix, Ellery, Fairbairn, Galloway, Hartigan, Ibarra, Jellicoe, Kessler,
    Lindqvist, Marchetti, Novak, Okafor, Pemberton, Quennell, Rasmussen, Sandoval, Thackeray, Varga, Whitlock, Yardley,
    Zielinski"""
)
_CITIES = comma_list(
    """Adelaide, Antwerp, Bergen, Bologna, Bristol, Calgary, Cork, Denver, Dresden, Dundee, Gdansk, Ghent, Graz, Lisbon,
    Lyon, Malaga, Osaka, Porto, Riga, Seville, Tampere, Toledo, Trieste, Utrecht"""
)
_COUNTRIES = comma_list(
    "Argentina, Belgium, Brazil, Canada, Chile, Denmark, Finland, Hungary, Kenya, Morocco, Norway, Peru, Portugal"
)

# The word that gives a name its type, by what the rest of such a name is.
_NAMED_AFTER_A_PLACE = word_set(
    "University Battle Siege Treaty Cathedral Abbey Castle Palace Museum Observatory Academy Conservatory Airport"
)
_NAMED_AFTER_A_PERSON = word_set(
    """Prize Award Medal College School Institute Hospital Company Corporation Foundation Theatre Hall Cemetery Park
    River Lake Mount Island Records Studios Press Publishing"""
)
_TITLES = TITLES | word_set("Lord Lady Saint St. II III IV VI VII VIII")
_LATEST_YEAR = 2020  # a year moved beyond it might lie in the future
_FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_YEAR = re.compile(r"\d{3,4}(?: [A-E]{2,3})?")  # "480 BC"
_NAME = re.compile(r"[^\W\d_a-z][^\d,;:()]{1,60}")


def substitute(question: str, answer: str, sentence: str, chance: random.Random) -> str | None:
    if re.search(MONTH, answer) and _FIGURE.search(answer):
        return _date(answer, chance)
    if len(_FIGURE.findall(answer)) == 1 and not re.match(r"[A-Z]\w+ ", answer):
        is_year = re.search(r"\b(?:[Ww]hen|year)\b", question) and _YEAR.fullmatch(answer)
        return _FIGURE.sub(lambda figure: (other_year if is_year else other_number)(figure[0], chance), answer)
    first, space, rest = answer.partition(" ")
    if first in SMALL_NUMBERS:
        place = SMALL_NUMBERS.index(first)
        return (
            chance.choice([word for word in SMALL_NUMBERS[max(0, place - 3) : place + 4] if word != first])
            + space
            + rest
        )
    return _name(question, answer, sentence, chance) if _NAME.fullmatch(answer) else None


def short_form(answer: str) -> str:
    types = _TITLES | _NAMED_AFTER_A_PLACE | _NAMED_AFTER_A_PERSON
    words = [word for word in answer.split() if word[0].isupper() and word[-1] != "." and word not in types]
    return words[-1] if words and _NAME.fullmatch(answer) and not is_grammar(words[-1]) else answer


def _date(date: str, chance: random.Random) -> str:
    """The year stays, so that the order of events mostly does."""
    moved = re.sub(MONTH, lambda month: chance.choice([other for other in MONTHS if other != month[0]]), date)
    return re.sub(r"\b\d\d?\b", lambda _: str(chance.randint(1, 28)), moved)


def other_year(year: str, chance: random.Random) -> str:
    shift = chance.randint(1, 6) * chance.choice([-1, 1])
    return str(int(year) + (shift if int(year) + shift <= _LATEST_YEAR else -abs(shift)))


def other_number(figure: str, chance: random.Random) -> str:
    """As exact as the original, and far enough from it to be no rounding of it."""
    value = Decimal(figure.replace(",", ""))
    if value < 10 and "." not in figure:
        return str(chance.choice([other for other in range(2, 10) if other != value]))
    step = Decimal(1).scaleb(int((value if "." in figure else value.normalize()).as_tuple().exponent))
    gap = max(1, round(value / step * chance.randint(20, 45) / 100)) * step
    may_be_a_share = value <= 100 < value + gap
    other = value - gap if may_be_a_share or (value > gap and chance.random() < 0.5) else value + gap
    return f"{other:,f}" if "," in figure else f"{other:f}"


def _name(question: str, name: str, sentence: str, chance: random.Random) -> str | None:
    words = name.split()
    for types, others in ((_NAMED_AFTER_A_PLACE, _CITIES), (_NAMED_AFTER_A_PERSON, _SURNAMES)):
        if len(words) > 1 and (kind := next((word for word in words if word in types), None)):
            if kind != words[0]:
                return f"{chance.choice(others)} {kind}"
            return f"{kind} of {chance.choice(_CITIES)}" if words[1] == "of" else f"{kind} {chance.choice(others)}"
    if re.search(rf"\b[Tt]he {re.escape(name)}", sentence):
        return None  # a people, a body or a work: "the Romans", "the Royal Navy"
    if is_region(name):
        return None if re.search(r"\b(?:state|province)\b", question) else chance.choice(_COUNTRIES)
    if re.search(r"\b[Ww]here\b|\b(?:[Ww]hat|[Ww]hich) (?:city|town|village)\b", question):
        return chance.choice(_CITIES)
    if re.search(r"\b[Ww]hom?\b", question):
        return f"{chance.choice(_GIVEN_NAMES)} " * (len(words) > 1) + chance.choice(_SURNAMES)
    return None
