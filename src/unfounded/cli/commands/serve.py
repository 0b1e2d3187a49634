"""`unfounded serve`."""

from typing import Annotated

import typer

from unfounded.cli import config, model_flags, row_flags
from unfounded.errors import import_extra

_Host = Annotated[str, typer.Option("--host", metavar="ADDRESS", help="Any but loopback needs a token.")]
_Port = Annotated[int, typer.Option("--port", metavar="P", min=0, max=65535, help="0 takes any that is free.")]
_Token = Annotated[
    str | None,
    typer.Option("--token", metavar="SECRET", envvar="UNFOUNDED_TOKEN", help="What clients must send as their bearer."),
]
_Queue = Annotated[int, typer.Option("--queue", metavar="ROWS", min=1, help="The most rows in hand at once.")]
_MaxMb = Annotated[int, typer.Option("--max-mb", metavar="MB", min=1, help="The largest body of a request.")]


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    host: _Host = "127.0.0.1",
    port: _Port = 8000,
    token: _Token = None,
    queue: _Queue = 128,
    max_mb: _MaxMb = 16,
    method: row_flags.Method = None,
    judge: row_flags.Judge = None,
    escalate: row_flags.Escalate = False,
    checkpoint: row_flags.Checkpoint = None,
    threshold: row_flags.Threshold = None,
    corpus: row_flags.Corpus = None,
    lang: row_flags.Lang = "auto",
    concurrency: model_flags.Concurrency = None,
    rpm: model_flags.Rpm = None,
    timeout: model_flags.Timeout = None,
    send_key: model_flags.SendKey = False,
    _config: config.Config = None,
) -> None:
    """Offer check, grade and rag over HTTP, with a page to try them."""
    for module in ("fastapi", "uvicorn", "prometheus_client"):
        import_extra(module, extra="serve", purpose="unfounded serve")

    from unfounded import server
    from unfounded.cli import row_support
    from unfounded.runs.rows.options import Method

    settings = server.Settings(host, port, queue, max_mb * 1_000_000, token)
    options = row_support.model_options(concurrency, rpm, timeout, None, send_key)
    chosen = Method(method, judge, escalate, checkpoint, threshold, corpus, lang, options)
    server.serve(chosen, settings, lambda address: print(f"Serving on {address}", flush=True))
