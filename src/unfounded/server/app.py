"""The routes."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

import jinja2
from fastapi import Depends, FastAPI, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.requests import ClientDisconnect

from unfounded.errors import UnfoundedError
from unfounded.records import CheckResult, Grade, RagResult
from unfounded.report import page
from unfounded.report.rows.output import check_record, check_verdict, grade_record
from unfounded.report.rows.rag import rag_record
from unfounded.runs.rows.evaluator import Case, Evaluator, Result
from unfounded.runs.rows.grade import Grading
from unfounded.runs.rows.options import Detection, Method
from unfounded.runs.rows.rag import RagEvaluation
from unfounded.server.access import guard
from unfounded.server.bodies import RowReader, read_body
from unfounded.server.metrics import Counting, Metrics
from unfounded.server.queue import RowQueue
from unfounded.server.settings import Settings
from unfounded.tables.cells import as_text
from unfounded.tables.layouts import GRADING, RAG, Task, checking
from unfounded.version import __version__

Value = TypeVar("Value")

_log = logging.getLogger("unfounded")
_FOLDER = Path(__file__).with_name("page")
_POLICY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_CLIENT_LEFT = 499
_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"description": "The body, the list or a text is too large."},
    422: {"description": "A row is malformed. `detail[0].loc` names its place and the field."},
    429: {"description": "The queue is full. `Retry-After` says how many seconds to wait."},
    502: {"description": "A model cannot be used."},
}


class GradeResult(Grade):
    id: str | int | None = None


@dataclass(frozen=True)
class _Command(Generic[Case, Result]):
    """`shape` describes what `as_record` gives."""

    path: str
    summary: str
    evaluator: Evaluator[Case, Result]
    task: Task[Case]
    as_record: Callable[[Case, Result], Mapping[str, Any]]
    shape: Any
    outcome: Callable[[Result], str | None]


def create_app(method: Method, settings: Settings) -> FastAPI:
    """Loads the models, once for all routes."""
    detection = Detection(method)
    shared = replace(method, judge=detection.model)  # one chat model, so that its limits hold for all routes
    commands: list[_Command[Any, Any]] = [
        _Command(
            "/v1/check",
            "Find the words of a response that its source does not back",
            detection,
            checking(with_source=method.corpus is None),
            check_record,
            CheckResult,
            lambda result: check_verdict(result)["outcome"],
        ),
        _Command(
            "/v1/grade",
            "Grade a short answer against its gold answers",
            Grading(shared),
            GRADING,
            grade_record,
            GradeResult,
            lambda result: result.verdict,
        ),
        _Command(
            "/v1/rag",
            "Score a RAG system's retrieval and its answer",
            RagEvaluation(replace(shared, corpus=None), detection=None if method.corpus else detection),
            RAG,
            rag_record,
            RagResult,
            lambda result: result.blame or result.status,
        ),
    ]
    queue = RowQueue(settings.queue, detection.concurrency, detection.close)
    metrics = Metrics(queue)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        await asyncio.to_thread(queue.close)

    # FastAPI's own pages for the schema would fetch their scripts from another site.
    app = FastAPI(title="unfounded", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan)
    app.add_middleware(Counting, metrics=metrics)
    guarded = [Depends(guard(settings.token))]
    for command in commands:
        reader = RowReader(command.task, settings.queue)
        app.post(
            command.path,
            name=command.path.rpartition("/")[2],
            summary=command.summary,
            dependencies=guarded,
            response_model=command.shape | list[command.shape],  # type: ignore[name-defined]
            responses=_REFUSALS,
            openapi_extra=reader.openapi,
        )(_endpoint(command, reader, queue, metrics, settings.max_bytes))

    @app.get("/healthz", summary="Whether the server is up")
    async def healthz() -> dict[str, str]:
        return {"status": "ok", "version": __version__}

    @app.get("/metrics", summary="Counts for Prometheus", dependencies=guarded, response_class=Response)
    async def prometheus() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    _add_page(app, needs_token=settings.token is not None, needs_source=method.corpus is None)
    return app


def _endpoint(
    command: _Command[Case, Result], reader: RowReader[Case], queue: RowQueue, metrics: Metrics, max_bytes: int
) -> Callable[[Request], Awaitable[Response]]:
    def written(cases: list[Case], results: list[Result], is_list: bool) -> bytes:
        for result in results:
            metrics.rows.labels(command.path, "error" if result.error else command.outcome(result)).inc()
        records = [command.as_record(case, result) for case, result in zip(cases, results, strict=True)]
        return as_text(json.dumps(records if is_list else records[0], ensure_ascii=False)).encode()

    async def endpoint(request: Request) -> Response:
        """One row gets one result, and a list of rows a list."""
        try:
            queue.require_room(1)  # a full server spends nothing on the body
            cases, is_list = await asyncio.to_thread(reader.read, await read_body(request, max_bytes))
            results = await _unless_abandoned(queue.judge(command.evaluator, cases), request)
            return Response(await asyncio.to_thread(written, cases, results, is_list), media_type="application/json")
        except ClientDisconnect:
            return Response(status_code=_CLIENT_LEFT)
        except HTTPException:
            raise
        except Exception as error:
            # Only the kind is logged, as a message or a traceback may quote the row.
            _log.error("%s failed with %s.", command.path, type(error).__name__)
            if isinstance(error, UnfoundedError):
                raise HTTPException(502, as_text(str(error))) from None
            raise HTTPException(500, f"The server failed unexpectedly, with {type(error).__name__}.") from None

    return endpoint


async def _unless_abandoned(work: Awaitable[Value], request: Request) -> Value:
    """A client that has given up must not keep its place in the queue."""
    job, leaving = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([job, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not job.done():
            raise ClientDisconnect
        return job.result()
    finally:
        job.cancel()
        leaving.cancel()


def _add_page(app: FastAPI, **choices: bool) -> None:
    def add(path: str, media_type: str, text: str) -> None:
        async def send() -> Response:
            headers = {"Content-Security-Policy": _POLICY, "X-Content-Type-Options": "nosniff"}
            return Response(text, media_type=media_type, headers=headers)

        app.get(path, include_in_schema=False)(send)

    files = {path.name: path.read_text(encoding="utf-8") for path in _FOLDER.iterdir()}
    shared_style = (Path(page.__file__).with_name("templates") / "page.css").read_text(encoding="utf-8")
    add("/", "text/html", jinja2.Template(files["page.html.jinja"], autoescape=True).render(choices))
    add("/page.js", "text/javascript", files["page.js"])
    add("/page.css", "text/css", shared_style + files["page.css"])
