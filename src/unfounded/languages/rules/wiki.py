"""What a wiki's templates and standard headings mean. Each language's Wikipedia has its own."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

FILE_NAMESPACE, TEMPLATE_NAMESPACE, CATEGORY_NAMESPACE = 6, 10, 14


class WikiRules:
    """These defaults know no template, so that a sentence which uses one is left out. Names are in lower case."""

    # These names work on a wiki in any language. A dump lists the wiki's own, but not their aliases: add those here.
    namespaces: ClassVar[Mapping[str, int]] = {
        "media": -2,
        "file": FILE_NAMESPACE,
        "image": FILE_NAMESPACE,
        "template": TEMPLATE_NAMESPACE,
        "category": CATEGORY_NAMESPACE,
    }
    # What is left of a sentence when another tool has dropped a template from it: "at a height of ."
    gap: ClassVar[re.Pattern[str]] = re.compile(r"(?:^| )[,.](?: |$)")

    def render(self, name: str, arguments: Sequence[str], options: Mapping[str, str]) -> str | None:
        """The words that a template shows: "" if it adds none to the sentence, None if they are not known."""
        return None

    def is_appendix(self, heading: str) -> bool:
        """Whether a section only lists references or other pages."""
        return False

    def marks_disambiguation(self, name: str) -> bool:
        """Whether a template shows its page to be a list of namesakes."""
        return False
