"""How a question must open. Given the asking word and the subject, a small model seldom strays from the statement."""

import re

from unfounded.languages.english.questions import grammar
from unfounded.languages.english.questions.statements import Statement
from unfounded.languages.english.questions.topic import is_subject
from unfounded.languages.rules.questions import Topic
from unfounded.languages.rules.text import Piece

_LONGEST_SUBJECT_WORDS = 8
_PLACE = re.compile(r"\b(?:located|held|headquartered|stored) (?:in|at) $")
# "has a total area of "
_DIMENSION = re.compile(
    r"(?:has|have|had|covers|covered) an? ((?:total |maximum |average |monthly |daily )?(?:area|length|height|depth"
    r"|diameter|width|mass|wingspan|span|elevation|altitude|capacity|half-life|volume|limit)) of "
)


def opening(asking: str, statement: Statement, answer: Piece, topic: Topic) -> str:
    return f"{asking} {_inverted(statement, answer, topic)}".strip()


def for_name(statement: Statement, name: Piece, topic: Topic) -> str:
    """The opening in a manual, where the statement shows what sort of thing the name is."""
    before = statement.text[: name.start].removesuffix("the ")
    if before.endswith(" by ") and grammar.verbs(statement.text)[0].text in grammar.AUXILIARIES:
        return opening("By whom", statement, name, topic)
    return opening("Where", statement, name, topic) if _PLACE.search(before) else ""


def for_value(statement: Statement, value: Piece, topic: Topic) -> str:
    """The opening for a measure or a setting: "What is the area of Peru"."""
    text = statement.text
    verb, subject = grammar.verbs(text)[0], subject_of(statement, topic)
    if value.start == verb.end + 1 and verb.text in ("is", "was") and not is_subject(text, topic):
        return f"What {verb.text} {subject}"
    if dimension := _DIMENSION.fullmatch(text, verb.start, value.start):
        return f"What {'was' if verb.text in ('had', 'covered') else 'is'} the {dimension[1]} of {subject}"
    if topic.is_manual and (place := re.search(r" (on port|in|from) $", text[: value.start])):
        asking = {"on port": "On which port", "in": "Where", "from": "From where"}[place[1]]
        return opening(asking, statement, value, topic)
    return ""


def _inverted(statement: Statement, answer: Piece, topic: Topic) -> str:
    """The auxiliary, the subject and, where its form is certain, the verb: "did Marie Curie win"."""
    text = statement.text
    verb, subject = grammar.verbs(text)[0], subject_of(statement, topic)
    if answer.start < verb.start or subject == "there" or len(subject.split()) > _LONGEST_SUBJECT_WORDS:
        return ""
    first, next_word = re.findall(r"^ ?(first )?(\w*)", text[verb.end :])[0]
    is_participle = next_word in ("be", "been") or grammar.is_past(next_word)
    if verb.text in grammar.AUXILIARIES and (is_participle or verb.text not in ("has", "have", "had")):
        return f"{verb.text} {subject} {first + next_word if is_participle else ''}"
    if text[: verb.start].endswith(" first "):
        subject += " first"
    if grammar.is_past(verb.text) or verb.text == "had":
        return f"did {subject} {grammar.plain_form(verb.text)}"
    return f"{'does' if verb.text.endswith('s') else 'do'} {subject}"


def subject_of(statement: Statement, topic: Topic) -> str:
    """As it is written inside a sentence."""
    text = statement.text
    subject = re.sub(r"(?: (?:first|[a-z]+ly))+$", "", text[: grammar.verbs(text)[0].start].strip())
    first = "".join(grammar.words(subject)[:1])
    lowered = subject[:1].lower() + subject[1:]
    if topic.name and subject.startswith(topic.name) and not topic.is_manual:
        return subject
    if grammar.is_grammar(first) or lowered in statement.sentence:
        return lowered
    has_more_capitals = any(not name.start and not name.text[1:].islower() for name in grammar.names(subject))
    return subject if first in topic.proper_words or has_more_capitals else lowered
