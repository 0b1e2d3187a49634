import json
import os
import platform
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from unfounded.encoders.nli import DebertaNli, load_nli
from unfounded.encoders.runtime import _multiplies_int8_exactly, thread_count, use_int8
from unfounded.errors import InputError, ModelError
from unfounded.hub import fetch

REFERENCE = json.loads(Path(__file__).with_name("nli_reference.json").read_text(encoding="utf-8"))
BASE, SMALL = REFERENCE["logits"]
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
BRIDGE = REFERENCE["pairs"][0][0]


def errors_of(model, name):
    """How far each logit is from transformers'. Probabilities give logits up to a constant, which is taken off."""
    labels = [label.lower() for _, label in sorted(model.checkpoint.config["id2label"].items())]
    inferences = [model.infer(*pair) for pair in REFERENCE["pairs"]]
    errors = np.log([[getattr(each, label) for label in labels] for each in inferences]) - REFERENCE["logits"][name]
    return np.abs(errors - errors.mean(axis=1, keepdims=True))


@pytest.mark.parametrize("name", [BASE, SMALL])
def test_full_precision_matches_transformers(name):
    assert errors_of(DebertaNli(fetch(name), int8=False), name).max() < 1e-3


@pytest.mark.parametrize("name", [BASE, SMALL])
def test_8_bits_stay_close_to_transformers_wherever_they_are_chosen(name):
    if load_nli(name).precision == "fp32":
        pytest.skip("this CPU runs full precision")
    errors = errors_of(load_nli(name), name)
    assert errors.max() < 0.3
    assert errors.mean() < 0.08


@pytest.mark.parametrize("name", [BASE, SMALL])
async def test_labels_are_read_from_the_config(name):
    entailed, contradicted = await load_nli(name).classify(
        [(BRIDGE, "The bridge opened in 1890."), (BRIDGE, "The bridge opened in 1980.")]
    )
    assert entailed.entailment > 0.9
    assert contradicted.contradiction > 0.9


def test_the_end_of_a_long_premise_and_of_a_long_hypothesis_is_read():
    model = load_nli(SMALL)
    assert model.infer("The weather was mild all week. " * 75 + BRIDGE, "The bridge opened in 1890.").entailment > 0.8
    assert model.infer(BRIDGE, "The bridge opened in 1890. " * 55 + "It carries no trains.").entailment < 0.5


def test_text_that_looks_like_a_separator_or_is_half_an_emoji_is_text():
    model = load_nli(BASE)
    assert len(model.tokenizer.encode("[SEP]", add_special_tokens=False).ids) > 1
    assert sum(model.infer("a", "[SEP] \ud83d")) == pytest.approx(1)


def test_two_first_runs_at_once_both_work(tmp_path):
    program = f"from unfounded.encoders.embeddings import *; print(load_embedder({EMBEDDER!r}).embed_now(['Rain']))"
    environment = os.environ | {"UNFOUNDED_CACHE": str(tmp_path)}
    runs = [subprocess.Popen([sys.executable, "-c", program], env=environment, stdout=subprocess.PIPE) for _ in "ab"]
    first, second = (run.communicate()[0] for run in runs)
    assert [run.returncode for run in runs] == [0, 0]
    assert first == second != b""
    assert not list(tmp_path.rglob("*.partial"))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the kernels that it names are x86's")
def test_a_result_does_not_depend_on_the_blas_that_built_the_graph(tmp_path):
    program = f"from unfounded.encoders.nli import *; print(load_nli({SMALL!r}).infer({BRIDGE!r}, 'It is old.'))"
    environment = os.environ | {"UNFOUNDED_CACHE": str(tmp_path), "OPENBLAS_CORETYPE": "Nehalem"}
    elsewhere = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert elsewhere.strip() == str(load_nli(SMALL).infer(BRIDGE, "It is old."))


def test_a_cpu_that_multiplies_8_bits_exactly_is_spared_the_slow_workaround():
    needs_it = use_int8() and not _multiplies_int8_exactly(unsigned=False)
    options = load_nli(SMALL)._encoder.session.get_session_options()
    assert options.get_session_config_entry("session.x64quantprecision") == ("1" if needs_it else "0")


def test_a_checkpoint_for_another_task_is_refused():
    with pytest.raises(ModelError, match="NLI classifier"):
        load_nli(EMBEDDER)


@pytest.mark.parametrize(("variable", "read"), [("UNFOUNDED_THREADS", thread_count), ("UNFOUNDED_PRECISION", use_int8)])
def test_a_bad_setting_is_named(monkeypatch, variable, read):
    monkeypatch.setenv(variable, "many")
    with pytest.raises(InputError, match=variable):
        read()
