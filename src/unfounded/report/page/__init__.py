"""report.html for a benchmark run: one file, with no script and nothing to fetch."""

import json
from pathlib import Path

import jinja2
from pydantic import ValidationError

from unfounded.records import Claim
from unfounded.report import figures
from unfounded.report.page.selection import Selection
from unfounded.report.summary import Result, RunSummary
from unfounded.terminal import printable

__all__ = ["Selection", "render_page"]


def render_page(summary: RunSummary, selection: Selection) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parents[1] / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["plain"] = _plain
    templates.tests["claims"] = _are_claims
    by_benchmark: dict[str, list[Result]] = {}
    for result in selection.results:
        by_benchmark.setdefault(result.benchmark, []).append(result)
    page = templates.get_template("bench.html.jinja").render(run=summary, results=by_benchmark, figures=figures)
    return printable(page)


def _are_claims(value: object) -> bool:
    try:
        return isinstance(value, list) and all(Claim.model_validate(each) for each in value)
    except ValidationError:
        return False


def _plain(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
