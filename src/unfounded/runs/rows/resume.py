"""`OUT.resume`: the verdicts and the judge's answers of an unfinished run, kept beside its output."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from unfounded import progress
from unfounded.errors import writing
from unfounded.models import CallStore
from unfounded.paths import user_path
from unfounded.results.run import CALLS
from unfounded.runs.store import Store
from unfounded.storage import is_stream, locked, make_private
from unfounded.tables.files import STANDARD_STREAM

_VERDICTS = "verdicts.sqlite"


def plain_file(out: str | None) -> Path | None:
    """`out`, unless it is a stream, beside which nothing can be kept."""
    if not out or out == STANDARD_STREAM:
        return None
    with writing(path := user_path(out)):
        return None if is_stream(path) else path


@contextmanager
def resuming(out: Path | None) -> Iterator[tuple[Store | None, CallStore | None]]:
    """The folder outlives the run only if it can still save work."""
    if out is None:
        yield None, None
        return
    folder = out.resolve().with_name(f"{out.resolve().name}.resume")
    try:
        with locked(folder, f"Another run is writing {out}. Wait for it, or choose another --out."):
            make_private(folder)
            with _stores_in(folder) as stores:
                yield stores
    finally:
        with suppress(OSError):
            folder.rmdir()  # if it is empty, also where an earlier run made it


@contextmanager
def _stores_in(folder: Path) -> Iterator[tuple[Store, CallStore]]:
    worth_keeping = True
    try:
        with closing(Store(folder / _VERDICTS)) as store, CallStore(folder / CALLS) as calls:
            try:
                yield store, calls
            except BaseException:
                worth_keeping = calls.path.exists() or not store.is_empty
                raise
            worth_keeping = calls.path.exists() or store.has_gaps
            if store.reused:
                progress.note(f"Verdicts reused from the last run on this output: {store.reused:,}.")
    finally:
        if not worth_keeping:
            (folder / _VERDICTS).unlink(missing_ok=True)
