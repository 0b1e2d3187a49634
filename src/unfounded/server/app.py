"""The application: its routes, and what they share."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import Depends, FastAPI, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from unfounded.options import CheckOptions
from unfounded.records import CheckResult, Grade, RagResult
from unfounded.runs.rows.check import CheckTask
from unfounded.runs.rows.grade import GradeTask
from unfounded.runs.rows.rag import RagTask
from unfounded.server.access import guard
from unfounded.server.metrics import Counting, Metrics
from unfounded.server.page import add_page
from unfounded.server.queue import RowQueue
from unfounded.server.row_routes import RowRoute, row_router
from unfounded.server.settings import Settings
from unfounded.version import __version__


class GradeResult(Grade):
    id: str | int | None = None


def create_app(options: CheckOptions, settings: Settings) -> FastAPI:
    """Loads the detector, once for all routes."""
    checker = CheckTask(options).loaded()
    queue = RowQueue(settings.queue, checker.concurrency, checker.close)
    metrics = Metrics(queue)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        await asyncio.to_thread(queue.close)

    # FastAPI's own pages for the schema would fetch their scripts from another site.
    app = FastAPI(title="unfounded", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan)
    app.add_middleware(Counting, metrics=metrics)
    guarded = [Depends(guard(settings.token))]
    for route in _row_routes(checker):
        app.include_router(row_router(route, queue, metrics, settings.max_bytes), dependencies=guarded)

    @app.get("/healthz", summary="Whether the server is up")
    async def healthz() -> dict[str, str]:
        return {"status": "ok", "version": __version__}

    @app.get("/metrics", summary="Counts for Prometheus", dependencies=guarded, response_class=Response)
    async def prometheus() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    add_page(app, checker, needs_token=settings.token is not None)
    return app


def _row_routes(checker: CheckTask) -> list[RowRoute]:
    """They share one chat model, so that its limits hold for all together."""
    options, judge = checker.options, checker.model
    grader = GradeTask(options).loaded(judge=judge)
    rag = RagTask(options, checker if options.corpus is None else None).loaded(judge=judge)
    return [
        RowRoute(checker, CheckResult, "Find the words of a response that its source does not back"),
        RowRoute(grader, GradeResult, "Grade a short answer against its gold answers"),
        RowRoute(rag, RagResult, "Score a RAG system's retrieval and its answer"),
    ]
