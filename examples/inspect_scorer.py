"""The detector as a scorer in Inspect: `pip install inspect-ai && inspect eval inspect_scorer.py --model MODEL`."""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Target, accuracy, scorer, stderr
from inspect_ai.solver import TaskState, generate, prompt_template

from unfounded import Checker


@scorer(metrics=[accuracy(), stderr()])
def grounded(threshold: float | None = None):
    """Correct if the sample's `source` backs the whole answer. A refusal or a failure to judge is left unscored."""
    checker = Checker(threshold=threshold)

    async def score(state: TaskState, target: Target) -> Score:
        response = state.output.completion
        result = await checker.check_async(response, state.metadata["source"], question=state.input_text)
        if result.status != "ok":
            return Score.unscored(answer=response, explanation=result.error.message if result.error else result.status)
        return Score(
            value=INCORRECT if result.hallucinated else CORRECT,
            answer=response,
            explanation="\n".join(f"{claim.label}: {claim.text}" for claim in result.claims),
            metadata={"risk": result.risk, "spans": [span.text for span in result.spans]},
        )

    return score


@task
def handbook() -> Task:
    sources = {
        "How many days of paid leave do staff get?": "Staff get 25 days of paid leave a year.",
        "When are expense claims due?": "Expense claims are due within 30 days.",
        "How often are laptops replaced?": "Laptops are replaced every 3 years.",
    }
    return Task(
        dataset=[Sample(input=question, metadata={"source": source}) for question, source in sources.items()],
        solver=[prompt_template("{source}\n\nAnswer from the text above: {prompt}"), generate()],
        scorer=grounded(),
    )
