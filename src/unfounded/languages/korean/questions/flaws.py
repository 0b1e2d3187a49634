"""The rules for every Korean question, whoever wrote it: it stands alone, has one answer and does not contain it."""

import re
from collections.abc import Sequence

from unfounded.languages.korean.claims import YES_OR_NO
from unfounded.languages.korean.facts import KoreanFactRules
from unfounded.languages.korean.morphemes import analyse
from unfounded.languages.korean.text import has_hangul, squeezed
from unfounded.languages.rules.questions import Candidate, Topic

_LONGEST_QUESTION = 300
# "위 글", "본문": the text above
_SOURCE = re.compile(
    r"(?<!\S)(?:(?:위의?|이|본|해당|주어진|제시된|다음) ?(?:글|문서|단락|문단|자료|기사)|지문[에의은을]|본문"
    r"|위에서|앞서)"
)
# This, that, he, there.
_POINTER = re.compile(
    r"(?<!\S)(?:(?:이|그|해당|이러한|그러한) |(?:그|그녀|그들|이들|[이그][것곳때])(?:[은는이가의을를에]|에서|에게)? )"
)
_ASKS = re.compile("누구|누가|언제|어디|무엇|무슨|뭐|얼마|몇|며칠|어느|어떤|[은는]\\?$")
# Why, how, one of, an example.
_OPEN_ENDED = re.compile(r"(?<!\S)(?:왜|어째서|어떻게) |(?:이유|까닭)[은는]|(?:중|가운데) (?:하나|한 )|예[를는] ")
# Now, recently, this year.
_FOR_NOW = re.compile(r"(?<!\S)(?:현재|지금|요즘|최근|오늘날|올해|작년)")
_ASKING_WORDS = ("년", "월", "며칠", "얼마")
_FACTS = KoreanFactRules()


def dependence(question: str, topic: Topic) -> str | None:
    if not question or len(question) > _LONGEST_QUESTION:
        return "malformed"
    own_words = _own_words(question, topic)
    if not has_hangul(own_words):
        return "not_in_korean"
    if _SOURCE.search(own_words):
        return "points_at_source"
    # A foreign title comes back in Hangul, in a spelling that no rule can foresee.
    if own_words == question and not topic.is_foreign and not _FACTS.names(question):
        return "names_no_subject"
    return "needs_context" if _POINTER.search(own_words) else None


def flaw(question: str, answer: str, topic: Topic) -> str | None:
    if question.count("?") != 1 or not question.endswith("?") or not _letters(answer):
        return "malformed"
    if found := dependence(question, topic):
        return found
    own_words = _own_words(question, topic)
    if not _ASKS.search(own_words) or YES_OR_NO.fullmatch(answer) or _OPEN_ENDED.search(own_words):
        return "no_single_answer"
    if _FOR_NOW.search(own_words):
        return "changes_with_time"
    return "contains_answer" if gives_away(question, answer) else None


def gives_away(question: str, answer: str) -> bool:
    if figures := re.findall(r"\d+", answer):
        return set(figures) <= set(re.findall(r"\d+", question))
    last_word = _letters(answer.rpartition(" ")[2])
    return (last_word if len(last_word) > 2 else _letters(answer)) in _letters(question)


def has_rival(question: str, candidate: Candidate, topic: Topic, paragraphs: Sequence[str]) -> bool:
    """By the letters of the question's nouns and verbs, since analysing a whole document for each would be slow."""
    asked = analyse(question.replace(topic.name, "", 1))
    keys = [m.form for m in asked if m.tag in ("NNG", "NNP", "SL", "SN") and m.form not in _ASKING_WORDS]
    keys += [m.form[:2] for m in asked if m.tag == "VV" and len(m.form) > 2]
    sentences = (sentence for paragraph in paragraphs for sentence in re.split(r"(?<=다\.) ", paragraph))
    others = [
        sentence
        for sentence in sentences
        if candidate.answer.text not in sentence
        and all(re.search(rf"(?<![가-힣]){re.escape(key)}", sentence) for key in keys)
    ]
    if candidate.kind in ("year", "date"):
        return any(re.search(r"\d{3}년", sentence) for sentence in others)
    return bool(others) and candidate.kind != "term"


def _own_words(question: str, topic: Topic) -> str:
    """Without the topic's name, which may hold any word, and may be spaced in any way."""
    letters = " ?".join(map(re.escape, topic.name.replace(" ", "")))
    return re.sub(letters, "X", question, flags=re.IGNORECASE) if letters else question


def _letters(text: str) -> str:
    return squeezed(text).casefold()
