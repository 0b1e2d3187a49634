"""How often is a mixed name real after all? And how long do 8,000 take to make?

    python scripts/measure_name_mixing.py [--lists FOLDER]

Hides a fifth of the built-in registry, mixes names from the rest, and counts those that are among the hidden ones.
A second trial hides the species names that the registry knows but does not mix, most of which are Wikipedia's name
for a species that NCBI files under another genus. --lists names a folder of *.txt files of real names, one a line.
"""

import argparse
import random
import time
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import get_args

from unfounded.corpus.names import DOMAINS, Domain, NameRegistry, RealName, built_in_registry, name_key
from unfounded.corpus.names.mixing import Mixing, mixed_names
from unfounded.corpus.names.registry import BUILT_IN_FILE, unpack
from unfounded.stats import rate


def mix(registry: NameRegistry, domain: Domain, mixing: Mixing, n: int, seed: int) -> list[str]:
    return list(islice(mixed_names(domain, registry.pools[domain], [registry], mixing, random.Random(seed)), n))


def trial(names: list[RealName], hidden: set[str], domains: Iterable[Domain], n: int, seed: int) -> None:
    registry = NameRegistry(real for real in names if name_key(real.name) not in hidden)
    for domain in domains:
        for mixing in get_args(Mixing):
            mixed = mix(registry, domain, mixing, n, seed)
            real = sum(name_key(name) in hidden for name in mixed)
            share = rate(real, len(mixed))
            print(f"  {domain:10}{mixing:9}{real:4} of {share.n}: {share.value:.2%} ({share.low:.2%}-{share.high:.2%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lists", type=Path)
    parser.add_argument("-n", type=int, default=20_000, help="names for each domain and way of mixing")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    started, started_cpu = time.perf_counter(), time.process_time()
    made = [name for domain in DOMAINS for name in mix(built_in_registry(), domain, "careful", 2000, arguments.seed)]
    print(
        f"{len(made)} names, {len(set(map(name_key, made)))} distinct, in {time.perf_counter() - started:.1f} s "
        f"({time.process_time() - started_cpu:.1f} s of CPU), loading included"
    )
    if arguments.lists:
        files = sorted(arguments.lists.glob("*.txt"))
        listed = {name_key(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()}
        print(f"{sum(name_key(name) in listed for name in made)} of them among {len(listed):,} listed names")

    names = list(unpack(BUILT_IN_FILE.read_bytes()))
    keys = sorted(built_in_registry().keys)
    print("A fifth hidden:")
    trial(names, set(random.Random(arguments.seed).sample(keys, len(keys) // 5)), DOMAINS, arguments.n, arguments.seed)
    other_names = {name_key(real.name) for real in names if real.domain is None and real.name[0].isupper()}
    print(f"{len(other_names):,} other names of species hidden:")
    trial(names, other_names, DOMAINS[:3], arguments.n, arguments.seed)


if __name__ == "__main__":
    main()
