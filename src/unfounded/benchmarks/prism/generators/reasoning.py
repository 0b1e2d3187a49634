"""Reasoning error: every fact is in the question, about invented people, so only the reasoning can fail."""

from collections.abc import Sequence
from functools import cache, reduce
from itertools import combinations, pairwise, permutations
from operator import and_

import numpy as np
from numpy.typing import NDArray

from unfounded.benchmarks.prism.generators.kit import Draft, Kit, listing

State = tuple[int, bool]  # a lamp, and whether it is on

_VERDICTS = ("must_be_on", "must_be_off", "could_be_either")
# The top level's sizes run from what the best models can work through to beyond it, so a score tells how far one gets.
_LAMPS, _QUEUE, _SELLERS, _ROUNDS, _DIGITS = (16, 21), (11, 15), (20, 24), (30, 150), (8, 12)


def conditionals(kit: Kit) -> Draft:
    """Rules are added until they settle a lamp. Where nothing is to follow, the last one is turned round."""
    if kit.level == 5:
        return _count_settings(kit)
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


def _count_settings(kit: Kit) -> Draft:
    """Every case must be gone through, and no guess helps."""
    lamps, fact = kit.chance.randint(*_LAMPS), (0, kit.toss())
    rules = [[(lamp, kit.toss()) for lamp in kit.chance.sample(range(lamps), 3)] for _ in range(2 * lamps - 6)]
    closing = [kit.say("lamp_fact", state=_said(kit, fact)), kit.say("count_settings", last=lamps)]
    question = " ".join([*_premises(kit, rules), *closing])
    return Draft(question, [str(_fitting(rules, fact, lamps).bit_count())], "judge_math", question)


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
        return _count_queues(kit)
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


def _count_queues(kit: Kit) -> Draft:
    names = kit.coin(count := kit.chance.randint(*_QUEUE))
    pairs = kit.chance.sample(list(combinations(range(count), 2)), 2 * count - 7)
    ahead, apart = pairs[: count - 1], pairs[count - 1 :]

    @cache
    def ways(placed: frozenset[int], last: int) -> int:
        free = set(range(len(names))) - placed - {back for front, back in ahead if front not in placed}
        nexts = [each for each in free if (min(each, last), max(each, last)) not in apart]
        return sum(ways(placed | {each}, each) for each in nexts) + (len(placed) == len(names))

    clues = [kit.say("ahead", front=names[a], back=names[b]) for a, b in ahead]
    clues += [kit.say("not_beside", one=names[a], other=names[b]) for a, b in apart]
    everyone = kit.say("in_queue", names=", ".join(sorted(names)))
    question = " ".join([everyone, *kit.shuffled(clues), kit.say("count_queues")])
    return Draft(question, [str(ways(frozenset(), -1))], "judge_math", question)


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
    count, length = kit.by_level((2, 1), (4, 3), (6, 9), (8, 24), (8, 14))
    rounds = kit.chance.randint(*_ROUNDS) if kit.level == 5 else 1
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


def ledger(kit: Kit) -> Draft | None:
    """Two lists to join, and corrections to apply to both."""
    if kit.level == 5:
        return _reconcile(kit)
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


def _reconcile(kit: Kit) -> Draft | None:
    """A total, and the one group of sales that makes it."""
    town, *people = kit.coin(1 + kit.chance.randint(*_SELLERS))
    counts = kit.chance.sample(range(100_000, 1_000_000), len(people))
    group = sorted(kit.chance.sample(counts, len(people) // 3))
    if list(map(sum, combinations(counts, len(group)))).count(sum(group)) > 1:
        return None
    notes = [kit.say("sold", name=name, count=count) for name, count in zip(people, counts, strict=True)]
    return listing(" ".join([*notes, kit.say("reconcile", people=len(group), town=town, total=sum(group))]), group)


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
        most = kit.chance.randint(*_DIGITS)
        base, power, divisor = (kit.chance.randrange(10**each + 1, 10 ** (each + 1), 2) for each in (8, most, most + 3))
        question = kit.say("remainder", base=base, power=power, divisor=divisor)
        return Draft(question, [str(pow(base, power, divisor))], "judge_math", question)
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
