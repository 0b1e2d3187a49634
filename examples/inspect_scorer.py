"""The detector as a scorer in Inspect: `pip install inspect-ai && inspect eval inspect_scorer.py --model MODEL`."""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, prompt_template

from unfounded.integrations.inspect_ai import grounded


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
