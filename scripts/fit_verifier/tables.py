"""Answers about tables, records and timetables whose truth is known by construction."""

# ruff: noqa: E501, SIM905  (a wording or a topic reads best on one line)

import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

import yaml
from data import Example, Mark, joined


@dataclass(frozen=True)
class Measure:
    """A column of amounts. `says` has wordings with the fields {name} and {value}."""

    column: str
    least: int
    most: int
    unit: str
    says: tuple[str, ...]
    highest: str
    lowest: str
    more: str
    less: str

    def spelled(self, value: int) -> str:
        return self.unit.format(f"{value:,}")


def _counted(column: str, least: int, most: int, verbs: str) -> Measure:
    noun, verb = column.lower(), verbs.split("/")[0]
    says = (
        *(f"{{name}} {each} {{value}} {noun}" for each in verbs.split("/")),
        f"{noun} for {{name}} came to {{value}}",
    )
    forms = (f"{verb} {word} {noun}" for word in ("the most", "the fewest", "more", "fewer"))
    return Measure(column, least, most, "{}", says, *forms)


def _priced(column: str, least: int, most: int, unit: str) -> Measure:
    says = ("{name} costs {value}", f"the {column.lower()} for {{name}} is {{value}}", "you'd pay {value} for {name}")
    return Measure(
        column, least, most, unit, says, "is the most expensive", "is the cheapest", "costs more", "is cheaper"
    )


_WEIGHT = ("{name} weighs {value}", "at {value}, {name} is easy to place"), "is the heaviest", "is the lightest"
_LENGTH = ("{name} is {value} long", "{name} runs for {value}"), "is the longest", "is the shortest"
_TOPICS = {
    "Branch": [_counted("Orders", 90, 900, "took/had"), _counted("Returns", 3, 60, "had/logged"), _counted("Visitors", 900, 9000, "drew/saw")],
    "Plan": [_priced("Price", 5, 190, "${}"), _counted("Seats", 2, 90, "includes/comes with"), _counted("Projects", 3, 200, "allows/covers")],
    "Model": [_priced("Price", 120, 2400, "€{}"), Measure("Weight", 2, 48, "{} kg", *_WEIGHT, "is heavier", "is lighter"), _counted("Reviews", 8, 700, "has")],
    "Team": [_counted("Points", 9, 88, "earned/finished with"), _counted("Goals", 11, 95, "scored"), _counted("Losses", 2, 19, "had/suffered")],
    "Agent": [_counted("Tickets", 20, 300, "closed/handled"), _counted("Calls", 15, 260, "took/answered"), _counted("Escalations", 2, 30, "had")],
    "Trail": [Measure("Length", 3, 60, "{} km", *_LENGTH, "is longer", "is shorter"), _priced("Permit", 4, 45, "£{}"), _counted("Huts", 2, 14, "has")],
}  # fmt: skip
_SYLLABLES = "al ber cor dun el fen gar hol is jun kel lor mar nor os pel quin ros sel tor ul ven wick yar zen".split()
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_OPENINGS = ["", "", "", "Sure!", "Here's what I found:", "Happy to help.", "Thanks for waiting."]
_WRONG = "<{}>"

Claim = Callable[[bool], str]  # says one thing, rightly or with its wrong words in angle brackets


def make_tables(count: int, chance: random.Random) -> list[Example]:
    examples = []
    for _ in range(count):
        source, claims = chance.choice([_amounts, _amounts, _amounts, _hours, _timetable, _orders])(chance)
        picked = chance.sample(claims, chance.randint(1, 3))
        wrong = {chance.randrange(len(picked)) for _ in range(chance.choice([0, 0, 0, 1, 1, 2]))}
        parts = [_example(source, claim(place in wrong)) for place, claim in enumerate(picked)]
        if opening := chance.choice(_OPENINGS):
            parts.insert(0, Example("tables", (source,), "", opening, (Mark(0, len(opening), "no_claim"),), True))
        examples.append(joined(parts, chance.choice([" ", " ", "\n- "])))
    return examples


def _example(source: str, text: str) -> Example:
    start, end = text.find("<"), text.find(">") - 1
    plain = text.replace("<", "").replace(">", "")
    marks = (Mark(start, end, "contradicted"),) * (start >= 0)
    return Example("tables", (source,), "", f"{plain[0].upper()}{plain[1:]}.", marks, marks_talk=True)


def _names(count: int, chance: random.Random) -> list[str]:
    firsts = chance.sample(_SYLLABLES, count)
    return [(first + chance.choice(_SYLLABLES)).title() for first in firsts]


def _laid_out(columns: list[str], rows: list[list[str]], chance: random.Random) -> str:
    lines, records = [columns, *rows], [dict(zip(map(str.lower, columns), row, strict=True)) for row in rows]
    widths = [max(map(len, column)) + 3 for column in zip(*lines, strict=True)]
    layouts = [
        "\n".join(f"| {' | '.join(line)} |" for line in [columns, ["---"] * len(columns), *rows]),
        "\n".join(",".join(f'"{cell}"' if "," in cell else cell for cell in line) for line in lines),
        "\n".join("".join(map(str.ljust, line, widths)).rstrip() for line in lines),
        json.dumps(records, ensure_ascii=False),
        yaml.safe_dump(records, sort_keys=False, allow_unicode=True),
    ]
    return chance.choice(layouts)


def _either(is_wrong: bool, right: object, *wrong: object) -> str:
    return _WRONG.format(next(each for each in wrong if each != right)) if is_wrong else str(right)


def _amounts(chance: random.Random) -> tuple[str, list[Claim]]:
    subject, measures = chance.choice(list(_TOPICS.items()))
    names, measures = _names(chance.randint(3, 5), chance), chance.sample(measures, chance.randint(2, 3))
    values = [dict(zip(names, chance.sample(range(m.least, m.most), len(names)), strict=True)) for m in measures]
    rows = [[name, *(m.spelled(own[name]) for m, own in zip(measures, values, strict=True))] for name in names]

    def claims(measure: Measure, of: dict[str, int]) -> list[Claim]:
        (one, other), noun, spelled = chance.sample(names, 2), measure.column.lower(), measure.spelled
        high, low = sorted((one, other), key=of.get, reverse=True)
        ranked, gap, total = sorted(names, key=of.get), of[high] - of[low], sum(of.values())
        slip = chance.choice([1, 2, 3, 10, 20])
        share, lead = round(100 * of[one] / total), round(100 * gap / of[low])
        limit = of[chance.choice(ranked[:-1])]
        above = sum(value > limit for value in of.values())
        says = chance.choice(measure.says)
        return [
            lambda w: says.format(name=one, value=_either(w, spelled(of[one]), spelled(of[other]))),
            lambda w: says.format(name=_either(w, high, low), value=spelled(of[high])),
            lambda w: f"{_either(w, ranked[-1], ranked[-2])} {measure.highest}",
            lambda w: f"{_either(w, ranked[0], ranked[1])} {measure.lowest}, at {spelled(of[ranked[w]])}",
            lambda w: f"{high} {_either(w, measure.more, measure.less)} than {low}",
            lambda w: f"compared with {high}, {low} {_either(w, measure.less, measure.more)}",
            lambda w: f"the gap in {noun} between {one} and {other} is {_either(w, spelled(gap), spelled(gap + slip))}",
            lambda w: f"{one} and {other} together come to {_either(w, spelled(of[one] + of[other]), spelled(of[one] + of[other] + slip))} in {noun}",
            lambda w: f"the {noun} total across all of them is {_either(w, spelled(total), spelled(total - slip))}",
            lambda w: f"{one} accounts for about {_either(w, share, share + 6 + slip)}% of the combined {noun}",
            lambda w: f"on {noun}, {high} is roughly {_either(w, lead, 2 * lead + 9)}% above {low}",
            lambda w: f"the {noun} figures range from {spelled(of[ranked[0]])} to {_either(w, spelled(of[ranked[-1]]), spelled(of[ranked[-2]]))}",
            lambda w: f"{_either(w, above, above + 1)} of them had {noun} above {spelled(limit)}",
        ]  # fmt: skip

    source = _laid_out([subject, *(measure.column for measure in measures)], rows, chance)
    return source, [claim for measure, of in zip(measures, values, strict=True) for claim in claims(measure, of)]


def _on_24(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def _clock(chance: random.Random) -> Callable[[int], str]:
    am, pm = chance.choice([(" AM", " PM"), ("am", "pm"), (" a.m.", " p.m.")])

    def on_12(minutes: int) -> str:
        hour, minute = divmod(minutes, 60)
        return f"{(hour - 1) % 12 + 1}{f':{minute:02}' * bool(minute)}{am if hour < 12 else pm}"

    return chance.choice([on_12, on_12, _on_24])


def _hours(chance: random.Random) -> tuple[str, list[Claim]]:
    opens, closes = chance.sample(range(420, 690, 30), 3), chance.sample(range(780, 1350, 30), 3)
    last, clock = chance.choice([3, 4]), _clock(chance)
    groups = [_DAYS[: last + 1], _DAYS[last + 1 : 6], _DAYS[6:]]
    labels = ["-".join(dict.fromkeys([days[0][:3], days[-1][:3]])) for days in groups]
    rows = [[label, f"{_on_24(a)}-{_on_24(b)}"] for label, a, b in zip(labels, opens, closes, strict=True)]

    def claims(group: int) -> list[Claim]:
        day, start, end, other = chance.choice(groups[group]), opens[group], closes[group], group - 1
        during, after, hours = chance.randrange(start + 30, end, 30), end + chance.choice([30, 60]), (end - start) / 60
        return [
            lambda w: f"on {day}s we close at {_either(w, clock(end), clock(closes[other]))}",
            lambda w: f"{day}'s hours are {_either(w, clock(start), clock(opens[other]))} to {clock(end)}",
            lambda w: f"you can come in at {_either(w, clock(during), clock(after))} on {day}",
            lambda w: f"we're open for {_either(w, f'{hours:g}', f'{hours + 1:g}')} hours on a {day}",
        ]

    source = f"Opening hours\n{_laid_out(['Days', 'Hours'], rows, chance)}"
    return source, [claim for group in range(3) for claim in claims(group)]


def _timetable(chance: random.Random) -> tuple[str, list[Claim]]:
    names, clock, vehicle = _names(4, chance), _clock(chance), chance.choice(["train", "ferry", "coach"])
    leaves, takes = sorted(chance.sample(range(360, 1200, 5), 4)), chance.sample(range(25, 170, 5), 4)
    rows = [[name, _on_24(a), _on_24(a + b)] for name, a, b in zip(names, leaves, takes, strict=True)]

    def lasting(minutes: int) -> str:
        return f"{minutes} minutes" if minutes < 100 else f"{minutes // 60} h {minutes % 60} min"

    def claims(row: int) -> list[Claim]:
        name, start, end = f"the {vehicle} to {names[row]}", leaves[row], leaves[row] + takes[row]
        return [
            lambda w: f"{name} leaves at {_either(w, clock(start), clock(end))}",
            lambda w: f"{name} gets in at {_either(w, clock(end), clock(end + 120), clock(start))}",
            lambda w: f"{name} takes {_either(w, lasting(takes[row]), lasting(takes[row] + 10))}",
        ]

    last: Claim = lambda w: f"the last {vehicle} of the day goes to {_either(w, names[3], names[2])}"  # noqa: E731
    source = f"Today's {vehicle} times\n{_laid_out(['To', 'Departs', 'Arrives'], rows, chance)}"
    return source, [last, *(claim for row in range(4) for claim in claims(row))]


def _orders(chance: random.Random) -> tuple[str, list[Claim]]:
    numbers, cents = chance.sample(range(1000, 9999), 3), chance.sample(range(450, 60000, 50), 3)
    days = [date(2025, 1, 1) + timedelta(day) for day in chance.sample(range(600), 3)]
    states = chance.sample(["shipped", "delivered", "cancelled", "refunded", "delayed"], 3)
    rows = [
        [f"A{n}", state, str(c), day.isoformat()] for n, state, c, day in zip(numbers, states, cents, days, strict=True)
    ]
    spelling = chance.choice(["{0:%B} {0.day}, {0.year}", "{0.day} {0:%B}", "{0:%A}, {0:%b} {0.day}"]).format

    def claims(row: int) -> list[Claim]:
        name, paid = f"order A{numbers[row]}", f"${cents[row] / 100:,.2f}"
        unpaid = chance.choice([f"${cents[row]:,}", f"${cents[row - 1] / 100:,.2f}", f"${cents[row] / 10:,.2f}"])
        return [
            lambda w: f"{name} came to {_either(w, paid, unpaid)}",
            lambda w: f"{name} has been {_either(w, states[row], states[row - 1])}",
            lambda w: f"you placed {name} on {_either(w, spelling(days[row]), spelling(days[row - 1]), spelling(days[row] + timedelta(1)))}",
        ]  # fmt: skip

    source = _laid_out(["Order", "Status", "Total_cents", "Placed"], rows, chance)
    return source, [claim for row in range(3) for claim in claims(row)]
