"""What a server's error means: try again, drop a parameter, fail one call, or end the run."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from unfounded.errors import ModelError
from unfounded.headers import retry_after
from unfounded.models.chat import Reply, well_formed
from unfounded.models.endpoint import Endpoint
from unfounded.models.provider import FILTERED, TRUNCATED, RefusedParameterError, Request, TransientError

_NO_CREDIT_CODES = {
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
    "billing_error",
}
_BAD_KEY_CODES = {"invalid_api_key", "authentication_error"}
_FILTER_CODES = {"content_filter", "content_policy_violation", "ResponsibleAIPolicyViolation", "invalid_prompt"}
_TOO_LONG_CODES = {"context_length_exceeded", "exceed_context_size_error", "string_above_max_length"}

# For servers that give these no code of their own.
_NO_CREDIT = re.compile("credit balance is too low|reached your specified API usage limits", re.IGNORECASE)
_BAD_KEY = re.compile("API key (not valid|expired)|pass a valid API key", re.IGNORECASE)
_NO_MODEL = re.compile("invalid model|unknown model|not a valid model|model .{0,100}(not found|not exist)", re.I)
_TOO_LONG = re.compile("context (length|size|window|limit)|prompt is too long|input token count", re.IGNORECASE)
_OUT_OF_TOKENS = re.compile("model output limit was reached|max_tokens.? must be greater than .?thinking", re.I)
_OTHER_API = re.compile(r"supported in (the )?/?v1/(responses|chat/completions)|use the responses API", re.I)
_SCHEMA_NAMES = {"response_format": r"json_schema|schema|grammar|text\.format", "output_config": "output format|schema"}
_OTHER_NAMES = {**_SCHEMA_NAMES, "effort": r"reasoning_effort|think|thinking"}


class UnknownModelError(ModelError):
    """The server has no such model, or no such path."""


class OtherApiError(ModelError):
    """The model is there, but not behind chat completions."""


@dataclass(frozen=True)
class ServerError:
    """An error reply, with any credentials in its message hidden."""

    status: int
    headers: Mapping[str, str]
    message: str
    codes: frozenset[str]
    parameter: str
    wait: float | None  # the seconds that it asks for
    is_daily_quota: bool

    @classmethod
    def read(cls, endpoint: Endpoint, status: int, headers: Mapping[str, str], body: bytes) -> "ServerError":
        text = body.decode(errors="replace")
        error = _error_in(text)
        if status == 200:  # a gateway's way to pass on an error that came after it had sent its headers
            status = code if isinstance(code := error.get("code"), int) and code >= 400 else 502
        if raw := _fields(error.get("metadata")).get("raw"):  # OpenRouter's provider said this
            error = {**error, **_error_in(raw)}
        codes = [error.get("type"), error.get("code"), _fields(error.get("innererror")).get("code")]
        message = endpoint.redact(well_formed(str(error.get("message") or error.get("detail") or text)))
        details = json.dumps(error.get("details"))  # Gemini's delay and quota are here, not in a header
        delay = re.search(r'"retryDelay": "(\d{1,9}(?:\.\d+)?)s"', details)
        return cls(
            status,
            headers,
            " ".join(message[:2000].split()),
            frozenset(map(str, codes)),
            parameter=str(error.get("param") or ""),
            wait=float(delay[1]) if delay else retry_after(headers),
            is_daily_quota=bool(re.search(r'"(quotaId|quota_limit)": "\w*PerDay', details)),
        )

    def __str__(self) -> str:
        return f"HTTP {self.status}: {self.message[:300] or 'no message'}"


def _error_in(body: Any) -> dict[str, Any]:
    try:
        error = json.loads(body) if isinstance(body, str) else body
    except (ValueError, RecursionError):
        error = body
    if isinstance(error, list) and error:  # Gemini
        error = error[0]
    if isinstance(error, dict):
        error = error.get("error") or error
    return error if isinstance(error, dict) else {"message": error}


def _fields(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def failed_reply(error: ServerError, endpoint: Endpoint, request: Request, optional: Sequence[str]) -> Reply:
    """The reply for an error that spoils this call only. Any other is raised. `optional` parameters can be dropped."""
    name, status = endpoint.name, error.status
    if 300 <= status < 400:
        target = endpoint.redact(error.headers.get("Location", "").partition("?")[0].rpartition("@")[2])
        raise ModelError(
            f"The server of {name} redirects to {target[:200] or 'another address'}. Redirects are not followed, so "
            "that keys and prompts go only where you send them. If you trust that address, give it after the @."
        )
    if status == 402 or error.codes & _NO_CREDIT_CODES or _NO_CREDIT.search(error.message):
        raise ModelError(
            f"The account for {name} has no credit left, or is at its spending limit. Add credit or raise the limit, "
            f"and run the same command again. {error}"
        )
    if status == 401 or error.codes & _BAD_KEY_CODES or _BAD_KEY.search(error.message):
        # The server's message is left out, because some quote a part of the key.
        problem = "rejected the API key" if endpoint.key or endpoint.basic_login else "needs an API key"
        raise ModelError(f"{name} {problem} (HTTP {status}). {endpoint.key_advice}")
    if error.codes & _FILTER_CODES or (status == 403 and "moderation" in error.message):
        return Reply("", FILTERED)
    if status == 403 and "logprobs" in optional and "logprobs" in error.message:  # OpenAI's reasoning models
        raise RefusedParameterError("logprobs")
    if status in (403, 407):
        raise ModelError(f"You are not allowed to use {name}. {endpoint.key_advice} {error}")
    is_rejection = status in (400, 422)
    if status in (400, 404) and _OTHER_API.search(error.message):
        raise OtherApiError(f"{name} cannot be asked through this API. Choose a chat model. {error}")
    if status in (404, 405) or "model_not_found" in error.codes or (is_rejection and _NO_MODEL.search(error.message)):
        raise UnknownModelError(f"There is no model {endpoint.model!r} at {endpoint.url} ({error}).")
    if is_rejection and _OUT_OF_TOKENS.search(error.message):
        return Reply("", TRUNCATED)
    # The limit's name has been taken before any room is added, so it is the number that is refused.
    lacks_room = is_rejection and request.thinking_room and "tokens" in f"{error.parameter} {error.message}"
    is_too_long = error.codes & _TOO_LONG_CODES or (status in (400, 422, 500) and _TOO_LONG.search(error.message))
    if status == 413 or is_too_long or lacks_room:
        return Reply.failed("too_long", f"The prompt is too long for {name}. {error}")
    if (is_rejection or status in (500, 501)) and (parameter := _blamed(error, optional)):
        raise RefusedParameterError(parameter)
    if is_rejection and (chosen := _blamed(error, [*request.params, *(["effort"] if request.effort else [])])):
        # To drop what the user chose would test another thing than was asked for.
        raise ModelError(f"{name} refuses the {chosen} that it was given. Change it, or leave it out. {error}")
    should_retry = error.headers.get("x-should-retry")
    if should_retry == "true" or (should_retry != "false" and (status in (408, 409, 429) or status >= 500)):
        if status == 429:
            raise TransientError("daily_quota" if error.is_daily_quota else "rate_limit", str(error), error.wait)
        raise TransientError("server", str(error), error.wait)
    return Reply.failed("transport", f"{name} rejected the request. {error}")


def _blamed(error: ServerError, optional: Iterable[str]) -> str | None:
    """The parameter that the error names first."""
    mentions = []
    for name in optional:
        if error.status >= 500 and name not in _SCHEMA_NAMES:  # llama.cpp reports a schema that it cannot use as a 500
            continue
        if error.parameter.partition(".")[0] == name:
            return name
        spellings = "|".join(filter(None, [re.escape(name), _OTHER_NAMES.get(name)]))
        if found := re.search(rf"\b({spellings})\b", error.message, re.IGNORECASE):
            mentions.append((found.start(), name))
    return min(mentions)[1] if mentions else None
