"""The flags of every command that can judge on a cluster."""

from typing import Annotated

import typer

Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Judge on the Dask cluster at this address or scheduler file."),
]
Workers = Annotated[
    int | None, typer.Option("--workers", metavar="N", help="Judge on a new cluster of N processes on this machine.")
]
