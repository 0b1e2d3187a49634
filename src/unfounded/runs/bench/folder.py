"""The folder of a bench run: what it was started with, and what it keeps for resuming."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from unfounded.errors import InputError, UnfoundedError, writing
from unfounded.models import CallStore
from unfounded.records import Record
from unfounded.results.records import FORMAT, RunSummary
from unfounded.results.run import CALLS, ITEMS, MANIFEST, SUMMARY, read_record, subject_folders
from unfounded.runs.folder import keep_out_of_git, slug
from unfounded.runs.store import Store
from unfounded.storage import LOCK, json_document, locked, write_files

_WORK = "work.sqlite"

Setup = Mapping[str, Any]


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
    asked_at: str | None = None  # when the subject last answered
    is_asking_again: bool = False  # --fresh has dropped the subject's answers, and the figures are still the old ones


class BenchFolder:
    """Nothing in it is more readable than the `inputs`."""

    def __init__(self, path: Path, inputs: Sequence[Path] = ()) -> None:
        self.path = path
        self.inputs = inputs
        self.calls = CallStore(path / CALLS)

    @cached_property
    def store(self) -> Store:
        return Store(self.path / _WORK, reads_back=True)

    def manifest(self) -> Manifest | None:
        return read_record(self.path / MANIFEST, Manifest) if (self.path / MANIFEST).is_file() else None

    def finished_summary(self) -> RunSummary | None:
        """That of a run in which nothing is pending."""
        manifest = self.manifest()
        with suppress(InputError):
            summary = read_record(self.path / SUMMARY, RunSummary)
            if manifest and not manifest.is_asking_again and not any(b.pending for b in summary.benchmarks.values()):
                return summary
        return None

    def amend(self, **fields: Any) -> None:
        if manifest := self.manifest():
            self.save(manifest.model_copy(update=fields))

    def save(self, manifest: Manifest) -> None:
        keep_out_of_git(self.path)
        write_files({self.path / MANIFEST: json_document(manifest.model_dump(mode="json"))}, self.inputs)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Make the folder if need be, and keep other processes out. One that got no work is not left behind."""
        with writing(self.path):
            self._require_ours()
        with locked(
            self.path,
            f"Another process is working in {self.path}. Wait for it to end, or choose another --out.",
            self.inputs,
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

    def subject_folder(self, subject: str) -> "BenchFolder":
        """The folder that this subject has here, or else a free one named after it."""
        for folder in self.subject_folders():
            if (manifest := folder.manifest()) and manifest.subject == subject:
                return folder
        path, number = self.path / slug(subject), 1
        while (path / MANIFEST).exists() or path.is_file():
            number += 1
            path = self.path / f"{slug(subject)}-{number}"
        return BenchFolder(path, self.inputs)

    def subject_folders(self) -> list["BenchFolder"]:
        return [BenchFolder(path, self.inputs) for path in subject_folders(self.path)]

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
            has_stored = (self.path / _WORK).exists() and not self.store.is_empty
        except UnfoundedError:  # it could not even be made
            has_stored = False
        return has_stored or any((self.path / name).exists() for name in (ITEMS, CALLS))

    def _close(self) -> None:
        self.calls.close()
        if store := self.__dict__.pop("store", None):
            store.close()

    def _remove_files(self) -> None:
        logs = [database + suffix for database in (CALLS, _WORK) for suffix in ("", "-wal", "-shm")]
        for name in (ITEMS, *logs, MANIFEST, LOCK):
            with suppress(OSError):
                (self.path / name).unlink()


def _identity(flag: str, value: Any) -> Any:
    """A corpus is its content: it may be moved and renamed."""
    return value.rpartition("@")[2] if flag == "--corpus" and isinstance(value, str) else value


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{name}={each}" for name, each in value.items()]
    if isinstance(value, list):
        value = ",".join(map(str, value)) or None
    return "not set" if value is None else str(value)
