"""Measure indexing, search and centrality, for docs/measurements.md.

python scripts/measure_corpus.py scale WIKI SQUAD [--copies 10]
python scripts/measure_corpus.py recall SQUAD [--rerank]
python scripts/measure_corpus.py centrality WIKI

WIKI has rows of `title`, `text` and `links`; SQUAD has rows of `title`, `context`, `question`, `answers`, `answerable`.
"""

import argparse
import gzip
import json
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from unfounded.corpus import Corpus, add_corpus
from unfounded.corpus.centrality import SAMPLED_SOURCES, LinkGraph
from unfounded.corpus.difficulty import deciles
from unfounded.languages import load_language
from unfounded.stats import rate
from unfounded.tables import TableRow, read_table

TIMED_QUERIES = 500
SEEDS = range(10)


def rows(path: Path) -> Iterator[dict[str, Any]]:
    return (row.values for row in read_table(path) if isinstance(row, TableRow))


def scale(wiki: Path, squad: Path, copies: int, scratch: Path) -> None:
    questions = random.Random(0).sample([row["question"] for row in rows(squad)], TIMED_QUERIES)
    corpus, seconds = index(wiki, "once", scratch)
    time_queries("search", lambda question: corpus.search(question, 5), questions)
    time_fts5(corpus, questions)
    if copies > 1:
        larger, larger_seconds = index(multiplied(wiki, copies, scratch), "multiplied", scratch)
        print(f"  {larger_seconds / seconds:.1f} times the CPU time, for {copies} times the text")
        time_queries("search", lambda question: larger.search(question, 5), questions)
        title = larger.document(0).title
        time_queries("search in one document", lambda question: larger.search(question, 5, titles=[title]), questions)


def multiplied(wiki: Path, copies: int, scratch: Path) -> Path:
    """Copies under new titles. Each link goes to a random copy of its target, so that the graph stays in one piece."""
    chance = random.Random(0)
    path = scratch / "multiplied.jsonl.gz"
    with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as file:
        for copy in range(copies):
            for row in rows(wiki):
                links = [f"{link} {chance.randrange(copies)}" for link in row["links"]]
                print(json.dumps(row | {"title": f"{row['title']} {copy}", "links": links}), file=file)
    return path


def index(path: Path, name: str, scratch: Path) -> tuple[Corpus, float]:
    started = time.perf_counter()
    command = [sys.executable, "-m", "unfounded", "corpus", "add", str(path), "--name", name]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Indexing {path} failed.")
    seconds = usage.ru_utime + usage.ru_stime
    corpus = Corpus(scratch / "corpora" / f"{name}.corpus", name)
    print(
        f"{len(corpus):,} documents, {corpus.about.passages:,} passages: {time.perf_counter() - started:.1f} s, "
        f"{seconds:.1f} s of CPU, {usage.ru_maxrss / (1e6 if sys.platform == 'darwin' else 1e6 / 1024):.0f} MB of "
        f"memory, {corpus.path.stat().st_size / 1e6:,.0f} MB on disk"
    )
    return corpus, seconds


def time_queries(name: str, search: Callable[[str], object], questions: list[str]) -> None:
    wall, cpu = [], []
    for question in questions:
        started, used = time.perf_counter(), time.thread_time()
        search(question)
        wall.append(1000 * (time.perf_counter() - started))
        cpu.append(1000 * (time.thread_time() - used))
    for clock, times in (("wall", wall), ("CPU", cpu)):
        median, high, worst = np.percentile(times, [50, 95, 100])
        print(f"  {name}, {clock}: median {median:.1f} ms, 95th percentile {high:.1f} ms, slowest {worst:.1f} ms")


def time_fts5(corpus: Corpus, questions: list[str]) -> None:
    """The baseline: SQLite's own BM25 over the same passages, in memory, asked for the same words."""
    rules = load_language().text
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("ATTACH ? AS corpus", (str(corpus.path),))
        database.execute("CREATE VIRTUAL TABLE baseline USING fts5(text, tokenize = porter, content = '')")
        database.execute("INSERT INTO baseline (rowid, text) SELECT id, text FROM corpus.passages")

        def search(question: str) -> object:
            words = [f'"{word.text}"' for word in rules.words(question) if not rules.is_function_word(word.text)]
            query = "SELECT rowid FROM baseline WHERE baseline MATCH ? ORDER BY rank LIMIT 5"
            return database.execute(query, (" OR ".join(words) or '""',)).fetchall()

        time_queries("FTS5", search, questions)


def recall(squad: Path, rerank: bool) -> None:
    corpus = add_corpus(squad, name="squad")
    questions = [row for row in rows(squad) if row["answerable"]]
    print(f"{len(corpus):,} paragraphs in {corpus.about.passages:,} passages")
    report_recall("BM25", corpus, questions, rerank=False)
    if rerank:
        report_recall("Reranked", corpus, questions, rerank=True)


def report_recall(name: str, corpus: Corpus, questions: list[dict[str, Any]], *, rerank: bool) -> None:
    """A long paragraph is several passages, so the right paragraph can be found without the answer's own passage."""
    counts: Counter[str] = Counter()
    started = time.process_time()
    for row in questions:
        found = [passage.text for passage in corpus.search(row["question"], 5, rerank=rerank)]
        right = [text for text in found if text in row["context"]]
        counts["the right paragraph is first"] += bool(right) and right[0] == found[0]
        counts["the right paragraph is in the top five"] += bool(right)
        counts["its passage with the answer is"] += any(answer in text for text in right for answer in row["answers"])
    print(f"{name} ({1000 * (time.process_time() - started) / len(questions):.1f} ms of CPU a search)")
    for place, count in counts.items():
        share = rate(count, len(questions))
        print(f"  {place}: {share.value:.1%} ({share.low:.1%} to {share.high:.1%}, n = {share.n:,})")


def centrality(wiki: Path, scratch: Path) -> None:
    links = {row["title"]: row["links"] for row in rows(wiki)}
    graph = LinkGraph(scratch)
    for title, targets in links.items():
        graph.add_document([title], targets)
    exact = harmonic_centrality_by_scipy(links)
    print(f"All {len(links):,} sources: at most {np.abs(graph.centrality() - exact).max():.1e} from SciPy's value")
    for sources in (SAMPLED_SOURCES // 4, SAMPLED_SOURCES):
        errors = np.array([np.abs(deciles(graph.centrality(sources, seed)) - deciles(exact)) for seed in SEEDS])
        near = (errors <= 1).mean(axis=1)
        print(
            f"{sources:,} sources, {len(SEEDS)} seeds: same bin {(errors == 0).mean():.1%}, "
            f"within one bin {near.mean():.2%} (worst seed {near.min():.2%})"
        )


def harmonic_centrality_by_scipy(links: dict[str, list[str]]) -> np.ndarray:
    number = {title: index for index, title in enumerate(links)}
    pairs = np.array([(number[title], number[link]) for title in links for link in links[title] if link in number])
    matrix = csr_array((np.ones(len(pairs)), pairs.T.astype(np.int32)), shape=(len(links), len(links)))
    distances = shortest_path(matrix, unweighted=True)
    np.fill_diagonal(distances, np.inf)
    return np.round((1 / distances).sum(axis=0), 6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["scale", "recall", "centrality"])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--rerank", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["UNFOUNDED_DATA"] = scratch
        if arguments.measure == "scale":
            scale(*arguments.files, arguments.copies, Path(scratch))
        elif arguments.measure == "recall":
            recall(*arguments.files, arguments.rerank)
        else:
            centrality(*arguments.files, Path(scratch))


if __name__ == "__main__":
    main()
