"""`unfounded corpus`: build, list, search and remove corpora."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from unfounded.errors import INCOMPLETE, InputError
from unfounded.terminal import printable

if TYPE_CHECKING:
    from unfounded.corpus import Corpus

_SHOWN_PROBLEMS = 20
_DIFFICULTY = {"links": "from links", "score": "from scores", "wikirank": "from WikiRank", None: "unknown"}

Lang = Annotated[str | None, typer.Option("--lang", metavar="CODE", help="The documents' language. [default: en]")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
    group.command("add")(add)
    group.command("list")(list_corpora)
    group.command("search")(search)
    group.command("remove")(remove)
    app.add_typer(group, name="corpus", help="Index documents to ask about and to check against.")


def add(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...",
            help="Files, folders, archives or URLs; or one preset: goodwiki, wikipedia-en, wikipedia-simple.",
            show_default=False,
        ),
    ] = None,
    name: Annotated[str | None, typer.Option(help="What to call the corpus. [default: the source's name]")] = None,
    lang: Lang = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a corpus that has this name.")] = False,
    licence: Annotated[
        str | None, typer.Option("--licence", "--license", help="The licence of documents that state none.")
    ] = None,
    text_column: Annotated[str | None, typer.Option(help="The column of a table that holds the text.")] = None,
    title_column: Annotated[str | None, typer.Option(help="The column that holds the title.")] = None,
    score_column: Annotated[str | None, typer.Option(help="The column that is higher for better-known topics.")] = None,
    wikirank: Annotated[
        tuple[str, str] | None, typer.Option(metavar="TITLES SCORES", help="Take difficulty from WikiRank's files.")
    ] = None,
    title: Annotated[list[str] | None, typer.Option(help="Fetch this page from a wiki. May be repeated.")] = None,
    titles: Annotated[str | None, typer.Option(metavar="FILE", help="Fetch the pages listed, one a line.")] = None,
    category: Annotated[list[str] | None, typer.Option(help="Fetch this category's pages. May be repeated.")] = None,
    depth: Annotated[int, typer.Option(min=0, help="Levels of subcategories to enter.")] = 0,
    api: Annotated[str | None, typer.Option(metavar="URL", help="The wiki's api.php. [default: Wikipedia's]")] = None,
) -> None:
    """Build a corpus once, to use by name with --corpus.

    Reads Markdown, text, HTML, PDF, JSON Lines, CSV, Excel, Parquet, MediaWiki XML dumps, WikiExtractor output and
    the MediaWiki API. Exits with 3 if the corpus was built but something was left out.
    """
    from unfounded.corpus import WikiPages, add_corpus
    from unfounded.languages import load_language
    from unfounded.report.display import showing_progress
    from unfounded.tables import read_lines

    with showing_progress():
        pages = [*(title or []), *(line.strip() for line in (read_lines(titles) if titles else ()) if line.strip())]
        if (api or titles or depth) and not (pages or category):
            raise InputError("No page of the wiki is named. Give --title, --category, or --titles with some titles.")
        corpus = add_corpus(
            *(sources or []),
            name=name,
            language=load_language(lang) if lang else None,
            text_column=text_column,
            title_column=title_column,
            score_column=score_column,
            wiki=WikiPages(pages, category or [], depth, api) if pages or category else None,
            wikirank=wikirank,
            licence=licence,
            replace=replace,
        )
    about = corpus.about
    for problem in about.problems[:_SHOWN_PROBLEMS]:
        typer.echo(printable(f"Left out: {problem}"), err=True)
    if about.skipped > _SHOWN_PROBLEMS:
        typer.echo(f"And {about.skipped - _SHOWN_PROBLEMS:,} more.", err=True)
    print(f"Added {corpus.name}. Documents: {len(corpus):,}. Passages: {about.passages:,}.", end=" ")
    print(f"Difficulty: {_DIFFICULTY[about.difficulty]}.")
    print(f"Use it with: --corpus {corpus.name}")
    if about.skipped:
        raise typer.Exit(INCOMPLETE)


def list_corpora(as_json: AsJson = False) -> None:
    """List the corpora that were added."""
    from rich.table import Column, Table

    from unfounded.corpus.library import corpus_folder, stored_corpora
    from unfounded.report.display import console

    corpora = []
    for corpus in stored_corpora():
        if isinstance(corpus, InputError):
            typer.echo(printable(str(corpus)), err=True)
        else:
            corpora.append(corpus)
    if as_json:
        print(json.dumps([{"name": each.name, "path": str(each.path), **asdict(each.about)} for each in corpora]))
    elif corpora:
        numbers = Column("Documents", justify="right"), Column("Size", justify="right")
        name, source = Column("Name", overflow="fold"), Column("Source", overflow="fold")
        table = Table(name, "Language", *numbers, "Difficulty", source, box=None, pad_edge=False)
        for each in corpora:
            table.add_row(*map(printable, _cells(each)))
        console().print(table)
        print(printable(f"They are kept in {corpus_folder()}"))
    else:
        print("No corpus has been added. Add one with: unfounded corpus add FOLDER")


def search(
    corpus: Annotated[str, typer.Argument(help="A corpus's name, a path, or 'starter'.")],
    query: Annotated[list[str], typer.Argument(metavar="QUERY...", help="Plain words.")],
    k: Annotated[int, typer.Option("-k", min=1, help="How many passages to show.")] = 5,
    title: Annotated[list[str] | None, typer.Option(help="Search only this document. May be repeated.")] = None,
    rerank: Annotated[bool, typer.Option("--rerank", help="Reorder the best matches by meaning.")] = False,
    lang: Lang = None,
    as_json: AsJson = False,
) -> None:
    """Show the passages that match a query best."""
    from unfounded.corpus import open_corpus
    from unfounded.languages import load_language
    from unfounded.report.display import showing_progress

    with showing_progress():
        opened = open_corpus(corpus, load_language(lang) if lang else None)
        if unknown := [each for each in title or [] if opened.find(each) is None]:
            raise InputError(f"{opened.name} has no document called {unknown[0]!r}. Search without --title to find it.")
        passages = opened.search(" ".join(query), k, titles=title or None, rerank=rerank)
    found = [(passage, opened.document(passage.document_id)) for passage in passages]
    if as_json:
        credits = ("url", "revision", "licence", "difficulty")
        print(json.dumps([asdict(hit) | {key: getattr(whole, key) for key in credits} for hit, whole in found]))
        return
    for rank, (passage, document) in enumerate(found, 1):
        place = " > ".join(filter(None, [passage.title, passage.heading]))
        credit = ", ".join(filter(None, [document.url, document.licence]))
        lines = [f"{rank}. {place} (score {passage.score:.2f})", passage.text, credit]
        print(printable("\n".join(filter(None, lines))), end="\n\n")
    if not found:
        print("No passage shares a word with the query. The commonest words are not searched.")


def remove(name: Annotated[str, typer.Argument(help="The corpus's name.")]) -> None:
    """Delete a corpus. The files that it was built from are not touched."""
    from unfounded.corpus import remove_corpus

    remove_corpus(name)
    print(f"Removed {name}.")


def _cells(corpus: "Corpus") -> list[str]:
    about = corpus.about
    size = f"{corpus.path.stat().st_size / 1e6:,.1f} MB"
    return [corpus.name, about.language, f"{len(corpus):,}", size, _DIFFICULTY[about.difficulty], about.source]
