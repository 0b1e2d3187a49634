"""Real Firefox, through Marionette, its own protocol. Playwright drives only a patched build."""

import json
import socket
import subprocess

import pytest
from support.browser import browser_program
from support.server import wait_for


class Firefox:
    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._receive()
        self.send("NewSession")

    def send(self, command, **parameters):
        body = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(body), body))
        self._stream.flush()
        _, _, error, reply = self._receive()
        assert error is None, error
        return reply.get("value")

    def click(self, selector):
        self.send("ElementClick", id=self._find(selector))

    def text(self, selector):
        return self.send("GetElementText", id=self._find(selector))

    def _find(self, selector):
        (found,) = self.send("FindElement", using="css selector", value=selector).values()
        return found

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1).strip(b":"), b""))
        return json.loads(self._stream.read(int(length)))


@pytest.fixture
def firefox(tmp_path, tmp_path_factory):
    """It saves its downloads in `tmp_path`."""
    program, profile = browser_program("Firefox", "firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")
    preferences = {
        "marionette.port": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
        "network.dns.disabled": True,  # so that the browser's own services stay silent
        "network.proxy.type": 0,
        "dom.ipc.processPrelaunch.enabled": False,
    }
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    port = profile / "MarionetteActivePort"
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command) as process:
        try:
            wait_for(lambda: port.exists() and port.read_text())
            with socket.create_connection(("127.0.0.1", int(port.read_text())), timeout=120) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()
