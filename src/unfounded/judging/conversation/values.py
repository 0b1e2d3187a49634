"""The ids, amounts and dates in a text, and those of the user's that a later correction replaced."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from unfounded.languages import Language
from unfounded.languages.rules.conversations import has
from unfounded.languages.rules.quantities import Quantity, QuantityRules

# An address, or capitals and digits together.
_ID = re.compile(
    r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[A-Za-z0-9-]+)+|(?<![A-Za-z0-9_-])(?=[A-Za-z_-]{1,20}\d)[A-Za-z0-9_-]{4,}",
    re.ASCII,
)
_NEXT_WORD = re.compile(r"[ -]?([^\W\d]*)")
_REMEMBERED = 30
_LONGEST_TURN = 2000
_NEW_WORDS = 1


class Value(NamedTuple):
    """An id has no `quantity`. Values of one `shape` could stand for each other. `noun` is what it counts."""

    text: str
    start: int
    shape: str
    quantity: Quantity | None = None
    noun: str = ""

    def is_among(self, others: Iterable["Value"]) -> bool:
        return any(map(self._is_same, others))

    def _is_same(self, other: "Value") -> bool:
        if self.quantity is None or other.quantity is None:
            return squeezed(self.text) == squeezed(other.text)
        ours, theirs = self.quantity, other.quantity
        if ours.value is not None and theirs.value is not None:
            return ours.value == theirs.value
        return QuantityRules.agree(ours, theirs) or QuantityRules.agree(theirs, ours)


class Correction(NamedTuple):
    """`is_recalled` if the user named the old value again without denying it, as in "from 15 to 20"."""

    old: Value
    new: Value
    is_recalled: bool


class Corrections:
    """What the user has taken back so far."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._said: deque[list[Value]] = deque(maxlen=_REMEMBERED)
        self._made: list[Correction] = []
        self._terms: set[str] = set()

    def add(self, words: str) -> None:
        words = words[-_LONGEST_TURN:]
        rules, values = self._language.conversations, values_in(words, self._language)[-_REMEMBERED:]
        self._made = [each for each in self._made[-_REMEMBERED:] if not each.old.is_among(values)]
        earlier = [value for turn in self._said for value in turn]
        for new in (each for each in values if not (each.is_among(earlier) or has(rules.addition, words))):
            if old := self._replaced_by(new, values):
                is_recalled = old.is_among(self._affirmed(words, values))
                if (old.is_among(values) and not is_recalled) or self._is_cued(new, words):
                    self._made.append(Correction(old, new, is_recalled))
        self._said.append(values)
        self._terms.update(self._language.text.terms(words))

    def ignored_by(self, values: Sequence[Value]) -> list[Correction]:
        """Those whose old value is among `values`, and whose new one is not."""
        return [each for each in self._made if each.old.is_among(values) and not each.new.is_among(values)]

    def _is_cued(self, new: Value, words: str) -> bool:
        """Whether a word of correction leads to it, or follows it, with no new subject in between."""
        cues = re.finditer(self._language.conversations.correction, words, re.IGNORECASE)
        gaps = (words[cue.end() : new.start] + words[new.start + len(new.text) : cue.start()] for cue in cues)
        return any(len(set(self._language.text.terms(gap)) - self._terms) <= _NEW_WORDS for gap in gaps)

    def _replaced_by(self, new: Value, beside: list[Value]) -> Value | None:
        turns = ([value for value in turn if value.shape == new.shape] for turn in reversed(self._said))
        # Rooms are not corrected to dogs.
        rivals = [value for turn in turns for value in turn if len({value.noun, new.noun} - {""}) < 2]

        def likeness(old: Value) -> tuple[bool, bool, float]:
            return old.is_among(beside), old.noun == new.noun != "", SequenceMatcher(None, old.text, new.text).ratio()

        return max(rivals, key=likeness, default=None)

    def _affirmed(self, words: str, values: list[Value]) -> list[Value]:
        found = self._language.text.words(words)
        denials = self._language.claims.denied([word.text for word in found])
        denied = [word for word, is_denied in zip(found, denials, strict=True) if is_denied]
        return [value for value in values if not any(word.start <= value.start < word.end for word in denied)]


def values_in(text: str, language: Language) -> list[Value]:
    ids = [Value(found[0], found.start(), "address" if "@" in found[0] else "id") for found in _ID.finditer(text)]
    rest = _ID.sub(lambda found: " " * len(found[0]), text)
    values = []
    for plain in language.quantities.find(rest):
        quantity = language.quantities.measured(plain, rest) if plain.form == "count" else plain
        written, after = text[quantity.start : quantity.end], _NEXT_WORD.match(text, quantity.end)
        is_long = quantity.form == "count" and written.isdecimal() and len(written) > 3
        shape = "id" if is_long else f"{quantity.form} {quantity.unit and quantity.unit.split()[0]}"
        is_counting = quantity.form == "count" and not (is_long or quantity.unit)
        noun = "".join(language.text.terms(after[1])) if after and is_counting else ""
        is_a_cue = after and has(language.conversations.correction, after[1])
        values.append(Value(written, quantity.start, shape, quantity, "" if is_a_cue else noun))
    return ids + values


def squeezed(text: str) -> str:
    """The form in which `A-1057` and `a 1057` meet."""
    return "".join(filter(str.isalnum, text)).casefold()
