"""Where a response names a gold answer, in any of its forms."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from unfounded.languages.english.answers.reading import Reading, letters, with_plain_spaces
from unfounded.languages.english.answers.words import Word, answer_words, is_among, is_same
from unfounded.languages.english.lexicon import NAME_PARTICLES
from unfounded.languages.english.places import is_region
from unfounded.languages.rules.answers import MOST_MENTIONS, is_year_of

# What a gold answer adds to the answer itself: " (1988)", ", who built it"
_QUALIFIER = re.compile(r" ?\([^()]{0,200}\)|, (?:who|which|where) .*", re.DOTALL)
_EITHER = re.compile(r",? or ")
# Before a name, these make it another: "North " Korea is not Korea.
_OTHER_THING = re.compile(r"\b(?:North|South|East|West|New|Northern|Equatorial|[Aa]nti|[Vv]ice|[Nn]on)[ -]\Z")
_NAME_AFTER = re.compile(r" [A-Z]\w")
_REGION_AFTER = re.compile(r", ((?:[A-Z][\w.]{0,20} ?){1,3})")
# Capitalised words before a surname that are no given names.
_TITLE = re.compile(r"Mr|Mrs|Ms|Miss|Dr|Sir|Dame|Lord|Lady|King|Queen|President|General|Professor|Saint|St|Pope|By|The")
_ASKS_FOR_PERSON = re.compile(
    r"\b(?:who|whom|whose|(?:which|what) (?:\w+ ){0,2}(?:person|man|woman|author|writer|poet|actor|actress|singer|"
    r"painter|artist|composer|architect|engineer|scientist|president|minister|player|director|general|explorer))\b",
    re.IGNORECASE,
)
_ASKS_FOR_DAY = re.compile(r"\b(?:what|which|exact|full) (?:\w+ )?(?:date|day|month)\b", re.IGNORECASE)


class Gold(NamedTuple):
    """`needed` leaves out what the question gave away: to "Which river?", "Thames" is all of "River Thames"."""

    text: str
    words: list[Word]
    needed: list[Word]

    @property
    def kind(self) -> Literal["number", "date", "name", "phrase"]:
        words = self.needed or self.words
        if words and all(word.quantity for word in words) and words[0].quantity:
            return words[0].quantity.kind
        is_capitalised = all(self.text[word.start].isupper() or word.key in NAME_PARTICLES for word in words)
        return "name" if words and is_capitalised and not self.text.isupper() else "phrase"


class Mention(NamedTuple):
    gold: Gold
    start: int
    end: int


def read_golds(gold: Sequence[str], asked: list[Word]) -> list[Gold]:
    forms = []
    for answer in map(with_plain_spaces, map(html.unescape, gold)):
        plain = _QUALIFIER.sub("", answer).strip()
        choices = _EITHER.split(plain)
        forms += [plain, answer, *(choices if len(choices) == 2 and not plain.istitle() else ())]
    read = ((text, answer_words(text)) for text in dict.fromkeys(filter(None, forms)))
    return [Gold(text, words, [word for word in words if not is_among(word, asked)]) for text, words in read]


def find_mentions(question: str, golds: list[Gold], reading: Reading) -> list[Mention]:
    words, found = reading.words, []
    run_together = _RunTogether(reading.text)
    for gold in golds:
        places = [*_word_for_word(gold, words), *run_together.find(gold)]
        if gold.kind == "name":
            places += _by_town(gold, reading.text)
            places += _by_surname(gold, reading.text, words) if _ASKS_FOR_PERSON.search(question) else ()
        if gold.kind == "date" and not _ASKS_FOR_DAY.search(question):
            places += _by_year(gold, reading.fresh)
        for start, end in dict.fromkeys(places):
            other_thing = _OTHER_THING.search(reading.text, max(0, start - 12), start)
            if not other_thing or letters(other_thing[0]) in letters(gold.text):
                found.append(Mention(gold, start, end))
    return sorted(found, key=lambda mention: mention.start)[:MOST_MENTIONS]


def _word_for_word(gold: Gold, words: list[Word]) -> Iterator[tuple[int, int]]:
    """In any order, and with room for a middle name, or for a few words between the ends of a period."""
    wanted = gold.needed or gold.words
    room = 0 if len(wanted) < 2 else 4 if gold.kind == "date" else 1
    for first, word in enumerate(words):
        if any(is_same(other, word) for other in wanted):
            near, end = words[first : first + len(gold.words) + room], 0
            for other in wanted:
                if (given := next((given for given in near if is_same(other, given)), None)) is None:
                    break
                near.remove(given)
                end = max(end, given.end)
            else:
                yield word.start, end


class _RunTogether:
    """A text's letters alone, in which "Spider-Man" is "Spiderman" and "The Who" keeps its words."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts: dict[int, int] = {}
        self._ends: dict[int, int] = {}
        parts, length = [], 0
        for word in re.finditer(r"[^\W_]+", text):
            parts.append(word[0].casefold())
            self._starts[length] = word.start()
            length += len(parts[-1])
            self._ends[length] = word.end()
        self._letters = "".join(parts)

    def find(self, gold: Gold) -> Iterator[tuple[int, int]]:
        wanted = letters(gold.text)
        if not wanted or any(word.quantity for word in gold.words):
            return
        place = -1
        while (place := self._letters.find(wanted, place + 1)) >= 0:
            start, end = self._starts.get(place), self._ends.get(place + len(wanted))
            if start is not None and end is not None and self._can_be(gold, start, end):
                yield start, end

    def _can_be(self, gold: Gold, start: int, end: int) -> bool:
        if gold.words and len(letters(gold.text)) > 3:
            return True
        # "US" is not "us", and the novel "It" is not the first word of a sentence.
        is_set_off = self._text[start - 1 : start] in ('"', "“", "'", "‘") or not letters(self._text[end : end + 9])
        written = self._text[start:end]
        return is_set_off or (
            start > 0 and self._text[start - 2] not in ".!?" and written == gold.text != written.lower()
        )


def _by_town(gold: Gold, text: str) -> Iterator[tuple[int, int]]:
    """The name "Salem" is "Salem, Oregon", but "Salem, Massachusetts" is not."""
    town, *rest = gold.text.split(", ")
    if not rest or is_region(town) or not is_region(rest[-1]):
        return
    for match in re.finditer(rf"(?<!\w){re.escape(town)}(?!\w)", text):
        region = _REGION_AFTER.match(text, match.end())
        if not region or region[1].strip(" .") in rest or not is_region(region[1].strip()):
            yield match.span()


def _by_surname(gold: Gold, text: str, words: list[Word]) -> Iterator[tuple[int, int]]:
    """Both "Brunel" and "I. K. Brunel" are Isambard Kingdom Brunel, but "Marc Brunel" is not."""
    if len(gold.words) < 2 or gold.words[-1] not in gold.needed or re.search(r",| and | & |^[Tt]he ", gold.text):
        return
    given_names = re.findall(r"[^\W_]+", gold.text[: gold.words[-1].start].casefold())
    places = []
    for word in words:
        if word.key != gold.words[-1].key or not text[word.start].isupper() or _NAME_AFTER.match(text, word.end):
            continue
        before = _given_names_before(text, word.start)
        fits = [any(_can_stand_for(name, full) for full in given_names) for name in before]
        if before and not (fits[-1] if len(before[-1]) > 1 else any(fits)):
            return  # from here on the surname is the namesake's
        places.append((word.start, word.end))
    yield from places


def _given_names_before(text: str, start: int) -> list[str]:
    names: list[str] = []
    for written in reversed(re.findall(r"[^\W_]+\.?|[^\w\s]", text[max(0, start - 60) : start])):
        name = written.rstrip(".")
        if name in NAME_PARTICLES:
            continue
        if not name[:1].isupper() or _TITLE.fullmatch(name) or (name != written and len(name) > 1):
            break
        names.insert(0, name.casefold())
    return names


def _can_stand_for(name: str, full: str) -> bool:
    return full.startswith(name) or (len(full) == 1 and name.startswith(full))


def _by_year(gold: Gold, words: list[Word]) -> Iterator[tuple[int, int]]:
    """To a bare "When?", the year is an answer, unless the response also gives another day in it."""
    if len(gold.needed) != 1:
        return
    dates = [word for word in words if word.quantity and word.quantity.days][:MOST_MENTIONS]
    for word in dates:
        is_narrowed = any(is_year_of(other.quantity, word.quantity) and not is_same(other, word) for other in dates)
        if is_year_of(gold.needed[0].quantity, word.quantity) and not is_narrowed:
            yield word.start, word.end
