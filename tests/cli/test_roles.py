"""What the flags of each role send, and what a file of items carries."""

import json
from pathlib import Path

import pytest
from support.assistant import Assistant
from support.chat_server import ChatServer
from support.word_detector import read_rows, write_rows

from unfounded.corpus import open_corpus
from unfounded.languages import load_language


@pytest.fixture
def chat():
    with ChatServer(Assistant(open_corpus(None, load_language()))) as server:
        yield server


def signature(folder, benchmark):
    return json.loads(Path(folder, "summary.json").read_text())["benchmarks"][benchmark]["signature"]


def test_each_role_is_asked_in_its_own_manner_and_the_signature_says_so(unfounded, chat):
    flags = ["--writer", chat.model("writer"), "--judge", chat.model("judge"), "--only", "precise-wiki-qa", "-n", "2"]
    for prefix, effort in (("", "high"), ("writer-", "medium"), ("judge-", "low")):
        flags += [
            f"--{prefix}effort",
            effort,
            f"--{prefix}system",
            f"Be {effort}.",
            f"--{prefix}param",
            f"tag={effort}",
        ]
    command = ["bench", chat.model("subject"), *flags, "--seed", "1", "--out", "run"]

    assert unfounded(*command)[0] == 0

    assert {(c.model, c.body["reasoning_effort"], c.messages[0]["content"], c.body["tag"]) for c in chat.calls} == {
        (role, effort, f"Be {effort}.", effort)
        for role, effort in (("subject", "high"), ("writer", "medium"), ("judge", "low"))
    }
    signed = signature("run", "precise-wiki-qa")
    assert {"effort": "high", "system": "Be high.", "params": {"tag": "high"}}.items() <= signed["sampling"].items()
    assert ("effort low" in signed["judge"]["name"], "effort medium" in signed["writer"][0]["name"]) == (True, True)
    calls = len(chat.calls)
    assert (unfounded(*command)[0], unfounded(*command, "--effort", "low")[0], len(chat.calls)) == (0, 2, calls)


def test_a_command_over_rows_asks_its_judge_in_that_manner(unfounded, chat):
    rows = write_rows(Path("in.jsonl"), [{"question": "When?", "gold": "1890", "response": "In 1890."}])
    Path("flags.toml").write_text('judge-effort = "none"\n[judge-param]\noptions = { num_ctx = 4096 }\n')

    assert unfounded("grade", rows, "--judge", chat.model(provider="ollama"), "--config", "flags.toml")[0] == 0
    assert (chat.calls[0].body["think"], chat.calls[0].body["options"]["num_ctx"]) == (False, 4096)


@pytest.mark.parametrize("flag", ["--judge-effort", "--writer-system", "--judge-param"])
def test_a_manner_for_a_local_role_is_refused(unfounded, flag):
    code, _, errors = unfounded("bench", "openai:any", flag, "a=1" if "param" in flag else "low", "--dry-run")
    assert (code, f"{flag} is for a chat model" in errors) == (2, True)


def test_generated_items_give_the_run_that_the_same_flags_give(unfounded, chat):
    items = ["--only", "factscore", "-n", "2", "--seed", "1", "--set", "gamma=500"]
    run = ["bench", chat.model("subject"), "--judge", chat.model("judge"), "--out"]
    unfounded("generate", *items, "--out", "items.jsonl")

    unfounded(*run, "direct", *items)
    unfounded(*run, "replayed", "--items", "items.jsonl")
    unfounded(*run, "changed", "--items", "items.jsonl", "--set", "gamma=10")

    assert signature("replayed", "factscore") == signature("direct", "factscore")
    assert read_rows(Path("replayed/results.jsonl")) == read_rows(Path("direct/results.jsonl"))
    assert [signature(each, "factscore")["settings"]["gamma"] for each in ("replayed", "changed")] == [500, 10]
    assert {call.limit for call in chat.calls if call.model == "subject"} == {1024}


def test_a_file_of_items_cannot_choose_a_checkpoint(unfounded, chat):
    unfounded("generate", "--only", "hhem", "-n", "1", "--set", "checkpoint=some/model", "--out", "items.jsonl")

    code = unfounded("bench", chat.model(), "--judge", chat.model(), "--items", "items.jsonl", "--out", "run")[0]

    assert (code, signature("run", "hhem")["settings"]["checkpoint"]) == (0, None)
