"""The commonest templates of Korean Wikipedia, which also takes many of English Wikipedia's under their own names."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType

from unfounded.languages.english.wiki import EnglishWikiRules
from unfounded.languages.rules.wiki import CATEGORY_NAMESPACE, FILE_NAMESPACE, TEMPLATE_NAMESPACE, WikiRules

_APPENDIX = re.compile(
    "같이보기|함께보기|관련(?:항목|문서)|각주(?:및참고(?:문헌|자료))?|주석|주해|내용주|출처|참고(?:문헌|자료|서적)?|참조"
    "|외부(?:링크|연결)|바깥(?:고리|링크)|더읽어보기"
)
_DISAMBIGUATIONS = ("동음이의", "동음이의어", "동명이인")
_SILENT = re.compile("출처(?: ?필요)?|언제|누가|어디|어떤|모호|깨진 링크|쪽|주|내용주|국기 ?그림|앵커")
_FIRST_ARGUMENT = re.compile("한자|루비|ruby|국기|국기나라|임시 ?링크|작게|작은 글씨|줄바꿈 ?금지")
_DATE = re.compile(
    "(?:출생일|사망일)(?:과 (?:만 ?)?나이)?|(?:시작 |종료 )?날짜|(?:birth|death|start|end) date(?: and age)?"
)
# Those of English Wikipedia that add no English word.
_BORROWED = re.compile("lang|nowrap|small|sfn|efn|refn|rp|nbsp|chem|frac|val|math|mvar|code|[-=!·]")
_ENGLISH_WORD = re.compile(r"\b(?:to|by|or|[a-z]{3,})\b")


class KoreanWikiRules(EnglishWikiRules):
    namespaces = MappingProxyType(
        {
            **WikiRules.namespaces,
            "미디어": -2,
            "파일": FILE_NAMESPACE,
            "그림": FILE_NAMESPACE,
            "틀": TEMPLATE_NAMESPACE,
            "분류": CATEGORY_NAMESPACE,
        }
    )
    # A particle or a copula that has lost its noun: 높이는 이다.
    gap = re.compile(rf"{WikiRules.gap.pattern}|(?<=[가-힣]) (?:이다|이며|이고|였다|이었다|에|의|을|를|으로)(?=[ .,])")

    def render(self, name: str, arguments: Sequence[str], options: Mapping[str, str]) -> str | None:
        if _SILENT.fullmatch(name):
            return ""
        if _DATE.fullmatch(name):
            return _date(arguments[:3])
        if arguments and _FIRST_ARGUMENT.fullmatch(name):
            return arguments[0]
        if name == "llang":  # a language's code, and then the words
            return arguments[1] if len(arguments) > 1 else None
        if name in ("단위 변환", "convert", "cvt"):
            measure = super().render("convert", arguments, options)
            return None if measure is None or _ENGLISH_WORD.search(measure) else measure
        return super().render(name, arguments, options) if _BORROWED.fullmatch(name) else None

    def is_appendix(self, heading: str) -> bool:
        return bool(_APPENDIX.fullmatch(heading.replace(" ", ""))) or super().is_appendix(heading)

    def marks_disambiguation(self, name: str) -> bool:
        return name in _DISAMBIGUATIONS or super().marks_disambiguation(name)


def _date(parts: Sequence[str]) -> str | None:
    if not parts or not all(part.isdecimal() for part in parts):
        return None
    return " ".join(f"{part.lstrip('0')}{unit}" for part, unit in zip(parts, "년월일", strict=False))
