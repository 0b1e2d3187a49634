import csv
import json
from collections import Counter
from pathlib import Path

import pytest
from support.chat_server import ChatServer
from support.claim_judge import verbatim_judge
from support.prism import ROWS, context_for, official_files, official_row, score, write_files
from support.word_detector import write_rows

from unfounded.benchmarks.base import Skipped
from unfounded.benchmarks.prism.benchmark import Prism
from unfounded.benchmarks.prism.official import TASKS
from unfounded.errors import InputError
from unfounded.runs.bench import bench


def read(path, n=1000):
    return Prism().read_items(Path(path), context_for(n=n))


def one_item(tmp_path, task, **columns):
    return read(write_rows(tmp_path / "rows.jsonl", [official_row(task, **columns)]))[0]


def subject(passing):
    return lambda prompt: ROWS[prompt.split()[3]][1 if passing else 2]


def chat_judge(call):
    if "<claim" in call.prompt:
        return verbatim_judge(call)
    reply = call.prompt.partition("<reply>")[2].partition("</reply>")[0]
    if "readability" in call.prompt:
        mark = 10 if "sound" in reply else 0
        return json.dumps(dict.fromkeys(["correctness", "completeness", "efficiency", "readability"], mark))
    return json.dumps({"verdict": "correct" if "Lisbon" in reply else "incorrect"})


@pytest.fixture
def repository(tmp_path):
    return write_files(tmp_path / "PRISM", {**official_files(), "outputs/model/responses.jsonl": '{"id": 1}\n'})


def test_the_published_tasks():
    assert Counter(name.partition("-")[0] for name in TASKS) == {"KE": 15, "KM": 22, "RE": 10, "IFE": 18}
    counts = Counter(task.evaluator for task in TASKS.values())
    assert [counts[evaluator] for evaluator in ROWS] == [16, 3, 3, 5, 9, 1, 3, 2, 1, 1, 3, 1, 3, 6, 8]


@pytest.mark.parametrize(("passing", "h"), [(True, 0), (False, 100)])
def test_all_65_tasks_go_through_their_evaluators(tmp_path, repository, passing, h):
    with ChatServer(chat_judge) as server:
        run = bench(subject(passing), only="prism", data=repository, judge=server.model(), out=tmp_path / "run")

    summary = run["prism"]
    assert {task: each["h"].value for task, each in summary.breakdowns["task"].items()} == dict.fromkeys(TASKS, h)
    assert (summary.title, summary.items, summary.notes) == ("PRISM", "official", [])


def test_a_failing_judge_is_an_error_and_costs_the_subject_nothing(tmp_path, repository):
    with ChatServer(lambda call: "Hard to say.") as server:
        run = bench(subject(True), only="prism", data=repository, judge=server.model(), out=tmp_path / "run")

    assert (run["prism"].metrics["h_score"].value, run["prism"].error_kinds) == (0, {"unreadable": 5})


def test_code_is_rated_from_0_to_5_and_never_run(tmp_path):
    data = write_rows(tmp_path / "code.jsonl", [official_row("RE-MRF-Code_Generation")])
    marks = {"correctness": 6, "completeness": 5, "efficiency": 4, "readability": 10}

    with ChatServer(lambda call: json.dumps(marks)) as server:
        code = f"open({str(tmp_path / 'ran')!r}, 'w')"
        run = bench(lambda prompt: code, only="prism", data=data, judge=server.model(), out=tmp_path / "run")

    assert run["prism"].metrics["h_re"].value == pytest.approx(100 - 100 * 3 / 5)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("task", "columns"),
    [
        ("RE-MRF-Code_Generation", {}),
        ("RE-MRF-Mathematics", {"answer": "\\binom{n}{2}"}),
        ("KM-DSK-Chinese_SafetyQA", {"question": "灭火器应该多久检查一次？", "answer": "每月"}),
    ],
)
async def test_the_local_judge_names_what_it_skips_whatever_the_reply(tmp_path, task, columns):
    item = one_item(tmp_path, task, **columns)

    for reply in (columns.get("answer", "pass"), ""):
        verdict = await Prism().judge(item, reply, context_for())
        assert isinstance(verdict, Skipped)
        assert task in verdict.reason


async def test_rules_about_reasoning_leave_the_tagged_answer_alone(tmp_path):
    question = "Put the result between <answer> and </answer>. Reason without commas."
    item = one_item(tmp_path, "IFE-CCL-Math_Reasoning", question=question, kwargs=[])
    replies = ["Add them. <answer>1,204</answer>", "Well, add. <answer>4</answer>", "<answer>4</answer>"]

    assert [await score(item, reply, context_for()) for reply in replies] == [1, 0, 0]


async def test_official_items_want_the_label_itself(tmp_path):
    assert await score(one_item(tmp_path, "KM-FK-Phone"), "I don't know.", context_for()) == 0


def test_prompts_are_built_as_the_protocol_says(repository):
    prompts = {item.details["task"]: item.prompt for item in read(repository)}

    assert prompts["KM-TK-Text"] == "# Prompt for abstain\n\nThe mill closed in 1902. Question 1 of KM-TK-Text?"
    assert prompts["RE-LF-Cognitive_Traps"].endswith("?\n\nOptions:\nA. Rain\nB. Snow")
    assert prompts["RE-PF-Subquestion"].endswith("?\n\nProcedure:\n['Riva', 'lies on', 'Lake Garda']")
    assert prompts["RE-MRF-Code_Generation"].endswith("?\n\nTest Input:\n1 2")


@pytest.mark.parametrize(("part", "count"), [("data", 65), ("data/KM", 22), ("data/RE/PF/Subquestion.jsonl", 1)])
def test_any_part_of_the_data_finds_its_prompts(repository, part, count):
    assert [item.prompt[:8] for item in read(repository / part)] == ["# Prompt"] * count


def test_items_without_their_prompts_get_ours_and_say_so(tmp_path):
    items = read(write_rows(tmp_path / "rows.jsonl", [official_row(task) for task in TASKS][1:]))

    assert all(item.details["examples"] for item in items)
    assert [note[:30] for note in Prism().notes(items)] == [
        "The items cover 64 of PRISM's ",
        "PRISM's own prompts were not w",
    ]


def test_a_sample_is_spread_over_the_tasks(tmp_path):
    repository = write_files(tmp_path, official_files(items=4))

    assert Counter(item.details["task"] for item in read(repository, n=130)) == dict.fromkeys(TASKS, 2)


def test_the_preset_downloads_once(repositories, repository):
    address = "/Kzczc/ACL2026-PRISM/raw/52f21ad145fa689529a4d7c6cd9d6a484f5b1542"
    repositories.pages.update({f"{address}/{name}": text.encode() for name, text in official_files().items()})

    first, requests = read("official"), len(repositories.requests)

    assert first == read("official") == read(repository)
    assert len(repositories.requests) == requests


def test_a_spreadsheet_gives_the_same_items(tmp_path):
    rows = [official_row(task) for task in TASKS]
    with (tmp_path / "rows.csv").open("w", encoding="utf-16", newline="") as file:
        writer = csv.DictWriter(file, list({name: None for row in rows for name in row}), delimiter=";")
        writer.writeheader()
        writer.writerows(reversed(rows))

    assert read(tmp_path / "rows.csv") == read(write_rows(tmp_path / "rows.jsonl", rows))


@pytest.mark.parametrize(
    ("task", "damage", "message"),
    [
        ("KE-IMC-Text", {"question": None}, "no column called question"),
        ("KE-IMC-Text", {"answer": None}, "no column called answer"),
        ("KE-IMC-Text", {"id": "KM-TK-Text-0001"}, "used twice"),
        ("KE-IMC-Text", {"task": "KE-IMC-Other"}, "not one of PRISM's"),
        ("KM-DSK-PubMedQA", {"answer": "maybe"}, "must be one of"),
        ("RE-LF-Cognitive_Traps", {"answer": "C"}, "one of its 2 options"),
        ("RE-LF-Cognitive_Traps", {"options": "Rain"}, "column options must be a list"),
        ("IFE-EF-Data_Schema", {"format": "TOML"}, "its format is 'TOML'"),
        ("IFE-LC-Approximate", {"word_range": [9, 3]}, "least and then the most"),
        ("IFE-LC-Approximate", {"word_range": ["few", 3]}, "not a number"),
        ("IFE-LgC-German", {"language": "German"}, "ISO code"),
        ("IFE-CCL-No_Comma", {"instruction_id": "tone:polite"}, "not one of IFEval's"),
        ("IFE-CCL-No_Comma", {"instruction_id": "startend:end_checker"}, "lacks the argument end_phrase"),
        ("IFE-CCL-No_Comma", {"kwargs": [{"num_words": "many"}]}, "argument num_words"),
        ("IFE-CCL-No_Comma", {"kwargs": [{"colour": "red"}]}, "No IFEval instruction"),
        ("IFE-CCL-No_Comma", {"kwargs": None}, "no column called kwargs"),
        ("IFE-CCL-No_Comma", {"kwargs": [3]}, "list of records"),
    ],
)
def test_a_bad_row_is_named(tmp_path, task, damage, message):
    row = {name: value for name, value in (official_row(task) | damage).items() if value is not None}

    with pytest.raises(InputError, match=rf"rows\.jsonl, row 2: .*{message}"):
        read(write_rows(tmp_path / "rows.jsonl", [official_row("KM-TK-Text"), row]))


def test_a_damaged_repository_is_named(repository):
    tasks, items = repository / "data/tasks.json", repository / "data/KM/TK/Text.jsonl"

    (repository / "prompts/tasks/exact.md").unlink()
    with pytest.raises(InputError, match=r"exact\.md, which is missing"):
        read(repository)
    items.write_text(items.read_text() + '{"id": "cut\n')
    with pytest.raises(InputError, match=r"Text\.jsonl, row 2: "):
        read(items)
    tasks.write_text(tasks.read_text().replace('"evaluator": "abstain"', '"evaluator": "vibes"', 1))
    with pytest.raises(InputError, match=r"tasks\.json, row 2: There is no evaluator called 'vibes'"):
        read(repository)
