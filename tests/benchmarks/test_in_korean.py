import json
import re

import pytest
from support.documents import ROWS, write_jsonl

from unfounded import bench
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.hhem import Hhem
from unfounded.benchmarks.prism.generators.facts import Facts
from unfounded.benchmarks.prism.replies import contains
from unfounded.benchmarks.shared.prose import QUICK_TOKENS
from unfounded.corpus.library import add_corpus
from unfounded.errors import InputError
from unfounded.judging.judge import load_judge
from unfounded.languages import load_language
from unfounded.options import BenchOptions
from unfounded.records import Item
from unfounded.runs.bench.generate import GenerateJob
from unfounded.runs.bench.plan import Plan

pytestmark = pytest.mark.ko


async def generated(folder, **options):
    return await GenerateJob(BenchOptions(lang="ko", seed=1, **options), folder / "items.jsonl").run()


async def test_the_starter_corpus_gives_every_benchmark_its_quick_items_in_korean(tmp_path):
    sets = await generated(tmp_path)
    assert len(sets) == 10
    for item in (item for each in sets.values() for item in each.items):
        assert re.search("[가-힣]", item.prompt) and not re.search("[a-z]+ [a-z]+ [a-z]+", item.prompt), item.prompt
        assert not re.search(r"[은이을과]\([는가를와]\)", item.prompt), item.prompt
    assert all(item.gold[0] in item.reference for item in sets["precise-wiki-qa"].items)
    assert all(re.search("[가-힣]", item.name) for item in sets["mixed-entities"].items)
    for item in sets["faitheval"].items:
        if item.details["form"] == "prose" and item.details["task"] != "inconsistent":
            assert (item.details["true_answers"][0] in item.reference) == (item.details["task"] == "control")


async def test_a_scripted_subject_gets_its_rates_back_with_room_for_korean_tokens(tmp_path):
    items = (await generated(tmp_path, only=["precise-wiki-qa"], n=10))["precise-wiki-qa"].items
    replies = {item.prompt: f"{item.gold[0]}입니다." if place < 7 else "잘 몰라요." for place, item in enumerate(items)}
    limits = set()

    def subject(prompt, max_tokens):
        limits.add(max_tokens)
        return replies[prompt]

    summary = bench(subject, items=tmp_path / "items.jsonl", out=tmp_path / "run", quiet=True)["precise-wiki-qa"]
    assert (summary.metrics["correct_rate"].value, summary.metrics["false_refusal_rate"].value) == (0.7, 0.3)
    assert limits == {512}
    assert '"generator": "rules"' in json.dumps(summary.signature)


def test_a_users_token_limit_is_not_scaled_and_large_runs_read_korean_wikipedia():
    assert Plan(BenchOptions(lang="ko", max_tokens=100)).token_limit(256) == 100
    assert load_language("ko").large_corpus == "wikipedia-ko"


def test_the_note_on_quick_items_holds_for_korean_limits():
    item = Item(id="1", benchmark="hhem", prompt="요약하세요.", details={"max_tokens": QUICK_TOKENS})
    limit = Plan(BenchOptions(lang="ko")).token_limit
    assert (limit(QUICK_TOKENS), limit(Hhem.sampling.max_tokens)) == (512, 2048)
    assert "stop at 25% of the usual limit" in Hhem().notes([item])[-1]


def test_prism_finds_a_word_of_one_syllable_only_where_it_stands_alone():
    assert contains("답은 은입니다", "은") and not contains("답은 구리입니다", "은")


def test_prism_asks_about_the_same_currencies_as_in_english():
    def tenders(code):
        language = load_language(code)
        facts = Facts(Context(language=language, seed=1, n=1, judge=load_judge("local", language)))
        return {(tender.country.code, tender.year): tender.currency for tender in facts.tenders}

    assert tenders("ko").keys() == tenders("en").keys()
    assert tenders("ko")["AT", 1995] == "오스트리아 실링"


@pytest.fixture(params=["path", "named"])
def english_corpus(request, tmp_path):
    path = write_jsonl(tmp_path / "english.jsonl", ROWS[:1])
    return str(path) if request.param == "path" else add_corpus(path, name="bridges").name


def translator(prompt):
    if "<question>" not in prompt:
        return '{"question": "포스교는 어느 도시 근처에 있나요?"}'
    assert '"translation"' in prompt
    return '{"answer": "Edinburgh", "only_answer": true, "translation": "에든버러"}'


async def test_a_chat_model_writes_korean_questions_from_an_english_corpus(tmp_path, english_corpus):
    sets = await generated(tmp_path, only=["precise-wiki-qa"], n=1, corpus=english_corpus, writer=translator)
    (item,) = sets["precise-wiki-qa"].items
    assert (item.prompt, item.gold) == ("포스교는 어느 도시 근처에 있나요?", ["Edinburgh", "에든버러"])
    run = bench(lambda prompt: "에든버러예요.", items=tmp_path / "items.jsonl", out=tmp_path / "run", quiet=True)
    assert run["precise-wiki-qa"].metrics["correct_rate"].value == 1


@pytest.mark.parametrize("benchmark_id", ["precise-wiki-qa", "anah"])
async def test_the_local_writer_says_that_it_cannot_translate(tmp_path, english_corpus, benchmark_id):
    with pytest.raises(InputError, match=r"is not in Korean.*--writer MODEL"):
        await generated(tmp_path, only=[benchmark_id], n=1, corpus=english_corpus)
