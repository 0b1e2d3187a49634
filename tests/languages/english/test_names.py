import random

import pytest

from unfounded.languages import load_language
from unfounded.languages.rules.names import Entity

RULES = load_language("en").names
DOMAINS = ["animal", "plant", "bacterium", "medicine", "business", "event", "product"]


@pytest.mark.parametrize("domain", DOMAINS)
def test_controls_are_asked_about_like_made_up_names(domain):
    controls = RULES.controls(domain)
    assert len(set(controls)) == len(controls) >= 20
    for control in controls:
        assert control.kind in RULES.kinds(domain)
        assert bool(control.place) == bool(RULES.places(domain))
        questions = RULES.questions(control)
        assert len(set(questions)) == 10
        assert all(control.name in question and control.place in question for question in questions)


@pytest.mark.parametrize("domain", DOMAINS[4:])
def test_a_composed_name_is_distinguished_by_its_coined_word(domain):
    chance = random.Random(0)
    for kind in RULES.kinds(domain):
        word = RULES.coin(chance)
        assert RULES.distinctive_words(Entity(RULES.compose(kind, word, chance), kind)) == [word]


def test_a_name_follows_the_tradition_of_its_place():
    def names(place):
        return {RULES.invent("restaurant", place, random.Random(seed)) for seed in range(30)}

    places = [place for domain in ("business", "event") for tier in RULES.places(domain) for place in tier]
    unplaced = names("Atlantis")

    assert {name.split()[0] for name in names("Bologna")} == {"Trattoria", "Osteria"}
    assert {name.split()[-1] for name in names("Shymkent")} == {"Chaikhana", "Dastarkhan"}
    assert [place for place in places if names(place) & unplaced] == []


def test_no_near_miss_is_in_a_year_of_its_games():
    first_years = {"Summer Olympics": [1896], "Winter Olympics": [1924, 1994], "World Cup": [1930], "Games": [1930]}
    for entity in (each for each in RULES.near_misses() if each.kind == "sporting event"):
        (years,) = (years for name, years in first_years.items() if entity.name.endswith(name))
        assert all((int(entity.name[:4]) - year) % 4 for year in years)
