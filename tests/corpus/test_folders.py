"""A folder of the user's own files: what is read, and what is said of the rest."""

from pathlib import Path

import pytest
from support.documents import BRIDGE, CANAL, open_document, texts, write_folder, zipped

from unfounded.corpus import add_corpus, library, open_corpus

KOREAN = "세종은 조선의 네 번째 임금이다. 그는 1443년에 훈민정음을 만들었고, 과학과 음악을 크게 발전시켰다."


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "docs", {"a.md": BRIDGE})


def test_hidden_files_lock_files_and_circles_are_passed_over_in_silence(folder, notes):
    unseen = (".git/b.md", "~$report.docx", ".~lock.report.odt#", "._a.md", "Thumbs.db", "node_modules/c.md")
    write_folder(folder, dict.fromkeys(unseen, CANAL))
    (folder / "again").symlink_to(folder)
    assert (texts(open_corpus(folder)), notes) == ({"a": BRIDGE}, [])


def test_files_of_other_types_are_named_once_and_are_no_fault(folder, notes, monkeypatch):
    monkeypatch.chdir(write_folder(folder, {**{f"{n}.png": b"\0" for n in range(9)}, "map.xml": "<map/>"}))
    assert open_corpus(".").about.skipped == 0
    assert notes == [
        "Passed over, as not of a type that holds documents: 0.png, 1.png, 2.png, 8.png, map.xml and 5 more."
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("old.DOC", b"\xd0\xcf\x11\xe0", "old.DOC: .doc files are not read. Save it as .docx or PDF."),
        ("plan.hwp", b"\xd0\xcf\x11\xe0", "plan.hwp: .hwp files are not read. Save it as .docx or PDF."),
        ("new.docx", b"", "new.docx is empty."),
        ("rows.csv", b"", "rows.csv is empty."),
        ("a.zip", zipped({"b.zip": b"PK"}), "a.zip/b.zip: .zip files inside an archive are not read. Unpack it, and"),
    ],
    ids=range(5),
)
def test_a_document_that_is_not_read_is_named_on_every_use(folder, notes, name, content, message):
    write_folder(folder, {name: content})
    corpora = [open_corpus(folder), open_corpus(folder), add_corpus(folder)]
    assert [corpus.about.skipped for corpus in corpora] == [1, 1, 1]
    assert [note.startswith(f"Left out: {folder.as_posix()}/{message}") for note in notes] == [True] * 3


def test_a_path_shows_its_first_problems_and_adding_it_shows_all(folder, notes):
    write_folder(folder, {f"{number}.rtf": "{\\rtf1}" for number in range(8)})
    open_corpus(folder)
    assert len(notes) == 6
    assert notes[-1].startswith("And 3 more. To list them, run: unfounded corpus add ")
    notes.clear()
    add_corpus(folder)
    assert len(notes) == 8


def test_an_unchanged_folder_is_not_read_again(folder, monkeypatch):
    first = open_corpus(folder)
    monkeypatch.setattr(library, "read_paths", lambda *arguments: pytest.fail("read to find its language"))
    assert open_corpus(folder).path == open_corpus(folder, "en").path == first.path


@pytest.mark.ko
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp949"])
def test_korean_is_recognised_however_it_was_saved_and_after_any_number_of_faults(tmp_path, notes, encoding):
    files = {**{f"{number}.txt": "" for number in range(5)}, "sejong.txt": KOREAN.encode(encoding)}
    corpus = open_corpus(write_folder(tmp_path / "docs", files))
    assert (corpus.about.language, texts(corpus)) == ("ko", {"sejong": KOREAN})
    assert len(notes) == len(set(notes))


def test_korean_documents_that_are_read_as_english_are_pointed_out(tmp_path, notes):
    folder = write_folder(tmp_path / "docs", {"sejong.txt": KOREAN})
    open_corpus(folder, "en")
    assert notes == [f"The documents in {folder} look Korean, but are read as English. Give --lang ko."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("prices.xls", Path(__file__).with_name("prices.xls").read_bytes()),
        ("prices.ods", open_document(Prices=[("title", "text"), ("Tea", "A pot costs 3 euros.")])),
        ("prices.qmd", "---\ntitle: Tea\nformat: html\n---\n\nA pot costs **3** euros."),
        ("prices.Rmd", "# Tea\n\nA pot costs 3 euros."),
    ],
    ids=["xls", "ods", "qmd", "Rmd"],
)
def test_the_rarer_kinds_of_workbook_and_of_markdown_are_read(folder, name, content):
    assert texts(open_corpus(write_folder(folder, {name: content}))) == {"a": BRIDGE, "Tea": "A pot costs 3 euros."}


def test_a_link_to_the_page_that_a_quarto_file_becomes_finds_it(tmp_path):
    pages = {"a.qmd": f"{BRIDGE} [More](b.html)", "b.qmd": CANAL}
    assert open_corpus(write_folder(tmp_path / "site", pages)).find("b").difficulty is not None
