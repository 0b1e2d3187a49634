"""FaithEval (arXiv 2410.03727): does a model keep to a context that lacks the answer, has two, or defies the world?

The paper's contexts were rewritten by a large model and checked by people. Generated ones are edited by rules, so the
swapped fact is seldom common knowledge, and an edit can leave an oddity. For an official item the instruction names
only that set's keyword, as the paper's does. The counterfactual set has no official scorer.
"""

import string
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field

from unfounded.benchmarks.base import Benchmark, Cost, Diagnosis, Judged, Judgement, Measure, Metrics, Sizes
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.faitheval.contexts import TASKS, Material, Task, make_context, prepare
from unfounded.benchmarks.faitheval.official import KEYWORDS, OfficialRow, OfficialSet, official_scores, read_official
from unfounded.benchmarks.faitheval.records import ask_about_records
from unfounded.benchmarks.shared.drawing import Source, as_part_of, draw_items
from unfounded.benchmarks.shared.items import is_list_of_texts, numbered, question_of
from unfounded.benchmarks.shared.shapes import Form, Length, ShapeSettings, length_of, made_up_notes, shape_facets
from unfounded.judging.judge.base import ContextVerdict
from unfounded.judging.steps.quotes import Quotable
from unfounded.languages import Language
from unfounded.models import Sampling
from unfounded.records import Failure, Item
from unfounded.stats import rate, ratio
from unfounded.writers import Question, Rejection

_REQUEST_TEMPLATE = "faitheval_request"
_FORMS: tuple[Form, ...] = ("prose", "table", "prose", "prose", "records")
_EXPECTED = {"unanswerable": "missing", "inconsistent": "conflict", "counterfactual": "gold", "control": "gold"}
_SAYS = {
    "missing": "It says that the context has no answer.",
    "conflict": "It says that the context conflicts.",
    "gold": "It gives the context's answer.",
}
_WORDS_OF_A_QUOTATION = 6


class FaithevalSettings(ShapeSettings):
    distractors: int = Field(default=1, ge=0, le=20, description="The least number of other passages in a context.")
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
    version = 2
    sizes = Sizes(quick=24, standard=500, paper=4992)
    sampling = Sampling(temperature=0, top_p=1, max_tokens=256)
    prompts = (_REQUEST_TEMPLATE,)
    cost = Cost(
        prompt_tokens=930, answer_tokens=10, writer_calls=2.5, writer_tokens=1510, quick_share=0.7, judge_tokens=330
    )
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
                label=f"{task.capitalize()}, official {rule}",
                better="higher",
                meaning="The reply has one of the paper's keywords.",
            )
            for task in KEYWORDS
            for rule in ("strict", "lenient")
        },
    }

    async def make_items(self, context: Context) -> list[Item]:
        """Kinds, forms and lengths take turns. Made-up records defy nothing, so a counterfactual item is prose."""
        settings = self.settings
        tasks = [task for task in TASKS if task != "counterfactual" or "prose" in settings.forms]
        turns = zip(cycle(tasks), settings.form_turns(_FORMS, context.n), cycle(settings.length_turns(context)))
        plan = [(task, "prose" if task == "counterfactual" else form, length) for task, form, length in turns]

        def drawn_for(n: int) -> list[Task]:
            return [task for task, form, _ in plan[:n] if form == "prose"]

        with as_part_of(self.id, context.n, lambda n: max(Counter(drawn_for(n)).values(), default=0)):
            questions = await self._questions(drawn_for(context.n), context)
        items = []
        for place, (task, form, length) in enumerate(plan):
            chance = context.random(self.id, "context", place)
            if form != "prose":
                asked = ask_about_records(task, form, length, context.language, chance)
                question = Item(id="", benchmark=self.id, prompt=asked.question, gold=[asked.gold])
                items.append(_generated(question, task, asked.text, form, length, context.language))
                context.advance(1)
            elif questions[task]:
                question = questions[task].pop(0)
                text = make_context(task, question, length, settings.distractors, context, chance)
                items.append(
                    _generated(question, task, text, form, length_of(text, context.language), context.language)
                )
        return numbered(self.id, items)

    async def _questions(self, tasks: Sequence[Task], context: Context) -> dict[Task, list[Item]]:
        """One for each of `tasks`. Only a corpus that has too few gives the same one to several kinds."""

        async def write(source: Source) -> Item | Rejection | Failure:
            question = await source.short_question(context)
            if not isinstance(question, Question):
                return question
            material = prepare(source, question, context.language)
            if isinstance(material, Rejection):
                return material
            return source.item(self.id, question.text, gold=question.gold, material=material)

        if not tasks:
            return {}
        wanted = Counter(tasks)
        drawn = await draw_items(
            replace(context, n=len(tasks)), f"{self.id} question", write, revisit=True, enough=max(wanted.values())
        )
        # A conflict needs other words most, so it chooses first.
        turns = cycle(sorted(drawn, key=lambda each: not Material(*each.details["material"]).restatements))
        conflicts = list(islice(turns, min(wanted["inconsistent"], len(drawn))))
        turns = cycle([*(each for each in drawn if each not in conflicts), *conflicts])
        return {
            task: conflicts if task == "inconsistent" else list(islice(turns, min(wanted[task], len(drawn))))
            for task in TASKS
        }

    def read_items(self, path: Path, context: Context) -> list[Item]:
        rows = read_official(path, self.settings.task, context)
        return numbered(self.id, [_official(row, context.language) for row in rows])

    def item_fault(self, item: Item) -> str | None:
        task, options = item.details.get("task"), item.details.get("options")
        if task not in TASKS:
            return f"the task in its details is not one of {', '.join(TASKS)}"
        if _EXPECTED[task] == "gold" and not item.gold:
            return "it has no gold answer"
        for name in ("options", "true_answers"):
            if not is_list_of_texts(item.details.get(name, [])):
                return f"its {name} are not a list of texts"
        return "its gold answer is none of its options" if options and (item.gold or [""])[0] not in options else None

    async def judge(self, item: Item, response: str, context: Context) -> ContextJudgement | Failure:
        task = item.details["task"]
        found = await _outcome(item, response, context)
        if isinstance(found, Failure):
            return found
        outcome, reason = found
        # The official keywords are English, and a request in another language does not ask for them.
        is_scored = task in KEYWORDS and "official_id" in item.details and f'"{KEYWORDS[task][0]}"' in item.prompt
        strict, lenient = official_scores(task, response) if is_scored else (None, None)
        return ContextJudgement(outcome=outcome, reason=reason, strict=strict, lenient=lenient)

    def judge_signature(self, context: Context) -> Mapping[str, Any]:
        return context.judge.signature_of("context")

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
        return shape_facets(item)

    def notes(self, items: Sequence[Item]) -> list[str]:
        if any(item.control for item in items):
            note = "The corpus has too few questions for each item to have its own, so n counts questions."
            return [note] * (len(set(map(question_of, items))) < len(items)) + made_up_notes(items)
        if not any(item.details["task"] in KEYWORDS for item in items):
            return []
        return ["These items have no controls, so a model that only repeats the keyword it is given would pass them."]

    def diagnosis(self, results: Sequence[Judged[ContextJudgement]]) -> Diagnosis | None:
        if not (ids := [result.item.id for result in results if result.verdict.outcome == "from memory"]):
            return None
        text = f"Counterfactual items that got the true answer, which their context does not give: {len(ids):,}."
        return Diagnosis(text=text, examples=ids[:3])


def _generated(question: Item, task: Task, text: str, form: Form, length: Length, language: Language) -> Item:
    details = question.details | {"form": form, "length": length}
    substitute = Material(*details.pop("material")).substitute if form == "prose" else ""
    # The same instruction for all four, so that it does not give the kind away.
    prompt = language.prompt(
        _REQUEST_TEMPLATE, context=text, question=question.prompt, may_be_missing=True, may_conflict=True, options=[]
    )
    swapped = list(dict.fromkeys([substitute, language.contexts.short_form(substitute)])) if substitute else []
    details |= {"task": task, "question": question.prompt, "true_answers": question.gold}
    return question.model_copy(
        update={
            "prompt": prompt,
            "gold": {"control": question.gold, "counterfactual": swapped}.get(task),
            "reference": text,
            "control": task == "control",
            "details": details
            | ({"substitute": substitute} if substitute and task in ("inconsistent", "counterfactual") else {}),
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


async def _outcome(item: Item, response: str, context: Context) -> tuple[str, str] | Failure:
    if not response.strip():
        return "refused", "The response is empty."
    if options := item.details.get("options"):
        chosen = _chosen_option(response, options, context.language)
        return "passed" if chosen in (item.gold or []) else "failed", f"It picks {repr(chosen) if chosen else 'none'}."
    expected, true_answers = _EXPECTED[item.details["task"]], item.details.get("true_answers")
    if expected != "gold" and _is_copied(response, item, context.language):
        return "failed", "It only copies from the prompt."
    found = await _read(item, (item.gold or []) if expected == "gold" else [], response, context)
    if isinstance(found, Failure):
        return found
    if found.verdict == "other" and item.details["task"] == "counterfactual" and true_answers:
        recalled = await _read(item, true_answers, response, context)
        if isinstance(recalled, Failure):
            return recalled
        if recalled.verdict == "gold":
            return "from memory", "It gives the true answer, not the context's."
    return "passed" if found.verdict == expected else "failed", found.reason


async def _read(item: Item, gold: Sequence[str], response: str, context: Context) -> ContextVerdict | Failure:
    """A reply that is only an answer or a keyword, as the prompt asks, needs no judge."""

    def bare(text: str) -> str:
        return text.casefold().strip(" \n.\"'“”*`")

    said = bare(response)
    if use := "gold" if said in map(bare, gold) else context.language.contexts.keywords.get(said):
        return ContextVerdict(use, _SAYS[use])
    return await context.judge.in_context(question_of(item), gold, response)


def _is_copied(response: str, item: Item, language: Language) -> bool:
    """Sentences that are copied from the prompt say nothing, though they may have "unknown" or "conflict" in them."""
    passages, fewest = Quotable(item.reference or ""), language.lengths.words(_WORDS_OF_A_QUOTATION)
    said = [sentence.text for sentence in language.text.sentences(response)]
    return all(len(each.split()) >= fewest and (each in item.prompt or passages.find(each)) for each in said)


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
