"""From a user's file to a file of results, in this process or on a cluster."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic

from unfounded.runs.cluster import Cluster, RemoteExaminer
from unfounded.runs.rows.journal import open_journal
from unfounded.runs.rows.judging import Case, Examiner, Result, judge_all
from unfounded.runs.rows.method import Method
from unfounded.tables.layouts import BadCase, Reading, Rows, Task, open_input
from unfounded.tables.writers import open_writer


@dataclass(frozen=True)
class FileJob:
    """What the user asked for. With no `out`, the results go only to the caller."""

    rows: Rows
    method: Method
    reading: Reading
    cluster: Cluster
    out: str | Path | None = None


@dataclass(frozen=True)
class FileCommand(Generic[Case, Result]):
    """What sets one command apart. `examiner` is made from a `Method` and, in one process, a `Journal`."""

    examiner: type[Examiner[Case, Result]]
    task: Task[Case]
    as_record: Callable[[Case | BadCase, Result], Mapping[str, Any]]
    as_cells: Callable[[Case | BadCase, Result], Mapping[str, Any]]

    def run(
        self, job: FileJob, count: Callable[[Result], None], show: Callable[[Case | BadCase, Result], None] | None
    ) -> Examiner[Case, Result]:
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
            writer = stack.enter_context(output) if output else None
            examiner: Examiner[Case, Result]
            if client:
                examiner = stack.enter_context(RemoteExaminer(client, self.examiner, job.method))
            else:
                examiner = self.examiner(job.method, journal)  # type: ignore[call-arg]

            def emit(case: Case | BadCase, result: Result) -> None:
                count(result)
                if writer:
                    writer.write((self.as_cells if writer.flat else self.as_record)(case, result))
                if show:
                    show(case, result)

            examiner.run(judge_all(examiner, cases, emit, journal=journal, total=None if show else total))
        return examiner
