import pytest
from support.chat_server import ChatServer
from support.notes import notes  # noqa: F401


@pytest.fixture(autouse=True)
def no_real_keys_or_servers(monkeypatch):
    for provider in ("OPENAI", "AZURE_OPENAI", "ANTHROPIC", "GEMINI", "GOOGLE"):
        monkeypatch.delenv(f"{provider}_API_KEY", raising=False)
    for variable in ("OPENAI_BASE_URL", "OLLAMA_HOST", "UNFOUNDED_ENGINE", "UNFOUNDED_PRECISION"):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def server():
    with ChatServer(lambda call: f"Echo {call.prompt}") as server:
        yield server
