"""Where corpora live. Those with names are the user's data; the index of a path is cache."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from unfounded import progress
from unfounded.cache import built_once, cache_folder
from unfounded.corpus.build import Source, build_corpus
from unfounded.corpus.download import file_name, is_url
from unfounded.corpus.presets import preset_language
from unfounded.corpus.readers import ReadOptions, files_under
from unfounded.corpus.sources import Place, as_preset, opened_source
from unfounded.corpus.store import FORMAT, Corpus
from unfounded.errors import InputError, writing
from unfounded.languages import Language, load_language
from unfounded.version import __version__

STARTER = "starter"
SUFFIX = ".corpus"
_NAME = re.compile(r"\w[\w.-]{0,79}")

SourceOpener = Callable[[Path], AbstractContextManager[Source]]


def corpus_folder() -> Path:
    return Path(os.environ.get("UNFOUNDED_DATA") or user_data_path("unfounded")).expanduser() / "corpora"


def open_corpus(name_or_path: Place | None = None, language: Language | None = None) -> Corpus:
    """Open a corpus by its name or a preset's, or index a file or folder if it is new or has changed.

    None is the starter corpus. Without `language`, a corpus is opened in its own, and a path is read as English.
    """
    if name_or_path is None or str(name_or_path) == STARTER:
        return _open_starter(language or load_language())
    name, path = str(name_or_path), Path(name_or_path).expanduser()
    is_there = bool(name) and os.path.exists(path)  # noqa: PTH110 (Path.exists raises on a name that is too long)
    if _is_stored(name) and not (is_there and isinstance(name_or_path, Path)):
        if is_there:
            progress.note(f"Using the corpus that was added as {name}. To read the path instead, write ./{name}")
        corpus = Corpus(_file(name), name)
    elif is_there and path.suffix == SUFFIX and path.is_file():
        corpus = Corpus(path, path.stem)
    elif is_there:
        corpus = _open_path(path, language or load_language())
    elif code := preset_language(name):
        _require_language(name, code, language)
        corpus = _store(name, load_language(code), _opener([name], ReadOptions(load_language(code))), if_exists="keep")
    else:
        raise InputError(
            f"There is no corpus, file or folder called {name!r}. Check the path, or build it with: "
            f"unfounded corpus add SOURCE --name NAME. Known names: {', '.join([*corpus_names(), STARTER])}."
        )
    _require_language(corpus.name, corpus.about.language, language)
    return corpus


def add_corpus(
    *places: Place,
    name: str | None = None,
    language: Language | None = None,
    text_column: str | None = None,
    title_column: str | None = None,
    score_column: str | None = None,
    wikirank: tuple[Place, Place] | None = None,
    licence: str | None = None,
    replace: bool = False,
) -> Corpus:
    """Build a named corpus from files, folders, addresses or one preset. It appears whole or not at all."""
    if not places:
        raise InputError("Name a file, a folder, an address or a preset such as goodwiki.")
    preset = as_preset(places[0])
    code = preset and preset_language(preset)
    if preset and code:
        _require_language(preset, code, language)
    options = ReadOptions(language or load_language(code or "en"), text_column, title_column, score_column)
    opener = _opener(places, options, wikirank, licence)
    name = _default_name(places[0]) if name is None else name
    return _store(name, options.language, opener, if_exists="replace" if replace else "refuse")


def corpus_names() -> list[str]:
    return sorted(file.stem for file in corpus_folder().glob(f"*{SUFFIX}"))


def remove_corpus(name: str) -> None:
    """Delete a named corpus. The files that it was built from are not touched."""
    if not _is_stored(name):
        raise InputError(f"No corpus was added as {name!r}. Added so far: {', '.join(corpus_names()) or 'none'}.")
    with writing(_file(name)):
        _file(name).unlink()


def _opener(
    places: Sequence[Place],
    options: ReadOptions,
    wikirank: tuple[Place, Place] | None = None,
    licence: str | None = None,
) -> SourceOpener:
    @contextmanager
    def opener(scratch: Path) -> Iterator[Source]:
        with opened_source(places, options, scratch, wikirank) as source:
            yield replace(source, licence=licence)

    return opener


def _store(name: str, language: Language, opener: SourceOpener, *, if_exists: str) -> Corpus:
    if not _NAME.fullmatch(name) or name == STARTER:
        raise InputError(
            f"A corpus cannot be called {name!r}. Give --name up to 80 letters, digits, dots and hyphens, "
            f"other than {STARTER!r}."
        )
    target = _file(name)
    drafts = target.parent / ".drafts"
    with writing(target):
        drafts.mkdir(parents=True, exist_ok=True)
        with FileLock(drafts / f"{name}.lock"):
            if target.exists() and if_exists == "refuse":
                raise InputError(f"There is already a corpus called {name}. Add --replace, or choose another --name.")
            if not target.exists() or if_exists == "replace":
                _build(opener, language, target, drafts / f"{name}.partial")
    return Corpus(target, name)


def _build(opener: SourceOpener, language: Language, target: Path, scratch: Path) -> None:
    shutil.rmtree(scratch, ignore_errors=True)  # left by a killed process
    scratch.mkdir()
    try:
        with opener(scratch) as source:
            build_corpus(source, language, scratch / "draft", scratch)
            (scratch / "draft").replace(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _open_starter(language: Language) -> Corpus:
    folder = Path(__file__).parent / STARTER / language.code
    if not folder.is_dir():
        raise InputError(f"There is no starter corpus in {language.name}. Name a corpus with --corpus.")
    return Corpus(_indexed(folder, language), STARTER, is_starter=True)


def _open_path(path: Path, language: Language) -> Corpus:
    corpus = Corpus(_indexed(path, language), _default_name(path))
    for problem in corpus.about.problems[:3]:
        progress.note(f"Left out: {problem}")
    if corpus.about.skipped > 3:
        progress.note(f"{corpus.about.skipped - 3:,} more were left out of {path}.")
    return corpus


def _indexed(path: Path, language: Language) -> Path:
    place = _digest([os.fsencode(path.resolve()), language.code.encode()])
    state = _digest([f"{FORMAT} {__version__}".encode(), *(_stamp(file, path) for file in files_under(path))])

    def build(folder: Path) -> None:
        _build(_opener([path], ReadOptions(language)), language, folder / "index", folder / "scratch")
        for stale in (cache_folder() / "corpora" / place).glob("?" * len(state)):
            shutil.rmtree(stale, ignore_errors=True)

    return built_once(f"corpora/{place}/{state}", build) / "index"


def _stamp(file: Path, root: Path) -> bytes:
    status = ""
    with suppress(OSError):
        stat = file.stat()
        # The time of the last change of status, because copying and unpacking can preserve that of the content.
        status = f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
    return os.fsencode(f"{file.relative_to(root)} {status}")


def _digest(parts: Sequence[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def _default_name(place: Place) -> str:
    name = file_name(str(place)) if is_url(str(place)) else Path(os.path.normpath(Path(place).absolute())).name
    return re.sub(r"[^\w-]+", "-", name.lstrip(".").partition(".")[0]).strip("-")[:80] or "corpus"


def _require_language(name: str, code: str, language: Language | None) -> None:
    if language and language.code != code:
        raise InputError(f"The language of the corpus {name} is {code}, not {language.code}. Give --lang {code}.")


def _is_stored(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and _file(name).is_file()


def _file(name: str) -> Path:
    return corpus_folder() / f"{name}{SUFFIX}"
