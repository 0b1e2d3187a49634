"""A benchmark run from end to end: items, responses, verdicts, summary, report."""

import re
import shlex
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from unfounded import loop, progress
from unfounded.benchmarks.base import Measure
from unfounded.errors import ClusterError, InputError
from unfounded.models import Model, ModelOptions, ModelSpec, load_model
from unfounded.options import BenchOptions, as_specs
from unfounded.paths import user_path
from unfounded.report.display import showing_progress
from unfounded.report.rows.summary import usage_lines
from unfounded.results.records import BenchmarkSummary, RunSummary
from unfounded.results.run import ITEMS, OUTDATED, SUMMARY, Run
from unfounded.results.signatures import first_mismatch
from unfounded.runs.bench.asking import Asking
from unfounded.runs.bench.folder import BenchFolder, Manifest
from unfounded.runs.bench.items import ItemSets, prepare_items, saying_how_to_resume, write_items
from unfounded.runs.bench.plan import Plan, on_items_of
from unfounded.runs.bench.responses import AbsentSubject, Matched, Responses
from unfounded.runs.bench.selection import averaged_groups
from unfounded.runs.bench.spending import note_usage
from unfounded.runs.bench.summary import summarise_benchmark, summarise_run
from unfounded.runs.bench.task import BenchTask, Transcript
from unfounded.runs.cluster import Cluster, Workers
from unfounded.runs.engine import judge_all
from unfounded.runs.folder import Recorder, default_folder, outdate, recording, slug
from unfounded.runs.store import StoredMemo
from unfounded.terminal import counted

if TYPE_CHECKING:
    from distributed import Client


class BenchJob:
    """Making one checks the options and the models' names. `run` does the work.

    Attributes:
        unasked: After `run`, a sentence for each subject whose finished folder had all its answers.
    """

    def __init__(self, subjects: Sequence[ModelSpec], options: BenchOptions, out: str | Path | None = None) -> None:
        replays_itself = options.replay and out and Path(options.replay).resolve() == Path(out).resolve()
        self.plan = Plan(options if replays_itself else on_items_of(options, options.replay))
        self._cluster = Cluster(options)
        self._cluster.require_no_limits(options)
        files = self.plan.responses
        self._responses = Responses(files, options.encoding) if files else None
        self.subjects = [_absent_subject(subjects, files[0])] if files else list(map(self.plan.subject, subjects))
        names = [subject.name for subject in self.subjects]
        if not names:
            raise InputError("Name a model to test, or give its replies with --responses.")
        self.plan.require_priced_models(self.subjects)
        if twins := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(f"Two subjects are called {twins[0]}. Give each subject once, under a name of its own.")
        if out == "":
            raise InputError("--out is empty. Give it a folder, or leave it out.")
        label = slug(names[0]) if len(names) == 1 else f"{len(names)}-subjects"
        self.unasked: list[str] = []
        self.out = default_folder(label) if out is None else user_path(out)
        self.resume_advice = f"To resume, run the same command with --out {shlex.quote(str(self.out))}"

    @property
    def measures(self) -> dict[str, dict[str, Measure]]:
        """The metrics that the run will describe, by benchmark."""
        known = {each.id: dict(each.measures) for each in self.plan.benchmarks}
        return known | {group: known[members[0]] for group, members in averaged_groups(known).items()}

    async def run(self) -> list[Run]:
        root = BenchFolder(self.out, self.plan.inputs)
        with ExitStack() as folders:
            client = folders.enter_context(self._cluster.connected())
            folders.enter_context(saying_how_to_resume(root, f"The work so far is kept. {self.resume_advice}"))
            folders.enter_context(root.held())
            manifest = self._manifest(root)
            models, is_fresh = [*self.subjects, self.plan.judge().model], self.plan.options.fresh
            with self._outdating(root):
                known = () if is_fresh else _known_models(root)
                manifest, sets = await prepare_items(self.plan, root, manifest, models, known)
                given = self._given_replies(sets)
                homes = [
                    root if manifest.kind == "bench" else folders.enter_context(_home(root, each.name, manifest, sets))
                    for each in self.subjects
                ]
            pairs = list(zip(self.subjects, homes, strict=True))
            if is_fresh:
                _forget_answers(pairs)
            runs = [await self._run_subject(*pair, sets, manifest.seed, client, given) for pair in pairs]
            note_usage(dict.fromkeys([root, *homes]), self.plan.prices, runs[0].summary if given else None)
            return runs

    def _given_replies(self, sets: ItemSets) -> Matched | None:
        if self._responses is None:
            return None
        options = self.plan.options
        items = [item for each in self.plan.benchmarks for item in sets[each.id].items]
        is_fixed = options.items is not None or options.seed is not None
        given = self._responses.matched(
            items, are_ids_fixed=is_fixed or not any(each.has_generated_items for each in self.plan.benchmarks)
        )
        if given.strays:
            progress.note(f"{counted(len(given.strays), 'row')} of the responses matched no item: {given.strays[0]}.")
        return given._replace(strays=[]) if self.plan.leaves_items_out else given

    @contextmanager
    def _outdating(self, root: BenchFolder) -> Iterator[None]:
        """The subjects' earlier figures no longer count, unless the command is refused before it has begun."""
        homes = [root, *(root.subject_folder(each.name) for each in self.subjects)]
        current = [
            home.path for home in homes if (home.path / SUMMARY).exists() and not (home.path / OUTDATED).exists()
        ]
        for path in current:
            outdate(path)
        try:
            yield
        except InputError:
            for path in current:
                (path / OUTDATED).unlink()
            raise

    def _manifest(self, root: BenchFolder) -> Manifest:
        """The folder's manifest for this run, with the setup that it had."""
        stored = root.manifest()
        several = len(self.subjects) > 1 or (stored is not None and stored.kind == "subjects")
        subject = None if several else self.subjects[0].name
        if stored and stored.kind == "generate":
            raise InputError(f"{root.path} holds the work of an unfinished generate command. Choose another --out.")
        # A subject that never answered, perhaps under a mistyped name, has no claim on the items.
        if stored and stored.subject and (root.calls.has_answers(stored.subject) or (root.path / SUMMARY).exists()):
            root.require_same({"the subject": stored.subject}, {"the subject": subject or "several models"})
        earlier = stored or Manifest(kind="bench", seed=0, setup=None)
        return earlier.model_copy(
            update={
                "kind": "subjects" if several else "bench",
                "subject": subject,
                "judge": self.plan.judge().name,
                "seed": self.plan.seed(stored.seed if stored else None),
            }
        )

    async def _run_subject(
        self,
        subject: Model,
        home: BenchFolder,
        sets: ItemSets,
        seed: int,
        client: "Client | None",
        given: Matched | None,
    ) -> Run:
        plan, memo = self.plan, StoredMemo(home.store)
        subject, judge = load_model(subject, plan.model_options(home.calls)), plan.judge(home.calls)
        askings = [
            Asking(plan, BenchTask(each, plan.context(each, seed, judge, memo=memo)), sets[each.id], subject)
            for each in plan.benchmarks
        ]
        # One stage after the other, so that a local subject and a local judge never compete for cores or memory.
        # The benchmarks are asked together, so that none waits for another's last few replies.
        answers_before, earlier = len(home.calls), home.finished_summary()
        try:
            with progress.task(f"Asking {subject.name}", sum(len(each.items) for each in sets.values())) as advance:
                transcripts = await loop.gather(
                    asking.transcripts(advance, given and given.replies) for asking in askings
                )
        finally:
            await subject.close()
        if has_asked := len(home.calls) > answers_before:
            home.amend(asked_at=_when(time.time()))
        try:
            with recording(home.path, home.inputs) as recorder:
                summaries = {
                    asking.benchmark.id: await self._judge(asking, own, home, recorder, client)
                    for asking, own in zip(askings, transcripts, strict=True)
                }
                run = recorder.finish(summarise_run(subject.name, summaries, len(given.strays) if given else 0))
        finally:
            await judge.close()
        home.amend(is_asking_again=False)
        is_from_store = answers_before and not has_asked and plan.options.replay is None and given is None
        if is_from_store and earlier and not _has_caught_up(earlier, run.summary):
            self._note_unasked(subject, home)
        return run

    async def _judge(
        self, asking: Asking, cases: list[Transcript], home: BenchFolder, recorder: Recorder, client: "Client | None"
    ) -> BenchmarkSummary:
        task, name = asking.task, asking.benchmark.id
        load = client and partial(BenchTask.on_worker, self.plan.judging_options(), name, task.context.seed)
        with Workers(client, task, load) if load else nullcontext() as workers:
            if workers and (found := first_mismatch(task.signature, workers.signature)):
                raise ClusterError(
                    f"For {name}, the workers have {found.field} {found.theirs}, and this command has {found.ours}. "
                    "Give all the same models, corpus and settings."
                )
            metrics = await judge_all(
                task, cases, lambda _, result: recorder.add(result), store=home.store, judging=workers, total=len(cases)
            )
        for line in usage_lines(workers.usage) if workers else ():  # their calls are in no store
            progress.note(f"{name}: {line}")
        return summarise_benchmark(asking, metrics, self.plan.prices)

    def _note_unasked(self, subject: Model, home: BenchFolder) -> None:
        manifest = home.manifest()
        when = (manifest and manifest.asked_at) or _when(home.calls.path.stat().st_mtime)
        self.unasked.append(f"Nothing was asked of {subject.name}: {home.path} holds its answers of {when}.")
        progress.note(f"{self.unasked[-1]} To ask it again, give --fresh.")


def _absent_subject(names: Sequence[ModelSpec], file: Path) -> Model:
    if len(names) > 1 or not all(isinstance(name, str) for name in names):
        raise InputError("--responses holds the replies of one model. Give only its name, or none.")
    name = str(names[0]) if names else file.name.removesuffix(".gz").rsplit(".", 1)[0]
    return Model(AbsentSubject(re.sub(r"(?<=://)[^/]*@|\?.*", "", name)), ModelOptions())  # a URL may hold a key


def _has_caught_up(earlier: RunSummary, now: RunSummary) -> bool:
    """Whether trying again has mended some failed call. One that fails every time leaves the run as it was."""
    before, after = (
        sum(each.error_kinds.get(kind, 0) for each in summary.benchmarks.values() for kind in ("transport", "search"))
        for summary in (earlier, now)
    )
    return after < before


def _forget_answers(pairs: Sequence[tuple[Model, BenchFolder]]) -> None:
    """Those of finished runs. A command that has done so, and was interrupted, resumes instead."""
    if not any((manifest := home.manifest()) and manifest.is_asking_again for _, home in pairs):
        for subject, home in pairs:
            if home.finished_summary():
                home.calls.forget(subject.name)
                home.amend(is_asking_again=True)


def _when(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(timestamp, UTC):%Y-%m-%d %H:%M} UTC"


@contextmanager
def _home(root: BenchFolder, subject: str, manifest: Manifest, sets: ItemSets) -> Iterator[BenchFolder]:
    """One of several subjects gets a whole run folder, which can be resumed or moved by itself."""
    home = root.subject_folder(subject)
    with home.held():
        own = home.manifest() or manifest
        home.require_same(own.setup, manifest.setup or {})
        home.save(
            own.model_copy(
                update={
                    "kind": "bench",
                    "subject": subject,
                    "judge": manifest.judge,
                    "setup": manifest.setup,
                    "seed": manifest.seed,
                }
            )
        )
        write_items(home.path / ITEMS, sets, home.inputs)
        yield home


def _known_models(root: BenchFolder) -> set[str]:
    manifests = [folder.manifest() for folder in (root, *root.subject_folders())]
    return {name for each in manifests if each for name in (each.subject, each.judge) if name}


@overload
def bench(
    model: ModelSpec | None = None, *, out: str | Path | None = None, quiet: bool = False, **options: Any
) -> Run: ...
@overload
def bench(
    model: list[ModelSpec], *, out: str | Path | None = None, quiet: bool = False, **options: Any
) -> list[Run]: ...
def bench(
    model: ModelSpec | list[ModelSpec] | None = None,
    *,
    out: str | Path | None = None,
    quiet: bool = False,
    **options: Any,
) -> Run | list[Run]:
    """Measure how much a model makes up. It also works where an event loop is running, as in a notebook.

    Args:
        model: A model's name, or a function from a prompt to a reply, sync or async. A list of them get the same items.
            With `responses` it is only a name for the reports, and may be left out.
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
    subjects = [] if model is None else as_specs(model)
    with nullcontext() if quiet else showing_progress():
        runs = loop.run(BenchJob(subjects, BenchOptions.from_keywords(options), out).run())
    return runs if isinstance(model, list | tuple) else runs[0]
