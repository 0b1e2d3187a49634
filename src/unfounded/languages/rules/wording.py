"""Phrases and word lists that generated items are put together from."""

import tomllib
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar


class Wording:
    """`wording` is a TOML file with the same tables and keys as the English one."""

    wording: ClassVar[Path]

    def say(self, phrase: str, /, **values: object) -> str:
        return self.fill(self._tables["phrases"][phrase], **values)

    def fill(self, pattern: str, /, **values: object) -> str:
        """Override it where the words around a value depend on the value, as particles do."""
        return pattern.format(**values)

    def words(self, name: str) -> list[str]:
        return list(self._tables["lists"][name])

    @cached_property
    def _tables(self) -> dict[str, Any]:
        return tomllib.loads(self.wording.read_text(encoding="utf-8"))
