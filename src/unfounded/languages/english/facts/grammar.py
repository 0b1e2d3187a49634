"""Just enough grammar to find a clause's subject and verb, and to say when it cannot."""

from typing import NamedTuple

from unfounded.languages.english.facts import lexicon as lex
from unfounded.languages.english.facts.tokens import Token, Tokens, contains, find
from unfounded.languages.patterns import word_set

LONGEST_NAME = 8  # in tokens, as are the next two
_LONGEST_SUBJECT = 14
_LONGEST_LABEL = 7
_OPENERS = (
    lex.PREPOSITIONS
    | lex.SUBORDINATORS
    | lex.ADVERBS
    | word_set("according due based prior thanks together yesterday last next")
) - {"that"}
_BEFORE_NOUN = (lex.DETERMINERS - {"this", "these", "both", "all", "each", "some", "many"}) | lex.PREPOSITIONS
_CLOSED = lex.DETERMINERS | lex.PRONOUNS | _OPENERS | lex.CONJUNCTIONS | lex.AUXILIARIES | lex.NUMBERS | {"that"}


class Clause(NamedTuple):
    lead: Tokens
    """What stands before the subject, with its comma: "In 1903,"."""
    subject: Tokens
    predicate: Tokens

    @property
    def verb(self) -> Token:
        return self.predicate[skip_adverbs(self.predicate)]

    @property
    def complement(self) -> Tokens:
        return self.predicate[skip_adverbs(self.predicate) + 1 :]


def parse(tokens: Tokens) -> Clause | None:
    """The main clause, if it has a plain subject."""
    start = lead_length(tokens)
    if start is None:
        return None
    verb = find_verb(tokens, start + 1)
    if verb is None:
        return None
    while verb > start + 1 and tokens[verb - 1].is_adverb:
        verb -= 1
    subject = tokens[start:verb]
    return Clause(tokens[:start], subject, tokens[verb:]) if is_noun_phrase(subject) else None


def lead_length(tokens: Tokens) -> int | None:
    """Where the subject starts, or None where a phrase runs into it without a comma."""
    start = label_length(tokens)
    while start < len(tokens) and _opens_lead(tokens[start:]):
        comma = find(tokens, {","}, start)
        # "In Paris, France, ..." and "On May 1, 1900, ..." have commas of their own.
        while comma is not None and comma + 2 < len(tokens) and tokens[comma + 2].text == ",":
            if not (tokens[comma + 1].text.isdigit() or tokens[comma - 1].is_capitalised):
                break
            if starts_predicate(tokens[comma + 3 :]) or contains(tokens[comma + 3 : comma + 4], lex.RELATIVES):
                break
            comma += 2
        if comma is None or any(token.word in lex.PRONOUNS for token in tokens[start + 1 : comma]):
            if tokens[start].word in lex.SUBORDINATORS | {"after", "before", "as", "since"} and comma is not None:
                start = comma + 1
                continue
            pronoun = find(tokens[: start + 7], lex.PRONOUNS, start + 1)
            return None if tokens[start].word in lex.SUBORDINATORS else pronoun
        start = comma + 1
    return start


def label_length(tokens: Tokens) -> int:
    """The "Early life:" before a sentence in a list."""
    colon = find(tokens[:_LONGEST_LABEL], {":"}, 1)
    if colon is None or colon + 1 == len(tokens) or not tokens[colon + 1].is_capitalised:
        return 0
    return 0 if find_verb(tokens[: colon + 1]) is not None else colon + 1


def _opens_lead(tokens: Tokens) -> bool:
    first = tokens[0].word
    second = tokens[1].word if len(tokens) > 1 else ""
    if first in _OPENERS:
        return not (first in lex.ADVERBS | {"last", "next"} and len(tokens) > 1 and tokens[1].is_capitalised)
    if first.endswith("ly"):
        return second == "," and not contains(tokens[2:3], lex.ARTICLES | lex.RELATIVES)
    return (is_participle(first) and second in lex.PREPOSITIONS) or (
        first.endswith("ing") and second in lex.PREPOSITIONS | lex.DETERMINERS and second != "of"
    )


def is_participle(word: str) -> bool:
    return word in lex.PARTICIPLES or is_past_or_participle(word)


def is_past_or_participle(word: str) -> bool:
    regular = word.endswith("ed") and word.isalpha() and word.islower() and word not in lex.NOT_VERBS
    return regular or word in lex.PAST_OR_PARTICIPLE


def is_auxiliary(token: Token) -> bool:
    return token.text in lex.AUXILIARIES or token.word.endswith("n't")


def skip_adverbs(tokens: Tokens, index: int = 0) -> int:
    while index < len(tokens) - 1 and tokens[index].is_adverb:
        index += 1
    return index


def starts_predicate(tokens: Tokens) -> bool:
    """Whether the first word, adverbs aside, can be a finite verb."""
    if not tokens:
        return False
    index = skip_adverbs(tokens)
    verb = tokens[index].text
    following = tokens[index + 1].word if index + 1 < len(tokens) else ""
    if is_auxiliary(tokens[index]) or verb in lex.SIMPLE_PAST or is_past_or_participle(verb):
        return True
    return (verb in lex.THIRD_PERSON or verb in lex.VERBS) and following not in lex.AUXILIARIES | {",", "and", "or", ""}


def find_verb(tokens: Tokens, start: int = 1) -> int | None:
    """The first finite verb from `start` on."""
    return next((index for index in range(start, len(tokens)) if _is_finite(tokens, index)), None)


def _is_finite(tokens: Tokens, index: int) -> bool:
    verb = tokens[index].text
    back = index - 1
    while back > 0 and (tokens[back].is_adverb or tokens[back].is_bracket):
        back -= 1
    before = tokens[back]
    if before.word in _BEFORE_NOUN or before.is_possessive:
        return False
    if is_auxiliary(tokens[index]) or verb in lex.SIMPLE_PAST:
        return True
    if tokens[index].is_adverb or not starts_predicate(tokens[index : index + 2]) or before.word in lex.CONJUNCTIONS:
        return False
    following = tokens[index + 1].word if index + 1 < len(tokens) else ""
    if is_past_or_participle(verb):
        return following != "by" and not _verb_follows(tokens, index)
    if following == "of" and not verb.startswith(("consist", "die")):
        return False
    if verb in lex.VERBS and not (is_plural(tokens[: back + 1]) or before.word in {"i", "you", "which", "who", "that"}):
        return False
    return lex.THIRD_PERSON.get(verb, verb) not in lex.ALSO_NOUNS or not _verb_follows(tokens, index)


def _verb_follows(tokens: Tokens, index: int) -> bool:
    """Whether the real verb is still to come, as after "built" in "the bridge built in 1890 is long"."""
    for token in tokens[index + 1 :]:
        if token.word in lex.CONJUNCTIONS | lex.SUBORDINATORS | lex.PRONOUNS | {",", ";", ":", "to", "after", "before"}:
            return False
        if is_auxiliary(token) or token.text in lex.SIMPLE_PAST:
            return True
    return False


def is_noun_phrase(tokens: Tokens) -> bool:
    """Whether these words could be a subject with no clause inside."""
    if not 0 < len(tokens) <= _LONGEST_SUBJECT or tokens[0].word in _OPENERS - lex.ADVERBS | lex.CONJUNCTIONS:
        return False
    if all(token.word in lex.ADVERBS for token in tokens):
        return False
    if tokens[-1].word in lex.ARTICLES | lex.PREPOSITIONS | lex.CONJUNCTIONS or is_auxiliary(tokens[0]):
        return False
    if contains(tokens[1:], lex.SUBORDINATORS | lex.PRONOUNS - {"i"}) or contains(tokens, ',;:—–-"“”()'):
        return False
    return not any(is_auxiliary(token) for token in tokens)


def head(phrase: Tokens) -> Tokens:
    """A noun phrase up to its first preposition."""
    return [token for token in phrase[: find(phrase, lex.PREPOSITIONS, 1)] if not token.is_bracket] or phrase


def is_plural(phrase: Tokens) -> bool:
    last = head(phrase)[-1].word
    if last in {"they", "we", "these", "people", "children", "men", "women", "both", "many", "some"}:
        return True
    return contains(head(phrase), {"and"}) or (last.endswith("s") and not last.endswith(("ss", "us", "is", "'s")))


def is_name_word(token: Token) -> bool:
    return token.is_capitalised and (token.word not in _CLOSED or token.text == "I")


def is_name(phrase: Tokens) -> bool:
    """Capitalised throughout, but for an article and particles: "the Duke of York"."""
    words = [token for token in phrase if not token.is_bracket]
    if words and words[0].word == "the":
        words = words[1:]
    if not words or words[0].text == "I" or not (is_name_word(words[0]) and is_name_word(words[-1])):
        return False
    return all(token.is_capitalised or token.text in lex.NAME_PARTICLES or token.text == "the" for token in words)


def name_start(tokens: Tokens) -> int | None:
    """Where the name that ends these tokens begins."""
    starts = [start for start in range(max(len(tokens) - LONGEST_NAME, 0), len(tokens)) if is_name(tokens[start:])]
    return starts[0] if starts else None


def be(subject: Tokens, verb: Token) -> str:
    """The form of "be" for `subject`, in the tense of `verb`."""
    if verb.text in lex.BE:
        return verb.text
    past = verb.text in lex.SIMPLE_PAST | {"had", "did"} or is_past_or_participle(verb.text)
    plural = (
        is_plural(subject) and not is_name(head(subject)) and verb.text != "has" and verb.text not in lex.THIRD_PERSON
    )
    return ("were" if plural else "was") if past else ("are" if plural else "is")


def is_personal_name(phrase: Tokens) -> bool:
    """Whether a name could be a person's."""
    words = [token for token in phrase if not token.is_bracket]
    return is_name(words) and words[0].word != "the" and not contains(words, lex.THINGS) and len(words) <= 6
