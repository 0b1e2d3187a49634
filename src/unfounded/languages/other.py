"""Any language without rules of its own: the multilingual encoders, English prompts, and words in every script."""

import re
from functools import cached_property

from unfounded.languages.base import MULTILINGUAL_EMBEDDER, MULTILINGUAL_NLI
from unfounded.languages.english import English
from unfounded.languages.english.claims import EnglishClaimRules
from unfounded.languages.english.text import EnglishTextRules
from unfounded.languages.recognition import HAN_OR_KANA
from unfounded.languages.rules.claims import ClaimRules
from unfounded.languages.rules.text import Piece, TextRules, find_pieces

# Accents and vowel signs, which `re` does not count as letters.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u0652\u0900-\u0963\u0980-\u0dff\u0e31-\u0e4e"
# Each kana or Han character is taken for a word.
_WORD = re.compile(rf"\d+(?:[.,:]\d+)*|[{HAN_OR_KANA}]|(?:[^\W_{HAN_OR_KANA}]|[{_MARKS}])+")
_QUOTED = re.compile("[」』](?:と|って)")  # the verb of saying follows a Japanese quotation
_LONGEST_FRAGMENT = 2


class OtherLanguage(English):
    code = "other"
    name = "other languages"
    nli_checkpoint = MULTILINGUAL_NLI
    embedder_checkpoint = MULTILINGUAL_EMBEDDER
    is_multilingual = True
    large_corpus = None
    quiz_checkpoint = parser_checkpoint = perplexity_checkpoint = None

    @cached_property
    def text(self) -> TextRules:
        return _AnyScriptRules()

    @cached_property
    def claims(self) -> ClaimRules:
        return _AnyClaimRules()

    @cached_property
    def reasoning(self) -> None:
        """Even an equation cannot be read without knowing whether 1.200 is more than a thousand."""


class _AnyScriptRules(EnglishTextRules):
    def sentences(self, text: str) -> list[Piece]:
        found: list[Piece] = []
        for sentence in super().sentences(text):
            goes_on = found and _QUOTED.match(text, sentence.start - 1)
            found.append(Piece.trimmed(text, found.pop().start, sentence.end) if goes_on else sentence)
        return found

    def words(self, text: str) -> list[Piece]:
        return find_pieces(_WORD, text)


class _AnyClaimRules(EnglishClaimRules):
    def is_fragment(self, text: str) -> bool:
        """With no verb to go by, only length tells."""
        return len(_WORD.findall(text)) <= _LONGEST_FRAGMENT
