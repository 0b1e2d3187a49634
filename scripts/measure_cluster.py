"""Rows a second and memory of `unfounded check`, in one process and on a cluster. Needs the cluster extra.

    measure_cluster.py scaling FILE          the default detector on one one-thread worker, then on two
    measure_cluster.py coordinator [--rows]  a trivial detector, so that only reading and writing take time

Run it on a quiet machine.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from unfounded.storage import draft_of

DETECTOR = """
from unfounded.extend import CheckResult, Claim, Detector

class Trivial(Detector):
    concurrency, threshold, signature = 2, 0.5, {}

    def __init__(self, options):
        pass

    async def check(self, row):
        found = row.response in row.passages[0]
        label = "supported" if found else "unsupported"
        claim = Claim(text=row.response, start=0, end=len(row.response), label=label, score=found)
        return CheckResult(id=row.id, status="ok", hallucinated=not found, risk=not found, claims=[claim])
"""


class Sample(NamedTuple):
    seconds: float
    written_bytes: int
    coordinator_cpu: float
    coordinator_mb: float
    workers_mb: float


def watch(rows: Path, out: Path, flags: list[str], environment: dict[str, str]) -> list[Sample]:
    command = [sys.executable, "-m", "unfounded", "check", str(rows), "--out", str(out), *flags]
    start, samples = time.perf_counter(), []
    process = psutil.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error, FileNotFoundError):
            written = max((each.stat().st_size for each in (out, draft_of(out)) if each.exists()), default=0)
            megabytes = [each.memory_info().rss / 1e6 for each in (process, *process.children())]
            cpu = sum(process.cpu_times()[:2])
            samples.append(Sample(time.perf_counter() - start, written, cpu, megabytes[0], sum(megabytes[1:])))
        time.sleep(0.2)
    if process.returncode:
        sys.exit(f"The command ended with {process.returncode}.")
    return samples


def describe(name: str, samples: list[Sample], out: Path) -> float:
    """Print the run's figures, and return its rows a second, start-up included."""
    with out.open("rb") as lines:
        rows = sum(1 for _ in lines)
    last, size = samples[-1], out.stat().st_size
    print(f"{name}: {rows:,} rows in {last.seconds:.1f} s, {rows / last.seconds:,.2f} a second")
    print(f"  coordinator: {last.coordinator_cpu:.1f} s of CPU")
    for share in (0.1, 0.5, 1.0):
        so_far = [each for each in samples if each.written_bytes <= share * size]
        coordinator, workers = max(each.coordinator_mb for each in so_far), max(each.workers_mb for each in so_far)
        print(f"  peak MB by {share:.0%} of the rows: coordinator {coordinator:.0f}, workers {workers:.0f}")
    return rows / last.seconds


def scaling(rows: Path, folder: Path) -> None:
    rates, outputs = [], []
    for workers in ("1", "2"):
        out = folder / f"{workers}.jsonl"
        samples = watch(rows, out, ["--workers", workers], {"UNFOUNDED_THREADS": workers})
        rates.append(describe(f"{workers} x one thread", samples, out))
        outputs.append(out.read_bytes())
    print(f"Two workers against one: {rates[1] / rates[0]:.2f} times. Same output: {outputs[0] == outputs[1]}.")
    for cores in (16, 128, 1024):
        hours = 1e6 / (cores * rates[0]) / 3600
        print(f"{cores:,} cores: {hours:,.2f} hours for a million rows, {100 * hours / 24:,.1f} days for 100 million")


def coordinator(count: int, folder: Path) -> None:
    (folder / "trivial.py").write_text(DETECTOR)
    (package := folder / "trivial-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: trivial\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[unfounded.detectors]\ntrivial = trivial:Trivial\n")
    with (rows := folder / "rows.jsonl").open("w") as lines:
        for number in range(count):
            source = f"Museum {number} opened in 1988. " + "It shows the tools of the town's old trades. " * 22
            response = f"Museum {number} opened in {1988 + number % 2}."
            print(json.dumps({"id": number, "question": "When?", "source": source, "response": response}), file=lines)
    rates = []
    for name, flags in (("One process", []), ("Two workers", ["--workers", "2"])):
        out = folder / "out.jsonl"
        rates.append(
            describe(name, watch(rows, out, ["--method", "trivial", *flags], {"PYTHONPATH": str(folder)}), out)
        )
        with out.open() as lines:
            print(f"  each row once, in order: {[json.loads(line)['id'] for line in lines] == list(range(count))}")
        out.unlink()
    print(f"Two workers against one process: {rates[1] / rates[0]:.2f} times.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("scaling").add_argument("file", type=Path)
    commands.add_parser("coordinator").add_argument("--rows", type=int, default=1_000_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.command == "scaling":
            scaling(arguments.file, Path(folder))
        else:
            coordinator(arguments.rows, Path(folder))


if __name__ == "__main__":
    main()
