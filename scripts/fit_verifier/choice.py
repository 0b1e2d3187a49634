"""Which rows each encoder's tagger is fitted on. Encoding is the cost, so the large sets are sampled."""

import hashlib
import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from chains import make_chains
from data import WRITTEN, Example, joined, read_labelled, read_written, with_faults_from_twins
from edits import make_edits
from tables import make_tables

from unfounded.judging.judge import load_judge
from unfounded.languages import load_language
from unfounded.loop import run

# How many rows of each public set. Their licences allow shipped weights.
_ROWS = {
    "everyday": 1663,
    "ragtruth_qa": 370,
    "ragtruth_summary": 414,
    "ragtruth_data2text": 300,
    "summedits": 800,
    "summeval": 400,
    "wice": 250,
    "begin": 600,
    "infotabs": 350,
    "tabfact": 500,
    "fool_me_twice": 150,
    "expertqa": 100,
    "factcheck_gpt": 150,
}
_KOREAN_ROWS = {"klue_nli": 1377, "klue_nli_train": 2500}
_JOINED = ("infotabs", "tabfact")  # several statements on one table share the cost of reading it


def choose(folder: Path, *, is_multilingual: bool) -> list[Example]:
    """In an order in which any first part is a fair sample, so that a fit need not wait for the last row."""
    sets = [list(_public(folder, name, count)) for name, count in _ROWS.items()]
    for path in sorted(WRITTEN.glob("*.txt")):
        is_korean = path.name.startswith("korean")
        if is_multilingual or not is_korean:
            sets.append(list(read_written(path, "korean" if is_korean else "written")))
    sets.append(make_tables(700, random.Random(1)))
    sets.append(make_chains(300, 1))
    articles = dict.fromkeys(example.passages[0] for example in read_labelled(folder / "factcg.jsonl"))
    short = [(text, text) for text in articles if len(text) < 900][:90]
    sets.append(make_edits(short, load_language("en"), random.Random(1)))
    english = [example for examples in sets for example in examples]
    english += _bare_refusals(english, random.Random(1))
    # BEGIN's raters call "I don't know" unattributable, where we call it a refusal.
    judge = load_judge("local", load_language("en"), fast=True)
    doubted = [e for e in english if e.collection == "begin" and e.hallucinated]
    declined = {e for e in doubted if run(judge.refuses(e.question, e.response))}
    english = [e for e in english if e not in declined]
    if is_multilingual:
        # Long English rows teach a tagger of Korean the least for their cost.
        english = [e for e in english if e.collection == "korean" or (_turn(e) < 0.6 and len(str(e.passages)) < 1500)]
        english += [example for name, count in _KOREAN_ROWS.items() for example in _public(folder, name, count)]
    return sorted((example.normalised() for example in english), key=_turn)


def fold_of(example: Example, folds: int) -> int:
    """By source, since rows that share one are alike."""
    return int(_fraction(example.passages[0][:300] if example.passages else "") * folds)


def _bare_refusals(examples: list[Example], chance: random.Random) -> list[Example]:
    """Declining is no false claim even where the source has the answer, so each is moved to such sources."""
    answered = [e for e in examples if e.kind == "prose" and not e.marks and len(e.passages[0]) < 260]
    found = []
    for name, collection in (("referents-1.txt", "written"), ("korean-14.txt", "korean")):
        bare = [e for e in read_written(WRITTEN / name, collection) if [m.label for m in e.marks] == ["declines"]]
        hosts = [e for e in answered if e.collection == collection]
        for refusal in bare * 3 if hosts else ():
            found.append(replace(chance.choice(hosts), response=refusal.response, marks=refusal.marks, kind="refusals"))
    return found


def _public(folder: Path, name: str, count: int) -> Iterator[Example]:
    examples, chance = read_labelled(folder / f"{name}.jsonl"), random.Random(name)
    if name == "summedits":
        examples = with_faults_from_twins(examples)
    chance.shuffle(examples)
    if name == "summeval":  # most of its rows are sound copies
        examples.sort(key=lambda example: not example.hallucinated and chance.random() < 0.75)
    by_source: dict[tuple[str, ...], list[Example]] = {}
    for example in examples:
        by_source.setdefault(example.passages, []).append(example)
    if name in _JOINED:
        for own in sorted(by_source.values(), key=lambda own: -min(len(own), 3))[:count]:
            parts = own[: chance.choice([1, 2, 3, 3])]
            ended = [replace(part, response=f"{part.response.rstrip('. ')}.") for part in parts]
            yield joined(ended, "\n\n") if len(parts) > 1 else parts[0]
    elif name == "summeval":
        yield from examples[:count]
    else:
        yield from [each for turn in zip_longest(*by_source.values()) for each in turn if each][:count]


def _turn(example: Example) -> float:
    return _fraction(example.question + example.response)


def _fraction(text: str) -> float:
    return int(hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8], 16) / 16**8
