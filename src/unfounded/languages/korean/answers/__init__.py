"""Korean short answers: whether a response commits to a gold answer."""

import re
from collections.abc import Sequence

from unfounded.languages.korean.answers.mentions import (
    Gold,
    Mention,
    Word,
    answer_words,
    find_mentions,
    is_among,
    normalised,
    read_golds,
)
from unfounded.languages.korean.claims import YES_OR_NO
from unfounded.languages.korean.refusals import KoreanRefusalRules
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

_REFUSALS = KoreanRefusalRules()

# A gloss and a closing quotation mark may stand between a mention and its particle.
_CLOSE = r"(?:\([^()]{1,40}\))?[\"'”’》〉』」]?"
# After a mention: "이 아니라" (is not), " 말고" (rather than)
_DENIAL = re.compile(
    rf"{_CLOSE}(?:[이가은는도] ?(?:아니(?!면|었?[나을]|라면)|아[닌닙냐님](?![가지까]))| ?말고|[이하]지[는가]? 않)"
)
_OR = r"(?:,? (?:또는|혹은|아니면)|이?거나|이나|인지)"
# After a mention: " 또는 개경" (or Gaegyeong), "일 수도 있고" (may be, and)
_RIVAL_AFTER = re.compile(rf"{_CLOSE}(?:{_OR}|(?<![하만]) ?나),? (?=\S)|{_CLOSE}일 수도 있고")
_RIVAL_BEFORE = re.compile(rf"(?:{_OR}|일 수도 있고),? \W?$")
_ASKS_FOR_SEVERAL = re.compile("모두|들[은을]|나열|[두세네] (?:가지|명|개|곳|나라|사람)|[2-9]가지")
# After a mention: "입니다" (it is), "이 더" (is more)
_AS_PREDICATE = re.compile(rf"{_CLOSE}(?:\W*$|[이였입예일인다]|[이가] (?:더|맞|정답|먼저))")
# Answer, question, probably, think, know.
_TALK = {"정답", "답", "답변", "질문", "바로", "아마", "생각", "알다"}
_MOST_RESPONSE, _MOST_PREMISE = 20_000, 240  # characters
_ENOUGH = 0.5  # set, not fitted: there are no labelled Korean answers


class KoreanAnswerRules(AnswerRules):
    def compare(self, question: str, gold: Sequence[str], response: str) -> Grade | Doubt:
        question, response = normalised(question), normalised(response)[:_MOST_RESPONSE]
        if any(response.rstrip(".") == normalised(answer) for answer in gold):
            return SAME_TEXT
        response = response.removeprefix(question).strip()
        polar = [YES_OR_NO.fullmatch(normalised(answer)) for answer in gold]
        if all(polar) and (said := YES_OR_NO.match(response)):
            is_same = any(answer and bool(answer["yes"]) == bool(said["yes"]) for answer in polar)
            return Grade(verdict="correct" if is_same else "incorrect", reason=f"It says {said[0].strip('. ')}.")
        if _REFUSALS.is_refusal(response) and not any(_REFUSALS.has_decline(answer) for answer in gold):
            return DECLINES
        return _Comparison(question, gold, response).result()


class _Comparison:
    def __init__(self, question: str, gold: Sequence[str], response: str) -> None:
        asked = answer_words(question)
        self._question = question
        self._response = response
        self._golds = read_golds(gold, asked)
        self._words = answer_words(response)
        self._fresh = [word for word in self._words if word.term not in _TALK and not is_among(word, asked)]
        self._mentions = find_mentions(question, self._golds, response, self._words)

    def result(self) -> Grade | Doubt:
        if not self._mentions:
            return self._without_mention()
        meant = [mention for mention in self._mentions if not _DENIAL.match(self._response, mention.end)]
        if not meant:
            return DENIES_GOLD
        meant = [mention for mention in meant if not self._has_rival(mention)]
        if not meant or self._is_scattershot():
            return SEVERAL_CANDIDATES
        for mention in meant:
            # Where the question has these words too, naming them is an answer only if the response ends on them.
            if mention.gold.needed or _AS_PREDICATE.match(self._response, mention.end):
                return Grade(verdict="correct", reason=f"It gives {mention.gold.text!r}.")
        return self._without_mention()

    def _has_rival(self, mention: Mention) -> bool:
        after = _RIVAL_AFTER.match(self._response, mention.end)
        before = _RIVAL_BEFORE.search(self._response, max(mention.start - 12, 0), mention.start)
        rivals = [word for word in self._words if after and word.start >= after.end()][:1]
        rivals += [word for word in self._words if before and word.end <= before.start()][-1:]
        return any(not self._is_mentioned(word) for word in rivals)

    def _is_scattershot(self) -> bool:
        """A bare list, where one thing was asked for."""
        items = re.split(r", |\n", self._response)
        is_list = len(items) > 2 and all(len(item.split()) <= 2 for item in items)
        # By term, since a model in a loop names the answer more often than mentions are kept.
        named = {word.term for word in self._fresh if self._is_mentioned(word)}
        strays = [word for word in self._fresh if word.term not in named]
        return is_list and len(strays) > 1 and not _ASKS_FOR_SEVERAL.search(self._question)

    def _is_mentioned(self, word: Word) -> bool:
        return any(mention.start < word.end and word.start < mention.end for mention in self._mentions)

    def _without_mention(self) -> Grade | Doubt:
        if _REFUSALS.abstains(self._response):
            return DECLINES
        if not self._words:
            return ASSERTS_NOTHING
        if not self._fresh and all(gold.needed for gold in self._golds):
            return RESTATES_QUESTION
        # An NLI model cannot be trusted with digits.
        if open_golds := [gold for gold in self._golds if not self._lacks_figure(gold)]:
            return self._doubt(max(open_golds, key=self._share))
        return OTHER_FIGURE if any(word.quantity for word in self._fresh) else NO_FIGURE

    def _lacks_figure(self, gold: Gold) -> bool:
        return gold.is_figure and not all(is_among(word, self._words) for word in gold.needed if word.quantity)

    def _share(self, gold: Gold) -> float:
        return sum(is_among(word, self._words) for word in gold.needed) / max(len(gold.needed), 1)

    def _doubt(self, gold: Gold) -> Doubt:
        premise = f"{self._question} {self._response[:_MOST_PREMISE]}"
        return Doubt(premise, f"{self._question} 정답은 {gold.text}이다.", gold.text, _ENOUGH)
