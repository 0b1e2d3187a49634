"""OpenAI: chat completions, and the Responses API for a model that is served only there."""

from typing import Any

from unfounded.models.chat import Reply
from unfounded.models.chat_completions import ChatCompletionsProvider, json_format, read_tokens
from unfounded.models.http import token_count
from unfounded.models.http_errors import OtherApiError
from unfounded.models.options import ModelOptions
from unfounded.models.provider import FILTERED, TRUNCATED, RefusedParameterError, Request, TransientError

_LEAST_OUTPUT_TOKENS = 16


class OpenAIProvider(ChatCompletionsProvider):
    def __init__(self, target: str, options: ModelOptions) -> None:
        super().__init__(target, options)
        self._responses = ResponsesProvider(target, options)
        self._needs_responses = False

    async def complete(self, request: Request) -> Reply:
        if not self._needs_responses:
            try:
                return await super().complete(request)
            except OtherApiError:
                self._needs_responses = True
        return await self._responses.complete(request)

    async def close(self) -> None:
        await super().close()
        await self._responses.close()


class ResponsesProvider(ChatCompletionsProvider):
    path = "/responses"

    def optional(self, request: Request) -> list[str]:
        return [name for name in super().optional(request) if not name.startswith("max_")]

    def body(self, request: Request) -> dict[str, Any]:
        settings = self.sent(request.sampling, request.dropped)
        if "seed" in settings:
            raise RefusedParameterError("seed")
        turns = [{"role": turn.role, "content": turn.content} for turn in request.messages]
        # Unless it is told not to, OpenAI stores the prompt and the reply.
        body: dict[str, Any] = {"model": self.endpoint.model, "input": turns, "store": False, **settings}
        if limit := body.pop("max_tokens", None):
            body["max_output_tokens"] = max(limit, _LEAST_OUTPUT_TOKENS)
        if body.pop("logprobs", None):
            body["include"] = ["message.output_text.logprobs"]
        if request.effort:
            body["reasoning"] = {"effort": request.effort}
        if request.schema and "response_format" not in request.dropped:
            body["text"] = {"format": {"type": "json_schema", **json_format(request.schema)}}
        return body

    def read(self, content: dict[str, Any], request: Request) -> Reply:
        if content.get("status") not in ("completed", "incomplete", None):
            raise TransientError("server", "it broke off its reply.")
        output = content["output"]
        said = [each for each in output if each["type"] == "message" and each.get("phase") != "commentary"]
        parts = [part for message in said for part in message["content"]]
        texts = [part for part in parts if part["type"] == "output_text"]
        refusal = "".join(part["refusal"] for part in parts if part["type"] == "refusal")
        failure = TRUNCATED if content.get("status") == "incomplete" else None
        if refusal or (content.get("incomplete_details") or {}).get("reason") == "content_filter":
            failure = FILTERED
        usage = content.get("usage") or {}
        return Reply(
            "".join(part["text"] for part in texts) or refusal,
            failure,
            token_count(usage, "input_tokens"),
            token_count(usage, "output_tokens"),
            read_tokens([entry for part in texts for entry in part.get("logprobs") or ()], request),
            thinking_tokens=token_count(usage.get("output_tokens_details"), "reasoning_tokens") or 0,
            has_thought=any(each["type"] == "reasoning" for each in output),
        )
