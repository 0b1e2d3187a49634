"""The text of a PDF."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pypdf

from unfounded.corpus.entries import LONGEST_DOCUMENT, Entry, Read, Skipped
from unfounded.corpus.readers import plain
from unfounded.corpus.readers.files import File, ReadOptions
from unfounded.corpus.readers.pages import link_names
from unfounded.errors import InputError

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
# What programs put in the title field when the author left it empty.
_STAND_IN_TITLE = re.compile(
    r"\.\w{3,4}$|^untitled|^microsoft \w+ - |^powerpoint\b\W*\w*$|^(?:document|presentation|slide|book) ?\d*$",
    re.IGNORECASE,
)
_EDGE_LINES = 2  # at the top and at the foot of a page
_OCR = "Run OCR on it first, for example with ocrmypdf."

# pypdf logs every flaw that it repairs, and without a handler Python would print them all.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_pdf(file: File, options: ReadOptions) -> Iterator[Read]:
    file.verify()
    with file.plain_path() as path:
        title, pages, scanned = _extract(path, file)
    if not any(pages):
        raise InputError(f"{file.name} has no text: it is probably a scan. {_OCR}")
    if scanned:
        yield Skipped(f"{file.name}: {scanned} of its {len(pages)} pages are pictures with no text. {_OCR}")
    text = plain.tidy("\n".join(_without_running_lines(pages)).translate(_LIGATURES))
    yield Entry(title if title and not _STAND_IN_TITLE.search(title) else file.title, text, link_names=link_names(file))


def _extract(path: Path, file: File) -> tuple[str, list[list[str]], int]:
    """The title, each page's lines, and the number of pages that are only pictures."""
    pages: list[list[str]] = []
    scanned = size = 0
    try:
        with pypdf.PdfReader(path) as reader:
            for page in reader.pages:
                text = page.extract_text().strip()
                pages.append(text.splitlines())
                scanned += not text and bool(page.images)
                size += len(text)
                if size > LONGEST_DOCUMENT:
                    break  # the index refuses it, and says why
            return str(reader.metadata.title or "").strip() if reader.metadata else "", pages, scanned
    except pypdf.errors.FileNotDecryptedError as error:
        raise InputError(f"{file.name} is encrypted. Save a copy without a password, and give that.") from error
    except pypdf.errors.DependencyError as error:  # also for a file that opens freely, and only forbids editing
        raise InputError(f"{file.name} needs another package ({error}). Install it, or print it to a PDF.") from error
    except Exception as error:  # a damaged file can raise nearly anything inside pypdf
        raise file.damaged(error) from error


def _without_running_lines(pages: list[list[str]]) -> Iterator[str]:
    """Leave out headers, footers and page numbers, which would land inside sentences."""
    edges: Counter[str] = Counter()
    for lines in pages:
        edges.update({_shape(line) for line in lines[:_EDGE_LINES] + lines[-_EDGE_LINES:]})
    running = {shape for shape, count in edges.items() if shape and count > max(2, len(pages) / 2)}
    for lines in pages:
        for number, line in enumerate(lines):
            at_edge = len(lines) > _EDGE_LINES and not _EDGE_LINES <= number < len(lines) - _EDGE_LINES
            if not (at_edge and _shape(line) in running):
                yield line


def _shape(line: str) -> str:
    """The same for "Page 9" and "Page 10"."""
    return re.sub(r"\d+", "0", line.strip())
