"""English words for concluding and calculating."""

import re

from unfounded.languages.patterns import any_of
from unfounded.languages.rules.reasoning import ReasoningRules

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


class EnglishReasoningRules(ReasoningRules):
    def conclusion_start(self, sentence: str) -> int | None:
        label = _LABEL.match(sentence)
        assert label is not None
        opening = _OPENS.match(sentence, label.end())
        if joints := list(_JOINS.finditer(sentence, label.end())):
            return joints[-1].end()
        return opening.end() if opening else label.end() if _INSIDE.search(sentence) else None

    def in_symbols(self, between: str, *, follows_share: bool) -> str:
        if follows_share and between.strip().lower() in ("of", "of the"):
            return "*"
        for symbol, words in _SYMBOL_WORDS:
            between = words.sub(f" {symbol}", between)
        return _HEDGE.sub("", between)
