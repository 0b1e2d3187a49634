"""Write docs/reference.md from the commands and the benchmarks, so that it cannot disagree with them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import typer.main

from unfounded.benchmarks import BENCHMARKS
from unfounded.cli import build_app
from unfounded.results.row_metrics import CheckMetrics, RagMetrics
from unfounded.runs.bench.selection import describe_settings

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
OPENING = """\
# Reference

<!-- Written by scripts/make_reference.py. Change the help texts in the source, and run it again. -->

[Commands](#commands) · [Shared flags](#shared-flags) · [Metrics and settings](#metrics-and-settings)

Each command's `--help`, and `unfounded bench --list`, print most of this. In Python, a flag is a keyword of the same
name: `--max-calls` is `max_calls`."""
_PLAIN_HEADING = "Options"
_FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


def commands(group: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        yield from commands(command, f"{name} ") if hasattr(command, "commands") else [(prefix + name, command)]


def prose(text: str) -> str:
    text = re.sub(r"\[default: (.*)]", r"Default: \1.", " ".join(text.split()))
    return _FLAG.sub(r"`\g<0>`", text)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def flag_row(flag: Any) -> tuple[str, str]:
    names = [", ".join(flag.opts)] if flag.opts[0].startswith("-") else []
    default = "" if flag.default is None or flag.default is False else f" [default: {flag.default}]"
    variable = f" Variable: {flag.envvar}." if flag.envvar else ""
    return f"`{' '.join([*names, flag.metavar or '']).strip()}`", prose(flag.help + variable + default)


def heading_of(flag: Any) -> str:
    return getattr(flag, "rich_help_panel", None) or _PLAIN_HEADING


def flag_sections() -> Iterator[str]:
    """A flag that several commands have is listed once, under the heading that it has in their help."""
    every = dict(commands(typer.main.get_command(build_app())))
    users: dict[tuple[str, str], list[str]] = defaultdict(list)
    headings: dict[tuple[str, str], str] = {}
    for name, command in every.items():
        for flag in command.params:
            users[flag_row(flag)].append(name)
            headings.setdefault(flag_row(flag), heading_of(flag))
    shared = {row: headings[row] for row in users if len(users[row]) > 1 and row[0].startswith("`-")}

    yield "## Commands"
    for name, command in every.items():
        rows = list(map(flag_row, command.params))
        yield from (f"### {name}", prose(command.help.partition("\n")[0]))
        if own := [row for row in rows if row not in shared]:
            yield table(["Argument or flag", "Meaning"], own)
        if also := dict.fromkeys(shared[row] for row in rows if row in shared):
            yield f"Shared flags: {', '.join(map(link_to, also))}."
    yield "## Shared flags"
    for heading in dict.fromkeys(shared.values()):
        rows = [(*row, ", ".join(users[row])) for row in shared if shared[row] == heading]
        yield from (f"### Flags: {heading.lower()}", table(["Flag", "Meaning", "Commands"], rows))


def link_to(heading: str) -> str:
    return f"[{heading.lower()}](#flags-{heading.lower().replace(' ', '-')})"


def metric_table(measures: Any) -> str:
    alike = groupby(measures, lambda name: (measures[name].meaning, measures[name].better or ""))
    return table(
        ["Metric", "Meaning", "Better"], ((", ".join(f"`{n}`" for n in names), *said) for said, names in alike)
    )


def metric_sections() -> Iterator[str]:
    yield from ("## Metrics and settings", "A benchmark's first metric is its headline.")
    for each in (CheckMetrics, RagMetrics):
        yield from (f"### Metrics of {each.kind}", metric_table(each.measures))
    for benchmark in map(BENCHMARKS.load, BENCHMARKS.names()):
        if not benchmark.__module__.startswith("unfounded."):  # another package's
            continue
        sizes = ", ".join(f"`{size}` {n:,}" for size, n in benchmark.sizes._asdict().items())
        yield f"### {benchmark.id}"
        yield f"{benchmark.description} Items: {sizes}. A reply may have {benchmark.sampling.max_tokens:,} tokens."
        yield metric_table(benchmark.measures)
        settings = [re.fullmatch(r"(\S+) \(default (.*?)\): (.*)", line) for line in describe_settings(benchmark)]
        if rows := [(f"`{each[1]}`", prose(each[3]), each[2].replace(" and ", ", ")) for each in settings]:
            yield table(["`--set`", "Meaning", "Default"], rows)


def page() -> str:
    return "\n\n".join([OPENING, *flag_sections(), *metric_sections()]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
