"""What a bench folder may be resumed with, and what it refuses."""

from pathlib import Path

import pytest
from support import toy_benchmarks
from support.chat_server import ChatServer, error
from support.toy_benchmarks import add, add_or_approve, echo, write_corpus

from unfounded.errors import InputError, ModelError
from unfounded.runs.bench import bench
from unfounded.runs.bench.folder import BenchFolder


@pytest.fixture(autouse=True)
def _toys(monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)


@pytest.fixture
def server():
    with ChatServer(add_or_approve) as server:
        yield server


def test_the_same_command_resumes_with_the_stored_seed_even_if_the_server_is_gone(server, capsys):
    first = bench(server.model(), only="sums", out="run")
    server.stop()
    assert "Resuming" not in capsys.readouterr().err

    assert bench(server.model(), only="sums", out="run", concurrency=2).summary == first.summary
    assert "Resuming the work in run." in capsys.readouterr().err


def test_another_judge_reuses_the_responses(server):
    first = bench(server.model(), only="sums", out="run")
    second = bench(server.model(), only="sums", out="run", judge=server.model("judge"))

    assert [call.model for call in server.calls] == ["scripted"] * 10 + ["judge"] * 10
    assert second["sums"].signature["judge"] != first["sums"].signature["judge"]
    assert second["sums"].signature["items"] == first["sums"].signature["items"]


def test_verdicts_are_not_made_twice(monkeypatch):
    first = bench(add, only="sums", out="run")
    monkeypatch.setattr(toy_benchmarks.Sums, "judge", None)

    assert bench(add, only="sums", out="run").summary == first.summary


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 2}, "--seed was 1 and is now 2"),
        ({"n": 5}, "-n was not set and is now 5"),
        ({"size": "standard"}, "--size was quick and is now standard"),
        ({"only": "sums"}, "--only was sums,titles and is now sums"),
        ({"settings": {"largest": 9}}, "--set was not set and is now sums.largest=9"),
        ({"max_tokens": 99}, "--max-tokens was not set and is now 99"),
        ({"corpus": "other.jsonl"}, "--corpus was mills"),
        ({"model": echo}, "the subject was python:add and is now python:echo"),
        ({"model": [add, echo]}, "is now several models"),
    ],
)
def test_a_changed_setting_is_refused_by_name_and_nothing_changes(change, named):
    write_corpus("other.jsonl", 11)
    asked = {"model": add, "only": "sums,titles", "corpus": write_corpus("mills.jsonl", 10), "seed": 1, "out": "run"}
    bench(**asked)
    before = {path: path.read_bytes() for path in Path("run").glob("*.json*")}

    with pytest.raises(InputError, match=named):
        bench(**asked | change)
    assert {path: path.read_bytes() for path in Path("run").glob("*.json*")} == before


def test_max_calls_stops_with_partial_figures_and_resumes(server):
    options = {"only": "sums", "seed": 1, "judge": server.model("judge")}
    stopped = bench(server.model(), out="run", max_calls=14, **options)
    assert (stopped.summary.complete, stopped["sums"].judged, stopped["sums"].pending) == (False, 4, 6)
    assert len(server.calls) == 14

    resumed = bench(server.model(), out="run", **options)
    assert len(server.calls) == 20
    assert resumed.summary == bench(server.model(), out="calm", **options).summary


def test_a_subject_that_never_answered_can_be_replaced(server):
    server.plant(error(401, "Incorrect API key.", code="invalid_api_key"))
    with pytest.raises(ModelError, match="To resume, run the same command with --out run"):
        bench(server.model(), only="sums", out="run", concurrency=1)
    items = Path("run/items.jsonl").read_bytes()

    assert bench(add, only="sums", out="run").summary.complete
    assert Path("run/items.jsonl").read_bytes() == items


def test_after_too_small_a_corpus_the_same_folder_takes_a_smaller_n():
    asked = {"only": "sums,titles", "corpus": write_corpus("mills.jsonl", 12), "out": "run"}
    with pytest.raises(InputError, match=r"too small for 50 titles items.*-n \(12 at most\)"):
        bench(echo, n=50, **asked)

    assert [each.total for each in bench(echo, n=12, **asked).summary.benchmarks.values()] == [12, 12]


def test_a_folder_in_use_is_refused():
    with BenchFolder(Path("run")).held(), pytest.raises(InputError, match="Another process is working in run"):
        bench(add, only="sums", out="run")


@pytest.mark.parametrize(
    ("content", "message"), [('{"format": 2}', "Upgrade unfounded"), ("{", "damaged"), ("[]", "another program")]
)
def test_a_manifest_that_cannot_be_read_is_left_alone(content, message):
    Path("run").mkdir()
    Path("run/run.json").write_text(content)
    with pytest.raises(InputError, match=message):
        bench(add, only="sums", out="run")

    assert Path("run/run.json").read_text() == content
