"""Each test keeps its corpora, cache and downloads to itself."""

import pytest
from support.notes import notes  # noqa: F401
from support.web_server import WebServer

from unfounded.corpus import download
from unfounded.corpus.readers import mediawiki_api


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("UNFOUNDED_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("UNFOUNDED_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def pauses(monkeypatch):
    """The waits that were asked for, none of which is served."""
    asked = []
    monkeypatch.setattr(download, "sleep", asked.append)
    monkeypatch.setattr(mediawiki_api, "sleep", asked.append)
    return asked


@pytest.fixture
def server(monkeypatch, pauses):
    with WebServer() as running:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("HF_ENDPOINT", running.url)
        monkeypatch.setenv("UNFOUNDED_WIKIRANK_URL", running.url)
        yield running
