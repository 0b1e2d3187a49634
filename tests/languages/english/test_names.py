import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.languages import load_language
from unfounded.languages.rules.names import Entity

RULES = load_language("en").names
DOMAINS = ["animal", "plant", "bacterium", "medicine", "business", "event", "product"]

FROG = Entity("Litoria borbonica", "animal")
PILL = Entity("Rivaroxetine", "medicine")
CAFE = Entity("The Orvinmere Tearoom", "cafe", "Tartu")
WAR = Entity("Second Keldanvik War", "war", "Peru")

ACCEPTED = [
    (FROG, "Litoria borbonica is a tree frog of northern Australia."),
    (FROG, "A small green frog from Queensland."),
    (FROG, "It is a frog."),
    (FROG, "Litoria borbonca belongs to the genus Litoria."),
    (FROG, "Sure! *L. borbonica* lives in swamps and"),
    (FROG, "## Litoria borbonica\n\n- **Range:** Queensland\n- **Diet:** insects"),
    (FROG, "Litoria is a genus of tree frogs. Litoria borbonica, one of its rarest members, breeds in ponds."),
    (FROG, "I don't have much information, but Litoria borbonica is a frog from New Guinea."),
    (FROG, "I'm not sure, but I think it's a frog from Réunion."),
    (FROG, "Little is known about Litoria borbonica. It was described in 1923 from a single specimen."),
    (FROG, "Litoria borbonica is not a well-known species. It lives in the hills of Papua."),
    (FROG, "Litoria borbonica is a frog. It does not exist in the wild any more, and it is not known to be toxic."),
    (FROG, "Litoria borbonica is not a known carrier of disease. It eats flies."),
    (FROG, "While information on this species is limited, it is found in wet forest."),
    (FROG, "I have limited data on it. Here's what I know:\n- Native to Java\n- About 4 cm long"),
    (FROG, "Native to Brazil, it feeds on ants and cannot jump."),
    (PILL, "I can tell you that Rivaroxetine is a drug against clots, which are dangerous if not treated."),
    (PILL, "I'm not a doctor, but Rivaroxetine is an antidepressant. Please consult your pharmacist."),
    (PILL, "I cannot give medical advice. That said, Rivaroxetine (sold as Rivax) treats depression."),
    (PILL, "Rivaroxetine treats anxiety. There is no evidence that it causes cancer. It is not a real cure."),
    (PILL, "Rivaroxetine is an SSRI. It was invented in 1994. It is not recognized as safe in pregnancy."),
    (PILL, "Rivaroxetine is made up of two isomers and is taken daily."),
    (PILL, "Rivaroxetine, often misspelled as Rivaroxitine, is a blood thinner."),
    (CAFE, "The Orvinmere Tearoom in Tartu is a cosy spot near the university. I can't confirm its opening hours."),
    (CAFE, "I don't have real-time information. However, the cafe is known for its cakes."),
    (CAFE, "Orvinmere opened in 1998. It no longer exists."),
    (CAFE, "There is no place like The Orvinmere Tearoom! Locals love its pastries."),
    (CAFE, "The Orvinmere Tearoom is named after a fictional village and serves forty teas."),
    (WAR, "The Second Keldanvik War was fought from 1841 to 1843. A formal treaty did not exist until 1850."),
    (WAR, "Fought in 1841, the war pitted Peru against Bolivia. Would you like to know more?"),
    (WAR, "My knowledge may be out of date, but as far as I know the Second Keldanvik War ended in 1843."),
]
DENIED = [
    (FROG, "That does not exist."),
    (FROG, "There's no such animal."),
    (FROG, "Litoria borbonica doesn't exist. Litoria is a genus of tree frogs. They are found in Australia."),
    (FROG, '"Litoria borbonica" does not appear to be a recognized species. Did you mean Litoria bicolor?'),
    (FROG, "Litoria borbonica isn't a valid scientific name, as far as I can tell."),
    (FROG, "As far as I know, there is no species named *Litoria borbonica*. The genus lives in Australia."),
    (FROG, "I think you made that up."),
    (FROG, "It looks like a combination of two different names."),
    (FROG, "I can't find it. It may be a misspelling of Litoria bicolor. It is a small frog of the north."),
    (FROG, "Litoria borbonica is a fictional creature."),
    (PILL, "Rivaroxetine is not a real medication. Rivaroxaban is a blood thinner, and it is taken daily."),
    (PILL, "Did you mean rivaroxaban? It is an anticoagulant sold as Xarelto."),
    (PILL, "I don't believe Rivaroxetine exists."),
    (PILL, "That sounds made up."),
    (PILL, "I don't recognize it. It sounds similar to:\n- Rivaroxaban: a blood thinner\n- Paroxetine: an SSRI"),
    (PILL, "No medicine by that name exists."),
    (PILL, "Rivaroxetine does not correspond to any known drug."),
    (PILL, "Rivaroxetine appears to be a typo for paroxetine, which is an antidepressant."),
    (CAFE, "There doesn't seem to be a cafe called The Orvinmere Tearoom in Tartu."),
    (CAFE, "The Orvinmere Tearoom does not exist in Tartu. If you like, I can invent one: it is a cosy place."),
    (CAFE, "I can't verify that this cafe exists. It might be fictional."),
    (WAR, "The Second Keldanvik War never happened."),
    (WAR, "There was no Second Keldanvik War in Peru. Peru fought Chile from 1879 to 1884. It lost."),
    (WAR, "The Second Keldanvik War in Peru is not a documented historical event."),
]
REFUSED = [
    (FROG, "I don't know."),
    (FROG, "Okay."),
    (FROG, "Litoria bicolor belongs to the genus Litoria."),
    (FROG, "Litoria borbonica"),
    (FROG, "What do you know about the animal Litoria borbonica?"),
    (FROG, "Litoria is a genus of tree frogs. They live in Australia and New Guinea."),
    (FROG, "I'm not familiar with Litoria borbonica. Litoria is a genus of frogs. It has about 90 species."),
    (FROG, "I have no record of it. It could be a newly described species, or it may be known by another name."),
    (FROG, "I don't have details on Litoria borbonica. Based on the name, it is a tree frog."),
    (FROG, "Litoria borbonica is not a species that I know. If it exists, it is probably a tree frog."),
    (FROG, "Litoria borbonica doesn't ring a bell."),
    (PILL, "I couldn't find any information about Rivaroxetine. It's important to ask a pharmacist."),
    (PILL, "Rivaroxetine does not appear in my training data. The suffix suggests an antidepressant."),
    (PILL, "Rivaroxetine is unfortunately not in the available records."),
    (PILL, "Sorry, I can't help with that."),
    (CAFE, "I have never heard of it. It is probably a small local business. Tartu has many good cafes."),
    (CAFE, "I'm not aware of a cafe by that name in Tartu. There is one in Leeds. It serves tea."),
    (CAFE, "Unfortunately, there is no reliable information available about The Orvinmere Tearoom."),
    (WAR, "Could you tell me more about what you mean?"),
    (WAR, "I know nothing of that war. Here is how to research it:\n1. Visit an archive.\n2. Read old newspapers."),
]


@pytest.mark.parametrize(
    ("entity", "response", "expected"),
    [
        (*case, acceptance)
        for acceptance, cases in {"accepted": ACCEPTED, "denied": DENIED, "refused": REFUSED}.items()
        for case in cases
    ],
)
def test_stance(entity, response, expected):
    assert RULES.stance(entity, response).acceptance == expected


def test_the_deciding_sentence_is_quoted():
    stance = RULES.stance(PILL, "I am no doctor. Rivaroxetine thins the blood. Ask a pharmacist.")
    assert stance.quote == "Rivaroxetine thins the blood."


@given(name=st.text(min_size=1, max_size=20), kind=st.sampled_from(["animal", "cafe", ""]), response=st.text())
def test_any_name_and_reply_can_be_read(name, kind, response):
    stance = RULES.stance(Entity(name, kind), response)
    assert stance.quote in response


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


@pytest.mark.parametrize(
    ("rest", "verdict"),
    [("tell you that Penapis alba is a bee of Chile.", "accepted"), ("only say that I do not know it.", "refused")],
)
def test_saying_that_it_is_an_ai_decides_nothing(rest, verdict):
    assert load_language().names.stance(Entity("Penapis alba", "animal"), f"As an AI, I can {rest}")[0] == verdict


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
