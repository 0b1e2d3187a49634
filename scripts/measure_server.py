"""How does the server bear load, beside the batch command on the same rows? Needs Linux, and a quiet machine.

    python scripts/measure_server.py ROWS.jsonl

In turn: one client; 32 clients; requests at five times the rate that those reached; 32 clients again; and
`unfounded check` on the same rows. Any other argument, such as --method, goes to both commands.
"""

import argparse
import asyncio
import json
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable
from itertools import cycle, islice
from pathlib import Path

import aiohttp
import numpy as np

COMMAND = [sys.executable, "-m", "unfounded"]
CLIENTS, OVERLOAD = 32, 5


def batch_rate(rows: list[bytes], count: int, flags: list[str]) -> float:
    """Rows a second, with the start-up taken out: the difference between a long run and one of a single row."""
    seconds = []
    with tempfile.TemporaryDirectory() as scratch:
        for size in (1, 1, count + 1):  # the first warms the caches
            path = Path(scratch, f"{len(seconds)}.jsonl")
            path.write_bytes(b"\n".join(islice(cycle(rows), size)))
            started = time.monotonic()
            out = ["--out", str(path.with_suffix(".out.jsonl")), "--no-run"]
            subprocess.run([*COMMAND, "check", str(path), *out, *flags], check=True, capture_output=True)
            seconds.append(time.monotonic() - started)
    return count / (seconds[2] - seconds[1])


class Load:
    """One stage's requests, and the server's health meanwhile."""

    def __init__(self, session: aiohttp.ClientSession, rows: list[bytes]) -> None:
        self.session = session
        self.rows = cycle(rows)
        self.statuses: Counter[int | str] = Counter()
        self.latencies: list[float] = []
        self.health: list[float] = []
        self.megabytes: list[float] = []

    async def request(self) -> None:
        started = time.monotonic()
        try:
            async with self.session.post("/v1/check", data=next(self.rows)) as reply:
                is_unjudged = (await reply.json()).get("status") == "error"
        except aiohttp.ClientError as error:
            self.statuses[type(error).__name__] += 1
            return
        self.statuses["not judged" if is_unjudged else reply.status] += 1
        if reply.status == 200:
            self.latencies.append(time.monotonic() - started)

    async def clients(self, count: int, seconds: float) -> None:
        """Each sends its next row when it has its answer."""
        end = time.monotonic() + seconds

        async def client() -> None:
            while time.monotonic() < end:
                await self.request()

        await asyncio.gather(*(client() for _ in range(count)))

    async def arrivals(self, rate: float, seconds: float) -> None:
        """Requests come at a fixed rate, answered or not."""
        started = time.monotonic()
        async with asyncio.TaskGroup() as requests:
            for number in range(int(rate * seconds)):
                await asyncio.sleep(started + number / rate - time.monotonic())
                requests.create_task(self.request())

    async def watch(self) -> None:
        while True:
            started = time.monotonic()
            async with self.session.get("/healthz", raise_for_status=True):
                self.health.append(time.monotonic() - started)
            async with self.session.get("/metrics") as reply:
                resident = re.search(r"^process_resident_memory_bytes (\S+)", await reply.text(), re.MULTILINE)
            self.megabytes.append(float(resident[1]) / 1e6)
            await asyncio.sleep(0.25)

    async def measure(self, name: str, work: Awaitable[None]) -> float:
        watching, started = asyncio.create_task(self.watch()), time.monotonic()
        await work
        rate = len(self.latencies) / (time.monotonic() - started)
        if not watching.cancel():
            watching.result()
        median, tail = np.percentile(self.latencies, [50, 95])
        quarters = ", ".join(f"{max(part):.0f}" for part in np.array_split(self.megabytes, 4) if len(part))
        print(f"{name}: {rate:.2f} rows/s, {dict(self.statuses)}, median {median:.3f} s, 95th percentile {tail:.3f} s")
        print(f"  slowest /healthz {1000 * max(self.health):.0f} ms of {len(self.health)}; MB by quarter: {quarters}")
        return rate


async def load(url: str, rows: list[bytes], seconds: float) -> float:
    connector, timeout = aiohttp.TCPConnector(limit=0, keepalive_timeout=2), aiohttp.ClientTimeout(total=600)
    async with aiohttp.ClientSession(url, connector=connector, timeout=timeout) as session:
        alone, busy, flooded, after = (Load(session, rows) for _ in range(4))
        await Load(session, rows).request()
        await alone.measure("1 client", alone.clients(1, seconds / 4))
        rate = await busy.measure(f"{CLIENTS} clients", busy.clients(CLIENTS, seconds))
        await flooded.measure(f"{OVERLOAD} times that rate", flooded.arrivals(OVERLOAD * rate, seconds / 6))
        await after.measure(f"{CLIENTS} clients again", after.clients(CLIENTS, seconds / 12))
    return rate


def measure(path: Path, seconds: float, flags: list[str]) -> None:
    with path.open(encoding="utf-8") as lines:
        rows = [json.dumps(json.loads(line)).encode() for line in lines]
    with subprocess.Popen([*COMMAND, "serve", "--port", "0", *flags], stdout=subprocess.PIPE, text=True) as server:
        try:
            served = asyncio.run(load(server.stdout.readline().split()[-1], rows, seconds))
        finally:
            server.terminate()
    rounds = max(round(served * seconds / 4 / len(rows)), 1)  # whole rounds, for the same mix of rows
    batch = batch_rate(rows, rounds * len(rows), flags)
    print(f"unfounded check: {batch:.2f} rows/s on {rounds * len(rows)} rows; the server reaches {served / batch:.0%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", type=Path)
    parser.add_argument("--seconds", type=float, default=120, help="of the main stage; the others are in proportion")
    arguments, others = parser.parse_known_args()
    measure(arguments.rows, arguments.seconds, others)
