"""The folder for what is slow to make and safe to delete: converted models and indexes."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from unfounded import progress
from unfounded.errors import writing
from unfounded.paths import user_path
from unfounded.storage import make_private


def cache_folder() -> Path:
    return user_path(os.environ.get("UNFOUNDED_CACHE") or user_cache_path("unfounded"))


def built_once(name: str, build: Callable[[Path], None]) -> Path:
    """The cached folder `name`, which `build` fills on first use.

    A folder under its final name is always whole. Of two processes that arrive together, one builds and one waits.
    """
    target = cache_folder() / name
    if target.is_dir():
        return target
    with writing(target), locked(target):
        if not target.is_dir():
            with draft_folder(target) as draft:
                build(draft)
                draft.rename(target)
    return target


@contextmanager
def locked(target: Path) -> Iterator[None]:
    """Be the only one to make `target`. Its folder is created, for the owner alone."""
    make_private(target.parent)
    lock = FileLock(f"{target}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        with progress.task(f"Waiting for another run to finish {target}"):
            lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def draft_folder(target: Path) -> Iterator[Path]:
    """An empty folder beside `target`, removed afterwards. The caller holds the lock on `target`."""
    draft = target.with_name(f"{target.name}.partial")
    shutil.rmtree(draft, ignore_errors=True)  # left by a killed process
    draft.mkdir(0o700)
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)
