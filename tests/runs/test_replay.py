"""`--replay`: a run on the stored answers of another."""

from pathlib import Path

import pytest
from support import toy_benchmarks
from support.app_runs import app_rows, check_app
from support.chat_server import ChatServer
from support.toy_benchmarks import add


@pytest.fixture
def _toys(unfounded, monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)


@pytest.mark.usefixtures("_toys")
def test_bench_replays_with_its_servers_gone(unfounded):
    with ChatServer(lambda call: add(call.prompt)) as subject, ChatServer(lambda call: "correct") as judge:
        command = ["bench", subject.model(), "--judge", judge.model("judge"), "--only", "sums"]
        assert unfounded(*command, "--out", "recorded")[0] == 0

    assert unfounded(*command, "--replay", "recorded", "--out", "again", "--fail-if", "correct_rate<1")[0] == 0
    assert unfounded(*command, "--replay", "recorded", "--out", "recorded")[0] == 0
    assert Path("again/summary.json").read_text() == Path("recorded/summary.json").read_text()

    code, _, errors = unfounded(*command, "--replay", "recorded", "--max-tokens", 9, "--fail-if", "correct_rate<1")
    assert code == 1
    assert "replayed run has no answer" in errors


def test_check_replays_its_judge_without_calling_it(unfounded):
    with ChatServer(lambda call: "fine") as judge:
        check_app(unfounded, "recorded", app_rows(3), "--judge", judge.model())
        code, output, _ = check_app(
            unfounded, "again", app_rows(4), "--judge", judge.model(), "--replay", "recorded.jsonl"
        )
        assert len(judge.calls) == 3

    assert (code, "Judge: 3 calls" in output) == (0, True)
    assert "finds no calls.sqlite" in check_app(unfounded, "third", app_rows(1), "--replay", "nowhere")[2]
