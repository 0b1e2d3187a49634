"""A number means what its user sees."""

import datetime
from functools import partial
from pathlib import Path

import openpyxl
import pytest
from support import toy_benchmarks
from support.documents import binary_workbook, open_document

from unfounded import bench
from unfounded.errors import InputError
from unfounded.tables import as_bool, as_number, as_text
from unfounded.tables.cells import as_plain
from unfounded.tables.layouts import GRADING, BadCase, checking

DOUBT = "holds 1.300, where the mark may be for thousands or decimals"
ACCOUNTING = '_($* #,##0.00_);_($* \\(#,##0.00\\);_($* "-"??_);_(@_)'


@pytest.fixture
def formatted(tmp_path):
    """A workbook of one row. Each cell is a value and its format."""

    def formatted(**cells):
        book = openpyxl.Workbook()
        book.active.append(list(cells))
        for column, (value, code) in enumerate(cells.values(), 1):
            book.active.cell(2, column, value).number_format = code
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return formatted


@pytest.mark.parametrize(
    ("value", "code", "seen"),
    [
        (0.19, "0%", "19%"),
        (0.1934, "0.0%", "19.3%"),
        (19, '0"%"', "19%"),
        (1300.5, ACCOUNTING, "$1,300.50"),
        (0, ACCOUNTING, "0"),
        (-1234, "#,##0;[Red](#,##0)", "-1,234"),
        (501, "00000", "00501"),
        (2_500_000, '0.0,,"M"', "2.5M"),
        (123456, "0.00E+00", "123456"),
        (datetime.time(14, 30), "h:mm AM/PM", "2:30 PM"),
        (datetime.timedelta(hours=36), "[h]:mm", "36:00"),
        (datetime.date(1988, 5, 1), "mmm yy", "May 1988"),
        (datetime.datetime(1988, 5, 1, 9), "m/d/yy", "1988-05-01"),
        ("19", "0%", "19"),
    ],
)
def test_a_gold_cell_is_what_excel_shows(cases, formatted, value, code, seen):
    path = formatted(question=("How much?", "@"), response=("So much.", "@"), gold=(value, code))
    assert cases(path, GRADING)[0].gold == [seen]


def test_a_formatted_cell_is_still_a_number_where_one_is_needed(read, formatted):
    path = formatted(id=(7, "000"), source=(0.1934, "0%"), response=(1, "0.00"), cost=(1300.256, "#,##0"))
    cells = list(read(path.read_bytes())[0].values.values())
    assert list(map(as_number, cells)) == [7, 0.1934, 1, 1300.256]
    assert list(map(as_plain, cells)) == ["007", "19%", 1, 1300.256]
    assert as_bool(cells[2])


def test_a_joined_workbook_keeps_its_formats(cases, formatted):
    gold = formatted(id=(7, "000"), gold=(0.19, "0%"))
    (case,) = cases([{"id": "007", "question": "Rate?", "response": "19%"}], GRADING, join=gold)
    assert (case.id, case.gold) == ("007", ["19%"])


def test_a_benchmark_takes_no_gold_or_reply_whose_format_cannot_be_read(monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)
    for name, gold in (("text.xlsb", "19%"), ("figure.xlsb", (0.19, 9))):
        Path(name).write_bytes(binary_workbook(["id", "prompt", "gold", "response"], [1, "Rate?", gold, gold]))
    run = partial(bench, only="sums", quiet=True)

    assert run(items="text.xlsb", responses="text.xlsb")["sums"].judged == 1
    assert "as .xlsx" in run(items="text.xlsb", responses="figure.xlsb").results()[0].error.message
    with pytest.raises(InputError, match=r"gold is stored as 0\.19.* as \.xlsx"):
        run(items="figure.xlsb", responses="text.xlsb")


def test_the_old_format_of_excel_shows_its_cells_too(read):
    (row,) = read(Path(__file__).with_name("formats.xls").read_bytes())
    assert list(map(as_text, row.values.values())) == ["007", "19%", "2:30 PM"]


@pytest.mark.parametrize(
    ("text", "kind", "value", "seen"),
    [
        ("19%", "percentage", 0.19, "19%"),
        ("19,5\xa0%", "percentage", 0.195, "19.5 %"),
        ("1.300", "float", 1300, "1,300"),
        ("1.300", "float", 1.3, "1.300"),
        ("1\u202f300,50 €", "currency", 1300.5, "1,300.50 €"),
        ("2.5M", "float", 2_500_000, "2.5M"),
    ],
)
def test_an_open_document_shows_its_cells_in_any_countrys_marks(read, text, kind, value, seen):
    cell = (text, f'office:value-type="{kind}" office:value="{value}" table:number-columns-repeated="2"')
    (row,) = read(open_document(Data=[["id", "source", "response"], 3, ["a", cell]]))
    assert (row.line, as_text(row.values["response"]), as_number(row.values["source"])) == (5, seen, value)


@pytest.mark.parametrize(
    ("separator", "column", "meant"),
    [
        (";", ["4,5", "1.300", "1,300", "1.300,25 €"], ["4.5", "1,300", "1.300", "1,300.25 €"]),
        (",", ["1.300 staff", *["Paris"] * 2000, "4,5 km"], ["1,300 staff", *["Paris"] * 2000, "4.5 km"]),
        (";", ["4.5", "1.300", "1,300"], ["4.5", "1.300", "1,300"]),
        (",", ["3.142", "1,300", "2,4-D", "1.5.2020"], ["3.142", "1,300", "2,4-D", "1.5.2020"]),
        (",", ["1,3", "1,300", *["4.5"] * 10], ["1,3", "1,300", *["4.5"] * 10]),
        (",", ["4,5", "4.5", "1.300"], ["4.5", "4.5", None]),
        (";", ["12", "1.300"], ["12", None]),
    ],
)
def test_a_gold_figure_has_the_decimal_mark_of_its_column(typed, separator, column, meant):
    lines = (separator.join(["Q?", "R", f'"{gold}"']) for gold in column)
    found = typed(separator.join(["question", "response", "gold"]), *lines, task=GRADING)
    assert [None if isinstance(case, BadCase) else case.gold[0] for case in found] == meant
    assert all(DOUBT in case.failure.message for case in found if isinstance(case, BadCase))


def test_decimal_commas_in_another_column_put_a_figure_in_doubt(typed):
    (case,) = typed("question\tresponse\tgold\tseconds", "Q?\tR\t1.300\t0,25", task=GRADING)
    assert DOUBT in case.failure.message


def test_a_response_may_spell_a_figure_as_the_gold_does_and_stays_as_written(typed):
    found = typed("question;gold;response", "Q?;4,5;4,5", "Q?;1.300;1.300", "Q?;1.300;1.3", task=GRADING)
    assert [(case.response, case.gold) for case in found] == [
        ("4,5", ["4.5", "4,5"]),
        ("1.300", ["1,300", "1.300"]),
        ("1.3", ["1,300"]),
    ]


def test_a_score_has_the_decimal_mark_of_its_column(typed):
    lines = ["response;source;human_score", "a;b;1.300", "a;b;4,5", "a;b;2,500", "a;b;19,5%"]
    assert [case.labels.human_score for case in typed(*lines, task=checking(with_labels=True))] == [
        1300,
        4.5,
        2.5,
        0.195,
    ]


@pytest.mark.parametrize(
    ("cell", "gold"),
    [
        ("1.988E+03", "1988"),
        ("4,50E-01", "0.45"),
        ("6.02E+23", "6.02E+23"),
        ("1\xa0300", "1300"),
        ("555 123", "555 123"),
    ],
)
def test_a_gold_number_that_a_spreadsheet_exported_is_the_number(typed, cell, gold):
    assert typed("question;response;gold", f"Q?;R;{cell}", task=GRADING)[0].gold == [gold]


def test_a_row_of_units_under_the_header_gets_no_verdict(typed):
    units, silent = typed("id,question,response,gold", ",,,(km)", "a,,,4", task=GRADING)
    assert units.failure.message.startswith("Line 2: The row has no id, question, response or source")
    assert silent.gold == ["4"]
