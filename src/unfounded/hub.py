"""Checkpoints: from a folder, the Hugging Face cache, or the hub."""

import hashlib
import json
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any

from unfounded import progress
from unfounded.errors import DownloadError, ModelError, writing

# Data only: pickled weights and a repository's Python files could run code.
_WANTED = ("*.safetensors", "*.json", "*.jinja", "*.model", "vocab.txt", "merges.txt")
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
        return _weight_files(self.folder)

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


def fetch(name: str) -> Checkpoint:
    """Find a checkpoint by folder or hub id. One that is already here opens no connection."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        if name.startswith((".", "/", "~")) or name.count("/") > 1 or "\\" in name:
            raise ModelError(f"There is no folder {name}. Give a model's folder, or its id on the hub (OWNER/NAME).")
        folder = _cached(name) or _download(name)
    if not _is_whole(folder):
        raise ModelError(
            f"{name} lacks config.json or its .safetensors weights. Pickled weights (.bin) are never loaded, because "
            "they can run code: save the model with save_pretrained(), and give that folder."
        )
    return Checkpoint(name, folder)


def _weight_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("model*.safetensors"))


def _is_whole(folder: Path) -> bool:
    shards = _weight_files(folder)
    if not shards or not (folder / "config.json").is_file():
        return False
    _, sharded, count = shards[-1].stem.rpartition("-of-")
    return not (sharded and count.isdigit()) or len(shards) >= int(count)


def _cached(name: str) -> Path | None:
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE) / f"models--{name.replace('/', '--')}"
    try:
        folder = repository / "snapshots" / (repository / "refs" / "main").read_text(encoding="utf-8").strip()
    except (OSError, ValueError):
        return None
    return folder if _is_whole(folder) and (folder / "tokenizer_config.json").is_file() else None


def _download(name: str) -> Path:
    from huggingface_hub import HfApi, hf_hub_download
    from huggingface_hub.constants import HF_HUB_CACHE

    try:
        listed = HfApi().model_info(name, files_metadata=True, timeout=30).siblings or []
        files = [file for file in listed if _is_wanted(file.rfilename)]
        if not any(file.rfilename.endswith(".safetensors") for file in files):
            raise ModelError(
                f"{name} has no .safetensors weights on the hub. Pickled weights (.bin) are never loaded, because "
                "they can run code: save the model with save_pretrained(), and give that folder."
            )
        size = sum(file.size or 0 for file in files)
        progress.note(f"Downloading {name}{f' ({size / 1e6:,.0f} MB)' if size else ''}. This happens once.")
        # The weights come last, so that their presence shows a download to be whole.
        files.sort(key=lambda file: file.rfilename.endswith(".safetensors"))
        return [Path(hf_hub_download(name, file.rfilename)) for file in files][-1].parent
    except ModelError:
        raise
    except Exception as error:  # the hub client lets the errors of its HTTP library through
        if isinstance(error, OSError) and error.filename or _is_out_of_space(error):
            with writing(Path(HF_HUB_CACHE)):
                raise
        raise _explain(name, error) from error


def _is_wanted(file_name: str) -> bool:
    return "/" not in file_name and any(fnmatch(file_name, pattern) for pattern in _WANTED)


def _is_out_of_space(error: Exception) -> bool:
    return "No space left" in str(error)


def _explain(name: str, error: Exception) -> ModelError | DownloadError:
    from huggingface_hub.errors import GatedRepoError, HFValidationError

    if isinstance(error, GatedRepoError):
        return ModelError(f"{name} is gated. Accept its terms on the hub, and set HF_TOKEN.")
    status = getattr(getattr(error, "response", None), "status_code", None)
    if isinstance(error, HFValidationError) or status in (401, 403, 404):
        return ModelError(
            f"The hub has no model called {name!r} that you can read, and there is no such folder. "
            "Check the spelling (OWNER/NAME); for a private model, set HF_TOKEN."
        )
    return DownloadError(
        f"Cannot download {name}: the hub cannot be reached ({type(error).__name__}). The first use needs the network: "
        "connect, unset HF_HUB_OFFLINE if it is set, and run the same command again; or give the model's folder."
    )
