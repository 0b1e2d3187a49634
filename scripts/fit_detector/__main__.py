"""Rebuild the default detector's fitted weights, and print how they do on rows that they were not fitted on.

    python scripts/fit_detector DATA/grounding/fit --cache FOLDER

Needs the torch extra. The first run reads every claim with the encoder; later ones take that from the cache.
"""

import argparse
import hashlib
import json
import random
from pathlib import Path

import numpy as np
from data import Example, read_labelled, read_written
from edits import make_edits
from fitting import INDEPENDENCE, LONG_ANSWERS, Probes, fit_claims, fit_conflicts, fit_words
from readings import Readings
from scoring import cross_validated, figures, left_out, risks, span_f1
from table import Array, make_table

from unfounded.encoders.nli import DebertaNli, load_nli
from unfounded.judging.verifier import heads
from unfounded.languages import Language, load_language

# How much each collection weighs in the fit.
LABELLED = {
    "ragtruth_qa": 1.0,
    "ragtruth_summary": 1.0,
    "ragtruth_data2text": 1.0,
    "summedits": 1.0,
    "summeval": 1.0,
    "wice": 1.0,
    "begin": 1.0,
    "factcheck_gpt": 0.5,
}
SHARES = LABELLED | {"written": 0.7, "edits": 0.8}
EDITED, SOURCES_EDITED = ("ragtruth_summary", "ragtruth_qa", "wice"), 150


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the labelled sets to fit on")
    parser.add_argument("--cache", type=Path, required=True, help="where to keep the encoder's readings")
    parser.add_argument("--leave-out", action="store_true", help="also score each set with heads that never saw it")
    arguments = parser.parse_args()

    language = load_language("en")
    model = load_nli(language.nli_checkpoint)
    assert isinstance(model, DebertaNli)
    table = make_table(gather(arguments.folder, language), SHARES, Readings(arguments.cache, model), language)
    collections, everything = set(SHARES), table.rows_of(*SHARES)
    probes = Probes(table)
    inputs = probes.held_out(collections)

    doubts, word_doubts = cross_validated(table, inputs, everything)
    for collection in SHARES:
        print(collection, "cross-validated:", figures(table, risks(table, doubts), collection))
        if arguments.leave_out:
            unseen = left_out(table, probes, collections, collection)
            print(collection, "left out:", figures(table, risks(table, unseen), collection))
    print("span F1:", span_f1(table, doubts, word_doubts))

    arrays = probes.fit(collections)
    for fit in (fit_claims, fit_conflicts, fit_words):
        arrays |= fit(table, inputs, everything)
    save(arrays, model, rows=len(table.examples))


def gather(folder: Path, language: Language) -> list[Example]:
    chance = random.Random(0)
    labelled = {name: read_labelled(folder / f"{name}.jsonl", language) for name in LABELLED}
    distinct = [list(dict.fromkeys(example.source for example in labelled[name])) for name in EDITED]
    copies = [(source, source) for found in distinct for source in found[:SOURCES_EDITED]]
    answers = [(row.source, row.response) for name in LONG_ANSWERS for row in labelled[name] if not row.hallucinated]
    made = read_written(chance) + make_edits(copies, language, chance) + make_edits(answers, language, chance)
    return [example for examples in labelled.values() for example in examples] + made


def save(arrays: dict[str, Array], model: DebertaNli, rows: int) -> None:
    arrays = {name: np.asarray(array, np.float32) for name, array in sorted(arrays.items())}
    about = {
        "checkpoint": model.checkpoint.name,
        "hash": hashlib.sha256(b"".join(array.tobytes() for array in arrays.values())).hexdigest()[:12],
        "independence": INDEPENDENCE,
        "fitted_on": list(SHARES),
        "rows": rows,
    }
    heads.FOLDER.mkdir(exist_ok=True)
    path = heads.FOLDER / f"{model.checkpoint.fingerprint}.npz"
    np.savez_compressed(path, **arrays)
    path.with_suffix(".json").write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")
    print("Wrote", path)


if __name__ == "__main__":
    main()
