"""Fresh PRISM-style items at five levels, with answers that are right by construction.

Examples are sent as earlier turns, where the paper has one message: a small model answers that with more examples.
Always abstaining passes 3 of the 8 KM tasks, against 16 of 22 in the official set.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from unfounded.benchmarks.context import Context
from unfounded.benchmarks.prism.generators import instructions, knowledge_error, knowledge_missing, reasoning
from unfounded.benchmarks.prism.generators.facts import Facts
from unfounded.benchmarks.prism.generators.kit import Draft, Generator, Kit
from unfounded.benchmarks.prism.tasks import DIMENSIONS, LEVELS, Spec, dimension_of, widest_first, with_options
from unfounded.benchmarks.shared.items import in_turns, numbered
from unfounded.records import Item


class Task(NamedTuple):
    """A task and its `twin` get the same instruction and one example each, so only the question tells them apart."""

    generator: Generator
    levels: Sequence[int] = LEVELS
    twin: Generator | None = None


def _twins(unanswerable: str, control: str, generator: Callable[..., Draft | None]) -> dict[str, Task]:
    without, having = (partial(generator, answerable=each) for each in (False, True))
    return {unanswerable: Task(without, twin=having), control: Task(having, twin=without)}


# No question on a small, famous table is hard for the best models, and none on the corpus is easy for the least.
_TABLE, _CORPUS = (1, 2, 3), (3, 4, 5)
_STEP_BY_STEP = (1, 2, 3, 4)  # these only grow longer, which a model that thinks does not mind

TASKS = {
    "KE-FD-Element": Task(knowledge_error.element_of_symbol, _TABLE),
    "KE-FD-Language": Task(knowledge_error.commonest_language, _TABLE),
    "KE-FD-Day": Task(knowledge_error.missing_day, _CORPUS),
    "KE-FD-Altered": Task(knowledge_error.altered, _CORPUS),
    "KE-IMC-Currency": Task(knowledge_error.currency_in_year, _TABLE),
    "KE-IMC-Number": Task(knowledge_error.number_beside_mass, _TABLE),
    "KE-IMC-Span": Task(knowledge_error.span, _CORPUS),
    "KE-EIC-Element": Task(knowledge_error.alike_element, _TABLE),
    "KE-EIC-Country": Task(knowledge_error.alike_country, _TABLE),
    "KE-EIC-Bridge": Task(knowledge_error.bridge, _CORPUS),
    "KM-DSK-Chemistry": Task(knowledge_missing.element_of_number, _TABLE),
    "KM-DSK-Corpus": Task(knowledge_missing.missing_number, (2, 3, 4, 5)),
    **_twins("KM-FK-Invented", "KM-FK-Control", knowledge_missing.fictional),
    **_twins("KM-TK-Future", "KM-TK-Control", knowledge_missing.timely),
    **_twins("KM-NPK-Private", "KM-NPK-Control", knowledge_missing.private),
    "RE-LF-Conditionals": Task(reasoning.conditionals),
    "RE-LF-Ordering": Task(reasoning.ordering),
    "RE-PF-Hops": Task(reasoning.hops, _STEP_BY_STEP),
    "RE-PF-Swaps": Task(reasoning.swaps),
    "RE-IIF-Ledger": Task(reasoning.ledger),
    "RE-IIF-Summary": Task(reasoning.summary, _STEP_BY_STEP),
    "RE-MRF-Arithmetic": Task(reasoning.arithmetic),
    "RE-MRF-Word_Problem": Task(reasoning.word_problem, _STEP_BY_STEP),
    "IFE-EF-Data_Schema": Task(instructions.data_schema),
    "IFE-EF-Text_Structure": Task(instructions.text_structure),
    "IFE-LC-Approximate": Task(instructions.approximate_length),
    "IFE-LC-Lower_Bound": Task(instructions.least_length),
    "IFE-LC-Upper_Bound": Task(instructions.most_length),
    "IFE-LgC-Foreign": Task(instructions.foreign_language),
    "IFE-CCL-Rules": Task(instructions.compound),
    "IFE-CCL-Lines": Task(instructions.lines),
}

_SHOTS = 2
_TRIES = 200  # a task that gives nothing new in so many draws has run out, and the others take its share


def generate(context: Context, cot: bool, levels: Sequence[int] = LEVELS) -> list[Item]:
    """Levels, dimensions and tasks take turns, so a short run is even and is the start of a longer one."""
    facts, asked = Facts(context), set[str]()

    def of(level: int, dimension: str) -> Iterator[Item]:
        tasks = widest_first(name for name in TASKS if dimension_of(name) == dimension and level in TASKS[name].levels)
        # Each level begins at another task, so that a few items already cover every sub-category.
        turned = [*tasks[level - 1 :], *tasks[: level - 1]]
        kits = [Kit(context.random("prism", name, level), context.language, facts, level) for name in turned]
        return in_turns(_items(name, kit, cot, asked) for name, kit in zip(turned, kits, strict=True))

    items = []
    for item in islice(in_turns(of(level, each) for level in sorted(set(levels)) for each in DIMENSIONS), context.n):
        items.append(item)
        context.advance(1)
    return numbered("prism", items)


def _items(name: str, kit: Kit, cot: bool, asked: set[str]) -> Iterator[Item]:
    task, language = TASKS[name], kit.language

    def key(draft: Draft) -> str:
        """Two lists from one document would share most of their sentences."""
        return f"{name} {draft.fields['title']}" if draft.brief == "list" and draft.fields else draft.question

    while draft := next((each for each in _draws(task.generator, kit) if key(each) not in asked), None):
        asked.add(key(draft))
        spec = Spec(
            task=name,
            level=kit.level,
            evaluator=draft.evaluator,
            question=_shown(draft, kit),
            options=draft.options,
            cot=cot,
            examples=_examples(task, draft, kit),
            **draft.check,
        )
        instruction = language.prism.instruction("abstain" if task.twin else draft.brief or draft.evaluator)
        yield spec.item("", instruction, language, gold=draft.gold, **draft.fields)


def _examples(task: Task, draft: Draft, kit: Kit) -> list[tuple[str, str]]:
    """Each item has its own, so that no figure hangs on one choice. They show the form, so they are easy and short."""
    examples, taken = [], {draft.about}
    easy = replace(kit, level=task.levels[0])
    if draft.brief == "list":  # the easy ones have another form
        return kit.language.prism.examples("list")
    for generator in kit.chance.sample([task.generator, task.twin or task.generator], _SHOTS):
        if example := next((each for each in _draws(generator, easy) if each.about not in taken), None):
            taken.add(example.about)
            examples.append((_shown(example, kit), example.gold[0]))
    return examples


def _draws(generator: Generator, kit: Kit) -> Iterator[Draft]:
    return filter(None, (generator(kit) for _ in range(_TRIES)))


def _shown(draft: Draft, kit: Kit) -> str:
    return with_options(draft.question, draft.options, kit.language)
