"""Measure what batching gains a `local:` chat model, and what 8-bit arithmetic costs it.

    python scripts/local_generation.py QUESTIONS.jsonl [--model HUB_ID] [--only speed|precision]

QUESTIONS is any table with a `question` column. Speed is compared with asking one question at a time. Precision is
compared with float32: both reply greedily to 32 of them.
"""

import argparse
import asyncio
import time

from unfounded import hub, loop
from unfounded.models import Message, Model, ModelOptions, Sampling, load_model
from unfounded.models.batching import Decoding, Job
from unfounded.models.decoder import DecoderEngine
from unfounded.models.prompting import Prompter
from unfounded.tables import TableRow, read_table


async def tokens_a_second(model: Model, questions: list[str]) -> float:
    await model.ask("Load the weights.", Sampling(max_tokens=1))
    start = time.perf_counter()
    replies = await loop.gather(model.ask(question, Sampling(max_tokens=256)) for question in questions)
    return sum(reply.output_tokens or 0 for reply in replies) / (time.perf_counter() - start)


async def report_speed(name: str, questions: list[str]) -> None:
    model = load_model(f"local:{name}")
    alone = await tokens_a_second(load_model(model, ModelOptions(concurrency=1)), questions[:8])
    batched = await tokens_a_second(model, questions)
    print(f"One at a time {alone:.0f} tokens/s; {len(questions)} at once {batched:.0f} ({batched / alone:.1f} times).")


def report_precision(name: str, questions: list[str]) -> None:
    checkpoint = hub.fetch(name)
    prompter = Prompter(checkpoint)
    exact, rounded = (DecoderEngine(checkpoint, prompter, int8=int8) for int8 in (False, True))
    replies = []
    for engine in (exact, rounded):
        jobs = [Job(prompter.encode([Message("user", question)]), Decoding(20)) for question in questions]
        engine.run(jobs)
        replies.append([job.outcome.result() for job in jobs])
    changed = sum(one != other for one, other in zip(*replies, strict=True))
    print(f"int8 changes {changed} of {len(questions)} replies within 20 tokens.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("questions")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--only", choices=["speed", "precision"])
    arguments = parser.parse_args()
    rows = [row for row in read_table(arguments.questions, expect=["question"]) if isinstance(row, TableRow)]
    questions = list(dict.fromkeys(str(row.get("question")) for row in rows))
    if arguments.only != "precision":
        asyncio.run(report_speed(arguments.model, questions[:128]))
    if arguments.only != "speed":
        report_precision(arguments.model, questions[:32])


if __name__ == "__main__":
    main()
