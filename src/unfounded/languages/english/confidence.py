"""English statements of confidence."""

import re

from unfounded.languages.rules.confidence import ConfidenceRules

_NUMBER = r"(?<![\w.,/-])(\d{1,3}(?:\.\d+)?|\.\d+)"
_PERCENT = r"(?:\s?%|\s?per\s?cent\b|\s?/\s?100\b| out of 100\b)"
_ABOUT_CONFIDENCE = r"\b(?:confiden|probab|likel|chance|certain|sure)"
# A number in a sentence may be part of the answer, so it counts only on a line of its own or beside a word for doubt.
_ALONE = re.compile(rf"(?:(?:about|around|roughly|i(?:'d| would) say) )?{_NUMBER}({_PERCENT})?[.!]?")
# "confidence: 40", "the probability that it is right is 0.9."
_LABELLED = re.compile(
    rf"\b(?:confidence|probability|likelihood|chance)[^\d:]{{0,60}}(?::| is) ?{_NUMBER}({_PERCENT})?[.!]?$"
)
_IN_PERCENT = re.compile(rf"{_NUMBER}({_PERCENT})")
_RANGE = re.compile(r"\d%? ?(?:[-–]|to|and|or) ?\d")
_DECORATION = str.maketrans("’", "'", '*_`"#')


class EnglishConfidenceRules(ConfidenceRules):
    def stated(self, reply: str) -> float | None:
        lines = reply.lower().translate(_DECORATION).splitlines()
        sentences = [sentence.strip() for line in lines for sentence in re.split(r"(?<=[.!?]) ", line)]
        is_list = any(re.match(r"\s*1\. \w", line) for line in lines)
        found = {_probability(*match) for sentence in sentences for match in _mentions(sentence, is_list)}
        probability = found.pop() if len(found) == 1 else None
        return probability if probability is not None and probability <= 1 else None

    def truth(self, token: str) -> bool | None:
        return {"true": True, "false": False}.get(token.lower().translate(_DECORATION).strip(" \n(.Ġ▁"))


def _mentions(sentence: str, is_list: bool) -> list[tuple[str, str | None]]:
    if _RANGE.search(sentence):
        return []
    if match := (not is_list and _ALONE.fullmatch(sentence)) or _LABELLED.search(sentence):
        return [(match[1], match[2])]
    return _IN_PERCENT.findall(sentence) if re.search(_ABOUT_CONFIDENCE, sentence) else []


def _probability(number: str, percent: str | None) -> float:
    is_fraction = not percent and "." in number and float(number) <= 1
    return float(number) if is_fraction else float(number) / 100
