"""Keep the encoder's passes on disk, so that measuring again, or with a new tagger, costs none."""

import sys
import threading
from collections import defaultdict
from pathlib import Path

import numpy as np

from unfounded.judging.verifier import verify
from unfounded.judging.verifier.encoding import Encoding


def keep_passes(folder: Path) -> None:
    """In the layout of scripts/fit_verifier, so the two can share a folder."""
    sys.path.append(str(Path(__file__).with_name("fit_verifier")))
    from cache import StateCache

    locks = defaultdict(threading.Lock)

    def encode(window, model) -> Encoding:
        states = StateCache(folder, model, is_multilingual=False)
        with locks[tuple(window.premise + window.hypothesis)]:
            if not states.has(window):
                states.add(window)
        return Encoding(*(array.astype(np.float32) for array in states.encoding(window)))

    verify.encode = encode
