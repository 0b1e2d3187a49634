import importlib.util
import os
import signal

import pytest
from hypothesis import settings

EXTRAS = {
    "adapters": ["deepeval", "langgraph", "llama_index", "mlflow"],
    "cluster": ["distributed", "cryptography"],
    "examples": ["inspect_ai"],
    "ko": ["kiwipiepy"],
    "parse": ["spacy", "en_core_web_sm"],
    "serve": ["fastapi", "uvicorn", "prometheus_client"],
    "torch": ["torch", "transformers"],
    "yardsticks": ["sacrebleu", "rouge_score"],
}

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the processes that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtest_setup(item):
    for extra, modules in EXTRAS.items():
        if item.get_closest_marker(extra) and not all(map(importlib.util.find_spec, modules)):
            if os.environ.get("UNFOUNDED_TEST_REQUIRE_EXTRAS"):
                pytest.fail(f"the {extra} extra is required here, and is not installed")
            pytest.skip(
                "run .ci/adapters" if extra == "adapters" else f"needs the {extra} extra: pip install '.[{extra}]'"
            )


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path_factory, monkeypatch):
    """Named corpora are the user's own: no test may see or touch them."""
    monkeypatch.setenv("UNFOUNDED_DATA", str(tmp_path_factory.mktemp("data")))
