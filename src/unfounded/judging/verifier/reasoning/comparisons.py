"""Check a chain of comparisons against the order that its source gives."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from unfounded.judging.steps.cases import Case
from unfounded.judging.verifier.reasoning.order import Order
from unfounded.judging.verifier.reasoning.step import Step
from unfounded.languages.rules.reasoning import Comparison, Conclusion, ReasoningRules
from unfounded.languages.rules.text import Piece

_MOST_SOURCE_SENTENCES = 200


def check_comparisons(
    first: Case, texts: list[str], conclusions: list[Conclusion | None], rules: ReasoningRules
) -> Iterator[tuple[int, Step]]:
    """Where a response concludes with a comparison, each comparison on the way to it."""
    claims = [c or Conclusion(Piece.trimmed(text, 0, len(text))) for text, c in zip(texts, conclusions, strict=True)]
    concluded = [place for place, conclusion in enumerate(conclusions) if conclusion and _compares(conclusion, rules)]
    if not concluded:
        return
    source, language = first.source, first.source.language
    given, stated, both = Order(language), Order(language), Order(language)
    terms = set(language.text.terms(" ".join(texts)))
    shared = Counter(unit for term in sorted(terms) for unit in source.holders(term))
    for unit in sorted(unit for unit, _ in shared.most_common(_MOST_SOURCE_SENTENCES)):
        given.learn(source.units[unit].reading)
        both.learn(source.units[unit].reading)
    for place, (claim, premises, _) in enumerate(claims[: concluded[-1] + 1]):
        link = premises and _compare(Step(premises), [given], stated, rules)
        if link and link.label != "supported":
            yield place, link
            continue
        if premises:
            stated.learn(premises.text)
            both.learn(premises.text)
        orders = [given, both, stated] if conclusions[place] else [given]
        step = _compare(Step(claim, None if link else premises), orders, stated, rules)
        if step:
            yield place, step
        if not step or step.label == "supported":
            stated.learn(claim.text)
            both.learn(claim.text)


def _compare(step: Step, orders: list[Order], stated: Order, rules: ReasoningRules) -> Step | None:
    """By the first of `orders` that settles it: the source alone, then with what the response has stated."""
    leans, is_settled = False, True
    for claim in rules.orderings(step.claim.text):
        if not isinstance(claim, Comparison):
            is_settled = False
            continue
        field = stated.things(claim.scales) or orders[0].things(claim.scales)
        rulings = [order.rule(claim, field) for order in orders]
        decisive = next((ruling for ruling in rulings if ruling and (ruling.is_reversed or not ruling.rival)), None)
        if decisive and decisive.is_reversed:
            reason = f"The comparisons put “{claim.subject}” and “{decisive.rival}” the other way round."
            return Step(step.claim, None, "contradicted", reason)
        if not decisive and len(rulings) > 1 and rulings[1]:
            return Step(
                step.claim, None, "unsupported", f"Nothing ranks “{claim.subject}” against “{rulings[1].rival}”."
            )
        is_settled &= decisive is not None and not claim.is_qualified
        leans |= decisive != rulings[0]
    return replace(step, label="supported", leans_on_steps=leans) if is_settled else None


def _compares(conclusion: Conclusion, rules: ReasoningRules) -> bool:
    return any(isinstance(ordering, Comparison) for ordering in rules.orderings(conclusion.claim.text))
