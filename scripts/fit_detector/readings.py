"""The encoder's readings, kept in SQLite: they are nearly all of the time that a fit takes."""

import hashlib
import io
import sqlite3
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from rich.progress import track

from unfounded.encoders.nli import DebertaNli, Inference, Reading
from unfounded.encoders.runtime import thread_count

# More than the heads use, so that another choice of layers needs no new pass.
PAIR_LAYERS = (8, 10, 11, 12)
TOKEN_LAYERS = (5, 7, 9, 11)

Pair = tuple[str, str]


class Readings:
    def __init__(self, folder: Path, model: DebertaNli) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._model = model
        self._store = sqlite3.connect(folder / f"{model.checkpoint.fingerprint}-{model.precision}.sqlite", timeout=60)
        self._store.execute("PRAGMA journal_mode = WAL")
        self._store.execute("PRAGMA synchronous = OFF")
        self._store.execute("CREATE TABLE IF NOT EXISTS readings (pair TEXT PRIMARY KEY, arrays BLOB)")

    def fill(self, pairs: Iterable[Pair]) -> None:
        """Run the encoder on the pairs that it has not read yet."""
        known = {key for (key,) in self._store.execute("SELECT pair FROM readings")}
        missing = [pair for pair in dict.fromkeys(pairs) if _key(pair) not in known]
        with ThreadPoolExecutor(thread_count()) as workers:
            packed = workers.map(self._read, missing)
            for pair, arrays in track(zip(missing, packed, strict=True), "Reading", len(missing)):
                with self._store:
                    self._store.execute("INSERT OR REPLACE INTO readings VALUES (?, ?)", (_key(pair), arrays))

    def get(self, pair: Pair, pair_layers: Iterable[int], token_layers: Iterable[int]) -> Reading:
        (arrays,) = self._store.execute("SELECT arrays FROM readings WHERE pair = ?", (_key(pair),)).fetchone()
        stream = io.BytesIO(arrays)
        inference, pair_states, token_states, offsets = (np.load(stream) for _ in range(4))
        return Reading(
            Inference(*inference),
            pair_states[[PAIR_LAYERS.index(layer) for layer in pair_layers]].astype(np.float32),
            token_states[:, [TOKEN_LAYERS.index(layer) for layer in token_layers]].astype(np.float32),
            [(start, end) for start, end in offsets.tolist()],
        )

    def _read(self, pair: Pair) -> bytes:
        inference, pair_states, token_states, offsets = self._model.read(*pair, PAIR_LAYERS, TOKEN_LAYERS)
        stream = io.BytesIO()
        for array in (inference, pair_states.astype(np.float16), token_states.astype(np.float16), offsets):
            np.save(stream, np.asarray(array))
        return stream.getvalue()


def _key(pair: Pair) -> str:
    return hashlib.sha256("\0".join(pair).encode(errors="replace")).hexdigest()[:24]
