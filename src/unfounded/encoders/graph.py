"""Writes an ONNX graph straight from a checkpoint's safetensors, so that nothing needs torch.

A graph reads one sequence, as a matrix of a row per token. With no padding and no batch, an output never depends on
what else is being run.
"""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16, in which many checkpoints are saved)
import numpy as np
from numpy.typing import ArrayLike, NDArray
from safetensors import SafetensorError, safe_open

from unfounded.encoders import onnx_format
from unfounded.errors import ModelError
from unfounded.hub import Checkpoint

Array = NDArray[Any]

FLOAT = onnx_format.type_of(np.float32)
_PAGE_BYTES = 65_536  # weights that start on a page boundary are mapped, not copied
_MIXED_CHANNELS = 32


class Weights:
    """A checkpoint's tensors by name, with or without the prefix that a task head adds (`bert.`, `deberta.`)."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self._places: dict[str, tuple[Any, str]] = {}
        for path in checkpoint.weight_files:
            try:
                file: Any = safe_open(path, "numpy")
            except (SafetensorError, OSError) as error:
                raise checkpoint.damaged(path.name, error) from error
            for name in file.keys():  # noqa: SIM118  (not a dict)
                self._places[name] = (file, name)
                self._places.setdefault(name.partition(".")[2], (file, name))

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def __getitem__(self, name: str) -> Array:
        return self.as_saved(name).astype(np.float32)

    def as_saved(self, name: str) -> Array:
        if name not in self._places:
            raise ModelError(
                f"{self._checkpoint.name} has no weights called {name}. Choose a checkpoint trained for this task."
            )
        file, stored_name = self._places[name]
        return np.asarray(file.get_tensor(stored_name))


class Graph:
    """Each method adds nodes and returns the name of their result. Large constants go to disk as they come."""

    def __init__(self, folder: Path, weights: Weights, *, int8: bool = False) -> None:
        self.weights = weights
        self._folder = folder
        self._int8 = int8
        self._nodes: list[bytes] = []
        self._constants: list[bytes] = []
        self._inputs: list[bytes] = []
        self._quantised: dict[str, tuple[str, str]] = {}

    def input(self, name: str, per: str = "tokens") -> str:
        """An integer for each of the `per`."""
        self._inputs.append(onnx_format.port(name, np.int64, [per]))
        return name

    def floats(self, name: str, rank: int) -> str:
        """An input of any size."""
        self._inputs.append(onnx_format.port(name, np.float32, [None] * rank))
        return name

    def op(self, kind: str, *inputs: str | ArrayLike, domain: str = "", **attributes: Any) -> str:
        """Any operator with one output. An input that is not a name becomes a constant."""
        return self.ops(1, kind, *inputs, domain=domain, **attributes)[0]

    def ops(self, count: int, kind: str, *inputs: str | ArrayLike, domain: str = "", **attributes: Any) -> list[str]:
        """The same, with `count` outputs."""
        results = [f"{kind}_{len(self._nodes)}" + "+" * number for number in range(count)]
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        self._nodes.append(onnx_format.node(kind, names, results, domain, **attributes))
        return results

    def constant(self, value: ArrayLike) -> str:
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        name = f"constant_{len(self._constants)}"
        stored_at = self._put_on_disk(array) if array.nbytes >= _PAGE_BYTES else None
        self._constants.append(onnx_format.tensor(name, array, stored_at))
        return name

    def embed(self, table: str, ids: str) -> str:
        saved = self.weights.as_saved(f"{table}.weight")
        stored = saved if saved.dtype == np.float16 else saved.astype(np.float32)
        return self.op("Cast", self.op("Gather", stored, ids), to=FLOAT)

    def as_index(self, x: str) -> str:
        return self.op("Cast", x, to=onnx_format.type_of(np.int64))

    def slice(self, x: str, start: str | int, end: str | int, *, axis: int) -> str:
        return self.op("Slice", x, *(edge if isinstance(edge, str) else [edge] for edge in (start, end)), [axis])

    def reshape(self, x: str, *sizes: str | int) -> str:
        parts: Sequence[Any] = [size if isinstance(size, str) else [size] for size in sizes]
        return self.op("Reshape", x, self.op("Concat", *parts, axis=0))

    def split_heads(self, x: str, heads: int, head_size: int) -> str:
        """[tokens, width] to [heads, tokens, head_size]."""
        return self.op("Transpose", self.reshape(x, -1, heads, head_size), perm=[1, 0, 2])

    def join_heads(self, x: str, width: int) -> str:
        return self.reshape(self.op("Transpose", x, perm=[1, 0, 2]), -1, width)

    def dot(self, left: str, right: str, *, scale: float = 1.0) -> str:
        """Each row of `left` with each row of `right`."""
        return self.op("FusedMatMul", left, right, domain="com.microsoft", transB=1, alpha=scale)

    def gelu(self, x: str) -> str:
        return self.op("Gelu", x, domain="com.microsoft")

    def layer_norm(self, x: str, name: str, epsilon: float) -> str:
        scale, shift = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.op("LayerNormalization", x, scale, shift, axis=-1, epsilon=epsilon)

    def linear(self, x: str, name: str, *, exact: bool = False) -> str:
        """The layer `name`. `exact` keeps it in full precision in an 8-bit graph."""
        weight = self.weights[f"{name}.weight"].T
        is_exact = exact or not self._int8 or len(weight) % _MIXED_CHANNELS
        result = self.op("MatMul", x, weight) if is_exact else self._int8_product(x, weight)
        return self.op("Add", result, self.weights[f"{name}.bias"]) if f"{name}.bias" in self.weights else result

    @staticmethod
    def fold(left: Array, right: Array) -> Array:
        """The product of two constants, summed in 64 bits.

        In 32 the last bit depends on NumPy's BLAS, and 8-bit rounding would carry that into every risk.
        """
        return np.asarray(np.matmul(left, right, dtype=np.float64), np.float32)

    def save(self, outputs: Mapping[str, str]) -> None:
        """Write `model.onnx`, with `outputs` under the given names."""
        self._nodes += [onnx_format.node("Identity", [value], [name]) for name, value in outputs.items()]
        declared = [onnx_format.port(name, np.float32) for name in outputs]
        model = onnx_format.model(self._nodes, self._constants, self._inputs, declared)
        (self._folder / "model.onnx").write_bytes(model)

    def _int8_product(self, x: str, weight: Array) -> str:
        """`x @ weight` in 8 bits, with a scale per token and per output.

        One scale for the whole input, as stock quantisation has it, breaks DeBERTa: a few channels are a hundred times
        the rest, which then round to nothing. Rotating the input and the weights by the same orthogonal matrix spreads
        those channels over their neighbours and leaves the product unchanged.
        """
        weight = self.fold(_hadamard(), weight.reshape(-1, _MIXED_CHANNELS, weight.shape[1])).reshape(weight.shape)
        if x not in self._quantised:
            self._quantised[x] = self._quantise(self._rotate(x, len(weight)))
        codes, token_scales = self._quantised[x]
        output_scales = np.maximum(np.abs(weight).max(axis=0), 1e-12) / 127
        weight_codes = np.rint(weight / output_scales).astype(np.int8)
        result = self.op(
            "MatMulIntegerToFloat", codes, weight_codes, 1.0, output_scales, np.uint8(128), domain="com.microsoft"
        )
        return self.op("Mul", result, token_scales)

    def _rotate(self, x: str, width: int) -> str:
        return self.reshape(self.op("MatMul", self.reshape(x, -1, _MIXED_CHANNELS), _hadamard()), -1, width)

    def _quantise(self, x: str) -> tuple[str, str]:
        peak = self.op("Max", self.op("ReduceMax", x, [1]), self.op("Neg", self.op("ReduceMin", x, [1])), 1e-12)
        scales = self.op("Div", peak, 127.0)
        flat_scales = self.reshape(scales, -1)
        zeros = self.op("Expand", np.uint8(128), self.op("Shape", flat_scales))
        return self.op("QuantizeLinear", x, flat_scales, zeros, axis=0), scales

    def _put_on_disk(self, array: Array) -> dict[str, str | int]:
        with (self._folder / "weights.bin").open("ab") as file:
            file.write(bytes(-file.tell() % _PAGE_BYTES))
            offset = file.tell()
            file.write(np.ascontiguousarray(array).data)
        return {"location": "weights.bin", "offset": offset, "length": array.nbytes}


def _hadamard() -> Array:
    matrix = np.ones((1, 1), np.float32)
    while len(matrix) < _MIXED_CHANNELS:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return matrix / np.float32(math.sqrt(_MIXED_CHANNELS))
