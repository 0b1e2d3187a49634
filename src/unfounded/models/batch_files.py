"""The lines of OpenAI's and Anthropic's batch files: a request to send, and the result that comes back."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from unfounded.errors import InputError
from unfounded.models.anthropic import AnthropicProvider
from unfounded.models.chat import Prompt, Reply, Sampling, as_messages
from unfounded.models.manner import merged
from unfounded.models.model import Model
from unfounded.models.openai import OpenAIProvider, ResponsesProvider
from unfounded.models.options import ModelOptions
from unfounded.models.provider import Request, TransientError
from unfounded.models.thinking import ROOMS

_NEVER_THINK = ("gpt-3", "gpt-4", "chatgpt-4", "ft:gpt-3", "ft:gpt-4")
_NO_REQUEST = Request((), Sampling())


class Batch:
    """Writes requests for one model. A batch cannot be tried again, so what a live run finds out is assumed here."""

    def __init__(self, model: Model) -> None:
        if not isinstance(provider := model.provider, OpenAIProvider | AnthropicProvider):
            raise InputError(f"{model.name} takes no batch file. Give --batch openai:NAME or anthropic:NAME.")
        self._provider, self._manner = provider, model.options.manner
        self._is_openai = isinstance(provider, OpenAIProvider)
        self.most_requests, self.most_megabytes = (50_000, 200) if self._is_openai else (100_000, 256)
        by_default = provider.endpoint.is_official and not provider.endpoint.model.startswith(_NEVER_THINK)
        self._may_think = by_default if self._manner.effort is None else self._manner.effort != "none"

    def line(self, custom_id: str, prompt: Prompt, sampling: Sampling) -> dict[str, Any]:
        manner = self._manner
        if self._may_think:
            sampling = replace(sampling, max_tokens=sampling.max_tokens and sampling.max_tokens + ROOMS[0])
            if not sampling.explicit:  # a model that thinks refuses them, and every line would fail
                sampling = replace(sampling, temperature=None, top_p=None)
        request = Request(manner.with_system(as_messages(prompt)), sampling, effort=manner.effort)
        body = merged(self._provider.body(request), manner.params)
        if self._is_openai:
            return {"custom_id": custom_id, "method": "POST", "url": "/v1/chat/completions", "body": body}
        return {"custom_id": custom_id, "params": body}


def is_result(line: Mapping[str, Any]) -> bool:
    return "custom_id" in line and any(isinstance(line.get(name), dict) for name in ("response", "result", "error"))


def read_result(line: Mapping[str, Any]) -> Reply:
    """A request that failed, expired or was cancelled gives a failure."""
    options = ModelOptions()
    try:
        if result := line.get("result"):
            if result["type"] == "succeeded":
                return AnthropicProvider("any", options).read(result["message"], _NO_REQUEST)
            return _failed(result["type"], result.get("error"))
        response = line.get("response") or {}
        body, status = response.get("body") or {}, response.get("status_code") or 200
        if (error := line.get("error") or body.get("error")) or status != 200:
            return _failed("failed" if status == 200 else f"got HTTP {status}", error)
        return (ResponsesProvider if "output" in body else OpenAIProvider)("any", options).read(body, _NO_REQUEST)
    except (LookupError, TypeError, AttributeError, TransientError):
        return Reply.failed("unreadable", "The batch's line holds no whole chat reply.")


def _failed(fate: str, error: Any) -> Reply:
    while isinstance(error, dict):  # Anthropic wraps it once more than OpenAI does
        error = error.get("error") or error.get("message") or error.get("code")
    return Reply.failed("transport", f"The batch's request {fate}. {str(error or '')[:300]}".strip())
