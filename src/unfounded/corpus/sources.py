"""From what the user names (files, folders, addresses, presets, a wiki's pages) to entries."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from unfounded.cache import cache_folder
from unfounded.corpus.build import Source
from unfounded.corpus.download import download, is_url, without_secrets
from unfounded.corpus.entries import Read
from unfounded.corpus.presets import preset_downloads, preset_language
from unfounded.corpus.readers import ReadOptions, read_paths
from unfounded.corpus.readers.mediawiki_api import WikiPages, read_wiki
from unfounded.corpus.readers.wikirank import GOODWIKI_EDGES, with_wikirank
from unfounded.errors import InputError
from unfounded.paths import user_path

Place = str | Path


@dataclass(frozen=True)
class Recipe:
    """All that a corpus is built from."""

    places: Sequence[Place]
    options: ReadOptions
    wiki: WikiPages | None = None
    wikirank: tuple[Place, Place] | None = None
    licence: str | None = None

    @property
    def name(self) -> str:
        places = [*map(str, self.places), *([self.wiki.address(self.options.language)] if self.wiki else [])]
        return ", ".join(without_secrets(place) if is_url(place) else place for place in places)

    @contextmanager
    def opened(self, scratch: Path) -> Iterator[Source]:
        """Downloads outlive an interruption, but neither a finished build nor the discovery that they are damaged."""
        places, wikirank = self.places, self.wikirank
        if preset := preset_of(places):
            downloads = preset_downloads(preset)
            places, wikirank = downloads.documents, wikirank or downloads.wikirank
        everything = [*places, *(wikirank or ())]
        local = {place: _existing(place) for place in everything if not is_url(str(place))}
        fetched = {place: download(str(place)) for place in everything if place not in local}
        paths = local | fetched
        files = read_paths([paths[place] for place in places], self.options, scratch, all_needed=bool(preset))
        entries: Iterable[Read] = files
        replies = cache_folder() / "downloads" / hashlib.sha256(repr(self.wiki).encode()).hexdigest()[:16]
        if self.wiki:
            entries = chain(entries, read_wiki(self.wiki, self.options.language, replies))
        if wikirank:
            entries = with_wikirank(entries, paths[wikirank[0]], paths[wikirank[1]])
        try:
            yield Source(self.name, entries, self.licence, ("wikirank", GOODWIKI_EDGES) if wikirank else None)
        except InputError as error:
            _forget([path for path in fetched.values() if _is_blamed(path, error, by_preset=bool(preset))], replies)
            raise
        finally:
            files.close()  # after an error, this ends its progress bar
        _forget(list(fetched.values()), replies)


def preset_of(places: Sequence[Place]) -> str | None:
    """A preset's name stands alone, and as text: a `Path` or `./goodwiki` is a path."""
    is_preset = len(places) == 1 and isinstance(places[0], str) and preset_language(places[0])
    return str(places[0]) if is_preset else None


def existing_path(place: Place) -> Path | None:
    try:
        path = user_path(place)
        return path if str(place) and path.exists() else None
    except OSError:  # a name that is too long
        return None


def _existing(place: Place) -> Path:
    path = existing_path(place)
    if path is None:
        raise InputError(
            f"There is no file or folder called {str(place)!r}. Check the path. "
            "The presets, given one at a time, are goodwiki and wikipedia-CODE, such as wikipedia-simple."
        )
    return path


def _is_blamed(path: Path, error: InputError, *, by_preset: bool) -> bool:
    """A wrong column's name is the user's to mend, and must not cost a second download."""
    return path.parent.name in str(error) and (by_preset or "-column" not in str(error))


def _forget(downloads: list[Path], replies: Path) -> None:
    shutil.rmtree(replies, ignore_errors=True)
    for path in downloads:
        path.unlink(missing_ok=True)
