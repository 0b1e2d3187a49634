"""The local fact checker. The verifier reads the sentences as written, and a claim is a stretch of one of them."""

import asyncio
import math
from collections.abc import Iterator, Sequence
from typing import Any

from unfounded.corpus import Corpus, Passage
from unfounded.judging.detector import DetectorOptions
from unfounded.judging.facts.checker import NO_CLAIM, REPEAT, Checked, FactChecker, FactVerdict
from unfounded.judging.facts.lookup import Scope, in_documents, look_up_all
from unfounded.judging.facts.repeats import repeats_by_inference
from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps.scores import rounded
from unfounded.judging.verifier.answer import read_answer
from unfounded.judging.verifier.verify import Finding, LocalVerifier
from unfounded.languages.rules.text import Piece
from unfounded.records import Claim, Evidence, Label


class LocalFactChecker(FactChecker):
    """Making one loads the encoder."""

    def __init__(self, options: DetectorOptions) -> None:
        super().__init__(options.language)
        self._verifier = LocalVerifier(options)

    @property
    def signature(self) -> dict[str, Any]:
        return {**super().signature, **self._verifier.signature, "embedder": self._language.embedder_checkpoint}

    async def check(self, response: str, question: str | None, scope: Scope, corpus: Corpus) -> Checked:
        sentences = await asyncio.to_thread(read_answer, response, self._language)
        said = [sentence.hypothesis for sentence in sentences]
        passages = await asyncio.to_thread(self._passages, said, question, scope, corpus)
        texts, titles = [passage.text for passage in passages], [passage.title for passage in passages]
        source = await asyncio.to_thread(SourceIndex, texts, self._language, titles)
        findings = await self._verifier.read(sentences, source, question or "")
        repeats = await self._repeats(findings)

        def claims_of(place: int, finding: Finding) -> Iterator[Claim]:
            sentence = finding.statement
            if place in repeats or not self._verifier.asserts(finding):
                yield (REPEAT if place in repeats else NO_CLAIM).on(response, sentence.start, sentence.end)
                return
            # A wrong "1801." has no word in common with what refutes it, but its question has.
            quoted = finding.evidence or source.choose(question or "") * (finding.fault == "contradicted")
            evidence = in_documents(quoted, passages, corpus)
            for fact, verdict in self._verdicts(finding, evidence):
                yield verdict.on(response, sentence.start + fact.start, sentence.start + fact.end)

        claims = await asyncio.to_thread(lambda: [claim for each in enumerate(findings) for claim in claims_of(*each)])
        return Checked(claims, any(finding.declines for finding in findings))

    def _passages(self, said: Sequence[str], question: str | None, scope: Scope, corpus: Corpus) -> list[Passage]:
        """Those found for any sentence or for the question, each once, in the corpus's order."""
        found = look_up_all([*said, question] if question else said, question, scope, corpus, self._language)
        distinct = {(passage.document_id, passage.text): passage for each in found for passage in each}
        texts = {number: corpus.document(number).text for number in {number for number, _ in distinct}}
        return sorted(distinct.values(), key=lambda each: (each.document_id, texts[each.document_id].index(each.text)))

    async def _repeats(self, findings: Sequence[Finding]) -> set[int]:
        """A doubted sentence can repeat only doubted ones, so that a true sentence never hides a false one."""

        async def among(places: list[int]) -> set[int]:
            said = [findings[place].statement.in_context().text for place in places]
            return {places[at] for at in await repeats_by_inference(said, self._verifier.model, self._language)}

        claims = [place for place, finding in enumerate(findings) if self._verifier.asserts(finding)]
        doubted = [place for place in claims if findings[place].doubt >= self._verifier.threshold]
        repeats = await among(claims)
        return repeats if repeats.isdisjoint(doubted) else repeats.difference(doubted) | await among(doubted)

    def _verdicts(self, finding: Finding, evidence: list[Evidence]) -> Iterator[tuple[Piece, FactVerdict]]:
        """The sentence's doubt goes to the stretch with the likeliest wrong word, and less of it to the others.

        A stretch that hangs on a wrong one is mostly wrong too, so its share is the root of its part of the blame.
        """
        plain = finding.statement.hypothesis
        facts = self._language.facts.split(plain, [each[:2] for each in self._language.quantities.find(plain)])
        blames = [finding.blame_on(fact) for fact in facts]
        for fact, blame in zip(facts, blames, strict=True):
            part = blame / max(blames) if blame < max(blames) else 1
            doubt = finding.doubt * math.sqrt(part)
            # Found passages are often beside the point, so the corpus disagrees only if that is likelier than all else.
            disagrees = evidence and finding.doubt * part * finding.conflict >= 0.5
            fault: Label = "contradicted" if disagrees else "unsupported"
            label = fault if doubt >= self._verifier.threshold else "supported"
            yield fact, FactVerdict(label, rounded(1 - doubt), evidence)
