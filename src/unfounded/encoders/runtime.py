"""Runs encoder graphs on onnxruntime: one thread per core, each on a sequence of its own.

That keeps every core busy without spinning, so it also holds up when the cores are shared. The detector's graph
also spreads each pass over the cores, so that one short check uses them all.
"""

import asyncio
import ctypes
import os
import re
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from unfounded import progress
from unfounded.cache import built_once
from unfounded.encoders import onnx_format
from unfounded.errors import InputError, ModelError
from unfounded.hub import Checkpoint

if TYPE_CHECKING:
    from tokenizers import Tokenizer

    from unfounded.encoders.graph import Graph

Value = TypeVar("Value")
Floats = NDArray[np.float32]
Build = Callable[["Graph", dict[str, Any]], Mapping[str, str]]

_GRAPH_FORMAT = 4  # raise it when a graph changes, so that cached ones are rebuilt
_HALF_PAIRS = re.compile("[\ud800-\udfff]")
_starting_workers = threading.Lock()


class Encoder:
    """A checkpoint's graph, built by `build` on first use and cached under `kind`. Safe across threads."""

    def __init__(
        self, checkpoint: Checkpoint, kind: str, build: Build, *, int8: bool = False, threads: int = 1
    ) -> None:
        def write(folder: Path) -> None:
            from unfounded.encoders.graph import Graph, Weights

            with progress.task(f"Preparing {checkpoint.name} (once)"):
                graph = Graph(folder, Weights(checkpoint), int8=int8)
                graph.save(build(graph, checkpoint.config))

        name = f"encoders/{kind}-{checkpoint.edition}-{'int8' if int8 else 'fp32'}-v{_GRAPH_FORMAT}"
        folder = built_once(name, write)
        try:
            is_unsigned = int8 and not _multiplies_int8_exactly(unsigned=False)
            self.session = _open_session(str(folder / "model.onnx"), threads, unsigned=is_unsigned)
        except Exception as error:  # onnxruntime's errors share no base class
            raise ModelError(f"Cannot load {checkpoint.name}: {error}. Delete {folder} to have it rebuilt.") from error
        if threads > 1 and hasattr(os, "register_at_fork"):
            # A forked child must never free it: it would wait for ever for threads that only the parent has.
            session = weakref.ref(self.session)
            os.register_at_fork(after_in_child=lambda: ctypes.pythonapi.Py_IncRef(ctypes.py_object(session())))

    def run(self, outputs: Sequence[str], **inputs: Sequence[int]) -> list[Floats]:
        """Blocks; call it through `in_worker`."""
        feed = {name: np.asarray(values, np.int64) for name, values in inputs.items()}
        return list(self.session.run(list(outputs), feed))


async def in_worker(work: Callable[..., Value], *arguments: Any) -> Value:
    """Do `work` on one of the threads that all encoders share."""
    with _starting_workers:
        workers = _workers(os.getpid())
    return await asyncio.get_running_loop().run_in_executor(workers, work, *arguments)


def loaded_once(load: Callable[[str, bool], Value]) -> Callable[[str], Value]:
    """Turn a function of a model's name and `use_int8()` into one of the name, that loads each once per process."""
    cached, loading = cache(load), threading.Lock()

    def loaded(name: str) -> Value:
        int8 = use_int8()
        with loading:
            return cached(name, int8)

    return loaded


def thread_count() -> int:
    """`UNFOUNDED_THREADS`, or else the cores that this process may use."""
    if wanted := os.environ.get("UNFOUNDED_THREADS"):
        if not wanted.isdecimal() or int(wanted) == 0:
            raise InputError(f"UNFOUNDED_THREADS is {wanted!r}. Set it to a whole number above 0, or unset it.")
        return int(wanted)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def load_tokenizer(checkpoint: Checkpoint) -> "Tokenizer":
    """A tokenizer that neither cuts nor pads, and reads `[SEP]` in a text as text."""
    from tokenizers import Tokenizer

    try:
        tokenizer = Tokenizer.from_file(str(checkpoint.folder / "tokenizer.json"))
    except Exception as error:  # it raises the base class
        raise checkpoint.damaged("tokenizer.json", error) from error
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    return tokenizer


def encodable(text: str) -> str:
    """`text` without the halves of surrogate pairs that a tokenizer refuses. Offsets hold."""
    return _HALF_PAIRS.sub(" ", text)


def use_int8() -> bool:
    """Whether to compute in 8 bits: `UNFOUNDED_PRECISION`, or else wherever this CPU does it exactly."""
    wanted = os.environ.get("UNFOUNDED_PRECISION") or "auto"
    if wanted not in ("auto", "fp32", "int8"):
        raise InputError(f"UNFOUNDED_PRECISION is {wanted!r}. Set it to auto, fp32 or int8.")
    return wanted != "fp32" and any(_multiplies_int8_exactly(unsigned=each) for each in (False, True))


@cache
def _multiplies_int8_exactly(*, unsigned: bool) -> bool:
    """x86 CPUs without VNNI add pairs of products in 16 bits, which overflow unless the weights are made `unsigned`.

    That is only for those CPUs: on the others it gives the same products, and takes three times as long.
    """

    def write(folder: Path) -> None:
        constants: dict[str, NDArray[Any]] = {
            "weights": np.full((64, 16), 127, np.int8),
            "one": np.ones((), np.float32),
        }
        constants |= {"scales": np.ones(16, np.float32), "zero": np.zeros((), np.uint8)}
        tensors = [onnx_format.tensor(name, array) for name, array in constants.items()]
        codes, product = onnx_format.port("codes", np.uint8, [None, None]), onnx_format.port("product", np.float32)
        node = onnx_format.node("MatMulIntegerToFloat", ["codes", *constants], ["product"], "com.microsoft")
        (folder / "model.onnx").write_bytes(onnx_format.model([node], tensors, [codes], [product]))

    session = _open_session(str(built_once("encoders/int8-product", write) / "model.onnx"), unsigned=unsigned)
    (product,) = session.run(None, {"codes": np.full((16, 64), 255, np.uint8)})
    return bool((product == 64 * 255 * 127).all())


@cache
def _workers(process_id: int) -> ThreadPoolExecutor:
    """Keyed by process, because threads do not survive a fork."""
    return ThreadPoolExecutor(thread_count(), thread_name_prefix="unfounded-encoder")


def _open_session(path: str, threads: int = 1, *, unsigned: bool = False) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import; the API's switch comes too late
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.x64quantprecision", str(int(unsigned)))
    options.enable_mem_pattern = False  # it would keep a plan for every length seen
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
