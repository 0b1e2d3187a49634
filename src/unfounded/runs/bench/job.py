"""A benchmark run from end to end: items, responses, verdicts, summary, report."""

import logging
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from unfounded import loop, progress
from unfounded.benchmarks.base import Measure
from unfounded.errors import InputError
from unfounded.models import Model, ModelSpec, load_model
from unfounded.options import BenchOptions, as_specs
from unfounded.paths import user_path
from unfounded.report.display import showing_progress
from unfounded.report.rows.tallies import usage_lines
from unfounded.report.summary import Result
from unfounded.runs.bench.benchmark_run import BenchmarkRun
from unfounded.runs.bench.items import ItemSets, prepare_items, saying_how_to_resume, write_items
from unfounded.runs.bench.judging import BenchJudging
from unfounded.runs.bench.plan import Plan, on_items_of
from unfounded.runs.bench.selection import averaged_groups
from unfounded.runs.bench.summary import summarise_benchmark, summarise_run
from unfounded.runs.cluster import Cluster, RemoteEvaluator
from unfounded.runs.folder import ITEMS, SUMMARY, Manifest, RunFolder, default_folder
from unfounded.runs.run import Run, save_run

if TYPE_CHECKING:
    from distributed import Client


class BenchJob:
    """Making one checks the options and the models' names. `run` does the work."""

    def __init__(self, subjects: Sequence[ModelSpec], options: BenchOptions, out: str | Path | None = None) -> None:
        replays_itself = options.replay and out and Path(options.replay).resolve() == Path(out).resolve()
        self.plan = Plan(options if replays_itself else on_items_of(options, options.replay))
        self._cluster = Cluster(options.scheduler, options.workers)
        if options.judge != "local":
            self._cluster.require_no_limits(self.plan.model_options())
        self.subjects = [load_model(spec, self.plan.model_options()) for spec in subjects]
        names = [subject.name for subject in self.subjects]
        if not names:
            raise InputError("Name a model to test.")
        if twins := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(f"Two subjects are called {twins[0]}. Give each subject once, under a name of its own.")
        if out == "":
            raise InputError("--out is empty. Give it a folder, or leave it out.")
        self.out = default_folder(names) if out is None else user_path(out)
        self.resume_advice = f"To resume, run the same command with --out {shlex.quote(str(self.out))}"

    @property
    def measures(self) -> dict[str, dict[str, Measure]]:
        """The metrics that the run will describe, by benchmark."""
        known = {each.id: dict(each.measures) for each in self.plan.benchmarks}
        return known | {group: known[members[0]] for group, members in averaged_groups(known).items()}

    async def run(self) -> list[Run]:
        root = RunFolder(self.out)
        with ExitStack() as folders:
            client = folders.enter_context(self._cluster.connected()) if self._cluster else None
            folders.enter_context(saying_how_to_resume(root, f"The work so far is kept. {self.resume_advice}"))
            folders.enter_context(root.held())
            manifest = self._manifest(root)
            models = [*self.subjects, self.plan.judge().model]
            manifest, sets = await prepare_items(self.plan, root, manifest, models, _known_models(root))
            if manifest.kind == "bench":
                homes = [root]
            else:
                homes = [
                    folders.enter_context(_subject_folder(root, each.name, manifest, sets)) for each in self.subjects
                ]
            pairs = zip(self.subjects, homes, strict=True)
            runs = [await self._run_subject(subject, home, sets, manifest.seed, client) for subject, home in pairs]
            _note_usage(dict.fromkeys([root, *homes]))
            return runs

    def _manifest(self, root: RunFolder) -> Manifest:
        """The folder's manifest for this run, with the setup that it had."""
        stored = root.manifest()
        several = len(self.subjects) > 1 or (stored is not None and stored.kind == "subjects")
        subject = None if several else self.subjects[0].name
        if stored and stored.kind == "generate":
            raise InputError(f"{root.path} holds the work of an unfinished generate command. Choose another --out.")
        # A subject that never answered, perhaps under a mistyped name, has no claim on the items.
        if stored and stored.subject and (root.calls.has_answers(stored.subject) or (root.path / SUMMARY).exists()):
            root.require_same({"the subject": stored.subject}, {"the subject": subject or "several models"})
        return Manifest(
            kind="subjects" if several else "bench",
            subject=subject,
            judge=self.plan.judge().name,
            seed=self.plan.seed(stored.seed if stored else None),
            setup=stored.setup if stored else None,
        )

    async def _run_subject(
        self, subject: Model, home: RunFolder, sets: ItemSets, seed: int, client: "Client | None"
    ) -> Run:
        plan = self.plan
        subject, judge = load_model(subject, plan.model_options(home.calls)), plan.judge(home.calls)
        benchmark_runs = [
            BenchmarkRun(plan, each, sets[each.id], subject, plan.context(each, seed, judge, memo=home.memo))
            for each in plan.benchmarks
        ]
        # One stage after the other, so that a local subject and a local judge never compete for cores or memory.
        # The benchmarks are asked together, so that none waits for another's last few replies.
        try:
            with progress.task(f"Asking {subject.name}", sum(len(each.items) for each in sets.values())) as advance:
                await loop.gather(benchmark_run.ask(advance) for benchmark_run in benchmark_runs)
        finally:
            await subject.close()
        try:
            results = await self._judge(benchmark_runs, seed, client)
        finally:
            await judge.close()
        summaries = {
            benchmark_run.benchmark.id: summarise_benchmark(benchmark_run, own)
            for benchmark_run, own in zip(benchmark_runs, results, strict=True)
        }
        return save_run(home.path, summarise_run(subject.name, summaries), [each for own in results for each in own])

    async def _judge(
        self, benchmark_runs: list[BenchmarkRun], seed: int, client: "Client | None"
    ) -> list[list[Result]]:
        if client is None:
            return [await benchmark_run.judge() for benchmark_run in benchmark_runs]
        with RemoteEvaluator(client, BenchJudging, self.plan.judging_options(), seed) as remote:
            results = [await benchmark_run.judge(remote) for benchmark_run in benchmark_runs]
        for line in usage_lines(remote.usage):  # the workers' calls are in no store
            progress.note(line)
        return results


@contextmanager
def _subject_folder(root: RunFolder, subject: str, manifest: Manifest, sets: ItemSets) -> Iterator[RunFolder]:
    """One of several subjects gets a whole run folder, which can be resumed or moved by itself."""
    home = root.subject_folder(subject)
    with home.held():
        home.require_same((home.manifest() or manifest).setup, manifest.setup or {})
        home.save(manifest.model_copy(update={"kind": "bench", "subject": subject}))
        write_items(home.path / ITEMS, sets)
        yield home


def _note_usage(folders: Iterable[RunFolder]) -> None:
    """What each model has been asked in these folders, in whatever role and however many goes."""
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for folder in folders:
        for model, usage in folder.calls.usage().items():
            totals[model].update(asdict(usage))
    for model, total in totals.items():
        tokens = f", {total['input_tokens']:,} tokens in, {total['output_tokens']:,} out"
        line = f"{model}: {total['calls']:,} calls{tokens if total['input_tokens'] else ''}"
        progress.note(line, log_level=logging.INFO)


def _known_models(root: RunFolder) -> set[str]:
    manifests = [folder.manifest() for folder in (root, *root.subject_folders())]
    return {name for each in manifests if each for name in (each.subject, each.judge) if name}


@overload
def bench(model: ModelSpec, *, out: str | Path | None = None, quiet: bool = False, **options: Any) -> Run: ...
@overload
def bench(
    model: list[ModelSpec], *, out: str | Path | None = None, quiet: bool = False, **options: Any
) -> list[Run]: ...
def bench(
    model: ModelSpec | list[ModelSpec],
    *,
    out: str | Path | None = None,
    quiet: bool = False,
    **options: Any,
) -> Run | list[Run]:
    """Measure how much a model makes up. It also works where an event loop is running, as in a notebook.

    Args:
        model: A model's name, or a function from a prompt to a reply, sync or async. A list of them get the same items.
        out: The run's folder. The same call on the same folder resumes. By default, a new one in `unfounded-runs`.
        quiet: Show no progress on standard error. Notes then go to the logger `unfounded`.
        **options: The flags of `unfounded bench` for items, models and limits, with underscores, such as `only`,
            `corpus`, `judge`, `n` and `max_calls`. `writer` may be a list, and `settings` stands for `--set`.

    Returns:
        The run, or one for each of a list of models. `run.summary.complete` is false if an item has an error, or if
        `max_calls` left one pending.

    Raises:
        UnfoundedError: The run cannot go on. Whatever was done is kept in `out`.
    """
    with nullcontext() if quiet else showing_progress():
        runs = loop.run(BenchJob(as_specs(model), BenchOptions.from_keywords(options), out).run())
    return runs if isinstance(model, list | tuple) else runs[0]
