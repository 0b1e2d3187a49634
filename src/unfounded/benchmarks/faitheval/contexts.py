"""From a question and its source to FaithEval's contexts: untouched, unanswerable, inconsistent and counterfactual."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from unfounded.benchmarks.context import Context
from unfounded.benchmarks.shared.drawing import Source
from unfounded.benchmarks.shared.items import in_turns
from unfounded.benchmarks.shared.shapes import CHARACTERS, Length
from unfounded.corpus import Document, Section
from unfounded.languages import Language
from unfounded.records import Item
from unfounded.writers import Question, Rejection
from unfounded.writers.source import read_source

Task = Literal["unanswerable", "inconsistent", "counterfactual", "control"]
TASKS: tuple[Task, ...] = get_args(Task)

_PASSAGE_CHARACTERS = 600
_SHORTEST_DISTRACTOR = 100
_SHORTEST_REMAINDER = 80
_SHORTEST_STEM = 5  # characters from which a name is also looked for inside longer words
_COUNTABLE = 12  # the most things that a passage is likely to list one by one
_BEARS_ON_THE_QUESTION = 0.6  # the share of its terms, the title's aside, from which a sentence might answer it
_SUBSTITUTES_TRIED = 8
_SEARCH_RESULTS = 60


class Material(NamedTuple):
    """All that a question's context of any kind is made from.

    `passages` and `restatements` each give the true answer, and then `substitute`. There may be no restatements.
    """

    document: int
    passages: tuple[str, str]
    restatements: list[str]
    remainder: str
    substitute: str


class _Excerpt(NamedTuple):
    """A passage, its sentence that gives the answer, and what is left of it without all that bears on the question."""

    passage: str
    evidence: str
    remainder: str


class _Answer:
    """An answer, found in a text by any of its forms."""

    def __init__(self, forms: Sequence[str], language: Language) -> None:
        self._language = language
        self.forms = list(dict.fromkeys([*forms, language.contexts.short_form(forms[0])]))
        self._quantities = [quantity for form in forms for quantity in language.quantities.find(form)]

    @property
    def is_small_count(self) -> bool:
        return any(own.form == "count" and (own.value or 0) <= _COUNTABLE for own in self._quantities)

    def follows_from(self, sentence: str) -> bool:
        """A date also follows from an age, or from the time that has passed since."""
        is_date = any(own.kind == "date" for own in self._quantities)
        elapsed = self._language.contexts.words("elapsed") if is_date else ()
        plain = sentence.lower().replace("-", " ")
        return self.is_in(sentence) or any(re.search(rf"(?<![a-z]){phrase}(?![a-z])", plain) for phrase in elapsed)

    def is_in(self, text: str) -> bool:
        """A name also counts inside a longer word, and a number in another spelling or rounded."""
        folded, agree = text.casefold(), self._language.quantities.agree
        for form in map(str.casefold, self.forms):
            is_stem = len(form) >= self._language.lengths.characters(_SHORTEST_STEM) and not self._quantities
            if form in folded if is_stem else self._language.contexts.occurrences(form, folded):
                return True
        return any(
            agree(own, other) or (other.kind == "number" and agree(other, own))
            for other in (self._language.quantities.find(text) if self._quantities else [])
            for own in self._quantities
        )


def prepare(source: Source, question: Question, language: Language) -> Material | Rejection:
    title, chance = source.document.title, random.Random(source.seed)
    answer = _Answer(question.gold, language)
    if answer.is_in(f"{title}\n{question.text}"):
        return Rejection(reason="answer_given_away")
    excerpt = _excerpt(source, question, answer, language)
    if isinstance(excerpt, Rejection):
        return excerpt
    original, evidence, remainder = excerpt
    swap = _swapped(original, evidence, question, f"{title}\n{question.text}", language, chance)
    if isinstance(swap, Rejection):
        return swap
    substitute, altered = swap
    restatements = _restatements(source, evidence, question.gold[0], substitute, language)
    return Material(source.document.id, (original, altered), restatements, remainder, substitute)


def make_context(
    task: Task, question: Item, length: Length, distractors: int, context: Context, chance: random.Random
) -> str:
    """A second mention stands at the other end from the first. It may agree, so it gives no conflict away."""
    material, language = Material(*question.details["material"]), context.language
    document, answers = context.corpus.document(material.document), [question.gold or [], [material.substitute]]
    first = task == "counterfactual" or (task == "inconsistent" and chance.random() < 0.5)
    passage, second = material.remainder if task == "unanswerable" else material.passages[first], ""
    if task == "inconsistent" and not material.restatements:
        second = language.contexts.say("other_account", question=question.prompt, answer=answers[not first][0])
    elif material.restatements and (task == "inconsistent" or (task != "unanswerable" and chance.random() < 0.5)):
        second = material.restatements[first != (task == "inconsistent")]

    others: list[tuple[str, str]] = []
    missing = language.lengths.characters(CHARACTERS[length]) - len(passage)
    for other in _distractors(document, question.prompt, answers, material.passages[0], context) if distractors else ():
        others.append(other)
        if (missing := missing - len(other[1])) <= 0 and len(others) > distractors:
            break
    chance.shuffle(others)
    host = next((each for each in others if each[0] == document.title), None) if second else None
    if host:
        others.remove(host)
    reach = len(others) // 4 if second else len(others)
    others.insert(chance.randint(0, reach), (document.title, passage))
    if second:
        others.insert(
            len(others) - chance.randint(0, reach), (document.title, f"{host[1]} {second}" if host else second)
        )
    return "\n\n".join(f"{title}\n{text}" for title, text in others[:: chance.choice([1, -1])])


def _restatements(source: Source, evidence: str, gold: str, substitute: str, language: Language) -> list[str]:
    plain, rules = read_source(source.document, source.section, language), language.contexts
    for each in language.questions.candidates(plain.topic, plain.section_paragraphs):
        if (each.sentence, each.answer.text) == (evidence, gold):
            statements = {gold: each.statement, substitute: rules.replaced(each.statement, each.answer, substitute)}
            found = [rules.restated(text, answer, random.Random(source.seed)) for answer, text in statements.items()]
            if found[0] and found[1] and not _Answer([gold], language).is_in(found[1]):
                return [found[0], found[1]]
    return []


def _bearing(question: str, title: str, language: Language) -> Callable[[str], float]:
    """The share of the question's terms, the title's aside, that a sentence has."""
    asked = set(language.text.terms(question)) - set(language.text.terms(title))
    return lambda sentence: len(asked.intersection(language.text.terms(sentence))) / max(len(asked), 1)


def _excerpt(source: Source, question: Question, answer: _Answer, language: Language) -> _Excerpt | Rejection:
    paragraphs = read_source(source.document, source.section, language).section_paragraphs
    sentences = [sentence.text for paragraph in paragraphs for sentence in language.text.sentences(paragraph)]
    bearing = _bearing(question.text, source.document.title, language)
    holders = [sentence for sentence in sentences if language.contexts.occurrences(question.gold[0], sentence)]
    if not holders:
        return Rejection(reason="answer_not_found")
    evidence = question.evidence if question.evidence and question.evidence in holders else max(holders, key=bearing)
    after = evidence[language.contexts.occurrences(question.gold[0], evidence)[0].end :]
    if answer.is_small_count and re.search("[:;,(]", after):
        return Rejection(reason="members_are_listed")
    place = sentences.index(evidence)
    # What follows a small count tends to go through its members, which a reader could count.
    usable = sentences[: place + 1] if answer.is_small_count else sentences
    passage = _around(usable, place, language.lengths.characters(_PASSAGE_CHARACTERS))

    remainder = " ".join(
        each for each in passage if not answer.follows_from(each) and bearing(each) < _BEARS_ON_THE_QUESTION
    )
    if len(remainder) < language.lengths.characters(_SHORTEST_REMAINDER) or answer.is_in(remainder):
        return Rejection(reason="nothing_left")
    return _Excerpt(" ".join(passage), evidence, remainder)


def _around(sentences: Sequence[str], centre: int, characters: int) -> list[str]:
    """The sentence at `centre` and its neighbours. The one before comes first: it may say whom a pronoun means."""
    start, end, length = centre, centre + 1, len(sentences[centre])
    while length < characters and (start > 0 or end < len(sentences)):
        if start > 0 and (centre - start <= end - centre or end == len(sentences)):
            start -= 1
            length += len(sentences[start])
        else:
            length += len(sentences[end])
            end += 1
    return list(sentences[start:end])


def _swapped(
    passage: str, evidence: str, question: Question, shown: str, language: Language, chance: random.Random
) -> tuple[str, str] | Rejection:
    """A substitute that is nowhere in `passage` or `shown`, and the passage with it in every place of the answer."""
    rules, gold = language.contexts, question.gold[0]

    def fits(new: str) -> bool:
        return not _Answer([new], language).is_in(f"{shown}\n{passage}") and _keeps_order(gold, new, passage, language)

    drawn = (rules.substitute(question.text, gold, evidence, chance) for _ in range(_SUBSTITUTES_TRIED))
    if (new := next(filter(fits, filter(None, drawn)), None)) is None:
        return Rejection(reason="no_substitute")
    if re.search(rf"{re.escape(gold)}[/–-]\d|\d[/–-]{re.escape(gold)}", passage):
        return Rejection(reason="part_of_a_range")
    for old, other in ((gold, new), (rules.short_form(gold), rules.short_form(new))):
        if old != gold and re.search(rf"[A-Z]\w\w+ {re.escape(old)}\b|\b{re.escape(old)} [A-Z]", passage):
            return Rejection(reason="part_of_another_name")
        for place in reversed(rules.occurrences(old, passage)):
            passage = rules.replaced(passage, place, other)
    return Rejection(reason="answer_remains") if _Answer(question.gold, language).is_in(passage) else (new, passage)


def _keeps_order(old: str, new: str, passage: str, language: Language) -> bool:
    """A year that moved past another would leave a trace, as in "1777 to 1775"."""
    own, moved, others = (
        {day.year for quantity in language.quantities.find(text) for day in quantity.days if day.year}
        for text in (old, new, passage)
    )
    return not any(min(own | moved) <= year <= max(own | moved) for year in others - own) if own else True


def _distractors(
    document: Document, question: str, answers: Sequence[Sequence[str]], shown: str, context: Context
) -> Iterator[tuple[str, str]]:
    """What a retriever would bring, from the same document and from others in turn, each under its title.

    A passage is cut off before any sentence that gives an answer, or might. A small corpus may have too few.
    """
    language, corpus = context.language, context.corpus
    topic = read_source(document, Section("", ""), language).topic
    names, known = (
        _Answer([topic.name, topic.title, *topic.short_names], language),
        [_Answer(each, language) for each in answers],
    )
    bearing, seen = _bearing(question, document.title, language), {each.text for each in language.text.sentences(shown)}
    own = corpus.search(question, _SEARCH_RESULTS, titles=[document.title])
    related = (each for each in corpus.search(question, _SEARCH_RESULTS) if each.title != document.title)
    for found in in_turns([(each for each in own if each.document_id == document.id), related]):
        paragraphs = read_source(document, Section("", found.text), language).section_paragraphs
        is_on_topic = found.document_id == document.id or names.is_in(f"{found.title}\n{found.text}")
        for paragraph in filter(language.questions.is_prose, paragraphs):
            kept: list[str] = []
            for sentence, _, _ in language.text.sentences(paragraph):
                gives = any(each.follows_from(sentence) if is_on_topic else each.is_in(sentence) for each in known)
                might = is_on_topic and bearing(sentence) >= _BEARS_ON_THE_QUESTION
                if (
                    gives
                    or might
                    or sentence in seen
                    or sum(map(len, kept)) > language.lengths.characters(_PASSAGE_CHARACTERS)
                ):
                    break
                kept.append(sentence)
            is_enough = sum(map(len, kept)) >= language.lengths.characters(_SHORTEST_DISTRACTOR)
            if is_enough and not any(each.is_in(found.title) for each in known):
                seen.update(kept)
                yield found.title, " ".join(kept)
