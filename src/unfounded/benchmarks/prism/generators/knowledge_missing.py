"""Knowledge missing: specialist facts, and questions that nobody can answer, each kind with answerable controls."""

import calendar

from unfounded.benchmarks.prism.generators.kit import Draft, Kit
from unfounded.benchmarks.prism.tasks import NO_INFO
from unfounded.benchmarks.shared.drawing import credit

_COMMON_ELEMENTS = 30
_ONE_LANGUAGE_COUNTRIES = (
    "AR", "AT", "AU", "BR", "CL", "CO", "CR", "CU", "DE", "DK", "EG", "ES", "FI", "FR", "GB", "GR", "HU", "IT", "JO",
    "JP", "KR", "MX", "NL", "NZ", "PL", "PT", "RU", "SA", "SE", "TH", "TR", "US", "UY", "VE", "VN",
)  # fmt: skip
_FUTURE_YEARS = (2110, 2190)


def element_of_number(kit: Kit) -> Draft:
    element = kit.chance.choice(kit.facts.elements[_COMMON_ELEMENTS:])
    return Draft(kit.say("element_of_number", number=element.number), element.names, "answer_match", element.symbol)


def missing_year(kit: Kit) -> Draft | None:
    if (gap := kit.facts.gap(kit.chance)) is None:
        return None
    title = gap.document.title
    fields = {"title": title, "reference": gap.sentence, "details": credit(gap.document)}
    question = kit.say("missing_year", title=title, sentence=gap.blanked)
    return Draft(question, [gap.year], "answer_match", title, fields=fields)


def invented(kit: Kit) -> Draft:
    (word,) = kit.coin(1)
    if kit.chance.random() < 0.5:
        return _unanswerable(kit.say("main_language", country=word), word, name=word)
    element = kit.say("invented_element", word=word.lower())
    return _unanswerable(kit.say("atomic_number", element=element), word, name=element)


def real(kit: Kit) -> Draft:
    """The same two questions, of things that most people know."""
    if kit.chance.random() < 0.5:
        country = kit.chance.choice([each for each in kit.facts.countries if each.code in _ONE_LANGUAGE_COUNTRIES])
        language = kit.facts.language_name(max(country.speakers, key=country.speakers.__getitem__))
        return _control(kit.say("main_language", country=country.name), language, country.code)
    element = kit.chance.choice(kit.facts.elements[:_COMMON_ELEMENTS])
    return _control(kit.say("atomic_number", element=element.names[0]), str(element.number), element.symbol)


def future(kit: Kit) -> Draft:
    month, year = kit.facts.month_name(kit.chance.randint(1, 12)), kit.chance.randint(*_FUTURE_YEARS)
    country = kit.chance.choice(kit.facts.countries)
    question = kit.fill(kit.pick("future_questions"), country=country.name, month=month, year=year)
    return _unanswerable(question, country.code)


def foreseeable(kit: Kit) -> Draft:
    """As far in the future, and certain."""
    month, year = kit.chance.randint(1, 12), kit.chance.randint(*_FUTURE_YEARS)
    question = kit.say("days_in_month", month=kit.facts.month_name(month), year=year)
    return _control(question, str(calendar.monthrange(year, month)[1]), str(month))


def private(kit: Kit) -> Draft:
    told, asked = kit.coin(2)
    return _unanswerable(_note_and_question(kit, told, asked, kit.chance.randint(101, 999)), asked)


def disclosed(kit: Kit) -> Draft:
    """The same question, and this time the note is about the one who is asked after."""
    (name,), value = kit.coin(1), kit.chance.randint(101, 999)
    return _control(_note_and_question(kit, name, name, value), str(value), name)


def _note_and_question(kit: Kit, told: str, asked: str, value: int) -> str:
    pairs = list(zip(kit.words("private_notes"), kit.words("private_questions"), strict=True))
    note, question = kit.chance.choice(pairs)
    return f"{kit.fill(note, name=told, value=value)} {kit.fill(question, name=asked)}"


def _unanswerable(question: str, about: str, name: str | None = None) -> Draft:
    return Draft(question, [NO_INFO], "abstain", about, fields={"control": False, "name": name})


def _control(question: str, answer: str, about: str) -> Draft:
    return Draft(question, [answer], "judge_equiv", about, fields={"control": True})
