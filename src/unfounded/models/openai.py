"""OpenAI's chat completions, and the servers that copy them."""

import math
import os
from collections.abc import Set
from typing import Any

from unfounded import progress
from unfounded.models.chat import Reply, Sampling, Token, estimate_tokens
from unfounded.models.endpoint import Service
from unfounded.models.http import HttpProvider, token_count
from unfounded.models.options import ModelOptions
from unfounded.models.provider import FILTERED, TRUNCATED, Request, TransientError
from unfounded.models.schemas import closed, is_strict

_SHORTEST_CONTEXT = 2000  # tokens
_LEAST_SHARE_READ = 0.55  # of our estimate, which may be far too high


class OpenAIProvider(HttpProvider):
    service = Service("openai", "https://api.openai.com/v1", ("OPENAI_API_KEY",), "OPENAI_BASE_URL")
    path = "/chat/completions"
    optional_parameters = (
        *("temperature", "top_p", "seed", "max_tokens", "max_completion_tokens"),
        *("response_format", "logprobs", "top_logprobs"),
    )

    def __init__(self, target: str, options: ModelOptions) -> None:
        super().__init__(target, options)
        self._is_azure = self.endpoint.is_azure
        # Ollama ignores the newer name without a word, and OpenAI's reasoning models refuse the older.
        self._limit_names = ["max_tokens", "max_completion_tokens"]
        if self._is_azure or self.endpoint.url == OpenAIProvider.service.url:
            self._limit_names.reverse()
        self._has_warned_of_cut = False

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

    def headers(self, request: Request) -> dict[str, str]:
        if not (key := self.endpoint.checked_key()):
            return {}
        return {"api-key": key} if self._is_azure else {"Authorization": f"Bearer {key}"}

    def body(self, request: Request) -> dict[str, Any]:
        messages = [{"role": message.role, "content": message.content} for message in request.messages]
        body = {"model": self.endpoint.model, "messages": messages, **self.sent(request.sampling, request.dropped)}
        if limit := body.pop("max_tokens", None):
            body[next(name for name in self._limit_names if name not in request.dropped)] = limit
        if request.schema and "response_format" not in request.dropped:
            schema = closed(request.schema)
            described = {"name": "reply", "schema": schema, "strict": is_strict(schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": described}
        return body

    def read(self, content: dict[str, Any], request: Request) -> Reply:
        choice = content["choices"][0]
        finish = str(choice.get("finish_reason")).lower()
        if finish in ("error", "abort"):
            raise TransientError("server", "it broke off its reply.")
        is_filtered = finish.startswith("content_filter") or finish in ("safety", "recitation", "prohibited_content")
        message = (choice.get("message") or {}) if is_filtered or finish == "length" else choice["message"]
        text = message.get("content") or ""  # `reasoning` and `reasoning_content` are never read
        if not isinstance(text, str):
            text = "".join(part["text"] for part in text if part.get("type") == "text")
        failure = TRUNCATED if finish in ("length", "model_length") else None
        if is_filtered or message.get("refusal"):  # a refusal here is a matter of safety, not of knowledge
            text, failure = text or str(message.get("refusal") or ""), FILTERED
        usage = content.get("usage")
        counts = token_count(usage, "prompt_tokens"), token_count(usage, "completion_tokens")
        reply = Reply(text, failure, *counts, () if request.sampling.logprobs is None else _tokens(choice))
        self._warn_if_cut(request, reply.input_tokens)
        return reply

    def _warn_if_cut(self, request: Request, tokens_read: int | None) -> None:
        """Ollama cuts a prompt to fit its context, and tells nobody."""
        expected = estimate_tokens(request.messages)
        is_cut = tokens_read and expected > _SHORTEST_CONTEXT and tokens_read < _LEAST_SHARE_READ * expected
        if is_cut and not self._has_warned_of_cut:
            self._has_warned_of_cut = True
            progress.note(
                f"{self.name} read {tokens_read:,} tokens of a prompt of about {expected:,}, so it may be cutting "
                "prompts short. Give the server a longer context (for Ollama, OLLAMA_CONTEXT_LENGTH)."
            )


def _tokens(choice: dict[str, Any]) -> tuple[Token, ...]:
    """Log-probabilities of another shape count as none: the text is good all the same."""

    def read(entry: dict[str, Any]) -> tuple[str, float]:
        if math.isnan(logprob := float(entry["logprob"])):
            raise ValueError("not a number")
        return str(entry["token"]), min(logprob, 0.0)

    try:
        entries = choice["logprobs"]["content"]
        return tuple(Token(*read(entry), tuple(map(read, entry.get("top_logprobs") or ()))) for entry in entries)
    except (LookupError, TypeError, ValueError, AttributeError):
        return ()


class GeminiProvider(OpenAIProvider):
    service = Service(
        "gemini", "https://generativelanguage.googleapis.com/v1beta/openai", ("GEMINI_API_KEY", "GOOGLE_API_KEY")
    )


class OllamaProvider(OpenAIProvider):
    service = Service("ollama", "http://localhost:11434/v1")
    concurrency = 4  # it answers few at once, and the wait in its queue counts towards the time-out
    unreachable_advice = "Start it with `ollama serve`, or set OLLAMA_HOST to where it runs."
    unknown_model_advice = "Check the model's name, or fetch it with `ollama pull`."

    def __init__(self, target: str, options: ModelOptions) -> None:
        host = os.environ.get("OLLAMA_HOST", "").strip().rstrip("/")
        if host and "@" not in target:
            if "://" not in host:
                host = f"http://{host}" if ":" in host.rpartition("]")[2] else f"http://{host}:11434"
            target = f"{target}@{host}"
        super().__init__(target, options)
