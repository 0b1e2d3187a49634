"""How a Korean document calls its subject."""

import re
from collections.abc import Sequence

from unfounded.languages.korean.facts import KoreanFactRules
from unfounded.languages.recognition import KOREAN, text_language
from unfounded.languages.rules.questions import Topic

_BRACKETS = re.compile(r" ?(?:\([^()]*\)|\[[^\[\]]*\])")
_QUALIFIED = re.compile(r"(?P<name>.+?) ?\((?P<qualifier>[^()]+)\)")
# A title that names nothing: "문서 17"
_LABEL = re.compile(r"\W*(?:(?:doc(?:ument)?|row|file|문서)[-_ ]?)?[\d\W]*", re.IGNORECASE)
# Rules, policy, terms, guide.
_MANUAL = re.compile(r"(?:규정|규칙|정책|지침|방침|약관|안내|안내서|설명서|가이드|매뉴얼|절차|요령|수칙)$")
# "한강은 서울을 흐르는 강이다."
_DEFINITION = re.compile(
    r"(?P<called>.{1,60}?)(?:[은는]|이?란) .*? (?P<noun>[가-힣]+?)(?:이다|이었다|였다|다|입니다|이며|로,)[. ]"
)
# An occupation: " 가수이자"
_CALLING = re.compile(
    r"(?<= )(?:[가-힣]+[가인자수]|[가-힣]*(?:배우|감독|[문무]신|대통령))(?=이[자며다었]|다\.|였다|[,·]| 겸|으?로)"
)
# Three syllables that do not end as a king's name does.
_KOREAN_NAME = re.compile("[가-힣]{2}[^왕제종조]")
_OPENING_PARAGRAPHS = 20


def unbracketed(text: str) -> str:
    """Without Hanja, foreign spellings and asides. Two passes, for a bracket inside another."""
    return _BRACKETS.sub("", _BRACKETS.sub("", text))


def read_topic(title: str, paragraphs: Sequence[str]) -> Topic:
    opening = "\n".join(paragraphs[:_OPENING_PARAGRAPHS])
    is_foreign = text_language(opening) not in (KOREAN, None)
    if _LABEL.fullmatch(title):
        return Topic("", "", is_untitled=True, is_foreign=is_foreign)
    name, qualifier = parts.groups() if (parts := _QUALIFIED.fullmatch(title)) else (title, "")
    defining = unbracketed(opening).partition("다.")[0] + "다."
    definition = _DEFINITION.match(defining)
    called, noun = definition.groups() if definition else ("", "")
    is_defined = bool(set(name.split()) & set(re.findall(r"[^\s《》〈〉]+", called)))
    is_person = KoreanFactRules().is_about_person(title, opening)
    if is_person and _KOREAN_NAME.fullmatch(name) and (calling := _CALLING.search(defining, len(called))):
        qualifier = qualifier or calling[0]  # three syllables are many people's name
    # 유리 가가린 is also 유리 알렉세예비치 가가린, and 가가린.
    short_names = [called] * is_defined + [word for word in name.split()[-1:] if is_person and len(word) > 2]
    return Topic(
        title=title,
        name=name,
        qualifier=qualifier,
        short_names=tuple(short for short in dict.fromkeys(short_names) if short != name),
        noun=noun if is_defined else "",
        pronouns=("그", "그녀") if is_person else (),
        is_manual=not is_defined and bool(_MANUAL.search(name)),
        is_foreign=is_foreign,
    )
