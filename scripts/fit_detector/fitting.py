"""Fit the heads. The networks learn from probe outputs that were held out, as those on a user's rows will be."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from networks import fit_network, label_loss, row_loss
from probes import Sums
from table import FOLDS, Array, Claim, Table

from unfounded.judging.verifier import heads

# One probe for what long answers add, one for small changes to what the source says.
LONG_ANSWERS = ("ragtruth_qa", "ragtruth_summary", "ragtruth_data2text")
WORD_PENALTY, PAIR_PENALTY = 2.0, 3.0
INDEPENDENCE = 0.5
CLAIM_LABEL_SHARE = 0.5
DECAY, HIDDEN_DECAY = 3e-3, 1e-3
_SOUND_WORDS_KEPT = 0.3


@dataclass(frozen=True)
class Inputs:
    """For every claim of a table, from probes that never saw its fold."""

    claims: Array
    word_probes: list[Array]


class Probes:
    """The sums of each collection and fold, from which a probe on any choice of them follows at once."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._sums: dict[str, dict[tuple[str, int], Sums]] = {"word_probe": {}, "pair_probe": {}}
        chance = np.random.default_rng(0)

        def cell(claim: Claim) -> tuple[str, int]:
            return table.examples[claim.row].collection, int(table.row_folds[claim.row])

        for key, found in groupby(sorted(table.claims, key=cell), cell):
            claims = list(found)
            self._sums["word_probe"][key] = self._word_sums(claims, chance)
            self._sums["pair_probe"][key] = self._pair_sums(claims)

    def fit(self, collections: set[str], without_fold: int | None = None) -> dict[str, Array]:
        arrays = {}
        for name, penalty in (("word_probe", WORD_PENALTY), ("pair_probe", PAIR_PENALTY)):
            cells = {
                key: sums for key, sums in self._sums[name].items() if key[0] in collections and key[1] != without_fold
            }
            long, short = (
                Sums.total(sums for key, sums in cells.items() if (key[0] in LONG_ANSWERS) == is_long)
                for is_long in (True, False)
            )
            weights, biases = zip(long.solve(penalty), short.solve(penalty), strict=True)
            arrays |= {f"{name}.weight": np.stack(weights, 1), f"{name}.bias": np.array(biases, np.float32)}
        return arrays

    def held_out(self, collections: set[str]) -> Inputs:
        by_fold = [self.fit(collections, fold) for fold in range(FOLDS)]
        inputs, word_probes = [], []
        for claim in self._table.claims:
            probes = by_fold[self._table.row_folds[claim.row]]
            words = claim.word_states.astype(np.float32) @ probes["word_probe.weight"] + probes["word_probe.bias"]
            pair = claim.pair_states @ probes["pair_probe.weight"] + probes["pair_probe.bias"]
            inputs.append(heads.claim_inputs(claim.marks, words, pair, claim.inference, claim.situation))
            word_probes.append(words)
        return Inputs(np.array(inputs), word_probes)

    def _word_sums(self, claims: list[Claim], chance: np.random.Generator) -> Sums:
        """A wrong claim weighs the same whether one word of it is wrong or thirty."""
        states, labels, weights = [], [], []
        for claim in claims:
            wrong, sound = claim.wrong_words == 1, claim.wrong_words == 0
            kept = wrong | (sound & (claim.is_wrong == 1 or chance.random(len(sound)) < _SOUND_WORDS_KEPT))
            weight = np.where(wrong, 8 / np.sqrt(max(wrong.sum(), 1)), 1.0) * self._table.row_weights[claim.row]
            states.append(claim.word_states[kept])
            labels.append(wrong[kept])
            weights.append(weight[kept])
        return Sums.of(np.concatenate(states), np.concatenate(labels), np.concatenate(weights))

    def _pair_sums(self, claims: list[Claim]) -> Sums:
        labelled = list(_with_guessed_labels(claims))
        weights = [
            self._table.row_weights[claim.row] * (claim.situation[2] ** 0.5 if not label else 1)
            for claim, label in labelled
        ]
        labels = [label for _, label in labelled]
        return Sums.of(np.array([claim.pair_states for claim, _ in labelled]), np.array(labels), np.array(weights))


def fit_claims(table: Table, inputs: Inputs, rows: Array) -> dict[str, Array]:
    """The network that gives each claim's doubt, fitted on the chosen rows."""
    chosen = rows[table.claim_rows]
    claim_rows = table.claim_rows[chosen]
    labels = np.array([claim.is_wrong for claim in table.claims])[chosen]
    # A set that labels only its sound rows' claims would teach that all claims are sound.
    has_gaps = {table.examples[row].collection for row in claim_rows[np.isnan(labels)]}
    labels[table.rows_of(*has_gaps)[claim_rows]] = np.nan
    by_claim = label_loss(labels, table.row_weights[claim_rows])
    row_labels = np.array([example.hallucinated for example in table.examples])
    by_row = row_loss(claim_rows, row_labels, table.row_weights, INDEPENDENCE)
    return fit_network(
        "claim",
        inputs.claims[chosen],
        lambda logits: by_row(logits) + CLAIM_LABEL_SHARE * by_claim(logits),
        decay=DECAY,
        hidden_decay=HIDDEN_DECAY,
    )


def fit_conflicts(table: Table, inputs: Inputs, rows: Array) -> dict[str, Array]:
    """Of a wrong claim: whether the source contradicts it. Either kind counts for half in each collection."""
    labels = np.array([claim.is_conflict for claim in table.claims])
    chosen = rows[table.claim_rows] & ~np.isnan(labels)
    kinds = [f"{table.examples[row].collection} {label}" for row, label in zip(table.claim_rows, labels, strict=True)]
    _, places, sizes = np.unique(np.array(kinds)[chosen], return_inverse=True, return_counts=True)
    weights = 1 / sizes[places]
    weights[labels[chosen] == 0] *= weights[labels[chosen] == 1].sum() / weights[labels[chosen] == 0].sum()
    return fit_network(
        "conflict", inputs.claims[chosen], label_loss(labels[chosen], weights), decay=0.01, hidden_decay=0.01
    )


def fit_words(table: Table, inputs: Inputs, rows: Array) -> dict[str, Array]:
    """Of a wrong claim: which words are wrong."""
    chosen = [n for n, claim in enumerate(table.claims) if rows[claim.row] and (claim.wrong_words == 1).any()]
    words = [heads.word_inputs(table.claims[n].marks, inputs.word_probes[n], inputs.claims[n]) for n in chosen]
    labels = np.concatenate([table.claims[n].wrong_words for n in chosen])
    loss = label_loss(labels, np.ones(len(labels)))
    return fit_network("word", np.concatenate(words), loss, decay=1e-3, hidden_decay=1e-3)


def _with_guessed_labels(claims: list[Claim]) -> Iterator[tuple[Claim, float]]:
    """Where only the row is labelled wrong, the claim that the encoder entails least is taken to be the wrong one."""
    for _, found in groupby(claims, lambda claim: claim.row):
        row = list(found)
        if np.isnan(row[0].is_wrong):
            yield min(row, key=lambda claim: claim.inference.entailment), 1.0
        else:
            yield from ((claim, claim.is_wrong) for claim in row)
