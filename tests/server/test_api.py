"""The server as its clients meet it."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from support.conversations import BAD_CALL, EARLY_FAULT
from support.server import serving, wait_for
from support.word_detector import read_rows, run_command, write_rows

import unfounded

pytestmark = pytest.mark.serve

ROW = {"source": "the mill closed in 1988", "response": "the mill closed in 1989"}
HELD = {"source": "WAIT", "response": "WAIT"}
TOKEN = "0123456789abcdef"
QUEUE = 6


@pytest.fixture(scope="module")
def server(words):
    arguments = ("--method", "words", "--queue", str(QUEUE), "--max-mb", "1")
    with serving(*arguments, WORDS_LOADS=str(words / "loads")) as server:
        yield server


@pytest.fixture
def hold(words):
    (words / "hold").touch()
    yield words / "hold"
    (words / "hold").unlink(missing_ok=True)


@pytest.mark.parametrize(
    ("command", "rows"),
    [
        ("check", [ROW, {"answer": "a 😀 b", "contexts": ["a", "c"]}, {"response": "", "source": {"a": 1}}]),
        ("check", [ROW | {"id": "x"}, ROW | {"id": 7, "response": "FAIL"}, ROW | {"response": "cut \ud83d"}]),
        ("check", [{"messages": EARLY_FAULT}, {"messages": BAD_CALL}]),
        ("grade", [{"question": "When?", "gold": ["1988"], "response": each} for each in ("In 1988.", "In 1971.")]),
        ("rag", [{"actual_output": "a b", "retrieval_context": ["a"], "expected_output": each} for each in "ac"]),
    ],
)
def test_a_list_gets_what_the_command_writes(server, tmp_path, monkeypatch, capsys, command, rows):
    flags = () if command == "grade" else ("--method", "words")
    run_command(
        monkeypatch, capsys, command, write_rows(tmp_path / "in.jsonl", rows), "--out", tmp_path / "o.jsonl", *flags
    )
    assert server.ask(f"/v1/{command}", rows).json == read_rows(tmp_path / "o.jsonl")


def test_one_row_gets_one_result_and_the_model_loads_once(server, words):
    assert [span["text"] for span in server.ask("/v1/check", ROW).json["spans"]] == ["1989"]
    assert server.ask("/v1/check", []).json == []
    assert read_rows(words / "loads") == [server.process.pid]


def test_the_default_detector_answers_as_it_does_in_python(words):
    source, response = "The mill closed in 1988.", "The mill closed in 1989."
    with serving() as server:
        served = server.ask("/v1/check", {"source": source, "response": response}).json
    assert served["hallucinated"]
    assert served == unfounded.check(response, source).model_dump(mode="json")


@pytest.mark.parametrize(
    ("path", "body", "place"),
    [
        ("check", {"source": "a"}, ["response"]),
        ("check", {"response": "a"}, ["source"]),
        ("check", ROW | {"response": None}, ["response"]),
        ("check", [ROW, ROW | {"response": {"a": 1}}], [1, "response"]),
        ("check", ROW | {"source": 5}, ["source"]),
        ("check", ROW | {"id": [1]}, ["id"]),
        ("check", ROW | {"source": json.loads("[" * 100 + "]" * 100)}, ["source"]),
        ("check", [ROW, "a"], [1]),
        ("check", b"{", []),
        ("check", b"\xff\xff\xff", []),
        pytest.param("check", b"[" * 100_000, [], id="deep"),
        ("grade", {"question": "a", "response": "b", "gold": []}, ["gold"]),
        ("rag", {"question": "a"}, []),
    ],
)
def test_a_malformed_row_gets_422_with_its_field(server, path, body, place):
    reply = server.ask(f"/v1/{path}", body)
    assert (reply.status, reply.json["detail"][0]["loc"]) == (422, ["body", *place])
    assert "--" not in reply.text


def test_a_request_names_no_file_or_model(server, tmp_path):
    (tmp_path / "source.txt").write_text(ROW["response"])
    row = ROW | {"source": str(tmp_path / "source.txt")}
    plain = server.ask("/v1/check", row).json
    assert [quote["text"] for quote in plain["claims"][0]["evidence"]] == [row["source"]]
    choices = {"method": "llm", "judge": f"openai:x@{server.url}", "checkpoint": str(tmp_path), "threshold": 1}
    assert server.ask("/v1/check", row | choices).json == plain


def test_too_much_gets_413(server):
    with closing(server.connect()) as connection:
        connection.request("POST", "/v1/check", headers={"Content-Length": "1000001"})  # the body is never sent
        assert connection.getresponse().status == 413
    with closing(server.connect()) as connection:
        connection.request("POST", "/v1/check", iter([b" " * 100_000] * 11))
        assert connection.getresponse().status == 413
    assert server.ask("/v1/check", [ROW] * (QUEUE + 1)).status == 413
    assert server.ask("/v1/check", ROW | {"response": "a" * 200_001}).status == 413


def test_a_full_queue_sheds_load_and_recovers(server, hold):
    with ThreadPoolExecutor() as clients:
        first = clients.submit(server.ask, "/v1/check", [HELD] * (QUEUE - 1))
        server.wait_until_holding(QUEUE - 1)
        assert server.ask("/v1/check", [ROW] * 2).status == 429
        last = clients.submit(server.ask, "/v1/check", HELD)
        server.wait_until_holding(QUEUE)
        refused = server.ask("/v1/check", ROW)
        assert (refused.status, int(refused.headers["Retry-After"]) >= 1) == (429, True)
        assert server.ask("/healthz").status == 200
        hold.unlink()
        assert [first.result().status, last.result().status] == [200, 200]
    assert server.ask("/v1/check", ROW).status == 200


def test_a_client_that_leaves_gives_up_its_place(server, hold):
    with closing(server.connect()) as connection:
        connection.request("POST", "/v1/check", json.dumps([HELD] * QUEUE))
        server.wait_until_holding(QUEUE)
    server.wait_until_holding(0)
    assert server.ask("/v1/check", ROW).status == 200


def test_metrics_count_requests_and_rows(server):
    from prometheus_client.parser import text_string_to_metric_families

    def counts():
        families = text_string_to_metric_families(server.ask("/metrics").text)
        return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}

    before = counts()
    server.ask("/v1/check", [ROW, ROW])
    server.ask("/a-secret")
    after = counts()
    for key, more in [
        (("unfounded_requests_total", "/v1/check", "200"), 1),
        (("unfounded_requests_total", "other", "404"), 1),
        (("unfounded_rows_total", "hallucinated", "/v1/check"), 2),
    ]:
        assert after[key] - before.get(key, 0) == more


def test_openapi_describes_rows_and_results(server):
    schema = server.ask("/openapi.json").json
    assert schema["paths"].keys() == {"/v1/check", "/v1/grade", "/v1/rag", "/healthz", "/metrics"}
    row = schema["paths"]["/v1/check"]["post"]["requestBody"]["content"]["application/json"]["schema"]["oneOf"][0]
    assert row["required"] == ["response", "source"]
    assert (
        schema["components"]["schemas"]["CheckResult"]["properties"].keys() == server.ask("/v1/check", ROW).json.keys()
    )


@pytest.mark.parametrize("headers", [{"Host": "site.invalid"}, {"Origin": "http://site.invalid"}])
def test_without_a_token_other_sites_pages_are_refused(server, headers):
    assert server.ask("/v1/check", ROW, headers).status == 403


def test_a_token_guards_the_models_and_the_metrics(words):
    with serving("--method", "words", UNFOUNDED_TOKEN=TOKEN) as server:
        for given in (None, TOKEN, f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}0", "Bearer é"):
            headers = {"Authorization": given} if given else {}
            assert [server.ask("/v1/check", ROW, headers).status, server.ask("/metrics", None, headers).status] == [
                401
            ] * 2
        assert server.ask("/v1/check", ROW, {"Authorization": f"Bearer {TOKEN}", "Host": "site.invalid"}).status == 200
        assert server.ask("/healthz").status == 200


@pytest.mark.parametrize(
    ("host", "token", "advice"),
    [
        ("0.0.0.0", None, "UNFOUNDED_TOKEN"),
        ("::", None, "UNFOUNDED_TOKEN"),
        ("", None, "UNFOUNDED_TOKEN"),
        ("::1", "a", "16"),
    ],
)
def test_an_open_address_or_a_weak_token_is_refused(host, token, advice):
    from unfounded.server.settings import Settings

    with pytest.raises(unfounded.UnfoundedError, match=advice):
        Settings(host=host, token=token)


def test_a_port_that_is_taken_is_named(server, monkeypatch, capsys):
    code, _, error = run_command(monkeypatch, capsys, "serve", "--method", "words", "--port", server.url.split(":")[-1])
    assert (code, "Choose another --port" in error) == (2, True)


def test_sigterm_finishes_the_requests_in_hand_and_nothing_of_them_is_logged(hold):
    def is_closed():
        try:
            server.ask("/healthz")
        except OSError:
            return True
        return False

    with serving("--method", "words") as server, ThreadPoolExecutor() as clients:
        assert server.ask("/v1/check?q=private", ROW | {"response": "private BREAK"}).json["status"] == "error"
        assert server.ask("/v1/check", b'{"private').status == 422
        waiting = clients.submit(server.ask, "/v1/check", [HELD] * 10)  # more than are judged at once
        server.wait_until_holding(10)
        stopped = clients.submit(server.stop)
        wait_for(is_closed)
        hold.unlink()
        assert [result["status"] for result in waiting.result().json] == ["ok"] * 10
        assert stopped.result() == (0, "")
