"""Pages from a running wiki, through MediaWiki's Action API: one request at a time, as Wikimedia asks."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from time import sleep
from typing import Any
from urllib.parse import urlencode

from unfounded import progress
from unfounded.corpus import download
from unfounded.corpus.entries import Entry, Read, Redirect, Skipped
from unfounded.corpus.readers.mediawiki_dump import from_wikitext
from unfounded.corpus.readers.wiki_exports import without_appendices
from unfounded.errors import DownloadError, InputError
from unfounded.languages import Language
from unfounded.languages.rules.wiki import CATEGORY_NAMESPACE
from unfounded.storage import make_private

_LAG_PAUSE = 5.0
_LAG_ATTEMPTS = 12
_TITLES_AT_ONCE = 20  # the limit is 50, but they must fit an address
_HEADING = re.compile(r"^(={2,6}) *([^=\n][^\n]{0,300}?) *\1 *$", re.MULTILINE)
_ABOUT = {"inprop": "url", "ppprop": "disambiguation", "redirects": "1"}
_EXTRACTS = {"prop": "extracts|info|links|categories|pageprops", "explaintext": "1", "exsectionformat": "wiki"}
_EXTRACTS |= {"plnamespace": "0", "pllimit": "max", "clshow": "!hidden", "cllimit": "max"}
_WIKITEXT = {"prop": "revisions|info|pageprops", "rvprop": "ids|content", "rvslots": "main"}

Json = dict[str, Any]


@dataclass(frozen=True)
class WikiPages:
    """Pages to fetch, by title and by category. `depth` is how many levels of subcategories to enter.

    `api` is the address of the wiki's api.php; without it, Wikipedia in the corpus's language is asked.
    """

    titles: Sequence[str] = ()
    categories: Sequence[str] = ()
    depth: int = 0
    api: str | None = None

    def address(self, language: Language) -> str:
        return self.api or f"https://{language.code}.wikipedia.org/w/api.php"


def read_wiki(wanted: WikiPages, language: Language, replies: Path) -> Iterator[Read]:
    """Each reply is kept in the folder `replies`, so that a second attempt asks only for the rest."""
    wiki = _Wiki(wanted.address(language), language, replies)
    try:
        yield from wiki.read(wanted)
    except (KeyError, TypeError, AttributeError, IndexError) as error:
        raise wiki.not_an_api() from error


class _Wiki:
    def __init__(self, api: str, language: Language, replies: Path) -> None:
        self._api = api
        self._name = download.without_secrets(api)
        self._language = language
        self._replies = replies
        self._namespaces = dict(language.wiki.namespaces)
        self._licence: str | None = None
        self._properties = _WIKITEXT

    def read(self, wanted: WikiPages) -> Iterator[Read]:
        self._learn_about_the_site()
        titles = dict.fromkeys(wanted.titles)
        for category in wanted.categories:
            members = list(self._members(category, wanted.depth))
            titles |= dict.fromkeys(members)
            if not members:
                yield Skipped(f"The category {category!r} has no articles. Check its spelling, or raise --depth.")
        waiting = iter(titles)
        with progress.task("Fetching pages", len(titles)) as advance:
            while batch := list(islice(waiting, _TITLES_AT_ONCE)):
                yield from self._pages(batch)
                advance(len(batch))

    def not_an_api(self) -> InputError:
        return InputError(f"{self._name} does not answer as MediaWiki does. Give --api the address of api.php.")

    def _learn_about_the_site(self) -> None:
        site = next(self._query({"meta": "siteinfo", "siprop": "namespaces|rightsinfo|extensions"}))
        self._licence = site.get("rightsinfo", {}).get("text") or None
        for namespace in _listed(site.get("namespaces", [])):
            if name := namespace.get("name") or namespace.get("*"):
                self._namespaces[name.lower()] = namespace["id"]
        # The server's own plain text has every template expanded.
        if any(extension.get("name") == "TextExtracts" for extension in site.get("extensions", [])):
            self._properties = _EXTRACTS

    def _members(self, category: str, depth: int) -> Iterator[str]:
        prefix, _, rest = category.partition(":")
        is_prefixed = self._namespaces.get(prefix.lower()) == CATEGORY_NAMESPACE
        level = [f"Category:{rest if is_prefixed else category}"]
        seen = set(level)
        for _level in range(depth + 1):
            below = []
            for title in level:
                listing = {"list": "categorymembers", "cmtitle": title, "cmtype": "page|subcat", "cmlimit": "max"}
                for member in (member for part in self._query(listing) for member in part["categorymembers"]):
                    if member["ns"] == 0:
                        yield member["title"]
                    elif member["ns"] == CATEGORY_NAMESPACE and member["title"] not in seen:
                        seen.add(member["title"])
                        below.append(member["title"])
            if not (level := below):
                break

    def _pages(self, titles: list[str]) -> Iterator[Read]:
        yield from (Skipped(f"{title!r} cannot be a page's title.") for title in titles if "|" in title)
        asked = "|".join(title for title in titles if "|" not in title)
        pages: dict[str, Json] = {}
        for part in self._query({**_ABOUT, **self._properties, "titles": asked}):
            yield from (Redirect(redirect["from"], redirect["to"]) for redirect in part.get("redirects", []))
            for page in _listed(part.get("pages", [])):
                merged = pages.setdefault(page["title"], {})
                for key, value in page.items():  # a page's lists come in parts
                    merged[key] = merged.get(key, []) + value if isinstance(value, list) else value
        for title in sorted(pages):
            yield from self._page(pages[title])

    def _page(self, page: Json) -> Iterator[Read]:
        title = page["title"]
        revision = page.get("revisions", [{}])[0]
        number = revision.get("revid") or page.get("lastrevid")
        about = Entry(title, "", revision=number and str(number), licence=self._licence, url=page.get("fullurl"))
        slot = revision.get("slots", {}).get("main", revision)
        if "missing" in page or "invalid" in page:
            yield Skipped(f"The wiki has no page called {title!r}. Check its spelling and capitals.")
        elif "disambiguation" in page.get("pageprops", {}):
            yield Skipped(f"The page {title!r} only lists namesakes. Name the one that you mean.")
        elif "extract" in page:
            text = _HEADING.sub(lambda heading: f"{'#' * len(heading[1])} {heading[2]}", page["extract"])
            yield replace(
                about,
                text=without_appendices(re.sub(r"\n+", "\n\n", text), self._language),
                links=[link["title"] for link in page.get("links", [])],
                categories=[category["title"].partition(":")[2] for category in page.get("categories", [])],
            )
        else:
            wikitext = slot.get("content") or slot.get("*") or ""
            reads = list(from_wikitext(about, wikitext, self._language, self._namespaces))
            yield from reads or [Skipped(f"The page {title!r} has no prose.")]

    def _query(self, parameters: dict[str, str]) -> Iterator[Json]:
        """The parts of one answer, to the end of its continuation."""
        continuation: Json = {"continue": ""}
        seen = set()
        while continuation:
            marker = urlencode(continuation)
            if marker in seen:
                raise InputError(f"{self._name} repeats one part of its answer. Try again later.")
            seen.add(marker)
            reply = self._reply(
                {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5", **parameters, **continuation}
            )
            if "query" in reply:
                yield reply["query"]
            elif "batchcomplete" not in reply or "meta" in parameters:
                raise self.not_an_api()
            continuation = reply.get("continue", {})

    def _reply(self, parameters: Json) -> Json:
        url = f"{self._api}{'&' if '?' in self._api else '?'}{urlencode(parameters)}"
        kept = self._replies / hashlib.sha256(url.encode()).hexdigest()[:32]
        if not kept.exists():
            body = self._fetch(url)
            make_private(self._replies)
            kept.with_suffix(".partial").write_bytes(body)
            kept.with_suffix(".partial").replace(kept)
        return self._parsed(kept.read_bytes())

    def _fetch(self, url: str) -> bytes:
        for _ in range(_LAG_ATTEMPTS):
            body, headers = download.fetch(url)
            error = self._parsed(body).get("error")  # errors come with HTTP 200
            if not error:
                return body
            if error["code"] not in ("maxlag", "ratelimited"):
                raise InputError(
                    f"{self._name} refused: {(error.get('info') or error['code']).rstrip('.')}. "
                    "Check what you asked for; a private wiki can be read from an XML export."
                )
            sleep(max(_LAG_PAUSE, download.pause_asked(headers)))
        raise DownloadError(f"{self._name} is overloaded. Run the same command later: it resumes.")

    def _parsed(self, body: bytes) -> Json:
        try:
            reply = json.loads(body)
        except (ValueError, RecursionError) as error:
            raise self.not_an_api() from error
        if not isinstance(reply, dict):
            raise self.not_an_api()
        return reply


def _listed(items: Json | list[Json]) -> list[Json]:
    """Before MediaWiki 1.25 there is no `formatversion`, and lists come keyed by id."""
    return list(items.values()) if isinstance(items, dict) else items
