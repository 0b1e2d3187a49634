"""Wikitext as plain text with Markdown headings.

Templates hold dates and measurements, and dropping one leaves a sentence that is false or has a hole. So a template is
rendered where the language knows it; elsewhere it leaves a mark, and the sentence around a mark is left out.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from unfounded.corpus.readers.wiki_exports import without_appendices
from unfounded.languages import Language
from unfounded.languages.rules.wiki import CATEGORY_NAMESPACE, FILE_NAMESPACE, TEMPLATE_NAMESPACE

# The marks, from Unicode's private use area. A bracketed aside that lost only words can go without its sentence.
_LOST_WORDS, _LOST_FIGURES = "\ue000", "\ue001"
_LOST = _LOST_WORDS + _LOST_FIGURES
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_REFERENCE_TAG = re.compile(r"<(/?)ref(?:\s[^<>]*?)?(/?)>", re.IGNORECASE)
_SWITCH_OR_QUOTES = re.compile(r"__[A-Z]{3,20}__|'{2,5}")
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_LOST_ASIDE = re.compile(rf" ?\([^(){_LOST}]*+{_LOST_WORDS}[^(){_LOST_FIGURES}]*+\)")
_LOST_AFTER_SENTENCE = re.compile(rf"(?<=[.!?])[{_LOST}]++(?= [^\W\d_]|$)")
# A mark, or markup that the parser left as text.
_UNUSABLE = re.compile(rf"[{_LOST}]|\{{\{{|\}}\}}|\[\[|\]\]|\{{\||\|\}}|</?ref")
_UNSEEN_TAGS = {"table", "gallery", "imagemap", "timeline", "references", "includeonly", "score", "graph", "mapframe"}
_UNSEEN_TAGS |= {"ref", "templatestyles", "syntaxhighlight", "source", "hr"}
# The brackets of a template, a link or a table; a tag that closes itself; any other tag.
_BRACKET = re.compile(r"\{\{|\}\}|\[\[|\]\]|^\{\||^\|\}(?!\})|<\w++[^<>]{0,200}/>|</?[a-zA-Z]\w*", re.MULTILINE)
_CLOSERS = {"}}": "{{", "]]": "[[", "|}": "{|"}
_NEEDS_NO_END = {"br", "hr", "wbr", "li", "dt", "dd", "td", "th", "tr"}
_MOST_UNCLOSED = 200
_BLOCK_STARTS = ("#", "- ", " ", "|", "!")
_FORMULA_TAGS = {"math", "chem", "ce", "hiero"}


class TangledMarkupError(Exception):
    """A page would take too long to parse."""


@dataclass
class Article:
    text: str = ""
    links: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    is_disambiguation: bool = False


def parse_wikitext(wikitext: str, language: Language, namespaces: Mapping[str, int]) -> Article:
    """`namespaces` gives the numbers of the wiki's own names for them, in lower case."""
    wikitext = _without_references(_COMMENT.sub("", wikitext))
    if _unclosed(wikitext) > _MOST_UNCLOSED:
        raise TangledMarkupError
    code = mwparserfromhell.parse(wikitext, skip_style_tags=True)
    renderer = _Renderer(language, {**language.wiki.namespaces, **namespaces})
    text = "\n".join(_lines(_SWITCH_OR_QUOTES.sub("", renderer.text(code)), language))
    renderer.article.text = without_appendices(re.sub(r"\n{3,}", "\n\n", text), language)
    return renderer.article


def _unclosed(wikitext: str) -> int:
    """How many brackets and tags are never closed. The parser reads to the end of the page for each."""
    waiting: Counter[str] = Counter()
    for match in _BRACKET.finditer(wikitext):
        mark = match[0].lower()
        if mark in _CLOSERS or mark.startswith("</"):
            opener = _CLOSERS.get(mark) or f"<{mark[2:]}"
            waiting[opener] = max(waiting[opener] - 1, 0)
        elif not mark.endswith("/>") and mark[1:] not in _NEEDS_NO_END:
            waiting[mark] += 1
    return waiting.total()


def _without_references(wikitext: str) -> str:
    """They are half of an article's markup, and parsing them would only cost time."""
    pieces, position, opened = [], 0, None
    for tag in _REFERENCE_TAG.finditer(wikitext):
        if not tag[1] and not tag[2]:
            opened = tag.start()
        elif tag[1] or opened is None:
            pieces.append(wikitext[position : tag.start() if opened is None else opened])
            position, opened = tag.end(), None
    return "".join([*pieces, wikitext[position:]])


def _lines(text: str, language: Language) -> Iterator[str]:
    for raw in _unwrapped(text.split("\n")):
        line = re.sub("^(?:- )+", "- ", " ".join(raw.split()))
        if line.startswith(("|", "!")):  # a row of a table that a template opened
            continue
        if line.startswith("#"):
            yield f"\n{' '.join(_UNUSABLE.sub('', line).split())}\n"
            continue
        if _UNUSABLE.search(line):
            line = _LOST_AFTER_SENTENCE.sub(_kept_if_inside_a_sentence, _LOST_ASIDE.sub("", line))
            sentences = (sentence.text for sentence in language.text.sentences(line))
            line = " ".join(sentence for sentence in sentences if not _UNUSABLE.search(sentence))
        if not raw or any(map(str.isalnum, line)):
            yield line


def _unwrapped(lines: list[str]) -> list[str]:
    """A sentence may run over several lines, and must be whole to be left out whole."""
    joined: list[list[str]] = []
    for before, line in zip(["", *lines], lines, strict=False):
        is_open = any(map(str.isalnum, before)) and not before.rstrip(f" {_LOST}\"”')").endswith(tuple(".!?:"))
        may_join = all(each.strip() and not each.startswith(_BLOCK_STARTS) for each in (before, line))
        if may_join and (is_open or line[0].islower()):
            joined[-1].append(line)
        else:
            joined.append([line])
    return [" ".join(parts) for parts in joined]


def _kept_if_inside_a_sentence(marks: re.Match[str]) -> str:
    """A template that touches a sentence's full stop is a footnote or a remark, unless the sentence goes on."""
    return marks[0] if marks.string[marks.end() + 1 : marks.end() + 2].islower() else ""


class _Renderer:
    def __init__(self, language: Language, namespaces: Mapping[str, int]) -> None:
        self.article = Article()
        self._rules = language.wiki
        self._namespaces = namespaces

    def text(self, code: Wikicode | None) -> str:
        return "".join(map(self._node, code.nodes)) if code else ""

    def _node(self, node: nodes.Node) -> str:
        match node:
            case nodes.Text():
                return str(node)
            case nodes.Wikilink():
                return self._link(node)
            case nodes.Template():
                return self._template(node)
            case nodes.Tag():
                return self._tag(node)
            case nodes.Heading():
                return f"\n{'#' * max(node.level, 2)} {self.text(node.title)}\n"
            case nodes.HTMLEntity():
                return str(node.normalize())
            case nodes.ExternalLink():
                return self.text(node.title) if node.brackets else str(node.url)
        return _LOST_FIGURES

    def _link(self, link: nodes.Wikilink) -> str:
        target = self.text(link.title).strip()
        prefix, colon, rest = target.partition(":")
        namespace = self._namespaces.get(prefix.strip().lower()) if colon else None
        if namespace == CATEGORY_NAMESPACE:
            self.article.categories.append(rest.strip())
            return ""
        if namespace == FILE_NAMESPACE:
            self.text(link.text)  # for the links in the caption
            return ""
        if colon and link.text is None and _LANGUAGE_PREFIX.fullmatch(prefix):
            return ""
        if namespace is None and (page := target.lstrip(":").partition("#")[0]):
            self.article.links.append(page)
        return self.text(link.text) or target.lstrip(":")

    def _template(self, template: nodes.Template) -> str:
        name = " ".join(str(template.name).replace("_", " ").lower().split())
        prefix, _, rest = name.partition(":")
        name = rest if self._namespaces.get(prefix) == TEMPLATE_NAMESPACE else name
        # Rendered whether or not the template is known, because an infobox's links count for centrality.
        values = {str(parameter.name).strip(): self.text(parameter.value).strip() for parameter in template.params}
        arguments = [value for key, value in values.items() if key.isdecimal()]
        options = {key: value for key, value in values.items() if value and not key.isdecimal()}
        if name.startswith("formatnum:") and not arguments:
            return self.text(template.name).partition(":")[2].strip()
        self.article.is_disambiguation |= self._rules.marks_disambiguation(name)
        rendered = self._rules.render(name, arguments, options)
        if rendered is not None:
            return rendered
        return _LOST_FIGURES if re.search(r"\d", str(template)) else _LOST_WORDS

    def _tag(self, tag: nodes.Tag) -> str:
        name = str(tag.tag).lower()
        if name in _FORMULA_TAGS:
            return _LOST_FIGURES
        content = self.text(tag.contents)
        if name in _UNSEEN_TAGS:
            return ""
        if name == "li":
            return f"- {content}"
        if name == "sup" and content[:1] in tuple("0123456789-−"):
            return f"^{content}"  # ten to the sixth is not 106
        return f" {content}" if name in ("br", "dd", "dt") else content
