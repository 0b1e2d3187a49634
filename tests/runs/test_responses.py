"""Replies from a file, batch files both ways, and prices."""

import json
from pathlib import Path

import pytest
from support import toy_benchmarks
from support.chat_server import ChatServer
from support.toy_benchmarks import add
from support.word_detector import read_rows, write_rows

from unfounded import bench, open_runs
from unfounded.errors import InputError


@pytest.fixture
def items(monkeypatch, tmp_path, unfounded):
    toy_benchmarks.install(monkeypatch, tmp_path)
    batches = ["--batch", "openai:gpt-4o", "--batch", "anthropic:claude"]
    assert unfounded("generate", "--only", "sums", "--seed", 1, *batches, "--out", "items.jsonl")[0] == 0
    return read_rows("items.jsonl")


def from_openai(request, finish="stop", text=None):
    message = {
        "role": "assistant",
        "content": add(request["body"]["messages"][-1]["content"]) if text is None else text,
    }
    usage = {"prompt_tokens": 100_000, "completion_tokens": 10_000}
    body = {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}
    return {"id": "batch_req", "custom_id": request["custom_id"], "response": {"status_code": 200, "body": body}}


def from_anthropic(request):
    blocks = [{"type": "thinking"}, {"type": "text", "text": add(request["params"]["messages"][-1]["content"])}]
    return {"custom_id": request["custom_id"], "result": {"type": "succeeded", "message": {"content": blocks}}}


def outcomes(run):
    return [each.error.kind if each.error else each.outcome for each in run.results()]


@pytest.mark.parametrize("key", ["id", "prompt"])
def test_given_replies_get_the_figures_of_a_live_run(items, key):
    def subject(prompt):
        return add(prompt) if int(prompt[0]) % 2 else "<think>1</think> 0"

    write_rows("my model.jsonl", [{key: item[key], "response": subject(item["prompt"])} for item in items[::-1]])
    given = bench(responses="my model.jsonl", items="items.jsonl", out="given")
    live = bench(subject, items="items.jsonl", out="live")

    assert (given.summary.subject, given.summary.complete) == ("my model", True)
    assert given.results() == live.results() and set(outcomes(given)) == {"correct", "wrong"}
    assert given["sums"].signature["sampling"] is None


def test_an_openai_batch_with_every_kind_of_fault_gives_counted_errors(items, unfounded):
    requests = read_rows("items.gpt-4o.batch.jsonl")
    ids = [each["custom_id"] for each in requests]
    refused = {"status_code": 400, "body": {"error": {"message": "Unsupported value."}}}
    lines = [
        *map(from_openai, requests[:4]),
        from_openai(requests[3]),
        {"custom_id": ids[4], "response": None, "error": {"code": "batch_expired", "message": "Too late."}},
        {"custom_id": ids[5], "response": refused, "error": None},
        {"custom_id": ids[6], "response": {"status_code": 200, "body": {"choices": []}}},
        from_openai(requests[7], "length", ""),
        from_openai(requests[8], "content_filter", ""),
        from_openai(requests[9] | {"custom_id": "nobody"}),
    ]
    Path("out.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines) + '{"custom_id": "cut\n')
    command = ["bench", "gpt", "--items", "items.jsonl", "--responses", "out.jsonl", "--out", "run"]
    code, _, errors = unfounded(*command)

    [run] = open_runs("run")
    faults = ["input", "transport", "transport", "unreadable", "truncated", "filtered", "input"]
    assert (code, outcomes(run)) == (3, ["correct"] * 3 + faults)
    assert (run["sums"].errors, run["sums"].metrics["correct_rate"].n, run.summary.unmatched) == (7, 3, 2)
    assert "has no row for this item" in errors and "have several rows" in errors
    assert "'nobody'" in errors and "Unsupported value." in run.results()[5].error.message

    write_rows("again.jsonl", [from_openai(requests[at]) for at in (0, 4, 7, 9)])
    unfounded(*command, "--responses", "again.jsonl")
    assert [outcomes(open_runs("run")[0])[at] for at in (0, 4, 7, 9)] == ["input", *["correct"] * 3]


def test_an_anthropic_batch_comes_back_with_its_errors(items):
    requests = read_rows("items.claude.batch.jsonl")
    error = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    fates = [{"type": "errored", "error": error}, {"type": "expired"}, {"type": "canceled"}]
    lines = [{"custom_id": each["custom_id"], "result": fate} for each, fate in zip(requests, fates, strict=False)]
    run = bench(responses=write_rows("out.jsonl", [*lines, *map(from_anthropic, requests[3:])]), items="items.jsonl")

    assert outcomes(run) == ["transport"] * 3 + ["correct"] * 7
    assert run.results()[0].error.message == "The batch's request errored. Overloaded"


def test_a_batch_asks_as_a_live_run_does_and_leaves_room_to_think(items, unfounded):
    with ChatServer("0") as server:
        flags = ["--items", "items.jsonl", "--system", "Be brief."]
        unfounded("bench", server.model("m"), *flags, "--out", "run")
        unfounded("generate", *flags, "--batch", server.model("m"), "--batch", "openai:o3", "--out", "items.jsonl")

    sent = [each["body"] for each in read_rows("items.m.batch.jsonl")]
    assert sorted(map(json.dumps, sent)) == sorted(json.dumps(call.body) for call in server.answered)
    thinker = read_rows("items.o3.batch.jsonl")[0]["body"]
    assert thinker["max_completion_tokens"] > 8000 and "temperature" not in thinker
    assert read_rows("items.jsonl") == items


def test_replies_are_never_judged_against_other_items_with_the_same_ids(items):
    batch = write_rows("batch.jsonl", [*map(from_openai, read_rows("items.gpt-4o.batch.jsonl"))])
    plain = write_rows("plain.jsonl", [{"id": item["id"], "response": item["gold"][0]} for item in items])
    with pytest.raises(InputError, match="matches an item"):
        bench(responses=batch, only="sums", seed=2)
    with pytest.raises(InputError, match="Name their items with --items"):
        bench(responses=plain, only="sums")

    rows = [{"id": items[0]["id"], "prompt": "1 + 1?", "response": "2"}, {"id": items[1]["id"], "response": None}]
    run = bench(responses=write_rows("other.jsonl", rows), items="items.jsonl", n=2)
    assert outcomes(run) == ["input", "input"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--responses", "items.claude.batch.jsonl"], "holds a batch's requests"),
        (["--responses", "items.jsonl"], "no column called response"),
        (["--responses", "empty.jsonl"], "no rows in"),
        (["--responses", "x.jsonl", "--temperature", 0], "--temperature is for asking"),
        (["--responses", "x.jsonl", "--only", "confidence"], "several turns"),
        ([], "Name a model"),
        (["openai:a", "--price", "3"], "IN,OUT"),
        (["openai:a", "--price", "openai:b=1,2"], "It has: openai:a"),
    ],
)
def test_what_cannot_work_is_refused(items, unfounded, flags, message):
    Path("empty.jsonl").touch()
    code, _, errors = unfounded("bench", *flags, *([] if "--only" in flags else ["--only", "sums"]))
    assert code == 2 and message in errors


def test_a_price_turns_counts_and_estimates_into_money(items, unfounded):
    write_rows("out.jsonl", [*map(from_openai, read_rows("items.gpt-4o.batch.jsonl"))])
    flags = ["--items", "items.jsonl", "--price", "2,10"]
    errors = unfounded("bench", "--responses", "out.jsonl", *flags, "--out", "run")[2]
    assert "1,000,000 tokens in, 100,000 out, $3.00" in errors and open_runs("run")[0]["sums"].cost == 3

    flags = ["--only", "sums", "-n", 100_000, "--price", "2,10", "--price", "openai:b=0,100", "--dry-run"]
    total = unfounded("bench", "openai:a", "openai:b", "local:c", *flags)[1].partition("Total")[2].split()[2]
    assert total == f"${3 * 2 + 1.6 * 10 + 1.6 * 100:.2f}"
