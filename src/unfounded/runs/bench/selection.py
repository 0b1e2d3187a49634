"""From the ids, groups and settings that a user names to benchmarks that are ready to run."""

import typing
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from unfounded.benchmarks import AVERAGED_GROUPS, BENCHMARKS, GROUPS, Benchmark
from unfounded.errors import InputError

AnyBenchmark = Benchmark[Any]


def benchmark_groups() -> dict[str, tuple[str, ...]]:
    known = set(BENCHMARKS.names())
    return {group: members for group, members in GROUPS.items() if set(members) <= known}


def averaged_groups(ids: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Those whose mean a run of these benchmarks stores, each with its members."""
    present = set(ids)
    return {group: GROUPS[group] for group in AVERAGED_GROUPS if set(GROUPS[group]) <= present}


def benchmark_ids(only: str | Iterable[str]) -> list[str]:
    """The benchmarks that `only` names by id or group, each once and in the registry's order."""
    known = BENCHMARKS.names()
    groups = benchmark_groups()
    choices = f"Choose from: {', '.join(known)}" + (f"; or a group: {', '.join(groups)}." if groups else ".")
    chosen: set[str] = set()
    for name in " ".join([only] if isinstance(only, str) else only).replace(",", " ").split():
        if name not in known and name not in groups:
            raise InputError(f"There is no benchmark called {name!r}. {choices}")
        chosen.update(groups.get(name, [name]))
    if not chosen:
        raise InputError(f"--only names no benchmark. {choices}")
    return [name for name in known if name in chosen]


def load_benchmarks(ids: Sequence[str], settings: Mapping[str, Any]) -> list[AnyBenchmark]:
    """A setting called `k` goes to every benchmark that has one; `long-wiki.k` goes to that benchmark, and wins."""
    types = {name: BENCHMARKS.load(name) for name in ids}
    given: dict[str, dict[str, Any]] = {name: {} for name in ids}
    for key in sorted(settings, key=lambda key: "." in key):
        scope, _, field = key.rpartition(".")
        field = field.replace("-", "_")
        takers = [name for name, kind in types.items() if scope in ("", name) and field in _fields(kind)]
        if not takers:
            raise InputError(f"No benchmark in this run has a setting called {key!r}. {_known_settings(types)}")
        for name in takers:
            given[name][field] = settings[key]
    return [_built(types[name], given[name]) for name in ids]


def carried_settings(made_with: Mapping[str, Mapping[str, Any]], given: Mapping[str, Any]) -> dict[str, Any]:
    """Of the settings that each benchmark's items were made with, those that the user has not `given` anew."""
    named = {key.replace("-", "_") for key in given}
    return {
        f"{name}.{field}": value
        for name, settings in made_with.items()
        for defaults in [BENCHMARKS.load(name).settings]
        for field, default in defaults.model_dump(mode="json", exclude=set(defaults.not_carried)).items()
        if (value := settings.get(field, default)) != default
        and named.isdisjoint([field, f"{name}.{field}".replace("-", "_")])
    }


def describe_settings(benchmark: type[AnyBenchmark]) -> list[str]:
    """A line for each setting: its name, its default and what it does."""
    defaults = {
        name: (" and ".join(map(str, value)) or "none") if isinstance(value, list) else value
        for name, value in benchmark.settings.model_dump(mode="json").items()
    }
    return [
        f"{name.replace('_', '-')} (default {defaults[name]}): {field.description or ''}"
        for name, field in _fields(benchmark).items()
    ]


def _fields(benchmark: type[AnyBenchmark]) -> dict[str, Any]:
    return type(benchmark.settings).model_fields


def _known_settings(types: Mapping[str, type[AnyBenchmark]]) -> str:
    lines = [f"\n  {name}.{line}" for name, kind in types.items() for line in describe_settings(kind)]
    return f"The settings are:{''.join(lines)}" if lines else "These benchmarks have no settings."


def _built(benchmark: type[AnyBenchmark], settings: Mapping[str, Any]) -> AnyBenchmark:
    fields = _fields(benchmark)
    shaped = {name: _shaped(value, fields[name].annotation) for name, value in settings.items()}
    try:
        return benchmark(**shaped)
    except ValidationError as error:
        fault = error.errors()[0]
        name = f"{benchmark.id}.{fault['loc'][0]}" if fault["loc"] else f"of {benchmark.id}"
        raise InputError(f"The setting {name} cannot be {fault['input']!r}. {fault['msg']}.") from error


def _shaped(value: Any, annotation: Any) -> Any:
    """Where a list is wanted, one value will do. Commas part numbers and choices, but may belong to a path."""
    lists = [each for each in (annotation, *typing.get_args(annotation)) if typing.get_origin(each) in (list, tuple)]
    if not lists or isinstance(value, list | tuple | None):
        return value
    is_free = typing.get_args(lists[0])[0] is str
    return [value] if is_free or not isinstance(value, str) else [each.strip() for each in value.split(",")]
