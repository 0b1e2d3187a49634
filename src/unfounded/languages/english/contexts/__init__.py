"""Edits to an English text, and the option that a reply picks."""

import random
import re
from collections.abc import Sequence
from pathlib import Path
from types import MappingProxyType

from unfounded.languages.english.contexts import restating, substitutes
from unfounded.languages.english.questions.grammar import UNIT
from unfounded.languages.rules.contexts import ContextRules
from unfounded.languages.rules.text import Piece, find_pieces

# After a measure: " metres (1,083 ft)"
_CONVERSION = re.compile(
    rf"(?P<unit>[ -]?{UNIT})? ?\((?:about |c\. )?[\d.,]+ ?(?:{UNIT}|(?:sq\.? )?mi|in)[^()]{{0,12}}\)"
)
_ARTICLE = re.compile(r"(\ba|^A|(?<=[.!?] )A)n? $")  # elsewhere a capital is an initial
_DECORATION = re.compile(r"""[*_`"“”\[\]<>]|(?<!\w)'|'(?!\w)""")


class EnglishContextRules(ContextRules):
    wording = Path(__file__).with_name("wording.toml")
    keywords = MappingProxyType({"unknown": "missing", "conflict": "conflict"})

    def occurrences(self, answer: str, text: str) -> list[Piece]:
        return find_pieces(rf"(?<!\w)(?<!\d[.,]){re.escape(answer)}(?!\w|[.,]\d)", text)

    def substitute(self, question: str, answer: str, sentence: str, chance: random.Random) -> str | None:
        return substitutes.substitute(question, answer, sentence, chance)

    def restated(self, statement: str, answer: str, chance: random.Random) -> str | None:
        return restating.restated(statement, answer, chance)

    def short_form(self, answer: str) -> str:
        return substitutes.short_form(answer)

    def replaced(self, text: str, place: Piece, new: str) -> str:
        before, after = text[: place.start], text[place.end :]
        if conversion := _CONVERSION.match(after):
            after = (conversion["unit"] or "") + after[conversion.end() :]
        if new[0].isalpha():
            before = _ARTICLE.sub(r"\1n " if new[0] in "AEIOaeio" else r"\1 ", before)
        return before + new + after

    def chosen_label(self, reply: str, labels: Sequence[str]) -> str | None:
        label = f"({'|'.join(map(re.escape, labels))})"
        text = _DECORATION.sub("", reply).strip()
        if alone := re.fullmatch(rf"\(?{label}[.)]*", text, re.IGNORECASE):
            return alone[1].upper()
        # "A" also opens a sentence, so a label counts only with a mark after it, or with its name before it.
        named = (
            rf"(?i:\b(?:answer|option|choice)(?: is| would be)?:?)\s+\(?{label}(?![\w'’-])"
            r"(?! (?!is\b|because\b|as\b|since\b)[a-z])"
        )
        marked = rf"(?m:^\(?{label}(?:[):]|\.(?!\w)| [-–]| is\b|$))|\({label}\)"
        for pattern in (named, marked):
            if found := {"".join(match.groups("")) for match in re.finditer(pattern, text)}:
                return found.pop() if len(found) == 1 else None
        return None
