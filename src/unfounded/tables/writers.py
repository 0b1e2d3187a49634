"""Writing rows as JSON Lines, JSON, CSV or Excel. In a spreadsheet, text stays text."""

import csv
import gzip
import io
import json
import os
import re
import sys
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

from unfounded import progress
from unfounded.errors import InputError, writing
from unfounded.paths import user_path
from unfounded.storage import Draft
from unfounded.tables.files import STANDARD_STREAM, UserFile

_NOT_WRITTEN = {".parquet", ".xls", ".xlsm", ".xlsb", ".ods", ".zip", ".gzip", ".bz2", ".xz", ".html", ".pdf"}
_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")
# Some readers split lines at these, and terminals obey some.
_UNSAFE_IN_JSON = re.compile("[\u2028\u2029\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False)
_SHEET_ROWS = 1_048_575
_CELL_CHARACTERS = 32_767
_NARROWEST_COLUMN, _WIDEST_COLUMN = 10, 60  # characters
_WRAPPED_CHARACTERS = 1500  # more would make a row taller than the screen
_CUT = " [cut: too long for a cell]"


class Writer(ABC):
    """Writes to a `draft`, or to standard output. A `flat` one wants the same plain cells in each row."""

    flat: ClassVar[bool] = False

    def __init__(self, draft: Draft | None) -> None:
        self.written = 0
        self._draft = draft

    def write(self, row: Mapping[str, Any]) -> None:
        with self._guarded():
            self._write(row)
        self.written += 1

    def close(self) -> None:
        """With no row, an existing file is left alone."""
        if self.written:
            with self._guarded():
                self._finish()
            if self._draft:
                self._draft.publish()

    @abstractmethod
    def release(self) -> None:
        """Let go of what it holds, finished or not."""

    @abstractmethod
    def _write(self, row: Mapping[str, Any]) -> None: ...

    @abstractmethod
    def _finish(self) -> None: ...

    def _guarded(self) -> AbstractContextManager[None]:
        """A closed pipe is the reader's choice, and ends the command quietly."""
        return writing(self._draft.path) if self._draft else nullcontext()


class _TextWriter(Writer):
    def __init__(self, draft: Draft | None) -> None:
        super().__init__(draft)
        is_packed = draft and draft.path.suffix.lower() == ".gz"
        self._packer = gzip.GzipFile("", "wb", fileobj=draft.file, mtime=0) if draft and is_packed else None
        self._stream = self._packer or (draft.file if draft else sys.stdout.buffer)

    def release(self) -> None:
        with suppress(OSError):
            _TextWriter._finish(self)

    def _put(self, text: str) -> None:
        self._stream.write(text.encode(errors="backslashreplace"))
        self._stream.flush()

    def _finish(self) -> None:
        if self._packer:
            self._packer.close()


class _JsonLines(_TextWriter):
    def _write(self, row: Mapping[str, Any]) -> None:
        self._put(_json(row) + "\n")


class _JsonArray(_TextWriter):
    def _write(self, row: Mapping[str, Any]) -> None:
        self._put((",\n" if self.written else "[\n") + _json(row))

    def _finish(self) -> None:
        self._put("\n]\n")
        super()._finish()


class _Csv(_TextWriter):
    flat = True
    separator = ","

    def _write(self, row: Mapping[str, Any]) -> None:
        text = io.StringIO()
        # Quoting all text keeps a cell whole in a spreadsheet that expects another separator.
        lines = csv.writer(text, delimiter=self.separator, quoting=csv.QUOTE_NONNUMERIC)
        if not self.written:
            text.write("\ufeff")  # without it, Excel reads UTF-8 as the local code page
            csv.writer(text, delimiter=self.separator).writerow(map(_inert, row))
        lines.writerow(map(_inert, row.values()))
        self._put(text.getvalue())


class _Tsv(_Csv):
    separator = "\t"


class _Workbook(Writer):
    flat = True

    def __init__(self, draft: Draft) -> None:
        import xlsxwriter

        super().__init__(draft)
        self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)  # the rows wait there until the book is closed
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": self._scratch.name}
        self._book = xlsxwriter.Workbook(draft.file, options)
        self._sheet: Any = None
        self._bold = self._book.add_format({"bold": True})
        self._wrapped = self._book.add_format({"valign": "top", "text_wrap": True})
        self._unwrapped = self._book.add_format({"valign": "top"})
        self._widths: Counter[int] = Counter()
        self._cut_cells = 0

    def release(self) -> None:
        if self._sheet:
            self._sheet.row_data_fh.close()
        self._scratch.cleanup()

    def _write(self, row: Mapping[str, Any]) -> None:
        if not self.written:
            self._sheet = self._book.add_worksheet("Results")
            self._sheet.freeze_panes(1, 0)
            for column, name in enumerate(row):
                self._put_text(0, column, name, self._bold)
        line = self.written + 1
        for column, value in enumerate(row.values()):
            if isinstance(value, str):
                is_for_reading = len(value) <= _WRAPPED_CHARACTERS and not value.startswith("[{")  # JSON is not
                self._put_text(line, column, value, self._wrapped if is_for_reading else self._unwrapped)
            elif isinstance(value, int) and abs(value) >= 10**15:  # Excel would round a long id
                self._put_text(line, column, str(value), self._unwrapped)
            elif value is not None:
                self._sheet.write(line, column, value, self._unwrapped)

    def _put_text(self, line: int, column: int, text: str, style: Any) -> None:
        self._sheet.write_string(line, column, self._fitted(text), style)
        self._widths[column] = max(self._widths[column], len(text))

    def _fitted(self, text: str) -> str:
        if text.startswith("<r>") and text.endswith("</r>"):
            text += " "  # XlsxWriter would take it for its own markup, and not escape it
        units = text.encode("utf-16-le", "replace")
        if len(units) <= 2 * _CELL_CHARACTERS:
            return units.decode("utf-16-le")
        self._cut_cells += 1
        return units[: 2 * (_CELL_CHARACTERS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT

    def _finish(self) -> None:
        from xlsxwriter.exceptions import FileCreateError

        for column, width in self._widths.items():
            self._sheet.set_column(column, column, min(max(width + 3, _NARROWEST_COLUMN), _WIDEST_COLUMN))
        self._sheet.autofilter(0, 0, self.written, len(self._widths) - 1)
        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        if self._cut_cells:
            progress.note(f"Cells cut to fit Excel: {self._cut_cells:,}. JSON Lines and CSV keep them whole.")


@contextmanager
def open_writer(out: str | Path, *, rows: int = 0, inputs: Sequence[Path] = ()) -> Iterator[Writer]:
    """A writer for the format that the suffix names; `-` is JSON Lines on standard output.

    It refuses at once a file that cannot take `rows` rows, or that is one of the `inputs`. An existing
    file is replaced only if the `with` block comes to its end.
    """
    with ExitStack() as stack:
        writer: Writer = _JsonLines(None)
        if out != STANDARD_STREAM:
            path = output_path(out, inputs)
            kind = _kind_for(path, rows)
            writer = kind(stack.enter_context(Draft(path, inputs)))
        stack.callback(writer.release)
        yield writer
        writer.close()


def output_path(out: str | Path, inputs: Iterable[Path] = ()) -> Path:
    path = user_path(out)
    with writing(path):
        if path.is_dir() or str(out).endswith(("/", os.sep)):
            raise InputError(f"--out names the folder {path}. Name a file, such as {path / 'results.jsonl'}.")
        if path.is_file() and (
            _is_standard_input(path) or any(each.exists() and each.samefile(path) for each in inputs)
        ):
            raise InputError(f"--out names {path}, which is also an input and would be lost. Choose another name.")
        if path.is_file():
            path.open("ab").close()  # fail now rather than after the work
    return path


def _is_standard_input(path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(0), path.stat())
    except OSError:
        return False


def _kind_for(path: Path, rows: int) -> Callable[[Draft], Writer]:
    suffix = UserFile(path, path.name).suffix
    if {suffix, path.suffix.lower()} & _NOT_WRITTEN or (suffix == ".xlsx" and path.suffix.lower() != suffix):
        raise InputError(f"Cannot write the format of {path.name}. End the name in .jsonl, .json, .csv, .tsv or .xlsx.")
    if suffix != ".xlsx":
        writers: dict[str, Callable[[Draft], Writer]] = {".json": _JsonArray, ".csv": _Csv, ".tsv": _Tsv}
        return writers.get(suffix, _JsonLines)
    if rows > _SHEET_ROWS:
        raise InputError(f"A sheet holds {_SHEET_ROWS:,} rows, and there are {rows:,}. Write .csv or .jsonl instead.")
    return _Workbook


def _json(row: Mapping[str, Any]) -> str:
    text = _ENCODER.encode(row)
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _inert(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, str) and (value.startswith(("\t", "\r")) or value.lstrip().startswith(_FORMULA_STARTS)):
        return f"'{value}"
    return value
