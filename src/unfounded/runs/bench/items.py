"""The first stage of `bench` and the whole of `generate`: settle the folder's settings and fill it with items."""

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from unfounded import progress
from unfounded.errors import InputError, UnfoundedError
from unfounded.judging.steps.ask import SAMPLING
from unfounded.models import Model
from unfounded.results.item_files import ItemSet, Origin, item_rows, read_item_sets
from unfounded.results.run import ITEMS, MANIFEST
from unfounded.runs.bench.folder import BenchFolder, Manifest
from unfounded.runs.bench.plan import Plan
from unfounded.runs.bench.selection import AnyBenchmark
from unfounded.runs.store import StoredMemo
from unfounded.storage import json_line, write_files
from unfounded.version import __version__
from unfounded.writers import Writer

ItemSets = dict[str, ItemSet]


async def prepare_items(
    plan: Plan,
    folder: BenchFolder,
    manifest: Manifest,
    models: Sequence[Model | None] = (),
    known: Collection[str] = (),
) -> tuple[Manifest, ItemSets]:
    """The run's items, read or written as need be. The cheaper a mistake is to find, the sooner it is looked for.

    `manifest` holds the folder's setup so far, and `models` are those that will use the items. One that is `known` to
    the folder is checked only if items are still to be written: its replies may all be stored, and its server gone.
    """
    writers = plan.writers(folder.calls)
    given = plan.given_items(manifest.seed)
    setup = _setup(plan, manifest.seed, writers, given)
    folder.require_same(manifest.setup, setup)
    resumed = manifest.setup is not None and (folder.path / ITEMS).exists()
    sets = given or (read_item_sets(folder.path / ITEMS) if resumed else {})
    unmade = [benchmark for benchmark in plan.benchmarks if benchmark.id not in sets]
    if unmade:
        await _check_models([*models, *(writer.model for writer in writers)])
    else:
        await _check_models([model for model in models if model and model.name not in known])
    setup["--corpus"] = str(plan.corpus_stamp()) if plan.needs_corpus else None
    folder.require_same(manifest.setup, setup)
    manifest = manifest.model_copy(update={"setup": setup})
    if resumed:
        progress.note(f"Resuming the work in {folder.path}.", log_level=logging.INFO)
    else:
        (folder.path / ITEMS).unlink(missing_ok=True)  # made under a setup that was given up
    folder.save(manifest)
    if given:
        write_items(folder.path / ITEMS, given, folder.inputs)
    try:
        for benchmark in unmade:
            sets[benchmark.id] = await _make_items(plan, benchmark, folder, manifest.seed, writers)
            write_items(folder.path / ITEMS, sets, folder.inputs)
    except InputError:
        # These settings cannot work, so the user must be free to change them. The memo keeps what was written.
        folder.save(manifest.model_copy(update={"setup": None}))
        raise
    finally:
        for writer in writers:
            await writer.close()
    # Read back, so that a first run, a resumed one and a replay all see the very same items.
    return manifest, read_item_sets(folder.path / ITEMS)


def write_items(path: Path, sets: Mapping[str, ItemSet], inputs: Sequence[Path] = ()) -> None:
    write_files({path: map(json_line, item_rows(sets.values()))}, inputs)


@contextmanager
def saying_how_to_resume(folder: BenchFolder, advice: str) -> Iterator[None]:
    """Add `advice` to an error that stops a run whose settings are sound."""
    try:
        yield
    except UnfoundedError as error:
        with suppress(OSError):
            if not isinstance(error, InputError) and (folder.path / MANIFEST).is_file():
                error.args = (f"{error}\n{advice}",)
        raise


async def _check_models(models: Sequence[Model | None]) -> None:
    """Report a wrong name, a bad key or a dead server now, and not after minutes of writing questions."""
    for model in {model.name: model for model in models if model is not None}.values():
        try:
            await model.check()
        finally:
            await model.close()


def _setup(plan: Plan, seed: int, writers: Sequence[Writer], given: ItemSets) -> dict[str, Any]:
    """What must not change when a run is resumed, by flag. The corpus is added later, as it is slow to open."""
    options = plan.options
    files = {name: each.fingerprint for name, each in given.items()}
    return {
        "--only": sorted(benchmark.id for benchmark in plan.benchmarks),
        "--lang": plan.language.code,
        "--seed": seed,
        "--size": plan.size,
        "-n": options.n,
        "--items": files if options.items is not None else None,
        "--data": files if options.data is not None else None,
        "--writer": [writer.name for writer in writers],
        # Defaults are left out, so that a release which adds a setting can still resume this run.
        "--set": {
            f"{benchmark.id}.{name}": value
            for benchmark in plan.benchmarks
            for name, value in benchmark.settings.model_dump(mode="json", exclude_defaults=True).items()
            if f"{benchmark.id}.{name}" not in plan.carried
        },
        "--max-tokens": options.max_tokens,
        "--temperature": options.temperature,
    }


def _signature_of(writer: Writer) -> dict[str, Any]:
    """With the room that it had for thinking, which is known only after the calls."""
    room = writer.model and writer.model.sent(SAMPLING).get("thinking_tokens")
    return {**writer.signature, **({"thinking_tokens": room} if room else {})}


async def _make_items(
    plan: Plan, benchmark: AnyBenchmark, folder: BenchFolder, seed: int, writers: Sequence[Writer]
) -> ItemSet:
    judge = plan.judge(folder.calls)
    try:
        with progress.task(f"{benchmark.id}: writing items", plan.n(benchmark)) as advance:
            context = plan.context(
                benchmark, seed, judge, writers=writers, memo=StoredMemo(folder.store), advance=advance
            )
            items = await benchmark.make_items(context)
    finally:
        await judge.close()
    origin = Origin(
        source="generated" if benchmark.has_generated_items else "official",
        language=plan.language.code,
        seed=seed,
        corpus=plan.corpus_stamp() if benchmark.uses_corpus else None,
        writers=[_signature_of(writer) for writer in writers if benchmark.uses_writer],
        settings=benchmark.settings.model_dump(mode="json"),
        version=__version__,
    )
    return ItemSet(items, origin)
