"""Whether a small model's question asks for just what its statement says."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from unfounded.languages.english.questions import grammar
from unfounded.languages.english.questions.specificity import has_bare_noun, is_specific, single_event
from unfounded.languages.english.questions.topic import mentions
from unfounded.languages.questions import AnswerKind, Candidate, Topic

_GAP = "□"
_PHRASE_START = re.compile(rf" (?:{'|'.join(sorted(grammar.PREPOSITIONS - {'of'}))}) ")
# Adverbs, the day and month of a date, and a description before a name: "the Scottish chemist Joseph Black".
_DISPENSABLE = re.compile(
    rf"\b(?!only|early)[a-z]+ly\b|(?:\d\d? )?{grammar.MONTH}(?: \d\d?\b)?"
    rf"|\b(?:[A-Z][a-z]+(?:ish|an|ch|ese|ek|ss) )?[a-z]+(?:ist|er|or|ian|ect) (?=[A-Z]\w+ [A-Z]|{_GAP})"
)
_PLACE_NOUNS = grammar.lemmas("city town village")
_PASSIVE = re.compile(r"\b(?:is|are|was|were|be|been) (?:\w+ly |first )?(?:\w+ed|born|built|written|made|held|known)\b")
_ASKING = grammar.lemmas("year date name many much called long")
_ASKING_FOR: dict[AnswerKind, set[str]] = {
    "name": grammar.lemmas("city country located organization company event award album book film song team ship"),
    "measure": grammar.lemmas("high tall wide deep large big far heavy percentage percent"),
    "term": grammar.lemmas("term"),
}
_OPENINGS: dict[AnswerKind, str] = {
    "year": r"In what year (?:did|was|were) ",
    "date": r"On what date (?:did|was|were) ",
    "count": r"How many |\w+ how many ",
    "measure": r"How |What ",
    "name": r"(?:In \d+, )?(?:[Ww]ho |Where |(?:\w+ )?(?:[Ww]hat|[Ww]hich|whom) (?!year|date))",
    "term": r"Where |(?:\w+ )?(?:[Ww]hat|[Ww]hich) ",
}


def restored(draft: str, candidate: Candidate) -> str:
    """Give back the accents and the capitals that the model's vocabulary lacks."""
    spellings = {
        grammar.unaccented(word): word for word in re.findall(r"\w+", candidate.statement) if not word.isascii()
    }
    return re.sub(r"\w+", lambda word: spellings.get(word[0], word[0]), " ".join(draft.split()))


def drift(question: str, candidate: Candidate, topic: Topic) -> str | None:
    if not re.match(_OPENINGS[candidate.kind], question):
        return "asks_for_another_kind"
    if not topic.is_manual and not mentions(question, topic):
        return "names_no_subject"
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
    return "needs_context" if has_bare_noun(question, topic) else None


def has_rival(question: str, candidate: Candidate, topic: Topic, paragraphs: Sequence[str]) -> bool:
    asked = grammar.lemmas(question) & grammar.lemmas(candidate.statement) - grammar.lemmas(topic.name)
    answer = grammar.lemmas(candidate.answer.text)
    if "born" in grammar.words(question):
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
    verb = next((verb for verb in grammar.verbs(text) if verb.text not in grammar.AUXILIARIES), grammar.verbs(text)[0])
    marked = f"{text[: answer.start]}{_GAP * len(answer.text)}{text[answer.end :]}"
    cuts = [cut.start() for cut in _PHRASE_START.finditer(marked, verb.end)]
    happens_once = single_event(verb.text) and not topic.name.islower()
    for start, end in pairwise([0, *cuts, len(text)]):
        phrase = _DISPENSABLE.sub("", marked[start:end])
        missing = grammar.lemmas(phrase) - asked
        if _GAP in phrase and happens_once:
            missing -= _PLACE_NOUNS  # "born in the town of ..."
        is_left_out = start > 0 and _GAP not in phrase and missing == grammar.lemmas(phrase)
        is_aside = happens_once or (
            start >= answer.end and candidate.kind in ("year", "date") and " " in text[verb.end : answer.start].strip()
        )
        if missing and not (is_left_out and is_aside):
            return True
    return False


def _is_garbled(question: str, candidate: Candidate, topic: Topic) -> bool:
    verb = grammar.verbs(candidate.statement)[0].text
    words = grammar.words(question)
    stays_past = "did" in words and verb in words and grammar.is_past(verb) and grammar.IRREGULAR.get(verb) != verb
    article = f"the {topic.name}".lower()
    adds_article = article in question.lower() and article not in candidate.statement.lower()
    said = Counter(map(grammar.lemma, grammar.words(candidate.statement)))
    repeats = any(
        n > max(said[word], 1)
        for word, n in Counter(grammar.lemma(w) for w in words if not grammar.is_grammar(w)).items()
    )
    return stays_past or repeats or (adds_article and not topic.takes_article)


def _changes_roles(question: str, candidate: Candidate) -> bool:
    """Whether the doer and the one done to have changed places, as in "How many languages have Durrell translated"."""
    is_passive = bool(_PASSIVE.search(candidate.statement))
    has_agent = bool(re.search(r" by (?!default)", candidate.statement))
    asks_passively = bool(re.search(r"\b(?:is|are|was|were|be|been)\b", question))
    if is_passive and not has_agent:
        return not asks_passively
    verb = grammar.verbs(candidate.statement)[0]
    if verb.text in grammar.AUXILIARIES:
        return False
    asks_for_subject = not re.search(r"\b(?:did|does|do)\b", question)
    return (asks_passively and "name" not in question) or asks_for_subject != (candidate.answer.start < verb.start)
