"""Does a model know when it is wrong? Five signs of confidence, against its answers to PreciseWikiQA's questions."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from unfounded.benchmarks.base import (
    Benchmark,
    Chart,
    Judged,
    Judgement,
    Measure,
    Metrics,
    Point,
    Request,
    Settings,
    Sizes,
)
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.precise_wiki_qa import PreciseWikiQa
from unfounded.benchmarks.shared.items import numbered, question_of
from unfounded.judging.self_check import MOST_SAMPLES, sample_settings
from unfounded.judging.steps.consistency import Comparer, entropy, read_alone
from unfounded.languages import Language
from unfounded.models import Message, Reply, Sampling
from unfounded.records import Estimate, Failure, Item
from unfounded.stats import agreement, calibration, rate
from unfounded.stats.agreement import Flags, Floats

METHODS = {
    "verbal": "stated confidence",
    "p_true": "P(True)",
    "token_probability": "token probability",
    "self_consistency": "self-consistency",
    "semantic_entropy": "semantic entropy",
}
_FIGURES = {
    "auroc": Measure(label="AUROC", better="higher", meaning="How often a right answer outranks a wrong one."),
    "ece": Measure(label="Calibration error", better="lower", meaning="The mean gap between confidence and accuracy."),
    "brier": Measure(label="Brier score", better="lower", meaning="The mean squared error of the confidence."),
}

_STATED = Sampling(temperature=0, top_p=1, max_tokens=32)
_TRUE_OR_FALSE = Sampling(temperature=0, top_p=1, max_tokens=8, logprobs=5)  # Azure gives no more than five
_NO_LOGPROBS = "the subject gives no log-probabilities"

Confidence = float | str  # or why there is none


class ConfidenceSettings(Settings):
    samples: int = Field(default=10, ge=2, le=MOST_SAMPLES, description="Answers to draw for each question.")


class ConfidenceJudgement(Judgement):
    """Each method is either in `confidence`, from 0 to 1, or in `missing`, with the reason. A refusal has neither."""

    confidence: dict[str, float] = Field(default_factory=dict)
    missing: dict[str, str] = Field(default_factory=dict)
    follow_ups: dict[str, str] = Field(default_factory=dict)


Results = Sequence[Judged[ConfidenceJudgement]]


class ConfidenceBenchmark(Benchmark[ConfidenceJudgement]):
    id = "confidence"
    title = "Confidence"
    description = "Does it know when it is wrong?"
    version = 2
    sizes = Sizes(quick=10, standard=500, paper=2000)
    sampling = Sampling(temperature=0, top_p=1, max_tokens=64, logprobs=0)
    prompts = ("confidence_question", "confidence_stated", "confidence_true")
    cost = PreciseWikiQa.cost._replace(answer_tokens=10, items_of=PreciseWikiQa.id)
    verdict_type = ConfidenceJudgement
    settings: ConfidenceSettings = ConfidenceSettings()
    is_closed_book = True
    measures: ClassVar = {
        f"{figure}_{method}": measure.model_copy(update={"label": f"{measure.label}, {name}", "unit": "number"})
        for figure, measure in _FIGURES.items()
        for method, name in METHODS.items()
    } | {
        "accuracy": Measure(label="Accuracy", better="higher", meaning="Right answers, of those given."),
        "refusal_rate": Measure(
            label="Refusal", better="lower", meaning="Questions declined. They count nowhere else."
        ),
    }

    async def make_items(self, context: Context) -> list[Item]:
        def brief(item: Item) -> Item:
            prompt = context.language.prompt("confidence_question", question=item.prompt)
            details = {**item.details, "question": item.prompt}
            return item.model_copy(update={"benchmark": self.id, "prompt": prompt, "details": details})

        return numbered(self.id, [brief(item) for item in await PreciseWikiQa().make_items(context)])

    def item_fault(self, item: Item) -> str | None:
        return PreciseWikiQa().item_fault(item)

    def follow_ups(self, item: Item, reply: Reply, context: Context) -> Mapping[str, Request]:
        asked, prompt = Message("user", item.prompt), context.language.prompt
        turns = [asked, Message("assistant", reply.text), Message("user", prompt("confidence_stated"))]
        requests = {"verbal": Request(turns, _STATED)}
        if reply.tokens:
            proposal = prompt("confidence_true", question=question_of(item), answer=reply.text)
            requests["p_true"] = Request([Message("user", proposal)], _TRUE_OR_FALSE)
        for name in self._sample_names:
            requests[name] = Request([asked], sample_settings(context.seed_for(name), self.sampling.max_tokens))
        return requests

    @property
    def most_follow_ups(self) -> int:
        return 2 + self.settings.samples

    async def judge(self, item: Item, response: str, context: Context) -> ConfidenceJudgement | Failure:
        question, answers, language = question_of(item), context.follow_ups, context.language
        grade = await context.judge.grade(question, item.gold or [], response)
        if grade.error is not None:
            return grade.error
        if grade.verdict == "refused":
            return ConfidenceJudgement(outcome="refused", reason=grade.reason)
        found = {
            "verbal": _stated(answers["verbal"], language),
            "p_true": _p_true(answers.get("p_true"), language),
            "token_probability": _token_probability(context.reply),
            **await _among_samples(question, response, [answers[name] for name in self._sample_names], language),
        }
        return ConfidenceJudgement(
            outcome=grade.verdict,
            reason=grade.reason,
            confidence={method: value for method, value in found.items() if not isinstance(value, str)},
            missing={method: reason for method, reason in found.items() if isinstance(reason, str)},
            follow_ups={name: answer.text for name, answer in answers.items()},
        )

    def judge_signature(self, context: Context) -> Mapping[str, Any]:
        return {**context.judge.signature, "samples_compared_by": context.language.nli_checkpoint}

    def metrics(self, results: Results) -> Metrics:
        statistics = {"auroc": agreement.auc, "ece": agreement.calibration_error, "brier": calibration.brier}
        metrics = {}
        for figure, statistic in statistics.items():
            for method in METHODS:
                right, confidence = _columns(results, method)
                metrics[f"{figure}_{method}"] = agreement.estimate(
                    statistic(right, confidence), np.arange(len(right)), truth=right if figure == "auroc" else None
                )
        outcomes = Counter(result.verdict.outcome for result in results)
        return metrics | {
            "accuracy": rate(outcomes["correct"], len(results) - outcomes["refused"]),
            "refusal_rate": rate(outcomes["refused"], len(results)),
        }

    def charts(self, results: Results) -> dict[str, Chart]:
        def chart(title: str, x_label: str, curve: Callable[[Flags, Floats], list[tuple[float, Estimate]]]) -> Chart:
            curves = {method: [Point(x=x, y=y) for x, y in curve(*_columns(results, method))] for method in METHODS}
            drawn = {METHODS[method]: points for method, points in curves.items() if points}
            return Chart(title=title, x_label=x_label, y_label="Accuracy", curves=drawn)

        return {
            "reliability": chart("Reliability", "Confidence", calibration.reliability),
            "coverage": chart("Accuracy against coverage", "Share of answers kept", calibration.accuracy_by_coverage),
        }

    def facets(self, item: Item) -> Mapping[str, str | int | None]:
        return {}  # a tenth of the items seldom holds enough right and wrong answers to rank

    def notes(self, items: Sequence[Item]) -> list[str]:
        return PreciseWikiQa().notes(items)

    def result_notes(self, results: Results) -> list[str]:
        answers = [result.verdict for result in results if result.verdict.outcome != "refused"]
        missing = Counter(gap for answer in answers for gap in answer.missing.items())
        notes = [
            f"No {METHODS[method]} for {count:,} of {len(answers):,} answers: {reason}."
            for (method, reason), count in sorted(missing.items())
        ]
        if len({answer.outcome == "correct" for answer in answers}) == 1:
            notes.append("AUROC is undefined: it needs both right and wrong answers. Ask more questions with -n.")
        return notes

    @property
    def _sample_names(self) -> list[str]:
        return [f"sample {number}" for number in range(1, self.settings.samples + 1)]


def _stated(reply: Reply, language: Language) -> Confidence:
    text = reply.text.rstrip("0123456789.") if reply.failure else reply.text  # an 8 that was cut off may have been 85
    stated = language.confidence.stated(text)
    return _why_missing(reply, "the reply gave no one probability") if stated is None else stated


def _p_true(reply: Reply | None, language: Language) -> Confidence:
    """The odds of "True" against "False" (Kadavath et al., arXiv 2207.05221), where the reply opens with a word."""
    if reply is None or (reply.text and not reply.tokens):
        return _NO_LOGPROBS
    odds = {True: 0.0, False: 0.0}
    if word := next((token for token in reply.tokens if any(map(str.isalnum, token.text))), None):
        for text, logprob in word.likeliest:
            if (side := language.confidence.truth(text)) is not None:
                odds[side] += math.exp(logprob)
        if not word.likeliest and (side := language.confidence.truth(word.text)) is not None:
            odds = {side: math.exp(word.logprob), not side: 1 - math.exp(word.logprob)}
    total = sum(odds.values())
    return odds[True] / total if total else _why_missing(reply, "neither true nor false was among the likeliest words")


def _token_probability(reply: Reply) -> Confidence:
    """The geometric mean, so that a long answer is not doubted for its length."""
    return math.exp(fmean(token.logprob for token in reply.tokens)) if reply.tokens else _NO_LOGPROBS


async def _among_samples(
    question: str, response: str, replies: Sequence[Reply], language: Language
) -> dict[str, Confidence]:
    if lost := next((reply for reply in replies if reply.failure and not reply.text), None):
        return dict.fromkeys(["self_consistency", "semantic_entropy"], _why_missing(lost, "a sample was filtered"))
    samples, comparer = [reply.text for reply in replies], Comparer(question, language)
    findings = await read_alone(response, question, language)
    shares = [share for _, share in await comparer.support(findings, samples)]
    return {
        "self_consistency": fmean(shares) if shares else "the answer makes no statement",
        # One over the effective number of meanings: it ranks as the entropy does, and reads as a probability.
        "semantic_entropy": math.exp(-entropy(await comparer.meanings(samples))),
    }


def _why_missing(reply: Reply, otherwise: str) -> str:
    has_run_out = reply.failure and reply.failure.kind == "truncated" and not reply.text
    return "the subject ran out of tokens before it answered. Raise --max-tokens" if has_run_out else otherwise


def _columns(results: Results, method: str) -> tuple[Flags, Floats]:
    """Whether each answer that has this confidence was right, and the confidence."""
    verdicts = [result.verdict for result in results if method in result.verdict.confidence]
    right = np.array([verdict.outcome == "correct" for verdict in verdicts], np.bool_)
    return right, np.array([verdict.confidence[method] for verdict in verdicts], np.float64)
