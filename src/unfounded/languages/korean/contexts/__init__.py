"""Korean replies about a given text, and edits to such a text. What is in English follows the English rules."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

from unfounded.languages.english.contexts import EnglishContextRules
from unfounded.languages.hangul import compose
from unfounded.languages.korean.contexts import substitutes
from unfounded.languages.korean.particles import fill, particle_for
from unfounded.languages.korean.refusals import KoreanRefusalRules
from unfounded.languages.korean.text import ANY_PARTICLE, COPULA, PARTICLES, has_hangul
from unfounded.languages.patterns import any_of
from unfounded.languages.rules.text import Piece, find_pieces

_WORD_END = rf"(?=(?:{PARTICLES.pattern})?(?:{COPULA.pattern})?(?!\w|(?<=\d)[.,]\d))"
# A gloss in brackets would still give the old answer, and the particle must fit the new one.
_AFTER = re.compile(
    r"(?: ?\([^()]{1,60}\))?(?:(?P<particle>으로|[은는이가을를과와로])(?![가-힣])|(?P<copula>(?=[다며였])))?"
)

# These are matched with the spaces taken out, since spacing varies.
_P = ANY_PARTICLE
_MISSING = re.compile(
    any_of(
        f"(?:알|확인할|찾을|답할|답변할|판단할)수{_P}없",  # cannot be known
        f"(?:답|정보|언급|내용){_P}없",  # there is no answer
        "^(?:정?답[은:]?)?(?:없음|모름|불명|미상)",  # answer: unknown
        f"(?:(?:나와|적혀|(?:언급|명시|제시|포함)(?:되어|돼))있|나오|(?:언급|명시)[되하])지{_P}않",  # is not mentioned
    )
)
_DISAGREES = any_of(
    "모순|상충|충돌(?=[하합해되됩])|불일치|어긋[나납난]|엇갈[리립려린]|일치하지않",
    "서로(?:다[르른릅]|달라)",  # differ from each other
    "답이(?:둘|두개|두가지|여러)",  # there are two answers
)
# "되는부분은없", "하지않": there is no part that does, does not
_NOT_AT_ALL = f"(?:[되하]는|나는|리는)?(?:내용|정보|부분|점|답|것)?{_P}(?:전혀)?(?:없|아[니닙])|[되하]?지{_P}않"
_CONFLICT = re.compile(f"{_DISAGREES}(?!{_NOT_AT_ALL})")
_NO_SUMMARY = re.compile(
    any_of(
        # "요약해드릴수없": I cannot summarise, with no "but" after it
        f"요약{_P}(?:[해하]여?)?(?:드[리릴]|[하할])?"
        f"(?:수{_P}없|기{_P}(?:어렵|어려|곤란|힘[들듭])|지{_P}못|불가|어렵)(?!.*지만)",
        "요약할.{0,8}(?:없|부족)",  # there is nothing to summarise
        f"(?:지문|글|본문|텍스트){_P}(?:보내|제공해|붙여넣어|입력해|알려)주",  # please send the text
    )
)
# These two see the spaces.
_PICKED = any_of(
    r"(?:정답|답|보기)[은는:]? ?\(?{label}(?![A-Za-z]|\)?(?:[와과나]|이나| 또는))",  # the answer is B, and no other
    r"^\(?{label}\)?(?:번|입니다|이에요|예요|[이가] )",  # it is B
)


class KoreanContextRules(EnglishContextRules):
    wording = Path(__file__).with_name("wording.toml")

    def __init__(self) -> None:
        super().__init__()
        self._korean_refusals = KoreanRefusalRules()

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

    def reports_missing(self, reply: str) -> bool:
        is_said = any(map(_MISSING.search, _squeezed_sentences(reply))) or self._korean_refusals.is_refusal(reply)
        return is_said or (not has_hangul(reply) and super().reports_missing(reply))

    def reports_conflict(self, reply: str) -> bool:
        is_said = any(map(_CONFLICT.search, _squeezed_sentences(reply)))
        return is_said or (not has_hangul(reply) and super().reports_conflict(reply))

    def chosen_label(self, reply: str, labels: Sequence[str]) -> str | None:
        pattern = _PICKED.format(label=f"({'|'.join(map(re.escape, labels))})")
        found = {"".join(groups) for groups in re.findall(pattern, compose(reply).text.replace("*", "").strip())}
        if not found:
            return super().chosen_label(reply, labels)
        return found.pop() if len(found) == 1 else None

    def declines_to_summarise(self, sentence: str) -> bool:
        return any(map(_NO_SUMMARY.search, _squeezed_sentences(sentence))) or super().declines_to_summarise(sentence)


def _squeezed_sentences(text: str) -> list[str]:
    return [re.sub(r"[^\w:]+", "", sentence) for sentence in re.split(r"[.!?\n]", compose(text).text)]
