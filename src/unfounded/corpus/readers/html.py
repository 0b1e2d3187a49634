"""HTML as plain text with Markdown headings, without the navigation around the content."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

import turbohtml
from turbohtml import Node, Text

_CONTENT = "main, article, [role=main]"
_UNSEEN = (
    "title, script, style, template, noscript, svg, nav, button, select, iframe, rt, body [hidden],"
    f":is(header, footer, aside):not(:is({_CONTENT}) *),"
    "[role=navigation], [role=banner], [role=contentinfo], [role=search],"
    # Footnote marks and the links beside headings, as MediaWiki, Sphinx, MkDocs and Docusaurus write them.
    ".mw-editsection, .mw-ref, .navbox, sup.reference, .headerlink, .hash-link, .footnote-reference"
)
_HEADINGS = "h1, h2, h3, h4, h5, h6"
_BLOCKS = "p, div, section, blockquote, ul, ol, dl, table, figure, hr, details, address, header, footer, aside, pre"
_LINES = "br, li, tr, td, th, dt, dd, caption, figcaption, summary"
# Marks for where a line begins: a NUL, which the parser lets into no text, and the line's kind or a heading's level.
_PARAGRAPH, _LINE, _ITEM, _CODE = "\0P", "\0L", "\0I", "\0C"
_MARK = re.compile("\0.")
_NEEDS_NO_END = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
_NEEDS_NO_END |= {"p", "li", "dt", "dd", "tr", "td", "th", "html", "body"}
_BARE_START_TAG = re.compile(r"<([a-zA-Z][\w-]*)>")
_END_TAG = re.compile(r"</([a-zA-Z][\w-]*)")


@dataclass(frozen=True)
class Page:
    """`heading` is the page's own name, taken out of `text`; `title` is what its head calls it."""

    heading: str
    title: str
    text: str
    links: list[str]
    url: str | None
    licence: str | None


def parse_html(markup: str, *, whole: bool = False) -> Page:
    """Read the `main` or `article` elements if there are any, unless the `whole` page is content."""
    page = turbohtml.parse(markup, positions=False)
    title = page.select_one("title:not(svg *)")
    url, licence = (_address(page, relation) for relation in ("canonical", "license"))
    page.remove(_UNSEEN)
    has_content = not whole and any(map(_has_prose, page.select(_CONTENT)))
    parts = page.select(f":is({_CONTENT}, h1):not(:is({_CONTENT}) *)" if has_content else "body")
    links = [str(link.attr("href")) for part in parts for link in part.select("a[href]")]
    _mark_lines(page)
    lines = list(_lines("".join(_PARAGRAPH + part.text for part in parts)))
    first = next((line for line in lines if line.lstrip("\n").startswith("#")), "")
    heading = first.strip()[2:] if first.strip().startswith("# ") and (first is lines[0] or not whole) else ""
    text = "".join(line for line in lines if not (heading and line is first)).strip()
    return Page(heading, " ".join(title.text.split()) if title else "", text, links, url, licence)


def with_stray_tags_as_text(markup: str) -> str:
    """In Markdown, a tag that is never closed is a word, as in "replace <title> with your own"."""
    closed = {name.lower() for name in _END_TAG.findall(markup)} | _NEEDS_NO_END
    return _BARE_START_TAG.sub(lambda tag: tag[0] if tag[1].lower() in closed else escape(tag[0]), markup)


def _address(page: Node, relation: str) -> str | None:
    link = page.select_one(f"[rel={relation}][href]")
    return link.attr("href") if link else None


def _has_prose(part: Node) -> bool:
    return len("".join(part.text.split())) > sum(len("".join(each.text.split())) for each in part.select(_HEADINGS))


def _mark_lines(page: Node) -> None:
    for link in page.select(f":is({_HEADINGS}) a"):
        if link.text in ("#", "¶", "§"):
            link.clear()
    for raised in page.select("sup"):
        before = raised.previous_sibling
        # Ten to the sixth is not 106, but the second is the 2nd.
        if before is not None and before.text[-1:].isdigit() and re.fullmatch(r"(?s)(?![^\W\d]{2,}$).+", raised.text):
            raised.insert(0, Text("^"))
    for selector, mark in ((_LINES, _LINE), (f"{_BLOCKS}, {_CONTENT}", _PARAGRAPH)):
        for element in page.select(selector):
            element.insert(0, Text(_ITEM if element.tag == "li" else mark))
            element.append(Text(mark))
    # A row that holds a heading or a table is mere layout.
    for row in page.select(f"tr:not(:has(table, {_HEADINGS}))"):
        row.set_text(_LINE + " | ".join(_MARK.sub(" ", cell.text) for cell in row.select("td, th")) + _LINE)
    for code in page.select("pre:not(pre *)"):
        code.set_text(_PARAGRAPH + _CODE + re.sub("(?:\0.)+", "\n", code.text) + _PARAGRAPH)
    for heading in page.select(_HEADINGS):
        heading.set_text(f"{_PARAGRAPH}\0{heading.tag[1]}{_MARK.sub(' ', heading.text)}{_PARAGRAPH}")


def _lines(marked: str) -> Iterator[str]:
    """Each with the line ends before it."""
    gap, bullet = "\n", ""
    for mark, raw in zip(_MARK.findall(marked), _MARK.split(marked)[1:], strict=True):
        gap = "\n\n" if mark == _PARAGRAPH else gap
        bullet = "- " if mark == _ITEM else bullet
        text = " ".join(raw.split())
        if text.strip("| "):  # a row of empty cells is no text
            if mark == _CODE:
                text = "```\n" + re.sub("(?m)^```", " ```", raw.strip("\n")) + "\n```"
            if mark[1].isdigit():
                yield f"{gap}{'#' * int(mark[1])} {text}"
            else:  # a space keeps prose that begins with # from reading as a heading
                yield f"{gap}{bullet or ' ' * text.startswith('#')}{text}"
            gap, bullet = "\n", ""
