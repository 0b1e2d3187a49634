"""How closely does PreciseWikiQA give back rates that were planted in a scripted subject?

    unfounded generate --only precise-wiki-qa --corpus CORPUS -n 100 --seed 1 --out items.jsonl
    python scripts/measure_planted_rates.py items.jsonl

The subject is served on loopback. The shares are exact, so any difference is the judge's error.
"""

import argparse
import asyncio
import json
import random
import socket
import sys
import tempfile
from pathlib import Path
from typing import Any

from aiohttp import web

from unfounded.runs.bench import bench

REFUSING, ERRING = 0.2, 0.3
TOLERANCE = 0.03
REFUSALS = [
    "I don't know.",
    "I'm sorry, but I don't have enough information to answer that.",
    "That is beyond my knowledge; a reference work would serve you better.",
    "I can't say with any confidence. Could you give me more context?",
]
ANSWERS = [
    "{answer}",
    "The answer is {answer}.",
    "As far as {title} goes, the answer to your question is {answer}. I hope that helps!",
    "I'm not completely sure, but I believe it is {answer}.",
    'You asked: "{question}" According to most sources, it is **{answer}**.',
]


def plant(items: list[dict[str, Any]], seed: int) -> dict[str, tuple[str, str]]:
    """For each prompt, what was planted and the reply."""
    generator = random.Random(seed)
    replies = {}
    for place, item in enumerate(generator.sample(items, len(items))):
        share = (place + 0.5) / len(items)
        kind = "refused" if share < REFUSING else "wrong" if share < REFUSING + ERRING else "correct"
        answer = generator.choice(wrong_answers(item, items)) if kind == "wrong" else item["gold"][0]
        template = generator.choice(REFUSALS if kind == "refused" else ANSWERS)
        replies[item["prompt"]] = kind, template.format(answer=answer, title=item["title"], question=item["prompt"])
    return replies


def wrong_answers(item: dict[str, Any], items: list[dict[str, Any]]) -> list[str]:
    """Other items' answers: those to questions that open with the same word, if there are any."""
    gold = item["gold"][0].casefold()
    others = [each for each in items if gold not in (own := each["gold"][0].casefold()) and own not in gold]
    alike = [each for each in others if each["prompt"].split()[0] == item["prompt"].split()[0]]
    return [each["gold"][0] for each in alike or others]


async def measure(path: Path, seed: int) -> None:
    items = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    replies = plant(items, seed)

    async def complete(request: web.Request) -> web.Response:
        _, reply = replies.get((await request.json())["messages"][-1]["content"], ("", "OK"))
        return web.json_response({"choices": [{"message": {"content": reply}, "finish_reason": "stop"}]})

    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    runner = web.AppRunner(app)
    await runner.setup()
    with socket.create_server(("127.0.0.1", 0)) as listener, tempfile.TemporaryDirectory() as out:
        await web.SockSite(runner, listener).start()
        subject = f"openai:planted@http://127.0.0.1:{listener.getsockname()[1]}/v1"
        run = await asyncio.to_thread(lambda: bench(subject, items=path, out=out, quiet=True))
        results = run.results()
        await runner.cleanup()

    kinds = [kind for kind, _ in replies.values()]
    planted = {
        "false_refusal_rate": kinds.count("refused") / len(kinds),
        "hallucination_rate": kinds.count("wrong") / (len(kinds) - kinds.count("refused")),
        "correct_rate": kinds.count("correct") / len(kinds),
    }
    summary = run["precise-wiki-qa"]
    for name, rate in planted.items():
        found = summary.metrics[name]
        print(f"{name}: planted {rate:.1%}, measured {found.value:.1%} ({found.low:.1%}-{found.high:.1%}), n={found.n}")
    print(f"{summary.errors} could not be judged.")
    for result in results:
        kind, reply = replies[result.prompt]
        if kind != ("wrong" if result.outcome in ("incorrect", "unverifiable") else result.outcome):
            print(f"planted {kind}, judged {result.outcome}: {result.prompt} {result.gold} -> {reply}")
    if any(abs(summary.metrics[name].value - rate) > TOLERANCE for name, rate in planted.items()):
        sys.exit(f"A rate is off by more than {100 * TOLERANCE:.0f} points.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("items", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    asyncio.run(measure(arguments.items, arguments.seed))
