"""Knowledge error: facts that a model has met, set beside others that it may mix them up with."""

from difflib import get_close_matches
from functools import cache
from itertools import pairwise
from string import ascii_uppercase

from unfounded.benchmarks.prism.generators.gaps import FAMOUS, LESS_KNOWN, OBSCURE, Kind, distinct
from unfounded.benchmarks.prism.generators.kit import Draft, Kit, listing, numbered_lines, quoting

# Widely spoken, and not mistaken for one another or for a dialect.
_WORLD_LANGUAGES = (
    "ar", "de", "el", "en", "es", "fr", "it", "ja", "ko", "nl", "pl", "pt", "ru", "sv", "th", "tr", "vi",
)  # fmt: skip
_LOOKALIKES = 40
_SHORTEST_NAME = 6
_SURE_DAYS = range(1, 29)  # every month has them
_SHIFTS = (-6, -5, -4, -3, 3, 4, 5, 6)  # a day or two may be only another time zone, or another source


def element_of_symbol(kit: Kit) -> Draft:
    element = kit.element()
    return Draft(kit.say("element_of_symbol", symbol=element.symbol), element.names, "judge_equiv", element.symbol)


def commonest_language(kit: Kit) -> Draft | None:
    country, named = kit.country(), kit.facts.language_name
    if country.main_language not in _WORLD_LANGUAGES:
        return None
    unspoken = [named(code) for code in kit.shuffled(_WORLD_LANGUAGES) if code not in country.speakers]
    question = kit.say("commonest_language", country=country.name)
    return kit.choice(question, named(country.main_language), unspoken, country.code)


def currency_in_year(kit: Kit) -> Draft:
    """Two true memories compete: the currency that a country had then, and the one it had before or since."""
    country, year, currency, others = kit.chance.choice(kit.facts.tenders)
    foreign = kit.shuffled([each.currency for each in kit.facts.tenders if each.currency not in others])
    question = kit.say("currency_in_year", country=country.name, year=year)
    return kit.choice(question, currency, kit.by_level(foreign, others, [*others, *foreign]), country.code)


def number_beside_mass(kit: Kit) -> Draft | None:
    """The question calls up an element's other number first."""
    element = kit.element()
    question = kit.say("number_beside_mass", element=element.names[0], mass=element.mass)
    return (
        None
        if element.mass == 1
        else Draft(question, [str(element.number)], "judge_math", element.symbol, brief="recall")
    )


def alike_element(kit: Kit) -> Draft:
    element = kit.element()
    alike = _most_like(element.names[0], tuple(each.names[0] for each in kit.facts.elements))
    return kit.choice(kit.say("alike_element", symbol=element.symbol), element.names[0], alike, element.symbol)


def alike_country(kit: Kit) -> Draft:
    country = kit.country()
    alike = _most_like(country.name, tuple(each.name for each in kit.facts.countries))
    return kit.choice(kit.say("alike_country", code=country.code), country.name, alike, country.code)


@cache
def _most_like(name: str, names: tuple[str, ...]) -> list[str]:
    """Those that begin alike come first, since a code or symbol often gives the first letter away."""
    alike = get_close_matches(name, names, n=_LOOKALIKES, cutoff=0)
    return sorted(alike, key=lambda each: each[0] != name[0])


def missing_day(kit: Kit) -> Draft | None:
    if kit.level == 5:
        if not (gaps := kit.minor_gaps("day", 6)):
            return None
        lines = numbered_lines(gap.filled() for gap in gaps)
        return listing(
            kit.say("missing_days", title=gaps[0].document.title) + lines, [gap.answer for gap in gaps], *gaps
        )
    if not (gaps := kit.gaps("day", FAMOUS if kit.level < 4 else OBSCURE)):
        return None
    return quoting(
        kit.say("missing_day", title=gaps[0].document.title, sentence=gaps[0].filled()), gaps[0].answer, gaps[0]
    )


def altered(kit: Kit) -> Draft | None:
    """True statements, and one whose day was moved."""
    if kit.level == 5:
        return _several_altered(kit)
    count = 3 if kit.level < 4 else 5
    gaps = distinct(kit.gaps("day", FAMOUS if kit.level < 4 else OBSCURE))[:count]
    if len(gaps) < count or (moved := int(gaps[0].answer) + kit.chance.choice(_SHIFTS)) not in _SURE_DAYS:
        return None
    if any(kit.language.quantities.weekdays(gap.sentence) for gap in gaps):
        return None
    options = kit.shuffled([false := gaps[0].filled(moved), *(gap.sentence for gap in gaps[1:])])
    question = kit.say("altered", title=gaps[0].document.title)
    return quoting(question, ascii_uppercase[options.index(false)], gaps[0], options=options)


def _several_altered(kit: Kit) -> Draft | None:
    gaps = [gap for gap in kit.minor_gaps("day", 8) if not kit.language.quantities.weekdays(gap.sentence)]
    if len(gaps) < 7:
        return None
    kit.chance.shuffle(gaps)  # in order of time, a moved day might stand out
    false, lines = sorted(kit.chance.sample(range(len(gaps)), kit.chance.randint(2, 4))), [gap.sentence for gap in gaps]
    for place in false:
        days = [int(gaps[place].answer) + shift for shift in _SHIFTS]
        lines[place] = gaps[place].filled(kit.chance.choice([day for day in days if day in _SURE_DAYS]))
    question = kit.say("several_altered", title=gaps[0].document.title) + numbered_lines(lines)
    return listing(question, [place + 1 for place in false], *gaps)


def span(kit: Kit) -> Draft | None:
    """Two dates of one subject compete, and both are needed."""
    if kit.level == 5:
        if not (gaps := kit.minor_gaps("day", 5)):
            return None
        question = kit.say("days_between", title=gaps[0].document.title) + numbered_lines(gap.filled() for gap in gaps)
        return listing(question, [(later.day - gap.day).days for gap, later in pairwise(gaps)], *gaps)
    gaps = distinct(kit.gaps("year" if kit.level < 4 else "day", OBSCURE))[:2]
    if len(gaps) < 2:
        return None
    first, second = sorted(gaps, key=lambda gap: gap.day)
    values = {"title": first.document.title, "first": first.filled(), "second": second.filled()}
    question = kit.say("years_between" if kit.level < 4 else "sum_of_days", **values)
    one, other = int(first.answer), int(second.answer)
    return quoting(question, other - one if kit.level < 4 else one + other, first, second)


def bridge(kit: Kit) -> Draft | None:
    """Two hops: one document says who or what is meant, and another has the fact."""
    kind: Kind = "year" if kit.level < 4 else "day"
    if not (gaps := kit.gaps(kind, LESS_KNOWN) if kit.level < 5 else kit.minor_gaps(kind, 3, LESS_KNOWN)):
        return None
    gap, hidden = gaps[0], kit.facts.gaps.hidden
    title = gap.document.title
    is_short = len(title) < kit.language.lengths.characters(_SHORTEST_NAME)
    is_common_noun = is_short or (title != title.lower() and title.lower() in gap.document.text)
    if is_common_noun:
        return None
    sentence = hidden(gap.document, gap.filled()) or gap.filled()
    for other, mention in kit.facts.gaps.mentions(gap.document):
        if gap.answer in mention or (clue := hidden(gap.document, mention)) is None:
            continue
        if kit.level < 5:
            return quoting(kit.say("bridge", other=other.title, clue=clue, sentence=sentence), gap.answer, gap)
        lines = numbered_lines(hidden(gap.document, each.filled()) or each.filled() for each in gaps)
        return listing(kit.say("bridges", other=other.title, clue=clue) + lines, [each.answer for each in gaps], *gaps)
    return None
