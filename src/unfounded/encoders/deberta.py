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
        self._heads: int = config["num_attention_heads"]
        self._head_size: int = config["hidden_size"] // self._heads
        self._epsilon: float = config.get("layer_norm_eps", 1e-7)
        self._ids = graph.input("ids")
        self._length = graph.op("Shape", self._ids)
        self._positions = self._position_embeddings()
        self._reach, self._columns = self._lay_out_buckets()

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
        """Each score is content with content, plus the query with the distance, plus the key with the distance.

        It goes a head at a time, so that the scores stay in the CPU's cache.
        """
        graph = self._graph
        asking = graph.slice(states, 0, 1, axis=0) if first_token_only else states
        projected = [
            graph.ops(
                self._heads, "Split", graph.linear(source, f"{name}.{part}_proj"), axis=1, num_outputs=self._heads
            )
            for part, source in (("query", asking), ("key", states), ("value", states))
        ]
        scale = 1 / math.sqrt(3 * self._head_size)
        tables = [self._project(self._positions, f"{name}.{part}_proj") * scale for part in ("key", "query")]
        by_query, by_key = self._columns
        if first_token_only:
            by_query, by_key = graph.slice(by_query, 0, 1, axis=0), graph.slice(by_key, 0, 1, axis=1)
        attended = []
        for query, key, value, for_query, for_key in zip(*projected, *tables, strict=True):
            of_query = self._scores_by_distance(query, for_query, by_query)
            of_key = graph.op("Transpose", self._scores_by_distance(key, for_key, by_key), perm=[1, 0])
            scores = graph.op("Add", graph.op("Add", graph.dot(query, key, scale=scale), of_query), of_key)
            attended.append(graph.op("MatMul", graph.op("Softmax", scores, axis=-1), value))
        return graph.op("Concat", *attended, axis=1)

    def _scores_by_distance(self, tokens: str, table: "Array", columns: str) -> str:
        """Far distances share a bucket, so each token meets each bucket once, and its scores are looked up."""
        graph = self._graph
        in_reach = graph.slice(graph.constant(table), *self._reach, axis=1)
        return graph.op("GatherElements", graph.op("MatMul", tokens, in_reach), columns, axis=1)

    def _lay_out_buckets(self) -> tuple[tuple[str, str], tuple[str, str]]:
        """The range of buckets that this many tokens reach, and the place in it of [query, key] and of [key, query]."""
        graph, places = self._graph, np.arange(MAX_TOKENS)
        every = graph.constant(self._buckets(places[:, None] - places[None, :]).astype(np.int32))
        buckets = graph.slice(graph.slice(every, 0, self._length, axis=0), 0, self._length, axis=1)
        first, last = (graph.reshape(graph.op(kind, buckets), 1) for kind in ("ReduceMin", "ReduceMax"))
        columns = graph.op("Sub", buckets, first)
        start, end = (graph.as_index(edge) for edge in (first, last))
        return (start, graph.op("Add", end, [1])), (columns, graph.op("Transpose", columns, perm=[1, 0]))

    def _project(self, positions: "Array", name: str) -> "Array":
        """[head, channel, bucket]. Done here once; transformers does it again in every layer of every call."""
        weights = self._graph.weights
        projected = self._graph.fold(positions, weights[f"{name}.weight"].T) + weights[f"{name}.bias"]
        return np.asarray(projected).reshape(-1, self._heads, self._head_size).transpose(1, 2, 0)

    def _position_embeddings(self) -> "Array":
        """A row for each bucket."""
        weights = self._graph.weights
        table = weights["encoder.rel_embeddings.weight"][: 2 * self._config["position_buckets"]]
        table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + self._epsilon)
        return np.asarray(table * weights["encoder.LayerNorm.weight"] + weights["encoder.LayerNorm.bias"], np.float32)

    def _buckets(self, offsets: "Array") -> "Array":
        """Of a query's position minus a key's: exact nearby, and logarithmic further off."""
        buckets, reach = self._config["position_buckets"], self._config.get("max_relative_positions", -1)
        reach = reach if reach > 0 else self._config["max_position_embeddings"]
        exact = buckets // 2
        distances = np.maximum(np.abs(offsets), exact)
        coarse = np.ceil(np.log(distances / exact) / np.log((reach - 1) / exact) * (exact - 1)) + exact
        bucketed = np.where(np.abs(offsets) <= exact, offsets, np.sign(offsets) * coarse).astype(int)
        return np.asarray(np.clip(bucketed + buckets, 0, 2 * buckets - 1))
