"""Korean."""

from functools import cached_property
from pathlib import Path
from types import MappingProxyType

from unfounded.languages.base import MULTILINGUAL_EMBEDDER, MULTILINGUAL_NLI, Language, Lengths
from unfounded.languages.korean.morphemes import require_kiwi
from unfounded.languages.korean.particles import attach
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
from unfounded.languages.rules.text import TextRules
from unfounded.languages.rules.wiki import WikiRules


class Korean(Language):
    code = "ko"
    name = "Korean"
    prompt_folder = Path(__file__).parent / "prompts"
    nli_checkpoint = MULTILINGUAL_NLI
    embedder_checkpoint = MULTILINGUAL_EMBEDDER
    is_multilingual = True
    large_corpus = "wikipedia-ko"
    also_reads = ("en",)
    lengths = Lengths(per_word=0.7, per_character=0.5, per_token=2)
    prompt_filters = MappingProxyType({"particle": attach})

    def __init__(self) -> None:
        require_kiwi()

    @cached_property
    def text(self) -> TextRules:
        from unfounded.languages.korean.text import KoreanTextRules

        return KoreanTextRules()

    @cached_property
    def quantities(self) -> QuantityRules:
        from unfounded.languages.korean.quantities import KoreanQuantityRules

        return KoreanQuantityRules()

    @cached_property
    def answers(self) -> AnswerRules:
        from unfounded.languages.korean.answers import KoreanAnswerRules

        return KoreanAnswerRules()

    @cached_property
    def questions(self) -> QuestionRules:
        from unfounded.languages.korean.questions import KoreanQuestionRules

        return KoreanQuestionRules()

    @cached_property
    def claims(self) -> ClaimRules:
        from unfounded.languages.korean.claims import KoreanClaimRules

        return KoreanClaimRules()

    @cached_property
    def facts(self) -> FactRules:
        from unfounded.languages.korean.facts import KoreanFactRules

        return KoreanFactRules()

    @cached_property
    def confidence(self) -> ConfidenceRules:
        from unfounded.languages.korean.confidence import KoreanConfidenceRules

        return KoreanConfidenceRules()

    @cached_property
    def names(self) -> NameRules:
        from unfounded.languages.korean.names import KoreanNameRules

        return KoreanNameRules()

    @cached_property
    def contexts(self) -> ContextRules:
        from unfounded.languages.korean.contexts import KoreanContextRules

        return KoreanContextRules()

    @cached_property
    def conversations(self) -> ConversationRules:
        from unfounded.languages.korean.conversations import CONVERSATIONS

        return CONVERSATIONS

    @cached_property
    def wiki(self) -> WikiRules:
        from unfounded.languages.korean.wiki import KoreanWikiRules

        return KoreanWikiRules()

    @cached_property
    def prism(self) -> PrismRules:
        from unfounded.languages.korean.prism import KoreanPrismRules

        return KoreanPrismRules()
