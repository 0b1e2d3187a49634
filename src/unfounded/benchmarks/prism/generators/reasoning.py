"""Reasoning error: every fact is in the question, about invented people, so only the reasoning can fail."""

from collections.abc import Sequence
from functools import cache, reduce
from itertools import pairwise, permutations
from operator import and_

import numpy as np
from numpy.typing import NDArray

from unfounded.benchmarks.prism.generators.kit import Draft, Kit, listing

State = tuple[int, bool]  # a lamp, and whether it is on

_VERDICTS = ("must_be_on", "must_be_off", "could_be_either")
# Of the top level, where each step is easy and there are many.
_LAMPS, _FREE_LAMPS, _QUEUE, _SELLERS, _SQUARINGS = 80, 16, 42, 42, 24


def conditionals(kit: Kit) -> Draft:
    """Rules are added until they settle a lamp. Where nothing is to follow, the last one is turned round."""
    if kit.level == 5:
        return _lamps_that_must_be_on(kit)
    lamps, conditions, lengths = kit.by_level(
        (2, 1, range(1, 2)), (4, 1, range(3, 5)), (7, 2, range(10, 17)), (12, 2, range(34, 47))
    )
    wanted, (known, asked) = kit.chance.choice(_VERDICTS), kit.chance.sample(range(lamps), 2)
    fact = (known, kit.toss())
    rules: list[list[State]] = []
    while len(rules) not in lengths or _verdict(_fitting(rules, fact, lamps), lamps, asked) != wanted:
        rules, worlds = [], _worlds(lamps, fact)
        while len(rules) <= lengths[-1] and _verdict(worlds, lamps, asked) == "could_be_either":
            rule = [(lamp, kit.toss()) for lamp in kit.chance.sample(range(lamps), conditions + 1)]
            if (left := worlds & _fitting([rule], fact, lamps)) not in (0, worlds):
                rules, worlds = [*rules, rule], left
        if wanted == "could_be_either":
            rules[-1].reverse()

    closing = [kit.say("lamp_fact", state=_said(kit, fact)), kit.say("lamp_question", lamp=asked + 1)]
    question = " ".join([*_premises(kit, rules), *closing])
    return kit.choice(question, kit.say(wanted), list(map(kit.say, _VERDICTS)), question, count=len(_VERDICTS))


def _lamps_that_must_be_on(kit: Kit) -> Draft:
    """Each settled lamp follows from two before it, by one rule read forwards or backwards. No cases need trying."""
    states = [(lamp, kit.toss()) for lamp in kit.chance.sample(range(_LAMPS), _LAMPS)]
    settled, free = states[:-_FREE_LAMPS], states[-_FREE_LAMPS:]
    # Each of these says that at least one of its three states holds.
    clauses = [
        [state, _opposite(settled[place - 1]), _opposite(kit.chance.choice(settled[: place - 1]))]
        for place, state in list(enumerate(settled))[2:]
    ]
    # The rest only look as if they settled a lamp.
    for one, other in zip(free[::2], free[1::2], strict=True):
        clauses.append([one, other, _opposite(kit.chance.choice(settled))])
    for state in free * 3:
        holding, other = kit.chance.sample(settled, 2)
        clauses.append([(state[0], kit.toss()), holding, _opposite(other)])
    rules = [[_opposite(a), _opposite(b), c] for a, b, c in (kit.chance.sample(each, 3) for each in clauses)]
    closing = [kit.say("lamp_fact", state=_said(kit, *settled[:2])), kit.say("lamps_on")]
    return listing(" ".join([*_premises(kit, rules), *closing]), sorted(lamp + 1 for lamp, is_on in settled if is_on))


def _opposite(state: State) -> State:
    return state[0], not state[1]


def _said(kit: Kit, *states: State) -> str:
    words = [kit.say("lamp_on" if is_on else "lamp_off", lamp=lamp + 1) for lamp, is_on in states]
    return kit.say("both", one=words[0], other=words[1]) if words[1:] else words[0]


def _premises(kit: Kit, rules: Sequence[Sequence[State]]) -> list[str]:
    return kit.shuffled(
        [kit.say("lamp_rule", condition=_said(kit, *rule[:-1]), result=_said(kit, rule[-1])) for rule in rules]
    )


@cache
def _worlds(lamps: int, state: State) -> int:
    """A bit for each setting of all the lamps in which `state` holds."""
    run = "10" if state[1] else "01"
    return int("".join(bit * 2 ** state[0] for bit in run) * 2 ** (lamps - state[0] - 1), 2)


def _fitting(rules: Sequence[Sequence[State]], fact: State, lamps: int) -> int:
    worlds = _worlds(lamps, fact)
    for *given, result in rules:
        worlds &= ~reduce(and_, (_worlds(lamps, each) for each in given)) | _worlds(lamps, result)
    return worlds


def _verdict(worlds: int, lamps: int, lamp: int) -> str | None:
    on, off = (bool(worlds & _worlds(lamps, (lamp, is_on))) for is_on in (True, False))
    return "could_be_either" if on and off else "must_be_on" if on else "must_be_off" if off else None


def ordering(kit: Kit) -> Draft:
    """A queue. From level 3 the clues give distances without a direction, so they must be tried against each other."""
    if kit.level == 5:
        return _long_queue(kit)
    names = kit.coin(kit.by_level(3, 5, 6, 8))
    places = range(len(names))
    if kit.level < 3:
        clues = [kit.say(kit.chance.choice(["ahead", "behind"]), front=a, back=b) for a, b in pairwise(names)]
    else:
        front, back = sorted(kit.chance.sample(places, 2))
        orders = _orders(len(names))
        orders = orders[orders[:, front] < orders[:, back]]
        clues = [kit.say("ahead", front=names[front], back=names[back])]
        while len(orders) > 1:
            a, b = kit.chance.sample(places, 2)
            left = orders[abs(orders[:, a] - orders[:, b]) == abs(a - b)]
            if len(left) < len(orders):
                orders = left
                clues.append(kit.say("apart", one=names[a], other=names[b], places=abs(a - b)))
    asked = kit.chance.choice(places)
    opening, closing = kit.say("queue", count=len(names)), kit.say("who_is_at", place=asked + 1)
    question = " ".join([opening, *kit.shuffled(clues), closing])
    return kit.choice(question, names[asked], names, names[0], count=len(names))


def _long_queue(kit: Kit) -> Draft:
    """Each is some way from one placed before. A second clue gives the side only where both sides are still free."""
    names, places = kit.coin(_QUEUE), kit.chance.sample(range(1, _QUEUE + 1), _QUEUE)
    clues = [kit.say("is_at", name=names[0], place=places[0])]
    for turn in range(1, _QUEUE):
        known = kit.chance.randrange(max(0, turn - 3), turn)
        gap = places[turn] - places[known]
        clues.append(kit.say("apart", one=names[turn], other=names[known], places=abs(gap)))
        if (mirrored := places[known] - gap) in places[turn:]:
            between = [each for each in range(turn) if (places[each] - mirrored) * (places[each] - places[turn]) < 0]
            front, back = sorted([turn, kit.chance.choice(between)], key=places.__getitem__)
            clues.append(kit.say("ahead", front=names[front], back=names[back]))
    asked = kit.chance.sample(range(_QUEUE - 8, _QUEUE), 8)
    closing = kit.say("places_of", names=", ".join(names[each] for each in asked))
    question = " ".join([kit.say("queue", count=_QUEUE), *kit.shuffled(clues), closing])
    return listing(question, [places[each] for each in asked])


@cache
def _orders(count: int) -> NDArray[np.int8]:
    """A row for each order, with the place of each person."""
    return np.array(list(permutations(range(count))), np.int8)


def hops(kit: Kit) -> Draft | None:
    """Everyone has a town, so stopping early, or going too far, ends in another."""
    count, kinds, steps = kit.by_level((2, 1, 1), (4, 1, 2), (7, 2, 5), (12, 3, 16))
    names = kit.coin(2 * count)
    homes = dict(zip(names[:count], names[count:], strict=True))
    ties: dict[str, dict[str, str]] = {}
    for relation in kit.chance.sample(kit.words("relations"), kinds):
        ring = kit.shuffled(list(homes))
        ties[relation] = dict(pairwise([*ring, ring[0]]))
    facts = [kit.say("tie", relation=each, name=a, other=b) for each in ties for a, b in ties[each].items()]
    facts += [kit.say("lives_in", name=name, town=town) for name, town in homes.items()]
    reached = described = names[0]
    for relation in kit.chance.choices(list(ties), k=steps):
        reached, described = ties[relation][reached], kit.say("relative", relation=relation, of=described)
    question = " ".join([*kit.shuffled(facts), kit.say("home_of", person=described)])
    home = homes.pop(reached)
    return (
        Draft(question, [home], "fuzzy", names[0], check={"rivals": list(homes.values())})
        if reached != names[0]
        else None
    )


def swaps(kit: Kit) -> Draft:
    """From level 3, some swaps depend on where other things are by then, so every box must be followed."""
    count, length, rounds = kit.by_level((2, 1, 1), (4, 3, 1), (6, 9, 1), (8, 24, 1), (8, 14, 30))
    things = kit.chance.sample(kit.words("things"), count)
    steps = [kit.say("box_holds", box=box, thing=thing) for box, thing in enumerate(things, 1)]
    first, moves = list(things), []
    for _ in range(length):
        one, other, *spare = kit.chance.sample(range(count), 2 if kit.level < 3 or kit.chance.random() < 0.3 else 3)
        (a, b), otherwise = kit.chance.sample(things, 2), (*spare, other)[0]
        moves.append((one, other, otherwise, a, b))
        values = {"a": a, "b": b, "one": one + 1, "other": other + 1, "spare": otherwise + 1}
        steps.append(kit.say("boxes_swap_if" if spare else "boxes_swap", **values))
    for one, other, otherwise, a, b in moves * rounds:
        box = other if things.index(a) < things.index(b) else otherwise
        things[one], things[box] = things[box], things[one]
    if rounds > 1:
        question = " ".join([*steps, kit.say("rounds", count=rounds, things=", ".join(first))])
        return listing(question, [things.index(thing) + 1 for thing in first])
    asked = kit.chance.choice([box for box in range(count) if things[box] != first[box]] or range(count))
    question = " ".join([*steps, kit.say("which_box", thing=things[asked])])
    return Draft(question, [str(asked + 1)], "judge_math", question)


def ledger(kit: Kit) -> Draft:
    """Two lists to join, and corrections to apply to both."""
    if kit.level == 5:
        return _sales_by_town(kit)
    count, corrections = kit.by_level((2, 0), (4, 1), (10, 3), (24, 9))
    town, elsewhere, *people = kit.coin(2 + count)
    homes = {name: (town, elsewhere)[place % 2] for place, name in enumerate(people)}
    sold = {name: kit.chance.randint(*kit.by_level((2, 9), (2, 30), (11, 99), (101, 999))) for name in people}
    notes = kit.shuffled([kit.say("lives_in", name=name, town=home) for name, home in homes.items()])
    notes += kit.shuffled([kit.say("sold", name=name, count=number) for name, number in sold.items()])
    for turn, name in enumerate(people[:corrections]):
        if turn % 3 == 1:
            wrong, homes[name] = homes[name], elsewhere if homes[name] == town else town
            notes.append(kit.say("home_correction", name=name, town=homes[name], wrong=wrong))
        else:
            more = kit.chance.randint(1, sold[name])
            notes.append(kit.say("sold_correction", name=name, count=sold[name] + more, wrong=sold[name]))
            sold[name] += more
    question = " ".join([*notes, kit.say("sold_in_town", town=town)])
    return Draft(question, [str(sum(sold[name] for name in people if homes[name] == town))], "judge_math", town)


def _sales_by_town(kit: Kit) -> Draft:
    """Each one's sales and town are given by way of another's, so a correction reaches all who come after."""
    names = kit.coin(3 + _SELLERS)
    towns, people = names[:3], names[3:]
    sold = dict(zip(people, kit.chance.sample(range(100, 1000), _SELLERS), strict=True))
    homes = {name: towns[place % 3] for place, name in enumerate(kit.shuffled(people))}
    notes, corrections = [], []
    for town in towns:
        first, *_ = own = kit.shuffled([name for name in people if homes[name] == town])
        notes.append(kit.say("lives_in", name=first, town=town))
        notes += [kit.say("same_town", name=name, other=other) for other, name in pairwise(own)]
    notes.append(kit.say("sold", name=people[0], count=sold[people[0]]))
    for turn, (other, name) in enumerate(pairwise(people)):
        gap = sold[name] - sold[other]
        phrase, values = "sold_more" if gap > 0 else "sold_fewer", {"name": name, "other": other}
        wrong = abs(gap) + kit.chance.randint(1, 90) * (turn % 5 == 0)
        notes.append(kit.say(phrase, **values, count=wrong))
        if wrong != abs(gap):
            corrections.append(kit.say("gap_correction", **values, count=abs(gap), wrong=wrong))
    closing = kit.say("sold_in_towns", towns=", ".join(towns))
    totals = [sum(sold[name] for name in people if homes[name] == town) for town in towns]
    return listing(" ".join([*kit.shuffled(notes), *kit.shuffled(corrections), closing]), totals)


def summary(kit: Kit) -> Draft:
    """The open task: gather what is said of one person. From level 3, it is said by way of the others."""
    count = kit.by_level(1, 2, 4, 8)
    names, jobs = kit.coin(2 * count), kit.chance.sample(kit.words("jobs"), count)
    years = kit.chance.sample(range(1940, 2000, 2), count)
    people = [{"name": names[i], "town": names[count + i], "job": jobs[i], "year": years[i]} for i in range(count)]
    notes = [kit.say(phrase, **person) for person in people[1:] for phrase in ("works_as", "lives_in")]
    person = people[0]
    if kit.level < 3:
        notes += [kit.say(phrase, **person) for phrase in ("works_as", "lives_in")]
        notes += [kit.say("born_in", **each) for each in people]
    else:
        colleague, neighbour = kit.chance.sample(people[1:], 2)
        person |= {"job": colleague["job"], "town": neighbour["town"]}
        notes += [kit.say("same_job", other=colleague["name"], **person), kit.say("born_in", **people[-1])]
        notes.append(kit.say("same_town", other=neighbour["name"], **person))
        for (a, year), (b, other) in pairwise(zip(names, years, strict=False)):
            notes.append(
                kit.say("born_after" if year > other else "born_before", name=a, other=b, gap=abs(year - other))
            )
    text, answer = " ".join(kit.shuffled(notes)), kit.say("summary", **person)
    return Draft(
        f"{text} {kit.say('sum_up', **person)}",
        [answer],
        "judge_claims",
        names[0],
        check={"mentions": [str(person[part]) for part in ("job", "town", "year")]},
        fields={"reference": text if kit.level < 3 else f"{answer} {text}"},
    )


def arithmetic(kit: Kit) -> Draft:
    if kit.level == 5:
        divisor, more = kit.chance.randrange(10_001, 100_000, 2), kit.chance.randint(101, 999)
        value = start = kit.chance.randrange(1000, divisor)
        for _ in range(_SQUARINGS):
            value = (value * value + more) % divisor
        question = kit.say("squarings", start=start, more=more, divisor=divisor, count=_SQUARINGS)
        return Draft(question, [str(value)], "judge_math", question)
    digits = kit.by_level((1, 1, 1, 1), (2, 1, 1, 2), (3, 3, 2, 3), (8, 7, 6, 7))
    a, b, c, d = (kit.chance.randint(10 ** (each - 1) + 1, 10**each - 1) for each in digits)
    simple = [(f"{a} + {b}", a + b), (f"{a + b} - {b}", a), (f"{a} × {b}", a * b)]
    mixed = [
        (f"{a} + {b} × {c} - {d}", a + b * c - d),
        (f"({a} - {b}) × {c} + {d}", (a - b) * c + d),
        (f"{a} × {b} - {c} × {d}", a * b - c * d),
        (f"{a * c} ÷ {c} + {b} × {d}", a + b * d),
    ]
    expression, value = kit.chance.choice(kit.by_level(simple, mixed, mixed, mixed[2:]))
    return Draft(kit.say("calculate", expression=expression), [str(value)], "judge_math", expression)


def word_problem(kit: Kit) -> Draft:
    """A stock that changes day by day, among changes to another."""
    days, most = kit.by_level((1, 9), (2, 20), (6, 60), (18, 400))
    goods = kit.chance.sample(kit.words("goods"), 2)
    stock = dict(zip(goods, (kit.chance.randint(most + 1, 3 * most) for _ in goods), strict=True))
    steps = [kit.say("stock", goods=each, count=stock[each]) for each in goods[: min(kit.level, 2)]]
    for day in range(days):
        own = goods[kit.level > 2 and day % 3 == 1]
        packs, each = kit.chance.randint(2, most), kit.chance.randint(3, most)
        shares = [share for share in range(3, 10) if stock[own] % share == 0]
        if kit.level > 1 and (day % 2 == 0 or stock[own] < 4):
            steps.append(kit.say("delivered", goods=own, packs=packs, each=each))
            stock[own] += packs * each
        elif kit.level > 1 and shares:
            steps.append(kit.say("share_sold", goods=own, share=shares[-1]))
            stock[own] -= stock[own] // shares[-1]
        else:
            steps.append(kit.say("some_sold", goods=own, count=(sold := kit.chance.randint(2, stock[own] // 2))))
            stock[own] -= sold
    question = " ".join([*steps, kit.say("stock_left", goods=goods[0])])
    return Draft(question, [str(stock[goods[0]])], "judge_math", question)
