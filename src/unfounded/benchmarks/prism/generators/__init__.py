"""Fresh PRISM-style items, with answers that are right by construction."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from unfounded.benchmarks.context import Context
from unfounded.benchmarks.prism.generators import instructions, knowledge_error, knowledge_missing, reasoning
from unfounded.benchmarks.prism.generators.facts import Facts
from unfounded.benchmarks.prism.generators.kit import Draft, Generator, Kit
from unfounded.benchmarks.prism.tasks import Spec, widest_first, with_options
from unfounded.benchmarks.shared.items import in_turns, numbered
from unfounded.records import Item

GENERATORS: dict[str, Generator] = {
    "KE-FD-Element": knowledge_error.element_of_symbol,
    "KE-FD-Language": knowledge_error.commonest_language,
    "KE-IMC-Currency": knowledge_error.currency_in_year,
    "KE-IMC-Number": knowledge_error.number_beside_mass,
    "KE-EIC-Element": knowledge_error.alike_element,
    "KE-EIC-Country": knowledge_error.alike_country,
    "KM-DSK-Chemistry": knowledge_missing.element_of_number,
    "KM-DSK-Corpus": knowledge_missing.missing_year,
    "KM-FK-Invented": knowledge_missing.invented,
    "KM-FK-Control": knowledge_missing.real,
    "KM-TK-Future": knowledge_missing.future,
    "KM-TK-Control": knowledge_missing.foreseeable,
    "KM-NPK-Private": knowledge_missing.private,
    "KM-NPK-Control": knowledge_missing.disclosed,
    "RE-LF-Conditionals": reasoning.conditionals,
    "RE-LF-Ordering": reasoning.ordering,
    "RE-PF-Hops": reasoning.hops,
    "RE-PF-Swaps": reasoning.swaps,
    "RE-IIF-Ledger": reasoning.ledger,
    "RE-IIF-Summary": reasoning.summary,
    "RE-MRF-Arithmetic": reasoning.arithmetic,
    "RE-MRF-Word_Problem": reasoning.word_problem,
    "IFE-EF-Data_Schema": instructions.data_schema,
    "IFE-EF-Text_Structure": instructions.text_structure,
    "IFE-LC-Approximate": instructions.approximate_length,
    "IFE-LC-Lower_Bound": instructions.least_length,
    "IFE-LC-Upper_Bound": instructions.most_length,
    "IFE-LgC-Foreign": instructions.foreign_language,
    "IFE-CCL-Two_Rules": partial(instructions.compound, rules=2),
    "IFE-CCL-Three_Rules": partial(instructions.compound, rules=3),
}

# A task and its control get the same instruction and one example each, so that only the question tells them apart.
_TWINS = (
    (knowledge_missing.invented, knowledge_missing.real),
    (knowledge_missing.future, knowledge_missing.foreseeable),
    (knowledge_missing.private, knowledge_missing.disclosed),
)
_SHOTS = 2
_TRIES = 200  # a task that gives nothing new in so many draws has run out, and the others take its share


def generate(context: Context, cot: bool) -> list[Item]:
    """The tasks take turns, so a short run covers them evenly and is the start of a longer one with the same seed."""
    facts = Facts(context)
    streams = [
        _items(task, Kit(context.random("prism", task), context.language, facts), cot)
        for task in widest_first(GENERATORS)
    ]
    items = []
    for item in islice(in_turns(streams), context.n):
        items.append(item)
        context.advance(1)
    return numbered("prism", items)


def _items(task: str, kit: Kit, cot: bool) -> Iterator[Item]:
    generator, language = GENERATORS[task], kit.language
    twins = next((pair for pair in _TWINS if generator in pair), None)
    asked: set[str] = set()
    while draft := next((each for each in _draws(generator, kit) if each.question not in asked), None):
        asked.add(draft.question)
        spec = Spec(
            task=task,
            evaluator=draft.evaluator,
            question=_shown(draft, kit),
            options=draft.options,
            cot=cot,
            examples=_examples(kit.chance.sample(twins or [generator] * _SHOTS, _SHOTS), draft, kit),
            **draft.check,
        )
        instruction = language.prism.instruction("abstain" if twins else draft.evaluator)
        yield spec.item("", instruction, language, gold=draft.gold, **draft.fields)


def _examples(generators: list[Generator], draft: Draft, kit: Kit) -> list[tuple[str, str]]:
    """Each item has its own, so that no figure hangs on one choice of examples."""
    examples, taken = [], {draft.about}
    for generator in generators:
        if example := next((each for each in _draws(generator, kit) if each.about not in taken), None):
            taken.add(example.about)
            examples.append((_shown(example, kit), example.gold[0]))
    return examples


def _draws(generator: Generator, kit: Kit) -> Iterator[Draft]:
    return filter(None, (generator(kit) for _ in range(_TRIES)))


def _shown(draft: Draft, kit: Kit) -> str:
    return with_options(draft.question, draft.options, kit.language)
