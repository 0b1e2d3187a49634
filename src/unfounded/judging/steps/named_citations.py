"""Citations by a document's file name or title."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from unfounded.judging.source.index import SourceIndex
from unfounded.judging.source.records import Node, find_records
from unfounded.languages import Language
from unfounded.languages.rules.text import Piece

_FILE = r"(?<![\w./-])[\w./-]{1,100}\.(?:pdf|docx?|pptx?|xlsx?|hwpx?|html?|mdx?|rst|txt|csv)(?![A-Za-z0-9])"
_FILE_NAME = re.compile(_FILE, re.IGNORECASE)
_IN_BRACKETS = re.compile(r"[\[(【](?P<inside>[^\[\]()【】\n]{2,160})[\])】](?!\()")
_SET_OFF = r"(?:the )?[\"“'‘*_`]{1,2}(?P<name>[^\"“”*_`\n]{2,100}?)[\"”'’*_`]"
_NAME_KEYS = ("title", "filename", "file_name", "file", "source", "path", "document", "doc")
_LONGEST_NAME = 120


class Citation(NamedTuple):
    """`is_sure` if it can be nothing but a citation. Other words in brackets are one only if a document is so named."""

    name: Piece
    is_sure: bool


class Document(NamedTuple):
    name: str
    passage: int
    start: int
    end: int


def citations_in(sentence: str, language: Language) -> list[Citation]:
    label = language.conversations.source_label
    found: dict[int, Citation] = {}
    for named in re.finditer(rf"(?:{label}) ?{_SET_OFF}", sentence, re.IGNORECASE):
        found[named.start("name")] = Citation(Piece.of(named, "name"), is_sure=False)
    for file in _FILE_NAME.finditer(sentence):
        before = sentence[max(file.start() - 24, 0) : file.start()]
        is_cited = re.search(rf"(?:[\[(†]|{label}) ?[*_`\"]*\Z", before, re.IGNORECASE) and not before.endswith("](")
        found[file.start()] = Citation(Piece.of(file), bool(is_cited))
    for bracket in _IN_BRACKETS.finditer(sentence):
        labelled = re.match(rf"(?:{label})\s*", bracket["inside"], re.IGNORECASE)
        name = Piece.trimmed(
            sentence, bracket.start("inside") + (labelled.end() if labelled else 0), bracket.end("inside")
        )
        if any(map(str.isalpha, name.text)) and not _FILE_NAME.search(name.text):
            found.setdefault(
                name.start, Citation(name, bool(labelled and ":" in labelled[0] and _is_a_title(name.text)))
            )
    return list(found.values())


@lru_cache(maxsize=2)
def documents_of(source: SourceIndex) -> dict[str, list[Document]]:
    """By the `key` of their names: a passage under a short first line, or a record with a field that names it."""
    found: dict[str, list[Document]] = {}
    for number, passage in enumerate(source.passages):
        *heads, _ = passage[: 2 * _LONGEST_NAME].split("\n", 2)
        names = [line for at, line in enumerate(heads) if at == 0 or _FILE_NAME.search(f"{heads[0]} {line}")]
        whole = [Document(line.strip("#*[]: "), number, 0, len(passage)) for line in names if _is_a_name(line)]
        for each in (*whole, *(each for root in find_records(passage) for each in _records(root, number))):
            found.setdefault(key(each.name), []).append(each)
    return found


def is_file(name: str) -> bool:
    return bool(_FILE_NAME.search(name))


def key(name: str) -> str:
    """The form in which `docs/Refund-Policy.md` and "refund policy" meet."""
    if file := _FILE_NAME.search(name):
        name = name[: file.end()].rpartition("/")[2].rpartition(": ")[2].rpartition(".")[0]
    return "".join(filter(str.isalnum, name)).casefold()


def _is_a_title(name: str) -> bool:
    """Not "the text above", "Context" or "Passage 2"."""
    return " " in name and not name[0].islower() and not name[-1].isdigit()


def _is_a_name(line: str) -> bool:
    return 0 < len(line.strip()) <= _LONGEST_NAME and not line.rstrip().endswith((".", "!", "{", "[", ",", "|"))


def _records(node: Node, passage: int) -> Iterator[Document]:
    for child in node.children:
        if child.is_container and child.key == "metadata":
            yield from (each._replace(start=node.start, end=node.end) for each in _records(child, passage))
        elif child.is_container:
            yield from _records(child, passage)
        elif child.key.lower() in _NAME_KEYS and _is_a_name(child.text):
            yield Document(child.text, passage, node.start, node.end)
