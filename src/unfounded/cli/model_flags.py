"""The flags of every command that calls a chat model."""

from typing import Annotated

import typer

Concurrency = Annotated[
    int | None,
    typer.Option("--concurrency", metavar="N", help="Calls in flight at once, for each model. [default: by provider]"),
]
Rpm = Annotated[float | None, typer.Option("--rpm", metavar="N", help="Most requests a minute, for each model.")]
Timeout = Annotated[
    float | None,
    typer.Option("--timeout", metavar="SECONDS", help="How long to wait for a reply. [default: 60 + 1 per 4 tokens]"),
]
MaxCalls = Annotated[
    int | None,
    typer.Option("--max-calls", metavar="N", help="Stop after this many new model calls, all roles together."),
]
Replay = Annotated[
    str | None,
    typer.Option(
        "--replay", metavar="RUN", help="Work offline: take every chat model's answers from this earlier run."
    ),
]
SendKey = Annotated[
    bool, typer.Option("--send-key", help="Send the provider's API key to the servers that you name with @URL.")
]
