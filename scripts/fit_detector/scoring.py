"""Figures on rows that a fit did not see, for choosing between fits."""

import numpy as np
from fitting import INDEPENDENCE, LONG_ANSWERS, Inputs, Probes, fit_claims, fit_words
from table import FOLDS, Array, Table

from unfounded.judging.steps.scores import DEFAULT_THRESHOLD, least_flagged
from unfounded.judging.steps.spans import narrow
from unfounded.judging.verifier import heads
from unfounded.stats import agreement


def cross_validated(table: Table, inputs: Inputs, rows: Array) -> tuple[Array, list[Array]]:
    """Each claim's doubt, and its words' doubts, from the networks of the other folds of `rows`."""
    doubts, word_doubts = np.zeros(len(table.claims)), [np.zeros(0)] * len(table.claims)
    for fold in range(FOLDS):
        others = rows & (table.row_folds != fold)
        fitted = heads.Heads(fit_claims(table, inputs, others) | fit_words(table, inputs, others), {})
        for number in np.flatnonzero(table.row_folds[table.claim_rows] == fold):
            claim = inputs.claims[number]
            doubts[number] = fitted.network("claim", claim)
            words = heads.word_inputs(table.claims[number].marks, inputs.word_probes[number], claim)
            word_doubts[number] = fitted.network("word", words)
    return doubts, word_doubts


def left_out(table: Table, probes: Probes, collections: set[str], collection: str) -> Array:
    """Each claim's doubt from heads that never saw `collection`."""
    others = collections - {collection}
    inputs = probes.held_out(others)
    return heads.Heads(fit_claims(table, inputs, table.rows_of(*others)), {}).network("claim", inputs.claims)


def risks(table: Table, doubts: Array) -> Array:
    combined = heads.Heads({}, {"independence": INDEPENDENCE})
    return np.array([combined.risk(row.tolist()) if len(row) else 0.0 for row in _by_row(table, doubts)])


def figures(table: Table, risk: Array, collection: str) -> dict[str, float]:
    rows = table.rows_of(collection)
    truth = np.array([example.hallucinated for example in table.examples])[rows]
    statistics = {
        "auc": agreement.auc(truth, risk[rows]),
        "balanced_accuracy": agreement.balanced_accuracy(truth, risk[rows] >= DEFAULT_THRESHOLD),
    }
    return {name: round(100 * statistic(np.ones(len(truth))), 1) for name, statistic in statistics.items()}


def span_f1(table: Table, doubts: Array, word_doubts: list[Array]) -> float:
    """Over characters, pooled over the sets in which people marked spans."""
    said: list[list[tuple[int, int]]] = [[] for _ in table.examples]
    pairs = zip(_by_row(table, doubts), risks(table, doubts), strict=True)
    least = [least_flagged(row.tolist(), risk, DEFAULT_THRESHOLD) for row, risk in pairs]
    for claim, doubt, words in zip(table.claims, doubts, word_doubts, strict=True):
        if doubt >= least[claim.row]:
            said[claim.row] += [(span.start, span.end) for span in narrow(claim.statement, claim.words, words.tolist())]
    overlaps = [
        agreement.span_overlap([(fault.start, fault.end) for fault in example.faults or ()], spans)
        for example, spans in zip(table.examples, said, strict=True)
        if example.collection in LONG_ANSWERS
    ]
    shared, total = np.sum(overlaps, axis=0)
    return round(float(100 * shared / total), 1)


def _by_row(table: Table, values: Array) -> list[Array]:
    return np.split(values, np.searchsorted(table.claim_rows, np.arange(1, len(table.examples))))
