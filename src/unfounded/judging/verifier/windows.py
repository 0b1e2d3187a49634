"""Lay an answer and its evidence out as windows that the encoder reads in one pass each.

A window is `[CLS] evidence, question [SEP] sentences of the answer [SEP]`. Nothing of the answer enters the evidence.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from unfounded.encoders.deberta import MAX_TOKENS
from unfounded.encoders.runtime import encodable
from unfounded.judging.source.index import Selection, SourceIndex
from unfounded.judging.steps.statement import Statement
from unfounded.languages import Language
from unfounded.languages.rules.quantities import Quantity

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# In tokens.
_MOST_ANSWER = 190
_MOST_QUESTION = 100
_WHOLE_SOURCE = 300  # a source up to this long is shown whole
_LEAST_EVIDENCE = 220  # of a longer one
_SPECIAL = 3

_QUESTION_CHARACTERS = 500
_NEEDED_UNITS = 3  # of each sentence's best
_ENDINGS = tuple(".!?:。！？")


class Token(NamedTuple):
    """`start` and `end` count from the start of its sentence. They are equal for one that the layout supplies."""

    id: int
    sentence: int
    start: int
    end: int


@dataclass(frozen=True)
class Window:
    """`units` are those of the source that `evidence` spells. `context` leads up to the first sentence."""

    evidence: list[int]
    question: list[int]
    context: list[int]
    tokens: list[Token]
    units: list[int]

    @property
    def premise(self) -> list[int]:
        return self.evidence + self.question

    @property
    def hypothesis(self) -> list[int]:
        return self.context + [token.id for token in self.tokens]


class Layout:
    """The windows of one answer, and for each of its sentences the units that bear on it."""

    def __init__(
        self, sentences: Sequence[Statement], source: SourceIndex, question: str, tokenizer: "Tokenizer"
    ) -> None:
        self.sentences, self.source, self.question = sentences, source, question[-_QUESTION_CHARACTERS:]
        self._tokenizer = tokenizer
        self._clock = _clock_of(" ".join(sentence.hypothesis for sentence in sentences), source.language)
        self._size = cache(lambda unit: len(self._spell([unit], has_leads=False)))
        asked = self._ids(self.question)[-_MOST_QUESTION:]
        self._asked = self._ids("Question:") + asked if asked else []
        self.selections = [self._select(place) for place in range(len(sentences))]
        is_short = sum(len(unit.reading) for unit in source.units) <= 6 * _WHOLE_SOURCE
        whole = list(range(len(source.units))) if is_short else []
        self._whole = whole if len(self._spell(whole)) <= _WHOLE_SOURCE else []
        self.windows = [self._window(tokens) for tokens in self._groups()]

    @property
    def shown(self) -> dict[int, list[int]]:
        """For each sentence, the units that its window has."""
        return {token.sentence: window.units for window in self.windows for token in window.tokens}

    @cached_property
    def question_selection(self) -> Selection:
        return self.source.select(self.question, 700)

    def _select(self, place: int) -> Selection:
        sentence = self.sentences[place]
        said = " ".join([sentence.hypothesis, *(column for _, column in sentence.columns)])
        leans = place > 0 and self.source.language.claims.leans_on_previous(sentence.hypothesis.strip())
        context = f"{self.question} {sentence.lead} {self.sentences[place - 1].hypothesis if leans else ''}"
        return self.source.select(said, min(max(150 + int(3.5 * len(said)), 700), 1200), context)

    def _groups(self) -> Iterator[list[Token]]:
        """Whole sentences, for as long as they and the evidence that they need fit. Windows come out about as long."""
        parts = [part for place in range(len(self.sentences)) for part in self._parts(place)]
        left = sum(map(len, parts))
        tokens: list[Token] = []
        needed: set[int] = set()
        for part in parts:
            own = set(self._whole or self.selections[part[0].sentence].quoted[:_NEEDED_UNITS])
            length = len(tokens) + len(part)
            is_full = length + sum(map(self._size, needed | own)) > MAX_TOKENS - _SPECIAL - len(self._asked)
            has_its_share = len(tokens) + len(part) / 2 > left / -(-left // _MOST_ANSWER)
            if tokens and (is_full or has_its_share or length > _MOST_ANSWER):
                yield tokens
                left, tokens, needed = left - len(tokens), [], set()
            tokens += part
            needed |= own
        if tokens:
            yield tokens

    def _parts(self, place: int) -> Iterator[list[Token]]:
        sentence = self.sentences[place]
        cells = sentence.columns or ((0, ""),)
        tokens: list[Token] = []
        for (start, column), (end, _) in zip(cells, [*cells[1:], (len(sentence.hypothesis), "")], strict=True):
            start = start if tokens else 0
            supplied = "; " * bool(tokens) + f"{column}:" * bool(column)
            tokens += [Token(each, place, start, start) for each in self._ids(supplied, is_joined=bool(tokens))]
            tokens += self._tokens(sentence.hypothesis, start, end, place)
        if not sentence.hypothesis.rstrip().endswith(_ENDINGS) or not tokens:
            end = len(sentence.hypothesis)
            tokens += [Token(each, place, end, end) for each in self._ids(".", is_joined=True)]
        return (tokens[start : start + _MOST_ANSWER] for start in range(0, len(tokens), _MOST_ANSWER))

    def _tokens(self, plain: str, start: int, end: int, place: int) -> Iterator[Token]:
        # Blanked markup would leave a space before punctuation, which the encoder has seldom seen.
        gaps = {
            at
            for gap in re.finditer(r"(?<!\s)\s++(?=[.,:;!?)]|$)|(?<=\s)\s++", plain[:end])
            for at in range(*gap.span())
        }
        kept = [at for at in range(start, end) if at not in gaps]
        text = encodable("".join(plain[at] for at in kept))
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        for each, (first, last) in zip(encoding.ids, encoding.offsets, strict=True):
            first = last - len(text[first:last].lstrip())
            edges = (kept[first], kept[last - 1] + 1) if first < last else (kept[min(first, len(kept) - 1)],) * 2
            yield Token(each, place, *edges)

    def _window(self, tokens: list[Token]) -> Window:
        places = list(dict.fromkeys(token.sentence for token in tokens))
        context = self._context(places[0])
        room = MAX_TOKENS - _SPECIAL - len(self._asked) - len(context) - len(tokens)
        units = self._whole or self._evidence(places, room)
        while len(evidence := self._spell(units)) > room and len(units) > 1:  # their headings take room too
            units = units[:-1] if units is not self._whole else self._evidence(places, room)
        return Window(evidence[:room], self._asked, context, tokens, sorted(units))

    def _context(self, first: int) -> list[int]:
        """What the first sentence of a later window may point back at."""
        if first == 0:
            return []
        sentence = self.sentences[first]
        leans = self.source.language.claims.leans_on_previous(sentence.hypothesis.strip())
        return self._ids(self.sentences[first - 1].hypothesis if leans else sentence.lead)[:32]

    def _evidence(self, places: list[int], room: int) -> list[int]:
        """Each sentence's best units in turn, and while there is little, the next best and the question's."""
        selections = [self.selections[place] for place in places]
        needed = _in_turn([selection.quoted[:_NEEDED_UNITS] for selection in selections])
        asked = self.question_selection.ranked if self.question else []
        helpful = _in_turn([asked, *(selection.ranked for selection in selections)])
        chosen: dict[int, None] = {}
        used = 0
        for units, limit in ((needed, room), (helpful, min(room, _LEAST_EVIDENCE))):
            for unit in units:
                if unit not in chosen and (used + self._size(unit) <= limit or not chosen):
                    chosen[unit] = None
                    used += self._size(unit)
        return list(chosen)

    def _spell(self, units: Sequence[int], *, has_leads: bool = True) -> list[int]:
        text = self.source.premise(units) if has_leads else self.source.units[units[0]].reading
        return self._ids(_respelled(text, self._clock, self.source.language))

    def _ids(self, text: str, *, is_joined: bool = False) -> list[int]:
        """`is_joined` if it goes on from a word with no space between."""
        ids: list[int] = self._tokenizer.encode(encodable("a" * is_joined + text), add_special_tokens=False).ids
        return ids[len(self._ids("a")) :] if is_joined else ids


def _in_turn(rankings: Sequence[Sequence[int]]) -> list[int]:
    return [unit for unit in chain(*zip_longest(*rankings)) if unit is not None]


def _clock_of(answer: str, language: Language) -> int | None:
    """12 or 24, if all of the answer's times that show their clock are on that one."""
    times = [
        answer[q.start : q.end] for q in language.quantities.find(answer) if q.form == "time" and len(q.numbers) == 1
    ]
    clocks = {12 if any(map(str.isalpha, time)) else 24 for time in times if not time.isalpha()}
    return min(clocks, default=None)


def _respelled(text: str, clock: int | None, language: Language) -> str:
    """With dates in words, and times on the answer's clock, since the encoder cannot convert them."""
    if not re.search(r"\d[-/]\d\d?[-/]\d" if clock is None else r"\d", text):
        return text
    rules = language.quantities
    found = rules.find(text)
    is_on_24 = _clock_of(text, language) == 24
    parts: list[str] = []
    done = 0
    for quantity in found:
        if spelling := _spelling(quantity, text[quantity.start : quantity.end], clock, is_on_24, language):
            joint = text[done : quantity.start]
            parts += [{"T": " at ", "-": " to ", "–": " to "}.get(joint, joint) if parts else joint, spelling]
            done = quantity.end
    return "".join(parts) + re.sub(r"^T(?=\d)", " at ", text[done:])


def _spelling(quantity: Quantity, written: str, clock: int | None, is_on_24: bool, language: Language) -> str | None:
    is_in_digits = not any(map(str.isalpha, written))
    if quantity.form == "day" and is_in_digits and len(quantity.days) == 1 and all(quantity.days[0]):
        try:
            return language.quantities.spell_day(date(*quantity.days[0]))  # type: ignore[arg-type]
        except ValueError:
            return None
    if quantity.form != "time":
        return None
    if clock == 12 and is_in_digits and (len(quantity.numbers) == 1 or is_on_24):
        hour = int(re.split(r"\D", written)[0])
        return language.quantities.spell_time(quantity.numbers[-1 if hour == 12 else 0])
    if clock == 24 and not is_in_digits and len(quantity.numbers) == 1:
        return "{:02}:{:02}".format(*divmod(quantity.numbers[0], 60))
    return None
