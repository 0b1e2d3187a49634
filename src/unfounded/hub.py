"""Checkpoints: from a folder, the Hugging Face cache, or the hub."""

import errno
import hashlib
import json
import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any

from unfounded import progress
from unfounded.cache import built_once
from unfounded.errors import DownloadError, ModelError, StorageError, UnfoundedError, import_extra, writing
from unfounded.paths import user_path

# Data only: a repository's Python files could run code.
_SETTINGS = ("*.json", "*.jinja")
_VOCABULARIES = ("*.model", "vocab.txt", "merges.txt")  # tokenizer.json holds the same
_WEIGHTS = re.compile(r"model(-\d+-of-(?P<shards>\d+))?\.safetensors")
_PICKLE = "pytorch_model.bin"
_NO_PICKLES = (
    "Pickled weights (.bin) are never loaded but for a detector's preset: save the model with save_pretrained(), and "
    "give that folder. For GGUF, serve it with llama.cpp or Ollama."
)
_ABANDONED_AFTER_SECONDS = 900
_SAMPLED_BLOCKS = 64
_BLOCK_BYTES = 16_384


@dataclass(frozen=True)
class Checkpoint:
    """A model's files on this machine. `name` is what the user called it."""

    name: str
    folder: Path

    @cached_property
    def config(self) -> dict[str, Any]:
        return self.read_json("config.json")

    @property
    def weight_files(self) -> list[Path]:
        return [self.folder / name for name in _weights_among(_file_names(self.folder))]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the configuration and the weights, the same wherever the files lie.

        It reads evenly spaced blocks, because hashing every byte would take longer than a check.
        """
        digest = hashlib.sha256(json.dumps(self.config, sort_keys=True).encode())
        for path in self.weight_files:
            size = path.stat().st_size
            with path.open("rb") as weights:
                for block in range(_SAMPLED_BLOCKS + 1):
                    weights.seek(max(size - _BLOCK_BYTES, 0) * block // _SAMPLED_BLOCKS)
                    digest.update(weights.read(_BLOCK_BYTES))
        return digest.hexdigest()[:16]

    @cached_property
    def edition(self) -> str:
        """The fingerprint, and for a user's folder when its weights were saved: tuning may alter no sampled block."""
        if self.folder.parent.name == "snapshots":
            return self.fingerprint
        return f"{self.fingerprint}-{max(path.stat().st_mtime_ns for path in self.weight_files):x}"

    def read_json(self, file_name: str) -> dict[str, Any]:
        try:
            content = json.loads((self.folder / file_name).read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise self.damaged(file_name, error) from error
        if not isinstance(content, dict):
            raise self.damaged(file_name, "it is not a JSON object")
        return content

    def damaged(self, file_name: str, cause: object) -> ModelError:
        return ModelError(
            f"Cannot read {file_name} of {self.name}: {cause}. Save or download {self.folder} again, whole."
        )


def fetch(name: str, *, may_be_pickled: bool = False) -> Checkpoint:
    """Find a checkpoint by folder or hub id. One that is already here opens no connection."""
    folder = _find(name, may_be_pickled) or _download(name, may_be_pickled)
    if not _is_whole(folder, may_be_pickled):
        raise ModelError(f"{name} lacks config.json, or some or all of its .safetensors weights. {_NO_PICKLES}")
    return Checkpoint(name, folder if _is_whole(folder) else _unpickled(Checkpoint(name, folder)))


def preview(name: str) -> dict[str, Any] | None:
    """The configuration of a checkpoint that is still to be downloaded, or None if it is here.

    It raises what would stop `fetch`, and downloads no weights.
    """
    if _find(name):
        return None
    _plan_download(name)
    with _explaining(name, has_begun=True):
        return Checkpoint(name, Path(_snapshot(name, ["config.json"]))).config


def _find(name: str, may_be_pickled: bool = False) -> Path | None:
    """The folder that `name` is, or the hub's cached copy of it."""
    folder = user_path(name)
    if os.path.isdir(folder):  # noqa: PTH112 - Path.is_dir raises for a name that is too long
        return folder
    if os.path.lexists(folder):
        raise ModelError(f"{name} is a file. Give the folder that holds config.json and model.safetensors.")
    if name.startswith((".", "/", "~")) or name.count("/") > 1 or "\\" in name:
        raise ModelError(f"There is no folder {name}. Give a model's folder, or its id on the hub (OWNER/NAME).")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read at import
    return _cached(name, may_be_pickled)


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.is_file())


def _file_names(folder: Path) -> list[str]:
    return [path.name for path in _files(folder)]


def _weights_among(names: Iterable[str]) -> list[str]:
    """One copy of the weights. Some repositories hold several, in other precisions or layouts."""
    found = sorted(name for name in names if _WEIGHTS.fullmatch(name))
    return ["model.safetensors"] if "model.safetensors" in found else found


def _is_whole(folder: Path, may_be_pickled: bool = False) -> bool:
    names = _file_names(folder)
    weights = _weights_among(names)
    last = _WEIGHTS.fullmatch(weights[-1]) if weights else None
    has_weights = len(weights) >= int(last["shards"] or 1) if last else may_be_pickled and _PICKLE in names
    return has_weights and "config.json" in names


def _unpickled(source: Checkpoint) -> Path:
    """A copy in the cache, with the tensors of the pickle as safetensors."""

    def convert(folder: Path) -> None:
        torch = _torch_for(source.name)
        from safetensors.torch import save_file

        with progress.task(f"Converting {source.name} (once)"):
            try:
                loaded = torch.load(source.folder / _PICKLE, map_location="cpu", weights_only=True)
                # Tied weights share their memory, which safetensors refuses.
                tensors = {key: loaded.pop(key).contiguous().clone() for key in list(loaded)}
            except Exception as error:  # it raises many kinds
                raise source.damaged(_PICKLE, "it is damaged, or holds more than tensors") from error
            save_file(tensors, folder / "model.safetensors", metadata={"format": "pt"})
        for file_name in _matching(_file_names(source.folder), _SETTINGS + _VOCABULARIES):
            shutil.copyfile(source.folder / file_name, folder / file_name)

    stamps = [(path.resolve(), path.stat().st_size, path.stat().st_mtime_ns) for path in _files(source.folder)]
    return built_once(f"checkpoints/{hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]}", convert)


def _torch_for(name: str) -> Any:
    torch = import_extra("torch", extra="torch", purpose=f"Reading the pickled weights of {name}")
    if torch.__version__ < "2.10":  # it compares as a version; before then, a crafted file could get past weights_only
        raise ModelError(f"The pickled weights of {name} are read safely only by torch 2.10 or later. Upgrade torch.")
    return torch


def _repository_folder(name: str) -> Path:
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE) / f"models--{name.replace('/', '--')}"


def _cached(name: str, may_be_pickled: bool) -> Path | None:
    """The hub's client would take longer to import than all of this takes."""
    repository = _repository_folder(name)
    try:
        folder = repository / "snapshots" / (repository / "refs" / "main").read_text(encoding="utf-8").strip()
    except (OSError, ValueError):
        return None
    has_tokenizer = any((folder / file_name).is_file() for file_name in ("tokenizer.json", "vocab.txt"))
    has_tokenizer = has_tokenizer or _no_tokenizer_mark(folder).exists()
    return folder if has_tokenizer and _is_whole(folder, may_be_pickled) else None


def _no_tokenizer_mark(snapshot: Path) -> Path:
    """Where the hub's cache records that a commit has no such file, as against one that was never fetched."""
    return snapshot.parent.parent / ".no_exist" / snapshot.name / "tokenizer.json"


def _download(name: str, may_be_pickled: bool) -> Path:
    from huggingface_hub import hf_hub_download

    settings, weights, missing = _plan_download(name, may_be_pickled)
    if missing:
        cache = _repository_folder(name).parent
        progress.note(f"Downloading {name} ({_megabytes(missing)}) to {cache}. This happens once.")
    with _explaining(name, has_begun=True):
        with progress.task(f"Downloading {name} (MB)", round(missing / 1e6) or None) as advance:
            _snapshot(name, settings, advance)
            # Last, so that they mark a whole download; and on this thread, where Ctrl-C reaches them.
            folder = [Path(hf_hub_download(name, each, tqdm_class=_bar(advance))) for each in weights][-1].parent
        if "tokenizer.json" not in settings:
            _no_tokenizer_mark(folder).parent.mkdir(parents=True, exist_ok=True)
            _no_tokenizer_mark(folder).touch()
    return folder


def _plan_download(name: str, may_be_pickled: bool = False) -> tuple[list[str], list[str], int]:
    """The small files and the weights to fetch, and how many bytes are still to come, which must fit on the disk."""
    from huggingface_hub import HfApi

    with _explaining(name, has_begun=False):
        siblings = HfApi().model_info(name, timeout=30).siblings or ()
    listed = [file.rfilename for file in siblings if "/" not in file.rfilename]
    if not (weights := _weights_among(listed) or _matching(listed, [_PICKLE] if may_be_pickled else [])):
        raise ModelError(f"{name} has no .safetensors weights on the hub. {_NO_PICKLES}")
    if "config.json" not in listed:
        raise ModelError(f"{name} has no config.json on the hub. Choose a model that transformers saved.")
    if weights == [_PICKLE]:
        _torch_for(name)
    settings = _matching(listed, _SETTINGS if "tokenizer.json" in listed else _SETTINGS + _VOCABULARIES)
    with _explaining(name, has_begun=True):
        planned = _snapshot(name, settings + weights, dry_run=True)
        missing = sum(file.file_size for file in planned if file.will_download)
        _make_room(name, _repository_folder(name), missing)
    return settings, weights, missing


def _snapshot(name: str, file_names: list[str], advance: progress.Advance = lambda steps: None, **options: Any) -> Any:
    from huggingface_hub import snapshot_download

    return snapshot_download(name, allow_patterns=file_names, tqdm_class=_bar(advance), **options)


@contextmanager
def _explaining(name: str, *, has_begun: bool) -> Iterator[None]:
    repository = _repository_folder(name)
    try:
        yield
    except UnfoundedError:
        raise
    except Exception as error:  # the hub client lets the errors of its HTTP library through
        if "No space left" in str(error):  # from the Xet client, it is not an OSError
            raise _no_room(name, repository) from error
        if isinstance(error, OSError) and (error.filename or error.errno in (errno.EDQUOT, errno.EFBIG)):
            with writing(repository):
                raise
        raise _hub_error(name, error, has_begun=has_begun) from error


def _matching(names: Iterable[str], patterns: Iterable[str]) -> list[str]:
    return [name for name in names if any(fnmatch(name, pattern) for pattern in patterns)]


def _make_room(name: str, repository: Path, size: int) -> None:
    for leftover in repository.glob("blobs/*.incomplete"):  # of a killed download, which the client never resumes
        with suppress(OSError):
            if time.time() - leftover.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                leftover.unlink()
    repository.parent.mkdir(parents=True, exist_ok=True)
    if shutil.disk_usage(repository.parent).free < size:
        raise _no_room(f"{name} ({_megabytes(size)})", repository)


def _no_room(what: str, repository: Path) -> StorageError:
    return StorageError(
        f"The disk is full: {what} does not fit in {repository.parent}. Free some space, or set HF_HOME to a folder "
        "on a larger disk, and run the same command again."
    )


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB" if size >= 1e6 else "under 1 MB"


def _bar(advance: progress.Advance) -> Any:
    """A class for the hub client to use in place of its own bars, which would draw over ours."""
    from huggingface_hub.utils.tqdm import tqdm

    shown = 0

    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **{**options, "disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            """Several bars count the same bytes, so the furthest one is shown."""
            nonlocal shown
            self.n += n or 0
            steps = max(round(self.n / 1e6) - shown, 0)
            shown += steps
            advance(steps)

    return Bar


def _hub_error(name: str, error: Exception, *, has_begun: bool) -> ModelError | DownloadError:
    from huggingface_hub.errors import GatedRepoError, HFValidationError, OfflineModeIsEnabled

    if isinstance(error, GatedRepoError):
        return ModelError(f"{name} is gated. Accept its terms on the hub, and set HF_TOKEN.")
    if isinstance(error, OfflineModeIsEnabled):
        return DownloadError(
            f"{name} is not on this machine, and HF_HUB_OFFLINE forbids downloading it. Unset that for the first "
            "use, or give the model's folder."
        )
    response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
    status = response.status_code if response else None
    if response and has_begun and status == 404:
        return DownloadError(
            f"The hub lists {response.url.path.rpartition('/')[2]} for {name}, but does not give it. Try again in a "
            "few minutes, or check HF_ENDPOINT if it names a mirror."
        )
    if has_begun:
        return DownloadError(
            f"The download of {name} broke off ({f'HTTP {status}' if status else type(error).__name__}). Check the "
            "network and run the same command again. The files that came whole are kept."
        )
    if isinstance(error, HFValidationError) or status in (401, 403, 404):
        return ModelError(
            f"The hub has no model called {name!r} that you can read, and there is no such folder. "
            "Check the spelling (OWNER/NAME); for a private model, set HF_TOKEN."
        )
    if status:
        return DownloadError(f"Cannot download {name}: the hub answers HTTP {status}. Try again in a few minutes.")
    return DownloadError(
        f"Cannot download {name}: the hub cannot be reached ({type(error).__name__}). The first use needs the network: "
        "connect and run the same command again, or give the model's folder."
    )
