"""Whether a question says enough to have one answer."""

import re

from unfounded.languages.english.questions import grammar
from unfounded.languages.english.questions.topic import mentions
from unfounded.languages.questions import AnswerKind, Topic

# What happens to a thing once.
_SINGLE_EVENTS = grammar.lemmas(
    """born die founded discovered invented designed named renamed married succeeded directed composed buried completed
    opened established assassinated executed crowned coined isolated synthesized premiered dissolved abolished
    demolished knighted canonized headquartered graduated inaugurated abdicated sank patented written painted launched
    formed built constructed published released retired"""
)
# What there is one of.
_SINGLE_THINGS = re.compile(
    r"\b(?:first|last|final|only|largest|biggest|highest|tallest|longest|oldest|smallest|lowest|deepest|capital|father"
    r"|mother|currency|symbol|atomic number|headquarters|independence|default|maximum|minimum|mouth|source)\b"
)
_DEFINITE = re.compile(r"\b[Tt]he ((?:[a-z][\w'’-]*(?: |(?=\W)))+)")
_UNIVERSAL = grammar.word_set("world sun moon earth army navy throne name age")


def single_event(text: str) -> bool:
    return bool(grammar.lemmas(text) & _SINGLE_EVENTS)


def is_specific(text: str, kind: AnswerKind, topic: Topic) -> bool:
    """`text` is a question, or a statement with its answer taken out."""
    if topic.is_manual:
        return len(grammar.lemmas(text)) >= 3
    for mention in reversed(mentions(text, topic)):
        text = f"{text[: mention.start()]}topic{text[mention.end() :]}"
    text = re.sub(grammar.MONTH, "", text)
    has_name = any(name.start or " " in name.text for name in grammar.names(text))
    if _SINGLE_THINGS.search(text):
        return True
    if topic.name.islower():  # a kind of thing, to which much happens many times
        return (has_name and single_event(text)) or bool(re.search(r"\b(?:discover|invent|coin|isolat|patent)", text))
    if kind == "name":
        return single_event(text) or bool(re.search(r"\b\d{4}\b", text))
    return True


def has_bare_noun(question: str, topic: Topic) -> bool:
    """Whether "the ..." is left for the reader to identify. Stricter than the rule for all writers, and often wrong."""
    own_words = question
    for mention in reversed(mentions(question, topic)):
        own_words = f"{own_words[: mention.start()]}Topic{own_words[mention.end() :]}"
    for phrase in _DEFINITE.finditer(own_words):
        nouns: list[str] = []
        words = phrase[1].split()
        while words and not grammar.is_grammar(words[0]) and not (nouns and grammar.is_past(words[0])):
            nouns.append(words.pop(0))
        following = words[0] if words else own_words[phrase.end() : phrase.end() + 1]
        is_placed = following in ("of", "that", "which", "for") or following[:1].isupper() or following == '"'
        if is_placed or _SINGLE_THINGS.search(" ".join(nouns)) or set(nouns) <= _UNIVERSAL:
            continue
        if not (topic.is_manual and (len(nouns) > 1 or grammar.lemmas(nouns[0]) <= grammar.lemmas(topic.title))):
            return True
    return False
