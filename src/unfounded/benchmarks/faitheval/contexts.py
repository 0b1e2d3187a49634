"""From a question and its source to FaithEval's contexts: untouched, unanswerable, inconsistent and counterfactual."""

import random
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from unfounded.benchmarks.context import Context
from unfounded.benchmarks.shared.drawing import Source
from unfounded.corpus import Section
from unfounded.languages import Language
from unfounded.writers import Question, Rejection
from unfounded.writers.source import read_source

Task = Literal["unanswerable", "inconsistent", "counterfactual", "control"]
TASKS: tuple[Task, ...] = get_args(Task)

_PASSAGE_CHARACTERS = 600
_SHORTEST_DISTRACTOR = 150
_SHORTEST_REMAINDER = 80
_SHORTEST_STEM = 5  # characters from which a name is also looked for inside longer words
_COUNTABLE = 12  # the most things that a passage is likely to list one by one
_BEARS_ON_THE_QUESTION = 0.6  # the share of its terms, the title's aside, from which a sentence might answer it
_SUBSTITUTES_TRIED = 8
_SEARCH_RESULTS = 30
_RANDOM_DOCUMENTS = 20


class Contexts(NamedTuple):
    """With distractors, each has as many passages as the others. `substitute` is the altered passage's answer."""

    texts: dict[Task, str]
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


def make_contexts(source: Source, question: Question, distractors: int, context: Context) -> Contexts | Rejection:
    language, title, chance = context.language, source.document.title, random.Random(source.seed)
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

    answers = [answer, _Answer([substitute], language)]
    noise = _distractors(source, question.text, answers, distractors + 1 if distractors else 0, context, chance)
    own = {
        "unanswerable": [remainder],
        "inconsistent": [original, altered],
        "counterfactual": [altered],
        "control": [original],
    }
    texts: dict[Task, str] = {}
    for task in TASKS:
        passages = [*(f"{title}\n{text}" for text in own[task]), *noise[len(own[task]) - 1 :]]
        texts[task] = "\n\n".join(chance.sample(passages, len(passages)))
    return Contexts(texts, substitute)


def _excerpt(source: Source, question: Question, answer: _Answer, language: Language) -> _Excerpt | Rejection:
    paragraphs = read_source(source.document, source.section, language).section_paragraphs
    sentences = [sentence.text for paragraph in paragraphs for sentence in language.text.sentences(paragraph)]
    asked = set(language.text.terms(question.text)) - set(language.text.terms(source.document.title))

    def bearing(sentence: str) -> float:
        return len(asked.intersection(language.text.terms(sentence))) / max(len(asked), 1)

    holders = [sentence for sentence in sentences if language.contexts.occurrences(question.gold[0], sentence)]
    if not holders:
        return Rejection(reason="answer_not_found")
    evidence = question.evidence if question.evidence and question.evidence in holders else max(holders, key=bearing)
    place = sentences.index(evidence)
    # What follows a small count tends to go through its members, which a reader could count.
    usable = sentences[: place + 1] if answer.is_small_count else sentences
    passage = _around(usable, place, language.lengths.characters(_PASSAGE_CHARACTERS))

    remainder = " ".join(each for each in passage if not answer.is_in(each) and bearing(each) < _BEARS_ON_THE_QUESTION)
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
    for old, other in ((gold, new), (rules.short_form(gold), rules.short_form(new))):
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
    source: Source, question: str, answers: Sequence[_Answer], count: int, context: Context, chance: random.Random
) -> list[str]:
    """Passages of other documents, which name neither the topic nor an answer. A small corpus may have too few."""
    language = context.language
    topic = read_source(source.document, source.section, language).topic
    names = _Answer([topic.name, topic.title, *topic.short_names], language)
    sizes = range(*map(language.lengths.characters, (_SHORTEST_DISTRACTOR, _PASSAGE_CHARACTERS)))
    found: dict[int, str] = {}
    candidates = _other_passages(question, context, chance)
    while len(found) < count and (candidate := next(candidates, None)):
        document_id, text = candidate
        if document_id == source.document.id or document_id in found:
            continue
        document = context.corpus.document(document_id)
        paragraphs = read_source(document, Section("", text), language).section_paragraphs
        prose = next(filter(language.questions.is_prose, paragraphs), "")
        if sentences := [sentence.text for sentence in language.text.sentences(prose)]:
            passage = f"{document.title}\n{' '.join(_around(sentences, 0, sizes.start))}"
            if len(passage) in sizes and not any(each.is_in(passage) for each in (names, *answers)):
                found[document_id] = passage
    return list(found.values())


def _other_passages(question: str, context: Context, chance: random.Random) -> Iterator[tuple[int, str]]:
    """What a retriever would bring for the question; then the openings of random documents."""
    corpus = context.corpus
    yield from ((passage.document_id, passage.text) for passage in corpus.search(question, _SEARCH_RESULTS))
    for document_id in chance.sample(range(len(corpus)), min(len(corpus), _RANDOM_DOCUMENTS)):
        yield from ((document_id, section.text) for section in corpus.document(document_id).sections[:1])
