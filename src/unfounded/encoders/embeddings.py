"""Sentence embeddings, from a sentence-transformers checkpoint that averages a BERT's tokens."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from unfounded.encoders import bert
from unfounded.encoders.runtime import Encoder, Floats, encodable, in_worker, load_tokenizer, loaded_once
from unfounded.hub import Checkpoint, fetch
from unfounded.loop import gather

if TYPE_CHECKING:
    from unfounded.encoders.graph import Graph

_CHARACTERS_PER_TOKEN = 20  # generous: it only spares tokenizing what is certain to be cut off


class Embedder:
    """Reads as many tokens of a text as the checkpoint was trained on: 256 for the default. Safe across threads."""

    def __init__(self, checkpoint: Checkpoint, *, int8: bool) -> None:
        bert.require_supported(checkpoint)
        self.checkpoint = checkpoint
        self._encoder = Encoder(checkpoint, "embedder", _build, int8=int8)
        self._tokenizer = load_tokenizer(checkpoint)
        self._max_tokens: int = checkpoint.config["max_position_embeddings"]
        if (checkpoint.folder / "sentence_bert_config.json").is_file():
            self._max_tokens = checkpoint.read_json("sentence_bert_config.json").get("max_seq_length", self._max_tokens)
        self._tokenizer.enable_truncation(self._max_tokens)
        self._width = len(self._vector(""))

    async def embed(self, texts: Sequence[str]) -> Floats:
        """A unit vector per text, as the rows of a matrix, computed on every core."""
        return self._stacked(await gather(in_worker(self._vector, text) for text in texts))

    def embed_now(self, texts: Sequence[str]) -> Floats:
        """The same, on the calling thread."""
        return self._stacked([self._vector(text) for text in texts])

    def token_vectors(self, text: str) -> Floats:
        """Blocks. A unit vector per token, however long the text is."""
        first = self._tokenizer.encode(encodable(text))
        states = np.vstack([self._states(part.ids)[1:-1] for part in (first, *first.overflowing)])
        return np.asarray(states / np.linalg.norm(states, axis=1, keepdims=True), np.float32)

    def _vector(self, text: str) -> Floats:
        ids = self._tokenizer.encode(encodable(text[: self._max_tokens * _CHARACTERS_PER_TOKEN])).ids
        mean = self._states(ids).mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), np.float32)

    def _states(self, ids: list[int]) -> Floats:
        segments = {"segments": [0] * len(ids)} if bert.has_segments(self.checkpoint.config) else {}
        return self._encoder.run(["states"], ids=ids, **segments)[0]

    def _stacked(self, vectors: list[Floats]) -> Floats:
        return np.array(vectors, np.float32).reshape(-1, self._width)


def _build(graph: "Graph", config: dict[str, Any]) -> dict[str, str]:
    return {"states": bert.states(graph, config)}


@loaded_once
def load_embedder(name: str, int8: bool) -> Embedder:
    """By hub id or folder."""
    return Embedder(fetch(name), int8=int8)
