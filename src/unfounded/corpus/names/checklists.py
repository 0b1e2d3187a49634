"""The published registries: ITIS, Darwin Core archives, GBIF's backbone table and openFDA."""

import codecs
import csv
import io
import json
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any
from xml.etree import ElementTree

from unfounded.corpus.names.parsing import Taxon, medicine_name
from unfounded.corpus.names.registry import RealName
from unfounded.corpus.readers.archives import Member
from unfounded.errors import InputError

ITIS_TABLE, ITIS_ENCODING, ITIS_COLUMNS = "taxonomic_units", "latin-1", 22
GBIF_COLUMNS = 20
DARWIN_CORE_TERMS = {
    "name": "scientificName",
    "id": "taxonID",
    "parent": "parentNameUsageID",
    "rank": "taxonRank",
    "status": "taxonomicStatus",
    "kingdom": "kingdom",
    "family": "family",
}
LARGEST_DESCRIPTOR = LONGEST_LINE = 1_000_000
LARGEST_JSON = 2**30  # held in memory; openFDA's directory of products is a few hundred megabytes

_ITIS_KINGDOMS = {"1": "bacteria", "3": "plantae", "5": "animalia"}
_ITIS_RANKS = {"140": "family", "220": "species"}
_GBIF_KINGDOMS = {"1": "animalia", "3": "bacteria", "6": "plantae"}


def member_lines(member: Member, encoding: str) -> Iterator[str]:
    with member.open() as content, io.TextIOWrapper(content, encoding, "replace") as stream:
        for line in iter(lambda: stream.readline(LONGEST_LINE + 1), ""):
            if len(line) > LONGEST_LINE:
                raise InputError(f"{member.path} has a line of over {LONGEST_LINE:,} characters. It is no registry.")
            yield line.removeprefix("\ufeff")


def itis_taxa(lines: Iterable[str], name: str) -> Iterator[Taxon]:
    for cells in _rows(lines, "|", ITIS_COLUMNS, name):
        yield Taxon(
            name=" ".join(filter(None, cells[2:7:2])),
            id=cells[0],
            parent=cells[17],
            rank=_ITIS_RANKS.get(cells[21], "other"),
            status=cells[10],
            kingdom=_ITIS_KINGDOMS.get(cells[20], "other"),
        )


def gbif_taxa(lines: Iterable[str], name: str) -> Iterator[Taxon]:
    """The rows of `simple.txt`, the backbone as one table without a header."""
    for cells in _rows(lines, "\t", GBIF_COLUMNS, name):
        kingdom = _GBIF_KINGDOMS.get(cells[10], "other")
        family = cells[14].removeprefix("\\N")
        yield Taxon(name=cells[19], rank=cells[5], status=cells[4], kingdom=kingdom, family=family)


def _rows(lines: Iterable[str], separator: str, width: int, name: str) -> Iterator[list[str]]:
    for number, line in enumerate(lines, 1):
        cells = line.rstrip("\n").split(separator)
        if len(cells) >= width:
            yield cells
        elif line.strip():
            raise InputError(
                f"{name}, line {number}: {len(cells)} fields, where at least {width} are expected. Download it again."
            )


def darwin_core_taxa(descriptor: Member, members: Sequence[Member]) -> Iterator[Taxon]:
    """The rows of an archive's core table, laid out as its `meta.xml` says."""
    core = _core_of(descriptor)
    fields = {field.get("term", "").rpartition("/")[2].casefold(): field for field in core.findall("{*}field")}
    if (row_id := core.find("{*}id")) is not None:
        fields.setdefault("taxonid", row_id)
    if "scientificname" not in fields:
        raise InputError(f"{descriptor.path} describes no scientificName column. Give a checklist of taxa.")

    by_path = {str(member.path): member for member in members}
    try:
        columns = {
            name: (int(field.get("index", -1)), field.get("default", ""))
            for name, term in DARWIN_CORE_TERMS.items()
            if (field := fields.get(term.casefold())) is not None
        }
        encoding = codecs.lookup(core.get("encoding") or "utf-8").name
        separator = core.get("fieldsTerminatedBy", ",").replace("\\t", "\t")
        quote = core.get("fieldsEnclosedBy", '"') or None
        for location in core.findall("{*}files/{*}location"):
            path = posixpath.normpath(descriptor.path.parent / (location.text or "").strip())
            if path not in by_path:
                raise InputError(f"{descriptor.path} names {location.text}, which is not there. Download it again.")
            lines = member_lines(by_path[path], encoding)
            rows = (
                csv.reader(lines, delimiter=separator, quotechar=quote)
                if quote
                else (line.rstrip("\n").split(separator) for line in lines)
            )
            for cells in islice(rows, int(core.get("ignoreHeaderLines") or 0), None):
                yield Taxon(**{name: _cell(cells, index) or default for name, (index, default) in columns.items()})
    except (ValueError, LookupError, TypeError, csv.Error) as error:
        raise InputError(f"{descriptor.path} does not fit its table: {error}. Download the archive again.") from error


def _cell(cells: Sequence[str], index: int) -> str:
    return cells[index].strip().removeprefix("\\N") if 0 <= index < len(cells) else ""


def _core_of(descriptor: Member) -> ElementTree.Element:
    with descriptor.open() as file:
        content = file.read(LARGEST_DESCRIPTOR + 1)
    if len(content) > LARGEST_DESCRIPTOR or b"<!ENTITY" in content.replace(b"\0", b""):
        raise InputError(f"{descriptor.path} is over 1 MB or defines entities, which no archive needs. It is not read.")
    try:
        core = ElementTree.fromstring(content.removeprefix(codecs.BOM_UTF8).lstrip()).find("{*}core")
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"{descriptor.path} is not valid XML: {error}. Download the archive again.") from error
    if core is None:
        raise InputError(f"{descriptor.path} has no <core> table. Give a Darwin Core archive.")
    return core


def open_fda_names(content: IO[bytes], name: str) -> Iterator[RealName]:
    """Brand, generic and ingredient names, wherever in the file they stand: openFDA's sets nest them differently."""
    written: set[str] = set()

    def collect(record: dict[str, Any]) -> object:
        for key in ("brand_name", "generic_name", "substance_name", "active_ingredients"):
            values = record.get(key)
            written.update(each for each in (values if isinstance(values, list) else [values]) if isinstance(each, str))
        return record.get("name")  # an ingredient becomes its name; all else is dropped, which saves gigabytes

    data = content.read(LARGEST_JSON + 1)
    if len(data) > LARGEST_JSON:
        raise InputError(f"{name} is larger than the limit of {LARGEST_JSON >> 30} GB. Give openFDA's NDC directory.")
    try:
        json.loads(data, object_hook=collect)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid JSON: {error}. Download it again.") from error
    for each in written:
        yield from medicine_name(each)
