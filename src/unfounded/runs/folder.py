"""A run folder: who may write to it, what it was started with, and its files."""

import json
import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import ValidationError

from unfounded.errors import InputError, UnfoundedError, writing
from unfounded.models import CallStore
from unfounded.records import Record
from unfounded.report.summary import FORMAT
from unfounded.runs.memo import StoredMemo
from unfounded.runs.storage import LOCK, json_document, locked, refuse_later_format, write_files

MANIFEST = "run.json"
ITEMS = "items.jsonl"
RESULTS = "results.jsonl"
SUMMARY = "summary.json"
REPORT = "report.html"
CALLS = "calls.sqlite"
_MEMO = "work.sqlite"

Setup = Mapping[str, Any]
Stored = TypeVar("Stored", bound=Record)


class Manifest(Record):
    """What a folder was started with. `setup` is keyed by flag, and is None while it may still change.

    A "bench" folder has one subject. A "subjects" folder has a "bench" folder for each, and the items that they share.
    """

    format: int = FORMAT
    kind: Literal["bench", "subjects", "generate"]
    subject: str | None = None
    judge: str | None = None
    seed: int
    setup: dict[str, Any] | None


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.calls = CallStore(path / CALLS)

    @cached_property
    def memo(self) -> StoredMemo:
        return StoredMemo(self.path / _MEMO)

    def manifest(self) -> Manifest | None:
        return read_record(self.path / MANIFEST, Manifest) if (self.path / MANIFEST).is_file() else None

    def save(self, manifest: Manifest) -> None:
        write_files({self.path / MANIFEST: json_document(manifest.model_dump(mode="json"))})

    @contextmanager
    def held(self) -> Iterator[None]:
        """Make the folder if need be, and keep other processes out. One that got no work is not left behind."""
        with writing(self.path):
            self._require_ours()
        with locked(
            self.path, f"Another process is working in {self.path}. Wait for it to end, or choose another --out."
        ):
            is_new = not (self.path / MANIFEST).exists()
            try:
                yield
            finally:
                is_unused = is_new and not self._has_work()
                self._close()
                if is_unused:
                    self._remove_files()

    def require_same(self, stored: Setup | None, asked: Setup) -> None:
        """Refuse to resume with other settings, naming each. Flags that `asked` lacks are not compared."""
        differences = [
            f"{flag} was {_shown(stored.get(flag))} and is now {_shown(value)}"
            for flag, value in asked.items()
            if stored is not None and _identity(flag, stored.get(flag)) != _identity(flag, value)
        ]
        if differences:
            raise InputError(
                f"{self.path} holds a run with other settings: {'; '.join(differences)}. "
                "Use its settings to resume it (only --judge may change), or choose another --out."
            )

    def subject_folder(self, subject: str) -> "RunFolder":
        """The folder that this subject has here, or else a free one named after it."""
        for folder in self.subject_folders():
            if (manifest := folder.manifest()) and manifest.subject == subject:
                return folder
        path, number = self.path / _slug(subject), 1
        while (path / MANIFEST).exists() or path.is_file():
            number += 1
            path = self.path / f"{_slug(subject)}-{number}"
        return RunFolder(path)

    def subject_folders(self) -> list["RunFolder"]:
        return [RunFolder(path.parent) for path in sorted(self.path.glob(f"*/{MANIFEST}"))]

    def discard(self) -> None:
        """Remove the files that a run keeps for resuming, and the folder if nothing else is in it."""
        self._close()
        self._remove_files()
        with suppress(OSError):
            self.path.rmdir()

    def _require_ours(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file. --out needs a folder.")
        if self.path.is_dir() and self.manifest() is None:  # reading it refuses a later format
            # A shell may already have opened the run's log there.
            names = [each.name for each in self.path.iterdir() if not each.name.startswith(".")]
            if strangers := sorted(name for name in names if not name.endswith((".log", ".out"))):
                raise InputError(
                    f"{self.path} is not the folder of a bench run, and is not empty (it holds {strangers[0]}). "
                    f"Give --out a new folder, such as {self.path / 'run'}."
                )

    def _has_work(self) -> bool:
        try:
            has_memo = (self.path / _MEMO).exists() and not self.memo.is_empty()
        except UnfoundedError:  # it could not even be made
            has_memo = False
        return has_memo or any((self.path / name).exists() for name in (ITEMS, CALLS))

    def _close(self) -> None:
        self.calls.close()
        if memo := self.__dict__.pop("memo", None):
            memo.close()

    def _remove_files(self) -> None:
        logs = [database + suffix for database in (CALLS, _MEMO) for suffix in ("", "-wal", "-shm")]
        for name in (ITEMS, *logs, MANIFEST, LOCK):
            with suppress(OSError):
                (self.path / name).unlink()


def default_folder(subjects: Sequence[str]) -> Path:
    """A new folder for each run: only `--out` resumes."""
    label = _slug(subjects[0]) if len(subjects) == 1 else f"{len(subjects)}-subjects"
    return Path("unfounded-runs", f"{datetime.now():%Y%m%d-%H%M}-{label}-{secrets.token_hex(2)}")


def read_record(path: Path, kind: type[Stored]) -> Stored:
    """One of the JSON files that carry a format number."""
    try:
        fields = json.loads(path.read_bytes())
        refuse_later_format(fields, FORMAT, path)
        return kind.model_validate(fields)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        cause = "its fields are not a run's" if isinstance(error, ValidationError) else "it is not JSON"
        raise InputError(
            f"{path} is damaged or belongs to another program: {cause}. Restore it, or use another folder."
        ) from error


def _slug(subject: str) -> str:
    """The last part of a model's name, without its provider and address, as a folder's name."""
    name = subject.partition(":")[2].partition("@")[0].replace("\\", "/").rstrip("/").rpartition("/")[2]
    return re.sub(r"[^\w.]+", "-", name).strip("-.").lower()[:60] or "subject"


def _identity(flag: str, value: Any) -> Any:
    """A corpus is its content: it may be moved and renamed."""
    return value.rpartition("@")[2] if flag == "--corpus" and isinstance(value, str) else value


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{name}={each}" for name, each in value.items()]
    if isinstance(value, list):
        value = ",".join(map(str, value)) or None
    return "not set" if value is None else str(value)
