"""What a wiki's templates and standard headings mean. Each language's Wikipedia has its own."""

from collections.abc import Mapping, Sequence


class WikiRules:
    """These defaults know no template, so that a sentence which uses one is left out. Names are in lower case."""

    def render(self, name: str, arguments: Sequence[str], options: Mapping[str, str]) -> str | None:
        """The words that a template shows: "" if it adds none to the sentence, None if they are not known."""
        return None

    def is_appendix(self, heading: str) -> bool:
        """Whether a section only lists references or other pages."""
        return False

    def marks_disambiguation(self, name: str) -> bool:
        """Whether a template shows its page to be a list of namesakes."""
        return False
