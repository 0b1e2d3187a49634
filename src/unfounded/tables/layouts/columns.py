"""Which column plays which role: by the names that other tools use, or as `--columns` says."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any

from unfounded.errors import InputError
from unfounded.tables.cells import as_structure, is_missing
from unfounded.tables.rows import column_key

Fields = dict[str, Any]
"""A row's values by role. A role that the row lacks is absent, which is not the same as null."""

# Each role's names, in ranks. A name gives way to one of a higher rank; two of the same rank are ambiguous.
_ID = [["id"], ["custom_id"], ["sample_id"], ["example_id"], ["row_id"], ["uuid"], ["번호", "아이디"]]
_QUESTION = [[name] for name in ("question", "user_input", "user_query", "query", "input", "prompt", "topic")]
_QUESTION += [["질문"], ["질의"], ["문제"], ["프롬프트"], ["입력"]]
_RESPONSE = [
    ["response"],
    ["actual_output", "chatgpt_response", "model_response", "model_answer", "generated_answer", "prediction"],
    ["answer", "output", "completion", "generation", "summary", "claim"],
    ["답변", "응답", "모델 답변", "모델 응답"],
    ["대답", "출력", "요약", "답"],
]
_SOURCE = [
    [
        *("source", "sources", "source_text", "source_info", "source_documents", "contexts", "retrieved_contexts"),
        *("retrieved_context", "retrieval_context", "knowledge", "passages", "documents"),
    ],
    ["context", "document", "doc", "docs", "passage", "article", "evidence"],
    ["문맥", "컨텍스트", "지문", "원문"],
    ["문서", "본문", "근거", "참고 문서"],
    ["출처"],
]
_GOLD = [
    ["gold"],
    ["gold_answer", "gold_answers", "golden_answers", "ground_truth", "ground_truths", "expected_output"],
    ["reference", "references", "reference_answer", "correct_answer", "expected_answer", "target"],
    ["정답", "모범 답안", "기대 답변"],
    ["answer", "answers", "답"],
]
_VERDICTS = {"hallucinated", "faithful", "label"}
Roles = Mapping[str, list[list[str]]]
CHECK: Roles = {"id": _ID, "question": _QUESTION, "response": _RESPONSE, "source": _SOURCE}
GRADE: Roles = {"id": _ID, "question": _QUESTION, "response": _RESPONSE, "gold": _GOLD}
RAG: Roles = {**CHECK, "gold": _GOLD}
VALIDATE: Roles = {
    **CHECK,
    "hallucinated": [
        ["hallucinated"],
        ["hallucination", "hallucination_label", "is_hallucinated", "is_hallucination", "환각", "환각 여부"],
    ],
    "faithful": [["faithful", "is_faithful", "supported", "grounded", "consistent"]],
    "label": [["label"]],
    "spans": [["spans"], ["hallucination_spans"], ["labels"]],
    "human_score": [["human_score"]],
    "group": [["group"], ["source_id"]],
}


class Columns:
    """`chosen` maps a role to a column, to a dotted path into one, or to nothing: the file has no such column."""

    def __init__(self, roles: Roles, chosen: Mapping[str, str] | str | None = None) -> None:
        self.roles = roles
        self.chosen = _parse(chosen) if isinstance(chosen, str) else dict(chosen or {})
        for role in self.chosen.keys() - roles.keys():
            raise InputError(
                f"--columns has no role called {role!r}. Write ROLE=COLUMN, with a role from: {', '.join(roles)}."
            )
        # A chosen label stands alone, whichever way other columns point.
        self._settled = self.chosen.keys() | (_VERDICTS if self.chosen.keys() & _VERDICTS else set())
        self._candidates = lru_cache(maxsize=256)(self._find_candidates)

    @property
    def names(self) -> list[str]:
        known = [name for ranks in self.roles.values() for rank in ranks for name in rank]
        return [*known, *self.chosen.values(), *(path.split(".")[0] for path in self.chosen.values())]

    def fields(self, values: dict[str, Any], known: Fields) -> Fields:
        """Complete the fields that a layout already knows. Raises `ValueError` where a role is ambiguous."""
        fields = {role: value for role, value in known.items() if role not in self._settled}
        for role, path in self.chosen.items():
            found = _follow(values, path) if path else [None]
            if found:
                fields[role] = found[0]
        taken: set[str] = set()
        for role, ranks in self._candidates(tuple(values)).items():
            if role in fields:
                continue
            if not taken.isdisjoint(chain.from_iterable(ranks)):
                ranks = [free for rank in ranks if (free := [name for name in rank if name not in taken])]
            if ranks:
                name = _pick(role, ranks, values)
                fields[role] = values[name]
                taken.add(name)
        return fields

    def _find_candidates(self, names: tuple[str, ...]) -> dict[str, list[list[str]]]:
        """Each open role's columns, in ranks that are not empty."""
        chosen = _among(names, self.chosen.values())
        free = [name for name in names if name not in chosen]
        return {
            role: [found for rank in ranks if (found := _among(free, rank))]
            for role, ranks in self.roles.items()
            if role not in self._settled
        }


def _parse(text: str) -> dict[str, str]:
    chosen = {}
    for pair in filter(str.strip, text.split(",")):
        role, equals, column = pair.partition("=")
        if not equals:
            raise InputError(f"--columns cannot use {pair!r}. Write ROLE=COLUMN, as in source=docs,response=reply.")
        chosen[role.strip().lower()] = column.strip()
    return chosen


def _among(names: Iterable[str], wanted: Iterable[str]) -> list[str]:
    keys = set(map(column_key, wanted))
    return [name for name in names if column_key(name) in keys]


def _pick(role: str, ranks: list[list[str]], values: dict[str, Any]) -> str:
    if len(ranks) == len(ranks[0]) == 1:
        return ranks[0][0]
    for rank in ranks:
        filled = [name for name in rank if not is_missing(values[name])]
        if any(values[name] != values[filled[0]] for name in filled):
            names = " and ".join(repr(name.strip()) for name in filled)
            raise ValueError(f"The columns {names} could each be the {role}. Choose with --columns {role}=COLUMN.")
        # Only DeepEval's sources stand in for each other. An empty response must not borrow the gold `answer`.
        if filled or role != "source":
            return (filled or rank)[0]
    return ranks[0][0]


def _follow(value: Any, path: str) -> list[Any]:
    """The value at `path`, in a list of one; or an empty list. A name that is asked of a list is asked of each item."""
    value = as_structure(value)
    if isinstance(value, list):
        step, _, rest = path.partition(".")
        if not step.removeprefix("-").isdecimal():
            found = [_follow(item, path) for item in value]
            return [[each[0] for each in found]] if all(found) else []
        item = [value[int(step)]] if -len(value) <= int(step) < len(value) else []
        return _follow(item[0], rest) if item and rest else item
    if not isinstance(value, dict):
        return []
    steps = path.split(".")
    for count in range(len(steps), 0, -1):  # a column's own name may have dots in it
        name, rest = ".".join(steps[:count]), ".".join(steps[count:])
        for key in [name] if name in value else _among(map(str, value), [name]):
            return _follow(value[key], rest) if rest else [value[key]]
    return []
