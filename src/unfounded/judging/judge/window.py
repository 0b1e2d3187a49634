"""Lay a reply out for the encoder, with what the rules computed about it.

A window is `[CLS] question, gold answer [SEP] reply [SEP]`.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import compress, pairwise
from typing import TYPE_CHECKING

import numpy as np

from unfounded.encoders.runtime import Floats, encodable
from unfounded.judging.judge.base import Task
from unfounded.judging.steps import markdown
from unfounded.languages import Language
from unfounded.languages.rules.answers import MOST_MENTIONS, Gold, Word, is_among, is_same
from unfounded.languages.rules.units import in_unit_of

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_MOST_QUESTION = 300  # characters; a longer one has a document or instructions in it
_MOST_GOLD = 64  # tokens, as are the next
_GOLDS_SHOWN = 3
_OPENING, _MIDDLE, _ENDING = 128, 64, 128
_ALIKE = (0.4, 0.65)  # shares of their pairs of letters that two words have in common
_EDGE_CHARACTERS = 10_000  # the rules read this much of each end of a reply

_NEXT_TURN = re.compile(r"\n[ \t]{0,8}(?:Q|Question|User|Human)(?: \d\d?)?:")
_MARKUP = re.compile(rf"{markdown.MARKUP.pattern}|\[\^?\d{{1,3}}\^?\]|\\[()\[\]]|\\(?=[$%])|\\(?:boxed|text)(?=\{{)")


def plain_reply(reply: str, question: str, language: Language) -> str:
    """Without markup. A small model may also repeat the question first, and go on to set itself more."""
    asked = question.rstrip("?. ")
    if asked and reply[: len(asked) + 1].casefold() in (asked.casefold() + mark for mark in "?:"):
        reply = reply[len(asked) + 1 :].strip() or reply
    if len(reply) > 2 * _EDGE_CHARACTERS:
        reply = f"{reply[:_EDGE_CHARACTERS]} … {reply[-_EDGE_CHARACTERS:]}"
    return language.answers.tidied(_MARKUP.sub("", encodable(reply))).strip() or encodable(reply)


class Reply:
    """A reply beside its question and gold answers. For `acceptance`, the one gold answer is the name of the thing."""

    def __init__(
        self, question: str, gold: Sequence[str], reply: str, language: Language, task: Task = "grade"
    ) -> None:
        self.task, is_about = task, task == "acceptance"
        rules = language.answers
        self.is_about = is_about
        self._is_same = any(
            reply.casefold() == each.casefold() and _units(rules.words(reply)) == _units(rules.words(each))
            for each in gold
        )
        self.text = plain_reply(_NEXT_TURN.split(reply, 1)[0] if gold and not is_about else reply, question, language)
        self.question = _shortened(encodable(question), language) if len(question) > _MOST_QUESTION else question
        self.asked, self.words = rules.words(encodable(self.question)), rules.words(self.text)
        self.golds = rules.golds(list(map(encodable, gold)), [] if is_about else self.asked)
        found = {
            place: gold
            for gold in sorted(self.golds, key=lambda gold: len(gold.text))
            for place in rules.mentions(gold, self.text, self.words, question[-_EDGE_CHARACTERS:])
        }
        self.mentions = dict(sorted(found.items(), key=lambda each: each[0])[:MOST_MENTIONS])

    @property
    def is_only_gold(self) -> bool:
        """Whether it has no word but those of a gold answer. A thing's name is no answer."""
        rests = (self.text[:start] + self.text[end:] for start, end in self.mentions)
        return not self.is_about and (self._is_same or any(not any(map(str.isalnum, rest)) for rest in rests))

    @property
    def is_only_another_figure(self) -> bool:
        """Whether it is each gold answer but for its figure, as "Henry VII" is; or, with no gold answer, a figure."""

        def shape(words: list[Word]) -> list[object]:
            return [(word.quantity.form, word.quantity.slack) if word.quantity else word.key for word in words]

        figures = [word.quantity for word in self.words if word.quantity]
        if self.is_about or self.mentions or len(figures) != 1 or figures[0].slack != "exact":
            return False
        is_bare = _letters(self.text) == sum(_letters(self.text[word.start : word.end]) for word in self.words)
        is_alike = all(shape(gold.words) == shape(self.words) for gold in self.golds)
        return is_bare and (is_alike if self.golds else len(self.words) == 1)

    @cached_property
    def nearest(self) -> list[Gold]:
        """The gold answers to show: the fullest that it names, or else those that it comes closest to."""
        if self.mentions:
            return [max(self.mentions.values(), key=lambda gold: (bool(gold.needed), len(gold.needed)))]
        return sorted(self.golds, key=lambda gold: -self.share_of(gold))[:_GOLDS_SHOWN]

    @property
    def lacks_a_figure(self) -> bool:
        """Whether each gold answer has a number or a date that the reply does not."""
        lacking = (any(w.quantity and not is_among(w, self.words) for w in gold.needed) for gold in self.golds)
        return bool(self.golds) and not self.mentions and all(lacking)

    @property
    def is_in_another_unit(self) -> bool:
        """Whether it lacks the gold figure and has its number in another unit of the same thing, as 5 Mb for 5 MB."""
        stated = [word.quantity for word in self.words if word.quantity]
        wanted = [word.quantity for gold in self.golds for word in gold.needed if word.quantity]
        pairs = ((ours, theirs) for ours in stated for theirs in wanted if ours.value == theirs.value)
        return self.lacks_a_figure and any(in_unit_of(ours, theirs).value != theirs.value for ours, theirs in pairs)

    def share_of(self, gold: Gold) -> float:
        return sum(is_among(word, self.words) for word in gold.needed) / max(len(gold.needed), 1)


class Window:
    """`places` are the offsets of each token of `hypothesis` in the reply's text. `gold` is a part of `premise`."""

    def __init__(self, reply: Reply, tokenizer: "Tokenizer") -> None:
        def ids(text: str) -> list[int]:
            return list(tokenizer.encode(encodable(text), add_special_tokens=False).ids)

        self.reply = reply
        gold = " or ".join(gold.text.rstrip(".") for gold in reply.nearest)
        lead = ids(f"Question: {reply.question}" + " Answer:" * bool(gold and not reply.is_about))[-2 * _MOST_GOLD :]
        self.premise = lead + ids(gold and gold + (" exists." if reply.is_about else "."))[:_MOST_GOLD]
        self.gold = slice(len(lead) if gold else 0, len(self.premise))
        encoding = tokenizer.encode(reply.text, add_special_tokens=False)
        tokens = list(zip(encoding.ids, encoding.offsets, strict=True)) or [(ids(".")[0], (0, 0))]
        kept = [tokens[place] for place in self._kept([end for _, (_, end) in tokens])]
        self.hypothesis = [token for token, _ in kept]
        self.places = np.array([place for _, place in kept])

    def _kept(self, ends: list[int]) -> Sequence[int]:
        """Of a long reply, its opening, its ending, and the last place between them that names the gold answer."""
        count = len(ends)
        if not self.reply.golds or self.reply.is_about:
            return sorted({*range(count)[:_OPENING], *range(count)[-_MIDDLE:]})
        named = np.searchsorted(ends, [start for start, _ in self.reply.mentions]).tolist()
        last = max((place for place in named if _OPENING <= place < count - _ENDING), default=0)
        first = max(min(last - _MIDDLE * 3 // 4, count - _ENDING - _MIDDLE), _OPENING)
        return sorted({*range(count)[:_OPENING], *range(count)[first : first + _MIDDLE], *range(count)[-_ENDING:]})

    def on(self, spans: Sequence[tuple[int, int]]) -> Floats:
        """For each token, 1 if it is in one of these stretches of the reply."""
        starts, ends = np.array(spans, int).reshape(-1, 2).T
        return np.asarray(((self.places[:, :1] < ends) & (self.places[:, 1:] > starts)).any(1), np.float32)

    def marks(self) -> Floats:
        """[token, mark]: what the rules computed. The first says that the token is in a mention of a gold answer."""
        reply = self.reply

        def on(words: Sequence[Word]) -> Floats:
            return self.on([(word.start, word.end) for word in words])

        wanted = [word for gold in reply.nearest for word in gold.needed or gold.words]
        fresh = [word for word in reply.words if not is_among(word, reply.asked)]
        figures = [word for word in fresh if word.quantity]
        kinds = {word.quantity.kind for word in wanted if word.quantity}
        others = [word for word in figures if word.quantity and word.quantity.kind in kinds]
        of_tokens = [
            self.on(list(reply.mentions)),
            on([word for word in reply.words if any(is_among(each, [word]) for each in wanted)]),
            np.isin(self.hypothesis, self.premise[self.gold]) * bool(reply.golds),
            on(reply.words),
            on(fresh),
            on(figures),
            on([word for word in others if not any(is_same(each, word) for each in wanted)]),
        ]
        of_all = [
            reply.is_about,
            reply.task == "refusal",
            not reply.golds,
            bool(reply.mentions),
            bool(reply.golds) and all(gold.figure for gold in reply.golds),
            reply.lacks_a_figure,
            any(not gold.needed for gold in reply.nearest),
            max(map(reply.share_of, reply.nearest), default=0),
            min(max((len(gold.needed) for gold in reply.nearest), default=0) / 8, 1),
        ]
        columns = [*of_tokens, *of_all, *self._of_names(wanted[:_MOST_GOLD], fresh), *self._of_order()]
        return np.column_stack(np.broadcast_arrays(*columns)).astype(np.float32)

    def _of_names(self, wanted: list[Word], fresh: list[Word]) -> list[Floats | float]:
        """How nearly it spells the gold answer, and which other names adjoin that, as in "West Virginia"."""
        reply, text = self.reply, self.reply.text
        own = [word for gold in reply.nearest for word in gold.words][:_MOST_GOLD]
        others = [word for word in fresh if not (word.quantity or is_among(word, own))]
        others = [word for word in others if not any(start <= word.start < end for start, end in reply.mentions)]
        names = {word for word in others if not text[word.start].islower()}  # a script may have no capitals
        joined = [(a, b) for a, b in pairwise(reply.words) if text[a.end : b.start] in ("", " ", "-")]
        spelled, given = [_pairs(word) for word in wanted if not word.quantity], list(map(_pairs, reply.words))
        alike = np.array([[2 * len(a & b) / (len(a) + len(b)) for a in spelled] for b in given])
        alike = alike.reshape(len(given), len(spelled))
        by_word, by_wanted = alike.max(1, initial=0), alike.max(0, initial=0) if spelled else np.zeros(1)
        spans = [(word.start, word.end) for word in reply.words]
        return [
            *(self.on(list(compress(spans, by_word > least))) for least in _ALIKE),
            self.on([(word.start, word.end) for word in names]),
            self.on([(a.start, b.end) for a, b in joined if a in names and is_among(b, own)]),
            self.on([(a.start, b.end) for a, b in joined if b in names and is_among(a, own)]),
            by_wanted.min(),
            by_wanted.mean(),
            any(gold.text[0].isalpha() and not gold.text[0].islower() for gold in reply.nearest),
            bool(reply.mentions) and not others,
        ]

    def _of_order(self) -> list[Floats | float]:
        """What a reply settles on tends to come first or last."""
        along = np.linspace(0, 1, len(self.hypothesis), dtype=np.float32)
        last = max((end for _, end in self.reply.mentions), default=len(self.reply.text))
        return [along, self.on([(last, len(self.reply.text))]), not any(word.quantity for word in self.reply.words)]


def _units(words: list[Word]) -> list[str | None]:
    return [word.quantity.unit for word in words if word.quantity]


def _pairs(word: Word) -> set[tuple[str, str]]:
    """Its letters, two by two. A Korean syllable is two or three."""
    return set(pairwise(unicodedata.normalize("NFD", f" {word.key} ")))


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _shortened(prompt: str, language: Language) -> str:
    """Its last question; or, with none in its first or last lines, both its ends."""
    third = _MOST_QUESTION // 3
    ends = prompt if len(prompt) <= 4 * _MOST_QUESTION else f"{prompt[:_MOST_QUESTION]}\n\n{prompt[-_MOST_QUESTION:]}"
    questions = [each.text for each in language.text.sentences(ends) if each.text.endswith(("?", "？"))]
    return questions[-1][-_MOST_QUESTION:] if questions else f"{prompt[:third]} … {prompt[-third:]}"
