"""An audit's sheet: written for the user, and read back with the labels."""

from collections.abc import Sequence

from unfounded.errors import InputError
from unfounded.paths import user_path
from unfounded.report.audit import labelling_page
from unfounded.results.audit import LABEL, Question, apply_labels
from unfounded.results.records import BenchmarkSummary
from unfounded.results.run import SUMMARY, Run
from unfounded.runs.exports import files_of, rewrite_report
from unfounded.runs.ownership import claim
from unfounded.storage import json_document, write_files
from unfounded.tables import BadRow, TableRow, column_key, read_table
from unfounded.tables.cells import as_keyword
from unfounded.tables.files import STANDARD_STREAM
from unfounded.tables.layouts.labels import labels_of
from unfounded.tables.writers import open_writer


def write_sheet(questions: Sequence[Question], out: str, run: Run, *, force: bool) -> None:
    inputs = files_of([run])
    if out != STANDARD_STREAM:
        claim(out, None, inputs, force=force, fault="exists, and may hold labels. Read them with --labels")
    if user_path(out).suffix.lower() in (".html", ".htm"):
        write_files({user_path(out): labelling_page(questions, run)}, inputs)
        return
    with open_writer(out, rows=len(questions), inputs=inputs) as writer:
        for question in questions:
            writer.write(question.cells())


def store_audit(run: Run, source: str) -> BenchmarkSummary:
    """Put what the labels in `source` show into the run's summary and its report."""
    run, audited = apply_labels(run, _read_labels(source), source)
    write_files({run.folder / SUMMARY: json_document(run.summary.model_dump(mode="json"))}, files_of([run]))
    rewrite_report(run)
    return audited


def _read_labels(source: str) -> dict[str, bool]:
    """By key. A row with no label is left out."""
    labels: dict[str, bool] = {}
    for row in read_table(source, expect=("key", LABEL)):
        try:
            if isinstance(row, BadRow):
                raise ValueError(row.message)
            if (labelled := _labelled(row)) and labels.setdefault(*labelled) != labelled[1]:
                raise ValueError("An earlier row gives this key the opposite label. Keep one of them.")
        except ValueError as error:
            raise InputError(f"{source}, line {row.line}: {error}") from None
    return labels


def _labelled(row: TableRow) -> tuple[str, bool] | None:
    if "key" not in map(column_key, row.values):
        raise ValueError(f"There is no column 'key'. Give the sheet that audit wrote, with {LABEL!r} filled in.")
    value, key = row.get(LABEL), as_keyword(row.get("key"))
    if value is None or (":" not in key and not row.get("task")):  # a note or a total beneath the table has neither
        return None
    if ":" not in key:
        raise ValueError("The row has a label and no key. Put its key back.")
    label = labels_of({LABEL: value}, "").hallucinated
    return None if label is None else (key, label)
