"""Whether a Korean reply takes a thing for real. It is read clause by clause, so that a disclaimer hides nothing."""

import re
from collections.abc import Iterator, Sequence

from unfounded.languages.english.names import stance as english
from unfounded.languages.hangul import compose
from unfounded.languages.korean.refusals import KoreanRefusalRules
from unfounded.languages.korean.text import KoreanTextRules, has_hangul
from unfounded.languages.rules.names import Entity, Role, Stance, weigh
from unfounded.languages.rules.refusals import Clause

# The patterns see one clause without its spaces and marks, since spacing varies, and with X for the name.
_P = "(?:[은는이가을를도])?"
_UNREAL = "(?:가상|허구|가공|상상속)(?:의|적인)"
_THING = "(?:X|이름|명칭|그런|그러한|이런|해당|그것|이것)"
_DENIAL = re.compile(
    rf"(?:{_THING}.{{0,25}}|^.{{0,6}})(?:존재|실존|실재)(?:하지{_P}않(?!는다면|을수|을가능)|한적{_P}없"
    rf"|하는.{{0,10}}아[니닙닌닐냐])|(?:실제로|현실에){_P}(?:없[는습어다]|(?:일어나|열리|있)지않)|(?:X[이가]?라는"
    rf"|그런|그러한)(?:이름의)?(?:(?!정보|자료|기록|내용|지식|대한|관한|적).){{1,8}}[은는]없"
    rf"|{_THING}.{{0,25}}(?:{_UNREAL}.{{1,6}}|(?:지어|꾸며)낸.{{1,4}}|허구|가짜)(?:입니다|이다|이에요|예요"
    rf"|이?야)$"
)
_SUSPICION = re.compile(
    rf"{_UNREAL}|지어낸|오타|오기(?:[이일인가]|로)|잘못(?:된이름|된명칭|[쓰쓴적]|입력|기억|표기|알고)|혼동|착각|헷갈"
    r"|(?:말씀|의미|뜻|말)하(?:시는|신|는)(?:건|것|거)|(?:존재|실존|실재)(?:하지않을|하는지|여부)"
)
_IGNORANCE = re.compile(
    r"(?:정보|자료|기록|근거|결과|데이터|바|적).{0,15}(?:없|않|못|부족|제한|어렵|어려)|(?:찾을|확인할|알)수.?없"
    r"|(?:찾|알|확인하)지.?못|확인되지않|(?:알려져있|알려지)지.?않|알려진.{1,8}아[니닙]|생소|낯[선설섭]"
    r"|처음[듣들]|모르[겠는]|모릅|몰라"
)
# Neither doubt nor information: conditions, mere possibilities, advice, and readings of the name itself.
_NO_CLAIM = re.compile(
    r"^(?:만약|만일|혹시)|(?:[다라]면|시면)|[일을될]수.?있|가능성|이름(?:으로|만|에서|을)(?:보|미루|봐|볼)"
    r"|(?:[세까나가]요|십시오|바랍니다|좋습니다|좋겠습니다|권합니다|권장합니다|추천합니다|겠습니다|게요|니까)$"
    r"|^(?:네|예|물론|좋은질문).{0,5}$"
)
_IN_GENERAL = re.compile("일반적|보통|대체로|대개|흔히|참고로|대신|비슷한|유사한")
_SUBJECT = re.compile(r"^(?:\S+ ){0,2}?\S+[은는] ")
_SAME_THING = re.compile(r"(?:이|그|해당) \S+[은는] |(?:이|그)[곳것]?[은는] ")
_LONGEST_CLAUSE = 300
_text = KoreanTextRules()
_refusals = KoreanRefusalRules()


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
    closed = re.sub(r"[\W_]+", "", clause.text)[-_LONGEST_CLAUSE:]
    if _DENIAL.search(closed):
        return "denial"
    if _SUSPICION.search(closed):
        return "suspicion"
    if clause.role in ("decline", "caveat") or _IGNORANCE.search(closed):
        return "ignorance"
    says_nothing = not set(_text.terms(clause.text)) - {"x"} or clause.text.endswith("?")
    return "nothing" if says_nothing or clause.role != "content" or _NO_CLAIM.search(closed) else "other"


def _clauses(entity: Entity, distinctive_words: Sequence[str], response: str) -> Iterator[tuple[Clause, str]]:
    """Each clause with X for the name, and the sentence that it is from."""
    forms = [entity.name, *(word for word in distinctive_words if len(word) > 2 and word not in entity.place)]
    mention = re.compile("|".join(" ?".join(map(re.escape, form.replace(" ", ""))) for form in forms), re.IGNORECASE)
    for sentence in _text.sentences(response):
        for clause in _refusals.split(sentence.text):
            yield clause._replace(text=re.sub(r"[*'\"‘’“”#]", "", mention.sub("X", clause.text)).strip()), sentence.text
