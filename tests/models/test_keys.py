"""Names, and where credentials go and do not go."""

import base64
import traceback

import pytest
from support.chat_server import ChatServer, Raw, error

from unfounded.errors import InputError, ModelError
from unfounded.models import CallStore, ModelOptions, Sampling, load_model
from unfounded.models.provider import Request

KEY = "sk-made-up-0123456789abcdef"


@pytest.mark.parametrize(
    ("spec", "name", "model"),
    [
        ("openai:gpt-x", "openai:gpt-x", "gpt-x"),
        (" ollama:qwen3:4b ", "ollama:qwen3:4b", "qwen3:4b"),
        ("openai:m@http://Host:8000", "openai:m@http://host:8000/v1", "m"),
        ("openai:m@http://[::1]:8000/v1/chat/completions", "openai:m@http://[::1]:8000/v1", "m"),
        ("openai:@cf/a/b-3.1@https://host/ai/v1/", "openai:@cf/a/b-3.1@https://host/ai/v1", "@cf/a/b-3.1"),
        ("anthropic:claude@20250101", "anthropic:claude@20250101", "claude@20250101"),
        ("openai:m@https://me:p@ss@host/v1?api-key=k#part", "openai:m@https://host/v1", "m"),
    ],
)
def test_names(spec, name, model):
    loaded = load_model(spec)
    assert (loaded.name, loaded.provider.endpoint.model) == (name, model)


@pytest.mark.parametrize(
    "spec",
    [
        "",
        "gpt-x",
        "local",
        "openai:",
        "opnai:m@http://me:SECRET@host/v1",
        "http://me:SECRET@host/v1",
        "m@http://me:SECRET@host/v1",
        "openai:http://me:SECRET@host/v1",
        "openai:@http://me:SECRET@host/v1",
        "local:m@http://me:SECRET@host/v1",
        "openai:m@localhost:8000/v1",
        "openai:m@me:SECRET@host",
        "openai:m@ftp://me:SECRET@host",
        "openai:m@http://",
        "openai:m@http://host:SECRET/v1",
        "openai:m@http://me:12/SECRET@host/v1",
        "openai:m@http://me:SECRET@[host/v1",
        42,
    ],
)
def test_a_malformed_name_is_refused_without_repeating_a_password(spec):
    with pytest.raises(InputError, match=r"NAME@URL|http://127") as caught:
        load_model(spec)
    assert "SECRET" not in "".join(traceback.format_exception_only(caught.value))


@pytest.mark.parametrize(
    ("provider", "variable", "header"),
    [
        ("openai", "OPENAI_API_KEY", "Authorization"),
        ("anthropic", "ANTHROPIC_API_KEY", "x-api-key"),
        ("gemini", "GEMINI_API_KEY", "Authorization"),
    ],
)
async def test_a_providers_key_goes_only_to_it_unless_the_user_says(server, monkeypatch, provider, variable, header):
    request = Request((), Sampling())
    with pytest.raises(ModelError, match=f"needs an API key. Set {variable}"):
        load_model(f"{provider}:m").provider.headers(request)
    monkeypatch.setenv(variable, f"{KEY}\n")
    assert load_model(f"{provider}:m").provider.headers(request)[header].endswith(KEY)

    await load_model(server.model(provider=provider)).ask("a")
    await load_model(server.model(provider=provider), ModelOptions(send_key=True)).ask("a")
    assert [KEY in str(call) for call in server.calls] == [False, True]


def test_azure_has_its_own_variable_and_header(monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
    model = load_model("openai:m@https://mine.openai.azure.com/openai/v1", ModelOptions(send_key=True))
    assert model.provider.headers(Request((), Sampling())) == {"api-key": KEY}


async def test_servers_named_in_the_environment_show_in_the_name(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{server.port}")
    for spec in ("openai:m", "ollama:m"):
        model = load_model(spec)
        await model.ask("a")
        assert model.name == f"{spec}@{server.url}"
    assert [KEY in str(call) for call in server.calls] == [True, False]


async def test_a_bad_key_names_its_variable_and_not_itself(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ChatServer(key="another") as server:
        with pytest.raises(ModelError, match="--send-key"):
            await load_model(server.model()).check()
        with pytest.raises(ModelError, match=r"rejected the API key.*OPENAI_API_KEY") as caught:
            await load_model(server.model(), ModelOptions(send_key=True)).check()
    assert KEY[:8] not in str(caught.value)


async def test_a_key_with_a_line_break_is_refused(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-one\ntwo")
    with pytest.raises(ModelError, match="characters that no key has"):
        await load_model(server.model(), ModelOptions(send_key=True)).ask("a")


@pytest.mark.parametrize(
    ("login", "query", "expected"),
    [
        (f":{KEY}@", "", f"Bearer {KEY}"),
        (f"me:{KEY}@", "", "Basic " + base64.b64encode(f"me:{KEY}".encode()).decode()),
        ("", f"?key={KEY}", f"?key={KEY}"),
    ],
)
async def test_credentials_in_a_url_reach_the_server_and_nothing_else(server, tmp_path, notes, login, query, expected):
    def echo(call):
        text = f"{call.headers.get('authorization')} {call.path} {KEY}"
        return {"answer": text, "reject": error(400, text), "garble": Raw(200, text), "end": error(403, text)}[
            call.prompt
        ]

    server.script = echo
    with CallStore(tmp_path / "calls.sqlite") as store:
        model = load_model(server.model().replace("//", f"//{login}") + query, ModelOptions(store=store, retries=0))
        seen = [await model.ask(prompt) for prompt in ("answer", "reject", "garble")]
        with pytest.raises(ModelError) as caught:
            await model.ask("end")
    assert expected in str(server.calls[0])
    assert model.name == server.model()
    seen += [model, model.provider.endpoint, notes, traceback.format_exception(caught.value)]
    seen += [path.read_bytes() for path in tmp_path.iterdir()]
    assert KEY not in str(seen)
    assert expected.split()[-1] not in str(seen)


async def test_a_redirect_is_not_followed(server):
    with ChatServer() as elsewhere:
        server.script = Raw(307, "", {"Location": f"{elsewhere.url}/chat/completions?key={KEY}"})
        with pytest.raises(ModelError, match=f"redirects to {elsewhere.url}") as caught:
            await load_model(server.model().replace("//", f"//:{KEY}@")).ask("a")
    assert not elsewhere.calls
    assert KEY not in str(caught.value)


async def test_a_proxy_is_used_but_not_for_this_machine(server, monkeypatch):
    with ChatServer("From the proxy") as proxy:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.port}")
        monkeypatch.setenv("no_proxy", "other.invalid")
        assert (await load_model("openai:m@http://model.invalid/v1").ask("a")).text == "From the proxy"
        assert (await load_model(server.model()).ask("a")).text == "Echo a"
