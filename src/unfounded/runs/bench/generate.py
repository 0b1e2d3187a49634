"""Making items without a subject, to replay with `--items`."""

from pathlib import Path

from unfounded.errors import InputError
from unfounded.options import BenchOptions
from unfounded.paths import user_path
from unfounded.runs.bench.folder import BenchFolder, Manifest
from unfounded.runs.bench.items import ItemSets, prepare_items, saying_how_to_resume, write_items
from unfounded.runs.bench.plan import Plan
from unfounded.runs.ownership import claim, is_items
from unfounded.tables.files import STANDARD_STREAM

RESUME_ADVICE = "To resume, run the same command."
_OTHER_FORMATS = (".csv", ".tsv", ".xlsx", ".parquet", ".gz", ".bz2", ".xz", ".zip")


class GenerateJob:
    """Until it is done, its work is in the folder `<out>.partial`."""

    def __init__(self, options: BenchOptions, out: Path, *, force: bool = False) -> None:
        self.plan = Plan(options)
        self.out = user_path(out)
        if str(out) == STANDARD_STREAM or out.suffix.lower() in _OTHER_FORMATS:
            raise InputError(f"--out cannot be {out}: items are written to a plain JSON Lines file. Give NAME.jsonl.")
        self._inputs = self.plan.inputs
        claim(
            self.out,
            is_items,
            self._inputs,
            force=force,
            fault="exists, and is not a file of items. Choose another name",
        )

    async def run(self) -> ItemSets:
        folder = BenchFolder(self.out.with_name(f"{self.out.name}.partial"), self._inputs)
        with saying_how_to_resume(folder, f"The work so far is kept. {RESUME_ADVICE}"), folder.held():
            stored = folder.manifest()
            if stored and stored.kind != "generate":
                raise InputError(f"{folder.path} holds a bench run. Give --out another name.")
            seed = self.plan.seed(stored.seed if stored else None)
            manifest = Manifest(kind="generate", seed=seed, setup=stored.setup if stored else None)
            _, sets = await prepare_items(self.plan, folder, manifest)
            write_items(self.out, sets, self._inputs)
            folder.discard()
        return sets
