"""Who may use the models."""

import hashlib
import hmac
from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from unfounded.server.settings import is_loopback

_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def guard(token: str | None) -> Callable[..., Awaitable[None]]:
    if token is None:
        return _require_local

    async def require_token(given: _Bearer) -> None:
        # Digests have one length, so not even the token's length shows in the time taken.
        if not hmac.compare_digest(_digest(given.credentials if given else ""), _digest(token)):
            message = "Send the server's token, as the header 'Authorization: Bearer TOKEN'."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})

    return require_token


async def _require_local(request: Request) -> None:
    """A page of any site that is open in a browser on this machine can reach loopback too."""
    host = request.headers.get("host", "")
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    if not is_loopback(name) or request.headers.get("origin", f"http://{host}") != f"http://{host}":
        raise HTTPException(403, "With no token, the server answers only to localhost. Start it with UNFOUNDED_TOKEN.")


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()
