"""Word and PowerPoint files. Each is a ZIP file of XML, which is rewritten as HTML and laid out by that reader."""

import html
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser, fromstring

from unfounded.corpus.entries import Entry, Read
from unfounded.corpus.readers.archives import Member, members_of
from unfounded.corpus.readers.files import File, ReadOptions
from unfounded.corpus.readers.html import parse_html
from unfounded.corpus.readers.pages import link_names
from unfounded.errors import InputError

_MOST_XML_BYTES = 100_000_000  # thousands of pages; parsed, it takes ten times the memory or more
_MOST_BASE_STYLES = 20
_OLD_FORMAT_MARK = b"\xd0\xcf\x11\xe0"  # also that of a new file with a password
# Formatting, text that was deleted or moved away, readings above letters, and second copies for older programs.
_UNSEEN = {"pPr", "rPr", "del", "moveFrom", "rt", "Fallback"}
_CHARACTERS = {"tab": " ", "br": "<br>", "cr": "<br>", "noBreakHyphen": "-"}
_TABLE_TAGS = {"tbl": "table", "tr": "tr", "tc": "td"}
_HEADING_STYLE = re.compile(r"heading (\d)")  # the names of built-in styles are stored in English
_CONTENTS_STYLE = re.compile(r"toc (?:\d|heading)|table of figures")
_BODY_OUTLINE_LEVEL = 9
_NO_LIST = "0"
_SLIDE_TITLES = {"ctrTitle": "h1", "title": "h2"}
_SLIDE_FURNITURE = {"sldNum", "dt", "ftr", "hdr"}


def read_word(file: File, options: ReadOptions) -> Iterator[Read]:
    """The body as it reads with its tracked changes accepted, and then its footnotes."""
    with _opened(file) as parts:
        writer = _HtmlWriter(parts.optional("word/styles.xml").iterfind("{*}style"))
        body = "word/document2.xml" if "word/document2.xml" in parts else "word/document.xml"  # Word for the web
        roots = [parts.xml(body), parts.optional("word/footnotes.xml"), parts.optional("word/endnotes.xml")]
        markup = "".join(map(writer.html, roots))
    if markup.startswith("<h2>") and markup.count("<h2>") == 1 and "<h1>" not in markup:
        markup = markup.replace("h2>", "h1>")  # a lone first-level heading serves as the title
    yield _entry(file, markup)


def read_powerpoint(file: File, options: ReadOptions) -> Iterator[Read]:
    """The text boxes and tables of the slides that are shown, under their titles."""
    with _opened(file) as parts:
        targets = {link.get("Id"): link.get("Target", "") for link in parts.xml("ppt/_rels/presentation.xml.rels")}
        listed = parts.xml("ppt/presentation.xml").iterfind("{*}sldIdLst/{*}sldId")
        paths = [posixpath.join("/ppt", targets.get(_attribute(slide, "id"), "")) for slide in listed]
        slides = (parts.xml(path.lstrip("/")) for path in paths)
        writer = _HtmlWriter()
        markup = "".join(writer.html(slide) for slide in slides if slide.get("show") not in ("0", "false"))
    yield _entry(file, markup)


def _entry(file: File, markup: str) -> Entry:
    page = parse_html(markup, whole=True)
    if page.heading and page.text:
        return Entry(page.heading, page.text, link_names=link_names(file))
    return Entry(file.title, page.text or page.heading, link_names=link_names(file))


class _TreeWithoutDoctype(TreeBuilder):
    def doctype(self, *declaration: object) -> None:
        """Its entities could expand without bound, and Office writes none."""
        raise ValueError("it has a DOCTYPE")


class _Parts:
    """The XML files inside an Office file."""

    def __init__(self, file: File, members: list[Member]) -> None:
        self._file = file
        self._members = {str(member.path): member for member in members}
        self._room = _MOST_XML_BYTES

    def __contains__(self, path: str) -> bool:
        return path in self._members

    def xml(self, path: str) -> Element:
        if path not in self:
            raise self._file.damaged(f"it has no {path}")
        with self._members[path].open() as content:
            xml = content.read(self._room + 1)
        self._room -= len(xml)
        if self._room < 0:
            raise InputError(
                f"{self._file.name} holds more than the limit of {_MOST_XML_BYTES:,} bytes of text and formatting. "
                "Split it, or save it as plain text."
            )
        return fromstring(xml, XMLParser(target=_TreeWithoutDoctype()))

    def optional(self, path: str) -> Element:
        return self.xml(path) if path in self else Element("empty")


@contextmanager
def _opened(file: File) -> Iterator[_Parts]:
    if file.head(len(_OLD_FORMAT_MARK)) == _OLD_FORMAT_MARK:
        raise InputError(f"{file.name} has a password, or is in an old format. Save it again as a plain {file.suffix}.")
    file.verify()
    with file.plain_path() as path, members_of(File(path, file.name)) as members:
        try:
            yield _Parts(file, members)
        except RecursionError as error:
            raise file.damaged("its XML is nested too deeply") from error
        except (ParseError, LookupError, ValueError) as error:
            raise file.damaged(error) from error


class _HtmlWriter:
    """Word and PowerPoint call paragraphs, runs of text and tables alike, in namespaces that are ignored here."""

    def __init__(self, styles: Iterable[Element] = ()) -> None:
        self._styles = {_attribute(style, "styleId"): style for style in styles}
        self._text_boxes: list[str] = []

    def html(self, element: Element) -> str:
        name = element.tag.rpartition("}")[2]
        match name:
            case "t":
                return html.escape(element.text or "")
            case "p":
                return self._paragraph(element)
            case "r":
                return self._run(element)
            case "sp":
                return self._shape(element)
            case "txbxContent":  # anchored anywhere in a sentence, so it waits for the paragraph's end
                self._text_boxes.append(_HtmlWriter()._inside(element))
                return ""
            case "oMath":  # without its layout, a half must not read as 12
                return " ".join(html.escape(text.text or "") for text in element.iterfind(".//{*}t"))
        if tag := _TABLE_TAGS.get(name):
            return f"<{tag}>{self._inside(element)}</{tag}>"
        return "" if name in _UNSEEN else _CHARACTERS.get(name) or self._inside(element)

    def _inside(self, element: Element) -> str:
        return "".join(map(self.html, element))

    def _paragraph(self, paragraph: Element) -> str:
        tag, content = self._tag(paragraph), self._inside(paragraph)
        boxes, self._text_boxes = "".join(self._text_boxes), []
        return (f"<{tag}>{content}</{tag}>" if tag and content.strip() else "") + boxes

    def _tag(self, paragraph: Element) -> str | None:
        """None for a line of a table of contents. Headings go down a level, to leave the first to the title."""
        formats = [paragraph, *self._styles_of(paragraph)]
        for formatted in formats:
            style = (_value(formatted, "{*}name") or "").lower()
            outline = _value(formatted, "{*}pPr/{*}outlineLvl")
            if _CONTENTS_STYLE.fullmatch(style):
                return None
            if style == "title":
                return "h1"
            if heading := _HEADING_STYLE.fullmatch(style):
                return f"h{min(int(heading[1]) + 1, 6)}"
            if outline and int(outline) < _BODY_OUTLINE_LEVEL:
                return f"h{min(int(outline) + 2, 6)}"
        lists = filter(None, (_value(formatted, "{*}pPr/{*}numPr/{*}numId") for formatted in formats))
        return "p" if next(lists, _NO_LIST) == _NO_LIST else "li"

    def _styles_of(self, paragraph: Element) -> list[Element]:
        """Its style, then the one that that is based on, and so on."""
        found: list[Element] = []
        style = self._styles.get(_value(paragraph, "{*}pPr/{*}pStyle") or "")
        while style is not None and len(found) < _MOST_BASE_STYLES:
            found.append(style)
            style = self._styles.get(_value(style, "{*}basedOn") or "")
        return found

    def _run(self, run: Element) -> str:
        if _value(run, "{*}rPr/{*}vanish") in ("", "1", "true", "on"):
            return ""
        content = self._inside(run)
        return f"<sup>{content}</sup>" if _is_raised(run) else content

    def _shape(self, shape: Element) -> str:
        placeholder = shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
        kind = "" if placeholder is None else placeholder.get("type", "")
        if tag := _SLIDE_TITLES.get(kind):
            return f"<{tag}>{' '.join(map(self._inside, shape.iterfind('{*}txBody/{*}p')))}</{tag}>"
        return "" if kind in _SLIDE_FURNITURE else self._inside(shape)


def _is_raised(run: Element) -> bool:
    shifts = (float(look.get("baseline", "0").removesuffix("%")) for look in run.iterfind("{*}rPr"))  # on a slide
    return _value(run, "{*}rPr/{*}vertAlign") == "superscript" or any(shift > 0 for shift in shifts)


def _value(element: Element, path: str) -> str | None:
    """The `val` of the element at `path`: empty if it has none, and None if there is no such element."""
    found = element.find(path)
    return None if found is None else _attribute(found, "val")


def _attribute(element: Element, name: str) -> str:
    """The attribute with this name in any namespace."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")
