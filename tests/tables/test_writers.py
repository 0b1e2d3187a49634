import csv
import os

import openpyxl
import pytest

from unfounded.errors import InputError, StorageError
from unfounded.tables import read_table
from unfounded.tables.writers import open_writer

FORMULAS = ['=HYPERLINK("x")', "+1", "-2+3", "@SUM(A1)", "\t=1", " =1", "{=1+1}", "http://a.example", "007"]


def write(path, rows, /, **options):
    with open_writer(path, **options) as writer:
        for row in rows:
            writer.write(row)
    return path


@pytest.mark.parametrize("name", ["o.jsonl", "o.json", "o.csv", "o.tsv", "o.xlsx", "new/o.jsonl.gz", "o.csv.gz"])
def test_what_is_written_reads_back(tmp_path, name):
    rows = [{"id": "a", "text": '다리, "x"\n\u2028é'}, {"id": "b", "text": "<b>&amp;</b>"}]
    assert [row.values for row in read_table(write(tmp_path / name, rows))] == rows


def test_csv_text_never_starts_a_formula(tmp_path):
    path = write(tmp_path / "o.csv", [{"text": text, "number": -1} for text in FORMULAS])
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["text"] for row in rows] == [f"'{text}" for text in FORMULAS[:6]] + FORMULAS[6:]
    assert {row["number"] for row in rows} == {"-1"}


def test_excel_text_stays_text(tmp_path, caplog):
    texts = [*FORMULAS, "<r><broken</r>", "🙂" * 20_000]
    sheet = openpyxl.load_workbook(write(tmp_path / "o.xlsx", [{"text": text} for text in texts])).active
    cells = [row[0] for row in sheet.iter_rows(min_row=2)]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    assert [cell.value for cell in cells[:-1]] == [*FORMULAS, "<r><broken</r> "]
    assert cells[-1].value.endswith("too long for a cell]")
    assert "Cells cut to fit Excel: 1" in caplog.text


def test_a_name_of_the_user_is_no_formula_either(tmp_path):
    assert write(tmp_path / "o.csv", [{"=A1": 1}]).read_text(encoding="utf-8-sig") == "'=A1\n1\n"
    assert openpyxl.load_workbook(write(tmp_path / "o.xlsx", [{"=A1": 1}])).active["A1"].data_type == "s"


def test_a_workbook_is_laid_out_for_reading(tmp_path):
    rows = [{"id": 1, "response": "word " * 40, "claims": '[{"text": "a"}]'}] * 2
    sheet = openpyxl.load_workbook(write(tmp_path / "o.xlsx", rows)).active
    assert [int(sheet.column_dimensions[column].width) for column in "ABC"] == [10, 60, 18]
    assert [bool(cell.alignment.wrap_text) for cell in sheet[2]] == [False, True, False]
    assert (sheet.auto_filter.ref, sheet.freeze_panes) == ("A1:C3", "A2")


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_never_overwritten(tmp_path, link):
    (tmp_path / "in.jsonl").write_text("mine")
    link(tmp_path / "in.jsonl", tmp_path / "out.jsonl")
    with pytest.raises(InputError, match="also an input"):
        write(tmp_path / "out.jsonl", [{"a": 1}], inputs=[tmp_path / "in.jsonl"])
    assert (tmp_path / "in.jsonl").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "rows", "message"),
    [("o.parquet", 1, "End the name in"), ("", 1, "folder"), ("o.xlsx", 2**20, "sheet holds")],
)
def test_an_impossible_output_is_refused_at_once(tmp_path, name, rows, message):
    with pytest.raises(InputError, match=message):
        write(tmp_path / name, [], rows=rows)


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs /dev/full")
def test_a_full_disk_is_named():
    with pytest.raises(StorageError, match="disk is full"):
        write("/dev/full", [{"a": 1}])
