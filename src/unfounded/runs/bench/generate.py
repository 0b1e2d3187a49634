"""Making items without a subject, to replay with `--items`."""

from collections.abc import Sequence
from pathlib import Path

from unfounded import progress
from unfounded.errors import InputError
from unfounded.models.batch_files import Batch
from unfounded.options import BenchOptions
from unfounded.paths import user_path
from unfounded.runs.bench.folder import BenchFolder, Manifest
from unfounded.runs.bench.items import ItemSets, prepare_items, saying_how_to_resume, write_items
from unfounded.runs.bench.plan import Plan
from unfounded.runs.bench.responses import custom_id
from unfounded.runs.bench.spending import note_usage
from unfounded.runs.folder import slug
from unfounded.runs.ownership import claim, is_batch, is_items
from unfounded.storage import json_line, write_files
from unfounded.tables.files import STANDARD_STREAM

RESUME_ADVICE = "To resume, run the same command."
_OTHER_FORMATS = (".csv", ".tsv", ".xlsx", ".parquet", ".gz", ".bz2", ".xz", ".zip")


class GenerateJob:
    """Until it is done, its work is in the folder `<out>.partial`.

    Attributes:
        subjects: The models that get a batch file of requests each, by its path.
    """

    def __init__(self, options: BenchOptions, out: Path, batch: Sequence[str] = (), *, force: bool = False) -> None:
        self.plan = Plan(options, is_batch=bool(batch))
        self.out = user_path(out)
        if str(out) == STANDARD_STREAM or out.suffix.lower() in _OTHER_FORMATS:
            raise InputError(f"--out cannot be {out}: items are written to a plain JSON Lines file. Give NAME.jsonl.")
        self._inputs = self.plan.inputs
        # To write one more batch for items that are there, --items and --out may be the same file.
        self.writes_items = not (batch and options.items and user_path(options.items).resolve() == self.out.resolve())
        if self.writes_items:
            fault = "exists, and is not a file of items. Choose another name"
            claim(self.out, is_items, self._inputs, force=force, fault=fault)
        self.subjects = {self.out.with_suffix(f".{slug(name)}.batch.jsonl"): self.plan.subject(name) for name in batch}
        if len(self.subjects) < len(batch):
            raise InputError("Two models of --batch would share a file's name. Give each a command of its own.")
        self._batches = {claim(p, is_batch, self._inputs, force=force): Batch(m) for p, m in self.subjects.items()}
        for name in () if batch else ("effort", "system", "param", "temperature", "max_tokens"):
            if getattr(options, name) is not None:
                raise InputError(f"Items do not keep --{name.replace('_', '-')}. Give it to bench, or add --batch.")
        self.plan.require_priced_models(list(self.subjects.values()))

    async def run(self) -> ItemSets:
        folder = BenchFolder(self.out.with_name(f"{self.out.name}.partial"), self._inputs)
        with saying_how_to_resume(folder, f"The work so far is kept. {RESUME_ADVICE}"), folder.held():
            stored = folder.manifest()
            if stored and stored.kind != "generate":
                raise InputError(f"{folder.path} holds a bench run. Give --out another name.")
            seed = self.plan.seed(stored.seed if stored else None)
            manifest = Manifest(kind="generate", seed=seed, setup=stored.setup if stored else None)
            _, sets = await prepare_items(self.plan, folder, manifest)
            if self.writes_items:
                write_items(self.out, sets, self._inputs)
            write_files({path: self._requests(each, sets, seed) for path, each in self._batches.items()}, self._inputs)
            note_usage([folder], self.plan.prices)
            folder.discard()
        return sets

    def _requests(self, batch: Batch, sets: ItemSets, seed: int) -> list[str]:
        plan = self.plan
        lines = [
            json_line(batch.line(custom_id(item), *plan.request(benchmark, item, context)))
            for benchmark in plan.benchmarks
            for context in [plan.context(benchmark, seed, plan.judge())]
            for item in sets[benchmark.id].items
        ]
        if len(lines) > batch.most_requests or sum(len(line.encode()) for line in lines) > batch.most_megabytes * 1e6:
            progress.note(
                f"A batch takes {batch.most_requests:,} requests and {batch.most_megabytes} MB at most. "
                "Split the file by lines, and give --responses the results of each part."
            )
        return lines
