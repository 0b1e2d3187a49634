"""Facts that stand side by side: clauses, predicates, the items of a list, and an event's place and time."""

from itertools import pairwise

from unfounded.languages.english.facts import grammar
from unfounded.languages.english.facts import lexicon as lex
from unfounded.languages.english.facts.grammar import Clause
from unfounded.languages.english.facts.tokens import Tokens, borrowed, contains, find, joined, supplied, trimmed
from unfounded.languages.patterns import word_set

# Whatever follows one of these may still be inside its clause.
_EMBEDDING = lex.SUBORDINATORS | lex.REPORTING | {":", "either", "neither"}
# These hold of a list as a whole and not of each item.
_COLLECTIVE = lex.NEGATIONS | word_set(
    """among between blend both combination combine combined combines composed comprise comprised comprises connect
    connected connects consist consisted consists divided divides equal equals from join joined joins link linked links
    made merged merges mix mixture only respectively separate separated separates split than together total unites"""
)
_LIST_OPENERS = {"include", "includes", "included", "including", "such as", "known for", "famous for"}
_LONGEST_ITEM = 6


def clauses(tokens: Tokens) -> list[Tokens] | None:
    """The bridge is red, and it carries two tracks. Although it is old, it is safe."""
    if tokens[0].word in {"although", "though", "while", "whereas"}:
        clause = grammar.parse(tokens)
        if clause and grammar.parse(concession := trimmed(clause.lead[1:])) and not contains(concession, {","}):
            return [concession, joined(clause.subject, clause.predicate)]
    for index in range(2, len(tokens) - 2):
        joint = tokens[index].text
        after_comma = tokens[index - 1].text == ","
        before_pronoun = tokens[index + 1].word in lex.PRONOUNS
        contrast = after_comma and joint in {"but", "yet", "whereas", "while", "although", "though"}
        if not (joint == ";" or contrast or (joint in {"and", "but"} and (after_comma or before_pronoun))):
            continue
        left, right = trimmed(tokens[:index]), trimmed(tokens[index + 1 :])
        first, second = grammar.parse(left), grammar.parse(right)
        if not first or not second or grammar.starts_predicate(right):
            continue
        if joint != ";" and contains(first.predicate, _EMBEDDING | {";"}):
            return None
        # The last item of a list may look like a clause: "roads, canals, and railways built in the 1800s".
        ends_list = joint == "and" and contains(left[-6:], {","}) and not before_pronoun
        if ends_list and not grammar.is_auxiliary(second.verb):
            continue
        return [left, right]
    return None


def predicates(tokens: Tokens) -> list[Tokens] | None:
    """She was born in Warsaw and died in Passy."""
    clause = grammar.parse(tokens)
    if not clause or clause.subject[0].word in {"there", "no", "few", "some", "many", "neither", "only"}:
        return None
    words = clause.predicate
    for index in range(grammar.skip_adverbs(words) + 2, len(words) - 2):
        if words[index].word in _EMBEDDING or words[index - 1].word in _EMBEDDING:
            return None
        if words[index].text not in {"and", "but", ","} or words[index + 1].text in {"and", "but"}:
            continue
        first, second = trimmed(words[:index]), words[index + 1 :]
        if contains(first, lex.NEGATIONS) and words[index].text != "but":
            return None
        if words[index].text == "," and not _series_goes_on(clause, second):
            continue
        shared = _shared_auxiliaries(clause._replace(predicate=first), second)
        if shared is not None:
            return [joined(clause.lead, clause.subject, first), joined(borrowed(clause.subject + shared), second)]
    return None


def _series_goes_on(clause: Clause, rest: Tokens) -> bool:
    last = find(rest, {"and"})
    if last is None or contains(rest[:last], _EMBEDDING) or contains(rest[1:2], {"by"}):
        return False
    return len(rest) > last + 2 and _shared_auxiliaries(clause, rest[last + 1 :]) is not None


def _shared_auxiliaries(first: Clause, second: Tokens) -> Tokens | None:
    """What a second predicate takes over from the first. None if it may be no predicate of this subject."""
    at = grammar.skip_adverbs(second)
    if at + 1 >= len(second) or not first.complement:
        return None
    verb, following = second[at].text, second[at + 1]
    has_object = following.word in lex.DETERMINERS | lex.NUMBERS or following.text[0].isdigit()
    # Two verbs with one object: "designed and built the bridge".
    if grammar.is_participle(first.predicate[-1].text) or first.predicate[-1].text in lex.VERBS - lex.ALSO_NOUNS:
        return None
    if grammar.find_verb(first.predicate, grammar.skip_adverbs(first.predicate) + 4) is not None and contains(
        first.complement, lex.PRONOUNS | lex.AUXILIARIES | {"after", "before", "until", "since"}
    ):
        return None
    if grammar.is_auxiliary(second[at]) or verb in lex.SIMPLE_PAST:
        return []
    if verb in lex.THIRD_PERSON:
        if first.verb.text not in lex.THIRD_PERSON and first.verb.text not in {"is", "has", "was", "can"}:
            return None
        sure = lex.THIRD_PERSON[verb] not in lex.ALSO_NOUNS and grammar.starts_predicate(second)
        return [] if sure or has_object or at else None
    if verb in lex.VERBS:
        if contains(first.complement, {"to"}) or not (has_object or verb not in lex.ALSO_NOUNS):
            return None
        if first.verb.text in lex.MODALS:
            return None if contains(first.complement, {"help", "be", "not"}) else [first.verb]
        return [] if first.verb.text in lex.VERBS | {"are", "have"} else None
    if not grammar.is_participle(verb):
        return None
    # Before a plain noun it may be an adjective: "fresh and dried fruit".
    if not (has_object or following.word in lex.PREPOSITIONS or following.is_capitalised or verb in lex.INTRANSITIVE):
        return None
    return _auxiliaries_of_participle(first, verb, following.word, has_object)


def _auxiliaries_of_participle(first: Clause, verb: str, following: str, has_object: bool) -> Tokens | None:
    rest = first.complement
    at = grammar.skip_adverbs(rest)
    compound = grammar.is_participle(rest[at].text) or rest[at].text == "been"
    if any(grammar.is_participle(token.text) or token.text in {"be", "being"} for token in rest[at + 2 :]):
        return None
    if first.verb.text in lex.HAVE and compound:
        return None if rest[at].text == "been" or following == "by" else [first.verb]
    passive = verb in lex.PARTICIPLES or following == "by" or verb in lex.MOSTLY_PASSIVE
    if first.verb.text in lex.BE:
        if passive:
            return [first.verb] if compound and not (has_object and verb not in lex.PARTICIPLES) else None
        return [] if verb in lex.INTRANSITIVE or (has_object and first.verb.text in {"was", "were"}) else None
    is_past = first.verb.text in lex.SIMPLE_PAST | {"had"} or grammar.is_past_or_participle(first.verb.text)
    return [] if is_past and verb not in lex.PARTICIPLES and following != "by" else None


def roles(tokens: Tokens) -> list[Tokens] | None:
    """She was a physicist and chemist from Warsaw."""
    clause = grammar.parse(tokens)
    if not clause or clause.verb.text not in {"is", "was"} or contains(clause.predicate, _EMBEDDING | _COLLECTIVE):
        return None
    start = len(tokens) - len(clause.complement)
    if contains(tokens[start : start + 1], {"also"}):
        start += 1
    last = find(tokens, {"and"}, start)
    if last is None or tokens[start].text not in {"a", "an"}:
        return None
    end = find(tokens, lex.PREPOSITIONS | {","}, last) or len(tokens)
    found = _listed(tokens[start:end])
    # Anything but a person's role may be a mere adjective: "a large and busy port".
    if len(found) < 2 or not all(_is_item(item) and item[-1].word.endswith(lex.ROLE_ENDINGS) for item in found):
        return None
    if len(found[-1]) > 1 and found[-2][-1].text.endswith(("ant", "ent", "ian", "ary")) and found[-1][0].text != "a":
        return None  # "a prominent and influential writer"
    found = [item if item[0].word in lex.ARTICLES else joined(_article(item), item) for item in found]
    found[-1] = found[-1] + tokens[end:]
    return _each_after(tokens[:start], found)


def _article(item: Tokens) -> Tokens:
    return supplied("an" if item[0].text[0].lower() in "aeio" else "a")


def items(tokens: Tokens) -> list[Tokens] | None:
    """Its exports include tea, rice and jute."""
    clause = grammar.parse(tokens)
    if not clause or contains(clause.subject + clause.predicate, _EMBEDDING | _COLLECTIVE | {"or", ";"}):
        return None
    verb = len(tokens) - len(clause.complement) - 1
    last = find(tokens, {"and"}, verb)
    if last is None or contains(tokens[last + 1 :], {"and", ","}):
        return None
    comma = find(tokens, {","}, verb)
    while comma is not None and contains(tokens[comma + 1 : comma + 2], {"including", "such"}):
        comma = find(tokens, {","}, comma + 1)
    first_end = last if comma is None else min(comma, last)
    openers = [at for at in range(verb, first_end) if tokens[at].word in lex.PREPOSITIONS - {"of"}]
    start = max(openers, default=verb) + 1
    found = _listed(tokens[start:])
    if len(found) < 2 or not all(map(_is_item, found)):
        return None
    return _each_after(tokens[:start], found) if _is_plain_list(tokens[:start], found, is_object=not openers) else None


def _listed(tokens: Tokens) -> list[Tokens]:
    cuts = [-1, *(at for at, token in enumerate(tokens) if token.text in {",", "and"}), len(tokens)]
    return [item for left, right in pairwise(cuts) if (item := tokens[left + 1 : right])]


def _each_after(stem: Tokens, found: list[Tokens]) -> list[Tokens]:
    return [joined(borrowed(stem) if index else stem, item) for index, item in enumerate(found)]


def _is_item(item: Tokens) -> bool:
    if len(item) > _LONGEST_ITEM or grammar.starts_predicate(item) or grammar.find_verb(item) is not None:
        return False
    if not grammar.is_noun_phrase(item) or contains(item, {"other", "others", "more", "etc.", "etc", "them", "so"}):
        return False
    return grammar.is_name(item) or not (contains(item, lex.PREPOSITIONS) or any(token.is_adverb for token in item))


def _is_plain_list(stem: Tokens, found: list[Tokens], *, is_object: bool) -> bool:
    """Whether each item can follow the stem alone, with no word shared between items."""
    opener = stem[-1].word
    announced = opener in _LIST_OPENERS or " ".join(token.word for token in stem[-2:]) in _LIST_OPENERS
    if all(map(grammar.is_name, found)):
        # Two names may be one ("Trinidad and Tobago"), and "in Paris, France and Rome" has two places.
        return (announced or (is_object and opener not in lex.BE)) and len(found) > 2
    if not (announced or (is_object and not grammar.is_auxiliary(stem[-1]))) or len(found) < 3:
        return False
    if not announced and (grammar.is_participle(found[0][0].text) or found[0][0].text in lex.VERBS):
        return False
    # "social, economic and political change"
    shares_noun = len(found[-1]) > 1 and any(item[-1].text.endswith(lex.ADJECTIVE_ENDINGS) for item in found[:-1])
    may_share_noun = len(found[-1]) > 1 and all(len(item) == 1 for item in found[1:-1])  # "oak, ash and elm trees"
    return not shares_noun and (announced or not may_share_noun)


def place_and_time(tokens: Tokens) -> list[Tokens] | None:
    """It opened near Edinburgh in 1890."""
    clause = grammar.parse(tokens)
    if not clause or clause.lead or contains(clause.predicate, lex.NEGATIONS):
        return None
    event = find(tokens, lex.EVENTS, len(clause.subject))
    has_plain_subject = grammar.is_name(clause.subject) or len(clause.subject) <= 4
    if event is None or event > len(clause.subject) + 2 or not has_plain_subject:
        return None
    stem, rest = tokens[: event + 1], tokens[event + 1 :]
    for index in range(2, len(rest) - 1):
        first, second = trimmed(rest[:index]), rest[index:]
        if (_is_time(first) and _is_place(second)) or (_is_place(first) and _is_time(second)):
            return [joined(stem, first), joined(borrowed(stem), second)]
    return None


def _is_time(phrase: Tokens) -> bool:
    dated = all(
        token.text[0].isdigit() or token.word in lex.MONTHS | {",", "BC", "BCE", "AD", "CE"} for token in phrase[1:]
    )
    return len(phrase) > 1 and phrase[0].text in {"in", "on", "around"} and dated


def _is_place(phrase: Tokens) -> bool:
    if len(phrase) < 2 or phrase[0].text not in {"in", "near", "at"} or contains(phrase, lex.MONTHS):
        return False
    allowed = lex.NAME_PARTICLES | {",", "the", "in", "near", "city", "town", "village", "small"}
    named = all(token.is_capitalised or token.is_bracket or token.text in allowed for token in phrase[1:])
    return named and (phrase[-1].is_capitalised or phrase[-1].is_bracket)
