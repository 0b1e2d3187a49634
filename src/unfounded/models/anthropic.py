"""Anthropic's messages."""

from collections.abc import Set
from typing import Any

from unfounded.models.chat import Reply, Sampling
from unfounded.models.endpoint import Service
from unfounded.models.http import HttpProvider, token_count
from unfounded.models.provider import FILTERED, TRUNCATED, Request
from unfounded.models.schemas import closed, without_bounds

_VERSION = "2026-10-21"
_VERSION_WITH_SAMPLING = "2023-06-01"
_DEFAULT_MAX_TOKENS = 4096
_MOST_TOKENS_UNSTREAMED = 21_000
_FAILURES = {"max_tokens": TRUNCATED, "model_context_window_exceeded": TRUNCATED, "refusal": FILTERED}


class AnthropicProvider(HttpProvider):
    service = Service("anthropic", "https://api.anthropic.com/v1", ("ANTHROPIC_API_KEY",))
    path = "/messages"

    def sent(self, sampling: Sampling, dropped: Set[str]) -> dict[str, Any]:
        asked = super().sent(sampling, dropped) if sampling.explicit else {}
        one_of_two = [(name, asked[name]) for name in ("temperature", "top_p") if name in asked][:1]  # never both
        limit = min(sampling.max_tokens or _DEFAULT_MAX_TOKENS, _MOST_TOKENS_UNSTREAMED)
        return {**dict(one_of_two), "max_tokens": limit}

    def optional(self, request: Request) -> list[str]:
        sampling = [name for name in self.sent(request.sampling, request.dropped) if name != "max_tokens"]
        return [*sampling, *(["output_config"] if request.schema else [])]

    def headers(self, request: Request) -> dict[str, str]:
        samples = {*self.sent(request.sampling, request.dropped), *request.params} & {"temperature", "top_p", "top_k"}
        headers = {"anthropic-version": _VERSION_WITH_SAMPLING if samples else _VERSION}
        if key := self.endpoint.checked_key():
            headers["x-api-key"] = key
        return headers

    def body(self, request: Request) -> dict[str, Any]:
        turns = [{"role": turn.role, "content": turn.content} for turn in request.messages if turn.role != "system"]
        body = {"model": self.endpoint.model, "messages": turns, **self.sent(request.sampling, request.dropped)}
        if system := "\n\n".join(turn.content for turn in request.messages if turn.role == "system"):
            body["system"] = system
        output: dict[str, Any] = {}
        if request.schema and "output_config" not in request.dropped:
            output["format"] = {"type": "json_schema", "schema": without_bounds(closed(request.schema))}
        if request.effort == "none":
            body["thinking"] = {"type": "disabled"}
        elif request.effort:
            output["effort"] = request.effort
        if output:
            body["output_config"] = output
        return body

    def read(self, content: dict[str, Any], request: Request) -> Reply:
        usage = content.get("usage") or {}
        return Reply(
            "".join(block["text"] for block in content["content"] if block["type"] == "text"),
            _FAILURES.get(str(content.get("stop_reason"))),
            token_count(usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
            token_count(usage, "output_tokens"),
            thinking_tokens=token_count(usage.get("output_tokens_details"), "thinking_tokens") or 0,
            has_thought=any(block["type"] in ("thinking", "redacted_thinking") for block in content["content"]),
        )
