import socket

import pytest
from support.word_detector import plug_in

TELEMETRY_OFF = {
    "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
    "DEEPEVAL_UPDATE_WARNING_OPT_IN": "0",
    "LANGSMITH_TRACING": "false",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "PROMPTFOO_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_UPDATE": "1",
    "DO_NOT_TRACK": "1",
}


@pytest.fixture(autouse=True)
def _offline_in_an_empty_folder(tmp_path, tmp_path_factory, monkeypatch):
    """The tests import their packages themselves, so that this comes first."""
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError("no network")

    for name in ("connect", "connect_ex", "sendto"):
        monkeypatch.setattr(socket.socket, name, refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    for name, value in (TELEMETRY_OFF | {"XDG_DATA_HOME": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)
    plug_in(tmp_path_factory.mktemp("plugins"), monkeypatch)
    monkeypatch.chdir(tmp_path)
    yield
    assert attempts == []
