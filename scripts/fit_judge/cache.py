"""The encoder's states for each window, kept on disk: a changed rule or head costs no second pass."""

import hashlib
import threading
from functools import cache
from pathlib import Path

import numpy as np
from data import Example

from unfounded.encoders.nli import DebertaNli
from unfounded.judging.judge.encoding import Encoding, encode
from unfounded.judging.judge.window import Reply, Window
from unfounded.languages import load_language

_TASKS = {"answer": "grade", "context": "context", "thing": "acceptance", "essay": "refusal"}

language_of = cache(load_language)


@cache
def laid_out(example: Example) -> Reply:
    language = language_of(example.language)
    return Reply(example.question, example.gold, example.reply, language, _TASKS[example.task])


def cached(window: Window, model: DebertaNli, folder: Path) -> Encoding:
    path = path_of(window, model, folder)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{threading.get_native_id()}.npz")
        np.savez(partial, *(array.astype(np.float16) for array in encode(window, model)))
        partial.replace(path)
    with np.load(path) as arrays:
        return Encoding(*arrays.values())


def path_of(window: Window, model: DebertaNli, folder: Path) -> Path:
    key = hashlib.sha256(repr((window.premise, window.hypothesis)).encode()).hexdigest()[:24]
    return folder / model.checkpoint.fingerprint / f"{key}.npz"
