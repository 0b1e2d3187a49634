"""What the `corpus` commands print."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict

from rich.table import Column, Table

from unfounded.cli.output import say
from unfounded.corpus import Corpus, Passage
from unfounded.corpus.library import Copy, corpus_folder
from unfounded.errors import InputError
from unfounded.report.display import console
from unfounded.terminal import counted, printable

_DIFFICULTY = {"links": "from links", "score": "from scores", "wikirank": "from WikiRank", None: "unknown"}
_DOCUMENT_FIELDS = ("url", "revision", "licence", "difficulty")


def print_added(corpus: Corpus) -> None:
    about = corpus.about
    counts = f"Documents: {len(corpus):,}. Passages: {about.passages:,}."
    say(f"Added {corpus.name}. {counts} Difficulty: {_DIFFICULTY[about.difficulty]}.")
    say(f"Use it with: --corpus {corpus.name}")


def print_corpora(stored: Iterable[Corpus | InputError], copies: Sequence[Copy], *, as_json: bool) -> None:
    corpora = []
    for corpus in stored:
        if isinstance(corpus, InputError):
            say(str(corpus), stderr=True)
        else:
            corpora.append(corpus)
    if as_json:
        listed = [(each, None) for each in corpora] + [(each.corpus, each.source) for each in copies]
        print(json.dumps([{"name": c.name, "path": str(c.path), **asdict(c.about), "copy_of": of} for c, of in listed]))
        return
    if corpora:
        console().print(_table(corpora))
        say(f"They are kept in {corpus_folder()}")
    else:
        say("No corpus has been added. Add one with: unfounded corpus add FOLDER")
    if copies:
        say("", "Copies that --corpus PATH made, in the cache. Delete one with: unfounded corpus remove PATH")
        say(*(f"  {source}  ({counted(len(each), 'document')}, {_size(each)})" for source, each in copies))


def print_passages(corpus: Corpus, passages: Sequence[Passage], *, as_json: bool) -> None:
    found = [(passage, corpus.document(passage.document_id)) for passage in passages]
    if as_json:
        print(
            json.dumps([asdict(hit) | {key: getattr(whole, key) for key in _DOCUMENT_FIELDS} for hit, whole in found])
        )
        return
    for rank, (passage, document) in enumerate(found, 1):
        place = " > ".join(filter(None, [passage.title, passage.heading]))
        credit = ", ".join(filter(None, [document.url, document.licence]))
        say(f"{rank}. {place} (score {passage.score:.2f})", *filter(None, [passage.text, credit]), "")
    if not found:
        say("No passage shares a word with the query. The commonest words are not searched.")


def _size(corpus: Corpus) -> str:
    return f"{corpus.path.stat().st_size / 1e6:,.1f} MB"


def _table(corpora: Iterable[Corpus]) -> Table:
    numbers = Column("Documents", justify="right"), Column("Size", justify="right")
    name, source = Column("Name", overflow="fold"), Column("Source", overflow="fold")
    table = Table(name, "Language", *numbers, "Difficulty", source, box=None, pad_edge=False)
    for corpus in corpora:
        about, size = corpus.about, _size(corpus)
        cells = [corpus.name, about.language, f"{len(corpus):,}", size, _DIFFICULTY[about.difficulty], about.source]
        table.add_row(*map(printable, cells))
    return table
