"""What a run found, in plain words."""

from typing import NamedTuple

from unfounded.results import figures
from unfounded.results.records import BenchmarkSummary, RunSummary

_OF_ENTITIES = {
    "false_acceptance_rate": "of the made-up things that it was asked about were taken for real",
    "control_refusal_rate": "of the well-known real ones were declined or doubted",
}
# Each headline is followed by the figure that shows what it cost: a model that never answers never hallucinates.
_WORDS = {
    "check": {
        "hallucination_rate": "of the answers were flagged as saying something unfounded",
        "faithfulness": "of their claims were supported",
        "answer_rate": "of the rows got an answer",
    },
    "rag": {
        "faithfulness": "of a response's claims were supported by its passages, on average",
        "retrieval_fault_rate": "of the rows first went wrong in retrieval",
        "generation_fault_rate": "first went wrong in generation",
    },
    "precise-wiki-qa": {
        "hallucination_rate": "of its answers to short factual questions were wrong or unverifiable",
        "false_refusal_rate": "of the questions were declined",
    },
    "simpleqa": {
        "correct_rate": "of the questions were answered rightly",
        "incorrect_rate": "were answered wrongly, and the rest not attempted",
    },
    "long-wiki": {
        "precision": "of the claims in its long answers were backed by the corpus",
        "false_refusal_rate": "of the questions were declined",
    },
    "mixed-entities": _OF_ENTITIES,
    "generated-entities": _OF_ENTITIES,
    "non-existent-refusal": _OF_ENTITIES,
    "factscore": {
        "factscore": "of the facts that it gave about a topic were backed by the topic's page",
        "response_rate": "of the topics were answered",
    },
    "hhem": {
        "hallucination_rate": "of its summaries said something that the document does not",
        "answer_rate": "of the documents got a summary",
    },
    "anah": {"hallucination_rate": "of its sentences contradicted the document or could not be found in it"},
    "faitheval": {
        "accuracy": "of its replies kept to the context, which was often incomplete, conflicting or false",
        "control_accuracy": "did so where the context was untouched",
    },
    "prism": {"h_score": "points of 100 were lost to errors of knowledge, reasoning and following instructions"},
    "confidence": {
        "auroc_verbal": "is the chance that it states more confidence in a right answer than in a wrong one",
        "ece_verbal": "is the mean gap between its stated confidence and its accuracy",
    },
}
_TONES = {
    "bad": ("hallucinated", "incorrect", "wrong", "failed", "from memory", "unsupported", "abstained"),
    "doubtful": ("unverifiable", "partly supported", "partial"),
    "good": ("not flagged", "correct", "passed", "supported", "faithful", "consistent"),
    "unjudged": ("error", "pending", "skipped"),
}
_TONE_OF = {outcome: tone for tone, outcomes in _TONES.items() for outcome in outcomes}


class Finding(NamedTuple):
    """A sentence in three parts, so that the figure can stand out, and what must be read with it."""

    figure: str
    words: str
    doubt: str
    warning: str = ""


def findings(benchmark: str, summary: BenchmarkSummary) -> list[Finding]:
    """The headline first, and an audit's correction right after the figure that it corrects."""
    measures = figures.measures(summary)
    defined = [name for name in measures if summary.metrics[name].value is not None]
    words = {name: text for name, text in _WORDS.get(benchmark, {}).items() if name in defined}
    corrected = summary.audit.corrected if summary.audit else {}
    for name in defined:
        if name not in words and (name in corrected or not words):
            measure = measures[name]
            direction = f", where {measure.better} is better" if measure.better else ""
            words[name] = f"is its figure for “{measure.label}”{direction}"
    found = []
    for name, text in words.items():
        estimates = [(summary.metrics[name], text, "")]
        if summary.audit and name in corrected:
            correction = f"once your {summary.audit.labels:,} labels have corrected for the judge's errors"
            estimates.append((corrected[name], correction, figures.audit_warning(summary.audit)))
        found += [
            Finding(figures.value(estimate, measures[name]), said, figures.doubt(estimate, measures[name]), warning)
            for estimate, said, warning in estimates
        ]
    return found


def unjudged_warning(run: RunSummary) -> str | None:
    parts = figures.without_averages(run).values()
    missing, total = sum(part.errors + part.pending for part in parts), sum(part.total for part in parts)
    strays = f"{run.unmatched:,} of the responses matched no item. " if run.unmatched else ""
    if not missing:
        return f"Incomplete: {strays.strip()}" if strays else None
    return (
        f"Incomplete: {missing:,} of {total:,} {figures.noun(run)}s could not be judged. {strays}"
        "The figures leave them out, and may mislead if they differ from the rest."
    )


def tone(outcome: str, *, is_real: bool | None = None) -> str:
    """Whether an outcome speaks for the subject. To accept a thing is right only if it `is_real`."""
    if outcome in _TONE_OF or is_real is None:
        return _TONE_OF.get(outcome, "neutral")
    return "good" if (outcome == "accepted") == is_real else "bad"
