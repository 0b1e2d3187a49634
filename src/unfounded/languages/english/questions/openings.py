"""How a question must open. Given the asking word and the subject, a small model seldom strays from the statement."""

import re

from unfounded.languages.english.lexicon import MONTH
from unfounded.languages.english.questions import grammar
from unfounded.languages.english.questions.specificity import is_single_event
from unfounded.languages.english.questions.statements import Statement
from unfounded.languages.english.questions.topic import is_subject
from unfounded.languages.rules.questions import Topic
from unfounded.languages.rules.text import Piece

_LONGEST_SUBJECT_WORDS = 8
# What comes before a place: "born in 1850 in the town of "
_PLACE = re.compile(
    r"\b(?:born|died|buried|founded|located|built|held|signed|headquartered|crowned|assassinated|premiered|stored)"
    rf"(?: (?:in|on) (?:[\d, ]|{MONTH}){{4,20}})? (?:in|at) (?:the )?(?:(?:city|town|village) of )?$"
)
_PERSON = re.compile(r"\b(?:married|succeeded|defeated) $")
_WORK = re.compile(
    r"\b(?:published|wrote|founded|won|joined|discovered|released|composed|painted|bought) (?:the )?\"?$"
)
_KIND = re.compile(r"\b(?:Prize|Award|Medal|Battle|Treaty|River|Ocean|University|College|School|Party)\b")
# What comes before a maker: "was designed in 1870 by the Scottish engineer "
_AGENT = re.compile(
    r"(?:is|are|was|were) ((?:first )?(?:designed|founded|built|written|directed|composed|painted|discovered|invented"
    r"|created|described|succeeded|assassinated|opened|established|coined|developed))(?: in \d{4})? by (?:the )?"
    r"(?:(?:[A-Z]\w+ )?[a-z]+ )?"
)
# "has a total area of "
_DIMENSION = re.compile(
    r"(?:has|have|had|covers|covered) an? ((?:total |maximum |average |monthly |daily )?(?:area|length|height|depth"
    r"|diameter|width|mass|wingspan|span|elevation|altitude|capacity|half-life|volume|limit)) of "
)


def opening(asking: str, statement: Statement, answer: Piece, topic: Topic) -> str:
    return f"{asking} {_inverted(statement, answer, topic)}".strip()


def for_name(statement: Statement, name: Piece, topic: Topic) -> str:
    """The opening, where the statement shows what sort of thing the name is."""
    text = statement.text
    verb = grammar.verbs(text)[0]
    if name.start < verb.start:
        is_person = not _KIND.search(name.text) and not text[: name.start].endswith("The ")
        return f"Who {verb.text}" if is_person and is_single_event(verb.text) else ""
    if agent := _AGENT.fullmatch(text, verb.start, name.start):
        return f"Who {agent[1].replace('written', 'wrote')} {_subject(statement, topic)}"
    if asking := _asking_for_name(text, name):
        return opening(asking, statement, name, topic)
    if (
        topic.is_manual
        and text[: name.start].removesuffix("the ").endswith(" by ")
        and verb.text in grammar.AUXILIARIES
    ):
        return opening("By whom", statement, name, topic)
    return ""


def for_value(statement: Statement, value: Piece, topic: Topic) -> str:
    """The opening for a measure or a setting: "What is the area of Peru"."""
    text = statement.text
    verb, subject = grammar.verbs(text)[0], _subject(statement, topic)
    if value.start == verb.end + 1 and verb.text in ("is", "was") and not is_subject(text, topic):
        return f"What {verb.text} {subject}"
    if dimension := _DIMENSION.fullmatch(text, verb.start, value.start):
        return f"What {'was' if verb.text in ('had', 'covered') else 'is'} the {dimension[1]} of {subject}"
    if topic.is_manual and (place := re.search(r" (on port|in|from) $", text[: value.start])):
        asking = {"on port": "On which port", "in": "Where", "from": "From where"}[place[1]]
        return opening(asking, statement, value, topic)
    return ""


def _asking_for_name(text: str, name: Piece) -> str:
    before = text[: name.start]
    kind = _KIND.search(name.text)
    if _PLACE.search(before):
        return "Where"
    if re.search(r"\bnamed (?:after|for) $", before) and " " in name.text and not kind:
        return "After whom"
    if _PERSON.search(before) and not kind:
        asking = "who"
    elif kind and (preposition := re.search(r"\b(at|from|into|in) (?:the )?$", before)):
        asking = f"{preposition[1]} which {kind[0].lower()}"
    elif _WORK.search(before):
        asking = f"which {kind[0].lower()}" if kind else "what"
    else:
        return ""
    # The year is what singles the answer out, and the model tends to leave it off.
    year = re.fullmatch(r"\D* in (\d{4})\.", text)
    return f"In {year[1]}, {asking}" if year and not asking.startswith("in ") else asking.capitalize()


def _inverted(statement: Statement, answer: Piece, topic: Topic) -> str:
    """The auxiliary, the subject and, where its form is certain, the verb: "did Marie Curie win"."""
    text = statement.text
    verb, subject = grammar.verbs(text)[0], _subject(statement, topic)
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


def _subject(statement: Statement, topic: Topic) -> str:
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
