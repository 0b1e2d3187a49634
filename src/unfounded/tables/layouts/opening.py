"""Opening a command's input: a file or rows from Python, joined to a second file or gathered by trace."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from unfounded.errors import InputError
from unfounded.options import Reading
from unfounded.tables import limits
from unfounded.tables.files import user_file
from unfounded.tables.layouts import chat, datasets, exports, traces
from unfounded.tables.layouts.columns import Columns
from unfounded.tables.layouts.inputs import Case, Input, Needs, with_progress
from unfounded.tables.layouts.joins import Groups, temporary_groups
from unfounded.tables.reader import open_table, read_table
from unfounded.tables.rows import BadRow, RowSource, TableRow

Rows = str | Path | Iterable[Mapping[str, Any]]

_JOIN_KEYS = ("custom_id", "source_id", "id")
_ROWS_THAT_SHOW_A_LAYOUT = 50


@contextmanager
def open_input(source: Rows, needs: Needs[Case], reading: Reading) -> Iterator[Input[Case]]:
    columns = Columns(needs.roles, reading.columns)
    expect = [*columns.names, *chat.NAMES, *datasets.NAMES, *exports.NAMES, *traces.NAMES]
    with ExitStack() as stack:
        rows: RowSource
        if isinstance(source, str | Path):
            file = stack.enter_context(user_file(source))
            name, paths = file.name, [file.path]
            rows = stack.enter_context(open_table(file, expect=expect, encoding=reading.encoding, sheet=reading.sheet))
            if "json" not in file.suffix and (encoded := exports.encoded_columns(_head(rows))):
                rows = partial(exports.decoded, rows, encoded)
        else:
            name, paths, rows = "The input", [], _python_rows(source).__iter__
        if "response" not in columns.chosen and any(map(exports.is_export, _head(rows))):
            rows = partial(exports.plain_rows, rows)
        first = next(_head(rows), None)
        if first and (companion := reading.join or _companion(first, name, paths, columns)):
            other = stack.enter_context(user_file(companion))
            paths.append(other.path)
            groups = stack.enter_context(temporary_groups(exact=True))
            key = _group_by_key(first, with_progress(read_table(other, expect=expect), other.name), other.name, groups)
            rows = partial(_joined, rows, groups, key, other.name)
        elif "response" not in columns.chosen and any(map(traces.is_trace, _head(rows))):
            rows = partial(traces.trace_rows, stack.enter_context(traces.gathered(with_progress(rows(), name))))
        yield Input(name, paths, rows, needs, columns)


def _head(rows: RowSource) -> Iterator[TableRow]:
    return (row for row in islice(rows(), _ROWS_THAT_SHOW_A_LAYOUT) if isinstance(row, TableRow))


def _python_rows(source: Any) -> list[TableRow | BadRow]:
    rows = source.to_dict("records") if hasattr(source, "iterrows") else source  # pandas iterates over column names
    if isinstance(rows, Mapping) or not isinstance(rows, Iterable):
        raise InputError(f"Give a file's path or a list of dictionaries, not {type(source).__name__}.")
    return [_python_row(number, row) for number, row in enumerate(rows, 1)]


def _python_row(number: int, row: Any) -> TableRow | BadRow:
    if not isinstance(row, Mapping):
        return BadRow(number, f"The row is of type {type(row).__name__}, not a dictionary.")
    # NumPy's arrays and numbers, as a DataFrame holds them.
    values = {str(name): value.tolist() if hasattr(value, "tolist") else value for name, value in row.items()}
    return BadRow(number, limits.TOO_DEEP) if limits.is_too_deep(values) else TableRow(number, values)


def _companion(first: TableRow, name: str, paths: list[Path], columns: Columns) -> Path | None:
    """The second file that this layout needs, where it can be found."""
    if "source" in columns.chosen:
        return None
    if chat.is_batch_output(first) and not first.get("source", "messages"):
        raise InputError(f"{name} is the output of an OpenAI batch, without its prompts. Add --join BATCH_INPUT.jsonl.")
    if not datasets.lacks_its_ragtruth_source(first):
        return None
    if siblings := sorted(sibling for path in paths for sibling in path.parent.glob("source_info.json*")):
        return siblings[0]
    raise InputError(f"{name} holds RAGTruth's responses, without their sources. Add --join source_info.jsonl.")


def _group_by_key(first: TableRow, others: Iterable[TableRow | BadRow], name: str, groups: Groups) -> str:
    """File the second table's rows under the column that it shares with the first, and return that column."""
    key = None
    for row in others:
        if isinstance(row, BadRow):
            raise InputError(f"{name}, line {row.line}: {row.message}")
        key = key or next((each for each in _JOIN_KEYS if None not in (first.get(each), row.get(each))), None)
        if key is None:
            break
        groups.add(row.get(key), row.values)
    if key is None:
        raise InputError(f"{name} cannot be joined: both files need one of the columns {', '.join(_JOIN_KEYS)}.")
    return key


def _joined(rows: RowSource, groups: Groups, key: str, name: str) -> Iterator[TableRow | BadRow]:
    for row in rows():
        if isinstance(row, BadRow):
            yield row
        elif len(matches := groups.get(row.get(key))) == 1:
            yield TableRow(row.line, matches[0] | row.values)
        else:
            yield BadRow(
                row.line, f"{name} has {len(matches)} rows with the {key} {row.get(key)!r}, and must have one."
            )
