"""Where corpora live. Those with names are the user's data; the index of a path is cache."""

import dataclasses
import hashlib
import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from unfounded import progress
from unfounded.cache import built_once, cache_folder, draft_folder, locked
from unfounded.corpus.build import build_corpus, index_again
from unfounded.corpus.download import file_name, is_url
from unfounded.corpus.entries import Entry
from unfounded.corpus.presets import preset_language
from unfounded.corpus.readers import ReadOptions, files_under, read_paths
from unfounded.corpus.readers.mediawiki_api import WikiPages
from unfounded.corpus.sources import Place, Recipe, existing_path, preset_of
from unfounded.corpus.store import FORMAT, Corpus
from unfounded.errors import InputError, writing
from unfounded.languages import LANGUAGES, Language, load_language
from unfounded.languages.recognition import ENGLISH, corpus_language
from unfounded.paths import data_folder, user_path
from unfounded.storage import make_private
from unfounded.tables.encoding import known_encoding
from unfounded.version import __version__

STARTER = "starter"
SUFFIX = ".corpus"
_COPIES, _SOURCE = "corpora", "source"  # in the cache
_DIGEST_LENGTH = 16
_NAME = re.compile(r"\w[\w.-]{0,79}")
_DOCUMENTS_TO_GUESS, _CHARACTERS_TO_GUESS = 5, 400
_PROBLEMS_NOTED_ON_EACH_USE = 5


def corpus_folder() -> Path:
    return data_folder() / "corpora"


def open_corpus(name_or_path: Place | None = None, language: Language | str | None = None) -> Corpus:
    """Open a corpus by its name or a preset's, or index a file or folder if it is new or has changed.

    None is the starter corpus. `language` may be a code, such as "ko". Without it, a corpus is opened in its own,
    and a path is read as Korean if its first documents are, and otherwise as English.
    """
    language = load_language(language) if isinstance(language, str) else language
    if name_or_path is None or str(name_or_path) == STARTER:
        return _open_starter(language or load_language())
    name, path = str(name_or_path), existing_path(name_or_path)
    if _is_stored(name) and not (path and isinstance(name_or_path, Path)):
        if path:
            progress.note(f"Using the corpus that was added as {name}. To read the path instead, write ./{name}")
        corpus = _up_to_date(Corpus(_file(name), name))
    elif path and path.suffix == SUFFIX and path.is_file():
        corpus = Corpus(path, path.stem)
        if not corpus.index_is_current():
            progress.note(f"{path} was indexed by another release, and search may miss words. Build it again.")
    elif path:
        corpus = _open_path(path, language)
    elif code := preset_language(name):
        _require_language(name, code, language)
        corpus = _store(name, Recipe([name], ReadOptions(load_language(code))), if_exists="keep")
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
    language: Language | str | None = None,
    text_column: str | None = None,
    title_column: str | None = None,
    score_column: str | None = None,
    encoding: str | None = None,
    wiki: WikiPages | None = None,
    wikirank: tuple[Place, Place] | None = None,
    licence: str | None = None,
    replace: bool = False,
) -> Corpus:
    """Build a named corpus from files, folders, addresses, a preset or a wiki. It appears whole or not at all.

    What cannot be read is left out and noted. `corpus.about` counts it in `skipped`, and explains it in `problems`.
    """
    if not places and not wiki:
        raise InputError(
            "Name a file, a folder, an address or a preset such as goodwiki, or give --title or --category."
        )
    encoding = encoding and known_encoding(encoding)
    language = load_language(language) if isinstance(language, str) else language
    preset = preset_of(places)
    code = preset and preset_language(preset)
    if preset and code:
        _require_language(preset, code, language)
    options = ReadOptions(
        load_language(code) if code else language or load_language(), text_column, title_column, score_column, encoding
    )
    if not (language or preset) and places and (path := existing_path(places[0])):
        options = dataclasses.replace(options, language=_guess_language(path, options))
    if name is None:
        if not places:
            raise InputError("A corpus of a wiki's pages needs a name. Give --name NAME.")
        name = _default_name(places[0])
    recipe = Recipe(places, options, wiki, wikirank, licence)
    corpus = _store(name, recipe, if_exists="replace" if replace else "refuse")
    if unnoted := _note_problems(corpus, len(corpus.about.problems)):
        progress.note(f"And {unnoted:,} more.")
    return corpus


def corpus_names() -> list[str]:
    return sorted(file.stem for file in corpus_folder().glob(f"*{SUFFIX}"))


def stored_corpora() -> Iterator[Corpus | InputError]:
    """Each named corpus, or why it cannot be opened."""
    for name in corpus_names():
        try:
            yield Corpus(_file(name), name)
        except InputError as error:
            yield error


class Copy(NamedTuple):
    """The index of a path, which holds all of its text."""

    source: str
    corpus: Corpus


def cached_copies() -> Iterator[Copy]:
    """Those of the user's own paths. `source` is absolute, where the release that made the copy recorded that."""
    for index in sorted((cache_folder() / _COPIES).glob(f"*/{'?' * _DIGEST_LENGTH}/index-*")):
        with suppress(InputError):
            corpus, recorded = Corpus(index, index.parts[-3]), index.with_name(_SOURCE)
            source = os.fsdecode(recorded.read_bytes()) if recorded.is_file() else corpus.about.source
            if Path(source).parent.parts[-2:] != ("corpus", STARTER):
                yield Copy(source, corpus)


def remove_corpus(name: str) -> None:
    """Delete a named corpus, or else the copies of a path. The files that they were built from are not touched."""
    if _is_stored(name):
        with writing(_file(name)):
            _file(name).unlink()
        return
    path = user_path(name).resolve()
    places = {cache_folder() / _place(path, each) for each in ["language", *(f"index-{c}" for c in LANGUAGES.names())]}
    for copy in cached_copies():
        copy.corpus.close()
        if name in (copy.source, copy.corpus.name):
            places.add(copy.corpus.path.parents[1])
    if not (name and (found := [place for place in places if place.is_dir()])):
        raise InputError(f"No corpus was added as {name!r}, and no such path has a copy. See: unfounded corpus list")
    for place in found:
        with writing(place):
            shutil.rmtree(place)


def corpus_inputs(name_or_path: Place) -> list[Path]:
    """What an output that quotes the corpus must be as private as: its path, and one of each kind of thing in it."""
    name, path = str(name_or_path), existing_path(name_or_path)
    if name == STARTER or (preset_language(name) and not path):
        return []
    if _is_stored(name) or not path:
        return [_file(name)] if _is_stored(name) else []
    kinds = {}
    for each in {part for file in files_under(path) for part in (file, file.parent) if part.is_relative_to(path)}:
        with suppress(OSError):
            kinds[each.stat().st_mode, each.stat().st_gid] = each
    return [path, *kinds.values()]


def _store(name: str, recipe: Recipe, *, if_exists: Literal["refuse", "keep", "replace"]) -> Corpus:
    if not _NAME.fullmatch(name) or name == STARTER:
        raise InputError(
            f"A corpus cannot be called {name!r}. Give --name up to 80 letters, digits, dots and hyphens, "
            f"other than {STARTER!r}."
        )
    target = _file(name)
    workplace = target.parent / ".drafts" / name
    with writing(target), locked(workplace):
        make_private(target.parent)
        if target.exists() and if_exists == "refuse":
            raise InputError(f"There is already a corpus called {name}. Add --replace, or choose another --name.")
        if not target.exists() or if_exists == "replace":
            _build(recipe, target, workplace)
    return Corpus(target, name)


def _build(recipe: Recipe, target: Path, workplace: Path) -> None:
    with draft_folder(workplace) as scratch, recipe.opened(scratch) as source:
        build_corpus(source, recipe.options.language, scratch / "draft", scratch)
        (scratch / "draft").chmod(0o600)
        (scratch / "draft").replace(target)


def _up_to_date(corpus: Corpus) -> Corpus:
    if corpus.index_is_current():
        return corpus
    corpus.close()
    with writing(corpus.path), tempfile.TemporaryDirectory(prefix=".", dir=corpus.path.parent) as scratch:
        draft = shutil.copyfile(corpus.path, Path(scratch) / "draft")
        index_again(draft, load_language(corpus.about.language))
        shutil.copymode(corpus.path, draft)
        draft.replace(corpus.path)
    return Corpus(corpus.path, corpus.name, is_starter=corpus.is_starter)


def _open_starter(language: Language) -> Corpus:
    folder = Path(__file__).parent / STARTER / language.code
    if not folder.is_dir():
        raise InputError(f"There is no starter corpus in {language.name}. Name a corpus with --corpus.")
    return _up_to_date(Corpus(_indexed(folder, language), STARTER, is_starter=True))


def _guess_language(path: Path, options: ReadOptions) -> Language:
    with (
        progress.task("Finding the documents' language"),
        progress.silenced(),
        tempfile.TemporaryDirectory() as scratch,
        closing(read_paths([path], options, Path(scratch))) as reads,
    ):
        code = _language_of(read.text for read in reads if isinstance(read, Entry))
    return load_language(code) if code else options.language


def _language_of(texts: Iterable[str]) -> str | None:
    sample = "\n".join(text[:_CHARACTERS_TO_GUESS] for text in islice(texts, _DOCUMENTS_TO_GUESS))
    return corpus_language(sample)


def _open_path(path: Path, language: Language | None) -> Corpus:
    corpus = _up_to_date(Corpus(_indexed(path, language or _remembered_language(path)), _default_name(path)))
    if unnoted := _note_problems(corpus, _PROBLEMS_NOTED_ON_EACH_USE):
        progress.note(f"And {unnoted:,} more. To list them, run: unfounded corpus add {shlex.quote(str(path))}")
    texts = (corpus.document(each).text for each in range(len(corpus)))
    if corpus.about.language == ENGLISH and (code := _language_of(texts)):
        name = LANGUAGES.load(code).name
        progress.note(f"The documents in {path} look {name}, but are read as English. Give --lang {code}.")
    return corpus


def _note_problems(corpus: Corpus, most: int) -> int:
    """Tell the user the first problems, and return how many that leaves."""
    noted = corpus.about.problems[:most]
    for problem in noted:
        progress.note(f"Left out: {problem}")
    return corpus.about.skipped - len(noted)


def _remembered_language(path: Path) -> Language:
    def write(file: Path) -> None:
        file.write_text(_guess_language(path, ReadOptions(load_language())).code, encoding="utf-8")

    return load_language(_derived(path, "language", write).read_text(encoding="utf-8"))


def _indexed(path: Path, language: Language) -> Path:
    recipe = Recipe([path], ReadOptions(language))
    return _derived(path, f"index-{language.code}", lambda file: _build(recipe, file, file))


def _derived(path: Path, name: str, write: Callable[[Path], None]) -> Path:
    """The cached file `name`, which `write` makes again whenever anything under `path` has changed."""
    place = _place(path, name)
    state = _digest([f"{FORMAT} {__version__}".encode(), *(_stamp(file, path) for file in files_under(path))])

    def build(folder: Path) -> None:
        write(folder / name)
        (folder / _SOURCE).write_bytes(os.fsencode(path.resolve()))
        for stale in (cache_folder() / place).glob("?" * len(state)):
            shutil.rmtree(stale, ignore_errors=True)

    with writing(cache_folder()):
        make_private(cache_folder() / _COPIES)
    return built_once(f"{place}/{state}", build) / name


def _place(path: Path, name: str) -> str:
    return f"{_COPIES}/{_digest([os.fsencode(path.resolve()), name.encode()])}"


def _stamp(file: Path, root: Path) -> bytes:
    status = ""
    with suppress(OSError):
        stat = file.stat()
        # The time of the last change of status, because copying and unpacking can preserve that of the content.
        status = f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
    return os.fsencode(f"{file.relative_to(root)} {status}")


def _digest(parts: Sequence[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:_DIGEST_LENGTH]


def _default_name(place: Place) -> str:
    name = file_name(str(place)) if is_url(str(place)) else Path(os.path.normpath(Path(place).absolute())).name
    return re.sub(r"[^\w-]+", "-", name.lstrip(".").partition(".")[0]).strip("-")[:80] or "corpus"


def _require_language(name: str, code: str, language: Language | None) -> None:
    if language and code not in (language.code, *language.also_reads):
        raise InputError(f"The language of the corpus {name} is {code}, not {language.code}. Give --lang {code}.")


def _is_stored(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and _file(name).is_file()


def _file(name: str) -> Path:
    return corpus_folder() / f"{name}{SUFFIX}"
