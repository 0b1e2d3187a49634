"""The few messages of onnx.proto that a graph here needs, as bytes. The onnx package would add 21 MB to the core."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int32": 6, "int64": 7, "bool": 9, "float16": 10}

Value = int | float | str | bytes


def type_of(dtype: DTypeLike) -> int:
    return _TYPES[np.dtype(dtype).name]


def tensor(name: str, array: NDArray[Any], stored_at: Mapping[str, Value] | None = None) -> bytes:
    """With its data, unless that is `stored_at` a `location`, `offset` and `length`."""
    described = _field(1, *array.shape) + _field(2, type_of(array.dtype)) + _field(8, name)
    if stored_at is None:
        return described + _field(9, array.astype(array.dtype.newbyteorder("<")).tobytes())
    entries = (_field(1, key) + _field(2, str(value)) for key, value in stored_at.items())
    return described + _field(13, *entries) + _field(14, 1)


def port(name: str, dtype: DTypeLike, sizes: Sequence[str | None] | None = None) -> bytes:
    """An input or an output of a graph. A size is named or free; with no `sizes`, so is their number."""
    shape = b"" if sizes is None else _field(2, _field(1, *(_field(2, size) if size else b"" for size in sizes)))
    return _field(1, name) + _field(2, _field(1, _field(1, type_of(dtype)) + shape))


def node(kind: str, inputs: Sequence[str], outputs: Sequence[str], domain: str = "", **attributes: Any) -> bytes:
    """An attribute is an integer, a float, a text or a list of integers."""
    settings = []
    for name, value in sorted(attributes.items()):
        number, code = {float: (2, 1), int: (3, 2), str: (4, 3), list: (8, 7)}[type(value)]
        settings.append(_field(1, name) + _field(number, *(value if code == 7 else [value])) + _field(20, code))
    return _field(1, *inputs) + _field(2, *outputs) + _field(4, kind) + _field(5, *settings) + _field(7, domain)


def model(
    nodes: Sequence[bytes], constants: Sequence[bytes], inputs: Sequence[bytes], outputs: Sequence[bytes]
) -> bytes:
    graph = (
        _field(1, *nodes) + _field(2, "encoder") + _field(5, *constants) + _field(11, *inputs) + _field(12, *outputs)
    )
    operators = (_field(1, domain) + _field(2, version) for domain, version in (("", 18), ("com.microsoft", 1)))
    return _field(1, 8) + _field(7, graph) + _field(8, *operators)


def _field(number: int, *values: Value) -> bytes:
    """In the wire format of Protocol Buffers, once for each value."""
    parts = []
    for value in values:
        if isinstance(value, int):
            parts += [_varint(number << 3), _varint(value % 2**64)]
        elif isinstance(value, float):
            parts += [_varint(number << 3 | 5), struct.pack("<f", value)]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
