"""Any table, however it is saved, reads back the same."""

import csv
import gzip
import io
import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.errors import InputError
from unfounded.tables import BadRow, TableRow, read_table
from unfounded.tables.writers import open_writer

ENGLISH, KOREAN = ["id", "Source", "response"], ["번호", "문맥", "답변"]
EXPECT = [*ENGLISH, *KOREAN]
EVERYDAY_HANGUL = bytes(byte for lead in range(0xB0, 0xC9) for last in range(0xA1, 0xFF) for byte in (lead, last))

AWKWARD_TEXT = st.text("a ") | st.text("ab ,;|\"'\\\t\r\n#{}[]é다가🙂\u2028\u1103\u1161")
KOREAN_TEXT = st.lists(st.text(EVERYDAY_HANGUL.decode("cp949"), min_size=1, max_size=6), min_size=1).map(" ".join)
# A code page is told by its language's statistics, which take a sentence to show.
SENTENCES = ["다리는 1932년에 개통되었다.", "박물관은 월요일에 문을 닫습니다.", "환불은 7일 안에 가능한가요?"]
KOREAN_PROSE = st.lists(st.sampled_from(SENTENCES), min_size=1).map(" ".join)
UNICODE = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
LINE_ENDS = st.sampled_from(["\n", "\r\n", "\r"])
PACKINGS = st.sampled_from([bytes, gzip.compress])


@st.composite
def tables(draw, texts=AWKWARD_TEXT, headers=(ENGLISH, KOREAN)):
    """Rows with an id that has leading zeros, and their columns in any order."""
    names = draw(st.sampled_from(headers))
    order = draw(st.permutations(range(3)))
    pairs = draw(st.lists(st.tuples(texts, texts), min_size=1, max_size=6))
    return [{names[at]: (f"{number:03}", *pair)[at] for at in order} for number, pair in enumerate(pairs)]


@st.composite
def as_csv(draw, rows):
    separator, end = draw(st.sampled_from(",;\t|")), draw(LINE_ENDS)
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))

    def line(cells):
        text = io.StringIO()
        csv.writer(text, delimiter=separator, quoting=quoting).writerow(cells)
        return text.getvalue().removesuffix("\r\n")

    above = draw(st.sampled_from([[], [f"sep={separator}"], ["Answers of May", ""], [line(["Source", "", ""])]]))
    gaps = st.sampled_from([[], [""], [separator * 2]])
    body = [each for row in rows for each in (*draw(gaps), line(row.values()))]
    return end.join([*above, line(rows[0]), *body, *draw(gaps)])


@st.composite
def as_json(draw, rows):
    options = {"ensure_ascii": draw(st.booleans()), "indent": draw(st.sampled_from([None, 0, 2]))}
    forms = [
        "\n".join(json.dumps(row, **options) for row in rows),
        json.dumps(rows, **options),
        json.dumps({"data": rows}, **options),
        json.dumps({name: [row[name] for row in rows] for name in rows[0]}, **options),
    ]
    return draw(st.sampled_from(forms)).replace("\n", draw(LINE_ENDS))


@pytest.fixture(scope="module")
def read_back(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "rows"

    def read_back(content):
        path.write_bytes(content)
        return [row.values if isinstance(row, TableRow) else row.line for row in read_table(path, expect=EXPECT)]

    return read_back


@pytest.mark.parametrize("saved", [as_csv, as_json])
@given(tables(), UNICODE, PACKINGS, st.data())
def test_any_table_in_any_dialect_of_unicode(read_back, saved, rows, encoding, pack, data):
    assert read_back(pack(data.draw(saved(rows)).encode(encoding))) == rows


@pytest.mark.parametrize(
    ("encoding", "texts"), [("cp949", KOREAN_PROSE), ("utf-16-le", KOREAN_TEXT), ("utf-16-be", KOREAN_TEXT)]
)
@given(st.data())
def test_any_korean_table_with_no_mark_of_its_encoding(read_back, encoding, texts, data):
    rows = data.draw(tables(texts))
    assert read_back(data.draw(as_csv(rows)).encode(encoding)) == rows


@given(tables(KOREAN_TEXT, [KOREAN]))
def test_decomposed_headers_are_found(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "decomposed.json"
    path.write_text(unicodedata.normalize("NFD", json.dumps(rows, ensure_ascii=False)), encoding="utf-8")
    assert [row.get("답변") for row in read_table(path)] == [unicodedata.normalize("NFD", row["답변"]) for row in rows]


@given(st.lists(st.fixed_dictionaries({"source": st.text(), "response": st.text()}), min_size=2), st.integers(0, 2))
def test_any_text_survives_json(tmp_path_factory, rows, indent):
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_text(json.dumps(rows, indent=indent or None, ensure_ascii=False), encoding="utf-8")
    assert [row.values for row in read_table(path)] == rows


@pytest.mark.parametrize("cut_at", range(30))
def test_json_that_is_read_in_pieces_may_be_cut_anywhere(read_back, cut_at):
    rows = [{"id": "x" * (2**16 - 13 - cut_at)}, {"id": 'a\\"},{', "n": [1]}, {"id": "b"}]
    assert read_back(json.dumps(rows).encode()) == rows


@given(tables(), tables(), st.data())
def test_a_line_that_is_cut_off_spoils_only_itself(read_back, before, after, data):
    whole = json.dumps(after[0])
    broken = whole[: data.draw(st.integers(1, len(whole) - 1))]
    lines = [*map(json.dumps, before), broken, *map(json.dumps, after)]
    assert read_back("\n".join(lines).encode()) == [*before, len(before) + 1, *after]


@pytest.mark.parametrize("suffix", [".jsonl", ".json", ".csv", ".tsv", ".xlsx"])
@given(tables(AWKWARD_TEXT.map("a{}".format)))
def test_any_table_that_we_write(tmp_path_factory, suffix, rows):
    path = tmp_path_factory.getbasetemp() / f"written{suffix}"
    with open_writer(path) as writer:
        for row in rows:
            writer.write(row)
    assert [row.values for row in read_table(path, expect=EXPECT)] == rows


@given(st.text('{}[]",:\\\n a1') | st.binary(), st.sampled_from(["f.json", "f.csv"]))
def test_no_content_crashes_the_reader(tmp_path_factory, content, name):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    try:
        assert all(isinstance(row, TableRow | BadRow) and row.line >= 1 for row in read_table(path))
    except InputError as error:
        assert name in str(error)
