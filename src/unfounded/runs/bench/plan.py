"""What a run will do, worked out from its options alone. Making a plan calls no model and opens no corpus."""

import os
import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from unfounded import progress
from unfounded.benchmarks import BENCHMARKS
from unfounded.benchmarks.base import Request, Sizes
from unfounded.benchmarks.context import Context, Size
from unfounded.errors import InputError
from unfounded.judging.judge import Judge, load_judge
from unfounded.languages import load_language
from unfounded.models import CallStore, Manner, Model, ModelOptions, ModelSpec, Sampling, load_model
from unfounded.models.manner import read_params
from unfounded.models.prices import Prices
from unfounded.options import BenchOptions, as_specs
from unfounded.paths import user_path
from unfounded.records import Item
from unfounded.results.item_files import CorpusStamp, ItemSet, Origin, read_item_sets
from unfounded.results.run import ITEMS
from unfounded.runs.bench.selection import AnyBenchmark, benchmark_ids, carried_settings, load_benchmarks
from unfounded.runs.calls import judge_manner, model_options, writer_manner
from unfounded.version import __version__
from unfounded.writers import Writer, load_writer

if TYPE_CHECKING:
    from unfounded.corpus import Corpus

_MOST_ITEMS = 1_000_000


class Plan:
    """The benchmarks, the language, the roles and the corpus, and any items that a file already gives.

    Attributes:
        carried: The settings that came with the items of `--items`, by `BENCHMARK.NAME`.
        responses: The files of `--responses`.
    """

    def __init__(self, options: BenchOptions, *, is_batch: bool = False) -> None:
        _require_sound(options)
        self.responses = [user_path(each) for each in as_specs(options.responses or [])]
        self.prices = Prices(options.price)
        self.options = options
        self.size = cast(Size, options.size or "quick")
        self._model_options = model_options(options)
        self._judge_manner, self._writer_manner = judge_manner(options), writer_manner(options)
        only = None if options.only is None else benchmark_ids(options.only)
        self._benchmarks_in_file = 0
        self._from_file = self._read_items_file(only)
        settings = {**options.settings, **({"cot": True} if options.cot else {})}
        ids = only or list(self._from_file) or self._all_benchmarks()
        self.carried = carried_settings(
            {name: each.origin.settings for name, each in self._from_file.items()}, settings
        )
        self.benchmarks = load_benchmarks(ids, settings | self.carried)
        if is_batch or self.responses:
            self._keep_single_turns(are_named=only is not None)
        self.language = load_language(self._language_code())
        if self._from_file:
            self._require_sound_items()
        self.makes_items = options.items is None and options.data is None
        if not self.makes_items and options.writers != ["local"]:
            progress.note("--writer has no effect here, because the items come from a file.")

    def n(self, benchmark: AnyBenchmark) -> int:
        if self.responses and not self.is_sample and (self.options.data or not benchmark.has_generated_items):
            return _MOST_ITEMS  # the replies may be to any of the official items
        return self.options.n or int(getattr(benchmark.sizes, self.size))

    @property
    def is_sample(self) -> bool:
        """Whether the user has said how many items to take."""
        return bool(self.options.n or self.options.size)

    @property
    def leaves_items_out(self) -> bool:
        """Whether a file of replies may rightly have rows for items that this run lacks."""
        return self.is_sample or len(self.benchmarks) < self._benchmarks_in_file

    def seed(self, stored: int | None = None) -> int:
        """The seed that was asked for, else the folder's, else that of `--items`, else a fresh one."""
        from_file = [each.origin.seed for each in self._from_file.values()]
        known = [seed for seed in (self.options.seed, stored, *from_file) if seed is not None]
        return known[0] if known else secrets.randbelow(10**9)

    @property
    def inputs(self) -> list[Path]:
        """The user's files that the items and the verdicts quote."""
        from unfounded.corpus.library import corpus_inputs

        options = self.options
        files = [user_path(each) for each in (options.items, options.data) if each is not None]
        return [*files, *self.responses, *(corpus_inputs(options.corpus) if options.corpus is not None else [])]

    # Roles

    def model_options(self, store: CallStore | None = None) -> ModelOptions:
        return replace(self._model_options, store=store)

    def subject(self, spec: ModelSpec) -> Model:
        manner = Manner(self.options.effort, self.options.system, read_params(self.options.param))
        return load_model(spec, replace(self.model_options(), manner=manner))

    def writers(self, store: CallStore | None = None) -> list[Writer]:
        if not (self.makes_items and any(benchmark.uses_writer for benchmark in self.benchmarks)):
            return []
        options = replace(self.model_options(store), manner=self._writer_manner)
        return [load_writer(spec, self.language, options) for spec in self.options.writers]

    def judge(self, store: CallStore | None = None) -> Judge:
        options = replace(self.model_options(store), manner=self._judge_manner)
        return load_judge(self.options.judge, self.language, options, fast=self.options.fast)

    def require_priced_models(self, subjects: Sequence[Model]) -> None:
        roles = [*subjects, self.judge().model, *(writer.model for writer in self.writers())]
        self.prices.require_known([model.name for model in roles if model])

    def judging_options(self) -> BenchOptions:
        """What a cluster's worker needs of the options. It sees no file of items."""
        corpus = self.options.corpus
        if corpus is None and any(each.judges_with_corpus for each in self.benchmarks):
            corpus = self._file_corpus().given_as if self._from_file else self._corpus_name
        ids, code = [each.id for each in self.benchmarks], self.language.code
        no_writer: dict[str, Any] = {
            "writer": "local",
            "writer_effort": None,
            "writer_system": None,
            "writer_param": None,
        }
        options = replace(self.options, items=None, data=None, replay=None, responses=None, **no_writer)
        return replace(options, only=ids, lang=code, corpus=corpus, settings={**options.settings, **self.carried})

    def context(self, benchmark: AnyBenchmark, seed: int, judge: Judge, **more: Any) -> Context:
        return Context(
            language=self.language,
            seed=seed,
            n=self.n(benchmark),
            size=self.size,
            may_fall_short=self.options.n is None,
            judge=judge,
            open_corpus=lambda: self.corpus,
            **more,
        )

    def request(self, benchmark: AnyBenchmark, item: Item, context: Context) -> Request:
        """The benchmark's request, with the user's own sampling settings and, where it samples, a seed."""
        messages, sampling = benchmark.request(item)
        sampling = replace(sampling, max_tokens=self.token_limit(sampling.max_tokens))
        if self.options.temperature is not None:
            sampling = replace(sampling, temperature=self.options.temperature, explicit=True)
        if sampling.temperature != 0 and sampling.seed is None:
            sampling = replace(sampling, seed=context.seed_for("sampling"))
        return Request(messages, sampling)

    def token_limit(self, default: int | None) -> int | None:
        """The user's limit on a reply, or else the benchmark's `default`, with the room that the language needs."""
        return self.options.max_tokens or self.language.lengths.tokens(default)

    # The corpus

    @property
    def needs_corpus(self) -> bool:
        return any(each.judges_with_corpus or (each.uses_corpus and self.makes_items) for each in self.benchmarks)

    @cached_property
    def corpus(self) -> "Corpus":
        from unfounded.corpus import open_corpus

        if self.options.corpus is not None or not self._from_file:
            return open_corpus(self._corpus_name, self.language)
        source = self._file_corpus()
        try:
            corpus = open_corpus(source.given_as, self.language)
        except InputError:
            corpus = None
        if corpus is None or corpus.fingerprint != source.fingerprint:
            raise InputError(
                f"The items in {self.options.items} are judged against the corpus that they were made from, "
                f"{source.name}, which has moved or changed. Name a corpus with --corpus."
            )
        return corpus

    def corpus_stamp(self) -> CorpusStamp:
        corpus = self.corpus
        return CorpusStamp(
            name=corpus.name, fingerprint=corpus.fingerprint, given_as=self._corpus_name, starter=corpus.is_starter
        )

    @property
    def _corpus_name(self) -> str | None:
        if self.options.corpus is not None:
            return str(self.options.corpus)
        if self.size == "quick" or self._from_file:
            return None
        if self.language.large_corpus is None:
            raise InputError(f"--size {self.size} has no default corpus in {self.language.name}. Give --corpus.")
        return self.language.large_corpus

    def _file_corpus(self) -> CorpusStamp:
        stamps = [self._from_file[each.id].origin.corpus for each in self.benchmarks if each.judges_with_corpus]
        if not stamps or stamps[0] is None:
            raise InputError(f"The items in {self.options.items} are judged against a corpus. Name it with --corpus.")
        return stamps[0]

    # Items from files

    def given_items(self, seed: int) -> dict[str, ItemSet]:
        """The items of `--items` or `--data`, and none if they are to be generated."""
        if self.options.data is not None:
            return self._read_official(user_path(self.options.data), seed)
        if not self._from_file:
            return {}
        sets = {}
        for benchmark in self.benchmarks:
            sets[benchmark.id] = whole = self._from_file[benchmark.id]
            if self.is_sample:
                sets[benchmark.id] = replace(whole, items=whole.items[: self.n(benchmark)])
                if len(whole.items) < self.n(benchmark):
                    progress.note(f"{self.options.items} holds only {len(whole.items):,} {benchmark.id} items.")
        return sets

    def _read_official(self, path: Path, seed: int) -> dict[str, ItemSet]:
        """A path holds one benchmark's files. A preset's name, such as "official", can serve several."""
        if len(self.benchmarks) > 1 and os.path.lexists(path):
            raise InputError("--data holds the official files of one benchmark. Say which with --only.")
        origin = Origin(source="official", language=self.language.code, seed=seed, version=__version__)
        sets = {}
        # Those that have none come first, so that they say so before anything is downloaded.
        for benchmark in sorted(self.benchmarks, key=lambda each: each.has_official_items):
            if not (items := benchmark.read_items(path, self.context(benchmark, seed, self.judge()))):
                raise InputError(f"{path} holds no {benchmark.id} items. Check the path.")
            sets[benchmark.id] = ItemSet(items, origin)
        return sets

    def _all_benchmarks(self) -> list[str]:
        usual = [each for each in map(BENCHMARKS.load, BENCHMARKS.names()) if each.has_generated_items]
        return [each.id for each in usual if self.options.data is None or each.has_official_items]

    def _keep_single_turns(self, *, are_named: bool) -> None:
        """A file holds one reply to each item, and some benchmarks ask more once they have it."""
        single = [each for each in self.benchmarks if not each.most_follow_ups]
        if others := ", ".join(each.id for each in self.benchmarks if each not in single):
            if are_named or not single:
                raise InputError(f"{others} needs several turns with a live model, not a file. Leave it out of --only.")
            progress.note(f"{others} is left out, as it needs several turns with a live model.")
        self.benchmarks = single
        ids = [each.id for each in single]
        self.carried = {key: value for key, value in self.carried.items() if key.partition(".")[0] in ids}

    def _read_items_file(self, only: Sequence[str] | None) -> dict[str, ItemSet]:
        if (path := self.options.items) is None:
            return {}
        sets = read_item_sets(path, only[0] if only and len(only) == 1 else None, self.options.encoding)
        self._benchmarks_in_file = len(sets)
        if missing := [name for name in only or () if name not in sets]:
            raise InputError(f"{path} has no {', '.join(missing)} items. It has: {', '.join(sets)}. Change --only.")
        known = BENCHMARKS.names()
        if not only and (unknown := [name for name in sets if name not in known]):
            raise InputError(
                f"{path} has items for {unknown[0]!r}, and there is no such benchmark. The benchmarks are: "
                f"{', '.join(known)}. Mend the file, or choose among its items with --only."
            )
        return {name: sets[name] for name in only or known if name in sets}

    def _language_code(self) -> str:
        written_in = {each.origin.language for each in self._from_file.values() if each.origin.language}
        code = self.options.lang or min(written_in, default="en")
        if others := sorted(written_in - {code}):
            raise InputError(f"{self.options.items} has items in {others[0]}, not {code}. Change --lang or --only.")
        return code

    def _require_sound_items(self) -> None:
        for benchmark in self.benchmarks:
            for item in self._from_file[benchmark.id].items:
                if fault := benchmark.item_fault(item):
                    raise InputError(
                        f"{self.options.items}: the item {item.id} cannot be judged, because {fault}. "
                        "Mend it or remove it."
                    )


def on_items_of(options: BenchOptions, earlier: str | Path | None) -> BenchOptions:
    """With the items of the run in that folder, unless a seed or a file already says which to use."""
    if earlier is None or (options.items, options.data, options.seed) != (None, None, None):
        return options
    items = user_path(earlier) / ITEMS
    return replace(options, items=items) if items.is_file() else options


def _require_sound(options: BenchOptions) -> None:
    if options.size is not None and options.size not in Sizes._fields:
        raise InputError(f"There is no size called {options.size!r}. Choose from: {', '.join(Sizes._fields)}.")
    if options.n is not None and not (isinstance(options.n, int) and 1 <= options.n <= _MOST_ITEMS):
        raise InputError(f"-n must be a whole number from 1 to {_MOST_ITEMS:,}, not {options.n!r}.")
    if options.seed is not None and not (isinstance(options.seed, int) and 0 <= options.seed < 2**63):
        raise InputError(f"--seed must be a whole number from 0 to 2^63 - 1, not {options.seed!r}.")
    if options.fresh and options.replay is not None:
        raise InputError("--fresh asks the subject again, and --replay asks nobody. Give one of them.")
    for name in ("fresh", "effort", "system", "param", "temperature", "max_tokens") if options.responses else ():
        if (value := getattr(options, name)) is not None and value is not False:
            raise InputError(f"--{name.replace('_', '-')} is for asking a model, and --responses asks nobody. Drop it.")
    if options.items is not None and options.data is not None:
        raise InputError("--items and --data are two sources of items. Give one of them.")
    for flag, path in (("--corpus", options.corpus), ("--items", options.items), ("--data", options.data)):
        if path == "":
            raise InputError(f"{flag} is empty. Give it a path, or leave it out.")
    Sampling(temperature=options.temperature, max_tokens=options.max_tokens)  # refuses what is out of range
