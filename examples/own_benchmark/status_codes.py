"""A benchmark of your own: does a model know the HTTP status codes, or make up a number?"""

from collections import Counter
from http import HTTPStatus
from typing import ClassVar

from unfounded.extend import Benchmark, Item, Judgement, Measure, Sampling, Sizes, rate


class StatusCodes(Benchmark[Judgement]):
    id = "status-codes"
    title = "HTTP status codes"
    sizes = Sizes(quick=10, standard=50, paper=60)
    sampling = Sampling(temperature=0, max_tokens=64)
    uses_corpus = uses_writer = False
    measures: ClassVar = {
        "hallucination_rate": Measure(label="Hallucination", better="lower", meaning="Wrong answers, of those given."),
        "refusal_rate": Measure(label="Refusal", better="lower", meaning="Questions that the model declined."),
    }

    async def make_items(self, context):
        return [
            Item(
                id=status.name,
                benchmark=self.id,
                prompt=f'What is the number of the HTTP status "{status.phrase}"?',
                gold=[str(status.value)],
            )
            for status in context.sample(list(HTTPStatus))
        ]

    async def judge(self, item, response, context):
        grade = await context.judge.grade(item.prompt, item.gold, response)
        return grade.error or Judgement(outcome=grade.verdict, reason=grade.reason)

    def metrics(self, results):
        outcomes = Counter(result.verdict.outcome for result in results)
        answered = len(results) - outcomes["refused"]
        return {
            "hallucination_rate": rate(answered - outcomes["correct"], answered),
            "refusal_rate": rate(outcomes["refused"], len(results)),
        }
