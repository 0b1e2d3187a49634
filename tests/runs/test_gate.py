from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import toy_benchmarks
from support.app_runs import adder, app_rows, check_app
from support.chat_server import ChatServer
from support.toy_benchmarks import add
from support.word_detector import write_rows

from unfounded import bench, open_runs


@pytest.fixture
def _toys(unfounded, monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)


@pytest.mark.parametrize(
    ("condition", "code"),
    [
        ("hallucination_rate>0.05", 1),
        ("hallucination_rate>0.1", 0),
        (" check.hallucination_rate >= 10% ", 1),
        ("hallucination_rate.low>0.05", 0),
        ("check.hallucination_rate.high>.25", 1),
        ("faithfulness<0.95", 1),
    ],
)
def test_a_condition_sets_the_exit_code(unfounded, condition, code):
    assert check_app(unfounded, "app", app_rows(20, bad=[0, 1]), "--fail-if", condition)[0] == code
    assert unfounded("gate", "app.jsonl", "--fail-if", condition)[0] == code


@pytest.mark.parametrize("failure", ["FAIL", "BREAK", " "])
@pytest.mark.parametrize(
    "flags",
    [
        ["--fail-if", "hallucination_rate>0.05"],
        ["--baseline", "good.jsonl"],
        ["--min-judged", 0.5],
        ["--junit", "j.xml"],
    ],
)
def test_no_gate_passes_a_run_in_which_18_of_20_rows_failed(unfounded, failure, flags):
    check_app(unfounded, "good", app_rows(20))
    code, output, _ = check_app(unfounded, "app", app_rows(20, **{failure: range(18)}), *flags)

    assert code == 1
    assert "2 of 20 judged" in output


def test_a_few_failed_rows_are_incomplete_and_a_failed_gate_wins(unfounded):
    rows = app_rows(40, bad=[0], FAIL=[1])
    assert check_app(unfounded, "app", rows, "--fail-if", "hallucination_rate>0.5")[0] == 3
    assert unfounded("gate", "app.jsonl", "--min-judged", 0.9)[0] == 3
    assert check_app(unfounded, "app", rows, "--fail-if", "hallucination_rate>0")[0] == 1


def test_an_undefined_figure_fails(unfounded):
    refusal = {"role": "assistant", "content": None, "refusal": "No."}
    rows = [{"source": "a", "messages": [{"role": "user", "content": "b"}, refusal]}]
    code, output, _ = check_app(unfounded, "app", rows, "--fail-if", "hallucination_rate>0.5")

    assert code == 1
    assert "1 of 1 judged" in output
    assert "hallucination_rate is undefined (1 refused)" in output


def test_one_response_can_be_gated_and_leaves_nothing(unfounded):
    flags = ["--method", "words", "--source", "a b", "--fail-if", "hallucination_rate>0"]
    assert [unfounded("check", "--response", response, *flags)[0] for response in ("a", "c")] == [0, 1]
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--fail-if", "hallucination_rate"], "in quotes"),
        (["--fail-if", "hallucination>0.1"], "Choose from: hallucination_rate"),
        (["--fail-if", "hallucination_rate>5"], "would never fail"),
        (["--fail-if", "hhem.hallucination_rate>0.1"], "only: check"),
        (["--min-judged", 0.1], "from 0.5 to 1"),
        (["--min-judged", "nan"], "from 0.5 to 1"),
        (["--baseline", "nowhere"], "no folder called"),
        (["--junit", "app-rows.jsonl"], "ends in .xml"),
    ],
)
def test_a_mistaken_gate_is_refused_before_any_work(unfounded, flags, message):
    code, _, errors = check_app(unfounded, "app", app_rows(2), *flags)

    assert (code, unfounded.judged()) == (2, [])
    assert message in errors


@pytest.mark.parametrize(
    ("bad", "code", "words"), [(25, 1, "worse: the change is +30.0"), (12, 0, "cannot tell"), (0, 0, "better")]
)
def test_only_a_significant_regression_fails(unfounded, bad, code, words):
    check_app(unfounded, "main", app_rows(50, bad=range(10)))
    ended, output, _ = check_app(unfounded, "branch", app_rows(50, bad=range(bad)), "--baseline", "main.jsonl")

    assert ended == code
    assert f"hallucination_rate not significantly worse than the baseline: {words}" in output


def refusing(rows, numbers):
    """As a chat log, which marks a refusal for any detector."""

    def logged(number, row):
        reply = {"content": None, "refusal": "No."} if number in numbers else {"content": row["response"]}
        return {"id": row["id"], "source": row["source"], "messages": [{"role": "assistant", **reply}]}

    return [logged(number, row) for number, row in enumerate(rows)]


@pytest.mark.parametrize("command", ["check", "rag"])
@pytest.mark.parametrize("way", ["refused", "empty"])
def test_an_app_cannot_pass_its_baseline_by_answering_less(unfounded, command, way):
    def run(name, rows, *flags):
        file = write_rows(Path(f"{name}.jsonl"), rows)
        return unfounded(command, file, "--method", "words", "--run", name, *flags)

    run("main", refusing(app_rows(50), []))
    rows = refusing(app_rows(50), range(20)) if way == "refused" else refusing(app_rows(50, **{" ": range(20)}), [])
    code, output, _ = run("branch", rows, "--baseline", "main", "--min-judged", 0.5)

    assert code == 1
    assert "answer_rate not significantly worse than the baseline: worse: the change is -40.0 points" in output


def test_a_figure_that_only_one_run_has_fails_and_says_where_it_is_missing(unfounded):
    check_app(unfounded, "main", refusing(app_rows(5), []))
    code, output, _ = check_app(unfounded, "branch", refusing(app_rows(5), range(5)), "--baseline", "main.jsonl")

    assert code == 1
    assert (
        "hallucination_rate not significantly worse than the baseline: it is undefined in this run (5 refused)"
        in output
    )


def test_a_failure_quotes_only_the_rows_behind_it(unfounded):
    check_app(unfounded, "main", refusing(app_rows(40, bad=[0, 1]), []))
    rows = refusing(app_rows(40, bad=range(1, 16)), [39])
    check_app(unfounded, "branch", rows, "--baseline", "main.jsonl", "--fail-if", "refusal_rate>0", "--junit", "j.xml")
    quoted = {
        case.get("name"): [line.partition(":")[0] for line in failure.text.splitlines()[1:]]
        for case in ElementTree.parse("j.xml").iter("testcase")
        for failure in case.iter("failure")
    }

    assert quoted["fail if refusal_rate>0"] == ["q39"]
    assert quoted["hallucination_rate not significantly worse than the baseline"] == [
        f"q{number}" for number in range(2, 16)
    ]


@pytest.mark.usefixtures("_toys")
def test_a_run_of_several_subjects_does_not_replace_the_one_that_is_its_baseline(unfounded):
    with ChatServer(lambda call: add(call.prompt)) as server:
        command = ["bench", server.model("a"), server.model("b"), "--only", "sums", "--seed", 1, "--out", "runs"]
        assert unfounded(*command)[0] == 0
        code, _, errors = unfounded(*command, "--baseline", "runs/a")

    assert (code, "replace its own baseline" in errors) == (2, True)


def test_rows_that_could_not_be_read_fail_the_gate_and_leave_the_runs_comparable(unfounded):
    check_app(unfounded, "main", app_rows(12))
    crashed = [row | {"response": None} for row in app_rows(2)]
    code, output, _ = check_app(unfounded, "branch", [*crashed, "{", *app_rows(12)[3:]], "--baseline", "main.jsonl")

    assert (code, "9 of 12 judged in both" in output) == (1, True)


def test_a_baseline_must_be_whole_and_is_never_replaced(unfounded):
    check_app(unfounded, "main", app_rows(20, FAIL=range(18)))
    assert check_app(unfounded, "branch", app_rows(20, bad=range(20)), "--baseline", "main.jsonl")[0] == 1

    code, _, errors = check_app(unfounded, "main", app_rows(20), "--baseline", "main.jsonl")
    assert code == 2
    assert "replace its own baseline" in errors


def test_a_baseline_of_empty_responses_vouches_for_nothing(unfounded):
    check_app(unfounded, "main", app_rows(20, **{" ": range(18)}))
    flags = ["--baseline", "main.jsonl", "--min-judged", 0.995]
    code, output, _ = check_app(unfounded, "branch", app_rows(20, bad=range(20)), *flags)

    assert code == 1
    assert "at least 99.5% judged in the baseline too: 2 of 20" in output


def test_a_reply_in_another_language_leaves_the_baseline_comparable(unfounded):
    check_app(unfounded, "main", app_rows(20))
    rows = app_rows(20, **{"Мельница построена в 1700 году": [0]})
    assert check_app(unfounded, "branch", rows, "--baseline", "main.jsonl")[0] == 0
    assert "other" in open_runs("branch.jsonl")[0]["check"].signature["judge"]["also"]


@pytest.mark.usefixtures("_toys")
def test_a_gate_does_not_pass_over_an_unfinished_subject(unfounded):
    _, second = bench([adder("one"), adder("two")], only="sums", n=3, out="runs", quiet=True)
    assert unfounded("gate", "runs", "--min-judged", 1)[0] == 0

    (second.folder / "summary.json").unlink()
    code, _, errors = unfounded("gate", "runs", "--min-judged", 1)
    assert (code, "no figures yet" in errors) == (2, True)


def test_junit_has_a_case_for_each_check_and_quotes_the_rows(unfounded):
    rows = app_rows(4, **{"]]></failure>\x00\x1b\uffff made up": [0]})
    check_app(unfounded, "app", rows, "--fail-if", "hallucination_rate>0.1", "--junit", "new/gate.xml")
    root = ElementTree.parse("new/gate.xml").getroot()

    assert (root.get("tests"), root.get("failures")) == ("2", "1")
    assert "q0: ]]></failure>\ufffd\ufffd\ufffd made up" in root.find("testsuite/testcase/failure").text


@pytest.mark.usefixtures("_toys")
def test_bench_takes_the_items_of_its_baseline(unfounded):
    with ChatServer(lambda call: add(call.prompt)) as right, ChatServer(lambda call: "0") as wrong:
        assert (
            unfounded("bench", right.model(), "--only", "sums", "--out", "main", "--fail-if", "correct_rate<1")[0] == 0
        )
        assert unfounded("bench", right.model(), "--baseline", "main")[0] == 0
        code, output, _ = unfounded("bench", wrong.model(), "--only", "sums", "--baseline", "main")

    assert code == 1
    assert "worse: the change is -100.0 points" in output


def test_an_app_that_drops_rows_fails_a_gate_that_counts_them(unfounded):
    code, output, _ = check_app(unfounded, "app", app_rows(3), "--min-rows", 20)

    assert (code, "FAIL  check: at least 20 rows: 3 rows" in output) == (1, True)
    assert [unfounded("gate", "app.jsonl", "--min-rows", count)[0] for count in (3, 4, 0)] == [0, 1, 2]
