import importlib.util
import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("torch") and not all(map(importlib.util.find_spec, ["torch", "transformers"])):
        if os.environ.get("UNFOUNDED_TEST_REQUIRE_EXTRAS"):
            pytest.fail("the torch extra is required here, and is not installed")
        pytest.skip("needs the torch extra: pip install '.[torch]'")


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path_factory, monkeypatch):
    """Named corpora are the user's own: no test may see or touch them."""
    monkeypatch.setenv("UNFOUNDED_DATA", str(tmp_path_factory.mktemp("data")))
