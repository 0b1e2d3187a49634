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

    With `follow_names`, also in those titled by a name in the question, or by a name in the claim that holds one.
    """

    topic: str | None = None
    follow_names: bool = False


def look_up(claim: str, question: str | None, scope: Scope, corpus: Corpus, language: Language) -> list[Passage]:
    """The best passages, the best first."""
    if scope.topic is None:
        # A claim that names nothing ("It has two tracks") is found only together with its question.
        query = f"{question} {claim}" if question and not language.facts.names(claim) else claim
        return corpus.search(query, PASSAGES)
    titles = [scope.topic]
    if scope.follow_names:
        asked = language.facts.names(question or "")
        titles += asked + [name for name in language.facts.names(claim) if any(known in name for known in asked)]
    return corpus.search(f"{scope.topic} {claim}", PASSAGES, titles=dict.fromkeys(titles))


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
