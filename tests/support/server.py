"""A real `unfounded serve` process on loopback."""

import http.client
import json
import os
import subprocess
import time
from contextlib import closing, contextmanager
from types import SimpleNamespace

from support.word_detector import COMMAND


class Server:
    def __init__(self, process, url):
        self.process = process
        self.url = url

    def connect(self):
        return http.client.HTTPConnection(self.url.removeprefix("http://"), timeout=120)

    def ask(self, path, body=None, headers=None):
        """Bytes are sent as they are, and anything else as JSON."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        with closing(self.connect()) as connection:
            connection.request("GET" if body is None else "POST", path, data, headers or {})
            reply = connection.getresponse()
            text = reply.read().decode()
        parsed = json.loads(text) if reply.getheader("Content-Type") == "application/json" else None
        return SimpleNamespace(status=reply.status, headers=reply.headers, text=text, json=parsed)

    def wait_until_holding(self, rows):
        wait_for(lambda: f"unfounded_queue_rows {rows}.0" in self.ask("/metrics").text)

    def stop(self):
        """Its exit code, and all that it wrote."""
        self.process.terminate()
        output, _ = self.process.communicate(timeout=120)
        return self.process.returncode, output


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def serving(*arguments, **variables):
    command = [*COMMAND, "serve", "--port", "0", *arguments]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "env": os.environ | variables}
    with subprocess.Popen(command, **options) as process:
        try:
            said = []
            for line in process.stdout:
                if line.startswith("Serving on "):
                    break
                said.append(line)
            else:
                raise AssertionError("".join(said))
            yield Server(process, line.split()[-1])
        finally:
            process.kill()
