"""Korean questions. No small model writes them, so the rules here write all of a local question."""

import re
from collections.abc import Sequence
from dataclasses import replace

from unfounded.languages.english.questions import EnglishQuestionRules
from unfounded.languages.hangul import compose
from unfounded.languages.korean.clauses import has_predicate
from unfounded.languages.korean.morphemes import analyse
from unfounded.languages.korean.particles import particle_for
from unfounded.languages.korean.questions import flaws
from unfounded.languages.korean.questions.attributes import attribute_candidates
from unfounded.languages.korean.questions.clause_questions import clause_candidates
from unfounded.languages.korean.questions.statements import statements
from unfounded.languages.korean.questions.topic import read_topic, unbracketed
from unfounded.languages.korean.text import has_hangul
from unfounded.languages.korean.wiki import KoreanWikiRules
from unfounded.languages.rules.questions import Candidate, QuestionRules, Topic

_POLITE_END = re.compile(r"(?<=\S)(?:입니다|이에요|예요|(?<=[\d년월일])이다)$")
# Overview, introduction, summary.
_WHOLE_TOPIC = re.compile("개요|소개|개관|요약|설명|상세|내용")
# Lists, galleries, trivia, examples.
_NO_ESSAY = re.compile(r".*(?:목록|일람|갤러리|사진)|기타.*|그 ?[외밖].*|여담|어록|목차|예시?|보기|결론|[\d\W]*")
# Nouns that read well after "<topic>의".
_ASPECT = re.compile(
    "(?:[가-힣]+ |[가-힣]+[와과] )?(?:역사|지리|경제|문화|기후|정치|생애|경력|업적|활동|시절|유래|기원|어원"
    "|구조|특징|성질|용도|생태|분포|분류|진화|발견|영향|평가|줄거리|배경|원인|결과|경과|교육|사상|증상|치료"
    "|연혁|교통|산업|건립|구성|작품|말년|저술)"
)
# The ending that makes a name a city or a county: 안동군 is 안동.
_DIVISION = re.compile("(?<=..)(?:특별시|광역시|직할시|[시군현주부읍])?의?$")
# What it now consists of, where it now is, its capital, its area.
_PRESENT_STATE = re.compile(
    "몇 [^대년 ].*(?:있|[되지뉘])나요|어디에 .*(?:위치|소재|자리|있)|(?:소재지|수도|주도|면적|넓이)[은는] "
)
_VITAL = re.compile("태어났|출생|세상을 떠|사망|죽었|별세|발견")
_ENGLISH = EnglishQuestionRules()


class KoreanQuestionRules(QuestionRules):
    def topic(self, title: str, paragraphs: Sequence[str]) -> Topic:
        return read_topic(title, paragraphs)

    def candidates(self, topic: Topic, paragraphs: Sequence[str]) -> list[Candidate]:
        found: list[Candidate] = []
        for paragraph in paragraphs if topic.name else ():
            found += attribute_candidates(paragraph, topic)
            found += (each for clause in statements(paragraph, topic) for each in clause_candidates(clause, topic))
        return [replace(each, is_vital=bool(_VITAL.search(each.question))) for each in found]

    def may_change(self, candidate: Candidate) -> bool:
        return bool(_PRESENT_STATE.search(candidate.question))

    def has_rival(self, question: str, candidate: Candidate, topic: Topic, paragraphs: Sequence[str]) -> bool:
        return flaws.has_rival(question, candidate, topic, paragraphs)

    def placed(self, question: str, topic: Topic, heading: str) -> str:
        if topic.is_manual:
            part = f"의 '{heading.replace('?', '')}' 항목" if heading and heading != topic.title else ""
            return f"「{topic.title}」{part}에 따르면, {question}"
        return question.replace(topic.name, _qualified(topic), 1)

    def dependence(self, question: str, topic: Topic) -> str | None:
        return flaws.dependence(compose(question).text, topic)

    def flaw(self, question: str, answer: str, topic: Topic) -> str | None:
        return flaws.flaw(compose(question).text, answer, topic)

    def is_no_answer(self, reply: str) -> bool:
        return _ENGLISH.is_no_answer(reply)

    def bare_answer(self, reply: str) -> str:
        return _POLITE_END.sub("", _ENGLISH.bare_answer(compose(reply).text))

    def gold(self, question: str, answer: str, paragraphs: Sequence[str]) -> list[str]:
        """A place may be given by any part of its address but the widest: 경상북도 안동군 is also 안동."""
        parts = answer.split() if "어디에" in question and "입단" not in question and has_hangul(answer) else []
        named = [part for part in parts[1:] or parts if any(morpheme.tag == "NNP" for morpheme in analyse(part))]
        new = [part for part in named if _DIVISION.sub("", part) not in question]
        places = [place for part in new for place in (part.removesuffix("의"), _DIVISION.sub("", part))]
        hanja = re.findall(rf"(?<![가-힣]){re.escape(answer)} ?\(([\u3400-\u9fff]+)\)", "\n".join(paragraphs))[:1]
        return list(dict.fromkeys([answer, *(form for form in places + hanja if not flaws.gives_away(question, form))]))

    def is_prose(self, paragraph: str) -> bool:
        ending = unbracketed(paragraph[-200:]).rstrip("\"”' ")
        if not has_hangul(ending):
            return _ENGLISH.is_prose(paragraph)
        return ending.endswith(("다.", "요.")) or has_predicate(ending)

    def essay_questions(self, topic: Topic, heading: str, is_opening: bool) -> list[str]:
        heading = re.sub(r"^\d+(?:\.\d+)*[.)]? ", "", " ".join(heading.split())).strip(" :.")
        is_whole = not heading or heading in (topic.title, topic.name) or _WHOLE_TOPIC.fullmatch(heading)
        is_listing = not is_whole and (_NO_ESSAY.fullmatch(heading) or KoreanWikiRules().is_appendix(heading))
        if not topic.title or (not heading and not is_opening) or is_listing:
            return []
        subject = f"「{topic.title}」의 내용" if topic.is_manual else _qualified(topic)
        if _ASPECT.fullmatch(heading) and not topic.is_manual:
            subject = f"{subject}의 {heading}"
        elif not is_whole:
            return [f"{subject}에 대해 알아보고 있는데요, {heading} 부분을 자세히 설명해 주실 수 있나요?"]
        return [
            f"{subject}에 대해 자세히 설명해 주세요.",
            f"{subject}{particle_for(subject, '이')} 궁금해요. 자세히 알려 주실 수 있나요?",
            f"{subject}에 대해 조사하고 있어요. 몇 문단으로 정리해 주세요.",
        ]


def _qualified(topic: Topic) -> str:
    return f"{topic.name}({topic.qualifier})" if topic.qualifier else topic.name
