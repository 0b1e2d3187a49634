"""More examples from those that were written: other gold answers, none at all, and frames filled with their answers."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from cache import laid_out, language_of
from data import WRITTEN, Example, read_written

import unfounded.corpus
from unfounded.languages.korean.particles import particle_for
from unfounded.languages.rules.text import Piece

_STARTER = Path(unfounded.corpus.__file__).with_name("starter")
_SLOT = re.compile(r"\{([ABCDENQRY])(?::(\w+))?\}")
_BACKGROUND = re.compile(r"\b\d[\d,.]*\d(?:년)?|(?<=[a-z,] )[A-Z][a-z]{3,}(?: [A-Z][a-z]+)*")
_FULL_NAME = re.compile(r"[A-Z]\w+ [A-Z]\w+")
_LONGEST_ANSWER = 40
_SWAPPED = {"en": 0.35, "ko": 1}  # the share of the examples; the Korean ones are few, and cheap to encode
_MISNAMED = {"en": 0.7, "ko": 1}
_MISPLACED = 0.12
_QUOTED_AS = {"correct": "Y", "incorrect": "N"}
_LONGEST_QUOTED = 250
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
        if example.chance("swap") > _SWAPPED[example.language] and example.collection != "settling":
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


def with_other_names(examples: Sequence[Example]) -> Iterator[Example]:
    """A right reply is made wrong by another name, a part of one, or a name that only starts or ends as its own."""
    named = [each for each in examples if _gives_a_name(each)]
    for example in named:
        if example.chance("misnamed") > _MISNAMED[example.language]:
            continue
        gold, chance = example.gold[0], random.Random(example.marked)
        other = _drawn(named, example).gold[0]
        kept = len(gold) - max(len(gold.split()[-1]) // 2, 1)
        names = [other, other.split()[0], other.split()[-1], gold[:kept] + other[-max(len(gold) - kept, 1) :]]
        if " " in gold and " " in other:
            names += [f"{gold.split()[0]} {other.split()[-1]}", f"{other.split()[0]} {gold.split()[-1]}"]
        is_person = _FULL_NAME.fullmatch(gold)  # half of another kind of name may be the same thing: "Mount", "River"
        for name in chance.sample(names if is_person else names[:4], 2):
            bare = replace(example, marked=f"[[{name}]]")
            wrong = replace(bare if chance.random() < 0.4 else _saying(example, name), collection="misnamed")
            if not laid_out(wrong).mentions and not any(name in each for each in example.gold):
                yield replace(wrong, label="incorrect")
        if chance.random() < 0.4:  # or the head would go by whether the name suits the question
            yield replace(_saying(example, other), collection="misnamed", gold=(other,))


def misplaced(examples: Sequence[Example]) -> Iterator[Example]:
    """The answer to another question is wrong. If a figure was asked for and it has none, it settles nothing."""
    right = [each for each in examples if each.task == "answer" and each.label == "correct"]
    right = [each for each in right if each.answer and 25 < len(each.reply) < 90]
    for example in right:
        if example.chance("misplaced") < _MISPLACED:
            moved = replace(example, collection="misplaced", marked=_drawn(right, example).marked)
            reply = laid_out(moved)
            lacks_a_figure = reply.golds[0].figure and not any(word.quantity for word in reply.words)
            if not reply.mentions:
                yield replace(moved, label="unverifiable" if lacks_a_figure else "incorrect")


def framed(examples: Sequence[Example], language: str) -> Iterator[Example]:
    """Each frame is filled from a few cases: examples/README.md says what the slots are."""
    wrong = _wrong_answers(examples)
    asked = [(e, {"A": e.gold[0], "Q": e.question}) for e in {e.question: e for e in examples if e.gold}.values()]
    short = [(e, slots) for e, slots in asked if e.task != "thing" and _is_short(e.gold[0]) and len(e.question) < 90]
    quoted = defaultdict(dict)
    for each in examples:
        if each.label in _QUOTED_AS and each.answer and 40 < len(each.reply) < _LONGEST_QUOTED:
            quoted[each.question][_QUOTED_AS[each.label]] = each.reply
    hosts = {"answer": [(e, slots | _rivals(e, wrong[e.question]) | quoted[e.question]) for e, slots in short]}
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


def _gives_a_name(example: Example) -> bool:
    if example.label != "correct" or example.answer not in example.gold[:1] or len(example.reply) > 120:
        return False
    is_name = not example.answer[0].islower() and not any(map(str.isdigit, example.answer))
    return is_name and 2 < len(example.answer) < 25 and not laid_out(example).golds[0].figure


def _drawn(examples: Sequence[Example], beside: Example) -> Example:
    """One with another question. It seldom changes as examples are added."""
    others = (each for each in examples if each.question != beside.question)
    return min(others, key=lambda each: each.chance(beside.marked))


def _saying(example: Example, answer: str) -> Example:
    ((before, through),) = example.answers
    place = Piece(example.answer, len(before), len(through))
    reply = language_of(example.language).contexts.replaced(example.reply, place, answer)
    return replace(example, marked=f"{before}[[{answer}]]{reply[len(before) + len(answer) :]}")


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
