"""Looking for a name on the web, with Brave Search or a SearXNG server. A failed search is never "not found"."""

import asyncio
import html
import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar
from urllib.parse import urlsplit

import aiohttp

from unfounded.errors import InputError, UnfoundedError
from unfounded.headers import retry_after
from unfounded.languages.rules.names import Entity, NameRules
from unfounded.records import Failure
from unfounded.version import __version__

BRAVE_URL = "https://api.search.brave.com/res/v1"
TRIES = 4
FIRST_DELAY = 1.0
LONGEST_DELAY = 60.0
TIMEOUT = 30.0
FAILURES_IN_A_ROW = 5
LARGEST_REPLY = 8 * 2**20

_OR_SKIP = "or leave the web out with --set search=none."
_MARKUP = re.compile(r"</?[a-z]{1,10}>")


class SearchError(UnfoundedError):
    """The search service cannot be used at all."""


class _TransientError(Exception):
    def __init__(self, message: str, delay: float | None = None) -> None:
        super().__init__(message)
        self.delay = delay


class WebSearch(ABC):
    """Use it in `async with`. Searches are meant to go one at a time: both services limit the rate."""

    name: ClassVar[str]
    path: ClassVar[str]

    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        self._url = _checked_url(url, self.name).removesuffix(self.path) + self.path
        self._headers = {"Accept": "application/json", "User-Agent": f"unfounded/{__version__}", **headers}
        self._failures = 0

    async def __aenter__(self) -> "WebSearch":
        self._session = aiohttp.ClientSession(
            headers=self._headers,
            timeout=aiohttp.ClientTimeout(total=TIMEOUT),
            trust_env=urlsplit(self._url).hostname not in ("localhost", "127.0.0.1", "::1"),  # for proxies
        )
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._session.close()

    async def finds(self, entity: Entity, rules: NameRules) -> bool | Failure:
        """Whether a hit's title or snippet holds the name. A hit alone is no proof: services relax quotes."""
        # Words only: both services read punctuation as operators, and SearXNG's "!" sends a query elsewhere.
        query = f'"{_query_words(entity.name)}" {_query_words(entity.place)}'.strip()
        for attempt in range(TRIES):
            try:
                hits = await self._search(query)
            except _TransientError as error:
                trouble = str(error)
                if attempt + 1 < TRIES:
                    await asyncio.sleep(min(error.delay or FIRST_DELAY * 2**attempt, LONGEST_DELAY))
            else:
                self._failures = 0
                return any(rules.occurs(entity.name, text) for text in hits)
        self._failures += 1
        if self._failures >= FAILURES_IN_A_ROW:
            raise SearchError(
                f"{self._failures} searches in a row failed on {self.name}: {trouble}. "
                f"Check the service and run the same command again, {_OR_SKIP}"
            )
        return Failure(kind="search", message=f"{self.name}: {trouble}")

    async def _search(self, query: str) -> list[str]:
        # aiohttp's errors can hold the URL and the key, so none is quoted or chained. A redirect would pass the key on.
        try:
            async with self._session.get(self._url, params=self._parameters(query), allow_redirects=False) as response:
                body = bytearray()
                async for chunk in response.content.iter_any():
                    body += chunk
                    if len(body) > LARGEST_REPLY:
                        raise _TransientError("its reply is too large")
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise _TransientError(f"it cannot be reached ({type(error).__name__})") from None

        if fault := self._lasting_fault(response.status, response.headers, bytes(body)):
            raise SearchError(f"{fault}, {_OR_SKIP}")
        if response.status in (301, 302, 303, 307, 308, 404, 405):
            raise SearchError(f"{self.name} is not at that address (HTTP {response.status}). Check the URL, {_OR_SKIP}")
        if response.status != 200:
            reset = next(iter(_numbers(response.headers, "X-RateLimit-Reset")), None)
            raise _TransientError(f"HTTP {response.status}", retry_after(response.headers) or reset)
        try:
            return self._texts(json.loads(body))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise _TransientError("its reply is not a list of results") from None

    @abstractmethod
    def _parameters(self, query: str) -> dict[str, str]: ...

    @abstractmethod
    def _lasting_fault(self, status: int, headers: Mapping[str, str], body: bytes) -> str | None:
        """What no retry will mend, with its fix."""

    @abstractmethod
    def _texts(self, reply: Any) -> list[str]:
        """The titles and snippets. A reply of another shape may raise whatever indexing into it raises."""


class BraveSearch(WebSearch):
    name = "Brave Search"
    path = "/web/search"

    def __init__(self, key: str, url: str = BRAVE_URL) -> None:
        if not re.fullmatch(r"[!-~]+", key):
            raise InputError(f"Brave Search needs a key in BRAVE_API_KEY, with no spaces in it. Set it, {_OR_SKIP}")
        super().__init__(url, {"X-Subscription-Token": key})

    def _parameters(self, query: str) -> dict[str, str]:
        # The spelling check would search for a real name in place of the made-up one.
        return {"q": query, "count": "20", "spellcheck": "false", "text_decorations": "false"}

    def _lasting_fault(self, status: int, headers: Mapping[str, str], body: bytes) -> str | None:
        if status in (401, 403) or (status != 200 and b"SUBSCRIPTION_TOKEN_INVALID" in body):
            return "Brave Search refuses the key. Check BRAVE_API_KEY"
        # Each header holds a figure for the second and one for the month. A monthly limit of 0 means none.
        limits, remaining = _numbers(headers, "X-RateLimit-Limit"), _numbers(headers, "X-RateLimit-Remaining")
        if status == 402 or (status == 429 and remaining[1:] == [0] and limits[1:] != [0]):
            return "The Brave Search quota is spent. Raise it and run the same command again"
        return None

    def _texts(self, reply: Any) -> list[str]:
        if "web" not in reply and reply["type"] != "search":  # with no hits, "web" is absent
            raise ValueError
        return _fields(reply["web"]["results"] if reply.get("web") else [], "title", "description")


class SearxngSearch(WebSearch):
    name = "SearXNG"
    path = "/search"

    def __init__(self, url: str) -> None:
        super().__init__(url, {})

    def _parameters(self, query: str) -> dict[str, str]:
        return {"q": query, "format": "json"}

    def _lasting_fault(self, status: int, headers: Mapping[str, str], body: bytes) -> str | None:
        if status == 401:
            return "SearXNG asks for a login. Put it in SEARXNG_URL, as https://USER:PASSWORD@HOST"
        if status == 403:
            return "SearXNG refuses to answer in JSON. Add json to search.formats in its settings.yml"
        return None

    def _texts(self, reply: Any) -> list[str]:
        if not reply["results"] and reply.get("unresponsive_engines"):
            raise _TransientError("it found nothing, and some of its engines did not answer")
        return _fields(reply["results"], "title", "content")


def choose_search(choice: str) -> WebSearch | None:
    """`choice` is "brave", a SearXNG URL, "none", or "auto": BRAVE_API_KEY if set, else SEARXNG_URL, else none."""
    key, url = (os.environ.get(name, "").strip() for name in ("BRAVE_API_KEY", "SEARXNG_URL"))
    if choice == "brave" or (choice == "auto" and key):
        return BraveSearch(key, os.environ.get("BRAVE_BASE_URL") or BRAVE_URL)
    if choice == "auto":
        return SearxngSearch(url) if url else None
    return None if choice == "none" else SearxngSearch(choice)


def _checked_url(url: str, service: str) -> str:
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts._replace(query="", fragment="").geturl().rstrip("/")
    except ValueError:
        pass
    raise InputError(f"The address of {service} is not a URL. Give one such as http://localhost:8888.")


def _fields(hits: object, *names: str) -> list[str]:
    if not isinstance(hits, list):
        raise TypeError
    return [html.unescape(_MARKUP.sub("", hit.get(name) or "")) for hit in hits for name in names]


def _numbers(headers: Mapping[str, str], name: str) -> list[float]:
    parts = headers.get(name, "").split(",")
    return [float(part) for part in parts if re.fullmatch(r" ?[0-9]{1,12}(?:\.[0-9]+)?", part)]


def _query_words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+(?:['’-][^\W_]+)*", text))
