"""The page at `/`, on which to paste a source and an answer, or a conversation."""

from pathlib import Path

import jinja2
from fastapi import FastAPI, Response

from unfounded.report import page as report_page
from unfounded.results import figures
from unfounded.runs.rows.check import CheckTask

_FOLDER = Path(__file__).parent
_REPORT = Path(report_page.__file__).with_name("templates")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
}


def add_page(app: FastAPI, checker: CheckTask, *, needs_token: bool) -> None:
    @app.get("/page.json", include_in_schema=False)
    async def thresholds() -> dict[str, float]:
        """Asked after each check, which may have loaded another language's detector."""
        return figures.thresholds(checker.signature)

    template = jinja2.Template(_read(_FOLDER / "page.html.jinja"), autoescape=True)
    page = template.render(needs_token=needs_token, needs_source=checker.options.corpus is None)
    _add_file(app, "/", "text/html", page)
    _add_file(app, "/page.js", "text/javascript", _read(_REPORT / "common.js") + _read(_FOLDER / "page.js"))
    _add_file(app, "/page.css", "text/css", _read(_REPORT / "page.css") + _read(_FOLDER / "page.css"))


def _add_file(app: FastAPI, path: str, media_type: str, text: str) -> None:
    @app.get(path, include_in_schema=False)
    async def send() -> Response:
        return Response(text, media_type=media_type, headers=_HEADERS)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
