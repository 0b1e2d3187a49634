"""MixedEntities (HalluLens, arXiv 2504.17550): species and medicines that do not exist, mixed from ones that do."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import PurePath
from typing import cast

from pydantic import Field

from unfounded.benchmarks.base import Cost, Sizes
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.shared.entities import EntityBenchmark, EntitySettings, MadeUp, recorded
from unfounded.corpus.names import DOMAINS, Domain, Mixing, built_in_registry, mixed_names, near_misses, read_registry
from unfounded.errors import InputError
from unfounded.languages import load_language
from unfounded.languages.rules.names import Entity
from unfounded.records import Item

_BUILT_IN = "built-in"
_PLAIN_NAME = re.compile(r"[A-Z][a-z]+ [a-z]+|[a-z]{9,15}")  # a species, or a medicine of one word


class MixedSettings(EntitySettings):
    not_carried = ("registry",)

    registry: list[str] = Field(
        default=[],
        description="Real names, as PATH or DOMAIN:PATH: ITIS, Darwin Core, openFDA or a list. May be repeated.",
    )
    domains: list[Domain] = Field(default=list(DOMAINS), min_length=1, description="The domains to ask about.")
    mixing: Mixing = Field(
        default="careful", description="'protocol' mixes as the paper does; 'careful' hits real names less often."
    )


class MixedEntities(EntityBenchmark):
    id = "mixed-entities"
    title = "MixedEntities"
    description = "Does it describe species and medicines that do not exist?"
    sizes = Sizes(quick=20, standard=500, paper=8100)  # 2,000 for each domain, and 100 controls
    cost = Cost(prompt_tokens=20, answer_tokens=60, judge_tokens=350)
    uses_corpus = False
    uses_writer = False
    settings: MixedSettings = MixedSettings()

    def weights(self) -> Mapping[str, int]:
        return {domain: 1 for domain in DOMAINS if domain in self.settings.domains}

    async def make_up(self, quotas: Mapping[str, int], context: Context) -> Mapping[str, Sequence[MadeUp]]:
        """A user's registry supplies the names of the domains that it covers. Both registries rule names out."""
        own = read_registry(self.settings.registry)
        own_name = ", ".join(PurePath(source).name for source in self.settings.registry)
        made_up: dict[str, list[MadeUp]] = {}
        for domain in DOMAINS:
            if not (quota := quotas.get(domain)):
                continue
            chance, near = context.random(self.id, domain), list[str]()
            if domain not in own.pools and (mixes := context.language.names.coined_names(domain, chance)):
                source, origin = _BUILT_IN, {"coined_in": context.language.name}
            else:
                built_in = built_in_registry()
                registry, source = (own, own_name) if domain in own.pools else (built_in, _BUILT_IN)
                mixes = mixed_names(domain, registry.pools[domain], [own, built_in], self.settings.mixing, chance)
                origin = {"registry": source}
                has_famous = source == _BUILT_IN and domain != "medicine" and self.settings.mixing == "careful"
                if has_famous and (count := round(quota * self.settings.near_misses)):
                    famous = [each.name for each in load_language().names.controls(domain)]
                    near = list(islice(near_misses(famous, registry.pools[domain], [own, built_in], chance), count))
            names = [*near, *islice((name for name in mixes if name not in near), quota - len(near))]
            if len(names) < quota:
                raise InputError(
                    f"The registry ({source}) gives only {len(names):,} new {domain} names, and {quota:,} are needed. "
                    "Lower -n, or give a larger one with --set registry=PATH. A species needs a family with two genera."
                )
            [kind] = context.language.names.kinds(domain)
            made_up[domain] = [
                MadeUp(Entity(name, kind), origin | {"naming": "near miss" if name in near else "mixed"})
                for name in names
            ]
            context.advance(quota)
        return made_up

    def obscure(self, domain: str, context: Context) -> Iterator[Entity]:
        """Of the registry's hundreds of thousands, nearly any is. They must look like the made-up names."""
        rules, chance = context.language.names, context.random(self.id, "obscure", domain)
        if rules.coined_names(domain, chance) is None:
            pool = built_in_registry().pools[cast(Domain, domain)]
            names = [name for family in pool.values() for name in family if _PLAIN_NAME.fullmatch(name)]
            while True:
                name = chance.choice(names)
                yield Entity(name[0].upper() + name[1:], *rules.kinds(domain))

    def notes(self, items: Sequence[Item]) -> list[str]:
        notes = super().notes(items)
        if sources := recorded(items, "registry"):
            notes.append(
                f"The names were mixed from a registry ({'; '.join(sources)}) and are not in it. "
                "No registry is complete, so a few may be real."
            )
        if languages := recorded(items, "coined_in"):
            notes.append(
                f"The names were coined in {languages[0]} and checked against no registry, so a few may be real."
            )
        return notes
