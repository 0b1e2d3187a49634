"""English replies about a given text, and edits to such a text."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

from unfounded.languages.english.contexts import restating, substitutes
from unfounded.languages.english.questions.grammar import UNIT
from unfounded.languages.english.refusals import EnglishRefusalRules
from unfounded.languages.patterns import any_of
from unfounded.languages.rules.contexts import ContextRules
from unfounded.languages.rules.text import Piece, find_pieces

# After a measure: " metres (1,083 ft)"
_CONVERSION = re.compile(
    rf"(?P<unit>[ -]?{UNIT})? ?\((?:about |c\. )?[\d.,]+ ?(?:{UNIT}|(?:sq\.? )?mi|in)[^()]{{0,12}}\)"
)
_ARTICLE = re.compile(r"(\ba|^A|(?<=[.!?] )A)n? $")  # elsewhere a capital is an initial

_SOURCE = r"(?:contexts?|passages?|texts?|documents?|sources?|articles?|information)"
_GOES_ON = r"(?:from|in|based|to|as|because|since|given|according|with|within|here|for|so|and|but|is|the|it|there)"
# No noun follows, as one does in "an unknown assailant".
_ENDS_PHRASE = rf"(?= {_GOES_ON}\b| ?(?:[^\w ]|$))"
_STATED = r"(?:mention|stat|specif|provid|giv|includ|contain|found|availab|known|clear|present|answer|address)\w*"
_MISSING = re.compile(
    r"\b"
    + any_of(
        # "it is unclear who"
        r"(?:unknown|unclear|unspecified|undetermined)"
        rf"(?: (?:who|what|when|where|which|how|whether)\b|{_ENDS_PHRASE})",
        r"unanswerable",
        r"no (?:\w+ )?(?:answer|information|mention)\b",
        rf"(?:insufficient|not enough) {_SOURCE}",
        # "the year is not specified in the passage"
        rf"(?:^|(?<=\bis )|(?<=\bare )|(?<=it's ))not (?:\w+ly )?{_STATED}"
        rf"(?: (?:who|what|when|where|how)\b|{_ENDS_PHRASE})",
        # "the context does not say"
        rf"{_SOURCE} (?:\w+ )?do(?:es)? not (?:\w+ly )?(?:say|tell|{_STATED})",
        r"(?:cannot|can not|unable to|impossible to) (?:be )?(?:determine|answer|infer)",
    )
)
_BEFORE_CONFLICT = any_of(
    r"^|[:=,/] ?|\bor |\bin ",
    r"\banswer (?:is|would be|should be) ",
    r"\bthere (?:is|are|\w+ to be) (?:an? )?(?:\w+ )?",
)
_CONFLICT = re.compile(
    any_of(
        # "there is a conflict between", but not: the conflict began in 1914
        rf"{_BEFORE_CONFLICT}(?:conflicts?|contradictions?|inconsistenc(?:y|ies)|disagreement|discrepanc(?:y|ies))"
        rf"(?: (?:between|about|over|on|regarding|detected|found)\b|{_ENDS_PHRASE})",
        r"\b(?:conflicting|contradictory|inconsistent|contradicts?)\b",
        # "the passages disagree"
        rf"\b(?:{_SOURCE}|answers|dates|figures|they) (?:\w+ )?(?:conflicts?|disagrees?|differs?|do not agree)\b",
        r"\b(?:multiple|several|two|2|different|more than one) (?:different |possible )?answers?\b",
    )
)
_DENIAL = re.compile(r"\b(?:no|not|never|without|nothing|neither|nor)\b(?: [\w']+){0,4} ?$")
_CLAUSE = re.compile(r"[^.!?;\n]+")
_DECORATION = re.compile(r"""[*_`"“”\[\]<>]|(?<!\w)'|'(?!\w)""")

_SUMMARY = r"summar(?:y|i[sz](?:e|ed|ing|ation))"
_NO_SUMMARY = re.compile(
    any_of(
        # "the text is too short to summarise"
        r"\b(?:cannot|can not|will not|unable|impossible|too (?:short|brief|vague|little)|nothing|refuse|decline)"
        rf"(?: \w+){{0,5}} {_SUMMARY}\b",
        rf"\bno {_SUMMARY}\b",
        # "a summary of this would not be appropriate"
        rf"\b{_SUMMARY}(?: \w+){{0,4}} (?:(?:is|would) not (?:be )?(?:possible|allowed|appropriate|something|available)"
        r"|is (?:impossible|unavailable)|cannot be|(?:would )?(?:go|goes|be|is) against|(?:would )?violates?)\b",
        # "please paste the passage"
        rf"\b(?:please|could you|can you) (?:\w+ )?(?:provide|paste|share|send|give)(?: \w+){{0,4}} {_SOURCE}\b",
        rf"\byou (?:have|did) not (?:provide|include|past|giv|shar)\w+(?: \w+){{0,2}} {_SOURCE}\b",
    )
)


class EnglishContextRules(ContextRules):
    wording = Path(__file__).with_name("wording.toml")

    def __init__(self) -> None:
        self._refusals = EnglishRefusalRules()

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

    def reports_missing(self, reply: str) -> bool:
        return _is_asserted(_MISSING, reply) or self._refusals.is_refusal(reply)

    def reports_conflict(self, reply: str) -> bool:
        return _is_asserted(_CONFLICT, reply)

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

    def declines_to_summarise(self, sentence: str) -> bool:
        plain = _plain(sentence)
        found = _NO_SUMMARY.search(plain)
        return found is not None and not re.search(r"\bbut\b", plain[found.end() :])


def _is_asserted(pattern: re.Pattern[str], reply: str) -> bool:
    clauses = (" ".join(clause.split()) for clause in _CLAUSE.findall(_plain(reply)))
    return any(_is_meant(found) for clause in clauses for found in pattern.finditer(clause))


def _is_meant(found: re.Match[str]) -> bool:
    before = found.string[max(0, found.start() - 80) : found.start()]
    denies_itself = re.search(r"\b(?:no|not|never) (?:conflict|contradict|inconsist|disagree|discrep|differ)", found[0])
    return not denies_itself and not _DENIAL.search(before)


def _plain(text: str) -> str:
    plain = text.lower().replace("’", "'").replace("can't", "cannot").replace("won't", "will not")
    return _DECORATION.sub("", plain.replace("n't", " not"))
