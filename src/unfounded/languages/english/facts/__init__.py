"""English atomic facts, by rules over word lists: there is no parser in the core install."""

import re
from collections import Counter
from collections.abc import Sequence

from unfounded.languages.english.facts import coordination, grammar, modifiers
from unfounded.languages.english.facts.pronouns import Referents
from unfounded.languages.english.facts.tokens import Tokens, contains, fact_of, text_of, tokenize
from unfounded.languages.rules.facts import Fact, FactRules

_RULES = (
    coordination.clauses,
    modifiers.life_dates,
    modifiers.before_subject,
    modifiers.after_subject,
    modifiers.after_complement,
    coordination.predicates,
    modifiers.after_place,
    modifiers.after_name,
    coordination.roles,
    coordination.items,
    coordination.place_and_time,
)
_LONGEST_SENTENCE = 120  # tokens; past that it is a run-on or a table, and the rules would only guess
_CONNECTIVE = re.compile(
    r"(?:additionally|also|consequently|finally|first|firstly|for example|for instance|furthermore|however|in addition"
    r"|in conclusion|in fact|in short|in summary|indeed|interestingly|lastly|meanwhile|moreover|nevertheless"
    r"|nonetheless|notably|on the other hand|overall|second|secondly|similarly|sure|therefore|third|thus"
    r"|ultimately|yes),"
    r"|(?:and|but)(?= )",
    re.IGNORECASE,
)
_NOT_VERIFIABLE = re.compile(
    r"(?:i(?= )|i'm|i'd|i'll|i've|let's|let me|please|here is|here are|here's|if you|feel free|thank you"
    r"|in my (?:opinion|view)|personally|you (?:should|might|may want|could)|we (?:will|can see|should)"
    r"|(?:imagine|suppose|consider|remember|try) (?:a|an|the|that|to|you)|hope (?:this|that)"
    r"|this (?:essay|answer|response|biography|overview|summary))\b",
    re.IGNORECASE,
)
_NOT_TOPIC = re.compile(
    r"^(?:(?:lists?|index|outline|timeline|glossary) of |(?:index|readme|contents|untitled)$)|\(disambiguation\)$",
    re.IGNORECASE,
)
_TELLING_LABEL = re.compile(r"\d|\b(?:claim|false|legend|misconception|myth|rumou?r)", re.IGNORECASE)
_REQUEST = re.compile(r"^(?:Compare|Describe|Discuss|Explain|Give|Introduce|Outline|Summari[sz]e|Tell|Write)\b")
_OPENING_CHARACTERS = 2000


class EnglishFactRules(FactRules):
    def split(self, sentence: str) -> list[Fact]:
        return [fact_of(tokens) for tokens in _split_sentence(sentence)]

    def standalone(self, sentences: Sequence[str], topic: str | None = None) -> list[list[Fact]]:
        referents = Referents(topic)
        return [
            [fact_of(referents.resolved(part)) for part in _split_sentence(sentence, topic or "")]
            for sentence in sentences
        ]

    def is_verifiable(self, fact: str) -> bool:
        tokens = tokenize(fact)
        if len(tokens) < 2 or tokens[-1].text in {"?", ":"}:
            return False
        return not _NOT_VERIFIABLE.match(text_of(tokens).replace("’", "'"))

    def is_about_person(self, title: str, text: str) -> bool:
        opening = Counter(token.word for token in tokenize(text[:_OPENING_CHARACTERS]))
        personal = max(opening["he"] + opening["his"], opening["she"] + opening["her"])
        return grammar.is_personal_name(tokenize(title)) and personal >= 2 * (opening["it"] + opening["its"] + 1)

    def is_topic(self, title: str) -> bool:
        return not _NOT_TOPIC.search(title)

    def names(self, text: str) -> list[str]:
        tokens = tokenize(re.sub('["“”()]', " , ", _REQUEST.sub("", text)))
        found = []
        start = 0
        while start < len(tokens):
            length = _name_length(tokens[start : start + grammar.LONGEST_NAME])
            if length:
                found.append(re.sub("['’]s?$", "", text_of(tokens[start : start + length])))
            start += length or 1
        return list(dict.fromkeys(found))


def _name_length(tokens: Tokens) -> int:
    """How many of the first tokens make one name."""
    if tokens[0].word == "the" or not (tokens[0].is_capitalised or tokens[0].is_bracket):
        return 0
    return next((length for length in range(len(tokens), 0, -1) if grammar.is_name(tokens[:length])), 0)


def _split_sentence(sentence: str, topic: str = "") -> list[Tokens]:
    tokens = _without_label(tokenize(sentence), topic)
    if not tokens:
        return []
    # A condition or a question governs every part, and a stray bracket or quotation mark hides where a part ends.
    if len(tokens) > _LONGEST_SENTENCE or contains(tokens, {"if", "unless", "?", "(", ")", '"', "“", "”"}):
        return [_without_connective(tokens)]
    return _split(tokens)


def _split(tokens: Tokens) -> list[Tokens]:
    tokens = _without_connective(tokens)
    for rule in _RULES:
        parts = rule(tokens)
        # Each part has words of its own, so there are never more facts than words.
        if parts and all(any(token.span for token in part) for part in parts):
            return [fact for part in parts for fact in _split(part)]
    return [tokens]


def _without_label(tokens: Tokens, topic: str) -> Tokens:
    """In "Size: Jupiter is large", the label is no part of the fact. It stays where the subject may refer to it."""
    length = grammar.label_length(tokens)
    label, clause = tokens[:length], grammar.parse(tokens[length:])
    if not label or not clause or not topic or _TELLING_LABEL.search(text_of(label)):
        return tokens
    about = {token.word for token in tokenize(topic) if grammar.is_name_word(token)} | {"he", "she", "his", "her"}
    return tokens[length:] if any(token.word.removesuffix("'s") in about for token in clause.subject) else tokens


def _without_connective(tokens: Tokens) -> Tokens:
    connective = _CONNECTIVE.match(text_of(tokens[:6]))
    rest = tokens[len(tokenize(connective[0])) :] if connective else tokens
    return rest if any(token.span for token in rest) else tokens
