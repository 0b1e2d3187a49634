"""HTML as plain text with Markdown headings, without the navigation around the content."""

import re
from collections import Counter
from dataclasses import dataclass
from html import escape
from html.parser import HTMLParser

_UNSEEN = {"script", "style", "template", "noscript", "svg", "nav", "button", "select", "iframe", "rt"}
_AROUND_CONTENT = {"header", "footer", "aside"}
_UNSEEN_ROLES = {"navigation", "banner", "contentinfo", "search"}
# Footnote marks and the links beside headings, as MediaWiki, Sphinx, MkDocs and Docusaurus write them.
_UNSEEN_CLASSES = {"mw-editsection", "mw-ref", "navbox", "headerlink", "hash-link", "footnote-reference"}
# Elements that need no end tag, so that hiding from the start tag on could hide the rest of the page.
_UNCLOSED = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
_UNCLOSED |= {"p", "li", "dt", "dd", "tr", "td", "th", "html", "body"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {"p", "div", "section", "blockquote", "ul", "ol", "dl", "table", "figure", "hr", "details", "address"}
_BLOCKS |= {"main", "article", "pre", *_AROUND_CONTENT, *_HEADINGS}
_LINES = {"br", "li", "tr", "dt", "dd", "caption", "figcaption", "summary"}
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
    parser = _Parser()
    # The parser is never closed: on unfinished markup, closing takes quadratic time. A last tag flushes the text.
    # It raises on a marked section, which a browser takes for a comment.
    parser.feed(markup.replace("<![", "<!_[") + "<p>")
    parser.end_line(blank=True)
    lines = parser.lines
    if not whole and any(line.in_content and not line.level for line in lines):
        lines = [line for line in lines if line.in_content or line.level == 1]
    first = next((line for line in lines if line.level), None)
    name = first if first and first.level == 1 and (first is lines[0] or not whole) else None
    text = "".join(line.written for line in lines if line is not name).strip()
    links = [link for line in lines for link in line.links]
    return Page(name.text if name else "", " ".join(parser.title.split()), text, links, parser.url, parser.licence)


def with_stray_tags_as_text(markup: str) -> str:
    """In Markdown, a tag that is never closed is a word, as in "replace <title> with your own"."""
    closed = {name.lower() for name in _END_TAG.findall(markup)} | _UNCLOSED
    return _BARE_START_TAG.sub(lambda tag: tag[0] if tag[1].lower() in closed else escape(tag[0]), markup)


@dataclass
class _Line:
    text: str
    level: int
    in_content: bool
    links: list[str]
    end: str = "\n"

    @property
    def written(self) -> str:
        # A space keeps prose that begins with # from reading as a heading.
        indent = " " if self.level or self.text.startswith("#") else ""
        return f"{'#' * self.level}{indent}{self.text}{self.end}"


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[_Line] = []
        self.title = ""
        self.url: str | None = None
        self.licence: str | None = None
        self._open: Counter[str] = Counter()
        self._hidden: tuple[str, int] | None = None  # an element, and how many of its name are open around it
        self._content: tuple[str, int] | None = None
        self._pieces: list[str] = []
        self._links: list[str] = []
        self._marker = ""
        self._level = 0
        self._in_row = False
        self._is_raising = False  # between <sup> and its first text

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        if attributes.get("rel") == "license":
            self.licence = attributes.get("href")
        elif attributes.get("rel") == "canonical":
            self.url = attributes.get("href")
        if not self._hidden:
            if self._is_unseen(tag, attributes):
                self._hidden = (tag, self._open[tag])
            else:
                self._start(tag, attributes)
        self._open[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        if not self._hidden:
            self._in_row &= tag not in ("tr", "table")
            self._break_at(tag)
        self._open[tag] = max(self._open[tag] - 1, 0)
        if self._hidden == (tag, self._open[tag]):
            self._hidden = None
        if self._content == (tag, self._open[tag]):
            self._content = None

    def handle_data(self, data: str) -> None:
        if self._hidden:
            return
        if self._is_raising and self._open["sup"] and self._is_power(data):
            self._pieces.append("^")
        self._is_raising = False
        if self._open["title"]:
            self.title += data
        elif not (self._level and self._open["a"] and data in ("#", "¶", "§")):
            self._pieces.append(data)

    def end_line(self, *, blank: bool) -> None:
        raw = "".join(self._pieces)
        text = " ".join(raw.split())
        if text.strip("| "):  # a row of empty cells is no text
            if self._open["pre"]:
                text = "```\n" + re.sub("(?m)^```", " ```", raw.strip("\n")) + "\n```"
            self.lines.append(_Line(self._marker + text, self._level, self._content is not None, self._links))
            self._links, self._marker = [], ""
        if blank and self.lines:
            self.lines[-1].end = "\n\n"
        self._pieces, self._level = [], 0

    def _is_power(self, raised: str) -> bool:
        """Ten to the sixth is not 106, but the second is the 2nd."""
        return bool(self._pieces) and self._pieces[-1][-1:].isdigit() and not (raised.isalpha() and len(raised) > 1)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._break_at(tag)
        if tag in ("main", "article") or attributes.get("role") == "main":
            self._content = self._content or (tag, self._open[tag])
        if tag in _HEADINGS and not self._in_row:
            self._level, self._marker = _HEADINGS[tag], ""
        elif tag == "li" and not self._in_row:
            self._marker = "- "
        elif tag == "a" and "href" in attributes:
            self._links.append(attributes["href"])
        elif tag == "sup":
            self._is_raising = True
        elif tag in ("td", "th"):
            self._pieces.append(" | " if self._in_row else "")
            self._in_row = True

    def _break_at(self, tag: str) -> None:
        if tag in ("tr", "table") or (tag in _HEADINGS and self._in_row):  # a heading shows a table to be mere layout
            self._in_row = False
        if tag not in _BLOCKS and tag not in _LINES:
            return
        if self._in_row or (tag == "br" and self._level):
            self._pieces.append(" ")
        elif self._open["pre"] and tag != "pre":
            self._pieces.append("\n")
        else:
            self.end_line(blank=tag in _BLOCKS)

    def _is_unseen(self, tag: str, attributes: dict[str, str]) -> bool:
        classes = attributes.get("class", "").split()
        return tag not in _UNCLOSED and (
            tag in _UNSEEN
            or (tag in _AROUND_CONTENT and not self._content)
            or "hidden" in attributes
            or attributes.get("role") in _UNSEEN_ROLES
            or not _UNSEEN_CLASSES.isdisjoint(classes)
            or (tag == "sup" and "reference" in classes)
        )
