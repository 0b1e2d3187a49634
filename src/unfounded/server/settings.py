"""Where the server listens, and how much it takes on."""

import ipaddress
from dataclasses import dataclass, field

from unfounded.errors import InputError

_SHORTEST_TOKEN = 16


@dataclass(frozen=True)
class Settings:
    """The flags of the same names."""

    host: str
    port: int
    queue: int
    max_mb: int
    token: str | None = field(default=None, repr=False)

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
