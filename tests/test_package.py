import subprocess
import sys

import pytest

import unfounded


@pytest.mark.parametrize("name", unfounded.__all__)
def test_every_exported_name_is_there(name):
    assert getattr(unfounded, name)


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(unfounded, "nothing")


def test_help_loads_nothing_heavy():
    program = "import sys; from unfounded.cli import build_app; build_app(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "pydantic", "aiohttp", "onnxruntime", "ctranslate2", "torch"} & set(loaded)
