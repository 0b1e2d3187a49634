"""The README and docs/, read as Markdown: their commands, code and links."""

import re
import shlex
from functools import cache
from itertools import takewhile
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]


@cache
def _tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def blocks(page, *languages):
    return [token.content for token in _tokens(page) if token.type == "fence" and token.info in languages]


def commands(page):
    """The words of each shell line in a block, up to any pipe or redirection. The program has no folder."""
    found = []
    for block in blocks(page, "", "sh", "bash", "console"):
        for line in re.findall(r'(?:"[^"]*"|.)+', block.replace("\\\n", "")):  # a quoted text may have line breaks
            line = re.sub(r"^(\$ )?(\.venv/bin/)?", "", line)
            if line.startswith(("unfounded ", "python ", "pip ", "make ")):
                words = shlex.split(line, comments=True)
                found.append(list(takewhile(lambda word: word not in (">", "|", "&&"), words)))
    return found


def mentions(page):
    """The words of each piece of code within a sentence or a table."""
    return [token.content.split() for token in _inline(page) if token.type == "code_inline"]


def links(page):
    targets = [token.attrGet("href") or token.attrGet("src") for token in _inline(page)]
    return [target for target in targets if target and "://" not in target]


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = _tokens(page)
    titles = [tokens[place + 1].content for place, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}
