import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.chat_server import ChatServer

from unfounded import Checker, check, grade, rag
from unfounded.errors import CallLimitError, InputError
from unfounded.runs.in_order import in_order

pytestmark = pytest.mark.usefixtures("unfounded")


def unfounded_words(result):
    return [span.text for span in result.spans]


@pytest.fixture
def checker_threads():
    """Those that this test started. Other tests keep a checker for as long as their module lives."""
    earlier = set(threading.enumerate())
    return lambda: [thread for thread in set(threading.enumerate()) - earlier if thread.name == "unfounded-checker"]


@pytest.mark.parametrize("source", ["opened in 1932", ["opened", "in 1932"], {"opened": "in 1932"}])
def test_one_line(source, checker_threads):
    assert unfounded_words(check("opened in 1988", source, method="words")) == ["1988"]
    assert not checker_threads()


async def test_inside_a_running_loop():
    with Checker("words") as checker:
        assert checker.check("a b", "a") == await checker.check_async("a b", "a")


def test_threads_share_a_checker_and_its_judge():
    with ChatServer(lambda call: "fine") as server, Checker("words", judge=server.model()) as checker:
        with ThreadPoolExecutor(8) as threads:
            results = list(threads.map(lambda n: checker.check(f"same w{n}", "same"), range(64)))
        assert [unfounded_words(result) for result in results] == [[f"w{n}"] for n in range(64)]
        checker.close()
        assert checker.check("again", "again").hallucinated is False
        assert len(server.calls) == 65


def test_a_forgotten_checker_lets_go_of_its_thread(checker_threads):
    Checker("words").check("a", "a")
    assert not checker_threads()


def test_many_rows_with_a_bad_one():
    rows = [{"reply": "a b", "contexts": ("a",)}, "text", {"reply": "a", "contexts": ["a"]}]
    with Checker("words") as checker:
        results = checker.check_many(iter(rows), columns={"response": "reply"})
    assert [(each.id, each.hallucinated) for each in results] == [(1, True), (2, None), (3, False)]


def test_many_rows_show_progress_unless_quiet(capsys):
    rows = [{"response": "a", "source": "a"}] * 2
    with Checker("words") as checker:
        checker.check_many(rows, quiet=True)
        assert capsys.readouterr().err == ""
        checker.check_many(rows)
        assert capsys.readouterr().err == "Checking...\n"


def test_a_file_is_read_with_the_commands_options():
    Path("rows.csv").write_text("id,response\n1,caf\xe9 shut\n", encoding="mac_roman")
    Path("sources.csv").write_text("id,docs\n1,caf\xe9 open\n", encoding="utf-8")
    reading = {"columns": {"source": "docs"}, "join": "sources.csv", "encoding": "mac_roman"}
    with Checker("words") as checker:
        assert unfounded_words(*checker.check_many("rows.csv", **reading)) == ["shut"]
    assert unfounded_words(*rag("rows.csv", method="words", **reading).results) == ["shut"]


def test_the_limits_on_calls_are_keywords():
    with ChatServer("fine") as server, Checker("words", judge=server.model(), max_calls=1) as checker:
        checker.check("a", "a")
        with pytest.raises(CallLimitError):
            checker.check("b", "b")


@pytest.mark.parametrize(
    "call",
    [
        lambda: check("a", "a", treshold=0.5),
        lambda: grade("a", "a", "a", threshold=0.5),
        lambda: rag([{"response": "a"}], corpus="starter"),
    ],
)
def test_an_option_that_does_not_apply_is_refused(call):
    with pytest.raises(TypeError, match=r"no argument called .* The options are: .*judge"):
        call()


def looped():
    record = {}
    record["self"] = record["again"] = record
    return record


@pytest.mark.parametrize(
    ("response", "source", "message"),
    [
        (None, "a", "must be text"),
        ("a", Path("doc.txt"), "not a path"),
        ("a", object(), "of type object"),
        ("a", looped(), "nested deeper"),
        pytest.param("a", "x" * 10_000_001, "the limit is 10,000,000", id="long"),
    ],
)
def test_bad_arguments(response, source, message):
    with pytest.raises(InputError, match=message):
        check(response, source, method="words")


async def test_a_slow_row_holds_back_a_bounded_number():
    started, emitted, go = [], [], asyncio.Event()

    async def work(number):
        started.append(number)
        if number == 0:
            await go.wait()
        return -number

    job = asyncio.create_task(in_order(range(1000), work, lambda *pair: emitted.append(pair), lambda: 2))
    for _ in range(2000):
        await asyncio.sleep(0)
    assert (len(started), emitted) == (32, [])
    go.set()
    await job
    assert emitted == [(number, -number) for number in range(1000)]
