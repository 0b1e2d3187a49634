"""Named parts, ours and other packages', imported only when they are asked for."""

from collections.abc import Mapping
from importlib.metadata import EntryPoint, entry_points
from typing import Generic, TypeVar, cast

from unfounded.errors import InputError

Part = TypeVar("Part")


class Registry(Generic[Part]):
    """Maps names to `module:attribute`. Other packages add names under the entry point group `unfounded.<kind>s`."""

    def __init__(self, kind: str, built_in: Mapping[str, str]) -> None:
        self._kind = kind
        self._group = f"unfounded.{kind}s"
        self._built_in = built_in

    def names(self) -> list[str]:
        added = sorted(entry_points(group=self._group).names - self._built_in.keys())
        return [*self._built_in, *added]

    def load(self, name: str) -> Part:
        if name in self._built_in:
            return cast(Part, EntryPoint(name, self._built_in[name], self._group).load())
        for entry in entry_points(group=self._group, name=name):
            return cast(Part, entry.load())
        raise InputError(f"There is no {self._kind} called {name!r}. Choose from: {', '.join(self.names())}.")
