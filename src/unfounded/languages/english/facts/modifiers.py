"""Facts that hang on a noun: relative clauses, appositions, participles, and a person's dates."""

import re

from unfounded.languages.english.facts import grammar
from unfounded.languages.english.facts import lexicon as lex
from unfounded.languages.english.facts.tokens import (
    Token,
    Tokens,
    borrowed,
    contains,
    find,
    joined,
    lowered,
    supplied,
    trimmed,
)
from unfounded.languages.patterns import word_set

_DATE = r"(?:\d{1,2} [A-Z][a-z]+,? |[A-Z][a-z]+ \d{1,2}, ?)?\d{3,4}"
_LIFE = re.compile(rf"\((?:(?:born|b\.) (?P<living>{_DATE})|(?P<born>{_DATE}) ?[-–—] ?(?P<died>{_DATE}))\)")
# These describe the subject even where another noun stands nearer: "is a bridge in Scotland known for ...".
_ABOUT_SUBJECT = word_set("known located situated born founded established famous renowned noted")
# After "which", these have the whole clause for their subject: "It is a mammal, which means that ...".
_ABOUT_CLAUSE = word_set("allowed allows explains led made makes means meant")
_ONCE = lex.EVENTS | word_set("designed written directed composed released developed educated raised elected")


def life_dates(tokens: Tokens) -> list[Tokens] | None:
    """Ada Lovelace (1815-1852) was a mathematician."""
    clause = grammar.parse(tokens)
    if not clause or clause.lead or not grammar.is_name(clause.subject) or clause.subject[0].word == "the":
        return None
    *name, bracket = clause.subject
    dates = _LIFE.fullmatch(bracket.text)
    if not dates or not bracket.span or clause.verb.text not in {"is", "was"}:
        return None
    # Years alone may be those of a reign or a war, and a life is seldom so short.
    if dates["born"] and int(dates["died"].split()[-1]) - int(dates["born"].split()[-1]) < 20:
        return None
    if dates["born"] and dates["born"].isdigit() and not (len(name) > 1 and grammar.is_personal_name(name)):
        return None
    facts = []
    for group, verb in (("living", "was born"), ("born", "was born"), ("died", "died")):
        if date := dates[group]:
            span = (bracket.span[0] + dates.start(group), bracket.span[0] + dates.end(group))
            preposition = "in" if date.isdigit() else "on"
            facts.append(joined(borrowed(name), supplied(f"{verb} {preposition}"), [Token(date, span)]))
    return [*facts, joined(borrowed(name), clause.predicate)]


def after_subject(tokens: Tokens) -> list[Tokens] | None:
    """The bridge, which opened in 1890, carries two tracks."""
    start = grammar.lead_length(tokens)
    opening = None if start is None else find(tokens, {","}, start)
    if start is None or opening is None:
        return None
    subject = tokens[start:opening]
    if not grammar.is_noun_phrase(subject) or grammar.find_verb(subject) is not None:
        return None
    # In "parts of the mill, which ..." the aside may be about the nearer noun.
    if contains(subject, lex.PREPOSITIONS) and not grammar.is_name(subject):
        return None
    for closing in range(opening + 3, len(tokens) - 2):
        predicate = tokens[closing + 1 :]
        if tokens[closing].text != "," or not _is_main_predicate(predicate):
            continue
        aside = _predicate_of(tokens[opening + 1 : closing], subject, predicate[grammar.skip_adverbs(predicate)])
        if aside is None:
            return None
        return [joined(subject, aside), joined(tokens[:start], borrowed(subject), predicate)]
    return None


def _is_main_predicate(tokens: Tokens) -> bool:
    if not grammar.starts_predicate(tokens):
        return False
    verb = grammar.skip_adverbs(tokens)
    if not grammar.is_past_or_participle(tokens[verb].text):
        may_be_noun = lex.THIRD_PERSON.get(tokens[verb].text, tokens[verb].text) in lex.ALSO_NOUNS
        return not may_be_noun or _has_object(tokens, verb)
    another = any(token.text == "," and grammar.starts_predicate(tokens[at + 1 :]) for at, token in enumerate(tokens))
    return not another and not contains(tokens[verb + 1 : verb + 2], {"by", ",", "and"})


def _has_object(tokens: Tokens, verb: int) -> bool:
    return verb + 1 < len(tokens) and tokens[verb + 1].word not in {"of", ",", "and", "or"}


def _predicate_of(aside: Tokens, noun: Tokens, verb: Token) -> Tokens | None:
    """What an aside says of its noun, as a predicate in the tense of `verb`."""
    if aside[0].text in {"which", "who"}:
        return aside[1:] if grammar.starts_predicate(aside[1:]) else None
    if contains(aside, lex.SUBORDINATORS - {"that", "who"}) or contains(aside, ";:"):
        return None
    be = grammar.be(noun, verb)
    first = grammar.skip_adverbs(lowered(aside))
    word = aside[first].word
    following = aside[first + 1].word if first + 1 < len(aside) else ""
    if grammar.is_participle(word) and following in lex.PREPOSITIONS and word not in lex.INTRANSITIVE:
        if word in _ONCE:
            be = {"is": "was", "are": "were"}.get(be, be)
        elif aside[0].word in {"now", "today"}:
            be = {"was": "is", "were": "are"}.get(be, be)
        return joined(supplied(be), lowered(aside))
    is_apposition = word in lex.ARTICLES or (word, following) == ("one", "of")
    if is_apposition and first == 0 and not grammar.is_name(aside) and not contains(aside, {","}):
        return joined(supplied(be), lowered(aside))
    return None


def before_subject(tokens: Tokens) -> list[Tokens] | None:
    """Born in Warsaw, she studied in Paris."""
    clause = grammar.parse(tokens)
    if not clause or not clause.lead or clause.lead[-1].text != "," or clause.lead[0].word in {"based", "compared"}:
        return None
    if clause.subject[0].word in lex.POSSESSIVES | {"there"} or any(token.is_possessive for token in clause.subject):
        return None  # a dangling participle: "Born in Warsaw, her work ..."
    if contains(clause.subject, {"as"}):
        return None
    lead = clause.lead[:-1]
    if lead[grammar.skip_adverbs(lowered(lead))].word not in _ONCE | _ABOUT_SUBJECT | lex.MOSTLY_PASSIVE:
        return None
    aside = _predicate_of(lead, clause.subject, clause.verb)
    if aside is None:
        return None
    return [joined(borrowed(clause.subject), aside), joined(clause.subject, clause.predicate)]


def after_complement(tokens: Tokens) -> list[Tokens] | None:
    """She was a chemist who discovered radium. It is a bridge, known for its colour."""
    clause = grammar.parse(tokens)
    if not clause or clause.verb.text not in lex.BE or clause.subject[0].word == "there":
        return None
    rest = clause.complement
    # After "the first person who" the clause is part of the noun: neither half stands without the other.
    if not contains(rest[:1], {"a", "an"}):
        return None
    for index in range(2, len(rest) - 2):
        word, before, tail = rest[index].text, rest[:index], rest[index:]
        if rest[index - 1].word in lex.CONJUNCTIONS | lex.DETERMINERS or rest[index - 1].is_adverb:
            continue
        nearest = not contains(before, lex.PREPOSITIONS)
        at = grammar.skip_adverbs(tail)
        describes = tail[at].text in _ABOUT_SUBJECT or (nearest and tail[at].text in _ONCE)
        if word == "which" and contains(tail[1:2], _ABOUT_CLAUSE):
            return None
        if word in {"who", "that", "which"} and nearest and grammar.starts_predicate(tail[1:]):
            predicate = tail[1:]
        elif describes and at < len(tail) - 1:
            if tail[at + 1].word not in lex.PREPOSITIONS or not (nearest or _ends_with_place(before)):
                return None
            if (tail[at + 1].word == "as" and not nearest) or contains(tail, {"that", "which", "who"}):
                return None
            once = tail[at].text in _ONCE
            predicate = joined(supplied("was" if once else clause.verb.text), tail)
        elif word in lex.SUBORDINATORS or grammar.is_auxiliary(rest[index]):
            return None
        else:
            continue
        return [trimmed(tokens[: len(tokens) - len(tail)]), joined(borrowed(clause.subject), predicate)]
    return None


def _ends_with_place(tokens: Tokens) -> bool:
    start = grammar.name_start(trimmed(tokens))
    return start is not None and tokens[start - 1].text in {"in", "from", ","}


def after_name(tokens: Tokens) -> list[Tokens] | None:
    """She married Pierre Curie, who taught physics."""
    clause = grammar.parse(tokens)
    if not clause or contains(clause.predicate, lex.REPORTING):
        return None
    comma = find(tokens, {","}, len(tokens) - len(clause.predicate))
    start = None if comma is None else grammar.name_start(tokens[:comma])
    if comma is None or start is None or len(tail := tokens[comma + 1 :]) < 3 or contains(tail, ",;"):
        return None
    name, before = tokens[start:comma], tokens[len(tokens) - len(clause.predicate) : start]
    # In "a book about Rome, which ..." the clause may belong to either noun, and a list of names to all or the last.
    if contains(before, lex.DETERMINERS | lex.CONJUNCTIONS | lex.SUBORDINATORS) or name[-1].is_possessive:
        return None
    if not before or any(token.is_capitalised for token in before) or (clause.verb.text in lex.BE and len(before) == 1):
        return None
    if tail[0].text == "which" and not contains(tail[1:2], lex.BE | {"has", "lies"}):
        return None  # "which led to ..." is about the whole event
    if tail[0].text not in {"who", "which", "a", "an"} or name[-1].word in lex.MONTHS:
        return None
    if tail[0].text == "which" and before[-1].text in {"in", "at", "near"}:
        return None
    if tail[0].text in {"a", "an"} and (grammar.find_verb(tail) is not None or contains(tail, lex.SUBORDINATORS)):
        return None
    aside = _predicate_of(tail, name, clause.verb if clause.verb.text not in lex.BE else Token("is"))
    return None if aside is None else [tokens[:comma], joined(borrowed(name), aside)]


def after_place(tokens: Tokens) -> list[Tokens] | None:
    """She moved to Paris, where she studied physics."""
    where = find(tokens, {"where"})
    if where is None or where < 4 or tokens[where - 1].text != ",":
        return None
    main, there = tokens[: where - 1], tokens[where + 1 :]
    start, first, second = grammar.name_start(main), grammar.parse(main), grammar.parse(there)
    if not start or not first or not second or second.lead or second.subject[0].word not in {"he", "she"}:
        return None
    has_more_clauses = contains(first.predicate + there, lex.SUBORDINATORS | {",", ";"})
    if has_more_clauses or main[start - 1].text not in {"to", "in", "at"}:
        return None
    preposition = "at" if main[start - 1].text == "at" or contains(main[start:], lex.INSTITUTIONS) else "in"
    return [main, joined(supplied(preposition), [*borrowed(main[start:]), Token(",", spaced=False)], there)]
