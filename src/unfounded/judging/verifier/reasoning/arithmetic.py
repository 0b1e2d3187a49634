"""Check the arithmetic of each sentence: that it is right, and that its numbers come from somewhere."""

from collections import Counter
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from unfounded.judging.steps.cases import Case
from unfounded.judging.verifier.reasoning.derivations import MOST_OPERANDS, amount, derive
from unfounded.judging.verifier.reasoning.equations import Equation, find_equations, spelled
from unfounded.judging.verifier.reasoning.step import Step
from unfounded.languages.rules.quantities import Quantity
from unfounded.languages.rules.reasoning import Conclusion, Operation, ReasoningRules
from unfounded.languages.rules.text import Piece

_CONVERSIONS = frozenset(map(Decimal, (2, 7, 12, 24, 52, 60, 100, 365, 1000)))
_ANY_OPERATION: set[Operation] = {"sum", "difference", "product", "quotient"}
_RECENT_STEPS = 3
_MOST_WORDS = 6  # a longer sentence says more than its arithmetic, and the verifier must read it


class Arithmetic:
    """Goes through a response in order, and keeps the numbers that its sound steps have established."""

    def __init__(self, first: Case, rules: ReasoningRules) -> None:
        self._source, self._question, self._rules = first.source, first.question, rules
        self._language = first.source.language
        self._results: list[Quantity] = []
        self._earlier: list[str] = []
        self._has_slipped = False

    def check(self, case: Case, text: str, conclusion: Conclusion | None) -> Step | None:
        whole = Piece.trimmed(text, 0, len(text))
        step = Step(conclusion.claim, conclusion.premises) if conclusion else Step(whole)
        quantities = self._language.quantities.find(text)
        if equations := list(find_equations(text, quantities, self._language)):
            # The verifier cannot read an equation, so premises that hold one are not set apart for it.
            if any(not _holds(step.claim, equation.piece.start) for equation in equations):
                step = Step(whole)
            checked = self._recompute(equations, step, text, quantities)
        else:
            checked = self._derive(
                case, step, text, quantities, infers=bool(conclusion and not conclusion.may_be_cause)
            )
        self._has_slipped |= checked is not None and not checked.working
        self._earlier.append(text)
        return checked

    def _recompute(self, equations: list[Equation], step: Step, text: str, quantities: list[Quantity]) -> Step | None:
        for equation in equations:
            if equation.truth is not None:
                reason = f"This comes to {spelled(equation.truth)}."
                return None if self._is_quoted(equation) else Step(equation.piece, None, "contradicted", reason)
            factors = {*_CONVERSIONS, len(equation.operands) - 1}  # a mean divides by the count
            for link, operand in equation.operands:
                converts = link.strip("() ") in ("*", "/") and operand.value in factors
                if not (converts or self._is_known(operand)):
                    return step
            self._results.append(equation.result)
        step = replace(step, working="; ".join(equation.piece.text for equation in equations))
        written = {q for q in quantities if any(_holds(equation.piece, q.start) for equation in equations)}
        return _proved(step) if self._says_no_more(text, step.claim, quantities, written) else step

    def _derive(self, case: Case, step: Step, text: str, quantities: list[Quantity], *, infers: bool) -> Step | None:
        """A bare sentence that gives one new number, or repeats the last result."""
        claimed = [q for q in quantities if _holds(step.claim, q.start) and amount(q) is not None]
        claimed = [quantity for quantity in claimed if not _is_small_word(quantity, text)] or claimed * infers
        operations = self._rules.operations(step.claim.text)
        if not claimed or not (operations or infers or self._results):
            return None
        new = [q for q in claimed if not (self._is_known(q) or (q.slack != "exact" and self._source.backers(q)))]
        stated = (new or claimed)[-1]
        if not self._says_no_more(text, step.claim, quantities, {stated}):
            return None
        if self._results and amount(stated) == amount(self._results[-1]) not in self._given:
            return _proved(replace(step, working=text[stated.start : stated.end]))
        if not (infers or (new and operations)):
            return None
        others = [quantity for quantity in quantities if quantity != stated]
        operands = self._operands(case, others, may_search=bool(operations))
        if working := derive(stated, operands, operations or _ANY_OPERATION, self._language):
            self._results.append(stated)
            return _proved(replace(step, working=working))
        if new and len(self._operands(case, others, may_search=False)) > 1:
            reason = f"Neither the source nor the numbers before it give {text[stated.start : stated.end]}."
            return None if self._has_slipped else Step(step.claim, None, "unsupported", reason)
        return None

    def _operands(self, case: Case, own: list[Quantity], *, may_search: bool) -> list[Quantity]:
        """The numbers that the response has just given; failing those, the numbers of the sentence's evidence."""
        find = self._language.quantities.find
        recent = [q for text in self._earlier[-_RECENT_STEPS:] for q in find(text)]
        found = [quantity for quantity in (*recent, *own) if self._is_known(quantity)][-MOST_OPERANDS:]
        if may_search and (len(found) < 2 or self._results):
            units = dict.fromkeys([*case.selection.quoted, *case.selection.units])
            found += [*find(self._question), *(q for unit in units for q in self._source.quantities.get(unit, []))]
        # A number that is repeated is still one number.
        unused = self._given + Counter(map(amount, self._results))
        operands = []
        for quantity in found:
            if amount(quantity) is not None and unused[amount(quantity)] > 0:
                unused[amount(quantity)] -= 1
                operands.append(quantity)
        return operands[:MOST_OPERANDS]

    def _says_no_more(self, text: str, claim: Piece, quantities: list[Quantity], written: set[Quantity]) -> bool:
        """Whether all but the arithmetic is familiar. One word may be new, unless it is a name or what is counted."""
        language = self._language
        inside = [q for q in quantities if _holds(claim, q.start)]
        if not all(q in written or self._is_known(q) or _is_small_word(q, text) for q in inside):
            return False
        every = [word for word in language.text.words(text) if _holds(claim, word.start)]
        words = [
            word
            for word in every
            if not (language.text.is_function_word(word.text) or self._rules.is_working_word(word.text))
            and not any(quantity.start <= word.start < quantity.end for quantity in inside)
        ]
        said = set(language.text.terms(" ".join([self._question, *self._earlier])))
        new = [w for w in words if (term := language.text.term(w.text)) not in said and not self._source.holders(term)]
        ends = {quantity.end + 1 for quantity in inside}
        matters = any(word.start in ends or (word.text[0].isupper() and word != every[0]) for word in new)
        is_denied = any(language.claims.denied([word.text for word in every]))
        return len(words) <= _MOST_WORDS and len(new) <= 1 and not matters and not is_denied

    def _is_known(self, quantity: Quantity) -> bool:
        value = amount(quantity)
        return value is not None and (value in self._given or value in map(amount, self._results))

    def _is_quoted(self, equation: Equation) -> bool:
        """A slip that the source made is not the response's own."""
        numbers = [equation.result, *(term.quantity for term in equation.operands)]
        units = set.intersection(*(set(self._source.backers(number)) for number in numbers))
        readings = (self._source.units[unit].reading for unit in units)
        return any(any(find_equations(text, self._language.quantities.find(text), self._language)) for text in readings)

    @cached_property
    def _given(self) -> Counter[Decimal | None]:
        in_source = [quantity for found in self._source.quantities.values() for quantity in found]
        return Counter(map(amount, in_source)) | Counter(map(amount, self._language.quantities.find(self._question)))


def _proved(step: Step) -> Step:
    return replace(step, label="supported", reason=step.working)


def _holds(piece: Piece, offset: int) -> bool:
    return piece.start <= offset < piece.end


def _is_small_word(quantity: Quantity, text: str) -> bool:
    """As in "the two mills"."""
    return text[quantity.start : quantity.end].isalpha() and (quantity.value or 0) <= 10
