import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path
from support.documents import write_folder, write_jsonl

from unfounded.corpus import centrality, open_corpus
from unfounded.corpus.centrality import LinkGraph
from unfounded.corpus.difficulty import deciles


def graph_of(size, links, scratch):
    graph = LinkGraph(scratch)
    for source in range(size):
        graph.add_document([f"D{source}"], [f"D{target}" for start, target in links if start == source])
    return graph


def by_scipy(size, links):
    matrix = np.zeros((size, size))
    for source, target in links:
        matrix[source, target] = 1
    distances = shortest_path(matrix, unweighted=True)
    np.fill_diagonal(distances, np.inf)
    return (1 / distances).sum(axis=0)


def difficulties(path):
    corpus = open_corpus(path)
    return {document.title: document.difficulty for document in map(corpus.document, corpus.document_ids())}


def rows(count, **columns):
    return [
        {"title": f"D{number}", "text": "Words.", **{name: value(number) for name, value in columns.items()}}
        for number in range(count)
    ]


def test_centrality_counts_paths_into_a_document(tmp_path):
    assert graph_of(4, [(0, 1), (1, 2), (3, 2)], tmp_path).centrality().tolist() == [0, 1, 2.5, 0]


@given(links=st.lists(st.tuples(st.integers(0, 69), st.integers(0, 69)), max_size=200))
def test_centrality_agrees_with_scipy(links, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(centrality, "_CHUNK_LINKS", 25)
        found = graph_of(70, links, tmp_path_factory.mktemp("links")).centrality()
    assert found == pytest.approx(by_scipy(70, links), abs=1e-5)


def test_an_estimate_keeps_documents_within_one_bin(tmp_path):
    chance = np.random.default_rng(0)
    links = list(zip(chance.integers(0, 600, 6000).tolist(), (600 * chance.random(6000) ** 3).astype(int), strict=True))
    graph, exact = graph_of(600, links, tmp_path), by_scipy(600, links)
    estimate = graph.centrality(sources=256)
    assert estimate != pytest.approx(exact, abs=0.01)
    assert estimate.mean() == pytest.approx(exact.mean(), rel=0.03)
    assert np.mean(np.abs(deciles(estimate) - deciles(exact)) <= 1) >= 0.95


def test_links_follow_redirects_and_ignore_what_is_missing(tmp_path):
    graph = LinkGraph(tmp_path)
    graph.add_document(["Start"], ["old_name", "Nowhere", "Loop", "Start"])
    graph.add_document(["New name"], [])
    for redirect in [("Old name", "Interim"), ("Interim", "New name"), ("Loop", "Loop")]:
        graph.add_redirect(*redirect)
    assert graph.centrality().tolist() == [0, 1]


def test_scores_fill_ten_equal_bins_and_the_lowest_are_hardest(tmp_path):
    corpus = open_corpus(write_jsonl(tmp_path / "c.jsonl", rows(30, score=lambda number: -(number**2))))
    assert corpus.about.difficulty == "score"
    assert [corpus.document_ids(level) for level in (0, 9)] == [[27, 28, 29], [0, 1, 2]]
    assert [len(corpus.document_ids(level)) for level in range(10)] == [3] * 10


def test_ties_share_a_bin_and_a_missing_score_has_none():
    assert deciles(np.array([5, 5, 5, 7, np.nan, 9])).tolist() == [0, 0, 0, 6, -1, 8]


def test_links_give_difficulty(tmp_path):
    linked = rows(10, links=lambda number: [f"D{later}" for later in range(number + 1, 10)])
    assert difficulties(write_jsonl(tmp_path / "c.jsonl", linked)) == {f"D{number}": number for number in range(10)}


@pytest.mark.parametrize(
    "columns",
    [{}, {"score": lambda _: 3}, {"links": lambda _: ["D0"]}, {"links": lambda number: [f"D{(number + 1) % 20}"]}],
    ids=["nothing", "equal scores", "hardly any document linked to", "a ring"],
)
def test_difficulty_is_not_invented(tmp_path, columns):
    path = write_jsonl(tmp_path / "c.jsonl", rows(20, **columns))
    assert not open_corpus(path).has_difficulty
    assert set(difficulties(path).values()) == {None}


def test_links_between_files_give_difficulty(tmp_path):
    files = {
        "index.md": "# Home\n\nSee [setup](guide/first%20steps.md#top) and [[Glossary|the terms]].",
        "guide/first steps.md": "# Setup\n\nThe [terms](../glossary.html).",
        "glossary.html": "<h1>Terms</h1><p>Words.",
    }
    assert difficulties(write_folder(tmp_path / "docs", files)) == {"Home": 0, "Setup": 3, "Terms": 6}
