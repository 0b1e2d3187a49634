"""`validate`: a method against the user's own labels."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from unfounded.errors import InputError, writing
from unfounded.languages import load_language
from unfounded.languages.per_language import choose_language
from unfounded.records import CheckResult, Failure, Row
from unfounded.report.rows.agreement import Agreement, Observation, measure_agreement
from unfounded.report.rows.tallies import Failures
from unfounded.runs.rows.cheap_baselines import baselines
from unfounded.runs.rows.evaluator import judge_all
from unfounded.runs.rows.options import Detection, Method
from unfounded.runs.rows.resume_journal import open_journal
from unfounded.stats.agreement import span_overlap
from unfounded.tables import BadRow, read_table
from unfounded.tables.files import STANDARD_STREAM
from unfounded.tables.layouts import BadCase, CheckCase, Input, Reading, Rows, checking, open_input
from unfounded.tables.writers import output_path


def validate_rows(
    rows: Rows, method: Method, reading: Reading, *, out: str | Path | None = None, results: str | Path | None = None
) -> Agreement:
    """Measure `method`, or the `results` that `check` wrote for these rows. `out` gets the figures as JSON."""
    task = checking(with_source=method.corpus is None, with_labels=True)
    with open_input(rows, task, reading) as cases:
        total = _count_labelled(cases)
        inputs = [*cases.paths, *method.paths, *([Path(results)] if results else [])]
        path = None if out in (None, STANDARD_STREAM) else _json_path(out or "", inputs)
        observer = _Observer(method.lang)
        with open_journal(path) as journal:
            if results:
                for case, result in _paired(cases, results):
                    observer.add(case, result)
                agreement = observer.agreement({"results": Path(results).name})
            else:
                detection = Detection(method, journal)
                detection.run(
                    judge_all(detection, observer.labelled(cases), observer.add, journal=journal, total=total)
                )
                agreement = observer.agreement(dict(detection.signature))
            if path:
                with writing(path):
                    path.write_text(agreement.model_dump_json(indent=2) + "\n", encoding="utf-8")
    return agreement


class _Observer:
    """Keeps a few numbers for each row, and none of its text."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._observations: list[Observation] = []
        self._counts: Counter[str] = Counter()
        self._failures = Failures()
        self._sources: dict[bytes, int] = {}

    def labelled(self, cases: Iterable[CheckCase | BadCase]) -> Iterator[CheckCase | BadCase]:
        for case in cases:
            if _is_unlabelled(case):
                self._counts["unlabelled"] += 1
            else:
                yield case

    def add(self, case: CheckCase | BadCase, result: CheckResult) -> None:
        if _is_unlabelled(case):
            self._counts["unlabelled"] += 1
        elif isinstance(case, BadCase):
            self._failures.add(case.failure)
        elif result.risk is None or result.hallucinated is None:
            self._failures.add(result.error or Failure(kind="unreadable", message="The method gave no risk."))
        else:
            self._counts[result.status] += 1
            self._observations.append(self._observe(case, result.risk, result))

    def agreement(self, signature: dict[str, Any]) -> Agreement:
        return measure_agreement(self._observations, self._counts, self._failures, signature)

    def _observe(self, case: CheckCase, risk: float, result: CheckResult) -> Observation:
        language = load_language(choose_language(self._lang, case.row.response, case.row.passages, case.row.question))
        labels, cheap = case.labels, baselines(case.row, language)
        said = [(span.start, span.end) for span in result.spans]
        return Observation(
            source=self._sources.setdefault(_fingerprint(labels.group, case.row), len(self._sources)),
            truth=labels.hallucinated,
            human_score=labels.human_score,
            risk=risk,
            flagged=bool(result.hallucinated),
            overlap=cheap.overlap if case.row.passages else None,
            length=cheap.length,
            spans=None if labels.spans is None else span_overlap(labels.spans, said),
            overlap_spans=None if labels.spans is None else span_overlap(labels.spans, cheap.unseen),
            has_gold_spans=bool(labels.spans),
        )


def _is_unlabelled(case: CheckCase | BadCase) -> bool:
    return isinstance(case, CheckCase) and case.labels.hallucinated is None and case.labels.human_score is None


def _count_labelled(cases: Input[CheckCase]) -> int:
    good, bad, first_fault = 0, 0, ""
    for case in cases:
        if isinstance(case, BadCase):
            bad += 1
            first_fault = first_fault or case.failure.message
        else:
            good += not _is_unlabelled(case)
    if not good:
        raise InputError(f"{cases.name} has no row with a usable label. {first_fault or 'Fill in some labels.'}")
    return good + bad


def _fingerprint(group: str | None, row: Row) -> bytes:
    """Rows that share a source go wrong together. With no source, a question binds them."""
    shared = group or " ".join(row.passages) or row.question or row.response
    words = re.findall(r"\w+", unicodedata.normalize("NFKC", shared))  # copies differ in spaces and quotation marks
    return hashlib.sha256(" ".join(words).encode()).digest()[:8]


def _json_path(out: str | Path, inputs: list[Path]) -> Path:
    path = output_path(out, inputs)
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".gz", ".parquet", ".html"):
        raise InputError(f"validate writes its figures as JSON. Name a file such as {path.with_suffix('.json')}.")
    return path


def _quotes(result: CheckResult, response: str) -> bool:
    return all(response[claim.start : claim.end] == claim.text for claim in result.claims)


def _paired(cases: Input[CheckCase], results: str | Path) -> Iterator[tuple[CheckCase | BadCase, CheckResult]]:
    rerun = f"Give the JSON Lines that `unfounded check` wrote for {cases.name}."
    stored = read_table(results, expect=CheckResult.model_fields)
    for case in cases:
        row = next(stored, None)
        if row is None:
            raise InputError(f"{results} has fewer rows than {cases.name}. {rerun}")
        try:
            result = CheckResult.model_validate({} if isinstance(row, BadRow) else row.values)
        except ValidationError:
            raise InputError(f"{results}, line {row.line}, is not a result. {rerun}") from None
        if str(result.id) != str(case.id) or (isinstance(case, CheckCase) and not _quotes(result, case.row.response)):
            raise InputError(f"{results}, line {row.line}, is not the result for the row {case.id!r}. {rerun}")
        yield case, result
    if next(stored, None):
        raise InputError(f"{results} has more rows than {cases.name}. {rerun}")
