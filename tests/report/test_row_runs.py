"""The run folder that `check` leaves, and the ways to see it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from support.reports import HOSTILE
from support.word_detector import read_rows, write_rows

from unfounded import open_runs

ROWS = [
    {"id": 7, "question": "When?", "source": ["A mill.", "It opened in 1890."], "response": "It opened in 1890."},
    {"id": 8, "question": "Where?", "source": "It is in Leeds.", "response": "It is in York."},
    {"id": 9, "source": "x", "response": ""},
    "not json",
]


@pytest.fixture
def run_check(unfounded):
    def run(*flags, rows=ROWS):
        return unfounded("check", write_rows(Path("in.jsonl"), rows), "--method", "words", *flags)

    return run


def names(folder="."):
    return sorted(path.name for path in Path(folder).iterdir() if not path.name.startswith("."))


def test_a_run_is_kept_beside_the_output_and_opens_by_either_name(run_check, unfounded):
    code, output, _ = run_check("--out", "out.csv")
    (run,) = open_runs("out.csv")
    summary, results = run["check"], run.results()

    assert (code, names("out.csv.run")) == (3, ["output.sha256", "report.html", "results.jsonl", "summary.json"])
    assert f"Report: {Path('out.csv.run/report.html')}" in output
    assert open_runs("out.csv.run/report.html") == open_runs("out.csv.run") == [run]
    assert (run.summary.kind, run.summary.subject, run.summary.complete) == ("check", "in.jsonl", False)
    assert (summary.total, summary.judged, summary.error_kinds) == (4, 3, {"input": 1})
    assert {name: (each.value, each.n) for name, each in summary.metrics.items()} == {
        "hallucination_rate": (0.5, 2),
        "faithfulness": (0.5, 2),
        "answer_rate": (2 / 3, 3),
        "refusal_rate": (0, 3),
    }
    assert summary.signature["judge"]["method"] == "words"
    assert [each.outcome for each in results] == ["not flagged", "hallucinated", "empty", "error"]
    assert (results[0].id, results[0].prompt, results[0].passages) == ("7", "When?", ROWS[0]["source"])

    report = Path("out.csv.run/report.html")
    written = report.read_bytes()
    report.unlink()
    code, output, _ = unfounded("report", "out.csv")
    assert (code, report.read_bytes()) == (0, written)
    assert "Check: 4 rows, 3 judged, 1 error (input 1)" in output
    assert "  - Unfounded: `York`\n  - Evidence: `It is in Leeds.`" in unfounded("report", "out.csv", "--markdown")[1]


def test_the_items_hash_follows_ids_and_questions_but_not_order_or_answers(run_check):
    def items(rows):
        run_check("--run", "run", rows=rows)
        return open_runs("run")[0]["check"].signature["items"]

    first = items(ROWS[:2])
    assert items([ROWS[1], ROWS[0] | {"response": "Never.", "source": "Other."}]) == first
    assert items([ROWS[0] | {"question": "Why?"}, ROWS[1]]) != first


def test_with_no_output_a_run_gets_a_new_folder(run_check):
    run_check()
    (folder,) = Path("unfounded-runs").glob("*/")
    assert "check-in" in folder.name and open_runs(folder)[0]["check"].total == 4


def test_a_pipe_one_response_and_no_run_leave_no_folder(run_check, unfounded):
    run_check("--out", "-")
    run_check("--no-run")
    unfounded("check", "--source", "a", "--response", "b", "--method", "words")
    assert names() == ["in.jsonl"]

    run_check("--no-run", "--out", "out.jsonl")
    code, _, errors = unfounded("report", "out.jsonl")
    assert (code, "no out.jsonl.run beside it" in errors) == (2, True)


@pytest.mark.parametrize(
    ("present", "flags", "message"),
    [
        ("run", [], "is a file"),
        ("run/run.json", [], "holds a bench run"),
        ("run/report.html", [], "report.html would be lost"),
        ("run/summary.json", [], "summary.json would be lost"),
        ("run/results.jsonl", ["--out", "run/results.jsonl"], "which this command also uses"),
        ("run/notes.txt", ["--no-run"], "not both"),
    ],
)
def test_a_run_never_overwrites_what_is_not_its_own(run_check, unfounded, present, flags, message):
    Path(present).parent.mkdir(exist_ok=True)
    Path(present).write_text("mine")
    code, _, errors = run_check("--run", "run", *flags)

    assert (code, Path(present).read_text(), unfounded.judged()) == (2, "mine", [])
    assert message in " ".join(errors.split())


def test_a_run_that_cannot_finish_leaves_the_last_one_whole(run_check):
    run_check("--run", "run")
    before = {path: path.read_bytes() for path in Path("run").iterdir()}
    with FileLock("run/.lock"):
        assert "Another run is writing" in run_check("--run", "run")[2]
    assert run_check("--run", "run", "--lang", "xx")[0] == 2
    Path("run/unfounded-outdated.txt").unlink()
    assert {path: path.read_bytes() for path in Path("run").iterdir()} == before


def test_stored_rows_keep_their_text_to_the_character(run_check):
    response = f"a\r\nb\u2028c {HOSTILE}"
    run_check("--run", "run", rows=[json.dumps({"source": "a", "response": response})])
    assert read_rows(Path("run/results.jsonl"))[0]["response"] == open_runs("run")[0].results()[0].response == response


@pytest.mark.usefixtures("unfounded")
def test_ipython_shows_a_result_with_its_words_marked(monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", "ipython")
    cell = """
import unfounded
as_html = get_ipython().display_formatter.formatters["text/html"]
as_html.enabled = True  # as in a notebook
print(as_html(unfounded.check("<i> York", "<i> Leeds", method="words")))
"""
    command = [sys.executable, "-X", "utf8", "-m", "IPython", "-c", cell]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout
    assert "&lt;i&gt; <b" in shown and ">York</b>" in shown and "“&lt;i&gt; Leeds”" in shown
