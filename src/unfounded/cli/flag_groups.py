"""Flags that are declared once, as a dataclass, and that a command takes as one parameter.

Typer makes a flag of each parameter of a function. `add_commands` hands it a function in which each `FlagGroup` is
replaced by the group's fields, and puts the groups together again for the call.
"""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, ClassVar, TypeGuard, get_args

import typer
from typer.core import TyperArgument, TyperCommand

_OPTIONS = "Options"


class FlagGroup:
    """Subclass it as a dataclass. A field is an annotated `typer.Option`, or another group."""

    heading: ClassVar[str] = _OPTIONS  # in --help


def add_commands(app: typer.Typer, commands: Mapping[str, Callable[..., None]]) -> None:
    for name, command in commands.items():
        app.command(name, cls=_CommandWithHeadings)(_flattened(command))


def _flattened(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def flat(**values: Any) -> None:
        _call(command, values)

    parameters = list(_flags(command, _OPTIONS))
    flat.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    flat.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return flat


def _flags(command_or_group: Callable[..., Any], heading: str) -> Iterator[Parameter]:
    for parameter in signature(command_or_group).parameters.values():
        if _is_group(group := parameter.annotation):
            yield from _flags(group, group.heading)
        else:
            kind, declaration = get_args(parameter.annotation)
            declaration = copy(declaration)
            declaration.rich_help_panel = heading
            yield parameter.replace(kind=Parameter.KEYWORD_ONLY, annotation=Annotated[kind, declaration])


def _call(command_or_group: Callable[..., Any], values: Mapping[str, Any]) -> Any:
    arguments = {
        name: _call(parameter.annotation, values) if _is_group(parameter.annotation) else values[name]
        for name, parameter in signature(command_or_group).parameters.items()
    }
    return command_or_group(**arguments)


def _is_group(annotation: object) -> TypeGuard[type[FlagGroup]]:
    return isinstance(annotation, type) and issubclass(annotation, FlagGroup)


class _CommandWithHeadings(TyperCommand):
    """Typer's plain help lists every flag under one heading, and adds brackets and Python's types to arguments."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(name for name, _ in self._arguments())]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections = {"Arguments": self._arguments(), _OPTIONS: []}
        for flag in self.get_params(ctx):
            if not isinstance(flag, TyperArgument) and (line := flag.get_help_record(ctx)):
                sections.setdefault(getattr(flag, "rich_help_panel", None) or _OPTIONS, []).append(line)
        for heading, lines in sections.items():
            if lines:
                with formatter.section(heading):
                    formatter.write_dl(lines)

    def _arguments(self) -> list[tuple[str, str]]:
        return [(each.metavar or "", each.help or "") for each in self.params if isinstance(each, TyperArgument)]
