"""`unfounded serve`."""

from typing import Annotated

from unfounded.cli.config import Config
from unfounded.cli.flags import Without
from unfounded.errors import import_extra
from unfounded.options import CheckOptions
from unfounded.server.settings import Settings


def serve(
    settings: Settings, options: Annotated[CheckOptions, Without(("max_calls", "replay"))], _config: Config = None
) -> None:
    """Offer check, grade and rag over HTTP, with a page to try them."""
    for module in ("fastapi", "uvicorn", "prometheus_client"):
        import_extra(module, extra="serve", purpose="unfounded serve")

    from unfounded.server import process

    process.serve(options, settings, lambda address: print(f"Serving on {address}", flush=True))
