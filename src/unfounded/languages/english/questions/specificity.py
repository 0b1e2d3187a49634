"""Whether a question says enough to have one answer."""

import re

from unfounded.languages.english.lexicon import MONTH
from unfounded.languages.english.questions import grammar
from unfounded.languages.english.questions.topic import mentions
from unfounded.languages.patterns import word_set
from unfounded.languages.rules.questions import AnswerKind, Topic

# What can happen to a thing only once, so that the verb alone says which event is meant.
_ONLY_ONCE = grammar.lemmas(
    """born die founded discovered invented designed composed buried completed assassinated executed coined isolated
    premiered dissolved abolished demolished knighted canonized canonised abdicated sank patented written married"""
)
# What happens once, as long as the rest of the clause is kept: "released on video".
_ONCE_EACH_WAY = grammar.lemmas(
    """named renamed succeeded directed opened established crowned synthesized synthesised occurred began ended started
    headquartered graduated inaugurated painted launched formed built constructed published released retired closed
    created described developed"""
)
# What the same people may well do again, so that even names do not say which time is meant.
_REPEATABLE = grammar.lemmas(
    """led won lost defeated beat played met moved went came left sent attacked invaded raided toured held gave made
    took fought landed appeared competed participated finished reached ran hosted spoke wrote elected arrested
    scored"""
)
# What there is one of.
_SINGLE_THINGS = re.compile(
    r"\b(?:first|last|final|only|largest|biggest|highest|tallest|longest|oldest|smallest|lowest|deepest|capital|father"
    r"|mother|currency|headquarters|independence|default|maximum|minimum|scientific name)\b"
)
_DEFINITE = re.compile(r"\b[Tt]he ((?:[a-z][\w'’-]*(?: |(?=\W)))+)")
_UNIVERSAL = word_set("world sun moon earth army navy throne name age")
_LEAST_WORDS_IN_MANUAL = 3


def is_single_event(text: str) -> bool:
    return bool(grammar.lemmas(text) & (_ONLY_ONCE | _ONCE_EACH_WAY))


def happens_once(verb: str) -> bool:
    return grammar.lemma(verb) in _ONLY_ONCE


def is_specific(text: str, kind: AnswerKind, topic: Topic) -> bool:
    """`text` is a question, or a statement with its answer taken out."""
    if topic.is_manual:
        return len(grammar.lemmas(text)) >= _LEAST_WORDS_IN_MANUAL
    text = re.sub(MONTH, "", _with_placeholder(text, topic, "topic"))
    has_name = any(name.start or " " in name.text for name in grammar.names(re.sub(r"\b(?:BCE?|AD|CE)\b", "", text)))
    if _SINGLE_THINGS.search(text):
        return True
    if topic.name.islower():  # a kind of thing, to which much happens many times
        return (has_name and is_single_event(text)) or bool(
            re.search(r"\b(?:discover|invent|coin|isolat|patent)", text)
        )
    recurs = bool(grammar.lemmas(text) & _REPEATABLE)
    if kind in ("year", "date"):
        return is_single_event(text) or (has_name and not recurs)
    has_year = bool(re.search(r"\b\d{4}\b", text))
    return has_year or (is_single_event(text) if kind == "name" else has_name or not recurs)


def has_unexplained_noun(question: str, topic: Topic) -> bool:
    """Whether "the ..." is left for the reader to identify. Stricter than the rule for all writers, and often wrong."""
    text = _with_placeholder(question, topic, "Topic")
    for phrase in _DEFINITE.finditer(text):
        nouns: list[str] = []
        words = phrase[1].split()
        while words and not grammar.is_grammar(words[0]) and not (nouns and grammar.is_past(words[0])):
            nouns.append(words.pop(0))
        following = words[0] if words else text[phrase.end() : phrase.end() + 1]
        if following in ("of", "that", "which", "for", '"') or following[:1].isupper() or set(nouns) <= _UNIVERSAL:
            continue
        if _SINGLE_THINGS.search(" ".join(nouns)) and (len(nouns) > 2 or following in ("in", "to", "on")):
            continue
        if not (topic.is_manual and (len(nouns) > 1 or grammar.lemmas(nouns[0]) <= grammar.lemmas(topic.title))):
            return True
    return False


def _with_placeholder(text: str, topic: Topic, placeholder: str) -> str:
    for mention in reversed(mentions(text, topic)):
        text = f"{text[: mention.start()]}{placeholder}{text[mention.end() :]}"
    return text
