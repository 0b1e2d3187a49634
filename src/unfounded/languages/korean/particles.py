"""The form of a particle, which depends on the last sound of the word before it."""

import re
from string import Formatter

from unfounded.languages.hangul import SYLLABLE, compose, final_consonant

# After a consonant, and after a vowel.
_PAIRS = (
    *(("은", "는"), ("이", "가"), ("을", "를"), ("과", "와"), ("이나", "나"), ("이랑", "랑"), ("이에요", "예요")),
    *(("으로", "로"), ("으로서", "로서"), ("으로는", "로는"), ("이었다", "였다")),
    *(("이란", "란"), ("이라는", "라는"), ("이라고", "라고")),
)
_FORMS = {form: pair for pair in _PAIRS for form in pair}
# A gloss in brackets and closing marks are not read aloud.
_SILENT_END = re.compile(r"(?<=\S)\s?\([^()]*\)\W*$|[^\w%℃°]+$")
_DIGITS = "영일이삼사오육칠팔구"
# Units are read as words: km as 킬로미터, which ends in a vowel, and kg as 킬로그램.
_UNIT = re.compile(r"(?:[%℃°]|(?<=\d)\s?(?:[kcmn]?m|[mk]?[lL]|[kMG]?(?:Hz|W|B))|(?P<grams>(?<=\d)\s?[mk]?g))$")
# Endings that Korean reads with a consonant: Apple as 애플, Amazon as 아마존. Only ㄹ differs from the rest.
_LATIN_ENDINGS = (
    (re.compile(r"(?:\b|[A-Z\d])[LR]$|(?i:le?)$"), "ㄹ"),
    (re.compile(r"(?i:[mn]|[aeiou][mn]e|ng|ck)$|(?<![aeiou])(?:[aeiou]|oo)[kpt]$|ic$"), "ㄴ"),
)


def attach(word: str, particle: str) -> str:
    """`word` with either form of a particle made to fit: 서울 and 는 give 서울은.

    Numbers and Latin letters go by their usual reading. Where it cannot be told, both forms are written: 漢은(는).
    """
    return word + particle_for(word, particle)


def fill(pattern: str, /, **values: object) -> str:
    """`str.format` with a particle after the colon: {town:은} gives 서울은 or 제주는."""
    return _WithParticles().format(pattern, **values)


def particle_for(word: str, particle: str) -> str:
    """The form of a particle that follows `word`. One with a single form, such as 의, stays as it is."""
    if particle not in _FORMS:
        return particle
    after_consonant, after_vowel = _FORMS[particle]
    final = _last_consonant(_SILENT_END.sub("", compose(word).text[-200:]))
    if final is None:
        joint = after_consonant.removesuffix(after_vowel)
        return f"{after_consonant}({after_vowel})" if joint == after_consonant else f"({joint}){after_vowel}"
    return after_vowel if not final or (final == "ㄹ" and after_consonant.startswith("으로")) else after_consonant


class _WithParticles(Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        return attach(str(value), format_spec)


def _last_consonant(word: str) -> str | None:
    last = word[-1:]
    if SYLLABLE.match(last):
        return final_consonant(last)
    if last.isdecimal():
        return final_consonant(_DIGITS[int(last)])  # 십, 백, 천 and 만 all end in a consonant, as 영 does
    if unit := _UNIT.search(word):
        return "ㅁ" if unit["grams"] else ""
    if last.isascii() and last.isalpha():
        return next((final for ending, final in _LATIN_ENDINGS if ending.search(word)), "")
    return None
