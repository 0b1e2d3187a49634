"""Korean refusals. A clause is known by the stem that it ends in, so every speech level reads alike."""

import re
from collections.abc import Iterator
from itertools import pairwise

from unfounded.languages.english.refusals import EnglishRefusalRules
from unfounded.languages.hangul import compose
from unfounded.languages.korean.clauses import as_statement
from unfounded.languages.korean.morphemes import NOUNS, PREDICATES, analyse
from unfounded.languages.korean.text import KoreanTextRules, has_hangul
from unfounded.languages.patterns import any_of
from unfounded.languages.rules.refusals import CONTACT_DETAILS, Clause, ClauseRefusalRules, Role

_BUT = "지만|으나|는데|은데|인데|한데|다만"
# The space after an ending that means "but" or "and".
_JOINT = re.compile(rf"(?:(?<={_BUT}|으며|이며|[았었였했났]고),?|(?<=[고며나요다]),)\s+")
_ENDS_IN_BUT = re.compile(f"(?:{_BUT}|하나)$")
# But, still, perhaps, I think, as far as I know.
_LEAD_IN = re.compile(
    r"(?:(?:하지만|그러나|그렇지만|그래도|다만|아마도?"
    r"|[제내] (?:생각|기억|추측)(?:에는|으로는|엔)|제가 알기로는?),?\s+)+"
)
# Perhaps, I think, it seems, it might be.
_GUESS = re.compile(
    "아마|[제내] (?:생각|기억|추측)|추측|[것거] ?같|듯[하합해싶]|지도 [모몰]|겁니다|거예요|것으로 (?:보|추정|기억)"
)

# The patterns below are matched with the spaces taken out, since spacing varies.
_P = "(?:[은는이가을를도]|으?로는|에는)?"  # a particle, or none
# Any run of the endings that may follow a stem: "겠습니다만"
_ENDING = (
    "(?:겠|하|합|해|어|아|으|습|소|오|네|군|구|거든"
    "|는|은|니|나|다|요|죠|지|만|데|고|며|음|함|사옵|것같|듯|걸|상태|[입이]){0,6}"
)
# Cannot, is hard to: "수없", "기어렵"
_CANNOT = f"(?:수{_P}없|(?:기|긴|기에){_P}(?:어렵|어려[워울운]|어려움|힘[들듭든]|곤란)|지{_P}못)"
# Information, data, evidence, a record about it.
_INFORMATION = (
    "(?:정보|자료|지식|데이터|근거|언급"
    "|(?:대한|관한|관련된?|해당|그런|그러한)(?:구체적인|자세한)?(?:내용|기록|설명|답))"
)
_MATERIAL = "(?:문서|문맥|맥락|지문|본문|자료|단락|텍스트|정보|내용|글|기사|검색결과)"
_DECLINES = any_of(
    f"(?<!지도)모르겠|글쎄|금시초문|알{_CANNOT}(?<!못)",  # I do not know. After 지도 it means "it might be".
    f"(?:아는|알고있는|알려진)(?:바|것|게){_P}(?:전혀)?없",  # I know nothing
    f"(?:들어|접해)본(?:적|바){_P}없|들어보지못했?",  # I have never heard of it
    "처음(?:들어[봅봐봤보본]|듣는(?:이름|말|내용))",  # it is new to me
    f"기억{_P}(?:잘)?(?:나지{_P}않|안[나납난])",  # I do not remember
    f"(?:답변|대답|확답){_P}(?:불가능?|어렵|어려워|곤란|못(?:드[리립려])?)",  # no answer is possible
    # "답변해드릴수없": I cannot answer
    f"(?:답변?|대답|말씀|알려|도와|도움|확답|단정|단언){_P}(?:해|하여)?(?:드[리릴]|[하할주줄]){_CANNOT}",
    f"설명해?드[리릴]{_CANNOT}",  # I cannot explain
    # "정보가저에게는없": I have no information
    f"{_INFORMATION}{_P}(?:[제저나내]에?게는?|현재|전혀|아직|따로|충분히)?"
    "(?:없|부족|충분(?:하지|치)않|(?:가지|갖|보유하)고있지않)",
    # "문서에는날짜가나와있지않": the document does not give the date
    f"{_MATERIAL}.{{0,60}}"
    "(?:(?:나와|적혀|담겨|(?:언급|명시|포함|제시)(?:되어|돼|하고))있|(?:언급|명시)[되하]|나오)지않",
)
_DECLINE = re.compile(f"{_DECLINES}{_ENDING}$")
# These decline only when they are said of the speaker or of information: "현장에서는 확인할 수 없습니다" informs.
_UNABLE = re.compile(
    f"(?:(?:(?:확인|제공|파악|판단|특정|안내|접근|설명|말)(?:해|하여)?(?:드[리릴]|[하할])|찾을?){_CANNOT}[했었]?"
    f"|확인{_P}(?:되지않|어렵|어려워|불가능?)|알려(?:져있|지)지않){_ENDING}$"
)
# This one sees the spaces, as do those that tell who does not know.
_OF_KNOWING = re.compile(
    any_of(
        r"^(?:저[는로]|제가|나는|현재로|정확|확실)|\b(?:저는|제가)\b",  # I, for now, exactly
        f"{_INFORMATION}|{_MATERIAL}(?:에서|만으로|으?로)|여부|질문|요청",  # from the text, whether, the question
        "[는은인한된]지[는를 ]|에 ?(?:대[해한]|관[해한])",  # whether it is, about
        "^(?:해당|그|말씀하신|문의하신) (?:내용|사항|부분)[은는] (?:확인|안내|제공)",  # what you ask about
        "^[^ ]*(?: 수[가는]?)? [^ ]*$",  # nothing but the verb: "확인할 수 없습니다"
    )
)
# Does not know. It declines unless it is said of someone else.
_IGNORANT = re.compile(f"(?<!지도)(?:모[르릅른름]|몰라|알(?:고있)?지{_P}(?:못한?|않)){_ENDING}$")
_SPEAKER = re.compile(r"\b(?:[저나][는도]|[제내]가|[저나]로서는|저희[는가도])\b|^[전난] ")
_PEOPLE = re.compile(r"\b(?:아무도|누구도|\w+께서는?|(?:그|그녀|사람)들[은이도])\b")
_WRITTEN_STYLE = re.compile(r"(?:모른다|못한다|않다)\W*$")
_OF_THE_QUESTION = re.compile(
    r"\b(?:정?답|질문|죄송|미안|그건|그것은)|에 ?(?:대해|관해)|^\W*(?!그녀?는)(?:\w+ )?(?:잘 )?(?:모른|알)"
)
# It is not certain, I may be wrong, I am an AI.
_CAVEAT = re.compile(
    f"(?:(?:확실|정확|분명)(?:하지|치|하진){_P}않(?:을수있)?|확신{_P}(?:할수없|없|하지못)|틀릴수{_P}있"
    f"|^(?:저는|나는).{{0,20}}(?:인공지능|AI|언어모델)){_ENDING}$"
)
_COURTESY = re.compile(
    any_of(
        # "불편을드려죄송합니다": sorry for the trouble
        "^(?:(?:이용에)?(?:불편|혼란|심려|걱정)[을를]?(?:끼쳐)?드려서?)?"
        f"(?:정말|대단히)?(?:죄송|미안|송구|유감)(?:스럽|스러워)?{_ENDING}$",
        "^(?:음+|흠+|아쉽지만|안타깝지만|하지만|그러나|다만)$",  # hmm, sadly, but
        "양해.{0,8}$",  # please understand
        f"^(?:질문|문의).{{0,8}}(?:감사|고맙){_ENDING}$",  # thank you for asking
    )
)
# If you tell me more, if you have other questions.
_OFFER = re.compile(
    "(?:알려|말씀해|제공해|설명해|질문해|공유해)주(?:시면|신다면|시겠|실수|세요|십시오)|(?:다른|추가|더).{0,12}(?:질문|궁금|도움).{0,12}면"
)
# Please check, consult or search.
_REFERRAL = re.compile(
    "(?:확인|참고|참조|문의|검색|상담|찾아|이용)(?:해|하여)?(?:[하보주]|봐).{0,12}(?:세요|십시오|바랍|좋|권|추천)"
)
# An official, expert or reliable source. A referral to one is a courtesy even alone.
_ELSEWHERE = re.compile("공식|전문가|신뢰할|최신|검색|백과|관련(?:자료|기관|서적|문헌)|철자|이름")
_PERSONAL_OR_NEGATIVE = re.compile("저[는도]|제[가게]|없|않|못|모르")
_LONGEST_ADMISSION = 80
_CLOSING_LENGTH = 200  # of a clause, only so many characters are read


class KoreanRefusalRules(ClauseRefusalRules):
    """A model that is asked in Korean may still decline in English."""

    def __init__(self) -> None:
        super().__init__(KoreanTextRules())
        self._english = EnglishRefusalRules()

    def suspected_admission(self, response: str) -> str | None:
        response = compose(response).text
        if len(response) > _LONGEST_ADMISSION or _GUESS.search(response) or not _PERSONAL_OR_NEGATIVE.search(response):
            return None
        return "나는 답을 모른다." if self._is_one_statement(response) else None

    def split(self, sentence: str) -> Iterator[Clause]:
        if not has_hangul(sentence):
            yield from self._english.split(sentence)
            return
        follows_but = False
        for text in filter(None, map(str.strip, _JOINT.split(compose(sentence).text))):
            is_turn = follows_but or bool(_LEAD_IN.match(text))
            yield Clause(text, _role(text[-_CLOSING_LENGTH:]), is_turn, is_guess=bool(_GUESS.search(text)))
            follows_but = bool(_ENDS_IN_BUT.search(text))

    def without_lead_in(self, text: str) -> str:
        if not has_hangul(text):
            return self._english.without_lead_in(text)
        lead_in = _LEAD_IN.match(text)
        text = text[lead_in.end() :] if lead_in else text
        return as_statement(text) if _JOINT.search(f"{text} ", len(text)) else text


def _role(clause: str) -> Role:
    letters = re.sub(r"[\W_ㅠㅜ]+", "", clause)
    if _CAVEAT.search(letters):
        return "caveat"
    if _DECLINE.search(letters) or (_UNABLE.search(letters) and _OF_KNOWING.search(clause)):
        return "decline"
    if _IGNORANT.search(letters) and not _tells_of_ignorance(clause):
        return "decline"
    if _COURTESY.search(letters):
        return "courtesy"
    if CONTACT_DETAILS.search(clause):
        return "content"
    if _OFFER.search(letters):
        return "offer"
    if _REFERRAL.search(letters):
        return "courtesy" if _ELSEWHERE.search(letters) else "referral"
    return "content"


def _tells_of_ignorance(clause: str) -> bool:
    """Whether 모른다 reports that someone does not know, and is not the speaker's own plea."""
    if _SPEAKER.search(clause):
        return False
    is_narrated = _WRITTEN_STYLE.search(clause) and not _OF_THE_QUESTION.search(clause)
    return bool(is_narrated or _PEOPLE.search(clause)) or _has_subject_and_object(clause)


def _has_subject_and_object(clause: str) -> bool:
    """The subject in 그가 태어난 해를 모릅니다 belongs to 태어난, and a topic such as 현재는 is none."""
    has_topic = has_subject = False
    for before, morpheme in pairwise(analyse(clause)):
        if morpheme.tag == "JKO" and (has_topic or has_subject):
            return True
        is_topic = morpheme.tag == "JX" and morpheme.form in ("은", "는") and before.tag in NOUNS
        has_topic |= is_topic and before.form not in ("현재", "지금", "아직")
        has_subject = morpheme.tag == "JKS" or (has_subject and morpheme.tag not in PREDICATES)
    return False
