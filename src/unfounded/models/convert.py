"""From a T5 checkpoint's safetensors to ctranslate2's format, without torch.

Each token is named by its id, so that any tokenizer will do.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from unfounded import progress
from unfounded.cache import built_once
from unfounded.encoders.graph import Weights
from unfounded.errors import ModelError
from unfounded.hub import Checkpoint

_FORMAT = 1  # raise it when a conversion changes, so that cached ones are made again
T5_FAMILY = ("t5", "mt5")
_T5_ACTIVATIONS = {"relu": "RELU", "gated-gelu": "GELUTanh"}


def can_convert(config: dict[str, Any]) -> bool:
    """Whether ctranslate2 would compute this very model. In doubt it is left to transformers."""
    is_t5 = config.get("model_type") in T5_FAMILY and not config.get("quantization_config")
    return is_t5 and _t5_feed_forward(config) in _T5_ACTIVATIONS


def converted(checkpoint: Checkpoint, *, int8: bool) -> Path:
    """The folder of the converted model, made on first use."""

    def write(folder: Path) -> None:
        converter = _Converter(checkpoint, int8=int8)
        try:
            spec = converter.t5()
        except (KeyError, TypeError, ValueError) as error:
            raise checkpoint.damaged("config.json", f"a setting is missing or wrong ({error})") from error
        with progress.task(f"Saving the converted {checkpoint.name}"):
            spec.validate()
            spec.optimize()  # stores tied weights once
            spec.save(str(folder))

    return built_once(f"generators/{checkpoint.edition}-{'int8' if int8 else 'fp32'}-v{_FORMAT}", write)


class _Converter:
    def __init__(self, checkpoint: Checkpoint, *, int8: bool) -> None:
        self._checkpoint = checkpoint
        self._config = checkpoint.config
        self._weights = Weights(checkpoint)
        self._int8 = int8

    def t5(self) -> Any:
        from ctranslate2 import specs

        config, feed_forward = self._config, _t5_feed_forward(self._config)
        spec = specs.TransformerSpec.from_config(
            (config["num_layers"], config.get("num_decoder_layers") or config["num_layers"]),
            config["num_heads"],
            activation=getattr(specs.Activation, _T5_ACTIVATIONS[feed_forward]),
            ffn_glu=feed_forward.startswith("gated"),
            relative_attention_bias=True,
            rms_norm=True,
        )
        self._matrix(spec.encoder.embeddings[0], "shared")
        self._matrix(spec.decoder.embeddings, "shared")
        is_tied = config.get("tie_word_embeddings", config["model_type"] == "t5")
        self._matrix(spec.decoder.projection, self._head("shared", tied=is_tied))
        if config.get("scale_decoder_outputs", is_tied and config["model_type"] == "t5"):
            spec.decoder.scale_outputs = config["d_model"] ** -0.5
        self._t5_stack(spec.encoder, "encoder")
        self._t5_stack(spec.decoder, "decoder")
        spec.register_source_vocabulary(_token_names(spec.decoder))
        spec.register_target_vocabulary(_token_names(spec.decoder))
        spec.config.bos_token = spec.config.decoder_start_token = str(config.get("decoder_start_token_id") or 0)
        spec.config.unk_token = spec.config.bos_token
        spec.config.eos_token = str(config.get("eos_token_id", 1))
        spec.config.layer_norm_epsilon = config.get("layer_norm_epsilon", 1e-6)
        return spec

    def _t5_stack(self, stack: Any, side: str) -> None:
        stack.scale_embeddings = False
        self._norm(stack.layer_norm, f"{side}.final_layer_norm")
        position_bias = self._weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        for number, layer in self._counted(stack.layer):
            at, attention = f"{side}.block.{number}.layer", layer.self_attention
            attention.queries_scale = 1.0
            attention.relative_attention_bias = position_bias
            attention.relative_attention_max_distance = np.int32(
                self._config.get("relative_attention_max_distance", 128)
            )
            self._norm(attention.layer_norm, f"{at}.0.layer_norm")
            self._matrix(attention.linear[0], *(f"{at}.0.SelfAttention.{part}" for part in "qkv"))
            self._matrix(attention.linear[1], f"{at}.0.SelfAttention.o")
            if side == "decoder":
                layer.attention.queries_scale = 1.0
                self._norm(layer.attention.layer_norm, f"{at}.1.layer_norm")
                for linear, parts in zip(layer.attention.linear, ("q", "kv", "o"), strict=True):
                    self._matrix(linear, *(f"{at}.1.EncDecAttention.{part}" for part in parts))
            at += ".2" if side == "decoder" else ".1"
            self._norm(layer.ffn.layer_norm, f"{at}.layer_norm")
            if hasattr(layer.ffn, "linear_0_noact"):
                self._matrix(layer.ffn.linear_0, f"{at}.DenseReluDense.wi_0")
                self._matrix(layer.ffn.linear_0_noact, f"{at}.DenseReluDense.wi_1")
            else:
                self._matrix(layer.ffn.linear_0, f"{at}.DenseReluDense.wi")
            self._matrix(layer.ffn.linear_1, f"{at}.DenseReluDense.wo")

    def _counted(self, layers: Sequence[Any]) -> Iterator[tuple[int, Any]]:
        return enumerate(progress.track(layers, f"Converting {self._checkpoint.name}, once (layers)"))

    def _head(self, embeddings: str, *, tied: object) -> str:
        if "lm_head.weight" in self._weights:
            return "lm_head"
        if not tied:
            raise ModelError(f"{self._checkpoint.name} has no output layer, so it cannot write. Choose a chat model.")
        return embeddings

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma = self._weights[f"{name}.weight"]

    def _matrix(self, spec: Any, *names: str) -> None:
        """Stack the layers `names` into one. Each is quantised at once, so the model is never whole in 32 bits."""
        spec.weight = np.concatenate([self._weights[f"{name}.weight"] for name in names])
        if self._int8:
            spec.weight_scale = 127 / np.maximum(np.abs(spec.weight).max(axis=1), np.float32(1e-12))
            spec.weight = np.rint(spec.weight * spec.weight_scale[:, None]).astype(np.int8)


def _token_names(decoder: Any) -> list[str]:
    return [str(token_id) for token_id in range(len(decoder.embeddings.weight))]


def _t5_feed_forward(config: dict[str, Any]) -> str:
    return str(config.get("feed_forward_proj", "relu" if config["model_type"] == "t5" else "gated-gelu"))
