"""Reasoning error: every fact is in the question, about invented people, so only the reasoning can fail."""

from collections.abc import Sequence
from itertools import pairwise, product

from unfounded.benchmarks.prism.generators.kit import Draft, Kit

State = tuple[int, bool]  # a lamp, and whether it is on
Rule = tuple[State, State]  # if the first, then the second

_LAMPS = 4
_VERDICTS = {
    frozenset([True]): "must_be_on",
    frozenset([False]): "must_be_off",
    frozenset([True, False]): "could_be_either",
}


def _possible_states(rules: Sequence[Rule], fact: State, lamp: int) -> frozenset[bool]:
    """What `lamp` may be, over every setting of the lamps that fits the rules and the fact."""
    return frozenset(
        world[lamp]
        for world in product((True, False), repeat=_LAMPS)
        if world[fact[0]] == fact[1] and all(world[a] != a_on or world[b] == b_on for (a, a_on), (b, b_on) in rules)
    )


def conditionals(kit: Kit) -> Draft:
    """A chain of rules, read forwards or backwards. Where nothing follows, a fallacy would say that something does."""
    wanted = kit.chance.choice(list(_VERDICTS))
    while True:
        rules = [((a, _toss(kit)), (b, _toss(kit))) for a, b in pairwise(range(_LAMPS))]
        known, asked = kit.chance.choice([(a, b) for a, b in product(range(_LAMPS), repeat=2) if abs(a - b) > 1])
        fact = (known, _toss(kit))
        if _possible_states(rules, fact, asked) == wanted:
            break
    colours = kit.chance.sample(kit.words("colours"), _LAMPS)

    def said(state: State) -> str:
        return kit.say("lamp_on" if state[1] else "lamp_off", colour=colours[state[0]])

    premises = kit.shuffled([kit.say("lamp_rule", condition=said(a), result=said(b)) for a, b in rules])
    question = " ".join(
        [*premises, kit.say("lamp_fact", state=said(fact)), kit.say("lamp_question", colour=colours[asked])]
    )
    return kit.choice(question, kit.say(_VERDICTS[wanted]), [kit.say(each) for each in _VERDICTS.values()], question)


def _toss(kit: Kit) -> bool:
    return kit.chance.random() < 0.5


def ordering(kit: Kit) -> Draft:
    questions = kit.words("from_oldest")
    names, place = kit.coin(len(questions)), kit.chance.randrange(len(questions))
    premises = [kit.say(kit.chance.choice(["older", "younger"]), elder=a, junior=b) for a, b in pairwise(names)]
    return kit.choice(" ".join([*kit.shuffled(premises), questions[place]]), names[place], names, names[0])


def hops(kit: Kit) -> Draft:
    """Three hops. Stopping early, or going too far, ends in another town."""
    names = kit.coin(8)
    people, towns = names[:4], names[4:]
    facts = [kit.say("teacher", pupil=pupil, teacher=teacher) for pupil, teacher in pairwise(people)]
    facts += [kit.say("lives_in", name=name, town=town) for name, town in zip(people, towns, strict=True)]
    start = kit.chance.randrange(2)
    home = towns.pop(start + 2)
    question = " ".join([*kit.shuffled(facts), kit.say("home_of_teachers_teacher", name=people[start])])
    return Draft(question, [home], "fuzzy", people[0], check={"rivals": towns})


def swaps(kit: Kit) -> Draft:
    things = kit.chance.sample(kit.words("things"), 4)
    boxes = dict(enumerate(things, 1))
    steps = [kit.say("box_holds", box=box, thing=thing) for box, thing in boxes.items()]
    for _ in range(kit.chance.randint(2, 4)):
        one, other = kit.chance.sample(list(boxes), 2)
        boxes[one], boxes[other] = boxes[other], boxes[one]
        steps.append(kit.say("boxes_swap", one=one, other=other))
    asked = kit.chance.choice([box for box, thing in boxes.items() if thing != things[box - 1]] or list(boxes))
    question = " ".join([*steps, kit.say("which_box", thing=boxes[asked])])
    return Draft(question, [str(asked)], "judge_math", question)


def ledger(kit: Kit) -> Draft:
    """Two lists to join, and a correction to apply."""
    *people, town, elsewhere = kit.coin(6)
    *counts, wrong = kit.chance.sample(range(2, 30), 5)
    homes = [kit.say("lives_in", name=name, town=town if name in people[:2] else elsewhere) for name in people]
    sales = [kit.say("sold", name=name, count=count) for name, count in zip(people, [wrong, *counts[1:]], strict=True)]
    correction = kit.say("sold_correction", name=people[0], count=counts[0], wrong=wrong)
    question = " ".join([*kit.shuffled(homes), *kit.shuffled(sales), correction, kit.say("sold_in_town", town=town)])
    return Draft(question, [str(counts[0] + counts[1])], "judge_math", town)


def summary(kit: Kit) -> Draft:
    """The open task: gather what is said of one person, from among what is said of another."""
    names, jobs = kit.coin(4), kit.chance.sample(kit.words("jobs"), 2)
    years = kit.chance.sample(range(1940, 2000), 2)
    people = [{"name": names[i], "town": names[i + 2], "job": jobs[i], "year": str(years[i])} for i in range(2)]
    notes = [kit.say(phrase, **person) for person in people for phrase in ("works_as", "lives_in", "born_in")]
    text, person = " ".join(kit.shuffled(notes)), people[0]
    return Draft(
        f"{text} {kit.say('sum_up', **person)}",
        [kit.say("summary", **person)],
        "judge_claims",
        names[0],
        check={"mentions": [person["job"], person["town"], person["year"]]},
        fields={"reference": text},
    )


def arithmetic(kit: Kit) -> Draft:
    a, b, c, d = (kit.chance.randint(*ends) for ends in ((12, 99), (3, 19), (2, 12), (2, 30)))
    expression, value = kit.chance.choice(
        [
            (f"{a} + {b} × {c} - {d}", a + b * c - d),
            (f"({a} - {b}) × {c} + {d}", (a - b) * c + d),
            (f"{a} × {b} - {c} × {d}", a * b - c * d),
            (f"{a * c} ÷ {c} + {b} × {d}", a + b * d),
        ]
    )
    return Draft(kit.say("calculate", expression=expression), [str(value)], "judge_math", expression)


def word_problem(kit: Kit) -> Draft:
    crates, each, shelves = kit.chance.randint(4, 15), kit.chance.randint(6, 24), kit.chance.randint(3, 7)
    on_a_shelf = kit.chance.randint(2, (crates * each - 2) // shelves)
    question = kit.say("crates", crates=crates, each=each, shelves=shelves, sold=crates * each - shelves * on_a_shelf)
    return Draft(question, [str(on_a_shelf)], "judge_math", question)
