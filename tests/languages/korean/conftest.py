import pytest

from unfounded.languages import load_language


@pytest.fixture
def korean():
    return load_language("ko")
