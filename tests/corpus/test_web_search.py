import json

import pytest
from support.web_server import Answer, WebServer

from unfounded.corpus import web_search
from unfounded.corpus.web_search import BraveSearch, SearchError, SearxngSearch, choose_search
from unfounded.errors import InputError
from unfounded.languages import load_language
from unfounded.languages.rules.names import Entity
from unfounded.records import Failure

KEY = "secret-key"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(web_search, "FIRST_DELAY", 0)
    with WebServer() as server:
        yield server


def reply(body, status=200, **headers):
    return Answer(json.dumps(body).encode(), status, {name.replace("_", "-"): value for name, value in headers.items()})


def brave(server, *answers):
    waiting = list(answers)
    server.pages["/web/search"] = lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]
    return BraveSearch(KEY, server.url)


def searxng(server, answer):
    server.pages["/search"] = lambda request: answer
    return SearxngSearch(server.url)


async def finds(search, name="Café Orvin's", place="Tartu"):
    async with search:
        return await search.finds(Entity(name, "cafe", place), load_language().names)


@pytest.mark.parametrize(
    ("title", "snippet", "expected"),
    [
        ("CAFE ORVINS | Menu", "", True),
        ("Where to eat", "Try <strong>Café</strong> Orvin&#x27;s today", True),
        ("CafeOrvins.ee", "", True),
        ("Cafe Orvinson", None, False),
        ("Best cafe", "Orvin's guide to Tartu", False),
    ],
)
async def test_a_hit_counts_only_if_it_holds_the_name(server, title, snippet, expected):
    from_brave = reply({"type": "search", "web": {"results": [{"title": title, "description": snippet}]}})
    assert await finds(brave(server, from_brave)) is expected
    assert await finds(searxng(server, reply({"results": [{"title": title, "content": snippet}]}))) is expected


async def test_brave_is_asked_for_the_phrase_as_it_is_spelled(server):
    assert await finds(brave(server, reply({"type": "search"}))) is False
    [request] = server.requests
    assert (request.query["q"], request.query["spellcheck"]) == ('"Café Orvin\'s" Tartu', "false")
    assert request.headers["X-Subscription-Token"] == KEY


async def test_a_name_cannot_carry_search_operators(server):
    await finds(searxng(server, reply({"results": []})), name='Orvin" !!g :fr -site:x')
    assert server.requests[0].query == {"q": '"Orvin g fr site x" Tartu', "format": "json"}


async def test_a_rate_limit_is_waited_out(server):
    limited = reply({}, 429, X_RateLimit_Limit="1, 0", X_RateLimit_Remaining="0, 0", X_RateLimit_Reset="0.01, 99999")
    assert await finds(brave(server, limited, reply({}, 503), reply({"type": "search"}))) is False
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    "answer",
    [
        reply({}, 500),
        reply({}),
        reply([]),
        reply({"type": "ErrorResponse"}),
        reply({"web": {"results": "none"}, "results": None}),
        reply({"results": [], "unresponsive_engines": [["google", "timeout"]]}),
        Answer(b"<html>Please log in</html>"),
    ],
)
async def test_a_failed_search_never_certifies_a_name(server, answer):
    for search in (brave(server, answer), searxng(server, answer)):
        outcome = await finds(search)
        assert isinstance(outcome, Failure)
        assert outcome.kind == "search"


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (reply({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": KEY}}, 422), "Check BRAVE_API_KEY"),
        (reply({}, 429, X_RateLimit_Limit="1, 2000", X_RateLimit_Remaining="1, 0"), "quota is spent"),
        (reply({}, 302, Location="/elsewhere"), "not at that address"),
    ],
)
async def test_what_no_retry_will_mend_stops_at_once(server, answer, message):
    with pytest.raises(SearchError, match=message) as raised:
        await finds(brave(server, answer))
    assert len(server.requests) == 1
    assert KEY not in str(raised.value)


async def test_searxng_without_json_names_its_setting(server):
    with pytest.raises(SearchError, match=r"search\.formats"):
        await finds(searxng(server, Answer(status=403)))


async def test_a_service_that_keeps_failing_stops_the_run(server):
    async with searxng(server, reply({}, 500)) as search:
        for _ in range(web_search.FAILURES_IN_A_ROW - 1):
            assert isinstance(await search.finds(Entity("Orvin", "bar"), load_language().names), Failure)
        with pytest.raises(SearchError, match="in a row failed on SearXNG: HTTP 500"):
            await search.finds(Entity("Orvin", "bar"), load_language().names)


async def test_a_login_in_the_url_is_sent(server):
    server.pages["/search"] = lambda request: reply({"results": []})
    await finds(SearxngSearch(server.url.replace("//", "//ann:pw@") + "/search/"))
    assert server.requests[0].headers["Authorization"] == "Basic YW5uOnB3"


def test_the_service_is_chosen_from_the_environment(server, monkeypatch):
    monkeypatch.delenv("BRAVE_API_KEY", raising=False)
    monkeypatch.delenv("SEARXNG_URL", raising=False)
    assert choose_search("auto") is None
    with pytest.raises(InputError, match="needs a key in BRAVE_API_KEY"):
        choose_search("brave")
    with pytest.raises(InputError, match="not a URL"):
        choose_search("http://")
    monkeypatch.setenv("SEARXNG_URL", server.url)
    assert isinstance(choose_search("auto"), SearxngSearch)
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    assert isinstance(choose_search("auto"), BraveSearch)
    assert choose_search("none") is None
