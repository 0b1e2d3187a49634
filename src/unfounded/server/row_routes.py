"""A route that judges rows: read the body, wait in the queue, and answer."""

import asyncio
import json
import logging
from collections.abc import Awaitable
from typing import Any, NamedTuple, TypeVar

from fastapi import APIRouter, HTTPException, Request, Response
from starlette.requests import ClientDisconnect

from unfounded.errors import UnfoundedError
from unfounded.results.records import Result
from unfounded.runs.rows.task import RowTask
from unfounded.server.bodies import RowReader, read_body
from unfounded.server.metrics import Metrics
from unfounded.server.queue import RowQueue
from unfounded.tables.cells import as_text

Value = TypeVar("Value")

_log = logging.getLogger("unfounded")
_CLIENT_LEFT = 499  # nginx's convention. Only the metrics see it.
_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"description": "The body, the list or a text is too large."},
    422: {"description": "A row is malformed. `detail[0].loc` names its place and the field."},
    429: {"description": "The queue is full. `Retry-After` says how many seconds to wait."},
    502: {"description": "A model cannot be used."},
}


class RowRoute(NamedTuple):
    """`record_type` describes the task's records, for OpenAPI."""

    task: RowTask
    record_type: Any
    summary: str


def row_router(route: RowRoute, queue: RowQueue, metrics: Metrics, max_bytes: int) -> APIRouter:
    task = route.task
    path, reader = f"/v1/{task.name}", RowReader(task.needs, queue.size)

    def reply_body(cases: list[Any], results: list[Result], is_list: bool) -> bytes:
        records = [task.record(case, result) for case, result in zip(cases, results, strict=True)]
        for record, result in zip(records, results, strict=True):
            label = (record["blame"] or record["status"]) if "blame" in record else result.outcome
            metrics.rows.labels(path, label).inc()
        return as_text(json.dumps(records if is_list else records[0], ensure_ascii=False)).encode()

    async def endpoint(request: Request) -> Response:
        """One row gets one result, and a list of rows a list."""
        try:
            queue.require_room(1)  # a full server spends nothing on the body
            cases, is_list = await asyncio.to_thread(reader.read, await read_body(request, max_bytes))
            results = await _unless_abandoned(queue.judge(task, cases), request)
            return Response(await asyncio.to_thread(reply_body, cases, results, is_list), media_type="application/json")
        except ClientDisconnect:
            return Response(status_code=_CLIENT_LEFT)
        except HTTPException:
            raise
        except Exception as error:
            # Only the kind is logged, as a message or a traceback may quote the row.
            _log.error("%s failed with %s.", path, type(error).__name__)
            if isinstance(error, UnfoundedError):
                raise HTTPException(502, as_text(str(error))) from None
            raise HTTPException(500, f"The server failed unexpectedly, with {type(error).__name__}.") from None

    router = APIRouter()
    router.add_api_route(
        path,
        endpoint,
        methods=["POST"],
        name=task.name,
        summary=route.summary,
        response_model=route.record_type | list[route.record_type],  # type: ignore[name-defined]
        responses=_REFUSALS,
        openapi_extra=reader.openapi,
    )
    return router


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
