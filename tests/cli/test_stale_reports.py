"""CI publishes whatever report it finds, also after a command that failed."""

from pathlib import Path

import pytest
from support.app_runs import app_rows, check_app

MISTAKES = [
    ["check", "gone.jsonl"],
    ["check"],
    ["rag", "gone.jsonl", "--threshold", 7],
    ["bench", "nonsense"],
    ["gate", "gone"],
    ["gate", "gone", "--baseline", "gone-too"],
]


@pytest.mark.parametrize("command", MISTAKES)
def test_a_command_that_fails_leaves_no_earlier_junit_file(unfounded, command):
    Path("gate.xml").write_text('<testsuites name="unfounded" failures="0"/>')

    assert unfounded(*command, "--junit", "gate.xml")[0] == 2
    assert not Path("gate.xml").exists()


def test_a_dry_run_and_a_refused_name_remove_nothing(unfounded):
    for name in ("gate.xml", "rows.jsonl"):
        Path(name).touch()

    assert unfounded("bench", "openai:any", "--only", "prism", "--dry-run", "--junit", "gate.xml")[0] == 0
    assert unfounded("check", "rows.jsonl", "--junit", "rows.jsonl")[0] == 2
    assert sorted(path.name for path in Path().iterdir()) == ["gate.xml", "rows.jsonl"]


@pytest.mark.parametrize(
    ("out", "differing"), [("comment.md", "changed.csv"), ("comparison.json", "changed.xlsx"), ("a.md", "b.jsonl.gz")]
)
def test_compare_leaves_no_earlier_comparison(unfounded, out, differing):
    for name, bad in {"main": [], "branch": [0]}.items():
        check_app(unfounded, name, app_rows(4, bad=bad))
    files = ["--out", out, "--differing", differing]

    def written():
        return [Path(name).exists() for name in files[1::2]]

    assert (unfounded("compare", "main.jsonl", "branch.jsonl", *files)[0], written()) == (0, [True, True])
    check_app(unfounded, "branch", app_rows(4))
    assert (unfounded("compare", "main.jsonl", "branch.jsonl", *files)[0], written()) == (0, [True, False])
    assert (unfounded("compare", "main.jsonl", "gone.jsonl", *files)[0], written()) == (2, [False, False])


@pytest.mark.parametrize("name", ["main.jsonl", "main.jsonl.run/results.jsonl", "main-rows.jsonl"])
def test_compare_removes_no_input_and_no_file_of_a_run(unfounded, name):
    check_app(unfounded, "main", app_rows(2))

    assert unfounded("compare", "main.jsonl.run", "main-rows.jsonl", "--differing", name)[0] == 2
    assert Path(name).exists()


@pytest.mark.parametrize(
    ("command", "name", "content"),
    [
        (["check", "gone.jsonl", "--junit"], "pom.xml", "<project/>"),
        (["compare", "main.jsonl", "gone", "--out"], "README.md", "# My app"),
        (["compare", "main.jsonl", "gone", "--out"], "package.json", '{"name": "my-app"}'),
        (["compare", "main.jsonl", "gone", "--differing"], "labels.xlsx", "PK\x03\x04 and damaged"),
        (["compare", "main.jsonl", "main.jsonl", "--differing"], "answers.csv", "id,prompt,response\n1,a,b\n"),
    ],
)
def test_a_file_that_is_no_report_is_not_removed(unfounded, command, name, content):
    check_app(unfounded, "main", app_rows(2))
    Path(name).write_text(content)
    unfounded(*command, name)

    assert Path(name).read_text() == content
