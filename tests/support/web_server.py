"""A loopback web server that serves files with ranges, or whatever a function answers."""

import hashlib
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    path: str
    query: dict
    headers: dict


@dataclass
class Answer:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


class WebServer:
    """`pages[path]` is bytes, or a function from Request to Answer.

    `cuts[path]` lists, for the coming requests, after how many bytes the connection is dropped.
    """

    def __init__(self):
        self.pages = {}
        self.cuts = {}
        self.requests = []
        self.honours_ranges = True
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                address = urlsplit(self.path)
                query = dict(parse_qsl(address.query, keep_blank_values=True))
                owner.requests.append(request := Request(address.path, query, dict(self.headers)))
                answer = owner._answer(request)
                self.send_response(answer.status)
                for name, value in {"Content-Length": len(answer.body), **answer.headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                cuts = owner.cuts.get(request.path)
                self.wfile.write(answer.body[: cuts.pop(0)] if cuts else answer.body)

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, request):
        page = self.pages.get(request.path)
        if page is None:
            return Answer(status=404)
        if callable(page):
            return page(request)
        tag = f'"{hashlib.sha256(page).hexdigest()[:16]}"'
        if not (self.honours_ranges and "Range" in request.headers and request.headers.get("If-Range") == tag):
            return Answer(page, headers={"ETag": tag})
        start = int(request.headers["Range"].removeprefix("bytes=").removesuffix("-"))
        if start >= len(page):
            return Answer(status=416)
        return Answer(page[start:], 206, {"ETag": tag, "Content-Range": f"bytes {start}-{len(page) - 1}/{len(page)}"})
