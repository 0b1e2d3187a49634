"""Find how a number that a sentence gives without its working comes from the numbers around it."""

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import combinations, permutations

from unfounded.judging.verifier.reasoning.equations import is_rounding, spelled
from unfounded.languages import Language
from unfounded.languages.rules.quantities import Quantity
from unfounded.languages.rules.reasoning import Operation

MOST_OPERANDS = 8  # among more, almost any small number can be derived by chance


def amount(quantity: Quantity) -> Decimal | None:
    """What a quantity counts for in a calculation. A date counts for its year."""
    if quantity.form == "day":
        return Decimal(year) if (year := quantity.days[0].year) else None
    return quantity.value if quantity.form in ("count", "money", "percent", "fraction") else None


def derive(
    stated: Quantity, operands: Sequence[Quantity], operations: Collection[Operation], language: Language
) -> str | None:
    """A calculation in one step that gives `stated`, written out."""
    if stated.value is None:
        return None
    for operation, working, truth in _calculations(stated, operands):
        # "A share of 25%" names no operation, so any will do for a percentage.
        is_meant = operation in operations or (stated.form == "percent" and operation == "quotient")
        if is_meant and is_rounding(stated._replace(step=stated.step / 2), truth, language):
            return f"{working} = {spelled(truth)}"
    return None


def _calculations(stated: Quantity, operands: Sequence[Quantity]) -> Iterator[tuple[Operation, str, Decimal]]:
    def of_form(*forms: str) -> list[Decimal]:
        return [value for operand in operands if operand.form in forms and (value := amount(operand))]

    alike = of_form("count") if stated.form == "day" else of_form(stated.form)
    runs = [alike[start:end] for start in range(len(alike)) for end in range(start + 3, len(alike) + 1)]
    for parts in (*map(list, combinations(alike, 2)), *runs):
        written, total = " + ".join(map(spelled, parts)), sum(parts, Decimal(0))
        yield "sum", written, total
        yield "mean", f"({written}) / {len(parts)}", total / len(parts)
    for a, b in (*permutations(alike, 2), *permutations(of_form("day") if stated.form == "count" else [], 2)):
        yield "difference", f"{spelled(a)} - {spelled(b)}", a - b
    for a, b in permutations([value for value in of_form("count", "money") if value != 1], 2):
        if stated.form == "percent":
            yield "quotient", f"100 × {spelled(a)} / {spelled(b)}", 100 * a / b
            yield "difference", f"100 × |{spelled(a)} - {spelled(b)}| / {spelled(b)}", 100 * abs(a - b) / b
        else:
            yield "product", f"{spelled(a)} × {spelled(b)}", a * b
            yield "quotient", f"{spelled(a)} / {spelled(b)}", a / b
    for whole in alike if stated.form != "percent" else []:
        for share in (*(percent / 100 for percent in of_form("percent")), *of_form("fraction")):
            for factor in (share, 1 - share, 1 + share):
                yield "product", f"{spelled(whole)} × {spelled(factor)}", whole * factor
            yield "difference", f"{spelled(whole)} × {spelled(1 - share)}", whole * (1 - share)
