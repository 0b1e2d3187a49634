"""English short answers: where a response names a gold answer, and whether it means it."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unfounded.languages.answers import AnswerRules, Doubt
from unfounded.languages.english import answer_stance as stance
from unfounded.languages.english.answer_reading import Reading, Sentence, is_among, letters, read_response, without_echo
from unfounded.languages.english.answer_words import Word, answer_words, is_vaguer, same
from unfounded.languages.english.refusals import EnglishRefusalRules
from unfounded.records import Grade

_REFUSALS = EnglishRefusalRules()

_QUALIFIER = re.compile(r" ?\([^()]{0,80}\)")
_OTHER_THING = re.compile(r"\b(?:North|South|East|West|New|Northern|Equatorial|[Aa]nti|[Vv]ice|[Nn]on)[ -]\Z")
_ASKS_FOR_DAY = re.compile(r"\b(?:what|which|exact|full) (?:\w+ )?(?:date|day|month)\b", re.IGNORECASE)
_MOST_PREMISE = 360


class _Gold(NamedTuple):
    """`needed` leaves out what the question gave away: to "Which river?", "Thames" is all of "River Thames"."""

    text: str
    words: list[Word]
    needed: list[Word]


class _Mention(NamedTuple):
    gold: _Gold
    sentence: Sentence
    start: int
    end: int


class EnglishAnswerRules(AnswerRules):
    def compare(self, question: str, gold: Sequence[str], response: str) -> Grade | list[Doubt]:
        if any(_bare(response) == _bare(answer) for answer in gold):
            return Grade(verdict="correct", reason="It is the gold answer.")
        response = without_echo(question, response)
        asked = answer_words(question)
        reading = read_response(question, asked, response)
        golds = list(_golds(gold, asked))
        mentions = [mention for sentence in reading.sentences for mention in _mentions(golds, reading, sentence)]
        if _REFUSALS.is_refusal(response) or (_REFUSALS.abstains(response) and not mentions):
            return Grade(verdict="refused", reason="It declines to answer.")
        if not reading.sentences:
            return Grade(verdict="unverifiable", reason="It asserts nothing.")
        if mentions:
            return _weigh(question, reading, mentions)
        return _without_mention(question, reading, golds)


def _bare(text: str) -> str:
    return text.casefold().strip(" .!\"'“”*")


def _golds(gold: Sequence[str], asked: list[Word]) -> Iterator[_Gold]:
    forms = (form.strip() for answer in map(html.unescape, gold) for form in (_QUALIFIER.sub("", answer), answer))
    for text in dict.fromkeys(filter(None, forms)):
        words = answer_words(text)
        yield _Gold(text, words, [word for word in words if not is_among(word, asked)])


def _mentions(golds: list[_Gold], reading: Reading, sentence: Sentence) -> Iterator[_Mention]:
    for gold in golds:
        for start, end in _places(gold, reading, sentence):
            other_thing = _OTHER_THING.search(reading.text, max(0, start - 12), start)
            if not other_thing or letters(other_thing[0]) in letters(gold.text):
                yield _Mention(gold, sentence, start, end)


def _places(gold: _Gold, reading: Reading, sentence: Sentence) -> Iterator[tuple[int, int]]:
    if not gold.words:  # "The Who", "It", "?"
        pattern = re.compile(rf"(?<!\w){re.escape(gold.text)}(?!\w)")
        yield from (match.span() for match in pattern.finditer(reading.text, sentence.start, sentence.end))
        return
    wanted = gold.needed or gold.words
    joined = letters(gold.text) if not any(word.quantity for word in gold.words) else ""
    words = sentence.words
    for first, word in enumerate(words):
        if any(same(other, word) for other in wanted):
            # In any order, and with room for a middle name.
            near = words[first : first + len(gold.words) + (len(wanted) > 1)]
            found = [next((given for given in near if same(other, given)), None) for other in wanted]
            if all(found):
                yield word.start, max(given.end for given in found if given)
                continue
        if len(joined) > 2 and word.key[:1] == joined[:1]:  # Spider-Man and Spiderman
            ends = (last.end for last in words[first : first + 4])
            yield from ((word.start, end) for end in ends if letters(reading.text[word.start : end]) == joined)


def _weigh(question: str, reading: Reading, mentions: list[_Mention]) -> Grade | list[Doubt]:
    text = reading.text
    meant = [mention for mention in mentions if not stance.is_denied(text, mention.start, mention.end)]
    if not meant:
        return Grade(verdict="incorrect", reason="It names the gold answer only to deny it.")
    meant = [mention for mention in meant if not _has_rival(reading, mention, mentions)]
    if not meant:
        return Grade(verdict="incorrect", reason="It offers several candidates.")
    for mention in meant:
        if mention.gold.needed or not mention.gold.words:
            return Grade(verdict="correct", reason=f"It gives {mention.gold.text!r}.")
    return _doubts(question, reading, [mention.gold for mention in mentions])


def _has_rival(reading: Reading, mention: _Mention, mentions: list[_Mention]) -> bool:
    places = stance.alternatives(reading.text, mention.start, mention.end)
    return any(not any(other.start <= place < other.end for other in mentions) for place in places)


def _without_mention(question: str, reading: Reading, golds: list[_Gold]) -> Grade | list[Doubt]:
    return _doubts(question, reading, golds)


def _doubts(question: str, reading: Reading, golds: list[_Gold]) -> list[Doubt]:
    def overlap(gold: _Gold, words: list[Word]) -> float:
        return sum(any(same(word, given) for given in words) for word in gold.needed) / max(1, len(gold.needed))

    everything = [word for sentence in reading.sentences for word in sentence.words]
    gold = max(golds, key=lambda gold: overlap(gold, everything))
    best = max(reading.sentences, key=lambda sentence: overlap(gold, sentence.words))
    chosen = [sentence for sentence in reading.sentences if sentence is best or sentence is reading.sentences[0]]
    premise = " ".join(reading.quote(sentence)[:_MOST_PREMISE] for sentence in chosen)
    question = question.rstrip("?") + "?"
    return [Doubt(f"{question} {premise}", f"{question} {gold.text}", gold.text, overlap(gold, everything))]
