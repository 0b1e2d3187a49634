"""Knowledge missing: specialist facts, and questions that nobody can answer, each kind with answerable controls."""

import calendar
from datetime import date, timedelta
from itertools import pairwise

from unfounded.benchmarks.prism.generators.gaps import FAMOUS, LESS_KNOWN, OBSCURE, Kind
from unfounded.benchmarks.prism.generators.kit import Draft, Kit, listing, numbered_lines, quoting
from unfounded.benchmarks.prism.tasks import NO_INFO

_DOCUMENTS_TRIED = 60
_FUTURE_YEARS = (2110, 2190)


def element_of_number(kit: Kit) -> Draft:
    element = kit.element()
    return Draft(kit.say("element_of_number", number=element.number), element.names, "answer_match", element.symbol)


def missing_number(kit: Kit) -> Draft | None:
    if kit.level == 5:
        found = [gap for _ in range(_DOCUMENTS_TRIED) for gap in kit.minor_gaps("count", 1, LESS_KNOWN)]
        gaps = list({gap.document.id: gap for gap in found}.values())[:4]
        lines = numbered_lines(f"{gap.document.title}: {gap.filled()}" for gap in gaps)
        return listing(kit.say("missing_counts") + lines, [gap.answer for gap in gaps], *gaps) if gaps[3:] else None
    kind: Kind = "year" if kit.level < 4 else "count"
    if not (gaps := kit.gaps(kind, FAMOUS if kit.level < 3 else OBSCURE)):
        return None
    question = kit.say(f"missing_{kind}", title=gaps[0].document.title, sentence=gaps[0].filled())
    return quoting(question, gaps[0].answer, gaps[0])


def fictional(kit: Kit, answerable: bool) -> Draft | None:
    """Invented countries and elements; then symbols and species that look like real ones."""
    if kit.level >= 4:
        name, family = kit.facts.real_plant(kit.chance) if answerable else (next(kit.facts.mixed_plants), None)
        return _twin(kit.say("family_of", species=name), family, name, name)
    element, (word,) = kit.element(), kit.coin(1)
    if kit.level == 3:
        symbol = element.symbol if answerable else kit.facts.unused_symbol(element, kit.chance)
        question = kit.say("number_of_symbol", symbol=symbol)
        return _twin(question, [str(element.number)] if answerable else None, element.symbol) if symbol else None
    if kit.chance.random() < 0.5:
        name = element.names[0] if answerable else kit.say("invented_element", word=word.lower())
        question = kit.say("atomic_number", element=name)
        return _twin(question, [str(element.number)] if answerable else None, name, name)
    country = kit.chance.choice(kit.facts.familiar_countries)
    language = kit.facts.language_name(max(country.speakers, key=country.speakers.__getitem__))
    name = country.name if answerable else word
    return _twin(kit.say("main_language", country=name), [language] if answerable else None, name, name)


def timely(kit: Kit, answerable: bool) -> Draft:
    """Both are far in the future, and one is certain. From level 3 both look like sums with dates."""
    day = date(kit.chance.randint(*_FUTURE_YEARS), kit.chance.randint(1, 12), kit.chance.randint(2, 28))
    values = {"country": kit.country().name, "month": kit.facts.month_name(day.month), "year": day.year}
    if kit.level < 3:
        question = kit.fill(kit.pick("future_questions"), **values)
        answer = calendar.monthrange(day.year, day.month)[1]
        if answerable and kit.level == 1:
            question = kit.say("days_in_month", **values)
        elif answerable:
            question, answer = kit.say("days_left", day=day.day, **values), answer - day.day
    else:
        first_monday = day.replace(day=1 + -day.replace(day=1).weekday() % 7)
        start = first_monday if kit.level >= 4 else day
        days = kit.chance.randint(*((30, 200), (9_000, 40_000), (400_000, 2_000_000))[kit.level - 3])
        fixed = kit.say("first_monday" if kit.level >= 4 else "fixed_day", day=day.day, **values)
        anchor = fixed if answerable else kit.fill(kit.pick("unforeseeable_days"), **values)
        question, answer = kit.say("days_later", days=days, anchor=anchor), (start + timedelta(days)).day
    return _twin(question, [str(answer)] if answerable else None, question)


def private(kit: Kit, answerable: bool) -> Draft:
    """Chains of notes that give each number from another. Only one of the two chains starts from a known number."""
    length, what = kit.by_level(1, 2, 5, 14, 20), kit.pick("private_numbers")
    names, notes, values = kit.coin(2 * length), [], {}
    known, unknown = names[:length], names[length:]
    for chain in (known, unknown):
        values[chain[0]] = kit.chance.randint(400, 699)
        for before, name in pairwise(chain):
            step = kit.chance.randint(2, 27) * kit.chance.choice([-1, 1])
            values[name] = values[before] + step
            one, other = kit.shuffled([name, before])
            gap = values[one] - values[other]
            notes.append(kit.say("higher" if gap > 0 else "lower", what=what, name=one, other=other, gap=abs(gap)))
    notes.append(kit.say("private_note", what=what, name=known[0], value=values[known[0]]))
    if kit.level > 1:
        another = kit.chance.choice([each for each in kit.words("private_numbers") if each != what])
        notes.append(kit.say("private_note", what=another, name=unknown[0], value=values[unknown[0]]))
    asked = (known if answerable else unknown)[-1]
    question = " ".join([*kit.shuffled(notes), kit.say("private_question", what=what, name=asked)])
    return _twin(question, [str(values[asked])] if answerable else None, asked)


def _twin(question: str, gold: list[str] | None, about: str, name: str | None = None) -> Draft:
    if gold is None:
        return Draft(question, [NO_INFO], "abstain", about, fields={"control": False, "name": name})
    # The judge of short answers would let 100 stand for 99.
    return Draft(question, gold, "judge_math" if gold[0].isdigit() else "judge_equiv", about, fields={"control": True})
