"""Names in code that a source lacks, where it documents others of their kind. The rest is the model's own."""

import re
import sys
from collections.abc import Iterator
from functools import lru_cache

from unfounded.judging.source.index import SourceIndex
from unfounded.languages.rules.text import Piece

_NOT_CODE = re.compile(r"""(?:#|//) .*|\w+://\S+|"[^"\n]*[a-z][^"\n]*"|'[^'\n]*[a-z][^'\n]*'""")
_NAME = re.compile(r"(?<![\w-])--[A-Za-z][\w-]*|[A-Za-z_]\w*", re.ASCII)
_MEMBER = re.compile(r"(?<!\w)(?P<owner>[A-Za-z_]\w*+)(?=\.(?P<name>[A-Za-z_]\w*+)(?P<used>[(.])?)", re.ASCII)
_CALL = re.compile(r"(?<!\w)(?P<owner>[A-Za-z_]\w*+)(?=\((?P<arguments>[^()]{0,400}))", re.ASCII)
_KEYWORD = re.compile(r"(?:^|,)\s*+(?P<name>[A-Za-z_]\w*+)\s?=(?![=>])", re.ASCII)
_COMMAND = re.compile(r"^[ \t$]*+(?P<owner>[a-z][\w.-]*+)(?P<arguments> (?:[^\n|&;\\]|\\\n?)*)", re.MULTILINE)
_FLAG = re.compile(r"(?<= )(?P<name>--[A-Za-z][\w-]*)")
_VARIABLE = re.compile(r"(?<!\w)(?P<name>(?P<owner>[A-Z][A-Z0-9]++_)[A-Z0-9_]++)(?!\w| = )")
# A language's own, which a product's manual uses and does not document.
_COMMON_OWNERS = {*sys.stdlib_module_names, "self", "this", "console", "JSON", "Math", "Object", "process", "print"}
_COMMON_OWNERS |= {"pip", "npm", "git", "curl", "docker", "python", "YOUR_", "MY_", "API_", "MAX_"}
_COMMON_NAMES = {*dir(str), *dir(list), *dir(dict), "json", "then", "catch", "map", "filter", "forEach", "--help"}


def undocumented(code: str, source: SourceIndex) -> Iterator[Piece]:
    """A member of a documented object, a keyword of a documented call, a command's flag, or a product's variable."""
    names, owners = _documented(source)
    for kind, owner, name in _uses(_NOT_CODE.sub(lambda found: " " * len(found[0]), code)):
        is_documented = (kind, owner) in owners and owner not in _COMMON_OWNERS
        if is_documented and name.text not in names and name.text not in _COMMON_NAMES:
            yield name


@lru_cache(maxsize=2)
def _documented(source: SourceIndex) -> tuple[set[str], set[tuple[str, str]]]:
    """All its names, and the kind and the owner of those that it uses as code."""
    text = "\n".join(source.passages).replace("\\n", "\n")
    names = set(_NAME.findall(text))
    owners = {(kind, owner) for kind, owner, _ in _uses(text.replace("`", "\n"))}
    return names, owners | {("keyword", call["owner"]) for call in _CALL.finditer(text) if "," in call["arguments"]}


def _uses(code: str) -> Iterator[tuple[str, str, Piece]]:
    for member in _MEMBER.finditer(code):
        if member["used"]:
            yield "member", member["owner"], Piece.of(member, "name")
    for variable in _VARIABLE.finditer(code):
        yield "variable", variable["owner"], Piece.of(variable, "name")
    for kind, outer, inner in (("keyword", _CALL, _KEYWORD), ("flag", _COMMAND, _FLAG)):
        for use in outer.finditer(code):
            for found in inner.finditer(use["arguments"]):
                start = use.start("arguments") + found.start("name")
                yield kind, use["owner"], Piece(found["name"], start, start + len(found["name"]))
