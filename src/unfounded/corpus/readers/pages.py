"""Files that are one document each: Markdown, plain text and HTML."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache
from urllib.parse import unquote

from markdown_it import MarkdownIt

from unfounded.corpus.entries import Entry, Read, Skipped, normalised
from unfounded.corpus.readers import plain
from unfounded.corpus.readers.files import File, ReadOptions
from unfounded.corpus.readers.html import parse_html, with_stray_tags_as_text
from unfounded.tables import as_number, column_key, read_text

_FENCES = {"---": ("---", "..."), "+++": ("+++",)}
_FRONT_MATTER_LINES = 200
_FIELD = re.compile(r"([\w-]+) *[:=](.*)")
_WIKI_LINK = re.compile(r"!?\[\[([^\[\]|\n]{1,200})(?:\|([^\[\]\n]{1,200}))?\]\]")
_SCHEME = re.compile(r"[a-zA-Z][\w+.-]{0,20}:|//")
_PAGE_SUFFIX = re.compile(r"\.(?:[qr]?md|mdx|markdown|txt|rst|x?html?|pdf|docx|pptx)(?:\.gz|\.bz2|\.xz)?$")


def read_markdown(file: File, options: ReadOptions) -> Iterator[Read]:
    fields, body = _front_matter(normalised(read_text(file)))
    named = [match[1].partition("#")[0].strip() for match in _WIKI_LINK.finditer(body)]
    markup = _markdown().render(_WIKI_LINK.sub(lambda link: link[2] or link[1], body))
    page = parse_html(with_stray_tags_as_text(markup), whole=True)
    score = fields.get(column_key(options.score_column or "score"))
    try:
        fame = as_number(score) if score else None
    except ValueError as error:
        fame = None
        yield Skipped(f"{file.name}: its score {error}. The document is kept, without a difficulty.")
    title = fields.get("title") or page.heading or file.title
    labels = fields.get("categories") or fields.get("tags") or ""
    yield Entry(
        title,
        page.text if page.heading in ("", title) else f"# {page.heading}\n\n{page.text}",
        links=[*_linked_files(file, page.links), *named, *(f"name:{name.lower()}" for name in named)],
        link_names=link_names(file),
        categories=[label for part in labels.strip("[]").split(",") if (label := _unquoted(part))],
        score=fame,
        revision=fields.get("revision"),
        licence=fields.get("licence") or fields.get("license"),
        url=fields.get("url"),
    )


def read_html(file: File, options: ReadOptions) -> Iterator[Read]:
    page = parse_html(read_text(file))
    yield Entry(
        page.heading or page.title or file.title,
        page.text,
        links=list(_linked_files(file, page.links)),
        link_names=[*link_names(file), *([page.url] if page.url else [])],
        licence=page.licence,
        url=page.url,
    )


def read_plain_text(file: File, options: ReadOptions) -> Iterator[Read]:
    text = plain.tidy(read_text(file))
    first, _, rest = text.partition("\n\n")
    title = first.lstrip("# ")
    if rest and "\n" not in title and plain.is_heading(title):
        yield Entry(title, rest, link_names=link_names(file))
    else:
        yield Entry(file.title, text, link_names=link_names(file))


def link_names(file: File) -> list[str]:
    """What other files call this one: its path, and, in a `[[wiki link]]`, its bare name."""
    return [_path_name(file.name), f"name:{file.stem.lower()}"]


def _linked_files(file: File, addresses: Iterable[str]) -> Iterator[str]:
    folder = posixpath.dirname(file.name)
    for address in addresses:
        target = address.partition("#")[0].partition("?")[0]
        if _SCHEME.match(target):
            yield target
        elif target.startswith("/"):
            # The site's root is not known, so the last part of the path has to do.
            yield f"name:{posixpath.basename(_path_name(unquote(target)))}"
        elif target:
            yield _path_name(posixpath.join(folder, unquote(target)))


def _path_name(path: str) -> str:
    """A site links to `guide/`, `guide.html` or `guide/index.html` for what is `guide.md` in its source."""
    return "path:" + _PAGE_SUFFIX.sub("", posixpath.normpath(path).lower()).removesuffix("/index")


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    """The flat fields of a YAML or TOML block at the top, and the rest. A list's items are joined by commas."""
    lines = text.lstrip().split("\n", _FRONT_MATTER_LINES)
    closers = _FENCES.get(lines[0].rstrip(), ())
    end = next((number for number, line in enumerate(lines) if number and line.rstrip() in closers), 0)
    fields: dict[str, str] = {}
    name = ""
    for line in lines[1:end]:
        if field := _FIELD.fullmatch(line):
            name = column_key(field[1])
            fields[name] = "" if field[2].strip() in (">", ">-", "|", "|-") else _unquoted(field[2])
        elif name and line.lstrip().startswith("- "):
            fields[name] += f",{line.lstrip()[2:]}"
        elif name and line.startswith(" "):
            fields[name] = f"{fields[name]} {line.strip()}".strip()
    return (fields, "\n".join(lines[end + 1 :])) if fields else ({}, text)


def _unquoted(value: str) -> str:
    value = value.strip()
    if value[:1] in ("'", '"') and (end := value.rfind(value[0])) > 0:
        return value[1:end].replace('\\"', '"') if value[0] == '"' else value[1:end].replace("''", "'")
    return value.partition(" #")[0].strip()


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table")
