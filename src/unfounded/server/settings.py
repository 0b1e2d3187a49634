"""Where the server listens, and how much it takes on."""

import ipaddress
from dataclasses import dataclass, field
from typing import Annotated

from unfounded.errors import InputError
from unfounded.options import Flag, Options

_SHORTEST_TOKEN = 16


@dataclass(frozen=True)
class Settings(Options):
    host: Annotated[str, Flag("ADDRESS", "Where to listen. Any address but loopback needs a token.")] = "127.0.0.1"
    port: Annotated[int, Flag("P", "The port. 0 takes any that is free.", least=0, most=65535)] = 8000
    token: Annotated[
        str | None,
        Flag(
            "SECRET",
            "The bearer token that clients must send. Prefer the variable: other users can see a flag.",
            envvar="UNFOUNDED_TOKEN",
        ),
    ] = field(default=None, repr=False)
    queue: Annotated[int, Flag("ROWS", "The most rows waiting or being judged. More get a 429.", least=1)] = 128
    max_mb: Annotated[int, Flag("MB", "The largest body of a request. A larger one gets a 413.", least=1)] = 16

    def __post_init__(self) -> None:
        if self.token is None and not is_loopback(self.host):
            raise InputError(
                f"On {self.host!r} other machines could use this server. Set UNFOUNDED_TOKEN to a long random secret, "
                "or leave out --host."
            )
        if self.token is not None and not (len(self.token) >= _SHORTEST_TOKEN and _fits_a_header(self.token)):
            raise InputError(
                f"The token needs at least {_SHORTEST_TOKEN} ASCII characters, and no space. "
                "`openssl rand -hex 16` makes one."
            )

    @property
    def max_bytes(self) -> int:
        return self.max_mb * 1_000_000


def is_loopback(host: str) -> bool:
    """No name is looked up, since what it stands for can change."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _fits_a_header(token: str) -> bool:
    return all("!" <= character <= "~" for character in token)
