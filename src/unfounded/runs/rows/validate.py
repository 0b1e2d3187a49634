"""`validate`: a method against the user's own labels."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from unfounded.errors import InputError
from unfounded.languages import load_language
from unfounded.languages.per_language import choose_language
from unfounded.options import CheckOptions, Reading
from unfounded.paths import user_path
from unfounded.records import CheckResult, Failure, Row
from unfounded.results.agreement import Agreement, Observation, measure_agreement
from unfounded.results.records import Result
from unfounded.results.tally import Failures
from unfounded.runs.engine import judge_all
from unfounded.runs.ownership import claim, is_agreement
from unfounded.runs.rows.cheap_baselines import cheap_baselines
from unfounded.runs.rows.check import CheckTask
from unfounded.runs.rows.resume import plain_file, resuming
from unfounded.stats.agreement import span_overlap
from unfounded.storage import write_files
from unfounded.tables import BadRow, read_table
from unfounded.tables.files import STANDARD_STREAM
from unfounded.tables.layouts import BadCase, CheckCase, Input, checking, open_input


def validate_file(
    file: str, options: CheckOptions, reading: Reading, *, out: str | None, results: str | None, force: bool
) -> Agreement:
    """Measure the method of `options`, or the `results` that `check` wrote for these rows. `out` gets JSON."""
    chooses_method = options.method or options.has_chat_judge or options.fast or options.checkpoint or options.weights
    if results and (chooses_method or options.threshold is not None):
        raise InputError(
            "--results holds finished verdicts, so it takes no method, judge, checkpoint, weights or threshold."
        )
    task, observer = CheckTask(options), _Observer(options.lang)
    with open_input(file, checking(with_source=options.corpus is None, with_labels=True), reading) as cases:
        total = _count_labelled(cases)
        inputs = [*cases.paths, *task.inputs, *([user_path(results)] if results else [])]
        path = _json_path(out, inputs, force=force) if out and out != STANDARD_STREAM else None
        with resuming(plain_file(out)) as (store, calls):
            if results:
                for case, result in paired(cases, results):
                    observer.add(case, result)
            else:
                task.loaded(calls)
                if store:
                    store.file_under(task.signature)

                def observe(case: CheckCase | BadCase, result: Result) -> None:
                    observer.add(case, CheckResult.model_validate(task.record(case, result)))

                task.run(judge_all(task, observer.labelled(cases), observe, store=store, total=total))
            agreement = observer.agreement({"results": Path(results).name} if results else dict(task.signature))
            if path:
                write_files({path: [agreement.model_dump_json(indent=2), "\n"]}, inputs)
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
        labels, cheap = case.labels, cheap_baselines(case.row, language)
        replies = "\n".join(each.text for each in case.messages if each.role in ("assistant", "call"))
        whole = cheap_baselines(case.row.model_copy(update={"response": replies}), language) if replies else cheap
        said = [(span.start, span.end) for span in result.spans]
        return Observation(
            source=self._sources.setdefault(source_key(labels.group, case.row), len(self._sources)),
            truth=labels.hallucinated,
            human_score=labels.human_score,
            risk=risk,
            flagged=bool(result.hallucinated),
            overlap=whole.overlap if case.row.passages else None,
            length=whole.length,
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


def source_key(group: str | None, row: Row) -> bytes:
    """Rows that share a source go wrong together. With no source, a question binds them."""
    shared = group or " ".join(row.passages) or row.question or row.response
    words = re.findall(r"\w+", unicodedata.normalize("NFKC", shared))  # copies differ in spaces and quotation marks
    return hashlib.sha256(" ".join(words).encode()).digest()[:8]


def _json_path(out: str, inputs: list[Path], *, force: bool) -> Path:
    path = claim(out, is_agreement, inputs, force=force)
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".gz", ".parquet", ".html"):
        raise InputError(f"validate writes its figures as JSON. Name a file such as {path.with_suffix('.json')}.")
    return path


def _claims_lie_in(result: CheckResult, response: str) -> bool:
    return all(response[each.start : each.end] == each.text for each in result.claims)


def paired(cases: Input[CheckCase], results: str) -> Iterator[tuple[CheckCase | BadCase, CheckResult]]:
    """Each row with its line of the `results` file."""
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
        if str(result.id) != str(case.id) or (
            isinstance(case, CheckCase) and not _claims_lie_in(result, case.row.response)
        ):
            raise InputError(f"{results}, line {row.line}, is not the result for the row {case.id!r}. {rerun}")
        yield case, result
    if next(stored, None):
        raise InputError(f"{results} has more rows than {cases.name}. {rerun}")
