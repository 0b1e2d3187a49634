"""The value in a cell, whichever way a file had to spell it.

Each function raises `ValueError` with a clause that follows the column's name, such as "is not a number".
"""

import ast
import datetime
import io
import json
import math
import re
import tokenize
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from unfounded.tables import limits

_BARE_NUMBER = re.compile(r"-?(?:0|[1-9][\d,]*)(?:\.\d+)?")
_EXPONENT_FORM = re.compile(r"-?\d[.,]\d{1,17}[Ee][+-][01]?\d")  # as a spreadsheet exports a long number
_SPACED_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?:[\xa0\u202f\u2009]\d{3})+(?:\.\d+)?")  # with no-break spaces
_SURROGATE = re.compile("[\ud800-\udfff]")
_PYTHON_LITERAL_START = re.compile(r"""[][{}(),\s]++(?:u?['"]|-?\d)""")  # brackets, then a text or a number
_CURLY_LIST = re.compile(r"\[\s*[“‘](.*)[”’]\s*\]", re.DOTALL)  # as a spreadsheet corrects it while it is typed
_CURLY_COMMA = re.compile(r"[”’]\s*,\s*[“‘]")
_PYTHON_LITERAL_CHARACTERS = 2_000_000  # Python's parser takes about a hundred times the text's size
_TRUE = {"true", "yes", "y", "t", "1", "1.0", "1,0", "예", "네", "참", "있음"}
_FALSE = {"false", "no", "n", "f", "0", "0.0", "0,0", "아니요", "아니오", "거짓", "없음"}


class Shown(float):
    """A sheet's number, with the `text` that its format makes of it, such as 19%."""

    text: str

    @classmethod
    def of(cls, number: float, text: str) -> "Shown":
        shown = cls(number)
        shown.text = text
        return shown

    @property
    def plain(self) -> str | float:
        """The number, unless the format does more than to round it and group its digits."""
        if not _BARE_NUMBER.fullmatch(self.text):
            return self.text
        return int(self) if self.is_integer() else float(self)

    def __str__(self) -> str:
        return str(self.plain)


class _UnshownNumber(Shown):
    """From a sheet whose formats cannot be read. It will do for an id or a label, but not for a text to judge."""


class _UnshownTime(str):
    """The same for a date, a time or a duration."""


class Figure(str):
    """A number as the user wrote it. `meant` has it with a decimal point, or is None if its column does not tell."""

    meant: str | None

    @classmethod
    def of(cls, written: str, meant: str | None) -> "Figure":
        figure = cls(written)
        figure.meant = meant
        return figure


class NoValue(str):
    """A sheet's cell that has an error, or a formula that was never calculated. It is empty, but not on purpose."""


NO_VALUE = NoValue()


@contextmanager
def naming(subject: str) -> Iterator[None]:
    """Make a sentence of such a clause: `naming("The source")`."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{subject} {error}.") from None


def unshown(value: Any) -> Any:
    """Mark a cell that a format may show as something else, for `require_shown`."""
    if type(value) in (int, float):
        return _UnshownNumber.of(value, format(Decimal(str(value)), "f"))
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return _UnshownTime(as_text(value))
    return value


def require_shown(value: Any) -> Any:
    if isinstance(value, _UnshownNumber | _UnshownTime):
        raise ValueError(
            f"is stored as {value}, and .xlsb does not tell how that is shown (0.19 may be 19%). Save the file as .xlsx"
        )
    return value


def is_null(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def is_missing(value: Any) -> bool:
    return is_null(value) or (isinstance(value, str) and not value)


def as_text(value: Any) -> str:
    """Half a surrogate pair, as a log that cut an emoji leaves, becomes one U+FFFD so that offsets hold."""
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if is_missing(value):
        return ""
    if isinstance(value, dict | list | tuple):
        raise ValueError(f"holds {'a record' if isinstance(value, dict) else 'a list'}, not text")
    if isinstance(value, Shown):
        return value.text
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return str(value)


def as_plain(value: Any) -> str | float | None:
    """What a spreadsheet's cell can hold. A list or a record becomes JSON."""
    if is_null(value):
        return None
    if isinstance(value, Shown):
        return value.plain
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, dict | list | tuple):
        value = json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    return as_text(value)


def as_structure(value: Any) -> Any:
    """The list or record that a cell spells in JSON or as Python prints it. Any other value is left as it is."""
    if not isinstance(value, str):
        return value.tolist() if hasattr(value, "tolist") else value
    text = value.strip()
    if text[:1] + text[-1:] not in ("[]", "{}"):
        return value
    if curly := _CURLY_LIST.fullmatch(text):
        return _CURLY_COMMA.split(curly[1])
    try:
        parsed = json.loads(text, strict=False)
    except RecursionError:
        raise ValueError(limits.NESTED_TOO_DEEP) from None
    except ValueError:
        parsed = _python_literal(text)
    if limits.is_too_deep(parsed):
        raise ValueError(limits.NESTED_TOO_DEEP)
    return parsed if isinstance(parsed, list | dict) else value


def as_list(value: Any) -> list[Any]:
    """A list as it is or as a cell spells it; nothing for an empty cell; any other value as a list of one."""
    value = as_structure(value)
    if isinstance(value, list | tuple):
        return list(value)
    return [] if is_missing(value) and not isinstance(value, NoValue) else [value]


def as_meant(value: Any) -> Any:
    """A figure as prose writes it: with a decimal point, and 1.988E+03 as 1988. Any other value is left as it is."""
    if isinstance(value, str) and _EXPONENT_FORM.fullmatch(value.strip()):
        return format(Decimal(value.replace(",", ".")).normalize(), "f")
    if isinstance(value, str) and _SPACED_THOUSANDS.fullmatch(value.strip()):
        return "".join(value.split())
    if not isinstance(value, Figure):
        return value
    if value.meant is None:
        raise ValueError(_ambiguous(value.strip()))
    return value.meant


def as_number(value: Any) -> float:
    if isinstance(value, Shown):
        return float(value)
    text = unicodedata.normalize("NFKC", as_text(as_meant(value))).strip()
    if isinstance(value, Figure) or re.fullmatch(r"[+-]?[1-9]\d{0,2}(?:,\d{3})+\.\d+", text):
        text = text.replace(",", "")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise ValueError(_ambiguous(text))
    try:
        number = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"holds {text[:40]!r}, which is not a number")
    return number


def as_keyword(value: Any) -> str:
    """The form in which `Yes.` and ` yes` meet."""
    text = as_text(value.plain if isinstance(value, Shown) else value)
    return unicodedata.normalize("NFKC", text).strip().rstrip(".").casefold()


def is_bool(value: Any) -> bool:
    return as_keyword(value) in _TRUE | _FALSE


def as_bool(value: Any) -> bool:
    word = as_keyword(value)
    if not is_bool(word):
        raise ValueError(f"holds {word[:40]!r}, which is neither true nor false; write yes or no")
    return word in _TRUE


def _ambiguous(text: str) -> str:
    return (
        f"holds {text}, where the mark may be for thousands or decimals, and the rest of its column does not tell. "
        "Write thousands with no mark, or decimals with other than three places"
    )


def _python_literal(text: str) -> Any:
    if len(text) > _PYTHON_LITERAL_CHARACTERS or not _PYTHON_LITERAL_START.match(text):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # of unknown escapes
            return ast.literal_eval(_with_commas(text))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError, tokenize.TokenError):
        return None


def _with_commas(text: str) -> str:
    """NumPy prints `['a' 'b']`, which Python would read as the one string 'ab'."""
    parts: list[str] = []
    previous = None
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.string.strip():
            parts.append(f", {token.string}" if previous == token.type == tokenize.STRING else token.string)
            previous = token.type
    return " ".join(parts)
