"""The Llama family on onnxruntime, a step at a time, so that each prompt of a batch samples from a seed of its own.

A prompt is read alone, and the rows of a step do not meet. So a reply does not depend on what else is being run.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from unfounded.encoders.graph import Graph
from unfounded.encoders.runtime import Encoder, Floats, thread_count
from unfounded.errors import ModelError
from unfounded.hub import Checkpoint
from unfounded.models.batching import MOST_WORKERS, Job, Odds
from unfounded.models.prompting import Prompter

_FAMILY = ("llama", "mistral", "qwen2", "qwen3")
_TOKENS_A_PASS = 256  # of a prompt, between which it can be interrupted; the cache grows by as many
_CACHE_BYTES = 2.4e9  # for all workers, if every reply runs to its limit


def can_decode(config: dict[str, Any]) -> bool:
    """Whether the graph would compute this very model. In doubt it is left to transformers."""
    return (
        config.get("model_type") in _FAMILY
        and not config.get("quantization_config")
        and config.get("hidden_act", "silu") == "silu"
        and _rope(config)["rope_type"] in ("default", "llama3")
        and _rope(config).get("partial_rotary_factor", 1) == 1
        and not (config.get("sliding_window") and config.get("use_sliding_window", True))
        and _head_size(config) % 8 == 0
    )


class DecoderEngine:
    """Each worker runs a batch of its own. They share the weights, and any cores that are left.

    A cache is an array of keys or of values for each layer, in the shape (rows, heads, places, head size).
    """

    batch_size = 32

    def __init__(self, checkpoint: Checkpoint, prompter: Prompter, *, int8: bool) -> None:
        self.name = checkpoint.name
        self.workers = min(thread_count(), MOST_WORKERS)
        self._prompter = prompter
        config, threads = checkpoint.config, thread_count() - self.workers + 1
        try:
            self._frequencies = _frequencies(config)
            self._arrays, self._heads = 2 * config["num_hidden_layers"], _key_heads(config)
            self._head_size = _head_size(config)
            self._session = Encoder(checkpoint, "decoder", _build, int8=int8, threads=threads).session
        except (KeyError, TypeError, ValueError) as error:
            raise checkpoint.damaged("config.json", f"a setting is missing or wrong ({error})") from error
        cache_bytes = max(_CACHE_BYTES, sum(path.stat().st_size for path in checkpoint.weight_files) / 2)
        self._cached_tokens_a_batch = cache_bytes / self.workers / (4 * self._arrays * self._heads * self._head_size)

    def fits(self, batch: Sequence[Job]) -> bool:
        longest = max(len(job.tokens) for job in batch) + batch[0].decoding.max_tokens
        return bool(len(batch) * longest <= self._cached_tokens_a_batch)

    def run(self, batch: Sequence[Job]) -> None:
        cache = self._cache(len(batch), max(len(job.tokens) for job in batch))
        logits = [self._read(job, [each[row : row + 1] for each in cache]) for row, job in enumerate(batch)]
        rows: list[tuple[Job, list[int]]] = [(job, []) for job in batch]
        while True:
            for row in reversed(range(len(rows))):
                if not self._write(*rows[row], logits[row]):  # the last row takes its place
                    for each in cache:
                        each[row] = each[len(rows) - 1]
                    rows[row] = rows[-1]
                    rows.pop()
            if not rows:
                return
            places = [len(job.tokens) + len(written) - 1 for job, written in rows]
            if max(places) >= cache[0].shape[2]:
                for number, each in enumerate(cache):
                    cache[number] = np.pad(each[: len(rows)], [(0, 0), (0, 0), (0, _TOKENS_A_PASS), (0, 0)])
            last = [[written[-1]] for _, written in rows]
            logits = list(self._forward(last, places, [each[: len(rows)] for each in cache], range(len(rows))))

    def score(self, tokens: Sequence[int]) -> list[float]:
        """The log-probability of each token after the first."""
        cache, logprobs = self._cache(1, len(tokens)), []
        for start in range(0, len(tokens) - 1, _TOKENS_A_PASS):
            following = tokens[start + 1 : start + 1 + _TOKENS_A_PASS]
            logits = self._forward([tokens[start : start + len(following)]], [start], cache, range(len(following)))
            logprobs += [Odds.of(token, row, 0).logprob for token, row in zip(following, logits, strict=True)]
        return logprobs

    def _read(self, job: Job, cache: list[Floats]) -> Floats:
        """Fill one row's cache from its prompt, and give the logits of the token that follows."""
        opening = self._prompter.opening
        known = len(opening) if job.tokens[: len(opening)] == opening and len(job.tokens) > len(opening) else 0
        if known:
            for each, kept in zip(cache, self._opening, strict=True):
                each[:, :, :known] = kept[:, :, :known]
        logits = np.zeros(1, np.float32)
        for start in range(known, len(job.tokens), _TOKENS_A_PASS):
            if not job.outcome.done():
                part = job.tokens[start : start + _TOKENS_A_PASS]
                (logits,) = self._forward([part], [start], cache, [len(part) - 1])
        return logits

    @cached_property
    def _opening(self) -> list[Floats]:
        """The cache of the template's opening, which is often longer than a question."""
        cache = self._cache(1, len(self._prompter.opening))
        self._forward([self._prompter.opening], [0], cache, [0])
        return cache

    def _write(self, job: Job, written: list[int], logits: Floats) -> bool:
        """Add a token, and say whether the reply goes on."""
        if job.outcome.done():
            return False
        written.append(token := _choose(logits, job))
        if job.decoding.logprobs is not None:
            job.odds.append(Odds.of(token, logits, job.decoding.logprobs))
        if token in self._prompter.end_tokens or len(written) >= job.decoding.max_tokens:
            job.finish(written)
        return not job.outcome.done()

    def _cache(self, rows: int, tokens: int) -> list[Floats]:
        shape = (rows, self._heads, tokens + _TOKENS_A_PASS, self._head_size)
        return [np.zeros(shape, np.float32) for _ in range(self._arrays)]

    def _forward(
        self, tokens: Sequence[Sequence[int]], starts: Sequence[int], cache: list[Floats], wanted: Sequence[int]
    ) -> Floats:
        """Read as many tokens in each row, from its place in `starts`, into `cache`. `wanted` counts across rows."""
        places = np.add.outer(starts, np.arange(len(tokens[0])))
        angles = np.tile(places.reshape(-1, 1, 1).astype(np.float32) * self._frequencies, 2)
        inputs = {
            "ids": np.asarray(tokens, np.int64).ravel(),
            "wanted": np.asarray(wanted, np.int64),
            "last_places": places[:, -1].astype(np.int64),
            "cos": np.cos(angles),
            "sin": np.sin(angles),
            **{f"past_{number}": each for number, each in enumerate(cache)},
        }
        binding = self._session.io_binding()
        for name, array in inputs.items():
            binding.bind_cpu_input(name, array)
        binding.bind_output("logits")
        for number, each in enumerate(cache):  # written in place
            binding.bind_output(f"present_{number}", "cpu", 0, np.float32, each.shape, each.ctypes.data)
        self._session.run_with_iobinding(binding)
        return np.array(binding.get_outputs()[0].numpy())


def _choose(logits: Floats, job: Job) -> int:
    if not job.decoding.temperature:
        return int(logits.argmax())
    weights = np.exp((logits - logits.max()).astype(np.float64) / job.decoding.temperature)
    if job.decoding.top_p < 1:
        falling = np.sort(weights)[::-1]
        totals = falling.cumsum()
        weights[weights < falling[totals.searchsorted(job.decoding.top_p * totals[-1])]] = 0
    totals = weights.cumsum()
    return int(totals.searchsorted(job.chance.random() * totals[-1], side="right"))


def _build(graph: Graph, config: dict[str, Any]) -> dict[str, str]:
    heads, key_heads, head_size = config["num_attention_heads"], _key_heads(config), _head_size(config)
    ids, wanted, last_places = graph.input("ids"), graph.input("wanted", "outputs"), graph.input("last_places", "rows")
    cos, sin = graph.floats("cos", 3), graph.floats("sin", 3)
    rows = graph.op("Shape", last_places)
    last_places = graph.op("CastLike", last_places, np.int32(0))
    total = graph.op("Add", graph.op("ReduceMax", last_places, keepdims=0), np.int32(1))

    def norm(x: str, name: str) -> str:
        epsilon = float(config.get("rms_norm_eps", 1e-6))
        return graph.op("SimplifiedLayerNormalization", x, graph.weights[f"{name}.weight"], axis=-1, epsilon=epsilon)

    def rotated(x: str, at: str, part: str, count: int) -> str:
        x = graph.reshape(graph.linear(x, f"{at}.{part}_proj"), -1, count, head_size)
        x = norm(x, f"{at}.{part}_norm") if config["model_type"] == "qwen3" else x
        first, second = graph.slice(x, 0, head_size // 2, axis=2), graph.slice(x, head_size // 2, head_size, axis=2)
        turned = graph.op("Concat", graph.op("Neg", second), first, axis=2)
        x = graph.op("Add", graph.op("Mul", x, cos), graph.op("Mul", turned, sin))
        return graph.reshape(x, rows, -1, count * head_size)

    outputs: dict[str, str] = {}
    x = graph.embed("model.embed_tokens", ids)
    for number in range(config["num_hidden_layers"]):
        at, arrays = f"model.layers.{number}", (2 * number, 2 * number + 1)
        normed = norm(x, f"{at}.input_layernorm")
        attended, *presents = graph.ops(
            3,
            "GroupQueryAttention",
            rotated(normed, f"{at}.self_attn", "q", heads),
            rotated(normed, f"{at}.self_attn", "k", key_heads),
            graph.reshape(graph.linear(normed, f"{at}.self_attn.v_proj"), rows, -1, key_heads * head_size),
            *(graph.floats(f"past_{array}", 4) for array in arrays),
            last_places,
            total,
            domain="com.microsoft",
            num_heads=heads,
            kv_num_heads=key_heads,
        )
        outputs |= {f"present_{array}": present for array, present in zip(arrays, presents, strict=True)}
        x = graph.op("Add", x, graph.linear(graph.reshape(attended, -1, heads * head_size), f"{at}.self_attn.o_proj"))
        normed = norm(x, f"{at}.post_attention_layernorm")
        gate = graph.linear(normed, f"{at}.mlp.gate_proj")
        gated = graph.op(
            "Mul", graph.op("Mul", gate, graph.op("Sigmoid", gate)), graph.linear(normed, f"{at}.mlp.up_proj")
        )
        x = graph.op("Add", x, graph.linear(gated, f"{at}.mlp.down_proj"))
    if not ((has_head := "lm_head.weight" in graph.weights) or config.get("tie_word_embeddings")):
        raise ModelError("The checkpoint has no output layer, so it cannot write. Choose a chat model.")
    x = norm(graph.op("Gather", x, wanted), "model.norm")
    return {"logits": graph.linear(x, "lm_head" if has_head else "model.embed_tokens"), **outputs}


def _frequencies(config: dict[str, Any]) -> Floats:
    rope, size = _rope(config), _head_size(config)
    frequencies = float(rope["rope_theta"]) ** -(np.arange(0, size, 2) / size)
    if rope["rope_type"] == "llama3":  # the slow ones are slowed further
        turns = rope["original_max_position_embeddings"] * frequencies / (2 * math.pi)
        kept = ((turns - rope["low_freq_factor"]) / (rope["high_freq_factor"] - rope["low_freq_factor"])).clip(0, 1)
        frequencies *= kept + (1 - kept) / rope["factor"]
    return np.asarray(frequencies, np.float32)


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    """The rotary settings, from either the old layout of config.json or the new."""
    given = config.get("rope_parameters") or config.get("rope_scaling") or {}
    return {"rope_theta": config.get("rope_theta", 10_000), "rope_type": given.get("type", "default"), **given}


def _key_heads(config: dict[str, Any]) -> int:
    return int(config.get("num_key_value_heads") or config["num_attention_heads"])


def _head_size(config: dict[str, Any]) -> int:
    return int(config.get("head_dim") or config.get("hidden_size", 0) // (config.get("num_attention_heads") or 1))
