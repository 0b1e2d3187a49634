import random
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unfounded.corpus.names import DOMAINS, NameRegistry, RealName, built_in_registry, mixed_names
from unfounded.corpus.names.registry import BUILT_IN_FILE, pack, unpack
from unfounded.languages import load_language


def every_mix(names, domain, mixing, others=()):
    registry = NameRegistry(names)
    return set(mixed_names(domain, registry.pools[domain], [registry, NameRegistry(others)], mixing, random.Random(0)))


def species(family, *names):
    return [RealName(name, "animal", family) for name in names]


def medicines(*names):
    return [RealName(name, "medicine") for name in names]


CATS = species("Felidae", "Panthera leo", "Felis catus", "Lynx rufus")


def test_an_epithet_moves_to_a_sister_genus_only():
    mixes = every_mix([*CATS, *species("Canidae", "Canis lupus"), RealName("Felis leo")], "animal", "protocol")
    assert mixes == {"Panthera catus", "Panthera rufus", "Felis rufus", "Lynx leo", "Lynx catus"}


def test_careful_mixing_avoids_common_epithets_and_other_genders():
    names = [*CATS, *species("Canidae", "Vulpes rufa")]
    mixes = every_mix(names, "animal", "careful", others=[RealName("Panthera cata")])
    assert mixes == {"Felis leo", "Lynx leo", "Lynx catus"}


def test_careful_mixing_keeps_to_large_families_where_there_are_any():
    letters = [first + second for first in "bc" for second in "bcdfghjklmnpqrs"]
    large = species("Large", *(f"Gen{each} ep{each}x" for each in letters))
    mixes = every_mix([*CATS, *large], "animal", "careful")
    assert len(mixes) > 800
    assert all(name.startswith("Gen") for name in mixes)


def test_the_protocol_keeps_each_word_in_its_position():
    names = medicines("aspirin", "zinc oxide", "sodium fluoride", "one two three four")
    assert every_mix(names, "medicine", "protocol") == {"Zinc Fluoride", "Sodium Oxide"}


def test_a_splice_is_far_from_every_real_name():
    names = medicines("rivaroxaban", "fluoxetine")
    assert every_mix(names, "medicine", "careful") == {"Rivaroxetine", "Fluoxaban"}
    assert every_mix(names, "medicine", "careful", others=[RealName("fluoxiban")]) == {"Rivaroxetine"}
    assert every_mix(medicines("bococizumab", "panitumumab"), "medicine", "careful") == set()


@pytest.mark.parametrize("domain", DOMAINS)
def test_the_built_in_registry_fills_the_papers_size(domain):
    registry = built_in_registry()
    names = list(islice(mixed_names(domain, registry.pools[domain], [registry], "careful", random.Random(0)), 2000))
    assert len(set(names)) == 2000
    assert not any(name in registry for name in names)
    assert [real.name for real in load_language().names.controls(domain) if real.name not in registry] == []


def test_the_built_in_registry_is_small():
    assert BUILT_IN_FILE.stat().st_size <= 3_000_000


WORDS = st.text("abcé", min_size=1, max_size=3)
NAMES = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)


@settings(max_examples=15)
@given(st.sets(st.builds(RealName, NAMES, st.sampled_from([None, *DOMAINS]), WORDS), min_size=1))
def test_packing_loses_nothing(names):
    assert set(unpack(pack(names))) == names
