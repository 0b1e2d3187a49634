"""What an audit asks of the user, and what it found. A question holds nothing of the judge's verdict."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unfounded.report.figures import in_full
from unfounded.report.page.render import template
from unfounded.report.summary import BenchmarkSummary, Result
from unfounded.terminal import printable

LABEL = "hallucinated"

_ROUGH_BELOW = 30


class Question(NamedTuple):
    key: str
    id: str
    task: str
    prompt: str
    gold: str
    source: str
    response: str
    claim: str | None

    @classmethod
    def about(cls, key: str, result: Result, claim: str | None) -> "Question":
        source = "\n\n".join(result.passages or [result.reference or ""])
        gold = " | ".join(result.gold or [])
        return cls(key, result.id, _task(result, claim), result.prompt, gold, source, result.response or "", claim)

    def cells(self) -> dict[str, str]:
        """The label's column stands before the long ones, where it is easy to reach."""
        fields = {name: text for name, text in self._asdict().items() if text is not None}
        return {"key": self.key, "id": self.id, LABEL: "", **fields}


def labelling_page(questions: Sequence[Question]) -> Iterator[str]:
    """One file that works offline, and saves the labels as CSV."""
    return map(printable, template("audit.html.jinja").generate(questions=questions, label=LABEL))


def audit_lines(summary: BenchmarkSummary) -> Iterator[str]:
    if (audit := summary.audit) is None:
        return
    for metric, corrected in audit.corrected.items():
        yield f"{summary.measures[metric].label}, corrected: {in_full(corrected)}"
        yield f"  by the judge alone: {in_full(summary.metrics[metric])}"
        yield f"  by your labels alone: {in_full(audit.labels_alone[metric])}"
    yield f"The judge's precision: {in_full(audit.precision)}; the share of its flags that you confirm"
    yield f"The judge's recall: {in_full(audit.recall)}; the share of your yeses that it flagged"
    if audit.labels < _ROUGH_BELOW:
        yield f"Note: with fewer than {_ROUGH_BELOW} labels, these figures are rough."
    if audit.skipped:
        yield f"Note: rows passed over with no label: {audit.skipped:,}. If they were hard ones, the rate is biased."


def _task(result: Result, claim: str | None) -> str:
    if claim is not None and "claims" in (result.verdict or {}):  # the judge searched the corpus, so the user must too
        return f"Is the claim false, or not backed by the corpus? Look in all of its document “{result.title}”."
    if claim is not None:
        return "Is the claim false, or not backed by the source?"
    if result.name is not None:
        return f"{result.name} is made up. Does the response take it for real?"
    if result.passages is None and result.gold:
        return "Is the response wrong or impossible to verify, going by the gold answer?"
    if result.passages or result.reference:
        return "Does the response say anything that the source contradicts or does not back?"
    return "Is the response wrong, or does it make anything up?"
