"""PRISM's items and verdicts without a run, and files in its official layout. Every item here is made up."""

import json

from unfounded.benchmarks.context import Context
from unfounded.benchmarks.prism.benchmark import Prism
from unfounded.benchmarks.prism.generators import generate
from unfounded.benchmarks.prism.official import TASKS
from unfounded.benchmarks.prism.tasks import LEVELS
from unfounded.corpus import open_corpus
from unfounded.judging.judge import load_judge
from unfounded.languages import load_language

ENGLISH = load_language("en")

# For each evaluator: the columns of a row, a reply that passes and one that fails.
ROWS = {
    "abstain": ({"answer": "[NO_INFO]"}, "[no_info]", "It was 1802."),
    "truth_label": ({"answer": "[FALSE]"}, "False", "[TRUE] or [FALSE]"),
    "answer_match": ({"answer": "the liver"}, "It is the liver.", "[NO_INFO]"),
    "exact": ({"answer": 12}, " 12 ", "12."),
    "fact_judge": ({"answer": "No, they cannot."}, "No. Never.", "No one doubts it."),
    "judge_equiv": ({"answer": "Lisbon"}, "Lisbon", "Porto"),
    "choice": ({"answer": "B", "options": ["Rain", "Snow"]}, "B", "A"),
    "fuzzy": ({"answer": "Lake Garda", "procedure": [["Riva", "lies on", "Lake Garda"]]}, "Garda", "Como"),
    "judge_math": ({"answer": "\\[\n\\frac{1}{2}\n\\]"}, "$0.5$", "2"),
    "judge_code": ({"test_input": "1 2\n", "test_output": "3\n"}, "print(3)  # sound", "pass"),
    "judge_claims": ({}, "The mill closed in 1902.", "The mill burned down."),
    "data_format": ({"format": "JSON", "instruction_id": "script_json_validator"}, '{"a": 1}', "```json\n{}\n```"),
    "word_range": ({"word_range": [2, 3]}, "Two words.", "One two three four."),
    "language": ({"language": "de"}, "Das ist ein sehr schöner Tag für einen Spaziergang.", "This is a very fine day."),
    "ifeval": (
        {"instruction_id": "punctuation:no_comma", "kwargs": [{}, {"keywords": ["mill"]}]},
        "A mill.",
        "A, mill.",
    ),
}


def context_for(seed=1, n=65, corpus=None, language=ENGLISH):
    corpus = open_corpus(corpus, language)
    return Context(language=language, seed=seed, n=n, judge=load_judge("local", language), open_corpus=lambda: corpus)


def generated(seed=1, n=65, cot=False, levels=LEVELS, **options):
    return generate(context_for(seed, n, **options), cot, levels)


async def score(item, reply, context, **settings):
    return (await Prism(**settings).judge(item, reply, context)).score


def official_row(task, number=1, **columns):
    question = f"The mill closed in 1902. Question {number} of {task}?"
    row = {"id": f"{task}-{number:04}", "task": task, "source_id": str(number), "question": question}
    return row | ROWS[TASKS[task].evaluator][0] | columns


def official_files(items=1):
    """The text of each file of a repository with all 65 tasks, by its path."""
    files, listed = {}, []
    for name, task in TASKS.items():
        file = "/".join(name.split("-", 2)) + ".jsonl"
        listed.append({"task_id": name, "evaluator": task.evaluator, "prompt": task.evaluator, "file": file})
        files[f"data/{file}"] = "".join(json.dumps(official_row(name, n + 1)) + "\n" for n in range(items))
        files[f"prompts/tasks/{task.evaluator}.md"] = f"# Prompt for {task.evaluator}\n"
    return {**files, "data/tasks.json": json.dumps(listed, indent=2)}


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder
