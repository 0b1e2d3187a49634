"""A user's own list: one name a line, or a table with a column of names."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from unfounded.corpus.names.checklists import DARWIN_CORE_TERMS
from unfounded.corpus.names.parsing import Taxon
from unfounded.errors import InputError
from unfounded.tables import BadRow, TableRow, column_key, read_lines, read_table, read_text

MEDICINE_COLUMNS = ("brand_name", "generic_name", "drug_name", "drug", "medicine")
NAME_COLUMNS = (
    "scientificName",
    "canonicalName",
    "latin_name",
    "binomial",
    "species",
    "name",
    "names",
    *MEDICINE_COLUMNS,
)
_OTHER_COLUMNS = {field: [term, field] for field, term in DARWIN_CORE_TERMS.items() if field != "name"}
_OTHER_COLUMNS["kingdom"] += ["domain"]
_EXPECTED = (*NAME_COLUMNS, *(column for columns in _OTHER_COLUMNS.values() for column in columns))
_HEADER_SEARCH_LINES = 50
_BULLET = re.compile(r"(?:[-*•+]|\d{1,7}[.)])\s+")


def has_header(path: Path) -> bool:
    keys = set(map(column_key, NAME_COLUMNS))
    lines = islice(read_lines(path), _HEADER_SEARCH_LINES)
    cells = (cell for line in lines if not line.startswith("#") for cell in re.split("[,;|\t]", line[:10_000]))
    return any(column_key(cell) in keys for cell in cells)


def listed_taxa(path: Path) -> Iterator[Taxon]:
    for line in read_lines(path):
        text = line.strip()
        if not text.startswith(("#", "```")):
            bullet = _BULLET.match(text)
            name = text[bullet.end() if bullet else 0 :].partition("\t")[0].strip(" \"'“”‘’*_,;")
            yield Taxon(name.capitalize() if name.istitle() and name.count(" ") == 1 else name)


def array_taxa(path: Path) -> Iterator[Taxon]:
    try:
        names = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}. Mend it, or give one name a line.") from error
    return (Taxon(name) for name in names if isinstance(name, str))


def table_taxa(path: Path) -> Iterator[Taxon]:
    is_checked = False
    for row in read_table(path, expect=_EXPECTED):
        if isinstance(row, BadRow):
            # A real name that is passed over could be asked about as a made-up one.
            raise InputError(f"{path}, line {row.line}: {row.message}")
        if not is_checked and set(map(column_key, row.values)).isdisjoint(map(column_key, NAME_COLUMNS)):
            found = ", ".join(list(row.values)[:8])
            raise InputError(f"{path} has no column of names, only {found}. Call it name or scientificName.")
        is_checked = True
        yield from _row_taxa(row)


def _row_taxa(row: TableRow) -> Iterator[Taxon]:
    medicines = [name for column in MEDICINE_COLUMNS if isinstance(name := row.get(column), str)]
    yield from (Taxon(name, kingdom="medicine") for name in medicines)
    if not medicines and isinstance(name := row.get(*NAME_COLUMNS), str):
        genus = row.get("genus")
        if isinstance(genus, str) and len(name.split()) == 1 and name.strip().islower():
            name = f"{genus} {name}"
        yield Taxon(name, **{field: str(row.get(*columns) or "").strip() for field, columns in _OTHER_COLUMNS.items()})
