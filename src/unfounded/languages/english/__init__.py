"""English."""

from functools import cached_property
from pathlib import Path
from typing import ClassVar

from unfounded.languages.base import Language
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
from unfounded.languages.rules.text import TextRules
from unfounded.languages.rules.wiki import WikiRules


class English(Language):
    code = "en"
    name = "English"
    prompt_folder = Path(__file__).parent / "prompts"
    nli_checkpoint = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    embedder_checkpoint = "sentence-transformers/all-MiniLM-L6-v2"
    large_corpus: ClassVar[str | None] = "goodwiki"
    quiz_checkpoint: ClassVar[str | None] = "deepset/bert-base-cased-squad2"
    parser_checkpoint: ClassVar[str | None] = "en_core_web_sm"
    perplexity_checkpoint: ClassVar[str | None] = "HuggingFaceTB/SmolLM2-135M-Instruct"

    @cached_property
    def text(self) -> TextRules:
        from unfounded.languages.english.text import EnglishTextRules

        return EnglishTextRules()

    @cached_property
    def quantities(self) -> QuantityRules:
        from unfounded.languages.english.quantities import EnglishQuantityRules

        return EnglishQuantityRules()

    @cached_property
    def answers(self) -> AnswerRules:
        from unfounded.languages.english.answers import EnglishAnswerRules

        return EnglishAnswerRules()

    @cached_property
    def questions(self) -> QuestionRules:
        from unfounded.languages.english.questions import EnglishQuestionRules

        return EnglishQuestionRules()

    @cached_property
    def claims(self) -> ClaimRules:
        from unfounded.languages.english.claims import EnglishClaimRules

        return EnglishClaimRules()

    @cached_property
    def facts(self) -> FactRules:
        from unfounded.languages.english.facts import EnglishFactRules

        return EnglishFactRules()

    @cached_property
    def confidence(self) -> ConfidenceRules:
        from unfounded.languages.english.confidence import EnglishConfidenceRules

        return EnglishConfidenceRules()

    @cached_property
    def names(self) -> NameRules:
        from unfounded.languages.english.names import EnglishNameRules

        return EnglishNameRules()

    @cached_property
    def contexts(self) -> ContextRules:
        from unfounded.languages.english.contexts import EnglishContextRules

        return EnglishContextRules()

    @cached_property
    def wiki(self) -> WikiRules:
        from unfounded.languages.english.wiki import EnglishWikiRules

        return EnglishWikiRules()

    @cached_property
    def reasoning(self) -> ReasoningRules | None:
        from unfounded.languages.english.reasoning import EnglishReasoningRules

        return EnglishReasoningRules()

    @cached_property
    def prism(self) -> PrismRules:
        from unfounded.languages.english.prism import EnglishPrismRules

        return EnglishPrismRules()
