"""What the HTTP providers share: connections, and one POST."""

import asyncio
import difflib
import json
import os
import socket
import ssl
from abc import abstractmethod
from collections.abc import AsyncGenerator, Mapping
from dataclasses import replace
from typing import Any, ClassVar
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp

from unfounded import progress
from unfounded.errors import ModelError
from unfounded.models.chat import Message, Reply, Sampling, estimate_tokens
from unfounded.models.endpoint import Service, find_endpoint
from unfounded.models.http_errors import ServerError, UnknownModelError, failed_reply
from unfounded.models.manner import Manner, merged
from unfounded.models.options import ModelOptions
from unfounded.models.per_loop import PerLoop
from unfounded.models.provider import Provider, RefusedParameterError, Request, TransientError
from unfounded.version import __version__

_LARGEST_REPLY = 64 * 2**20
_CONNECT_SECONDS = 15
_SECONDS_WITHOUT_TOKEN_LIMIT = 600
_LONGEST_TIMEOUT_SECONDS = 1800
_SHORTEST_CONTEXT = 2000  # tokens
_LEAST_SHARE_READ = 0.55  # of our estimate, which may be far too high


class HttpProvider(Provider):
    """A subclass writes the request and reads the reply."""

    service: ClassVar[Service]
    path: ClassVar[str]
    listing: ClassVar = ("/models", "data", "id")  # the path of the list of models, its key, and that of a name
    unreachable_advice = "Check the address, the network, and that the server is running."
    unknown_model_advice = "Check the model's name, and the URL if you gave one: most end in /v1."

    def __init__(self, target: str, options: ModelOptions) -> None:
        self.endpoint = find_endpoint(self.service, target, send_key=options.send_key)
        self.name = self.endpoint.name
        self.root = self.endpoint.url
        self._has_warned_of_cut = False
        self._proxy = _proxy_for(self.endpoint.url)
        self._check_seconds = min(options.timeout or _CONNECT_SECONDS + 1, _CONNECT_SECONDS + 1)
        self._connections = PerLoop(_Connections)

    @abstractmethod
    def headers(self, request: Request) -> dict[str, str]: ...

    @abstractmethod
    def body(self, request: Request) -> dict[str, Any]: ...

    @abstractmethod
    def optional(self, request: Request) -> list[str]:
        """The parameters of this request that can be dropped."""

    @abstractmethod
    def read(self, content: dict[str, Any], request: Request) -> Reply:
        """Read a successful reply. One of another shape may raise whatever indexing into it raises."""

    def require(self, manner: Manner) -> None:
        """The server knows what it takes."""

    def default_timeout(self, sampling: Sampling) -> float:
        """A minute to begin, and then four tokens a second: a busy server on a CPU is that slow."""
        if sampling.max_tokens is None:
            return _SECONDS_WITHOUT_TOKEN_LIMIT
        return min(60 + sampling.max_tokens / 4, _LONGEST_TIMEOUT_SECONDS)

    async def complete(self, request: Request) -> Reply:
        body = merged(self.body(request), request.params)
        status, headers, raw = await self._send("POST", self.path, request, json.dumps(body).encode())
        if status == 200 and (reply := self._read_success(raw, request)):
            self._warn_if_cut(request, reply.input_tokens)
            text = self.endpoint.redact(reply.text, is_answer=True)
            return replace(reply, text=text, tokens=reply.tokens if text == reply.text else ())  # they spell it too
        error = ServerError.read(self.endpoint, status, headers, raw)
        optional = [name for name in self.optional(request) if name not in {*request.dropped, *request.params}]
        try:
            return failed_reply(error, self.endpoint, request, optional)
        except UnknownModelError as unknown:
            raise ModelError(f"{unknown} {self.unknown_model_advice}{await self._models_on_offer(request)}") from None

    async def check(self, *, may_ask: bool) -> None:
        """Look for the model in the server's list. If it is not there, which some servers allow, ask for a token."""
        request = Request((Message("user", "1"),), Sampling(max_tokens=1))
        try:
            listed = {*await self._listed_models(request)} & {self.endpoint.model, f"{self.endpoint.model}:latest"}
            if not listed and may_ask:
                async with asyncio.timeout(self._check_seconds):
                    await self.complete(request)
        except TransientError as error:
            if error.kind == "unreachable":
                raise ModelError(f"Cannot reach {self.name}: {error}") from None
        except (RefusedParameterError, TimeoutError):
            pass  # the real calls deal with these

    async def close(self) -> None:
        if connections := self._connections.pop():
            await connections.close()

    def _read_success(self, raw: bytes, request: Request) -> Reply | None:
        try:
            content = json.loads(raw.decode("utf-8-sig", errors="replace"))
            return None if content.get("error") else self.read(content, request)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            start = " ".join(self.endpoint.redact(raw.decode(errors="replace"))[:100].split())
            raise TransientError("server", f"its reply is not a chat reply ({start!r}). Check the URL.") from None

    def _warn_if_cut(self, request: Request, tokens_read: int | None) -> None:
        expected = estimate_tokens(request.messages)
        is_cut = tokens_read and expected > _SHORTEST_CONTEXT and tokens_read < _LEAST_SHARE_READ * expected
        if is_cut and not self._has_warned_of_cut:
            self._has_warned_of_cut = True
            progress.note(
                f"{self.name} read {tokens_read:,} tokens of a prompt of about {expected:,}, so it may be cutting "
                "prompts short. Give the server a longer context. For Ollama, write ollama:NAME, which sets one."
            )

    async def _send(
        self, method: str, path: str, request: Request, data: bytes | None = None
    ) -> tuple[int, Mapping[str, str], bytes]:
        endpoint = self.endpoint
        headers = self.headers(request)
        if endpoint.basic_login:
            headers["Authorization"] = f"Basic {endpoint.basic_login}"
        url = self.root + path + (f"?{endpoint.query}" if endpoint.query else "")
        session = await self._connections.get().session()
        # No error is chained to aiohttp's, which can hold the URL and the headers.
        try:
            async with session.request(
                method, url, data=data, headers=headers, proxy=self._proxy, allow_redirects=False
            ) as response:
                raw = bytearray()
                async for chunk in response.content.iter_any():
                    raw += chunk
                    if len(raw) > _LARGEST_REPLY:
                        raise ModelError(f"{self.name} sent a reply of over 64 MB. Check the URL.")
                return response.status, response.headers, bytes(raw)
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.ClientHttpProxyError) as error:
            raise TransientError("unreachable", self._why_unreachable(error)) from None
        except aiohttp.InvalidURL:
            raise ModelError(f"Cannot use the URL of {self.name}, or of the proxy in the environment.") from None
        except (aiohttp.ClientError, OSError) as error:
            raise TransientError("server", f"the connection broke ({type(error).__name__}).") from None

    def _why_unreachable(self, error: Exception) -> str:
        if isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientHttpProxyError):
            return "the proxy did not let the request through. Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY."
        cause = getattr(error, "os_error", None)
        if isinstance(cause, ssl.SSLCertVerificationError):
            return "its certificate is not trusted. If you trust it, set SSL_CERT_FILE to its authority's certificate."
        if isinstance(cause, ssl.SSLError):
            return "it does not speak TLS. Try http:// in place of https://."
        if isinstance(cause, socket.gaierror):
            return f"its host name is not known. {self.unreachable_advice}"
        reason = os.strerror(cause.errno).lower() if cause and cause.errno else "no connection"
        return f"{reason}. {self.unreachable_advice}"

    async def _listed_models(self, request: Request) -> list[str]:
        path, key, name = self.listing
        try:
            async with asyncio.timeout(3):
                _, _, raw = await self._send("GET", path, request)
            return [str(model[name]) for model in json.loads(raw)[key]][:2000]
        except TransientError as error:
            if error.kind == "unreachable":
                raise
            return []
        except (TimeoutError, ValueError, LookupError, TypeError):
            return []

    async def _models_on_offer(self, request: Request) -> str:
        names = await self._listed_models(request)
        nearest = difflib.get_close_matches(self.endpoint.model, names, n=5, cutoff=0)
        return self.endpoint.redact(f" The nearest names on the server: {', '.join(nearest)}.") if nearest else ""


class _Connections:
    """One loop's session. It lives in an async generator, which the loop closes as it ends if nobody has."""

    def __init__(self) -> None:
        self._lifetime = self._open()
        self._session: aiohttp.ClientSession | None = None

    async def session(self) -> aiohttp.ClientSession:
        self._session = self._session or await anext(self._lifetime)
        return self._session

    async def close(self) -> None:
        await self._lifetime.aclose()

    @staticmethod
    async def _open() -> AsyncGenerator[aiohttp.ClientSession]:
        async with aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),  # the wrapper bounds the requests in flight, and times them
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=_CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"Content-Type": "application/json", "User-Agent": f"unfounded/{__version__}"},
        ) as session:
            yield session


def _proxy_for(url: str) -> str | None:
    """Looked up once. aiohttp's `trust_env` would do it in a thread for every request, and send .netrc logins."""
    parts = urlsplit(url)
    if parts.hostname in ("localhost", "127.0.0.1", "::1") or proxy_bypass(parts.netloc):
        return None
    proxy = getproxies().get(parts.scheme)
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


def token_count(usage: object, *names: str) -> int | None:
    """The sum of the counts `names` in a reply's usage, or None if it has none of them."""
    counts = [usage.get(name) for name in names] if isinstance(usage, dict) else []
    known = [count for count in counts if isinstance(count, int) and 0 <= count < 2**40]
    return sum(known) if known else None
