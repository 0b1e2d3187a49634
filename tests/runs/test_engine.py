"""What holds for every command, since one loop runs them all."""

import json
from pathlib import Path

import pytest
from support import toy_benchmarks, word_detector
from support.app_runs import app_rows, check_app
from support.chat_server import ChatServer
from support.toy_benchmarks import add
from support.word_detector import read_rows, write_rows

import unfounded as package
from unfounded.judging.judge import Judge
from unfounded.records import Grade


@pytest.fixture(autouse=True)
def _toys(unfounded, monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)


@pytest.mark.parametrize("command", ["check", "rag", "grade", "validate"])
def test_a_row_that_raises_is_a_counted_error(unfounded, monkeypatch, command):
    async def grade(self, question, gold, response):
        return Grade(verdict="correct", reason=str(1 / (response != "BREAK")))

    monkeypatch.setattr(Judge, "grade", grade)
    rows = [{"source": "a", "response": each, "hallucinated": False} for each in ("a", "BREAK", "a")]
    rows = [row | {"question": "Which?", "gold": "a"} for row in rows] if command == "grade" else rows
    flags = [] if command == "grade" else ["--method", "words"]
    code, output, _ = unfounded(command, write_rows("in.jsonl", rows), *flags)

    assert code == 3
    assert "Failed rows are in no figure (input 1)" in output
    assert "ZeroDivisionError" in output


def test_in_python_it_is_an_error_result():
    assert "ZeroDivisionError" in package.check("BREAK", "a", method="words").error.message


@pytest.mark.parametrize("step", ["judge", "follow_ups"])
def test_an_item_that_raises_is_a_counted_error_and_is_tried_again(unfounded, monkeypatch, step):
    sound = getattr(toy_benchmarks.Sums, step)
    with ChatServer(lambda call: add(call.prompt)) as server:
        command = ["bench", server.model(), "--only", "sums", "--out", "run"]
        with monkeypatch.context() as patch:
            patch.setattr(
                toy_benchmarks.Sums,
                step,
                lambda self, item, *more: 1 / 0 if item.prompt.startswith("3 ") else sound(self, item, *more),
            )
            assert unfounded(*command)[0] == 3
        summary = package.open_runs("run")[0]["sums"]
        assert (summary.judged, summary.errors) == (9, 1)
        assert (unfounded(*command)[0], len(server.calls)) == (0, 10)


def test_the_share_of_unsure_rows_is_in_the_summary_and_not_in_the_cards(unfounded, monkeypatch):
    assert "Unsure" not in check_app(unfounded, "app", app_rows(4))[1]
    sure = word_detector.WordDetector.check

    async def check(self, row):
        return (await sure(self, row)).model_copy(update={"details": {"unsure": True} if row.id == "q1" else {}})

    monkeypatch.setattr(word_detector.WordDetector, "check", check)
    assert "Unsure: 1 of 4 rows (25%)" in check_app(unfounded, "app", app_rows(4))[1]
    assert [row["details"] for row in read_rows("app.jsonl")] == [{}, {"unsure": True}, {}, {}]
    assert '"unsure"' not in Path("app.jsonl.run/report.html").read_text(encoding="utf-8")


def test_fast_reaches_the_detector_and_the_judge(unfounded, monkeypatch):
    seen = []
    for kind in (word_detector.WordDetector, Judge):

        def noting(self, first, *more, sound=kind.__init__, **named):
            sound(self, first, *more, **named)
            seen.append(self.fast if isinstance(self, Judge) else first.fast)

        monkeypatch.setattr(kind, "__init__", noting)
    Path("ci.toml").write_text("fast = true")
    rows = write_rows("in.jsonl", [json.dumps({"question": "When?", "gold": "1988", "response": "1988"})])

    check_app(unfounded, "app", app_rows(1), "--config", "ci.toml")
    unfounded("grade", rows, "--fast")
    package.check("a", "a", method="words", fast=True)
    package.bench(add, only="sums", n=1, fast=True, quiet=True)
    assert len(seen) >= 4
    assert all(seen)
