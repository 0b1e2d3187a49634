"""Korean atomic facts: a sentence's clauses, each closed with an ending of its own and given its subject."""

import re
from collections.abc import Sequence
from itertools import groupby

from unfounded.languages.hangul import compose
from unfounded.languages.korean.clauses import has_predicate, is_past, lacks_subject, reworded, split_clauses, topic_of
from unfounded.languages.korean.morphemes import analyse
from unfounded.languages.korean.particles import attach
from unfounded.languages.rules.facts import Fact, FactRules

PRONOUN = re.compile(r"(?:그녀|그분|그)(?P<particle>[은는이가의을를])(?= )")
# A sentence about one of these still speaks of the subject before it.
_ATTRIBUTES = re.compile(
    "인구|면적|수도|본관|본명|호|자|시호|묘호|이름|별명"
    "|길이|높이|깊이|무게|크기|본사|학명|대표작|고향|아버지|어머니|가격|공용어"
)
# It opens with "I" or "this answer", or ends as a question, a request, a promise or advice does.
_NOT_VERIFIABLE = re.compile(
    r"^(?:저는|제가|나는|제 생각|내 생각|개인적으로|이 (?:글|답변)[은에])"
    r"|(?:[?:]|[세까]요|십시오|바랍니다|바라요|겠습니다|[겠게]어?요|봅시다"
    r"|(?:추천|권장|권)(?:합|드립|해 ?드립)니다)[.!]?$"
)
# A list, a page of namesakes, a year or a day.
_NOT_TOPIC = re.compile(r"(?:목록|일람|연표|색인)$|\(동음이의어?\)$|^(?:기원전 )?\d+(?:년대?|세기)$|^\d+월(?: \d+일)?$")
_LIFE = re.compile(r"태어났|태어나|출생|\d일 ?[~–-]")
# An occupation as the predicate: "시인이다"
_CALLING = re.compile(
    "(?:정치인|[정작화술악설론동명업축곡]가|[학기곡휘영시]자|시인|군인|언론인|기업인|법조인|방송인|배우|가수|선수|감독"
    "|교수|의사|변호사|장군|무신|문신|승려|국왕|임금|왕|왕비|황제|군주|대통령|총리|교황|외교관|관료)"
    "(?:이다|다|이며|이자|로,?|였다|이었다)(?![가-힣])"
)
_TITLE = re.compile("[《〈『「]([^》〉』」]{1,80})[》〉』」]")
_OPENING_CHARACTERS = 2000


class KoreanFactRules(FactRules):
    def split(self, sentence: str) -> list[Fact]:
        clauses, past = split_clauses(sentence), is_past(sentence)
        facts: list[Fact] = []
        subject = None
        for clause in clauses:
            text = clause.text if clause is clauses[-1] else reworded(clause.text, "statement", past=past)
            facts.append(Fact(_with_subject(text, subject), clause.start, clause.end))
            subject = _subject_after(text, subject)
        return [fact for fact in facts if fact.text]

    def standalone(self, sentences: Sequence[str], topic: str | None = None) -> list[list[Fact]]:
        subject = named = re.sub(r" ?\(.*\)$", "", topic) if topic else None
        resolved = []
        for sentence in sentences:
            facts = []
            for fact in self.split(sentence):
                text = fact.text
                if named and (pronoun := PRONOUN.match(text)):
                    text = attach(named, pronoun["particle"]) + text[pronoun.end() :]
                facts.append(fact._replace(text=_with_subject(text, subject)))
                subject = _subject_after(text, subject)
                named = subject if subject and self.names(subject) == [subject] else named
            resolved.append(facts)
        return resolved

    def is_verifiable(self, fact: str) -> bool:
        return len(fact.split()) > 1 and not _NOT_VERIFIABLE.search(compose(fact).text)

    def is_about_person(self, title: str, text: str) -> bool:
        opening = compose(text[:_OPENING_CHARACTERS]).text
        defining = opening.partition("다.")[0] + "다"
        is_personal = _LIFE.search(opening) or PRONOUN.search(opening)
        return bool(_CALLING.search(defining) and is_personal) and self.is_topic(title)

    def is_topic(self, title: str) -> bool:
        return not _NOT_TOPIC.search(compose(title).text)

    def names(self, text: str) -> list[str]:
        found = _TITLE.findall(text)
        for is_name, run in groupby(analyse(text), lambda morpheme: morpheme.tag in ("NNP", "SL")):
            morphemes = list(run)
            if is_name:
                found.append(text[morphemes[0].start : morphemes[-1].end])
        return list(dict.fromkeys(found))


def _with_subject(clause: str, subject: str | None) -> str:
    if subject and lacks_subject(clause) and subject not in clause:
        return f"{attach(subject, '은')} {clause}"
    topic = topic_of(clause)
    if subject and topic and topic.start == 0 and _ATTRIBUTES.fullmatch(topic.text):
        return f"{subject}의 {clause}"
    return clause


def _subject_after(clause: str, subject: str | None) -> str | None:
    """What the next clause speaks of, if it does not say. After another subject with 이 or 가, that is unsure."""
    if not (topic := topic_of(clause)):
        return subject if lacks_subject(clause) or ":" in clause or not has_predicate(clause) else None
    owner, _, attribute = topic.text.rpartition("의 ")
    is_attribute = _ATTRIBUTES.fullmatch(attribute)
    named = owner if is_attribute else topic.text
    # A common noun may need the words before it: 회심하기 전.
    if named and (topic.start == 0 or any(morpheme.tag == "NNP" for morpheme in analyse(named))):
        return named
    return subject if is_attribute else None
