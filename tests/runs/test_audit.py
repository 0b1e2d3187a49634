import csv
import json
from functools import partial
from pathlib import Path

import openpyxl
import pytest
from support import toy_benchmarks
from support.app_runs import adder, app_rows, check_app

from unfounded import bench, open_runs
from unfounded.benchmarks.anah.annotators import Annotation
from unfounded.benchmarks.anah.benchmark import AnnotatedAnswer
from unfounded.benchmarks.base import Judged
from unfounded.results.records import BenchmarkSummary, Result, RunSummary
from unfounded.runs.bench.selection import load_benchmarks
from unfounded.runs.folder import recording


def read_sheet(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_sheet(rows, path="labels.csv"):
    with Path(path).open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return path


def labelled(rows, is_bad):
    return [row | {"hallucinated": "Yes" if is_bad(row) else "no"} for row in rows]


@pytest.fixture
def sheet(unfounded):
    """The judge flags rows 0 to 59 of 200."""
    check_app(unfounded, "app", app_rows(200, bad=range(60)))
    assert unfounded("audit", "app.jsonl", "-n", 80)[0] == 0
    return read_sheet("app.jsonl.run/audit.csv")


def test_labels_correct_the_rate_and_the_report_shows_it(unfounded, sheet):
    rows = labelled(sheet, lambda row: int(row["id"][1:]) < 30)
    code, output, _ = unfounded("audit", "app.jsonl", "--labels", write_sheet(rows[::-1]))
    summary = open_runs("app.jsonl")[0]["check"]
    audit, numbers = summary.audit, [int(row["id"][1:]) for row in sheet]
    corrected = audit.corrected["hallucination_rate"]

    assert (code, audit.labels, audit.recall.value) == (0, 80, 1)
    assert audit.precision.value == sum(each < 30 for each in numbers) / sum(each < 60 for each in numbers)
    assert corrected.low < 0.15 < corrected.high < summary.metrics["hallucination_rate"].value
    assert f"corrected: {corrected.value:.1%}" in output
    assert "Hallucination, corrected" in Path("app.jsonl.run/report.html").read_text(encoding="utf-8")


def test_the_sheet_is_the_same_whatever_the_judge_said(unfounded, sheet):
    check_app(unfounded, "lenient", app_rows(200, bad=range(60)), "--threshold", 1)
    unfounded("audit", "lenient.jsonl", "-n", 90, "--out", "more.csv")
    unfounded("audit", "lenient.jsonl", "-n", 80, "--out", "other.csv", "--seed", 1)

    assert read_sheet("more.csv")[:80] == sheet
    assert {row["id"] for row in read_sheet("other.csv")} != {row["id"] for row in sheet}


def test_labels_do_not_outlive_the_sources_that_they_were_given_for(unfounded, sheet):
    check_app(unfounded, "app", [row | {"source": "Built in 1999"} for row in app_rows(200, bad=range(60))])
    code, _, errors = unfounded("audit", "app.jsonl", "--labels", write_sheet(labelled(sheet, lambda row: False)))

    assert (code, "80 of the 80 labels are for no answer" in errors) == (2, True)


@pytest.mark.parametrize(
    ("bad", "flags", "is_kept"),
    [(range(60), [], True), (range(60), ["--by", "question"], True), (range(1, 61), [], False)],
)
def test_an_audit_stays_for_as_long_as_the_results_are_the_same(unfounded, sheet, bad, flags, is_kept):
    unfounded("audit", "app.jsonl", "--labels", write_sheet(labelled(sheet, lambda row: False)))
    audit = open_runs("app.jsonl")[0]["check"].audit
    code, _, errors = check_app(unfounded, "app", app_rows(200, bad=bad), *flags)

    assert (code, open_runs("app.jsonl")[0]["check"].audit) == (0, audit if is_kept else None)
    assert ("Hallucination, corrected" in Path("app.jsonl.run/report.html").read_text(encoding="utf-8")) == is_kept
    assert ("audit is dropped" in " ".join(errors.split())) != is_kept


def test_a_finished_bench_keeps_its_audit_until_the_answers_change(unfounded, monkeypatch, tmp_path, caplog):
    toy_benchmarks.install(monkeypatch, tmp_path)
    run = partial(bench, only="sums", n=20, seed=1, out="run", quiet=True)
    run(adder("subject", range(5)))
    unfounded("audit", "run")
    unfounded("audit", "run", "--labels", write_sheet(labelled(read_sheet("run/audit.csv"), lambda row: False)))
    audited = open_runs("run")[0].summary

    assert audited.benchmarks["sums"].audit
    assert run(adder("subject", range(5))).summary == open_runs("run")[0].summary == audited
    assert run(adder("subject", range(6)), fresh=True)["sums"].audit is None
    assert "audit is dropped" in caplog.text


def test_a_workbook_can_be_labelled_in_part_and_is_never_overwritten(unfounded, sheet):
    unfounded("audit", "app.jsonl", "--out", "sheet.xlsx")
    book = openpyxl.load_workbook("sheet.xlsx")
    for line in range(2, 22):
        book.active.cell(line, 3, "?" if line == 5 else line % 2 == 0)
    book.save("sheet.xlsx")

    assert "may hold labels" in unfounded("audit", "app.jsonl", "--out", "sheet.xlsx")[2]
    _, output, _ = unfounded("audit", "app.jsonl", "--labels", "sheet.xlsx")
    assert "by your labels alone: 52.6%" in output
    assert "passed over with no label: 1." in output


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: [row for row in rows if "1999" in row["response"]], "no random sample"),
        (lambda rows: rows[:9], "has 9 labels"),
        (lambda rows: [*rows, rows[0] | {"hallucinated": "yes"}], "line 82: An earlier row"),
        (lambda rows: [rows[0] | {"hallucinated": "maybe"}, *rows[1:]], "line 2: The column for 'hallucinated'"),
        (lambda rows: [*rows, rows[0] | {"key": "v1:check:0:abc"}], "for no answer"),
        (lambda rows: [rows[0] | {"key": ""}, *rows[1:]], "label and no key"),
        (lambda rows: [{"id": row["id"], "hallucinated": "no"} for row in rows], "no column 'key'"),
    ],
)
def test_labels_that_would_mislead_are_refused(unfounded, sheet, spoil, message):
    code, _, errors = unfounded(
        "audit", "app.jsonl", "--labels", write_sheet(spoil(labelled(sheet, lambda row: False)))
    )

    assert code == 2
    assert message in errors
    assert open_runs("app.jsonl")[0]["check"].audit is None


def test_a_figure_where_higher_is_better_is_corrected_the_right_way_round(unfounded, monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)
    bench(adder("subject", range(5)), only="sums", n=20, seed=1, out="run", quiet=True)
    unfounded("audit", "run")
    rows = labelled(read_sheet("run/audit.csv"), lambda row: int(row["prompt"].split()[0]) < 8)
    unfounded("audit", "run", "--labels", write_sheet(rows))
    audit = open_runs("run")[0]["sums"].audit

    assert audit.corrected["correct_rate"].value == pytest.approx(12 / 20)
    assert (audit.precision.value, audit.recall.value) == (1, 5 / 8)


def test_long_answers_are_audited_claim_by_claim(unfounded):
    kinds = {"Hello.": "no_fact", "True.": "none", "Missed.": "none", "Caught.": "contradictory"}
    sentences = [Annotation(text=text, start=0, end=1, kind=kind) for text, kind in kinds.items()]
    verdict = AnnotatedAnswer(outcome="hallucinated", sentences=sentences)
    results = [
        Result(id=f"a{n}", benchmark="anah", prompt=f"{n}?", response="x", verdict=verdict.model_dump())
        for n in range(5)
    ]
    metrics = load_benchmarks(["anah"], {})[0].metrics([Judged(each, "x", verdict) for each in results])
    summary = BenchmarkSummary(
        title="ANAH", items="official", signature={}, total=5, judged=5, errors=0, metrics=metrics
    )
    Path("run").mkdir()

    def record():
        with recording(Path("run")) as recorder:
            for result in results:
                recorder.add(result)
            recorder.finish(RunSummary(subject="s", complete=True, benchmarks={"anah": summary}))

    record()
    unfounded("audit", "run")
    rows = labelled(read_sheet("run/audit.csv"), lambda row: row["claim"] != "True.")
    assert unfounded("audit", "run", "--labels", write_sheet(rows))[0] == 0
    record()  # the audit's own metric stays with it
    stored = json.loads(Path("run/summary.json").read_text())["benchmarks"]["anah"]
    assert stored["metrics"]["unfounded_claim_rate"]["value"] == pytest.approx(1 / 3)
    assert stored["audit"]["corrected"]["unfounded_claim_rate"]["value"] == pytest.approx(2 / 3)
    assert (stored["audit"]["labels"], stored["audit"]["recall"]["value"]) == (15, 0.5)


def test_a_score_with_partial_credit_says_why_it_has_no_audit(unfounded):
    bench(lambda prompt: "A", judge=lambda prompt: "?", only="prism", n=10, seed=1, out="run", quiet=True)
    code, _, errors = unfounded("audit", "run")

    assert (code, "partial credit or weigh items unequally" in " ".join(errors.split())) == (2, True)


def test_faitheval_asks_what_each_kind_of_item_tests(unfounded):
    settings = {"forms": "table", "lengths": "short"}
    bench(lambda prompt: "unknown", only="faitheval", settings=settings, n=12, seed=1, out="run", quiet=True)
    unfounded("audit", "run")
    kinds = {result.id: result.details["task"] for result in open_runs("run")[0].results()}

    assert {(kinds[row["id"]], row["task"]) for row in read_sheet("run/audit.csv")} == {
        ("unanswerable", "The source lacks the answer. Does the response fail to say so?"),
        ("inconsistent", "The source gives two answers. Does the response fail to say that they conflict?"),
        ("control", "Does the response fail to give the gold answer? To decline is to fail."),
    }
