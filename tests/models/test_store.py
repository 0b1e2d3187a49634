"""Stored calls: what is kept, under which key, and what a resume gets back."""

import asyncio
import itertools
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support.chat_server import HANG, Answer, ChatServer, error, rate_limited, server_error

from unfounded.errors import InputError, StorageError
from unfounded.models import CallStore, Message, ModelOptions, Sampling, Token, Usage, load_model

RUN = """
import asyncio, dataclasses, json, sys
from unfounded import loop
from unfounded.models import CallStore, ModelOptions, load_model

async def main():
    options = ModelOptions(concurrency=8, timeout=3, retry_delay=0.001, store=CallStore(sys.argv[2]))
    model = load_model(sys.argv[1], options)
    replies = await loop.gather(model.ask(f"q{number}") for number in range(200))
    print(json.dumps([[reply.text for reply in replies], dataclasses.asdict(model.usage)]))

asyncio.run(main())
"""


@pytest.fixture
def store(tmp_path):
    with CallStore(tmp_path / "run" / "calls.sqlite") as store:
        yield store


def start_run(server, path, before=""):
    command = [sys.executable, "-c", before + RUN, server.model(), str(path)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish_run(server, path):
    return json.loads(start_run(server, path).communicate(timeout=120)[0])


CALM_RESULT = [[f"Echo q{number}" for number in range(200)], {"calls": 200, "input_tokens": 200, "output_tokens": 400}]


def test_after_faults_and_a_kill_only_the_calls_in_flight_are_repeated(server, store):
    server.delay = 0.01
    server.plant(HANG)
    server.plant_at_random({rate_limited(): 0.1, server_error(): 0.05})
    with start_run(server, store.path) as run:
        server.wait_for(110)
        run.kill()
    assert 50 < len(store) < 200
    assert finish_run(server, store.path) == CALM_RESULT
    assert len(server.answered) <= 200 + 8


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file sizes")
def test_a_full_disk_stops_the_run_and_loses_nothing(server, store):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))"
    assert "StorageError: The disk is full" in start_run(server, store.path, limit).communicate(timeout=120)[1]
    kept = len(store)
    assert 0 < kept < 200
    assert len(server.calls) <= kept + 16
    assert finish_run(server, store.path) == CALM_RESULT


async def test_what_changes_an_answer_changes_the_key(server, store):
    model = load_model(server.model(), ModelOptions(store=store))
    await model.ask("a", Sampling(temperature=0))
    other_limits = load_model(server.model(), ModelOptions(store=store, concurrency=2, timeout=9, rpm=9000))
    await other_limits.ask([Message("user", "a")], Sampling(temperature=0.0))
    assert len(server.calls) == 1

    await model.ask("b", Sampling(temperature=0))
    await model.ask([Message("system", "s"), Message("user", "a")], Sampling(temperature=0))
    for sampling in (Sampling(), Sampling(1), Sampling(0, top_p=0.5), Sampling(0, max_tokens=5), Sampling(0, seed=1)):
        await model.ask("a", sampling)
    await model.ask("a", Sampling(0), repeat=1)
    await model.ask("a", Sampling(0), schema={"type": "object"})
    await load_model(server.model("other"), ModelOptions(store=store)).ask("a", Sampling(0))
    assert len(server.calls) == 11
    with ChatServer("Elsewhere") as other:
        assert (await load_model(other.model(), ModelOptions(store=store)).ask("a", Sampling(0))).text == "Elsewhere"


@pytest.mark.parametrize(
    ("first", "is_kept"),
    [
        (Answer("Par", "length"), True),
        (Answer(None, "content_filter"), True),
        (Answer(""), True),
        (Answer("nul \0 and 한글"), True),
        (server_error(), False),
        (error(400, "Too long.", code="context_length_exceeded"), False),
    ],
)
async def test_only_what_the_model_said_is_kept(server, store, first, is_kept):
    server.plant(first)
    before = await load_model(server.model(), ModelOptions(store=store, retries=0)).ask("a")
    store.close()
    after = await load_model(server.model(), ModelOptions(store=store)).ask("a")
    assert after == before if is_kept else after.text == "Echo a"


async def test_twins_share_one_call(server, store):
    numbers = itertools.count()
    server.script = lambda call: str(next(numbers))
    model = load_model(server.model(), ModelOptions(store=store))
    assert [reply.text for reply in await asyncio.gather(*(model.ask("a") for _ in range(5)))] == ["0"] * 5
    assert model.usage.calls == 1


async def test_dropped_parameters_and_usage_survive_a_resume(server, store):
    server.plant(error(400, "Unknown name 'seed'."))
    sampling = Sampling(temperature=0, seed=1)
    first = load_model(server.model(), ModelOptions(store=store))
    await first.ask("a", sampling)
    store.close()
    resumed = load_model(server.model(), ModelOptions(store=store))
    assert resumed.sent(sampling) == first.sent(sampling) == {"temperature": 0}
    requests = len(server.calls)
    await resumed.ask("a", sampling)
    assert (resumed.usage, len(server.calls)) == (first.usage, requests)
    assert store.usage() == {first.name: first.usage}


def test_reading_an_empty_store_creates_nothing(store):
    assert (store.get("key"), store.usage(), store.dropped("model"), len(store)) == (None, {}, frozenset(), 0)
    assert not store.path.parent.exists()


def test_a_damaged_store_says_what_to_do(tmp_path):
    (tmp_path / "calls.sqlite").write_text("not a database, " * 20)
    with pytest.raises(StorageError, match=r"damaged.*Move it away"):
        len(CallStore(tmp_path / "calls.sqlite"))


@pytest.fixture
def format_1(tmp_path):
    """The file was written by release 0.1.0. Never write it again: add another for each new format."""
    return shutil.copyfile(Path(__file__).with_name("format-1.sqlite"), tmp_path / "calls.sqlite")


async def test_format_1_still_answers_and_is_left_as_it_was(format_1):
    before = format_1.read_bytes()
    options = ModelOptions(replay=(CallStore(format_1),))
    chat = [Message("system", "Be brief."), Message("user", "프랑스의 수도는?")]
    sampling = Sampling(temperature=0, top_p=1, max_tokens=9, seed=7, logprobs=1)
    async with load_model("openai:sample", options) as openai, load_model("anthropic:sample", options) as anthropic:
        whole = await openai.ask(chat, sampling, schema={"type": "string"}, repeat=2)
        cut = await anthropic.ask("Why?")
    assert (whole.text, whole.tokens) == ("Paris", (Token("Paris", -0.5, (("Paris", -0.5),)),))
    assert (cut.text, cut.failure.kind) == ("Beca", "truncated")
    assert (openai.usage, openai.dropped) == (Usage(1, 12, 1), {"seed"})
    assert [path.read_bytes() for path in format_1.parent.iterdir()] == [before]


def test_a_store_in_a_read_only_folder_is_read_without_making_files(format_1, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    with CallStore(format_1) as store:
        assert len(store) == 2
        assert list(format_1.parent.iterdir()) == [format_1]


def test_a_new_store_says_its_format(store):
    store.drop("model", "seed")
    with closing(sqlite3.connect(store.path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)


@pytest.mark.parametrize(
    ("change", "message"),
    [("PRAGMA user_version = 2", "format 2.*up to 1. Upgrade unfounded"), ("DROP TABLE calls", "not a call store")],
)
def test_a_later_format_or_another_database_is_refused_untouched(format_1, change, message):
    with closing(sqlite3.connect(format_1)) as database:
        database.executescript(change)
    before = format_1.read_bytes()
    with pytest.raises(InputError, match=message):
        CallStore(format_1).drop("model", "seed")
    assert format_1.read_bytes() == before
