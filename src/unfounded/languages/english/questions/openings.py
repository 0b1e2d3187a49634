"""How a question must open. Given the asking word and the subject, a small model seldom strays from the statement."""

import re

from unfounded.languages.english.questions import grammar
from unfounded.languages.english.questions.statements import Statement
from unfounded.languages.questions import Topic
from unfounded.languages.text import Piece

_LONGEST_SUBJECT_WORDS = 8
_PLACE = re.compile(
    r"\b(?:born|died|buried|founded|located|built|held|signed|headquartered|crowned|assassinated|premiered|opened)"
    r"(?: (?:in|on) [^a-z]*(?:[A-Z]\w+ )?[\d, ]+)? (?:in|at) (?:the )?(?:(?:city|town|village) of )?$"
)
_PERSON = re.compile(r"\b(?:married|succeeded|defeated|appointed|hired) $")
_WORK = re.compile(
    r"\b(?:published|wrote|founded|won|joined|discovered|released|composed|painted|hosted) (?:the )?\"?$"
)
_KIND = re.compile(r"\b(?:Prize|Award|Medal|Battle|Treaty|River|Ocean|University|College|School|Party)\b")


def asking_for_name(text: str, name: Piece) -> str:
    """The asking words, where the statement shows what sort of thing the name is."""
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
    year = re.search(r" in (\d{4})\.$", text)
    return f"In {year[1]}, {asking}" if year and not asking.startswith("in ") else asking.capitalize()


def inverted(statement: Statement, answer: Piece, topic: Topic) -> str:
    """The auxiliary, the subject and, where its form is certain, the verb: "did Marie Curie win"."""
    text = statement.text
    verb = grammar.verbs(text)[0]
    subject = re.sub(r"(?: (?:first|[a-z]+ly))+$", "", text[: verb.start].strip())
    if answer.start < verb.start or subject == "There" or len(subject.split()) > _LONGEST_SUBJECT_WORDS:
        return ""
    if _starts_in_lower_case(subject, statement.sentence, topic):
        subject = subject[0].lower() + subject[1:]
    following = text[verb.end :].split()[0]
    is_auxiliary = following == "been" or grammar.is_past(following) or verb.text not in ("has", "have", "had")
    if verb.text in grammar.AUXILIARIES and is_auxiliary:
        return f"{verb.text} {subject} {following}" if grammar.is_past(following) else f"{verb.text} {subject}"
    if grammar.is_past(verb.text) or verb.text == "had":
        plain_verb = grammar.IRREGULAR.get(verb.text, "") if len(subject) + 1 == verb.start else ""
        return f"did {subject} {plain_verb}".strip()
    return f"{'does' if verb.text.endswith('s') else 'do'} {subject}"


def _starts_in_lower_case(subject: str, sentence: str, topic: Topic) -> bool:
    if subject.startswith(topic.name) and not topic.is_manual:
        return False
    first = subject.split()[0]
    if (
        grammar.is_grammar(first)
        or subject[:1].lower() + subject[1:] in sentence
        or subject.lower().startswith(topic.name)
    ):
        return True
    return topic.is_manual and subject[1:].islower() and (first.endswith("s") or " " in subject)
