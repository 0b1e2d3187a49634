"""What a reply is checked against: the passages before it that still stand, and the user's words that bear on it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from unfounded.judging.conversation.layout import Conversation, Step, fields_of, parsed
from unfounded.judging.conversation.values import Corrections, values_in
from unfounded.judging.steps import excerpts, markdown
from unfounded.judging.steps.excerpts import Excerpt
from unfounded.records import CheckResult, Claim, Row

_QUESTION_CHARACTERS = 400  # the local detector reads no more
_EARLIER_CHARACTERS = 1_000  # of the assistant's own replies
_LEAST_ROOM = 30_000  # characters of evidence for a reply
_TIMES_READ = 4  # all replies together get this many times the evidence, which keeps the cost linear
_PART_CHARACTERS = 4_000
_MOST_HOLDERS = 50
# With no passage at all a detector supports nothing, not even what the user said of themselves.
_NO_SYSTEM_TEXT = "You are a helpful assistant."


class Reply(NamedTuple):
    """`shown` says where each of the row's passages lies in the conversation's."""

    row: Row
    shown: list[Excerpt]

    def placed(self, result: CheckResult) -> list[Claim]:
        """The claims, with their evidence in the conversation's passages. That from a corpus has a title, and stays."""
        return [claim.model_copy(update={"evidence": list(self._evidence(claim))}) for claim in result.claims]

    def _evidence(self, claim: Claim) -> Iterator[Any]:
        for quote in claim.evidence:
            if quote.title is not None:
                yield quote
            elif quote.passage < len(self.shown):
                passage, start, *_ = self.shown[quote.passage]
                yield quote.model_copy(
                    update={"passage": passage, "start": start + quote.start, "end": start + quote.end}
                )


class Shelf:
    """Texts in the order in which they came. Choosing among them takes no longer for there being more."""

    def __init__(self, terms: Callable[[str], list[str]]) -> None:
        self._terms = terms
        self.texts: list[str] = []
        self._size = self._indexed = 0
        self._holders: dict[str, list[int]] = defaultdict(list)

    def add(self, text: str) -> None:
        self.texts.append(text)
        self._size += len(text) + 1

    def fits(self, room: int) -> bool:
        return self._size <= room

    def chosen(self, said: str, room: int) -> list[int]:
        """The latest for half of the room, then those that share most with what is `said`, then the next latest."""
        count = len(self.texts)
        if self.fits(room):
            return list(range(count))
        for number in range(self._indexed, count):
            for term in set(self._terms(self.texts[number])):
                self._holders[term].append(number)
        self._indexed = count
        shared: Counter[int] = Counter()
        for holders in filter(None, map(self._holders.get, sorted(set(self._terms(said))))):
            for number in {holders[0], *holders[-_MOST_HOLDERS:]}:
                shared[number] += math.ceil(10 * math.log(1 + count / len(holders)))
        latest = range(count - 1, -1, -1)
        kept = {count - 1}
        used = len(self.texts[-1])
        for numbers, limit in (
            (latest, room // 2),
            (sorted(shared, key=lambda at: (-shared[at], -at)), room),
            (latest, room),
        ):
            for number in (each for each in numbers if each not in kept):
                if used + len(self.texts[number]) + 1 <= limit:
                    kept.add(number)
                    used += len(self.texts[number]) + 1
                elif numbers is latest:
                    break
        return sorted(kept)


class Replies:
    """Is given the steps in order."""

    def __init__(self, conversation: Conversation, corrections: Corrections) -> None:
        self._passages, self._language = conversation.passages, conversation.language
        self._corrections = corrections
        count = sum(step.message.role == "assistant" for step in conversation.steps)
        self._room = max(_LEAST_ROOM, _TIMES_READ * sum(map(len, self._passages)) // max(count, 1))
        self._evidence, self._words = Shelf(self._language.text.terms), Shelf(self._language.text.terms)
        self._parts: list[Excerpt] = []
        self._breaks: list[str] = []  # before each of the user's sentences
        self._documents: set[int] = set()
        self._said = ""
        self._latest: dict[str, Step] = {}
        self.replaced: dict[int, Step] = {}  # a result's passage, and a later result of the same call

    def add(self, step: Step) -> None:
        for place, sentence in enumerate(markdown.sentences(step.words, 0, len(step.words), self._language)):
            self._words.add(sentence.text)
            self._breaks.append(" " if place else "\n")
        if step.passage is None or (self._parts and step.passage <= self._parts[-1].passage):
            return
        text = self._passages[step.passage]
        for part in excerpts.in_parts([text], _PART_CHARACTERS):
            for _, start, end, _ in part:
                self._parts.append(Excerpt(step.passage, start, end))
                self._evidence.add(text[start:end])
        if step.message.role == "document":
            self._documents.add(step.passage)
        if step.call:
            earlier = self._latest.get(step.call)
            if earlier and earlier.passage is not None:
                self.replaced[earlier.passage] = step
            self._latest[step.call] = step

    def laid_out(self, reply: str) -> Reply:
        question = self._question(reply)
        terms = set(self._language.text.terms(reply))
        shown: list[Excerpt] = []
        for part in (self._parts[at] for at in self._evidence.chosen(f"{question}\n{reply}", self._room)):
            if shown and shown[-1].passage == part.passage and part.start <= shown[-1].end:
                shown[-1] = shown[-1]._replace(end=part.end)
            else:
                shown.append(part)
        shown = [each for each in shown if each.passage not in self.replaced or self._is_recalled(each, terms)]
        if markdown.NUMBERED_CITATION.search(reply):  # [1] is the first document
            shown.sort(key=lambda each: each.passage not in self._documents)
        passages = tuple(self._passages[passage][start:end] for passage, start, end, _ in shown)
        earlier, self._said = self._said, f"{self._said}\n\n{reply}"[-_EARLIER_CHARACTERS:]
        row = Row(response=reply, passages=passages or (_NO_SYSTEM_TEXT,), question=question or None, earlier=earlier)
        return Reply(row, shown)

    def _question(self, reply: str) -> str:
        chosen = self._words.chosen(reply, _QUESTION_CHARACTERS)
        question = "".join(self._breaks[at] + self._words.texts[at] for at in chosen).strip()
        for old, new, _ in self._corrections.ignored_by(values_in(reply, self._language)):
            pattern = rf"(?<![A-Za-z0-9])(?<!\d[.,]){re.escape(old.text)}(?![A-Za-z0-9]|[.,]\d)"
            question = re.sub(pattern, new.text.replace("\\", r"\\"), question)
        return question

    def _is_recalled(self, excerpt: Excerpt, said: set[str]) -> bool:
        """Whether a reply tells how a result changed: with each old value that it gives, it gives the new one."""
        later = self.replaced[excerpt.passage].passage or 0
        if max(len(self._passages[at]) for at in (excerpt.passage, later)) > _PART_CHARACTERS:
            return False
        old, new = (_spelled(self._passages[at]) for at in (excerpt.passage, later))
        terms = self._language.text.terms
        known, stale = (set(terms(" ".join(each.values()))) for each in (new, old))
        changed = [path for path, value in old.items() if said & set(terms(value)) - known]
        return bool(changed) and all(path not in new or said & set(terms(new[path])) - stale for path in changed)


def _spelled(record: str) -> dict[object, str]:
    return {path: str(value).replace("_", " ") for path, value in fields_of(parsed(record))}
