"""Dependency arcs, after DAE (Goyal and Durrett, 2020), but with this package's verifier and not DAE's weights."""

import asyncio
from typing import Any

from unfounded.encoders.parser import load_parser
from unfounded.encoders.runtime import in_worker, thread_count
from unfounded.errors import InputError
from unfounded.judging.arcs.parse import Arc, arcs_of
from unfounded.judging.detector import Detector, DetectorOptions, refuse_judge
from unfounded.judging.steps import results, subchecks
from unfounded.judging.steps.cases import Case
from unfounded.judging.steps.scores import shifted
from unfounded.judging.steps.subchecks import Subcheck
from unfounded.judging.verifier.verify import Finding, LocalVerifier
from unfounded.languages.rules.text import Piece
from unfounded.loop import gather
from unfounded.records import CheckResult, Row

# The share of a statement's arcs that its evidence lacks moves the verifier's log-odds. A low share earns little,
# since one wrong word in a copied sentence leaves most arcs in place.
_WEIGHT_OF_NEW_ARCS, _USUAL_SHARE, _LEAST_SHARE = 6.0, 0.75, 0.5
_BLAME_IF_ATTESTED = 0.3
_FULL_BLAME = 0.5  # beside the worst arc's
_WORD_BLAME = 0.6  # beside that of the arc's other word


class ArcsDetector(Detector):
    """An arc is tested twice: by the verifier's doubt about its two words, and by a search of the parsed evidence."""

    def __init__(self, options: DetectorOptions) -> None:
        language = self._language = options.language
        refuse_judge(options, "arcs")
        if language.parser_checkpoint is None:
            raise InputError(
                f"The arcs method has no parser for {language.name}. Use --method nli, which marks wrong words too."
            )
        self._parser = load_parser(language.parser_checkpoint)
        self._verifier = LocalVerifier(options)
        self.threshold = self._verifier.threshold
        self.concurrency = 2 * thread_count()

    @property
    def signature(self) -> dict[str, Any]:
        ours = {"method": "arcs", "language": self._language.code, "parser": self._parser.name}
        return ours | self._verifier.signature

    async def check(self, row: Row) -> CheckResult:
        if empty := results.empty(row):
            return empty
        cases = await asyncio.to_thread(subchecks.prepare, row, self._language)
        findings = await self._verifier.examine(cases)
        tested = await gather(in_worker(self._test_arcs, *pair) for pair in zip(cases, findings, strict=True))
        return await asyncio.to_thread(
            subchecks.conclude,
            row,
            list(zip(cases, tested, strict=True)),
            declines=any(finding.declines for finding in findings),
            risk=self._verifier.risk(subchecks.worst_doubts(tested)),
            threshold=self.threshold,
            listed_as="arcs",
            describe_passed=False,
        )

    def _test_arcs(self, case: Case, finding: Finding) -> list[Subcheck]:
        if not self._verifier.asserts(finding):
            return []
        claim = case.statement.hypothesis
        whole = Piece(claim, 0, len(claim))
        arcs = self._arcs(claim) or [Arc(whole, "ROOT", whole, frozenset())]
        known = {arc.terms for arc in self._arcs(case.selection.premise)}
        new_share = max(sum(arc.terms not in known for arc in arcs) / len(arcs), _LEAST_SHARE)
        doubt = shifted(finding.doubt, _WEIGHT_OF_NEW_ARCS * (new_share - _USUAL_SHARE))
        blames = [
            max(_blames(arc, finding).values()) * (_BLAME_IF_ATTESTED if arc.terms in known else 1) for arc in arcs
        ]
        full = _FULL_BLAME * max(blames)
        return [
            _subcheck(arc, finding, doubt * blame / full if blame < full else doubt, arc.terms in known)
            for arc, blame in zip(arcs, blames, strict=True)
        ]

    def _arcs(self, text: str) -> list[Arc]:
        return arcs_of(self._parser.parse(text), self._language)


def _blames(arc: Arc, finding: Finding) -> dict[Piece, float]:
    return {word: finding.blame_on(word) for word in (arc.head, arc.dependent)}


def _subcheck(arc: Arc, finding: Finding, doubt: float, is_attested: bool) -> Subcheck:
    blames = _blames(arc, finding)
    fields = {"head": arc.head.text, "relation": arc.relation, "dependent": arc.dependent.text}
    return Subcheck(
        blamed=[word for word, blame in blames.items() if blame >= _WORD_BLAME * max(blames.values())],
        doubt=doubt,
        fault=finding.fault,
        description="{head} -{relation}-> {dependent}".format_map(fields),
        fields={**fields, "in_evidence": is_attested},
    )
