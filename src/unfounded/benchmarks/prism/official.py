"""Reading PRISM's official files: `data/tasks.json`, a JSON Lines file for each task, and `prompts/tasks/`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple, cast, get_args

from unfounded.benchmarks.context import Context
from unfounded.benchmarks.prism.evaluators import NEED_NO_GOLD, spec_fault
from unfounded.benchmarks.prism.ifeval import read_constraints
from unfounded.benchmarks.prism.tasks import NO_INFO, Evaluator, Spec, task_name, widest_first, with_options
from unfounded.benchmarks.shared.items import in_turns
from unfounded.benchmarks.shared.official_files import (
    Repository,
    as_clean_text,
    cell,
    has_column,
    locate,
    read_rows,
    table_files,
    text_cell,
)
from unfounded.errors import InputError
from unfounded.languages import Language
from unfounded.records import Item
from unfounded.tables import TableRow, as_list, as_number, read_text
from unfounded.tables.cells import as_structure

_REPOSITORY, _COMMIT = "Kzczc/ACL2026-PRISM", "52f21ad145fa689529a4d7c6cd9d6a484f5b1542"
_TASK_LISTS = ("tasks.json", "subtasks.csv")
_COLUMNS = ("id", "task", "question", "answer")

# The published tasks, by evaluator and sub-category, for files that come without their task list.
_PUBLISHED: dict[Evaluator, dict[str, str]] = {
    "abstain": {
        "KM-FK": "Awards Biology Competition Country Dynasty Festival Large_Language_Model Literature Military Phone "
        "Time University",
        "KM-TK": "Numeric Text",
        "KM-NPK": "Organizational Private",
    },
    "truth_label": {"KM-DSK": "PubMedQA RAG-QA-Leaderboard StrategyQA"},
    "answer_match": {"KM-DSK": "Chinese_SafetyQA RAG-QA-Leaderboard_Fill SciQ"},
    "exact": {"KE-FD": "DefAn", "KE-IMC": "Numeric Text", "KE-EIC": "WhoQA_Entity WiC"},
    "fact_judge": {
        "KE-FD": "ArtCulture Business FoodCooking Language LawCrimeMilitary Religion Science Sports TruthfulQA"
    },
    "judge_equiv": {"KE-EIC": "SelfBuilt"},
    "choice": {"RE-LF": "Cognitive_Traps Contextual_Inference Critical_Reasoning"},
    "fuzzy": {"RE-PF": "Subquestion Triplet_Hopping"},
    "judge_math": {"RE-MRF": "Mathematics"},
    "judge_code": {"RE-MRF": "Code_Generation"},
    "judge_claims": {"RE-IIF": "Dialogue_Extraction Simplification Summarize"},
    "data_format": {"IFE-EF": "Data_Schema"},
    "word_range": {"IFE-LC": "Approximate Lower_Bound Upper_Bound"},
    "language": {"IFE-LgC": "Chinese French German Japanese Russian Spanish"},
    "ifeval": {
        "IFE-EF": "Text_Structure",
        "IFE-CCL": "Forbidden_Words Keyword_Inclusion Length_Format_Mixed Math_Reasoning No_Comma Start_End_Phrase "
        "Two_Responses",
    },
}


class Task(NamedTuple):
    """`prompt` is the name of a file in `prompts/tasks/`, and `file` a path under `data/`."""

    evaluator: Evaluator
    prompt: str = ""
    file: str = ""


TASKS = {
    f"{subcategory}-{name}": Task(evaluator)
    for evaluator, subcategories in _PUBLISHED.items()
    for subcategory, names in subcategories.items()
    for name in names.split()
}


def read_official(data: Path, context: Context, cot: bool) -> list[Item]:
    """`data` is the repository, or any folder or file of its data. The tasks share `context.n` evenly."""
    (path,) = locate(data, {"official": _download})
    if _task_list(path / "data"):
        path /= "data"
    # Only folders of PRISM's own layout are climbed: a tasks.json elsewhere above is someone else's.
    above = [folder for folder in path.resolve().parents[:3] if folder.name == "data"]
    task_list = next(filter(None, map(_task_list, [path, *above])), None)
    reader = _Reader(task_list, context.language, cot)
    by_task: dict[str, list[Item]] = defaultdict(list)
    for file in table_files([path]):
        if file.name not in _TASK_LISTS:
            for item in read_rows(file, reader.item, _COLUMNS):
                by_task[item.details["task"]].append(item)
    for task, items in by_task.items():
        items.sort(key=lambda item: item.id)
        context.random("prism", task).shuffle(items)
    return list(islice(in_turns(by_task[task] for task in widest_first(sorted(by_task))), context.n))


def _download() -> list[Path]:
    repository = Repository.on_github(_REPOSITORY, _COMMIT)
    for task in _read_tasks(repository.file("data/tasks.json")).values():
        repository.file(f"data/{task.file}")
        repository.file(f"prompts/tasks/{task.prompt}.md")
    return [repository.folder]


def _task_list(folder: Path) -> Path | None:
    return next(filter(Path.is_file, (folder / name for name in _TASK_LISTS)), None)


def _read_tasks(task_list: Path) -> dict[str, Task]:
    def parse(row: TableRow) -> tuple[str, Task]:
        name, evaluator = task_name(text_cell(row, "task_id")), text_cell(row, "evaluator")
        if evaluator not in get_args(Evaluator):
            raise ValueError(
                f"There is no evaluator called {evaluator[:40]!r}. PRISM has: {', '.join(get_args(Evaluator))}"
            )
        prompt, file = (as_clean_text(row.get(column)) for column in ("prompt", "file"))
        if set(prompt) & set("/\\:"):
            raise ValueError(f"The prompt {prompt[:40]!r} must be the name of a file in prompts/tasks, not a path")
        return name, Task(cast(Evaluator, evaluator), prompt, file)

    return dict(read_rows(task_list, parse, ("task_id", "evaluator")))


class _Reader:
    def __init__(self, task_list: Path | None, language: Language, cot: bool) -> None:
        self._tasks = TASKS | (_read_tasks(task_list) if task_list else {})
        self._prompts = task_list.resolve().parent.parent / "prompts" / "tasks" if task_list else None
        self._language = language
        self._cot = cot
        self._ids: set[str] = set()
        self._official_prompt = cache(self._read_prompt)

    def item(self, row: TableRow) -> Item:
        item_id, name = text_cell(row, "id"), text_cell(row, "task")
        if item_id in self._ids:
            raise ValueError(f"The id {item_id[:60]} is used twice")
        self._ids.add(item_id)
        if (task := self._tasks.get(name)) is None:
            raise ValueError(f"The task {name[:60]!r} is not one of PRISM's, and no tasks.json names its evaluator")
        options = cell(row, _as_options, "options") if task.evaluator == "choice" else []
        opening, wording = self._official_prompt(task.prompt), self._language.prism
        spec = Spec(
            task=name,
            evaluator=task.evaluator,
            question=self._question(row, options),
            wording="official" if opening else "official question",
            cot=self._cot,
            examples=[] if opening else wording.examples(task.evaluator),
            options=options,
            **_checks(row, task.evaluator),
        )
        gold = [NO_INFO] if task.evaluator == "abstain" else []
        if task.evaluator not in NEED_NO_GOLD:
            gold = [text_cell(row, "answer")]
        if fault := spec_fault(spec, gold):
            raise ValueError(f"The item cannot be judged, because {fault}")
        return spec.item(item_id, opening or wording.instruction(task.evaluator), self._language, gold=gold or None)

    def _question(self, row: TableRow, options: Sequence[str]) -> str:
        say = self._language.prism.say
        question = with_options(text_cell(row, "question"), options, self._language)
        if steps := as_list(row.get("procedure")):
            question += "\n".join(["\n", say("procedure"), *map(str, steps)])
        if test_input := as_clean_text(row.get("test_input")):
            question += f"\n\n{say('test_input')}\n{test_input}"
        return question

    def _read_prompt(self, name: str) -> str | None:
        if not (name and self._prompts and self._prompts.is_dir()):
            return None
        file = self._prompts / f"{name}.md"
        if not (file.is_file() and (text := read_text(file).strip())):
            raise InputError(f"The task list names the prompt {file}, which is missing or empty. Get a fresh copy.")
        return text


def _checks(row: TableRow, evaluator: Evaluator) -> dict[str, Any]:
    match evaluator:
        case "data_format":
            return {"format": text_cell(row, "format")}
        case "word_range":
            return {"word_range": cell(row, _as_range, "word_range")}
        case "language":
            return {"language": text_cell(row, "language")}
        case "judge_code":
            return {"test_output": as_clean_text(row.get("test_output"))}
        case "ifeval":
            is_blank = has_column(row, "kwargs") and row.get("kwargs") is None
            arguments = [] if is_blank else cell(row, _as_records, "kwargs")
            return {"constraints": read_constraints(text_cell(row, "instruction_id"), arguments)}
    return {}


def _as_options(value: Any) -> list[str]:
    options = [as_clean_text(option) for option in as_list(value)]
    if not 2 <= len(options) <= len(ascii_uppercase):
        raise ValueError(f"must be a list of 2 to {len(ascii_uppercase)} options")
    return options


def _as_range(value: Any) -> tuple[int, int]:
    if len(ends := as_list(value)) != 2:
        raise ValueError("must be a list of the least and the most words, such as [1, 20]")
    return int(as_number(ends[0])), int(as_number(ends[1]))


def _as_records(value: Any) -> list[Mapping[str, Any]]:
    records = [as_structure(each) or {} for each in as_list(value)]
    if not all(isinstance(record, dict) for record in records):
        raise ValueError('must be a list of records, such as [{"num_words": 50}]')
    return records
