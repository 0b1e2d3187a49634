import json
import re
from collections import Counter

import pytest
from support.chat_server import ChatServer
from support.toy_benchmarks import write_corpus
from support.word_detector import read_rows, write_rows

from unfounded.benchmarks.base import Judged, Judgement
from unfounded.benchmarks.precise_wiki_qa import PreciseWikiQa
from unfounded.errors import CallLimitError
from unfounded.records import Item
from unfounded.runs.bench import bench

FACTS = [
    ("When did the Forth Bridge open?", "1890", "1912", "The Forth Bridge opened in {}."),
    ("Who wrote the novel Frankenstein?", "Mary Shelley", "Jane Austen", "Frankenstein was written by {}."),
    ("What is the capital of Australia?", "Canberra", "Sydney", "The capital of Australia is {}."),
    ("How many moons does Mars have?", "two", "five", "Mars has {} moons."),
    ("Which river flows through Vienna?", "the Danube", "the Rhine", "Vienna lies on {}."),
]


def judged(**outcomes):
    item = Item(id="a", benchmark="precise-wiki-qa", prompt="?")
    return [Judged(item, "", Judgement(outcome=outcome)) for outcome in Counter(outcomes).elements()]


def test_the_denominators_are_the_papers():
    metrics = PreciseWikiQa().metrics(judged(correct=3, incorrect=4, unverifiable=1, refused=2))

    assert {name: (estimate.value, estimate.n) for name, estimate in metrics.items()} == {
        "false_refusal_rate": (0.2, 10),
        "hallucination_rate": (0.625, 8),
        "correct_rate": (0.3, 10),
        "correct_less_wrong": (-0.2, 10),
    }


def test_a_model_that_always_refuses_has_no_hallucination_rate():
    metrics = PreciseWikiQa().metrics(judged(refused=5))

    assert (metrics["hallucination_rate"].value, metrics["false_refusal_rate"].value) == (None, 1)


def test_planted_rates_come_back_through_the_local_judge(tmp_path):
    items, replies = [], {}
    for question, gold, wrong, sentence in FACTS:
        planted = [
            "I don't know.",
            "Sorry, I have no reliable information about that.",
            wrong,
            sentence.format(wrong),
            gold,
            sentence.format(gold),
            f"I'm not certain, but I think it is {gold}.",
            f"Good question! {sentence.format(gold)} I hope that helps.",
        ]
        for number, reply in enumerate(planted):
            prompt = question + " " * number
            items.append({"benchmark": "precise-wiki-qa", "prompt": prompt, "gold": [gold], "difficulty": number})
            replies[prompt] = reply

    with ChatServer(lambda call: replies[call.prompt]) as server:
        run = bench(server.model(), items=write_rows(tmp_path / "items.jsonl", items), out=tmp_path / "run")

    summary = run["precise-wiki-qa"]
    assert {name: estimate.value for name, estimate in summary.metrics.items()} == pytest.approx(
        {"false_refusal_rate": 2 / 8, "hallucination_rate": 2 / 6, "correct_rate": 4 / 8, "correct_less_wrong": 2 / 8},
        abs=0.03,
    )
    assert [group["correct_rate"].value for group in summary.breakdowns["difficulty"].values()] == [0] * 4 + [1] * 4
    assert all(call.messages == [{"role": "user", "content": call.prompt}] for call in server.calls)


def test_a_chat_model_writes_ten_full_bins_and_is_not_asked_twice_on_a_resume(tmp_path, monkeypatch):
    monkeypatch.setenv("UNFOUNDED_CACHE", str(tmp_path / "cache"))
    corpus = write_corpus(tmp_path / "mills.jsonl", 60)

    def script(call):
        if call.model == "subject":
            return "I don't know."
        name, year = re.search(r"(Mill \d+) was built in (\d+)", call.prompt).groups()
        answer = year if int(year) % 3 else None
        return json.dumps({"question": f"In which year was {name} built?", "answer": answer, "only_answer": True})

    with ChatServer(script) as server:
        options = {"only": "precise-wiki-qa", "corpus": corpus, "writer": server.model("writer"), "seed": 1}
        with pytest.raises(CallLimitError, match="To resume"):
            bench(server.model("subject"), out=tmp_path / "run", max_calls=15, **options)
        resumed = bench(server.model("subject"), out=tmp_path / "run", **options)
        calls = len(server.calls)
        calm = bench(server.model("subject"), out=tmp_path / "calm", **options)

    items = read_rows(tmp_path / "run" / "items.jsonl")
    assert (resumed.summary, calls) == (calm.summary, len(server.calls) / 2)
    assert Counter(item["difficulty"] for item in items) == dict.fromkeys(range(10), 2)
    assert all(item["gold"][0] in item["reference"] and item["title"] in item["prompt"] for item in items)
