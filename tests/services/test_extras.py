"""The advice for a missing extra. It must work where no clone is at hand, and no index has this package."""

import importlib.util
import shutil
import sys
from importlib import metadata

import pytest

from unfounded.errors import MissingExtraError, import_extra

DECLARED = ["numpy>=2.0", "torch>=2.6; extra == 'all'", "torch>=2.6; extra == 'torch'", 'other; extra == "torch"']


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    monkeypatch.setattr(metadata, "requires", lambda name: DECLARED)
    monkeypatch.setattr(sys, "executable", "/my env/python")
    monkeypatch.setattr(shutil, "which", lambda program: None)


def message(module="absent_module.part"):
    with pytest.raises(MissingExtraError) as raised:
        import_extra(module, extra="torch", purpose="A GPU")
    return str(raised.value)


def test_it_names_this_python_and_the_extras_own_packages():
    assert message() == """A GPU needs the 'torch' extra. Run: "/my env/python" -m pip install "torch>=2.6" "other\""""


def test_an_environment_without_pip_gets_a_line_for_uv(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    monkeypatch.setattr(shutil, "which", lambda program: f"/bin/{program}")
    assert message().endswith('Run: uv pip install --python "/my env/python" "torch>=2.6" "other"')


def test_a_source_tree_that_was_never_installed(monkeypatch):
    def absent(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(metadata, "requires", absent)
    assert message().endswith('In a clone of unfounded, run: pip install ".[torch]"')


def test_a_broken_install_shows_its_cause(tmp_path, monkeypatch):
    (tmp_path / "broken_module.py").write_text("import its_own_dependency")
    monkeypatch.syspath_prepend(tmp_path)
    assert "importing broken_module failed (No module named 'its_own_dependency')" in message("broken_module")
