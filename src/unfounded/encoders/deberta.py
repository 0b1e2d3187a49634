"""The graph of a DeBERTa-v2 or -v3 sequence classifier (He et al., 2021)."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from unfounded.encoders.graph import Array, Graph

MAX_TOKENS = 512


def is_supported(config: dict[str, Any]) -> bool:
    """Whether a checkpoint is laid out as the published DeBERTa-v3 ones are."""
    kinds = config.get("pos_att_type") or []
    return (
        config.get("model_type") == "deberta-v2"
        and set(kinds.split("|") if isinstance(kinds, str) else kinds) == {"c2p", "p2c"}
        and bool(config.get("relative_attention") and config.get("share_att_key"))
        and config.get("position_buckets", -1) > 0
        and config.get("norm_rel_ebd") == "layer_norm"
        and config.get("hidden_act") == config.get("pooler_hidden_act", "gelu") == "gelu"
        and config.get("embedding_size", config.get("hidden_size")) == config.get("hidden_size")
        and not config.get("position_biased_input", True)
        and not config.get("type_vocab_size")
        and not config.get("conv_kernel_size")
    )


def build(graph: "Graph", config: dict[str, Any]) -> dict[str, str]:
    """Add the model to `graph`. Gives `logits`, and `layer_N`: the states after N layers (of the last, token 0's)."""
    return _Deberta(graph, config).outputs()


class _Deberta:
    def __init__(self, graph: "Graph", config: dict[str, Any]) -> None:
        self._graph = graph
        self._config = config
        self._width: int = config["hidden_size"]
        self._heads: int = config["num_attention_heads"]
        self._head_size = self._width // self._heads
        self._epsilon: float = config.get("layer_norm_eps", 1e-7)
        self._ids = graph.input("ids")
        self._length = graph.op("Shape", self._ids)
        self._positions = self._position_embeddings()

    def outputs(self) -> dict[str, str]:
        graph = self._graph
        states = graph.embed("embeddings.word_embeddings", self._ids)
        states = graph.layer_norm(states, "embeddings.LayerNorm", self._epsilon)
        outputs = {}
        depth = self._config["num_hidden_layers"]
        for layer in range(depth):
            states = self._layer(states, f"encoder.layer.{layer}", first_token_only=layer == depth - 1)
            outputs[f"layer_{layer + 1}"] = states
        pooled = graph.gelu(graph.linear(states, "pooler.dense", exact=True))
        return {"logits": graph.linear(pooled, "classifier", exact=True), **outputs}

    def _layer(self, states: str, name: str, *, first_token_only: bool) -> str:
        graph = self._graph
        attended = self._attention(states, f"{name}.attention.self", first_token_only)
        if first_token_only:
            states = graph.slice(states, 0, 1, axis=0)
        states = graph.op("Add", graph.linear(attended, f"{name}.attention.output.dense"), states)
        states = graph.layer_norm(states, f"{name}.attention.output.LayerNorm", self._epsilon)
        inner = graph.gelu(graph.linear(states, f"{name}.intermediate.dense"))
        states = graph.op("Add", graph.linear(inner, f"{name}.output.dense"), states)
        return graph.layer_norm(states, f"{name}.output.LayerNorm", self._epsilon)

    def _attention(self, states: str, name: str, first_token_only: bool) -> str:
        """Each score is content with content, plus the query with the distance, plus the key with the distance."""
        graph = self._graph
        asking = graph.slice(states, 0, 1, axis=0) if first_token_only else states
        query, key, value = (
            graph.split_heads(graph.linear(source, f"{name}.{part}_proj"), self._heads, self._head_size)
            for part, source in (("query", asking), ("key", states), ("value", states))
        )
        # Row r of either table is for the other token lying r - MAX_TOKENS places further on.
        distance_keys = self._project(self._positions[:0:-1], f"{name}.key_proj")
        distance_queries = self._project(self._positions[:-1], f"{name}.query_proj")
        scale = 1 / math.sqrt(3 * self._head_size)
        if first_token_only:
            by_query, by_key = self._first_token_scores(query, key, distance_keys * scale, distance_queries * scale)
        else:
            by_query = self._scores_by_distance(query, distance_keys * scale)
            by_key = graph.op("Transpose", self._scores_by_distance(key, distance_queries * scale), perm=[0, 2, 1])
        scores = graph.op("Add", graph.op("Add", graph.dot(query, key, scale=scale), by_query), by_key)
        return graph.join_heads(graph.op("MatMul", graph.op("Softmax", scores, axis=-1), value), self._width)

    def _scores_by_distance(self, tokens: str, table: "Array") -> str:
        """[head, i, j]: token i times the table's row for the distance j - i.

        Reading a [tokens, 2 x tokens] matrix with rows one element shorter shifts each row by one more than the last,
        which is much faster than gathering element by element.
        """
        graph, length = self._graph, self._length
        nearest, furthest = graph.op("Sub", [MAX_TOKENS], length), graph.op("Add", [MAX_TOKENS], length)
        scores = graph.dot(tokens, graph.slice(graph.constant(table), nearest, furthest, axis=1))
        flat = graph.slice(graph.reshape(scores, self._heads, -1), length, 2 * MAX_TOKENS**2, axis=1)
        return graph.slice(graph.reshape(flat, self._heads, length, -1), 0, length, axis=2)

    def _first_token_scores(self, query: str, key: str, by_query: "Array", by_key: "Array") -> tuple[str, str]:
        graph = self._graph
        ahead = graph.slice(graph.constant(by_query[:, MAX_TOKENS:]), 0, self._length, axis=1)
        behind = graph.slice(graph.constant(by_key[:, MAX_TOKENS:0:-1]), 0, self._length, axis=1)
        key_scores = graph.op("ReduceSum", graph.op("Mul", key, behind), [2])
        return graph.dot(query, ahead), graph.reshape(key_scores, self._heads, 1, -1)

    def _project(self, positions: "Array", name: str) -> "Array":
        """Done here once; transformers does it again in every layer of every call."""
        projected = positions @ self._graph.weights[f"{name}.weight"].T + self._graph.weights[f"{name}.bias"]
        return np.asarray(projected).reshape(-1, self._heads, self._head_size).transpose(1, 0, 2)

    def _position_embeddings(self) -> "Array":
        """A row for each query position minus key position, from -MAX_TOKENS to MAX_TOKENS."""
        weights, buckets = self._graph.weights, self._config["position_buckets"]
        table = weights["encoder.rel_embeddings.weight"][: 2 * buckets]
        table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + self._epsilon)
        table = table * weights["encoder.LayerNorm.weight"] + weights["encoder.LayerNorm.bias"]

        reach = self._config.get("max_relative_positions", -1)
        reach = reach if reach > 0 else self._config["max_position_embeddings"]
        offsets, exact = np.arange(-MAX_TOKENS, MAX_TOKENS + 1), buckets // 2
        distances = np.maximum(np.abs(offsets), exact)
        coarse = np.ceil(np.log(distances / exact) / np.log((reach - 1) / exact) * (exact - 1)) + exact
        bucketed = np.where(np.abs(offsets) <= exact, offsets, np.sign(offsets) * coarse).astype(int)
        return np.asarray(table[np.clip(bucketed + buckets, 0, 2 * buckets - 1)], np.float32)
