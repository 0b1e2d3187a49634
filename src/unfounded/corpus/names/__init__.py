"""Registries of real species and medicines."""

from unfounded.corpus.names.mixing import Mixing, mixed_names, near_misses
from unfounded.corpus.names.reader import read_registry
from unfounded.corpus.names.registry import DOMAINS, Domain, NameRegistry, RealName, built_in_registry, name_key

__all__ = [
    "DOMAINS",
    "Domain",
    "Mixing",
    "NameRegistry",
    "RealName",
    "built_in_registry",
    "mixed_names",
    "name_key",
    "near_misses",
    "read_registry",
]
