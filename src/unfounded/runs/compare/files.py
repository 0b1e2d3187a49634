"""The files that `compare` writes."""

import json
from collections.abc import Sequence
from pathlib import Path

from unfounded import progress
from unfounded.errors import InputError
from unfounded.report.comparison import Comparison, comparison_markdown, disagreement_rows
from unfounded.runs.folder import ITEMS, MANIFEST, RESULTS, SUMMARY
from unfounded.runs.run import Run
from unfounded.runs.storage import json_document, write_file
from unfounded.tables.files import STANDARD_STREAM
from unfounded.tables.writers import open_writer, output_path


def write_comparison(comparison: Comparison, runs: Sequence[Run], out: str | None, differing: str | None) -> None:
    inputs = [run.folder / name for run in runs for name in (SUMMARY, RESULTS, ITEMS, MANIFEST)]
    inputs += [Path(str(run.folder).removesuffix(".run")) for run in runs]  # what check wrote
    if out == STANDARD_STREAM:
        print(json.dumps(comparison.model_dump(mode="json"), indent=2))
    elif out is not None:
        path = output_path(out, inputs)
        if path.suffix.lower() not in (".json", ".md"):
            raise InputError(f"compare writes JSON or Markdown. End --out in .json or .md, not as {path.name}.")
        is_json = path.suffix.lower() == ".json"
        text = json_document(comparison.model_dump(mode="json")) if is_json else [comparison_markdown(comparison)]
        write_file(path, text)
    if differing is not None:
        rows = list(disagreement_rows(comparison))
        with open_writer(differing, rows=len(rows), inputs=inputs) as writer:
            for row in rows:
                writer.write(row)
        if not rows:
            progress.note(f"The runs differ on no item, so {differing} was not written.")
