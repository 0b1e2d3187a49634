"""bench, generate and report as a user runs them."""

import json
import os
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from support import toy_benchmarks
from support.chat_server import HANG, ChatServer, error, rate_limited, server_error
from support.toy_benchmarks import add, start, write_corpus
from support.word_detector import read_rows, write_rows

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


@pytest.fixture(autouse=True)
def _toys(monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)


@pytest.fixture
def server():
    with ChatServer(lambda call: add(call.prompt) if len(call.prompt) % 3 else "0") as server:
        yield server


def summary(folder):
    return json.loads(Path(folder, "summary.json").read_text())


def test_generated_items_replay_to_the_same_summary(unfounded, server):
    flags = ["--only", "sums,titles", "--corpus", write_corpus("mills.jsonl", 20), "-n", 15, "--seed", 3]
    assert unfounded("generate", *flags, "--out", "new/items.jsonl")[0] == 0
    assert [path.name for path in Path("new").iterdir()] == ["items.jsonl"]
    assert Counter(row["benchmark"] for row in read_rows("new/items.jsonl")) == {"sums": 15, "titles": 15}

    assert unfounded("bench", server.model(), "--items", "new/items.jsonl", "--out", "replayed")[0] == 0
    assert unfounded("bench", server.model(), *flags, "--out", "direct")[0] == 0
    assert summary("replayed") == summary("direct")


def test_generate_replaces_its_own_file_but_no_other(unfounded):
    corpus = Path(write_corpus("mills.jsonl", 20)).read_bytes()
    code, _, errors = unfounded("generate", "--only", "sums", "--out", "mills.jsonl")
    assert (code, Path("mills.jsonl").read_bytes()) == (2, corpus)
    assert "not a file of items" in errors

    for n in (3, 4):
        unfounded("generate", "--only", "sums", "-n", n, "--set", "tags=a", "--set", "tags=b", "--out", "items.jsonl")
    assert [row["details"] for row in read_rows("items.jsonl")] == [{"tags": ["a", "b"]}] * 4


@pytest.mark.parametrize("out", ["items.csv", "items.jsonl.gz", "-"])
def test_generate_refuses_a_name_that_promises_another_format(unfounded, out):
    code, _, errors = unfounded("generate", "--only", "sums", "--out", out)
    assert code == 2 and "JSON Lines" in errors
    assert not Path(out).exists()


def test_cot_is_a_setting_that_some_benchmark_must_have(unfounded):
    assert unfounded("generate", "--only", "prism", "--cot", "--dry-run", "--out", "items.jsonl")[0] == 0
    code, _, errors = unfounded("bench", "openai:any", "--only", "sums", "--cot")
    assert code == 2 and "setting called 'cot'" in errors


def test_the_table_has_each_figure_with_its_interval_and_n(unfounded):
    with ChatServer(lambda call: call.prompt) as right, ChatServer("No.") as wrong:
        flags = ["--only", "titles", "--corpus", write_corpus("mills.jsonl", 20), "-n", 20, "--out", "run"]
        code, output, _ = unfounded("bench", right.model("right"), wrong.model("wrong"), *flags)

    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert code == 0
    assert "Titles: 20 generated items, 20 judged, 0 errors" in lines
    assert "Correct 100.0% 83.9 to 100.0 20 higher" in lines
    assert "9 100% (34-100) n=2" in lines
    assert lines[-1] == "To test the differences: unfounded compare run"
    assert lines[-6] == "right wrong"
    assert lines[-4:-2] == ["Correct 100% (84-100) n=20 0% (0-16) n=20", "Unjudged 0 0"]
    assert unfounded("report", "run")[1] == output


def test_an_incomplete_run_exits_3_and_a_rerun_asks_only_for_what_is_missing(unfounded, server):
    command = ["bench", server.model(), "--only", "sums", "--out", "my run"]
    server.plant(error(400, "Out of order."))
    code, _, errors = unfounded(*command, "--max-calls", 6)
    assert code == 3
    for part in ("1 of 10 items could not be judged", "Out of order.", "4 items pending", "with --out 'my run'"):
        assert part in errors

    assert unfounded(*command)[0] == 0
    assert len(server.calls) == 11


def test_a_dry_run_estimates_and_touches_nothing(unfounded, server):
    roles = ["--writer", server.model("writer"), "--judge", server.model("judge")]
    code, output, _ = unfounded(
        "bench",
        server.model("a"),
        server.model("b"),
        *roles,
        "--only",
        "precise-wiki-qa",
        "--size",
        "paper",
        "--dry-run",
    )

    rows = [line.split() for line in output.splitlines()]
    assert code == 0
    assert ["precise-wiki-qa", "5,000", "subject", "10,000", "800,000"] in rows
    assert [row[2] for row in rows if row[:1] == ["precise-wiki-qa"]] == ["writer", "subject", "judge"]
    assert server.calls == []
    assert [path.name for path in Path().iterdir()] == ["site"]


def test_the_list_has_other_packages_benchmarks_and_their_settings(unfounded):
    output = unfounded("bench", "--list")[1]
    assert "sums.largest (default 999): The largest term." in output
    assert "confidence: Does it know when it is wrong?" in output


def test_text_from_models_and_files_stays_text(unfounded):
    markup = "</dd><script>alert(1)</script><img src=x> [bold]\x1b[2J\ud83d"
    write_rows("items.jsonl", [{"id": markup + n, "prompt": markup + n, "gold": markup} for n in "12"])
    with ChatServer(lambda call: markup if call.prompt.endswith("1") else error(400, markup)) as server:
        code, *printed = unfounded("bench", server.model(), "--items", "items.jsonl", "--only", "sums", "--out", "run")

    page = Path("run/report.html").read_text(encoding="utf-8")
    assert code == 3
    assert "alert(1)" in page
    assert "<script>alert" not in page and "<img" not in page
    assert "[bold]" in printed[1]
    assert "\x1b" not in "".join([page, *printed])


@pytest.mark.parametrize(("run", "message"), [("missing", "no folder called missing"), ("site", "not a run folder")])
def test_report_needs_a_run(unfounded, run, message):
    code, _, errors = unfounded("report", run)

    assert code == 2
    assert message in errors


@posix
def test_a_stormy_server_and_kill_9_change_nothing_and_repeat_only_calls_in_flight(unfounded, server):
    command = ["bench", server.model(), "--only", "sums", "-n", 120, "--seed", 5, "--concurrency", 8, "--timeout", 1]
    server.delay = 0.01
    server.plant(HANG)
    server.plant_at_random({rate_limited(): 0.1, server_error(): 0.05})
    with start(*command, "--out", "stormy") as process:
        server.wait_for(60)
        process.kill()
    assert not Path("stormy/summary.json").exists()

    assert unfounded(*command, "--out", "stormy")[0] == 0
    assert 120 <= len(server.answered) <= 120 + 8
    server.plant_at_random({})
    assert unfounded(*command, "--out", "calm")[0] == 0
    for name in ("summary.json", "results.jsonl", "report.html"):
        assert Path("stormy", name).read_bytes() == Path("calm", name).read_bytes()


@posix
def test_ctrl_c_does_not_wait_for_a_hanging_call_and_says_how_to_resume(unfounded, server):
    command = ["bench", server.model(), "--only", "sums", "--concurrency", 1]
    server.plant("1", "2", HANG)
    with start(*command, "--timeout", 3600) as process:
        server.wait_for(3)
        (folder,) = Path("unfounded-runs").glob("*/")
        rival = unfounded(*command, "--out", folder)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)

    assert rival[0] == 2 and "Another process is working" in rival[2]
    assert process.returncode == 130
    assert errors.endswith(f"Interrupted. To resume, run the same command with --out {folder}\n")
    assert unfounded(*command, "--out", folder)[0] == 0
    assert len(server.answered) == 10


@posix
def test_a_full_disk_is_one_message_and_loses_nothing(unfounded, server):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    command = ["bench", server.model(), "--only", "sums", "-n", 100, "--concurrency", 2, "--out", "run"]
    with start(*command, preexec_fn=small_disk) as process:
        _, errors = process.communicate(timeout=120)

    assert process.returncode == 2
    assert errors.count("The disk is full") == 1 and "Traceback" not in errors
    assert 10 < len(server.calls) < 100
    assert unfounded(*command)[0] == 0
    assert len(server.calls) <= 100 + 4


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_log_on_a_full_disk_is_no_traceback_and_no_failed_gate(server, stream):
    command = [sys.executable, "-m", "unfounded", "bench", server.model(), "--only", "sums"]
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run(command, text=True, **{"stderr": subprocess.PIPE, stream: full})

    assert ended.returncode == 2
    assert stream == "stderr" or ended.stderr.splitlines()[-1].startswith("Error: The disk is full")


def test_help_imports_nothing_heavy():
    with start("bench", "--help", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}) as process:
        output, imports = process.communicate(timeout=60)

    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in imports.splitlines()}
    assert "--only" in output and "typer" in loaded
    assert not loaded & {"numpy", "rich", "aiohttp", "jinja2", "onnxruntime"}
    assert "unfounded.records" not in imports  # typer imports pydantic itself, so its absence cannot be asked for
