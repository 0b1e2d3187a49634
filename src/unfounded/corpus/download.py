"""Fetching over HTTP: polite retries, and downloads that resume and finish atomically."""

import hashlib
import http.client
import os
import re
import urllib.error
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from email.message import Message
from functools import cache
from pathlib import Path, PurePosixPath
from time import sleep
from urllib.parse import quote, unquote, urlsplit

from unfounded import progress
from unfounded.cache import cache_folder, locked
from unfounded.errors import DownloadError, writing
from unfounded.headers import retry_after
from unfounded.version import __version__

_ATTEMPTS = 4
_FIRST_PAUSE = 1.0
_LONGEST_PAUSE = 300
_TIMEOUT = 60
_BLOCK = 1 << 18
_LARGEST_REPLY = 200_000_000


class _TransientError(Exception):
    """A fault that another attempt may not meet."""

    def __init__(self, cause: object, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


class _RangeError(_TransientError):
    """The server cannot continue from where the draft ends."""


def download(url: str, target: Path | None = None) -> Path:
    """Fetch `url` once, to `target` or into the cache. A file under that name is always whole.

    What arrived before a cut is kept, and the next attempt or the next call asks only for the rest.
    """
    target = target or _cache_path(url)
    if not target.exists():
        with writing(target), locked(target):
            if not target.exists():
                _Draft(url, target).complete()
    return target


def fetch(url: str) -> tuple[bytes, Message]:
    """A small reply and its headers."""
    failures = 0
    while True:
        try:
            with _opened(url, {}) as response:
                body = bytearray()
                for block in _blocks(response):
                    body += block
                    if len(body) > _LARGEST_REPLY:
                        raise DownloadError(f"The reply of {without_secrets(url)} does not end. Check the address.")
                return bytes(body), response.headers
        except _TransientError as error:
            failures += 1
            _pause_or_give_up(url, error, failures)


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def without_secrets(url: str) -> str:
    """An address without its query or password, either of which may be a secret."""
    scheme, _, rest = url.partition("?")[0].partition("://")
    host, slash, path = rest.partition("/")
    return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}" if rest else url


def file_name(url: str) -> str:
    return re.sub(r"[^\w.-]", "_", PurePosixPath(unquote(url.partition("?")[0])).name)[-100:].lstrip(".") or "download"


def pause_asked(headers: Message) -> float:
    return min(retry_after(headers) or 0, _LONGEST_PAUSE)


def _cache_path(url: str) -> Path:
    return cache_folder() / "downloads" / hashlib.sha256(url.encode()).hexdigest()[:16] / file_name(url)


class _Draft:
    def __init__(self, url: str, target: Path) -> None:
        self._url = url
        self._target = target
        self._file = target.with_name(f"{target.name}.partial")
        self._version_file = target.with_name(f"{target.name}.version")
        self._announced = False

    def complete(self) -> None:
        failures, furthest = 0, self._size()
        while True:
            try:
                self._continue()
                break
            except _TransientError as error:
                if isinstance(error, _RangeError):
                    self._file.unlink(missing_ok=True)
                failures = 1 if self._size() > furthest else failures + 1
                furthest = max(furthest, self._size())
                _pause_or_give_up(self._url, error, failures, kept=self._size())
        self._file.replace(self._target)
        self._version_file.unlink(missing_ok=True)

    def _size(self) -> int:
        return self._file.stat().st_size if self._file.exists() else 0

    def _continue(self) -> None:
        # Without a version to compare, the start of one file could be joined to the end of another.
        version = self._version_file.read_text(encoding="utf-8") if self._version_file.exists() else ""
        have = self._size() if version else 0
        with _opened(self._url, {"Range": f"bytes={have}-", "If-Range": version} if have else {}) as response:
            if response.status != 206:
                have = 0
                self._file.write_bytes(b"")
                self._version_file.write_text(_version(response.headers), encoding="utf-8")
            elif _version(response.headers) not in ("", version) or _range_start(response.headers) != have:
                raise _RangeError("the server sent another part than was asked for")
            total = None if response.length is None else have + response.length
            self._announce(have, total)
            with self._file.open("ab") as file, progress.task(f"Downloading {self._target.name}", total) as advance:
                advance(have)
                for block in _blocks(response):
                    advance(file.write(block))
                file.flush()
                os.fsync(file.fileno())
            whole = response.headers.get("Content-Range", "").rpartition("/")[2]
            if whole.isdigit() and self._size() < int(whole):
                raise _TransientError("the server sent only a part")

    def _announce(self, have: int, total: int | None) -> None:
        if not self._announced:
            size = f" ({total / 1e6:,.1f} MB)" if total else ""
            resumed = f", resuming after {have / 1e6:,.1f} MB" if have else ""
            progress.note(f"Downloading {without_secrets(self._url)}{size}{resumed}.")
            self._announced = True


def _version(headers: Message) -> str:
    tag = headers.get("ETag", "")
    return tag if tag.startswith('"') else headers.get("Last-Modified", "")


def _range_start(headers: Message) -> int | None:
    match = re.match(r"bytes (\d{1,20})-", headers.get("Content-Range", ""))
    return int(match[1]) if match else None


@contextmanager
def _opened(url: str, headers: Mapping[str, str]) -> Iterator[http.client.HTTPResponse]:
    contact = os.environ.get("UNFOUNDED_CONTACT", "")
    agent = f"unfounded/{__version__} ({quote(contact, safe=' @:/+') or 'hallucination benchmark; no contact given'})"
    try:
        if not is_url(url) or urlsplit(url).username:
            raise ValueError("it must begin with http:// or https://, and hold no user name")
        address = quote(url, safe="%/:?=&#+@[]~!$'()*,;")
        request = urllib.request.Request(address, headers={"User-Agent": agent, **headers})
        response = urllib.request.build_opener().open(request, timeout=_TIMEOUT)
    except urllib.error.HTTPError as error:
        error.close()
        if error.code == 416:
            raise _RangeError("HTTP 416") from error
        if error.code == 429 and not contact:
            _suggest_contact()
        if error.code in (408, 429) or error.code >= 500:
            raise _TransientError(f"HTTP {error.code}", pause_asked(error.headers)) from error
        raise DownloadError(
            f"Cannot download {without_secrets(url)}: HTTP {error.code}. Check the address, or fetch the file and "
            "give its path."
        ) from error
    except (ValueError, http.client.InvalidURL) as error:
        raise DownloadError(f"{without_secrets(url)} is not a usable address: {error}.") from error
    except (OSError, http.client.HTTPException) as error:
        raise _TransientError(getattr(error, "reason", error)) from error
    with response:
        yield response


@cache
def _suggest_contact() -> None:
    progress.note(
        "The server is limiting the rate. Wikimedia allows 20 times as many requests to a client that says who runs "
        "it: set UNFOUNDED_CONTACT to your e-mail address or web page."
    )


def _blocks(response: http.client.HTTPResponse) -> Iterator[bytes]:
    try:
        while block := response.read1(_BLOCK):
            yield block
    except (OSError, http.client.HTTPException) as error:
        raise _TransientError(f"the connection broke ({type(error).__name__})") from error
    if response.length:
        raise _TransientError(f"the connection was cut {response.length:,} bytes before the end")


def _pause_or_give_up(url: str, error: _TransientError, failures: int, kept: int = 0) -> None:
    if failures >= _ATTEMPTS:
        resume = f"; the {kept / 1e6:,.1f} MB that arrived are kept" if kept else ""
        raise DownloadError(
            f"Cannot download {without_secrets(url)}: {error}. "
            f"Check the network and run the same command again{resume}."
        ) from error
    sleep(max(error.wait, _FIRST_PAUSE * 2 ** (failures - 1)))
