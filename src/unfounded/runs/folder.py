"""Writing a run's folder, which has the same files whatever the command."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from unfounded.errors import writing
from unfounded.report.page import Selection, render_page
from unfounded.results.item_files import item_fields
from unfounded.results.records import Result, RunSummary
from unfounded.results.run import GATE, OUTDATED, REPORT, RESULTS, SUMMARY, Run
from unfounded.runs.earlier_audits import EarlierAudits
from unfounded.storage import Draft, json_document, json_line, write_files

_DEFAULT_HOME = Path("unfounded-runs")
_WHY_OUTDATED = "A later command set out to replace these figures, and has not. Delete this file to use them anyway.\n"


class Recorder:
    """Writes each result as it passes, and keeps only what the page will show. An earlier run stays until `finish`."""

    def __init__(self, folder: Path, results: Draft, inputs: Sequence[Path]) -> None:
        self._folder = folder
        self._results = results
        self._inputs = inputs
        self._selection = Selection()
        self._audits = EarlierAudits(folder)

    def add(self, result: Result) -> None:
        """Three fields are in a line even when they are null."""
        if not self._selection.seen:
            keep_out_of_git(self._folder)
        self._selection.add(result)
        self._audits.add(result)
        fields = item_fields(result)
        self._results.write(json_line(fields | {name: fields.get(name) for name in ("response", "verdict", "error")}))

    def finish(self, summary: RunSummary) -> Run:
        folder, summary = self._folder, self._audits.kept_in(summary)
        files = {
            folder / REPORT: render_page(summary, self._selection),
            folder / SUMMARY: json_document(summary.model_dump(mode="json")),
        }
        write_files(files, self._inputs, after=[self._results])
        with writing(folder):
            for name in (GATE, OUTDATED):
                (folder / name).unlink(missing_ok=True)
        return Run(folder, summary)


@contextmanager
def recording(folder: Path, inputs: Sequence[Path] = ()) -> Iterator[Recorder]:
    """The caller holds the folder's lock."""
    with Draft(folder / RESULTS, inputs) as results:
        yield Recorder(folder, results, inputs)


def outdate(folder: Path) -> None:
    """From now until a run is finished there, no gate or report takes the folder's figures for current."""
    with writing(folder):
        (folder / OUTDATED).write_text(_WHY_OUTDATED, encoding="utf-8")


def default_folder(label: str) -> Path:
    """A new folder for each run: only `--out` resumes."""
    return _DEFAULT_HOME / f"{datetime.now():%Y%m%d-%H%M}-{label}-{secrets.token_hex(2)}"


def keep_out_of_git(folder: Path) -> None:
    """Runs hold the user's text, and those in the default place are easy to commit unawares."""
    ignore = _DEFAULT_HOME / ".gitignore"
    if folder.resolve().parent == _DEFAULT_HOME.resolve() and not ignore.exists():
        write_files({ignore: ["*\n"]})


def slug(subject: str) -> str:
    """The last part of a model's name, without its provider and address, as a folder's name."""
    name = subject.split(":", 1)[-1].partition("@")[0].replace("\\", "/").rstrip("/").rpartition("/")[2]
    return re.sub(r"[^\w.]+", "-", name).strip("-.").lower()[:60] or "subject"
