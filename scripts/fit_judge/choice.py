"""The examples that a head is fitted on. Every set here has a licence that allows it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cache import laid_out
from data import WRITTEN, Example, read_graded, read_rows, read_written
from variants import framed, misplaced, with_other_golds, with_other_names

# The share kept of EVOUNA's commonest rows, which are right and name the gold answer. Their weight makes up for some.
_PLAIN_SHARE = 0.2
_LONGEST_CHAT = 400
_RARE = ("terse", "unknowable", "names", "vague", "settling")


def choose(data: Path, *, is_multilingual: bool) -> list[Example]:
    """`data` has answers/fit/ and refusals/."""
    examples = _written("en") + list(_evouna(data / "answers" / "fit")) + list(_chats(data / "refusals"))
    if is_multilingual:
        examples = _written("ko") + [each for each in examples if each.chance("multilingual") < 0.2]
    return [each for each in examples if not laid_out(each).is_only_gold]


def _written(language: str) -> list[Example]:
    examples = [each for path in sorted(WRITTEN.glob("*.txt")) for each in read_written(path)]
    examples = [each for each in examples if each.language == language]
    # The short cases of small sets would be outvoted.
    weighted = [replace(each, weight=2.0) if each.collection.endswith(_RARE) else each for each in examples]
    made = (*with_other_golds(examples), *with_other_names(examples), *misplaced(examples))
    return [*weighted, *made, *framed(examples, language)]


def _evouna(folder: Path) -> Iterator[Example]:
    for name in ("evouna_nq", "evouna_tq"):
        for example in read_graded(folder / f"{name}.jsonl"):
            if example.label == "wrong":
                yield example
            elif not laid_out(example).mentions:  # people passed many answers that the gold ones leave out
                yield replace(example, weight=0.5)
            elif example.chance("plain") < _PLAIN_SHARE:
                yield replace(example, weight=2.0)


def _chats(folder: Path) -> Iterator[Example]:
    for row in read_rows(folder / "mtrag_un.jsonl"):
        if row["label"] in ("ANSWERABLE", "UNANSWERABLE") and len(row["response"]) < _LONGEST_CHAT:
            label = "refused" if row["abstained"] else "answered"
            yield Example("mtrag", "en", "essay", row["prompt"], (), row["response"], label, row["prompt"], 0.5)
