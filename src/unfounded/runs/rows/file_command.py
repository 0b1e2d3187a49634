"""From a user's file to a file of results and a run folder, in this process or on a cluster."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple

from unfounded.errors import InputError
from unfounded.runs.cluster import Cluster, RemoteEvaluator
from unfounded.runs.rows.evaluator import Case, Evaluator, OnResult, Result, RowEvaluator, judge_all
from unfounded.runs.rows.options import RowOptions
from unfounded.runs.rows.own_columns import OwnColumns
from unfounded.runs.rows.resume_journal import Journal, open_journal, plain_file
from unfounded.runs.rows.run_folder import RunFormat, open_recorder
from unfounded.runs.run import Run
from unfounded.tables.layouts import BadCase, Reading, Rows, Task, open_input
from unfounded.tables.writers import open_writer


class FileJob(NamedTuple):
    """Where the rows come from, where they are judged, and where the results and the run folder go, if anywhere."""

    rows: Rows
    reading: Reading
    cluster: Cluster
    out: str | None = None
    folder: Path | None = None


class FileSummary(NamedTuple):
    lines: list[str]
    is_complete: bool
    run: Run | None


@dataclass(frozen=True, kw_only=True)
class FileCommand(Generic[Case, Result]):
    """What sets `check`, `grade` and `rag` apart. One serves one job, since it counts the results.

    Attributes:
        task: What it needs of each row.
        as_record: A result for JSON.
        as_cells: A result for a spreadsheet.
        count: Takes each case with its result.
        summarise: The counts in words, once the evaluator is done.
        run_format: None for a command that keeps no run folder.
    """

    options: RowOptions
    evaluator_type: type[RowEvaluator[Case, Result]]
    task: Task[Case]
    as_record: Callable[[Case | BadCase, Result], Mapping[str, Any]]
    as_cells: Callable[[Case | BadCase, Result], Mapping[str, Any]]
    count: OnResult[Case, Result]
    summarise: Callable[[Evaluator[Case, Result]], list[str]]
    run_format: RunFormat[Case, Result] | None = None

    def run(self, job: FileJob, show: OnResult[Case, Result] | None = None) -> FileSummary:
        """Judge every row. Results are counted, written and shown in order, and are not kept in memory."""
        if job.out == "":
            raise InputError("--out is empty. Give it a file, or leave it out.")
        if self.options.has_chat_judge:
            job.cluster.require_no_limits(self.options.model_options())
        with ExitStack() as stack:
            cases = stack.enter_context(open_input(job.rows, self.task, job.reading))
            total = cases.count()  # a damaged file is also found out here, before any work is done
            inputs = [*cases.paths, *self.options.input_paths]
            output = open_writer(job.out, rows=total, inputs=inputs) if job.out else nullcontext()
            journal = stack.enter_context(open_journal(job.out))  # given up only after the output is whole
            recorder = None
            if job.folder and self.run_format:
                in_use = [*inputs, *filter(None, [plain_file(job.out)])]
                recorder = stack.enter_context(open_recorder(job.folder, self.run_format, in_use))
            writer = stack.enter_context(output)
            evaluator = stack.enter_context(self._evaluator(job.cluster, journal))
            own_columns = OwnColumns(cases) if writer and writer.flat else None
            is_complete = True

            def on_result(case: Case | BadCase, result: Result) -> None:
                nonlocal is_complete
                is_complete = is_complete and not result.error
                self.count(case, result)
                if writer and own_columns:
                    writer.write(own_columns.beside(self.as_cells(case, result)))
                elif writer:
                    writer.write(self.as_record(case, result))
                if recorder:
                    recorder.add(case, result)
                if show:
                    show(case, result)

            to_judge = own_columns.cases() if own_columns else cases
            evaluator.run(judge_all(evaluator, to_judge, on_result, journal=journal, total=total))
            run = recorder.finish(Path(cases.name).name, evaluator.signature) if recorder else None
        return FileSummary(self.summarise(evaluator), is_complete, run)

    @contextmanager
    def _evaluator(self, cluster: Cluster, journal: Journal | None) -> Iterator[Evaluator[Case, Result]]:
        if cluster:
            with cluster.connected() as client, RemoteEvaluator(client, self.evaluator_type, self.options) as remote:
                yield remote
        else:
            yield self.evaluator_type(self.options, self.options.chat_judge(journal.calls if journal else None))
