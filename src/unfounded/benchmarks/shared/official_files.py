"""A benchmark's official files: finding them, downloading them by a preset's name, and reading their rows."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from unfounded.cache import cache_folder
from unfounded.corpus.download import download
from unfounded.corpus.sources import existing_path
from unfounded.errors import DownloadError, InputError
from unfounded.tables import BadRow, TableRow, as_text, column_key, read_table
from unfounded.tables.cells import is_missing
from unfounded.tables.files import UserFile, user_file

Value = TypeVar("Value")
Preset = Callable[[], Sequence[Path]]  # downloads what it needs, and says where that lies

_TABLE_SUFFIXES = {".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".parquet", ".xlsx"}
_SAVED_BY_DATASETS = {"dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json"}
_LFS_POINTER = b"version https://git-lfs"
_DAMAGED_FILE = "Mend the file, or replace it with a fresh copy."
_WRONG_OR_DAMAGED_FILE = "Check that --data names files of the benchmark in --only. If it does, mend this one."


@dataclass(frozen=True)
class Repository:
    """A public repository. Each file is downloaded once, to its own place under `folder`."""

    address: str
    folder: Path

    @classmethod
    def on_hub(cls, name: str, revision: str = "main") -> "Repository":
        site = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
        return cls(f"{site}/datasets/{name}/resolve/{revision}", _folder(name, revision))

    @classmethod
    def on_github(cls, name: str, revision: str) -> "Repository":
        site = (os.environ.get("UNFOUNDED_GITHUB_URL") or "https://github.com").rstrip("/")
        return cls(f"{site}/{name}/raw/{revision}", _folder(name, revision))  # "raw" also resolves Git LFS

    def file(self, path: str) -> Path:
        if PurePosixPath(path).is_absolute() or ".." in PurePosixPath(path).parts or "\\" in path:
            raise DownloadError(f"The file {path!r} lies outside its repository. Give --data a sound copy.")
        return download(f"{self.address}/{path}", self.folder / path)


def locate(data: Path, presets: Mapping[str, Preset]) -> list[Path]:
    """What `--data` names: a file or folder, or failing that what the preset of that name downloads."""
    if existing_path(data):
        return [data]
    if str(data) in presets:
        return list(presets[str(data)]())
    raise InputError(
        f"There is no file or folder called {data}. Check the path, or have the files downloaded with: "
        + " or ".join(f"--data {name}" for name in presets)
    )


def table_files(paths: Iterable[Path]) -> list[Path]:
    """`paths`, with each folder replaced by the tables anywhere in it."""
    return [file for path in paths for file in (_tables_in(path) if path.is_dir() else [path])]


def read_rows(path: Path, parse: Callable[[TableRow], Value], expect: Iterable[str] = ()) -> list[Value]:
    """`parse` of every row. It raises `ValueError` for a bad one, which stops all: without it this is another test."""
    parsed = []
    with user_file(path) as file:
        if file.head(len(_LFS_POINTER)) == _LFS_POINTER:
            raise InputError(f"{path} is only a Git LFS pointer. Fetch the file itself with: git lfs pull")
        for row in read_table(file, expect=expect):
            try:
                if isinstance(row, BadRow):
                    raise ValueError(row.message)
                parsed.append(parse(row))
            except ValueError as error:
                fix = _DAMAGED_FILE if parsed else _WRONG_OR_DAMAGED_FILE
                raise InputError(f"{path}, row {row.line}: {str(error).rstrip('.')}. {fix}") from error
    return parsed


def cell(row: TableRow, read: Callable[[Any], Value], *names: str) -> Value:
    """The first of these columns that has a value, through `read`, such as `tables.as_list`."""
    value = row.get(*names)
    if is_missing(value) or (isinstance(value, str) and value.isspace()):
        if present := [name for name in names if has_column(row, name)]:
            raise ValueError(f"The column {present[0]} is empty")
        found = ", ".join(name[:40] for name in list(row.values)[:12])
        raise ValueError(f"There is no column called {' or '.join(names)}. The row has: {found}")
    try:
        return read(value)
    except ValueError as error:
        raise ValueError(f"The column {next(name for name in names if row.get(name) is not None)} {error}") from error


def text_cell(row: TableRow, *names: str) -> str:
    return cell(row, as_clean_text, *names)


def as_clean_text(value: Any) -> str:
    """The same text, whichever system saved it."""
    return unicodedata.normalize("NFC", as_text(value)).replace("\r\n", "\n").replace("\r", "\n").strip()


def has_column(row: TableRow, name: str) -> bool:
    return column_key(name) in map(column_key, row.values)


def _folder(name: str, revision: str) -> Path:
    return cache_folder() / "official" / name / revision[:12]


def _tables_in(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if UserFile(path, path.name).suffix in _TABLE_SUFFIXES
        and path.name not in _SAVED_BY_DATASETS
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and path.is_file()
    )
