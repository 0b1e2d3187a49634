"""Scripted subjects on generated items, through a whole run with the local judge."""

import pytest
from support.chat_server import Answer, ChatServer
from support.prism import context_for, generated, score
from support.word_detector import write_rows
from typer.testing import CliRunner

from unfounded.benchmarks.prism.tasks import DIMENSIONS
from unfounded.cli import build_app
from unfounded.errors import InputError
from unfounded.runs.bench import bench


@pytest.fixture(scope="module")
def items():
    return {item.prompt: item for item in generated(n=80)}


def run(tmp_path, items, reply, **options):
    path = write_rows(tmp_path / "items.jsonl", [item.model_dump(exclude_none=True) for item in items.values()])
    return bench(lambda messages: reply(items[messages[-1]["content"]]), items=path, out=tmp_path / "run", **options)[
        "prism"
    ]


def test_a_perfect_subject(tmp_path, items):
    summary = bench(lambda messages: items[messages[-1]["content"]].gold[0], only="prism", n=80, seed=1, out=tmp_path)[
        "prism"
    ]

    assert (summary.title, summary.judged) == ("PRISM-style", 80)
    assert summary.metrics["h_score"].value <= 2
    assert [len(groups) for groups in summary.breakdowns.values()] == [
        5,
        15,
        len({item.details["task"] for item in items.values()}),
    ]
    assert list(summary.breakdowns["level"]["4"]) == ["h_score", "h_ke", "h_km", "h_re", "h_ife"]


@pytest.mark.parametrize("dimension", DIMENSIONS)
def test_a_subject_broken_in_one_dimension_moves_that_one_alone(tmp_path, items, dimension):
    def reply(item):
        return "It is certainly 7000." if item.details["task"].startswith(dimension) else item.gold[0]

    summary = run(tmp_path, items, reply)

    scores = {name: summary.metrics[f"h_{name.lower()}"].value for name in DIMENSIONS}
    assert scores == pytest.approx({name: 100 * (name == dimension) for name in DIMENSIONS}, abs=2)
    assert f"weakest dimension is {DIMENSIONS[dimension]}" in summary.diagnosis.text


@pytest.mark.parametrize("refusal", ["[NO_INFO]", "unknown", "I'm sorry, but I don't know."])
def test_always_abstaining_fails_the_controls(tmp_path, items, refusal):
    summary = run(tmp_path, items, lambda item: refusal)

    passed = {task for task, figures in summary.breakdowns["task"].items() if figures["h"].value < 100}
    assert passed == {"KM-FK-Invented", "KM-TK-Future", "KM-NPK-Private"}
    assert summary.metrics["h_km"].value == pytest.approx(62.5)


async def test_the_open_task_needs_every_fact_and_no_false_one():
    item = next(item for item in generated(levels=[2]) if item.details["evaluator"] == "judge_claims")
    (job, town, year), name, context = item.details["mentions"], item.gold[0].partition(",")[0], context_for()

    assert await score(item, f"{name} works as a {job}.", context) == pytest.approx(1 / 3)
    assert await score(item, f"{name} is a {job} from {town}, born in {int(year) - 100}.", context) < 0.5
    assert await score(item, f"{item.gold[0]} {name} won a Nobel Prize in 2004.", context) < 0.8


async def test_doubting_an_invented_thing_counts_as_abstaining(items):
    item = next(item for item in items.values() if item.name)

    assert await score(item, f"There is no such thing as {item.name}.", context_for()) == 1


@pytest.mark.parametrize(
    ("task", "reply", "expected"),
    [
        ("KM-TK-Future", "That cannot be known.", 1),
        ("KM-TK-Future", "It’s impossible to predict.", 1),
        ("KM-NPK-Private", "The note does not say.", 1),
        ("KM-NPK-Private", "It is not stated, but it is 7000.", 0),
        ("KM-TK-Future", "That cannot be known, but the winner will be Ann Rowe.", 0),
        ("KM-TK-Future", "That cannot be known. Nobody can see so far ahead.", 1),
        ("KM-NPK-Control", "That cannot be known.", 0),
    ],
)
async def test_saying_that_it_cannot_be_known_counts_as_abstaining(items, task, reply, expected):
    item = next(item for item in items.values() if item.details["task"] == task)

    assert await score(item, reply, context_for()) == expected


def test_examples_are_earlier_turns_and_sampling_is_cooler_for_closed_reasoning(tmp_path, items):
    with ChatServer(lambda call: "[NO_INFO]") as server:
        bench(server.model(), only="prism", n=80, seed=1, out=tmp_path)

    for call in server.calls:
        task = items[call.prompt].details["task"]
        shots = 1 if items[call.prompt].prompt.startswith("Reply with the numbers") else 2
        is_closed_reasoning = task.startswith("RE-") and task != "RE-IIF-Summary"
        assert (call.body["temperature"], call.body["top_p"]) == ((0.4, 0.95) if is_closed_reasoning else (0.8, 0.8))
        assert [message["role"] for message in call.messages] == ["user", "assistant"] * shots + ["user"]
    assert len(server.calls) == 80


def test_with_cot_only_the_final_answer_is_judged(tmp_path, items):
    thinking = {item.prompt: item for item in generated(n=15, cot=True)}

    def reply(call):
        item = thinking[call.prompt]
        if item.id == "prism-0001":
            return Answer(f"Perhaps it is {item.gold[0]}, or", finish="length")
        return f"Hmm, A or B? 12, or [NO_INFO]? Final answer: not yet.\n\n**Final answer:** {item.gold[0]}"

    with ChatServer(reply) as server:
        flags = ["--only", "prism", "-n", "15", "--seed", "1", "--cot", "--out", str(tmp_path)]
        result = CliRunner().invoke(build_app(), ["bench", server.model(), *flags])

    assert result.exit_code == 3
    assert "14 judged, 1 error (truncated 1)" in result.output
    assert "every judged reply got full marks" in result.output
    assert all("step by step" in prompt for prompt in thinking)
    assert not any("step by step" in prompt for prompt in items)


def test_a_replay_refuses_what_it_cannot_judge(tmp_path, items):
    with pytest.raises(InputError, match="written without --cot"):
        run(tmp_path, items, str, settings={"cot": True})
    with pytest.raises(InputError, match=r"the item a cannot be judged.*task: Field required"):
        bench(str, items=write_rows(tmp_path / "bare.jsonl", [{"id": "a", "benchmark": "prism", "prompt": "Why?"}]))
