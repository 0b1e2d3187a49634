"""Wikipedia as others have already turned it into text: WikiExtractor, GoodWiki and `wikimedia/wikipedia`."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from unfounded.corpus.entries import LONGEST_DOCUMENT, Entry, Read
from unfounded.corpus.readers import plain
from unfounded.corpus.readers.files import File, ReadOptions
from unfounded.languages import Language
from unfounded.tables import read_lines

# Which version of the licence applies depends on the revision's date.
WIKIPEDIA_LICENCE = "CC BY-SA"

_OPENING = re.compile(r'<doc id="[^"]*" (?:revid="(?P<revision>\d*)" )?url="(?P<url>[^"]*)" title="(?P<title>.*)">')
_LINK = re.compile(r'<a href="([^"<>]*)">([^<>]*)</a>')
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")  # Markdown's, before any ASCII punctuation
# What a dropped template leaves: "()", "(; ", ", ," and ", )".
_EMPTY_BRACKETS = re.compile(r" ?\([ ,;]{0,20}\)|(?<=\()[ ,;]+|(?<=[,;]) [,;](?: [,;]){0,20}|[ ,;]{1,20}(?=\))")
_RAISED_OR_LOWERED = re.compile(r"<sup>(?=[\d−-])|(</?su[bp]>)")
_HEADING_WORDS = 8


def licence_of(url: str | None) -> str | None:
    return WIKIPEDIA_LICENCE if re.match(r"https?://[\w-]+\.wikipedia\.org/", url or "") else None


def without_appendices(text: str, language: Language) -> str:
    sections = re.split(r"(?m)^(?=## )", text)
    kept = (part for part in sections if not language.wiki.is_appendix(part.partition("\n")[0].removeprefix("## ")))
    return "".join(kept).strip()


def without_gaps(text: str, language: Language) -> str:
    """These tools drop templates, and the figures in them. A sentence that shows the gap is left out."""
    lines = _EMPTY_BRACKETS.sub("", text).split("\n")
    for number, line in enumerate(lines):
        if language.wiki.gap.search(line):
            sentences = (sentence.text for sentence in language.text.sentences(line))
            lines[number] = " ".join(sentence for sentence in sentences if not language.wiki.gap.search(sentence))
    return "\n".join(lines)


def is_extractor_address(url: str | None) -> bool:
    return url is not None and "?curid=" in url


def read_extractor_docs(file: File, options: ReadOptions) -> Iterator[Read]:
    """WikiExtractor's `<doc>` form, which looks like XML and is not."""
    file.verify()
    opening = None
    lines: list[str] = []
    size = 0
    for line in read_lines(file):
        if opening is None:
            opening, lines, size = _OPENING.fullmatch(line.strip()), [], 0
        elif line.strip() == "</doc>":
            title, text = html.unescape(opening["title"]), "\n".join(lines)
            entry = Entry(title, text, revision=opening["revision"], url=opening["url"])
            yield from from_extractor(entry, options.language)
            opening = None
        elif size <= 2 * LONGEST_DOCUMENT:  # enough for the index to refuse it
            lines.append(line)
            size += len(line) + 1
    if opening is not None:
        raise file.damaged(f"the article {opening['title']!r} does not end")


def from_extractor(entry: Entry, language: Language) -> Iterator[Entry]:
    """Each line is a paragraph, or a heading with a full stop added. A redirect has no text, and is left out."""
    text = html.unescape(entry.text)
    links = [unquote(link[1]).partition("#")[0] for link in _LINK.finditer(text)]
    text = without_gaps(_LINK.sub(r"\2", text), language)
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    lines = lines[1:] if lines[:1] == [entry.title] else lines
    paragraphs: list[str] = []
    for number, line in enumerate(lines):
        if line.startswith("Section::::"):
            paragraphs.append(f"## {line.removeprefix('Section::::').removesuffix('.')}")
        elif 0 < number < len(lines) - 1 and _is_extracted_heading(line):
            paragraphs.append(f"## {line[:-1]}")
        else:
            paragraphs.append(line.replace("BULLET::::", ""))
    if paragraphs:
        text = without_appendices("\n\n".join(paragraphs), language)
        yield replace(entry, text=text, links=links, licence=licence_of(entry.url))


def from_goodwiki(entry: Entry, language: Language) -> Entry:
    text = _RAISED_OR_LOWERED.sub(lambda tag: "" if tag[1] else "^", _ESCAPE.sub(r"\1", entry.text))
    return replace(
        entry,
        text=without_appendices(text, language),
        licence=WIKIPEDIA_LICENCE,
        url=entry.revision and f"https://en.wikipedia.org/w/index.php?oldid={entry.revision}",
    )


def from_wikimedia(entry: Entry, language: Language) -> Entry:
    """A heading is a bare short line that opens a block. Items of lists begin with a space. Categories come last."""
    *body, last = entry.text.strip().split("\n\n")
    categories = last.split("\n") if body and all(map(plain.is_heading, last.split("\n"))) else []
    blocks: list[str] = []
    for block in body if categories else [*body, last]:
        first, _, rest = block.strip("\n").partition("\n")
        is_heading = bool(blocks) and plain.is_heading(first.rstrip()) and len(first.split()) <= _HEADING_WORDS
        blocks.append(f"## {first.rstrip()}\n\n{rest}".rstrip() if is_heading else block)
    text = without_gaps(without_appendices("\n\n".join(blocks), language), language)
    return replace(entry, text=text, categories=categories, licence=WIKIPEDIA_LICENCE)


def _is_extracted_heading(line: str) -> bool:
    """A short sentence looks the same. Longer lines that hold a figure, or show no capital, are taken for one."""
    words = len(line.split())
    is_short = words <= 3 or (words <= 6 and line[0].isupper() and not any(map(str.isdigit, line)))
    return is_short and line.endswith(".") and plain.is_heading(line[:-1])
