"""How near `bench --dry-run` comes to the tokens of a run with a chat model in every role.

    python scripts/measure_cost.py --corpus wiki-en.jsonl.gz --size standard -n 40

The prompts are real. The replies are scripted, at the lengths in tests/support/assistant.py.
A real tokenizer counts both.
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from unfounded import bench, hub
from unfounded.benchmarks import BENCHMARKS
from unfounded.corpus import open_corpus
from unfounded.encoders.runtime import load_tokenizer
from unfounded.languages import load_language
from unfounded.options import BenchOptions
from unfounded.runs.bench import estimate
from unfounded.runs.bench.plan import Plan

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.assistant import Assistant
from support.chat_server import Answer, ChatServer

ROLES = ("writer", "subject", "judge")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus")
    parser.add_argument("--size")
    parser.add_argument("-n", type=int)
    parser.add_argument("--seed", type=int, default=1)
    given = vars(parser.parse_args())
    assistant = Assistant(open_corpus(given["corpus"], load_language()))
    tokenizer = load_tokenizer(hub.fetch("HuggingFaceTB/SmolLM2-135M-Instruct"))
    calls, tokens, output = Counter[str](), Counter[str](), Counter[str]()

    def counted(call: Any) -> Answer:
        written = tokenizer.encode(assistant(call)).ids
        calls[call.model] += 1
        tokens[call.model] += sum(len(tokenizer.encode(turn["content"])) for turn in call.messages)
        tokens[call.model] += min(len(written), call.limit)
        output[call.model] += min(len(written), call.limit)
        return Answer(tokenizer.decode(written[: call.limit]), "length" if len(written) > call.limit else "stop")

    print(f"{'An item of':20}{'Role':9}{'Calls':>7}{'Tokens':>8}{'Estimate':>10}{'Output':>8}")
    with ChatServer(counted) as server, tempfile.TemporaryDirectory() as folder:
        writer, subject, judge = map(server.model, ROLES)
        for only in [*(name for name in BENCHMARKS.names() if BENCHMARKS.load(name).has_generated_items), None]:
            calls.clear()
            tokens.clear()
            output.clear()
            options = {**given, "only": only, "writer": writer, "judge": judge}
            bench(subject, out=Path(folder, only or "all"), **options)
            rows = list(estimate(Plan(BenchOptions(**options)), [subject]))
            for role in ROLES:
                expected, n = sum(row.tokens for row in rows if row.role == role), rows[0].items if only else 1
                figures = f"{calls[role] / n:7.1f}{tokens[role] / n:8.0f}{expected / n:10.0f}"
                print(f"{only or 'all, in total':20}{role:9}{figures}{output[role] / (tokens[role] or 1):8.0%}")
    expected = sum(row.tokens for row in rows)
    print(f"All together: {tokens.total():,} tokens, and an estimate of {expected:,} ({expected / tokens.total():.0%})")


if __name__ == "__main__":
    main()
