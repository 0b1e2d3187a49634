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
    from unfounded.cli.gating import open_gate
    from unfounded.cli.row_commands import run_with_gate
    from unfounded.report.rows.rag import rag_line
    from unfounded.runs.rows.options import RowOptions
    from unfounded.runs.rows.rag import rag_command

    gate = open_gate(gate_flags)
    command = rag_command(RowOptions(**vars(options)))
    run_with_gate(command, file, files, lambda _, result: [rag_line(result)], gate)
