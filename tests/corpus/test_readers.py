import bz2
import gzip
import io
import zipfile

import pypdf
import pytest
from support.documents import (
    BRIDGE,
    CAFE,
    CANAL,
    ROWS,
    pdf,
    tarred,
    texts,
    write_folder,
    write_jsonl,
    write_parquet,
    zipped,
)

from unfounded.corpus import add_corpus, open_corpus
from unfounded.corpus.library import corpus_names
from unfounded.corpus.readers import files
from unfounded.errors import InputError

EXPECTED = {row["title"]: row["text"] for row in ROWS}
WRAPPED = [
    "The Forth Bridge was designed by John Fowler and Benjamin",
    "Baker. It opened in 1890, and was for many years the longest",
    "cantilever bridge in the world. Its three towers are painted a well-",
    "known shade of red.",
]
UNWRAPPED = " ".join(WRAPPED).replace("- ", "-")


@pytest.fixture
def read(tmp_path):
    return lambda contents: open_corpus(write_folder(tmp_path / "docs", contents))


def encrypted(content, password="secret"):
    writer, buffer = pypdf.PdfWriter(clone_from=io.BytesIO(content)), io.BytesIO()
    writer.encrypt(password, owner_password="owner")
    writer.write(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_markdown_loses_its_markup_however_it_was_saved(read, encoding, line_end):
    text = (
        '---\ntitle: "Café: a guide"\nlicense: MIT\ntags:\n  - food\n  - Paris\n---\n'
        "The **best** [café](https://example.org/a_b) ![photo](p.png)opened\nin 1901.<!-- check -->\n\n"
        "Prices\n------\n\n| Item | Euros |\n|---|---|\n| Tea | 3 |\n\n```sh\n# not a heading\n```\n\n* snake_case\n"
    )
    document = read({"a.md": text.replace("\n", line_end).encode(encoding)}).document(0)
    assert (document.title, document.licence, document.categories) == ("Café: a guide", "MIT", ("food", "Paris"))
    assert document.text == (
        "The best café opened in 1901.\n\n## Prices\n\nItem | Euros\nTea | 3\n\n"
        "```\n# not a heading\n```\n\n- snake_case"
    )


def test_a_title_is_the_first_heading_or_else_the_name_of_the_file(read):
    contents = {"a.md": f"# Forth Bridge\n{BRIDGE}", "Caledonian_Canal.md": CANAL, "c.TXT": f"Café Müller\n\n{CAFE}"}
    assert texts(read(contents)) == EXPECTED


@pytest.mark.parametrize("tag", ["<name>", "<title>", "<script>", "<template>"])
def test_a_tag_that_markdown_never_closes_is_a_word_and_hides_nothing(read, tag):
    text = f"Put {tag} first.\n\nOn the 2<sup>nd</sup>,<br>press <kbd>Tab</kbd>."
    assert texts(read({"a.md": text})) == {"a": f"Put {tag} first.\n\nOn the 2nd,\npress Tab."}


def test_html_keeps_the_content_only(read):
    page = """<!doctype html><html><head><title>Bridge - Site</title><style>p {}</style>
        <link rel="canonical" href="https://example.org/bridge"><script>if (a < b) x = "<p>no</p>"</script></head>
        <body><nav><ul><li>Home</ul></nav><div>Accept cookies</div><main><h1>Forth Bridge</h1>
        <p>It used 5.4&times;10<sup>4</sup> tonnes<sup class="reference">[1]</sup> of
        <b>steel</b>.<p hidden-not>Caf&eacute;.<div hidden><div>No</div>No</div><![if IE]>
        <h2>Spans<a class="headerlink">¶</a></h2><ul><li>North<li>South</ul>
        <p># 1 in Fife</main><footer>© Site</footer>"""
    document = read({"a.html": page}).document(0)
    assert (document.title, document.url) == ("Forth Bridge", "https://example.org/bridge")
    assert document.text == "It used 5.4×10^4 tonnes of steel.\n\nCafé.\n\n## Spans\n\n- North\n- South\n\n # 1 in Fife"


def test_html_is_read_as_a_browser_closes_its_tags(read):
    page = "<p hidden>Old price<p>Prices<table><tr><td>Menu<td>Home<td><table><tr><td>Tea<td><p>3</table></table>"
    assert texts(read({"a.html": page})) == {"a": "Prices\n\nMenu\nHome\n\nTea | 3"}


@pytest.mark.parametrize("encoding", ["koi8-r", "utf-8"])
def test_html_is_read_in_the_encoding_that_it_declares_unless_it_is_utf8(read, encoding):
    assert texts(read({"a.htm": '<meta charset="koi8-r"><title>Мост</title>Река'.encode(encoding)})) == {"Мост": "Река"}


def test_wrapped_text_is_joined_and_a_list_of_sentences_is_not(read):
    listed = "The bridge opened to trains in March 1890.\nThe canal opened to boats in October 1822."
    found = texts(read({"a.txt": "\n".join(["Forth Bridge", "=====", *WRAPPED]), "facts.txt": listed}))
    assert found == {"Forth Bridge": UNWRAPPED, "facts": listed}


def test_a_pdf_reads_across_pages_without_its_headers(read):
    bodies = [WRAPPED[:2], WRAPPED[2:], ["A second paragraph.", "A third."]]
    pages = [["Annual report", *body, f"Page {number}"] for number, body in enumerate(bodies, 1)]
    found = texts(read({"a.pdf": pdf(pages, "Forth Bridge"), "canal.pdf": pdf([[CANAL]], "Microsoft Word - c.doc")}))
    assert found == {"Forth Bridge": f"{UNWRAPPED}\nA second paragraph.\nA third.", "canal": CANAL}


@pytest.mark.parametrize("title", ["PowerPoint Presentation", "Microsoft Word - Draft", "Document1", "Slide 1"])
def test_a_title_that_a_program_made_up_gives_way_to_the_name_of_the_file(read, title):
    assert texts(read({"Canals.pdf": pdf([[CANAL]], title)})) == {"Canals": CANAL}


def test_a_pdf_that_opens_without_a_password_is_read(read):
    assert texts(read({"a.pdf": encrypted(pdf([[CANAL]]), password="")})) == {"a": CANAL}


def test_a_typeset_pdf_has_its_words_mended_and_its_numbered_headings_set_apart(read):
    lines = [
        "2.1 Upkeep . . . . . . . . . . . . . . . . . . . . . . . . . . . . 3",
        "The well-known railway bridge over the Forth is a steel canti-",
        "lever, and until 1917 it was by far the longest and most well-",
        "known of its kind. It was built to carry the trains of two rail-",
        "way companies.",
        "2.1 Upkeep",
        "It is painted.",
    ]
    assert texts(read({"a.pdf": pdf([lines])}))["a"] == (
        "The well-known railway bridge over the Forth is a steel cantilever, and until 1917 it was by far the longest "
        "and most well-known of its kind. It was built to carry the trains of two railway companies.\n\n"
        "2.1 Upkeep\n\nIt is painted."
    )


def test_dot_leaders_are_dropped_with_their_line_only_in_a_table_of_contents(read):
    prices = "Tea .......... 3\n500 .......... 4\nCoffee . . . . . . . . . $4.50\nWater.......... Free"
    corpus = read({"a.txt": f"Drinks .......... 2\n\nWelcome.\n\n1. DRINKS\n\n{prices}"})
    assert texts(corpus) == {"a": "Welcome.\n\n1. DRINKS\n\nTea: 3\n500: 4\nCoffee: $4.50\nWater: Free"}


def test_scanned_pages_are_reported_and_the_others_kept(read):
    corpus = read({"a.pdf": pdf([[CANAL], None, []])})
    assert texts(corpus) == {"a": CANAL}
    assert "1 of its 3 pages are pictures" in corpus.about.problems[0]


def test_every_kind_of_table_gives_the_same_corpus(tmp_path):
    lines = ["Title;Body", *(f"{row['title']};{row['text']}" for row in ROWS)]
    (tmp_path / "c.csv").write_bytes("\r\n".join(lines).encode("cp1252"))
    nested = [{"page_content": row["text"], "metadata": {"title": row["title"]}} for row in ROWS]
    tables = [
        tmp_path / "c.csv",
        write_parquet(tmp_path / "c.parquet", ROWS),
        write_jsonl(tmp_path / "c.jsonl", nested),
    ]
    assert [texts(open_corpus(table)) for table in tables] == [EXPECTED] * 3


def test_a_bad_row_is_named_and_the_others_kept(tmp_path):
    path = write_jsonl(tmp_path / "c.jsonl", [ROWS[0] | {"score": "high"}, {"title": "X"}, {"text": {"a": 1}}, ROWS[1]])
    path.write_text(path.read_text() + '{"title": "Cut", "te')
    corpus = open_corpus(path)
    assert list(texts(corpus)) == ["Forth Bridge", "Caledonian Canal"]
    assert [problem.split(", ")[1][:6] for problem in corpus.about.problems] == [f"line {n}" for n in (1, 2, 3, 5)]


def test_columns_can_be_named_and_a_missing_one_is_explained(tmp_path):
    rows = [{"subject": row["title"], "prose": row["text"], "views": len(row["text"])} for row in ROWS]
    path = write_jsonl(tmp_path / "c.jsonl", rows)
    with pytest.raises(InputError, match=r"Its columns are: subject, prose, views.*--text-column"):
        add_corpus(path)
    with pytest.raises(InputError, match="no column called 'veiws'"):
        add_corpus(path, text_column="prose", score_column="veiws")
    corpus = add_corpus(path, text_column="prose", title_column="subject", score_column="views")
    assert texts(corpus) == EXPECTED
    assert corpus.find("Caledonian Canal").difficulty == 6


def test_text_that_looks_the_same_is_the_same(read):
    text = "Café\n\n" + "\n".join(WRAPPED)
    odd = text.replace(" ", "\xa0").replace("é", "e\u0301").replace("Baker", "\x1b[1mBa\xadker\x1b[0m")
    assert texts(read({"a.txt": odd})) == {"Café": UNWRAPPED}


def test_odd_characters_are_stored(tmp_path):
    path = write_jsonl(tmp_path / "c.jsonl", [{"title": "A\0\n B", "text": "Cafe\u0301 \ud83d\0 ok", "url": "\ud83d"}])
    assert texts(open_corpus(path)) == {"A B": "Café \ufffd ok"}


@pytest.mark.parametrize(
    ("name", "pack"),
    [("a.zip", zipped), ("a.tar", tarred), ("a.tar.gz", lambda contents: gzip.compress(tarred(contents)))],
)
def test_an_archive_is_read_as_a_folder_and_writes_nowhere(tmp_path, name, pack):
    contents = {"in/Forth Bridge.md": BRIDGE, str(tmp_path / "Caledonian Canal.txt"): CANAL, "__MACOSX/x.md": "Junk."}
    (tmp_path / name).write_bytes(pack(contents))
    assert texts(open_corpus(tmp_path / name)) == {"Forth Bridge": BRIDGE, "Caledonian Canal": CANAL}
    assert not (tmp_path / "Caledonian Canal.txt").exists()


def test_a_damaged_file_in_an_archive_does_not_cost_the_others(tmp_path):
    with zipfile.ZipFile(tmp_path / "docs.zip", "w") as packed:
        packed.writestr("a.md", BRIDGE)
        packed.writestr("b.md", CANAL)
    (tmp_path / "docs.zip").write_bytes((tmp_path / "docs.zip").read_bytes().replace(b"Forth", b"Firth"))
    corpus = open_corpus(tmp_path / "docs.zip")
    assert texts(corpus) == {"b": CANAL}
    assert "docs.zip/a.md is cut off or damaged" in corpus.about.problems[0]


MANY_ROWS = "".join(f'{{"title": "T{number}", "text": "Number {number**5}."}}\n' for number in range(3000)).encode()
TWO_FILES = {"a.md": "Words. " * 200, "b.md": "More. " * 200}
FAULTS = {
    "cut.jsonl.gz": (gzip.compress(MANY_ROWS)[:-500], "cut off or damaged"),
    "flipped.jsonl.gz": (gzip.compress(MANY_ROWS)[:-8] + bytes(8), "cut off or damaged"),
    "cut.jsonl.bz2": (bz2.compress(MANY_ROWS)[:-500], "cut off or damaged"),
    "cut.zip": (zipped(TWO_FILES)[:-30], "cut off or damaged"),
    "cut.tar": (tarred(TWO_FILES)[:2700], "cut off or damaged"),
    "cut-between-files.tar": (tarred(TWO_FILES)[:2048], "cut off or damaged"),
    "cut.parquet": (b"PAR1" + bytes(100), "Parquet"),
    "cut.pdf": (pdf([[CANAL]])[:200], "cut off or damaged"),
    "scan.pdf": (pdf([None]), "no text.*OCR"),
    "locked.pdf": (encrypted(pdf([[CANAL]])), "password"),
    "binary.txt": (bytes(range(256)) * 8, "not a text file"),
    "endless.jsonl.gz": (gzip.compress(b"\n" * 3_000_000), "expands to more than 200 times"),
    "endless.zip": (zipped({"a.txt": b" " * 3_000_000}), "expands to more than 200 times"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_bad_file_is_refused_alone_and_left_out_among_others(tmp_path, monkeypatch, name):
    monkeypatch.setattr(files, "ALWAYS_ALLOWED", 1_000_000)
    content, message = FAULTS[name]
    folder = write_folder(tmp_path / "docs", {name: content, "good.md": BRIDGE})
    with pytest.raises(InputError, match=message) as raised:
        add_corpus(folder / name)
    assert name in str(raised.value)
    assert corpus_names() == []
    corpus = add_corpus(folder)
    assert (texts(corpus), corpus.about.problems) == ({"good": BRIDGE}, [str(raised.value)])
