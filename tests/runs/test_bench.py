"""`bench` from Python: what a run asks, judges and stores."""

import asyncio
import json
from pathlib import Path

import pytest
from support import toy_benchmarks
from support.chat_server import Answer, ChatServer, error
from support.toy_benchmarks import add, add_or_approve, echo, write_corpus
from support.word_detector import read_rows, write_rows

from unfounded.benchmarks import AVERAGED_GROUPS, GROUPS
from unfounded.errors import InputError, ModelError
from unfounded.options import BenchOptions
from unfounded.records import Item
from unfounded.runs.bench import bench
from unfounded.runs.bench.plan import Plan


@pytest.fixture(autouse=True)
def _toys(monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)


@pytest.fixture
def server():
    with ChatServer(add_or_approve) as server:
        yield server


def test_a_run_writes_the_files_of_the_contract(server):
    run = bench(server.model(), only="sums", seed=7, out="run")

    summary = json.loads(Path("run/summary.json").read_text())
    sums = summary["benchmarks"]["sums"]
    assert (summary["format"], summary["subject"]) == (1, server.model())
    assert (sums["items"], sums["errors"], sums["title"]) == ("generated", 0, "Sums-style")
    assert sums["metrics"] == {"correct_rate": {"value": 1, "low": pytest.approx(0.7225, abs=1e-4), "high": 1, "n": 10}}
    assert sums["signature"]["seed"] == 7
    assert sums["signature"]["sampling"] == {"temperature": 0, "max_tokens": 16}
    items, results = read_rows("run/items.jsonl"), read_rows("run/results.jsonl")
    assert sorted(call.prompt for call in server.calls) == sorted(item["prompt"] for item in items)
    assert [(row["id"], [row["response"]]) for row in results] == [(item["id"], item["gold"]) for item in items]
    assert run["sums"].tokens == {"input": 30, "output": 10}
    assert items[0]["prompt"] in Path("run/report.html").read_text()


async def test_it_works_inside_a_running_loop_with_an_async_subject():
    async def subject(prompt):
        return add(prompt)

    assert bench(subject, only="sums")["sums"].metrics["correct_rate"].value == 1


def test_without_a_seed_or_a_folder_each_run_is_fresh_and_records_its_seed():
    first, second = bench(add, only="sums"), bench(add, only="sums")
    again = bench(add, only="sums", seed=first["sums"].signature["seed"])

    assert first.folder != second.folder
    assert first.folder.parent == Path("unfounded-runs")
    assert first["sums"].signature["items"] != second["sums"].signature["items"]
    assert first.summary == again.summary


def test_several_subjects_get_the_same_items_and_a_folder_each():
    right, wrong = bench([add, echo], only="sums", out="run")

    assert (right.folder, wrong.folder) == (Path("run/add"), Path("run/echo"))
    assert Path("run/add/items.jsonl").read_bytes() == Path("run/echo/items.jsonl").read_bytes()
    assert [run["sums"].metrics["correct_rate"].value for run in (right, wrong)] == [1, 0]
    assert wrong["sums"].diagnosis.examples == ["sums-0001", "sums-0002"]
    latecomer = bench(lambda prompt: "0", only="sums", out="run")
    assert latecomer.folder == Path("run/lambda")
    assert latecomer["sums"].signature["items"] == right["sums"].signature["items"]
    assert bench(add, only="sums", out="run/add").summary == right.summary


def test_subjects_with_the_same_short_name_keep_their_own_folders(server):
    with ChatServer("0") as other:
        first = bench([server.model(), other.model()], only="sums", out="run")
        swapped = bench([other.model(), server.model()], only="sums", out="run")

    assert [run.folder.name for run in first] == ["scripted", "scripted-2"]
    assert swapped == first[::-1]


def test_failures_are_counted_apart_and_never_graded():
    replies = {
        "filtered": Answer("", "content_filter"),
        "thinking": Answer("<think>Let me see", "length"),
        "hedging": Answer("I do not know, but", "length"),
        "rambling": Answer("I do not know. Sums are a part of", "length"),
        "cut": Answer("2", "length"),
        "broken": error(400, "No."),
        "declining": "I do not know.",
        "right": "2",
    }
    write_rows("items.jsonl", [{"id": name, "benchmark": "sums", "prompt": name, "gold": "2"} for name in replies])
    with ChatServer(lambda call: replies[call.prompt]) as server:
        run = bench(server.model(), items="items.jsonl")

    sums = run["sums"]
    assert sums.error_kinds == {"filtered": 1, "transport": 1, "truncated": 2}
    assert (sums.errors, sums.truncated, sums.outcomes) == (4, 2, {"correct": 2, "refused": 2})
    assert sums.metrics["correct_rate"].n == 4
    assert not run.summary.complete
    assert [result.id for result in run.results() if result.outcome == "refused"] == ["rambling", "declining"]


def test_earlier_turns_own_sampling_and_skipped_items(server):
    details = [{}, {"example": ["1 + 1?", "2"]}, {"open": True}]
    write_rows("items.jsonl", [{"prompt": "2 + 3?", "gold": "5", "details": each} for each in details])
    run = bench(server.model(), only="sums", items="items.jsonl")

    (few_shot,) = [call for call in server.calls if len(call.messages) == 3]
    assert run["sums"].signature["sampling"] == [
        {"temperature": 0, "max_tokens": 16},
        {"temperature": 0.8, "seed": few_shot.body["seed"]},
    ]
    assert (run["sums"].judged, run["sums"].skipped) == (2, {"Open tasks need another judge.": 1})
    assert run.summary.complete


def test_the_signature_holds_only_what_was_really_sent():
    def script(call):
        refusal = error(400, "Unsupported parameter: 'temperature'", param="temperature", code="unsupported_parameter")
        return refusal if "temperature" in call.body else "2"

    with ChatServer(script) as server:
        first, resumed = (bench(server.model(), only="sums", max_tokens=50, out="run")["sums"] for _ in range(2))

    assert first.signature["sampling"] == {"max_tokens": 50}
    assert "not sent: temperature" in first.notes[-1]
    assert resumed == first


def test_official_items_are_labelled_sampled_and_watched_for_changes():
    Path("official.json").write_text(json.dumps([[number, 1] for number in range(50)]))
    sums = bench(add, only="sums", data="official.json", n=5, out="run")["sums"]
    assert (sums.items, sums.title, sums.total, sums.notes) == ("official", "Sums", 5, [])
    assert bench(add, items="run/items.jsonl")["sums"] == sums

    Path("official.json").write_text(json.dumps([[number, 2] for number in range(50)]))
    with pytest.raises(InputError, match="--data was"):
        bench(add, only="sums", data="official.json", n=5, out="run")


def test_a_preset_of_official_files_can_serve_several_benchmarks(monkeypatch):
    def read_items(self, path, context):
        return [Item(id="1", benchmark=self.id, prompt=f"{path} 1 + 1?", gold=["2"])]

    monkeypatch.setattr(toy_benchmarks.Sums, "read_items", read_items)
    with pytest.raises(InputError, match="titles has no official files"):
        bench(add, only="sums,titles", data="official")

    monkeypatch.setattr(toy_benchmarks.Titles, "read_items", read_items)
    run = bench(add, only="sums,titles", data="official", corpus=write_corpus("mills.jsonl", 3))
    assert [(result.benchmark, result.prompt) for result in run.results()] == [
        ("sums", "official 1 + 1?"),
        ("titles", "official 1 + 1?"),
    ]
    assert {each.items for each in run.summary.benchmarks.values()} == {"official"}

    chosen = {benchmark.id for benchmark in Plan(BenchOptions(data="official")).benchmarks}
    assert "sums" in chosen and not chosen & {"titles", "precise-wiki-qa"}


def test_benchmarks_do_not_wait_for_each_other():
    both_asked = asyncio.Barrier(2)

    async def subject(prompt):
        await both_asked.wait()
        return prompt

    run = bench(subject, only="sums,titles", n=1, corpus=write_corpus("mills.jsonl", 3), timeout=5)
    assert run.summary.complete


def test_python_gets_the_progress_usage_and_tables_of_the_command(server, capsys, caplog):
    subjects = [server.model("a"), server.model("b")]
    runs = bench(subjects, only="sums", judge=server.model("judge"), out="run")

    notes = capsys.readouterr().err
    assert f"Asking {subjects[0]}" in notes
    assert f"{subjects[1]}: 10 calls, 30 tokens in, 10 out" in notes
    assert f"{server.model('judge')}: 20 calls" in notes
    assert "Correct 100.0% 72.2 to 100.0 10 higher" in " ".join(str(runs[0]).split())
    bench(add, only="sums", quiet=True)
    assert (capsys.readouterr().err, caplog.messages) == ("", [])


def test_settings_reach_their_benchmark():
    run = bench(add, only="sums", settings={"sums.largest": "1", "largest": 50, "tags": "one"})

    assert run["sums"].signature["settings"] == {"largest": 1, "tags": ["one"]}
    assert all(result.prompt.endswith("+ 1?") for result in run.results())


def test_a_group_is_stored_as_the_unweighted_mean_of_its_members(monkeypatch):
    monkeypatch.setitem(GROUPS, "toys", ("sums", "titles"))
    monkeypatch.setitem(AVERAGED_GROUPS, "toys", "Toys")
    monkeypatch.setattr(toy_benchmarks.Titles, "sizes", toy_benchmarks.Sizes(2, 2, 2))
    run = bench(add, only="toys", corpus=write_corpus("mills.jsonl", 10))

    mean = run["toys"].metrics["correct_rate"]
    assert (mean.value, mean.n) == (0.5, 12)
    assert run["toys"].signature["items"] == {name: run[name].signature["items"] for name in ("sums", "titles")}


def test_the_starter_corpus_is_called_a_demonstration_even_in_a_replay():
    first = bench(echo, only="titles", out="run")["titles"]

    assert "demonstration" in first.notes[0]
    assert bench(echo, items="run/items.jsonl")["titles"] == first
    assert bench(echo, only="titles", corpus=write_corpus("mills.jsonl", 10))["titles"].notes == []


@pytest.mark.parametrize(("corpus", "is_noted"), [("mills.jsonl", True), (None, False)])
def test_a_closed_book_test_on_the_users_own_documents_says_what_it_is(monkeypatch, corpus, is_noted):
    monkeypatch.setattr(toy_benchmarks.Titles, "is_closed_book", True)
    monkeypatch.setattr(toy_benchmarks.Titles, "description", "Does it know the titles?")
    write_corpus("mills.jsonl", 10)
    printed = str(bench(echo, only="titles", corpus=corpus, n=2))

    assert ("was not shown your documents" in printed, "Does it know the titles?" in printed) == (is_noted, True)


def test_larger_sizes_draw_from_goodwiki(monkeypatch):
    from unfounded import corpus

    opened, open_corpus = [], corpus.open_corpus
    mills = write_corpus("mills.jsonl", 30)
    monkeypatch.setattr(corpus, "open_corpus", lambda name, code: opened.append(name) or open_corpus(mills, code))

    assert bench(echo, only="titles", size="standard")["titles"].total == 30
    assert opened == ["goodwiki"]


def test_a_run_inside_its_corpus_does_not_become_part_of_it():
    Path("docs").mkdir()
    write_corpus("docs/mills.jsonl", 20)
    first, resumed, other = (
        bench(echo, only="titles", corpus="docs", n=5, out=f"docs/runs/{name}") for name in ("one", "one", "two")
    )
    assert resumed.summary == first.summary
    assert other["titles"].signature["corpus"] == first["titles"].signature["corpus"]


def test_a_replay_is_judged_against_the_corpus_of_its_items_or_says_otherwise():
    first = bench(echo, only="titles", corpus=write_corpus("mills.jsonl", 10), out="run")
    assert bench(echo, items="run/items.jsonl").summary == first.summary

    write_corpus("mills.jsonl", 5)
    with pytest.raises(InputError, match="has moved or changed"):
        bench(echo, items="run/items.jsonl")
    other = bench(echo, items="run/items.jsonl", corpus="mills.jsonl")["titles"]
    assert other.metrics["correct_rate"].value == 0.5
    assert "judged against another corpus" in other.notes[0]


@pytest.mark.parametrize("role", ["model", "judge", "writer"])
def test_a_wrong_model_name_is_reported_before_the_corpus_is_opened(role):
    with ChatServer(models=["real"]) as server, pytest.raises(ModelError, match="typo"):
        roles = {"model": server.model("real"), role: server.model("typo")}
        bench(**roles, only="precise-wiki-qa", corpus=write_corpus("mills.jsonl", 30), out="deep/run")

    assert not Path("cache").exists()
    assert not Path("deep").exists()


def test_a_dead_server_is_reported_before_the_corpus_is_opened(server):
    server.stop()
    with pytest.raises(ModelError, match="Cannot reach"):
        bench(server.model(), only="titles", corpus=write_corpus("mills.jsonl", 30))

    assert not Path("cache").exists()
    assert not Path("unfounded-runs").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"only": "sum"}, "no benchmark called 'sum'. Choose from: precise-wiki-qa"),
        ({"only": ","}, "names no benchmark"),
        ({"size": "huge"}, "quick, standard, paper"),
        ({"n": 0}, "-n must be"),
        ({"seed": -1}, "--seed must be"),
        ({"lang": "xx"}, "no language called 'xx'"),
        ({"judge": "gpt"}, "not a model's name"),
        ({"settings": {"k": 1}}, r"(?s)setting called 'k'.*sums.largest \(default 999\)"),
        ({"settings": {"largest": "many"}}, "sums.largest cannot be 'many'"),
        ({"only": "titles", "corpus": "missing"}, "no corpus, file or folder called 'missing'"),
        ({"only": "titles", "corpus": "empty.jsonl"}, "empty.jsonl"),
        ({"only": "titles", "data": "empty.jsonl"}, "has no official files"),
        ({"only": "sums,titles", "data": "empty.jsonl"}, "Say which with --only"),
        ({"items": "empty.jsonl"}, "holds no items"),
        ({"items": "~no-such-user/items.jsonl"}, "no file called ~no-such-user"),
        ({"only": "mixed-entities", "settings": {"registry": ""}}, "registry is empty"),
        ({"items": "empty.jsonl", "data": "empty.jsonl"}, "Give one of them"),
        ({"model": [add, add]}, "Two subjects are called python:add"),
        ({"out": "empty.jsonl"}, "is a file"),
        ({"out": "."}, "not the folder of a bench run"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing_behind(options, message):
    Path("empty.jsonl").touch()
    with pytest.raises(InputError, match=message):
        bench(**{"model": add, "only": "sums", "out": "run"} | options)

    assert {path.name for path in Path().iterdir()} <= {"site", "cache", "empty.jsonl"}
