"""`unfounded serve`."""

from dataclasses import dataclass
from typing import Annotated

from typer import Option

from unfounded.cli.config import Config
from unfounded.cli.flag_groups import FlagGroup
from unfounded.cli.flags import CheckFlags, ConnectionFlags
from unfounded.errors import import_extra


@dataclass(frozen=True)
class ServerFlags(FlagGroup):
    host: Annotated[
        str, Option("--host", metavar="ADDRESS", help="Where to listen. Any address but loopback needs a token.")
    ] = "127.0.0.1"
    port: Annotated[
        int, Option("--port", metavar="P", min=0, max=65535, help="The port. 0 takes any that is free.")
    ] = 8000
    token: Annotated[
        str | None,
        Option(
            "--token",
            metavar="SECRET",
            envvar="UNFOUNDED_TOKEN",
            help="The bearer token that clients must send. Prefer the variable: other users can see a flag.",
        ),
    ] = None
    queue: Annotated[
        int, Option("--queue", metavar="ROWS", min=1, help="The most rows waiting or being judged. More get a 429.")
    ] = 128
    max_mb: Annotated[
        int, Option("--max-mb", metavar="MB", min=1, help="The largest body of a request. A larger one gets a 413.")
    ] = 16


def serve(server_flags: ServerFlags, method: CheckFlags, calls: ConnectionFlags, _config: Config = None) -> None:
    """Offer check, grade and rag over HTTP, with a page to try them."""
    for module in ("fastapi", "uvicorn", "prometheus_client"):
        import_extra(module, extra="serve", purpose="unfounded serve")

    from unfounded import server
    from unfounded.runs.rows.options import RowOptions

    settings, options = server.Settings(**vars(server_flags)), RowOptions(**vars(method), **vars(calls))
    server.serve(options, settings, lambda address: print(f"Serving on {address}", flush=True))
