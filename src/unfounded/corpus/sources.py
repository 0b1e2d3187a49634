"""From what the user names (files, folders, addresses, presets) to a source of entries."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from unfounded.corpus.build import Source
from unfounded.corpus.download import download, is_url, shown
from unfounded.corpus.presets import preset_downloads, preset_language
from unfounded.corpus.readers import ReadOptions, read_paths
from unfounded.corpus.readers.wikirank import GOODWIKI_EDGES, with_wikirank
from unfounded.errors import InputError

Place = str | Path


def as_preset(place: Place) -> str | None:
    """A preset's name is one unless it is given as a path that exists, such as `./goodwiki`."""
    return str(place) if preset_language(str(place)) and (isinstance(place, str) or not place.exists()) else None


@contextmanager
def opened_source(
    places: Sequence[Place], options: ReadOptions, scratch: Path, wikirank: tuple[Place, Place] | None = None
) -> Iterator[Source]:
    """Fetch what is remote. Downloads outlive an interruption, but neither a finished build nor proof of damage."""
    name = ", ".join(shown(str(place)) if is_url(str(place)) else str(place) for place in places)
    preset = as_preset(places[0]) if len(places) == 1 else None
    if preset:
        downloads = preset_downloads(preset)
        places, wikirank = downloads.documents, wikirank or downloads.wikirank
    everything = [*places, *(wikirank or ())]
    local = {place: _existing(place) for place in everything if not is_url(str(place))}
    fetched = {place: download(str(place)) for place in everything if place not in local}
    paths = local | fetched
    entries = read_paths([paths[place] for place in places], options, scratch, all_needed=bool(preset))
    try:
        if wikirank:
            ranked = with_wikirank(entries, paths[wikirank[0]], paths[wikirank[1]])
            yield Source(name, ranked, fixed_bins=("wikirank", GOODWIKI_EDGES))
        else:
            yield Source(name, entries)
    except InputError as error:
        blamed = [path for path in fetched.values() if path.as_posix() in str(error).replace("\\", "/")]
        _delete(blamed)
        raise
    _delete(list(fetched.values()))


def _existing(place: Place) -> Path:
    path = Path(place).expanduser()
    if not str(place) or not path.exists():
        raise InputError(
            f"There is no file or folder called {str(place)!r}. Check the path. "
            "The presets, given one at a time, are goodwiki and wikipedia-CODE, such as wikipedia-simple."
        )
    return path


def _delete(downloads: list[Path]) -> None:
    for path in downloads:
        path.unlink(missing_ok=True)
