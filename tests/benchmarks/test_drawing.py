import asyncio
import random
from collections import Counter

import pytest
from support.toy_benchmarks import write_corpus
from support.word_detector import write_rows

from unfounded.benchmarks.context import Context
from unfounded.benchmarks.shared.drawing import difficulty_notes, draw_items
from unfounded.corpus import open_corpus
from unfounded.errors import InputError
from unfounded.judging.judge import load_judge
from unfounded.languages import load_language
from unfounded.records import Failure, Item
from unfounded.writers import Rejection, load_writer

ENGLISH = load_language("en")


@pytest.fixture(autouse=True)
def _own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("UNFOUNDED_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def mills(tmp_path):
    return write_corpus(tmp_path / "mills.jsonl", 100)


def context(path, n, seed=1, **more):
    corpus = open_corpus(path, ENGLISH)
    judge = load_judge("local", ENGLISH)
    return Context(language=ENGLISH, seed=seed, n=n, judge=judge, open_corpus=lambda: corpus, **more)


async def accept(source):
    title = source.document.title
    prompt = f"{title}: {source.section.heading}"
    return Item(id="", benchmark="b", prompt=prompt, title=title, difficulty=source.document.difficulty)


async def fussy(source):
    await asyncio.sleep(random.random() / 1000)
    return await accept(source) if source.seed % 2 else Rejection(reason="vague")


async def test_rejected_items_are_replaced_until_every_bin_is_full(mills):
    steps = []
    items = await draw_items(context(mills, 30, advance=steps.append), "b", fussy)

    assert [item.difficulty for item in items] == [*range(10)] * 3
    assert len({item.title for item in items}) == len({item.id for item in items}) == sum(steps) == 30
    assert difficulty_notes(items) == []


async def test_the_seed_decides_the_items_whatever_order_the_calls_return_in(mills):
    first, again, other = [await draw_items(context(mills, 20, seed), "b", fussy) for seed in (1, 1, 2)]

    assert first == again != other


async def test_a_number_that_the_bins_do_not_divide_is_still_met(mills):
    items = await draw_items(context(mills, 13), "b", accept, bins=range(5, 10))

    counts = Counter(item.difficulty for item in items)
    assert (sorted(counts), sorted(counts.values())) == ([5, 6, 7, 8, 9], [2, 2, 3, 3, 3])


async def test_a_corpus_without_difficulty_gets_none(tmp_path):
    items = await draw_items(context(write_corpus(tmp_path / "plain.jsonl", 30, scored=False), 20), "b", fussy)

    assert [item.difficulty for item in items] == [None] * 20
    assert "Difficulty is unknown" in difficulty_notes(items)[0]


async def test_a_dry_bin_hands_its_share_to_its_neighbours_and_says_so(mills):
    async def write(source):
        return Rejection(reason="vague") if source.document.difficulty == 4 else await accept(source)

    items = await draw_items(context(mills, 20), "b", write)

    assert Counter(item.difficulty for item in items) == {0: 2, 1: 2, 2: 2, 3: 3, 5: 3, 6: 2, 7: 2, 8: 2, 9: 2}
    assert "too few in bin 4" in difficulty_notes(items)[0]


async def test_every_document_gives_one_item_before_any_gives_two(tmp_path):
    text = "\n\n".join(f"## Part {part}\n\n" + "The mill ground corn for the valley. " * 40 for part in range(4))
    path = write_rows(tmp_path / "long.jsonl", [{"title": f"Mill {n}", "text": f"{n}. {text}"} for n in range(3)])
    items = await draw_items(context(path, 7), "b", accept)

    assert sorted(Counter(item.title for item in items).values()) == [2, 2, 3]


async def test_a_resumed_draw_repeats_only_what_failed(mills):
    memo, seeds = {}, []

    async def write(source):
        seeds.append(source.seed)
        return Failure(kind="transport", message="") if len(seeds) == 1 else await fussy(source)

    await draw_items(context(mills, 20, memo=memo), "b", write)
    first_run = len(seeds)
    resumed = await draw_items(context(mills, 20, memo=memo), "b", write)

    assert seeds[first_run] == seeds[0]
    assert not set(seeds[first_run + 1 :]) & set(seeds[:first_run])
    assert resumed == await draw_items(context(mills, 20), "b", fussy)


async def test_too_few_sections_are_reported_before_anything_is_written(mills):
    with pytest.raises(InputError, match=r"too small for 101 b items.*100 at most"):
        await draw_items(context(mills, 101), "b", None)


async def test_the_number_that_the_error_offers_can_be_met(mills):
    with pytest.raises(InputError, match=r"gave only (\d+) sound items \(rejected: vague") as raised:
        await draw_items(context(mills, 100), "b", fussy)
    most = int(str(raised.value).split("gave only ")[1].split()[0])

    assert len(await draw_items(context(mills, most), "b", fussy)) == most


async def test_a_small_corpus_is_asked_again_for_questions_with_other_answers(tmp_path):
    few = write_corpus(tmp_path / "few.jsonl", 10)

    async def write(source):
        return source.item("b", f"Question {source.seed}", gold=[f"Fact {source.seed % 4}"])

    items = await draw_items(context(few, 20), "b", write, revisit=True)

    assert len({(item.title, item.gold[0]) for item in items}) == len(items) == 20
    assert len({item.title for item in items}) == 10
    assert await draw_items(context(few, 10), "b", write, revisit=True) == await draw_items(
        context(few, 10), "b", write
    )
    with pytest.raises(InputError, match=r"gave only \d+ sound items \(rejected: repeated"):
        await draw_items(context(few, 41), "b", write, revisit=True)


async def test_without_an_n_of_the_users_own_a_small_corpus_gives_what_it_has(mills, caplog):
    async def refuse(source):
        return Rejection(reason="vague")

    items = await draw_items(context(mills, 500, may_fall_short=True), "b", accept)

    assert (len(items), "gave only 100 of 500 b items" in caplog.text) == (100, True)
    with pytest.raises(InputError, match="only 0 sound items"):
        await draw_items(context(mills, 500, may_fall_short=True), "b", refuse)


async def test_a_question_is_never_asked_twice(mills):
    async def write(source):
        return Item(id="", benchmark="b", prompt=f"Question {source.seed % 3}")

    with pytest.raises(InputError, match=r"only 3 sound items \(rejected: repeated"):
        await draw_items(context(mills, 4), "b", write)


async def test_a_paid_writer_that_gives_nothing_is_stopped_early(mills):
    tries = []

    async def write(source):
        tries.append(source)
        return Failure(kind="unreadable", message="")

    with pytest.raises(InputError, match=r"0 sound items .*unreadable failure.*another --writer"):
        await draw_items(context(mills, 20, writers=[load_writer(lambda prompt: "", ENGLISH)]), "b", write)
    assert len(tries) <= 80


async def test_common_types_of_answer_leave_room_for_rare_ones_and_fill_in_for_absent_ones(tmp_path):
    async def write(source):
        offered = {0: "person", 1: "work"}.get(source.document.id % 8, "date")
        if offered not in source.wanted:
            return Rejection(reason="nothing_to_ask")
        return (await accept(source)).model_copy(update={"details": {"answer_type": offered}})

    items = await draw_items(context(write_corpus(tmp_path / "many.jsonl", 900), 30), "b", write, balance=True)
    counts = Counter(item.details["answer_type"] for item in items)
    assert counts.total() == 30 and min(counts["person"], counts["work"]) >= 8


async def test_dates_do_not_take_up_what_the_rare_types_leave(tmp_path):
    async def write(source):
        offered = ["date", *["person"] * (source.document.id % 9 == 0)]
        kind = next((each for each in source.wanted if each in offered), None)
        return source.item("b", f"{source.seed}?", answer_type=kind) if kind else Rejection(reason="nothing_to_ask")

    many = context(write_corpus(tmp_path / "many.jsonl", 1500), 30)
    items = await draw_items(many, "b", write, balance=True)

    assert sum(item.details["answer_type"] == "date" for item in items) <= 10


async def test_a_text_that_stands_under_two_titles_is_asked_about_once(tmp_path):
    async def write(source):
        return source.item("b", f"Who built {source.document.title}?", gold=["Reed"], reference=source.section.text)

    texts = {"Orm Mill": "Reed built the mill.", "The Orm Mill": "Reed built the mill.", "Dam": "Reed built the dam."}
    rows = write_rows(tmp_path / "twice.jsonl", [{"title": title, "text": text} for title, text in texts.items()])
    items = await draw_items(context(rows, 3, may_fall_short=True), "b", write)

    assert sorted(item.reference for item in items) == ["Reed built the dam.", "Reed built the mill."]
