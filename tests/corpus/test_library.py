import gzip
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from support.documents import BRIDGE, CAFE, CANAL, ROWS, texts, write_folder, write_jsonl
from support.web_server import Answer

from unfounded.corpus import add_corpus, open_corpus, remove_corpus
from unfounded.corpus.library import corpus_folder, corpus_names
from unfounded.errors import InputError
from unfounded.languages import load_language


@pytest.fixture
def source(tmp_path):
    return write_jsonl(tmp_path / "scotland.jsonl", ROWS)


def test_the_starter_fills_ten_bins():
    corpus = open_corpus(None, load_language())
    assert corpus.is_starter
    assert all(len(corpus.document_ids(level)) >= 5 for level in range(10))
    assert corpus.about.problems == []


def test_a_named_corpus_outlives_its_source_and_the_cache(source, tmp_path):
    add_corpus(source)
    source.unlink()
    shutil.rmtree(tmp_path / "cache", ignore_errors=True)
    assert texts(open_corpus("scotland")) == {row["title"]: row["text"] for row in ROWS}
    remove_corpus("scotland")
    assert corpus_names() == []


def test_a_path_is_indexed_once_and_again_when_it_changes(tmp_path):
    folder = write_folder(tmp_path / "docs", {"bridge.txt": BRIDGE})
    first = open_corpus(folder)
    assert open_corpus(folder).path == first.path
    before = (folder / "bridge.txt").stat()
    write_folder(folder, {"bridge.txt": BRIDGE.replace("1890", "1891")})
    os.utime(folder / "bridge.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    second = open_corpus(folder)
    assert "1891" in second.document(0).text
    assert second.fingerprint != first.fingerprint
    assert not first.path.exists()
    assert len(open_corpus(write_folder(folder, {"more/canal.txt": CANAL}))) == 2


def test_the_fingerprint_is_of_the_content(source, tmp_path):
    (tmp_path / "other.jsonl.gz").write_bytes(gzip.compress(source.read_bytes()))
    scored = write_jsonl(tmp_path / "scored.jsonl", [row | {"score": len(row["text"])} for row in ROWS])
    assert open_corpus(tmp_path / "other.jsonl.gz").fingerprint == open_corpus(source).fingerprint
    assert open_corpus(scored).fingerprint != open_corpus(source).fingerprint


def test_two_first_uses_at_once(source):
    with ThreadPoolExecutor(2) as threads:
        assert [len(corpus) for corpus in threads.map(open_corpus, [source, source])] == [3, 3]


def test_a_name_is_replaced_only_on_request_and_only_by_a_whole_corpus(source, tmp_path):
    add_corpus(source, name="mine")
    smaller = write_jsonl(tmp_path / "smaller.jsonl", ROWS[:1])
    with pytest.raises(InputError, match="--replace"):
        add_corpus(smaller, name="mine")
    (tmp_path / "cut.jsonl.gz").write_bytes(gzip.compress(source.read_bytes())[:-20])
    with pytest.raises(InputError, match="cut off"):
        add_corpus(tmp_path / "cut.jsonl.gz", name="mine", replace=True)
    assert len(open_corpus("mine")) == 3
    assert len(add_corpus(smaller, name="mine", replace=True)) == 1


def test_a_killed_build_leaves_no_corpus_and_can_be_run_again(source, server):
    def kill(request):
        process.kill()
        return Answer()

    server.pages["/api.php"] = kill  # asked after the file's documents are in the draft
    arguments = ["corpus", "add", str(source), "--title", "Any", "--api", f"{server.url}/api.php"]
    with subprocess.Popen([sys.executable, "-m", "unfounded", *arguments]) as process:
        process.wait()
    assert list(corpus_folder().rglob("draft"))
    assert corpus_names() == []
    assert len(add_corpus(source)) == 3
    assert not list(corpus_folder().rglob("draft"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_is_named_and_leaves_nothing(source):
    script = (
        "import resource; from unfounded.cli import main; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)); main()"
    )
    done = subprocess.run([sys.executable, "-B", "-c", script, "corpus", "add", source], capture_output=True, text=True)
    assert done.returncode == 2
    assert "The disk is full" in done.stderr
    assert [path for path in corpus_folder().rglob("*") if path.is_file() and path.suffix != ".lock"] == []


@pytest.mark.parametrize("name", ["nowhere", "", "x" * 5000, "~no-such-user/docs"])
def test_a_missing_corpus_lists_those_that_exist(source, name):
    add_corpus(source)
    with pytest.raises(InputError, match=r"There is no corpus, file or folder.*scotland, starter"):
        open_corpus(name)


@pytest.mark.parametrize("files", [{}, {"empty.jsonl": ""}, {"blank.md": "\n"}, {"picture.png": b"\x89PNG"}])
def test_an_empty_corpus_is_refused(tmp_path, files):
    (tmp_path / "docs").mkdir()
    with pytest.raises(InputError, match="There is no document in"):
        open_corpus(write_folder(tmp_path / "docs", files))


@pytest.mark.parametrize("name", ["../escape", "a/b", "", ".hidden", "starter"])
def test_a_name_cannot_be_a_path(source, name):
    with pytest.raises(InputError, match="cannot be called"):
        add_corpus(source, name=name)
    with pytest.raises(InputError, match="No corpus was added"):
        remove_corpus(name)


def test_a_name_wins_over_a_folder_unless_written_as_a_path(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    add_corpus(source, name="docs")
    write_folder(tmp_path / "docs", {"cafe.txt": CAFE})
    assert [len(open_corpus(place)) for place in ("docs", "./docs", Path("docs"))] == [3, 1, 1]


def test_format_1_still_opens(tmp_path):
    """The file was written by release 0.1.0. Never write it again: add another for each new format."""
    path = tmp_path / "old.corpus"
    path.write_bytes(gzip.decompress((Path(__file__).parent / "format-1.corpus.gz").read_bytes()))
    corpus = open_corpus(path)
    found = corpus.find("forth bridge")
    assert (found.text, found.difficulty, found.licence) == (BRIDGE, 3, "CC0")
    assert corpus.search("Telford", 1)[0].text == CANAL


def test_a_later_format_and_a_damaged_file_are_explained(source):
    path = add_corpus(source).path
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="Upgrade unfounded"):
        open_corpus("scotland")
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match="build it again"):
        open_corpus("scotland")


def test_an_index_made_with_another_stemmer_is_made_again(source, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(type(load_language().text), "term", lambda self, word: word.upper())
        before = add_corpus(source).fingerprint
    corpus = open_corpus("scotland")
    assert [hit.text for hit in corpus.search("railways", 5)] == [BRIDGE]
    assert corpus.fingerprint == before
