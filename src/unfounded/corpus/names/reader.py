"""Opening the registry that a user names. The content tells the format."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path, PurePosixPath

from unfounded import progress
from unfounded.corpus.names import checklists, lists
from unfounded.corpus.names.parsing import DOMAIN_NAMES, names_of_taxa
from unfounded.corpus.names.registry import DOMAINS, Domain, NameRegistry, RealName
from unfounded.corpus.readers.archives import Member, is_archive, members_of
from unfounded.corpus.readers.files import File
from unfounded.errors import InputError
from unfounded.paths import user_path
from unfounded.tables import read_lines

MOST_NAMES = 30_000_000  # GBIF's backbone has under ten million
_NAMES_A_STEP = 1_000

_ITIS_ROW = re.compile(rf"\d+(?:\|[^|\n]*){{{checklists.ITIS_COLUMNS - 1}}}")
_GBIF_ROW = re.compile(r"\d+\t[^\t]*\t[^\t]*\t[tf]\t[A-Z_]+\t[A-Z_]+\t")
_OPEN_FDA_START = re.compile(r'\s*\{\s*"(?:meta|results)"\s*:')
_ARRAY_OF_TEXTS = re.compile(r'\s*\[\s*"')
# A workbook, Parquet, a PDF, or JSON records.
_TABLE_START = re.compile(r"PK\x03\x04|PAR1|%PDF-|\x11\x1a|\s*(?:\{|\[\s*[{\[])")


def read_registry(sources: Sequence[str]) -> NameRegistry:
    """One registry from several sources. Each is a path, or `DOMAIN:PATH` where the file does not name its domain."""
    return NameRegistry(name for source in sources for name in _checked_names(source))


def _checked_names(source: str) -> Iterator[RealName]:
    if not source.strip():
        raise InputError("The setting registry is empty. Give it a path, or leave it out.")
    prefix, _, rest = source.partition(":")
    domain = DOMAIN_NAMES.get(prefix.strip().casefold()) if rest else None
    path = user_path(rest.strip() if domain else source)
    if rest and domain is None and len(prefix) > 1 and not path.exists():
        raise InputError(
            f"Cannot use the registry {source}. Give PATH or DOMAIN:PATH, with one of {', '.join(DOMAINS)}."
        )

    can_mix = False
    with progress.task(f"Reading the names in {path}") as advance:
        for count, name in enumerate(_names(path, domain), 1):
            if count > MOST_NAMES:
                raise InputError(f"{path} holds more than the limit of {MOST_NAMES:,} names. Give a part of it.")
            if count % _NAMES_A_STEP == 0:
                advance(_NAMES_A_STEP)
            can_mix = can_mix or name.domain is not None
            yield name
    if can_mix:
        return
    if domain is None:
        raise InputError(
            f"{path} has no names that it marks as animals, plants, bacteria or medicines. "
            f"Say what it holds, as in registry=plant:{path}. The domains are {', '.join(DOMAINS)}."
        )
    example = "Ibuprofen" if domain == "medicine" else "Panthera leo"
    raise InputError(f'{path} holds no {domain} names. Give one name a line, such as "{example}".')


def _names(path: Path, domain: Domain | None) -> Iterator[RealName]:
    file = File(path, str(path))
    if not path.exists():
        raise InputError(f"There is no file or folder called {path}. Check the path.")
    if path.is_dir() or path.name.casefold() == "meta.xml":
        folder = path if path.is_dir() else path.parent
        found = (each for each in sorted([*folder.glob("*"), *folder.glob("*/*")]) if each.is_file())
        members = [Member(PurePosixPath(each.as_posix()), File(each, str(each)).open) for each in found]
        yield from _archive_names(path, members, domain)
    elif not path.is_file():
        raise InputError(f"{path} is a pipe or a device. Save its content to a file, and give that.")
    elif is_archive(file):
        with members_of(file) as members:
            yield from _archive_names(path, members, domain)
    else:
        yield from _file_names(file, domain)


def _archive_names(path: Path, members: Sequence[Member], domain: Domain | None) -> Iterator[RealName]:
    deepest_first = sorted(members, key=lambda member: -len(member.path.parts))
    by_name = {member.path.name.casefold(): member for member in deepest_first}
    if "meta.xml" in by_name:
        yield from names_of_taxa(checklists.darwin_core_taxa(by_name["meta.xml"], members), domain)
    elif checklists.ITIS_TABLE in by_name:
        table = by_name[checklists.ITIS_TABLE]
        lines = checklists.member_lines(table, checklists.ITIS_ENCODING)
        yield from names_of_taxa(checklists.itis_taxa(lines, str(table.path)), domain)
    elif parts := [member for member in members if member.path.suffix.casefold() == ".json"]:
        for part in parts:
            with part.open() as content:
                yield from checklists.open_fda_names(content, str(part.path))
    else:
        raise InputError(
            f"{path} holds no meta.xml (Darwin Core), {checklists.ITIS_TABLE} (ITIS) or .json file (openFDA). "
            "To use a plain list, name the file itself."
        )


def _file_names(file: File, domain: Domain | None) -> Iterator[RealName]:
    file.verify()
    path = file.path
    # Enough to tell the formats apart in any encoding, and in a binary file.
    head = file.head(4096).replace(b"\0", b"").decode("ascii", "ignore")
    if _OPEN_FDA_START.match(head):
        with file.open() as content:
            yield from checklists.open_fda_names(content, file.name)
        return
    if _ITIS_ROW.match(head):
        taxa = checklists.itis_taxa(read_lines(path, encoding=checklists.ITIS_ENCODING), str(path))
    elif _GBIF_ROW.match(head):
        taxa = checklists.gbif_taxa(read_lines(path), str(path))
    elif _ARRAY_OF_TEXTS.match(head):
        taxa = lists.array_taxa(path)
    elif _TABLE_START.match(head) or lists.has_header(path):
        taxa = lists.table_taxa(path)
    else:
        _refuse_unnamed_columns(path)
        taxa = lists.listed_taxa(path)
    yield from names_of_taxa(taxa, domain)


def _refuse_unnamed_columns(path: Path) -> None:
    """A table whose column of names cannot be told is not read as a list. A comma in prose has a space after it."""
    lines = [line for line in islice(read_lines(path), 50) if line.strip() and not line.startswith("#")]
    if lines and all(re.search(r"[,;|\t][^\s,;|]", line) for line in lines):
        raise InputError(f"{path} has several columns. Give it a header row that calls the column of names name.")
