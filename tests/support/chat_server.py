"""A scripted chat server on loopback that speaks OpenAI's, Anthropic's and Ollama's APIs.

    with ChatServer(lambda call: "Paris" if "France" in call.prompt else "I don't know.") as server:
        server.plant(rate_limited(), server_error(), HANG)  # the next three requests
        server.plant_at_random({rate_limited(): 0.1, server_error(): 0.05})
        load_model(server.model())  # or pass the name to the command line

It runs in a thread of its own, so it serves sync tests, async tests and subprocesses alike.
"""

import asyncio
import json
import math
import random
import socket
import threading
import time
from collections import deque
from dataclasses import dataclass, field

from aiohttp import web


@dataclass(frozen=True, eq=False)
class Answer:
    """A reply with more to it than text. `finish` is "stop", "length" or "content_filter", for any API.

    `tokens` has, for each token, the probabilities of the texts that might stand there, the written one first.
    `thought` is the tokens spent on thinking, which each API reports in its own way. Any other token is a word.
    """

    text: str | None
    finish: str = "stop"
    reasoning: str | None = None
    delay: float = 0.0
    tokens: tuple[dict[str, float], ...] = ()
    thought: int = 0


@dataclass(frozen=True, eq=False)
class Raw:
    """Any HTTP reply. A `body` that is not text is sent as JSON."""

    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


HANG = "never reply", None
DISCONNECT = "close the connection", None


def error(status, message, headers=None, **fields):
    return Raw(status, {"error": {"message": message, **fields}}, headers or {})


def rate_limited(retry_after=0.01):
    return error(429, "Rate limit reached.", {"Retry-After": str(retry_after)}, code="rate_limit_exceeded")


def server_error(status=500):
    return error(status, "The server had an error.", type="server_error")


@dataclass
class Call:
    """One request. `answered` turns true when it gets a chat reply."""

    path: str
    headers: dict
    body: dict
    time: float
    answered: bool = False

    @property
    def model(self):
        return self.body["model"]

    @property
    def messages(self):
        return self.body.get("messages") or self.body["input"]

    @property
    def limit(self):
        """On the tokens written, under whichever name."""
        fields = self.body | self.body.get("options", {})
        names = ("max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict")
        return next((fields[name] for name in names if name in fields), None)

    @property
    def prompt(self):
        """The last user message."""
        return [message["content"] for message in self.messages if message["role"] == "user"][-1]


class ChatServer:
    """`script` is a reply, or a function from a `Call` to one: text, an `Answer`, a `Raw`, `HANG` or `DISCONNECT`.

    With `key`, any other key gets a 401. With `models`, any other model gets a 404.
    """

    def __init__(self, script="OK", *, delay=0.0, key=None, models=None, port=0):
        self.script = script
        self.delay = delay
        self.key = key
        self.models = models
        self.calls = []
        self.most_in_flight = 0
        self._in_flight = 0
        self._names_given = set()
        self._planted = deque()
        self._shares = {}
        self._random = random.Random(0)
        self._script_errors = []
        self._socket = socket.create_server(("127.0.0.1", port))
        self.port = self._socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/v1"

    def model(self, name="scripted", provider="openai"):
        self._names_given.add(name)  # listed, so that Model.check() adds nothing to the calls
        return f"{provider}:{name}@{self.url}"

    @property
    def answered(self):
        return [call for call in self.calls if call.answered]

    def plant(self, *replies):
        """Give these to the next requests, in order, before the script is asked again."""
        self._planted.extend(replies)

    def plant_at_random(self, shares, seed=0):
        """Give each reply to its share of the requests. An empty dict calms the server."""
        self._shares, self._random = shares, random.Random(seed)

    def wait_for(self, count, seconds=120):
        """Block until `count` requests have come."""
        deadline = time.monotonic() + seconds
        while len(self.calls) < count:
            assert time.monotonic() < deadline, f"only {len(self.calls)} of {count} requests came"
            time.sleep(0.005)

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *exception):
        self.stop()
        if self._script_errors:
            raise self._script_errors[0]

    def stop(self):
        if not self._loop.is_closed():
            asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _start(self):
        app = web.Application(client_max_size=2**26)
        app.router.add_post("/v1/chat/completions", self._handle)
        app.router.add_post("/v1/messages", self._handle)
        app.router.add_post("/v1/responses", self._handle)
        app.router.add_post("/api/chat", self._handle)
        app.router.add_get("/v1/models", self._list_models)
        app.router.add_get("/api/tags", self._list_models)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.SockSite(self._runner, self._socket, backlog=1024).start()

    async def _list_models(self, request):
        if self.key and self._key_in(request.headers) != self.key:
            return web.json_response({"error": {"code": "invalid_api_key"}}, status=401)
        names = self.models or self._names_given
        if request.path == "/api/tags":
            return web.json_response({"models": [{"name": f"{name}:latest"} for name in names]})
        return web.json_response({"data": [{"id": name} for name in names]})

    @staticmethod
    def _key_in(headers):
        return headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer ")

    async def _handle(self, request):
        headers = {name.lower(): value for name, value in request.headers.items()}
        call = Call(request.path_qs, headers, await request.json(), time.monotonic())
        self.calls.append(call)
        self._in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self._in_flight)
        try:
            return await self._respond(request, call, self._choose(call))
        finally:
            self._in_flight -= 1

    def _choose(self, call):
        given = self._key_in(call.headers)
        if self.key and given != self.key:
            return error(401, f"Incorrect API key provided: {given}", code="invalid_api_key")
        if self.models and call.model not in self.models:
            return error(404, f"The model `{call.model}` does not exist.", code="model_not_found")
        if self._planted:
            return self._planted.popleft()
        draw = self._random.random()
        for reply, share in self._shares.items():
            if (draw := draw - share) < 0:
                return reply
        try:
            return self.script(call) if callable(self.script) else self.script
        except Exception as failure:  # raised in the test, when the server stops
            self._script_errors.append(failure)
            return error(400, "The script failed.")

    async def _respond(self, request, call, reply):
        if reply is HANG:
            await asyncio.Event().wait()
        if reply is DISCONNECT:
            request.transport.abort()
            return web.Response()
        if isinstance(reply, Raw):
            text = reply.body if isinstance(reply.body, str) else json.dumps(reply.body)
            return web.Response(status=reply.status, text=text, headers=reply.headers)
        answer = reply if isinstance(reply, Answer) else Answer(reply)
        await asyncio.sleep(self.delay + answer.delay)
        call.answered = True
        tokens_in = sum(len(message["content"].split()) for message in call.messages)
        shape = _SHAPES[request.path]
        return web.json_response(
            shape(call.model, answer, tokens_in, len((answer.text or "").split()) + answer.thought)
        )


def _logprobs(answer):
    places = [[{"token": text, "logprob": math.log(p)} for text, p in place.items()] for place in answer.tokens]
    return [{**place[0], "top_logprobs": place} for place in places]


def _openai_reply(model, answer, tokens_in, tokens_out):
    message = {"role": "assistant", "content": answer.text, "refusal": None}
    if answer.reasoning:
        message["reasoning"] = answer.reasoning
    usage = {"prompt_tokens": tokens_in, "completion_tokens": tokens_out, "total_tokens": tokens_in + tokens_out}
    if "gemini" in model:
        usage["completion_tokens"] -= answer.thought
    elif not answer.reasoning:
        usage["completion_tokens_details"] = {"reasoning_tokens": answer.thought}
    logprobs = {"content": _logprobs(answer)} if answer.tokens else None
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": answer.finish, "logprobs": logprobs}],
        "usage": usage,
    }


def _anthropic_reply(model, answer, tokens_in, tokens_out):
    thinking = [{"type": "thinking", "thinking": answer.reasoning, "signature": ""}] if answer.reasoning else []
    reasons = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": thinking + ([{"type": "text", "text": answer.text}] if answer.text else []),
        "stop_reason": reasons.get(answer.finish, answer.finish),
        "stop_sequence": None,
        "usage": {"input_tokens": tokens_in, "output_tokens": tokens_out},
    }


def _responses_reply(model, answer, tokens_in, tokens_out):
    summary = [{"type": "summary_text", "text": answer.reasoning}] if answer.reasoning else []
    output = [{"type": "reasoning", "id": "rs_1", "summary": summary}] if summary or answer.thought else []
    if answer.text:
        part = {"type": "output_text", "text": answer.text, "annotations": [], "logprobs": _logprobs(answer)}
        output.append({"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [part]})
    reason = {"length": "max_output_tokens", "content_filter": "content_filter"}.get(answer.finish)
    return {
        "id": "resp_1",
        "object": "response",
        "model": model,
        "status": "incomplete" if reason else "completed",
        "error": None,
        "incomplete_details": reason and {"reason": reason},
        "output": output,
        "usage": {
            "input_tokens": tokens_in,
            "output_tokens": tokens_out,
            "output_tokens_details": {"reasoning_tokens": answer.thought},
        },
    }


def _ollama_reply(model, answer, tokens_in, tokens_out):
    thinking = {"thinking": answer.reasoning} if answer.reasoning else {}
    return {
        "model": model,
        "message": {"role": "assistant", "content": answer.text or "", **thinking},
        "done": True,
        "done_reason": answer.finish,
        "prompt_eval_count": tokens_in,
        "eval_count": tokens_out,
        **({"logprobs": _logprobs(answer)} if answer.tokens else {}),
    }


_SHAPES = {
    "/v1/chat/completions": _openai_reply,
    "/v1/responses": _responses_reply,
    "/v1/messages": _anthropic_reply,
    "/api/chat": _ollama_reply,
}
