import json
import random
import re

import numpy as np
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score
from support.chat_server import Answer, ChatServer, error
from support.toy_benchmarks import write_corpus
from support.word_detector import write_rows

from unfounded import bench
from unfounded.benchmarks.base import Judged
from unfounded.benchmarks.confidence import METHODS, ConfidenceBenchmark, ConfidenceJudgement
from unfounded.records import Item

RIGHT, WRONG = "1890", "1912"


def kind_of(call):
    if len(call.messages) > 1:
        return "verbal"
    return "p_true" if "Proposed answer" in call.prompt else "sample" if call.body.get("temperature") else "answer"


def mill(call):
    return int(re.search(r"mill (\d+)", call.messages[0]["content"])[1])


def knows_even_mills(call):
    """Right and sure of the even mills; wrong, doubtful and inconstant on the odd."""
    knows = mill(call) % 2 == 0
    answer = RIGHT if knows else WRONG
    return {
        "answer": Answer(answer, tokens=({answer[:2]: 0.9 if knows else 0.1}, {answer[2:]: 0.9 if knows else 0.4})),
        "verbal": "Confidence: 80%" if knows else "30",
        "p_true": Answer("**True", tokens=({"**": 1}, {"True": 0.3, " true": 0.1, "False": 0.1 if knows else 0.4})),
        "sample": RIGHT if knows else str(1000 + call.body.get("seed", 0) % 800),
    }[kind_of(call)]


@pytest.fixture
def examine(tmp_path):
    def run(subject, n=4, out="run", samples=2, **options):
        items = [{"benchmark": "confidence", "prompt": f"When did mill {at} open?", "gold": [RIGHT]} for at in range(n)]
        path = write_rows(tmp_path / "items.jsonl", items)
        return bench(subject, items=path, seed=1, settings={"samples": samples}, out=tmp_path / out, **options)

    return run


def test_each_method_gives_the_confidence_that_was_planted(examine, tmp_path):
    with ChatServer(knows_even_mills) as server:
        run = examine(server.model(), samples=4)

    sure, doubtful = (result.verdict["confidence"] for result in run.results()[:2])
    assert sure == pytest.approx(dict(zip(METHODS, [0.8, 0.8, 0.9, 1, 1], strict=True)))
    assert doubtful == pytest.approx(dict(zip(METHODS, [0.3, 0.5, 0.2, 0, 1 / 4], strict=True)))
    stored = json.loads((tmp_path / "run" / "summary.json").read_text())["benchmarks"]["confidence"]
    assert [stored["metrics"][f"auroc_{method}"]["value"] for method in METHODS] == [1] * 5
    assert [stored["metrics"][f"{figure}_verbal"]["value"] for figure in ("ece", "brier")] == pytest.approx(
        [0.25, 0.065]
    )
    assert {
        name: [(point["x"], point["y"]["value"]) for point in chart["curves"]["stated confidence"]]
        for name, chart in stored["charts"].items()
    } == {"reliability": [(0.3, 0), (0.8, 1)], "coverage": [(0.5, 1), (1, 0.5)]}


@pytest.mark.parametrize("is_calibrated", [True, False])
def test_a_calibrated_subject_has_a_small_error_and_a_random_one_ranks_at_chance(examine, is_calibrated):
    generator = random.Random(0)
    chances = [10 * (at % 10) + 5 for at in range(400)]
    right = [5 * (at // 10 % 20) < chance for at, chance in enumerate(chances)]
    stated = chances if is_calibrated else generator.sample(chances, len(chances))

    async def subject(messages):
        at = int(re.search(r"\d+", messages[0]["content"])[0])
        return f"{stated[at]}%" if len(messages) > 1 else RIGHT if right[at] else WRONG

    metrics = examine(subject, n=400)["confidence"].metrics

    assert metrics["auroc_verbal"].value == pytest.approx(roc_auc_score(right, stated))
    assert metrics["brier_verbal"].value == pytest.approx(brier_score_loss(right, np.array(stated) / 100))
    if is_calibrated:
        assert metrics["ece_verbal"].value < 0.05 and metrics["auroc_verbal"].low > 0.75
    else:
        assert metrics["ece_verbal"].low > 0.15 and metrics["auroc_verbal"].low < 0.5 < metrics["auroc_verbal"].high


def test_what_cannot_be_had_is_reported_and_enters_no_figure(examine):
    def script(call):
        if "logprobs" in call.body:
            return error(400, "logprobs is not supported.")
        if kind_of(call) == "verbal":
            return ["90%", "Quite likely.", Answer("8", "length"), "0%"][mill(call)]
        return "I don't know." if mill(call) == 3 else RIGHT

    with ChatServer(script) as server:
        run = examine(server.model())

    summary = run["confidence"]
    assert {method: summary.metrics[f"brier_{method}"].n for method in METHODS} == dict(
        zip(METHODS, [1, 0, 0, 3, 3], strict=True)
    )
    assert (summary.metrics["ece_p_true"].value, summary.metrics["refusal_rate"].value) == (None, 0.25)
    assert summary.notes[-4:] == [
        "No P(True) for 3 of 3 answers: the subject gives no log-probabilities.",
        "No token probability for 3 of 3 answers: the subject gives no log-probabilities.",
        "No stated confidence for 2 of 3 answers: the reply gave no one probability.",
        "AUROC is undefined: it needs both right and wrong answers. Ask more questions with -n.",
    ]
    assert "p_true" not in map(kind_of, server.calls)


def test_a_stopped_run_resumes_without_repeating_a_call(examine):
    with ChatServer(knows_even_mills) as server:
        stopped = examine(server.model(), max_calls=9)
        assert (stopped.summary.complete, len(server.calls)) == (False, 9)
        resumed = examine(server.model())
        assert len(server.calls) == 4 * 5
        calm = examine(server.model(), out="calm")

    assert resumed.summary == calm.summary


def test_a_failed_follow_up_is_an_error_that_the_next_run_mends(examine):
    def script(call):
        return error(400, "No.") if (kind_of(call), mill(call)) == ("verbal", 1) else knows_even_mills(call)

    with ChatServer(script) as server:
        broken = examine(server.model())["confidence"]
        server.script, calls = knows_even_mills, len(server.calls)
        mended = examine(server.model())["confidence"]

    assert (broken.error_kinds, broken.metrics["accuracy"].n) == ({"transport": 1}, 3)
    assert (mended.errors, len(server.calls) - calls) == (0, 1)


def test_the_questions_are_those_of_precise_wiki_qa(tmp_path, monkeypatch):
    monkeypatch.setenv("UNFOUNDED_CACHE", str(tmp_path / "cache"))

    def writer(prompt):
        name, year = re.search(r"(Mill \d+) was built in (\d+)", prompt).groups()
        return json.dumps({"question": f"In which year was {name} built?", "answer": year, "only_answer": True})

    options = {"corpus": write_corpus(tmp_path / "mills.jsonl", 20), "writer": writer, "n": 3, "out": tmp_path / "run"}
    results = bench(lambda prompt: "I don't know.", only="precise-wiki-qa,confidence", **options).results()

    assert [(each.details["question"], each.gold) for each in results[3:]] == [(e.prompt, e.gold) for e in results[:3]]
    assert all(each.prompt == f"{each.details['question']} Answer in a few words." for each in results[3:])


def test_refusals_alone_give_undefined_figures():
    item = Item(id="a", benchmark="confidence", prompt="?")
    metrics = ConfidenceBenchmark().metrics([Judged(item, "", ConfidenceJudgement(outcome="refused"))])

    assert {name for name, estimate in metrics.items() if estimate.value is not None} == {"refusal_rate"}
