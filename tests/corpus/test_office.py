"""Word and PowerPoint files, with XML in the shapes that those programs write."""

import gzip

import pytest
from support.documents import BRIDGE, texts, write_folder, zipped

from unfounded.corpus import open_corpus
from unfounded.corpus.readers import files, office
from unfounded.errors import InputError

PREFIXES = {
    "w": "wordprocessingml/2006/main",
    "m": "officeDocument/2006/math",
    "mc": "markup-compatibility/2006",
    "a": "drawingml/2006/main",
    "p": "presentationml/2006/main",
    "r": "officeDocument/2006/relationships",
}
# A German Word translates the ids of styles, and not their names.
STYLES = """
    <w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>
    <w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
    <w:style w:styleId="Kapitel"><w:name w:val="Kapitel"/><w:basedOn w:val="berschrift1"/></w:style>
    <w:style w:styleId="Verzeichnis1"><w:name w:val="toc 1"/></w:style>
    <w:style w:styleId="Punkt"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>
"""


def xml(root, content, attributes=""):
    names = " ".join(f'xmlns:{prefix}="http://schemas.openxmlformats.org/{path}"' for prefix, path in PREFIXES.items())
    return f'<?xml version="1.0" encoding="UTF-8"?><{root} {names} {attributes}>{content}</{root}>'


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, style=""):
    tabs = '<w:tabs><w:tab w:val="left"/></w:tabs>'
    runs = content if content.startswith("<") else run(content)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{tabs}</w:pPr>{runs}</w:p>'


def docx(*blocks, footnotes=""):
    return zipped(
        {
            "word/document.xml": xml("w:document", f"<w:body>{''.join(blocks)}</w:body>"),
            "word/styles.xml": xml("w:styles", STYLES),
            "word/footnotes.xml": xml("w:footnotes", f"<w:footnote>{footnotes}</w:footnote>"),
        }
    )


def shape(kind, *lines):
    text = "".join(f"<a:p><a:r><a:rPr baseline='0'/><a:t>{line}</a:t></a:r></a:p>" for line in lines)
    return f'<p:sp><p:nvSpPr><p:nvPr><p:ph type="{kind}"/></p:nvPr></p:nvSpPr><p:txBody>{text}</p:txBody></p:sp>'


def pptx(slides, order):
    listed = "".join(f'<p:sldId id="{255 + number}" r:id="rId{number}"/>' for number in order)
    links = "".join(f'<Relationship Id="rId{number}" Target="slides/slide{number}.xml"/>' for number in order)
    return zipped(
        {
            "ppt/presentation.xml": xml("p:presentation", f"<p:sldIdLst>{listed}</p:sldIdLst>"),
            "ppt/_rels/presentation.xml.rels": xml("Relationships", links),
            **{f"ppt/slides/slide{number}.xml": slide for number, slide in enumerate(slides, 1)},
        }
    )


@pytest.fixture
def read(tmp_path):
    return lambda contents: texts(open_corpus(write_folder(tmp_path / "docs", contents)))


def test_a_word_file_keeps_its_headings_lists_tables_and_footnotes(read):
    rows = (("Years", "Days"), ("", ""), ("5", "30"))
    table = "".join(f"<w:tr>{''.join(f'<w:tc>{paragraph(cell)}</w:tc>' for cell in row)}</w:tr>" for row in rows)
    document = docx(
        paragraph("Leave &amp; pay", "Titel"),
        paragraph("Holidays 2", "Verzeichnis1"),
        paragraph("Holidays", "Kapitel"),
        paragraph(run("Staff get 2") + run("5 days if &lt;b&gt; is set.")),
        paragraph(""),
        paragraph("Ask first", "Punkt"),
        paragraph("Then book", "Punkt"),
        f"<w:tbl>{table}</w:tbl>",
        footnotes=paragraph("Since 2019."),
    )
    assert read({"a.docx": document}) == {
        "Leave & pay": "## Holidays\n\nStaff get 25 days if <b> is set.\n\n- Ask first\n- Then book\n\n"
        "Years | Days\n5 | 30\n\nSince 2019."
    }


RAISED = '<w:vertAlign w:val="superscript"/>'
BOX = f"<w:txbxContent>{paragraph('Aside.')}</w:txbxContent>"


@pytest.mark.parametrize(
    ("middle", "text"),
    [
        (f"<w:del><w:r><w:delText>20</w:delText></w:r></w:del><w:ins>{run('25')}</w:ins>", "It is 25."),
        (f"<w:moveFrom>{run('20')}</w:moveFrom><w:moveTo>{run('25')}</w:moveTo>", "It is 25."),
        (run("not ", "<w:vanish/>") + run("25", '<w:vanish w:val="0"/>'), "It is 25."),
        (f"<w:r><w:instrText>REF x</w:instrText></w:r><w:hyperlink>{run('25')}</w:hyperlink>", "It is 25."),
        (run("10") + run("6", RAISED) + run(" on the 2") + run("nd", RAISED), "It is 10^6 on the 2nd."),
        ("<w:r><w:t>A</w:t><w:noBreakHyphen/><w:t>1</w:t><w:tab/><w:t>2</w:t></w:r>", "It is A-1 2."),
        ("<m:oMath><m:f><m:r><m:t>1</m:t></m:r><m:r><m:t>2</m:t></m:r></m:f></m:oMath>", "It is 1 2."),
        (f"<w:r><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></w:r>{run('25')}", "It is 25.\n\nAside."),
    ],
    ids=["changed", "moved", "hidden", "field", "raised", "characters", "formula", "text box"],
)
def test_a_sentence_reads_as_word_shows_it(read, middle, text):
    assert read({"a.docx": docx(paragraph(run("It is ") + middle + run(".")))}) == {"a": text}


def test_a_heading_is_the_title_only_if_it_has_no_equal(read):
    first, second = (paragraph(heading, "berschrift1") + paragraph("Words.") for heading in ("Scope", "Terms"))
    assert read({"a.docx": docx(first), "Staff_handbook.DOCX": docx(first, second)}) == {
        "Scope": "Words.",
        "Staff handbook": "## Scope\n\nWords.\n\n## Terms\n\nWords.",
    }


def test_slides_are_read_in_the_order_that_they_are_shown(read):
    slides = [
        xml("p:sld", shape("title", "Costs", "in 2024") + shape("body", "Steel rose.", "Paint fell.")),
        xml("p:sld", shape("ctrTitle", "Forth Bridge") + shape("subTitle", "A review") + shape("sldNum", "1")),
        xml("p:sld", shape("body", "A draft."), 'show="0"'),
    ]
    assert read({"a.pptx": pptx(slides, [2, 3, 1])}) == {
        "Forth Bridge": "A review\n\n## Costs in 2024\n\nSteel rose.\n\nPaint fell."
    }


def test_a_word_file_is_read_inside_an_archive(read):
    assert read({"all.zip": zipped({"a.docx": docx(paragraph(BRIDGE))})}) == {"a": BRIDGE}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xd0\xcf\x11\xe0" + bytes(600), "has a password, or is in an old format"),
        (docx(paragraph(BRIDGE))[:-40], "cut off or damaged"),
        (b"Only its name says Word.", "not a zip file"),
        (zipped({"readme.txt": BRIDGE}), "it has no word/document.xml"),
        (zipped({"word/document.xml": "<w:document"}), "cut off or damaged"),
        (docx(paragraph("<w:r><w:drawing/></w:r>")), "has no text"),
        (zipped({"word/document.xml": '<!DOCTYPE p [<!ENTITY a "Words.">]><p><t>&a;</t></p>'}), "has a DOCTYPE"),
        (docx("<w:sdt>" * 5000 + "</w:sdt>" * 5000), "nested too deeply"),
    ],
    ids=["password", "cut", "text", "other zip", "bad XML", "only a picture", "entities", "nesting"],
)
def test_a_word_file_that_cannot_be_read_is_explained(read, content, message):
    with pytest.raises(InputError, match=rf"a\.docx .*{message}"):
        read({"a.docx": content})


def test_a_slide_counts_towards_the_limit_each_time_that_it_is_shown(read, monkeypatch):
    monkeypatch.setattr(office, "_MOST_XML_BYTES", 20_000)
    slides = [xml("p:sld", shape("body", BRIDGE))]
    assert read({"a.pptx": pptx(slides, [1])}) == {"a": BRIDGE}
    with pytest.raises(InputError, match=r"a\.pptx holds more than the limit of 20,000 bytes"):
        read({"a.pptx": pptx(slides, [1] * 50)})


@pytest.mark.parametrize("name", ["a.docx.gz", "a.pdf.gz"])
def test_a_compressed_document_is_not_unpacked_without_end(read, monkeypatch, name):
    monkeypatch.setattr(files, "ALWAYS_ALLOWED", 100_000)
    with pytest.raises(InputError, match="expands to more than 200 times"):
        read({name: gzip.compress(bytes(1_000_000))})
