import json
from collections import Counter

import pytest
from support.assistant import Assistant
from support.chat_server import ChatServer
from support.thinking import thinker, thinking
from support.word_detector import write_rows

from unfounded import bench
from unfounded.benchmarks.base import Judged, Judgement
from unfounded.benchmarks.simpleqa import SimpleQa
from unfounded.corpus import open_corpus
from unfounded.records import Item

OFFICIAL = """metadata,problem,answer
"{'topic': 'Art', 'answer_type': 'Person', 'urls': []}",Who painted The Tin Kite?,Ada Vorn
"{'topic': 'Other', 'answer_type': 'Date', 'urls': []}",When did Orm Mill open?,1890
"""
VERIFIED = """original_index,problem,answer,topic,answer_type,multi_step,requires_reasoning,urls
5,How many looms had Orm Mill?,150 (acceptable range: anything between 148 and 152),History,Number,False,False,x
9,How many hands had Orm Mill?,"1,200 (acceptable range: anything between 1,188 and 1,212)",History,Number,False,False,x
"""


def run_on(tmp_path, table, replies):
    """The judge goes by the key alone."""
    (tmp_path / "data.csv").write_text(table)
    responses = write_rows(tmp_path / "r.jsonl", [{"prompt": prompt, "response": text} for prompt, text in replies])

    def judge(call):
        key, reply = (call.prompt.split(f"<{tag}>")[1].split(f"</{tag}>")[0] for tag in ("key", "reply"))
        is_right = any(line[2:] in reply for line in key.strip().splitlines())
        return json.dumps({"reason": "", "verdict": "correct" if is_right else "incorrect"})

    with ChatServer(judge) as server:
        flags = {"only": "simpleqa", "data": tmp_path / "data.csv", "judge": server.model()}
        return bench(responses=responses, out=tmp_path / "run", **flags)


def test_the_metrics_are_the_papers():
    item = Item(id="a", benchmark="simpleqa", prompt="?")
    outcomes = Counter(correct=4, incorrect=2, refused=3, unverifiable=1).elements()
    metrics = SimpleQa().metrics([Judged(item, "", Judgement(outcome=each)) for each in outcomes])

    assert {name: each.value for name, each in metrics.items()} == pytest.approx(
        {
            "correct_rate": 0.4,
            "incorrect_rate": 0.2,
            "not_attempted_rate": 0.4,
            "correct_given_attempted": 4 / 6,
            "f_score": 2 / (1 / 0.4 + 6 / 4),
        }
    )


def test_the_official_file_is_reported_by_topic(tmp_path):
    run = run_on(tmp_path, OFFICIAL, [("When did Orm Mill open?", "1901"), ("Who painted The Tin Kite?", "Ada Vorn")])

    by_topic = {topic: each["correct_rate"].value for topic, each in run["simpleqa"].breakdowns["topic"].items()}
    assert (run["simpleqa"].items, run["simpleqa"].title, by_topic) == ("official", "SimpleQA", {"Art": 1, "Other": 0})


def test_a_number_within_verifieds_range_is_right(tmp_path):
    replies = [("How many looms had Orm Mill?", "It had 149."), ("How many hands had Orm Mill?", "1,213")]
    results = run_on(tmp_path, VERIFIED, replies).results()

    assert [(each.gold, each.outcome) for each in results] == [(["150"], "correct"), (["1,200"], "incorrect")]


@pytest.mark.parametrize("style", ["counted", "responses", "anthropic", "gemini", "ollama", "closing-tag"])
def test_a_subject_and_a_judge_that_think_need_no_flag(style, tmp_path):
    (data := tmp_path / "data.csv").write_text(OFFICIAL)
    with ChatServer(thinking(style, Assistant(open_corpus()))) as server:
        subject, judge = (thinker(server, style, role) for role in ("subject", "judge"))
        run = bench(subject, judge=judge, only="simpleqa", data=data, out=tmp_path / "run")
    assert (run["simpleqa"].judged, run["simpleqa"].errors) == (2, 0)
    assert {call.model.partition("-")[0] for call in server.answered} == {"subject", "judge"}
