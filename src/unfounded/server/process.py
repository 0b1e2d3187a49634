"""The server's life, from its socket to SIGTERM."""

import signal
import socket
from collections.abc import Callable

import uvicorn

from unfounded.errors import InputError
from unfounded.options import CheckOptions
from unfounded.report.display import showing_progress
from unfounded.server.app import create_app
from unfounded.server.settings import Settings


def serve(options: CheckOptions, settings: Settings, announce: Callable[[str], None]) -> None:
    """`announce` gets the address once the models are loaded. SIGTERM or Ctrl-C finishes the requests in hand."""
    with _listen(settings.host, settings.port) as listener:
        with showing_progress():  # the first start downloads the models
            app = create_app(options, settings)
        # An access log would hold what clients put into an address.
        server = uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning", ws="none"))
        # Once it has stopped, uvicorn raises the signal again. With its own handler there, the exit code is 0.
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, server.handle_exit)
        host, port, *_ = listener.getsockname()
        announce(f"http://[{host}]:{port}" if listener.family == socket.AF_INET6 else f"http://{host}:{port}")
        server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    """Before the models load, so that a port that is taken is found out at once."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error}. Choose another --port or --host.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for an acknowledgement
    return listener
