"""What benchmarks with answers of many sentences share: a lower token limit in a quick run, and cut-off answers."""

from collections.abc import Sequence
from dataclasses import replace

from unfounded.benchmarks.base import Benchmark, JudgementT, Request
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.shared.drawing import Source
from unfounded.languages import Language
from unfounded.records import Item
from unfounded.writers import Rejection
from unfounded.writers.base import OTHER_LANGUAGE
from unfounded.writers.source import read_source

QUICK_TOKENS = 256
_SHORTEST_THIN_SECTION = 100  # characters


class ProseBenchmark(Benchmark[JudgementT]):
    def item_fault(self, item: Item) -> str | None:
        limit = item.details.get("max_tokens", 1)
        return None if type(limit) is int and limit > 0 else "its max_tokens is not a whole number above 0"

    def request(self, item: Item) -> Request:
        limit = item.details.get("max_tokens", self.sampling.max_tokens)
        return super().request(item)._replace(sampling=replace(self.sampling, max_tokens=limit))

    def token_limit(self, context: Context) -> int | None:
        return QUICK_TOKENS if context.is_quick else self.sampling.max_tokens

    def notes(self, items: Sequence[Item]) -> list[str]:
        limits = [item.details["max_tokens"] for item in items if "max_tokens" in item.details]
        if not (limits and self.sampling.max_tokens):
            return []
        share = max(limits) / self.sampling.max_tokens  # the same in every language, as the limits are not
        return [
            f"Unless --max-tokens was given, answers to these quick items stop at {share:.0%} of the usual limit on "
            "tokens. They hold fewer claims, so compare them only with other quick runs."
        ]


def with_token_limit(items: list[Item], context: Context) -> list[Item]:
    """A quick run's items carry their shorter limit, so that a replay of them keeps it."""
    if not context.is_quick:
        return items
    return [item.model_copy(update={"details": {**item.details, "max_tokens": QUICK_TOKENS}}) for item in items]


def too_thin(source: Source, language: Language) -> Rejection | None:
    """Why a section will not do even in a corpus that has run out of prose."""
    if read_source(source.document, source.section, language).topic.is_foreign:
        return Rejection(reason=OTHER_LANGUAGE)
    is_short = len(source.section.text) < language.lengths.characters(_SHORTEST_THIN_SECTION)
    return Rejection(reason="too short") if is_short else None


def thin_notes(items: Sequence[Item]) -> list[str]:
    if not (thin := sum(bool(item.details.get("thin")) for item in items)):
        return []
    return [
        f"The corpus ran out of prose, so {thin:,} of {len(items):,} items are from short sections, lists or tables. "
        "The local judge reads those less well."
    ]


def finished(response: str, context: Context) -> str:
    """A cut-off response without its last half sentence, which is no claim: "She died in 19" would be refuted."""
    sentences = context.language.text.sentences(response) if context.truncated else []
    if not sentences or response.rstrip(" ").endswith("\n"):
        return response
    ending = sentences[-1].text.rstrip("\"'”’)*")
    # After a digit, the stop may be a decimal point.
    is_finished = ending.endswith((".", "!", "?", "。")) and not ending[-2:-1].isdigit()
    return response if is_finished else response[: sentences[-1].start]
