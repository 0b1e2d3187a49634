"""`check`, `grade` and `rag` over HTTP. Needs the `serve` extra."""

from unfounded.server.process import serve
from unfounded.server.settings import Settings

__all__ = ["Settings", "serve"]
