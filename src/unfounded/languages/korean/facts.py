"""Where the facts of a Korean sentence part, and what a document is about."""

import re
from itertools import groupby, pairwise

from unfounded.languages.hangul import compose
from unfounded.languages.korean.clauses import split_clauses, topic_of
from unfounded.languages.korean.morphemes import analyse
from unfounded.languages.rules.facts import FactRules

PRONOUN = re.compile(r"(?:그녀|그분|그)(?P<particle>[은는이가의을를])(?= )")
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
    def _joints(self, sentence: str) -> list[int]:
        """Between clauses, and before a noun that follows a place, a time or a means, or 와 or 과."""
        nouns = set(self._telling_words(sentence))
        marked = [
            after.start
            for particle, after in pairwise(analyse(sentence))
            if particle.tag in ("JKB", "JC") and after.start in nouns
        ]
        return marked + [clause.start for clause in split_clauses(sentence)]

    def _telling_words(self, sentence: str) -> list[int]:
        """The nouns and figures besides the topic. A noun that 하다 or 되다 makes a verb is none."""
        morphemes, topic = analyse(sentence), topic_of(sentence)
        return sorted(
            noun.start
            for noun, after in zip(morphemes, [*morphemes[1:], None], strict=False)
            if noun.tag in ("NNG", "NNP", "SN", "SL")
            and not (after and after.tag in ("XSV", "XSA"))
            and not (topic and topic.start <= noun.start < topic.end)
        )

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
