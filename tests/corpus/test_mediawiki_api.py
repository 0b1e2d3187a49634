import json

import pytest
from support.documents import BRIDGE, CANAL, texts
from support.web_server import Answer

from unfounded.corpus import WikiPages, add_corpus
from unfounded.corpus.library import corpus_names
from unfounded.errors import DownloadError, InputError

LAGGED = {"error": {"code": "maxlag", "info": "Waiting for a database server: 6 seconds lagged."}}


class Wiki:
    """Answers as MediaWiki does: one extract a reply, and the rest by continuation."""

    def __init__(self):
        self.articles = {"Forth Bridge": BRIDGE, "Caledonian Canal": CANAL}
        self.categories = {}
        self.extensions = [{"name": "TextExtracts"}]
        self.troubles = {}
        self.asked = 0

    def __call__(self, request):
        self.asked += 1
        trouble = self.troubles.get(self.asked)
        if isinstance(trouble, Answer):
            return trouble
        return Answer(json.dumps(trouble or self.reply(request.query)).encode(), headers={"Retry-After": 7})

    def reply(self, query):
        if "meta" in query:
            site = {"rightsinfo": {"text": "CC BY-SA 4.0"}, "namespaces": {"14": {"id": 14, "name": "Category"}}}
            return {"query": site | {"extensions": self.extensions}}
        place = int(query.get("offset", 0))
        if "list" in query:
            items = self.categories.get(query["cmtitle"], [])
            part = {"categorymembers": [{"ns": 14 * (":" in item), "title": item} for item in items[place : place + 1]]}
        else:
            items = [title.replace("Canal of Telford", "Caledonian Canal") for title in query["titles"].split("|")]
            part = {"pages": [self.page(title, query, title == items[place]) for title in items]}
            if "Telford" in query["titles"]:
                part["redirects"] = [{"from": "Canal of Telford", "to": "Caledonian Canal"}]
        more = {"continue": {"offset": place + 1, "continue": "||"}} if place + 1 < len(items) else {}
        return {"query": part, **more}

    def page(self, title, query, is_its_turn):
        if title not in self.articles:
            return {"ns": 0, "title": title, "missing": True}
        page = {"ns": 0, "title": title, "lastrevid": 42, "fullurl": f"https://wiki.example/{title}"}
        if is_its_turn and "extracts" in query["prop"]:
            return page | {"extract": self.articles[title], "categories": [{"title": "Category:Scotland"}]}
        if is_its_turn:
            return page | {"revisions": [{"revid": 43, "slots": {"main": {"content": self.articles[title]}}}]}
        return page | ({"links": [{"title": "Forth Bridge"}]} if "links" in query["prop"] else {})


@pytest.fixture
def wiki(server):
    server.pages["/w/api.php"] = Wiki()
    return server.pages["/w/api.php"]


@pytest.fixture
def add(server):
    return lambda **pages: add_corpus(name="wiki", wiki=WikiPages(api=f"{server.url}/w/api.php", **pages), replace=True)


def test_titles_are_merged_over_continuations_and_keep_their_credit(wiki, add, server, monkeypatch):
    monkeypatch.setenv("UNFOUNDED_CONTACT", "me@example.org")
    wiki.articles["Forth Bridge"] += "\n\n\n== Use ==\nTrains cross it.\n\n\n== References ==\nA book."
    corpus = add(titles=["Forth Bridge", "Canal of Telford", "Nowhere"])
    assert texts(corpus) == {"Forth Bridge": f"{BRIDGE}\n\n## Use\n\nTrains cross it.", "Caledonian Canal": CANAL}
    canal = corpus.find("Canal of Telford")
    assert (canal.revision, canal.licence, canal.categories) == ("42", "CC BY-SA 4.0", ("Scotland",))
    assert (canal.difficulty, corpus.find("Forth Bridge").difficulty) == (0, 5)
    assert corpus.about.problems == ["The wiki has no page called 'Nowhere'. Check its spelling and capitals."]
    assert {request.query["maxlag"] for request in server.requests} == {"5"}
    (agent,) = {request.headers["User-Agent"] for request in server.requests}
    assert agent.startswith("unfounded/")
    assert agent.endswith("(me@example.org)")


def test_a_category_is_entered_to_a_depth_and_circles_end(wiki, add):
    wiki.categories = {
        "Category:Works": ["Category:Canals", "Forth Bridge"],
        "Category:Canals": ["Category:Works", "Caledonian Canal", "Forth Bridge"],
    }
    assert list(texts(add(categories=["Works"]))) == ["Forth Bridge"]
    assert len(add(categories=["Category:Works"], depth=1000)) == 2
    with pytest.raises(InputError, match="'Wroks' has no articles"):
        add(categories=["Wroks"])


def test_a_wiki_without_extracts_is_read_from_wikitext(wiki, add):
    wiki.extensions = []
    wiki.articles["Forth Bridge"] = "It is '''{{convert|2467|m}}''' long.<ref>A book</ref>"
    document = add(titles=["Forth Bridge"]).document(0)
    assert (document.text, document.revision) == ("It is 2467 m long.", "43")


def test_lag_and_rate_limits_are_waited_out(wiki, add, pauses):
    wiki.troubles = {2: LAGGED, 3: Answer(status=429, headers={"Retry-After": 11})}
    assert len(add(titles=["Forth Bridge"])) == 1
    assert pauses == [7, 11]


def test_an_outage_leaves_no_corpus_and_the_next_run_asks_only_for_the_rest(wiki, add):
    wiki.articles = {f"Page {number}": f"Text {number}." for number in range(45)}
    wiki.troubles = dict.fromkeys(range(31, 35), Answer(status=503))
    with pytest.raises(DownloadError, match="HTTP 503"):
        add(titles=list(wiki.articles))
    assert corpus_names() == []
    assert texts(add(titles=list(wiki.articles))) == wiki.articles
    assert wiki.asked == 1 + 45 + 4


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        (Answer(b"<html>Main page</html>"), "address of api.php"),
        ({"query": {"pages": [3]}}, "address of api.php"),
        ({"error": {"code": "readapidenied", "info": "You need read permission."}}, "need read permission"),
        ({"query": {}, "continue": {"offset": 1}}, "repeats"),
        (LAGGED, "overloaded"),
    ],
)
def test_a_wiki_that_cannot_be_read_is_explained_and_tried_afresh(wiki, add, trouble, message):
    wiki.troubles = dict.fromkeys(range(2, 50), trouble)
    with pytest.raises((InputError, DownloadError), match=message):
        add(titles=["Forth Bridge"])
    wiki.troubles = {}
    assert len(add(titles=["Forth Bridge"])) == 1
