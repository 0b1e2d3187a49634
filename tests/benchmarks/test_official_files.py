from pathlib import Path

import pytest

from unfounded.benchmarks.shared.official_files import Repository, cell, locate, read_rows, table_files, text_cell
from unfounded.errors import DownloadError, InputError
from unfounded.tables import as_number


def question_and_score(row):
    return text_cell(row, "question", "prompt"), cell(row, as_number, "score")


def test_a_preset_is_downloaded_once_and_a_file_of_its_name_comes_first(repositories, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    repositories.pages["/datasets/a/b/resolve/main/data/x.csv"] = b"hub"
    repositories.pages["/a/b/raw/1234/data/x.csv"] = b"github"
    places = [Repository.on_hub("a/b"), Repository.on_github("a/b", "1234")]
    presets = {"official": lambda: [place.file("data/x.csv") for place in places]}
    for _ in range(2):
        assert [path.read_text() for path in locate(Path("official"), presets)] == ["hub", "github"]
    assert len(repositories.requests) == 2
    assert table_files([places[0].folder]) == [places[0].folder / "data/x.csv"]
    Path("official").touch()
    assert locate(Path("official"), presets) == [Path("official")]
    with pytest.raises(InputError, match=r"no file or folder called oficial.*--data official"):
        locate(Path("oficial"), presets)


@pytest.mark.parametrize("path", ["../x", "/x", "a/../../x"])
def test_a_listing_cannot_name_a_file_outside_its_repository(repositories, path):
    with pytest.raises(DownloadError, match="outside its repository"):
        Repository.on_hub("a/b").file(path)
    assert not repositories.requests


def test_a_folder_gives_its_tables_and_nothing_else(tmp_path):
    for name in ["b/x.parquet", "a.JSONL.gz", "README.md", ".git/y.json", "._a.csv", "dataset_info.json"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert table_files([tmp_path]) == [tmp_path / "a.JSONL.gz", tmp_path / "b/x.parquet"]


def test_rows_are_the_same_however_they_were_saved(tmp_path):
    (tmp_path / "a.csv").write_text('Prompt;SCORE\r\n" Who\r\nwo\u0301n? ";0\r\n', encoding="utf-16", newline="")
    assert read_rows(tmp_path / "a.csv", question_and_score, ["prompt", "score"]) == [("Who\nw\xf3n?", 0)]


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ('{"query": "Who?", "score": 1}', "There is no column called question or prompt. The row has: query, score"),
        ('{"question": " ", "score": 1}', "The column question is empty"),
        ('{"prompt": ["Who?"], "score": 1}', "The column prompt holds a list, not text"),
        ('{"question": "Who?", "score": "many"}', "The column score holds 'many', which is not a number"),
        ('{"question": "Wh', ""),
    ],
)
def test_a_bad_row_is_named_with_its_file(tmp_path, line, fault):
    good = '{"question": "Who?", "score": 1}\n'
    (tmp_path / "a.jsonl").write_text(f"{good}{line}\n{good}")
    with pytest.raises(InputError, match=rf"a\.jsonl, row 2: {fault}.*Mend the file"):
        read_rows(tmp_path / "a.jsonl", question_and_score)


def test_a_file_that_fails_at_its_first_row_may_be_another_benchmarks(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"source": "It rained."}\n')
    with pytest.raises(
        InputError, match=r"row 1: There is no column called question.*files of the benchmark in --only"
    ):
        read_rows(tmp_path / "a.jsonl", question_and_score)


def test_a_clone_without_its_large_files_is_told_apart(tmp_path):
    (tmp_path / "a.jsonl").write_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n")
    with pytest.raises(InputError, match="git lfs pull"):
        read_rows(tmp_path / "a.jsonl", question_and_score)
