"""`rag`, with a scripted judge and with the local models."""

import asyncio
import json
import re
from functools import cache

import pytest
from support.claim_judge import claims_in, entry, reply, source_in
from support.word_detector import read_rows, write_rows

import unfounded as package
from unfounded.judging.rag import LocalAssessor
from unfounded.judging.rag.evaluate import answer_relevance, context_precision
from unfounded.tables import as_list, read_table

QUESTION = "When did the Aber mill close?"
CLOSED, BUILT = "The Aber mill closed in 1988.", "The Aber mill was built in 1821."
SOUP, TIDES = "Simmer the lentils for an hour.", "Tides follow the moon."
ROW = {"question": QUESTION, "response": CLOSED, "contexts": [CLOSED, SOUP], "reference": CLOSED}
METRICS = ("faithfulness", "answer_relevance", "context_precision", "context_recall")


def judge(prompt):
    """Supports what the source says word for word, and finds a passage useful if it speaks of the mill."""
    if claims := claims_in(prompt):
        source = source_in(prompt)
        if list(claims.values()) == ["I don't know."]:
            return reply(entry(1, "declined"))
        return reply(*(entry(n, "supported", c) if c in source else entry(n, "unsupported") for n, c in claims.items()))
    if passages := re.findall(r'<passage number="(\d+)">\n(.*)', prompt):
        verdicts = [{"passage": int(n), "verdict": "useful" if "mill" in text else "useless"} for n, text in passages]
        return json.dumps({"verdicts": verdicts[::-1]})
    question = QUESTION if "mill" in prompt else "How long do lentils take to cook?"
    return json.dumps({"questions": [{"question": question, "evasive": "Perhaps" in prompt}] * 3})


def evaluate(judge=judge, **changes):
    row = {name: value for name, value in (ROW | changes).items() if value is not None}
    return package.rag([row], judge=judge).results[0]


def sentences(count):
    return [f"The mill had {number} looms in {1900 + number}." for number in range(2, count + 2)]


def test_ragas_example_of_faithfulness():
    assert evaluate(response=" ".join(sentences(5)), contexts=sentences(3)).faithfulness == 0.6


def test_ragas_example_of_context_recall():
    assert evaluate(reference=" ".join(sentences(4)), contexts=sentences(3)).context_recall == 0.75


@pytest.mark.parametrize(("flags", "score"), [("101", 0.8333), ("011", 0.5833), ("000", 0), ("10000", 1)])
def test_ragas_examples_of_context_precision(flags, score):
    assert evaluate(contexts=[CLOSED if flag == "1" else SOUP for flag in flags]).context_precision == score


@pytest.mark.parametrize(("evasive", "score"), [(0, 0.8), (2, 0.8), (3, 0)])
def test_ragas_examples_of_answer_relevance(evasive, score):
    assert answer_relevance([1.0, 0.8, 0.6], [place < evasive for place in range(3)]) == pytest.approx(score)


def test_scores_stay_from_0_to_1():
    assert answer_relevance([-1.0, -0.8, -0.6], [False] * 3) == 0
    assert context_precision([]) == 0


def test_passages_beyond_one_call_keep_their_ranks():
    result = evaluate(contexts=[SOUP] * 24 + [CLOSED])
    assert (result.context_precision, len(result.passages)) == (1 / 25, 25)


@pytest.mark.parametrize("marker", ["<claim ", "<passage number", "<reply>"])
def test_an_entry_too_few_fails_the_row(marker):
    def forgetful(prompt):
        said = json.loads(judge(prompt))
        return json.dumps({name: entries[marker in prompt :] for name, entries in said.items()})

    report = package.rag([ROW], judge=forgetful)
    assert (report.results[0].status, report.results[0].error.kind) == ("error", "unreadable")
    assert [(report.metrics[name].value, report.metrics[name].n) for name in METRICS] == [(None, 0)] * 4


@pytest.mark.parametrize(
    ("changes", "skipped"),
    [
        ({}, {}),
        ({"reference": None}, {"context_recall": "no reference"}),
        ({"question": None}, dict.fromkeys(METRICS[1:3], "no question")),
        ({"response": None}, dict.fromkeys(METRICS[:2], "no response")),
        ({"contexts": None}, dict.fromkeys([METRICS[0], *METRICS[2:]], "no contexts")),
        ({"response": "I don't know."}, {"faithfulness": "the response is a refusal"}),
    ],
)
def test_a_metric_without_its_input_is_skipped_with_the_reason(changes, skipped):
    result = evaluate(**changes)
    assert result.skipped == skipped
    assert {name for name in METRICS if getattr(result, name) is None} == skipped.keys()


def test_an_empty_search_scores_0():
    result = evaluate(contexts=[])
    assert (result.faithfulness, result.context_precision, result.context_recall) == (0, 0, 0)


def test_of_several_references_the_best_retrieved_counts():
    assert evaluate(reference=[BUILT, CLOSED]).context_recall == 1


BLAMES = [
    ({}, None),
    ({"response": "The Aber mill closed in 1971."}, "generation"),
    ({"response": "The Aber mill closed in 1971.", "reference": None}, "generation"),
    ({"response": "I don't know."}, "generation"),
    ({"response": ""}, "generation"),
    ({"response": SOUP + " " + TIDES, "contexts": [CLOSED, SOUP, TIDES]}, "generation"),
    ({"contexts": []}, "retrieval"),
    ({"contexts": [BUILT], "response": "I don't know."}, "retrieval"),
    ({"contexts": [SOUP, TIDES]}, "retrieval"),
    ({"contexts": [SOUP, TIDES], "reference": None}, "retrieval"),
]


@pytest.fixture
def _each_response_guessed_from_once(monkeypatch):
    """The local question writer takes seconds, and most of the rows share their response."""
    guess = LocalAssessor.guess_questions
    once = cache(lambda assessor, response: asyncio.ensure_future(guess(assessor, response)))
    monkeypatch.setattr(LocalAssessor, "guess_questions", once)


@pytest.mark.usefixtures("_each_response_guessed_from_once")
@pytest.mark.parametrize("judge", [judge, "local"], ids=["judge", "local"])
def test_the_first_stage_that_went_wrong_is_blamed(judge):
    results = package.rag([ROW | changes for changes, _ in BLAMES], judge=judge).results
    assert [result.blame for result in results] == [blame for _, blame in BLAMES]
    assert [bool(result.reason) for result in results] == [bool(blame) for _, blame in BLAMES]
    assert (results[0].faithfulness, results[0].context_precision, results[0].context_recall) == (1, 1, 1)
    assert results[0].answer_relevance > 0.7 > 0.25 > results[5].answer_relevance


def test_an_evasive_response_is_not_relevant():
    assert evaluate(response="Perhaps the mill closed at some time.").answer_relevance == 0


@pytest.mark.parametrize(
    "names",
    [
        ("question", "answer", "contexts", "ground_truth"),
        ("user_input", "response", "retrieved_contexts", "reference"),
        ("input", "actual_output", "retrieval_context", "expected_output"),
        ("input", "actualOutput", "retrievalContext", "expectedOutput"),
    ],
)
def test_the_files_of_ragas_and_deepeval_are_read_as_they_are(tmp_path, names):
    row = dict(zip(names, [QUESTION, CLOSED, [SOUP, CLOSED], f"{CLOSED} {BUILT}"], strict=True))
    path = write_rows(tmp_path / "rows.jsonl", [row | {"context": [TIDES], "reference_contexts": [TIDES]}])
    (result,) = package.rag(path, judge=judge).results
    assert [getattr(result, name) for name in METRICS] == [1, 1, 0.5, 0.5]


def test_the_command_writes_results_a_report_and_gates(unfounded, tmp_path):
    rows = [{"response": "a b", "contexts": ["a b"], "reference": gold} for gold in ("a", "c")]
    write_rows(tmp_path / "rows.jsonl", [*rows, {"response": "a"}])
    code, out, _ = unfounded("rag", "rows.jsonl", "--method", "words", "--out", "out.jsonl")
    assert code == 3
    assert [(row["status"], row["blame"]) for row in read_rows(tmp_path / "out.jsonl")] == [
        ("ok", None),
        ("ok", "retrieval"),
        ("error", None),
    ]
    assert "Context recall: 50.0%" in out
    assert "Answer relevance is skipped for 2 rows: no question." in out
    summary = json.loads((tmp_path / "out.jsonl.run" / "summary.json").read_text())
    assert summary["benchmarks"]["rag"]["metrics"]["retrieval_fault_rate"]["value"] == 0.5

    write_rows(tmp_path / "rows.jsonl", rows)
    command = ("rag", "rows.jsonl", "--method", "words")
    code, out, _ = unfounded(*command, "--fail-if", "context_recall<0.9")
    assert (code, "retrieval is to blame: The passages lack the reference answer." in out) == (1, True)
    assert unfounded(*command, "--fail-if", "faithfulness<0.9", "--out", "out.csv")[0] == 0
    assert unfounded(*command, "--baseline", "out.csv.run")[0] == 0


def test_a_spreadsheet_of_results_keeps_the_reference(unfounded, tmp_path):
    write_rows(tmp_path / "rows.jsonl", [{"contexts": [CLOSED], "reference": BUILT}])

    assert unfounded("rag", "rows.jsonl", "--method", "words", "--out", "out.csv")[0] == 0
    assert [as_list(row.get("gold")) for row in read_table("out.csv")] == [[BUILT]]


def test_a_file_with_nothing_to_judge_is_refused(unfounded, tmp_path):
    write_rows(tmp_path / "rows.jsonl", [{"question": QUESTION, "said": CLOSED}])
    code, _, error = unfounded("rag", "rows.jsonl", "--method", "words")
    assert (code, "--columns 'response=COLUMN'" in error) == (2, True)
