"""`tune`: the local detector, adapted to the user's own labels."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from unfounded import loop, progress
from unfounded.errors import InputError, UnfoundedError
from unfounded.judging import DetectorOptions
from unfounded.judging.conversation.check import check_conversation
from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps.normalise import check_normalised
from unfounded.judging.steps.statement import Statement
from unfounded.judging.verifier.local import NliDetector
from unfounded.judging.verifier.tuning import Tuning, inputs, log_odds, read_tuning
from unfounded.judging.verifier.tuning_fit import Example, Fit, fit
from unfounded.judging.verifier.verify import Finding
from unfounded.languages import load_language
from unfounded.languages.per_language import choose_language
from unfounded.options import Reading, TuneOptions
from unfounded.paths import user_path
from unfounded.records import CheckResult, Claim, Failure, Row
from unfounded.results.audit import CONVERSATION_TASK
from unfounded.results.tally import Failures
from unfounded.runs.engine import unexpected
from unfounded.runs.in_order import in_order
from unfounded.runs.ownership import claim
from unfounded.runs.rows.validate import paired, source_key
from unfounded.stats.agreement import FOLDS
from unfounded.storage import write_files
from unfounded.tables.cells import as_text
from unfounded.tables.files import STANDARD_STREAM
from unfounded.tables.layouts import BadCase, CheckCase, checking, open_input
from unfounded.tables.layouts.labels import Labels
from unfounded.terminal import counted

_FEWEST_OF_EACH_LABEL = 10
_MOST_ROWS = 5_000
_TRANSCRIPT = "The sheet has only the transcript of a conversation. Put its label in the file that you checked."


class Tuned(NamedTuple):
    """`rows` counts the `hallucinated`, the `faithful`, the `unlabelled` and those `in another language`."""

    fit: Fit
    rows: Counter[str]
    sources: int
    failures: Failures


class Reader(NliDetector):
    """The default detector, which also tells what it saw in each sentence."""

    def __init__(self, options: DetectorOptions) -> None:
        super().__init__(options)
        if self._verifier.tagger is None:
            raise InputError(f"No weights are shipped for {self.signature['checkpoint']}, so there are none to tune.")
        self.power: float = self._verifier.tagger.about["calibration"][2]

    async def example(self, case: CheckCase, source: int) -> Example | Failure:
        replies: list[CheckResult] = []

        async def check(row: Row) -> CheckResult:
            replies.append(result := await check_normalised(self, row))
            return result

        whole: CheckResult | Failure = CheckResult.unanswered(None, "refused")
        if case.messages:
            whole = await check_conversation(case.messages, self._language.code, check)
        elif not case.refused:
            whole = await check(case.row)
        if isinstance(whole, Failure):
            return whole
        example = Example(source, bool(case.labels.hallucinated), whole.risk or 0.0)
        seen = [(at, *pair) for at, each in enumerate(replies) for pair in _findings(each)]
        is_computed = any(own.reason for _, _, own in seen) or any(turn.tool and turn.spans for turn in whole.turns)
        rows = [inputs(each.doubt, each.features) * each.claims for _, each, _ in seen if each.features is not None]
        if is_computed or len(rows) < len(seen):
            return example
        spans = case.labels.spans if len(replies) == 1 and bool(case.labels.spans) == example.truth else None
        return example._replace(
            log_odds=[log_odds(finding.doubt) for _, finding, _ in seen],
            inputs=rows,
            replies=[at for at, _, _ in seen],
            marked=[any(a < own.end and own.start < b for a, b in spans) for *_, own in seen]
            if spans is not None
            else (),
        )

    def _result(
        self, row: Row, statements: list[Statement], findings: list[Finding], source: SourceIndex
    ) -> CheckResult:
        result = super()._result(row, statements, findings, source)
        return result.model_copy(update={"details": result.details | {"findings": findings if result.claims else []}})


def _findings(result: CheckResult) -> Iterator[tuple[Finding, Claim]]:
    return zip(result.details.get("findings", []), result.claims, strict=True)


def tune_file(file: str, options: TuneOptions, reading: Reading) -> Tuned:
    if not options.out or options.out == STANDARD_STREAM:
        raise InputError("Name the file to write, as in --out weights.json.")
    counts: Counter[str] = Counter()
    failures = Failures()
    with open_input(file, checking(with_labels=options.results is None), reading) as rows:
        read = [*rows.paths, *([user_path(options.results)] if options.results else [])]
        path = claim(options.out, lambda each: bool(read_tuning(each)), read, force=options.force)
        if options.results:
            given = (_judged(*pair) for pair in paired(rows, options.results))
        else:
            given = (_as_asked(*pair) for pair in rows.with_cells())
        cases = _labelled(given, counts, failures)
    codes = [choose_language(options.lang, each.row.response, each.row.passages, each.row.question) for each in cases]
    code = max(dict.fromkeys(codes), key=codes.count, default="")
    cases = [case for case, own in zip(cases, codes, strict=True) if own == code]
    counts["in another language"] = len(codes) - len(cases)
    keys = [source_key(each.labels.group, each.row) for each in cases]
    sources = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    _require_enough([bool(each.labels.hallucinated) for each in cases], len(sources), rows.name, failures)

    reader = Reader(DetectorOptions(load_language(code), fast=options.fast))
    examples = loop.run(read_examples(reader, list(zip(cases, map(sources.__getitem__, keys), strict=True)), failures))
    open_rows = [each for each in examples if any(own[0] for own in each.inputs)]
    what = f"{rows.name}, without the rows that have no source or no claim, or that a rule decides,"
    _require_enough([each.truth for each in open_rows], len({each.source for each in open_rows}), what, failures)
    with progress.task("Fitting"):
        found = fit(examples, reader.power, reader.threshold)
    tuning = Tuning(
        kind="unfounded weights",
        language=code,
        checkpoint=reader.signature["checkpoint"],
        shipped=reader.signature["weights"],
        threshold=found.threshold,
        weights=found.weights,
    )
    write_files({path: [tuning.model_dump_json(), "\n"]}, read)
    counts.update("hallucinated" if each.truth else "faithful" for each in examples)
    return Tuned(found, counts, len({each.source for each in examples}), failures)


async def read_examples(reader: Reader, cases: list[tuple[CheckCase, int]], failures: Failures) -> list[Example]:
    """Each case comes with the number of its source."""
    examples: list[Example] = []

    async def work(pair: tuple[CheckCase, int]) -> Example | Failure:
        try:
            return await reader.example(*pair)
        except UnfoundedError:
            raise
        except Exception as error:
            return unexpected(error)

    def keep(_: object, found: Example | Failure) -> None:
        failures.add(found) if isinstance(found, Failure) else examples.append(found)
        advance(1)

    with progress.task("Reading", len(cases)) as advance:
        await in_order(cases, work, keep, lambda: reader.concurrency)
    return examples


def _judged(case: CheckCase | BadCase, result: CheckResult) -> CheckCase | Failure:
    if isinstance(case, BadCase):
        return case.failure
    return case._replace(labels=Labels(result.hallucinated, [(span.start, span.end) for span in result.spans]))


def _as_asked(case: CheckCase | BadCase, cells: Mapping[str, Any]) -> CheckCase | Failure:
    """The label in an audit's sheet may be for one claim of the response."""
    if isinstance(case, BadCase):
        return case.failure
    if cells.get("task") == CONVERSATION_TASK and case.labels.hallucinated is not None:
        return Failure(kind="input", message=_TRANSCRIPT)
    if {"key", "task", "claim"} <= cells.keys():
        return case._replace(row=case.row.model_copy(update={"response": as_text(cells["claim"])}))
    return case


def _labelled(cases: Iterable[CheckCase | Failure], counts: Counter[str], failures: Failures) -> list[CheckCase]:
    kept: list[CheckCase] = []
    for case in cases:
        if isinstance(case, Failure):
            failures.add(case)
        elif case.labels.hallucinated is None:
            counts["unlabelled"] += 1
        elif len(kept) == _MOST_ROWS:
            raise InputError(f"tune takes at most {_MOST_ROWS:,} labelled rows. Give it a random sample.")
        else:
            kept.append(case)
    return kept


def _require_enough(truth: list[bool], sources: int, name: str, failures: Failures) -> None:
    if min(sum(truth), len(truth) - sum(truth)) < _FEWEST_OF_EACH_LABEL or sources < FOLDS:
        has = f"{name} has {sum(truth):,} hallucinated and {len(truth) - sum(truth):,} faithful rows"
        needs = f"tune needs {_FEWEST_OF_EACH_LABEL} of each, over {FOLDS} sources. Label more; 200 is a good start."
        raise InputError(" ".join([f"{has}, over {counted(sources, 'source')}.", needs, *failures.lines()[:2]]))
