import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from unfounded import progress
from unfounded.cache import built_once, cache_folder, locked


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("UNFOUNDED_CACHE", str(tmp_path))


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setenv("UNFOUNDED_CACHE", "~/models")
    assert cache_folder() == tmp_path / "models"


def test_a_failed_build_leaves_nothing_for_the_next():
    def fail(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        built_once("model", fail)
    folder = built_once("model", lambda folder: (folder / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]
    assert built_once("model", fail) == folder


def test_waiting_for_another_run_is_shown(tmp_path):
    tasks, is_waiting = [], threading.Event()

    def task(description, total):
        tasks.append(description)
        is_waiting.set()
        return nullcontext()

    with progress.shown_on(SimpleNamespace(task=task)), ThreadPoolExecutor(1) as thread:
        with locked(tmp_path / "model"):
            second = thread.submit(built_once, "model", lambda folder: pytest.fail("built twice"))
            assert is_waiting.wait(30)
            (tmp_path / "model").mkdir()
        assert second.result() == tmp_path / "model"
    assert tasks == [f"Waiting for another run to finish {tmp_path / 'model'}"]
