"""Chains of reasoning to fit on and, run as a program, to measure: is the bad step named, and a sound chain passed?

    python scripts/fit_verifier/chains.py -n 500 --seed 2027

Every second chain has one planted bad step. The step counts as named if it is the first flagged sentence and holds a
span of the kind `reasoning`. In each list of wordings, those after "||" are never fitted on.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from data import Example, Mark

from unfounded import Checker
from unfounded.records import CheckResult
from unfounded.stats import rate

PEOPLE = (
    "Amara|Boris|Chen|Dalia|Emeka|Farah|Goran|Hana|Ingrid|Javier|Keiko|Lwazi|Mateo|Nadia|Oskar|Priya"
    " || Quentin|Rosa|Sanjay|Tamar"
)
GOODS = "books|chairs|tickets|lamps|bicycles|saplings|jars|blankets|crates|drums|kites || mugs|ladders|rugs"
SO = (
    "Therefore, |So |Thus, |Hence |This means that |It follows that |Consequently, "
    "|We can conclude that |That means |As a result, |From this we see that "
    "|Accordingly, |Taken together, |This tells us that "
    "|| By this reasoning, |It must be that |And so "
)
# Things, and the words for more, less, most and least.
SCALES = [
    ("the mill|the church|the school|the bridge|the library|the inn", "older", "newer", "oldest", "newest"),
    (PEOPLE, "taller", "shorter", "tallest", "shortest"),
    (PEOPLE, "older", "younger", "oldest", "youngest"),
    ("the red crate|the blue crate|the barrel|the sack|the trunk", "heavier", "lighter", "heaviest", "lightest"),
    ("the sofa|the desk|the rug|the mirror|the stove", "more expensive", "cheaper", "most expensive", "cheapest"),
    ("the ferry|the tram|the coach|the barge|the night train", "faster", "slower", "fastest", "slowest"),
]


@dataclass
class Chain:
    """`bad` is the place in `steps` of the planted step."""

    generator: random.Random
    is_development: bool
    is_planted: bool
    source: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    bad: int | None = None
    has_new_wording: bool = False

    def options(self, wordings: str) -> list[str]:
        known, _, new = wordings.partition("||")
        return [*known.removesuffix(" ").split("|"), *([] if self.is_development or not new else new[1:].split("|"))]

    def say(self, wordings: str, **values: object) -> str:
        options = self.options(wordings)
        place = self.generator.randrange(len(options))
        self.has_new_wording |= place > wordings.partition("||")[0].count("|")
        return options[place].format(**values)

    def names(self, names: str, count: int) -> list[str]:
        return self.generator.sample(self.options(names), count)

    def state(self, sentence: str, *, restated: str | None = None) -> None:
        self.source.append(capitalised(sentence))
        self.steps.append(capitalised(restated or sentence))

    def conclude(self, sentence: str, *, is_bad: bool) -> None:
        self.bad = len(self.steps) if is_bad else self.bad
        self.steps.append(capitalised(sentence))

    def so(self) -> str:
        return self.say(SO).strip() + " "

    def slip(self, value: int, is_bad: bool) -> int:
        return value + self.generator.choice([-10, -2, -1, 1, 2, 9, 10, 100]) * is_bad


def capitalised(sentence: str) -> str:
    return f"{sentence[0].upper()}{sentence[1:]}."


def stock(chain: Chain, *, shows_working: bool) -> None:
    """A sum, then a difference or a product that uses it."""
    draw = chain.generator.randint
    (first, second), (goods,) = chain.names(PEOPLE, 2), chain.names(GOODS, 1)
    a, b, c = draw(40, 480), draw(25, 390), draw(3, 19)
    bad = draw(0, 1) if chain.is_planted else None
    owns = "{who} has {n} {goods}|{who} owns {n} {goods}|{who} keeps {n} {goods} in stock|{who} bought {n} {goods}"
    owns += " || {who} collected {n} {goods}"
    chain.state(chain.say(owns, who=first, n=a, goods=goods))
    chain.state(chain.say(owns, who=second, n=b, goods=goods))
    total = chain.slip(a + b, bad == 0)
    sums = (
        "together they have {a} + {b} = {r} {goods}|{so}the total is {a} + {b} = {r}|{a} plus {b} equals {r}"
        "|{so}they have {a} {goods} + {b} {goods} = {r} {goods}|adding these up, {a}+{b}={r}"
        "|{so}there are {r} {goods} in all ({a} + {b})|the combined stock is **{a} + {b} = {r}**"
        "|{so}their total comes to {a} + {b}, or {r} {goods} || summing, we get {a} + {b} = {r}"
        if shows_working
        else "{so}together they have {r} {goods}|{so}they have {r} {goods} in total|adding {a} and {b} gives {r}"
        "|that makes {r} {goods} altogether|between them they own {r} {goods}|{so}the two of them have {r} {goods}"
        "|{so}the pair hold {r} {goods} in all || {so}their combined count is {r}"
    )
    chain.conclude(chain.say(sums, so=chain.so(), a=a, b=b, r=total, goods=goods), is_bad=bad == 0)
    if draw(0, 1):
        chain.state(
            chain.say(
                "they give away {c} {goods}|they sell {c} {goods}|{c} {goods} get lost|they donate {c} {goods}"
                " || they return {c} {goods}",
                c=c,
                goods=goods,
            )
        )
        result = chain.slip(total - c, bad == 1)
        lasts = (
            "that leaves {t} - {c} = {r} {goods}|{so}{t} minus {c} is {r}"
            "|{so}the number remaining is {t} − {c} = {r}|afterwards there are {t} - {c} = {r}"
            " || {so}{t} less {c} leaves {r}"
            if shows_working
            else "{so}{r} {goods} are left|that leaves {r} {goods}|{so}they end up with {r} {goods}"
            "|{so}only {r} {goods} remain || {so}they still have {r} {goods}"
        )
    else:
        chain.state(chain.say("the {goods} cost ${c} each|the {goods} are worth ${c} apiece", c=c, goods=goods))
        result = chain.slip(total * c, bad == 1)
        lasts = (
            "{so}the total cost is {t} × ${c} = ${r:,}|{t} * {c} = {r} dollars"
            "|{so}the lot comes to {t} x ${c} = ${r:,}|{t} times ${c} makes ${r:,}"
            " || multiplying, {t} × {c} = ${r:,}"
            if shows_working
            else "{so}the {goods} cost ${r:,} in total|{so}all the {goods} come to ${r:,}"
            "|{so}their total value is ${r:,} || {so}the whole stock is worth ${r:,}"
        )
    chain.conclude(chain.say(lasts, so=chain.so(), t=total, c=c, r=result, goods=goods), is_bad=bad == 1)


def ranking(chain: Chain) -> None:
    """Three or four things in order. A bad conclusion reverses the order, or ranks two things that nothing links."""
    names, more, less, most, least = chain.generator.choice(SCALES)
    things = chain.names(names, chain.generator.randint(3, 4))
    wordings = (
        "{a} is {more} than {b}|{b} is {less} than {a}|{a} is much {more} than {b}"
        "|{a} is a good deal {more} than {b}|compared with {b}, {a} is {more}|{a} is known to be {more} than {b}"
        " || {a} is just a little {more} than {b}"
    )
    is_forked = chain.is_planted and chain.generator.random() < 0.25
    links = list(pairwise(things))
    if is_forked:
        links[-1] = links[-1][::-1]
    for a, b in links:
        said, restated = (chain.say(wordings, a=a, b=b, more=more, less=less) for _ in range(2))
        chain.state(said, restated=chain.generator.choice([said, restated]))
    top, bottom = (things[-1], things[0]) if chain.is_planted and not is_forked else (things[0], things[-1])
    conclusions = (
        "{a} is {more} than {b}|{b} is {less} than {a}|{a} is the {most}|the {most} is {a}"
        + ("" if is_forked else "|{b} is the {least} of them")
        + "|{a} must be the {most} of all|{a} has to be {more} than {b}"
        "|of these, {a} is the {most}|{a} is also {more} than {b} || {a} is the {most} of the group"
    )
    conclusion = chain.say(conclusions, a=top, b=bottom, more=more, less=less, most=most, least=least)
    if chain.generator.random() < 0.3:
        joint = chain.say(
            ", so |, and therefore |, which means that |; hence |, and so |, which shows that  || , and thus "
        ).rstrip()
        chain.conclude(f"{chain.steps.pop()[:-1]}{joint} {conclusion}", is_bad=chain.is_planted)
    else:
        chain.conclude(chain.so() + conclusion, is_bad=chain.is_planted)


def dating(chain: Chain) -> None:
    """Two dates, and which thing is older or by how much."""
    old, new = chain.names(SCALES[0][0], 2)
    year, gap = chain.generator.randint(1700, 1900), chain.generator.randint(12, 95)
    built = "{a} was built in {year}|{a} opened in {year}|{a} dates from {year}|{a} was finished in {year}"
    built += " || {a} went up in {year}"
    for thing, date in chain.generator.sample([(old, year), (new, year + gap)], 2):
        chain.state(chain.say(built, a=thing, year=date))
    if chain.generator.random() < 0.5:
        a, b = (new, old) if chain.is_planted else (old, new)
        conclusion = chain.say(
            "{a} is older than {b}|{b} is newer than {a}|{a} is the older of the two|{a} came before {b}"
            " || {b} is more recent than {a}",
            a=a,
            b=b,
        )
    else:
        gaps = "{a} is {n} years older than {b}|the gap is {late} - {early} = {n} years|they are {n} years apart"
        gaps += "|{b} followed {n} years later || {n} years separate them"
        conclusion = chain.say(gaps, a=old, b=new, n=chain.slip(gap, chain.is_planted), late=year + gap, early=year)
    chain.conclude(chain.so() + conclusion, is_bad=chain.is_planted)


def deduction(chain: Chain) -> None:
    """A rule and a case. A bad conclusion denies the rule, swaps the person or the outcome, or runs backwards."""
    person, other = chain.names(PEOPLE, 2)
    (group,) = chain.names("choir|rowing club|fire crew|night shift|orchestra|survey team", 1)
    has, lacks = chain.names("a locker|a parking permit|a pension|a uniform|a radio|a key to the hall", 2)
    rules = (
        "every member of the {group} has {has}|all members of the {group} have {has}"
        "|anyone who belongs to the {group} has {has}|the {group} gives all its members {has}"
        "|each member of the {group} is given {has} || everyone in the {group} has {has}"
    )
    member = chain.say(
        "{a} is a member of the {group}|{a} belongs to the {group}|{a} is in the {group}|{a} has joined the {group}"
        " || {a} is part of the {group}",
        a=person,
        group=group,
    )
    fault = chain.generator.choice(["denied", "person", "outcome", "backwards"]) if chain.is_planted else None
    chain.state(chain.say(rules, group=group, has=has))
    chain.state(f"{person} has {has}" if fault == "backwards" else member)
    chain.source.append(f"{other} lives nearby.")
    conclusions = {
        None: f"{person} has {has}",
        "denied": f"{person} does not have {has}",
        "person": f"{other} has {has}",
        "outcome": f"{person} has {lacks}",
        "backwards": member,
    }
    chain.conclude(chain.so() + conclusions[fault], is_bad=chain.is_planted)


KINDS: dict[str, Callable[[Chain], None]] = {
    "equations": lambda chain: stock(chain, shows_working=True),
    "arithmetic in words": lambda chain: stock(chain, shows_working=False),
    "comparisons": ranking,
    "dates": dating,
    "deductions": deduction,
}


def is_named(chain: Chain, result: CheckResult) -> bool:
    start = sum(len(step) + 1 for step in chain.steps[: chain.bad])
    inside = range(start, start + len(chain.steps[chain.bad]))
    first = result.details.get("first_invalid_step", {}).get("start")
    return first in inside and any(span.kind == "reasoning" and span.start in inside for span in result.spans)


def draw(n: int, seed: int, *, is_development: bool) -> list[tuple[str, Chain]]:
    generator = random.Random(seed)
    kinds = [list(KINDS)[number // 2 % len(KINDS)] for number in range(n)]
    chains = [Chain(generator, is_development, is_planted=number % 2 == 1) for number in range(n)]
    for kind, chain in zip(kinds, chains, strict=True):
        KINDS[kind](chain)
    return list(zip(kinds, chains, strict=True))


def make_chains(n: int, seed: int) -> list[Example]:
    """A chain ends at its bad step, since those after it are neither right nor wrong."""
    examples = []
    for _, chain in draw(n, seed, is_development=True):
        steps = chain.steps[: chain.bad + 1] if chain.is_planted else chain.steps
        response = " ".join(steps)
        marks = (Mark(len(response) - len(steps[-1]), len(response), "somewhere"),) * chain.is_planted
        examples.append(Example("chains", (" ".join(chain.source),), "", response, marks, marks_talk=True))
    return examples


def measure(n: int, seed: int) -> None:
    kinds, chains = zip(*draw(n, seed, is_development=False), strict=True)
    with Checker() as checker:
        print(checker.signature)
        results = checker.check_many([{"source": " ".join(c.source), "response": " ".join(c.steps)} for c in chains])
    outcomes: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for kind, chain, result in zip(kinds, chains, results, strict=True):
        if result.status != "ok":
            continue
        outcome = is_named(chain, result) if chain.is_planted else bool(result.hallucinated)
        if outcome != chain.is_planted:
            print("missed" if chain.is_planted else "flagged", chain.steps, [(s.text, s.kind) for s in result.spans])
        for group in ("all", kind, "with a new wording" if chain.has_new_wording else "with none"):
            outcomes["bad step named" if chain.is_planted else "sound chain flagged", group].append(outcome)
    for (figure, group), counted in sorted(outcomes.items()):
        share = rate(sum(counted), len(counted))
        print(f"{figure}, {group}: {share.value:.1%} ({share.low:.1%} to {share.high:.1%}), n={share.n}")
    print(f"not judged: {sum(result.status != 'ok' for result in results)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-n", type=int, default=500)
    parser.add_argument("--seed", type=int, default=2027)
    arguments = parser.parse_args()
    measure(arguments.n, arguments.seed)
