"""Fit the weights by which `judging/verifier/calculations.py` ranks calculations.

Nobody has marked which calculation gave a figure. So the weights make the sound results of the examples likely, by
whichever calculations give them. Each round searches with the last round's weights.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from data import Example
from scipy import sparse
from scipy.optimize import minimize

from unfounded.judging.verifier import arithmetic, calculations
from unfounded.judging.verifier.calculations import STEPS, WEIGHTS_FILE, Kind
from unfounded.judging.verifier.features import mark_sentences
from unfounded.judging.verifier.figures import Terms
from unfounded.judging.verifier.windows import Layout

COMPUTING_KINDS = ("numbers", "times", "tables", "records", "reasoning", "conditions")
_SHAPES = {
    "steps": (len(STEPS), len(Kind), len(Kind)),
    "places": (len(STEPS), 8),
    "sizes": (len(STEPS), 10),
    "digits": (len(STEPS), 4),
    "endings": (len(Kind),) * 2,
    "lengths": (5,),
}
_STARTS = dict(zip(_SHAPES, np.cumsum([0, *map(np.prod, _SHAPES.values())]).tolist(), strict=False))
_FIRST_TRAIT = sum(int(np.prod(shape)) for shape in _SHAPES.values())
_MOST_TRAITS = 600
_MOST_CUES, _LEAST_SOURCES = 200, 6
_FIRST_CUE = _FIRST_TRAIT + _MOST_TRAITS
_WEIGHTS = _FIRST_CUE + _MOST_CUES * (len(STEPS) + 1)
_FIRST_GUESS = {"near row": 1, "whole row": 1, "asked": 2, "said here": 2, "said elsewhere": 1, "constant": -2}
_KEPT, _KEPT_MATCHES = 400, 40
_PENALTY = 1.5


class Choice(NamedTuple):
    """Some of the calculations for one figure: how often each uses each weight, and how many others it stands for."""

    uses: sparse.csr_array
    offsets: np.ndarray
    gives: np.ndarray
    last_steps: np.ndarray
    terms: np.ndarray
    operands: sparse.csr_array


def fit_calculations(rows: Sequence[tuple[Example, Layout]], rounds: int = 2) -> None:
    names = {name: number for number, name in enumerate(_FIRST_GUESS)}
    guess = np.zeros(_WEIGHTS)
    guess[_FIRST_TRAIT : _FIRST_TRAIT + len(names)] = list(_FIRST_GUESS.values())
    guess[: _STARTS["places"]] = -1
    _store(flat := guess, names, [])
    for _ in range(rounds):
        results = [(example.passages, *each) for example, layout in rows for each in _results(example, layout, names)]
        sources = Counter(word for word, _ in {(word, own) for own, _, words in results for word in words})
        common = sorted(sources, key=lambda word: (-sources[word], str(word)))
        cues = [word for word in common if isinstance(word, str) and word.isalpha() and sources[word] >= _LEAST_SOURCES]
        cues, flat = cues[:_MOST_CUES], np.where(np.arange(_WEIGHTS) < _FIRST_CUE, flat, 0)
        flat = _likeliest([_with_cues(choice, words, cues) for _, choice, words in results], flat, guess)
        _store(flat, names, cues)


def _store(flat: np.ndarray, names: dict[str, int], cues: list[str]) -> None:
    flat = flat.round(2)
    arrays = {name: flat[_STARTS[name] :][: np.prod(shape)].reshape(shape).tolist() for name, shape in _SHAPES.items()}
    traits = {name: flat[_FIRST_TRAIT + number] for name, number in sorted(names.items())}
    by_word = dict(zip(cues, flat[_FIRST_CUE:].reshape(_MOST_CUES, -1).tolist(), strict=False))
    WEIGHTS_FILE.write_text(json.dumps({"traits": traits, "cues": by_word, **arrays}) + "\n", encoding="utf-8")
    calculations.load_weights.cache_clear()


def _results(example: Example, layout: Layout, names: dict[str, int]) -> Iterator[tuple[Choice, Terms]]:
    """Each result of a faithful answer, with the words around it."""
    workings: dict[int, tuple[arithmetic.Working | None, Terms]] = {}
    work_out = arithmetic.work_out

    def noted(stated, candidates, words, *, is_deep):
        working = work_out(stated, candidates, words, is_deep=is_deep)
        if is_deep:
            workings.setdefault(id(stated), (working, words))
        return working

    if not example.hallucinated:
        with patch.object(arithmetic, "work_out", noted):
            mark_sentences(layout)
    return ((_choice(own, names), words) for own, words in workings.values() if own and own.odds[own.gives].any())


def _with_cues(choice: Choice, words: Terms, cues: list[str]) -> Choice:
    weights = np.array([[words.get(cue, 0) for cue in cues] + [0] * (_MOST_CUES - len(cues))], np.float32)
    steps = sparse.csr_array(np.eye(len(STEPS) + 1, dtype=np.float32)[choice.last_steps])
    return choice._replace(uses=sparse.hstack([choice.uses, sparse.kron(sparse.csr_array(weights), steps)]).tocsr())


def _choice(working: arithmetic.Working, names: dict[str, int]) -> Choice:
    found, odds, gives = working.found, working.odds, working.gives
    chance = np.random.default_rng(0)
    # The unlikely ones are sampled, and count for those that are left out.
    shares = np.where(gives, _KEPT_MATCHES * odds / odds[gives].sum(), _KEPT * odds)
    shares = np.minimum(np.maximum(shares, 100 / len(odds)), 1) * (odds > 0)
    kept = np.flatnonzero(chance.random(len(odds)) < shares)
    uses = np.zeros((len(kept), _FIRST_CUE), np.float32)
    operands = np.zeros((len(working.operands), uses.shape[1]), np.float32)
    for number, operand in enumerate(working.operands):
        for name, value in operand.traits.items():
            operands[number, _FIRST_TRAIT + names.setdefault(name, len(names))] = value

    def count(name: str, rows: np.ndarray, *places: np.ndarray | int) -> None:
        np.add.at(uses, (rows, _STARTS[name] + np.ravel_multi_index(np.broadcast_arrays(*places), _SHAPES[name])), 1)

    rows, parts = np.arange(len(kept)), kept
    leaves = np.zeros((len(kept), len(operands)), np.float32)
    count("endings", rows, int(working.target.kind), found.kind[kept])
    count("lengths", rows, found.terms[kept] - 1)
    while len(rows):
        is_bare = found.step[parts] < 0
        np.add.at(leaves, (rows[is_bare], parts[is_bare]), 1)
        rows, parts = rows[~is_bare], parts[~is_bare]
        step, left, right = found.step[parts], found.left[parts], found.right[parts]
        count("steps", rows, step, found.kind[left], found.kind[right])
        count("places", rows, step, calculations.shared_places(found, left, right))
        count("sizes", rows, step, calculations.disparity(found.value[left], found.value[right]))
        count("digits", rows, step, calculations.digits(np.maximum(found.value[parts], 1e-9)))
        rows, parts = np.concatenate([rows, rows]), np.concatenate([left, right])
    return Choice(
        sparse.csr_array(uses + leaves @ operands),
        -np.log(shares[kept]),
        gives[kept],
        found.step[kept] % (len(STEPS) + 1),
        found.terms[kept],
        sparse.csr_array(operands),
    )


def _likeliest(choices: Sequence[Choice], start: np.ndarray, guess: np.ndarray) -> np.ndarray:
    uses = sparse.vstack([each.uses for each in choices]).tocsr()
    offsets, gives, terms = (
        np.concatenate([getattr(each, name) for each in choices]) for name in ("offsets", "gives", "terms")
    )
    operands = sparse.vstack([each.operands for each in choices]).tocsr()
    counts = [each.operands.shape[0] for each in choices]
    firsts = np.cumsum([0, *counts])[:-1]
    sizes = [len(each.gives) for each in choices]
    starts = np.cumsum([0, *sizes])[:-1]

    def surprise(flat: np.ndarray) -> tuple[float, np.ndarray]:
        own = np.exp(operands @ flat[:_FIRST_CUE])
        wholes = np.add.reduceat(own, firsts)
        scores = uses @ flat.astype(np.float32) + offsets - terms * np.log(wholes).repeat(sizes)
        odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes))
        odds /= np.add.reduceat(odds, starts).repeat(sizes)
        right = np.add.reduceat(odds * gives, starts)
        # Some results are no calculation at all, and are matched by chance.
        slopes = odds * (right.repeat(sizes) - gives) / (right + 3e-4).repeat(sizes)
        loss = -np.log(right + 3e-4).sum() + _PENALTY * ((flat - guess) ** 2).sum() / 2
        gradient = uses.T @ slopes.astype(np.float32) + _PENALTY * (flat - guess)
        gradient[:_FIRST_CUE] -= operands.T @ (own * (np.add.reduceat(slopes * terms, starts) / wholes).repeat(counts))
        return loss, gradient

    result = minimize(surprise, start, jac=True, method="L-BFGS-B", options={"maxiter": 40})
    print(f"{len(choices)} results, each with a probability of {np.exp(-result.fun / len(choices)):.3f}")
    return result.x
