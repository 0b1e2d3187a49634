"""`unfounded rag`."""

from typing import Annotated

from typer import Argument

from unfounded.cli.config import Config
from unfounded.cli.flags import FORMATS
from unfounded.options import GateOptions, RagOptions, RunOptions

_FILE_HELP = f"Rows of question, response, contexts and reference, as RAGAS or DeepEval save them. {FORMATS}"


def rag(
    file: Annotated[str, Argument(metavar="FILE", help=_FILE_HELP)],
    files: RunOptions,
    options: RagOptions,
    gate_flags: GateOptions,
    _config: Config = None,
) -> None:
    """Score RAG retrieval and answers, and say which is to blame.

    \b
    unfounded rag rows.jsonl --fail-if 'context_recall<0.8'
    """
    from unfounded.cli.row_commands import run_rows
    from unfounded.records import RagResult
    from unfounded.report.rows.terminal import rag_line
    from unfounded.runs.rows.rag import RagTask

    run_rows(lambda: (RagTask(options), file), files, gate_flags, lambda record, _: [rag_line(RagResult(**record))])
