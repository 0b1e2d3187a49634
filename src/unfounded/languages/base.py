"""What a language provides: sets of rules, loaded on first use, and prompt templates."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from unfounded.languages.rules.answers import AnswerRules
from unfounded.languages.rules.claims import ClaimRules
from unfounded.languages.rules.confidence import ConfidenceRules
from unfounded.languages.rules.contexts import ContextRules
from unfounded.languages.rules.conversations import ConversationRules
from unfounded.languages.rules.facts import FactRules
from unfounded.languages.rules.names import NameRules
from unfounded.languages.rules.prism import PrismRules
from unfounded.languages.rules.quantities import QuantityRules
from unfounded.languages.rules.questions import QuestionRules
from unfounded.languages.rules.reasoning import ReasoningRules
from unfounded.languages.rules.text import TextRules
from unfounded.languages.rules.wiki import WikiRules

if TYPE_CHECKING:
    import jinja2


MULTILINGUAL_NLI = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
MULTILINGUAL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Lengths(NamedTuple):
    """What one English word, character and model token come to. A word is what stands between spaces.

    The papers set their limits of length for English, and another language says the same in more or less.
    """

    per_word: float = 1
    per_character: float = 1
    per_token: int = 1

    def words(self, in_english: int) -> int:
        return round(in_english * self.per_word)

    def characters(self, in_english: int) -> int:
        return round(in_english * self.per_character)

    def tokens(self, in_english: int | None) -> int | None:
        """None stands for no limit."""
        return in_english and in_english * self.per_token


class Language(ABC):
    """Each set of rules is built on first use, so that a command compiles only the patterns that it needs.

    `prompt_folder` holds a template for each English one. To add a language, subclass this or `English`, and name the
    class under the entry point group `unfounded.languages`.
    """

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
    def text(self) -> TextRules:
        """Sentences and words, for every command."""

    @cached_property
    @abstractmethod
    def quantities(self) -> QuantityRules:
        """Numbers, dates and times, for every check and grade."""

    @cached_property
    @abstractmethod
    def answers(self) -> AnswerRules:
        """Where a reply names a gold answer, for the local judge."""

    @cached_property
    @abstractmethod
    def questions(self) -> QuestionRules:
        """The writers' questions, and those of `check --method qa`."""

    @cached_property
    @abstractmethod
    def claims(self) -> ClaimRules:
        """Citations, bare answers, negation and comparison in a checked response."""

    @cached_property
    @abstractmethod
    def facts(self) -> FactRules:
        """The facts of a sentence, for `check --corpus` and the long-form benchmarks."""

    @cached_property
    @abstractmethod
    def confidence(self) -> ConfidenceRules:
        """For the `confidence` benchmark."""

    @cached_property
    @abstractmethod
    def names(self) -> NameRules:
        """For the entity benchmarks."""

    @cached_property
    @abstractmethod
    def contexts(self) -> ContextRules:
        """For the benchmarks that give the subject a text."""

    @cached_property
    @abstractmethod
    def wiki(self) -> WikiRules:
        """For reading wikitext into a corpus."""

    @cached_property
    @abstractmethod
    def prism(self) -> PrismRules:
        """For the `prism` benchmark."""

    @cached_property
    def reasoning(self) -> ReasoningRules | None:
        """Without these rules, no equation is recomputed, and no span is called an error of reasoning."""
        return None

    @cached_property
    def conversations(self) -> ConversationRules:
        """For `check` on messages. The English words serve where a language has none."""
        from unfounded.languages.english.conversations import CONVERSATIONS

        return CONVERSATIONS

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
