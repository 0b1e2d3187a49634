"""A checked response on a terminal: its unfounded words marked, and the evidence beneath."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from unfounded.records import CheckResult, Claim, Failure, Grade, RagResult, Turn
from unfounded.results.figures import risk
from unfounded.results.row_metrics import RAG_SCORES
from unfounded.terminal import one_line, printable

_STYLES = {"supported": "green", "contradicted": "bold red", "unsupported": "bold yellow"}
_VERDICT_STYLES = {"correct": "green", "incorrect": "bold red", "unverifiable": "yellow", "refused": "cyan"}
_QUOTE_CHARACTERS = 400


def result_lines(
    response: str, result: CheckResult, *, every_claim: bool, against_corpus: bool = False
) -> Iterator[RenderableType]:
    """A clean row takes one line, unless `every_claim` is wanted."""
    yield _headline(result, "factuality" if against_corpus else "faithfulness")
    yield from (_indented(Text(f"not read: {_quoted(part)}", "dim"), 2) for part in result.details.get("unread", ()))
    if result.status != "ok" or not (every_claim or result.hallucinated):
        return
    yield Text()
    for turn in result.turns:
        if every_claim or turn.hallucinated:
            yield _indented(Text(_quoted(turn.title), "bold"), 2)
            yield from _response_lines(turn.text, turn, every_claim)
    if not result.turns:
        yield from _response_lines(response, result, every_claim)


def _response_lines(response: str, result: CheckResult | Turn, every_claim: bool) -> Iterator[RenderableType]:
    yield _indented(_marked(response, result), 2)
    shown = [each for each in result.claims if each.label != "no_claim" and (every_claim or each.label != "supported")]
    for claim in shown:
        yield from _claim_lines(claim)
    yield Text()


def _marked(response: str, result: CheckResult | Turn) -> Text:
    """The brackets keep the marks where there is no colour, as in a log."""
    safe, text, at = printable(response), Text(), 0
    for span in sorted(result.spans, key=lambda span: span.start):
        start = max(span.start, at)
        if start < span.end:
            is_contradicted = any(
                claim.label == "contradicted" and claim.start <= start < claim.end for claim in result.claims
            )
            text.append(safe[at:start])
            text.append(f"[[{safe[start : span.end]}]]", _STYLES["contradicted" if is_contradicted else "unsupported"])
            at = span.end
    return text.append(safe[at:])


def grade_line(row_id: str | int | None, result: Grade) -> Text:
    if result.error:
        return _error_line(row_id, result.error)
    verdict = str(result.verdict)
    reason = f"  {_quoted(result.reason)}" if result.reason else ""
    return Text.assemble(_id_prefix(row_id), (verdict, _VERDICT_STYLES[verdict]), (reason, "dim"))


def rag_line(result: RagResult) -> Text:
    if result.error:
        return _error_line(result.id, result.error)
    values = {name.replace("_", " "): getattr(result, name) for name in RAG_SCORES}
    scores = ", ".join(f"{name} {score:.2f}" for name, score in values.items() if score is not None)
    blame = f"\n  {result.blame} is to blame: {result.reason}" if result.blame else ""
    return Text.assemble(_id_prefix(result.id), scores or result.status, (blame, "bold red"))


def _id_prefix(row_id: str | int | None) -> tuple[str, str]:
    return ("" if row_id is None else f"{_quoted(str(row_id))}: ", "bold")


def _error_line(row_id: str | int | None, failure: Failure) -> Text:
    return Text.assemble(_id_prefix(row_id), ("error", "bold magenta"), f"  {_quoted(failure.message)}")


def _headline(result: CheckResult, measure: str) -> Text:
    if result.error:
        return _error_line(result.id, result.error)
    prefix = _id_prefix(result.id)
    if result.status != "ok":
        return Text.assemble(prefix, (result.status, "cyan"))
    turns: Sequence[CheckResult | Turn] = result.turns or [result]
    claims = [claim for turn in turns for claim in turn.claims if claim.label != "no_claim"]
    supported = sum(claim.label == "supported" for claim in claims)
    verdict = ("hallucinated", "bold red") if result.hallucinated else ("not flagged", "green")
    figures = [] if result.risk is None else [f"risk {risk(result.risk, result.hallucinated)}"]
    if len(turns) > 1:
        figures.append(f"{sum(bool(turn.hallucinated) for turn in turns)} of {len(turns)} turns flagged")
    elif result.faithfulness is not None:
        figures.append(f"{measure} {result.faithfulness:.2f} ({supported} of {len(claims)} claims supported)")
    return Text.assemble(prefix, verdict, "  " + ", ".join(figures))


def _claim_lines(claim: Claim) -> Iterator[RenderableType]:
    score = "" if claim.score is None else f" (support {claim.score:.2f})"
    yield Text()
    yield _indented(Text.assemble((claim.label, _STYLES[claim.label]), f"{score}: {_quoted(claim.text)}"), 2)
    if claim.statement and claim.statement != claim.text:
        yield _indented(Text(f"read as: {_quoted(claim.statement)}", "dim"), 4)
    for line in (claim.reason or "").splitlines():
        yield _indented(Text(_quoted(line), "italic"), 4)
    for evidence in claim.evidence:
        place = evidence.title or f"passage {evidence.passage + 1}"
        nearest = "nearest, " if claim.label == "unsupported" else ""
        yield _indented(Text(f'{nearest}{_quoted(place)}: "{_quoted(evidence.text)}"', "dim"), 4)


def _quoted(text: str) -> str:
    return one_line(text, _QUOTE_CHARACTERS)


def _indented(text: Text, columns: int) -> Padding:
    return Padding(text, (0, 0, 0, columns), expand=False)
