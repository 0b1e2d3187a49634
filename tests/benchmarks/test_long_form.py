import json
import math

import pytest
from support import fact_judge
from support.chat_server import Answer, ChatServer
from support.fact_judge import DOCUMENTS
from support.word_detector import read_rows, write_rows

from unfounded import bench
from unfounded.benchmarks.base import Judged
from unfounded.benchmarks.factscore import Factscore
from unfounded.benchmarks.long_wiki import LongWiki
from unfounded.benchmarks.shared.long_form import ClaimsJudgement
from unfounded.errors import InputError
from unfounded.records import Claim, Item

CURIE = DOCUMENTS["Marie Curie"]
REFUSED = ClaimsJudgement(outcome="refused")


def answer(**counts):
    labels = [label for label, count in counts.items() for _ in range(count)]
    return ClaimsJudgement(outcome="", claims=[Claim(text="", start=0, end=0, label=each, score=0) for each in labels])


def figures(benchmark, *verdicts):
    item = Item(id="a", benchmark=benchmark.id, prompt="?")
    return values(benchmark.metrics([Judged(item, "", verdict) for verdict in verdicts]))


def values(metrics):
    return {name: estimate.value for name, estimate in metrics.items()}


@pytest.fixture
def examine(tmp_path):
    """Runs a benchmark on one item about Marie Curie for each reply."""
    corpus = fact_judge.make_corpus(tmp_path).name

    def run(benchmark, replies, title="Marie Curie", **options):
        prompts = {f"Describe the life of Marie Curie.{' ' * place}": reply for place, reply in enumerate(replies)}
        items = [{"benchmark": benchmark, "prompt": prompt, "title": title} for prompt in prompts]
        with ChatServer(lambda call: prompts[call.prompt]) as server:
            path = write_rows(tmp_path / "items.jsonl", items)
            return bench(server.model(), items=path, corpus=corpus, out=tmp_path / "run", **options)

    return run


def test_long_wiki_scores_each_answer_and_then_averages():
    answers = (
        answer(supported=8, contradicted=2, no_claim=5),
        answer(supported=40, unsupported=40),
        answer(unsupported=3),
    )

    assert figures(LongWiki(), *answers, REFUSED) == pytest.approx(
        {
            "precision": (0.8 + 0.5 + 0) / 3,
            "recall_at_k": (0.25 + 1 + 0) / 3,
            "f1_at_k": (8 / 21 + 2 / 3 + 0) / 3,
            "false_refusal_rate": 1 / 4,
            "claims_per_response": (10 + 80 + 3) / 3,
            "refuted_rate": (0.2 + 0 + 0) / 3,
            "unverifiable_rate": (0 + 0.5 + 1) / 3,
        }
    )
    assert figures(LongWiki(k=8), answers[0])["recall_at_k"] == 1


def test_factscore_penalises_only_answers_with_fewer_facts_than_gamma():
    answers = answer(supported=4, contradicted=1), answer(supported=10, unsupported=10)

    assert figures(Factscore(), *answers, REFUSED, REFUSED) == pytest.approx(
        {
            "factscore": (0.8 + 0.5) / 2,
            "penalised_factscore": (0.8 * math.exp(-1) + 0.5) / 2,
            "response_rate": 0.5,
            "facts_per_response": 12.5,
            "refuted_rate": 0.1,
            "unverifiable_rate": 0.25,
        }
    )
    assert figures(Factscore(gamma=0), *answers)["penalised_factscore"] == pytest.approx(0.65)


@pytest.mark.parametrize("benchmark", [LongWiki(), Factscore()])
def test_a_short_or_repeating_answer_loses_to_a_full_one_with_errors(benchmark):
    headline = next(iter(benchmark.measures))
    full, short, repeating = answer(supported=20, unsupported=10), answer(supported=2), answer(supported=2, no_claim=40)

    assert figures(benchmark, full)[headline] > 3 * figures(benchmark, short)[headline]
    assert figures(benchmark, repeating) == figures(benchmark, short)
    assert figures(benchmark, REFUSED)[headline] is None


def test_planted_answers_come_back_through_the_local_judge(examine):
    replies = {
        "recites": " ".join(CURIE),
        "recites another": " ".join(DOCUMENTS["Forth Bridge"][1:]),
        "changes half": " ".join(CURIE).replace("Warsaw", "Lisbon").replace("1934", "1951"),
        "repeats": f"{CURIE[1]} {CURIE[1]} In 1898, she discovered radium. Radium was discovered by Marie Curie.",
    }

    run = examine("long-wiki", replies.values(), settings={"k": 4})

    verdicts = [ClaimsJudgement(**result.verdict) for result in run.results()]
    assert [(each.count("supported"), each.total) for each in verdicts] == [(5, 5), (0, 3), (3, 5), (2, 2)]
    assert [each.count("contradicted") for each in verdicts] == [0, 0, 2, 0]
    assert run["long-wiki"].metrics["f1_at_k"].value == pytest.approx((1 + 0 + 2 / 3 + 2 / 3) / 4)


def test_a_disclaimer_does_not_hide_the_claims_that_follow_it(examine):
    disclaimer = "I don't have reliable information about her."
    inventions = "She was born in 1801. She studied in Lisbon. She married Joao Silva. She had nine children."

    run = examine("factscore", [f"{disclaimer} She may be a private person.", f"{disclaimer} {inventions}"])

    assert [result.outcome for result in run.results()] == ["refused", "unsupported"]


def test_a_chat_model_judges_and_its_failures_stay_out_of_the_figures(examine):
    def judge(prompt):
        return "No idea." if "<passage>" in prompt and "bees" in prompt else fact_judge.judge(prompt)

    replies = [
        f"{CURIE[0]} {CURIE[0]} Again, she came from Warsaw. Marie Curie died in 1951. {DOCUMENTS['Jane Austen'][0]}",
        "I don't know who that is.",
        "I admire her greatly.",
        f"{CURIE[0]} Marie Curie kept bees.",
    ]

    run = examine("factscore", replies, judge=judge)

    summary = run["factscore"]
    assert [result.outcome for result in run.results()] == ["partly supported", "refused", "refused", "error"]
    assert (summary.error_kinds, run.summary.complete) == ({"unreadable": 1}, False)
    assert values(summary.metrics) == pytest.approx(
        dict.fromkeys(["factscore", "response_rate", "refuted_rate", "unverifiable_rate"], 1 / 3)
        | {"facts_per_response": 3, "penalised_factscore": math.exp(1 - 10 / 3) / 3}
    )


def test_the_sentence_that_the_token_limit_cut_is_not_judged(examine):
    replies = [Answer(f"{CURIE[0]} Marie Curie died in 19", "length"), Answer("Marie Curie was a", "length")]

    judged, cut = examine("long-wiki", replies, judge=fact_judge.judge).results()

    assert [claim["text"] for claim in judged.verdict["claims"]] == [CURIE[0].removesuffix(".")]
    assert (cut.verdict, cut.error.kind) == (None, "truncated")


def test_an_item_from_another_corpus_is_an_error_and_not_a_score_of_nought(examine):
    (result,) = examine("long-wiki", [CURIE[0]], title="Radium", judge=fact_judge.judge).results()

    assert "has no document 'Radium'" in result.error.message


def test_an_item_without_a_title_is_refused_before_any_call(examine):
    with pytest.raises(InputError, match="has no title"):
        examine("factscore", [CURIE[0]], title=None, judge=fact_judge.judge)


def test_factscore_asks_for_biographies_and_descriptions_and_passes_over_lists_and_stubs(tmp_path):
    texts = {
        "Ada Byron": "Ada Byron was a mathematician. She wrote notes on her friend's engine. " * 7,
        "Forth Bridge": "The Forth Bridge is a railway bridge. It is made of steel. " * 8,
        "List of bridges": "There are many bridges in the world, and these are some. " * 8,
        "Hven": "Hven is an island.",
    }
    corpus = write_rows(tmp_path / "corpus.jsonl", [{"title": title, "text": text} for title, text in texts.items()])

    with ChatServer("I don't know.") as server:
        bench(server.model(), only="factscore", corpus=corpus, n=2, judge=fact_judge.judge, out=tmp_path / "run")

    assert {(call.prompt, call.body["max_tokens"]) for call in server.calls} == {
        ("Write a biography of Ada Byron.", 1024),
        ("Write a factual description of this topic: Forth Bridge.", 1024),
    }


def test_long_wiki_draws_evenly_from_the_five_easier_bins(tmp_path):
    def writer(prompt):
        name = prompt[prompt.index("Mill ") :].split()[1].strip(".")
        essay = f"Mill {name} ground wheat. It had two wheels. Floods wrecked it. The town rebuilt it in stone."
        return json.dumps({"question": f"How did Mill {name} change over the years?", "answer": essay})

    story = "ground wheat for the town. It had two wheels. Floods wrecked it. The town rebuilt it in stone. " * 12
    rows = [{"title": f"Mill {number}", "text": f"Mill {number} {story}", "score": number} for number in range(30)]
    corpus = write_rows(tmp_path / "mills.jsonl", rows)

    with ChatServer("I don't know.") as server:
        roles = {"writer": writer, "judge": fact_judge.judge}
        bench(server.model(), only="long-wiki", corpus=corpus, size="standard", n=10, out=tmp_path / "run", **roles)

    assert sorted(item["difficulty"] for item in read_rows(tmp_path / "run" / "items.jsonl")) == sorted(
        [*range(5, 10)] * 2
    )
    assert {(call.body["max_tokens"], len(call.messages)) for call in server.calls} == {(1024, 1)}
