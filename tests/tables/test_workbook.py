import datetime
import io

import openpyxl
import pytest
import xlsxwriter
from support.documents import open_document

from unfounded.errors import InputError
from unfounded.tables import TableRow, read_table


def workbook(merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def test_a_workbook_has_its_table_found(read):
    table = [[], [None, "Report"], [None, "ID", "Response"], [None, 1, 1988], [], [None, 2, datetime.date(1988, 5, 1)]]
    assert read(workbook(Notes=[["Read", "me", "first"]], Empty=[], Data=table)) == [
        TableRow(4, {"ID": 1, "Response": 1988}),
        TableRow(6, {"ID": 2, "Response": datetime.date(1988, 5, 1)}),
    ]


@pytest.mark.parametrize("other", ["id", "unknown"])
def test_two_tables_in_a_workbook_need_a_choice(read, other):
    content = workbook(May=[[other, "response"], ["a", "x"]], June=[[other, "response"], ["b", "y"]])
    with pytest.raises(InputError, match=r"May, June.*--sheet"):
        read(content)
    assert read(content, sheet="June") == [TableRow(2, {other: "b", "response": "y"})]


def test_a_stray_far_cell_is_refused_before_the_sheet_is_loaded(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD100000"] = "id", "stray"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="stray cells"):
        list(read_table(tmp_path / "far.xlsx"))


def test_a_cell_merged_over_rows_belongs_to_each(read, caplog):
    table = [["Report"], ["id", "source", "response"], [1, "shared", "a"], [2, None, "b"], [], [3, None, "c"]]
    rows = read(workbook(["B1:D1", "C3:C5"], Data=[[None, *row] for row in table]))
    assert [list(row.values.values()) for row in rows] == [[1, "shared", "a"], [2, "shared", "b"], [3, "", "c"]]
    assert "merged over several rows" in caplog.text


def test_merged_cells_of_an_open_document_read_as_in_excel(read):
    def merged(text, rows=1, columns=1):
        return (
            text,
            f'office:value-type="string" table:number-rows-spanned="{rows}" table:number-columns-spanned="{columns}"',
        )

    table = [["id", "response", "source", None], ["1", "a", "shared", "x"], ["2", "b", None, "y"], ["3", "c", "z", "z"]]
    excel = read(workbook(["C3:D3", "C4:C5"], Data=[[], [], *table]))
    table[0][2], table[1][2] = merged("source", columns=2), merged("shared", rows=2)
    assert read(open_document(Notes=[[merged("Read me", rows=9)]], Data=[2, *table])) == excel
    assert excel[1].values == {"id": "2", "response": "b", "source": "shared", "source ": "y"}


def test_a_merged_title_is_no_header(read, caplog):
    rows = read(workbook(["A1:B1"], Data=[["Report"], ["name", "text"], ["a", "b"]]))
    assert (rows, caplog.text) == ([TableRow(3, {"name": "a", "text": "b"})], "")


def test_a_header_merged_over_columns_names_each(cases, tmp_path):
    (tmp_path / "a.xlsx").write_bytes(
        workbook(["B1:D1"], Data=[["response", "contexts"], ["r", "one", "two", "three"]])
    )
    assert cases(tmp_path / "a.xlsx")[0].row.passages == ("one", "two", "three")


def test_the_second_line_of_a_header_is_no_row(cases, tmp_path):
    table = [["id", "response", "contexts"], [None, None, "first", "second"], [1, "r", "one", "two"]]
    (tmp_path / "a.xlsx").write_bytes(workbook(["A1:A2", "B1:B2", "C1:D1"], Data=table))
    assert [(case.id, case.row.passages) for case in cases(tmp_path / "a.xlsx")] == [(1, ("one", "two"))]


def test_a_label_merged_down_the_side_of_a_table_hides_no_row(cases, tmp_path):
    table = [["May", "response", "source"], [None, "a", "x"], [None, "b", "y"]]
    (tmp_path / "a.xlsx").write_bytes(workbook(["A1:A3"], Data=table))
    assert [case.row.response for case in cases(tmp_path / "a.xlsx")] == ["a", "b"]


@pytest.mark.parametrize("cell", ["=A2", "#N/A"])
def test_a_cell_with_no_value_gets_no_verdict_and_is_pointed_out_once(cases, tmp_path, caplog, cell):
    table = [["response", "source", "note"], ["a", "b", cell], ["c", cell], [cell, "d"]]
    (tmp_path / "a.xlsx").write_bytes(workbook(Data=table))
    fine, no_source, no_response = cases(tmp_path / "a.xlsx")
    assert fine.row.passages == ("b",)
    assert no_source.failure.message.startswith("Line 3: The source's cell has an error")
    assert no_response.failure.message.startswith("Line 4: The response's cell has an error")
    assert caplog.text.count("never calculated: 3, such as C2") == 1


def test_one_of_several_passages_with_no_value_is_not_dropped_in_silence(cases, tmp_path):
    (tmp_path / "a.xlsx").write_bytes(workbook(Data=[["response", "Context 1", "Context 2"], ["a", "b", "#REF!"]]))
    assert "The source's cell has an error" in cases(tmp_path / "a.xlsx")[0].failure.message


def test_a_calculated_formula_is_its_value_and_a_chart_is_no_sheet(tmp_path, caplog):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Data!$A$2:$A$2"})
        book.add_chartsheet().set_chart(chart)
        sheet = book.add_worksheet("Data")
        sheet.write_row("A1", ["id", "response"])
        sheet.write_formula("A2", "=1+6", None, 7)
        sheet.write_formula("B2", '="a"&"b"', None, "ab")
    assert (list(read_table(tmp_path / "a.xlsx")), caplog.text) == ([TableRow(2, {"id": 7, "response": "ab"})], "")
