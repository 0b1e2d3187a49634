"""`--replay`: finding the answers that an earlier run stored."""

from pathlib import Path

from unfounded.errors import InputError
from unfounded.models import CallStore
from unfounded.paths import user_path
from unfounded.runs.folder import CALLS


def recorded_calls(earlier: str | Path | None) -> tuple[CallStore, ...]:
    """The call stores of a bench folder or of the `--out` of a command over rows, or the one store that is named."""
    if earlier is None:
        return ()
    path = user_path(earlier)
    beside = Path(f"{str(path).removesuffix('.run')}.resume", CALLS)
    places = [path] if path.suffix == Path(CALLS).suffix else [path / CALLS, *sorted(path.glob(f"*/{CALLS}")), beside]
    if not earlier or not (stores := tuple(CallStore(place) for place in places if place.is_file())):
        raise InputError(f"--replay finds no {CALLS} for {path}. Name the --out of a run that called a chat model.")
    return stores
