"""Faithful sentences, with one thing changed or none: the errors that word overlap cannot see."""

import random
import re
from dataclasses import replace
from itertools import combinations

from data import Example, Mark, joined

from unfounded.languages import Language

Change = tuple[int, int, str]  # what to put in the place of sentence[start:end]

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*")
_OPPOSITES = """
    before/after more/less first/last most/least won/lost increase/decrease high/low higher/lower large/small
    north/south east/west early/late man/woman men/women father/mother son/daughter good/bad best/worst open/closed
    public/private new/old always/never with/without above/below inside/outside days/weeks months/years
    million/billion hours/minutes buy/sell bought/sold began/ended rose/fell long/short hot/cold many/few
"""
_OPPOSITE = {a: b for pair in _OPPOSITES.split() for a, b in (pair.split("/"), pair.split("/")[::-1])}


def make_edits(texts: list[tuple[str, str]], language: Language, chance: random.Random) -> list[Example]:
    """From each source and a text faithful to it, a few sentences, alone and in a row, with and without an error."""
    examples, sources = [], [source for source, _ in texts]
    for source, text in texts:
        sentences = [piece.text for piece in language.text.sentences(text) if _is_plain(piece.text)]
        if len(sentences) < 3:
            continue
        picked = sorted(chance.sample(sentences, min(len(sentences), chance.randint(2, 5))), key=sentences.index)
        copies = [Example("edits", (source,), "", sentence, (), marks_talk=True) for sentence in picked]
        for place in chance.sample(range(len(copies)), 2):
            options = [found for edit in _EDITS if (found := edit(picked[place], source, sources, chance))]
            if options:
                wrong = _applied(copies[place], chance.choice(options))
                pair = [copies[place], wrong]
                if chance.random() < 0.5:
                    pair = [joined(copies), joined([*copies[:place], wrong, *copies[place + 1 :]])]
                examples += pair
    return examples


def _is_plain(sentence: str) -> bool:
    return bool(re.fullmatch(r"[A-Z][^\n:\"“”|#]{50,200}[a-z]\.", sentence))


def _applied(copy: Example, changes: list[Change]) -> Example:
    response, faults, done = "", [], 0
    for start, end, words in sorted(changes):
        response += copy.response[done:start]
        faults.append(Mark(len(response), len(response) + len(words), "contradicted"))
        response, done = response + words, end
    return replace(copy, response=response + copy.response[done:], marks=tuple(faults))


def _digit(sentence: str, source: str, others: list[str], chance: random.Random) -> list[Change]:
    numbers = list(re.finditer(r"\b\d+\b", sentence))
    if not numbers:
        return []
    number = chance.choice(numbers)
    place = chance.randrange(len(number[0]))
    digit = chance.choice([digit for digit in "123456789" if digit != number[0][place]])
    return [(*number.span(), number[0][:place] + digit + number[0][place + 1 :])]


def _name(sentence: str, source: str, others: list[str], chance: random.Random) -> list[Change]:
    names = list(_NAME.finditer(sentence))
    donor = chance.choice([source, chance.choice(others)])
    strangers = [name for name in _NAME.findall(donor) if not any(part in sentence for part in name.split())]
    return [(*chance.choice(names).span(), chance.choice(strangers))] if names and strangers else []


def _roles(sentence: str, source: str, others: list[str], chance: random.Random) -> list[Change]:
    # Names in a list can change places without harm.
    pairs = [
        (first, second)
        for first, second in combinations(_NAME.finditer(sentence), 2)
        if first[0] not in second[0]
        and second[0] not in first[0]
        and re.fullmatch(r"(?!.*\b(?:and|or|with)\b)[^,]{12,}", sentence[first.end() : second.start()])
    ]
    if not pairs:
        return []
    first, second = chance.choice(pairs)
    return [(*first.span(), second[0]), (*second.span(), first[0])]


def _negation(sentence: str, source: str, others: list[str], chance: random.Random) -> list[Change]:
    verb = re.search(r"\b(is|are|was|were|will|can|could|would|should|did|does)( not)?\b(?!['’])", sentence)
    return [(*verb.span(), verb[1] if verb[2] else f"{verb[1]} not")] if verb else []


def _opposite(sentence: str, source: str, others: list[str], chance: random.Random) -> list[Change]:
    words = [word for word in re.finditer(r"\b[a-z]+\b", sentence) if word[0] in _OPPOSITE]
    return [(*word.span(), _OPPOSITE[word[0]]) for word in chance.sample(words, min(len(words), 1))]


def _noun(sentence: str, source: str, others: list[str], chance: random.Random) -> list[Change]:
    noun = r"(?<=\bthe )[a-z]{4,}(?= (?:of|in|to|was|is|and|on|for)\b|[,.])"
    own, foreign = list(re.finditer(noun, sentence)), re.findall(noun, chance.choice(others))
    foreign = [word for word in foreign if word not in source]
    return [(*chance.choice(own).span(), chance.choice(foreign))] if own and foreign else []


_EDITS = [_digit, _name, _roles, _negation, _opposite, _noun]
