"""Filling the templates."""

import base64
import hashlib
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from unfounded.report import findings
from unfounded.report.page import charts
from unfounded.report.page.fields import plain
from unfounded.report.page.published import published
from unfounded.report.page.selection import Selection
from unfounded.results import figures
from unfounded.results.records import RunSummary
from unfounded.terminal import printable

if TYPE_CHECKING:
    import jinja2

_FOLDER = Path(__file__).with_name("templates")
_ALWAYS_FILTERS = ("blame", "control", "difficulty", "language", "task")
_MOST_PLAIN_CHARACTERS = 2_000_000


def render_page(run: RunSummary, selection: Selection) -> Iterator[str]:
    """The page, a part at a time. Its policy lets it run its own script alone, and fetch nothing."""
    script = "".join((_FOLDER / name).read_text(encoding="utf-8") for name in ("common.js", "search.js", "items.js"))
    facets = [facet for summary in run.benchmarks.values() for facet in summary.breakdowns]
    check = run.benchmarks.get("check")
    thresholds = figures.thresholds(check and check.signature.get("judge"))
    parts = template("page.html.jinja").generate(
        run=run,
        selection=selection,
        cards=_packed(selection.cards() + selection.passages()),
        published=published(),
        thresholds=thresholds,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        setup={
            "noun": figures.noun(run),
            "titles": {name: summary.title for name, summary in run.benchmarks.items()},
            "languages": {name: summary.signature.get("language") for name, summary in run.benchmarks.items()},
            "thresholds": thresholds,
            "facets": list(dict.fromkeys([*facets, *_ALWAYS_FILTERS])),
        },
    )
    return map(printable, parts)


def _packed(cards: Sequence[str]) -> str:
    """A JSON array. A large one is deflated, in base64: a browser inflates text much faster than it parses HTML."""
    if sum(map(len, cards)) <= _MOST_PLAIN_CHARACTERS:
        return "[" + ",\n".join(cards) + "]"
    deflate = zlib.compressobj(level=4)
    parts = [deflate.compress((("," if at else "[") + card).encode(errors="replace")) for at, card in enumerate(cards)]
    return base64.b64encode(b"".join([*parts, deflate.compress(b"]"), deflate.flush()])).decode()


@cache
def template(name: str) -> "jinja2.Template":
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"plain": plain, "thousands": "{:,}".format}
    templates.globals.update(figures=figures, findings=findings, charts=charts)
    return templates.get_template(name)
