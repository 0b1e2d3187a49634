"""The application: its routes, and what they share."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from fastapi import Depends, FastAPI, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from unfounded.records import CheckResult, Grade, RagResult
from unfounded.report.rows.output import check_record, check_verdict, grade_record
from unfounded.report.rows.rag import rag_record
from unfounded.runs.rows.check import CheckEvaluator
from unfounded.runs.rows.grade import GradeEvaluator
from unfounded.runs.rows.options import RowOptions
from unfounded.runs.rows.rag import RagEvaluator
from unfounded.server.access import guard
from unfounded.server.metrics import Counting, Metrics
from unfounded.server.page import add_page
from unfounded.server.queue import RowQueue
from unfounded.server.row_routes import RowRoute, row_router
from unfounded.server.settings import Settings
from unfounded.tables.layouts import GRADING, RAG, checking
from unfounded.version import __version__


class GradeResult(Grade):
    id: str | int | None = None


def create_app(options: RowOptions, settings: Settings) -> FastAPI:
    """Loads the detector, once for all routes."""
    checker = CheckEvaluator(options)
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

    add_page(app, needs_token=settings.token is not None, needs_source=options.corpus is None)
    return app


def _row_routes(checker: CheckEvaluator) -> list[RowRoute[Any, Any]]:
    """They share one chat model, so that its limits hold for all together."""
    options, model = checker.options, checker.model
    has_corpus = options.corpus is not None
    return [
        RowRoute(
            name="check",
            summary="Find the words of a response that its source does not back",
            evaluator=checker,
            task=checking(with_source=not has_corpus),
            as_record=check_record,
            record_type=CheckResult,
            outcome=lambda result: check_verdict(result)["outcome"],
        ),
        RowRoute(
            name="grade",
            summary="Grade a short answer against its gold answers",
            evaluator=GradeEvaluator(options, model),
            task=GRADING,
            as_record=grade_record,
            record_type=GradeResult,
            outcome=lambda result: result.verdict,
        ),
        RowRoute(
            name="rag",
            summary="Score a RAG system's retrieval and its answer",
            # A RAG row is checked against its own passages, never against the corpus.
            evaluator=RagEvaluator(replace(options, corpus=None), model, None if has_corpus else checker),
            task=RAG,
            as_record=rag_record,
            record_type=RagResult,
            outcome=lambda result: result.blame or result.status,
        ),
    ]
