"""A second opinion on search results, from sentence embeddings."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from unfounded.corpus.documents import Passage

RERANKED_PASSAGES = 30


def reranked(query: str, passages: list[Passage], embedder: str) -> list[Passage]:
    """Order by the mean of cosine similarity and BM25 as a share of the best.

    Embeddings see a paraphrase, but blur the names and numbers that BM25 holds on to.
    """
    best = max(passage.score for passage in passages) or 1
    wanted = _vector(query, embedder)
    scored = []
    for passage in passages:
        similarity = float(wanted @ _vector(f"{passage.title}: {passage.text}", embedder))
        scored.append(replace(passage, score=(passage.score / best + similarity) / 2))
    return sorted(scored, key=lambda passage: -passage.score)


@lru_cache(maxsize=10_000)  # the claims of one answer meet the same passages again and again
def _vector(text: str, embedder: str) -> NDArray[np.float32]:
    from unfounded.encoders.embeddings import load_embedder

    return np.asarray(load_embedder(embedder).embed_now([text])[0], np.float32)
