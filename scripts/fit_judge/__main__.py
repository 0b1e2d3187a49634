"""Fit the judge's head for one encoder, and print figures cross-validated by question.

Encoding takes about 25 minutes of one core for the large encoder. It resumes from the cache, and is not repeated.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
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


def main() -> None:
    base = load_language("en").nli_checkpoint
    checkpoints = {"large": larger(base), "base": base, "multilingual": MULTILINGUAL_NLI}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder", choices=checkpoints)
    parser.add_argument("data", type=Path, help="the folder with answers/fit/ and refusals/")
    parser.add_argument("--cache", type=Path, required=True)
    arguments = parser.parse_args()

    model = load_nli(checkpoints[arguments.encoder])
    examples = choose(arguments.data, is_multilingual=arguments.encoder == "multilingual")
    windows = [Window(laid_out(example), model.tokenizer) for example in examples]
    with ThreadPoolExecutor(thread_count()) as workers:
        encodings = list(workers.map(lambda window: cached(window, model, arguments.cache), windows))

    standards = standards_of(encodings[::8])
    rows = [prepare(*parts, standards) for parts in zip(examples, windows, encodings, strict=True)]
    folds = [[row for row in rows if fold_of(row.example) == fold] for fold in range(FOLDS)]
    settings = Settings(handicap=0) if arguments.encoder == "multilingual" else Settings()
    networks = [fit([row for row in rows if fold_of(row.example) != fold], settings, fold) for fold in range(FOLDS)]
    odds = [each for network, fold in zip(networks, folds, strict=True) for each in predict(network, fold)]
    report([row.example for fold in folds for row in fold], odds)
    save(FOLDER / f"{model.checkpoint.fingerprint}.npz", networks, standards, len(rows))


if __name__ == "__main__":
    main()
