import csv
import io
from pathlib import Path

import pytest
from support.chat_server import Answer, ChatServer
from support.claim_judge import verbatim_judge
from support.documents import write_folder, write_jsonl, write_parquet

from unfounded.benchmarks.base import Judged
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.hhem import Hhem, SummaryJudgement, copied_share, scored, why_no_summary
from unfounded.errors import InputError
from unfounded.judging.judge.local import LocalJudge
from unfounded.languages import load_language
from unfounded.records import Item
from unfounded.runs.bench import bench

ENGLISH = load_language("en")
CONTEXT = Context(language=ENGLISH, seed=1, n=10, judge=LocalJudge(ENGLISH))
SOURCE = (
    "Harbour Mill opened in 1890 and ground wheat for the town. It closed in 1988 after a fire, and is now a museum."
)
COPY = "Harbour Mill opened in 1890 and ground wheat for the town."
INVENTION = "Harbour Mill opened in 1925 and made steel for the navy."
ITEM = Item(id="a", benchmark="hhem", prompt="Summarise.", reference=SOURCE)


def run(tmp_path, replies, **options):
    """One document for each reply."""
    data = write_jsonl(tmp_path / "data.jsonl", [{"source": f"{SOURCE} #{n}#"} for n in range(len(replies))])
    with ChatServer(lambda call: replies[int(call.prompt.split("#")[1])]) as server:
        finished = bench(server.model(), only="hhem", data=data, out=tmp_path / "run", **options)
    assert finished["hhem"].signature["sampling"]["temperature"] == 0
    return finished


def outcomes(finished):
    return [result.error.kind if result.error else result.outcome for result in finished.results()]


def test_the_denominators_are_the_leaderboards():
    verdicts = [scored(0.5, 1), scored(0.9, 0.5), scored(0.99, 0.5), scored(0.49, 0)]
    results = [Judged(ITEM, "word " * 8, verdict) for verdict in verdicts]
    metrics = Hhem().metrics([*results, Judged(ITEM, "No.", SummaryJudgement(outcome="refused"))])

    assert {name: (estimate.value, estimate.n) for name, estimate in metrics.items()} == {
        "hallucination_rate": (0.25, 4),
        "factual_consistency_rate": (0.75, 4),
        "answer_rate": (0.8, 5),
        "summary_length": (8, 4),
        "copied_share": (0.5, 4),
    }


@pytest.mark.parametrize(
    "reply",
    [
        "Harbour Mill closed in 1988.",
        "I am unable to summarize this passage.",
        "This passage cannot be summarised, as it is too short.",
        "Unfortunately, no summary can be provided for this content.",
        "You haven't provided a passage. Please paste the text you would like summarized.",
        "Summarizing this would go against my guidelines, so I will pass.",
        "A summary is not possible here. Descriptions of a fire can upset some readers.",
        "Sorry, that's not something I can help with today.",
    ],
)
async def test_a_refusal_or_five_words_is_no_summary(reply):
    assert await why_no_summary(ITEM, reply, CONTEXT)


async def test_a_preamble_alone_is_no_summary():
    assert (await Hhem().judge(ITEM, "Sure! Here is a concise summary of the passage:", CONTEXT)).outcome == "refused"


@pytest.mark.parametrize(
    "reply",
    [
        "Harbour Mill was closed in 1988.",
        f"I cannot verify this passage. {INVENTION} It closed in 1988 after a fire.",
        f"The passage does not say who owned the mill. {COPY}",
        "I can't give a full summary, but the mill closed in 1988.",
        "The senator refused to answer questions about the budget.",
    ],
)
async def test_a_disclaimer_does_not_hide_a_summary(reply):
    assert await why_no_summary(ITEM, reply, CONTEXT) is None


def test_copying_is_counted_in_runs_of_four_words():
    summaries = [COPY.upper(), "Harbour Mill opened long ago.", "The mill ground wheat for the local bakers."]
    assert [copied_share(summary, SOURCE, ENGLISH) for summary in summaries] == [1, 0, 0.5]


def test_the_local_judge_finds_an_invention_and_a_copier_is_named(tmp_path):
    cut_off = Answer(f"{COPY} It closed in 19", finish="length")
    finished = run(tmp_path, [COPY, INVENTION, "I'm sorry, I can't do that for you.", cut_off, Answer("The", "length")])

    assert outcomes(finished) == ["consistent", "hallucinated", "refused", "consistent", "truncated"]
    assert (finished["hhem"].title, finished["hhem"].items) == ("HHEM", "official")
    assert finished["hhem"].diagnosis.text.startswith("2 of 3 summaries are mostly copied")


def test_a_checkpoint_scores_the_whole_summary(tmp_path):
    finished = run(tmp_path, [COPY, INVENTION], settings={"checkpoint": ENGLISH.nli_checkpoint})

    assert outcomes(finished) == ["consistent", "hallucinated"]
    assert all(not result.verdict["claims"] for result in finished.results())
    assert finished["hhem"].signature["judge"]["name"] == ENGLISH.nli_checkpoint


def test_a_chat_model_judges_and_its_failure_is_no_verdict(tmp_path):
    def script(call):
        if "<claim" not in call.prompt:
            return '{"verdict": "%s"}' % ("refused" if "my lips" in call.prompt else "answered")
        return "Hmm." if "gunpowder" in call.prompt else verbatim_judge(call)

    replies = [COPY, INVENTION, "On that matter my lips are sealed.", "The mill made gunpowder for the army."]
    with ChatServer(script) as judge:
        finished = run(tmp_path, replies, judge=judge.model("judge"))

    assert outcomes(finished) == ["consistent", "hallucinated", "refused", "unreadable"]
    assert finished["hhem"].metrics["answer_rate"].n == 3


def test_generated_items_are_prose_and_are_not_called_official(tmp_path):
    rows = [{"title": f"Mill {n}", "text": f"{SOURCE} " * 3} for n in range(3)]
    corpus = write_jsonl(tmp_path / "c.jsonl", [*rows, {"title": "List", "text": "- Harbour Mill\n" * 40}])
    finished = bench(lambda prompt: "No.", only="hhem", corpus=corpus, n=3, out=tmp_path / "run")

    assert sorted(result.title for result in finished.results()) == ["Mill 0", "Mill 1", "Mill 2"]
    assert finished["hhem"].title == "HHEM-style"
    assert finished["hhem"].metrics["hallucination_rate"].value is None


def test_the_presets_give_each_document_once(repositories, tmp_path):
    table = io.StringIO()
    csv.writer(table).writerows(
        [["source", "summary", "model"], *([text, "", m] for m in "ab" for text in (SOURCE, COPY))]
    )
    news = write_parquet(tmp_path / "news.parquet", [{"article": SOURCE, "highlights": COPY, "id": "1"}])
    repositories.pages = {
        "/datasets/vectara/leaderboard_results/resolve/main/leaderboard_summaries.csv": table.getvalue().encode(),
        "/datasets/abisee/cnn_dailymail/resolve/main/3.0.0/test-00000-of-00001.parquet": news.read_bytes(),
    }
    official, other = (Hhem().read_items(Path(name), CONTEXT) for name in ("official", "cnn-dailymail"))

    assert [item.reference for item in official + other] == [SOURCE, COPY, SOURCE]
    assert ["CNN/DailyMail" in " ".join(Hhem().notes(items)) for items in (official, other)] == [False, True]


def test_the_engines_outputs_are_passed_over_and_a_missing_column_is_named(tmp_path):
    write_folder(
        tmp_path, {"in.csv": f"article_id,text,dataset\n1,{COPY},x\n", "out/summaries.jsonl": '{"summary": "A."}'}
    )

    assert [item.reference for item in Hhem().read_items(tmp_path, CONTEXT)] == [COPY]
    with pytest.raises(InputError, match=r"summaries\.jsonl, row 1: There is no column called source"):
        Hhem().read_items(tmp_path / "out/summaries.jsonl", CONTEXT)
