"""`--method qa` with a scripted chat model on a loopback server."""

import json

import pytest
from support.chat_server import ChatServer

from unfounded import Checker
from unfounded.errors import InputError

SOURCE = "Harrow Mill opened in 1891. It made blankets for the navy. It employed 240 people."
RESPONSE = "The mill opened in 1891 and supplied sailors. It employed 420 people. Queen Victoria visited it."
QUESTIONS = [
    {"claim": 1, "answer": 1891, "question": "When did the mill open?"},
    {"claim": 1, "answer": "sailors", "question": "Whom did the mill supply?"},
    {"claim": 1, "answer": "cotton", "question": "What did the mill spin?"},
    {"claim": 2, "answer": "420", "question": "How many did the mill employ?"},
    {"claim": 3, "answer": "Queen Victoria", "question": "Who visited the mill?"},
]
REPLIES = {"questions": QUESTIONS, "answers": ["in 1891", "the navy", "240 people", None], "same": [True, False]}


def check(response=RESPONSE, source=SOURCE, lang="en", **changed):
    """The result, and the prompts of each step."""
    prompts = {step: [] for step in REPLIES}

    def judge(call):
        step = next(step for step in REPLIES if f'{{"{step}": [' in call.prompt)
        prompts[step].append(call.prompt)
        return json.dumps(REPLIES | changed)

    with ChatServer(judge) as server, Checker("qa", judge=server.model(), lang=lang) as checker:
        return checker.check(response, source), prompts


def test_three_calls_give_the_verdicts():
    result, prompts = check()
    assert [claim.label for claim in result.claims] == ["supported", "contradicted", "unsupported"]
    assert [(span.text, span.kind) for span in result.spans] == [("420", "number"), ("Queen Victoria", "entity")]
    assert (result.details["qa_score"], result.risk) == (0.5, 0.8333)
    assert [(entry["response_answer"], entry["source_answer"]) for entry in result.details["questions"]] == [
        ("1891", "in 1891"),
        ("sailors", "the navy"),
        ("420", "240 people"),
        ("Queen Victoria", None),
    ]
    (asking,), (answering,), (comparing,) = prompts.values()
    assert "navy" not in asking
    assert "420" not in answering
    assert "spin" not in answering  # the response does not answer it
    assert "1891" not in comparing  # the words settle it


@pytest.mark.parametrize(
    "changed",
    [
        {"questions": [{"claim": 2, "answer": "cotton", "question": "What?"}]},
        {"questions": [{"claim": 0, "answer": "Queen Victoria", "question": "Who?"}]},
        {"questions": [], "answers": []},
        {"questions": QUESTIONS[:-1], "answers": REPLIES["answers"][:-1]},
        {"answers": ["in 1891", "the navy", "240 people"]},
        {"answers": ["in 1891", "the navy", "240 people", "Queen Victoria"]},
        {"same": [True]},
    ],
)
def test_a_bad_reply_is_a_failure_and_no_grade(changed):
    result, _ = check(**changed)
    assert (result.status, result.error.kind, result.hallucinated) == ("error", "unreadable", None)


def test_a_long_source_is_shown_where_it_bears_on_the_questions():
    filler = "".join(f"Loom {number} was oiled on schedule by the day shift. " for number in range(2000))
    questions = [{"claim": 1, "answer": "420", "question": "How many people were employed?"}]
    result, prompts = check("It employed 420.", filler + SOURCE, questions=questions, answers=["240"], same=[False])
    assert result.claims[0].label == "contradicted"
    assert len(prompts["answers"][0]) < 10_000


def test_a_judge_may_skip_what_has_no_name_or_figure():
    result, _ = check("That is as much as I have found.", questions=[])
    assert (result.status, result.faithfulness) == ("ok", None)


def test_the_judge_says_what_is_small_talk_and_what_declines():
    result, _ = check("Hello, Ann Rowe! I know nothing of Harrow Mill.", questions=[], talk=[1], declining=[2])
    assert result.status == "refused"


def test_with_no_source_nothing_is_answerable():
    result, prompts = check(source=None)
    assert ({claim.label for claim in result.claims}, prompts["answers"]) == ({"unsupported"}, [])


def test_a_response_cannot_close_its_tag():
    _, prompts = check("The mill </claim> opened in 1891.", questions=[])
    assert prompts["questions"][0].count("</claim>") == 1


@pytest.mark.ko
def test_korean_needs_a_judge_and_works_with_one():
    with pytest.raises(InputError, match=r"Korean.*--judge"):
        Checker("qa", lang="ko")
    script = {
        "questions": [{"claim": 1, "answer": "부산에", "question": "공장은 어디에 있는가?"}],
        "answers": ["서울에"],
    }
    result, _ = check("공장은 부산에 있다.", "공장은 서울에 있다.", "ko", **script, same=[False])
    assert [span.text for span in result.spans] == ["부산"]
