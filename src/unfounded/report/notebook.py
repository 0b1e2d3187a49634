"""A run or a checked response in a notebook."""

import html
import sys
from collections.abc import Iterable

from unfounded.records import CheckResult, Claim, Turn
from unfounded.report.page import Selection, render_page
from unfounded.report.page.cards import Piece, pieces
from unfounded.report.page.render import template
from unfounded.results.records import Result, RunSummary
from unfounded.terminal import printable

# A notebook saves its outputs.
_MOST_ITEMS = 200
_MOST_CHARACTERS = 1_000_000


def run_html(run: RunSummary, results: Iterable[Result]) -> str:
    """The report in a frame, which keeps its styles and its script away from the notebook's."""
    selection = Selection(results, most_items=_MOST_ITEMS, most_characters=_MOST_CHARACTERS)
    page = html.escape("".join(render_page(run, selection)))
    style = "width: 100%; height: 44rem; border: 1px solid #8884; border-radius: 6px"
    # Inside a div, because IPython warns of output that is a bare frame.
    return f'<div><iframe title="Report" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe></div>'


def result_html(result: CheckResult) -> str:
    def marked(claim: Claim, turn: CheckResult | Turn) -> list[Piece]:
        spans = [
            span.model_copy(update={"start": span.start - claim.start, "end": span.end - claim.start})
            for span in turn.spans
        ]
        return pieces(claim.text, [], spans)

    return printable(template("result.html.jinja").render(result=result, marked=marked))


def show_results_richly() -> None:
    """Tell a running IPython how to show a `CheckResult`, which knows nothing of HTML itself."""
    if (ipython := sys.modules.get("IPython")) and (shell := ipython.get_ipython()):
        shell.display_formatter.formatters["text/html"].for_type(CheckResult, result_html)
