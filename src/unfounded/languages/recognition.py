"""Which language's rules a text needs. It goes by script where it can, so English costs almost nothing."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from unfounded.languages.hangul import SYLLABLE, compose
from unfounded.languages.patterns import word_set

AUTO, ENGLISH, KOREAN, OTHER = "auto", "en", "ko", "other"

_SAMPLE = 2000  # characters
_PASSAGES_SAMPLED = 8
# Code, addresses and identifiers are in no language.
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]{1,200}`|https?://\S+|\S+[_=/@]\S+", re.DOTALL)
# "Seoul (서울)" is English.
_GLOSS = re.compile(r"(?<=[A-Za-z]) ?\([^()]{1,200}\)")
HAN_OR_KANA = "\u3040-\u30ff\u3400-\u9fff"
# Two Han characters or kana are about one word.
_WORD = re.compile(rf"[{HAN_OR_KANA}]{{1,2}}|[^\W\d_{HAN_OR_KANA}]+")
# Greek, Cyrillic, Arabic and the scripts of Asia. A single such letter is more often a symbol.
_OTHER_SCRIPT = re.compile(f"[{HAN_OR_KANA}]|[\u0370-\u1dff]{{2}}")
# Common in English, and no common word of another language.
_ENGLISH_WORDS = word_set(
    """
    the and that this these those with from for have has had are were been not but you your they their there she his
    it its which what when where who how why would could should can does did than about into our at of
    like just know think yes some more many only other after before being if
    """
)
# langdetect often takes terse English for another language, so it is asked only where one of these or an accent shows.
_FOREIGN_WORDS = word_set(
    """
    de la le les des du est et un une el los las que en es una por il di che sono da um uma em der das und ist nicht
    ein eine im mit von wurde het een van og och er att yang dan ini itu pada na ya wa kwa ang ng sa ja oli je se bir ve
    """
)
_ENGLISH_PAIR = re.compile(r"\b(?:is|was|in|as|by) an? ")
_ONLY_LETTERS = {code: code if chr(code).isalpha() else ord(" ") for code in range(128)}
_LEAST_SHARE = 0.2  # Korean technical writing is mostly Latin terms
_WORDS_TO_TELL = 6


def row_language(response: str, passages: Sequence[str] = (), question: str | None = None) -> str:
    """The rules for a response and what it is checked against. A row is English only if nothing in it is not."""
    share = _SAMPLE // max(min(len(passages), _PASSAGES_SAMPLED), 1)
    source = "\n".join(passage[:share] for passage in passages[:_PASSAGES_SAMPLED])
    whole = f"{question or ''}\n{response}\n{source}"
    if whole.isascii() and _FOREIGN_WORDS.isdisjoint(whole.translate(_ONLY_LETTERS).split()):
        return ENGLISH  # as below, where nothing else could come of it, only sooner
    said = text_language(response)
    found = {said, text_language(source), None if said else text_language(question or "")}
    if found == {None}:
        found.add(text_language(whole))
    return next((code for code in (KOREAN, OTHER) if code in found), ENGLISH)


def text_language(text: str) -> str | None:
    """`en`, `ko` or `other`; None for too few words to tell, such as a name or a number."""
    prose = _GLOSS.sub(" ", _CODE.sub(" ", compose(text[:_SAMPLE]).text))
    words = _WORD.findall(prose)
    english = sum(word.lower() in _ENGLISH_WORDS for word in words) + len(_ENGLISH_PAIR.findall(prose))
    for code, script in ((KOREAN, SYLLABLE), (OTHER, _OTHER_SCRIPT)):
        if _is_written_in(script, words, english):
            return code
    # Names say nothing of the language around them.
    common = [word for word in words if word.islower() and len(word) > 1]
    if english > len(common) / 20:
        return ENGLISH
    if len(common) < _WORDS_TO_TELL or all(word.isascii() and word not in _FOREIGN_WORDS for word in common):
        return None
    guess = detected_language(" ".join(common))
    return OTHER if guess not in (ENGLISH, None) and guess == detected_language(" ".join(words).lower()) else ENGLISH


def corpus_language(sample: str) -> str | None:
    """The language of documents that English rules cannot search, or None.

    Read as English, a Korean text could be searched only for words that carry the very same particle.
    """
    return KOREAN if text_language(sample) == KOREAN else None


def _is_written_in(script: re.Pattern[str], words: Sequence[str], english_words: int) -> bool:
    count = sum(bool(script.search(word)) for word in words if not word.isascii())
    # Fewer than half may do where English words are rare and the sentence is plainly not just quoting.
    carries_it = count > 5 * english_words and (count >= _WORDS_TO_TELL or bool(script.search(words[-1])))
    return 2 * count > len(words) or (carries_it and count >= _LEAST_SHARE * len(words))


def detected_language(text: str) -> str | None:
    """An ISO code, by langdetect. It is unsure of short texts, and takes a quarter of a second to load."""
    from langdetect import LangDetectException

    detector = _detectors().create()
    # It passes over words in capitals, but needs the first capital of a German noun.
    detector.append(" ".join(word.lower() if word.isupper() else word for word in text.split()))
    try:
        code = plain_code(detector.detect())
    except LangDetectException:
        return None
    return "zh" if code == KOREAN and not SYLLABLE.search(text) else code  # it often takes Chinese for Korean


def plain_code(code: str) -> str:
    """Without its region: "zh" for "zh-CN"."""
    return code.strip().lower().partition("-")[0]


def is_detectable(code: str) -> bool:
    return plain_code(code) in map(plain_code, _detectors().get_lang_list())


@cache
def _detectors() -> Any:
    from langdetect.detector_factory import PROFILES_DIRECTORY, DetectorFactory

    factory = DetectorFactory()
    factory.load_profile(PROFILES_DIRECTORY)
    factory.set_seed(0)
    return factory
