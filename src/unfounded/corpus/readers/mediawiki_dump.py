"""MediaWiki's XML dumps and exports, read as a stream."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote
from xml.parsers import expat

from unfounded.corpus.entries import LONGEST_DOCUMENT, Entry, Read, Redirect, Skipped, normalised
from unfounded.corpus.readers.files import File, ReadOptions
from unfounded.corpus.readers.wiki_exports import licence_of
from unfounded.errors import InputError, import_extra
from unfounded.languages import Language

_DEEPEST = 20
# Paths below the root. A later revision overwrites an earlier one, so the last stands.
_TITLE, _NAMESPACE, _REDIRECT = ("page", "title"), ("page", "ns"), ("page", "redirect")
_REVISION, _MODEL, _TEXT = (("page", "revision", name) for name in ("id", "model", "text"))
_BASE, _NAMESPACE_NAME = ("siteinfo", "base"), ("siteinfo", "namespaces", "namespace")
_WANTED = {_TITLE, _NAMESPACE, _REVISION, _MODEL, _TEXT, _BASE, _NAMESPACE_NAME}
_REDIRECT_TEXT = re.compile(r"\s*#\w+\s*:?\s*\[\[([^\[\]|#]+)")

Page = dict[tuple[str, ...], str]


def read_dump(file: File, options: ReadOptions) -> Iterator[Read]:
    file.verify()
    dump = _Dump(file)
    for page in dump.pages():
        title, text = page.get(_TITLE, ""), page.get(_TEXT, "")
        prefix, colon, _ = title.partition(":")
        # Dumps from before 2012 give neither the namespace nor a redirect's target.
        namespace = page.get(_NAMESPACE) or str(dump.namespaces.get(prefix.lower(), 0) if colon else 0)
        if namespace != "0" or page.get(_MODEL, "wikitext") != "wikitext":
            continue
        if _REDIRECT in page or text.lstrip()[:9].upper() == "#REDIRECT":
            written = _REDIRECT_TEXT.match(text)
            yield Redirect(title, page.get(_REDIRECT) or (written[1] if written else ""))
        else:
            url = _address(dump.base, title)
            about = Entry(title, "", revision=page.get(_REVISION), licence=licence_of(url), url=url)
            yield from from_wikitext(about, text, options.language, dump.namespaces)


def from_wikitext(about: Entry, wikitext: str, language: Language, namespaces: dict[str, int]) -> Iterator[Read]:
    """The page as a document. One that has no prose, or only lists namesakes, is not a document."""
    import_extra("mwparserfromhell", extra="wiki", purpose="Reading a wiki's markup")
    from unfounded.corpus.readers.wikitext import TangledMarkupError, parse_wikitext

    try:
        article = parse_wikitext(wikitext, language, namespaces)
    except (RecursionError, TangledMarkupError):
        yield Skipped(f"The markup of the page {about.title!r} is nested too deeply, or is never closed.")
        return
    if any(line and line[0] != "#" for line in article.text.split("\n")) and not article.is_disambiguation:
        yield replace(about, text=article.text, links=article.links, categories=article.categories)


def _address(main_page: str, title: str) -> str | None:
    folder, separator, _ = main_page.rpartition("=" if "?title=" in main_page else "/")
    return folder + separator + quote(normalised(title).replace(" ", "_")) if folder else None


class _Dump:
    def __init__(self, file: File) -> None:
        self.base = ""
        self.namespaces: dict[str, int] = {}
        self._file = file
        self._path: tuple[str, ...] = ()
        self._attributes: dict[str, str] = {}
        self._pieces: list[str] = []
        self._page: Page = {}
        self._finished: list[Page] = []
        self._bytes_since_a_tag = 0

    def pages(self) -> Iterator[Page]:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = self._refuse_declarations
        try:
            for block in self._file.blocks():
                self._bytes_since_a_tag += len(block)
                if self._bytes_since_a_tag > LONGEST_DOCUMENT:
                    raise self._not_a_dump(f"one element holds more than {LONGEST_DOCUMENT / 1e6:,.0f} MB")
                parser.Parse(block, False)
                yield from self._finished
                self._finished.clear()
            parser.Parse(b"", True)
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise self._file.damaged(error) from error
        yield from self._finished

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._path += (name,)
        self._attributes, self._pieces, self._bytes_since_a_tag = attributes, [], 0
        if len(self._path) > _DEEPEST:
            raise self._not_a_dump(f"its elements are nested more than {_DEEPEST} deep")

    def _text(self, text: str) -> None:
        if self._path[1:] in _WANTED:
            self._pieces.append(text)

    def _end(self, name: str) -> None:
        path, self._path, text = self._path[1:], self._path[:-1], "".join(self._pieces)
        if path == ("page",):
            self._finished.append(self._page)
            self._page = {}
        elif path == _BASE:
            self.base = text
        elif path == _NAMESPACE_NAME:
            self.namespaces |= {text.lower(): int(self._attributes["key"])} if text else {}
        elif path == _REDIRECT:
            self._page[path] = self._attributes.get("title", "")
        elif path in _WANTED:
            self._page[path] = text

    def _refuse_declarations(self, *declaration: object) -> None:
        raise self._not_a_dump("it has a DOCTYPE, whose entities can expand without bound")

    def _not_a_dump(self, cause: str) -> InputError:
        return InputError(f"{self._file.name} is not a dump as MediaWiki writes them: {cause}. Export it again.")
