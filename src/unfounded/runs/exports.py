"""Writing what is made of finished runs: the report again, a gate's result, a comparison."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from unfounded import progress
from unfounded.errors import InputError
from unfounded.options import GateOptions
from unfounded.paths import user_path
from unfounded.report.comparison import comparison_markdown, disagreement_rows
from unfounded.report.junit import junit_xml
from unfounded.report.page import Selection, render_page
from unfounded.report.page.leaderboard import render_leaderboard
from unfounded.results.compare import compare
from unfounded.results.comparison import Comparison
from unfounded.results.gate import Gate
from unfounded.results.records import Check, GateResult
from unfounded.results.run import (
    GATE,
    ITEMS,
    MANIFEST,
    REPORT,
    RESULTS,
    SUMMARY,
    Run,
    folder_named,
    open_runs,
    subject_folders,
)
from unfounded.runs.ownership import claim, is_comparison, is_junit, lists_disagreements, remove_earlier
from unfounded.storage import json_document, write_files
from unfounded.tables.files import STANDARD_STREAM
from unfounded.tables.writers import open_writer


def files_of(runs: Sequence[Run]) -> list[Path]:
    """The inputs of whatever is made of these runs."""
    return [run.folder / name for run in runs for name in (SUMMARY, RESULTS, ITEMS, MANIFEST)]


def rewrite_report(run: Run) -> None:
    """Make report.html again from the stored figures. It calls no model."""
    write_files({run.folder / REPORT: render_page(run.summary, Selection(run.iter_results()))}, files_of([run]))


def open_gate(options: GateOptions, *, force: bool) -> Gate:
    """Call it before anything that may fail, so that an earlier JUnit file is gone by then."""
    if options.junit is not None:
        if not options.junit.lower().endswith(".xml"):
            raise InputError(f"--junit needs a name that ends in .xml, not {options.junit!r}.")
        remove_earlier(claim(options.junit, is_junit, force=force), is_junit)
    return Gate(options)


def forget_last_gate(run: str) -> None:
    """A gate that ends in an error must not leave an earlier one's pass in the Markdown report."""
    with suppress(OSError):  # a read-only run can be gated, and a missing one is reported when it is opened
        root = folder_named(user_path(run))
        for folder in (root, *subject_folders(root)):
            (folder / GATE).unlink(missing_ok=True)


def apply_gate(gate: Gate, runs: Sequence[Run], inputs: Sequence[Path]) -> list[Check]:
    """Keep each run's checks in its folder, for the Markdown report, and write them all as JUnit."""
    kept = [run.folder / GATE if os.access(run.folder, os.W_OK) else None for run in runs]
    by_run = gate.test(runs)
    results = [GateResult(checks=own).model_dump(mode="json") for own in by_run]
    files = {path: json_document(result) for path, result in zip(kept, results, strict=True) if path}
    checks = [check for own in by_run for check in own]
    if gate.options.junit:
        files[user_path(gate.options.junit)] = [junit_xml(checks)]
    write_files(files, [*inputs, *files_of(gate.baselines)])  # dropped rows are quoted from the baseline
    return checks


def compare_into_files(
    names: Sequence[str], metrics: Sequence[str], out: str | None, differing: str | None, *, force: bool
) -> Comparison:
    for name, is_ours in ((out, is_comparison), (differing, lists_disagreements)):
        if name not in (None, STANDARD_STREAM):
            remove_earlier(user_path(name or ""), is_ours)
    runs = [run for name in names for run in open_runs(name)]
    outputs = [Path(str(run.folder).removesuffix(".run")) for run in runs]  # what check wrote
    inputs = [*files_of(runs), *filter(Path.is_file, outputs)]
    path = None if out is None or out == STANDARD_STREAM else claim(out, None, inputs, force=force)
    if path and path.suffix.lower() not in (".json", ".md", ".html"):
        raise InputError(f"compare writes a page, JSON or Markdown. End --out in .html, .json or .md, not {path.name}.")
    if differing is not None and differing != STANDARD_STREAM:
        claim(differing, None, inputs, force=force)
    comparison = compare(*runs, metrics=metrics)
    record = comparison.model_dump(mode="json")
    if path and path.suffix.lower() == ".html":
        summaries = {name: run.summary for name, run in zip(comparison.runs, runs, strict=True)}
        write_files({path: render_leaderboard(comparison, summaries)}, inputs)
    elif path:
        is_json = path.suffix.lower() == ".json"
        write_files({path: json_document(record) if is_json else [comparison_markdown(comparison)]}, inputs)
    elif out is not None:
        print(json.dumps(record, indent=2))
    if differing is not None:
        rows = list(disagreement_rows(comparison))
        with open_writer(differing, rows=len(rows), inputs=inputs) as writer:
            for row in rows:
                writer.write(row)
        if not rows:
            progress.note(f"The runs differ on no item, so {differing} was not written.")
    return comparison
