import json
import os
import socket
import subprocess
from pathlib import Path

import pytest
from support import toy_benchmarks
from support.chat_server import ChatServer
from support.conversations import BAD_CALL, EARLY_FAULT
from support.dask_cluster import DaskCluster, kill, wait_until
from support.word_detector import COMMAND, plug_in, read_rows, run_command, write_rows

import unfounded as package
from unfounded.models import CallStore
from unfounded.runs.cluster.worker import judge_batch
from unfounded.storage import draft_of

pytestmark = pytest.mark.cluster

ROWS = [
    {"id": n, "source": f"Gate {n} is open", "response": f"Gate {n} is {'shut' * (n % 3 == 0)}"} for n in range(300)
]
HELD = [*ROWS[:150], {"id": "held", "source": "WAIT", "response": "WAIT"}, *ROWS[150:]]
DRAFT = draft_of(Path("out.jsonl"))
CHECK = ["check", "rows.jsonl", "--method", "words"]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with pytest.MonkeyPatch.context() as patch:
        toy_benchmarks.install(patch, folder)
        plug_in(folder / "site", patch)
        for name in ("LOG", "LOADS", "WAITS", "HOLD"):
            patch.setenv(f"WORDS_{name}", str(folder / name))
        cluster = DaskCluster(folder)
        yield cluster
        cluster.close()


@pytest.fixture
def cluster(running, tmp_path, monkeypatch, capsys):
    """`.run` runs a command, and `.seen` takes what the detector has logged so far."""

    def seen(name):
        path = running.folder / name
        logged = read_rows(path) if path.exists() else []
        if logged:
            path.unlink()
        return logged

    monkeypatch.chdir(tmp_path)
    running.run, running.seen = lambda *arguments: run_command(monkeypatch, capsys, *arguments), seen
    running.settle(2)
    (running.folder / "HOLD").unlink(missing_ok=True)
    return running


def alone(cluster, rows):
    """What one process writes for `rows`."""
    write_rows(Path("rows.jsonl"), rows)
    cluster.run(*CHECK, "--out", "alone.jsonl")
    for name in ("LOG", "LOADS", "WAITS"):
        cluster.seen(name)
    return Path("alone.jsonl").read_bytes()


def held_run(cluster):
    """A coordinator that is half-way, and the id of the worker that it is waiting for."""
    (cluster.folder / "HOLD").touch()
    command = [*COMMAND, *CHECK, "--scheduler", cluster.address, "--out", "out.jsonl"]
    coordinator = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    (waiting,) = wait_until(lambda: cluster.seen("WAITS"))
    wait_until(lambda: DRAFT.exists() and DRAFT.read_text().count("\n") > 20)
    return coordinator, waiting


def test_two_workers_write_what_one_process_does_and_each_loads_once(cluster):
    odd = ["{broken", {"source": "a", "response": "BREAK"}, {"source": "a", "response": "FAIL"}, ROWS[0], ROWS[0]]
    expected = alone(cluster, [*ROWS[:7], *odd, *ROWS[7:]])
    code, out, _ = cluster.run(*CHECK, "--scheduler", cluster.file, "--out", "out.jsonl")
    assert (code, Path("out.jsonl").read_bytes()) == (3, expected)
    assert "305 rows: 302 answered, 0 refused, 0 empty, 3 failed" in out
    assert sorted(cluster.seen("LOADS")) == sorted(worker.pid for worker in cluster.workers)


def test_rag_in_two_languages_is_that_of_one_process(cluster):
    said = ["Gate 1 is open", "Ворота 1 открыты"]
    write_rows(Path("rows.jsonl"), [{"contexts": [each], "response": each} for each in said * 3])
    command = ["rag", "rows.jsonl", "--method", "words"]
    assert cluster.run(*command, "--out", "alone.jsonl")[0] == 0
    assert cluster.run(*command, "--out", "out.jsonl", "--scheduler", cluster.address)[0] == 0
    cluster.seen("LOADS")

    assert Path("out.jsonl").read_bytes() == Path("alone.jsonl").read_bytes()
    assert package.open_runs("out.jsonl")[0].summary == package.open_runs("alone.jsonl")[0].summary


def test_grade_counts_the_calls_of_every_worker(cluster):
    rows = [{"question": f"What is {n} + 1?", "gold": n + 1, "response": f"It is {n + n % 2}."} for n in range(150)]
    write_rows(Path("rows.jsonl"), rows)

    def judge(call):
        return json.dumps({"reason": call.prompt[-200:], "verdict": "correct" if len(call.prompt) % 2 else "incorrect"})

    with ChatServer(judge) as server:
        command = ["grade", "rows.jsonl", "--judge", server.model(), "--concurrency", 4]
        spread, single = cluster.run(*command, "--scheduler", cluster.address), cluster.run(*command)
    assert spread[:2] == single[:2]
    assert "150 judged" in spread[1]
    assert f"Judge: {len(server.calls) // 2} calls" in spread[1]


def test_bench_judges_on_the_workers_and_keeps_their_verdicts(cluster):
    corpus = toy_benchmarks.write_corpus(Path("mills.jsonl").absolute(), 40)

    def subject(prompt):
        return prompt if prompt.endswith(("1", "2")) else "7"

    with ChatServer(lambda call: "correct" if len(call.prompt) % 2 else "wrong") as judge:
        options = {"only": "sums,titles", "corpus": corpus, "n": 20, "seed": 1, "judge": judge.model()}
        package.bench(subject, out="alone", **options)
        for _ in range(2):
            package.bench(subject, out="spread", scheduler=cluster.address, **options)
    assert Path("spread/results.jsonl").read_text() == Path("alone/results.jsonl").read_text()
    assert {row["verdict"]["outcome"] for row in read_rows(Path("spread/results.jsonl"))} == {"correct", "wrong"}
    assert len(judge.calls) == 2 * 20
    with CallStore(next(Path("spread").glob("calls*.sqlite"))) as coordinators_calls:
        assert len(coordinators_calls) == 2 * 20  # the subject's alone


def test_a_killed_coordinator_resumes(cluster):
    expected = alone(cluster, HELD)
    coordinator, _ = held_run(cluster)
    kill(coordinator)
    written = DRAFT.read_text().count("\n")
    (cluster.folder / "HOLD").unlink()
    wait_until(lambda: not any(cluster.client.run(lambda dask_worker: dask_worker.state.executing_count).values()))
    cluster.seen("LOG")

    assert cluster.run(*CHECK, "--scheduler", cluster.address, "--out", "out.jsonl")[0] == 0
    assert Path("out.jsonl").read_bytes() == expected
    assert not {row["response"] for row in HELD[:written]} & set(cluster.seen("LOG"))


def test_a_killed_worker_loses_and_doubles_nothing(cluster):
    expected = alone(cluster, HELD)
    coordinator, waiting = held_run(cluster)
    kill(next(worker for worker in cluster.workers if worker.pid == waiting))
    (cluster.folder / "HOLD").unlink()
    _, errors = coordinator.communicate(timeout=120)
    assert (coordinator.returncode, Path("out.jsonl").read_bytes()) == (0, expected), errors


def test_a_worker_on_another_version_is_named(cluster, tmp_path):
    (other := tmp_path / "other" / "unfounded").mkdir(parents=True)
    for path in Path(package.__file__).parent.iterdir():
        if path.name not in ("version.py", "__pycache__"):
            (other / path.name).symlink_to(path)
    (other / "version.py").write_text('__version__ = "0.0.0.1"\n')
    write_rows(Path("rows.jsonl"), ROWS)
    worker = cluster.add_worker(PYTHONPATH=f"{other.parent}{os.pathsep}{os.environ['PYTHONPATH']}")
    cluster.settle(3)
    try:
        code, _, error = cluster.run(*CHECK, "--scheduler", cluster.address)
        # One that joins during a run meets this instead.
        late = cluster.client.submit(judge_batch, "9", "run", b"", b"").exception()
    finally:
        kill(worker)
    assert code == 2
    assert "The worker at tcp://127.0.0.1:" in error
    assert f"has unfounded 0.0.0.1, and this command has {package.__version__}." in error
    assert "and this command has 9. Install the same version" in str(late)


def test_workers_that_would_judge_differently_stop_the_run(cluster):
    write_rows(Path("rows.jsonl"), ROWS)
    first = list(cluster.client.nthreads())[:1]
    cluster.client.run(lambda: os.environ.update(WORDS_EDITION="second"), workers=first)
    code, _, error = cluster.run(*CHECK, "--scheduler", cluster.address, "--out", "out.jsonl")
    cluster.client.run(lambda: os.environ.pop("WORDS_EDITION"), workers=first)
    assert code == 2
    assert "would not judge alike" in error
    assert "has edition second" in error


def test_an_error_on_a_worker_keeps_its_message(cluster):
    write_rows(Path("rows.jsonl"), ROWS)
    code, _, error = cluster.run(*CHECK, "--scheduler", cluster.address, "--lang", "tlh")
    assert code == 2
    assert "The worker at tcp://" in error
    assert "There is no language called 'tlh'" in error


def test_a_row_that_kills_its_workers_fails_and_is_no_grade(cluster):
    write_rows(Path("rows.jsonl"), [{"source": "a", "response": "DIE"}])
    code, out, _ = cluster.run(*CHECK, "--scheduler", cluster.address, "--out", "out.jsonl")
    assert (code, read_rows(Path("out.jsonl"))[0]["hallucinated"]) == (3, None)
    assert "Several workers died" in out


def test_workers_on_this_machine(unfounded):
    write_rows(Path("rows.jsonl"), ROWS)
    assert unfounded(*CHECK, "--out", "-", "--workers", 2)[:2] == unfounded(*CHECK, "--out", "-")[:2]
    assert len(unfounded.judged()) == 2 * len(ROWS)


@pytest.mark.parametrize("scheme", ["tcp", "tls", "smoke"])
def test_an_unreachable_scheduler_is_named_and_nothing_is_written(unfounded, monkeypatch, scheme):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "0.2")
    write_rows(Path("rows.jsonl"), ROWS)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}"
        code, _, error = unfounded(*CHECK, "--scheduler", address, "--out", "out.jsonl")
    assert code == 2
    assert error.startswith(f"Error: Cannot reach a Dask scheduler at {address}")
    assert [path.name for path in Path().iterdir()] == ["rows.jsonl"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--workers", 0], "from 1 to 256"),
        (["--workers", 1, "--scheduler", "s.json"], "Give one of them"),
        (["--scheduler", ""], "--scheduler is empty"),
        (["--scheduler", "s.json"], "no file called s.json"),
        (["--workers", 1, "--judge", "local:nowhere", "--max-calls", 5], "cannot hold across workers"),
    ],
)
def test_bad_usage(unfounded, flags, message):
    write_rows(Path("rows.jsonl"), ROWS)
    code, _, error = unfounded(*CHECK, *flags)
    assert code == 2
    assert message in error


def test_workers_check_conversations_as_one_process_does(cluster):
    expected = alone(cluster, [{"messages": EARLY_FAULT}, {"messages": BAD_CALL}])
    assert cluster.run(*CHECK, "--out", "out.jsonl", "--scheduler", cluster.address)[0] == 0
    assert Path("out.jsonl").read_bytes() == expected
