"""The wrapper: limits, retries and failures, over real HTTP."""

import asyncio
import gc
import itertools
import socket
import time
import warnings
from email.utils import formatdate

import pytest
from support.chat_server import DISCONNECT, HANG, Answer, ChatServer, Raw, error, rate_limited, server_error

from unfounded import loop
from unfounded.errors import CallLimitError, InputError, ModelError
from unfounded.headers import retry_after
from unfounded.models import CallLimit, CallStore, ModelOptions, Sampling, Usage, load_model
from unfounded.models.limits import Backoff
from unfounded.models.provider import TransientError


def connect(server, **options):
    return load_model(server.model(), ModelOptions(**{"retry_delay": 0.001, **options}))


async def ask_many(model, count, sampling=None):
    return await loop.gather(model.ask(f"q{number}", sampling or Sampling()) for number in range(count))


async def test_concurrency_is_reached_and_never_passed(server):
    server.delay = 0.2
    model = connect(server, concurrency=120)
    replies = await ask_many(model, 240)
    assert [reply.text for reply in replies] == [f"Echo q{number}" for number in range(240)]
    assert 100 < server.most_in_flight <= 120  # aiohttp's own default would stop at 100
    assert model.usage == Usage(calls=240, input_tokens=240, output_tokens=480)


async def test_rpm_spaces_requests_and_retries(server):
    server.plant(server_error())
    start = time.monotonic()
    await ask_many(connect(server, rpm=1200), 4)
    assert len(server.calls) == 5
    assert all(call.time - start >= 0.05 * number for number, call in enumerate(server.calls))


@pytest.mark.parametrize(
    "fault",
    [
        rate_limited(),
        server_error(),
        server_error(529),
        server_error(408),
        DISCONNECT,
        Raw(200, "<html>Sign in</html>"),
        Raw(200, {"choices": []}),
        Raw(200, {"error": {"code": 502, "message": "Upstream failed"}}),
        Raw(400, "", {"x-should-retry": "true"}),
        Answer("Half a sen", finish="error"),
    ],
)
async def test_a_passing_fault_is_retried(server, fault):
    server.plant(fault, fault)
    reply = await connect(server).ask("a")
    assert (reply.text, reply.failure, len(server.calls)) == ("Echo a", None, 3)


async def test_a_request_that_hangs_is_made_again(server):
    server.plant(HANG)
    assert (await connect(server, timeout=0.5).ask("a")).text == "Echo a"


async def test_retry_after_is_obeyed(server):
    server.plant(rate_limited(0.3))
    await connect(server).ask("a")
    assert server.calls[1].time - server.calls[0].time >= 0.3


def test_retry_after_in_every_form():
    assert retry_after({"retry-after-ms": "250", "retry-after": "9"}) == 0.25
    assert retry_after({"retry-after": "1.5"}) == 1.5
    assert 900 < retry_after({"retry-after": formatdate(time.time() + 1000, usegmt=True)}) <= 1000
    assert [retry_after({"retry-after": value}) for value in ("soon", "nan", "", "-3")] == [None, None, None, 0]


def test_waits_grow_and_are_jittered():
    def waits():
        backoff = Backoff(5, 1.0, server_has_answered=True)
        return [backoff.after(TransientError("server", "")) for _ in range(6)]

    *first, last = waits()
    assert last is None
    assert all(2**number / 2 <= wait <= 2**number for number, wait in enumerate(first))
    assert waits()[:5] != first


@pytest.mark.parametrize(
    ("fault", "attempts", "words"),
    [
        (server_error(), 6, "HTTP 500"),
        (error(400, "No."), 1, "HTTP 400: No."),
        (error(500, "No.", {"x-should-retry": "false"}), 1, "HTTP 500"),
    ],
)
async def test_a_lasting_fault_is_a_failure_of_that_call(server, fault, attempts, words):
    server.script = fault
    model = connect(server)
    reply = await model.ask("a")
    assert (reply.text, reply.failure.kind, len(server.calls)) == ("", "transport", attempts)
    assert words in reply.failure.message
    assert model.usage == Usage()


async def test_a_server_that_never_replies_names_the_flag(server):
    server.script = HANG
    assert "--timeout" in (await connect(server, timeout=0.05).ask("a")).failure.message


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (error(401, "Bad key."), "needs an API key"),
        (Raw(400, [{"error": {"code": 400, "message": "Please pass a valid API key"}}]), "API key"),
        (error(403, "Not in your region."), "not allowed.*Not in your region"),
        (error(429, "Quota.", type="insufficient_quota"), "no credit"),
        (error(429, "Limit.", code="project_spend_limit_exceeded"), "no credit"),
        (error(402, "Pay."), "no credit"),
        (error(400, "Your credit balance is too low to access the API."), "no credit"),
        (rate_limited(7200), "pause of 120 minutes"),
    ],
)
async def test_what_no_call_can_survive_stops_at_once(server, fault, words):
    server.script = fault
    model = connect(server, concurrency=4)
    outcomes = await asyncio.gather(*(model.ask(str(number)) for number in range(50)), return_exceptions=True)
    assert len(server.calls) <= 4
    for outcome in outcomes:
        with pytest.raises(ModelError, match=words):
            raise outcome
    server.script = "Mended"
    assert (await model.ask("again")).text == "Mended"


async def test_a_model_that_fails_every_call_stops_the_run(server):
    server.script = error(400, "This model only makes embeddings.")
    with pytest.raises(ModelError, match=r"28 calls in a row failed.*only makes embeddings"):
        await ask_many(connect(server), 500)
    assert len(server.calls) < 40


async def test_quick_rejections_among_slow_answers_do_not_stop_the_run(server):
    server.script = lambda call: error(400, "No.") if int(call.prompt[1:]) % 5 < 2 else Answer("OK", delay=0.3)
    assert [reply.text for reply in await ask_many(connect(server, concurrency=64), 100)].count("OK") == 60


async def test_a_wrong_name_gets_the_nearest_right_ones():
    with ChatServer(models=["embedder", "llama-3"]) as server:
        model = load_model(server.model("lama-3"))
        for attempt in (model.check(), model.ask("a")):
            with pytest.raises(ModelError, match=r"no model 'lama-3'.*nearest names on the server: llama-3"):
                await attempt


async def test_a_wrong_path_is_explained(server):
    with pytest.raises(ModelError, match="most end in /v1"):
        await load_model(server.model().replace("/v1", "/api")).ask("a")


async def test_a_dead_server_ends_the_run():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        model = load_model(f"ollama:m@http://127.0.0.1:{deaf.getsockname()[1]}", ModelOptions(retry_delay=0.001))
        for attempt in (model.check(), model.ask("a")):
            with pytest.raises(ModelError, match=r"Cannot reach ollama:m@.*refused.*ollama serve"):
                await attempt


async def test_a_server_that_dies_half_way_ends_the_run(server):
    model = connect(server)
    await model.ask("a")
    server.stop()
    with pytest.raises(ModelError, match="Cannot reach"):
        await model.ask("b")


async def test_https_to_a_plain_server_is_explained(server):
    with pytest.raises(ModelError, match="Try http://"):
        await load_model(server.model().replace("http:", "https:")).check()


async def test_checking_a_listed_model_costs_no_call(server):
    await connect(server).check()
    assert not server.calls


async def test_a_check_never_goes_beyond_the_call_limit(server):
    unlisted = f"openai:unlisted@{server.url}"
    limited = load_model(unlisted, ModelOptions(call_limit=CallLimit(0)))
    await limited.check()
    assert not server.calls
    await load_model(unlisted).check()
    assert len(server.calls) == 1
    server.stop()
    await limited.close()
    with pytest.raises(ModelError, match="Cannot reach"):
        await limited.check()


async def test_a_refused_parameter_is_dropped_once_and_recorded(server, notes):
    refusal = error(400, "Unsupported value: only the default is supported.", param="temperature")
    server.script = lambda call: refusal if "temperature" in call.body else "OK"
    model, sampling = connect(server, concurrency=1), Sampling(temperature=0, top_p=1, max_tokens=9)
    assert [reply.text for reply in await ask_many(model, 3, sampling)] == ["OK"] * 3
    assert len(server.calls) == 4
    assert model.dropped == {"temperature"}
    assert model.sent(sampling) == {"top_p": 1, "max_tokens": 9}
    assert len(notes) == 1
    assert "temperature" in notes[0]


async def test_a_parameter_is_kept_if_dropping_it_does_not_help(server):
    server.script = lambda call: error(400, f"Cannot handle {call.prompt!r}")
    model = connect(server)
    assert (await model.ask("What temperature is the Sun?", Sampling(temperature=0))).failure.kind == "transport"
    assert not model.dropped


async def test_the_call_limit_is_shared_and_loses_no_paid_call(server, tmp_path):
    server.delay = 0.05
    with CallStore(tmp_path / "calls.sqlite") as store:
        options = ModelOptions(store=store, call_limit=CallLimit(11))
        subject, judge = (load_model(server.model(name), options) for name in ("subject", "judge"))
        with pytest.raises(CallLimitError, match="11 model calls"):
            await loop.gather([ask_many(subject, 20), ask_many(judge, 20)])
        assert len(server.calls) == len(store) == 11
        assert (await subject.ask("q0")).text == "Echo q0"  # stored answers are free


def test_one_model_serves_one_loop_after_another(server):
    model = connect(server, concurrency=2, rpm=60_000)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for _ in range(3):
            assert len(asyncio.run(ask_many(model, 5))) == 5
        del model
        gc.collect()
    assert not [warning for warning in caught if "Unclosed" in str(warning.message)]


async def test_a_closed_model_can_be_asked_again(server):
    async with connect(server) as model:
        await model.ask("a")
    assert (await model.ask("b")).text == "Echo b"


async def test_a_loaded_model_keeps_its_options_and_gains_the_runs(server, tmp_path):
    mine = connect(server, concurrency=3)
    assert load_model(mine) is mine
    with CallStore(tmp_path / "calls.sqlite") as store:
        in_run = load_model(mine, ModelOptions(store=store))
        await in_run.ask("a")
        assert (in_run.concurrency, len(store), mine.options.store) == (3, 1, None)


def test_senseless_settings_are_refused():
    nan = float("nan")
    cases = itertools.chain(
        ((ModelOptions, bad) for bad in ({"concurrency": 0}, {"rpm": 0}, {"rpm": nan}, {"timeout": -1})),
        ((Sampling, bad) for bad in ({"temperature": nan}, {"top_p": 0}, {"max_tokens": 0})),
        [(CallLimit, {"calls": -1})],
    )
    for kind, settings in cases:
        with pytest.raises(InputError):
            kind(**settings)
