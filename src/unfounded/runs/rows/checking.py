"""`check` over a whole file."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from unfounded.records import CheckResult
from unfounded.report.check_rows import check_cells
from unfounded.report.check_summary import CheckTally
from unfounded.runs.rows.journal import open_journal
from unfounded.runs.rows.judging import judge_all
from unfounded.runs.rows.method import Detection, Method
from unfounded.tables.layouts import BadCase, CheckCase, Reading, Rows, checking, open_input
from unfounded.tables.writers import open_writer


def check_rows(
    rows: Rows,
    method: Method,
    reading: Reading,
    *,
    out: str | Path | None = None,
    on_result: Callable[[CheckCase | BadCase, CheckResult], None] | None = None,
) -> CheckTally:
    """Check every row. Results go to `out` and to `on_result`, in order, and are not kept in memory."""
    with open_input(rows, checking(with_source=method.corpus is None), reading) as cases:
        total = sum(1 for _ in cases)  # a damaged file is also found out here, before any work is done
        output = open_writer(out, rows=total, inputs=[*cases.paths, *method.paths]) if out else nullcontext()
        # The journal is given up only after the output is whole.
        with open_journal(out) as journal, output as writer:
            detection = Detection(method, journal)
            tally = CheckTally(threshold=detection.detector.threshold, against_corpus=method.corpus is not None)

            def emit(case: CheckCase | BadCase, result: CheckResult) -> None:
                tally.add(result)
                if writer:
                    writer.write(check_cells(case, result) if writer.flat else result.model_dump(mode="json"))
                if on_result:
                    on_result(case, result)

            detection.run(judge_all(detection, cases, emit, journal=journal, total=None if on_result else total))
    tally.usage = detection.model.usage if detection.model else None
    return tally
