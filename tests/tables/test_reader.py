import bz2
import csv
import gzip
import io
import json
import lzma
import os
import threading
import tracemalloc
from datetime import UTC, datetime

import duckdb
import pytest

from unfounded.errors import InputError
from unfounded.tables import BadRow, limits, read_table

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


SAME_ROWS = {
    "json lines": JSON_LINES,
    "blank lines and crlf": "\r\n" + JSON_LINES.replace("\n", "\r\n \r\n"),
    "fenced": f"```json\n{JSON_LINES}```\n",
    "joined files": "".join("\ufeff" + line for line in JSON_LINES.splitlines(keepends=True)),
    "array": json.dumps(ROWS),
    "indented array": "// export\n" + json.dumps(ROWS, indent=2),
    "trailing commas": json.dumps(ROWS).replace('"}', '",}').replace("}]", "},]"),
    "as Python prints it": "\n".join(map(repr, ROWS)),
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
    "totals": delimited() + "Total:,,\n평균,1.5,\n",
    "markdown rule": delimited("|").replace("response", "response\r\n:---|---|---:"),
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


@pytest.mark.parametrize("joint", [" ,", ", ", " ;", " | "])
def test_spaces_in_a_header_do_not_become_its_separator(read, joint):
    cells = ["m0", "It shut.", "It shut then."]
    text = f"{joint.join(COLUMNS)} \n" + f"{joint.strip().join(cells)}\n" * 3

    assert [list(row.values.values()) for row in read(text)] == [cells] * 3


def test_the_header_is_found_without_a_hint(read):
    assert [row.values for row in read("Report\n\n" + delimited(";"), expect=())] == ROWS


@pytest.mark.parametrize("expect", [(), ["response"]])
def test_row_numbers_with_no_name_do_not_hide_the_header(read, expect):
    assert [row.values for row in read(",response\n0,a\n1,b\n", expect=expect)] == [
        {"unnamed column 1": "0", "response": "a"},
        {"unnamed column 1": "1", "response": "b"},
    ]


def test_a_column_with_no_name_is_not_glued_to_its_neighbour(read):
    assert "a,note" not in str(read("source,\na,note\nb,note\nc,note\n"))


@pytest.mark.parametrize("rows", ["Total,,\nb,x,y", "Total,,An oil company", "Total,1,2"])
def test_a_row_that_only_begins_like_a_total_is_kept(read, rows):
    assert read(f"id,source,response\na,x,y\n{rows}")[1].values["id"] == "Total"


def test_a_row_that_is_left_out_as_totals_is_pointed_out_once(typed, caplog):
    assert [case.row.response for case in typed("response,source", "a,b", "Average,")] == ["a"]
    assert caplog.text.count("line 3: the row 'Average' is taken for totals") == 1


def test_a_column_is_found_whatever_its_case(read):
    (row,) = read("Actual Output ,Other\nyes,\n")
    assert (row.get("missing", "other", "actual_output"), row.get("other")) == ("yes", None)


def kinds(rows):
    return [(row.line, "bad" if isinstance(row, BadRow) else row.values["id"]) for row in rows]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{"id": "a", "x\n\n{"id": "b"}\n[1]\n{"id": "c"}', [(1, "bad"), (3, "b"), (4, "bad"), (5, "c")]),
        ('[\n{"id": "a"},\n"text",\n7,\n{"id": "c"}\n]', [(2, "a"), (3, "bad"), (4, "bad"), (5, "c")]),
        ('{"id": "C:\\data"}\n{"id": "b"} x\n{"id": "c"}', [(1, "bad"), (2, "bad"), (3, "c")]),
        pytest.param(
            f'{{"id": "a", "x": "{"x" * 200_000}"}}\n{{"id\n{{"id": "c"}}', [(1, "a"), (2, "bad"), (3, "c")], id="long"
        ),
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


def test_an_array_that_is_not_json_is_refused_at_its_fault(read):
    with pytest.raises(InputError, match="line 4: The row is not valid JSON: Expecting value, at 'oops"):
        read('[\n{"id": "a"},\n{\n"id": oops},\n{"id": "c"}\n]')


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
        (b"<html><table><tr><td>id</td></tr></table></html>", "HTML or XML inside"),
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


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet_keeps_lists_and_records(read, tmp_path, pack):
    query = "SELECT ['a', 'b'] AS contexts, {'n': 1} AS meta, TIMESTAMPTZ '2024-01-02 00:00:00+00' AS at"
    duckdb.sql(query).write_parquet(str(tmp_path / "made.parquet"))
    (row,) = read(pack((tmp_path / "made.parquet").read_bytes()), name="run[1]*.parquet")
    assert (row.values["contexts"], row.values["meta"], row.values["at"]) == (
        ["a", "b"],
        {"n": 1},
        datetime(2024, 1, 2, tzinfo=UTC),
    )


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
