import bz2
import gzip
import sys

import pytest
from support.documents import BRIDGE, CANAL, dump, dump_page, texts, write_folder, write_jsonl, write_parquet

from unfounded.corpus import add_corpus, open_corpus
from unfounded.corpus.library import corpus_names
from unfounded.corpus.readers import files, mediawiki_dump
from unfounded.corpus.readers.wikitext import parse_wikitext
from unfounded.errors import InputError, MissingExtraError
from unfounded.languages import load_language


def plain(wikitext):
    return parse_wikitext(wikitext, load_language(), {}).text


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("Born {{birth date and age|df=y|1912|06|03}}.", "Born 3 June 1912."),
        ("Died {{Death date and age|1954|6|7|1912|6|23}}.", "Died 7 June 1954."),
        ("{{As of|2010|5}}, it ran.", "As of May 2010, it ran."),
        ("It is {{convert|2,467|m|ft|0|abbr=on}} long.", "It is 2,467 m long."),
        ("It is {{convert|5|ft|6|in|m}} tall.", "It is 5 ft 6 in tall."),
        ("It is {{cvt|10|to|20|C|F}} or {{convert|3|-|4|e6km2|2}}.", "It is 10 to 20 °C or 3–4 million km²."),
        ("It has {{formatnum:3200}} of {{frac|1|1|2}}, {{circa|1500}}.", "It has 3200 of 1 1/2, c. 1500."),
        ("It is {{nowrap|{{val|6.02|e=23}}}} or 10<sup>6</sup>.", "It is 6.02×10^23 or 10^6."),
        ("''A'' [[b|'''c''']]s&nbsp;[http://example.org d] [[e#f|g]].<!-- h -->", "A cs d g."),
        ('It ran.<ref name="a/b" /> It<ref>{{cite|year=1}}</ref> shut{{sfn|X|1999}}.', "It ran. It shut."),
        ("[[File:A.jpg|thumb|A [[view]]]]It ran.[[Category:Mills]][[de:Mühle]]__NOTOC__", "It ran."),
        ("{{Infobox mill\n| built = 1800\n}}\nIt ran.\n{|\n|-\n| 5\n|}", "It ran."),
        ("It ran.\n== Use ==\n* One\n** Two\n== See also ==\n* Other", "It ran.\n\n## Use\n\n- One\n- Two"),
    ],
)
def test_markup_becomes_prose(wikitext, text):
    assert plain(wikitext) == text


@pytest.mark.parametrize(
    "sentence",
    [
        "It cost {{inflation|UK|5|1890}} pounds.",
        "It was sold in {{CURRENTYEAR}}.",
        "{{Population of|Fife}} people live there.",
        "The mill (built {{old style date|1|2|1700}}) stands.",
        "It is {{convert|5|km|disp=output only}} away.",
        "It is {{convert|about five|km}} away.",
        "Its area is <math>x^2</math>.",
        "The tower is\n{{height|m=5}}\ntall.",
        "It opened on {{start date|1890|13|1}}.",
        "It is {{nowrap|{{unknown|5}} wide}}.",
        "It is {{convert|5|km long.",
    ],
)
def test_a_sentence_that_would_lose_a_figure_is_left_out(sentence):
    assert plain(f"The mill ran. {sentence} The mill shut.") == "The mill ran. The mill shut."


def test_a_pronunciation_or_a_remark_does_not_cost_the_sentence():
    assert plain("Fife ({{IPAc-en|f|aɪ|f}}) is old.{{odd remark|date=May 2015}} It is.") == "Fife is old. It is."


PAGES = [
    dump_page("Forth Bridge", "Old text.", "Near the [[canal]].[[파일:A.jpg|섬네일|B]][[분류:Bridges]]"),
    dump_page("Canal", "#REDIRECT [[Caledonian Canal]]", redirect="Caledonian Canal"),
    dump_page("Caledonian Canal", CANAL),
    dump_page("Talk:Forth Bridge", "Chatter.", namespace=1),
    dump_page("Forth", "Forth may mean a river.{{disambiguation}}"),
]


@pytest.mark.parametrize("name", ["pages.xml", "enwiki-pages-articles1.xml-p1p41242.bz2"])
def test_a_dump_gives_articles_with_credit_links_and_redirects(tmp_path, name):
    (tmp_path / name).write_bytes(bz2.compress(dump(*PAGES)) if name.endswith("bz2") else dump(*PAGES))
    corpus = open_corpus(tmp_path / name)
    assert texts(corpus) == {"Forth Bridge": "Near the canal.", "Caledonian Canal": CANAL}
    bridge = corpus.find("Forth Bridge")
    assert (bridge.revision, bridge.licence, bridge.categories) == ("701", "CC BY-SA", ("Bridges",))
    assert bridge.url == "https://en.wikipedia.org/wiki/Forth_Bridge"
    assert (bridge.difficulty, corpus.find("Canal").difficulty) == (0, 5)


@pytest.mark.parametrize("opener", ["{{a|", "[[a|", "<ref ", "<div>"])
def test_a_page_of_unclosed_markup_is_left_out_before_it_is_parsed(tmp_path, opener):
    closed = "One<br>two <span>and</span><span /> {{nowrap|[[three]]}}. " * 300
    (tmp_path / "d.xml").write_bytes(dump(dump_page("Bad", "}} ]] " * 999 + opener * 999), dump_page("Good", closed)))
    corpus = open_corpus(tmp_path / "d.xml")
    assert list(texts(corpus)) == ["Good"]
    assert "'Bad' is nested too deeply, or is never closed" in corpus.about.problems[0]


ENTITIES = b'<!DOCTYPE mediawiki [<!ENTITY a "aaaaaaaaaa"><!ENTITY b "&a;&a;&a;&a;&a;&a;&a;&a;">]>'
BAD_DUMPS = {
    "cut off": dump(*PAGES)[:-200],
    "DOCTYPE": ENTITIES + dump(*PAGES).replace(b"Chatter.", b"&b;"),
    "one element holds more": dump(*PAGES).replace(b"Chatter.", b"a" * 3_000_000),
    "nested more than": dump(*PAGES, "<a>" * 1000),
}


@pytest.mark.parametrize("message", BAD_DUMPS)
def test_a_bad_dump_is_refused_and_gives_no_documents(tmp_path, monkeypatch, message):
    monkeypatch.setattr(mediawiki_dump, "LONGEST_DOCUMENT", 1_000_000)
    folder = write_folder(tmp_path / "docs", {"dump.xml.bz2": bz2.compress(BAD_DUMPS[message]), "good.md": BRIDGE})
    with pytest.raises(InputError, match=message):
        add_corpus(folder / "dump.xml.bz2")
    assert corpus_names() == []
    assert texts(add_corpus(folder)) == {"good": BRIDGE}


def test_both_forms_of_wikiextractor_output(tmp_path):
    url = "https://en.wikipedia.org/wiki?curid=7"
    body = (
        f'Q&A\n\nThe &lt;a href="Forth%20Bridge"&gt;bridge&lt;/a&gt; is red.\nEarly history.\nIt shut in 1990.\n{CANAL}'
    )
    tagged = (
        f'<doc id="7" url="{url}" title="Q&amp;A">\n{body}\n</doc>\n<doc id="8" url="{url}" title="R">\nR\n\n</doc>\n'
    )
    write_folder(tmp_path, {"doc/AA/wiki_00": tagged, "json/AA/wiki_00": "", "cut/wiki_00": tagged[:-10]})
    rows = [{"id": "7", "revid": "9", "url": url, "title": "Q&A", "text": body}, {"url": url, "title": "R", "text": ""}]
    write_jsonl(tmp_path / "json/AA/wiki_00", rows)
    for form in ("doc", "json"):
        corpus = open_corpus(tmp_path / form)
        assert texts(corpus) == {"Q&A": f"The bridge is red.\n\n## Early history\n\nIt shut in 1990.\n\n{CANAL}"}
        assert (corpus.document(0).url, corpus.document(0).licence, corpus.about.skipped) == (url, "CC BY-SA", 0)
    with pytest.raises(InputError, match="cut off"):
        open_corpus(tmp_path / "cut")


def test_wikimedias_bare_headings_are_found(tmp_path):
    text = f"{BRIDGE}\n\nHistory \n{CANAL}\n\nDesign\n\nIt is red.\n\n North span\n South span"
    text += "\n\nReferences \n A book.\n\nBridges in Fife\nRailway bridges"
    row = {"id": "1", "url": "https://en.wikipedia.org/wiki/Forth%20Bridge", "title": "Forth Bridge", "text": text}
    document = open_corpus(write_parquet(tmp_path / "train.parquet", [row])).document(0)
    assert document.categories == ("Bridges in Fife", "Railway bridges")
    assert document.text == (
        f"{BRIDGE}\n\n## History\n\n{CANAL}\n\n## Design\n\nIt is red.\n\n North span\n South span"
    )


@pytest.mark.parametrize("url", ["https://en.wikipedia.org/wiki?curid=7", "https://en.wikipedia.org/wiki/Forth"])
def test_a_sentence_that_another_tool_left_a_gap_in_is_left_out(tmp_path, url):
    gaps = "It has a height of . , it still stands. It took a total of of steel."
    text = f"The Forth () is a firth (; Gaelic: Foirthe, , ) in Fife. {gaps} It is .5 km wide at one point."
    corpus = open_corpus(write_jsonl(tmp_path / "c.jsonl", [{"id": "7", "url": url, "title": "Forth", "text": text}]))
    assert texts(corpus) == {"Forth": "The Forth is a firth (Gaelic: Foirthe) in Fife. It is .5 km wide at one point."}


def test_goodwiki_loses_its_escapes_and_tags_but_not_its_powers(tmp_path):
    row = {
        "pageid": 1,
        "title": "Gas",
        "revid": 2,
        "markdown": r"The 2<sup>nd</sup> has 10<sup>6</sup> t CO<sub>2</sub> at \$5.",
    }
    assert texts(open_corpus(write_parquet(tmp_path / "g.parquet", [row]))) == {"Gas": "The 2nd has 10^6 t CO2 at $5."}


def test_a_wikis_own_names_for_its_namespaces_are_understood():
    wikitext = "[[Datei:A.jpg|A view]]It is {{Vorlage:nowrap|5 km}} long.[[Kategorie:Mills]]"
    article = parse_wikitext(wikitext, load_language(), {"datei": 6, "vorlage": 10, "kategorie": 14})
    assert (article.text, article.categories) == ("It is 5 km long.", ["Mills"])


def test_a_dump_of_endless_small_pages_is_refused_before_any_is_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "ALWAYS_ALLOWED", 1_000_000)
    (tmp_path / "d.xml.gz").write_bytes(gzip.compress(dump(*[dump_page("A", "It is.")] * 20_000)))
    reads = mediawiki_dump.read_dump(files.File(tmp_path / "d.xml.gz", "d.xml.gz"), files.ReadOptions(load_language()))
    with pytest.raises(InputError, match="expands to more than 200 times"):
        next(reads)


def test_a_dump_names_its_extra_where_the_core_lacks_the_parser(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "mwparserfromhell", None)
    (tmp_path / "d.xml").write_bytes(dump(*PAGES))
    with pytest.raises(MissingExtraError, match="needs the 'wiki' extra"):
        open_corpus(tmp_path / "d.xml")
