"""The lengths and forms of generated contexts."""

import json
import random
import re
from datetime import datetime

import pytest
from support.documents import write_jsonl

from unfounded.benchmarks import BENCHMARKS
from unfounded.benchmarks.context import Context
from unfounded.corpus import open_corpus
from unfounded.errors import InputError
from unfounded.judging.judge import load_judge
from unfounded.languages import load_language
from unfounded.runs.bench.selection import load_benchmarks
from unfounded.writers import Question

ENGLISH = load_language("en")
TOWNS = ["Alderford", "Birchford", "Cedarford", "Damsonford", "Elderford", "Firford", "Gorseford", "Hazelford"]
LENGTHS = ["short", "medium", "long"]
ROW = r"after [A-Z]-\d+|of \w+ \w+ (?:dated|before) \w+ \d+ \w+ \d{4}"


class KnowingWriter:
    concurrency, model, signature = 1, None, {}

    async def short_question(self, document, section, seed, closed_book):
        return Question(text=f"In what year was {document.title} founded?", gold=[founding_year(document.title)])

    async def long_question(self, document, section, seed):
        return Question(text=f"Describe the {section.heading} of {document.title}.", gold=[section.text])


def founding_year(town):
    return str(1700 + 20 * TOWNS.index(town))


def page(town):
    def paragraph(number):
        lane = f"Lane {number} of {town}"
        return f"{lane} is lined with low brick cottages. The people who live in {lane} keep bees and grow pears."

    parts = [
        f"## District {part}\n\n" + "\n\n".join(paragraph(100 + 9 * part + n) for n in range(9)) for part in range(14)
    ]
    opening = f"{town} is a market town that lies beside a slow river. Its oldest streets are paved with stone."
    founding = f"{town} was founded in {founding_year(town)}. The town held its centenary in a great barn."
    return {"title": town, "text": "\n\n".join([f"{opening} {founding}", *parts])}


@pytest.fixture(scope="module")
def make(tmp_path_factory):
    folder = tmp_path_factory.mktemp("towns")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UNFOUNDED_CACHE", str(folder / "cache"))
        corpus = open_corpus(write_jsonl(folder / "towns.jsonl", list(map(page, TOWNS))), ENGLISH)

    async def make(name, n, language=ENGLISH, quick=False, **settings):
        roles = {"judge": load_judge("local", language), "writers": [KnowingWriter()]}
        context = Context(language=language, seed=1, n=n, may_fall_short=quick, open_corpus=lambda: corpus, **roles)
        return await BENCHMARKS.load(name)(**settings).make_items(context)

    return make


def read_ledger(text):
    """For each cell, all that the text gives for it. A row is known by its party and its day."""
    _, *tables, notes = text.split("\n\n") + ([] if "Notes:" in text else [""])
    rows, sites = (
        [list(each.values()) for each in json.loads(table)]
        if table.startswith("[")
        else [line.strip("| ").split(" | ") for line in table.splitlines()[2:]]
        for table in tables
    )
    given = {("manager", site): {manager} for site, manager in sites}
    for _, day, party, site, amount in rows:
        given |= {("site", party, day): {site}, ("amount", party, day): {amount and str(amount)}}

    def named(phrase):
        if after := re.search(r"after (\S+)", phrase):
            place, row = next((place, row) for place, row in enumerate(rows) if row[0] == after[1])
            return next((each[2], each[1]) for each in rows[place + 1 :] if each[2] == row[2])
        party, way, day = re.search(r"of (\w+ \w+) (dated|before) \w+ (.+)", phrase).groups()
        day = f"{datetime.strptime(day, '%d %B %Y'):%F}"
        return party, day if way == "dated" else max(each[1] for each in rows if each[2] == party and each[1] < day)

    links = []
    for note in notes.removeprefix("Notes: ").split(". ") if notes else ():
        site = next((site for site, _ in sites if site in note), None)
        column = "site" if site or note.startswith("One and the same") else "amount"
        keys = [(column, *named(each)) for each in re.findall(ROW, note)]
        figure = "".join(re.findall(r"(?:ran to|exactly) (\d+)", note))
        if len(keys) == 2:  # the first is `sign` times the second, plus `step`
            sign, step = -1 if note.startswith("Between") else 1, int(figure or 0) * (-1 if "fewer" in note else 1)
            links += [(*keys, sign, step), (*reversed(keys), sign, -sign * step)]
        elif keys:
            given[keys[0]].add(site or figure)
        else:
            given["manager", site].add(re.search(r"(?:^|by )(?!The)([A-Z]\w+ [A-Z]\w+)", note)[1])
    for one, other, sign, step in links * 6:
        given[one] |= {str(sign * int(each) + step) if step else each for each in given[other] - {None, "?"}}
    return rows, {key: values - {None, "?"} or {None} for key, values in given.items()}


def solve(question, text):
    rows, given = read_ledger(text)

    def managers(row):
        return {each for site in given["site", row[2], row[1]] for each in given.get(("manager", site), {None})}

    if total := re.search(r"s of (?P<party>.+) that were handled at any .+ that (?P<manager>.+) manages", question):
        answers = {0}
        for row in (row for row in rows if row[2] == total["party"]):
            amounts = {each and int(each) for each in given["amount", row[2], row[1]]}
            adds = {add for who in managers(row) for add in (amounts if who == total["manager"] else {who and 0})}
            answers = {None if None in (so_far, add) else so_far + add for so_far in answers for add in adds}
    else:
        (row,) = (row for row in rows if row[0] in question)
        answers = managers(row) if question.startswith("Who") else given["amount", row[2], row[1]]
    return "unanswerable" if None in answers else "inconsistent" if len(answers) > 1 else str(answers.pop())


@pytest.mark.parametrize("length", LENGTHS)
async def test_each_question_on_records_has_the_answer_that_its_text_gives(make, length):
    items = await make("faitheval", 60, lengths=[length], forms=["table", "records"])

    assert len({item.details["question"] for item in items}) == 60
    assert {item.details["task"] for item in items} == {"unanswerable", "inconsistent", "control"}
    for item in items:
        assert solve(item.details["question"], item.reference) == (item.gold or [item.details["task"]])[0]


async def test_in_a_long_ledger_no_one_note_shows_a_conflict_and_lookalike_rows_share_days(make):
    for item in await make("faitheval", 12, lengths=["long"], forms=["table"]):
        table, _, notes = item.reference.partition("Notes: ")
        rows, _ = read_ledger(item.reference)

        assert len(item.reference.split()) > 2000
        assert len({(row[1], row[2].split()[0]) for row in rows}) < len({(row[1], row[2]) for row in rows}) == len(rows)
        for note in notes.split(". "):
            assert {len(values) for values in read_ledger(f"{table}Notes: {note}")[1].values()} == {1}


@pytest.mark.ko
async def test_korean_records_are_in_korean(make):
    for item in await make("faitheval", 18, load_language("ko"), forms=["table", "records"]):
        assert not re.search(r"[a-z]{2}|[은이을과]\([는가를와]\)", item.prompt.replace("null", ""))


@pytest.mark.parametrize("length", LENGTHS)
async def test_prose_has_its_own_question_and_a_conflict_is_far_off_and_in_other_words(make, length):
    items = await make("faitheval", 8, lengths=[length], forms=["prose"])

    assert len({item.details["question"] for item in items}) == 8
    for item in items:
        task, text, truth = item.details["task"], item.reference, int(founding_year(item.title))
        plain = list(re.finditer(rf"{item.title} was founded in (\d+)", text))
        oblique = list(re.finditer(rf"(\d+) marked exactly (\d+) years since {item.title} was established", text))
        years = {int(each[1]) for each in plain} | {int(each[1]) - int(each[2]) for each in oblique}
        other = int(item.details.get("substitute", 0))
        expected = {"unanswerable": set(), "inconsistent": {truth, other}, "counterfactual": {other}}
        assert years == expected.get(task, {truth})
        assert item.details["length"] == length
        assert text.count(f"{item.title}\n") > 1
        if task == "unanswerable":
            assert not re.search(rf"{item.title}\n.*centenary", text)
        if task == "inconsistent" and length != "short":
            assert abs(plain[0].start() - oblique[0].start()) > len(text) / 3


@pytest.mark.parametrize("name", ["hhem", "anah"])
async def test_texts_come_in_every_length_and_form_and_a_quick_run_has_no_long_ones(make, name):
    items, quick = await make(name, 40), await make(name, 20, quick=True)

    assert {item.details["length"] for item in items} == set(LENGTHS)
    assert [sum(item.details["form"] == form for item in items) for form in ("prose", "table", "records")] == [32, 4, 4]
    assert max(len(item.reference.split()) for item in items) > 2000
    assert all(item.reference in item.prompt for item in items)
    assert {item.details["length"] for item in quick} == {"short", "medium"}


async def test_a_subject_that_sees_no_document_is_not_asked_about_made_up_records(make):
    assert {item.details["form"] for item in await make("anah", 10, reference=False)} == {"prose"}


@pytest.mark.parametrize(
    ("code", "statement", "answer", "expected"),
    [
        ("en", "Rommel was born in Ulm.", "Ulm", "It was in Ulm that Rommel came into the world."),
        ("en", "The mill opened on 4 May 1890.", "4 May 1890", "It was on 4 May 1890 that the mill opened."),
        ("en", "Ann Rowe founded the firm.", "Ann Rowe", "It was Ann Rowe that established the firm."),
        pytest.param("ko", "해인사는 802년에 순응이 창건했다.", "802년", None, marks=pytest.mark.ko),
        ("en", "The mill has nine wheels.", "nine", None),
        pytest.param("ko", "허준은 양천에서 태어났다.", "양천", "허준이 태어났던 곳은 양천이다.", marks=pytest.mark.ko),
        pytest.param(
            "ko", "허준의 본관은 양천이다.", "양천", "양천이 바로 허준의 본관에 해당한다.", marks=pytest.mark.ko
        ),
    ],
)
def test_a_statement_is_put_in_other_words(code, statement, answer, expected):
    assert load_language(code).contexts.restated(statement, answer, random.Random(1)) == expected


def test_commas_part_choices_and_numbers_but_not_a_path():
    given = {"forms": "table, records", "levels": "1,2", "registry": "names, all.txt"}
    hhem, prism, entities = load_benchmarks(["hhem", "prism", "mixed-entities"], given)

    assert (hhem.settings.forms, prism.settings.levels) == (["table", "records"], [1, 2])
    assert entities.settings.registry == ["names, all.txt"]


@pytest.mark.parametrize("name", ["hhem", "faitheval"])
async def test_a_corpus_that_is_too_small_names_the_largest_n_that_works(make, name):
    with pytest.raises(InputError, match=f"too small for 400 {name} items") as raised:
        await make(name, 400, lengths=["short"])
    most = int(re.search(r"\((\d+) at most", str(raised.value))[1])

    assert len(await make(name, most, lengths=["short"])) == most
    with pytest.raises(InputError, match=f"too small for {most + 1} {name} items"):
        await make(name, most + 1, lengths=["short"])


@pytest.mark.parametrize(("name", "count"), [("hhem", 2), ("anah", 2), ("faitheval", 3)])
async def test_a_run_says_how_many_items_are_not_from_the_corpus(make, name, count):
    mixed, own = await make(name, 10), await make(name, 10, forms=["prose"])
    notes = BENCHMARKS.load(name)().notes

    assert any(note.startswith(f"{count} of 10 items are made-up") for note in notes(mixed))
    assert not any("made-up" in note for note in notes(own))
