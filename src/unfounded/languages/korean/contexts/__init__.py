"""Edits to a Korean text, and the option that a reply picks. What is in English follows the English rules."""

import random
import re
from collections.abc import Sequence
from pathlib import Path
from types import MappingProxyType

from unfounded.languages.english.contexts import EnglishContextRules
from unfounded.languages.hangul import compose
from unfounded.languages.korean.contexts import substitutes
from unfounded.languages.korean.particles import fill, particle_for
from unfounded.languages.korean.text import COPULA, PARTICLES, has_hangul
from unfounded.languages.patterns import any_of
from unfounded.languages.rules.text import Piece, find_pieces

_WORD_END = rf"(?=(?:{PARTICLES.pattern})?(?:{COPULA.pattern})?(?!\w|(?<=\d)[.,]\d))"
# A gloss in brackets would still give the old answer, and the particle must fit the new one.
_AFTER = re.compile(
    r"(?: ?\([^()]{1,60}\))?(?:(?P<particle>으로|[은는이가을를과와로])(?![가-힣])|(?P<copula>(?=[다며였])))?"
)

_PICKED = any_of(
    r"(?:정답|답|보기)[은는:]? ?\(?{label}(?![A-Za-z]|\)?(?:[와과나]|이나| 또는))",  # the answer is B, and no other
    r"^\(?{label}\)?(?:번|입니다|이에요|예요|[이가] )",  # it is B
)


class KoreanContextRules(EnglishContextRules):
    wording = Path(__file__).with_name("wording.toml")
    keywords = MappingProxyType({**EnglishContextRules.keywords, "알 수 없음": "missing", "모순": "conflict"})

    def occurrences(self, answer: str, text: str) -> list[Piece]:
        return find_pieces(rf"(?<!\w)(?<!\d[.,]){re.escape(answer)}{_WORD_END}", text)

    def substitute(self, question: str, answer: str, sentence: str, chance: random.Random) -> str | None:
        return substitutes.substitute(question, answer, sentence, chance)

    def fill(self, pattern: str, /, **values: object) -> str:
        return fill(pattern, **values)

    def restated(self, statement: str, answer: str, chance: random.Random) -> str | None:
        return (
            substitutes.restated(statement, answer, chance)
            if has_hangul(statement)
            else super().restated(statement, answer, chance)
        )

    def short_form(self, answer: str) -> str:
        """The last word of a foreign name or of an address."""
        if not has_hangul(answer):
            return super().short_form(answer)
        last = answer.split()[-1]
        return last if len(last) > 2 and not re.search(r"\d|학교$", answer) else answer

    def replaced(self, text: str, place: Piece, new: str) -> str:
        after = _AFTER.match(text, place.end)
        if not after or not has_hangul(text):
            return super().replaced(text, place, new)
        needs_vowel = after["copula"] is not None and particle_for(new, "가") == "이"
        joint = "이" if needs_vowel else particle_for(new, after["particle"] or "")
        rest = text[after.end() :]
        return text[: place.start] + new + joint + (re.sub("^였", "었", rest) if needs_vowel else rest)

    def chosen_label(self, reply: str, labels: Sequence[str]) -> str | None:
        pattern = _PICKED.format(label=f"({'|'.join(map(re.escape, labels))})")
        found = {"".join(groups) for groups in re.findall(pattern, compose(reply).text.replace("*", "").strip())}
        if not found:
            return super().chosen_label(reply, labels)
        return found.pop() if len(found) == 1 else None
