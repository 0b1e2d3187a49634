"""Fit the judge's head for one encoder, and print figures cross-validated by question.

Encoding takes about 25 minutes of one core for the large encoder. It resumes from the cache, and is not repeated.
"""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from cache import cached, laid_out
from choice import choose
from fitting import FOLDS, Settings, fit, fold_of, predict, prepare, save, standards_of
from scoring import report

from unfounded.encoders.nli import larger, load_nli
from unfounded.encoders.runtime import thread_count
from unfounded.judging.judge.head import FOLDER
from unfounded.judging.judge.window import Window
from unfounded.languages import load_language
from unfounded.languages.base import MULTILINGUAL_NLI

# Its encoder tells less, and its examples are fewer: at the English settings it stops short of what it can learn.
_MULTILINGUAL = Settings(dropout=0.25, epochs=7, rate_for_states=1.5e-3, handicap=0)


def main() -> None:
    base = load_language("en").nli_checkpoint
    checkpoints = {"large": larger(base), "base": base, "multilingual": MULTILINGUAL_NLI}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder", choices=checkpoints)
    parser.add_argument("data", type=Path, help="the folder with answers/fit/ and refusals/")
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--odds", type=Path, help="write each example here, with its cross-validated log-odds")
    arguments = parser.parse_args()

    model = load_nli(checkpoints[arguments.encoder])
    examples = choose(arguments.data, is_multilingual=arguments.encoder == "multilingual")
    windows = [Window(laid_out(example), model.tokenizer) for example in examples]
    encoded = partial(cached, model=model, folder=arguments.cache)
    with ThreadPoolExecutor(thread_count()) as workers:  # all the encodings at once would take 5 GB
        standards = standards_of(list(workers.map(encoded, windows[::16])))
        rows = list(workers.map(lambda e, window: prepare(e, window, encoded(window), standards), examples, windows))

    rows.sort(key=lambda row: len(row.plain))  # for less padding
    folds = [[row for row in rows if fold_of(row.example) == fold] for fold in range(FOLDS)]
    settings = _MULTILINGUAL if arguments.encoder == "multilingual" else Settings()
    networks = [fit([row for row in rows if fold_of(row.example) != fold], settings, fold) for fold in range(FOLDS)]
    odds = [each for network, fold in zip(networks, folds, strict=True) for each in predict(network, fold)]
    save(FOLDER / f"{model.checkpoint.fingerprint}.npz", networks, standards, len(rows))
    held_out = [row.example for fold in folds for row in fold]
    report(held_out, odds)
    if arguments.odds:
        lines = (json.dumps(vars(example) | {"odds": own}) + "\n" for example, own in zip(held_out, odds, strict=True))
        arguments.odds.write_text("".join(lines))


if __name__ == "__main__":
    main()
