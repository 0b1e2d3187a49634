"""`--responses`: replies that the user already has, matched to their items."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from unfounded.errors import InputError
from unfounded.models import Reply, batch_files
from unfounded.models.provider import TRUNCATED, Provider, Request
from unfounded.models.thinking import without_reasoning
from unfounded.records import Item
from unfounded.results.item_scores import normalised
from unfounded.storage import fingerprint
from unfounded.tables import BadRow, TableRow, as_bool, as_number, as_text, read_table
from unfounded.tables.cells import require_shown
from unfounded.tables.layouts.roles import GRADE
from unfounded.terminal import one_line

Key = tuple[str, str]  # a benchmark, and an item's id

_ID, _PROMPT = ("custom_id", "id"), ("prompt", "problem", "question")
_RESPONSE = [name for rank in GRADE["response"] for name in rank]
_MISSING = Reply.failed("input", "The file of responses has no row for this item.")
_REPEATED = Reply.failed("input", "The responses have several rows for this item. Keep one.")
_OTHER_PROMPT = Reply.failed("input", "The row with this item's id has another prompt.")


def custom_id(item: Item) -> str:
    """It holds a hash of the item, so that a batch is never judged against other items with the same ids."""
    readable = "".join(each if each.isascii() and each.isalnum() else "-" for each in item.id)[:50]
    return f"{readable}_{fingerprint([item.benchmark, item.id, item.prompt])[:12]}"


class AbsentSubject(Provider):
    """Stands for the model that gave the replies. Nothing is known of how it was asked."""

    def __init__(self, name: str) -> None:
        self.name = name

    async def complete(self, request: Request) -> Reply:
        return _MISSING


class _Row(NamedTuple):
    file: Path
    line: int
    reply: Reply
    id: str = ""
    prompt: str = ""
    benchmark: str = ""


class Matched(NamedTuple):
    """`replies` has every item. `strays` describes each row that belongs to none."""

    replies: dict[Key, Reply]
    strays: list[str]


class Responses:
    def __init__(self, files: Sequence[Path], encoding: str | None) -> None:
        self._rows = [row for file in files for row in _read(file, encoding)]
        self._names = ", ".join(map(str, files))
        if not self._rows:
            raise InputError(f"There are no rows in {self._names}. If a batch failed whole, give its file of errors.")

    def matched(self, items: Sequence[Item], *, are_ids_fixed: bool) -> Matched:
        """Items that were drawn afresh have the ids of any others, so an id alone does not tell which is meant."""
        by_id: defaultdict[str, list[Item]] = defaultdict(list)
        by_prompt: defaultdict[str, list[Item]] = defaultdict(list)
        for item in items:
            by_prompt[normalised(item.prompt)].append(item)
            for name in (custom_id(item), *([item.id] if are_ids_fixed else [])):
                by_id[name].append(item)
        found: defaultdict[Key, list[_Row]] = defaultdict(list)
        turns: Counter[tuple[Path, str]] = Counter()
        strays = []
        for row in self._rows:
            named, asked = (
                [item for item in some if row.benchmark in ("", item.benchmark)]
                for some in (by_id.get(row.id, []), by_prompt.get(row.prompt, []))
            )
            if asked:  # items that share a prompt take its rows in turn
                twins = [item for item in named if item in asked] or asked
                item = twins[turns[row.file, row.prompt] % len(twins)]
                turns[row.file, row.prompt] += 1
            elif len(named) == 1:
                item, row = named[0], row._replace(reply=_OTHER_PROMPT) if row.prompt else row
            else:
                strays.append(f"{row.file}, line {row.line}: {_why_stray(row, is_shared=bool(named))}")
                continue
            found[item.benchmark, item.id].append(row)
        if not found:
            advice = "Check that they are replies to these items" if are_ids_fixed else "Name their items with --items"
            raise InputError(f"No row of {self._names} matches an item ({strays[0]}). {advice}.")
        return Matched({(item.benchmark, item.id): _only(found[item.benchmark, item.id]) for item in items}, strays)


def _only(rows: Sequence[_Row]) -> Reply:
    """A later file may make up for a request that gave no text. Of other rows there is no telling which counts."""
    answers = [row for row in rows if row.reply.is_answer and (row.reply.text or not row.reply.failure)]
    if len(answers) > 1 or len({row.file for row in rows}) < len(rows):
        return _REPEATED
    return (answers or rows)[-1].reply if rows else _MISSING


def _why_stray(row: _Row, *, is_shared: bool) -> str:
    if is_shared:
        return f"several benchmarks have the id {row.id}, and the row names none"
    if row.id or row.prompt:
        return f"no item has the {'prompt' if row.prompt else 'id'} {one_line(row.prompt or row.id, 70)!r}"
    return row.reply.failure.message.rstrip(".") if row.reply.failure else "it has no id and no prompt"


def _read(file: Path, encoding: str | None) -> Iterator[_Row]:
    column = None
    for row in read_table(file, expect=[*_ID, *_PROMPT, *_RESPONSE], encoding=encoding):
        try:
            if isinstance(row, BadRow):
                raise ValueError(row.message)
            names = [as_text(row.get(*each)) for each in (_ID, _PROMPT, ["benchmark"])]
        except ValueError as error:
            yield _Row(file, row.line, Reply.failed("input", f"it cannot be read ({error})"))
            continue
        if batch_files.is_result(row.values):
            reply = batch_files.read_result(row.values)
        else:
            column = column or _response_column(file, row.values)
            reply = _plain_reply(row, column)
        yield _Row(file, row.line, without_reasoning(reply), *map(normalised, names))


def _response_column(file: Path, columns: Iterable[str]) -> str:
    """One for the whole file: where a response is empty, the `answer` beside it may be the gold."""
    present = TableRow(0, dict(zip(columns, columns, strict=True)))
    if present.get("body", "params") and present.get("custom_id"):
        raise InputError(f"{file} holds a batch's requests. Give --responses the results that the provider sent back.")
    is_answer_key = present.get("problem") or present.get("gold")
    if column := present.get(*(name for name in _RESPONSE if not (is_answer_key and name == "answer"))):
        return str(column)
    if present.get("error"):
        return "response"
    raise InputError(f"{file} has no column called response. It has: {one_line(', '.join(present.values), 200)}.")


def _plain_reply(row: TableRow, column: str) -> Reply:
    try:
        if not (text := as_text(require_shown(row.get(column)))).strip():
            cause = one_line(str(row.get("error") or ""), 300)
            return Reply.failed("input", f"The row for this item has no response. {cause}".strip())
        read, written = (row.get(f"{way}_tokens") for way in ("input", "output"))
        read, written = (None if count is None else int(as_number(count)) for count in (read, written))
        return Reply(text, TRUNCATED if as_bool(row.get("truncated") or False) else None, read, written)
    except (ValueError, OverflowError) as error:
        return Reply.failed("input", f"A cell in the row for this item {error}.")
