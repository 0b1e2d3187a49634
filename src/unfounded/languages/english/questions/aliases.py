"""Other forms of an answer. Each must be right on its own, so a doubtful one is left out."""

import re
from collections.abc import Sequence

from unfounded.languages.english.lexicon import TITLES
from unfounded.languages.english.questions import grammar
from unfounded.languages.english.questions.flaws import gives_away
from unfounded.languages.english.questions.grammar import NUMBER, UNIT, phrase_pattern
from unfounded.languages.patterns import word_set

_TITLES = TITLES | word_set("Mr. Mrs.")
_NOT_IN_A_PERSON = word_set(
    """Company Corporation Inc Ltd Group Records Pictures Studios University College Institute Society Association Army
    Navy Force Party Council Committee Commission Congress Parliament Assembly Court Church Empire Republic Kingdom
    States Union Nations Bank Airlines Air United City Team Office Department Ministry Government New North South East
    West Great Royal National Manager Officer Director Lead Publishing Press Books Films Network Systems
    Motors Brothers Industries"""
)
_FULL_NAME = r"(?:[A-Z][\w'’-]*\.? ){1,2}[A-Z][a-zà-ÿ][\w'’-]+"


def gold(question: str, answer: str, paragraphs: Sequence[str]) -> list[str]:
    text = "\n".join(paragraphs)
    forms = [*_conversions(answer, text), *_abbreviations(answer, text)]
    if re.search(r"\b[Ww]hom?\b", question):
        forms += _personal_names(answer, text)
    return list(dict.fromkeys([answer, *(form for form in forms if not gives_away(question, form))]))


def _conversions(answer: str, text: str) -> list[str]:
    """The other measure in "330 metres (1,083 ft)"."""
    if not re.fullmatch(rf"{NUMBER} ?{UNIT}", answer):
        return []
    return re.findall(rf"(?<![\d.,]){re.escape(answer)} \(({NUMBER} ?{UNIT})\)", text)[:1]


def _abbreviations(answer: str, text: str) -> list[str]:
    """Both names in "World Health Organization (WHO)", whichever of the two is the answer."""
    for bracket in re.finditer(r" \(([A-Z]{2,8})\)", text):
        before = text[max(0, bracket.start() - 120) : bracket.start()]
        for name in grammar.names(before)[-1:]:
            initials = "".join(word[0] for word in name.text.split() if word[0].isupper())
            if name.end == len(before) and initials == bracket[1] and answer in (name.text, bracket[1]):
                return [name.text, bracket[1]]
    return []


def _personal_names(answer: str, text: str) -> list[str]:
    """The name without its title, and the surname where nobody else in the document has it."""
    if " " not in answer:
        return _full_name(answer, text)
    words = answer.split()
    while len(words) > 2 and words[0] in _TITLES:
        words.pop(0)
    name = " ".join(words)
    if not re.fullmatch(_FULL_NAME, name) or _NOT_IN_A_PERSON & set(words) or words[0] in _TITLES:
        return [name]
    surname = words[-1]
    is_thing = re.search(rf"\b[Tt]he {phrase_pattern(answer)}|{phrase_pattern(surname.lower())}", text)
    bearers = set(re.findall(rf"\b([A-Z][\w'’.-]{{0,30}}) {phrase_pattern(surname)}", text))
    namesakes = [word for word in bearers - set(words) - _TITLES if not grammar.is_grammar(word) and word[-1] != "."]
    return [name] if is_thing or namesakes else [name, surname]


def _full_name(surname: str, text: str) -> list[str]:
    if surname not in text:
        return []
    longer = {name.text for name in grammar.names(text) if name.text.endswith(f" {surname}")}
    if len(longer) != 1:
        return []
    return [name for name in longer if name.split()[0] not in _TITLES and re.fullmatch(_FULL_NAME, name)]
