"""Where the facts of an English sentence part, and what a document is about."""

import re
from collections import Counter
from itertools import pairwise

from unfounded.languages.english.questions import grammar
from unfounded.languages.english.questions.grammar import TEXT
from unfounded.languages.patterns import word_set
from unfounded.languages.rules.facts import FactRules

# What follows "of", "to" or "as" mostly completes the words before it.
_OPEN_A_FACT = (grammar.PREPOSITIONS - {"of", "to", "as"}) | word_set(
    "and but or who whom whose which that where when while although though because including such"
)
_NOT_TOPIC = re.compile(
    r"^(?:(?:lists?|index|outline|timeline|glossary) of |(?:index|readme|contents|untitled)$)|\(disambiguation\)$",
    re.IGNORECASE,
)
# A name with one of these in it is not a person's.
_THINGS = word_set(
    """academy act age airport army association bank battle bay bridge canal castle cathedral church city college
    company corporation council county day dynasty empire era games group inc institute island islands kingdom lake
    league ltd mount mountains museum national ocean park party period railway republic revolution river school sea
    society states station street the theatre tower treaty union university valley war"""
)
_REQUEST = re.compile(r"^(?:Compare|Describe|Discuss|Explain|Give|Introduce|Outline|Summari[sz]e|Tell|Write)\b")
_OPENING_CHARACTERS = 2000


class EnglishFactRules(FactRules):
    def _joints(self, sentence: str) -> list[int]:
        return [
            word.start
            for before, word in pairwise(TEXT.words(sentence))
            if word.text in _OPEN_A_FACT and sentence[word.start - 1].isspace() and not grammar.is_grammar(before.text)
        ]

    def _telling_words(self, sentence: str) -> list[int]:
        """Neither a verb nor the opening word or name: "Marie Curie was born" waits for its "in Warsaw"."""
        verbs, words = set(grammar.verbs(sentence)), TEXT.words(sentence)
        subject = next((name.end for name in grammar.names(sentence) if name.start <= words[:2][-1].start), 0)
        subject = 0 if words and words[0].text.lower() in grammar.PREPOSITIONS else subject
        return [
            word.start
            for word in words[1:]
            if word.start >= subject and word not in verbs and not grammar.is_grammar(word.text)
        ]

    def is_about_person(self, title: str, text: str) -> bool:
        opening = Counter(grammar.words(text[:_OPENING_CHARACTERS].lower()))
        personal = max(opening["he"] + opening["his"], opening["she"] + opening["her"])
        name = grammar.without_brackets(title).partition(",")[0]
        is_name = self.names(name) == [name] and _THINGS.isdisjoint(grammar.words(name.lower().replace(" the ", " ")))
        return is_name and personal >= 2 * (opening["it"] + opening["its"] + 1)

    def is_topic(self, title: str) -> bool:
        return not _NOT_TOPIC.search(title)

    def names(self, text: str) -> list[str]:
        return list(dict.fromkeys(name.text for name in grammar.names(_REQUEST.sub("", text))))
