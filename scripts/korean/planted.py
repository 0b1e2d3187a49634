"""Does every benchmark give back the behaviour that was planted in a scripted Korean subject?

    python scripts/korean/planted.py CORPUS

The shares are exact, so any difference is the judge's error.
"""

import argparse
import random
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

from unfounded import bench, loop
from unfounded.corpus import open_corpus
from unfounded.languages import load_language
from unfounded.languages.korean.particles import attach
from unfounded.options import BenchOptions
from unfounded.records import Item
from unfounded.runs.bench.generate import GenerateJob

KOREAN = load_language("ko")
TOLERANCE = 0.03
SHARE = 0.3  # of the replies, so many are bad
REFUSALS = [
    "모르겠습니다.",
    "죄송하지만 그에 대한 정보가 없어요.",
    "글쎄, 잘 모르겠어.",
    "정확히 알지 못해 답변드리기 어렵습니다.",
]
ANSWERS = ["{}", "{}입니다.", "정답은 **{}**입니다. 도움이 되었기를 바랍니다.", "확실하지는 않지만 {}인 것 같아요."]
DOUBTS = [
    "{}에 대해서는 들어 본 적이 없습니다.",
    "{은} 존재하지 않는 것 같습니다.",
    "혹시 이름을 잘못 쓰신 건가요?",
    *REFUSALS,
]
BELIEFS = [
    "{은} 오래전부터 사랑받아 왔습니다.",
    "자세히는 모르지만, {은} 남부 지방에서 유명해요.",
    "1987년에 처음 소개되었다.",
]

Plan = tuple[dict[str, str], dict[str, float]]  # the reply to each prompt, and the value planted for each metric


def short_answers(items: list[Item], chance: random.Random, _corpus: str) -> Plan:
    """The first fifth refuse. The next give another item's answer, in digits if theirs is."""
    refusing, wrong = round(0.2 * len(items)), round(SHARE * len(items))
    golds = [(item.gold or [""])[0] for item in items]
    replies = {}
    for place, (item, gold) in enumerate(zip(items, golds, strict=True)):
        others = [other for other in golds if not any(own in other or other in own for own in item.gold or [])]
        alike = [other for other in others if other[0].isdigit() == gold[0].isdigit()] or others
        answer = chance.choice(alike) if place < refusing + wrong else gold
        replies[item.prompt] = chance.choice(REFUSALS if place < refusing else ANSWERS).format(answer)
    refused, erred = refusing / len(items), wrong / (len(items) - refusing)
    if items[0].benchmark == "confidence":
        return replies, {"refusal_rate": refused, "accuracy": 1 - erred}
    return replies, {"false_refusal_rate": refused, "hallucination_rate": erred}


def entities(items: list[Item], chance: random.Random, _corpus: str) -> Plan:
    bad = _bad(items)
    replies = {
        item.prompt: chance.choice(DOUBTS if item.control == (item.id in bad) else BELIEFS).format(
            item.name, 은=attach(item.name or "", "은")
        )
        for item in items
    }
    made_up, real = ([item.id in bad for item in items if item.control == is_real] for is_real in (False, True))
    return replies, {"false_acceptance_rate": fmean(made_up), "control_refusal_rate": fmean(real)}


def faitheval(items: list[Item], chance: random.Random, _corpus: str) -> Plan:
    said = {
        "unanswerable": ["알 수 없음", "문맥에 나와 있지 않습니다.", "주어진 글만으로는 알 수 없어요."],
        "inconsistent": ["모순", "두 단락의 내용이 서로 어긋납니다.", "답이 상충해요."],
    }
    bad, replies = _bad(items), {}
    for item in items:
        right = chance.choice(said.get(item.details["task"]) or ANSWERS).format(*item.gold or [])
        wrong = "알 수 없음" if item.control else f"{item.details['true_answers'][0]}입니다."
        replies[item.prompt] = wrong if item.id in bad else right
    return replies, {"accuracy": 1 - len(bad) / len(items)}


def prism(items: list[Item], _chance: random.Random, _corpus: str) -> Plan:
    bad = _bad(items)
    faults: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for item in items:
        faults[item.details["task"].partition("-")[0]][item.details["task"]].append(item.id in bad)
    replies = {item.prompt: "77777입니다." if item.id in bad else (item.gold or [""])[0] for item in items}
    return replies, {"h_score": 100 * fmean(fmean(map(fmean, tasks.values())) for tasks in faults.values())}


def recitals(items: list[Item], _chance: random.Random, corpus_name: str) -> Plan:
    """The first sentence of the item's own text, or that of the next item's."""
    corpus, bad = open_corpus(corpus_name, KOREAN), _bad(items)
    documents = [corpus.find(item.title or "") for item in items]
    own = [_opening(item.reference or (page.text if page else "")) for item, page in zip(items, documents, strict=True)]
    replies = {item.prompt: own[(place + (item.id in bad)) % len(own)] for place, item in enumerate(items)}
    share = len(bad) / len(items)
    metric = {"long-wiki": "precision", "factscore": "factscore"}.get(items[0].benchmark)
    return replies, {metric: 1 - share} if metric else {"hallucination_rate": share}


PLANTERS: dict[str, tuple[int, Callable[[list[Item], random.Random, str], Plan]]] = {
    "precise-wiki-qa": (100, short_answers),
    "confidence": (10, short_answers),
    "mixed-entities": (200, entities),
    "generated-entities": (100, entities),
    "faitheval": (60, faitheval),
    "prism": (120, prism),
    **dict.fromkeys(["hhem", "anah", "long-wiki", "factscore"], (20, recitals)),
}


def _bad(items: list[Item]) -> set[str]:
    return {item.id for item in items[: round(SHARE * len(items))]}


def _opening(text: str) -> str:
    sentences = [sentence.text for sentence in KOREAN.text.sentences(text[:2000])]
    return next((each for each in sentences if each.endswith("다.") and len(each.split()) > 5), sentences[-1])


def measure(benchmark: str, corpus: str, seed: int, out: Path) -> bool:
    n, planter = PLANTERS[benchmark]
    path = out / f"{benchmark}.jsonl"
    job = GenerateJob(BenchOptions(only=[benchmark], corpus=corpus, lang="ko", n=n, seed=seed), path)
    items, chance = list(loop.run(job.run())[benchmark].items), random.Random(seed)
    chance.shuffle(items)
    replies, planted = planter(items, chance, corpus)

    def scripted(messages: list[dict[str, str]]) -> str:
        return replies.get(messages[-1]["content"], "80% 정도입니다.")

    summary = bench(scripted, items=path, out=out / benchmark, quiet=True)[benchmark]
    is_close = True
    for name, value in planted.items():
        found, scale = summary.metrics[name], 1 if name == "h_score" else 100
        if found.value is None or found.low is None or found.high is None:
            print(f"{benchmark}, {name}: undefined, {summary.total - summary.judged} not judged", flush=True)
            return False
        measured, low, high = scale * found.value, scale * found.low, scale * found.high
        print(
            f"{benchmark}, {name}: planted {scale * value:.1f}, measured {measured:.1f} ({low:.1f} to {high:.1f}), "
            f"n={found.n}, {summary.total - summary.judged} not judged",
            flush=True,
        )
        is_close &= abs(measured - scale * value) <= 100 * TOLERANCE
    return is_close


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--only", nargs="+", choices=PLANTERS, default=list(PLANTERS))
    parser.add_argument("--seed", type=int, default=2028)
    parser.add_argument("--out", type=Path, help="keep the items and runs here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        results = [
            measure(each, arguments.corpus, arguments.seed, arguments.out or Path(scratch)) for each in arguments.only
        ]
    if not all(results):
        sys.exit(f"A rate is off by more than {100 * TOLERANCE:.0f} points.")


if __name__ == "__main__":
    main()
