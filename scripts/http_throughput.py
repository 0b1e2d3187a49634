"""Measure how close the HTTP client comes to the rate that a server's latency allows, and its CPU a request.

    python scripts/http_throughput.py

The server runs in another process, so its CPU is not counted. Every reply goes through the call store. The baseline
is bare aiohttp sending the same requests to the same server.
"""

import argparse
import asyncio
import multiprocessing
import socket
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import aiohttp
from aiohttp import web

from unfounded import loop
from unfounded.models import CallStore, ModelOptions, Sampling, load_model

LEAST_SHARE_OF_RATE = 0.85
MOST_CPU_MS = 1.5
REPLY = {
    "choices": [{"message": {"role": "assistant", "content": "It was in 1889. " * 12}, "finish_reason": "stop"}],
    "usage": {"prompt_tokens": 200, "completion_tokens": 64},
}


def serve(listener: socket.socket, latency: float) -> None:
    async def answer(request: web.Request) -> web.Response:
        await request.read()
        await asyncio.sleep(latency)
        return web.json_response(REPLY)

    app = web.Application()
    app.router.add_post("/v1/chat/completions", answer)
    web.run_app(app, sock=listener, backlog=1024, access_log=None, print=None)


async def timed(send: Callable[[str], Awaitable[None]], requests: int) -> tuple[float, float]:
    """Requests a second, and milliseconds of CPU a request."""
    await send("Is the server up?")
    start, cpu = time.perf_counter(), time.process_time()
    await loop.gather(send(f"{number}: " + "When was the tower finished? " * 28) for number in range(requests))
    return requests / (time.perf_counter() - start), 1000 * (time.process_time() - cpu) / requests


async def bare_aiohttp(url: str, requests: int, concurrency: int) -> tuple[float, float]:
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=concurrency)) as session:

        async def send(prompt: str) -> None:
            body = {"model": "m", "messages": [{"role": "user", "content": prompt}]}
            async with session.post(f"{url}/chat/completions", json=body, raise_for_status=True) as response:
                await response.json()

        return await timed(send, requests)


async def ours(url: str, requests: int, concurrency: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder, CallStore(Path(folder) / "calls.sqlite") as store:
        async with load_model(f"openai:m@{url}", ModelOptions(concurrency=concurrency, store=store)) as model:

            async def send(prompt: str) -> None:
                await model.ask(prompt, Sampling(temperature=0, max_tokens=256))

            figures = await timed(send, requests)
        if len(store) != requests + 1:
            sys.exit(f"Only {len(store) - 1} of {requests} replies were stored.")
        return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--requests", type=int, default=2000)
    parser.add_argument("--concurrency", type=int, default=64)
    parser.add_argument("--latency", type=float, default=0.2, help="seconds")
    arguments = parser.parse_args()

    with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener:
        server = multiprocessing.Process(target=serve, args=(listener, arguments.latency), daemon=True)
        server.start()
        load = (f"http://127.0.0.1:{listener.getsockname()[1]}/v1", arguments.requests, arguments.concurrency)
        results = {"bare aiohttp": asyncio.run(bare_aiohttp(*load)), "unfounded": asyncio.run(ours(*load))}
        server.terminate()

    allowed = arguments.concurrency / arguments.latency
    for name, (rate, cpu) in results.items():
        print(
            f"{name:<13}{rate:5.0f} requests/s  {rate / allowed:4.0%} of {allowed:.0f}  {cpu:.2f} ms of CPU a request"
        )
    rate, cpu = results["unfounded"]
    if rate < LEAST_SHARE_OF_RATE * allowed or cpu > MOST_CPU_MS:
        sys.exit(f"Missed the target of {LEAST_SHARE_OF_RATE:.0%} at {MOST_CPU_MS} ms.")


if __name__ == "__main__":
    main()
