"""FActScore's local judging against people's, on the biographies that the paper's authors had labelled.

    python scripts/measure_factscore.py FILE --cache FOLDER

Rows have `id`, `model`, `response`, `human_score`, `claims` as [[fact, is supported]], and as `source` the Wikipedia
page, which opens with its title. The encoder's passes are kept in FOLDER, so a second run or a new tagger costs none.
"""

import argparse
import asyncio
import json
import random
import re
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from kept_passes import keep_passes
from measure_verifier import share, spelled

from unfounded.benchmarks.factscore import Factscore
from unfounded.benchmarks.shared.long_form import ClaimsJudgement
from unfounded.corpus import open_corpus
from unfounded.judging import DetectorOptions
from unfounded.judging.facts.local import LocalFactChecker
from unfounded.languages import load_language
from unfounded.languages.rules.text import Piece
from unfounded.records import Claim, Item

ENGLISH = load_language()
LONGEST_TITLE = 6  # words
RESAMPLES = 2000

Row = dict[str, Any]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--fast", action="store_true")
    parser.add_argument("-n", type=int, help="a seeded sample of so many rows")
    arguments = parser.parse_args()
    rows = with_titles([json.loads(line) for line in arguments.file.read_text(encoding="utf-8").split("\n") if line])
    rows = random.Random(0).sample(rows, len(rows))[: arguments.n]
    keep_passes(arguments.cache)
    report(rows, asyncio.run(judge(rows, fast=arguments.fast)))


def with_titles(rows: Sequence[Row]) -> list[Row]:
    """Nothing marks where a title ends. It is taken to be the page's first words that a response has too."""
    said = defaultdict(str)
    for row in rows:
        said[row["source"]] += row["response"]

    def title(page: str) -> str:
        words = page.split()[:LONGEST_TITLE]
        openings = (" ".join(words[:length]) for length in range(len(words), 0, -1))
        name = next((each for each in openings if each in said[page]), words[0])
        return re.match(rf"{re.escape(name)}(?: \([^()\d]+\))?", page)[0]

    return [row | {"title": title(row["source"])} for row in rows]


async def judge(rows: Sequence[Row], *, fast: bool) -> list[ClaimsJudgement]:
    checker = LocalFactChecker(DetectorOptions(ENGLISH, fast=fast))
    print(checker.signature)
    pages = {row["title"]: row["source"].replace("####SPECIAL####SEPARATOR####", "") for row in rows}
    judged = []
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "pages.jsonl"
        lines = [
            json.dumps({"title": title, "text": page.removeprefix(title)}) for title, page in sorted(pages.items())
        ]
        path.write_text("\n".join(lines), encoding="utf-8")
        corpus = open_corpus(path, ENGLISH)
        for row in rows:
            prompt = ENGLISH.prompt("factscore_request", title=row["title"], is_person=True)
            scope = Factscore().scope(Item(id=row["id"], benchmark="factscore", prompt=prompt, title=row["title"]))
            checked = await checker.check(row["response"], prompt, scope, corpus)
            judged.append(ClaimsJudgement(outcome="", claims=checked.claims))
    return judged


def report(rows: Sequence[Row], judged: Sequence[ClaimsJudgement]) -> None:
    """People gave no facts for some sentences, such as those about a namesake, and their score leaves these out."""
    print("Whole biographies")
    compare(rows, judged)
    print("Only the sentences that people gave facts for")
    pairs = list(zip(rows, judged, strict=True))
    compare(rows, [ClaimsJudgement(outcome="", claims=[c for c in j.claims if facts_beside(c, r)]) for r, j in pairs])
    for label in ("contradicted", "unsupported", "supported"):
        backed = [is_backed(claim, row) for row, each in pairs for claim in each.claims if claim.label == label]
        rejected = np.array([not each for each in backed if each is not None])
        print(
            f"{label}: people did not support {spelled(share(rejected))}%, "
            f"n={len(rejected)}, and {backed.count(None)} match no fact of theirs"
        )


def compare(rows: Sequence[Row], judged: Sequence[ClaimsJudgement]) -> None:
    """Intervals resample the people whom the biographies are about."""
    scored = [(row, each) for row, each in zip(rows, judged, strict=True) if each.total]
    ours = np.array([each.share("supported") for _, each in scored])
    theirs, models, titles = (np.array([row[key] for row, _ in scored]) for key in ("human_score", "model", "title"))
    topics = [np.flatnonzero(titles == title) for title in sorted(set(titles))]
    chance = random.Random(0)
    resamples = [np.concatenate(chance.choices(topics, k=len(topics))) for _ in range(RESAMPLES)]

    def interval(statistic, form: str) -> str:
        low, high = np.nanpercentile([statistic(each) for each in resamples], [2.5, 97.5])
        return f"{statistic(np.arange(len(scored))):{form}} ({low:{form}} to {high:{form}})"

    print(f"n={len(scored)} biographies of {len(topics)} people, {len(rows) - len(scored)} with no claim")
    for model in sorted(set(models)):
        own = models == model
        gap = interval(lambda at, own=own: 100 * (ours - theirs)[at][own[at]].mean(), "+.1f")
        print(f"{model}: n={own.sum()}, people {theirs[own].mean():.1%}, ours {ours[own].mean():.1%}, gap {gap}")
    print("Pearson", interval(lambda at: np.corrcoef(ours[at], theirs[at])[0, 1], ".3f"))
    counts = np.mean([(len(row["claims"]), each.total) for row, each in scored], axis=0)
    print("Claims in a biography: people {:.1f}, ours {:.1f}".format(*counts))


@cache
def terms(text: str) -> frozenset[str]:
    return frozenset(ENGLISH.text.terms(text))


def facts_beside(claim: Claim, row: Row) -> list[tuple[str, bool]]:
    """People's facts for the claim's sentence. A fact belongs to the first sentence that has most of its terms."""
    sentences = ENGLISH.text.sentences(row["response"])
    own = next(each for each in sentences if each.end > claim.start)

    def home(fact: str) -> Piece:
        return max(sentences, key=lambda each: len((terms(fact) & terms(each.text)) - terms(row["title"])))

    return [(fact, is_supported) for fact, is_supported in row["claims"] if home(fact) == own]


def is_backed(claim: Claim, row: Row) -> bool | None:
    """People's label on the fact of its sentence that is most like it."""
    own = terms(claim.text) - terms(row["title"])
    facts = [(fact, is_supported) for fact, is_supported in facts_beside(claim, row) if own & terms(fact)]
    return max(facts, key=lambda each: len(own & terms(each[0])) / len(own | terms(each[0])))[1] if facts else None


if __name__ == "__main__":
    main()
