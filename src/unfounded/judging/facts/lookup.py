"""Finding the passages of a corpus that a claim is judged on."""

from collections.abc import Sequence
from dataclasses import dataclass

from unfounded.corpus import Corpus, Passage
from unfounded.languages import Language
from unfounded.records import Evidence

PASSAGES = 5


@dataclass(frozen=True)
class Scope:
    """Where to look: in the documents titled `topic`, or in the whole corpus if there is none.

    Attributes:
        follow_names: Also look in those titled by a name in the question, or by a name in the claim that holds one.
        rerank: Order the passages by meaning as well as by words.
    """

    topic: str | None = None
    follow_names: bool = False
    rerank: bool = False


def look_up_all(
    claims: Sequence[str], question: str | None, scope: Scope, corpus: Corpus, language: Language
) -> list[list[Passage]]:
    """For each claim of a response. With no question, the last one that named its subject says what it is about."""
    found, about = [], ""
    for claim in map(str.strip, claims):
        found.append(look_up(claim, question or about, scope, corpus, language))
        if not language.claims.leans_on_previous(claim) and language.facts.names(claim):
            about = claim
    return found


def look_up(claim: str, context: str, scope: Scope, corpus: Corpus, language: Language) -> list[Passage]:
    """The best passages, the best first. `context` is the question, or else whatever says what the claim is about."""
    names = language.facts.names
    titles: list[str] | None = None
    if scope.topic is not None:
        query, titles = f"{scope.topic} {claim}", [scope.topic]
        if scope.follow_names:
            asked = names(context)
            titles += asked + [name for name in names(claim) if any(known in name for known in asked)]
    elif language.claims.leans_on_previous(claim):
        # "She was born in Warsaw" holds of someone in any large corpus, so its own words must not choose the document.
        query = f"{context} {claim}"
        titles = [name for name in names(context) if corpus.find(name)]
        titles = titles or [passage.title for passage in corpus.search(context, 1)]
    else:
        found = corpus.search(claim if names(claim) else f"{context} {claim}", PASSAGES, rerank=scope.rerank)
        # Where the claim names a document's subject, a passage on someone else's birth would only seem to disagree.
        subjects = {term for name in names(claim) if corpus.find(name) for term in language.text.terms(name)}
        return found[:1] + [
            each for each in found[1:] if not subjects or subjects & {*language.text.terms(f"{each.title} {each.text}")}
        ]
    return corpus.search(query, PASSAGES, titles=titles and list(dict.fromkeys(titles)), rerank=scope.rerank)


def in_documents(evidence: Sequence[Evidence], passages: Sequence[Passage], corpus: Corpus) -> list[Evidence]:
    """Quotations from `passages`, placed anew so that `text == corpus.document(passage).text[start:end]`."""
    placed = []
    for quotation in evidence:
        passage = passages[quotation.passage]
        start = corpus.document(passage.document_id).text.index(passage.text) + quotation.start
        end = start + len(quotation.text)
        placed.append(
            Evidence(text=quotation.text, passage=passage.document_id, start=start, end=end, title=passage.title)
        )
    return placed
