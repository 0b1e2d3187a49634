"""Measure Korean search and grading on KorQuAD, and `check` on rule-made cases.

python scripts/korean/measure.py search DATA/corpora/korquad1-dev.jsonl.gz
python scripts/korean/measure.py grade DATA/corpora/korquad1-dev.jsonl.gz
python scripts/korean/measure.py edits DATA/corpora/wiki-ko.jsonl.gz
"""

import argparse
import json
import random
import re
import tempfile
from collections import defaultdict
from pathlib import Path

from edits import Row, make_cases, read_rows

import unfounded
from unfounded.corpus import open_corpus
from unfounded.judging.judge import load_judge
from unfounded.languages import load_language
from unfounded.languages.korean.particles import attach
from unfounded.loop import gather, run
from unfounded.stats.rates import rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=MEASURES)
    parser.add_argument("file", type=Path)
    parser.add_argument("-n", type=int, default=600, help="how many questions or cases to draw")
    arguments = parser.parse_args()
    MEASURES[arguments.what](read_rows(arguments.file), arguments.n)


def search(rows: list[Row], n: int) -> None:
    """Every paragraph is a document, titled by a number so that only its text can be found."""
    titles = {context: f"#{number}" for number, context in enumerate(dict.fromkeys(row["context"] for row in rows))}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "paragraphs.jsonl"
        path.write_text("".join(json.dumps({"title": t, "text": c}) + "\n" for c, t in titles.items()), "utf-8")
        corpus = open_corpus(path, load_language("ko"))
    asked = random.Random(0).sample(rows, n)
    found = [(titles[row["context"]], [hit.title for hit in corpus.search(row["question"], 5)]) for row in asked]
    show(f"first of {len(titles)} paragraphs", [right in hits[:1] for right, hits in found])
    show("in the top five", [right in hits for right, hits in found])


def grade(rows: list[Row], n: int) -> None:
    chance, judge = random.Random(0), load_judge("local", load_language("ko"))
    by_passage = defaultdict(list)
    for row in rows:
        by_passage[row["context"]].append(row["answers"][0])
    right, wrong = [], []
    for row in chance.sample(rows, n):
        gold = row["answers"][0]
        right.append((row["question"], row["answers"], politely(gold, row["question"], chance)))
        if others := [other for other in by_passage[row["context"]] if not overlap(gold, other)]:
            wrong.append((row["question"], row["answers"], politely(chance.choice(others), row["question"], chance)))
    for name, cases, expected in (("gold answers", right, True), ("other questions' answers", wrong, False)):
        grades = run(gather(judge.grade(*case) for case in cases))
        for case, given in zip(cases, grades, strict=True):
            if (given.verdict == "correct") != expected:
                print("  ", *case, given.reason)
        show(
            f"{name} accepted ({sum(g.verdict is None for g in grades)} unjudged)",
            [g.verdict == "correct" for g in grades],
        )


def edits(articles: list[Row], n: int) -> None:
    cases = make_cases(articles[1::2], n)
    with unfounded.Checker(lang="ko") as checker:
        results = checker.check_many([{"source": case["source"], "response": case["response"]} for case in cases])
    print(sum(result.status != "ok" for result in results), "rows were not judged")
    pairs = list(zip(cases, results, strict=True))
    for kind in dict.fromkeys(case["kind"] for case in cases):
        show(f"{kind}: flagged", [bool(result.hallucinated) for case, result in pairs if case["kind"] == kind])
    show("right verdicts, of equal classes", [case["hallucinated"] == result.hallucinated for case, result in pairs])
    caught = [(case, result) for case, result in pairs if case["hallucinated"] and result.hallucinated]
    marked = [{place for span in result.spans for place in range(span.start, span.end)} for _, result in caught]
    hits = [not places.isdisjoint(range(*case["spans"][0])) for (case, _), places in zip(caught, marked, strict=True)]
    show("caught, with the changed words marked", hits)
    print(f"marked: {sum(map(len, marked)) / sum(len(case['response']) for case, _ in caught):.1%} of their characters")


def politely(answer: str, question: str, chance: random.Random) -> str:
    """In one of five sentences. The last repeats the question."""
    forms = [f"정답은 {answer}입니다.", f"{attach(answer, '예요')}.", f"그것은 {attach(answer, '이라고')} 합니다."]
    return chance.choice([*forms, f"제가 알기로는 {answer}인 것 같습니다.", f"{question} {answer}입니다."])


def overlap(one: str, other: str) -> bool:
    one, other = (re.sub(r"\W", "", text) for text in (one, other))
    return one in other or other in one


def show(name: str, outcomes: list[bool]) -> None:
    share = rate(sum(outcomes), len(outcomes))
    print(f"{name}: {share.value:.1%} ({share.low:.1%} to {share.high:.1%}), n={share.n}")


MEASURES = {"search": search, "grade": grade, "edits": edits}

if __name__ == "__main__":
    main()
