"""OpenAI's chat completions, and the servers that copy them."""

import math
from collections.abc import Set
from typing import Any

from unfounded.models.chat import Reply, Sampling, Token
from unfounded.models.endpoint import Service
from unfounded.models.http import HttpProvider, token_count
from unfounded.models.options import ModelOptions
from unfounded.models.provider import FILTERED, TRUNCATED, Request, TransientError
from unfounded.models.schemas import closed, is_strict


class ChatCompletionsProvider(HttpProvider):
    service = Service("openai", "https://api.openai.com/v1", ("OPENAI_API_KEY",), "OPENAI_BASE_URL")
    path = "/chat/completions"
    may_omit_opening_tag = True

    def __init__(self, target: str, options: ModelOptions) -> None:
        super().__init__(target, options)
        self._is_azure = self.endpoint.is_azure
        # Ollama ignores the newer name without a word, and OpenAI's reasoning models refuse the older.
        self._limit_names = ["max_tokens", "max_completion_tokens"]
        if self._is_azure or self.endpoint.url == ChatCompletionsProvider.service.url:
            self._limit_names.reverse()

    def sent(self, sampling: Sampling, dropped: Set[str]) -> dict[str, Any]:
        settings = super().sent(sampling, dropped - {"max_tokens"})
        if "seed" in settings:
            settings["seed"] %= 2**31  # some servers read it into 32 bits
        if dropped >= set(self._limit_names):
            settings.pop("max_tokens", None)
        if sampling.logprobs is not None and "logprobs" not in dropped:
            settings["logprobs"] = True
            if sampling.logprobs and "top_logprobs" not in dropped:
                settings["top_logprobs"] = sampling.logprobs
        return settings

    def optional(self, request: Request) -> list[str]:
        names = [*self.sent(request.sampling, request.dropped), *(["response_format"] if request.schema else [])]
        return [self._limit_name(request) if name == "max_tokens" else name for name in names]

    def headers(self, request: Request) -> dict[str, str]:
        if not (key := self.endpoint.checked_key()):
            return {}
        return {"api-key": key} if self._is_azure else {"Authorization": f"Bearer {key}"}

    def body(self, request: Request) -> dict[str, Any]:
        messages = [{"role": message.role, "content": message.content} for message in request.messages]
        body = {"model": self.endpoint.model, "messages": messages, **self.sent(request.sampling, request.dropped)}
        if limit := body.pop("max_tokens", None):
            body[self._limit_name(request)] = limit
        if request.effort:
            body["reasoning_effort"] = request.effort
        if request.schema and "response_format" not in request.dropped:
            body["response_format"] = {"type": "json_schema", "json_schema": json_format(request.schema)}
        return body

    def read(self, content: dict[str, Any], request: Request) -> Reply:
        choice = content["choices"][0]
        finish = str(choice.get("finish_reason")).lower()
        if finish in ("error", "abort"):
            raise TransientError("server", "it broke off its reply.")
        is_filtered = finish.startswith("content_filter") or finish in ("safety", "recitation", "prohibited_content")
        message = (choice.get("message") or {}) if is_filtered or finish == "length" else choice["message"]
        text = message.get("content") or ""
        has_thought = any(message.get(name) for name in ("reasoning", "reasoning_content", "reasoning_details"))
        if not isinstance(text, str):
            has_thought |= any(part.get("type") == "thinking" for part in text)
            text = "".join(part["text"] for part in text if part.get("type") == "text")
        failure = TRUNCATED if finish in ("length", "model_length") else None
        if is_filtered or message.get("refusal"):  # a refusal here is a matter of safety, not of knowledge
            text, failure = text or str(message.get("refusal") or ""), FILTERED
        read, written, thought = _counts(content.get("usage"))
        logprobs = choice.get("logprobs")
        tokens = read_tokens(logprobs.get("content") if isinstance(logprobs, dict) else None, request)
        return Reply(text, failure, read, written, tokens, thinking_tokens=thought, has_thought=has_thought)

    def _limit_name(self, request: Request) -> str:
        return next(name for name in self._limit_names if name not in request.dropped)


def json_format(schema: dict[str, Any]) -> dict[str, Any]:
    schema = closed(schema)
    return {"name": "reply", "schema": schema, "strict": is_strict(schema)}


def _counts(usage: Any) -> tuple[int | None, int | None, int]:
    """The tokens read, those written, and those of them that were thinking."""
    read, written, total = (token_count(usage, f"{name}_tokens") for name in ("prompt", "completion", "total"))
    if read is not None and total is not None and (apart := total - read - (written or 0)) > 0:
        return read, total - read, apart  # Gemini and xAI count thinking only in the total
    details = usage.get("completion_tokens_details") if isinstance(usage, dict) else None
    return read, written, token_count(details, "reasoning_tokens") or 0


def read_tokens(entries: Any, request: Request) -> tuple[Token, ...]:
    """Log-probabilities of another shape count as none: the text is good all the same."""
    if request.sampling.logprobs is None:
        return ()

    def read(entry: dict[str, Any]) -> tuple[str, float]:
        if math.isnan(logprob := float(entry["logprob"])):
            raise ValueError("not a number")
        return str(entry["token"]), min(logprob, 0.0)

    try:
        return tuple(Token(*read(entry), tuple(map(read, entry.get("top_logprobs") or ()))) for entry in entries)
    except (LookupError, TypeError, ValueError, AttributeError):
        return ()


class GeminiProvider(ChatCompletionsProvider):
    service = Service(
        "gemini", "https://generativelanguage.googleapis.com/v1beta/openai", ("GEMINI_API_KEY", "GOOGLE_API_KEY")
    )
    may_omit_opening_tag = False
