"""Where a hosted model is, and which credentials may go there."""

import base64
import os
import re
from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from unfounded.errors import InputError, ModelError

_BEFORE_URL = re.compile("@(?=https?://)", re.IGNORECASE)
# A model's own name may hold an @, as in @cf/meta/llama or claude@20250101.
_LIKE_AN_ADDRESS = re.compile(r"://|[:.@]|^localhost|/v1/?$|^$")
_AZURE_HOSTS = (".openai.azure.com", ".services.ai.azure.com", ".cognitiveservices.azure.com")
_SHORTEST_REAL_KEY = 16


@dataclass(frozen=True)
class Service:
    """A provider's own server, and the environment variables that its users know."""

    prefix: str
    url: str
    key_variables: tuple[str, ...] = ()
    url_variable: str | None = None


@dataclass(frozen=True)
class Endpoint:
    """One model on one server. `name` and `url` hold no credentials."""

    name: str
    model: str
    url: str
    is_official: bool
    key_advice: str
    key: str | None = field(repr=False)
    basic_login: str | None = field(repr=False)
    query: str = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)
    needs_key: bool = False

    @property
    def is_azure(self) -> bool:
        return _is_azure(urlsplit(self.url))

    def checked_key(self) -> str | None:
        if self.needs_key and not self.key:
            raise ModelError(f"{self.name} needs an API key. {self.key_advice}")
        if self.key and not (self.key.isascii() and self.key.isprintable()):
            raise ModelError(f"The API key for {self.name} holds characters that no key has. {self.key_advice}")
        return self.key

    def redact(self, text: str, *, is_answer: bool = False) -> str:
        """Hide the credentials in a server's text. In an answer, a stand-in key such as "none" is only a word."""
        for secret in self.secrets:
            if len(secret) >= (_SHORTEST_REAL_KEY if is_answer else 3):
                text = text.replace(secret, "[hidden]")
        return text


def find_endpoint(service: Service, target: str, *, send_key: bool) -> Endpoint:
    """Read `NAME` or `NAME@URL`. No error repeats the URL, which may hold a password."""
    model, *given = (part.strip() for part in _BEFORE_URL.split(target, maxsplit=1))
    _, at, after = model[1:].partition("@")
    if not model or "://" in model or (at and _LIKE_AN_ADDRESS.search(after)):
        raise InputError(
            f"To use your own server, write {service.prefix}:NAME@URL, with the model's name and a URL that starts "
            f"with http:// or https://. For example: {service.prefix}:my-model@http://127.0.0.1:8000/v1"
        )
    from_environment = os.environ.get(service.url_variable, "").strip() if service.url_variable else ""
    parts = _split(given[0] if given else from_environment or service.url, model)
    path = parts.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/messages")
    url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}{path or '/v1'}"
    is_official = url == service.url

    variables = (("AZURE_OPENAI_API_KEY",) if _is_azure(parts) else ()) + service.key_variables
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    basic_login = base64.b64encode(f"{user}:{password}".encode()).decode() if user and password else None
    key = None if basic_login else password or user or None
    wants_usual_key = bool(variables) and not key and (is_official or send_key or not given)
    if wants_usual_key:
        variable = next((name for name in variables if os.environ.get(name, "").strip()), variables[0])
        key = os.environ.get(variable, "").strip() or None
        advice = f"Set {variable} to a valid key."
    elif key or basic_login:
        advice = "Check the credentials in the URL."
    else:
        advice = "Put its key in the URL, as in https://:KEY@HOST/v1"
        advice += f", or set {variables[0]} and add --send-key." if variables else "."

    in_query = [value for name, value in parse_qsl(parts.query) if name != "api-version"]
    secrets = {key, basic_login, password, parts.password, parts.query, *in_query}
    return Endpoint(
        name=f"{service.prefix}:{model}" + ("" if is_official else f"@{url}"),
        model=model,
        url=url,
        is_official=is_official,
        key_advice=advice,
        key=key,
        basic_login=basic_login,
        query=parts.query,
        secrets=tuple(sorted((secret for secret in secrets if secret), key=len, reverse=True)),
        needs_key=wants_usual_key and is_official,
    )


def _split(url: str, model: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        # An @ after the host means that a password held a / or the like, and has been taken for the host.
        is_sound = parts.port != 0 and "@" not in parts.path + parts.query + parts.fragment
        if is_sound and parts.scheme in ("http", "https") and parts.hostname and not re.search(r"\s", url):
            parts.hostname.encode("idna")
            return parts
    except ValueError:
        pass
    raise InputError(
        f"Cannot read the server's URL for {model}. Write it like http://127.0.0.1:8000/v1, and percent-encode "
        "any / ? # @ or space in a password or a path."
    )


def _is_azure(parts: SplitResult) -> bool:
    return (parts.hostname or "").endswith(_AZURE_HOSTS)
