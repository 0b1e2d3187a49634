"""From a user's file to a file of results, in this process or on a cluster."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic

from unfounded import progress
from unfounded.errors import InputError, writing
from unfounded.paths import user_path
from unfounded.runs.cluster import Cluster, RemoteEvaluator
from unfounded.runs.folder import default_folder
from unfounded.runs.rows.evaluator import Case, Evaluator, Result, judge_all
from unfounded.runs.rows.options import Method
from unfounded.runs.rows.resume_journal import open_journal, plain_file
from unfounded.runs.rows.run_folder import Recorder
from unfounded.runs.run import folder_beside
from unfounded.tables.layouts import BadCase, Reading, Rows, Task, open_input
from unfounded.tables.writers import open_writer


@dataclass(frozen=True)
class FileJob:
    """What the user asked for. With no `out`, the results go only to the caller.

    `run` is the folder for the summary and the report. `run_folder` chooses one as the commands do.
    """

    rows: Rows
    method: Method
    reading: Reading
    cluster: Cluster
    out: str | Path | None = None
    run: Path | None = None


@dataclass(frozen=True)
class FileCommand(Generic[Case, Result]):
    """What sets one command apart. `evaluator` is made from a `Method` and, in one process, a `Journal`."""

    evaluator: type[Evaluator[Case, Result]]
    task: Task[Case]
    as_record: Callable[[Case | BadCase, Result], Mapping[str, Any]]
    as_cells: Callable[[Case | BadCase, Result], Mapping[str, Any]]

    def run(
        self,
        job: FileJob,
        count: Callable[[Result], None],
        show: Callable[[Case | BadCase, Result], None] | None,
        recorder: Recorder[Case, Result] | None = None,
    ) -> Evaluator[Case, Result]:
        """Judge every row. Results are counted, written and shown in order, and are not kept in memory."""
        if job.method.has_model:
            job.cluster.require_no_limits(job.method.model_options)
        with ExitStack() as stack:
            cases = stack.enter_context(open_input(job.rows, self.task, job.reading))
            client = stack.enter_context(job.cluster.connected()) if job.cluster else None
            total = cases.count()  # a damaged file is also found out here, before any work is done
            inputs = [*cases.paths, *job.method.paths]
            output = open_writer(job.out, rows=total, inputs=inputs) if job.out else None
            # The journal is given up only after the output is whole.
            journal = stack.enter_context(open_journal(job.out))
            recorder = recorder if job.run else None
            if recorder and job.run:
                stack.enter_context(recorder.writing_to(job.run, [*inputs, *filter(None, [plain_file(job.out)])]))
            writer = stack.enter_context(output) if output else None
            evaluator: Evaluator[Case, Result]
            if client:
                evaluator = stack.enter_context(RemoteEvaluator(client, self.evaluator, job.method))
            else:
                evaluator = self.evaluator(job.method, journal)  # type: ignore[call-arg]

            def emit(case: Case | BadCase, result: Result) -> None:
                count(result)
                if writer:
                    writer.write((self.as_cells if writer.flat else self.as_record)(case, result))
                if recorder:
                    recorder.add(case, result)
                if show:
                    show(case, result)

            evaluator.run(judge_all(evaluator, cases, emit, journal=journal, total=None if show else total))
            if recorder:
                recorder.finish(Path(cases.name).name, evaluator.signature)
        return evaluator


def run_folder(kind: str, file: str | None, out: str | None, run: str | None, no_run: bool) -> Path | None:
    """`--run`, or else beside `--out`, or else a new folder. One response, or results for a pipe, get none unasked."""
    if run is not None:
        if no_run or not run:
            raise InputError("Give --run a folder or give --no-run, not both." if run else "--run needs a folder.")
        return user_path(run)
    if no_run or file is None:
        return None
    if out is not None:
        with writing(Path(out)):
            return folder_beside(path) if (path := plain_file(out)) else None
    if not os.access(".", os.W_OK):
        progress.note("No report is written, as this folder is read-only. Name another with --run.")
        return None
    return default_folder([f"{kind}:{kind}-{Path(file).stem}"])
