"""No gate or report takes an earlier command's figures for the last one's."""

import shutil
from pathlib import Path

import pytest
from support import toy_benchmarks
from support.app_runs import app_rows, check_app
from support.chat_server import ChatServer, error
from support.toy_benchmarks import add
from support.word_detector import write_rows

from unfounded import open_runs

GATE = ["--fail-if", "hallucination_rate>0.5"]
BENCH_GATE = ["--fail-if", "correct_rate<1"]


@pytest.mark.parametrize(
    "later",
    [
        ["bad.jsonl", "--no-run"],
        ["bad.jsonl", "--run", "elsewhere"],
        ["gone.jsonl"],
        ["bad.jsonl", "--threshold", 7],
        ["bad.jsonl", "--fail-if", "nonsense"],
    ],
)
def test_a_later_command_on_an_output_outdates_its_run_until_one_finishes(unfounded, later):
    check_app(unfounded, "g", app_rows(4))
    write_rows("bad.jsonl", app_rows(4, bad=range(4)))
    unfounded("check", *later, "--method", "words", "--out", "g.jsonl")

    for command in (["gate", "g.jsonl", *GATE], ["gate", "g.jsonl.run", *GATE], ["report", "g.jsonl"]):
        code, _, errors = unfounded(*command)
        assert (code, "out of date" in errors) == (2, True)
    assert check_app(unfounded, "g", app_rows(4))[0] == unfounded("gate", "g.jsonl", *GATE)[0] == 0


def test_a_run_speaks_only_for_the_output_that_it_wrote(unfounded):
    check_app(unfounded, "good", app_rows(4))
    check_app(unfounded, "bad", app_rows(4, bad=range(4)))
    Path("good.jsonl").write_bytes(Path("good.jsonl").read_bytes().replace(b"\n", b"\r\n"))  # as git may
    assert unfounded("gate", "good.jsonl", *GATE)[0] == 0

    shutil.copy("bad.jsonl", "good.jsonl")
    code, _, errors = unfounded("gate", "good.jsonl", *GATE)
    assert (code, "has changed since" in errors) == (2, True)
    assert unfounded("gate", "good.jsonl.run", *GATE)[0] == 0


def test_a_baseline_that_was_named_as_the_output_stays_current(unfounded):
    check_app(unfounded, "main", app_rows(4))
    assert check_app(unfounded, "main", app_rows(4), "--baseline", "main.jsonl")[0] == 2
    assert unfounded("gate", "main.jsonl", *GATE)[0] == 0


@pytest.fixture
def served(unfounded, monkeypatch, tmp_path):
    """A finished run of a model that got every sum right, and has since become one that gets none."""
    toy_benchmarks.install(monkeypatch, tmp_path)
    replies = [add]
    with ChatServer(lambda call: replies[-1](call.prompt)) as server:
        server.bench = lambda *flags: unfounded("bench", server.model(), "--only", "sums", "--out", "run", *flags)
        assert server.bench(*BENCH_GATE)[0] == 0
        replies.append(lambda prompt: "-1")
        yield server


def test_a_gated_bench_that_asks_nothing_does_not_pass(unfounded, served):
    code, _, errors = served.bench(*BENCH_GATE)

    assert (code, len(served.calls)) == (2, 10)
    assert "--fresh" in errors and "unfounded gate run" in errors
    assert unfounded("gate", "run", *BENCH_GATE)[0] == 0


def test_nor_does_one_that_asks_only_some_of_its_subjects(unfounded, served):
    def bench(*names):
        return unfounded("bench", *map(served.model, names), "--only", "sums", "--out", "all", *BENCH_GATE)

    assert bench("one", "two")[0] == 1
    code, _, errors = bench("one", "two", "three")
    assert code == 2 and f"Nothing was asked of {served.model('one')}" in errors


def test_an_ungated_one_says_that_it_asked_nothing_and_when_it_did(served):
    code, _, errors = served.bench()
    assert code == 0
    assert f"Nothing was asked of {served.model()}: run holds its answers of 2" in errors


def test_fresh_asks_again_on_the_same_items_and_resumes(served):
    items = Path("run/items.jsonl").read_bytes()
    assert served.bench("--fresh", "--max-calls", 4)[0] == 3
    assert served.bench("--fresh", *BENCH_GATE)[0] == 1

    assert (len(served.calls), Path("run/items.jsonl").read_bytes()) == (20, items)
    assert open_runs("run")[0]["sums"].metrics["correct_rate"].value == 0


def test_a_fresh_run_that_breaks_off_passes_no_gate_and_resumes(unfounded, served):
    served.plant("1", "2", error(401, "Incorrect API key.", code="invalid_api_key"))
    assert served.bench("--fresh", "--concurrency", 1)[0] == 2
    assert unfounded("gate", "run", *BENCH_GATE)[0] == 2

    assert served.bench("--fresh", *BENCH_GATE)[0] == 1
    assert len(served.answered) == 20


def test_a_refused_bench_command_leaves_the_figures_current(unfounded, served):
    assert served.bench("-n", 3)[0] == 2
    assert unfounded("gate", "run", *BENCH_GATE)[0] == 0


def test_a_gate_on_a_run_that_had_only_its_judging_left_is_no_stale_one(unfounded, monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)
    with ChatServer(toy_benchmarks.add_or_approve) as server:
        command = ["bench", server.model(), "--only", "sums", "--judge", server.model("judge"), "--out", "run"]
        assert unfounded(*command, "--max-calls", 12)[0] == 3
        assert unfounded(*command, *BENCH_GATE)[0] == 0


@pytest.mark.parametrize("flags", [["--no-run"], ["--run", "elsewhere"]])
def test_a_baseline_whose_output_was_replaced_does_not_speak_for_it(unfounded, flags):
    check_app(unfounded, "main", app_rows(4))
    check_app(unfounded, "main", app_rows(4, bad=range(4)), "--baseline", "main.jsonl", *flags)
    assert unfounded("gate", "main.jsonl", *GATE)[0] == 2


@pytest.mark.parametrize("flags", [["--baseline", "gone.jsonl"], ["--fail-if", "nonsense"]])
def test_a_gate_that_could_not_be_applied_leaves_no_earlier_pass_in_the_report(unfounded, flags):
    check_app(unfounded, "g", app_rows(4), *GATE)
    assert unfounded("gate", "g.jsonl", *flags)[0] == 2
    assert "gate passed" not in unfounded("report", "g.jsonl", "--markdown")[1]


def test_an_item_that_always_fails_does_not_let_the_stored_answers_pass(unfounded, monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)
    asked = []

    def reply(call):
        asked.append(call.prompt)
        return error(400, "Bad request.") if len(asked) > 9 else add(call.prompt)

    with ChatServer(reply) as server:
        command = ["bench", server.model(), "--only", "sums", "--out", "run", "--concurrency", 1]
        assert unfounded(*command, *BENCH_GATE, "--min-judged", 0.9)[0] == 3
        code, _, errors = unfounded(*command, *BENCH_GATE, "--min-judged", 0.9)

    assert (code, "--fresh" in errors) == (2, True)
