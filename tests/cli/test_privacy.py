"""Private text stays private."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import toy_benchmarks
from support.app_runs import app_rows, check_app
from support.chat_server import ChatServer
from support.word_detector import COMMAND, write_rows

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")

WORDS = ["--method", "words"]


@pytest.fixture(autouse=True)
def _usual_umask(unfounded, monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return Path(path).stat().st_mode & 0o777


def private_rows(access=0o600):
    path = write_rows(Path("in.jsonl"), [row | {"hallucinated": False} for row in app_rows(12, bad=[0])])
    path.chmod(access)
    return path


@pytest.mark.parametrize(("access", "folder_access"), [(0o600, 0o700), (0o640, 0o750), (0o644, 0o755)])
@pytest.mark.parametrize("name", ["out.jsonl", "out.xlsx"])
def test_an_output_and_its_run_are_as_readable_as_the_input(unfounded, access, folder_access, name):
    unfounded("check", private_rows(access), *WORDS, "--out", name, "--junit", "gate.xml")
    unfounded("report", name)

    assert mode(f"{name}.run") == folder_access
    assert {mode(path) for path in (name, "gate.xml", f"{name}.run/results.jsonl", f"{name}.run/report.html")} == {
        access
    }


def test_what_is_made_of_a_private_run_is_private(unfounded):
    check_app(unfounded, "main", app_rows(12))
    unfounded("check", private_rows(), *WORDS, "--out", "out.jsonl")
    unfounded("compare", "main.jsonl", "out.jsonl", "--out", "a.md", "--differing", "b.csv")
    unfounded("audit", "out.jsonl", "--out", "c.html")
    unfounded("validate", "in.jsonl", *WORDS, "--out", "d.json")

    assert {mode(name) for name in ("a.md", "b.csv", "c.html", "d.json")} == {0o600}


def test_an_input_in_a_private_folder_is_private(unfounded):
    Path("secret").mkdir(0o700)
    unfounded("check", write_rows("secret/in.jsonl", app_rows(1)), *WORDS, "--out", "out.jsonl")
    assert mode("out.jsonl") == 0o600


@pytest.mark.parametrize(
    ("access", "before", "after"), [(0o644, 0o600, 0o600), (0o644, 0o664, 0o664), (0o600, 0o644, 0o600)]
)
def test_a_replaced_file_keeps_its_mode_unless_the_input_is_more_private(unfounded, access, before, after):
    command = ["check", private_rows(access), *WORDS, "--out", "out.jsonl", "--junit", "gate.xml"]
    names = ["out.jsonl", "out.jsonl.run/summary.json", "gate.xml"]
    unfounded(*command)
    for name in names:
        Path(name).chmod(before)
    unfounded(*command)

    assert set(map(mode, names)) == {after}


def test_call_stores_and_resume_folders_are_the_owners_alone(unfounded):
    with ChatServer(lambda call: "1") as server:
        check_app(unfounded, "app", app_rows(1), "--judge", server.model())
        unfounded("bench", server.model(), "--only", "sums", "--out", "run")

    assert mode("app.jsonl.resume") == 0o700
    assert {mode(path) for path in Path().glob("*/*.sqlite")} == {0o600}
    assert mode("run/report.html") == 0o644


def test_a_bench_run_on_a_private_document_is_private(unfounded):
    Path("docs").mkdir()
    toy_benchmarks.write_corpus(Path("docs/mills.jsonl"), 10).chmod(0o600)
    with ChatServer(lambda call: "1") as server:
        assert unfounded("bench", server.model(), "--only", "titles", "--corpus", "docs", "--out", "run")[0] == 0
    assert unfounded("generate", "--only", "titles", "--corpus", "docs", "--out", "items.jsonl")[0] == 0

    assert (mode("run"), mode("run/items.jsonl"), mode("run/report.html"), mode("items.jsonl")) == (0o700, *[0o600] * 3)


def test_corpora_and_copies_are_the_owners_alone_and_can_be_listed_and_removed(unfounded):
    docs = toy_benchmarks.write_corpus(Path("mills.jsonl"), 3).resolve()
    unfounded("corpus", "search", "starter", "canal")
    unfounded("corpus", "search", docs.name, "mill")
    unfounded("corpus", "add", docs, "--name", "named")
    listed = json.loads(unfounded("corpus", "list", "--json")[1])

    assert [each["copy_of"] for each in listed] == [None, str(docs)]
    assert {(mode(each["path"]), mode(Path(each["path"]).parent)) for each in listed} == {(0o600, 0o700)}
    assert mode("cache") == 0o700
    assert f"{docs}  (3 documents" in unfounded("corpus", "list")[1]
    docs.unlink()
    assert [unfounded("corpus", "remove", docs.name)[0] for _ in range(2)] == [0, 2]
    assert not [path for path in Path("cache").rglob("*") if path.is_file() and b"Mill 1 was" in path.read_bytes()]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("command", ["check", "bench"])
def test_the_default_folder_ignores_itself_in_git(unfounded, command):
    with ChatServer(lambda call: "1") as server:
        arguments = [private_rows(), *WORDS] if command == "check" else [server.model(), "--only", "sums"]
        assert unfounded(command, *arguments)[0] == 0
    subprocess.run(["git", "init", "--quiet"], check=True)

    assert list(Path("unfounded-runs").glob("*/results.jsonl"))
    assert b"unfounded-runs" not in subprocess.check_output(["git", "status", "--porcelain"])


def test_a_gate_that_quotes_a_private_baseline_is_private(unfounded):
    unfounded("check", private_rows(), *WORDS, "--out", "main.jsonl")
    check_app(unfounded, "branch", app_rows(11), "--baseline", "main.jsonl", "--junit", "gate.xml")

    assert "When was mill 11 built?" in Path("branch.jsonl.run/unfounded-gate.json").read_text()
    assert (mode("gate.xml"), mode("branch.jsonl.run/unfounded-gate.json")) == (0o600, 0o600)


@pytest.mark.parametrize("access", [0o600, 0o644])
def test_with_no_run_folder_junit_is_as_readable_as_the_input(unfounded, access):
    unfounded("check", private_rows(access), *WORDS, "--no-run", "--junit", "gate.xml")
    assert mode("gate.xml") == access


def test_junit_that_quotes_standard_input_is_the_owners_alone():
    command = [*COMMAND, "check", "-", *WORDS, "--no-run", "--junit", "gate.xml"]
    subprocess.run(command, input=private_rows(0o644).read_bytes(), capture_output=True, check=True)
    assert mode("gate.xml") == 0o600
