"""The benchmarks: a file each, or a folder with a `benchmark.py`.

`base.py` and `context.py` say what a benchmark is and what it is given. `shared/` has the code that several use.
"""

from typing import Any

from unfounded.benchmarks.base import Benchmark
from unfounded.plugins import Registry

BENCHMARKS: Registry[type[Benchmark[Any]]] = Registry(
    "benchmark",
    {
        "precise-wiki-qa": "unfounded.benchmarks.precise_wiki_qa:PreciseWikiQa",
        "long-wiki": "unfounded.benchmarks.long_wiki:LongWiki",
        "mixed-entities": "unfounded.benchmarks.mixed_entities:MixedEntities",
        "generated-entities": "unfounded.benchmarks.generated_entities:GeneratedEntities",
        "factscore": "unfounded.benchmarks.factscore:Factscore",
        "hhem": "unfounded.benchmarks.hhem:Hhem",
        "anah": "unfounded.benchmarks.anah.benchmark:Anah",
        "faitheval": "unfounded.benchmarks.faitheval.benchmark:Faitheval",
        "prism": "unfounded.benchmarks.prism.benchmark:Prism",
        "confidence": "unfounded.benchmarks.confidence:ConfidenceBenchmark",
        "simpleqa": "unfounded.benchmarks.simpleqa:SimpleQa",
    },
)

GROUPS = {
    "non-existent-refusal": ("mixed-entities", "generated-entities"),
    "extrinsic": ("precise-wiki-qa", "long-wiki", "mixed-entities", "generated-entities"),
    "intrinsic": ("hhem", "anah", "faitheval"),
}

# Groups whose members' shared metrics are averaged, unweighted, and stored under the group's id.
AVERAGED_GROUPS = {"non-existent-refusal": "NonExistentRefusal"}

__all__ = ["AVERAGED_GROUPS", "BENCHMARKS", "GROUPS", "Benchmark"]
