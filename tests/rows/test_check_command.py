import gzip
import json
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from support.chat_server import ChatServer, error
from support.word_detector import COMMAND, read_rows, run_process, write_rows

from unfounded.storage import draft_of
from unfounded.tables import read_table

WORDS = ("--method", "words")
SOURCE = "The bridge opened in 1932"
IN, OUT = Path("in.jsonl"), Path("out.jsonl")
DRAFT = draft_of(OUT)


def rows(*responses):
    return [{"id": f"r{n}", "source": SOURCE, "response": response} for n, response in enumerate(responses)]


def files():
    return sorted(path.name for path in Path().iterdir())


def test_a_line_for_each_row_in_order_and_failures_stay_out_of_the_rate(unfounded):
    good = rows("The bridge opened", "The bridge closed", " ", "FAIL", "BREAK")
    write_rows(IN, [*good[:2], "{oops", *good[2:]])
    code, output, _ = unfounded("check", IN, *WORDS, "--out", OUT)
    results = read_rows(OUT)
    assert code == 3
    assert [(each["id"], each["status"], each["hallucinated"]) for each in results] == [
        ("r0", "ok", False),
        ("r1", "ok", True),
        (None, "error", None),
        ("r2", "empty", False),
        ("r3", "error", None),
        ("r4", "error", None),
    ]
    assert results[1]["spans"] == [{"start": 11, "end": 17, "kind": "other", "text": "closed"}]
    assert results[2]["details"] == {"line": 3}
    assert "6 rows: 2 answered, 0 refused, 1 empty, 3 failed" in output
    assert "Hallucination rate: 50.0% (95% interval 9.5 to 90.5, n=2)" in output
    assert "Line 3: The row is not valid JSON" in output


def test_when_nothing_is_judged_the_rate_is_undefined(unfounded):
    code, output, _ = unfounded("check", write_rows(IN, rows("FAIL")), *WORDS)
    assert code == 3
    assert "Hallucination rate: undefined (n=0)" in output


def test_rows_with_no_source_are_pointed_out(unfounded):
    sourceless = [{"source": " ", "response": "opened"}, {"source": None, "response": ""}]
    _, output, _ = unfounded("check", write_rows(IN, [*rows("closed"), *sourceless]), *WORDS, "--out", OUT)
    assert "The source is empty in 1 row," in output
    assert "The source is empty in 1 row," in Path(f"{OUT}.run/report.html").read_text()


def test_progress_is_shown_also_where_the_results_are(unfounded):
    _, output, errors = unfounded("check", write_rows(IN, rows("a", "b")), *WORDS)
    assert (output.startswith("r0: hallucinated"), errors) == (True, "Checking...\n")


def test_a_failed_gate_quotes_its_first_rows(unfounded):
    write_rows(IN, rows(*(f"made\nup\x1b {n}" for n in range(5))))
    code, output, _ = unfounded("check", IN, *WORDS, "--out", OUT, "--fail-if", "hallucination_rate>0")
    quoted = [line.strip() for line in output.partition("FAIL")[2].splitlines()[1:-1]]
    assert (code, quoted) == (1, [f"r{n}: made up\ufffd {n}" for n in range(3)])


def test_a_finished_run_leaves_only_its_output_and_its_run_folder(unfounded):
    assert unfounded("check", write_rows(IN, rows("a")), *WORDS, "--out", OUT)[0] == 0
    assert files() == ["in.jsonl", "out.jsonl", "out.jsonl.run"]


def test_one_response_is_marked_with_its_evidence_and_cannot_drive_the_terminal(unfounded):
    response = "The [bold]bridge\x1b]0;x\x07 opened in 1988"
    code, output, _ = unfounded(
        "check", *WORDS, "--source", f"{SOURCE} bold", "--source", "0 x", "--response", response
    )
    assert code == 0
    assert "The [bold]bridge\ufffd]0;x\ufffd opened in [[1988]]" in output
    assert f'passage 1: "{SOURCE} bold"' in output
    assert "\x1b" not in output


def test_results_on_standard_output_are_alone_there(unfounded):
    packed = gzip.compress(f"Source;Response\n{SOURCE};opened\n".encode("utf-16"))
    done = run_process("check", "-", *WORDS, "--out", "-", input=packed)
    assert (done.returncode, json.loads(done.stdout)["hallucinated"]) == (0, False)
    assert b"1 row: 1 answered" in done.stderr


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_spreadsheet_shows_the_words(unfounded, name):
    assert unfounded("check", write_rows(IN, [*rows("The bridge closed"), "{"]), *WORDS, "--out", name)[0] == 3
    flagged, failed = (row.values for row in read_table(name))
    assert (flagged["response"], flagged["unfounded_words"]) == ("The bridge closed", "closed")
    assert json.loads(flagged["claims"])[0]["label"] == "unsupported"
    assert (failed["status"], failed["risk"], failed["error"][:6]) == ("error", "", "Line 2")


@pytest.mark.parametrize(("command", "name"), [("check", "out.csv"), ("check", "out.xlsx"), ("rag", "out.csv")])
def test_a_spreadsheet_keeps_the_users_own_columns_with_their_rows(unfounded, command, name):
    mine = [row | {"Agent": f"agent {n}", "Status": "open"} for n, row in enumerate(rows("opened", "FAIL", "shut"))]
    unfounded(command, write_rows(IN, [*mine[:2], "{", mine[2]]), *WORDS, "--out", name)
    written = [row.values for row in read_table(name)]

    assert [(row["id"], row["status"], row["Agent"], row["input_Status"]) for row in written] == [
        ("r0", "ok", "agent 0", "open"),
        ("r1", "error", "agent 1", "open"),
        ("", "error", "", ""),
        ("r2", "ok", "agent 2", "open"),
    ]
    assert "|source|Agent|input_Status|claims|" in "|".join(written[0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give a file"),
        ([IN, "--response", "x"], "not both"),
        (["gone.csv"], "no file called gone.csv"),
        ([IN, "--method", "magic"], "Choose from: nli, llm"),
        ([IN, "--method", "llm"], "--judge"),
        ([IN, "--escalate"], "--judge"),
        ([IN, "--out", ""], "--out is empty"),
        ([IN, "--corpus", ""], "--corpus is empty"),
        ([IN, "--concurrency", "0"], "--concurrency must be"),
        ([IN, "--threshold", "50"], "from 0 to 1"),
        ([IN, "--threshold", "nan"], "from 0 to 1"),
        ([IN, *WORDS, "--lang", "xx"], "no language"),
        ([IN, *WORDS, "--encoding", "utf-16"], "cannot be read as utf-16"),
        ([IN, *WORDS, "--out", "./in.jsonl"], "also an input"),
        ([IN, *WORDS, "--out", "in.jsonl/under.jsonl"], "Cannot write"),
    ],
)
def test_bad_usage_is_one_message_and_touches_nothing(unfounded, arguments, message):
    before = write_rows(IN, rows("a")).read_bytes()
    code, _, errors = unfounded("check", *arguments)
    assert code == 2
    assert message in errors
    assert (files(), IN.read_bytes()) == (["in.jsonl"], before)


def test_a_file_that_is_redirected_in_is_not_overwritten(unfounded):
    with write_rows(IN, rows("a")).open() as redirected:
        assert run_process("check", "-", *WORDS, "--out", IN, stdin=redirected).returncode == 2
    assert read_rows(IN) == rows("a")


def test_a_run_that_cannot_start_keeps_the_last_output(unfounded):
    unfounded("check", write_rows(IN, rows("b")), *WORDS, "--out", OUT, "--no-run")
    yesterday = OUT.read_text()
    with ChatServer(lambda call: error(401, "Bad key")) as server:
        code, _, errors = unfounded("check", write_rows(IN, rows("a")), *WORDS, "--judge", server.model(), "--out", OUT)
    assert (code, OUT.read_text(), files()) == (2, yesterday, ["in.jsonl", "out.jsonl"])
    assert "HTTP 401" in errors


@pytest.fixture
def held_run(unfounded):
    """A process that has judged every row but the third, which it waits on."""
    responses = ["The", "bridge closed", "WAIT", "opened", "in 1988"]
    write_rows(IN, rows(*responses))
    Path("hold").touch()
    process = subprocess.Popen([*COMMAND, "check", IN, *WORDS, "--out", OUT], stderr=subprocess.PIPE, text=True)
    while not DRAFT.exists() or DRAFT.read_text().count("\n") < 2:
        assert process.poll() is None
        time.sleep(0.02)
    while stored_verdicts() < 4:
        time.sleep(0.02)
    assert len(unfounded.judged()) == 4
    yield process
    process.kill()
    process.communicate()


def stored_verdicts():
    with closing(sqlite3.connect(f"{OUT}.resume/verdicts.sqlite")) as database:
        return database.execute("SELECT count(*) FROM verdicts").fetchone()[0]


def stop(process, how=signal.SIGKILL):
    process.send_signal(how)
    process.wait()
    Path("hold").unlink()


def test_after_a_kill_only_the_row_in_flight_is_repeated(unfounded, held_run):
    code, _, errors = unfounded("check", IN, *WORDS, "--out", OUT)
    assert code == 2
    assert "Another run is writing" in errors
    stop(held_run)
    with DRAFT.open("a") as torn:
        torn.write('{"id": "r2", "sta')
    assert unfounded("check", IN, *WORDS, "--out", OUT)[0] == 0
    assert unfounded.judged() == ["WAIT"]
    assert files() == ["in.jsonl", "out.jsonl", "out.jsonl.run"]
    unfounded("check", IN, *WORDS, "--out", "calm.jsonl")
    assert OUT.read_bytes() == Path("calm.jsonl").read_bytes()


def test_after_ctrl_c_an_edited_row_is_judged_afresh(unfounded, held_run):
    stop(held_run, signal.SIGINT)
    assert "same command again" in held_run.stderr.read()
    write_rows(IN, rows("The tunnel", "bridge closed", "WAIT", "opened"))
    unfounded("check", IN, *WORDS, "--out", OUT)
    assert unfounded.judged() == ["The tunnel", "WAIT"]
    assert [each["hallucinated"] for each in read_rows(OUT)] == [True, True, True, False]


def test_a_changed_setting_is_named_and_nothing_is_reused(unfounded):
    write_rows(IN, rows("bridge closed", "FAIL"))
    unfounded("check", IN, *WORDS, "--out", OUT)
    unfounded.judged()
    unfounded("check", IN, *WORDS, "--out", OUT)
    assert unfounded.judged() == ["FAIL"]
    _, _, errors = unfounded("check", IN, *WORDS, "--out", OUT, "--threshold", "0.9")
    assert "threshold was 0.1 and is 0.9" in errors
    assert read_rows(OUT)[0]["hallucinated"] is False


def test_a_journal_in_a_later_format_is_refused_and_kept(unfounded):
    command = ("check", write_rows(IN, rows("a", "FAIL")), *WORDS, "--out", OUT)
    unfounded(*command)
    with closing(sqlite3.connect(f"{OUT}.resume/verdicts.sqlite")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        database.execute("PRAGMA user_version = 2")

    code, _, errors = unfounded(*command)
    assert (code, "is in format 2" in errors, stored_verdicts()) == (2, True, 1)


def test_a_run_folder_in_a_later_format_is_refused_and_kept(unfounded):
    command = ("check", write_rows(IN, rows("a")), *WORDS, "--out", OUT)
    unfounded(*command)
    summary = Path(f"{OUT}.run/summary.json")
    summary.write_text('{"format": 2}')

    code, _, errors = unfounded(*command)
    assert (code, "is in format 2" in errors, summary.read_text()) == (2, True, '{"format": 2}')


def test_max_calls_stops_and_no_call_is_paid_twice(unfounded):
    write_rows(IN, rows(*"abcdefg"))
    with ChatServer(lambda call: "fine") as server:
        command = ("check", IN, *WORDS, "--judge", server.model(), "--out", OUT)
        code, _, errors = unfounded(*command, "--max-calls", "3")
        assert (code, len(server.calls)) == (3, 3)
        assert "same command again" in errors
        assert [unfounded(*command)[0], unfounded(*command)[0]] == [0, 0]
        assert (len(server.calls), len(read_rows(OUT))) == (7, 7)


def test_a_terminal_that_lacks_a_character_still_shows_the_result(unfounded, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    done = run_process("check", "--source", SOURCE, "--response", "The café opened", *WORDS)
    assert (done.returncode, b"caf?" in done.stdout) == (0, True)
