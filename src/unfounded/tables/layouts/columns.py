"""Which column plays which role: by its name, or as `--columns` says."""

import re
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any

from unfounded.errors import InputError
from unfounded.tables.cells import as_list, as_structure, is_missing
from unfounded.tables.layouts.roles import ENDINGS, GRADE, LISTS, VAGUE_NAMES, VERDICTS, Roles
from unfounded.tables.layouts.sources import is_only_links
from unfounded.tables.rows import column_key

Fields = dict[str, Any]
"""A row's values by role. A role that the row lacks is absent, which is not the same as null."""

_NUMBER_AT_THE_END = re.compile(r"(?<=[^\W\d_])[\W_]{0,3}(\d{1,3})\W*$")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\d")  # as in "Answer (GPT-4)" and "Answer 2"
_CACHED_HEADERS = 256


class Columns:
    """`chosen` maps a role to a column, to a dotted path into one, or to nothing: the file has no such column."""

    def __init__(self, roles: Roles, chosen: Mapping[str, str] | str | None = None) -> None:
        self._roles = roles
        self.chosen = _parse(chosen) if isinstance(chosen, str) else dict(chosen or {})
        if unknown := [role for role in self.chosen if role not in roles]:
            raise InputError(
                f"--columns has no role called {unknown[0]!r}. Write ROLE=COLUMN, with a role from: {', '.join(roles)}."
            )
        # A chosen label stands alone, whichever way other columns point.
        self._settled = self.chosen.keys() | (VERDICTS if self.chosen.keys() & VERDICTS else ())
        self._candidates = lru_cache(_CACHED_HEADERS)(self._find_candidates)
        self._series = lru_cache(_CACHED_HEADERS)(self._find_series)

    @property
    def names(self) -> list[str]:
        """Every name that a header may be expected to hold."""
        known = [name for role in self._roles for name in _names(self._roles, role)]
        return [*known, *self.chosen.values(), *(path.split(".")[0] for path in self.chosen.values())]

    def fields(self, values: dict[str, Any], known: Fields) -> Fields:
        """Complete the fields that a layout already knows. Raises `ValueError` where a role is ambiguous."""
        values = self._with_series_as_lists(values)
        fields = {role: value for role, value in known.items() if role not in self._settled}
        for role, path in self.chosen.items():
            found = follow(values, path) if path else [None]
            if found:
                fields[role] = found[0]
        return fields | {role: values[name] for role, name in self._assign(values, fields).items()}

    def read_from(self, values: dict[str, Any]) -> dict[str, list[str]]:
        """The columns, or the path, that `fields` reads for each role in a row of the plain layout."""
        series = self._series(tuple(values))
        values = self._with_series_as_lists(values)
        chosen = {role: next(iter(_among(values, [path])), path) for role, path in self.chosen.items() if path}
        return {role: series.get(name, [name]) for role, name in (chosen | self._assign(values, ())).items()}

    def doubts(self, names: Iterable[str], read: Mapping[str, list[str]]) -> Iterator[str]:
        """A note for each role that has no column, or one of a vague name, while a likely column goes unread."""
        unread = [name for name in names if name not in chain.from_iterable(read.values())]
        for role, endings in ENDINGS.items():
            is_sure = role in read and column_key(_stem(read[role][0])) not in VAGUE_NAMES
            if role not in self._roles or role in self._settled or is_sure:
                continue
            gold = _among(unread, _names(GRADE, "gold")) if role == "response" else []
            likely = [name for name in unread if column_key(_ASIDE.sub("", name)).endswith(endings)]
            if name := next((name for name in likely if name not in gold), None):
                flag = shlex.quote(f"{role}={name.strip().replace(',', '')}")
                yield f"The column {name!r} is not read. If it holds the {role}, add --columns {flag}."

    def _assign(self, values: dict[str, Any], given: Collection[str]) -> dict[str, str]:
        """A column for each role that is not `given`. No column plays two."""
        read: dict[str, str] = {}
        for role, ranks in self._candidates(tuple(values)).items():
            free = [names for rank in ranks if (names := [name for name in rank if name not in read.values()])]
            if free and role not in given:
                read[role] = _pick(role, free, values)
        return read

    def _find_candidates(self, names: tuple[str, ...]) -> dict[str, list[list[str]]]:
        """Each open role's columns, in ranks that are not empty."""
        chosen = _among(names, self.chosen.values())
        free = [name for name in names if name not in chosen]
        return {
            role: [found for rank in ranks if (found := _among(free, rank))]
            for role, ranks in self._roles.items()
            if role not in self._settled
        }

    def _with_series_as_lists(self, values: dict[str, Any]) -> dict[str, Any]:
        for stem, members in self._series(tuple(values)).items():
            items = [item for name in members for item in as_list(values[name])]
            values = {name: value for name, value in values.items() if name not in members} | {stem: items}
        return values

    def _find_series(self, names: tuple[str, ...]) -> dict[str, list[str]]:
        """Numbered or repeated columns of one list, in order, under their name without the number."""
        lists = [role for role in LISTS if role in self._roles]
        stems = {column_key(name) for role in lists if role not in self.chosen for name in _names(self._roles, role)}
        stems -= set(map(column_key, _names(self._roles, "response")))  # "Answer 1" and "Answer 2" are two models'
        stems |= {column_key(self.chosen[role]) for role in lists if role in self.chosen}
        taken = _among(names, (path for path in self.chosen.values() if _stem(path) != path))
        series = defaultdict(list)
        for name in sorted(names, key=_number):
            if name not in taken and (key := column_key(_stem(name))) in stems:
                series[key].append(name)
        return {_stem(members[0]): members for members in series.values() if members != [_stem(members[0])]}


def _names(roles: Roles, role: str) -> Iterable[str]:
    return chain.from_iterable(roles[role])


def _stem(name: str) -> str:
    return _NUMBER_AT_THE_END.sub("", name)


def _number(name: str) -> int:
    found = _NUMBER_AT_THE_END.search(name)
    return int(found[1]) if found else -1


def _parse(text: str) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for pair in filter(str.strip, text.split(",")):
        role, equals, column = (part.strip() for part in pair.partition("="))
        if not equals:
            raise InputError(f"--columns cannot use {pair!r}. Write ROLE=COLUMN, as in source=docs,response=reply.")
        if chosen.setdefault(role.lower(), column) != column:
            raise InputError(
                f"--columns names two columns for the {role}. Name one. "
                "For numbered columns, such as 'Docs 1' and 'Docs 2', write source=Docs."
            )
    return chosen


def _among(names: Iterable[str], wanted: Iterable[str]) -> list[str]:
    keys = set(map(column_key, wanted))
    return [name for name in names if column_key(name) in keys]


def _pick(role: str, ranks: list[list[str]], values: dict[str, Any]) -> str:
    if len(ranks) == len(ranks[0]) == 1:
        return ranks[0][0]
    for rank in ranks:
        filled = [name for name in rank if not is_missing(values[name])]
        if role == "source":
            filled = [name for name in filled if not is_only_links(values[name])]
        if any(values[name] != values[filled[0]] for name in filled):
            raise ValueError(_ambiguity(role, filled))
        # Only sources stand in for each other, as in DeepEval. An empty response must not borrow the gold `answer`.
        if filled or role != "source":
            return (filled or rank)[0]
    return ranks[0][0]


def _ambiguity(role: str, names: list[str]) -> str:
    distinct = list(dict.fromkeys(repr(name.strip()) for name in names))
    if len(distinct) == 1:
        return f"Several columns are called {distinct[0]}, and could each be the {role}. Rename all but one."
    return f"The columns {' and '.join(distinct)} could each be the {role}. Choose with --columns {role}=COLUMN."


def follow(value: Any, path: str) -> list[Any]:
    """The value at `path`, in a list of one; or an empty list. A name that is asked of a list is asked of each item."""
    value = as_structure(value)
    if isinstance(value, list):
        step, _, rest = path.partition(".")
        if not step.removeprefix("-").isdecimal():
            found = [follow(item, path) for item in value]
            return [[each[0] for each in found]] if all(found) else []
        item = [value[int(step)]] if -len(value) <= int(step) < len(value) else []
        return follow(item[0], rest) if item and rest else item
    if not isinstance(value, dict):
        return []
    steps = path.split(".")
    for count in range(len(steps), 0, -1):  # a column's own name may have dots in it
        name, rest = ".".join(steps[:count]), ".".join(steps[count:])
        for key in [name] if name in value else _among(map(str, value), [name]):
            return follow(value[key], rest) if rest else [value[key]]
    return []
