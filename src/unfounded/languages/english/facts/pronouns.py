"""Putting names in the place of the pronouns that open a fact."""

from dataclasses import replace

from unfounded.languages.english.facts import grammar
from unfounded.languages.english.facts import lexicon as lex
from unfounded.languages.english.facts.grammar import Clause
from unfounded.languages.english.facts.tokens import Tokens, borrowed, contains, joined, lowered, text_of, tokenize

_LONGEST_ANTECEDENT = 7
_PERSONAL = lex.words("he she his her")
_VAGUE = (lex.DETERMINERS - {"the"}) | lex.PRONOUNS | lex.NUMBERS | lex.words("that other others another much few")
# "It is said that ...", "it took years to ...": this "it" stands for nothing.
_IMPERSONAL = lex.REPORTING | lex.words(
    """appears clear common customary difficult easy essential estimated expected hard important impossible likely
    necessary noted possible probable rained rains reported seemed seems snows takes time took true unclear unknown
    unlikely until worth"""
)


class Referents:
    """Reads a text's facts in order, and remembers who and what they have been about."""

    def __init__(self, topic: str | None) -> None:
        self._topic = borrowed(tokenize(topic or ""))
        self._person = self._topic if self._topic and grammar.is_personal_name(self._topic) else None
        self._subject = self._topic or None
        self._people: set[str] = set()

    def resolved(self, tokens: Tokens) -> Tokens:
        clause = grammar.parse(tokens)
        if clause is None:
            self._subject = None
            return tokens
        pronoun = clause.subject[0]
        if pronoun.word not in _PERSONAL | {"it", "its", "they", "their"}:
            self._remember(clause)
            return tokens
        referent = self._referent(clause)
        if len(clause.subject) > 1:
            self._subject = self._subject if pronoun.word in {"its", "their"} else None
        elif pronoun.word in _PERSONAL:
            self._subject = None
        if not referent:
            return tokens
        if clause.lead and referent[0].word == "the":
            referent = lowered(referent)
        if pronoun.word in lex.POSSESSIVES:
            mark = "'" if referent[-1].text.endswith("s") else "'s"
            referent = [*referent[:-1], replace(referent[-1], text=referent[-1].text + mark)]
        referent = [replace(referent[0], span=pronoun.span), *referent[1:]]
        return joined(clause.lead, referent) + clause.subject[1:] + clause.predicate

    def _referent(self, clause: Clause) -> Tokens | None:
        word = clause.subject[0].word
        if grammar.parse(clause.lead[1:]):
            return None  # "When Ada left, she ..." explains itself
        if word in _PERSONAL:
            if self._person:
                self._people.add(text_of(self._person))
            return self._person
        subject = self._subject
        if not subject or text_of(subject) in self._people:
            return None
        if word == "it" and (
            contains(clause.predicate[:4], _IMPERSONAL) or contains(clause.predicate[:6], {"that", "who"})
        ):
            return None
        if word in {"they", "their"}:
            return subject if grammar.is_plural(subject) else None
        return subject if not grammar.is_plural(subject) or grammar.is_name(subject) else None

    def _remember(self, clause: Clause) -> None:
        subject = borrowed(clause.subject)
        if not subject or subject[0].word in {"this", "there"}:
            self._subject = self._subject if self._subject == self._topic else None
            return
        if self._means_topic(subject):
            subject = self._topic
        usable = len(subject) <= _LONGEST_ANTECEDENT and subject[0].word not in _VAGUE
        self._subject = subject if usable else None
        # One capitalised word may be a place, or any noun at the start of a sentence.
        if grammar.is_personal_name(subject) and (len(subject) > 1 or self._person is None or subject == self._topic):
            self._person = subject

    def _means_topic(self, subject: Tokens) -> bool:
        """Whether a subject is the topic's name, or part of it: "Curie", or "Marie Salomea Curie", for Marie Curie."""
        if not self._topic or subject[0].word == "the" or not grammar.is_name(subject):
            return False
        own, topic = {token.text for token in subject}, {token.text for token in self._topic}
        return own <= topic or (len(topic) > 1 and topic <= own)
