"""English words for concluding and calculating."""

import re

from unfounded.languages.english.quantities.units import UNITS
from unfounded.languages.english.reasoning import comparisons
from unfounded.languages.patterns import any_of
from unfounded.languages.rules.quantities import Quantity
from unfounded.languages.rules.reasoning import Comparison, Conclusion, Measurement, Operation, ReasoningRules
from unfounded.languages.rules.text import Piece

_THEREFORE = r"(?:therefore|thus(?! far)|hence|consequently|accordingly)"
_SO = r"so(?! (?:far|that|as|many|much|long|do|does|did|is|are|too|if|please|be sure|make sure)\b|-)"
_FROM_THIS = r"(?:from|given|based on) (?:all (?:of )?)?(?:this|that|these(?: \w+)?|the above)(?=,| we| it| one)"
_MEANS = any_of(
    r"(?:this|that|which|it) (?:means|implies|follows|proves|tells us)(?: that)?",
    r"(?:this|that|which) (?:makes|shows that)",
    r"it (?:is clear|must be(?: the case)?|turns out) that",
    # "we can safely conclude that"
    r"(?:we|one|you|i) (?:(?:can|may|must) (?:\w+ )?)?(?:(?:conclude|infer|deduce)(?: that)?|(?:see|find|get) that)",
    r"it can be (?:concluded|inferred|deduced|seen) that",
    _FROM_THIS,
    r"as a (?:result|consequence)(?! of)|as such|for (?:this|that) reason|in other words",
    r"(?:taken|(?:putting|taking) (?:this|these|it|that)(?: all)?) together",
)
# "and so, therefore, "
_INFERS = rf"(?:(?:and )?(?:{_THEREFORE}|{_SO}|{_MEANS})\b,? *)+"
_LABEL = re.compile(r"\W*(?:(?:step \d{1,2}|first|second|third|next|now|finally|lastly)\s*[:,.]\s*)?", re.IGNORECASE)
_OPENS = re.compile(rf"{_INFERS}|(?:conclusion|final answer)\s*:\s*", re.IGNORECASE)
_JOINS = re.compile(rf"(?:[,;] +| [-–—] |—| (?=and )){_INFERS}", re.IGNORECASE)
_INSIDE = re.compile(rf"\b{_THEREFORE}\b", re.IGNORECASE)
# These may tell of a cause as well as of an inference.
_CAUSES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:since|because|as|given that) (?P<premises>.+), (?!and |which |who )(?P<claim>.+)",
        r"(?P<claim>.+?),? (?:because|since) (?P<premises>.+)",
        r"(?P<premises>.+), (?:making|meaning(?: that)?) (?P<claim>.+)",
        r"(?:in conclusion|in summary|overall|in short|clearly|evidently|then),? (?P<claim>.+)",
    )
]
# "The club gives all its members a key" is reworded as a general rule.
_GIVES_ALL = re.compile(r"^(.+?) (?:gives|grants|issues|offers) (?:all(?: of)?|each of) its \w+ ", re.IGNORECASE)
# "Every member of the club has a key."
_GENERAL_RULE = re.compile(
    r"^\W*(?:every|each|all|any)(?:one who|body who)? (?:(?:members? of|belongs to) )?(?P<condition>[\w -]{1,60}?) "
    r"(?:is|are|has|have|must|can|gets?|needs?|receives?|pays?)(?: (?:given|issued|granted|provided|offered))? "
    r"(?P<consequence>[\w -]{1,60})\.?$",
    re.IGNORECASE,
)
_SYMBOLS = {
    "+": r"plus|added to",
    "-": r"minus|less(?! than)|take away",
    "*": r"times|multiplied by",
    "/": r"divided by",
    "=": r"(?:which |that )?(?:(?:is |are )?equal to|equals?|is|are|was|makes?|gives?(?: us)?|leaves?|yields?|totals?"
    r"|(?:comes?|amounts?|adds? up|works? out) (?:to|at))(?: a total of)?",
}
_SYMBOL_WORDS = [(symbol, re.compile(rf",? (?:{words})(?= )", re.IGNORECASE)) for symbol, words in _SYMBOLS.items()]
_HEDGE = re.compile(r"\b(?:about|around|approximately|roughly|nearly|almost|exactly|just|only)\s*$", re.IGNORECASE)
_TOTAL = r"total\w*|altogether|in all|overall|comes? to"
_CUES: dict[Operation, str] = {
    "sum": rf"{_TOTAL}|together|combined|between them|sum|add(?:s|ed|ing)?|plus",
    "difference": r"left|leaves|leaving|remain\w*|rest|differen\w+|gap|subtract\w*|minus"
    r"|(?:more|less|\w+er) (?:\w+ )?than"
    r"|(?:years?|days?) (?:later|earlier|after|before|apart|old)|for \S+ years|lasted|age[d]?|change"
    r"|(?:rose|fell|grew|dropped|(?:in|de)creased|up|down) by|(?:in|de)crease of|sav(?:es?|ed|ing)",
    "product": rf"{_TOTAL}|multipl(?:y\w*|ie[ds])|product of",
    "quotient": r"each|apiece|divid\w+|split|evenly|equally|times as|share|ratio",
    "mean": r"average\w*|mean of",
}
_OPERATIONS = {operation: re.compile(rf"\b(?:{cues})\b", re.IGNORECASE) for operation, cues in _CUES.items()}
# The words in which a calculation is told.
_WORKING_WORD = re.compile(
    "|".join([*_CUES.values(), *_SYMBOLS.values(), _THEREFORE])
    + r"|answer|result\w*|amount\w*|number|figure|count|value|final\w*|step|first|next|now|still|all|up|out|after|over"
    r"|get\w*|got|giv\w+|mak\w+|made|com\w{1,3}|came|bring\w*|brought|tak\w+|took|away|end\w*|work\w*|calculat\w+|find"
    r"|cost\w*|pa(?:y\w*|id)|spen[dt]\w*|price|bill|owe\w*|hold\w*|held|need\w*|receiv\w+|more|fewer|less|x|must|means?"
    r"|approximately|roughly|around|nearly|almost|exactly|only|every|between|later|earlier|apart|older|younger|old"
    r"|years?|months?|weeks?|days?|hours?|minutes?|per|discount\w*",
    re.IGNORECASE,
)


class EnglishReasoningRules(ReasoningRules):
    def conclusion(self, sentence: str) -> Conclusion | None:
        label = _LABEL.match(sentence)
        assert label is not None
        start, end = label.end(), len(sentence)
        opening = _OPENS.match(sentence, start)
        start = opening.end() if opening else start
        if joints := list(_JOINS.finditer(sentence, start)):
            premises = Piece.trimmed(sentence, start, joints[-1].start())
            return Conclusion(Piece.trimmed(sentence, joints[-1].end(), end), premises)
        infers = bool(opening or _INSIDE.search(sentence))
        for pattern in _CAUSES:
            if match := pattern.fullmatch(sentence, start):
                parts = {name: Piece.trimmed(sentence, *match.span(name)) for name in match.groupdict()}
                return Conclusion(parts["claim"], parts.get("premises"), may_be_cause=not infers)
        return Conclusion(Piece.trimmed(sentence, start, end)) if infers else None

    def in_symbols(self, between: str, *, follows_share: bool) -> str:
        if follows_share and between.strip().lower() in ("of", "of the"):
            return "*"
        for symbol, words in _SYMBOL_WORDS:
            between = words.sub(f" {symbol}", between)
        return _HEDGE.sub("", between)

    def operations(self, sentence: str) -> set[Operation]:
        return {operation for operation, cues in _OPERATIONS.items() if cues.search(sentence)}

    def is_working_word(self, word: str) -> bool:
        return bool(_WORKING_WORD.fullmatch(word))

    def measure(self, quantity: Quantity, text: str) -> str | None:
        measured = UNITS.attached(quantity, text)
        return measured.unit if measured != quantity else None

    def general_rule(self, sentence: str) -> tuple[str, str] | None:
        rule = _GENERAL_RULE.search(_GIVES_ALL.sub(r"all \1 have ", sentence))
        return (rule["condition"], rule["consequence"]) if rule else None

    def orderings(self, sentence: str) -> list[Comparison | Measurement | None]:
        return [comparisons.read_clause(clause) for clause in comparisons.clauses(_INSIDE.sub("", sentence))]
