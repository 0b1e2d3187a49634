"""Small documents in each format that a corpus reads."""

import io
import json
import struct
import tarfile
import zipfile
from xml.sax.saxutils import escape, quoteattr

import duckdb

BRIDGE = "The Forth Bridge opened near Edinburgh in 1890. It carries two railway tracks."
CANAL = "The Caledonian Canal joins Inverness to Corpach. Thomas Telford built its 29 locks."
CAFE = "Café Müller is a dance piece by Pina Bausch. It was first staged in 1978."
ROWS = [
    {"title": "Forth Bridge", "text": BRIDGE},
    {"title": "Caledonian Canal", "text": CANAL},
    {"title": "Café Müller", "text": CAFE},
]


def zipped(contents):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def open_document(**sheets):
    """A cell is a text, or a text and its attributes. A text of None is covered by a merged cell."""

    def cell(text, attributes='office:value-type="string"'):
        if text is None:
            return "<table:covered-table-cell/>"
        return f"<table:table-cell {attributes}><text:p>{escape(text)}</text:p></table:table-cell>"

    def row(cells):
        if isinstance(cells, int):
            return f'<table:table-row table:number-rows-repeated="{cells}"><table:table-cell/></table:table-row>'
        written = (cell(*each) if isinstance(each, tuple) else cell(each) for each in cells)
        return f"<table:table-row>{''.join(written)}</table:table-row>"

    tables = (
        f'<table:table table:name="{name}">{"".join(map(row, rows))}</table:table>' for name, rows in sheets.items()
    )
    names = (f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text"))
    body = f"<office:body><office:spreadsheet>{''.join(tables)}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content {' '.join(names)}>{body}</office:document-content>",
        }
    )


def binary_workbook(*rows):
    """An .xlsb of one sheet. A cell is a text, a number, or a number and its built-in format: 9 is 0%, 17 mmm-yy."""

    def record(kind, body=b""):
        assert len(body) < 128
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    def cell(column, value, style=0):
        place = struct.pack("<II", column, style)
        return record(6, place + text(value)) if isinstance(value, str) else record(5, place + struct.pack("<d", value))

    sheet = record(129) + record(148, struct.pack("<4I", 0, len(rows) - 1, 0, len(rows[0]) - 1)) + record(145)
    for number, row in enumerate(rows):
        sheet += record(0, struct.pack("<I13x", number))
        sheet += b"".join(cell(at, *(each if isinstance(each, tuple) else [each])) for at, each in enumerate(row))
    styles = b"".join(record(47, struct.pack("<HH12x", 0, number)) for number in range(18))
    listed = record(156, struct.pack("<II", 0, 1) + text("rId1") + text("Data"))
    link = '<Relationship Id="rId1" Target="worksheets/sheet1.bin"/>'
    return zipped(
        {
            "xl/workbook.bin": record(131) + record(143) + listed + record(144) + record(157) + record(132),
            "xl/_rels/workbook.bin.rels": f"<Relationships>{link}</Relationships>",
            "xl/styles.bin": record(617, struct.pack("<I", 18)) + styles + record(618),
            "xl/worksheets/sheet1.bin": sheet + record(146) + record(130),
        }
    )


def tarred(contents, mode="w"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in contents.items():
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def write_parquet(path, rows):
    source = write_jsonl(path.with_suffix(".source"), rows)
    with duckdb.connect() as database:
        database.read_json(str(source), format="newline_delimited").write_parquet(str(path))
    source.unlink()
    return path


def write_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def texts(corpus):
    return {document.title: document.text for document in map(corpus.document, corpus.document_ids())}


def pdf(pages, title=""):
    """A page is a list of lines, or None for a scan: one picture and no text."""
    resources = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>"
    picture = "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8 /Length 1"
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 595 842] >>",
        f"<< /Title ({title}) >>",
        f"<< {picture} >>\nstream\nx\nendstream",
    ]
    for lines in pages:
        used = "/XObject << /Scan 4 0 R >>" if lines is None else resources
        shown = "".join(f"({line}) Tj T* " for line in lines or [])
        drawing = "/Scan Do" if lines is None else f"BT /F 11 Tf 14 TL 50 800 Td {shown}ET"
        objects.append(f"<< /Type /Page /Parent 2 0 R /Resources << {used} >> /Contents {len(objects) + 2} 0 R >>")
        objects.append(f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream")
    body, offsets = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R /Info 3 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n0000000000 65535 f \n{offsets}{trailer}".encode("latin-1")


def dump_page(title, *revisions, namespace=0, redirect=None):
    target = f"<redirect title={quoteattr(redirect)} />" if redirect else ""
    history = "".join(
        f"<revision><id>{700 + number}</id><contributor><id>5</id></contributor><model>wikitext</model>"
        f'<text xml:space="preserve">{escape(text)}</text></revision>'
        for number, text in enumerate(revisions)
    )
    return f"<page><title>{escape(title)}</title><ns>{namespace}</ns><id>1</id>{target}{history}</page>\n"


def dump(*pages):
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/" version="0.10" xml:lang="en">\n<siteinfo>'
        '<base>https://en.wikipedia.org/wiki/Main_Page</base><namespaces><namespace key="0" />'
        '<namespace key="1">Talk</namespace><namespace key="6">파일</namespace><namespace key="14">분류</namespace>'
        f"</namespaces></siteinfo>\n{''.join(pages)}</mediawiki>\n"
    ).encode()
