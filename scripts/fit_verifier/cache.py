"""The encoder's states for each window, kept on disk: a changed rule or head costs no second pass."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from data import Example

from unfounded.encoders.nli import DebertaNli
from unfounded.judging.source.index import SourceIndex
from unfounded.judging.verifier.answer import read_answer
from unfounded.judging.verifier.encoding import Encoding, encode
from unfounded.judging.verifier.windows import Layout, Window
from unfounded.languages import load_language
from unfounded.languages.recognition import text_language


class StateCache:
    def __init__(self, folder: Path, model: DebertaNli, *, is_multilingual: bool) -> None:
        self.folder, self._model, self._is_multilingual = folder / model.checkpoint.fingerprint, model, is_multilingual
        self.folder.mkdir(parents=True, exist_ok=True)
        self.layout = cache(self._layout)

    def _layout(self, example: Example) -> Layout:
        code = "en"
        if self._is_multilingual:
            code = "ko" if text_language(example.response + example.question) == "ko" else "other"
        sentences = read_answer(example.response, _language(code), len(example.passages))
        return Layout(sentences, _indexed(example.passages, code), example.question, self._model.tokenizer)

    def has(self, window: Window) -> bool:
        return self._path(window).exists()

    def add(self, window: Window) -> None:
        path = self._path(window)
        partial = path.with_suffix(".part.npz")
        np.savez(partial, *(array.astype(np.float16) for array in encode(window, self._model)))
        partial.replace(path)

    def encoding(self, window: Window) -> Encoding:
        with np.load(self._path(window)) as arrays:
            return Encoding(*arrays.values())

    def missing(self, examples: Sequence[Example]) -> Iterator[Window]:
        windows = {self._path(window): window for example in examples for window in self.layout(example).windows}
        return (window for path, window in windows.items() if not path.exists())

    def _path(self, window: Window) -> Path:
        layout = window.evidence, window.question, window.context, window.hypothesis
        return self.folder / f"{hashlib.sha256(repr(layout).encode()).hexdigest()[:24]}.npz"


_language = cache(load_language)


@lru_cache(maxsize=2048)
def _indexed(passages: tuple[str, ...], code: str) -> SourceIndex:
    return SourceIndex(passages, _language(code))
