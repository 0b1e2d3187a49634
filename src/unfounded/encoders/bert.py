"""The graph of a BERT (Devlin et al., 2019) or DistilBERT (Sanh et al., 2019) encoder."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

from unfounded.encoders import runtime
from unfounded.errors import ModelError
from unfounded.hub import Checkpoint

if TYPE_CHECKING:
    from tokenizers import Tokenizer

    from unfounded.encoders.graph import Graph


class _Layout(NamedTuple):
    """What a family calls its settings, and the weights of a layer."""

    width: str
    heads: str
    depth: str
    activation: str
    layer: str
    query_key_value: tuple[str, str, str]
    attention_output: str
    attention_norm: str
    widen: str
    narrow: str
    output_norm: str


_LAYOUTS = {
    "bert": _Layout(
        width="hidden_size",
        heads="num_attention_heads",
        depth="num_hidden_layers",
        activation="hidden_act",
        layer="encoder.layer",
        query_key_value=("attention.self.query", "attention.self.key", "attention.self.value"),
        attention_output="attention.output.dense",
        attention_norm="attention.output.LayerNorm",
        widen="intermediate.dense",
        narrow="output.dense",
        output_norm="output.LayerNorm",
    ),
    "distilbert": _Layout(
        width="dim",
        heads="n_heads",
        depth="n_layers",
        activation="activation",
        layer="transformer.layer",
        query_key_value=("attention.q_lin", "attention.k_lin", "attention.v_lin"),
        attention_output="attention.out_lin",
        attention_norm="sa_layer_norm",
        widen="ffn.lin1",
        narrow="ffn.lin2",
        output_norm="output_layer_norm",
    ),
}


def require_supported(checkpoint: Checkpoint) -> None:
    config = checkpoint.config
    layout = _LAYOUTS.get(config.get("model_type", ""))
    is_absolute = config.get("position_embedding_type", "absolute") == "absolute"
    if layout is None or config.get(layout.activation, "gelu") != "gelu" or not is_absolute:
        raise ModelError(f"{checkpoint.name} is not a plain BERT or DistilBERT encoder. Choose one that is.")


def load_tokenizer(checkpoint: Checkpoint) -> "Tokenizer":
    """An older checkpoint has only a list of word pieces."""
    from tokenizers import BertWordPieceTokenizer, Tokenizer

    vocabulary = checkpoint.folder / "vocab.txt"
    if (checkpoint.folder / "tokenizer.json").is_file() or not vocabulary.is_file():
        return runtime.load_tokenizer(checkpoint)
    lowercase = checkpoint.read_json("tokenizer_config.json").get("do_lower_case", True)
    tokenizer = Tokenizer.from_str(BertWordPieceTokenizer(str(vocabulary), lowercase=lowercase).to_str())
    tokenizer.encode_special_tokens = True
    return tokenizer


def has_segments(config: dict[str, Any]) -> bool:
    """Whether the graph takes `segments`, which tell the second text of a pair from the first."""
    return bool(config["model_type"] == "bert")


def states(graph: "Graph", config: dict[str, Any]) -> str:
    """Add the encoder to `graph`, and give its last layer: a row per token of the input `ids`."""
    layout = _LAYOUTS[config["model_type"]]
    epsilon = config.get("layer_norm_eps", 1e-12)
    ids = graph.input("ids")
    positions = graph.constant(graph.weights["embeddings.position_embeddings.weight"])
    x = graph.embed("embeddings.word_embeddings", ids)
    x = graph.op("Add", x, graph.slice(positions, 0, graph.op("Shape", ids), axis=0))
    if has_segments(config):
        x = graph.op("Add", x, graph.embed("embeddings.token_type_embeddings", graph.input("segments")))
    x = graph.layer_norm(x, "embeddings.LayerNorm", epsilon)

    width, heads = config[layout.width], config[layout.heads]
    for number in range(config[layout.depth]):
        layer = f"{layout.layer}.{number}"
        query, key, value = (
            graph.split_heads(graph.linear(x, f"{layer}.{name}"), heads, width // heads)
            for name in layout.query_key_value
        )
        attention = graph.op("Softmax", graph.dot(query, key, scale=1 / math.sqrt(width // heads)), axis=-1)
        attended = graph.join_heads(graph.op("MatMul", attention, value), width)
        x = graph.op("Add", graph.linear(attended, f"{layer}.{layout.attention_output}"), x)
        x = graph.layer_norm(x, f"{layer}.{layout.attention_norm}", epsilon)
        inner = graph.gelu(graph.linear(x, f"{layer}.{layout.widen}"))
        x = graph.op("Add", graph.linear(inner, f"{layer}.{layout.narrow}"), x)
        x = graph.layer_norm(x, f"{layer}.{layout.output_norm}", epsilon)
    return x
