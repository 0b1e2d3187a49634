import json
import sys

import pytest
from support.documents import BRIDGE, CAFE, CANAL, pdf, write_folder

from unfounded.cli import main
from unfounded.corpus.library import corpus_folder


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["unfounded", "corpus", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def docs(tmp_path):
    return write_folder(tmp_path / "My docs", {"Forth Bridge.md": BRIDGE, "Canal.txt": CANAL})


def test_add_list_search_remove(run, docs):
    code, out, _ = run("add", docs, "--licence", "CC0")
    assert (code, out.splitlines()[0]) == (0, "Added My-docs. Documents: 2. Passages: 2. Difficulty: unknown.")
    assert run("list")[1].splitlines()[1].split()[:3] == ["My-docs", "en", "2"]
    assert [(each["name"], each["documents"]) for each in json.loads(run("list", "--json")[1])] == [("My-docs", 2)]
    assert run("search", "My-docs", "who", "built", "locks")[1].splitlines()[1:3] == [CANAL, "CC0"]
    found = json.loads(run("search", "My-docs", "locks", "--title", "forth bridge", "--json")[1])
    assert [(hit["text"], hit["licence"]) for hit in found] == [(BRIDGE, "CC0")]
    assert run("remove", "My-docs")[0] == 0
    assert "No corpus has been added" in run("list")[1]
    assert len(list(docs.iterdir())) == 2


@pytest.mark.parametrize(("name", "top"), [("a.txt", ""), ("a.html", "<p>"), ("a.csv", "text\n")])
def test_a_stated_encoding_is_obeyed(run, tmp_path, name, top):
    folder = write_folder(tmp_path / "old", {name: f"{top}{CAFE}".encode("mac-roman")})
    assert "no encoding called 'mac-os'" in run("add", folder, "--encoding", "mac-os")[2]
    assert run("add", folder, "--encoding", "mac-roman")[0] == 0
    assert run("search", "old", "dance")[1].splitlines()[1] == CAFE


def test_what_was_left_out_is_said_on_adding_and_on_every_use_of_the_path(run, docs):
    write_folder(docs, {"scan.pdf": pdf([None])})
    code, out, err = run("add", docs)
    assert code == 3
    assert "Documents: 2." in out
    assert "scan.pdf has no text" in err
    assert all("scan.pdf has no text" in run("search", docs, "locks")[2] for _ in range(2))


def test_a_document_cannot_drive_the_terminal(run, docs):
    write_folder(docs, {"a.txt": "Zebra \x1b[2J [bold]stripes[/bold]."})
    assert "Zebra \ufffd[2J [bold]stripes[/bold]." in run("search", docs, "zebra")[1]


def test_a_damaged_corpus_does_not_hide_the_others_and_can_be_removed(run, docs):
    run("add", docs, "--name", "sound")
    (corpus_folder() / "broken.corpus").write_bytes(b"broken" * 100)
    _, out, err = run("list")
    assert "sound" in out
    assert "Cannot read the corpus broken" in err
    assert run("remove", "broken")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add"], "Name a file"),
        (["add", "godwiki"], "The presets"),
        (["add", "--title", "Fife"], "--name"),
        (["add", "--name", "a", "--depth", "2"], "No page of the wiki is named"),
        (["add", __file__], "of a type that cannot be read"),
        (["search", "starter", "words", "--title", "Nowhere"], "no document called 'Nowhere'"),
        (["remove", "nothing"], "No corpus was added"),
    ],
)
def test_mistakes_are_explained(run, server, arguments, message):
    code, _, err = run(*arguments)
    assert code == 2
    assert message in err
