"""English questions."""

import re
from collections.abc import Sequence

from unfounded.languages.english.questions import aliases, drift, essays, flaws, grammar, in_place, spans
from unfounded.languages.english.questions.statements import statements
from unfounded.languages.english.questions.topic import mentions, read_topic
from unfounded.languages.patterns import any_of
from unfounded.languages.rules.questions import Candidate, QuestionRules, Topic
from unfounded.languages.rules.text import Piece

_MARKS = '*`"“” '
_ENDS_ABBREVIATED = re.compile(r"\b(?:[A-Za-z]|Jr|Sr|Inc|Ltd|Co)\.$")
_NO_ANSWER = re.compile(
    any_of(
        r"\bunanswerable\b",
        r"^\W*(?:unfortunately|sorry)\b",
        r"^\W*(?:n/a|none|null|unknown|no (?:question|answer))\W*$",
        r"^\W*(?:it is |this is )?not (?:stated|specified|mentioned|given|provided|answerable)\b",
        r"\b(?:cannot|can['’]t) be (?:answered|determined)\b",
        r"\b(?:text|passage|section|source) does(?: not|n['’]t) (?:say|state|specify|mention|give|provide|contain)\b",
    ),
    re.IGNORECASE,
)


class EnglishQuestionRules(QuestionRules):
    writer_checkpoint = "google/flan-t5-base"
    reader_checkpoint = "distilbert/distilbert-base-cased-distilled-squad"

    def answer_spans(self, statement: str) -> list[Piece]:
        return in_place.answer_spans(statement)

    def ask_for(self, statement: str, answer: Piece) -> str:
        return in_place.ask_for(statement, answer)

    def topic(self, title: str, paragraphs: Sequence[str]) -> Topic:
        return read_topic(title, paragraphs)

    def candidates(self, topic: Topic, paragraphs: Sequence[str]) -> list[Candidate]:
        return [
            candidate
            for paragraph in paragraphs
            for statement in statements(paragraph, topic)
            for candidate in spans.candidates(statement, topic)
        ]

    def for_writer(self, text: str) -> str:
        return grammar.unaccented(text)

    def drift(self, question: str, candidate: Candidate, topic: Topic) -> str | None:
        return drift.drift(question, candidate, topic)

    def may_change(self, candidate: Candidate) -> bool:
        return drift.may_change(candidate)

    def has_rival(self, question: str, candidate: Candidate, topic: Topic, paragraphs: Sequence[str]) -> bool:
        return drift.has_rival(question, candidate, topic, paragraphs)

    def placed(self, question: str, topic: Topic, heading: str) -> str:
        if topic.is_manual:
            place = f'"{topic.title}" ({heading})' if heading and heading != topic.title else f'"{topic.title}"'
            return f"According to {place.replace('?', '')}, {question[0].lower()}{question[1:]}"
        found = mentions(question, topic)
        if not found or grammar.lemmas(topic.qualifier) <= grammar.lemmas(question):
            return question
        end = found[0].end() + question.startswith('"', found[0].end())
        return f"{question[:end]} ({topic.qualifier}){question[end:]}"

    def dependence(self, question: str, topic: Topic) -> str | None:
        return flaws.dependence(question, topic)

    def flaw(self, question: str, answer: str, topic: Topic) -> str | None:
        return flaws.flaw(question, answer, topic)

    def is_no_answer(self, reply: str) -> bool:
        return not reply.strip() or bool(_NO_ANSWER.search(reply))

    def bare_answer(self, reply: str) -> str:
        answer = " ".join(reply.split()).strip(_MARKS)
        return answer if _ENDS_ABBREVIATED.search(answer) else answer.removesuffix(".").rstrip(_MARKS)

    def gold(self, question: str, answer: str, paragraphs: Sequence[str]) -> list[str]:
        return aliases.gold(question, answer, paragraphs)

    def is_prose(self, paragraph: str) -> bool:
        return paragraph.rstrip(_MARKS + ")").endswith((".", "!", "?")) and bool(grammar.verbs(paragraph))

    def essay_questions(self, topic: Topic, heading: str, is_opening: bool) -> list[str]:
        return essays.essay_questions(topic, heading, is_opening)
