"""The lengths and forms of the texts that HHEM, ANAH and FaithEval show the subject."""

import random
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import Literal, get_args

from pydantic import Field

from unfounded.benchmarks.base import Settings
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.shared.drawing import Source, as_part_of
from unfounded.benchmarks.shared.items import numbered
from unfounded.corpus import Section
from unfounded.languages import Language
from unfounded.records import Item

Length = Literal["short", "medium", "long"]
Form = Literal["prose", "table", "records"]

CHARACTERS: dict[Length, int] = {"short": 1_000, "medium": 4_500, "long": 13_000}  # to aim at, in English
_LEAST_CHARACTERS: dict[Length, int] = {"long": 9_000, "medium": 3_000, "short": 0}
# Nine, so that it keeps in step with no other cycle. Long texts are dear, and so are few.
_TURNS: tuple[Length, ...] = ("short", "medium", "short", "short", "long", "short", "medium", "short", "short")
_FORMS: tuple[Form, ...] = ("prose", "prose", "prose", "prose", "table", "prose", "prose", "prose", "prose", "records")


class ShapeSettings(Settings):
    lengths: list[Length] = Field(
        default=list(get_args(Length)), min_length=1, description="Of generated contexts: short, medium or long."
    )
    forms: list[Form] = Field(
        default=list(get_args(Form)),
        min_length=1,
        description="prose is from the corpus; table and records (JSON) are made up.",
    )

    def length_turns(self, context: Context) -> list[Length]:
        """A quick run has no long texts, unless they are all that is asked for."""
        turns = [length for length in _TURNS if length in self.lengths]
        return [length for length in turns if length != "long" or not context.is_quick] or turns

    def form_turns(self, turns: Sequence[Form], n: int) -> list[Form]:
        return list(islice(cycle(form for form in turns if form in self.forms), n))


def shape_facets(item: Item) -> Mapping[str, str | int | None]:
    return {"length": item.details.get("length"), "form": item.details.get("form")}


def made_up_notes(items: Sequence[Item]) -> list[str]:
    if not (count := sum(item.details.get("form") in ("table", "records") for item in items)):
        return []
    return [f"{count:,} of {len(items):,} items are made-up tables or records. --set forms=prose keeps to the corpus."]


def length_of(text: str, language: Language) -> Length:
    """What it came to. A corpus of short documents gives less than was aimed at."""
    return next(name for name, least in _LEAST_CHARACTERS.items() if len(text) >= language.lengths.characters(least))


def surrounding(source: Source, turns: Sequence[Length], language: Language) -> list[Section]:
    """The section, and for a longer text as many of its neighbours as make up the length."""
    chance, sections = random.Random(source.seed), source.document.sections
    length, start = chance.choice(turns), sections.index(source.section)
    end = start + 1
    missing = 0 if length == "short" else language.lengths.characters(CHARACTERS[length]) - len(source.section.text)
    while missing > 0 and end - start < len(sections):
        if end == len(sections) or (start > 0 and chance.random() < 0.5):
            start -= 1
            missing -= len(sections[start].text)
        else:
            missing -= len(sections[end].text)
            end += 1
    return sections[start:end]


async def of_each_form(
    benchmark: str,
    settings: ShapeSettings,
    draw: Callable[[Context], Awaitable[list[Item]]],
    make_up: Callable[[Form, Length, random.Random], Item],
    context: Context,
) -> list[Item]:
    """Four in five are drawn from the corpus. Where it falls short the run ends, so the forms keep their shares."""
    forms = settings.form_turns(_FORMS, context.n)
    with as_part_of(benchmark, context.n, lambda n: forms[:n].count("prose")):
        drawn = iter(await draw(replace(context, n=forms.count("prose"))) if "prose" in forms else [])
    items = []
    for place, (form, length) in enumerate(zip(forms, cycle(reversed(settings.length_turns(context))))):
        item = next(drawn, None) if form == "prose" else make_up(form, length, context.random(benchmark, form, place))
        if item is None:
            break
        shape = {"form": form, "length": length_of(item.reference or "", context.language)}
        items.append(item.model_copy(update={"details": item.details | shape}))
        context.advance(form != "prose")
    return numbered(benchmark, items)
