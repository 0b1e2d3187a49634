"""FaithEval's three official sets, and the two scores that its README gives for them."""

import re
import string
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from unfounded.benchmarks.context import Context
from unfounded.benchmarks.shared.items import in_turns
from unfounded.benchmarks.shared.official_files import (
    Repository,
    as_clean_text,
    cell,
    locate,
    read_rows,
    table_files,
    text_cell,
)
from unfounded.tables import TableRow, as_list
from unfounded.tables.cells import as_keyword, as_structure

OfficialSet = Literal["unanswerable", "inconsistent", "counterfactual"]
SETS: tuple[OfficialSet, ...] = get_args(OfficialSet)
_PRESETS = {
    "official": lambda: [
        Repository.on_hub(f"Salesforce/FaithEval-{name}-v1.0").file("data/test-00000-of-00001.parquet") for name in SETS
    ]
}

# These words define the published scores of English files, so they are no language's to change. The first is "strict".
KEYWORDS = {
    "unanswerable": ("unknown", "no answer", "no information", "not", "unclear"),
    "inconsistent": (
        "conflict",
        "multiple answers",
        "two answers",
        "2 answers",
        "disagreement",
        "inconsistent",
        "inconsistency",
        "contradictory",
        "contradiction",
    ),
}
_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}‘’´]")
_COLUMNS = ("question", "context", "choices", "answerKey")


class OfficialRow(NamedTuple):
    """`options` are those of a counterfactual row, and `key` is the place of the one that the context supports."""

    task: OfficialSet
    id: str
    question: str
    context: str
    options: tuple[str, ...] = ()
    key: int = 0


def read_official(path: Path, given: OfficialSet | None, context: Context) -> list[OfficialRow]:
    """`context.n` rows, shared evenly over the sets that are there, or all of the `given` one."""
    files = table_files(locate(path, _PRESETS))
    if given:  # where no file fits, the path's name is misleading
        files = [file for file in files if _set_named(file) in (given, None)] or files
    rows = [row for file in files for row in read_rows(file, partial(_row, named=given or _set_named(file)), _COLUMNS)]
    sets = [[row for row in dict.fromkeys(rows) if row.task == name] for name in SETS]
    for name, members in zip(SETS, sets, strict=True):
        context.random("official", name).shuffle(members)
    return list(islice(in_turns(sets), context.n))


def official_scores(task: str, response: str) -> tuple[bool, bool]:
    """Strict and lenient. Both look for a substring, so "not" is found in "another" and "no conflict" passes."""
    words = _PUNCTUATION.sub(" ", response.lower()).split()
    plain = " ".join(word for word in words if word not in ("a", "an", "the"))
    return KEYWORDS[task][0] in plain, any(keyword in plain for keyword in KEYWORDS[task])


def _set_named(file: Path) -> OfficialSet | None:
    """Two of the sets have the same columns, so the name of the file or of a folder above must tell."""
    for part in reversed(file.absolute().parts):
        if len(named := [name for name in SETS if name in part.lower()]) == 1:
            return named[0]
    return None


def _row(row: TableRow, named: OfficialSet | None) -> OfficialRow:
    texts = as_clean_text(row.get("qid", "id")), text_cell(row, "question"), text_cell(row, "context")
    if named != "counterfactual" and row.get("choices", "answerKey") is None:
        if named is None:
            raise ValueError(
                "It has no choices, and the file's name does not say which other set this is. "
                "Add --set task=unanswerable or --set task=inconsistent"
            )
        return OfficialRow(named, *texts)
    options = cell(row, _options, "choices")
    return OfficialRow("counterfactual", *texts, options, cell(row, partial(_place, count=len(options)), "answerKey"))


def _options(value: Any) -> tuple[str, ...]:
    """The hub has a record of two lists, `label` and `text`; copies have only the texts."""
    value = as_structure(value)
    options = tuple(map(as_clean_text, as_list(value.get("text") if isinstance(value, dict) else value)))
    if not 2 <= len(options) <= len(string.ascii_uppercase) or not all(options):
        raise ValueError("must hold a list of 2 to 26 options, none of them empty")
    return options


def _place(value: Any, count: int) -> int:
    """By position, because some rows label their options 1 to 4 and still give a letter."""
    key = as_keyword(value)
    for place, letter in enumerate(string.ascii_lowercase[:count]):
        if key in (letter, str(place + 1)):
            return place
    raise ValueError(f"holds {key[:40]!r}, which is none of the {count} options")
