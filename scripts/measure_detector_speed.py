"""Time the default detector beside a baseline script on the same rows, and show how it scales.

The baseline is run as `BASELINE ROWS OUTPUT [--bf16]`, and prints "N rows/s". Neither figure counts loading the model.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import unfounded

CLAIM = "The Aber mill closed in 1988."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help="JSONL with id, source and response")
    parser.add_argument("--baseline", type=Path)
    parser.add_argument("--scaling", action="store_true", help="also: start-up, memory, more rows, longer sources")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(arguments.rows, arguments.baseline, Path(scratch))
        if arguments.scaling:
            scale(arguments.rows, Path(scratch))


def compare(rows: Path, baseline: Path | None, scratch: Path) -> None:
    with unfounded.Checker() as checker:
        checker.check(CLAIM, CLAIM)
        started = time.perf_counter()
        rate = len(checker.check_many(rows)) / (time.perf_counter() - started)
        print(f"unfounded ({checker.signature['precision']}): {rate:.2f} rows/s", flush=True)
    for flags in ([], ["--bf16"]) if baseline else ():
        command = [sys.executable, str(baseline), str(rows), str(scratch / "baseline.jsonl"), *flags]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        theirs = float(re.findall(r"([\d.]+) rows/s", printed)[-1])
        print(
            f"baseline {' '.join(flags)}: {theirs:.3f} rows/s; unfounded is {rate / theirs:.1f} times that", flush=True
        )


def scale(rows: Path, scratch: Path) -> None:
    report("one check", "--source", CLAIM, "--response", CLAIM)
    lines = [json.loads(line) for line in rows.read_text(encoding="utf-8").splitlines()]
    prose = " ".join(line["source"] for line in lines if not line["source"].startswith("{"))
    files = {f"{count} rows": (lines * 10)[:count] for count in (len(lines) // 2, 5 * len(lines))}
    for size in (30_000, 300_000):
        files[f"a source of {size:,} characters"] = [lines[0] | {"source": (prose * 20)[:size]}]
    for number, (name, content) in enumerate(files.items()):
        path = scratch / f"{number}.jsonl"
        path.write_text(
            "".join(json.dumps(line | {"id": n}) + "\n" for n, line in enumerate(content)), encoding="utf-8"
        )
        report(name, str(path), "--out", str(path.with_suffix(".out.jsonl")))


def report(name: str, *arguments: str) -> None:
    started = time.perf_counter()
    command = [sys.executable, "-m", "unfounded", "check", *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name}: `unfounded check` failed")
    print(
        f"{name}: {time.perf_counter() - started:.1f} s from process start, {usage.ru_maxrss / 1024:.0f} MB", flush=True
    )


if __name__ == "__main__":
    main()
