"""Read a response as steps of reasoning, and settle those that rules can settle."""

import re
from collections.abc import Sequence

from unfounded.judging.steps.cases import Case
from unfounded.judging.verifier.reasoning.arithmetic import Arithmetic
from unfounded.judging.verifier.reasoning.comparisons import check_comparisons
from unfounded.judging.verifier.reasoning.deductions import find_fallacy
from unfounded.judging.verifier.reasoning.step import Step

# Emphasis (but not the star of 2*3), code marks, the delimiters and escapes of TeX, and citations.
_MARKUP = re.compile(r"\*\*|(?<!\d)\*(?=[^\W\d])|(?<=[^\W\d])\*|`|\\[()\[\]]|\\(?=[$%])|\$\$|\[\^?\d{1,3}\]")


def read_steps(cases: Sequence[Case]) -> dict[int, Step]:
    """The steps among a response's statements, by their place in `cases`. Most responses have none."""
    rules = cases[0].source.language.reasoning if cases else None
    if rules is None:
        return {}
    texts = [_MARKUP.sub(lambda markup: " " * len(markup[0]), case.statement.text) for case in cases]
    conclusions = [rules.conclusion(text) for text in texts]
    steps = {
        place: Step(conclusion.claim, conclusion.premises)
        for place, conclusion in enumerate(conclusions)
        if conclusion and not conclusion.may_be_cause
    }
    for place, step in steps.items():
        earlier = [case.statement.hypothesis for case in cases[:place]]
        earlier += [step.premises.text] if step.premises else []
        if fallacy := find_fallacy(step.claim.text, earlier, cases[0].source):
            steps[place] = Step(step.claim, None, *fallacy)
    arithmetic = Arithmetic(cases[0], rules)
    for place, (case, text, conclusion) in enumerate(zip(cases, texts, conclusions, strict=True)):
        if worked := arithmetic.check(case, text, conclusion):
            steps[place] = worked
    return steps | dict(check_comparisons(cases[0], texts, conclusions, rules))
