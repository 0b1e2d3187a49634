import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import unfounded


@pytest.mark.parametrize("name", unfounded.__all__)
def test_every_exported_name_is_there(name):
    assert getattr(unfounded, name)


def test_type_checkers_see_the_same_names():
    nodes = ast.walk(ast.parse(Path(unfounded.__file__).read_text()))
    declared = {name.asname for node in nodes if isinstance(node, ast.ImportFrom) for name in node.names if name.asname}
    assert declared == set(unfounded.__all__)


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(unfounded, "nothing")


def test_help_loads_nothing_heavy():
    program = "import sys; from unfounded.cli import build_app; build_app(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "pydantic", "aiohttp", "onnxruntime", "ctranslate2", "torch"} & set(loaded)


def test_the_promised_names():
    """Users build on these. Adding one is a promise, and removing one breaks their code."""
    functions = {"bench", "check", "compare", "grade", "open_runs", "rag", "self_check"}
    results = {"CheckResult", "Comparison", "Grade", "RagReport", "RagResult", "Run", "SelfCheck", "Sentence", "Stream"}
    assert set(unfounded.__all__) == functions | results | {"Checker", "UnfoundedError", "__version__"}


def test_the_all_extra_has_every_feature():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    assert extras["all"] == [f"unfounded[{','.join(sorted(set(extras) - {'all', 'dev', 'examples'}))}]"]
