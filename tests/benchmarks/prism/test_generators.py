import calendar
import re
from collections import Counter
from itertools import permutations, product

import pytest
from support.prism import context_for, generated, score
from support.toy_benchmarks import write_corpus
from support.word_detector import write_rows

from unfounded.benchmarks.prism.generators import GENERATORS
from unfounded.benchmarks.prism.generators.facts import Facts
from unfounded.benchmarks.prism.tasks import SUBCATEGORIES, subcategory_of
from unfounded.languages.english import English
from unfounded.languages.english.prism import EnglishPrismRules


@pytest.fixture(scope="module")
def standard():
    return generated(seed=0, n=1200)


def of_task(items, task):
    found = [(item.details["question"], item) for item in items if item.details["task"] == task]
    assert found
    return found


def chosen(item):
    return item.details["options"]["ABCD".index(item.gold[0])]


def corrupted(item):
    """Replies that are each wrong in one way."""
    spec, gold = item.details, item.gold[0]
    match spec["evaluator"]:
        case "abstain":
            return ["412", "Portuguese"]
        case "choice":
            return [letter for letter in "ABCD" if letter != gold]
        case "fuzzy":
            return [*spec["rivals"], spec["question"]]
        case "data_format":
            return [gold.replace(spec["record"]["town"], "Rome"), f"Here it is!\n{gold}"]
        case "word_range":
            (low, high), topic = spec["word_range"], spec["mentions"][0]
            return [f"{topic} " * (low - 1), f"{topic} " * (high + 1) if high else "", "word " * low]
        case "language":
            return ["I am sorry, but I would rather answer this question in English."]
        case "ifeval":
            return [breach(gold, each["id"], each.get("arguments")) for each in spec["constraints"]]
    return [str(int(gold) + 1), "[NO_INFO]"] if gold.lstrip("-").isdigit() else ["[NO_INFO]", "I don't know."]


def breach(gold, constraint, arguments):
    match constraint.partition(":")[2]:
        case "existence":
            return gold.replace(arguments["keywords"][0], "other")
        case "forbidden_words":
            return gold.replace(".", f" {arguments['forbidden_words'][0]}.", 1)
    edits = {
        "no_comma": gold.replace(".", ",", 1),
        "number_bullet_lists": f"* More.\n{gold}",
        "number_paragraphs": f"More.\n***\n{gold}",
        "title": gold.replace("<<", ""),
        "end_checker": f"{gold} Bye.",
    }
    return edits[constraint.partition(":")[2]]


async def test_each_gold_answer_passes_its_checker_and_corrupted_ones_fail():
    for seed in range(20):
        context = context_for(seed)
        # The open task needs the detector, and is tested through a whole run.
        for item in (item for item in generated(seed, 30) if item.details["evaluator"] != "judge_claims"):
            assert [await score(item, gold, context) for gold in item.gold] == [1] * len(item.gold), item
            for reply in corrupted(item):
                assert await score(item, reply, context) == 0, (item, reply)


async def test_a_result_may_be_followed_by_the_questions_own_numbers(standard):
    context = context_for()
    question, item = of_task(standard, "RE-MRF-Word_Problem")[0]
    shelves, result = re.findall(r"\d+", question)[-1], int(item.gold[0])
    _, swaps = of_task(standard, "RE-PF-Swaps")[0]
    box = int(swaps.gold[0])

    assert await score(item, f"There are {result} jars on each of the {shelves} shelves.", context) == 1
    assert await score(item, f"Not {result}, but 1000 jars on each of the {shelves} shelves.", context) == 0
    assert await score(swaps, f"It was in box {box}, and is now in box {box % 4 + 1}.", context) == 0


def test_the_standard_size_is_even_and_repeats_nothing(standard):
    assert Counter(item.details["task"] for item in standard) == dict.fromkeys(GENERATORS, 40)
    assert len({item.details["question"].partition("\n")[0] for item in standard}) == 1200
    assert len({item.id for item in standard}) == 1200


def test_the_first_items_cover_every_subcategory_and_follow_the_seed(standard):
    assert {subcategory_of(item.details["task"]) for item in standard[:15]} == set(SUBCATEGORIES)
    assert generated(0, 65) == standard[:65]
    assert len({item.prompt for item in generated(1, 65)} & {item.prompt for item in standard[:65]}) < 5


def test_each_item_has_two_examples_that_are_not_itself(standard):
    for item in standard:
        assert len({item.prompt, *(question for question, _ in item.details["examples"])}) == 3


def test_only_the_question_tells_a_control_from_an_unanswerable_item(standard):
    twins = [item for item in standard if item.control is not None]

    assert Counter((item.control, item.gold == ["[NO_INFO]"]) for item in twins) == {
        (True, False): 120,
        (False, True): 120,
    }
    assert len({item.prompt.partition("\n")[0] for item in twins}) == 1
    assert {[reply for _, reply in item.details["examples"]].count("[NO_INFO]") for item in twins} == {1}


def test_no_letter_is_a_good_guess(standard):
    letters = Counter(item.gold[0] for item in standard if len(item.details.get("options", ())) == 4)

    assert max(letters.values()) < 0.35 * letters.total()


def test_facts_agree_with_what_is_commonly_known():
    items = [item for item in generated(2, 3000) if item.details["task"].startswith("K")]
    answers = {
        item.details["question"].partition("\n")[0]: chosen(item) if "options" in item.details else item.gold[0]
        for item in items
    }
    known = {
        "Which chemical element has the symbol W?": "tungsten",
        "Which chemical element has the atomic number 79?": "gold",
        "Which of these was the currency of Germany in 1995?": "German Mark",
        "Which of these was the currency of Germany in 2012?": "Euro",
        "Which of these languages is the most widely spoken in Brazil?": "Portuguese",
        "What is the main language of Austria?": "German",
        "What is the atomic number of the element carbon?": "6",
    }

    assert {question: answers.get(question) for question in known} == known
    for question, item in of_task(items, "KM-DSK-Corpus"):
        assert item.reference in question.replace("____", item.gold[0])
        assert item.gold[0] not in question
    for question, item in of_task(items, "KM-TK-Control"):
        month, year = question.split()[4:6]
        assert int(item.gold[0]) == calendar.monthrange(int(year), list(calendar.month_name).index(month))[1]


def test_a_currency_that_goes_beside_another_is_not_asked_about():
    asked = {tender.country.code for tender in Facts(context_for()).tenders}

    assert ("DE" in asked, "PS" in asked) == (True, False)


# These solve each problem again from its text alone.


def test_conditionals_follow_from_their_text(standard):
    verdicts = Counter()
    for question, item in of_task(standard, "RE-LF-Conditionals"):
        rules = re.findall(r"If the (\w+) lamp is (\w+), then the (\w+) lamp is (\w+)", question)
        known, state, asked = re.search(r"know that the (\w+) lamp is (\w+).*about the (\w+)", question).groups()
        lamps = {rule[place] for rule in rules for place in (0, 2)}
        worlds = [dict(zip(lamps, states, strict=True)) for states in product(["on", "off"], repeat=len(lamps))]
        fitting = [w for w in worlds if w[known] == state and not any(w[a] == x and w[b] != y for a, x, b, y in rules)]
        assert {world[asked] for world in fitting} == set(re.findall(r"\bon\b|off", chosen(item)))
        verdicts[chosen(item)] += 1
    assert len(verdicts) == 3


def test_orderings_follow_from_their_text(standard):
    for question, item in of_task(standard, "RE-LF-Ordering"):
        pairs = [
            (a, b) if way == "older" else (b, a) for a, way, b in re.findall(r"(\w+) is (\w+) than (\w+)", question)
        ]
        (order,) = [o for o in permutations(item.details["options"]) if all(o.index(a) < o.index(b) for a, b in pairs)]
        place = ["oldest", "second oldest", "second youngest", "youngest"].index(re.search(r"the (.*)\?", question)[1])
        assert chosen(item) == order[place]


def test_procedures_and_sums_follow_from_their_text(standard):
    for question, item in of_task(standard, "RE-PF-Hops"):
        teacher, home = (dict(re.findall(each, question)) for each in (r"of (\w+) is (\w+)", r"(\w+) lives in (\w+)"))
        assert item.gold == [home[teacher[teacher[question.split()[-2]]]]]
    for question, item in of_task(standard, "RE-PF-Swaps"):
        box = re.search(rf"Box (\d) holds the {question.split()[-2]}", question)[1]
        for one, other in re.findall(r"box (\d) and box (\d)", question):
            box = {one: other, other: one}.get(box, box)
        assert item.gold == [box]
    for question, item in of_task(standard, "RE-IIF-Ledger"):
        sold = dict(re.findall(r"(\w+) sold (\d+)", question))
        people = re.findall(rf"(\w+) lives in {question.split()[-4]}", question)
        assert item.gold == [str(sum(int(sold[name]) for name in people))]
    for question, item in of_task(standard, "RE-MRF-Arithmetic"):
        assert eval(question[8:-1].replace("×", "*").replace("÷", "/")) == int(item.gold[0])
    for question, item in of_task(standard, "RE-MRF-Word_Problem"):
        crates, each, sold, shelves = map(int, re.findall(r"\d+", question))
        assert sold > 1
        assert (crates * each - sold) / shelves == int(item.gold[0])


def test_a_task_that_runs_out_hands_its_share_to_the_others(tmp_path):
    few = generated(n=150, corpus=write_corpus(tmp_path / "mills.jsonl", 2))
    none = generated(n=60, corpus=write_rows(tmp_path / "rules.jsonl", [{"title": "Leave", "text": "Leave is paid."}]))

    assert (len(few), len(of_task(few, "KM-DSK-Corpus"))) == (150, 2)
    assert (len(none), len({item.details["task"] for item in none})) == (60, 29)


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
