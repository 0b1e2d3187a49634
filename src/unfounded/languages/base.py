"""What a language provides: sets of rules, loaded on first use, and prompt templates."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from unfounded.languages.lengths import Lengths
from unfounded.languages.rules.answers import AnswerRules
from unfounded.languages.rules.claims import ClaimRules
from unfounded.languages.rules.confidence import ConfidenceRules
from unfounded.languages.rules.contexts import ContextRules
from unfounded.languages.rules.facts import FactRules
from unfounded.languages.rules.names import NameRules
from unfounded.languages.rules.prism import PrismRules
from unfounded.languages.rules.quantities import QuantityRules
from unfounded.languages.rules.questions import QuestionRules
from unfounded.languages.rules.reasoning import ReasoningRules
from unfounded.languages.rules.refusals import RefusalRules
from unfounded.languages.rules.text import TextRules
from unfounded.languages.rules.wiki import WikiRules

if TYPE_CHECKING:
    import jinja2


class Language(ABC):
    code: ClassVar[str]
    name: ClassVar[str]
    prompt_folder: ClassVar[Path]
    nli_checkpoint: ClassVar[str]
    embedder_checkpoint: ClassVar[str]
    # Where one of these is None, the method that needs it says what to use in its place.
    quiz_checkpoint: ClassVar[str | None] = None  # an extractive reader that can find no answer
    parser_checkpoint: ClassVar[str | None] = None  # a spaCy pipeline
    perplexity_checkpoint: ClassVar[str | None] = None
    is_multilingual: ClassVar[bool] = False  # its checkpoints can read a claim against a source in another language
    large_corpus: ClassVar[str | None] = None  # what the standard and paper sizes draw from, when none is named
    also_reads: ClassVar[tuple[str, ...]] = ()  # the languages of other corpora that its items may be written from
    lengths: ClassVar[Lengths] = Lengths()
    prompt_filters: ClassVar[Mapping[str, Callable[..., str]]] = {}

    @cached_property
    @abstractmethod
    def text(self) -> TextRules: ...

    @cached_property
    @abstractmethod
    def quantities(self) -> QuantityRules: ...

    @cached_property
    @abstractmethod
    def refusals(self) -> RefusalRules: ...

    @cached_property
    @abstractmethod
    def answers(self) -> AnswerRules: ...

    @cached_property
    @abstractmethod
    def questions(self) -> QuestionRules: ...

    @cached_property
    @abstractmethod
    def claims(self) -> ClaimRules: ...

    @cached_property
    @abstractmethod
    def facts(self) -> FactRules: ...

    @cached_property
    @abstractmethod
    def confidence(self) -> ConfidenceRules: ...

    @cached_property
    @abstractmethod
    def names(self) -> NameRules: ...

    @cached_property
    @abstractmethod
    def contexts(self) -> ContextRules: ...

    @cached_property
    @abstractmethod
    def wiki(self) -> WikiRules: ...

    @cached_property
    @abstractmethod
    def prism(self) -> PrismRules: ...

    @cached_property
    def reasoning(self) -> ReasoningRules | None:
        """Without these rules, a conclusion is checked like any other sentence."""
        return None

    def prompt(self, template: str, /, **values: object) -> str:
        """Fill in `<prompt_folder>/<template>.jinja`."""
        return self._templates.get_template(f"{template}.jinja").render(values).strip()

    def prompt_hash(self, *templates: str) -> str:
        """A fingerprint of the named templates, for a signature. Line ends do not enter it."""
        texts = [(self.prompt_folder / f"{name}.jinja").read_text(encoding="utf-8") for name in sorted(templates)]
        return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]

    @cached_property
    def _templates(self) -> "jinja2.Environment":
        import jinja2

        templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(self.prompt_folder),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        templates.filters.update(self.prompt_filters)
        return templates
