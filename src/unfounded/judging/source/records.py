"""Read JSON, and the lists, tuples and dicts that Python prints, wherever they stand in a passage."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from unfounded.judging.source import grids, rows
from unfounded.judging.source.unit import Cell, Unit, as_lead
from unfounded.judging.steps import markdown
from unfounded.languages import Language

# At the start of a line, or after a label such as "Result:".
_OPENING = re.compile(r"(?:^|(?<=[:=>)]))[ \t]*+(?=[{\[(]\s*+[{\[(\"'\d])", re.MULTILINE)
_TOKEN = re.compile(
    r"""\s*+(?:(?P<text>"(?:[^"\\]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')|(?:Decimal|datetime\.\w+)\('?(?P<call>[^()']*+)'?\)"""
    r"""|(?P<plain>-?\d[\w.+-]*+|-?Infinity|NaN|[Tt]rue|[Ff]alse|null|NULL|None)|(?P<sign>[][{}(),:]))""",
    re.DOTALL,
)
# One character of a string: an escaped surrogate pair, any other escape, or itself.
_CHARACTER = re.compile(r"\\u[dD][89abAB][\da-fA-F]{2}\\u[\da-fA-F]{4}|\\u[\da-fA-F]{4}|\\.|.", re.DOTALL)
_NAMES = re.compile(r"[^\W\d][\w.()*]{0,40}(?: (?i:as) \w+)?(?:, ?[^\W\d][\w.()*]{0,40}(?: (?i:as) \w+)?)+")
_CLOSING = {"{": "}", "[": "]", "(": ")"}
_DEEPEST = 100  # anything deeper is read as text
_LONGEST_VALUE = 200
_LONGEST_LEAD = 80
_LONGEST_ROW = 420
_MOST_LEADS = 3


@dataclass
class Node:
    """A value, from the start of its key. `sign` opens a container, and is the quote of a string."""

    key: str
    start: int
    value_start: int
    end: int = 0
    sign: str = ""
    text: str = ""
    children: list["Node"] = field(default_factory=list)

    @property
    def is_container(self) -> bool:
        return self.sign in _CLOSING


def find_records(passage: str) -> Iterator[Node]:
    """In order. Records that follow each other line by line are one list."""
    done = 0
    found: list[Node] = []
    for opening in _OPENING.finditer(passage):
        if opening.end() < done:
            continue
        node, done = _parse(passage, opening.end())
        if node is None or not _holds_data(node):
            continue
        if found and passage[found[-1].end : node.start].strip(", \t\r\n"):
            yield _as_one(found)
            found = []
        found.append(node)
    if found:
        yield _as_one(found)


class RecordReader:
    def __init__(self, passage: str, number: int, language: Language) -> None:
        self._passage, self._number, self._language = passage, number, language

    def units(self, node: Node, leads: tuple[str, ...] = ()) -> Iterator[Unit]:
        inner = (*leads, as_lead(rows.column_name(node.key)))[-_MOST_LEADS:] if node.key else leads
        if _is_table(node):
            yield from self._table(node, inner)
            return
        if node.sign == "{" and (title := self._title(node)):
            yield from self._leaf(node.children[0], inner)
            node, inner = replace(node, children=node.children[1:]), (*inner, title)[-_MOST_LEADS:]
        for child in node.children:
            if not child.is_container or _is_short_list(child):
                yield from self._leaf(child, inner)
            elif child.key and _is_plain_group(child):
                under = (*inner, as_lead(rows.column_name(child.key)))
                yield from rows.read_rows([self._row(child, under, _cells(child))], self._language)
            else:
                yield from self.units(child, inner)

    def _table(self, node: Node, leads: tuple[str, ...]) -> Iterator[Unit]:
        children, names = node.children, self._column_names(node)
        if not names and children[0].sign != "{" and len(children) > 1 and _is_header(*children[:2]):
            names, children = [each.text for each in children[0].children], children[1:]
        found = []
        for child in children:
            cells = _cells(child)
            if len(names) == len(cells):
                cells = [each._replace(column=rows.column_name(name)) for name, each in zip(names, cells, strict=True)]
            named = [rows.cell("", rows.column_name(child.key), is_quoted=True)] if child.key else []
            found.append(replace(self._row(child, leads, [*named, *cells]), table=node.start))
        yield from rows.read_rows(found, self._language)

    def _column_names(self, node: Node) -> list[str]:
        """Tuples take their names from a list of as many just before them, such as that of a SELECT."""
        if node.children[0].sign == "{":
            return []
        before = re.sub("[\"']", "", self._passage[max(node.start - 400, 0) : node.start])
        before = before[max(before.upper().rfind("SELECT "), 0) :]
        lists = [[re.split(r"[ .]", name.strip())[-1] for name in run.split(",")] for run in _NAMES.findall(before)]
        return next((names for names in lists if len(names) == len(node.children[0].children)), [])

    def _row(self, node: Node, leads: tuple[str, ...], cells: list[Cell]) -> Unit:
        return Unit("", self._number, node.start, node.end, leads, tuple(cells))

    def _title(self, node: Node) -> str:
        """Records differ only by their own fields, so the others stand under the first."""
        first = node.children[0] if len(node.children) > 1 else None
        if first is None or first.is_container or not 0 < len(first.text) <= _LONGEST_LEAD or _cells(first)[0].is_flag:
            return ""
        return as_lead(self._language.claims.field(rows.column_name(first.key), " ".join(first.text.split())))

    def _leaf(self, node: Node, leads: tuple[str, ...]) -> Iterator[Unit]:
        if len(node.text) <= _LONGEST_VALUE or not node.sign:
            yield from rows.read_rows([self._row(node, leads, _cells(node, node.key))], self._language)
            return
        characters = list(_CHARACTER.finditer(self._passage, node.value_start + 1, node.end - 1))
        under = (*leads, as_lead(rows.column_name(node.key))) if node.key else leads
        for sentence in markdown.sentences(node.text, 0, len(node.text), self._language):
            start, end = characters[sentence.start].start(), characters[sentence.end - 1].end()
            yield Unit(" ".join(markdown.with_commas(sentence.text).split()), self._number, start, end, under)


def _parse(passage: str, position: int) -> tuple[Node | None, int]:
    """The container that opens here if it is well formed, and how far it was read. `json` keeps no offsets."""
    stack: list[Node] = []
    key: Node | None = None
    while token := _TOKEN.match(passage, position):
        position, sign = token.end(), token["sign"]
        start = position - len(token[0].lstrip())
        if sign in (",", ":"):
            continue
        if sign and sign not in _CLOSING:
            if sign != _CLOSING[stack[-1].sign] or key:
                break
            stack[-1].end = position
            if len(stack) == 1:
                return stack[0], position
            stack.pop()
            continue
        node = Node(key.text if key else "", key.start if key else start, start, position, sign or "")
        if token["text"]:
            node.sign, node.text = token["text"][0], _unescaped(token["text"][1:-1])
        elif not sign:
            node.text = "null" if token["plain"] == "None" else token["plain"] or token["call"].replace(", ", "-")
        if stack and stack[-1].sign == "{" and key is None:
            if sign:
                break
            key = node
            continue
        key = None
        if stack:
            stack[-1].children.append(node)
        if sign:
            stack.append(node)
        if len(stack) > _DEEPEST:
            break
    return None, position


def _unescaped(raw: str) -> str:
    """One character for each match of `_CHARACTER`, so that offsets can be found again."""

    def plain(match: re.Match[str]) -> str:
        if len(match[0]) > 2:
            return str(json.loads(f'"{match[0]}"')[0])
        return {"\\n": "\n", "\\r": " ", "\\t": " "}.get(match[0], match[0][-1])

    return _CHARACTER.sub(plain, raw) if "\\" in raw else raw


def _holds_data(node: Node) -> bool:
    """Not a citation such as [1, 2], nor a year in brackets."""
    is_list = node.sign == "[" or len(node.children) > 1
    return node.sign == "{" or (is_list and any(child.sign for child in node.children))


def _as_one(nodes: list[Node]) -> Node:
    return nodes[0] if len(nodes) == 1 else Node("", nodes[0].start, nodes[0].start, nodes[-1].end, "[", children=nodes)


def _is_short_list(node: Node) -> bool:
    is_flat = not any(child.is_container for child in node.children)
    return (node.sign != "{" or not node.children) and is_flat and node.end - node.start <= _LONGEST_ROW


def _is_row(node: Node) -> bool:
    if not node.is_container or not node.children or node.end - node.start > 4 * _LONGEST_ROW:
        return False
    return sum(len(each.column) + len(each.text) + 4 for each in _cells(node)) <= _LONGEST_ROW and not any(
        _is_table(child) and len(child.children) > 1 for child in node.children
    )


def _is_plain_group(node: Node) -> bool:
    """A small object, such as opening hours, reads best whole. Its flags are better found one by one."""
    return _is_row(node) and not _is_table(node) and not any(each.is_flag for each in _cells(node))


def _is_table(node: Node) -> bool:
    """A list of small records, or an object of records that have the same fields."""
    if not (node.children and all(child.is_container for child in node.children) and all(map(_is_row, node.children))):
        return False
    shapes = groupby(node.children, lambda child: (child.sign, [each.key for each in child.children]))
    return node.sign != "{" or (len(node.children) > 1 and len(list(shapes)) == 1 and node.children[0].sign == "{")


def _is_header(first: Node, second: Node) -> bool:
    is_text = all(each.sign for each in first.children) and not all(each.sign for each in second.children)
    return is_text and grids.has_header([each.text for each in first.children], is_delimited=True)


def _cells(node: Node, name: str = "") -> list[Cell]:
    """Nested fields take the names of their parents."""
    if not node.is_container:
        return [rows.cell(name, node.text, is_quoted=bool(node.sign))]
    if _is_short_list(node) and (name or not node.children):
        listed = ", ".join(child.text for child in node.children)
        return [rows.cell(name, listed or "none", is_quoted=True)]
    return [each for child in node.children for each in _cells(child, f"{name} {child.key}".strip())]
