"""Nothing of the user's is lost: only what we wrote is replaced, and then whole or not at all."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pytest
from support import toy_benchmarks
from support.app_runs import app_rows, check_app
from support.chat_server import ChatServer
from support.word_detector import COMMAND, read_rows, write_rows

from unfounded.tables import read_table

WORDS = ["--method", "words"]
FORMATS = ["out.jsonl", "out.json", "out.csv", "out.tsv.gz", "out.xlsx"]


@pytest.fixture
def _runs(unfounded, monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)
    check_app(unfounded, "main", app_rows(12))
    check_app(unfounded, "branch", app_rows(12, bad=[0]))
    write_rows("rows.jsonl", [row | {"gold": "1700", "hallucinated": row["id"] == "q0"} for row in app_rows(2)])
    unfounded.judged()


@pytest.mark.usefixtures("_runs")
@pytest.mark.parametrize(
    ("command", "name", "content"),
    [
        (["check", "rows.jsonl", *WORDS, "--out"], "app.py", "print(1)"),
        (["check", "rows.jsonl", *WORDS, "--out"], "labels.csv", "id,status,hallucinated\n1,ok,yes\n"),
        (["check", "rows.jsonl", *WORDS, "--junit"], "pom.xml", "<project/>"),
        (["grade", "rows.jsonl", "--out"], "notes.txt", "mine"),
        (["validate", "rows.jsonl", *WORDS, "--out"], "package.json", '{"name": "app"}'),
        (["gate", "main.jsonl", "--junit"], "pytest.xml", '<testsuites name="pytest tests"/>'),
        (["compare", "main.jsonl", "branch.jsonl", "--out"], "README.md", "# My app"),
        (["compare", "main.jsonl", "branch.jsonl", "--differing"], "answers.csv", "id,response\n1,a\n"),
        (["generate", "--only", "sums", "--out"], "quiz.jsonl", '{"prompt": "1 + 1?"}'),
        (["audit", "main.jsonl", "--out"], "sheet.csv", "key,hallucinated\n"),
    ],
)
def test_only_our_own_or_an_empty_file_is_replaced_without_force(unfounded, command, name, content):
    path = Path(name)
    path.write_text(content)
    code, _, errors = unfounded(*command, name)
    assert (code, "--force" in errors, path.read_text(), unfounded.judged()) == (2, True, content, [])

    assert (unfounded(*command, name, "--force")[0], path.read_text() == content) == (0, False)
    assert unfounded(*command, name)[0] == (2 if command[0] == "audit" else 0)  # a sheet may hold labels by now
    path.write_text("")
    assert (unfounded(*command, name)[0], bool(path.read_text())) == (0, True)


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("flags", [[], ["--no-run"]])
def test_our_own_results_are_known_in_every_format(unfounded, name, flags):
    for count in (1, 2):
        assert unfounded("check", write_rows("in.jsonl", app_rows(count)), *WORDS, "--out", name, *flags)[0] == 0
    assert len(list(read_table(name))) == 2


@pytest.mark.parametrize("flags", [[], ["--no-run"], ["--run", "elsewhere"]])
def test_results_that_the_user_has_edited_are_theirs(unfounded, flags):
    command = ["check", write_rows("in.jsonl", app_rows(2)), *WORDS, "--out", "out.csv", *flags]
    unfounded(*command)
    edited = Path("out.csv").read_bytes().replace(b'"ok"', b'"ok, says Kim"')
    Path("out.csv").write_bytes(edited)

    assert [unfounded(*command)[0] for _ in range(2)] == [2, 2]
    assert Path("out.csv").read_bytes() == edited


def test_a_grade_that_the_user_has_corrected_in_a_workbook_is_kept(unfounded):
    rows = write_rows("in.jsonl", [row | {"gold": "1700"} for row in app_rows(1)])
    with ChatServer(json.dumps({"reason": "Scripted.", "verdict": "correct"})) as server:
        command = ["grade", rows, "--judge", server.model(), "--out", "grades.xlsx"]
        assert [unfounded(*command)[0] for _ in range(2)] == [0, 0]
        book = openpyxl.load_workbook("grades.xlsx")
        book.active["B2"] = "incorrect"
        book.save("grades.xlsx")
        code, _, errors = unfounded(*command)

        assert (code, "--force" in errors, next(read_table("grades.xlsx")).get("verdict")) == (2, True, "incorrect")
        assert [unfounded(*command, *flags)[0] for flags in (["--force"], [])] == [0, 0]


def test_an_earlier_output_that_was_brought_back_is_ours_and_leaves_only_digests(unfounded):
    check_app(unfounded, "app", app_rows(1), "--no-run")
    first = Path("app.jsonl").read_bytes()
    check_app(unfounded, "app", app_rows(2), "--no-run")
    Path("app.jsonl").write_bytes(first)

    assert check_app(unfounded, "app", app_rows(2), "--no-run")[0] == 0
    assert sorted(path.name for path in Path().iterdir()) == ["app-rows.jsonl", "app.jsonl"]
    (record,) = Path(os.environ["UNFOUNDED_DATA"], "outputs").iterdir()
    assert list(map(len, record.read_text().split())) == [64, 64]


def test_results_are_written_where_no_digest_can_be_kept(unfounded, monkeypatch):
    Path("a file").touch()
    monkeypatch.setenv("UNFOUNDED_DATA", "a file")
    for count in (1, 2):
        code, _, errors = check_app(unfounded, "app", app_rows(count), "--no-run")
        assert (code, "UNFOUNDED_DATA" in errors, len(read_rows("app.jsonl"))) == (0, True, count)


@pytest.mark.parametrize("command", [["grade"], ["check", *WORDS, "--no-run"]])
def test_results_that_have_no_digest_are_replaced_unless_labels_were_added(unfounded, command):
    rows = write_rows("in.jsonl", [row | {"gold": "1700", "error": "none"} for row in app_rows(2)])
    for _ in range(2):
        assert unfounded(*command, rows, "--out", "out.jsonl")[0] == 0
        shutil.rmtree(os.environ["UNFOUNDED_DATA"])
    first, second = read_rows("out.jsonl")
    write_rows("out.jsonl", labelled := [first, second | {"checked by": "Kim"}])

    assert (unfounded(*command, rows, "--out", "out.jsonl")[0], read_rows("out.jsonl")) == (2, labelled)


def test_not_even_force_replaces_an_input(unfounded):
    code, _, errors = unfounded("check", write_rows("in.jsonl", app_rows(1)), *WORDS, "--out", "in.jsonl", "--force")
    assert (code, "also an input" in errors, read_rows("in.jsonl")) == (2, True, app_rows(1))


@pytest.mark.parametrize("name", ["mills.jsonl", "new.jsonl"])
def test_no_output_goes_into_the_corpus(unfounded, name):
    Path("docs").mkdir()
    before = toy_benchmarks.write_corpus(Path("docs/mills.jsonl"), 3).read_bytes()
    code, _, errors = unfounded("check", "--response", "Mill 1 is old.", "--corpus", "docs", "--out", f"docs/{name}")

    assert (code, "--force" in errors) == (2, True)
    assert [path.read_bytes() for path in Path("docs").iterdir()] == [before]


@pytest.mark.parametrize("flags", [[], ["--force"]])
def test_a_failed_command_leaves_another_tools_junit_file(unfounded, flags):
    Path("junit.xml").write_text('<testsuites name="pytest tests"/>')
    assert unfounded("check", "gone.jsonl", "--junit", "junit.xml", *flags)[0] == 2
    assert "pytest" in Path("junit.xml").read_text()


@pytest.mark.parametrize("name", FORMATS)
def test_max_calls_leaves_the_earlier_output_whole(unfounded, name):
    command = ["check", write_rows("in.jsonl", app_rows(40)), *WORDS, "--out", name]
    unfounded(*command)
    before = Path(name).read_bytes()
    with ChatServer(lambda call: "fine") as server:
        assert unfounded(*command, "--judge", server.model(), "--concurrency", 1, "--max-calls", 6)[0] == 3

    assert Path(name).read_bytes() == before
    assert not list(Path().glob("*.partial"))


def test_ctrl_c_leaves_the_earlier_output_whole_and_its_figures_out_of_date(unfounded):
    check_app(unfounded, "app", app_rows(40))
    before = Path("app.jsonl").read_bytes()
    unfounded.judged()
    Path("hold").touch()
    rows = write_rows("in.jsonl", app_rows(40, WAIT=[2]))
    with subprocess.Popen([*COMMAND, "check", rows, *WORDS, "--out", "app.jsonl"], stderr=subprocess.DEVNULL) as run:
        judged = []
        while len(judged) < 10 and run.poll() is None:
            time.sleep(0.02)
            judged += unfounded.judged()
        run.send_signal(signal.SIGINT)

    assert (run.returncode, Path("app.jsonl").read_bytes()) == (130, before)
    assert unfounded("gate", "app.jsonl", "--min-rows", 1)[0] == 2


@pytest.mark.parametrize("name", ["report.html", "summary.json"])
def test_a_run_folder_takes_the_place_of_no_file_of_the_users(unfounded, name):
    Path(name).write_text("mine")
    code, _, errors = check_app(unfounded, "app", app_rows(1), "--run", ".")
    assert (code, "--force" in errors, Path(name).read_text()) == (2, True, "mine")


def test_a_link_stays_a_link(unfounded):
    Path("out.jsonl").symlink_to("elsewhere.jsonl")
    unfounded("check", write_rows("in.jsonl", app_rows(2)), *WORDS, "--out", "out.jsonl")
    assert (Path("out.jsonl").is_symlink(), len(read_rows("elsewhere.jsonl"))) == (True, 2)


@pytest.mark.parametrize("name", FORMATS)
def test_a_column_that_first_appears_late_reaches_every_format(unfounded, name):
    rows = [row | {"Status": "open"} for row in app_rows(1002)]
    rows[-1]["reviewer"] = "Kim"
    unfounded("check", write_rows("in.jsonl", rows), *WORDS, "--out", name, "--no-run")
    *_, last = (row.values for row in read_table(name))

    assert (last["id"], last["status"], last["input_Status"], last["reviewer"]) == ("q1001", "ok", "open", "Kim")


def test_json_keeps_a_cells_structure_and_repeats_no_text(unfounded):
    (row,) = app_rows(1)
    rows = [row | {"gold": "1700", "tags": {"team": ["a"]}, "ms": float("nan")}]
    _, output, _ = unfounded("check", write_rows("in.jsonl", rows), *WORDS, "--out", "-")
    written = json.loads(output)

    assert (written["tags"], written["ms"], written.keys() & row.keys()) == ({"team": ["a"]}, None, {"id"})


@pytest.mark.parametrize("source", ["in.csv", "in.xlsx"])
@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_a_column_with_no_header_is_kept(unfounded, source, name):
    table = [["source", "", "response"], ["a", "", "a"], ["b", "ask Kim", "b"]]
    Path("in.csv").write_text("\n".join(map(",".join, table)))
    book = openpyxl.Workbook()
    for line in table:
        book.active.append(line)
    book.save("in.xlsx")
    unfounded("check", source, *WORDS, "--out", name)

    assert [row.values.get("unnamed column 2") or None for row in read_table(name)] == [None, "ask Kim"]


def test_a_lock_that_a_failed_command_left_makes_no_folder_ours(unfounded):
    Path("reports").mkdir()
    Path("reports/.lock").touch()
    Path("reports/summary.json").write_text("mine")
    code, _, errors = check_app(unfounded, "app", app_rows(1), "--run", "reports")
    assert (code, "--force" in errors, Path("reports/summary.json").read_text()) == (2, True, "mine")


def test_a_run_whose_summary_is_damaged_is_still_ours(unfounded):
    check_app(unfounded, "app", app_rows(1))
    Path("app.jsonl.run/summary.json").write_text("{")
    assert check_app(unfounded, "app", app_rows(1))[0] == 0


@pytest.mark.parametrize("command", [["gate", "app.jsonl"], ["check", "app-rows.jsonl", *WORDS, "--out", "app.jsonl"]])
def test_a_gate_json_of_the_users_in_a_run_folder_stays(unfounded, command):
    check_app(unfounded, "app", app_rows(1))
    Path("app.jsonl.run/gate.json").write_text('{"limit": 0.05}')

    assert unfounded(*command, "--min-rows", 1)[0] == unfounded("report", "app.jsonl", "--markdown")[0] == 0
    assert Path("app.jsonl.run/gate.json").read_text() == '{"limit": 0.05}'


@pytest.mark.usefixtures("_runs")
@pytest.mark.parametrize("place", [4, 7, 10])
def test_disagreements_with_a_column_of_the_users_are_theirs(unfounded, place):
    command = ["compare", "main.jsonl", "branch.jsonl", "--differing", "rows.json"]
    unfounded(*command)
    cells = list(json.loads(Path("rows.json").read_text())[0].items())
    edited = json.dumps([dict([*cells[:place], ("better response", "main"), *cells[place:]])])
    Path("rows.json").write_text(edited)

    assert (unfounded(*command)[0], Path("rows.json").read_text()) == (2, edited)


@pytest.mark.skipif(sys.platform != "linux", reason="/dev/fd opens a file anew only there")
def test_a_stream_that_appends_to_a_file_does_not_empty_it(unfounded):
    write_rows("all.jsonl", [{"id": "earlier"}])
    with Path("all.jsonl").open("a") as log:
        unfounded("check", write_rows("in.jsonl", app_rows(1)), *WORDS, "--out", f"/dev/fd/{log.fileno()}")
    assert [row["id"] for row in read_rows("all.jsonl")] == ["earlier", "q0"]
