"""The flags of all commands, taken together."""

import typer.main

from unfounded.cli import build_app

PROGRAM = typer.main.get_command(build_app())
COMMANDS = {name: command for name, command in PROGRAM.commands.items() if name != "corpus"} | {
    f"corpus {name}": command for name, command in PROGRAM.commands["corpus"].commands.items()
}

CONNECTION = "--concurrency --rpm --timeout --send-key"
CALLS = f"{CONNECTION} --max-calls --replay"
JUDGE = "--judge --judge-effort --judge-system --judge-param --fast"
ITEMS = (
    "--writer-effort --writer-system --writer-param --only --corpus --data --lang --writer --size -n --seed --set --cot"
)
METHOD = f"--method {JUDGE} --escalate --checkpoint --weights --threshold --lang"
READING = "--columns --join --sheet --encoding"
CLUSTER = "--scheduler --workers"
GATE = "--fail-if --baseline --max-new --min-judged --min-rows --junit"
RAG = f"--by --force --out --run --no-run --config {METHOD} {READING} {CALLS} {CLUSTER} {GATE}"
PROMISED = {
    "bench": f"--fresh --force --out --items --encoding {JUDGE} --max-tokens --temperature --dry-run --list --config "
    f"--responses --price --effort --system --param {ITEMS} {CALLS} {CLUSTER} {GATE}",
    "generate": f"--force --out --dry-run --config {ITEMS} {CALLS} --batch --price --items --encoding --max-tokens "
    "--temperature --effort --system --param",
    "check": f"--response --source --question --corpus {RAG}",
    "rag": RAG,
    "grade": f"--by --force --out {JUDGE} --lang --config {READING} {CALLS} {CLUSTER}",
    "validate": f"--force --out --results --corpus --config {METHOD} {READING} {CALLS}",
    "tune": f"--force --out --results --fast --lang --config {READING}",
    "report": "--markdown",
    "compare": "--force --metric --out --differing --config",
    "gate": f"--force --config {GATE}",
    "audit": "--force -n --out --only --seed --labels",
    "serve": f"--host --port --token --queue --max-mb --corpus --config {METHOD} {CONNECTION}",
    "corpus add": "--name --lang --replace --licence --license --wikirank --text-column --title-column --score-column "
    "--title --titles --category --depth --api --encoding",
    "corpus list": "--json",
    "corpus search": "-k --title --rerank --lang --json",
    "corpus remove": "",
}


def flags_of(name):
    return {flag for parameter in COMMANDS[name].params for flag in parameter.opts if flag.startswith("-")}


def test_the_promised_flags():
    """Users' scripts hold these. Adding one is a promise, and removing one breaks them."""
    assert {name: flags_of(name) for name in COMMANDS} == {name: set(text.split()) for name, text in PROMISED.items()}


def test_every_flag_and_argument_has_help():
    assert not [(name, each.name) for name, command in COMMANDS.items() for each in command.params if not each.help]


def test_help_lists_the_flags_under_headings(unfounded):
    code, output, _ = unfounded("check", "-h")
    gate = output.partition("\nGate:\n")[2]

    assert (code, output.splitlines()[0]) == (0, "Usage: unfounded check [OPTIONS] [FILE]")
    assert [line.split()[0] for line in gate.splitlines() if line.startswith("  --")] == GATE.split()


def test_no_command_has_its_summary_cut_off_in_80_columns():
    help_text = PROGRAM.get_help(typer.Context(PROGRAM, terminal_width=78))
    assert [line for line in help_text.partition("Commands:")[2].splitlines() if line.endswith("...")] == []
