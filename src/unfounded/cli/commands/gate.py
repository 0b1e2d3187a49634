"""`unfounded gate`."""

from typer import Exit

from unfounded.cli.config import Config
from unfounded.cli.flags import FinishedRun
from unfounded.errors import INCOMPLETE, InputError
from unfounded.options import Force, GateOptions


def gate(run: FinishedRun, gate_flags: GateOptions, force: Force = False, _config: Config = None) -> None:
    """Pass or fail a finished run. It calls no model.

    \b
    unfounded gate results.jsonl --fail-if 'hallucination_rate>0.05' --junit gate.xml
    """
    from unfounded.cli.gating import enforce
    from unfounded.cli.output import say
    from unfounded.results.run import open_runs, require_every_subject
    from unfounded.runs.exports import forget_last_gate, open_gate

    forget_last_gate(run)
    if not (wanted := open_gate(gate_flags, force=force)):
        raise InputError("Say what to test: --fail-if, --baseline, --min-judged or --min-rows.")
    runs = open_runs(run)
    require_every_subject(run)
    enforce(wanted, runs)
    if not all(each.summary.complete for each in runs):
        say("Incomplete: some rows could not be judged.", stderr=True)
        raise Exit(INCOMPLETE)
