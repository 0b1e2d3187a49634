"""Tables with a document in each row: JSON Lines, CSV, Excel and Parquet, GoodWiki and Wikipedia's among them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from unfounded.corpus.entries import Entry, Read, Skipped
from unfounded.corpus.readers import wiki_exports
from unfounded.corpus.readers.files import File, ReadOptions
from unfounded.errors import InputError
from unfounded.tables import BadRow, TableRow, as_list, as_number, as_text, column_key, read_table
from unfounded.tables.cells import as_structure, is_missing

_TEXT = ("text", "markdown", "document", "content", "contents", "page_content", "body", "article", "context", "passage")
_TITLE = ("title", "name", "headline", "topic")
_SCORE = ("score", "h_score", "centrality")
_GOODWIKI = {"pageid", "title", "revid", "markdown"}
_WIKIMEDIA = {"id", "url", "title", "text"}
# So many rows without any column of text show that the file is something else.
_ROWS_TO_FIND_TEXT = 1_000

Value = TypeVar("Value")


def read_rows(file: File, options: ReadOptions) -> Iterator[Read]:
    file.verify()
    text_names, title_names, score_names = _column_names(options)
    wanted = {"--text-column": text_names}
    wanted |= {"--title-column": title_names} if options.title_column else {}
    wanted |= {"--score-column": score_names} if options.score_column else {}
    columns: dict[str, None] = {}
    number = 0
    for number, row in enumerate(read_table(file, expect=[*text_names, *title_names, *score_names, "id", "url"]), 1):
        if isinstance(row, BadRow):
            yield Skipped(f"{file.name}, line {row.line}: {row.message}")
            continue
        if number <= _ROWS_TO_FIND_TEXT:
            columns |= dict.fromkeys(_with_metadata(row).values)
        if number == _ROWS_TO_FIND_TEXT:
            _require(file, wanted, list(columns))
        yield from _read_row(_with_metadata(row), file, number, options)
    if columns:
        _require(file, wanted, list(columns))


def _column_names(options: ReadOptions) -> list[tuple[str, ...]]:
    chosen = (options.text_column, options.title_column, options.score_column)
    return [(name,) if name else usual for name, usual in zip(chosen, (_TEXT, _TITLE, _SCORE), strict=True)]


def _require(file: File, wanted: dict[str, tuple[str, ...]], columns: list[str]) -> None:
    for flag, names in wanted.items():
        if set(map(column_key, names)).isdisjoint(map(column_key, columns)):
            raise InputError(
                f"{file.name} has no column called {names[0]!r}. Its columns are: {', '.join(columns)[:300]}. "
                f"Name the right one with: unfounded corpus add {flag} NAME"
            )


def _with_metadata(row: TableRow) -> TableRow:
    """LangChain, LlamaIndex and Haystack keep the title and the address in a record beside the text."""
    nested = row.values.get("metadata") or row.values.get("meta")
    return TableRow(row.line, nested | row.values) if isinstance(nested, dict) else row


def _read_row(row: TableRow, file: File, number: int, options: ReadOptions) -> Iterator[Read]:
    text_names, title_names, score_names = _column_names(options)
    place = f"{file.name}, line {row.line}"
    try:
        text = _cell(row, text_names, _as_prose)
        title = _cell(row, title_names, as_text).strip() or _stand_in_title(row, text)
    except ValueError as error:
        yield Skipped(f"{place}: {error}.")
        return
    url = _lenient(row.get("url"))
    is_extracted = wiki_exports.is_extractor_address(url) and row.values.keys() <= _WIKIMEDIA | {"revid"}
    if not text.strip():
        if not is_extracted:  # WikiExtractor writes an empty row for each redirect
            yield Skipped(f"{place}: the row has no text.")
        return
    try:
        score = None if is_missing(row.get(*score_names)) else _cell(row, score_names, as_number)
    except ValueError as error:
        score = None
        yield Skipped(f"{place}: {error}. The document is kept, without a difficulty.")
    entry = Entry(
        title or f"{file.title} {number}",
        text,
        links=_names(row.get("links")),
        categories=_names(row.get("categories", "category", "tags")),
        score=score,
        revision=_lenient(row.get("revision", "revid", "revision_id")),
        licence=_lenient(row.get("licence", "license")),
        url=url,
    )
    if row.values.keys() >= _GOODWIKI:
        yield wiki_exports.from_goodwiki(entry, options.language)
    elif is_extracted:
        yield from wiki_exports.from_extractor(entry, options.language)
    elif wiki_exports.licence_of(url) and row.values.keys() == _WIKIMEDIA:
        yield wiki_exports.from_wikimedia(entry, options.language)
    else:
        yield replace(entry, text=entry.text.removeprefix(f"# {entry.title}\n"))


def _stand_in_title(row: TableRow, text: str) -> str | None:
    if text.startswith("# "):
        return text[2:].partition("\n")[0]
    return _lenient(row.get("file_name", "filename", "id", "_id"))


def _cell(row: TableRow, names: tuple[str, ...], convert: Callable[[Any], Value]) -> Value:
    try:
        return convert(row.get(*names))
    except ValueError as error:
        name = next(name for name in names if row.get(name) is not None)
        raise ValueError(f"{name!r} {error}") from error


def _as_prose(value: Any) -> str:
    return "\n\n".join(map(as_text, value)) if isinstance(value, list) else as_text(value)


def _lenient(value: Any) -> str | None:
    """A detail that has another shape than expected is not worth losing the document for."""
    return None if isinstance(value, dict | list | tuple) else as_text(value).strip() or None


def _names(value: Any) -> list[str]:
    """A list, or one cell with bars or semicolons between its items. Titles hold commas."""
    try:
        value = as_structure(value)
    except ValueError:
        return []
    items = value.split("|" if "|" in value else ";") if isinstance(value, str) else as_list(value)
    return [name for item in items if (name := _lenient(item))]
