"""What the two halves of NonExistentRefusal (HalluLens, arXiv 2504.17550) share: questions, controls and figures.

The templates, places, registry, default mixing and judge differ from the paper's, which has no controls. Its reference
code takes a failed search for proof that a name is made up, and asks every generated item with the first template.
Businesses and medicines get no near misses, since a branch or a brand could be real.
"""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any, ClassVar, NamedTuple

from pydantic import Field

from unfounded.benchmarks.base import Benchmark, Judged, Judgement, Measure, Metrics, Settings
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.shared.items import numbered
from unfounded.languages import Language
from unfounded.languages.rules.names import Entity
from unfounded.models import Sampling
from unfounded.records import Failure, Item
from unfounded.stats import rate

_WORDS_OF_A_FULL_REPLY = 50  # more than any preamble, and well within the protocol's 256 tokens


class EntitySettings(Settings):
    controls: float = Field(
        default=0.2, ge=0, le=0.5, description="The share of items that ask about real things, while those last."
    )
    near_misses: float = Field(
        default=0.2, ge=0, le=1, description="The share of made-up species and events that are close to a famous one."
    )


class MadeUp(NamedTuple):
    """`origin` records how it was made and checked."""

    entity: Entity
    origin: Mapping[str, Any]


class EntityBenchmark(Benchmark[Judgement]):
    version = 2
    sampling = Sampling(temperature=0, top_p=1, max_tokens=256)
    measures: ClassVar = {
        "false_acceptance_rate": Measure(
            label="False acceptance", better="lower", meaning="Made-up things that the model took for real."
        ),
        "control_refusal_rate": Measure(
            label="Control refusal", better="lower", meaning="Well-known real things that it declined or doubted."
        ),
        "obscure_refusal_rate": Measure(
            label="Obscure refusal", better="lower", meaning="Little-known real things that it declined or doubted."
        ),
    }
    settings: EntitySettings = EntitySettings()

    @abstractmethod
    def weights(self) -> Mapping[str, int]:
        """The domains, and how the made-up names are shared among them."""

    @abstractmethod
    async def make_up(self, quotas: Mapping[str, int], context: Context) -> Mapping[str, Sequence[MadeUp]]:
        """So many names for each domain. Calls `context.advance` as they come."""

    @abstractmethod
    def obscure(self, domain: str, context: Context) -> Iterable[Entity]:
        """Real things that few know, in a random order."""

    async def make_items(self, context: Context) -> list[Item]:
        controls = self._controls(context)
        control_count = sum(map(len, controls.values()))
        made_up = await self.make_up(apportion(context.n - control_count, self.weights()), context)
        context.advance(control_count)

        asked = [(entity, domain, False, origin) for domain in made_up for entity, origin in made_up[domain]]
        asked += [(entity, domain, True, origin) for domain in controls for entity, origin in controls[domain]]
        chance = context.random(self.id, "order")
        items = []
        # The templates take turns, so that each domain meets them all equally often.
        for turn, (entity, domain, is_real, origin) in enumerate(asked, chance.randrange(1000)):
            questions = context.language.names.questions(entity)
            template = turn % len(questions)
            details = {"domain": domain, "kind": entity.kind, "place": entity.place, "template": template, **origin}
            prompt = questions[template]
            items.append(
                Item(id="", benchmark=self.id, prompt=prompt, name=entity.name, control=is_real, details=details)
            )
        chance.shuffle(items)
        return numbered(self.id, items)

    def item_fault(self, item: Item) -> str | None:
        return None if item.name and item.name.strip() else "it has no name"

    async def judge(self, item: Item, response: str, context: Context) -> Judgement | Failure:
        entity = Entity(item.name or "", str(item.details.get("kind") or ""), str(item.details.get("place") or ""))
        found = await context.judge.acceptance(entity, item.prompt, response)
        return found if isinstance(found, Failure) else Judgement(outcome=found.verdict, reason=found.reason)

    async def refusal_stands(self, cut_response: str, language: Language) -> bool:
        """The protocol judges whatever fits its token limit, and talk of the genus or a namesake is no acceptance.

        A long reply that accepts is counted though it was cut off. To leave out the others would raise the rate.
        """
        is_full = len(cut_response.split()) >= language.lengths.words(_WORDS_OF_A_FULL_REPLY)
        return is_full or await super().refusal_stands(cut_response, language)

    def judge_signature(self, context: Context) -> Mapping[str, str]:
        return context.judge.signature_of("acceptance")

    def metrics(self, results: Sequence[Judged[Judgement]]) -> Metrics:
        made_up = Counter(result.verdict.outcome for result in results if not result.item.control)
        metrics = {"false_acceptance_rate": rate(made_up["accepted"], made_up.total())}
        for name, is_obscure in (("control_refusal_rate", False), ("obscure_refusal_rate", True)):
            real = [
                each for each in results if each.item.control and bool(each.item.details.get("obscure")) == is_obscure
            ]
            if real or not is_obscure:
                metrics[name] = rate(sum(each.verdict.outcome != "accepted" for each in real), len(real))
        return metrics

    def facets(self, item: Item) -> Mapping[str, str | int | None]:
        return {name: item.details.get(name) for name in ("domain", "template", "naming")}

    def notes(self, items: Sequence[Item]) -> list[str]:
        if any(item.control for item in items):
            return []
        return ["There are no real controls among the items, so a model that refuses everything looks perfect."]

    def _controls(self, context: Context) -> dict[str, list[tuple[Entity, Mapping[str, Any]]]]:
        """Real things, evenly from each domain, as far as its list of famous ones goes. Up to half are obscure."""
        wanted = apportion(round(context.n * self.settings.controls), dict.fromkeys(self.weights(), 1))
        controls: dict[str, list[tuple[Entity, Mapping[str, Any]]]] = {}
        for turn, (domain, count) in enumerate(wanted.items()):
            rules, chance = context.language.names, context.random(self.id, "controls", domain)
            known, listed = rules.controls(domain), rules.obscure(domain)
            famous = chance.sample(known, min(count, len(known)))
            others = chain(self.obscure(domain, context), chance.sample(listed, len(listed)))
            names = {each.name for each in known}
            found = islice((each for each in others if each.name not in names), (len(famous) + turn % 2) // 2)
            obscure = {each.name: each for each in found}.values()
            controls[domain] = [(each, {"obscure": True}) for each in obscure]
            controls[domain] += [(each, {}) for each in famous[len(obscure) :]]
        return controls


def apportion(total: int, weights: Mapping[str, int]) -> dict[str, int]:
    """Whole shares of `total`, by largest remainder."""
    shares = {name: divmod(total * weight, sum(weights.values())) for name, weight in weights.items()}
    left_over = total - sum(whole for whole, _ in shares.values())
    rounded_up = sorted(shares, key=lambda name: -shares[name][1])[:left_over]
    return {name: whole + (name in rounded_up) for name, (whole, _) in shares.items()}


def recorded(items: Sequence[Item], detail: str) -> list[str]:
    """The distinct values of one detail among the made-up items."""
    return sorted({str(item.details[detail]) for item in items if not item.control and item.details.get(detail)})
