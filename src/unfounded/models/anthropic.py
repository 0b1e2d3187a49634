"""Anthropic's messages."""

from collections.abc import Set
from typing import Any

from unfounded.models.chat import Reply, Sampling
from unfounded.models.endpoint import Service
from unfounded.models.http import HttpProvider, token_count
from unfounded.models.provider import FILTERED, TRUNCATED, Request
from unfounded.models.schemas import closed

_VERSION = "2026-10-21"
_VERSION_WITH_SAMPLING = "2023-06-01"
_DEFAULT_MAX_TOKENS = 4096
_MOST_TOKENS_UNSTREAMED = 21_000
_FAILURES = {"max_tokens": TRUNCATED, "model_context_window_exceeded": TRUNCATED, "refusal": FILTERED}


class AnthropicProvider(HttpProvider):
    service = Service("anthropic", "https://api.anthropic.com/v1", ("ANTHROPIC_API_KEY",))
    path = "/messages"
    optional_parameters = ("temperature", "top_p", "output_config")

    def sent(self, sampling: Sampling, dropped: Set[str]) -> dict[str, Any]:
        asked = super().sent(sampling, dropped) if sampling.explicit else {}
        one_of_two = [(name, asked[name]) for name in ("temperature", "top_p") if name in asked][:1]  # never both
        limit = min(sampling.max_tokens or _DEFAULT_MAX_TOKENS, _MOST_TOKENS_UNSTREAMED)
        return {**dict(one_of_two), "max_tokens": limit}

    def headers(self, request: Request) -> dict[str, str]:
        samples = self.sent(request.sampling, request.dropped).keys() & {"temperature", "top_p"}
        headers = {"anthropic-version": _VERSION_WITH_SAMPLING if samples else _VERSION}
        if key := self.endpoint.checked_key():
            headers["x-api-key"] = key
        return headers

    def body(self, request: Request) -> dict[str, Any]:
        turns = [{"role": turn.role, "content": turn.content} for turn in request.messages if turn.role != "system"]
        body = {"model": self.endpoint.model, "messages": turns, **self.sent(request.sampling, request.dropped)}
        if system := "\n\n".join(turn.content for turn in request.messages if turn.role == "system"):
            body["system"] = system
        if request.schema and "output_config" not in request.dropped:
            body["output_config"] = {"format": {"type": "json_schema", "schema": closed(request.schema)}}
        return body

    def read(self, content: dict[str, Any], request: Request) -> Reply:
        usage = content.get("usage")
        return Reply(
            "".join(block["text"] for block in content["content"] if block["type"] == "text"),
            _FAILURES.get(str(content.get("stop_reason"))),
            token_count(usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
            token_count(usage, "output_tokens"),
        )
