"""Time the default detector and `--fast` beside other programs on the same rows, and show how they scale.

`--beside` is the source folder of another version of this package. `--recipe` times transformers_recipe.py on the same
two checkpoints, with so many of the rows, as it is slow. No rate counts loading the model.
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

from unfounded.encoders.nli import larger
from unfounded.languages import load_language

BASE = load_language("en").nli_checkpoint
SIZES = {"default": ("{}", larger(BASE)), "--fast": ('{"fast": true}', BASE)}
CLAIM = "The Aber mill closed in 1988."
TIMED = f"""
import json, sys, time, unfounded
with unfounded.Checker(**json.loads(sys.argv[2])) as checker:
    checker.check({CLAIM!r}, "The mill closed.")
    started = time.perf_counter()
    print(len(checker.check_many(sys.argv[1])) / (time.perf_counter() - started), "rows/s")
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help="JSONL with id, source and response")
    parser.add_argument("--recipe", type=int, metavar="ROWS")
    parser.add_argument("--beside", type=Path)
    parser.add_argument("--scaling", action="store_true", help="also: start-up, memory, more rows, longer sources")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(arguments.rows, arguments.beside)
        if arguments.recipe:
            compare_with_recipe(arguments.rows, arguments.recipe, Path(scratch))
        if arguments.scaling:
            scale(arguments.rows, Path(scratch))


def compare(rows: Path, beside: Path | None) -> None:
    theirs = beside and rate("-c", TIMED, rows, "{}", PYTHONPATH=str(beside))
    for name, (options, _) in SIZES.items():
        own = rate("-c", TIMED, rows, options)
        ratio = f", {own / theirs:.2f} times the {theirs:.2f} of {beside}" if theirs else ""
        print(f"{name}: {own:.2f} rows/s{ratio}", flush=True)


def compare_with_recipe(rows: Path, count: int, scratch: Path) -> None:
    lines = rows.read_text(encoding="utf-8").strip().split("\n")
    (few := scratch / "few.jsonl").write_text(
        "\n".join(lines[:: max(len(lines) // count, 1)][:count]), encoding="utf-8"
    )
    for name, (options, checkpoint) in SIZES.items():
        own = rate("-c", TIMED, few, options)
        theirs = rate(Path(__file__).with_name("transformers_recipe.py"), few, checkpoint)
        print(f"{name}, {count} rows: {own:.2f} rows/s, {own / theirs:.1f} times the recipe's {theirs:.3f}", flush=True)


def rate(*arguments: object, **environment: str) -> float:
    command = [sys.executable, *map(str, arguments)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True, env=os.environ | environment).stdout
    return float(re.findall(r"([\d.]+) rows/s", printed)[-1])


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
