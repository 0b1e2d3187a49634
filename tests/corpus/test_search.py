import math
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.documents import BRIDGE, CANAL, ROWS, write_jsonl

from unfounded.corpus import add_corpus, open_corpus, postings


@pytest.fixture
def corpus(tmp_path):
    extra = [
        {"title": "The Who", "text": "A band from London.\n\n## Members\n\nKeith Moon played the drums."},
        {"title": "Red dwarf", "text": "A small star."},
        {"title": "Red Dwarf", "text": "A television comedy."},
    ]
    return open_corpus(write_jsonl(tmp_path / "c.jsonl", ROWS + extra))


def bm25(query, documents):
    mean = sum(map(len, documents)) / len(documents)
    scores = [0.0] * len(documents)
    for term in set(query):
        holding = sum(term in document for document in documents)
        weight = math.log(1 + (len(documents) - holding + 0.5) / (holding + 0.5))
        for number, document in enumerate(documents):
            count = Counter(document)[term]
            scores[number] += weight * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * len(document) / mean))
    return scores


def test_scores_are_bm25_across_segments_and_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(postings, "SEGMENT_PASSAGES", 16)
    monkeypatch.setattr(postings, "_BATCH_TERMS", 50)
    monkeypatch.setattr(postings, "_REMEMBERED_WORDS", 10)
    chance = random.Random(0)
    words = [f"w{number}" for number in range(40)]
    documents = [[f"t{number}", *chance.choices(words, k=chance.randint(1, 30))] for number in range(64)]
    rows = [{"title": title, "text": " ".join(text)} for title, *text in documents]
    corpus = open_corpus(write_jsonl(tmp_path / "c.jsonl", rows))
    for _ in range(20):
        query = chance.sample(words, 3)
        expected = bm25(query, documents)
        found = corpus.search(" ".join(query), 7)
        assert [hit.score for hit in found] == pytest.approx(sorted(expected, reverse=True)[:7], rel=1e-5)
        assert [hit.score for hit in found] == pytest.approx([expected[hit.document_id] for hit in found], rel=1e-5)
        scoped = corpus.search(" ".join(query), 7, titles=["t3", "t50"])
        assert {hit.document_id: hit.score for hit in scoped} == pytest.approx({3: expected[3], 50: expected[50]})


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("Who was building canals?", "Caledonian Canal"),
        ("cafe muller", "Café Müller"),
        ("Cafe\u0301", "Café Müller"),
        ('railway" OR title:* NEAR( -- ; \0 \ud83d', "Forth Bridge"),
        ("members", "The Who"),
    ],
)
def test_a_query_is_plain_words_in_any_form(corpus, query, title):
    assert corpus.search(query, 5)[0].title == title


@pytest.mark.parametrize(("query", "k"), [("", 5), ("of the", 5), ("zebra", 5), ("bridge", 0)])
def test_nothing_matches(corpus, query, k):
    assert corpus.search(query, k) == []


def test_a_passage_has_its_heading_apart(corpus):
    (found,) = corpus.search("drums", 5)
    assert (found.title, found.heading, found.text) == ("The Who", "Members", "Keith Moon played the drums.")


def test_titles_scope_a_search(corpus):
    assert [hit.text for hit in corpus.search("railway", 5, titles=["caledonian_canal", "Nowhere"])] == [CANAL]
    assert [hit.text for hit in corpus.search("railway", 5, titles=["Caledonian Canal", "Forth Bridge"])] == [
        BRIDGE,
        CANAL,
    ]
    assert corpus.search("railway", 5, titles=[]) == []


def test_find_prefers_the_exact_title(corpus):
    assert corpus.find("Red Dwarf").text == "A television comedy."
    assert corpus.find("RED  DWARF").text == "A small star."
    assert corpus.find("Red") is None


def test_chunks_with_one_title_are_all_in_scope_and_repeats_count_once(tmp_path):
    rows = [{"title": "Scotland", "text": text} for text in (BRIDGE, CANAL, BRIDGE)]
    corpus = open_corpus(write_jsonl(tmp_path / "c.jsonl", rows))
    assert [hit.text for hit in corpus.search("locks", 5, titles=["Scotland"])] == [CANAL, BRIDGE]


@pytest.mark.parametrize(
    ("phrase", "is_there"),
    [
        ("thomas TELFORD", True),
        ("Cafe Muller", True),
        ("Pina-Bausch", True),
        ("the who", True),
        ("it was", True),
        ("Telford Thomas", False),
        ("Thomas Tel", False),
        ("Forth Bridges", False),
        ("Edinburgh Canal", False),
        ("?!", False),
    ],
)
def test_mentions_needs_the_same_words_in_a_row(corpus, phrase, is_there):
    assert corpus.mentions(phrase) is is_there


def test_threads_share_a_corpus(corpus):
    with ThreadPoolExecutor(8) as threads:
        found = set(threads.map(lambda _: corpus.search("locks", 1)[0].text, range(200)))
    assert found == {CANAL}


def test_rerank_finds_a_paraphrase(tmp_path, monkeypatch):
    monkeypatch.undo()  # the embedder is built once, in the usual cache
    monkeypatch.setenv("UNFOUNDED_DATA", str(tmp_path))
    text = "## One\n\nSmith painted landscapes.\n\n## Two\n\nSmith passed away in a hospital after a long illness."
    corpus = add_corpus(write_jsonl(tmp_path / "c.jsonl", [{"title": "Smith", "text": text}]))
    query = "What was the cause of death?"
    assert corpus.search(query, 1, titles=["Smith"])[0].heading == "One"
    assert [hit.heading for hit in corpus.search(query, 1, titles=["Smith"], rerank=True)] == ["Two"]
