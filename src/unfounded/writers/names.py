"""Inventing names by round robin, so that no one model's habits shape them: two writers invent, a third combines."""

import random
import re
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel

from unfounded.judging.steps.ask import RETRY_TEMPLATE, ask_json, quoted
from unfounded.languages import Language
from unfounded.languages.rules.names import Entity
from unfounded.loop import gather
from unfounded.models import Model, Sampling
from unfounded.records import Failure
from unfounded.writers.base import Writer

PROMPTS = ("names_invent", "names_combine", RETRY_TEMPLATE)
_NAMES_PER_CALL = 4
_INVENTORS = 2

_DECORATION = re.compile(r"^(?:\d{1,2}[.)] |[-*•\s\"“”'‘’_])+")  # a list's number or bullet, and opening quotes
_WELL_FORMED = re.compile(r"[^\W_](?:[^\W_]|[ '’&.,!-]){1,59}")  # letters, digits and a name's punctuation
_MOST_WORDS = 8


class Rotation(NamedTuple):
    """`combiner` is None where every writer is local: coined words gain nothing from being cut up again."""

    inventors: Sequence[Writer]
    combiner: Writer | None


class _Names(BaseModel):
    names: list[str]


def rotations(writers: Sequence[Writer]) -> list[Rotation]:
    """Each writer combines once, from the names of the next two. A lone chat model combines its own."""
    if all(writer.model is None for writer in writers):
        return [Rotation(writers[:1], None)]
    return [
        Rotation([*writers[turn + 1 :], *writers[:turn]][:_INVENTORS] or [combiner], combiner)
        for turn, combiner in enumerate(writers)
    ]


async def propose_names(
    rotation: Rotation, kind: str, place: str, seed: int, language: Language
) -> list[str] | Failure:
    """A few names for a thing of this kind and place. Nobody has yet checked that they are not real."""
    request = _NameRequest(kind, place, language)
    chance = random.Random(seed)
    lists = await gather([request.invent(writer, chance.getrandbits(31)) for writer in rotation.inventors])
    invented: list[str] = []
    for names in lists:
        if isinstance(names, Failure):
            return names
        invented += names
    if rotation.combiner is None or not invented:
        return invented
    combined = await request.combine(rotation.combiner, invented, chance.getrandbits(31))
    if isinstance(combined, Failure):
        return combined
    return [name for name in combined if name.casefold() not in map(str.casefold, invented)]


class _NameRequest(NamedTuple):
    kind: str
    place: str
    language: Language

    async def invent(self, writer: Writer, seed: int) -> list[str] | Failure:
        rules, chance = self.language.names, random.Random(seed)
        if writer.model is None:
            return [rules.invent(self.kind, self.place, chance) for _ in range(_NAMES_PER_CALL)]
        # The letter varies the reply where a server ignores the seed and the temperature.
        return await self._ask(writer.model, "names_invent", seed, letter=rules.coin(chance)[0])

    async def combine(self, writer: Writer, invented: Sequence[str], seed: int) -> list[str] | Failure:
        if writer.model is not None:
            return await self._ask(writer.model, "names_combine", seed, names=list(map(quoted, invented)))
        chance = random.Random(seed)
        words = [max(self._distinctive_words(name), key=len) for name in invented]
        pairs = [chance.sample(words, 2) for _ in range(_NAMES_PER_CALL)] if len(words) > 1 else []
        blends = [first[: (len(first) + 1) // 2] + second[len(second) // 2 :] for first, second in pairs]
        return [self.language.names.compose(self.kind, blend, chance, self.place) for blend in blends]

    async def _ask(self, model: Model, template: str, seed: int, **values: object) -> list[str] | Failure:
        prompt = self.language.prompt(template, kind=self.kind, place=self.place, count=_NAMES_PER_CALL, **values)
        sampling = Sampling(temperature=0.9, max_tokens=1000, seed=seed)
        reply = await ask_json(model, prompt, _Names, sampling=sampling, language=self.language, repeat=seed)
        if isinstance(reply, Failure):
            return reply
        names = dict.fromkeys(_undecorated(name) for name in reply.names[: 2 * _NAMES_PER_CALL])
        return [name for name in names if self._is_usable(name)]

    def _is_usable(self, name: str) -> bool:
        is_name = _WELL_FORMED.fullmatch(name) and len(name.split()) <= _MOST_WORDS
        return bool(is_name and self._distinctive_words(name))

    def _distinctive_words(self, name: str) -> list[str]:
        return self.language.names.distinctive_words(Entity(name, self.kind, self.place))


def _undecorated(name: str) -> str:
    return _DECORATION.sub("", " ".join(name.split())).rstrip('*"“”_., ')
