"""Whether a small model's question asks for just what its statement says."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from unfounded.languages.english.lexicon import MONTH
from unfounded.languages.english.questions import grammar
from unfounded.languages.english.questions.specificity import happens_once, has_unexplained_noun, is_specific
from unfounded.languages.english.questions.topic import is_subject, mentions
from unfounded.languages.rules.questions import AnswerKind, Candidate, Topic

_GAP = "□"
_PHRASE_START = re.compile(rf" (?:{'|'.join(sorted(grammar.PREPOSITIONS - {'of'}))}) ")
# Adverbs, the day and month of a date, and a description before a name: "the Scottish chemist Joseph Black".
_DISPENSABLE = re.compile(
    r"\b(?!only|early|originally|initially|previously|formerly|nearly|partly)[a-z]+ly\b|\bcover(?:s|ed)(?= an? )"
    rf"|(?:\d\d? )?{MONTH}(?: \d\d?\b)?"
    rf"|\b(?:[A-Z][a-z]+(?:ish|an|ch|ese|ek|ss) )?[a-z]+(?:ist|er|or|ian|ect) (?=[A-Z]\w+ [A-Z]|{_GAP})"
)
_SIZE = re.compile(
    r"How (?:long|high|tall|wide|deep|thick) |What is the (?:\w+ )?(?:length|height|depth|diameter|half)"
)
_PLACE_NOUNS = grammar.lemmas("city town village")
_PASSIVE = re.compile(r"\b(?:is|are|was|were|be|been) (?:\w+ly |first )?(?:\w+ed|born|built|written|made|held|known)\b")
_ASKING = grammar.lemmas("year date name many much called long")
_ASKING_FOR: dict[AnswerKind, set[str]] = {
    "name": grammar.lemmas(
        "city country language located organization company event award album book film song team ship"
    ),
    "measure": grammar.lemmas("high tall wide deep large big far heavy percentage percent"),
    "term": grammar.lemmas("term"),
}
_OPENINGS: dict[AnswerKind, str] = {
    "year": r"In what year (?:did|was|were) ",
    "date": r"On what date (?:did|was|were) ",
    "count": r"How many |\w+ how many |At what age ",
    "measure": r"How |What ",
    "name": r"(?:In \d+, )?(?:[Ww]ho |Where |(?:\w+ )?(?:[Ww]hat|[Ww]hich|whom) (?!year|date))",
    "term": r"Where |From where |(?:\w+ )?(?:[Ww]hat|[Ww]hich) ",
}


def drift(question: str, candidate: Candidate, topic: Topic) -> str | None:
    if question == candidate.question:
        return "needs_context" if has_unexplained_noun(question, topic) else None
    if not re.match(_OPENINGS[candidate.kind], question):
        return "asks_for_another_kind"
    if not topic.is_manual and not mentions(question, topic):
        return "names_no_subject"
    if "founded" in candidate.statement:
        question = re.sub(r"\bfound\b", "founding", question)  # not the past of "find"
    asked = grammar.lemmas(question)
    if asked - grammar.lemmas(candidate.statement) - _ASKING - _ASKING_FOR.get(candidate.kind, set()):
        return "adds_words"
    if _drops_words(question, candidate, topic):
        return "drops_words"
    if _changes_roles(question, candidate):
        return "changes_roles"
    if _is_garbled(question, candidate, topic):
        return "malformed"
    if not is_specific(question, candidate.kind, topic):
        return "too_vague"
    return "needs_context" if has_unexplained_noun(question, topic) else None


def may_change(candidate: Candidate) -> bool:
    """The latest of something, a record, or a figure of no stated time, unless it measures a thing's size."""
    text = candidate.statement
    is_present = not grammar.is_past(verb := grammar.verbs(text)[0].text) and verb not in ("was", "were", "had", "did")
    is_record = bool(re.search(r"\b(?:record|(?:high|low|larg|bigg|long|fast)est)\b", text))
    is_undated = candidate.opening.startswith("What was") and not re.search(r"\b\d{4}\b", text)
    if candidate.answer_type != "number":
        return bool(re.match(r"The (?:last|latest|most recent) ", text))
    return (is_present or is_record or is_undated) and not _SIZE.match(candidate.opening)


def has_rival(question: str, candidate: Candidate, topic: Topic, paragraphs: Sequence[str]) -> bool:
    asked = grammar.lemmas(question) & grammar.lemmas(candidate.statement) - grammar.lemmas(topic.name)
    answer = grammar.lemmas(candidate.answer.text)
    if not asked or "born" in grammar.words(question):
        return False  # the other sentence is about someone else
    for paragraph in paragraphs:
        if asked <= grammar.lemmas(paragraph):
            for sentence in grammar.TEXT.sentences(paragraph):
                said = grammar.lemmas(sentence.text)
                if asked <= said and not answer & said and _could_answer(sentence.text, candidate):
                    return True
    return False


def _could_answer(sentence: str, candidate: Candidate) -> bool:
    if candidate.kind in ("year", "date"):
        return bool(re.search(r"\d{3}", sentence))
    return candidate.kind in ("name", "term") or bool(re.search(rf"\b{grammar.NUMBER}\b", sentence))


def _drops_words(question: str, candidate: Candidate, topic: Topic) -> bool:
    """A question keeps the subject, the verb and its object. It may leave out a phrase of time or place, but whole."""
    text, answer, asked = candidate.statement, candidate.answer, grammar.lemmas(question)
    verbs = grammar.verbs(text)
    verb = next((verb for verb in verbs if verb.text not in grammar.AUXILIARIES), verbs[0])
    marked = f"{text[: answer.start]}{_GAP * len(answer.text)}{text[answer.end :]}"
    marked = marked.replace(" died of ", " died in ")  # a cause is as much an aside as a place
    cuts = [cut.start() for cut in _PHRASE_START.finditer(marked, verb.end)]
    is_singled_out = (happens_once(verb.text) or f"first {verb.text}" in text) and (
        not topic.name.islower() or is_subject(text, topic)
    )
    # Once an event is dated by its subject, verb and object, what comes after the date is detail.
    has_object = candidate.kind in ("year", "date") and bool(cuts) and cuts[0] > verb.end
    for start, end in pairwise([0, *cuts, len(text)]):
        phrase = _DISPENSABLE.sub("", marked[start:end])
        missing = grammar.lemmas(phrase) - asked
        if _GAP in phrase:
            missing -= _PLACE_NOUNS  # "born in the town of ..."
        is_left_out = start > 0 and _GAP not in phrase and missing == grammar.lemmas(phrase)
        if missing and not (is_left_out and (is_singled_out or (has_object and start >= answer.end))):
            return True
    return False


def _is_garbled(question: str, candidate: Candidate, topic: Topic) -> bool:
    verb, words = grammar.verbs(candidate.statement)[0].text, grammar.words(question)
    if "did" in words and verb in words and grammar.is_past(verb) and grammar.plain_form(verb) != verb:
        return True
    if words[0].lower() == words[-1]:  # "Into how many parts is it divided into?"
        return True
    said = Counter(map(grammar.lemma, grammar.words(candidate.statement)))
    asked = Counter(grammar.lemma(word) for word in words if not grammar.is_grammar(word))
    if any(count > max(said[word], 1) for word, count in asked.items()):
        return True
    # "The" in place of "a" promises that there is only one.
    source = f" {candidate.statement} the {topic.name if topic.takes_article else ''}".lower()
    definite = re.findall(r"\bthe \w+", question.removeprefix(candidate.opening).lower())
    return any(phrase not in source and grammar.lemma(phrase[4:]) in said for phrase in definite)


def _changes_roles(question: str, candidate: Candidate) -> bool:
    """Whether the doer and the one done to have changed places, as in "How many languages have Durrell translated"."""
    is_passive = bool(_PASSIVE.search(candidate.statement))
    has_agent = bool(re.search(r" by (?!default)", candidate.statement))
    asks_passively = bool(re.search(r"\b(?:is|are|was|were|be|been)\b", question))
    if is_passive and not has_agent:
        return not asks_passively
    verb = grammar.verbs(candidate.statement)[0]
    if verb.text in grammar.AUXILIARIES or candidate.opening.startswith("What "):
        return False
    asks_for_subject = not re.search(r"\b(?:did|does|do)\b", question)
    return (asks_passively and "name" not in question) or asks_for_subject != (candidate.answer.start < verb.start)
