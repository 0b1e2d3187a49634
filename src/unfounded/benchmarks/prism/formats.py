"""Whether a reply is in a given data format, or a given language. Replies are parsed, and never run."""

import csv
import io
import json
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any
from xml.etree import ElementTree

Fields = dict[str, str]

HIGHLIGHT = re.compile(r"\*\*[^\n*]+\*\*|\*[^\n*]+\*")
_HANGUL = re.compile("[가-힣]")
_HEADING_OR_BULLET = re.compile(r"^(?:#+|[ \t]*[-*])[ \t]+\S", re.MULTILINE)


def format_fault(text: str, name: str, record: Mapping[str, str] | None = None) -> str | None:
    """Why `text` is not in the format `name`, or does not hold exactly the fields of `record`."""
    try:
        fields = FORMATS[name.upper()](text.strip())
    except (ValueError, csv.Error, ElementTree.ParseError, RecursionError):
        return f"It is not valid {name}."
    return f"It is valid {name}, but has other fields or values." if record and fields != record else None


def language_of(text: str) -> str | None:
    """An ISO code, by the detector that PRISM and IFEval use."""
    from langdetect import LangDetectException

    detector = _detectors().create()
    detector.append(text.lower())  # it passes over words in capitals
    try:
        code = plain_code(detector.detect())
    except LangDetectException:
        return None
    return "zh" if code == "ko" and not _HANGUL.search(text) else code  # it often takes Chinese for Korean


def plain_code(code: str) -> str:
    return code.strip().lower().partition("-")[0]


def is_detectable(code: str) -> bool:
    return plain_code(code) in map(plain_code, _detectors().get_lang_list())


@cache
def _detectors() -> Any:
    from langdetect.detector_factory import PROFILES_DIRECTORY, DetectorFactory

    factory = DetectorFactory()
    factory.load_profile(PROFILES_DIRECTORY)
    factory.set_seed(0)
    return factory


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
