"""`unfounded corpus`: build, list, search and remove corpora."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit

from unfounded.errors import INCOMPLETE, InputError
from unfounded.options import Flag, Options

if TYPE_CHECKING:
    from unfounded.corpus import WikiPages

HELP = "Index documents to ask about and to check against."
_SOURCES_HELP = (
    "Files, folders, archives or URLs; or one preset: goodwiki, wikipedia-simple, or wikipedia-CODE as in wikipedia-ko."
)

_Language = Annotated[str | None, Flag("CODE", "The documents' language. [default: detected]")]
_AsJson = Annotated[bool, Flag("", "Print JSON.", ("--json",))]


@dataclass(frozen=True)
class ColumnFlags(Options):
    heading = "From a table"

    text_column: Annotated[str | None, Flag("NAME", "The column that holds the text.")] = None
    title_column: Annotated[str | None, Flag("NAME", "The column that holds the title.")] = None
    score_column: Annotated[
        str | None,
        Flag("NAME", "A column that is higher for better-known topics. It sets their difficulty."),
    ] = None


@dataclass(frozen=True)
class WikiFlags(Options):
    heading = "From a wiki"

    title: Annotated[list[str] | None, Flag("TITLE", "Fetch this page. Repeatable.", many=list)] = None
    titles: Annotated[str | None, Flag("FILE", "Fetch the pages listed, one a line.")] = None
    category: Annotated[list[str] | None, Flag("NAME", "Fetch this category's pages. Repeatable.", many=list)] = None
    depth: Annotated[int, Flag("N", "Levels of subcategories to enter.", least=0)] = 0
    api: Annotated[str | None, Flag("URL", "The wiki's api.php. [default: Wikipedia's]")] = None

    def pages(self) -> "WikiPages | None":
        from unfounded.corpus import WikiPages
        from unfounded.tables import read_lines

        listed = [line.strip() for line in read_lines(self.titles)] if self.titles else []
        titles = [*(self.title or []), *filter(None, listed)]
        if titles or self.category:
            return WikiPages(titles, self.category or [], self.depth, self.api)
        if self.api or self.titles or self.depth:
            raise InputError("No page of the wiki is named. Give --title, --category, or --titles with some titles.")
        return None


def add(
    *,
    sources: Annotated[list[str] | None, Argument(metavar="[SOURCE]...", help=_SOURCES_HELP)] = None,
    name: Annotated[str | None, Flag("NAME", "What to call the corpus. [default: the source's name]")] = None,
    lang: _Language = None,
    encoding: Annotated[str | None, Flag("NAME", "The files' encoding, such as cp1252. [default: detected]")] = None,
    replace: Annotated[bool, Flag("", "Replace a corpus that has this name.")] = False,
    licence: Annotated[
        str | None, Flag("TEXT", "The licence of documents that state none.", ("--licence", "--license"))
    ] = None,
    wikirank: Annotated[
        tuple[str, str] | None,
        Flag("TITLES SCORES", "Take the documents' difficulty from WikiRank's two files."),
    ] = None,
    columns: ColumnFlags,
    wiki: WikiFlags,
) -> None:
    """Build a corpus once, to use by name with --corpus.

    Reads Markdown, text, HTML, PDF, Word, PowerPoint, JSON Lines, CSV, Excel, Parquet, MediaWiki XML dumps,
    WikiExtractor output and the MediaWiki API. Exits with 3 if the corpus was built but something was left out.
    """
    from unfounded.cli.corpus_output import print_added
    from unfounded.corpus import add_corpus
    from unfounded.report.display import showing_progress

    with showing_progress():
        corpus = add_corpus(
            *(sources or []),
            name=name,
            language=lang,
            encoding=encoding,
            wiki=wiki.pages(),
            wikirank=wikirank,
            licence=licence,
            replace=replace,
            **vars(columns),
        )
    print_added(corpus)
    if corpus.about.skipped:
        raise Exit(INCOMPLETE)


def list_corpora(as_json: _AsJson = False) -> None:
    """List the corpora that were added, and the copies of paths."""
    from unfounded.cli.corpus_output import print_corpora
    from unfounded.corpus.library import cached_copies, stored_corpora

    print_corpora(stored_corpora(), list(cached_copies()), as_json=as_json)


def search(
    corpus: Annotated[str, Argument(metavar="CORPUS", help="A corpus's name, a path, or 'starter'.")],
    query: Annotated[list[str], Argument(metavar="QUERY...", help="Plain words.")],
    k: Annotated[int, Flag("N", "How many passages to show.", least=1)] = 5,
    title: Annotated[list[str] | None, Flag("TITLE", "Search only this document. Repeatable.", many=list)] = None,
    rerank: Annotated[bool, Flag("", "Reorder the best matches by meaning.")] = False,
    lang: _Language = None,
    as_json: _AsJson = False,
) -> None:
    """Show the passages that match a query best."""
    from unfounded.cli.corpus_output import print_passages
    from unfounded.corpus import open_corpus
    from unfounded.report.display import showing_progress

    with showing_progress():
        opened = open_corpus(corpus, lang)
        if unknown := [each for each in title or [] if opened.find(each) is None]:
            raise InputError(f"{opened.name} has no document called {unknown[0]!r}. Search without --title to find it.")
        passages = opened.search(" ".join(query), k, titles=title or None, rerank=rerank)
    print_passages(opened, passages, as_json=as_json)


def remove(
    name: Annotated[str, Argument(metavar="NAME|PATH", help="A corpus's name, or a path given as --corpus.")],
) -> None:
    """Delete a corpus or a path's copies. Your own files are not touched."""
    from unfounded.cli.output import say
    from unfounded.corpus import remove_corpus

    remove_corpus(name)
    say(f"Removed {name}.")
