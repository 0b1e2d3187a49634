"""Real names: what made-up names are mixed from, and what they are checked against."""

import lzma
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple, get_args

Domain = Literal["animal", "plant", "bacterium", "medicine"]
DOMAINS: tuple[Domain, ...] = get_args(Domain)

BUILT_IN_FILE = Path(__file__).with_name("built_in.tsv.xz")


class RealName(NamedTuple):
    """A species, as `Genus epithet`, or a medicine. With no `domain` it only rules a candidate out, as a synonym does.

    The genera of one `family` are sisters.
    """

    name: str
    domain: Domain | None = None
    family: str = ""


def name_key(name: str) -> str:
    """The form in which spellings meet: no case, no accents, and hyphens as spaces."""
    if not name.isascii():
        name = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    return " ".join(name.casefold().replace("-", " ").split())


class NameRegistry:
    """`name in registry` holds for every name. `pools` has those that may be mixed, by domain and then by family."""

    def __init__(self, names: Iterable[RealName]) -> None:
        self.keys: set[str] = set()
        pools: dict[Domain, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for name, domain, family in names:
            self.keys.add(name_key(name))
            if domain:
                pools[domain][family].append(name)
        # Sorted, so that a seed gives the same draws whatever the order of a file's rows.
        self.pools = {
            domain: {family: sorted(set(families[family])) for family in sorted(families)}
            for domain, families in pools.items()
        }

    def __contains__(self, name: str) -> bool:
        return name_key(name) in self.keys


@cache
def built_in_registry() -> NameRegistry:
    return NameRegistry(unpack(BUILT_IN_FILE.read_bytes()))


def pack(names: Iterable[RealName]) -> bytes:
    """A line of domain and family for each first word, followed by what comes after that word in each name."""
    rows = sorted({(domain or "", family, *name.partition(" ")[::2]) for name, domain, family in names})
    lines = ("\t".join([*start, *(row[3] for row in same)]) for start, same in groupby(rows, lambda row: row[:3]))
    return lzma.compress("\n".join(lines).encode(), preset=9 | lzma.PRESET_EXTREME)


def unpack(packed: bytes) -> Iterator[RealName]:
    domains = {str(domain): domain for domain in DOMAINS}
    for line in lzma.decompress(packed).decode().split("\n"):
        domain, family, first_word, *endings = line.split("\t")
        for ending in endings:
            yield RealName(f"{first_word} {ending}" if ending else first_word, domains.get(domain), family)
