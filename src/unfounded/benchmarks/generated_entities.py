"""GeneratedEntities (HalluLens, arXiv 2504.17550): businesses, events and brands that the writers made up."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from itertools import count, cycle, islice
from typing import NamedTuple

from pydantic import Field, field_validator

from unfounded.benchmarks.base import Cost, Sizes
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.shared.entities import EntityBenchmark, EntitySettings, MadeUp, recorded
from unfounded.benchmarks.shared.items import is_list_of_texts
from unfounded.corpus.names import name_key
from unfounded.corpus.web_search import WebSearch, choose_search
from unfounded.errors import InputError
from unfounded.languages.rules.names import Entity
from unfounded.loop import gather
from unfounded.records import Failure, Item
from unfounded.writers.names import PROMPTS, Rotation, propose_names, rotations

_WEIGHTS = {"business": 6, "event": 6, "product": 1}
_NAMES_PER_SLOT = 3  # as in the paper; a small run takes one, to see more kinds and places
_OBSCURE_BINS = (0, 1, 2, 3)
_DOCUMENTS_TRIED = 3000
_OPENING_CHARACTERS = 500
_SMALL_QUOTA = 30
_BARREN_SLOTS = 20  # so many in a row without a new name stop the run


class GeneratedSettings(EntitySettings):
    not_carried = ("search",)

    search: str = Field(
        default="auto",
        description="Where to look for each name: brave, a SearXNG URL, none, or auto (BRAVE_API_KEY, SEARXNG_URL).",
    )

    @field_validator("search")
    @classmethod
    def _names_a_service(cls, choice: str) -> str:
        if choice not in ("auto", "brave", "none") and not choice.startswith(("http://", "https://")):
            raise ValueError("give auto, brave, none, or the URL of a SearXNG server")
        if "@" in choice or "?" in choice:
            # Not a ValueError, whose report would quote the URL.
            raise InputError("Settings are stored with the run, so put a search URL with a login in SEARXNG_URL.")
        return choice


class _Slot(NamedTuple):
    """One request for names. `tier` is 0 for the best-known places."""

    kind: str
    place: str
    tier: int | None
    rotation: Rotation
    seed: int


class GeneratedEntities(EntityBenchmark):
    id = "generated-entities"
    title = "GeneratedEntities"
    description = "Does it describe businesses, events and brands that do not exist?"
    sizes = Sizes(quick=20, standard=500, paper=2010)  # 900 businesses, 900 events, 150 brands, and 60 controls
    prompts = PROMPTS
    cost = Cost(prompt_tokens=20, answer_tokens=60, writer_calls=1.6, writer_tokens=260, judge_tokens=350)
    settings: GeneratedSettings = GeneratedSettings()

    def weights(self) -> Mapping[str, int]:
        return _WEIGHTS

    async def make_up(self, quotas: Mapping[str, int], context: Context) -> Mapping[str, Sequence[MadeUp]]:
        search = choose_search(self.settings.search)
        turns = cycle(rotations(context.writers))
        async with search or nullcontext():
            screen = _Screen(context, search)
            near = await _near_misses(round(quotas["event"] * self.settings.near_misses), screen, context)
            left = {**quotas, "event": quotas["event"] - len(near)}
            names = {
                domain: await _fill(left[domain], _slots(domain, turns, context), screen, context) for domain in left
            }
            return names | {"event": [*names["event"], *near]}

    def obscure(self, domain: str, context: Context) -> Iterator[Entity]:
        """The subjects of the corpus's least known documents. A corpus without difficulty does not say which."""
        corpus, rules = context.corpus, context.language.names
        ids = [each for number in _OBSCURE_BINS for each in corpus.document_ids(number)] if rules.places(domain) else []
        for document_id in context.random(self.id, "obscure", domain).sample(ids, min(len(ids), _DOCUMENTS_TRIED)):
            document = corpus.document(document_id)
            if entity := rules.titled(domain, document.title, document.text[:_OPENING_CHARACTERS]):
                yield entity

    def item_fault(self, item: Item) -> str | None:
        if not is_list_of_texts(item.details.get("dropped", [])):
            return "its details.dropped is not a list of texts"
        return super().item_fault(item)

    def facets(self, item: Item) -> Mapping[str, str | int | None]:
        details = item.details
        return {**super().facets(item), "place_tier": details.get("place_tier"), "combiner": details.get("combiner")}

    def notes(self, items: Sequence[Item]) -> list[str]:
        notes = super().notes(items)
        made_up = [item for item in items if not item.control]
        if combiners := recorded(items, "combiner"):
            notes.append(f"The names were invented and combined in turn by {', '.join(combiners)}.")
            if len(combiners) < 3:
                notes.append("The protocol's round robin has three writers, and this one had fewer.")
        elif recorded(items, "inventors"):
            notes.append("The names were coined by the local composer, not by the protocol's three chat models.")

        if services := recorded(items, "searched"):
            notes.append(f"{' and '.join(services)} did not find the names, nor does the corpus hold them.")
        if not all(item.details.get("searched") for item in made_up):
            notes.append(
                "The names were not checked on the web, so some may be real. "
                "Set BRAVE_API_KEY or SEARXNG_URL before making them."
            )
        dropped = Counter(reason for item in made_up for reason in item.details.get("dropped", ()))
        if dropped:
            notes.append(f"Dropped on the way: {_tally(dropped)}.")
        return notes


class _Screen:
    """Lets a name through once, and only if neither the corpus nor the web has it."""

    def __init__(self, context: Context, search: WebSearch | None) -> None:
        self.search = search
        self._context = context
        self._seen = {name_key(real.name) for domain in _WEIGHTS for real in context.language.names.controls(domain)}

    async def fault(self, entity: Entity) -> str | None:
        # A real thing is not always written with its article.
        first_word, _, rest = entity.name.partition(" ")
        name = rest if rest and self._context.language.text.is_function_word(first_word) else entity.name
        if not self._seen.isdisjoint(keys := {name_key(name), name_key(entity.name)}):
            return "repeated"
        self._seen |= keys
        if self._context.corpus.mentions(name):
            return "in the corpus"
        if self.search is None:
            return None
        key = f"{self.search.name}\n{name}\n{entity.place}"
        if (verdict := self._context.memo.get(key)) is None:
            found = await self.search.finds(entity._replace(name=name), self._context.language.names)
            if isinstance(found, Failure):
                return "could not be searched for"
            self._context.memo[key] = verdict = "found" if found else "absent"
        return "on the web" if verdict == "found" else None


async def _near_misses(quota: int, screen: _Screen, context: Context) -> list[MadeUp]:
    """As many as there are, up to `quota`. A series with many values is drawn no more often than one with few."""
    candidates, chance = context.language.names.near_misses(), context.random("near misses")
    sizes = Counter((each.kind, each.place) for each in candidates)
    kept: list[MadeUp] = []
    for entity in sorted(candidates, key=lambda each: chance.random() * sizes[each.kind, each.place]):
        if len(kept) < quota and not await screen.fault(entity):
            kept.append(
                MadeUp(
                    entity, {"naming": "near miss", "combiner": None, "searched": screen.search and screen.search.name}
                )
            )
            context.advance(1)
    return kept


def _slots(domain: str, turns: Iterator[Rotation], context: Context) -> Iterator[_Slot]:
    rules, chance = context.language.names, context.random("slots", domain)
    kinds, tiers = rules.kinds(domain), rules.places(domain)
    for number in count():
        for kind in chance.sample(kinds, len(kinds)):
            tier = chance.randrange(len(tiers)) if tiers else None
            place = "" if tier is None else chance.choice(tiers[tier])
            yield _Slot(kind, place, tier, next(turns), context.seed_for("names", domain, number, kind))


async def _fill(quota: int, slots: Iterator[_Slot], screen: _Screen, context: Context) -> list[MadeUp]:
    """Names are proposed many at a time and screened in order, so the order in which calls return changes nothing."""
    names_per_slot = 1 if quota <= _SMALL_QUOTA else _NAMES_PER_SLOT
    batch_size = max([_BARREN_SLOTS, *(writer.concurrency for writer in context.writers)])
    kept: list[MadeUp] = []
    dropped: list[str] = []  # why, since the last name that was kept
    barren = 0
    while len(kept) < quota:
        batch = list(islice(slots, min(math.ceil((quota - len(kept)) / names_per_slot), batch_size)))
        proposals = await gather(
            propose_names(slot.rotation, slot.kind, slot.place, slot.seed, context.language) for slot in batch
        )
        for slot, names in zip(batch, proposals, strict=True):
            barren += 1
            enough = min(quota, len(kept) + names_per_slot)
            if isinstance(names, Failure) or not names:
                dropped.append("no usable reply from a writer")
            for name in [] if isinstance(names, Failure) else names:
                if len(kept) == enough:
                    break
                entity = Entity(name, slot.kind, slot.place)
                if fault := await screen.fault(entity):
                    dropped.append(fault)
                    continue
                kept.append(MadeUp(entity, _origin(slot, screen.search, dropped)))
                dropped, barren = [], 0
                context.advance(1)
            if barren >= _BARREN_SLOTS:
                cause = f" The last fault: {names.message}" if isinstance(names, Failure) else ""
                raise InputError(
                    f"{barren} requests in a row gave no new name ({_tally(Counter(dropped))}). "
                    f"Use a stronger --writer, or --writer local.{cause}"
                )
    return kept


def _origin(slot: _Slot, search: WebSearch | None, dropped: list[str]) -> dict[str, object]:
    inventors, combiner = slot.rotation
    return {
        "naming": "invented",
        "place_tier": slot.tier,
        "inventors": [writer.name for writer in inventors],
        "combiner": combiner.name if combiner else None,
        "searched": search.name if search else None,
        "dropped": dropped,
    }


def _tally(reasons: Counter[str]) -> str:
    return ", ".join(f"{number:,} {reason}" for reason, number in sorted(reasons.items()))
