"""The flags that `bench` and `generate` share."""

from collections.abc import Sequence
from typing import Annotated

import typer

from unfounded.errors import InputError

Only = Annotated[
    list[str] | None,
    typer.Option(
        "--only",
        metavar="ID,ID",
        help="Benchmarks or groups to run, such as precise-wiki-qa or extrinsic. [default: all; see bench --list]",
    ),
]
Corpus = Annotated[
    str | None,
    typer.Option(
        "--corpus",
        metavar="PATH|NAME",
        help="The documents to draw from. [default: the starter corpus at size quick, else GoodWiki, or Korean "
        "Wikipedia for ko, downloaded once]",
    ),
]
Data = Annotated[
    str | None,
    typer.Option(
        "--data",
        metavar="PATH|official",
        help="A benchmark's official files, in place of fresh items. 'official' downloads them.",
    ),
]
Lang = Annotated[str | None, typer.Option("--lang", metavar="CODE", help="The language of the items. [default: en]")]
Writers = Annotated[
    list[str] | None,
    typer.Option("--writer", metavar="MODEL", help="Who writes the items. Repeat it for several. [default: local]"),
]
Size = Annotated[
    str | None, typer.Option("--size", metavar="quick|standard|paper", help="How many items. [default: quick]")
]
Count = Annotated[int | None, typer.Option("-n", metavar="N", help="Items per benchmark, in place of the size's.")]
Seed = Annotated[
    int | None,
    typer.Option("--seed", metavar="N", help="The same seed gives the same items. [default: a fresh one, recorded]"),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A benchmark's own setting (see bench --list). Repeatable."),
]
Cot = Annotated[bool, typer.Option("--cot", help="PRISM: ask for reasoning before the answer. As --set cot=true.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Estimate the calls and tokens, and make none.")]


def parse_settings(assignments: Sequence[str] | None, *, cot: bool = False) -> dict[str, str | list[str]]:
    """A name that is given several times gets a list."""
    values: dict[str, list[str]] = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals or not name.strip():
            raise InputError(f"--set needs NAME=VALUE, such as k=16, and got {assignment!r}.")
        values.setdefault(name.strip(), []).append(value)
    if cot:
        values["cot"] = ["true"]
    return {name: given[0] if len(given) == 1 else given for name, given in values.items()}
