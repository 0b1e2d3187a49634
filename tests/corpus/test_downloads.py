import json
import random

import pytest
from support.documents import BRIDGE, CANAL, ROWS, texts, write_jsonl, write_parquet
from support.notes import notes  # noqa: F401
from support.web_server import Answer

from unfounded.corpus import add_corpus, open_corpus
from unfounded.corpus.download import _suggest_contact, download
from unfounded.corpus.library import corpus_names
from unfounded.errors import DownloadError, InputError

CONTENT = random.Random(0).randbytes(100_000)
GOODWIKI = "/datasets/euirim/goodwiki/resolve/main/09_04_2023_v1.parquet"
TITLES, SCORES = "/enwiki-2024.titles", "/rank/enwiki-2024-h.txt"


def ranges(server):
    return [request.headers.get("Range") for request in server.requests]


def test_a_cut_download_resumes_and_is_fetched_once(server):
    server.pages["/f"], server.cuts["/f"] = CONTENT, [10_000] * 5
    assert download(f"{server.url}/f").read_bytes() == CONTENT
    assert download(f"{server.url}/f").read_bytes() == CONTENT
    assert ranges(server) == [None, *(f"bytes={start}0000-" for start in range(1, 6))]


@pytest.mark.parametrize("change", ["nothing", "the file", "no ranges"])
def test_a_download_that_gave_up_is_completed_by_the_next_call(server, tmp_path, change):
    server.pages["/f"], server.cuts["/f"] = CONTENT, [60_000, 0, 0, 0]
    with pytest.raises(DownloadError, match=r"was cut.*same command again"):
        download(f"{server.url}/f", tmp_path / "f")
    assert not (tmp_path / "f").exists()
    server.pages["/f"] = CONTENT[::-1] if change == "the file" else CONTENT
    server.honours_ranges = change != "no ranges"
    assert download(f"{server.url}/f", tmp_path / "f").read_bytes() == server.pages["/f"]
    assert ranges(server)[-1] == "bytes=60000-"


def test_a_draft_that_is_already_whole_does_not_stick(server, tmp_path):
    server.pages["/f"], server.cuts["/f"] = CONTENT, [10, 0, 0, 0]
    with pytest.raises(DownloadError):
        download(f"{server.url}/f", tmp_path / "f")
    (tmp_path / "f.partial").write_bytes(CONTENT)
    assert download(f"{server.url}/f", tmp_path / "f").read_bytes() == CONTENT


def test_redirects_and_retry_after_are_obeyed(server, pauses):
    answers = [Answer(status=429, headers={"Retry-After": 17}), *[Answer(status=302, headers={"Location": "/cdn"})] * 2]
    server.pages |= {"/f": lambda request: answers.pop(0), "/cdn": CONTENT}
    server.cuts["/cdn"] = [500]
    assert download(f"{server.url}/f").read_bytes() == CONTENT
    assert (pauses[0], ranges(server)[-1]) == (17, "bytes=500-")


def test_a_rate_limit_is_met_with_one_hint_to_give_a_contact(server, pauses, notes, monkeypatch):  # noqa: F811
    monkeypatch.delenv("UNFOUNDED_CONTACT", raising=False)
    _suggest_contact.cache_clear()
    answers = [Answer(status=429), Answer(status=429), Answer(status=302, headers={"Location": "/cdn"})]
    server.pages |= {"/f": lambda request: answers.pop(0), "/cdn": CONTENT}
    download(f"{server.url}/f")
    assert sum("UNFOUNDED_CONTACT" in note for note in notes) == 1


def test_a_missing_file_is_not_retried_and_its_query_is_not_shown(server):
    with pytest.raises(DownloadError, match="HTTP 404") as raised:
        download(f"{server.url}/f?token=secret")
    assert "secret" not in str(raised.value)
    assert len(server.requests) == 1


def test_an_address_is_a_source_and_a_wrong_column_costs_no_second_download(server, tmp_path):
    server.pages["/notes.jsonl"] = write_jsonl(tmp_path / "rows", ROWS).read_bytes()
    with pytest.raises(InputError, match="--text-column"):
        add_corpus(f"{server.url}/notes.jsonl?token=secret", text_column="prose")
    corpus = add_corpus(f"{server.url}/notes.jsonl?token=secret")
    assert (corpus.name, len(corpus), corpus.about.source) == ("notes", 3, f"{server.url}/notes.jsonl")
    assert len(server.requests) == 1


@pytest.fixture
def goodwiki(server, tmp_path):
    scores = {"Edge": 1339481.3875, "Above edge": 1339481.5, "Café Müller": 1.6e6, "Famous": 2.5e6}
    rows = [
        {
            "pageid": 1,
            "title": title,
            "revid": 77,
            "description": None,
            "categories": ["A"],
            "markdown": r"It cost \$5.",
        }
        for title in [*scores, "famous"]
    ]
    server.pages[GOODWIKI] = write_parquet(tmp_path / "goodwiki.parquet", rows).read_bytes()
    server.pages[TITLES] = "".join(f"{title}\n" for title in ["Other", *scores]).encode()
    server.pages[SCORES] = "".join(f"{score}\n" for score in ["1.0E7", *scores.values()]).encode()
    return server


def test_goodwiki_downloads_itself_once_and_takes_the_published_bins(goodwiki, tmp_path):
    corpus = open_corpus("goodwiki")
    assert [corpus.document(number).difficulty for number in range(5)] == [0, 1, 5, 9, 0]
    first = corpus.document(0)
    assert (first.text, first.revision, first.licence, first.categories) == ("It cost $5.", "77", "CC BY-SA", ("A",))
    assert open_corpus("goodwiki").fingerprint == corpus.fingerprint
    assert len(goodwiki.requests) == 3
    assert [path for path in (tmp_path / "cache").rglob("*") if path.is_file() and path.suffix != ".lock"] == []


def test_a_preset_that_was_cut_leaves_no_corpus_and_resumes(goodwiki):
    goodwiki.cuts[SCORES] = [9, 0, 0, 0]
    with pytest.raises(DownloadError, match="same command again"):
        add_corpus("goodwiki")
    assert corpus_names() == []
    goodwiki.requests.clear()
    assert len(add_corpus("goodwiki")) == 5
    assert [(request.path, request.headers["Range"]) for request in goodwiki.requests] == [(SCORES, "bytes=9-")]


@pytest.mark.parametrize(
    ("page", "content", "message"),
    [
        (GOODWIKI, b"PAR1 and no more", "Parquet"),
        (GOODWIKI, b"<html>Sign in to the hotel's network</html>", "Parquet"),
        (SCORES, b"1\n2\n", "differ in length"),
        (SCORES, b"<html>\n", "not a number"),
        (TITLES, b"a\nb\nc\nd\ne\n", "No document's title"),
    ],
)
def test_a_damaged_download_is_fetched_again(goodwiki, page, content, message):
    sound, goodwiki.pages[page] = goodwiki.pages[page], content
    with pytest.raises(InputError, match=message):
        add_corpus("goodwiki")
    assert corpus_names() == []
    goodwiki.pages[page] = sound
    assert len(add_corpus("goodwiki")) == 5


def test_a_wikipedia_preset_needs_every_shard(server, tmp_path):
    paths = [f"20231101.simple/train-0000{number}-of-00002.parquet" for number in range(2)]
    listing = json.dumps([{"type": "file", "path": path} for path in paths]).encode()
    server.pages["/api/datasets/wikimedia/wikipedia/tree/main/20231101.simple"] = listing
    shards = {
        f"/datasets/wikimedia/wikipedia/resolve/main/{path}": write_parquet(
            tmp_path / "shard.parquet", [{"id": "1", "url": "https://simple.wikipedia.org/wiki/A", **row}]
        ).read_bytes()
        for path, row in zip(paths, ROWS, strict=False)
    }
    server.pages |= shards | {max(shards): b"PAR1"}
    with pytest.raises(InputError, match="Parquet"):
        add_corpus("wikipedia-simple")
    server.pages |= shards
    assert texts(add_corpus("wikipedia-simple")) == {"Forth Bridge": BRIDGE, "Caledonian Canal": CANAL}
