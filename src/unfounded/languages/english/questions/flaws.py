"""The rules for every question, whoever wrote it: it stands alone, has one answer and does not contain it."""

import re

from unfounded.languages.english.questions import grammar
from unfounded.languages.english.questions.grammar import TEXT, phrase_pattern
from unfounded.languages.patterns import any_of, word_set
from unfounded.languages.rules.questions import Topic

_LONGEST_QUESTION = 600
_SOURCE = re.compile(
    any_of(
        # "the given passage", but not: the text of the Act
        r"\b(?:the|this|that|given|provided) (?:(?:given|provided|above|following|reference|source) )?"
        r"(?:passage|text|section|article|excerpt|paragraph|document|context|reference|extract)\b(?! of\b| [A-Z\d])",
        r"\b(?:mentioned|aforementioned|above-mentioned)\b(?! (?:in|by) (?:the )?[A-Z])",
        r"\b(?:described|listed|stated|shown|discussed|given) (?:above|below|here)\b",
    )
)
_POINTER = re.compile(
    r"\b(?:this|these|those|here|the (?:former|latter|same)|that (?:year|time|day|period))\b"
    rf"|\b(?:{'|'.join(sorted(grammar.PREPOSITIONS))}) that\b"
)
_FOR_NOW = re.compile(r"\b(?:current(?:ly)?|today|now|nowadays|recent(?:ly)?|latest|last year)\b")
_PRONOUNS = word_set("he she it they him her them his its their")
_ASKS = re.compile(r"\b(?:what|which|who|whom|whose|when|where|how|name)\b", re.IGNORECASE)
_OPEN_ENDED = re.compile(
    any_of(
        r"^(?:why|how (?:did|does|do|is|was|are|were))\b",
        r"\b(?:one|some) of\b|\b(?:examples?|another|else)\b|^name (?:an?|one)\b",
        # "What is a viaduct?", but not: What is a young hare called?
        r"\b(?:what|who|which) (?:is|was|are|were) (?:an?|one|some)\b(?!.*\b(?:called|known as|named)\b)",
        r" and (?:what|who|when|where|why|how|in (?:what|which))\b",  # two questions in one
    ),
    re.IGNORECASE,
)
# Nouns that need a name to say which one is meant.
_PARTICULARS = word_set(
    """city town village country nation state island region area province county river lake mountain building church
    bridge school university college company firm organization organisation group band team club party government army
    war battle campaign treaty event project film movie show series episode album song book novel play poem game match
    season tournament award author writer artist singer king queen emperor president man woman couple family ship storm
    hurricane species population station line site system product service program programme study report law act
    work title position post role office throne attack expedition election race contract machine device theory term"""
)


def dependence(question: str, topic: Topic) -> str | None:
    if not question or len(question) > _LONGEST_QUESTION:
        return "malformed"
    own_words = _own_words(question, topic)
    if _SOURCE.search(own_words.lower() if own_words.isupper() else own_words[0].lower() + own_words[1:]):
        return "points_at_source"
    if not _names_a_subject(question, topic):
        return "names_no_subject"
    if _POINTER.search(own_words) or _has_bare_pronoun(own_words) or _has_bare_noun(own_words):
        return "needs_context"
    return None


def flaw(question: str, answer: str, topic: Topic) -> str | None:
    if question.count("?") != 1 or not question.rstrip("\"”'").endswith("?") or not grammar.words(answer):
        return "malformed"
    if found := dependence(question, topic):
        return found
    own_words = _own_words(question, topic)
    if not _ASKS.search(own_words) or answer.lower().strip(" .") in ("yes", "no") or _OPEN_ENDED.search(own_words):
        return "no_single_answer"
    if _FOR_NOW.search(own_words):
        return "changes_with_time"
    return "contains_answer" if gives_away(question, answer) else None


def gives_away(question: str, answer: str) -> bool:
    """Whether the question holds all that is particular in the answer."""
    particular = grammar.lemmas(answer) or {word.lower() for word in grammar.words(answer)}
    return particular <= grammar.lemmas(question) | {word.lower() for word in grammar.words(question)}


def _own_words(question: str, topic: Topic) -> str:
    """Without the topic's name, which may hold any word: "Here Comes the Sun"."""
    return re.sub(phrase_pattern(topic.name), "Topic", question, flags=re.IGNORECASE) if topic.name else question


def _names_a_subject(question: str, topic: Topic) -> bool:
    asked, subject = grammar.lemmas(question), grammar.lemmas(topic.name)
    if _own_words(question, topic) != question or (subject and subject <= asked):
        return True
    # Some other name will do, but not a lone part of the topic's own: "Smith" could be anyone.
    names = [name for name in grammar.names(question) if name.start]
    return any(not grammar.lemmas(name.text) < subject or " " in name.text for name in names)


def _has_bare_pronoun(question: str) -> bool:
    """Whether a pronoun comes before any name that it could stand for."""
    named_at = next((name.start for name in grammar.names(question) if name.start), len(question))
    return any(word.text.lower() in _PRONOUNS and word.start < named_at for word in TEXT.words(question))


def _has_bare_noun(question: str) -> bool:
    """Whether it speaks of "the city" without saying which, before any name that could say so."""
    words = TEXT.words(question)
    for article, noun, after in zip(words, words[1:], [*words[2:], None], strict=False):
        if article.text.lower() != "the" or noun.text.replace("’", "'").removesuffix("'s") not in _PARTICULARS:
            continue
        ends = after is None or question[noun.end] in ",?" or noun.text.endswith(("'s", "’s"))
        is_subject = after is not None and grammar.verbs(after.text) and not _is_reduced(question, after.end)
        if (ends or is_subject) and "Topic" not in question[: article.start]:
            return True
    return False


def _is_reduced(question: str, verb_end: int) -> bool:
    """Whether a participle says which one: "the ship commanded by Cook"."""
    return bool(re.match(r" (?:by|after|for) (?:the )?[A-Z]", question[verb_end:]))
