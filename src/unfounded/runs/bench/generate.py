"""Making items without a subject, to replay with `--items`."""

import json
from pathlib import Path

from unfounded.errors import InputError, writing
from unfounded.options import BenchOptions
from unfounded.paths import user_path
from unfounded.runs.bench.items import ItemSets, prepare_items, saying_how_to_resume, write_items
from unfounded.runs.bench.plan import Plan
from unfounded.runs.folder import Manifest, RunFolder
from unfounded.tables.files import STANDARD_STREAM

RESUME_ADVICE = "To resume, run the same command."
_OTHER_FORMATS = (".csv", ".tsv", ".xlsx", ".parquet", ".gz", ".bz2", ".xz", ".zip")


class GenerateJob:
    """Until it is done, its work is in the folder `<out>.partial`."""

    def __init__(self, options: BenchOptions, out: Path) -> None:
        self.plan = Plan(options)
        self.out = user_path(out)
        if str(out) == STANDARD_STREAM or out.suffix.lower() in _OTHER_FORMATS:
            raise InputError(f"--out cannot be {out}: items are written to a plain JSON Lines file. Give NAME.jsonl.")
        with writing(self.out):
            taken = self.out.exists() and not _holds_items(self.out)
        if taken:
            raise InputError(f"{self.out} exists, and is not a file of items. Give --out another name.")

    async def run(self) -> ItemSets:
        folder = RunFolder(self.out.with_name(f"{self.out.name}.partial"))
        with saying_how_to_resume(folder, f"The work so far is kept. {RESUME_ADVICE}"), folder.held():
            stored = folder.manifest()
            if stored and stored.kind != "generate":
                raise InputError(f"{folder.path} holds a bench run. Give --out another name.")
            seed = self.plan.seed(stored.seed if stored else None)
            manifest = Manifest(kind="generate", seed=seed, setup=stored.setup if stored else None)
            _, sets = await prepare_items(self.plan, folder, manifest)
            write_items(self.out, sets)
            folder.discard()
        return sets


def _holds_items(path: Path) -> bool:
    """Whether it is empty or an earlier `generate` wrote it. Anything else, such as the corpus, is not replaced."""
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            line = file.readline(1 << 24)
        return not line or {"benchmark", "prompt", "origin"} <= set(json.loads(line))
    except (OSError, ValueError, TypeError, RecursionError):
        return False
