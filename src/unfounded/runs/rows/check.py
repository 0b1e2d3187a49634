"""`check` over a whole file."""

from collections.abc import Callable

from unfounded.records import CheckResult
from unfounded.report.rows.output import check_cells, check_record, check_result
from unfounded.report.rows.tallies import CHECK_MEASURES, CheckTally
from unfounded.runs.rows.file_command import FileCommand, FileJob
from unfounded.runs.rows.options import Detection
from unfounded.runs.rows.run_folder import Figures, Recorder
from unfounded.runs.run import Run
from unfounded.tables.layouts import BadCase, CheckCase, checking


def check_rows(
    job: FileJob, show: Callable[[CheckCase | BadCase, CheckResult], None] | None = None
) -> tuple[CheckTally, Run | None]:
    tally = CheckTally(against_corpus=job.method.corpus is not None)
    command = FileCommand(Detection, checking(with_source=not tally.against_corpus), check_record, check_cells)
    recorder = Recorder[CheckCase, CheckResult](
        "check", check_result, lambda: Figures("Check", tally.metrics(), CHECK_MEASURES)
    )
    detection = command.run(job, tally.add, show, recorder)
    tally.threshold, tally.usage = detection.signature["threshold"], detection.usage
    return tally, recorder.run
