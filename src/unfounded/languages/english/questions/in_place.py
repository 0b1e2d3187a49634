"""Questions with the asking word in the answer's place: "The mill closed in what year?".

They keep the statement's own words, so they cannot stray from it, as a small model's questions do.
"""

import re

from unfounded.languages.english.quantities import EnglishQuantityRules
from unfounded.languages.english.questions import grammar
from unfounded.languages.rules.quantities import Quantity
from unfounded.languages.rules.text import Piece

_QUANTITIES = EnglishQuantityRules()
_ASKING = {
    "count": "how many",
    "money": "how much",
    "fraction": "how much",
    "percent": "what percentage",
    "ordinal": "which",
    "day": "what date",
    "weekday": "what day",
    "time": "what time",
    "period": "what period",
}
_DETERMINER = re.compile(r"\b(?:an?|the|his|her|its|their) $", re.IGNORECASE)
_PLACE = re.compile(r"\b(?:in|at|near) $", re.IGNORECASE)


def answer_spans(statement: str) -> list[Piece]:
    quantities = [Piece.trimmed(statement, found.start, found.end) for found in _QUANTITIES.find(statement)]
    phrases = sorted(grammar.noun_phrases(statement), key=lambda phrase: -len(phrase.text))
    # A capital on the first word does not show where a name ends.
    names = [name for name in grammar.names(statement) if name.start or " " in name.text]
    spans: list[Piece] = []
    for span in [*quantities, *names, *phrases]:
        if grammar.TEXT.terms(span.text) and not any(span.start < s.end and s.start < span.end for s in spans):
            spans.append(span)
    return spans


def ask_for(statement: str, answer: Piece) -> str:
    before, after = _DETERMINER.sub("", statement[: answer.start]), statement[answer.end :]
    quantity = next((found for found in _QUANTITIES.find(statement) if found.start == answer.start), None)
    if quantity:
        asking = _asking_for(quantity, answer.text)
    elif answer not in grammar.names(statement):
        asking = "what"
    elif _PLACE.search(before):
        before, asking = _PLACE.sub("", before), "where"
    else:
        asking = "what" if _DETERMINER.search(statement[: answer.start]) else "who"
    question = f"{before}{asking}{after}".rstrip(".!;: ")
    return f"{question[0].upper()}{question[1:]}?"


def _asking_for(quantity: Quantity, text: str) -> str:
    return "what year" if quantity.kind == "date" and text.isdigit() else _ASKING.get(quantity.form, "what")
