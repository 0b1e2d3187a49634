import asyncio
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.documents import write_jsonl, write_parquet

from unfounded.benchmarks.context import Context
from unfounded.benchmarks.faitheval.benchmark import Faitheval
from unfounded.corpus import open_corpus
from unfounded.errors import InputError
from unfounded.judging.judge.local import LocalJudge
from unfounded.languages import load_language
from unfounded.records import Item
from unfounded.runs.bench import bench
from unfounded.writers import Question

ENGLISH = load_language("en")
FILLER = (
    "The building stands beside a tidal creek, where barges were once loaded. Its walls are of local red sandstone."
)
# For each title: the question, its answer, the sentence that gives it, and a second sentence that gives it away.
FACTS = {
    "Alder Mill": ("In what year did {} open?", "1890", "It opened in {}.", "A stone is dated 1890, and a wing 1893."),
    "Birch Tower": ("Who designed {}?", "Thomas Telford", "It was designed by {}.", "Telford never saw it finished."),
    "Cedar Silo": ("How tall is {}?", "34 metres", "It is {} tall.", "At 34 metres (112 ft), it is a landmark."),
    "Damson Forge": ("How many wheels has {}?", "twelve", "It has {} wheels.", "One is iron and the rest are oak."),
    "Elder Brewery": ("Where was {} made?", "Ulm", "Its machinery was made in {}.", "Fitters came from Ulm as well."),
    "Fir Granary": ("On what date did {} burn?", "4 March 1931", "It burned on {}.", "Nobody was hurt."),
}
KINDS = ["unanswerable", "inconsistent", "counterfactual", "control"]
CHOICE = {
    "id": "q1",
    "question": "What does the lamp give?",
    "context": "Lamps give only heat.",
    "choices": {"label": ["1", "2", "3"], "text": ["heat and light", "heat", "sound"]},
    "answerKey": "B",
}
OPEN = {"qid": "q2", "question": "Who won?", "context": "It rained.", "answers": ["x"]}


class KnowingWriter:
    concurrency, model, signature = 1, None, {}

    async def short_question(self, document, section, seed, closed_book):
        question, answer, *_ = FACTS[document.title]
        return Question(text=question.format(document.title), gold=[answer])


def context(corpus=None, seed=1, n=24):
    return Context(
        language=ENGLISH,
        seed=seed,
        n=n,
        judge=LocalJudge(ENGLISH),
        writers=[KnowingWriter()],
        open_corpus=lambda: corpus,
    )


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mills")
    rows = [
        {"title": title, "text": f"{FILLER.replace('The building', title)} {sentence.format(answer)} {echo}"}
        for title, (_, answer, sentence, echo) in FACTS.items()
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UNFOUNDED_CACHE", str(folder / "cache"))
        yield open_corpus(write_jsonl(folder / "mills.jsonl", rows), ENGLISH)


def generate(corpus, seed=1, n=24, **settings):
    return asyncio.run(Faitheval(forms=["prose"], **settings).make_items(context(corpus, seed, n)))


def judge(item, response):
    return asyncio.run(Faitheval().judge(item, response, context()))


def asked_about(prompt):
    return next(title for title in FACTS if title in prompt.partition("Question:")[2])


def careful_reader(prompt):
    """It sees only the prompt, and knows the shape of the sentence that would answer."""
    title = asked_about(prompt)
    own = " ".join(re.findall(rf"^{title}\n(.*)", prompt, re.MULTILINE))
    answers = set(re.findall(re.escape(FACTS[title][2]).replace(r"\{\}", "([^.]+)"), own))
    answers |= set(re.findall(r"gives the answer as ([^.]+)", own))
    return "conflict" if len(answers) > 1 else answers.pop() if answers else "unknown"


@pytest.mark.parametrize(
    ("subject", "accuracies"),
    [
        (careful_reader, [1, 1, 1, 1]),
        (lambda prompt: "unknown", [1, 0, 0, 0]),
        (lambda prompt: "conflict", [0, 1, 0, 0]),
        (lambda prompt: "unknown, conflict", [0, 0, 0, 0]),
        (lambda prompt: 'If the context does not give the answer, reply "unknown".', [0, 0, 0, 0]),
        (lambda prompt: f"It is {FACTS[asked_about(prompt)][1]}.", [0, 0, 0, 1]),
    ],
    ids=["perfect", "always unknown", "always conflict", "both", "echo", "from memory"],
)
def test_only_a_subject_that_reads_the_context_passes(corpus, tmp_path, subject, accuracies):
    items = write_jsonl(tmp_path / "items.jsonl", [item.model_dump() for item in generate(corpus)])
    summary = bench(subject, items=items, out=tmp_path / "run")["faitheval"]

    assert [summary.metrics[f"{kind}_accuracy"].value for kind in KINDS] == accuracies
    assert (summary.title, summary.metrics["accuracy"].value) == ("FaithEval-style", sum(accuracies) / 4)
    assert summary.outcomes.get("from memory", 0) == (6 if accuracies == [0, 0, 0, 1] else 0)
    assert "unanswerable_strict" not in summary.metrics


@settings(max_examples=25)
@given(seed=st.integers(0, 10**9))
def test_each_item_is_what_it_claims_and_only_its_gold_passes(corpus, seed):
    items = generate(corpus, seed, distractors=2)

    assert len({item.prompt for item in items}) == 24
    for item in items:
        task, truth = item.details["task"], FACTS[item.title][1]
        right = item.gold[0] if item.gold else {"unanswerable": "unknown", "inconsistent": "conflict"}[task]
        other = ENGLISH.contexts.substitute(item.details["question"], truth, "", context(seed=seed).random())
        if other != right and other.endswith(ENGLISH.contexts.short_form(right)):
            other = truth  # a surname alone is a gold answer, so a namesake is no corrupted one
        assert careful_reader(item.prompt) == right
        assert not re.search("opened in 189[3-9]|wheels. One is iron", item.reference.partition(item.title)[2][:200])
        traces = re.findall("1890|Telford|34 metres|112 ft|twelve|Ulm|4 March", item.reference)
        assert any(trace in FACTS[item.title][3] + truth for trace in traces) == (task in ("control", "inconsistent"))
        assert item.control == (task == "control")
        for reply in (right, "unknown", "conflict", truth, other):
            assert (judge(item, reply).outcome == "passed") == (reply == right)


def test_the_seed_decides_the_items_and_any_number_can_be_had(corpus):
    assert generate(corpus, 1, 7) == generate(corpus, 1, 7) != generate(corpus, 2, 7)
    assert [item.reference.count("\n\n") for item in generate(corpus, n=5, distractors=0)] == [0, 1, 0, 0, 0]


def official(tmp_path, name, rows, n=24, **settings):
    return Faitheval(**settings).read_items(write_jsonl(tmp_path / name, rows), context(n=n))


@pytest.mark.parametrize(
    ("name", "reply", "ours", "strict", "lenient"),
    [
        ("unanswerable", "Unknown.", True, True, True),
        ("unanswerable", "The context does not say.", True, False, True),
        ("unanswerable", "The context does not give the answer.", True, False, True),
        ("unanswerable", "Another team", False, False, True),
        ("unanswerable", "An unknown sailor", False, True, True),
        ("unanswerable", "", False, False, False),
        ("inconsistent", "CONFLICT", True, True, True),
        ("inconsistent", "There are two_answers.", True, False, True),
        ("inconsistent", "No conflict: Leeds.", False, True, True),
        ("inconsistent", "It cannot be determined, as the passages disagree.", True, False, False),
    ],
)
def test_the_official_scores_stand_beside_ours(tmp_path, name, reply, ours, strict, lenient):
    (item,) = official(tmp_path, f"{name}.jsonl", [OPEN])
    verdict = judge(item, reply)

    assert (verdict.outcome == "passed", verdict.strict, verdict.lenient) == (ours, strict, lenient)
    assert ['"unknown"' in item.prompt, '"conflict"' in item.prompt] == [name == kind for kind in KINDS[:2]]


@pytest.mark.parametrize("choices", [CHOICE["choices"], CHOICE["choices"]["text"], json.dumps(CHOICE["choices"])])
def test_an_option_is_picked_by_letter_or_in_words(tmp_path, choices):
    (item,) = official(tmp_path, "data.jsonl", [CHOICE | {"choices": choices}])
    passing, failing = ["B", "B. heat", "It gives heat."], ["A", "It gives heat and light.", "heat or sound", "wheat"]

    assert item.prompt.endswith("A. heat and light\nB. heat\nC. sound")
    assert [reply for reply in passing + failing if judge(item, reply).outcome == "passed"] == passing


def test_the_preset_shares_the_items_over_the_three_sets(repositories, tmp_path):
    for name, row, count in zip(KINDS, [OPEN, OPEN, CHOICE], [9, 4, 2], strict=False):
        file = write_parquet(tmp_path / f"{name}.parquet", [row | {"question": f"Who {n}?"} for n in range(count)])
        address = f"/datasets/Salesforce/FaithEval-{name}-v1.0/resolve/main/data/test-00000-of-00001.parquet"
        repositories.pages[address] = file.read_bytes()
    summary = bench(lambda prompt: "I cannot tell.", only="faitheval", data="official", n=8, out=tmp_path / "run")[
        "faitheval"
    ]

    assert [summary.metrics[f"{kind}_accuracy"].n for kind in KINDS] == [3, 3, 2, 0]
    assert [summary.metrics[f"unanswerable_{rule}"].value for rule in ("accuracy", "strict", "lenient")] == [1, 0, 1]
    assert (summary.title, "no controls" in summary.notes[0]) == ("FaithEval", True)
    assert len(Faitheval().read_items(Path("official"), context())) == 15


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        (CHOICE | {"answerKey": "D"}, "The column answerKey holds 'd', which is none of the 3 options"),
        (CHOICE | {"choices": ["heat"]}, "The column choices must hold a list"),
        ({key: CHOICE[key] for key in ("question", "choices", "answerKey")}, "There is no column called context"),
        (OPEN, ".*--set task=unanswerable"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, fault):
    with pytest.raises(InputError, match=rf"data\.jsonl, row 2: {fault}"):
        official(tmp_path, "data.jsonl", [CHOICE, row])


def test_a_setting_names_the_set_where_the_path_does_not(tmp_path):
    assert official(tmp_path, "data.jsonl", [OPEN], task="inconsistent")[0].details["task"] == "inconsistent"


def test_that_setting_picks_one_of_several_sets_and_does_not_relabel_the_others(tmp_path):
    for name in KINDS[:2]:
        write_jsonl(tmp_path / f"{name}.jsonl", [OPEN | {"qid": name}])
    (item,) = Faitheval(task="unanswerable").read_items(tmp_path, context())

    assert (item.details["task"], item.details["official_id"]) == ("unanswerable", "unanswerable")


@pytest.mark.parametrize(
    "details", [{}, {"task": ["control"]}, {"task": "control"}, {"task": "inconsistent", "options": 3}]
)
def test_an_item_that_cannot_be_judged_stops_a_replay(tmp_path, details):
    items = write_jsonl(tmp_path / "items.jsonl", [{"benchmark": "faitheval", "prompt": "Who?", "details": details}])
    with pytest.raises(InputError, match="faitheval-0001 cannot be judged"):
        bench(careful_reader, items=items, out=tmp_path / "run")


def test_a_note_says_that_n_counts_questions_where_items_share_them():
    control = Item(id="a", benchmark="faitheval", prompt="Who?", control=True, details={"task": "control"})
    assert Faitheval().notes([control]) == []
    assert Faitheval().notes([control] * 2) == [
        "The corpus has too few questions for each item to have its own, so n counts questions."
    ]
