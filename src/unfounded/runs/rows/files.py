"""From a user's file to a file of results and a run folder, in this process or on a cluster."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from unfounded import progress
from unfounded.benchmarks.base import Breakdowns
from unfounded.errors import InputError
from unfounded.models import Usage
from unfounded.options import FileOptions, GradeOptions
from unfounded.results.records import Result
from unfounded.results.row_metrics import RowMetrics
from unfounded.results.run import OUTPUT_DIGEST, Run, folder_beside, output_digest
from unfounded.runs.cluster import Cluster, Workers
from unfounded.runs.engine import Judging, judge_all
from unfounded.runs.ownership import claim, is_row_results, remember_results
from unfounded.runs.rows.own_columns import OwnColumns, is_kept
from unfounded.runs.rows.resume import plain_file, resuming
from unfounded.runs.rows.run_folder import recording_rows, untie
from unfounded.runs.rows.slices import Slices
from unfounded.runs.rows.task import RowTask
from unfounded.storage import write_files
from unfounded.tables.layouts import Rows, open_input
from unfounded.tables.writers import open_writer

Show = Callable[[Mapping[str, Any], Result], None]  # gets a row's line of output, and its result


class Finished(NamedTuple):
    metrics: RowMetrics
    breakdowns: Breakdowns
    signature: Mapping[str, Any]
    usage: Usage
    run: Run | None
    inputs: list[Path]


def judge_file(task: RowTask, rows: Rows, options: FileOptions, folder: Path | None, show: Show) -> Finished:
    """The results go to `--out`, or else to `show`, and to the run's `folder`. Until the last, no file is replaced."""
    if options.out == "":
        raise InputError("--out is empty. Give it a file, or leave it out.")
    cluster, out = Cluster(options), plain_file(options.out)
    cluster.require_no_limits(task.options)
    with ExitStack() as stack:
        cases = stack.enter_context(open_input(rows, task.needs, options))
        total = cases.count()  # a damaged file is also found out here, before any work is done
        slices = Slices(options.by, cases, task.metrics)
        inputs = [*cases.paths, *task.inputs]
        store, calls = stack.enter_context(resuming(out))  # given up only after the output is whole
        recorder = stack.enter_context(recording_rows(folder, inputs, out, force=options.force)) if folder else None
        if out:
            is_written = partial(is_kept, [*task.columns, *cases.own_columns(with_source=True)])
            claim(options.out or "", lambda path: is_row_results(path, is_written), inputs, force=options.force)
        with ExitStack() as writing_out:
            writer = (
                writing_out.enter_context(open_writer(options.out, rows=total, inputs=inputs)) if options.out else None
            )
            own = OwnColumns(cases, flat=writer.flat) if writer else None
            judging: Judging
            if client := stack.enter_context(cluster.connected()):
                judging = stack.enter_context(Workers(client, task, partial(_loaded, type(task), task.options)))
            else:
                judging = task.loaded(calls)
            if store:
                store.file_under(judging.signature)

            in_flight: deque[Mapping[str, Any]] = deque()

            def to_judge() -> Iterator[Any]:
                for case, cells in cases.with_cells():
                    in_flight.append(cells)
                    yield case

            def emit(case: Any, result: Result) -> None:
                cells = in_flight.popleft()
                record, result = task.record(case, result), slices.add(result, cells)
                if writer and own:
                    writer.write(own.beside(task.cells(record, result) if writer.flat else record, cells))
                else:
                    show(record, result)
                if recorder:
                    recorder.add(result)

            metrics = task.run(judge_all(task, to_judge(), emit, store=store, judging=judging, total=total))
            if out:
                untie(out)
        is_tied = bool(out and folder and folder.resolve() == folder_beside(out).resolve())
        digest = _remembered(out, is_tied=is_tied) if out else ""
        breakdowns, run = slices.breakdowns(), None
        if recorder:
            name = Path(cases.name).name
            run = recorder.finish(metrics.summary(name, judging.signature, breakdowns, **task.thinking))
        if folder and is_tied:
            write_files({folder / OUTPUT_DIGEST: [digest, "\n"]})
    return Finished(metrics, breakdowns, judging.signature, judging.usage, run, inputs)


def _remembered(out: Path, *, is_tied: bool) -> str:
    """The output's digest, by which the next command tells whether the user has edited it."""
    digest = output_digest(out)
    try:
        remember_results(out, digest)
    except OSError as error:  # a read-only home is no reason to fail
        if not is_tied:
            progress.note(
                f"Cannot keep a digest of {out} ({error}), so the next run may overwrite your edits to it. "
                "Set UNFOUNDED_DATA to a folder that you can write to."
            )
    return digest


def _loaded(kind: type[RowTask], options: GradeOptions) -> RowTask:
    return kind(options).loaded()
