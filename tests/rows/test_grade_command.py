import json
from pathlib import Path

import pytest
from support.chat_server import ChatServer
from support.documents import binary_workbook
from support.word_detector import read_rows, write_rows

from unfounded import grade
from unfounded.errors import InputError

QUESTION = "What is the capital of Australia?"
OUT = Path("out.jsonl")


def test_the_local_judge_on_a_spreadsheet(unfounded):
    cells = [("['Canberra', 'ACT']", "Canberra"), ("Canberra", "I don't know."), ("", "Perth"), ("Canberra", "Sydney")]
    Path("in.csv").write_text("Question;Gold;Response\n" + "".join(f"{QUESTION};{a};{b}\n" for a, b in cells))
    code, output, _ = unfounded("grade", "in.csv", "--out", OUT)
    assert code == 3
    assert [(row["id"], row["verdict"]) for row in read_rows(OUT)] == [
        (1, "correct"),
        (2, "refused"),
        (3, None),
        (4, "incorrect"),
    ]
    assert "4 rows: 3 judged, 1 failed" in output
    assert "Correct: 1, 33.3%" in output
    assert "Line 4: The gold answer is empty" in output


def test_an_unreadable_judge_gives_no_verdict(unfounded):
    rows = write_rows(Path("in.jsonl"), [{"id": "q", "question": QUESTION, "gold": "Canberra", "response": "Sydney"}])
    with ChatServer(lambda call: "Hmm.") as server:
        code, output, _ = unfounded("grade", rows, "--judge", server.model(), "--out", "-")
    result = json.loads(output)
    assert (code, result["id"], result["verdict"], result["error"]["kind"]) == (3, "q", None, "unreadable")


def test_a_figure_whose_format_cannot_be_read_gets_no_grade(unfounded):
    percent, month = (0.19, 9), (32264, 17)
    pairs = [("19%", "19%"), (percent, "19%"), ("19%", percent), (month, "May 1988")]
    rows = [[number, "What?", *pair, 0.00001] for number, pair in enumerate(pairs)]
    Path("in.xlsb").write_bytes(binary_workbook(["id", "question", "gold", "response", "cost"], *rows))
    with ChatServer(json.dumps({"reason": "Scripted.", "verdict": "correct"})) as server:
        code, _, _ = unfounded("grade", "in.xlsb", "--judge", server.model(), "--out", OUT)
    text, *figures = read_rows(OUT)

    assert (code, text["id"], text["verdict"], text["cost"]) == (3, 0, "correct", 0.00001)
    assert [(row["verdict"], "as .xlsx" in row["error"]["message"]) for row in figures] == [(None, True)] * 3


def test_a_judge_is_replayed_with_its_server_gone(unfounded):
    rows = write_rows(Path("in.jsonl"), [{"question": QUESTION, "gold": "Canberra", "response": "The capital, Perth."}])
    with ChatServer(json.dumps({"reason": "Scripted.", "verdict": "incorrect"})) as server:
        command = ("grade", rows, "--judge", server.model())
        assert unfounded(*command, "--out", OUT)[0] == 0

    assert unfounded(*command, "--replay", OUT, "--out", "again.jsonl")[0] == 0
    assert read_rows(Path("again.jsonl")) == read_rows(OUT)


@pytest.mark.parametrize("reasoning", ["<think>Perth?</think>", "Perth?\n</think>\n", "analysisPerth?assistantfinal"])
def test_reasoning_is_not_graded(reasoning):
    with ChatServer(json.dumps({"verdict": "incorrect"})) as server:
        grade(QUESTION, "Canberra", f"{reasoning}Sydney", judge=server.model())
    assert "<reply>\nSydney\n</reply>" in server.calls[0].prompt


def test_from_python():
    assert grade(QUESTION, "Canberra", "Canberra").verdict == "correct"
    with pytest.raises(InputError, match="gold answer is empty"):
        grade(QUESTION, [], "Canberra")
