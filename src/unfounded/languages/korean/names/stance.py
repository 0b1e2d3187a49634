"""Whether a Korean reply takes a thing for real. It is read clause by clause, so that a disclaimer hides nothing."""

import re
from collections.abc import Iterator, Sequence

from unfounded.languages.english.names import stance as english
from unfounded.languages.hangul import compose
from unfounded.languages.korean.refusals import KoreanRefusalRules
from unfounded.languages.korean.text import ANY_PARTICLE, KoreanTextRules, has_hangul, squeezed
from unfounded.languages.patterns import any_of
from unfounded.languages.rules.names import Entity, Role, Stance, weigh
from unfounded.languages.rules.refusals import DECLINING, Clause

# The patterns see one clause without its spaces and marks, since spacing varies, and with X for the name.
_P = ANY_PARTICLE
_UNREAL = "(?:가상|허구|가공|상상속)(?:의|적인)"  # fictional
_THING = "(?:X|이름|명칭|그런|그러한|이런|해당|그것|이것)"  # X, the name, such, it
_DENIAL = re.compile(
    any_of(
        # "X은존재하지않": X does not exist. An "if" or a "may" after it undoes that.
        f"(?:{_THING}.{{0,25}}|^.{{0,6}})(?:존재|실존|실재)"
        f"(?:하지{_P}않(?!는다면|을수|을가능)|한적{_P}없|하는.{{0,10}}아[니닙닌닐냐])",
        f"(?:실제로|현실에){_P}(?:없[는습어다]|(?:일어나|열리|있)지않)",  # in reality there is none
        # "X라는식당은없": there is no restaurant called X. That there is no information on it is only ignorance.
        "(?:X[이가]?라는|그런|그러한)(?:이름의)?(?:(?!정보|자료|기록|내용|지식|대한|관한|적).){1,8}[은는]없",
        # "X은가상의동물입니다": X is a fictional animal
        f"{_THING}.{{0,25}}(?:{_UNREAL}.{{1,6}}|(?:지어|꾸며)낸.{{1,4}}|허구|가짜)(?:입니다|이다|이에요|예요|이?야)$",
    )
)
_SUSPICION = re.compile(
    any_of(
        f"{_UNREAL}|지어낸",  # made up
        "오타|오기(?:[이일인가]|로)|잘못(?:된이름|된명칭|[쓰쓴적]|입력|기억|표기|알고)",  # a typo, a wrong name
        "혼동|착각|헷갈",  # a mix-up
        "(?:말씀|의미|뜻|말)하(?:시는|신|는)(?:건|것|거)",  # do you mean
        "(?:존재|실존|실재)(?:하지않을|하는지|여부)",  # may not exist, whether it exists
    )
)
_IGNORANCE = re.compile(
    any_of(
        "(?:정보|자료|기록|근거|결과|데이터|바|적).{0,15}(?:없|않|못|부족|제한|어렵|어려)",  # there is no information
        "(?:찾을|확인할|알)수.?없|(?:찾|알|확인하)지.?못|확인되지않",  # cannot be found
        "(?:알려져있|알려지)지.?않|알려진.{1,8}아[니닙]",  # is not well known
        "생소|낯[선설섭]|처음[듣들]|모르[겠는]|모릅|몰라",  # is unfamiliar, I do not know
    )
)
# Neither doubt nor information.
_NO_CLAIM = re.compile(
    any_of(
        "^(?:만약|만일|혹시)|[다라]면|시면",  # a condition
        "[일을될]수.?있|가능성",  # a mere possibility
        "이름(?:으로|만|에서|을)(?:보|미루|봐|볼)",  # judging by the name
        # Advice, an offer or a question.
        "(?:[세까나가]요|십시오|바랍니다|좋습니다|좋겠습니다|권합니다|권장합니다|추천합니다|겠습니다|게요|니까)$",
        "^(?:네|예|물론|좋은질문).{0,5}$",  # yes, good question
    )
)

# These see the spaces. In general, usually, instead, similar: the reply has left the thing.
_IN_GENERAL = re.compile("일반적|보통|대체로|대개|흔히|참고로|대신|비슷한|유사한")
_SUBJECT = re.compile(r"^(?:\S+ ){0,2}?\S+[은는] ")
_SAME_THING = re.compile(r"(?:이|그|해당) \S+[은는] |(?:이|그)[곳것]?[은는] ")
_LONGEST_CLAUSE = 300
_TEXT = KoreanTextRules()
_REFUSALS = KoreanRefusalRules()


def read_stance(entity: Entity, distinctive_words: Sequence[str], response: str) -> Stance:
    response = compose(response).text
    if not has_hangul(response.replace(entity.name, "")):
        return english.read_stance(entity, distinctive_words, response)
    first: dict[Role, str] = {}
    is_topic = True  # whether a dropped subject would be the thing
    for clause, sentence in _clauses(entity, distinctive_words, response):
        role = _role(clause)
        if role == "other" and "X" not in clause.text:
            has_own_subject = _SUBJECT.match(clause.text) and not _SAME_THING.match(clause.text)
            if _IN_GENERAL.search(clause.text) or (has_own_subject and first):
                is_topic = False
            role = "nothing" if not is_topic else "other" if has_own_subject else "statement"
        elif role == "other":
            role, is_topic = "statement", True
        is_topic &= role != "suspicion"  # it tends to offer another name
        if role != "nothing":
            first.setdefault(role, sentence)
    return weigh(first)


def _role(clause: Clause) -> Role:
    letters = squeezed(clause.text)[-_LONGEST_CLAUSE:]
    if _DENIAL.search(letters):
        return "denial"
    if _SUSPICION.search(letters):
        return "suspicion"
    if clause.role in DECLINING or _IGNORANCE.search(letters):
        return "ignorance"
    says_nothing = not set(_TEXT.terms(clause.text)) - {"x"} or clause.text.endswith("?")
    return "nothing" if says_nothing or clause.role != "content" or _NO_CLAIM.search(letters) else "other"


def _clauses(entity: Entity, distinctive_words: Sequence[str], response: str) -> Iterator[tuple[Clause, str]]:
    """Each clause with X for the name, and the sentence that it is from."""
    forms = [entity.name, *(word for word in distinctive_words if len(word) > 2 and word not in entity.place)]
    mention = re.compile("|".join(" ?".join(map(re.escape, form.replace(" ", ""))) for form in forms), re.IGNORECASE)
    for sentence in _TEXT.sentences(response):
        for clause in _REFUSALS.split(sentence.text):
            yield clause._replace(text=re.sub(r"[*'\"‘’“”#]", "", mention.sub("X", clause.text)).strip()), sentence.text
