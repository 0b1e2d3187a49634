import csv
import json
from pathlib import Path

import numpy as np
import pytest
from rich.console import Console
from support import toy_benchmarks
from support.app_runs import adder, app_rows, check_app
from support.toy_benchmarks import Sums
from support.word_detector import read_rows, write_rows

from unfounded import bench, compare
from unfounded.errors import InputError
from unfounded.report.comparison import comparison_tables
from unfounded.stats import mean_of, rate


@pytest.fixture
def sums(monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)
    return lambda subjects, **options: bench(subjects, **{"only": "sums", "n": 50, "seed": 1, "quiet": True, **options})


@pytest.mark.parametrize("starts", [(0, 0, 0), (0, 10, 20)])
def test_5_6_and_7_bad_answers_in_50_cannot_be_told_apart(sums, starts):
    subjects = [adder(f"bad{bad}", range(at, at + bad)) for bad, at in zip((7, 5, 6), starts, strict=True)]
    sums(subjects, out="runs")
    comparison = compare("runs")
    board = comparison.benchmarks["sums"]

    assert [(each.run, each.rank) for each in board.standings] == [("bad5", 1), ("bad6", 1), ("bad7", 1)]
    assert [each.value for each in board.differences] == pytest.approx([0.02, 0.04, 0.02])
    assert all(each.low < 0 < each.high and each.items_needed > 300 for each in board.differences)
    assert str(comparison).count("cannot tell") == comparison.tests == 3


def test_runs_of_two_versions_of_a_benchmark_are_not_compared(sums, monkeypatch):
    old = sums(adder("old", range(5)), out="old")
    monkeypatch.setattr(Sums, "version", 2)

    with pytest.raises(InputError, match="benchmark_version is 1 for old and 2 for new"):
        compare(old, sums(adder("new", range(5)), out="new"))


def test_a_real_gap_is_shown_with_the_items_behind_it(sums):
    worse, better = sums([adder("worse", range(20)), adder("better", range(2))])
    board = compare(worse, better).benchmarks["sums"]

    assert [(each.run, each.rank) for each in board.standings] == [
        ("better", 1),
        ("worse", 2),
    ]
    assert board.winner(board.differences[0]) == "better"
    assert [int(item.prompt.split()[0]) for item in board.disagreements] == list(range(2, 20))
    assert f"Expected: {worse.results()[2].gold[0]}" in str(compare(worse, better))


def test_long_names_stay_whole_on_a_narrow_terminal(sums):
    names = ["Instruct-135M-2026-preview", "Instruct-360M-2026-preview"]
    sums([adder(names[0], range(3)), adder(names[1], range(2))], out="runs")
    terminal = Console(width=80, record=True)

    terminal.print(*comparison_tables(compare("runs")))

    tables = terminal.export_text().partition("The runs differ")[0]
    assert [tables.count(name) for name in names] == [2, 2]


def test_a_figure_that_is_no_mean_of_items_is_compared_as_it_is_defined(sums, monkeypatch):
    def by_halves(self, results):
        halves = [[each for each in results if (int(each.item.prompt.split()[0]) < 20) == side] for side in (0, 1)]
        rates = [rate(sum(each.verdict.outcome == "correct" for each in half), len(half)) for half in halves]
        return {"correct_rate": mean_of(rates)}

    monkeypatch.setattr(Sums, "metrics", by_halves)
    (difference,) = compare(*sums([adder("a"), adder("b", range(10))], n=200)).benchmarks["sums"].differences

    assert difference.value == pytest.approx(0.25)  # and not the 0.05 of a plain mean
    assert (difference.high - difference.low) / 2 == pytest.approx(1.96 * np.sqrt(0.25 / 20) / 2, rel=0.35)


def test_other_items_or_another_judge_are_refused_and_other_sampling_is_a_warning(sums):
    def warm(prompt, temperature=None):
        return "0"

    first = sums(warm)
    with pytest.raises(InputError, match="not comparable on sums: items is"):
        compare(first, sums(warm, seed=2))
    with pytest.raises(InputError, match=r"not comparable on sums: judge\.name is local"):
        compare(first, sums(warm, judge=lambda prompt: "correct"))
    assert "sampling.temperature is 0" in compare(first, sums(warm, temperature=1)).warnings[0]


def test_check_runs_are_paired_by_id_without_the_rows_that_failed(unfounded):
    check_app(unfounded, "before", app_rows(40, bad=range(15), FAIL=[39]))
    check_app(unfounded, "after", app_rows(40, bad=[0], FAIL=[14])[::-1])
    code, output, _ = unfounded("compare", "before.jsonl", "after.jsonl", "--out", "c.json", "--differing", "d.csv")

    board = json.loads(Path("c.json").read_text())["benchmarks"]["check"]
    assert (code, board["paired"], board["total"]) == (0, 38, 40)
    assert {each["metric"]: each["value"] for each in board["differences"]} == pytest.approx(
        {"hallucination_rate": -13 / 38, "faithfulness": 13 / 38, "answer_rate": 0}
    )
    assert "after-rows.jsonl is better" in output
    with Path("d.csv").open(encoding="utf-8-sig") as file:
        assert {row["id"] for row in csv.DictReader(file)} == {f"q{number}" for number in range(1, 14)}


def test_a_response_stays_text_on_the_terminal_and_in_markdown(unfounded):
    check_app(unfounded, "a", app_rows(3))
    check_app(unfounded, "b", app_rows(3, **{"\x1b[2J [red]<b>@all</b>": [0]}))
    _, output, _ = unfounded("compare", "a.jsonl", "b.jsonl", "--out", "c.md")

    assert "\ufffd[2J [red]<b>@all</b>" in output
    assert "`\ufffd[2J [red]<b>@all</b>`" in Path("c.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.jsonl"], "takes 2 to"),
        (["a.jsonl", "strict.jsonl"], "judge.threshold is 0.1"),
        (["a.jsonl", "short.jsonl"], "a-rows.jsonl has 1 row that short-rows.jsonl lacks, such as id q2"),
        (["a.jsonl", "a.jsonl", "--metric", "truth"], "no metric called 'truth'"),
        (["a.jsonl", "a.jsonl", "--differing", "a.jsonl"], "would be lost"),
        (["a.jsonl", "a.jsonl", "--out", "a.jsonl.run/summary.json"], "would be lost"),
    ],
)
def test_what_cannot_be_compared_is_named(unfounded, arguments, message):
    check_app(unfounded, "a", app_rows(3))
    check_app(unfounded, "strict", app_rows(3), "--threshold", 0.01)
    check_app(unfounded, "short", app_rows(2))
    code, _, errors = unfounded("compare", *arguments)

    assert code == 2
    assert message in " ".join(errors.split())


def test_rag_runs_are_compared_gated_and_audited_like_those_of_check(unfounded):
    def rag(name, rows, *flags):
        file = write_rows(Path(f"{name}-rows.jsonl"), [row | {"question": None} for row in rows])
        return unfounded("rag", file, "--method", "words", "--out", f"{name}.jsonl", *flags)

    rag("before", app_rows(20))
    code, output, _ = rag("after", app_rows(20, bad=range(15)), "--baseline", "before.jsonl")
    assert code == 1
    assert "faithfulness not significantly worse than the baseline: worse: the change is -75.0 points" in output
    assert compare("before.jsonl", "after.jsonl").benchmarks["rag"].notes == []

    unfounded("audit", "after.jsonl", "--out", "sheet.jsonl")
    write_rows(Path("labels.jsonl"), [row | {"hallucinated": False} for row in read_rows(Path("sheet.jsonl"))])
    assert "Hallucination, corrected: 0.0%" in unfounded("audit", "after.jsonl", "--labels", "labels.jsonl")[1]

    sourceless = [row | {"source": None} for row in app_rows(18)]
    assert "2 of 20 judged" in rag("broken", sourceless + app_rows(2), "--fail-if", "faithfulness<0.5")[1]


def test_a_subject_with_no_figures_is_not_left_out_in_silence(sums, caplog):
    *_, last = sums([adder("a"), adder("b"), adder("c")], out="runs", n=3)
    (last.folder / "summary.json").unlink()

    assert compare("runs").runs == ["a", "b"]
    assert caplog.messages == [f"The run in {last.folder} has no figures yet, and is left out."]


def test_rows_are_paired_however_their_file_was_saved(unfounded):
    for name, text in [("a", "Café\n1700"), ("b", "Cafe\u0301\r\n1700")]:
        check_app(unfounded, name, [{"id": "q", "question": text, "source": text, "response": "1700"}])
    comparison = compare("a.jsonl", "b.jsonl")

    assert (comparison.benchmarks["check"].paired, comparison.benchmarks["check"].notes) == (1, [])
    assert comparison.warnings == []
