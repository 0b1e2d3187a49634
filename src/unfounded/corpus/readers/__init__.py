"""From files and folders to entries. A file that cannot be read is reported, and the others are kept."""

import os
import pickle
import pkgutil
import re
import tempfile
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from unfounded import progress
from unfounded.corpus.entries import Entry, Read, Skipped
from unfounded.corpus.readers.archives import TAR_SUFFIXES, members_of
from unfounded.corpus.readers.files import File, ReadOptions, is_hidden
from unfounded.errors import InputError

__all__ = ["ReadOptions", "files_under", "read_paths"]

# Named, not imported: each brings a library that most corpora do not need.
_ROWS = "rows:read_rows"
_READERS = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), "pages:read_markdown"),
    **dict.fromkeys((".txt", ".text", ".rst"), "pages:read_plain_text"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "pages:read_html"),
    **dict.fromkeys(
        (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".parquet", ".xlsx", ".xlsm", ".xls", ".ods"), _ROWS
    ),
    **dict.fromkeys((".docx", ".docm"), "office:read_word"),
    **dict.fromkeys((".pptx", ".pptm", ".ppsx"), "office:read_powerpoint"),
    ".pdf": "pdf:read_pdf",
}
_ARCHIVES = (".zip", *TAR_SUFFIXES)
# Documents that have no reader, and what to do. Unlike a picture or a program, each one counts as left out.
_TO_CONVERT = {
    **dict.fromkeys((".doc", ".rtf", ".odt", ".pages", ".wpd", ".hwp", ".hwpx", ".gdoc"), "Save it as .docx or PDF."),
    **dict.fromkeys((".ppt", ".pps", ".odp", ".gslides"), "Save it as .pptx or PDF."),
    **dict.fromkeys((".eml", ".msg", ".mht", ".mhtml", ".one", ".xps"), "Save or print it as PDF."),
    **dict.fromkeys((".epub", ".tex", ".adoc", ".org", ".ipynb"), "Convert it to Markdown, for example with pandoc."),
    **dict.fromkeys((".7z", ".rar", *_ARCHIVES), "Unpack it, and give the folder."),
}
# No suffix, .txt, .xml, or that of one part of a dump.
_MAY_BE_WIKI = re.compile(r"|\.txt|\.xml(?:-p\d+p\d+)?")
_FORMATS = (
    "Markdown, text, HTML, PDF, Word, PowerPoint, JSON Lines, CSV, Excel, Parquet, MediaWiki XML or WikiExtractor "
    "output"
)
_OTHER_FILES_NAMED = 5
_SPOOLED_IN_MEMORY = 32_000_000
_MARKS_OF_A_RUN = (("run.json", "items.jsonl"), ("run.json", "work.sqlite"), ("summary.json", "results.jsonl"))


def files_under(path: Path) -> Iterator[Path]:
    """The files in a folder and below, in a fixed order. A folder that cannot be listed stands for itself."""
    visited = set()

    def walk(place: Path) -> Iterator[Path]:
        if not place.is_dir():
            yield place
        elif place.resolve() not in visited:  # links may form a circle
            visited.add(place.resolve())
            try:
                children = sorted(child for child in place.iterdir() if not is_hidden(child.name))
            except OSError:
                yield place
            else:
                for child in children:
                    if not _is_run_folder(child):
                        yield from walk(child)

    return walk(path)


def _is_run_folder(place: Path) -> bool:
    """Its report quotes the subject, whose inventions would back themselves in the next run."""
    return any(all(os.path.lexists(place / name) for name in marks) for marks in _MARKS_OF_A_RUN)


def read_paths(
    paths: Sequence[Path], options: ReadOptions, scratch: Path, *, all_needed: bool = False
) -> Generator[Read, None, None]:
    """Read files and folders. A fault in a file is raised if it is the only one, or if `all_needed`."""
    reader = _Reader(options, scratch)
    for path in paths:
        if path.is_dir():
            for found in progress.track(list(files_under(path)), f"Reading the files in {_name(path)}"):
                yield from reader.whole_or_skipped(File(found, _name(found)), is_named=False)
        elif all_needed or len(paths) == 1:
            yield from reader.read(File(path, _name(path)), is_named=True)
        else:
            yield from reader.whole_or_skipped(File(path, _name(path)), is_named=True)
    if reader.other_files:
        _note_other_files(reader.other_files)


def _note_other_files(files: Sequence[File]) -> None:
    """Name one of each type before a second of any, so that a document does not hide among pictures."""
    examples = [file.name for file in {file.suffix: file for file in files}.values()]
    examples = list(dict.fromkeys([*examples, *(file.name for file in files)]))[:_OTHER_FILES_NAMED]
    more = f" and {len(files) - len(examples):,} more" if len(files) > len(examples) else ""
    progress.note(f"Passed over, as not of a type that holds documents: {', '.join(sorted(examples))}{more}.")


class _Reader:
    def __init__(self, options: ReadOptions, scratch: Path) -> None:
        self._options = options
        self._scratch = scratch
        self.other_files: list[File] = []

    def whole_or_skipped(self, file: File, *, is_named: bool, in_archive: bool = False) -> Iterator[Read]:
        """Hold a file's entries back until it has been read to its end: what precedes damage may be damaged too."""
        with tempfile.SpooledTemporaryFile(_SPOOLED_IN_MEMORY, dir=str(self._scratch)) as spool:
            count = 0
            try:
                for read in self.read(file, is_named=is_named, in_archive=in_archive):
                    pickle.dump(read, spool)
                    count += 1
            except InputError as error:
                yield Skipped(str(error))
                return
            spool.seek(0)
            for _ in range(count):
                yield pickle.load(spool)

    def read(self, file: File, *, is_named: bool, in_archive: bool = False) -> Iterator[Read]:
        if file.path.is_dir():
            raise InputError(f"The folder {file.name} cannot be listed. Check its permissions.")
        if file.path.exists() and not file.path.is_file():
            raise InputError(f"{file.name} is a pipe or a device. Save its content to a file, and give that.")
        if file.suffix in _ARCHIVES and not in_archive:
            yield from self._read_archive(file)
        elif file.suffix in _TO_CONVERT:
            where = " inside an archive" if file.suffix in _ARCHIVES else ""
            raise InputError(f"{file.name}: {file.suffix} files{where} are not read. {_TO_CONVERT[file.suffix]}")
        elif reader := _choose_reader(file, is_named=is_named):
            yield from self._read_with(reader, replace(file, encoding=self._options.encoding))
        elif is_named:
            raise InputError(f"{file.name} is of a type that cannot be read. Give {_FORMATS}.")
        else:
            self.other_files.append(file)

    def _read_with(self, reader: str, file: File) -> Iterator[Read]:
        if not file.head(1):
            raise InputError(f"{file.name} is empty.")
        for read in pkgutil.resolve_name(f"{__name__}.{reader}")(file, self._options):
            has_no_text = isinstance(read, Entry) and not read.text.strip()
            yield Skipped(f"{file.name} has no text.") if has_no_text else read

    def _read_archive(self, archive: File) -> Iterator[Read]:
        with members_of(archive) as members, tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            for member in members:
                copy = File(Path(folder) / "member", f"{archive.name}/{member.path}")
                try:
                    member.copy_to(copy.path)
                except InputError as error:
                    yield Skipped(str(error))
                else:
                    yield from self.whole_or_skipped(copy, is_named=False, in_archive=True)


def _choose_reader(file: File, *, is_named: bool) -> str | None:
    if _MAY_BE_WIKI.fullmatch(file.suffix) or (is_named and file.suffix not in _READERS):
        # Without NULs, UTF-16 reads as ASCII.
        head = file.head(1024).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        if head.startswith(b"<") and b"<mediawiki" in head:
            return "mediawiki_dump:read_dump"
        if head.startswith(b"<doc id="):
            return "wiki_exports:read_extractor_docs"
        if head.startswith((b'{"', b"PAR1")):
            return _ROWS
    return _READERS.get(file.suffix or (".txt" if is_named else ""))


def _name(path: Path) -> str:
    return os.fsencode(path.as_posix()).decode(errors="replace")
