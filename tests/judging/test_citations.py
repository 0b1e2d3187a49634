import json

import pytest

from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps.citations import false_citations
from unfounded.judging.verifier.answer import read_answer
from unfounded.languages import load_language
from unfounded.tables.layouts.sources import make_row

REFUNDS, POST = "Refunds reach the card within ten days", "Parcels travel by rail from Leeds"
FILES = [
    {"page_content": f"{text}.", "metadata": {"source": name}}
    for name, text in [("kb/refunds.md", REFUNDS), ("post.pdf", POST)]
]
TITLED = [{"title": "Refund Policy", "text": f"{REFUNDS}."}, {"title": "Postal Guide", "text": f"{POST}."}]
SEARCH = json.dumps({"tool": "search", "arguments": {}, "result": TITLED})
MANUAL = "Call `client.orders.cancel(order_id, notify=True)`, or run `shop cancel --order 7`. Set SHOP_TOKEN first."


def faults(response, source):
    language, row = load_language("en"), make_row(response, source)
    index = SourceIndex(row.passages, language)
    spans = [each.span for said in read_answer(response, language) for each in false_citations(said, index)]
    return [response[span.start : span.end] for span in spans]


@pytest.mark.parametrize(
    ("source", "citation", "false"),
    [
        (FILES, "[refunds.md]", []),
        (FILES, "[refunds.md] [post.pdf]", []),
        (FILES, "(post.pdf)", ["post.pdf"]),
        (FILES, "according to billing.md", ["billing.md"]),
        (FILES, "and the receipt is saved as receipt.pdf", []),
        (f"{REFUNDS}.", "[refunds.md]", []),
        *((source, "(Source: Refund Policy)", []) for source in (TITLED, SEARCH)),
        *((source, "[Postal Guide]", ["Postal Guide"]) for source in (TITLED, SEARCH)),
        (TITLED, "(Source: Billing FAQ)", ["Billing FAQ"]),
        *((TITLED, words, []) for words in ("(see below)", "(Source: the text above)", "(Source: Document 1)")),
        ([POST, SEARCH], "[1] [4]", []),
    ],
)
def test_a_citation_by_name_must_lead_to_what_it_backs(source, citation, false):
    assert faults(f"Hello. {REFUNDS} {citation}.", source) == false


@pytest.mark.parametrize(
    ("code", "false"),
    [
        ("done = client.orders.cancel(my_id, notify=False)\nprint(done.json(), os.getenv('SHOP_TOKEN'))", []),
        ("client.orders.abort(my_id)", ["abort"]),
        ("client.orders.cancel(my_id, force=True)", ["force"]),
        ("shop cancel --order 9 --quiet | grep --color ok", ["--quiet"]),
        ("export SHOP_SECRET=x", ["SHOP_SECRET"]),
        ("frame.merge(other, how='left')  # not client.orders.abort()", []),
    ],
)
def test_code_may_use_only_the_names_that_its_manual_documents(code, false):
    assert faults(f"Try this:\n```python\n{code}\n```", MANUAL) == false
