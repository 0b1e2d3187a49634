"""`check` runs of a made-up app, judged by the word detector, and `bench` runs of subjects that err on cue."""

import re
from pathlib import Path

from support.word_detector import write_rows


def app_rows(n, bad=(), **others):
    """`others` maps a response to the rows that give it: `FAIL=range(18)`."""
    special = {number: response for response, numbers in others.items() for number in numbers}
    return [
        {
            "id": f"q{number}",
            "question": f"When was mill {number} built?",
            "source": f"Mill {number} was built in 1700",
            "response": special.get(number, f"Mill {number} was built in {1999 if number in bad else 1700}"),
        }
        for number in range(n)
    ]


def check_app(unfounded, name, rows, *flags):
    """The run is then at `name`.jsonl."""
    file = write_rows(Path(f"{name}-rows.jsonl"), rows)
    return unfounded("check", file, "--method", "words", "--out", f"{name}.jsonl", *flags)


def adder(name, wrong=()):
    """A subject for the toy benchmark `sums`, wrong on the items with these numbers."""

    def subject(prompt):
        first, second = map(int, re.findall(r"\d+", prompt))
        return str(first + second + (first in wrong))

    subject.__name__ = subject.__qualname__ = name
    return subject
