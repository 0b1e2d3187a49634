"""Putting names in the place of the pronouns that open a fact. A pronoun with two candidates stays."""

from dataclasses import replace

from unfounded.languages.english.facts import grammar
from unfounded.languages.english.facts import lexicon as lex
from unfounded.languages.english.facts.grammar import Clause
from unfounded.languages.english.facts.tokens import Tokens, borrowed, contains, joined, lowered, text_of, tokenize
from unfounded.languages.patterns import word_set

_LONGEST_ANTECEDENT = 7
_NOMINATIVE = {"he": "he", "his": "he", "she": "she", "her": "she", "it": "it", "its": "it"}
_NOMINATIVE |= {"they": "they", "their": "they"}
_VAGUE = (lex.DETERMINERS - {"the"}) | lex.PRONOUNS | lex.NUMBERS | word_set("that other others another much few")
_IMPERSONAL = word_set("appears follows rained rains seemed seems snowed snows takes taking took until worth")
# "It is used to ..." is about something, and "it is hard to ..." about nothing.
_TAKE_TO = word_set("able close due home native next open similar subject")


class Referents:
    """Reads a text's facts in order, and remembers who and what they have been about."""

    def __init__(self, topic: str | None) -> None:
        self._topic = borrowed(tokenize(topic or ""))
        self._subject = self._topic or None
        self._person = self._topic if grammar.is_personal_name(self._topic) else None
        self._pronouns: dict[str, str] = {}  # the pronoun that each name has gone by
        self._last: dict[str, Tokens] = {}  # and who last went by "he" or "she"

    def resolved(self, tokens: Tokens) -> Tokens:
        clause = grammar.parse(tokens)
        if clause is None:
            if not self._means_topic(tokens[:1]):
                self._subject = None
            return tokens
        first = clause.subject[0]
        pronoun = _NOMINATIVE.get(first.word)
        if pronoun is None:
            self._remember(borrowed(clause.subject))
            return tokens
        referent = self._referent(clause, pronoun)
        if pronoun in {"he", "she"}:
            self._subject = None
        if not referent:
            return tokens
        self._pronouns[text_of(referent)] = pronoun
        self._last[pronoun] = referent
        if clause.lead and referent[0].word == "the":
            referent = lowered(referent)
        if first.word in lex.POSSESSIVES:
            mark = "'" if pronoun == "they" and referent[-1].text.endswith("s") else "'s"
            referent = [*referent[:-1], replace(referent[-1], text=referent[-1].text + mark)]
        referent = [replace(referent[0], span=first.span), *referent[1:]]
        return joined(clause.lead, referent) + clause.subject[1:] + clause.predicate

    def _referent(self, clause: Clause, pronoun: str) -> Tokens | None:
        opening = grammar.parse(clause.lead[1:])
        if opening and opening.subject[0].word not in _NOMINATIVE:
            return None  # "When Ada left, she ..." explains itself
        if pronoun in {"he", "she"}:
            return self._who(pronoun)
        subject = self._subject
        if contains(clause.lead, {":"}):
            return None  # after a label, it is mostly the label
        if not subject or self._pronouns.get(text_of(subject), pronoun) != pronoun:
            return None
        if pronoun == "they":
            return subject if grammar.is_plural(subject) else None
        if clause.subject[0].word == "it" and _is_impersonal(clause):
            return None
        is_one_name = grammar.is_name(subject) and (len(subject) > 1 or subject == self._topic)
        return subject if is_one_name or not grammar.is_plural(subject) else None

    def _who(self, pronoun: str) -> Tokens | None:
        last = self._last.get(pronoun)
        known = self._pronouns.get(text_of(self._person)) if self._person else None
        if known is not None:
            return self._person if known == pronoun else last
        return None if last and self._person else self._person or last

    def _remember(self, subject: Tokens) -> None:
        if not subject or subject[0].word in {"this", "there"}:
            self._subject = self._subject if self._subject == self._topic else None
            return
        if self._means_topic(subject):
            subject = self._topic
        usable = len(subject) <= _LONGEST_ANTECEDENT and subject[0].word not in _VAGUE
        self._subject = subject if usable else None
        if not grammar.is_personal_name(subject) or any(token.is_possessive for token in subject):
            return
        if self._person and {token.text for token in subject} <= {token.text for token in self._person}:
            self._subject = self._person
        # One capitalised word may be a place, or any noun at the start of a sentence.
        elif len(subject) > 1 or subject == self._topic or not ({"he", "she"} & self._last.keys()):
            self._person = subject

    def _means_topic(self, subject: Tokens) -> bool:
        """Whether a subject is the topic's name, or part of it: "Curie", or "Marie Salomea Curie", for Marie Curie."""
        if not self._topic or subject[0].word == "the" or not grammar.is_name(subject):
            return False
        own, topic = {token.text for token in subject}, {token.text for token in self._topic}
        return own <= topic or (len(topic) > 1 and topic <= own)


def _is_impersonal(clause: Clause) -> bool:
    """Whether "it" stands for nothing: it is said that, it is hard for them to, it took years."""
    if contains(clause.predicate[:4], _IMPERSONAL):
        return True
    rest = [token for token in clause.complement if not token.is_adverb and token.text not in {"be", "been", "very"}]
    if not grammar.is_auxiliary(clause.verb) or len(rest) < 2 or rest[0].word in lex.DETERMINERS:
        return False
    if contains(rest[:5], {"that", "whether", "how", "who", "why"}):
        return True
    infinitive = rest[1].text == "to" or (rest[1].text == "for" and contains(rest, {"to"}))
    return infinitive and not (grammar.is_participle(rest[0].text) or rest[0].text in _TAKE_TO)
