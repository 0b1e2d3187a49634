"""English short answers: whether a response commits to a gold answer."""

import re
from bisect import bisect
from collections.abc import Sequence

from unfounded.languages.english.answers import stance
from unfounded.languages.english.answers.mentions import Gold, Mention, find_mentions, read_golds
from unfounded.languages.english.answers.reading import Sentence, read_response, without_echo
from unfounded.languages.english.answers.words import Word, answer_words, is_among
from unfounded.languages.english.places import is_region
from unfounded.languages.english.refusals import EnglishRefusalRules
from unfounded.languages.patterns import any_of
from unfounded.languages.rules.answers import (
    ASSERTS_NOTHING,
    DECLINES,
    DENIES_GOLD,
    NO_FIGURE,
    OTHER_FIGURE,
    RESTATES_QUESTION,
    SAME_TEXT,
    SEVERAL_CANDIDATES,
    AnswerRules,
    Doubt,
)
from unfounded.records import Grade

_REFUSALS = EnglishRefusalRules()

_ASKS_FOR_SEVERAL = re.compile(
    any_of(
        r"\b(?:what|which|who) (?:are|were|have|do|(?:\w+ )?(?!is|was|does|has)\w+s)\b",  # "which two rivers"
        r"\b(?:list|name (?:the|some|all)|names|two|three|four|five|six|seven|all|cast|members|examples?)\b",
        r"^(?:\w+ )?\w{3,}s (?:of|to|and) ",  # "main causes of the war"
    ),
    re.IGNORECASE,
)
_DESCRIPTION = re.compile(r"\b(?:is|was|are|were|be) (?:an?|one of) ")
_ADVICE = re.compile(r"\b[Yy]our?\b")
# "Yes." or "No, it closed", but not: No one knows
_YES_OR_NO = re.compile(r"\W{0,4}(yes|no)(?:\W*$|\W{0,2}[,.!;:] | [-–—] )", re.IGNORECASE)
# "Mercury, Mars or Venus"
_OPTIONS = re.compile(r"\b(?:\w+(?:, \w+){0,6}),? or (?:the |an? )?\w+")
_CLAUSE_END = re.compile(r"[.;] |,? (?:and|but|while|before|after) ")
_WORDS_OF_ASKING = {word.key for word in answer_words("how many much long year date name called")}
_MOST_PREMISE = 360
_FEW_WORDS = 4
# The entailment above which an answer is correct, chosen by cross-validation. The model readily takes one unknown
# name for another, and doubts a paraphrase that leaves out a detail.
_ENOUGH_WITH_SHARED_WORDS, _ENOUGH_WITHOUT = 0.2, 0.9


class EnglishAnswerRules(AnswerRules):
    def compare(self, question: str, gold: Sequence[str], response: str) -> Grade | Doubt:
        if any(_bare(response) == _bare(answer) for answer in gold):
            return SAME_TEXT
        response = without_echo(question, response)
        if all(_bare(answer) in ("yes", "no") for answer in gold) and (said := _YES_OR_NO.match(response)):
            is_same = said[1].lower() in map(_bare, gold)
            return Grade(verdict="correct" if is_same else "incorrect", reason=f"It says {said[1].lower()}.")
        return _Comparison(question, gold, response).result()


def _bare(text: str) -> str:
    return text.casefold().strip(" .!\"'“”*") or text


class _Comparison:
    def __init__(self, question: str, gold: Sequence[str], response: str) -> None:
        self._question = question
        self._response = response
        self._asked = answer_words(question)
        self._topic = [word for word in self._asked if word.key not in _WORDS_OF_ASKING]
        self._asks_for_several = bool(_ASKS_FOR_SEVERAL.search(question))
        self._golds = read_golds(gold, self._asked)
        self._reading = read_response(question, self._asked, response)
        self._mentions = find_mentions(question, self._golds, self._reading)

    def result(self) -> Grade | Doubt:
        if self._is_refused():
            return DECLINES
        if not self._reading.words and not self._mentions:
            return ASSERTS_NOTHING
        return self._weigh_mentions() if self._mentions else self._without_mention()

    def _is_refused(self) -> bool:
        if not _REFUSALS.has_decline(self._response):
            return False
        if _REFUSALS.is_refusal(self._response):
            return True
        if any(mention.gold.needed for mention in self._mentions) or _REFUSALS.has_guess(self._response):
            return False
        # After "I don't know", background is no answer, but a wrong guess is one.
        return not any(self._is_attempt(sentence) for sentence in self._reading.sentences)

    def _is_attempt(self, sentence: Sentence) -> bool:
        kinds = {gold.kind for gold in self._golds}
        if kinds <= {"number", "date"}:
            return any(word.quantity for word in sentence.fresh)
        said = self._reading.quote(sentence)
        if _DESCRIPTION.search(said) and "phrase" not in kinds:
            return False
        is_short = 0 < len(sentence.words) <= _FEW_WORDS and not _ADVICE.search(said)
        return is_short or self._restates(sentence) or not _REFUSALS.abstains(self._response)

    def _weigh_mentions(self) -> Grade | Doubt:
        meant = [mention for mention in self._mentions if not self._is_denied(mention)]
        if not meant:
            return DENIES_GOLD
        meant = [mention for mention in meant if not self._has_rival(mention)]
        if not meant or self._is_scattershot():
            return SEVERAL_CANDIDATES
        meant = [mention for mention in meant if not self._is_in_passing(mention)]
        if not meant:
            return Grade(verdict="incorrect", reason="It gives another answer, and names the gold one in passing.")
        for mention in meant:
            if mention.gold.needed or not mention.gold.words or self._is_only_option(mention):
                return Grade(verdict="correct", reason=f"It gives {mention.gold.text!r}.")
        return self._doubt([mention.gold for mention in meant])  # the question has these words too

    def _is_denied(self, mention: Mention) -> bool:
        text = self._reading.text
        if stance.is_denied(text, mention.start, mention.end):
            return True
        negated = answer_words(stance.negated_of(text, mention.end))
        return any(is_among(word, self._asked) for word in negated) and not stance.is_negative(self._question)

    def _is_in_passing(self, mention: Mention) -> bool:
        """Whether another part of the response takes up the question's own words, and answers with something else."""
        first = self._reading.sentences[0]
        if mention.start < first.end:
            return mention.gold.kind == "date" and len(mention.gold.words) == 1 and self._dates_something_else(mention)
        own = next(sentence for sentence in self._reading.sentences if mention.start < sentence.end)
        others = [word for word in self._like(mention.gold, first.fresh) if not is_among(word, mention.gold.words)]
        is_plain_answer = bool(others) and len(first.fresh) <= len(others) + 1
        takes_up_question = bool(self._topic) and all(is_among(word, first.words) for word in self._topic)
        return takes_up_question and is_plain_answer and not self._restates(own) and not self._asks_for_several

    def _dates_something_else(self, mention: Mention) -> bool:
        """To "When did it close?", the 1988 of "It opened in 1988 and closed in 2001"."""
        text, first = self._reading.text, self._reading.sentences[0]
        cuts = [cut.start() for cut in _CLAUSE_END.finditer(text, 0, first.end)]
        cues = [word for word in first.words if text[word.start].islower() and is_among(word, self._topic)]
        asked_of = {bisect(cuts, word.start) for word in cues}
        dated = {bisect(cuts, word.start) for word in self._like(mention.gold, first.fresh)}
        return bisect(cuts, mention.start) not in asked_of and bool(asked_of & dated)

    def _is_only_option(self, mention: Mention) -> bool:
        """To "Mars or Venus?", a response that names Venus and not Mars."""
        options = [word for match in _OPTIONS.finditer(self._question) for word in answer_words(match[0])]
        others = [word for word in options if not is_among(word, mention.gold.words)]
        first = self._reading.sentences[0]
        return len(others) < len(options) and not any(is_among(word, first.words) for word in others)

    def _restates(self, sentence: Sentence) -> bool:
        return 2 * sum(is_among(word, sentence.words) for word in self._topic) > len(self._topic)

    def _like(self, gold: Gold, words: list[Word]) -> list[Word]:
        """Those of `words` that are the same sort of thing as `gold`."""
        if gold.kind == "name":
            return [word for word in words if not word.quantity and self._reading.text[word.start].isupper()]
        return [word for word in words if word.quantity and word.quantity.kind == gold.kind]

    def _has_rival(self, mention: Mention) -> bool:
        text = self._reading.text
        if stance.is_in_list_of_guesses(text, mention.start) and len(self._reading.items) > 1:
            return True
        places = stance.alternatives(text, mention.start, mention.end)
        rivals = [word for word in self._reading.words if any(word.start <= place < word.end for place in places)]
        rivals = [word for word in rivals if not any(other.start <= word.start < other.end for other in self._mentions)]
        # In prose, "humidity or moisture" says one thing twice, and so does "5%, or 0.05".
        if stance.is_undecided(text, mention.start) or (mention.gold.kind == "phrase" and self._is_bare()):
            return bool(rivals)
        own = next((word.quantity for word in self._reading.words if word.start == mention.start), None)
        return any(
            not (own and rival.quantity) or (own.form, own.unit) == (rival.quantity.form, rival.quantity.unit)
            for rival in self._like(mention.gold, rivals)
        )

    def _is_bare(self) -> bool:
        return len(self._reading.words) <= _FEW_WORDS and self._reading.fresh == self._reading.words

    def _is_scattershot(self) -> bool:
        """A bare list, where one thing was asked for and it is not an address."""
        items = self._reading.items
        if len(items) < 3 or self._asks_for_several:
            return False
        if not all(any(self._reading.text[m.start : m.end] in item for item in items) for m in self._mentions):
            return False
        if len(items) <= 4 and is_region(items[-1]) and not all(map(is_region, items[:3])):
            return False
        strays = [word for word in self._reading.fresh if not any(is_among(word, gold.words) for gold in self._golds)]
        return sum(any(is_among(word, strays) for word in answer_words(item)) for item in items) >= 2

    def _without_mention(self) -> Grade | Doubt:
        if not self._reading.fresh and all(gold.needed for gold in self._golds):
            return RESTATES_QUESTION
        # An NLI model cannot be trusted with digits.
        open_golds = [gold for gold in self._golds if not self._lacks_figure(gold)]
        if open_golds:
            return self._doubt(open_golds)
        return OTHER_FIGURE if any(word.quantity for word in self._reading.fresh) else NO_FIGURE

    def _lacks_figure(self, gold: Gold) -> bool:
        figures = [word for word in gold.needed if word.quantity]
        if gold.kind in ("number", "date"):
            return True
        is_mostly_figures = bool(figures) and len(gold.needed) <= 2 * len(figures) + 1
        return is_mostly_figures and _share(figures, self._reading.words) < 1

    def _doubt(self, golds: list[Gold]) -> Doubt:
        reading = self._reading
        words = reading.words
        gold = max(golds, key=lambda gold: _share(gold.needed, words))
        best = max(reading.sentences, key=lambda sentence: _share(gold.needed, sentence.words))
        chosen = [sentence for sentence in reading.sentences if sentence in (best, reading.sentences[0])]
        premise = " ".join(reading.quote(sentence)[:_MOST_PREMISE] for sentence in chosen)
        question = self._question.rstrip("?") + "?"
        enough = _ENOUGH_WITH_SHARED_WORDS if _share(gold.needed or gold.words, words) else _ENOUGH_WITHOUT
        return Doubt(f"{question} {premise}", f"{question} {gold.text}", gold.text, enough)


def _share(wanted: list[Word], words: list[Word]) -> float:
    return sum(is_among(word, words) for word in wanted) / max(1, len(wanted))
