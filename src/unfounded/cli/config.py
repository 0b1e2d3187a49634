"""`--config`: a command's flags, from a TOML file."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import typer

from unfounded.errors import InputError


def _load(context: typer.Context, path: str | None) -> None:
    """The file's values become the defaults, so that the command line wins and both are checked alike."""
    if path is None:
        return
    parameters = {
        (each.opts[0].lstrip("-") if each.opts[0].startswith("-") else each.name or ""): each
        for each in context.command.params
        if not each.is_eager
    }
    commands = getattr(context.find_root().command, "commands", {})
    defaults = {}
    for key, value in _settings(_read(path), context.info_name or "", commands).items():
        if (parameter := parameters.get(key.replace("_", "-"))) is None:
            guess = "".join(f" Did you mean {each!r}?" for each in get_close_matches(key, [*parameters, *commands], 1))
            raise InputError(
                f"{path}: {context.info_name} has no setting {key!r}.{guess} Its settings: {', '.join(parameters)}."
            )
        try:
            defaults[parameter.name or ""] = _as_typed(value, parameter)
        except ValueError as error:
            raise InputError(f"{path}: {key} {error}.") from None
    context.default_map = defaults


Config = Annotated[
    str | None,
    typer.Option(
        "--config",
        metavar="FILE",
        callback=_load,
        is_eager=True,
        help="A TOML file of settings, named as the flags are. The command line wins.",
    ),
]


def _read(path: str) -> dict[str, Any]:
    import tomllib

    from unfounded.tables import read_text

    try:
        document = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Text needs quotes, and a Windows path single ones."
        ) from None
    if Path(path).name != "pyproject.toml":
        return document
    if not isinstance(tools := document.get("tool"), dict) or not isinstance(tools.get("unfounded"), dict):
        raise InputError(f"{path} has no settings for unfounded. Add a table such as [tool.unfounded.check].")
    return dict(tools["unfounded"])


def _settings(document: Mapping[str, Any], command: str, commands: Collection[str]) -> dict[str, Any]:
    """Those outside any table, and over them those in the command's own."""
    tables = {name: table for name, table in document.items() if name in commands and isinstance(table, dict)}
    settings = {name: value for name, value in document.items() if name not in tables} | tables.get(command, {})
    if not settings:  # a gate that was meant to be there must not vanish without a word
        raise InputError(f"The --config file has no settings for {command}. Put them under [{command}].")
    return settings


def _as_typed(value: Any, parameter: Any) -> Any:
    """`value` as the command line would give it. A table stands for its `NAME=VALUE`s."""
    if getattr(parameter, "is_flag", False):
        if not isinstance(value, bool):
            raise ValueError("must be true or false, without quotes")
        return value
    if not parameter.multiple and parameter.nargs == 1:
        return _text(value)
    if isinstance(value, dict):
        return _assignments(value)
    return [_text(each) for each in (value if isinstance(value, list) else [value])]


def _assignments(table: Mapping[str, Any], prefix: str = "") -> list[str]:
    lines = []
    for name, value in table.items():
        if isinstance(value, dict):
            lines += _assignments(value, f"{prefix}{name}.")
        else:
            lines += [f"{prefix}{name}={_text(each)}" for each in (value if isinstance(value, list) else [value])]
    return lines


def _text(value: Any) -> str:
    if isinstance(value, list | dict):
        raise ValueError("takes a plain value here, not a list or a table")
    return str(value).lower() if isinstance(value, bool) else str(value)
