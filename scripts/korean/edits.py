"""Rule-made cases: a Wikipedia sentence as it is, lightly reworded, or with a number, a name or a negation changed."""

import gzip
import json
import random
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from unfounded.languages import load_language
from unfounded.languages.korean.clauses import reworded
from unfounded.languages.korean.morphemes import analyse, inflect
from unfounded.languages.korean.particles import attach

Row = dict[str, Any]

_SYNONYMS = """
    사용/이용 설립/창립 사망/별세 불린/일컬어진 매우/아주 주로/대개 현재/오늘날 모두/전부
    함께/같이 가장/제일 여러/다양한 나라/국가 시작/개시 최초로/처음으로 유명한/이름난 거대한/커다란
"""
_SYNONYM = dict(pair.split("/") for pair in _SYNONYMS.split())
_PLAIN = re.compile(r"[가-힣\d][^\n\"“”:|()]{28,120}[가-힣]다\.")
_OPENING_DATE = re.compile(r"(\d[\d년월일 ]+[년월일]에?) ([가-힣 ]{2,12}?[은는]) ")
_PARTICLE = re.compile(r"(?:으로|[은는이가을를와과로])(?= )")


class Change(NamedTuple):
    start: int
    end: int
    words: str


def read_rows(path: Path) -> list[Row]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def make_cases(articles: list[Row], count: int) -> list[Row]:
    """Rows for `check`, half of them wrong, each from an article of its own."""
    chance = random.Random(0)
    kinds = ["unchanged", "number", "reworded", "name", "reworded", "negation"]
    cases: list[Row] = []
    for article in chance.sample(articles, len(articles)):
        paragraphs = [line for line in article["text"].split("\n") if 200 < len(line) < 1200]
        if paragraphs and (case := _case(kinds[len(cases) % len(kinds)], chance.choice(paragraphs), chance)):
            cases.append(case)
        if len(cases) == count:
            break
    return cases


def _case(kind: str, source: str, chance: random.Random) -> Row | None:
    sentences = [piece.text for piece in load_language("ko").text.sentences(source) if _PLAIN.fullmatch(piece.text)]
    for sentence in chance.sample(sentences, len(sentences)):
        # Wrong sentences are reworded as often as right ones, so that the rewording gives nothing away.
        is_reworded = kind == "reworded" or (kind != "unchanged" and chance.random() < 2 / 3)
        response = _lightly_reworded(sentence) if is_reworded else sentence
        row = {"kind": kind, "source": source, "response": response, "hallucinated": False, "spans": []}
        if kind not in _CHANGES and is_reworded == (response != sentence):
            return row
        if kind in _CHANGES and (change := _CHANGES[kind](response, source, chance)):
            wrong = response[: change.start] + change.words + response[change.end :]
            spans = [[change.start, change.start + len(change.words)]]
            return row | {"response": wrong, "hallucinated": True, "spans": spans}
    return None


def _lightly_reworded(sentence: str) -> str:
    """With synonyms, the subject before an opening date, and a polite ending."""
    sentence = re.sub(
        rf"(?<![가-힣])({'|'.join(_SYNONYM)})(?=[ 하한했되된됐다])", lambda word: _SYNONYM[word[0]], sentence
    )
    if opening := _OPENING_DATE.match(sentence):
        sentence = f"{opening[2]} {opening[1]} {sentence[opening.end() :]}"
    *_, stem, ending, _ = morphemes = analyse(sentence)
    stem = morphemes[-4] if stem.tag == "EP" else stem
    if ending.tag != "EF" or not stem.tag.startswith(("V", "XS")):
        return sentence
    kept = [morpheme.part for morpheme in morphemes[morphemes.index(stem) : -2]]
    return f"{sentence[: stem.start]}{inflect([*kept, ('습니다', 'EF')])}."


def _number(sentence: str, source: str, chance: random.Random) -> Change | None:
    if not (numbers := list(re.finditer(r"\d+", sentence))):
        return None
    number = chance.choice(numbers)
    place = chance.randrange(len(number[0]))
    digit = chance.choice([digit for digit in "123456789" if digit != number[0][place]])
    return Change(*number.span(), number[0][:place] + digit + number[0][place + 1 :])


def _name(sentence: str, source: str, chance: random.Random) -> Change | None:
    """Another name of the same paragraph, which word overlap cannot see."""
    names = [m for m in analyse(sentence) if m.tag == "NNP" and len(m.form) > 1]
    others = [m.form for m in analyse(source) if m.tag == "NNP" and len(m.form) > 1 and m.form not in sentence]
    name = chance.choice(names) if names else None
    if not name or not (others := [other for other in others if name.form not in other]):
        return None
    other, particle = chance.choice(others), _PARTICLE.match(sentence, name.end)
    if particle:
        return Change(name.start, particle.end(), attach(other, particle[0]))
    return Change(name.start, name.end, other)


def _negation(sentence: str, source: str, chance: random.Random) -> Change | None:
    denied = reworded(sentence, "denial")
    if re.search("않|없|아니|못", sentence[-10:]) or denied == sentence:
        return None
    start = sentence.rindex(" ") + 1
    return Change(start, len(sentence) - 1, denied[start:-1])


_CHANGES: dict[str, Callable[[str, str, random.Random], Change | None]] = {
    "number": _number,
    "name": _name,
    "negation": _negation,
}
