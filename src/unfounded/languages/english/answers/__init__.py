"""Where an English reply names a gold answer, in any of its forms."""

import html
import re
from collections.abc import Iterator

from unfounded.languages.english.answers.words import answer_words
from unfounded.languages.english.lexicon import NAME_PARTICLES
from unfounded.languages.english.places import is_region
from unfounded.languages.patterns import any_of
from unfounded.languages.rules.answers import MOST_MENTIONS, AnswerRules, Gold, Word, is_same, is_year_of
from unfounded.languages.rules.quantities import Quantity

# Text that was copied from a page has footnote marks stuck to its words, and loses spaces around emphasis.
_FOOTNOTE = re.compile(r"(?:(?<=[a-z]{3})|(?<=[”)]))[1-9¹²³⁴-⁹]{1,3}(?=[.,](?!\d)|$)")  # "in Paris12."
_MONTH_AND_DAY = r"(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}(?: \d\d?(?:st|nd|rd|th)?,)?"
# "in 19881." is 1988 with footnote 1.
_YEAR_WITH_MARK = re.compile(
    rf"((?:\bin|\bsince|\buntil|\d{{4}} to|{_MONTH_AND_DAY}) ?(?:1\d|20)\d\d)[1-9]{{1,2}}(?=\.(?!\d))"
)
_LOST_SPACE = re.compile(
    any_of(
        r"(?<=[a-z]{2})(?=\d)",  # "in1988"
        r"(?<=\d)(?=[a-z]{3})",  # "12episodes"
        r"(?<=[a-z]{2})(?=[A-Z][a-z])(?<![A-Z][a-z]{2})",  # "wasParis", but not MacDonald
    )
)
_ODD_SPACE = re.compile(r"(?<!\d)[\u00a0\u2009\u202f]|[\u00a0\u2009\u202f](?!\d{3}\b)")  # none that groups digits
# What a gold answer adds to the answer itself: " (1988)", ", who built it"
_QUALIFIER = re.compile(r" ?\([^()]{0,200}\)|, (?:who|which|where) .*", re.DOTALL)
_EITHER = re.compile(r",? or ")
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
_ASKS_IN = re.compile(r"\bin (?:\S{1,8} ){0,2}(thousand|million|billion)s\b", re.IGNORECASE)
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}


class EnglishAnswerRules(AnswerRules):
    def tidied(self, reply: str) -> str:
        return _LOST_SPACE.sub(" ", _FOOTNOTE.sub("", _YEAR_WITH_MARK.sub(r"\1", _ODD_SPACE.sub(" ", reply))))

    def words(self, text: str) -> list[Word]:
        return answer_words(text)

    def forms(self, answer: str) -> list[str]:
        answer = _ODD_SPACE.sub(" ", html.unescape(answer))
        plain = _QUALIFIER.sub("", answer).strip()
        choices = _EITHER.split(plain)
        return [plain, answer, *(choices if len(choices) == 2 and not plain.istitle() else ())]

    def mentions(self, gold: Gold, reply: str, words: list[Word], question: str) -> list[tuple[int, int]]:
        places = [*_word_for_word(gold, words), *_run_together(gold, reply)]
        if _is_name(gold):
            places += [*_by_town(gold, reply), *_by_initials(gold, reply)]
            places += _by_surname(gold, reply, words) if _ASKS_FOR_PERSON.search(question) else ()
        if gold.figure == "date" and not _ASKS_FOR_DAY.search(question):
            places += _by_year(gold, words)
        if gold.figure and (scale := _ASKS_IN.search(question)):
            places += _word_for_word(_scaled(gold, _SCALES[scale[1].lower()]), words)
        return places


def _is_name(gold: Gold) -> bool:
    words = gold.needed or gold.words
    is_capitalised = all(gold.text[word.start].isupper() or word.key in NAME_PARTICLES for word in words)
    return bool(words) and is_capitalised and not gold.figure and not gold.text.isupper()


def _scaled(gold: Gold, scale: int) -> Gold:
    """To "How much, in millions?", the gold answer 382 is 382 million."""
    figures = ((word, word.quantity) for word in gold.needed if word.quantity)
    needed = [
        word._replace(quantity=Quantity(0, 0, "count", figure.value * scale, figure.step * scale))
        for word, figure in figures
        if figure.value is not None
    ]
    return gold._replace(needed=needed)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _word_for_word(gold: Gold, words: list[Word]) -> Iterator[tuple[int, int]]:
    """In any order, and with room for a middle name, or for a few words between the ends of a period."""
    wanted = gold.needed or gold.words
    room = 0 if len(wanted) < 2 else 4 if gold.figure == "date" else 1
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


def _run_together(gold: Gold, text: str) -> Iterator[tuple[int, int]]:
    """By its letters alone, in which "Spider-Man" is "Spiderman" and "The Who" keeps its words."""
    wanted = _letters(gold.text)
    if not wanted or wanted not in _letters(text) or any(word.quantity for word in gold.words):
        return
    spelled = r"[\W_]{0,3}".join(filter(str.isalnum, gold.text))
    for match in re.finditer(rf"(?<![^\W_]){spelled}(?![^\W_])", text, re.IGNORECASE):
        start, end = match.span()
        # "US" is not "us", and the novel "It" is not the first word of a sentence.
        is_set_off = text[start - 1 : start] in ('"', "“", "'", "‘") or not _letters(text[end : end + 9])
        is_inside = start > 0 and text[start - 2] not in ".!?" and match[0] == gold.text != gold.text.lower()
        if (gold.words and len(wanted) > 3) or is_set_off or is_inside:
            yield start, end


def _by_town(gold: Gold, text: str) -> Iterator[tuple[int, int]]:
    """The name "Salem" is "Salem, Oregon", but "Salem, Massachusetts" is not."""
    town, *rest = gold.text.split(", ")
    if not rest or is_region(town) or not is_region(rest[-1]):
        return
    for match in re.finditer(rf"(?<!\w){re.escape(town)}(?!\w)", text):
        region = _REGION_AFTER.match(text, match.end())
        if not region or region[1].strip(" .") in rest or not is_region(region[1].strip()):
            yield match.span()


def _by_initials(gold: Gold, text: str) -> Iterator[tuple[int, int]]:
    if len(gold.words) > 2:
        initials = "".join(gold.text[word.start] for word in gold.words)
        yield from (match.span() for match in re.finditer(rf"\b{re.escape(initials)}\b", text))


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
