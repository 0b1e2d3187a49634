"""A file to read, and the bound on how far it may expand."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from unfounded.errors import InputError
from unfounded.languages import Language
from unfounded.tables.files import UserFile

# Prose packs about fourfold, and a dump with every revision about thirtyfold.
LARGEST_EXPANSION = 200
ALWAYS_ALLOWED = 50_000_000
BLOCK = 1 << 18
_NEVER_DOCUMENTS = ("node_modules", "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class ReadOptions:
    """A column that is None is found by its usual names, and an encoding that is None is guessed."""

    language: Language
    text_column: str | None = None
    title_column: str | None = None
    score_column: str | None = None
    encoding: str | None = None


class File(UserFile):
    """`name` is the path as the user would know it, also inside an archive."""

    @property
    def stem(self) -> str:
        """The file's own name, without the suffixes of format and compression."""
        name = PurePosixPath(self.name).name
        return name[: name.lower().rindex(self.suffix)] if self.suffix else name

    @property
    def title(self) -> str:
        """A title for a document that names none."""
        return (self.stem if " " in self.stem else self.stem.replace("-", " ")).replace("_", " ")

    def blocks(self) -> Iterator[bytes]:
        """The content, unpacked."""
        with self.open() as content:
            given = 0
            while block := content.read(BLOCK):
                given += len(block)
                self.check_expansion(given)
                yield block

    def verify(self) -> None:
        """Unpack it once without using it, so that damage and endless content show before the slow work."""
        head = self.head(8)
        if self.suffix == ".parquet" and not head.startswith(b"PAR1"):
            raise self.damaged("it does not begin as Parquet does")
        with self.path.open("rb") as raw:
            is_packed = raw.read(8) != head
        if is_packed:
            for _ in self.blocks():
                pass

    def check_expansion(self, unpacked: int) -> None:
        if unpacked > ALWAYS_ALLOWED and unpacked > LARGEST_EXPANSION * self.path.stat().st_size:
            raise InputError(
                f"{self.name} expands to more than {LARGEST_EXPANSION} times its size, which real data does not. "
                "If you trust it, unpack it yourself and give the result."
            )

    def damaged(self, cause: object) -> InputError:
        return InputError(f"{self.name} is cut off or damaged ({cause}). Download or copy it again, whole.")


def is_hidden(name: str) -> bool:
    """`~$` begins the lock file of a document that is open in Office."""
    return name.startswith((".", "~$")) or name in _NEVER_DOCUMENTS
