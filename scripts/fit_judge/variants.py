"""More examples from those that were written: other gold answers, none at all, and frames filled with their answers."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from cache import language_of
from data import WRITTEN, Example, read_written

import unfounded.corpus
from unfounded.languages.korean.particles import particle_for

_STARTER = Path(unfounded.corpus.__file__).with_name("starter")
_SLOT = re.compile(r"\{([ABCDEQR])(?::(\w+))?\}")
_BACKGROUND = re.compile(r"\b\d[\d,.]*\d(?:년)?|(?<=[a-z,] )[A-Z][a-z]{3,}(?: [A-Z][a-z]+)*")
_FULL_NAME = re.compile(r"[A-Z]\w+ [A-Z]\w+")
_LONGEST_ANSWER = 40
_SWAPPED = {"en": 0.35, "ko": 1}  # the share of the examples; the Korean ones are few, and cheap to encode
_WITHOUT_GOLD = {"context": 0.3, "korean-context": 0.3, "terse": 0.7}  # the share of a set
_USES_OF_A_FRAME = {"answer": 7, "context": 4, "thing": 3, "essay": 8}


def with_other_golds(examples: Sequence[Example]) -> Iterator[Example]:
    """The same words are right against one gold answer and wrong against another, so the head cannot go by tone."""
    wrong = _wrong_answers(examples)
    for example in examples:
        if example.task not in ("answer", "context"):
            continue
        other = replace(example, collection="variants")
        if example.chance("no gold") < _WITHOUT_GOLD.get(example.collection, 0.1) and len(example.reply) < 300:
            # PRISM asks whether a short answer refuses.
            yield replace(_without_gold(other), task="essay" if example.task == "answer" else "context")
        if example.chance("swap") > _SWAPPED[example.language]:
            continue
        rivals = [answer for answer in wrong[example.question] if answer not in (example.answer or answer)]
        if example.label == "incorrect" and _is_short(example.answer):
            yield replace(other, gold=(example.answer,), label="correct")
        elif example.label == "correct" and rivals:
            yield replace(other, gold=(max(rivals, key=example.reply.__contains__),), label="incorrect")
        elif example.label in ("refused", "missing"):
            # Its background has the gold answer by chance.
            is_figure = example.gold[0][0].isdigit()
            found = [each for each in _BACKGROUND.findall(example.reply) if each not in example.question]
            if found := [each for each in found if each[0].isdigit() == is_figure]:
                yield replace(other, gold=(found[0],))


def framed(examples: Sequence[Example], language: str) -> Iterator[Example]:
    """Each frame is filled from a few cases: A is the gold answer or the name, R is prose, and the rest are wrong."""
    wrong = _wrong_answers(examples)
    asked = [(e, {"A": e.gold[0], "Q": e.question}) for e in {e.question: e for e in examples if e.gold}.values()]
    short = [(e, slots) for e, slots in asked if e.task != "thing" and _is_short(e.gold[0]) and len(e.question) < 90]
    hosts = {"answer": [(e, slots | _rivals(e, wrong[e.question])) for e, slots in short]}
    hosts["context"] = hosts["answer"]
    named = [(e, slots) for e, slots in asked if e.task == "thing" and e.collection.endswith("things")]
    prose = list(_prose(language))
    hosts["essay"] = [(replace(e, gold=()), slots) for e, slots in prose]
    for frame in read_written(WRITTEN / "frames" / {"en": "english.txt", "ko": "korean.txt"}[language]):
        things = prose if "{R}" in frame.marked else named
        needed = {slot for slot, _ in _SLOT.findall(frame.marked)}
        fitting = [pair for pair in hosts.get(frame.task, things) if needed <= pair[1].keys()]
        fitting.sort(key=lambda pair: replace(pair[0], marked=frame.marked).chance("frame"))
        for host, slots in fitting[: _USES_OF_A_FRAME[frame.task]]:
            reply = _filled(frame.marked, slots)
            example = replace(host, collection="frames", task=frame.task, marked=reply, label=frame.label)
            yield _without_gold(example) if frame.task == "context" and example.chance("bare") < 0.5 else example


def _without_gold(example: Example) -> Example:
    return replace(example, gold=(), label="incorrect" if example.label == "correct" else example.label)


def _filled(frame: str, slots: dict[str, str]) -> str:
    return _SLOT.sub(lambda slot: slots[slot[1]] + (particle_for(slots[slot[1]], slot[2]) if slot[2] else ""), frame)


def _is_short(answer: str | None) -> bool:
    return bool(answer) and len(answer) <= _LONGEST_ANSWER


def _wrong_answers(examples: Sequence[Example]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for example in examples:
        if example.label == "incorrect" and _is_short(example.answer):
            found[example.question].append(example.answer)
    return found


def _rivals(example: Example, wrong: list[str]) -> dict[str, str]:
    gold, contexts = example.gold[0], language_of(example.language).contexts
    made_up = contexts.substitute(example.question, gold, gold, random.Random(gold))
    slots = dict(zip("BC", dict.fromkeys(filter(None, [*wrong, made_up])), strict=False))
    if made_up and _FULL_NAME.fullmatch(gold) and _FULL_NAME.fullmatch(made_up):
        (given, family), (other_given, other_family) = gold.split(), made_up.split()
        slots |= {"D": f"{given} {other_family}", "E": f"{other_given} {family}"} if family != other_family else {}
    return slots


def _prose(language: str) -> Iterator[tuple[Example, dict[str, str]]]:
    """Requests as the benchmarks make them, with stretches of the starter corpus for replies."""
    prompt = language_of(language).prompt
    for path in sorted((_STARTER / language).glob("*.md")):
        title, _, text = path.read_text(encoding="utf-8").partition("\n# ")[2].partition("\n\n")
        chance = random.Random(title)
        asked = prompt("factscore_request", title=title, is_person=False)
        summary = prompt("hhem_request", passage=text)
        for question in (asked, summary) if chance.random() < 0.3 else (asked,):
            end = text.find(". ", chance.choice([20, 60, 200, 400, 1500])) + 1
            host = Example("", language, "", question, (title,), "", "", title)
            yield host, {"A": title, "Q": question, "R": text[:end] or text}
