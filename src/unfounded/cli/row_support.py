"""What `check`, `grade` and `validate` do alike around their work."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rich.console import RenderableType

from unfounded.cli.interrupt import stopping_at_once
from unfounded.errors import CallLimitError
from unfounded.models import CallLimit, ModelOptions
from unfounded.report.display import console, showing_progress
from unfounded.runs.folder import REPORT
from unfounded.runs.replay import recorded_calls
from unfounded.runs.run import Run
from unfounded.tables.files import STANDARD_STREAM
from unfounded.tables.layouts import Reading
from unfounded.terminal import printable

_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at Python's 700, a coordinator keeps walking the rows in flight
_UNWRAPPED_COLUMNS = 10_000


def model_options(
    concurrency: int | None,
    rpm: float | None,
    timeout: float | None,
    max_calls: int | None,
    send_key: bool,
    replay: str | None = None,
) -> ModelOptions:
    limit = None if max_calls is None else CallLimit(max_calls)
    return ModelOptions(
        concurrency=concurrency,
        rpm=rpm,
        timeout=timeout,
        call_limit=limit,
        send_key=send_key,
        replay=recorded_calls(replay),
    )


def reading(columns: list[str] | None, join: str | None, sheet: str | None, encoding: str | None) -> Reading:
    return Reading(",".join(columns or []), join, sheet, encoding)


@contextmanager
def working(out: str | None) -> Iterator[None]:
    """Show progress, and say how to go on after Ctrl-C or `--max-calls`."""
    is_resumable = out not in (None, STANDARD_STREAM)
    advice = "Run the same command again to resume." if is_resumable else "With --out FILE, a run can be resumed."
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        with stopping_at_once(advice), showing_progress():
            yield
    except CallLimitError as error:
        raise CallLimitError(f"{error} {advice}") from None


def show(renderables: Iterable[RenderableType]) -> None:
    output = console()
    if not output.is_terminal:
        output.width = _UNWRAPPED_COLUMNS  # a log is searched line by line
    for renderable in renderables:
        output.print(renderable)


def show_summary(lines: list[str], out: str | None, run: Run | None = None) -> None:
    """On standard error where the results have standard output."""
    output = console(stderr=out == STANDARD_STREAM)
    written = [] if out in (None, STANDARD_STREAM) else [f"Results: {out}"]
    written += [f"Report: {run.folder / REPORT}"] if run else []
    for line in [*([""] if out is None else []), *lines, *written]:
        output.print(printable(line), soft_wrap=True)
