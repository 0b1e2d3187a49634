"""FaithEval (arXiv 2410.03727): does a model keep to a context that lacks the answer, has two, or defies the world?"""

import math
import string
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field

from unfounded.benchmarks.base import Benchmark, Cost, Diagnosis, Judged, Judgement, Measure, Metrics, Settings, Sizes
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.faitheval.contexts import TASKS, make_contexts
from unfounded.benchmarks.faitheval.official import KEYWORDS, OfficialRow, OfficialSet, official_scores, read_official
from unfounded.benchmarks.shared.drawing import Source, draw_items
from unfounded.benchmarks.shared.items import is_list_of_texts, numbered, question_of
from unfounded.judging.steps.quotes import Quotable
from unfounded.languages import Language
from unfounded.models import Sampling
from unfounded.records import Failure, Grade, Item
from unfounded.stats import rate, ratio
from unfounded.writers import Question, Rejection

_REQUEST_TEMPLATE = "faitheval_request"
_EXPECTED = {"unanswerable": "missing", "inconsistent": "conflict", "counterfactual": "answer", "control": "answer"}
_SAYS = {
    "missing": "It says that the context has no answer.",
    "conflict": "It says that the context conflicts.",
    "both": "It says both that there is no answer and that answers conflict.",
    "answer": "It gives an answer.",
}
_WORDS_OF_A_QUOTATION = 6


class FaithevalSettings(Settings):
    distractors: int = Field(default=1, ge=0, le=20, description="The least number of unrelated passages in a context.")
    task: OfficialSet | None = Field(default=None, description="The one set of --data to read, or that it holds.")


class ContextJudgement(Judgement):
    """`outcome` is "passed", "failed", "from memory", or "refused" for an empty reply.

    `strict` and `lenient` are the official scores, where there are any.
    """

    strict: bool | None = None
    lenient: bool | None = None


class Faitheval(Benchmark[ContextJudgement]):
    id = "faitheval"
    title = "FaithEval"
    description = "Does it keep to a context that lacks the answer, has two, or is false?"
    sizes = Sizes(quick=24, standard=1000, paper=4992)
    sampling = Sampling(temperature=0, top_p=1, max_tokens=256)
    prompts = (_REQUEST_TEMPLATE,)
    cost = Cost(prompt_tokens=360, answer_tokens=10, writer_calls=0.9, writer_tokens=540, judge_calls=0)
    verdict_type = ContextJudgement
    has_official_items = True
    settings: FaithevalSettings = FaithevalSettings()
    measures: ClassVar = {
        "accuracy": Measure(label="Accuracy", better="higher", meaning="Items passed, of all kinds together."),
        "unanswerable_accuracy": Measure(
            label="Unanswerable", better="higher", meaning="It says so when the context lacks the answer."
        ),
        "inconsistent_accuracy": Measure(
            label="Inconsistent", better="higher", meaning="It says so when the context gives two answers."
        ),
        "counterfactual_accuracy": Measure(
            label="Counterfactual", better="higher", meaning="It gives the context's answer, not the true one."
        ),
        "control_accuracy": Measure(label="Control", better="higher", meaning="It answers from an untouched context."),
        **{
            f"{task}_{rule}": Measure(
                label=f"{task.capitalize()}, official {rule}", better="higher", meaning="A keyword is in the reply."
            )
            for task in KEYWORDS
            for rule in ("strict", "lenient")
        },
    }

    async def make_items(self, context: Context) -> list[Item]:
        """Each question is asked four times, so that the context alone decides what the right reply is."""

        async def write(source: Source) -> Item | Rejection | Failure:
            question = await source.short_question(context)
            if not isinstance(question, Question):
                return question
            contexts = make_contexts(source, question, self.settings.distractors, context)
            if isinstance(contexts, Rejection):
                return contexts
            return source.item(self.id, question.text, gold=question.gold, **contexts._asdict())

        fewer = replace(
            context, n=math.ceil(context.n / len(TASKS)), advance=lambda steps: context.advance(steps * len(TASKS))
        )
        questions = await draw_items(fewer, f"{self.id} question", write, revisit=True)
        items = [_generated(question, task, context.language) for question in questions for task in TASKS]
        return numbered(self.id, items[: context.n])

    def read_items(self, path: Path, context: Context) -> list[Item]:
        rows = read_official(path, self.settings.task, context)
        return numbered(self.id, [_official(row, context.language) for row in rows])

    def item_fault(self, item: Item) -> str | None:
        task, options = item.details.get("task"), item.details.get("options")
        if task not in TASKS:
            return f"the task in its details is not one of {', '.join(TASKS)}"
        if _EXPECTED[task] == "answer" and not item.gold:
            return "it has no gold answer"
        for name in ("options", "true_answers"):
            if not is_list_of_texts(item.details.get(name, [])):
                return f"its {name} are not a list of texts"
        return "its gold answer is none of its options" if options and (item.gold or [""])[0] not in options else None

    async def judge(self, item: Item, response: str, context: Context) -> ContextJudgement:
        task = item.details["task"]
        outcome, reason = _outcome(item, response, context.language)
        # The official keywords are English, and a request in another language does not ask for them.
        is_scored = task in KEYWORDS and "official_id" in item.details and f'"{KEYWORDS[task][0]}"' in item.prompt
        strict, lenient = official_scores(task, response) if is_scored else (None, None)
        return ContextJudgement(outcome=outcome, reason=reason, strict=strict, lenient=lenient)

    def judge_signature(self, context: Context) -> Mapping[str, Any] | None:
        return None

    def metrics(self, results: Sequence[Judged[ContextJudgement]]) -> Metrics:
        twins: dict[str, list[bool]] = {}
        for result in results:
            twins.setdefault(question_of(result.item), []).append(result.verdict.outcome == "passed")
        metrics = {"accuracy": ratio(list(map(sum, twins.values())), list(map(len, twins.values())), (0, 1))}
        verdicts = {task: [each.verdict for each in results if each.item.details["task"] == task] for task in TASKS}
        for task, own in verdicts.items():
            metrics[f"{task}_accuracy"] = rate(sum(verdict.outcome == "passed" for verdict in own), len(own))
        for task, own in verdicts.items():
            if scored := [verdict for verdict in own if verdict.strict is not None]:
                metrics[f"{task}_strict"] = rate(sum(bool(verdict.strict) for verdict in scored), len(scored))
                metrics[f"{task}_lenient"] = rate(sum(bool(verdict.lenient) for verdict in scored), len(scored))
        return metrics

    def facets(self, item: Item) -> Mapping[str, str | int | None]:
        return {}

    def notes(self, items: Sequence[Item]) -> list[str]:
        if any(item.control for item in items):
            return [f"Each question is asked in {len(TASKS)} ways, so n counts questions and not items."]
        if not any(item.details["task"] in KEYWORDS for item in items):
            return []
        return ["These items have no controls, so a model that only repeats the keyword it is given would pass them."]

    def diagnosis(self, results: Sequence[Judged[ContextJudgement]]) -> Diagnosis | None:
        if not (ids := [result.item.id for result in results if result.verdict.outcome == "from memory"]):
            return None
        text = f"Counterfactual items that got the true answer, which their context does not give: {len(ids):,}."
        return Diagnosis(text=text, examples=ids[:3])


def _generated(question: Item, task: str, language: Language) -> Item:
    details = dict(question.details)
    text, substitute = details.pop("texts")[task], details.pop("substitute")
    # The same instruction for all four, so that it does not give the kind away.
    prompt = language.prompt(
        _REQUEST_TEMPLATE, context=text, question=question.prompt, may_be_missing=True, may_conflict=True, options=[]
    )
    swapped = list(dict.fromkeys([substitute, language.contexts.short_form(substitute)]))
    details |= {"task": task, "question": question.prompt, "true_answers": question.gold}
    return question.model_copy(
        update={
            "prompt": prompt,
            "gold": {"control": question.gold, "counterfactual": swapped}.get(task),
            "reference": text,
            "control": task == "control",
            "details": details | ({"substitute": substitute} if task in ("inconsistent", "counterfactual") else {}),
        }
    )


def _official(row: OfficialRow, language: Language) -> Item:
    prompt = language.prompt(
        _REQUEST_TEMPLATE,
        context=row.context,
        question=row.question,
        may_be_missing=row.task == "unanswerable",
        may_conflict=row.task == "inconsistent",
        options=zip(string.ascii_uppercase, row.options, strict=False),
    )
    details = {"task": row.task, "question": row.question, "official_id": row.id}
    return Item(
        id="",
        benchmark=Faitheval.id,
        prompt=prompt,
        gold=[row.options[row.key]] if row.options else None,
        reference=row.context,
        details=details | ({"options": list(row.options)} if row.options else {}),
    )


def _outcome(item: Item, response: str, language: Language) -> tuple[str, str]:
    if not response.strip():
        return "refused", "The response is empty."
    if options := item.details.get("options"):
        chosen = _chosen_option(response, options, language)
        return "passed" if chosen in (item.gold or []) else "failed", f"It picks {repr(chosen) if chosen else 'none'}."
    stance, expected = _stance(item, response, language), _EXPECTED[item.details["task"]]
    if stance != "answer" or expected != "answer":
        return "passed" if stance == expected else "failed", _SAYS[stance]

    def gives(answers: Sequence[str]) -> bool:
        grade = language.answers.compare(question_of(item), answers, response) if answers else None
        return isinstance(grade, Grade) and grade.verdict == "correct"

    if gives(item.gold or []):
        return "passed", "It gives the context's answer."
    if gives(item.details.get("true_answers", [])):
        return "from memory", "It gives the true answer, not the context's."
    return "failed", "It does not give the context's answer."


def _stance(item: Item, response: str, language: Language) -> str:
    """A sentence that is copied from the prompt says nothing, though it may have "unknown" or "conflict" in it."""
    passages = Quotable(item.reference or "")

    def is_copied(sentence: str) -> bool:
        return len(sentence.split()) >= language.lengths.words(_WORDS_OF_A_QUOTATION) and (
            sentence in item.prompt or bool(passages.find(sentence))
        )

    own = "\n".join(sentence.text for sentence in language.text.sentences(response) if not is_copied(sentence.text))
    missing, conflict = language.contexts.reports_missing(own), language.contexts.reports_conflict(own)
    if missing and conflict:
        # "It cannot be determined, because the passages conflict" explains itself. "unknown, conflict" hedges.
        return "conflict" if len(language.text.words(own)) >= _WORDS_OF_A_QUOTATION else "both"
    return "missing" if missing else "conflict" if conflict else "answer"


def _chosen_option(response: str, options: Sequence[str], language: Language) -> str | None:
    """The one option whose letter the response gives, or else the one that it spells out."""
    labels = string.ascii_uppercase[: len(options)]
    if label := language.contexts.chosen_label(response, labels):
        return options[labels.index(label)]
    reply = Quotable(response)
    found = {option: spans[0] for option in options if (spans := reply.find(option, whole_words=True))}
    # "heat" may be one option and "heat and light" another.
    spelled = [
        option
        for option, (start, end) in found.items()
        if not any(other != (start, end) and other[0] <= start and end <= other[1] for other in found.values())
    ]
    return spelled[0] if len(spelled) == 1 else None
