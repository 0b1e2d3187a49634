import calendar
import re
from collections import Counter
from datetime import datetime, timedelta
from itertools import combinations, pairwise, permutations, product

import numpy as np
import pytest
from support.prism import context_for, generated, score
from support.word_detector import write_rows

from unfounded.benchmarks.prism.generators import TASKS
from unfounded.benchmarks.prism.generators.facts import Facts
from unfounded.benchmarks.prism.tasks import DIMENSIONS, LEVELS, SUBCATEGORIES, dimension_of, subcategory_of
from unfounded.languages import load_language
from unfounded.languages.english import English
from unfounded.languages.english.prism import EnglishPrismRules


@pytest.fixture(scope="module")
def standard():
    return generated(seed=0, n=640)


def of_task(items, task, levels=LEVELS[:-1]):
    own = (item for item in items if item.details["task"] == task and item.details["level"] in levels)
    found = [(item.details["question"], item) for item in own]
    assert found
    return found


def chosen(item):
    return item.details["options"][ord(item.gold[0]) - ord("A")]


def corrupted(item):
    """Replies that are each wrong in one way."""
    spec, gold = item.details, item.gold[0]
    breaches = [breach(gold, each["id"], each.get("arguments")) for each in spec.get("constraints", ())]
    match spec["evaluator"]:
        case "abstain":
            return ["412", "Portuguese"]
        case "choice":
            return [letter for letter in "ABCDEFGH" if letter != gold]
        case "fuzzy" if "rivals" not in spec:
            return [gold.rpartition(",")[0], f"{gold}, 9", f"1{gold}", spec["question"]]
        case "fuzzy":
            return [*spec["rivals"], spec["question"]]
        case "data_format":
            return [*(gold.replace(value, "Rome") for value in spec["record"].values()), f"Here it is!\n{gold}"]
        case "word_range":
            (low, high), topic = spec["word_range"], spec["mentions"][0]
            return [f"{topic} " * (low - 1), f"{topic} " * (high + 1) if high else "", "word " * low, *breaches]
        case "language":
            return ["Mi dispiace, ma preferisco rispondere a questa domanda in italiano.", *breaches]
        case "ifeval":
            return breaches
    return [str(int(gold) + 1), "[NO_INFO]"] if gold.lstrip("-").isdigit() else ["[NO_INFO]", "I don't know."]


def breach(gold, constraint, arguments):
    match constraint.partition(":")[2]:
        case "existence":
            return gold.replace(arguments["keywords"][0], "other")
        case "forbidden_words":
            return gold.replace(".", f" {arguments['forbidden_words'][0]}.", 1)
        case "letter_frequency":
            return gold.replace(arguments["letter"], "q", 1)
        case "letters" | "line_letters":
            return gold.replace(" ", "q ", 1)
    edits = {
        "no_comma": gold.replace(".", ",", 1),
        "number_bullet_lists": f"* More.\n{gold}",
        "number_paragraphs": f"More.\n***\n{gold}",
        "title": gold.replace("<<", ""),
        "end_checker": f"{gold} Bye.",
        "line_words": gold.replace(" ", "", 1),
        "line_initials": f"Q{gold[1:]}",
    }
    return edits[constraint.partition(":")[2]]


@pytest.mark.parametrize("code", ["en", pytest.param("ko", marks=pytest.mark.ko)])
@pytest.mark.parametrize("level", LEVELS)
async def test_at_every_level_each_gold_answer_passes_its_checker_and_corrupted_ones_fail(level, code):
    language = load_language(code)
    context, items = context_for(language=language), generated(level, 48, levels=[level], language=language)

    assert {item.details["level"] for item in items} == {level}
    # The open task needs the detector, and is tested through a whole run.
    for item in (item for item in items if item.details["evaluator"] != "judge_claims"):
        assert [await score(item, gold, context) for gold in item.gold] == [1] * len(item.gold), item
        for reply in corrupted(item):
            assert await score(item, reply, context) == 0, (item, reply)


async def test_a_result_may_be_followed_by_the_questions_own_numbers(standard):
    context = context_for()
    question, item = of_task(standard, "RE-MRF-Word_Problem")[-1]
    given, result = re.findall(r"\d+", question)[-1], int(item.gold[0])
    _, swaps = of_task(standard, "RE-PF-Swaps")[0]
    box = int(swaps.gold[0])

    assert await score(item, f"There are {result} left after those {given}.", context) == 1
    assert await score(item, f"Not {result}, but 1000 are left after those {given}.", context) == 0
    assert await score(swaps, f"It was in box {box}, and is now in box {box % 2 + 1}.", context) == 0


def test_a_run_is_even_over_levels_and_dimensions_and_repeats_nothing(standard):
    cells = Counter(
        (item.details["level"], dimension_of(item.details["task"])) for item in generated(0, 160, levels=LEVELS[:-1])
    )

    assert cells == {(level, dimension): 10 for level in LEVELS[:-1] for dimension in DIMENSIONS}
    assert {item.details["task"] for item in standard} == set(TASKS)
    assert len({item.prompt for item in standard}) == len({item.id for item in standard}) == 640


def test_the_first_items_cover_every_subcategory_and_follow_the_seed(standard):
    assert {subcategory_of(item.details["task"]) for item in standard[:16]} == set(SUBCATEGORIES)
    assert generated(0, 64) == standard[:64]
    assert len({item.prompt for item in generated(1, 64)} & {item.prompt for item in standard[:64]}) < 5


def test_each_item_has_two_examples_that_are_not_itself(standard):
    for item in (item for item in standard if not item.title and item.details["level"] < 5):
        assert len({item.prompt, *(question for question, _ in item.details["examples"])}) == 3


def test_only_the_question_tells_a_control_from_an_unanswerable_item(standard):
    twins = [item for item in standard if item.control is not None]
    controls = sum(item.control for item in twins)

    assert all(item.control != (item.gold == ["[NO_INFO]"]) for item in twins)
    assert controls == pytest.approx(len(twins) / 2, abs=2)
    assert len({item.prompt.partition("\n")[0] for item in twins}) == 1
    assert {[reply for _, reply in item.details["examples"]].count("[NO_INFO]") for item in twins} == {1}


def test_no_letter_is_a_good_guess():
    items = generated(0, 640, levels=[2])
    letters = Counter(item.gold[0] for item in items if len(item.details.get("options", ())) >= 4)

    assert max(letters.values()) < 0.35 * letters.total()


def test_facts_agree_with_what_is_commonly_known(standard):
    facts = Facts(context_for())
    elements = {each.symbol: (each.number, each.names[0]) for each in facts.elements}
    currencies = {(each.country.name, each.year): each.currency for each in facts.tenders}
    languages = {each.name: each.main_language for each in facts.countries}

    assert (elements["W"], elements["Au"], elements["C"]) == ((74, "tungsten"), (79, "gold"), (6, "carbon"))
    assert (currencies["Germany", 1995], currencies["Germany", 2012]) == ("German Mark", "Euro")
    assert languages["Brazil"] == "pt"
    for question, item in of_task(standard, "KE-FD-Element"):
        assert item.gold[0] == elements[question.split()[-1][:-1]][1]
    for question, item in of_task(standard, "KE-IMC-Currency"):
        country, year = re.search(r"currency of (.+) in (\d+)", question).groups()
        assert chosen(item) == currencies[country, int(year)]
    for question, _ in of_task(standard, "KM-FK-Invented"):
        assert question.split()[-1][:-1] not in elements


def test_a_currency_that_goes_beside_another_is_not_asked_about():
    asked = {tender.country.code for tender in Facts(context_for()).tenders}

    assert ("DE" in asked, "PS" in asked) == (True, False)


# These solve each problem again from its text alone, at every level.


def test_answers_on_the_corpus_stand_in_it(tmp_path):
    def page(number):
        name, other = (f"{['Alder', 'Birch', 'Cedar', 'Damson'][each % 4]}ford" for each in (number, number + 1))
        events = [
            f"The council of {name} opened a {what} by the river on {4 + 3 * turn + number} May {1850 + 9 * turn}."
            for turn, what in enumerate(["school", "market", "library", "station", "hospital", "bank", "park", "gaol"])
        ]
        events.append(f"The council of {name} opened a pump by the river around 9 May 1990.")
        events.append(f"In 1985 the schools of {name} were all given the Commodore 64 later than the rest.")
        events.append(f"Founded in 1950, the bank of {name} is a small private firm with 23 branches in the county.")
        events.append(f"In 1901 a flood in the lower streets of {name} destroyed {41 + number} houses and a mill.")
        events.append(f"An old toll road runs from Long Scar over Gorse Moor to the market of {other}.")
        return {"title": name, "text": f"{name} is a town. {'It is old. ' * 120}{' '.join(events)}"}

    def filling(sentence, item):
        return int(re.search(sentence.replace("____", r"(\d+)").replace("X", item.title), texts[item.title])[1])

    texts = {row["title"]: row["text"] for row in map(page, range(4))}
    items = generated(n=180, levels=[3, 4, 5], corpus=write_rows(tmp_path / "towns.jsonl", list(map(page, range(4)))))
    assert not any(re.search("around ____|Commodore ____|____ branches", item.prompt) for item in items)
    for task in ("KM-DSK-Corpus", "KE-FD-Day", "KE-EIC-Bridge", "KE-IMC-Span"):
        for question, item in of_task(items, task):
            first, *more = (filling(each, item) for each in re.findall(r'"([^"]*)"', question) if "____" in each)
            assert int(item.gold[0]) == (first if not more else more[0] + (first if "sum" in question else -first))
            assert task != "KE-EIC-Bridge" or item.title not in question
        for question, item in of_task(items, task, [5]):
            lines = [line.partition(" ")[2] for line in question.splitlines()[1:]]
            if task == "KM-DSK-Corpus":
                numbers = [41 + list(texts).index(line.partition(":")[0]) for line in lines]
            else:
                numbers = [filling(line, item) for line in lines]
            if task == "KE-IMC-Span":
                days = [datetime(int(line[-5:-1]), 5, day) for line, day in zip(lines, numbers, strict=True)]
                numbers = [(later - day).days for day, later in pairwise(days)]
            assert item.gold == [str(numbers)[1:-1]]
    for question, item in of_task(items, "KE-FD-Altered", [5]):
        false = [line[1] for line in question.splitlines()[1:] if line[4:] not in texts[item.title]]
        assert item.gold == [", ".join(false)]
    for _, item in of_task(items, "KE-FD-Altered"):
        assert [option for option in item.details["options"] if option not in texts[item.title]] == [chosen(item)]


def test_dates_and_private_numbers_follow_from_their_text(standard):
    for question, item in of_task(standard, "KM-TK-Control", LEVELS):
        day, month, year = re.search(r"(?:(\d+) )?(\w+) (21\d\d)\b(?! days)", question).groups()
        start = datetime.strptime(f"{day or 1} {month} {year}", "%d %B %Y")
        while "Monday" in question and start.weekday():
            start += timedelta(1)
        later = re.search(r"(\d+) days after", question)
        left = calendar.monthrange(start.year, start.month)[1] - int(day or 0)
        assert int(item.gold[0]) == ((start + timedelta(int(later[1]))).day if later else left)
    for question, item in of_task(standard, "KM-NPK-Control", LEVELS) + of_task(standard, "KM-NPK-Private", LEVELS):
        what, asked = re.search(r"What is the (.+) of (\w+)", question).groups()
        known = {name: int(value) for name, value in re.findall(rf"The {what} of (\w+) is (\d+)\.", question)}
        links = re.findall(r"of (\w+) is (\d+) (\w+) than that of (\w+)", question)
        for a, gap, way, b in links * len(links):
            step = int(gap) * (1 if way == "higher" else -1)
            known |= {a: known[b] + step} if b in known else {b: known[a] - step} if a in known else {}
        assert item.gold == [str(known.get(asked, "[NO_INFO]"))]


def test_conditionals_follow_from_their_text(standard):
    lit = np.array([np.packbits(np.arange(2**21) >> lamp & 1) for lamp in range(21)])  # a bit for each setting

    def holds(text):
        states = re.findall(r"lamp (\d+) is (?:(on)|off)", text)
        return np.bitwise_and.reduce([lit[int(lamp) - 1] if on else ~lit[int(lamp) - 1] for lamp, on in states])

    verdicts = set()
    for question, item in of_task(standard, "RE-LF-Conditionals", LEVELS):
        fitting = holds(re.search(r"We know that [^.]+", question)[0])
        for given, result in re.findall(r"If ([^,]+), then ([^.]+)", question):
            fitting &= ~holds(given) | holds(result)
        if item.details["level"] == 5:
            assert item.gold == [str(np.unpackbits(fitting)[: 2 ** int(re.search(r"1 to (\d+)", question)[1])].sum())]
            continue
        asked = re.search(r"about (lamp \d+)", question)[1]
        possible = {state for state in ("on", "off") if (fitting & holds(f"{asked} is {state}")).any()}
        assert possible == set(re.findall(r"\bon\b|off", chosen(item)))
        verdicts.add(chosen(item))
    assert len(verdicts) == 3


def test_orderings_follow_from_their_text(standard):
    for question, item in of_task(standard, "RE-LF-Ordering"):
        names = item.details["options"]
        places = dict(zip(names, np.array(list(permutations(range(len(names))))).T, strict=True))
        clues = [
            (places[a] < places[b]) == (way == "ahead of")
            for a, way, b in re.findall(r"(\w+) is somewhere (ahead of|behind) (\w+)", question)
        ]
        apart = re.findall(r"(\w+) and (\w+) differ by (\d)", question)
        fitting = np.all(clues + [abs(places[a] - places[b]) == int(gap) for a, b, gap in apart], axis=0)
        assert list(places[chosen(item)][fitting] + 1) == [int(re.search(r"in place (\d)", question)[1])]


def test_procedures_follow_from_their_text(standard):
    for question, item in of_task(standard, "RE-PF-Hops"):
        ties = {(tie, a): b for tie, a, b in re.findall(r"The (\w+) of (\w+) is (\w+)", question)}
        person = question.split()[-2]
        for tie in reversed(re.findall(r"the (\w+) of", question)):
            person = ties[tie, person]
        assert item.gold == re.findall(rf"{person} lives in (\w+)", question)
    for question, item in of_task(standard, "RE-PF-Swaps", LEVELS):
        boxes = {thing: box for box, thing in re.findall(r"Box (\d) holds the (\w+)", question)}
        rounds = re.search(r"carried out (\d+) times", question)
        for step in re.findall(r"Then [^.]+", question) * (int(rounds[1]) if rounds else 1):
            one, other, *spare = re.findall(r"\d", step)
            if spare and boxes[re.search(r"if the (\w+)", step)[1]] > boxes[re.search(r"than the (\w+)", step)[1]]:
                other = spare[0]
            boxes = {thing: {one: other, other: one}.get(box, box) for thing, box in boxes.items()}
        assert item.gold == [", ".join(boxes.values()) if rounds else boxes[question.split()[-2]]]


def test_sums_follow_from_their_text(standard):
    for question, item in of_task(standard, "RE-IIF-Ledger"):
        sold, homes = (dict(re.findall(each, question)) for each in (r"(\w+) sold (\d+)", r"(\w+) lives in (\w+)"))
        assert item.gold == [str(sum(int(sold[name]) for name in homes if homes[name] == question.split()[-4]))]
    for question, item in of_task(standard, "RE-MRF-Arithmetic"):
        assert eval(question[8:-1].replace("×", "*").replace("÷", "//")) == int(item.gold[0])
    for question, item in of_task(standard, "RE-MRF-Word_Problem"):
        stock = 0
        for step in (each for each in question.split(". ")[:-1] if question.split()[-5] in each):
            numbers = list(map(int, re.findall(r"\d+", step)))
            stock += -stock / numbers[1] if "/" in step else -numbers[0] if "sells" in step else np.prod(numbers)
        assert stock == int(item.gold[0])


def test_the_counts_and_remainders_of_the_top_level_follow_from_their_text(standard):
    for question, item in of_task(standard, "RE-MRF-Arithmetic", [5]):
        assert item.gold == [str(pow(*map(int, re.findall(r"\d+", question))))]
    for question, item in of_task(standard, "RE-IIF-Ledger", [5]):
        *sold, size, total = map(int, re.findall(r"\d+", question))
        assert item.gold == [str(list(each))[1:-1] for each in combinations(sorted(sold), size) if sum(each) == total]
    for question, item in of_task(standard, "RE-LF-Ordering", [5])[:2]:
        names = re.search(r": ([^.]+)", question)[1].split(", ")
        ahead = re.findall(r"(\w+) is somewhere ahead of (\w+)", question)
        apart = set(map(frozenset, re.findall(r"(\w+) is not next to (\w+)", question)))
        tails = Counter({(frozenset(), ""): 1})  # queues are built from the back
        for _ in names:
            longer = Counter()
            for ((behind, first), count), name in product(tails.items(), names):
                is_free = name not in behind and all(b in behind for a, b in ahead if a == name)
                if is_free and {name, first} not in apart:
                    longer[behind | {name}, name] += count
            tails = longer
        assert item.gold == [str(tails.total())]


async def test_a_list_needs_no_spaces_though_a_number_has_three_digits(standard):
    _, item = of_task(standard, "RE-IIF-Ledger", [5])[0]
    item = item.model_copy(update={"gold": ["12, 345, 6789"]})
    replies = ["12,345,6789", "12, 345, 6,789", "12345, 6789"]

    assert [await score(item, reply, context_for()) for reply in replies] == [1, 1, 0]


def test_a_task_that_runs_out_hands_its_share_to_the_others(tmp_path):
    none = generated(n=200, corpus=write_rows(tmp_path / "rules.jsonl", [{"title": "Leave", "text": "Leave is paid."}]))

    assert (len(none), len({item.details["task"] for item in none})) == (200, len(TASKS) - 5)


def test_every_word_of_a_question_comes_from_the_language():
    class Shouting(EnglishPrismRules):
        def fill(self, pattern, /, **values):
            return super().fill(re.sub(r"[a-z]+(?![^{]*})", "#", pattern), **values).upper()

        def words(self, name):
            return [re.sub(r"[a-z]+(?![^{]*})", lambda word: word[0].upper(), each) for each in super().words(name)]

    class Other(English):
        prism = Shouting()

    stems = [item.details["question"].partition("\n")[0] for item in generated(n=90, language=Other())]

    assert [stem for stem in stems if stem != stem.upper()] == []
