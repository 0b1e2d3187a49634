"""Fit the tagger of one encoder, and print figures cross-validated by source.

Encoding takes over an hour on two cores for the large encoder. It resumes from the cache, and is not repeated.
The encoder stays frozen: a low-rank adapter, on mDeBERTa's top four layers or on two of the large one's, is no more
accurate, and would need a second copy of the encoder beside the judge's. Nor does the large tagger gain from more
layers, a longer fit, or the state of the nearest token of the evidence.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cache import StateCache
from choice import choose, fold_of
from fitting import FOLDS, Settings, calibrate, fit, predict, prepare, save
from scoring import outcome, report
from working import COMPUTING_KINDS, fit_calculations

from unfounded.encoders.nli import larger, load_nli
from unfounded.encoders.runtime import thread_count
from unfounded.judging.verifier.tagger import FOLDER
from unfounded.languages import load_language
from unfounded.languages.base import MULTILINGUAL_NLI

# Chosen on Korean answers whose writers were left out of the fit.
_MULTILINGUAL = Settings(dropout=0.3, epochs=6, rate_for_states=8e-4)


def main() -> None:
    base = load_language("en").nli_checkpoint
    checkpoints = {"large": larger(base), "base": base, "multilingual": MULTILINGUAL_NLI}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder", choices=[*checkpoints, "calculations"])
    parser.add_argument("data", type=Path, help="the folder with the fitting halves of the labelled sets")
    parser.add_argument("--cache", type=Path, required=True)
    arguments = parser.parse_args()

    model, is_multilingual = load_nli(checkpoints.get(arguments.encoder, base)), arguments.encoder == "multilingual"
    cache = StateCache(arguments.cache, model, is_multilingual=is_multilingual)
    examples = choose(arguments.data, is_multilingual=is_multilingual)
    if arguments.encoder == "calculations":
        # One fold is left out, so that its figures show whether these weights carry over.
        computing = [each for each in examples if each.kind in COMPUTING_KINDS and fold_of(each, FOLDS) < FOLDS - 1]
        fit_calculations([(example, cache.layout(example)) for example in computing])
        return
    with ThreadPoolExecutor(thread_count()) as workers:
        list(workers.map(cache.add, cache.missing(examples)))

    inputs = prepare(examples, cache)
    folds = [fold_of(row.example, FOLDS) for row in inputs.rows]
    settings = _MULTILINGUAL if is_multilingual else Settings()
    networks = [
        fit([row for row, own in zip(inputs.rows, folds, strict=True) if own != fold], settings, fold)
        for fold in range(FOLDS)
    ]
    tags = [predict(networks[fold], row) for row, fold in zip(inputs.rows, folds, strict=True)]
    calibration = calibrate(inputs.rows, tags)
    report([outcome(row, own, calibration) for row, own in zip(inputs.rows, tags, strict=True)])
    about = {"calibration": calibration, "languages": ["ko" if is_multilingual else "en"], "rows": len(inputs.rows)}
    save(FOLDER / f"{model.checkpoint.fingerprint}.npz", networks, inputs, about)


if __name__ == "__main__":
    main()
