"""A fixture that stands in for the hub and for GitHub."""

import pytest
from support.web_server import WebServer


@pytest.fixture
def repositories(monkeypatch, tmp_path):
    """Serves `pages["/datasets/OWNER/NAME/resolve/main/PATH"]` and `pages["/OWNER/NAME/raw/COMMIT/PATH"]`."""
    with WebServer() as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("UNFOUNDED_GITHUB_URL", server.url)
        monkeypatch.setenv("UNFOUNDED_CACHE", str(tmp_path / "cache"))
        yield server
