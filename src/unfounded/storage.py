"""Writing files: whole or not at all, and no more readable than what they were made from."""

import hashlib
import json
import os
import re
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from unfounded.errors import InputError, writing

LOCK = ".lock"

# Valid in a JSON string, but many readers of JSON Lines take them for line ends.
_LINE_SEPARATORS = re.compile("[\x85\u2028\u2029]")
_removed: dict[Path, os.stat_result] = {}  # by `remove_for_now`


def refuse_later_format(fields: object, latest: int, path: str | Path) -> None:
    if isinstance(fields, dict) and isinstance(found := fields.get("format"), int) and found > latest:
        raise InputError(f"{path} is in format {found}, and this release reads up to {latest}. Upgrade unfounded.")


def fingerprint(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def json_line(row: object) -> str:
    line = json.dumps(row, ensure_ascii=False) + "\n"
    return line if line.isascii() else _LINE_SEPARATORS.sub(lambda mark: f"\\u{ord(mark[0]):04x}", line)


def json_document(value: object) -> list[str]:
    return [json.dumps(value, ensure_ascii=False, indent=2), "\n"]


def is_stream(path: Path) -> bool:
    """A pipe or a device, which cannot be replaced, and beside which nothing can be kept."""
    place = path.absolute()
    return place.is_relative_to("/dev/fd") or place.parent == Path("/dev") or (path.exists() and not path.is_file())


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.partial")


class Draft:
    """The next content of `path`, under a hidden name until `publish`. Leaving its `with` block discards what is left.

    It gets the mode of the file that it replaces, less what would show it to somebody who cannot read the `inputs`.
    """

    def __init__(self, path: Path, inputs: Sequence[Path] = ()) -> None:
        self.path = path
        with writing(path):
            self._target = None if is_stream(path) else path.resolve()  # a link stays a link
            # Behind /dev/stdout may be a file that the shell has opened with >>.
            self.file = path.open("ab") if self._target is None else _create_draft(self._target, inputs)

    def __enter__(self) -> "Draft":
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(OSError):
            self.file.close()
        if self._target:
            draft_of(self._target).unlink(missing_ok=True)

    def write(self, text: str) -> None:
        with writing(self.path):
            self.file.write(text.encode(errors="backslashreplace"))  # half a surrogate pair gets JSON's escape

    def seal(self) -> None:
        with writing(self.path), self.file:
            self.file.flush()
            if self._target:
                os.fsync(self.file.fileno())

    def publish(self) -> None:
        if not self.file.closed:
            self.seal()
        if self._target:
            with writing(self.path):
                draft_of(self._target).replace(self._target)


def write_files(
    files: Mapping[Path, Iterable[str]], inputs: Sequence[Path] = (), *, after: Iterable[Draft] = ()
) -> None:
    """All are on the disk before the first takes its place, so that a full one leaves the earlier set whole."""
    with ExitStack() as stack:
        drafts = {path: stack.enter_context(Draft(path, inputs)) for path in files}
        for path, draft in drafts.items():
            for text in files[path]:
                draft.write(text)
        for step in (Draft.seal, Draft.publish):
            for draft in (*after, *drafts.values()):
                step(draft)


def remove_for_now(path: Path) -> None:
    """The file that this process next writes there gets its mode, as if it had replaced it."""
    target = path.resolve()
    _removed[target] = target.stat()
    target.unlink()


def make_private(folder: Path) -> None:
    """For its owner alone. It is made if need be, and so are the folders above it."""
    for missing in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
        missing.mkdir(0o700, exist_ok=True)
    with suppress(OSError):  # somebody else's, or on a file system without modes
        folder.chmod(0o700)


@contextmanager
def locked(folder: Path, busy_message: str, inputs: Sequence[Path] = ()) -> Iterator[None]:
    """Make the folder if need be, and keep other processes out. If it gets no file, nothing is left behind."""
    lock = FileLock(folder / LOCK, blocking=False)
    with writing(folder):
        made = [each for each in (folder, *folder.parents) if not each.exists()]
        folder.mkdir(0o777 & ~_withheld(folder.resolve(), inputs), parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(busy_message) from None
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            if all(each.name == LOCK for each in folder.iterdir()):
                (folder / LOCK).unlink(missing_ok=True)
                for each in made:
                    each.rmdir()


def _create_draft(target: Path, inputs: Sequence[Path]) -> BinaryIO:
    target.parent.mkdir(parents=True, exist_ok=True)
    allowed = ~_withheld(target, inputs)
    old = target.stat() if target.exists() else _removed.pop(target, None)
    draft_of(target).unlink(missing_ok=True)  # left by a killed process
    mode = 0o600 if old else 0o666 & allowed
    file = open(draft_of(target), "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
    if old and os.name == "posix":
        try:
            os.fchown(file.fileno(), old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
        except OSError:
            allowed &= ~stat.S_IRWXG  # the mode was meant for another group
        with suppress(OSError):
            os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode) & allowed)
    return file


def _withheld(place: Path, inputs: Sequence[Path]) -> int:
    """The permission bits of those who cannot read some input, or enter a folder that it is in and `place` is not."""
    if os.name != "posix":
        return 0
    nearest = next(each for each in (place, *place.parents) if each.exists())
    groups = {nearest.stat().st_gid} if nearest == place else {nearest.stat().st_gid, os.getegid()}
    folders = {each for path in inputs for each in path.resolve().parents if not place.is_relative_to(each)}
    withheld = 0
    for path, bit in [*((each, stat.S_IROTH) for each in inputs), *((each, stat.S_IXOTH) for each in folders)]:
        with suppress(OSError):
            if not (status := path.stat()).st_mode & bit:
                is_shared_with_group = status.st_mode & bit << 3 and groups == {status.st_gid}
                withheld |= stat.S_IRWXO if is_shared_with_group else stat.S_IRWXO | stat.S_IRWXG
    return withheld
