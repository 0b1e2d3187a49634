"""The folder for what is slow to make and safe to delete: converted models and indexes."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from unfounded.errors import writing


def cache_folder() -> Path:
    return Path(os.environ.get("UNFOUNDED_CACHE") or user_cache_path("unfounded"))


def built_once(name: str, build: Callable[[Path], None]) -> Path:
    """The cached folder `name`, which `build` fills on first use.

    A folder under its final name is always whole. Of two processes that arrive together, one builds and one waits.
    """
    target = cache_folder() / name
    if target.is_dir():
        return target
    with writing(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not target.is_dir():
                _build_atomically(target, build)
    return target


def _build_atomically(target: Path, build: Callable[[Path], None]) -> None:
    draft = target.with_name(f"{target.name}.partial")
    shutil.rmtree(draft, ignore_errors=True)  # left by a killed process
    draft.mkdir()
    try:
        build(draft)
        draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
