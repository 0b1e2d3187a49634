import bz2
import csv
import datetime
import gzip
import io
import json
import lzma
import os
import threading
import tracemalloc

import duckdb
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.errors import InputError
from unfounded.tables import BadRow, TableRow, as_list, as_number, limits, read_table

EXPECT = ["id", "source", "response"]
ROWS = [
    {"id": "a", "source": 'It’s "old"; built in 1932, in stone.', "response": "Line one\nline two, café"},
    {"id": "b", "source": "x | y\tz", "response": "=1+1"},
]
COLUMNS = {name: [row[name] for row in ROWS] for name in ROWS[0]}
JSON_LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def delimited(separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows([list(COLUMNS), *(row.values() for row in ROWS)])
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, name="rows", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_table(path, **{"expect": EXPECT} | options))

    return read


SAME_ROWS = {
    "json lines": JSON_LINES,
    "blank lines and crlf": "\r\n" + JSON_LINES.replace("\n", "\r\n \r\n"),
    "fenced": f"```json\n{JSON_LINES}```\n",
    "joined files": "".join("\ufeff" + line for line in JSON_LINES.splitlines(keepends=True)),
    "array": json.dumps(ROWS),
    "indented array": "// export\n" + json.dumps(ROWS, indent=2),
    "trailing commas": json.dumps(ROWS).replace('"}', '",}').replace("}]", "},]"),
    "indented objects": "\n".join(json.dumps(row, indent=1) for row in ROWS),
    "wrapped": json.dumps({"version": 2, "testCases": ROWS}, indent=1),
    "wrapped, a row a line": '{"data": [\n' + ",\n".join(map(json.dumps, ROWS)) + "\n]}",
    "lists by column": json.dumps(COLUMNS),
    "pandas columns": json.dumps({name: dict(enumerate(cells)) for name, cells in COLUMNS.items()}),
    "pandas index": json.dumps(dict(enumerate(ROWS))),
    "pandas split": json.dumps({"columns": list(COLUMNS), "data": [list(row.values()) for row in ROWS]}),
    **{f"separator {separator!r}": delimited(separator) for separator in ",;\t|^"},
    "old mac": delimited(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "stated separator": "sep=;\n" + delimited(";"),
    "titles": "# exported today\nSource, of sorts\n,,\n" + delimited() + ",,\n,,\n",
    "header again": delimited() + "id,source,response\n",
    "padded": delimited(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "utf-16": delimited("\t").encode("utf-16"),
    "windows": delimited(";").encode("cp1252"),
    "gzip": gzip.compress(JSON_LINES.encode("utf-8-sig")),
    "bzip2": bz2.compress(delimited().encode()),
    "xz": lzma.compress(json.dumps(ROWS).encode()),
}


@pytest.mark.parametrize("form", SAME_ROWS)
def test_every_form_gives_the_same_rows(read, form):
    assert [row.values for row in read(SAME_ROWS[form])] == ROWS


def test_the_header_is_found_without_a_hint(read):
    assert [row.values for row in read("Report\n\n" + delimited(";"), expect=())] == ROWS


def test_a_column_is_found_whatever_its_case(read):
    (row,) = read("Actual Output ,Other\nyes,\n")
    assert (row.get("missing", "other", "actual_output"), row.get("other")) == ("yes", None)


@given(st.lists(st.fixed_dictionaries({"source": st.text(), "response": st.text()}), min_size=2), st.integers(0, 2))
def test_any_text_survives_json(tmp_path_factory, rows, indent):
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_text(json.dumps(rows, indent=indent or None, ensure_ascii=False), encoding="utf-8")
    assert [row.values for row in read_table(path)] == rows


@given(st.lists(st.text('ab ,;"\t\r\n#{é'), min_size=1), st.sampled_from(",;\t"))
def test_any_text_survives_csv(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([["response", "id"], *([text, "7"] for text in texts)])
    assert [row.values["response"] for row in read_table(path, expect=EXPECT)] == texts


@given(st.text('{}[]",:\\\n a1') | st.binary(), st.sampled_from(["f.json", "f.csv"]))
def test_no_content_crashes_the_reader(tmp_path_factory, content, name):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    try:
        assert all(isinstance(row, TableRow | BadRow) and row.line >= 1 for row in read_table(path))
    except InputError as error:
        assert name in str(error)


def kinds(rows):
    return [(row.line, "bad" if isinstance(row, BadRow) else row.values["id"]) for row in rows]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{"id": "a", "x\n\n{"id": "b"}\n[1]\n{"id": "c"}', [(1, "bad"), (3, "b"), (4, "bad"), (5, "c")]),
        ('[\n{"id": "a"},\n{"id": oops},\n7,\n{"id": "c"}\n]', [(2, "a"), (3, "bad"), (4, "bad"), (5, "c")]),
        ('[{"id": "a"},\n{"id": "b"},\n', [(1, "a"), (2, "b"), (3, "bad")]),
        ('[{"id": "a"},\n{"id": "b', [(1, "a"), (2, "bad")]),
        ('id,source\na,"two\nlines"\nb,one,more\nc,x', [(2, "a"), (4, "bad"), (5, "c")]),
        ('id,source\na,"never closed\nb,x\nc,"y"\n', [(2, "bad"), (3, "b"), (4, "c")]),
        ('id\tsource\na\t"Hi," he said\nb\tx\n', [(2, "a"), (3, "b")]),
        ('{"id": "é“”"}\n'.encode() + b'{"id": "\xff"}\n{"id": "c"}', [(1, "é“”"), (2, "bad"), (3, "c")]),
    ],
)
def test_a_bad_row_has_its_line_and_the_rest_go_on(read, content, expected):
    assert kinds(read(content)) == expected


@pytest.mark.parametrize("depth", [limits.NESTING + 1, 200_000])
def test_deep_nesting_is_refused(read, depth):
    deep, fine = read(f'{{"id": {"[" * depth}{"]" * depth}}}\n{{"id": "b"}}')
    assert "limit of 64 levels" in deep.message
    assert fine.values == {"id": "b"}


@pytest.mark.parametrize("form", ['{"id": "%s"}', '[{"id": "%s"}]', "id,source\n1,%s"])
def test_a_row_past_the_limit_is_refused(read, monkeypatch, form):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 1000)
    with pytest.raises(InputError, match="longer than the limit"):
        read(form % ("x" * 2000))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(JSON_LINES.encode() * 50)[:-20], "cut off or damaged"),
        (b"PAR1 and no more", "as Parquet"),
        (b"PK\x03\x04 and no more", "as a workbook"),
        (b"%PDF-1.7", "is a PDF"),
        (bytes(range(256)) * 8, "not a text file"),
    ],
)
def test_a_file_that_is_no_table_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path, message in ((tmp_path / "gone.csv", "no file called"), (tmp_path, "is a folder")):
        with pytest.raises(InputError, match=message):
            list(read_table(path))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def test_a_workbook_has_its_table_found(read):
    table = [[], [None, "Report"], [None, "ID", "Response"], [None, 1, 1988], [], [None, 2, datetime.date(1988, 5, 1)]]
    assert read(workbook(Notes=[["Read", "me", "first"]], Empty=[], Data=table)) == [
        TableRow(4, {"ID": 1, "Response": 1988}),
        TableRow(6, {"ID": 2, "Response": datetime.date(1988, 5, 1)}),
    ]


def test_two_tables_in_a_workbook_need_a_choice(read):
    content = workbook(May=[["id", "response"], ["a", "x"]], June=[["id", "response"], ["b", "y"]])
    with pytest.raises(InputError, match=r"May, June.*--sheet"):
        read(content)
    assert kinds(read(content, sheet="June")) == [(2, "b")]


def test_a_stray_far_cell_is_refused_before_the_sheet_is_loaded(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD100000"] = "id", "stray"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="stray cells"):
        list(read_table(tmp_path / "far.xlsx"))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet_keeps_lists_and_records(read, tmp_path, pack):
    query = "SELECT ['a', 'b'] AS contexts, {'n': 1} AS meta, TIMESTAMPTZ '2024-01-02 00:00:00+00' AS at"
    duckdb.sql(query).write_parquet(str(tmp_path / "made.parquet"))
    (row,) = read(pack((tmp_path / "made.parquet").read_bytes()), name="run[1]*.parquet")
    assert (row.values["contexts"], row.values["meta"], row.values["at"][:7]) == (["a", "b"], {"n": 1}, "2024-01")


def test_a_pipe_is_read(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[gzip.compress(delimited().encode())]).start()
    assert [row.values for row in read_table(tmp_path / "pipe")] == ROWS


@pytest.mark.parametrize("form", ["lines", "array", "csv"])
def test_more_rows_take_no_more_memory(tmp_path, form):
    def peak(count):
        row = json.dumps({"id": 1, "source": "word " * 1000})
        text = {"lines": f"{row}\n" * count, "array": f"[{','.join([row] * count)}]"}
        (tmp_path / "rows").write_text(text.get(form, "id,source\n" + f"1,{'word ' * 1000}\n" * count))
        tracemalloc.start()
        try:
            assert sum(1 for _ in read_table(tmp_path / "rows")) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(5000) < 1.5 * peak(1000)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ('["a", "b"]', ["a", "b"]),
        ("['a', \"it's\", 'two\\nlines']", ["a", "it's", "two\nlines"]),
        ("['a' 'b'\n 'c']", ["a", "b", "c"]),
        ("[{'text': 'a', 'score': None}]", [{"text": "a", "score": None}]),
        ("[1] A cited line [2]", ["[1] A cited line [2]"]),
        ("['a', __import__('os')]", ["['a', __import__('os')]"]),
        ("[]", []),
        ("", []),
    ],
)
def test_a_list_in_a_cell(cell, expected):
    assert as_list(cell) == expected


def test_a_decimal_comma_is_read_unless_it_is_ambiguous():
    assert (as_number("0,125"), as_number(" 4,5"), as_number("1e-1")) == (0.125, 4.5, 0.1)
    with pytest.raises(ValueError, match="thousands or decimals"):
        as_number("1,234")
