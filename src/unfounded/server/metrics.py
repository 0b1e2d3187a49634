"""Counts for Prometheus. No label ever holds anything that a client wrote."""

import time

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from unfounded.server.queue import RowQueue

_SECONDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120)


class Metrics:
    def __init__(self, queue: RowQueue) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("unfounded_requests", "Requests answered.", ["route", "status"], registry=registry)
        self.seconds = Histogram(
            "unfounded_request_seconds", "Time to a successful answer.", ["route"], registry=registry, buckets=_SECONDS
        )
        self.rows = Counter("unfounded_rows", "Rows judged.", ["route", "outcome"], registry=registry)
        Gauge("unfounded_queue_rows", "Rows waiting or being judged.", registry=registry).set_function(
            lambda: queue.held
        )
        Gauge("unfounded_queue_limit", "The most rows that the queue takes.", registry=registry).set(queue.size)


class Counting:
    """Middleware that counts and times each request."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.monotonic()

        async def counted(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "path", "other")
                self._metrics.requests.labels(route, message["status"]).inc()
                if message["status"] == 200:
                    self._metrics.seconds.labels(route).observe(time.monotonic() - started)
            await send(message)

        await self._app(scope, receive, counted)
