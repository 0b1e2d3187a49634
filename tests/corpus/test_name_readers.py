import gzip
import io
import json
import zipfile

import openpyxl
import pytest
from support.documents import tarred, zipped

from unfounded.corpus.names import checklists, read_registry
from unfounded.errors import InputError

CATS = {"animal": {"felidae": ["Felis catus", "Panthera leo"]}}
PLAIN_CATS = {"animal": {"": ["Felis catus", "Panthera leo"]}}


def itis_row(tsn, name, parent, rank, usage="valid", kingdom=5):
    cells = [""] * 26
    words = name.split()
    cells[0], cells[10], cells[17], cells[20], cells[21], cells[25] = tsn, usage, parent, kingdom, rank, name
    cells[2 : 2 + 2 * len(words) : 2] = words
    return "|".join(map(str, cells))


ITIS = "\n".join(
    [
        itis_row(4, "Panthera leo", 2, 220),
        itis_row(1, "Felidae", 0, 140),
        itis_row(2, "Panthera", 1, 180),
        itis_row(3, "Felis", 1, 180),
        itis_row(5, "Felis catus", 3, 220),
        itis_row(6, "Felis leo", 0, 220, usage="invalid"),
        itis_row(7, "Felis mülleri minor", 3, 230),
        itis_row(8, "Amanita muscaria", 0, 220, usage="accepted", kingdom=4),
    ]
).encode("latin-1")

META = """<?xml version="1.0"?>
<archive xmlns="http://rs.tdwg.org/dwc/text/">
  <core encoding="UTF-8" fieldsTerminatedBy="," fieldsEnclosedBy='"' ignoreHeaderLines="1">
    <files><location>taxa.csv</location></files>
    <id index="0"/>
    <field index="1" term="http://rs.tdwg.org/dwc/terms/parentNameUsageID"/>
    <field index="2" term="http://rs.tdwg.org/dwc/terms/scientificName"/>
    <field index="3" term="http://rs.tdwg.org/dwc/terms/taxonRank"/>
    <field index="4" term="http://rs.tdwg.org/dwc/terms/taxonomicStatus"/>
    <field default="Animalia" term="http://rs.tdwg.org/dwc/terms/kingdom"/>
  </core>
</archive>"""
TAXA = """id,parent,name,rank,status
4,2,"Panthera (Leo) leo (Linnaeus, 1758)",Species,accepted
1,1,"Felidae Fischer, 1817",Family,accepted
2,1,"Panthera Oken, 1816",Genus,accepted
5,1,Felis catus de Blainville,Species,accepted
6,,Felis leo Linnaeus,Species,homotypic synonym
"""
OPEN_FDA = json.dumps(
    {
        "meta": {"results": {"total": 2}},
        "results": [
            {"brand_name": "Advil (Coated) 200mg", "active_ingredients": [{"name": "IBUPROFEN", "strength": "200 mg"}]},
            {"generic_name": "Codeine, Guaifenesin", "openfda": {"brand_name": ["Tussa Forte®"]}},
        ],
    }
)


def workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, prefix=""):
        path = tmp_path / "registry"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_registry([f"{prefix}{path}"])

    return read


@pytest.mark.parametrize(
    "content", [ITIS, gzip.compress(ITIS), tarred({"itis0101/taxonomic_units": ITIS}, "w:gz")], ids=range(3)
)
def test_itis(read, content):
    registry = read(content)
    assert registry.pools == CATS
    assert all(name in registry for name in ("Felis leo", "Felis mulleri", "Amanita muscaria"))


def test_a_darwin_core_archive_zipped_or_unpacked(read, tmp_path):
    files = {"cats/meta.xml": META, "cats/taxa.csv": TAXA, "__MACOSX/cats/._meta.xml": "\0"}
    zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(tmp_path)
    unpacked = [read_registry([str(tmp_path / path)]) for path in ("cats", "cats/meta.xml")]
    for registry in (read(zipped(files)), *unpacked):
        assert registry.pools == CATS
        assert "felis  LEO" in registry


def test_gbifs_backbone_table(read):
    def row(status, name):
        return "\t".join(["1", "2", "\\N", "f", status, "SPECIES", *["{}"] * 4, "6", "", "", "", "77", *[""] * 4, name])

    registry = read(f"{row('ACCEPTED', 'Zea mays')}\n{row('SYNONYM', 'Zea alba')}\n")
    assert registry.pools == {"plant": {"77": ["Zea mays"]}}
    assert "Zea alba" in registry


@pytest.mark.parametrize("content", [OPEN_FDA, zipped({"drug-ndc-0001-of-0001.json": OPEN_FDA})], ids=range(2))
def test_open_fda(read, content):
    registry = read(content)
    assert registry.pools == {"medicine": {"": ["advil", "ibuprofen", "tussa forte"]}}
    assert all(name in registry for name in ("Codeine", "Guaifenesin", "Tussa"))


@pytest.mark.parametrize(
    "content",
    [
        "Panthera leo\nFelis catus",
        "\ufeffPanthera leo\r\n\r\n  Felis\u00a0catus  \r\n",
        "Panthera leo\nFelis catus\n".encode("utf-16"),
        gzip.compress(b"Panthera leo\rFelis catus\r"),
        "# my cats\nList of big cats\n1. *Panthera leo*\n- Felis_catus\nFelidae\nFelis sp.\n",
        '"Panthera leo (Linnaeus, 1758)"\nFELIS CATUS\nPanthera leo persica\n',
        "Panthera Leo\nFelis Catus\n",
        "Scientific name\nPanthera leo\nFelis catus\n",
        "count;species\n1,5;Panthera leo\n2;Felis catus\n",
        "genus,species\nPanthera,leo\nFelis,catus\n",
        '{"name": "Panthera leo"}\n{"name": "Felis catus"}\n',
        '["Panthera leo", "Felis catus"]',
        workbook([["Name"], ["Panthera leo"], ["Felis catus"]]),
    ],
    ids=range(13),
)
def test_a_list_reads_the_same_however_it_was_saved(read, content):
    assert read(content, "animal:").pools == PLAIN_CATS


def test_a_table_may_name_its_own_domains(read):
    registry = read(
        "name,kingdom,family\nPanthera leo,Animalia,Felidae\nFelis catus,animal,FELIDAE\nAspirin,medicine,\n"
    )
    assert registry.pools == {**CATS, "medicine": {"": ["aspirin"]}}


@pytest.mark.parametrize(
    ("content", "prefix", "message"),
    [
        ("Panthera leo", "", "Say what it holds"),
        ("Panthera leo", "fungus:", "DOMAIN:PATH"),
        ("", "plant:", "holds no plant names"),
        ("taxon_label,count\nZea mays,1\n", "plant:", "several columns"),
        ('{"label": "Zea mays"}', "plant:", "no column of names, only label"),
        ("name,count\nZea mays,1\nZea alba,2,3\nZea nigra,4\n", "plant:", "line 3"),
        (ITIS + b"\n9|cut", "", "line 9"),
        (tarred({"taxonomic_units": ITIS * 50}, "w:gz")[:-200], "", "cut off or damaged"),
        (zipped({"meta.xml": META, "taxa.csv": TAXA})[:-30], "", "cut off or damaged"),
        (zipped({"meta.xml": META}), "", "names taxa.csv, which is not there"),
        (zipped({"meta.xml": META[:200]}), "", "not valid XML"),
        (zipped({"meta.xml": META.replace('index="2"', 'index="two"'), "taxa.csv": TAXA}), "", "does not fit"),
        (zipped({"meta.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a/>'}), "", "defines entities"),
        (zipped({"readme.txt": "Zea mays"}), "", "holds no meta.xml"),
        (zipped({"taxonomic_units": "0" * (checklists.LONGEST_LINE + 1)}), "", "line of over"),
        (OPEN_FDA[:-5], "", "not valid JSON"),
    ],
    ids=range(16),
)
def test_a_registry_that_cannot_be_used_is_explained(read, content, prefix, message):
    with pytest.raises(InputError, match=message):
        read(content, prefix)


def test_a_missing_registry_is_explained(tmp_path):
    with pytest.raises(InputError, match="no file or folder called"):
        read_registry([f"plant:{tmp_path / 'absent.txt'}"])


def test_italics_and_odd_spellings_in_a_table_lose_no_name(read):
    table = "name,kingdom\n<i>Panthera leo</i>&nbsp;,Animalia.\n*Felis catus*,\uff21nimalia\n"
    assert read(table).pools == {"animal": {"": ["Felis catus", "Panthera leo"]}}
