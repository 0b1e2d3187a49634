"""From a command's parameters to its flags.

A parameter is an `Options` class, which stands for its fields, or is annotated with a `Flag` or a Typer declaration.
Typer makes a flag of each parameter, so it gets a function with the fields spread out, and they are gathered again.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, NamedTuple, get_args

import typer
from typer.core import TyperArgument, TyperCommand

from unfounded.options import Flag, Options

FORMATS = "JSONL, JSON, CSV, Excel or Parquet, compressed or not; - is standard input."

FinishedRun = Annotated[
    str, typer.Argument(metavar="RUN", help="The --out of a bench, check or rag command, or the folder of its report.")
]
DryRun = Annotated[bool, Flag("", "Estimate the calls and tokens, and make none.")]

_PLAIN_TYPES = (bool, int, float, int | None, float | None, tuple[str, str] | None)


class Without(NamedTuple):
    """Annotates an `Options` class with the fields that make no sense for a command."""

    names: tuple[str, ...]


def add_commands(app: typer.Typer, commands: Mapping[str, Callable[..., None]]) -> None:
    for name, command in commands.items():
        app.command(name, cls=_CommandWithHeadings)(_flattened(command))


def _flattened(command: Callable[..., None]) -> Callable[..., None]:
    parameters = signature(command).parameters.values()

    @wraps(command)
    def flat(**values: Any) -> None:
        command(**{each.name: _value(each, values) for each in parameters})

    spread = [_for_typer(*part) for each in parameters for part in _parts(each)]
    flat.__signature__ = Signature(spread)  # type: ignore[attr-defined]
    flat.__annotations__ = {parameter.name: parameter.annotation for parameter in spread}
    return flat


def _group(parameter: Parameter) -> type[Options] | None:
    kind, *_ = get_args(parameter.annotation) or [parameter.annotation]
    return kind if isinstance(kind, type) and issubclass(kind, Options) else None


def _parts(parameter: Parameter) -> Iterator[tuple[Parameter, str]]:
    """The parameter, or its class's fields, each with its heading. The most specific heading comes first."""
    if (group := _group(parameter)) is None:
        yield parameter, Options.heading
        return
    left_out = [name for without in get_args(parameter.annotation)[1:] for name in without.names]
    classes = [each for each in group.__mro__ if issubclass(each, Options)]
    headings = {
        each.name: kind.heading for kind in classes for each in fields(kind)
    }  # the last is the one that adds it
    order = [kind.heading for kind in classes]
    for each in sorted(fields(group), key=lambda each: order.index(headings[each.name])):
        if each.name not in left_out:
            part = Parameter(each.name, Parameter.KEYWORD_ONLY, default=each.default, annotation=each.type)
            yield part, headings[each.name]


def _for_typer(parameter: Parameter, heading: str) -> Parameter:
    kind, flag = get_args(parameter.annotation)
    if not isinstance(flag, Flag):
        return parameter.replace(kind=Parameter.KEYWORD_ONLY)
    name = parameter.name.replace("_", "-")
    option = typer.Option(
        *flag.names or [f"--{name}" if len(name) > 1 else f"-{name}"],
        metavar=flag.value or None,
        help=flag.help,
        envvar=flag.envvar,
        min=flag.least,
        max=flag.most,
        rich_help_panel=heading,
    )
    typed = list[str] | None if flag.many else kind if kind in _PLAIN_TYPES else str | None
    default = None if flag.many else parameter.default
    return Parameter(parameter.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[typed, option])


def _value(parameter: Parameter, values: Mapping[str, Any]) -> Any:
    if group := _group(parameter):
        parts = [part for part, _ in _parts(parameter) if values[part.name] not in (None, [])]
        return group(**{part.name: _value(part, values) for part in parts})
    _, flag = get_args(parameter.annotation)
    value = values[parameter.name]
    return flag.many(value) if isinstance(flag, Flag) and flag.many and value else value


class _CommandWithHeadings(TyperCommand):
    """Typer's plain help lists every flag under one heading, and adds brackets and Python's types to arguments."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(name for name, _ in self._arguments())]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections = {"Arguments": self._arguments(), Options.heading: []}
        for flag in self.get_params(ctx):
            if not isinstance(flag, TyperArgument) and (line := flag.get_help_record(ctx)):
                sections.setdefault(getattr(flag, "rich_help_panel", None) or Options.heading, []).append(line)
        for heading, lines in sections.items():
            if lines:
                with formatter.section(heading):
                    formatter.write_dl(lines)

    def _arguments(self) -> list[tuple[str, str]]:
        return [(each.metavar or "", each.help or "") for each in self.params if isinstance(each, TyperArgument)]
