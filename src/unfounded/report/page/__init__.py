"""report.html: one file that works offline. Figures and charts are plain HTML, and a script lists the items."""

from unfounded.report.page.render import render_page
from unfounded.report.page.selection import Selection

__all__ = ["Selection", "render_page"]
