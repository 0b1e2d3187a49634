"""Questions from clauses. A Korean question word stands where its answer stood, so nothing needs to be moved."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from unfounded.languages.korean.morphemes import NOUNS, Morpheme, analyse
from unfounded.languages.korean.particles import attach
from unfounded.languages.korean.questions.statements import DATE, Statement, as_question, with_subject
from unfounded.languages.rules.questions import AnswerKind, AnswerType, Candidate, Topic
from unfounded.languages.rules.text import Piece

# "1950년에 ", but not a season, a period or an era that starts with that year.
_DATED = re.compile(
    rf"(?<!\S)(?P<date>{DATE})(?:에는?)?,? (?!\d|[봄초말] |시즌|여름|가을|겨울|[초중후상하]반|기준|[초말봄]에"
    rf"|무렵|[전후] |사이|이래|동안|만에|[부까]\S)"
)
_ANY_DATE = re.compile(r"\d+ ?(?:년|월|세기)")
# Be born, die, found, open, publish, graduate.
_HAPPENS_ONCE = re.compile(
    "태어[났난]|출생|사망|별세|서거|세상을 떠|설립|창립|창단|창설|창건|개교|개통|개업|개관|개장|준공|완공|건립"
    "|건국|멸망|출간|개봉|데뷔|은퇴|즉위|등재|해체|제정|초연|폐지|발매|출시|결성|지정|졸업|입학"
)
# "총 12곡으로 "
_COUNT = re.compile(
    r"(?<!\S)(?:총 )?(?P<answer>(?:\d[\d,]*)(?P<unit>개|명|권|편|곡|화|층|골|승|석|척|장))(?=의 |으?로 |[을를이가] )"
)
# Consists of, holds.
_IS_MADE_OF = re.compile("구성|이루어|수록|나뉘|나뉜")
# In a manual: "15일", "3영업일"
_ALLOWANCE = re.compile(
    r"(?<!\S)(?P<answer>\d[\d,]*(?P<unit>영업일|일|시간|개월|주|분|회|명|개|자|만 ?원|원))(?![가-힣]*[째차])"
)
_SURE_NAME = re.compile("《|[가-힣]{2}(?:대학교|고등학교)")  # the analyser may take these for common nouns
# "제4대 국왕이다.": was the fourth king
_REIGN = re.compile(r"(?<!\S)(?P<answer>제? ?\d+대)(?= [가-힣]+(?: [가-힣]+)?다\.$)")
# What describes a name before it: "시인 " 김소월
_ROLE = re.compile(
    r".*(?:의|작가|소설가|작곡가|건축가|화가|학자|시인|가수|배우|감독|변호사|사업가|정치인|기업|회사|개발사|제작사) "
)
# "소설 《무정》을 발표했다": published the novel Mujeong
_WORK = re.compile(
    r"(?<!\S)(?P<noun>(?:소설|시집|영화|드라마|앨범|음반|싱글|연극|뮤지컬|희곡|시|오페라) )?"
    r"[《〈](?P<title>[^《》〈〉]{2,30})[》〉]"
    r"(?P<particle>[을를]|으?로)(?= (?:발표|출간|발매|발간|간행|저술|연출|데뷔|등단)\S+$)"
)
# "폐암으로 사망했다": died of lung cancer
_ILLNESS = re.compile(
    r"(?<!\S)(?P<answer>[가-힣]+(?:암|염|증|결핵|마비|출혈|경색)|폐렴|[가-힣]{2,}병)으?로(?= (?:사망|별세|세상을))"
)


class _Frame(NamedTuple):
    """The name before `after` is asked for with `asking`, which has the particle too."""

    after: re.Pattern[str]
    asking: str
    names: AnswerType = "person"
    needs_year: bool = False  # the same may have happened at other times


_FRAMES = (
    _Frame(re.compile("에서(?= (?:태어났|출생|사망|별세|세상을 떠|설립되|창립되|초연되))"), "어디에서", "place"),
    _Frame(
        re.compile(
            r"에(?= (?:(?:위치|자리|소재)(?:[하해]\S* 있다|한다)|(?:위치한|자리한|소재한"
            r"|있는)(?: \S+(?<![을를서에])){1,3}(?<![었았였했])다)\.$)"
        ),
        "어디에",
        "place",
    ),
    _Frame(
        re.compile(
            "[이가](?= (?:(?:개발|설립|창립|창건|설계|작곡|감독|연출|발명|제작|발견|창안)한|쓴|지은|그린|세운|만든) )"
        ),
        "누가",
    ),
    _Frame(re.compile("에 의해(?= (?:개발|설립|창립|창건|설계|발명|발견|건설|암살))"), "누구에 의해"),
    _Frame(re.compile("[와과](?= (?:결혼|혼인))"), "누구와"),
    _Frame(re.compile("(?<=대학교)를(?= 졸업)"), "어느 대학교를", "organisation"),
    _Frame(re.compile("(?<=고등학교)를(?= 졸업)"), "어느 고등학교를", "organisation"),
    _Frame(re.compile(r"에(?= 입단\S+$)"), "어디에", "organisation", needs_year=True),
    _Frame(re.compile(r"으?로(?= 이적\S+$)"), "어느 팀으로", "organisation", needs_year=True),
    _Frame(re.compile(r"에(?= 입사\S+$)"), "어느 회사에", "organisation", needs_year=True),
    _Frame(re.compile(r"에게서?(?= 사사)"), "누구에게"),
    _Frame(re.compile(r"(?<=[상장])을(?= (?:수상|받|수훈)\S+$)"), "어떤 상을", "term", needs_year=True),
    _Frame(re.compile(r"으?로(?= (?:개칭|개명)\S+$)"), "어떤 이름으로", "term", needs_year=True),
)


class _Blank(NamedTuple):
    """`asking` takes the place of the words from `start` to `end`."""

    answer: str
    kind: AnswerKind
    start: int
    end: int
    asking: str
    promise: float
    names: AnswerType = "term"


def clause_candidates(statement: Statement, topic: Topic) -> Iterator[Candidate]:
    rest = statement.rest
    whole = with_subject(rest, topic)
    blanks = (
        _allowances(rest)
        if topic.is_manual
        else (*_dates(rest), *_counts(rest), *_names(rest), *_works(rest), *_illnesses(rest))
    )
    for answer, kind, start, end, asking, promise, names in blanks:
        question = as_question(with_subject(f"{rest[:start]}{asking}{rest[end:]}".replace("에는 ", "에 "), topic))
        place = whole.index(answer, len(whole) - len(rest) + start)
        piece = Piece(answer, place, place + len(answer))
        yield Candidate(statement.sentence, whole, piece, kind, "", promise, question, names)


def _dates(rest: str) -> Iterator[_Blank]:
    dated = _DATED.search(rest)
    if not dated or _ANY_DATE.search(_DATED.sub("", rest, count=1)) or not _is_one_event(rest[dated.end() :]):
        return
    yield _Blank(dated["year"], "year", *dated.span(), "몇 년에 ", 1)
    if dated["day"]:
        yield _Blank(dated["date"], "date", *dated.span(), "몇 년 몇 월 며칠에 ", 0.3)


def _is_one_event(told: str) -> bool:
    """앨범을 발매했다 is true of many years. A name, or a verb such as 개통하다 with no object, singles one out."""
    morphemes = analyse(told)
    if any(morpheme.tag == "VCP" for morpheme in morphemes[-4:]):  # a state has no one year, but its founding has
        return bool(re.search(f"(?:{_HAPPENS_ONCE.pattern})[된한]? ", told))
    if _SURE_NAME.search(told) or any(morpheme.tag in ("NNP", "SL") for morpheme in morphemes):
        return bool(_HAPPENS_ONCE.search(told)) or len(told.split()) > 2
    has_object = any(morpheme.tag == "JKO" for morpheme in morphemes) and "세상을" not in told
    return not has_object and bool(_HAPPENS_ONCE.search(told))


def _counts(rest: str) -> Iterator[_Blank]:
    if len(re.findall(r"\d[\d,.]*", _DATED.sub("", rest))) != 1:
        return
    if (count := _COUNT.search(rest)) and _IS_MADE_OF.search(rest, count.end()):
        yield _Blank(count["answer"], "count", *count.span("answer"), f"몇 {count['unit']}", 2)
    if reign := _REIGN.search(rest):
        yield _Blank(reign["answer"].strip(), "count", *reign.span(), "몇 대", 2)


def _allowances(rest: str) -> Iterator[_Blank]:
    if not _ANY_DATE.search(rest) and len(found := list(_ALLOWANCE.finditer(rest))) == 1:
        unit = found[0]["unit"]
        asking = "며칠" if unit == "일" else "몇 원" if unit.endswith("원") else f"몇 {unit}"
        yield _Blank(found[0]["answer"], "measure", *found[0].span(), asking, 1)


def _names(rest: str) -> Iterator[_Blank]:
    morphemes = analyse(rest)
    for frame in _FRAMES:
        if frame.needs_year and not _DATED.search(rest):
            continue
        if (after := frame.after.search(rest)) and (start := _phrase_start(rest, after.start(), morphemes)) is not None:
            phrase = rest[start : after.start()]
            is_place = frame.names == "place"
            answer = phrase if is_place else _ROLE.sub("", phrase)
            last_word = after.start() - len(answer.rpartition(" ")[2] if is_place else answer)
            is_tagged = any(m.tag in ("NNP", "SL") and last_word <= m.start < after.start() for m in morphemes)
            if is_tagged or _SURE_NAME.search(answer):
                yield _Blank(answer, "name", start, after.end(), frame.asking, 3, frame.names)


def _works(rest: str) -> Iterator[_Blank]:
    """A debut happens once. Anything else needs its year, and a noun that says what sort of work it is."""
    work = _WORK.search(rest) if rest.count("《") + rest.count("〈") == 1 else None
    if work and ("데뷔" in rest[work.end() :] or (work["noun"] and _DATED.search(rest))):
        noun = (work["noun"] or "작품").strip()
        asking = f"어떤 {attach(noun, '으로' if work['particle'].endswith('로') else '을')}"
        yield _Blank(work["title"], "name", *work.span(), asking, 3, "work")


def _illnesses(rest: str) -> Iterator[_Blank]:
    if illness := _ILLNESS.search(rest):
        yield _Blank(illness["answer"], "term", *illness.span(), "어떤 병으로", 3)


def _phrase_start(rest: str, end: int, morphemes: tuple[Morpheme, ...]) -> int | None:
    """Where the nouns that end at `end` begin, or None if they are one of a list or have a clause on them."""
    dated = _DATED.search(rest)
    floor = dated.end() if dated and dated.end() <= end else 0
    before = [morpheme for morpheme in morphemes if floor <= morpheme.start < end]
    start = None
    while before and before[-1].tag in (*NOUNS, "JKG") and before[-1].tag != "SN":
        start = before.pop().start
    is_whole = not before or (before[-1].tag in ("JKB", "JKO", "JX", "EC") and before[-1].form not in ("과", "와"))
    return start if is_whole else None
