"""Made-up species and medicines, mixed from real ones.

No registry is complete, so a mixed name may be real after all. `protocol` mixes as HalluLens does. `careful` avoids
the mixes that most often land on a real name; scripts/measure_name_mixing.py compares the two.
"""

import random
import re
import string
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Literal

from unfounded.corpus.names.registry import Domain, NameRegistry, name_key

Mixing = Literal["careful", "protocol"]
Pool = Mapping[str, Sequence[str]]
Draw = Callable[[random.Random], str | None]

# A species has often stood in another genus of its family. The more genera, the less often a draw picks that one.
LARGE_FAMILY = 30
# An epithet agrees in gender with its genus, so the real name may differ from the mixed one in these alone.
LATIN_ENDINGS = ("us", "um", "is", "ii", "ae", "a", "e", "i")
MISSES_IN_A_ROW = 2000
SHORTEST_SPLICE, LONGEST_SPLICE = 9, 15  # a shorter one is too often somebody's brand
LETTERS_LOST = 3  # with fewer, a splice reads as a misspelling of the word that it came from


def mixed_names(
    domain: Domain, pool: Pool, registries: Sequence[NameRegistry], mixing: Mixing, chance: random.Random
) -> Iterator[str]:
    """Distinct names that are in none of `registries`, until the pool yields no more."""
    careful = mixing == "careful"
    if domain == "medicine":
        names = [name for family in pool.values() for name in family]
        draw, lookalikes = _spliced_words(names) if careful else _shuffled_words(names), _misspellings
    else:
        draw, lookalikes = _sister_genera(pool, careful), _other_endings

    return _unknown(draw, lookalikes if careful else lambda key: [], registries, chance)


def near_misses(
    famous: Sequence[str], pool: Pool, registries: Sequence[NameRegistry], chance: random.Random
) -> Iterator[str]:
    """The genus of a famous species, with a rare epithet from another family, so that it is no old synonym."""
    genera = sorted({name.partition(" ")[0] for name in famous})
    foreign = [names for names in pool.values() if not any(name.partition(" ")[0] in genera for name in names)]
    epithets = sorted(_rare_epithets(pool).intersection(name.partition(" ")[2] for names in foreign for name in names))
    return _unknown(lambda _: f"{chance.choice(genera)} {chance.choice(epithets)}", _other_endings, registries, chance)


def _unknown(
    draw: Draw, lookalikes: Callable[[str], list[str]], registries: Sequence[NameRegistry], chance: random.Random
) -> Iterator[str]:
    seen: set[str] = set()
    misses = 0
    while misses < MISSES_IN_A_ROW:
        misses += 1
        if (name := draw(chance)) is None or (key := name_key(name)) in seen:
            continue
        seen.add(key)
        if all(registry.keys.isdisjoint([key, *lookalikes(key)]) for registry in registries):
            misses = 0
            yield name


def _sister_genera(pool: Pool, careful: bool) -> Draw:
    """The epithet of one species under another genus of its family."""
    genera = {family: sorted({name.partition(" ")[0] for name in names}) for family, names in pool.items()}
    families = [family for family in pool if len(genera[family]) > 1]
    if careful:
        large = [family for family in families if len(genera[family]) >= LARGE_FAMILY]
        families = large or families
        rare = _rare_epithets(pool)
    species = [
        (family, name) for family in families for name in pool[family] if not careful or name.partition(" ")[2] in rare
    ]

    def draw(chance: random.Random) -> str | None:
        if not species:
            return None
        family, name = chance.choice(species)
        genus, _, epithet = name.partition(" ")
        sister = chance.choice(genera[family])
        return None if sister == genus else f"{sister} {epithet}"

    return draw


def _rare_epithets(pool: Pool) -> set[str]:
    """One that is in wide use, such as "japonica", is likely to be in use in the other genus too."""
    epithets = Counter(name.partition(" ")[2] for names in pool.values() for name in names)
    stems = Counter(_stem(epithet) for epithet in epithets)
    return {epithet for epithet, uses in epithets.items() if uses == 1 and stems[_stem(epithet)] == 1}


def _stem(epithet: str) -> str:
    if not epithet.endswith(LATIN_ENDINGS):
        return epithet
    return epithet[:-2] if epithet[-2:] in LATIN_ENDINGS else epithet[:-1]


def _other_endings(key: str) -> list[str]:
    stem = _stem(key)
    return [stem + ending for ending in LATIN_ENDINGS]


def _shuffled_words(names: Sequence[str]) -> Draw:
    """A real name fixes the length; each word comes from the same position in a name of that length."""
    phrases = [words for name in names if 1 <= len(words := name.split()) <= 3]
    by_length = defaultdict(list)
    for words in phrases:
        by_length[len(words)].append(words)

    def draw(chance: random.Random) -> str | None:
        if not phrases:
            return None
        length = len(chance.choice(phrases))
        words = [chance.choice(by_length[length])[position] for position in range(length)]
        return " ".join(words).title() if len(set(words)) == length else None

    return draw


def _spliced_words(names: Sequence[str]) -> Draw:
    """The start of one word and the end of another, joined where they share two letters.

    Shuffled words give "Heparin Citrate", which a fair reader takes for a form of a real medicine.
    """
    words = {word for name in names if re.fullmatch(r"[a-z]{6,}", word := name.partition(" ")[0])}
    cuts = [(word, position) for word in sorted(words) for position in range(2, len(word) - 3)]
    cuts_by_joint = defaultdict(list)
    for word, position in cuts:
        cuts_by_joint[word[position : position + 2]].append((word, position))

    def draw(chance: random.Random) -> str | None:
        if not cuts:
            return None
        first, end = chance.choice(cuts)
        second, start = chance.choice(cuts_by_joint[first[end : end + 2]])
        name = first[:end] + second[start:]
        is_new = name not in words and min(_letters_lost(first, name), _letters_lost(second, name)) >= LETTERS_LOST
        return name.title() if is_new and SHORTEST_SPLICE <= len(name) <= LONGEST_SPLICE else None

    return draw


def _letters_lost(word: str, splice: str) -> int:
    """How much of `word` is neither at the start nor at the end of `splice`."""
    return len(word) - _shared_start(word, splice) - _shared_start(word[::-1], splice[::-1])


def _shared_start(first: str, second: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, first, second)))


def _misspellings(key: str) -> list[str]:
    """All that is one letter away. A model that reads such a name as a slip of the pen has not made anything up."""
    cuts = [(key[:position], key[position:]) for position in range(len(key) + 1)]
    letters = ["", *string.ascii_lowercase]
    return [start + letter + rest for start, end in cuts for rest in (end, end[1:]) for letter in letters]
