"""What goes to each provider, and how its replies are read."""

import pytest
from support.chat_server import Answer, Raw, error
from support.thinking import ONLY_RESPONSES

from unfounded.errors import ModelError
from unfounded.models import Message, ModelOptions, Sampling, load_model
from unfounded.models.provider import Request

SCHEMA = {"type": "object", "properties": {"verdict": {"enum": ["yes", "no"]}}, "required": ["verdict"]}
CLOSED = {**SCHEMA, "additionalProperties": False}
CHAT = [Message("system", "Be brief."), Message("user", "Why?")]


def served_by(server, provider, answer):
    if provider == "responses":
        server.script = lambda call: answer if call.path.endswith("/responses") else ONLY_RESPONSES
        return load_model(server.model())
    server.script = answer
    return load_model(server.model(provider=provider))


def chat_reply(message, finish="stop"):
    return Raw(200, {"choices": [{"message": message, "finish_reason": finish}]})


@pytest.mark.parametrize("provider", ["openai", "responses", "anthropic", "gemini", "ollama"])
@pytest.mark.parametrize(
    ("answer", "text", "kind"),
    [
        (Answer("Paris", reasoning="Lyon?"), "Paris", None),
        (Answer("I don't know."), "I don't know.", None),
        (Answer("Par", "length"), "Par", "truncated"),
        (Answer(None, "length", reasoning="Lyon?"), "", "truncated"),
        (Answer("Paris", "a_new_reason"), "Paris", None),
        (Answer("서울 \ud83d"), "서울 \ufffd", None),
    ],
)
async def test_replies(server, provider, answer, text, kind):
    reply = await served_by(server, provider, answer).ask("a \udc00 c")
    assert (reply.text, reply.failure and reply.failure.kind) == (text, kind)
    assert reply.input_tokens == 3 * len(server.answered)


@pytest.mark.parametrize("provider", ["openai", "responses", "anthropic", "gemini"])
async def test_a_filtered_reply(server, provider):
    reply = await served_by(server, provider, Answer(None, "content_filter")).ask("a")
    assert (reply.text, reply.failure.kind) == ("", "filtered")


@pytest.mark.parametrize("provider", ["responses", "ollama"])
async def test_log_probabilities_come_from_the_other_apis_too(server, provider):
    model = served_by(server, provider, Answer("True", tokens=({"True": 1.0, "False": 0.5},)))
    (token,) = (await model.ask("a", Sampling(logprobs=2))).tokens
    assert (token.text, token.logprob, len(token.likeliest), server.calls[-1].body["top_logprobs"]) == ("True", 0, 2, 2)


@pytest.mark.parametrize(
    ("raw", "text", "kind"),
    [
        (chat_reply({"content": "Paris", "reasoning_content": "Lyon?"}), "Paris", None),
        (chat_reply({"content": [{"type": "thinking"}, {"type": "text", "text": "Paris"}]}), "Paris", None),
        (chat_reply({"content": None, "refusal": "I can't help."}), "I can't help.", "filtered"),
        (Raw(200, {"choices": [{"finish_reason": "content_filter"}]}), "", "filtered"),
        (error(400, "Filtered.", code="content_filter", param="prompt"), "", "filtered"),
        (error(400, "Too long.", code="context_length_exceeded"), "", "too_long"),
        (error(500, "Too long.", type="exceed_context_size_error"), "", "too_long"),
        (error(400, "'max_tokens' is too large: the maximum context length is 4096"), "", "too_long"),
        (Raw(413, "<html>Too large</html>"), "", "too_long"),
    ],
)
async def test_the_ways_of_compatible_servers(server, raw, text, kind):
    server.script = raw
    reply = await load_model(server.model()).ask("a", Sampling(max_tokens=9))
    assert (reply.text, reply.failure and reply.failure.kind, len(server.calls)) == (text, kind, 1)
    assert reply.input_tokens is None


async def test_an_openai_request(server):
    await load_model(server.model()).ask(CHAT, Sampling(0, 0.9, 50, seed=2**40 + 7), schema=SCHEMA)
    assert server.calls[0].body == {
        "model": "scripted",
        "messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Why?"}],
        "temperature": 0,
        "top_p": 0.9,
        "max_tokens": 50,
        "seed": 7,
        "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": CLOSED, "strict": True}},
    }


@pytest.mark.parametrize(
    ("name", "parameter"),
    [
        ("openai:m", "max_completion_tokens"),
        ("openai:m@https://mine.openai.azure.com/openai/v1/", "max_completion_tokens"),
        ("openai:m@http://127.0.0.1:8000/v1", "max_tokens"),
        ("gemini:m", "max_tokens"),
    ],
)
def test_the_token_limit_goes_by_the_name_that_the_server_reads(name, parameter):
    body = load_model(name).provider.body(Request(tuple(CHAT), Sampling(max_tokens=50)))
    assert body.keys() == {"model", "messages", parameter}


async def test_a_refused_token_limit_is_sent_under_its_other_name(server):
    refusal = error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    server.script = lambda call: refusal if "max_tokens" in call.body else "OK"
    model = load_model(server.model())
    await model.ask("a", Sampling(max_tokens=50))
    assert server.calls[-1].body["max_completion_tokens"] == 50
    assert model.sent(Sampling(max_tokens=50)) == {"max_tokens": 50}


@pytest.mark.parametrize(("provider", "parameter"), [("openai", "response_format"), ("anthropic", "output_config")])
async def test_a_server_without_schemas_is_asked_without(server, provider, parameter):
    server.script = lambda call: error(400, "Cannot use this schema.") if parameter in call.body else "{}"
    model = load_model(server.model(provider=provider))
    assert (await model.ask("a", schema=SCHEMA)).text == "{}"
    assert model.dropped == {parameter}


async def test_a_schema_with_optional_keys_is_not_strict(server):
    nested = {"type": "object", "properties": {"a": {"type": "array", "items": {**SCHEMA, "required": []}}}}
    await load_model(server.model()).ask("a", schema={**nested, "required": ["a"]})
    sent = server.calls[0].body["response_format"]["json_schema"]
    assert not sent["strict"]
    assert sent["schema"]["properties"]["a"]["items"]["additionalProperties"] is False


async def test_anthropic_gets_no_sampling_settings_by_default(server):
    model, sampling = load_model(server.model(provider="anthropic")), Sampling(0, 1, seed=1)
    await model.ask(CHAT, sampling, schema=SCHEMA)
    assert server.calls[0].headers["anthropic-version"] == "2026-10-21"
    assert server.calls[0].body == {
        "model": "scripted",
        "system": "Be brief.",
        "messages": [{"role": "user", "content": "Why?"}],
        "max_tokens": 4096,
        "output_config": {"format": {"type": "json_schema", "schema": CLOSED}},
    }
    assert model.sent(sampling) == {"max_tokens": 4096}


async def test_anthropic_gets_the_users_temperature_under_the_old_version(server):
    model, sampling = load_model(server.model(provider="anthropic")), Sampling(0.5, 0.9, 50, explicit=True)
    await model.ask("a", sampling)
    assert server.calls[0].headers["anthropic-version"] == "2023-06-01"
    assert (server.calls[0].body["temperature"], "top_p" in server.calls[0].body) == (0.5, False)

    server.plant(error(400, "`temperature` is deprecated."), error(400, "`top_p` is deprecated."))
    assert (await model.ask("b", sampling)).text == "Echo b"
    assert server.calls[-1].headers["anthropic-version"] == "2026-10-21"
    assert model.sent(sampling) == {"max_tokens": 50}


async def test_a_server_that_cuts_prompts_is_pointed_out_once(server, notes):
    model = load_model(server.model(), ModelOptions(concurrency=1))
    await model.ask("two " * 4000)
    assert not notes
    for letter in "ab":
        await model.ask(letter * 16_000)  # the server counts one token
    assert len(notes) == 1
    assert "a longer context" in notes[0]


async def test_a_model_that_only_the_responses_api_serves(server):
    model, sampling = served_by(server, "responses", Answer("{}")), Sampling(0, max_tokens=8, seed=1)
    await model.ask("a")
    await model.ask(CHAT, sampling, schema=SCHEMA)
    assert [call.path for call in server.calls] == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]
    assert server.calls[-1].body == {
        "model": "scripted",
        "input": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Why?"}],
        "store": False,
        "temperature": 0,
        "max_output_tokens": 16,
        "text": {"format": {"type": "json_schema", "name": "reply", "schema": CLOSED, "strict": True}},
    }
    assert "seed" not in model.sent(sampling)


async def test_ollama_is_given_a_context_that_fits_and_told_not_to_cut(server):
    model = load_model(server.model(provider="ollama"))
    await model.check()
    await model.ask(CHAT, Sampling(0, max_tokens=50, seed=1), schema=SCHEMA)
    assert (server.calls[0].path, server.calls[0].body) == (
        "/api/chat",
        {
            "model": "scripted",
            "messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Why?"}],
            "stream": False,
            "truncate": False,
            "shift": False,
            "format": CLOSED,
            "options": {"temperature": 0, "seed": 1, "num_predict": 50, "num_ctx": 8192},
        },
    )
    server.script = "OK"
    for prompt in ("two " * 10_000, "a"):
        await model.ask(prompt, Sampling(max_tokens=50))
    assert [call.body["options"]["num_ctx"] for call in server.calls[1:]] == [16_384, 16_384]


@pytest.mark.parametrize("refuses", [True, False], ids=["it refuses", "an old one cuts"])
@pytest.mark.parametrize(("trained_on", "kind"), [(100_000, None), (8192, "too_long")])
async def test_ollama_never_answers_from_a_part_of_the_prompt(server, refuses, trained_on, kind):
    def script(call):
        if min(call.body["options"]["num_ctx"], trained_on) > len(call.prompt.split()):
            return "OK"
        if refuses or trained_on == 8192:
            return Raw(400, {"error": "the input length exceeds the context length"})
        return Raw(200, {"message": {"content": "Half"}, "done": True, "prompt_eval_count": 8192, "eval_count": 1})

    server.script = script
    reply = await load_model(server.model(provider="ollama")).ask("1 " * 9000, Sampling(max_tokens=50))
    assert (reply.text, reply.failure and reply.failure.kind) == ("" if kind else "OK", kind)


async def test_a_model_that_forbids_log_probabilities_is_asked_without(server):
    refusal = error(403, "You are not allowed to request logprobs from this model")
    server.script = lambda call: refusal if {"logprobs", "top_logprobs"} & set(call.body) else "OK"
    model = load_model(server.model())
    assert ((await model.ask("a", Sampling(logprobs=5))).text, model.dropped) == ("OK", {"logprobs"})


async def test_openrouters_provider_is_heard(server):
    def passed_on(raw):
        return error(400, "Provider returned error", code=400, metadata={"raw": raw})

    refusal = passed_on('{"error": {"message": "json_schema is not supported"}}')
    server.script = lambda call: refusal if "response_format" in call.body else "{}"
    model = load_model(server.model())
    assert (await model.ask("a", schema=SCHEMA)).text == "{}"
    server.script = passed_on("No images, please.")
    assert "No images" in (await model.ask("b")).failure.message


def gemini_limit(quota, delay):
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    return Raw(429, [{"error": {"code": 429, "message": "You exceeded your current quota.", "details": details}}])


@pytest.mark.parametrize(
    ("limit", "advice", "attempts"),
    [
        (gemini_limit("GenerateRequestsPerDayPerProjectPerModel-FreeTier", "0s"), "daily quota", 2),
        (gemini_limit("GenerateRequestsPerMinutePerProjectPerModel", "600s"), "pause of 10 minutes", 1),
    ],
)
async def test_geminis_limits_are_read_from_the_body(server, limit, advice, attempts):
    server.script = limit
    with pytest.raises(ModelError, match=advice):
        await load_model(server.model(provider="gemini"), ModelOptions(retry_delay=0.001)).ask("a")
    assert len(server.calls) == attempts


async def test_anthropic_gets_a_schemas_bounds_as_a_description(server):
    schema = {"type": "object", "properties": {"minimum": {"type": "integer", "minimum": 0, "maximum": 5}}}
    await load_model(server.model(provider="anthropic")).ask("a", schema=schema)
    sent = server.calls[0].body["output_config"]["format"]["schema"]
    assert sent["properties"] == {"minimum": {"type": "integer", "description": "(minimum: 0, maximum: 5)"}}
