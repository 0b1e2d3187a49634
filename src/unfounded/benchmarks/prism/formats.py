"""Whether a reply is in a given data format. Replies are parsed, and never run."""

import csv
import io
import json
import re
from collections.abc import Callable, Mapping
from xml.etree import ElementTree

Fields = dict[str, str]

HIGHLIGHT = re.compile(r"\*\*[^\n*]+\*\*|\*[^\n*]+\*")
_HEADING_OR_BULLET = re.compile(r"^(?:#+|[ \t]*[-*])[ \t]+\S", re.MULTILINE)


def format_fault(text: str, name: str, record: Mapping[str, str] | None = None) -> str | None:
    """Why `text` is not in the format `name`, or does not hold exactly the fields of `record`."""
    try:
        fields = FORMATS[name.upper()](text.strip())
    except (ValueError, OverflowError, csv.Error, ElementTree.ParseError, RecursionError):
        return f"It is not valid {name}."
    return f"It is valid {name}, but has other fields or values." if record and fields != record else None


def _json(text: str) -> Fields:
    value = json.loads(text)
    return {key: str(inner) for key, inner in value.items()} if isinstance(value, dict) else {}


def _xml(text: str) -> Fields:
    if "<!ENTITY" in text:
        raise ValueError("a few entities can expand without limit")
    return {child.tag: (child.text or "").strip() for child in ElementTree.fromstring(text)}


def _csv(text: str) -> Fields:
    rows = [row for row in csv.reader(io.StringIO(text), skipinitialspace=True) if row]
    if len(rows) < 2 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("not a table")
    return dict(zip(*rows, strict=True)) if len(rows) == 2 else {}


def _yaml(text: str) -> Fields:
    import yaml

    try:
        root = yaml.compose(text, yaml.SafeLoader)  # nodes only, so no object is built and no alias expanded
    except yaml.YAMLError as error:
        raise ValueError("malformed") from error
    if not isinstance(root, yaml.CollectionNode):
        raise ValueError("any prose is a scalar")
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    return {key.value: value.value for key, value in pairs if isinstance(key.value, str)}


def _markdown(text: str) -> Fields:
    if not (_HEADING_OR_BULLET.search(text) or HIGHLIGHT.search(text)):
        raise ValueError("no markup")
    return {}


FORMATS: dict[str, Callable[[str], Fields]] = {
    "JSON": _json,
    "XML": _xml,
    "CSV": _csv,
    "YAML": _yaml,
    "GENERAL": _yaml,
    "MARKDOWN": _markdown,
}
