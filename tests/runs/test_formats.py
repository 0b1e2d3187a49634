"""What users keep must open in every later release.

Release 0.1.0 wrote the files in format_1. Never write them again: add a folder for each new format.
"""

import json
import shutil
from pathlib import Path

import pytest
from support import counted_provider, toy_benchmarks
from support.app_runs import app_rows, check_app
from support.toy_benchmarks import add
from support.word_detector import read_rows, write_rows

from unfounded import bench, compare, open_runs


@pytest.fixture(autouse=True)
def _samples(unfounded, monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)
    shutil.copytree(Path(__file__).with_name("format_1"), tmp_path, dirs_exist_ok=True)


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).iterdir()}


def test_items_are_replayed():
    run = bench(lambda prompt: "I don't know.", items="items.jsonl", quiet=True)

    assert [result.prompt for result in run.results()] == [row["prompt"] for row in read_rows("items.jsonl")]
    assert run["generated-entities"].metrics["false_acceptance_rate"].value == 0
    assert run["generated-entities"].signature["seed"] == 1


def test_items_from_before_levels_and_lengths_are_replayed():
    rows = {row["prompt"]: row for row in read_rows("version-1-items.jsonl")}
    replies = {"unanswerable": ["unknown"], "inconsistent": ["conflict"]}

    def subject(messages):
        row = rows[messages[-1]["content"]]
        return (row.get("gold") or replies[row["details"]["task"]])[0]

    run = bench(subject, items="version-1-items.jsonl", quiet=True)

    assert (run["prism"].metrics["h_score"].value, run["faitheval"].metrics["accuracy"].value) == (0, 1)
    assert "level" not in run["prism"].breakdowns


def test_a_bench_run_is_reported_and_resumed(unfounded):
    stored = open_runs("bench")[0]["sums"]
    code, output, _ = unfounded("report", "bench")

    assert (code, "Sums-style: 2 generated items, 2 judged" in output) == (0, True)
    assert "0 + 291?" in Path("bench/report.html").read_text(encoding="utf-8")
    assert bench(add, only="sums", n=2, out="bench")["sums"].signature["items"] == stored.signature["items"]


@pytest.mark.parametrize("run", ["check", "rag"])
def test_a_run_over_rows_is_reported_and_compared(unfounded, run):
    assert "Mill 0 was built in 1999" in unfounded("report", run, "--markdown")[1]
    compared = compare(run, run).benchmarks[run]

    assert (compared.paired, compared.notes) == (10, [])
    assert compared.standings[0].metrics["hallucination_rate"].value == 0.2


def test_a_check_run_is_a_baseline_for_a_new_one(unfounded):
    code, output, _ = check_app(unfounded, "new", app_rows(10, bad=range(10)), "--baseline", "check")

    assert code == 1
    assert "hallucination_rate not significantly worse than the baseline: worse: the change is +80.0 points" in output


def test_the_verdicts_of_an_unfinished_check_are_opened(unfounded, monkeypatch):
    monkeypatch.setattr("unfounded.runs.store.__version__", "99")
    code, _, errors = check_app(unfounded, "unfinished", app_rows(3))

    assert (code, len(read_rows("unfinished.jsonl"))) == (0, 3)
    assert "version was 0.1.0 and is 99" in errors
    assert not Path("unfinished.jsonl.resume").exists()


def test_an_unfinished_bench_run_repeats_no_call_and_no_verdict(monkeypatch, tmp_path):
    """It had asked all four items, and judged two."""
    counted_provider.install(tmp_path / "site", monkeypatch)
    monkeypatch.setattr("unfounded.runs.bench.task.__version__", "0.1.0")
    judged, judge = [], toy_benchmarks.Sums.judge
    monkeypatch.setattr(toy_benchmarks.Sums, "judge", lambda *given: judged.append(given[1].id) or judge(*given))
    run = bench("counted:subject", only="sums", n=4, judge="counted:judge", out="unfinished-bench", quiet=True)

    assert (run.summary.complete, run["sums"].metrics["correct_rate"].value) == (True, 1)
    assert (counted_provider.CALLS, len(judged)) == (["counted:judge"] * 2, 2)


def test_a_stopped_check_repeats_no_call_and_replaces_its_part_of_an_output(unfounded, monkeypatch, tmp_path):
    """It had judged and written two rows of four."""
    counted_provider.install(tmp_path / "site", monkeypatch)
    code, _, _ = check_app(unfounded, "stopped", app_rows(4), "--judge", "counted:judge")

    assert (code, len(counted_provider.CALLS)) == (0, 2)
    assert [row["hallucinated"] for row in read_rows("stopped.jsonl")] == [False] * 4


def test_a_labelled_sheet_still_fits_its_run(unfounded):
    assert unfounded("audit", "check", "--labels", "audit.csv")[0] == 0
    audit = open_runs("check")[0]["check"].audit

    assert (audit.labels, audit.precision.value, audit.labels_alone["hallucination_rate"].value) == (10, 0.5, 0.1)


@pytest.mark.parametrize(
    ("folder", "command"),
    [
        ("bench", ["bench", "local:site", "--only", "sums", "--out", "bench"]),
        ("bench", ["report", "bench"]),
        ("check", ["report", "check"]),
        ("check", ["audit", "check", "--labels", "audit.csv"]),
        ("check", ["compare", "check", "check"]),
        ("rag", ["gate", "rag", "--min-judged", 1]),
    ],
)
def test_a_run_in_a_later_format_is_refused_and_left_as_it_is(unfounded, folder, command):
    for path in Path(folder).glob("*.json"):
        path.write_text(json.dumps({"format": 2, "all": "new"}))
    before = contents(folder)
    code, _, errors = unfounded(*command)

    assert (code, contents(folder)) == (2, before)
    assert "is in format 2, and this release reads up to 1. Upgrade unfounded." in " ".join(errors.split())


def test_a_sheet_in_a_later_format_is_refused(unfounded):
    write_rows("later.jsonl", [{"key": f"v2:{number}", "hallucinated": "no"} for number in range(10)])
    code, _, errors = unfounded("audit", "check", "--labels", "later.jsonl")

    assert (code, "later.jsonl is in format 2" in errors) == (2, True)
