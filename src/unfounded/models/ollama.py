"""Ollama's own API. The one that copies OpenAI's has no setting for the context, and cuts a prompt without a word."""

import os
from typing import Any

from unfounded.models.chat import Reply, estimate_tokens
from unfounded.models.chat_completions import ChatCompletionsProvider, read_tokens
from unfounded.models.endpoint import Service
from unfounded.models.http import token_count
from unfounded.models.manner import merged
from unfounded.models.options import ModelOptions
from unfounded.models.provider import TRUNCATED, Request, TransientError
from unfounded.models.schemas import closed

_CONTEXT_STEP = 8_192
_REPLY_WITHOUT_LIMIT = 4_096
_MOST_TOKENS_FOR_ONE_ESTIMATED = 4


class OllamaProvider(ChatCompletionsProvider):
    service = Service("ollama", "http://localhost:11434/v1")
    path = "/api/chat"
    listing = ("/api/tags", "models", "name")
    concurrency = 4  # it answers few at once, and the wait in its queue counts towards the time-out
    unreachable_advice = "Start it with `ollama serve`, or set OLLAMA_HOST to where it runs."
    unknown_model_advice = (
        "Check the model's name, or fetch it with `ollama pull`. For a server without /api/chat, write openai:NAME@URL."
    )

    def __init__(self, target: str, options: ModelOptions) -> None:
        host = os.environ.get("OLLAMA_HOST", "").strip().rstrip("/")
        if host and "@" not in target:
            if "://" not in host:
                host = f"http://{host}" if ":" in host.rpartition("]")[2] else f"http://{host}:11434"
            target = f"{target}@{host}"
        super().__init__(target, options)
        self.root = self.endpoint.url.removesuffix("/v1")
        self._context = _CONTEXT_STEP  # it only grows, because each change has the model loaded again

    async def complete(self, request: Request) -> Reply:
        prompt = estimate_tokens(request.messages)
        limit = request.sampling.max_tokens or _REPLY_WITHOUT_LIMIT
        self._make_room(prompt + limit)
        context = self._context
        reply = await super().complete(request)
        is_full = reply.failure == TRUNCATED and (reply.input_tokens or 0) + limit > context
        if is_full or (reply.failure and reply.failure.kind == "too_long"):  # the estimate may have been too low
            self._make_room((reply.input_tokens or _MOST_TOKENS_FOR_ONE_ESTIMATED * prompt) + limit)
            if self._context > context:
                return await super().complete(request)
        return reply

    def optional(self, request: Request) -> list[str]:
        return [name for name in super().optional(request) if not name.startswith("max_")]

    def body(self, request: Request) -> dict[str, Any]:
        options = self.sent(request.sampling, request.dropped)
        body: dict[str, Any] = {name: options.pop(name) for name in ("logprobs", "top_logprobs") if name in options}
        if limit := options.pop("max_tokens", None):
            options["num_predict"] = limit
        if request.effort:
            body["think"] = request.effort != "none" and request.effort
        if request.schema and "response_format" not in request.dropped:
            body["format"] = closed(request.schema)
        return {
            "model": self.endpoint.model,
            "messages": [{"role": turn.role, "content": turn.content} for turn in request.messages],
            "stream": False,
            "truncate": False,
            "shift": False,
            "options": {**options, "num_ctx": self._context},
            **body,
        }

    def read(self, content: dict[str, Any], request: Request) -> Reply:
        message = content["message"]
        if content.get("done") is False:
            raise TransientError("server", "it broke off its reply.")
        read, written = token_count(content, "prompt_eval_count"), token_count(content, "eval_count")
        context = merged(self.body(request), request.params)["options"].get("num_ctx")
        if context and (read or 0) + (written or 0) > context:  # before 0.12.6, it cut whatever it was told
            return Reply.failed("too_long", f"The prompt and the reply do not fit the context of {self.name}.")
        return Reply(
            message.get("content") or "",
            TRUNCATED if content.get("done_reason") == "length" else None,
            read,
            written,
            read_tokens(content.get("logprobs"), request),
            has_thought=bool(message.get("thinking")),
        )

    def _make_room(self, tokens: int) -> None:
        self._context = max(self._context, -(-tokens // _CONTEXT_STEP) * _CONTEXT_STEP)
