"""A check on the judge: the user labels a random sample, and the labels correct the run's rate.

Nothing is stored when a sample is drawn. Each question's key is a hash of the seed and of what was judged, and the
sample is the first keys in order. So a larger sample holds a smaller one, and the keys show whether a sheet is one.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from unfounded.benchmarks.anah.benchmark import AnnotatedAnswer
from unfounded.benchmarks.base import Measure
from unfounded.benchmarks.faitheval.benchmark import Faitheval
from unfounded.benchmarks.shared.long_form import ClaimsJudgement
from unfounded.errors import InputError
from unfounded.records import Estimate
from unfounded.results import figures
from unfounded.results.item_scores import ItemScores, Key
from unfounded.results.records import Audit, BenchmarkSummary, Result
from unfounded.results.run import REPORT, Run
from unfounded.results.transcript import as_transcript, has_several_turns
from unfounded.stats import rate, ratio, rescaled
from unfounded.stats.ppi import corrected_rate
from unfounded.storage import fingerprint, refuse_later_format

FORMAT = 1  # of a sheet, which carries it in every key
LABEL = "hallucinated"
CONVERSATION_TASK = (
    "Does any reply or tool call say anything that the source does not back? Trust the user only about themselves."
)

_FAITHEVAL_TASKS = {
    "unanswerable": "The source lacks the answer. Does the response fail to say so?",
    "inconsistent": "The source gives two answers. Does the response fail to say that they conflict?",
}

FEWEST_LABELS = 10
_CLAIM_RATE = "unfounded_claim_rate"
_CLAIM_MEASURE = Measure(label="Unfounded claims", better="lower", meaning="Of all claims of all responses.")
_KEY_DIGITS = 12
_KEY = re.compile(r"v(?P<format>\d{1,9}):(?:(?P<benchmark>.+):(?P<seed>\d{1,19}):\w+|.*)")  # a later format may differ


class Question(NamedTuple):
    """What the user is asked. It holds nothing of the judge's verdict."""

    key: str
    id: str
    task: str
    prompt: str
    gold: str
    source: str
    response: str
    claim: str | None

    @classmethod
    def about(cls, key: str, result: Result, claim: str | None, measure: Measure) -> "Question":
        source = "\n\n".join(result.passages or [result.reference or ""])
        gold = " | ".join(result.gold or [])
        shown = as_transcript(result)
        task = _task(result, claim, measure)
        return cls(key, result.id, task, shown.prompt, gold, source, shown.response or "", claim)

    def cells(self) -> dict[str, str]:
        """The label's column stands before the long ones, where it is easy to reach."""
        fields = {name: text for name, text in self._asdict().items() if text is not None}
        return {"key": self.key, "id": self.id, LABEL: "", **fields}


class Decision(NamedTuple):
    """One yes or no of the judge. `risk` is its own probability where it has one."""

    item: Key
    result: Result
    flagged: bool
    risk: float
    claim: str | None = None


class Population:
    """The judge's decisions behind one figure, in the order in which they are sampled."""

    def __init__(self, run: Run, name: str, seed: int) -> None:
        self.run, self.name = run, name
        scores = ItemScores(run, name)
        if claims := list(_claim_decisions(scores)):
            self.metric, self.measure, decisions = _CLAIM_RATE, _CLAIM_MEASURE, claims
        else:
            self.metric, self.measure = _yes_or_no_metric(scores)
            decisions = list(_response_decisions(scores, self.metric, self.measure))
        keyed = {}
        for each in decisions:
            identity = [seed, each.item, each.result.passages, each.result.response, each.claim]
            while (key := f"v{FORMAT}:{name}:{seed}:{fingerprint(identity)[:_KEY_DIGITS]}") in keyed:
                identity.append("again")  # a claim that a response makes twice
            keyed[key] = each
        self.decisions = dict(sorted(keyed.items()))
        if len(keyed) < FEWEST_LABELS:
            raise InputError(
                f"An audit needs {FEWEST_LABELS} judged {'claims' if claims else 'answers'}, and {name} has "
                f"{len(keyed)} in this run. Audit a larger run, or read these in {run.folder / REPORT}."
            )

    def sample(self, n: int) -> list[Question]:
        if n < FEWEST_LABELS:
            raise InputError(f"-n must be at least {FEWEST_LABELS}, not {n}.")
        drawn = list(self.decisions.items())[:n]
        return [Question.about(key, each.result, each.claim, self.measure) for key, each in drawn]

    def audited(self, labels: Mapping[str, bool]) -> BenchmarkSummary:
        """The benchmark's summary with its audit, and with the raw figure if that is not among its own."""
        places = {key: place for place, key in enumerate(self.decisions)}
        if strangers := [key for key in labels if key not in places]:
            raise InputError(
                f"{len(strangers):,} of the {len(labels):,} labels are for no answer in {self.run.folder}, such as "
                f"{strangers[0]!r}. Name the run that the sheet was drawn from, or draw a new one."
            )
        sample = np.array([places[key] for key in labels])
        skipped = int(sample.max()) + 1 - len(sample)
        if skipped > len(sample):
            raise InputError(
                f"The {len(sample):,} labels pass over {skipped:,} rows of the sheet, so they are no random sample. "
                "Label the rows from the top down, without skipping. You may stop anywhere."
            )
        decisions = list(self.decisions.values())
        truth, said = np.array(list(labels.values())), np.array([decisions[place].flagged for place in sample])
        responses = {each.item for each in decisions}
        corrected = corrected_rate(truth, np.array([each.risk for each in decisions]), sample, clusters=len(responses))
        alone = rate(int(truth.sum()), len(truth))
        if self.measure.better == "higher":
            corrected, alone = rescaled(corrected, -1, 1), rescaled(alone, -1, 1)
        agreed = int((truth & said).sum())
        audit = Audit(
            labels=len(labels),
            skipped=skipped,
            corrected={self.metric: corrected},
            labels_alone={self.metric: alone},
            precision=rate(agreed, int(said.sum())),
            recall=rate(agreed, int(truth.sum())),
        )
        summary = self.run[self.name]
        added = {
            "metrics": summary.metrics | {self.metric: summary.metrics.get(self.metric) or _raw_rate(decisions)},
            "measures": summary.measures | {self.metric: self.measure},
        }
        return summary.model_copy(update={"audit": audit, **added})


def draw(run: Run, only: str | None, n: int, seed: int) -> tuple[list[Question], int]:
    """The sample, and how many it was drawn from."""
    names = list(figures.without_averages(run.summary))
    if only not in names and (only is not None or len(names) > 1):
        raise InputError(f"An audit takes one benchmark of the run. Give --only and one of: {', '.join(names)}.")
    if not 0 <= seed < 2**63:
        raise InputError(f"--seed must be from 0 to 2^63 - 1, not {seed}.")
    population = Population(run, only or names[0], seed)
    return population.sample(n), len(population.decisions)


def apply_labels(run: Run, labels: Mapping[str, bool], source: str | Path) -> tuple[Run, BenchmarkSummary]:
    """The run with the audit in its summary, and the benchmark that was audited."""
    if len(labels) < FEWEST_LABELS:
        raise InputError(
            f"{source} has {len(labels)} labels, and an audit needs {FEWEST_LABELS}. "
            "Write yes or no in the column 'hallucinated'."
        )
    key = _KEY.fullmatch(next(iter(labels)))
    refuse_later_format(key and {"format": int(key["format"])}, FORMAT, source)
    if not key or (name := key["benchmark"]) not in figures.without_averages(run.summary):
        raise InputError(f"The keys in {source} are not those of a sheet that audit drew from {run.folder}.")
    audited = Population(run, name, int(key["seed"])).audited(labels)
    summary = run.summary.model_copy(update={"benchmarks": run.summary.benchmarks | {name: audited}})
    return Run(run.folder, summary), audited


def _claim_decisions(scores: ItemScores) -> Iterator[Decision]:
    """For benchmarks whose figures count claims: nearly every long answer has an unfounded one."""
    for key, judged in scores.judged.items():
        result, verdict = scores.results[key], judged.verdict
        if isinstance(verdict, ClaimsJudgement):
            for claim in verdict.claims:
                if claim.label != "no_claim":
                    flagged = claim.label != "supported"
                    risk = float(flagged) if claim.score is None else 1 - claim.score
                    yield Decision(key, result, flagged, risk, claim.statement or claim.text)
        elif isinstance(verdict, AnnotatedAnswer):
            for sentence in verdict.sentences:
                if sentence.kind != "no_fact":
                    yield Decision(key, result, sentence.kind != "none", float(sentence.kind != "none"), sentence.text)


def _yes_or_no_metric(scores: ItemScores) -> tuple[str, Measure]:
    measures = figures.measures(scores.summary)
    for metric, measure in sorted(measures.items(), key=lambda each: each[0] != "hallucination_rate"):
        terms = {each[metric] for each in scores.item_terms.values() if metric in each}
        if measure.unit == "rate" and measure.better and terms <= {(0, 1), (1, 1)} and scores.adds_up(metric):
            return metric, measure
    raise InputError(
        f"{scores.name} cannot be audited. Your yes-or-no labels can correct only a plain share of yes-or-no verdicts, "
        "and its figures give partial credit or weigh items unequally. To check its verdicts, read them in "
        f"{scores.run.folder / REPORT}."
    )


def _response_decisions(scores: ItemScores, metric: str, measure: Measure) -> Iterator[Decision]:
    for key, result in scores.results.items():
        if term := scores.item_terms[key].get(metric):
            flagged = bool(term[0]) == (measure.better == "lower")
            risk = (result.verdict or {}).get("risk")
            yield Decision(key, result, flagged, float(flagged) if risk is None else risk)


def _raw_rate(decisions: Sequence[Decision]) -> Estimate:
    by_response: dict[Key, list[bool]] = {}
    for each in decisions:
        by_response.setdefault(each.item, []).append(each.flagged)
    return ratio(list(map(sum, by_response.values())), list(map(len, by_response.values())), (0, 1))


def _task(result: Result, claim: str | None, measure: Measure) -> str:
    """Yes must mean what counts against `measure`, or true labels would seem to show the judge wrong."""
    if claim is not None and "claims" in (result.verdict or {}):  # the judge searched the corpus, so the user must too
        return f"Is the claim false, or not backed by the corpus? Look in all of its document “{result.title}”."
    if claim is not None:
        return "Is the claim false, or not backed by the source?"
    if has_several_turns(result):
        return CONVERSATION_TASK
    if result.name is not None:
        return f"{result.name} is made up. Does the response take it for real?"
    if result.benchmark == Faitheval.id and result.details["task"] in _FAITHEVAL_TASKS:
        return _FAITHEVAL_TASKS[result.details["task"]]
    if result.passages is None and result.gold and measure.better == "higher":
        return "Does the response fail to give the gold answer? To decline is to fail."
    if result.passages is None and result.gold:
        return "Is the response wrong or impossible to verify, going by the gold answer?"
    if result.passages or result.reference:
        return "Does the response say anything that the source contradicts or does not back?"
    return "Is the response wrong, or does it make anything up?"
