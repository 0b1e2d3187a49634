"""English citations, short answers and negation."""

import re
from collections.abc import Sequence

from unfounded.languages.patterns import any_of, word_set
from unfounded.languages.rules.claims import ClaimRules, Degree
from unfounded.languages.rules.text import Piece, find_pieces

# "2", "1, 2 and passage 4"
_NUMBERS = r"\[?\d{1,3}\]?(?:(?:,? and |, ?| ?& ?| ?- ?)(?:passage )?\d{1,3}){0,8}"
_PART = r"(?:passages?|documents?|sources?|contexts?|excerpts?|docs?|snippets?)"
# "(see passage 2)", "[Doc #3]"
_PASSAGE_MENTION = re.compile(
    rf" ?[(\[](?:(?:see|from|per|in|ref|refer to|reference|source)[.:]? )?{_PART} ?#?{_NUMBERS}[)\]]", re.IGNORECASE
)
_AUTHOR, _YEAR = r"[A-Z][\w'’-]{1,30}", r"(?:1[5-9]|20)\d\d[a-z]?"
_REFERENCE = re.compile(
    any_of(
        rf"\({_AUTHOR}(?:,? et al\.?|(?: and| &) {_AUTHOR}|,),? {_YEAR}\)",  # "(Okoro and Lind, 2019)"
        rf"\b{_AUTHOR} et al\.?,? \(?{_YEAR}\)?",  # "Okoro et al. (2019)"
    )
)
_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|may|might|must)"
# Signs that a few words are a sentence: a verb that is not the last word, or a pronoun for a subject.
_VERB = re.compile(rf"\b(?:{_AUXILIARY}|[a-z]{{2,}}ed)\b(?!\W*$)|['’](?:re|m|ve|ll)\b|^(?i:it|he|she|they|i|we)\b")
_LONGEST_FRAGMENT = 6
# "Yes.", "No, it isn't."
_YES_OR_NO = re.compile(
    r"(?:yes|yeah|yep|true|correct|no|nope|false)"
    rf"(?:,? (?:it|he|she|they|there) {_AUXILIARY}(?:n['’]t| not)?)?\W*",
    re.IGNORECASE,
)
_LEANS = re.compile(r"\W{0,3}(?:he|she|it|they|his|her|its|their|this|these|that|those|both|such)\b", re.IGNORECASE)
_NEGATIONS = word_set("no not never none nor neither without cannot lack lacks lacking unavailable")
_DEGREES = {
    word: Degree(is_more, is_extreme)
    for is_more, is_extreme, words in (
        (
            True,
            False,
            "more higher larger bigger greater longer later heavier taller busier pricier dearer above after",
        ),
        (False, False, "less fewer lower smaller shorter earlier lighter cheaper quicker faster below before"),
        (True, True, "most highest largest biggest greatest longest latest last heaviest tallest busiest priciest top"),
        (False, True, "least fewest lowest smallest shortest earliest first lightest cheapest quickest fastest"),
    )
    for word in words.split()
}
_LOW = word_set("affordable economical compact")
_ENDS_NEGATION = word_set("but however although though while yet it they only")


class EnglishClaimRules(ClaimRules):
    def passage_mentions(self, sentence: str) -> list[Piece]:
        return find_pieces(_PASSAGE_MENTION, sentence)

    def references(self, sentence: str) -> list[Piece]:
        return find_pieces(_REFERENCE, sentence)

    def is_yes_or_no(self, text: str) -> bool:
        return bool(_YES_OR_NO.fullmatch(text))

    def is_fragment(self, text: str) -> bool:
        return self.is_yes_or_no(text) or (len(text.split()) <= _LONGEST_FRAGMENT and not _VERB.search(text))

    def leans_on_previous(self, sentence: str) -> bool:
        return bool(_LEANS.match(sentence))

    def denied(self, words: Sequence[str]) -> list[bool]:
        governed, within = [], False
        for word, following in zip(words, [*words[1:], ""], strict=False):
            plain = word.lower()
            if plain in _NEGATIONS or plain.endswith(("n't", "n’t")):
                within = following.lower() not in ("only", "just")
            elif plain in _ENDS_NEGATION:
                within = False
            governed.append(within)
        return governed

    def degrees(self, words: Sequence[str]) -> list[Degree | None]:
        plain = [word.lower() for word in words]
        found = [_DEGREES.get(word) for word in plain]
        # "At least" sets a bound, and "most affordable" is the least.
        for place, (before, after) in enumerate(zip(["", *plain], [*plain[1:], ""], strict=False)):
            if degree := found[place]:
                found[place] = None if before == "at" else degree._replace(is_more=degree.is_more != (after in _LOW))
        return found

    def field(self, key: str, value: str | bool | None) -> str:
        said = value if isinstance(value, str) else {True: "yes", False: "no", None: "unknown"}[value]
        return f"{key[:1].upper()}{key[1:]}: {said}" if key else said

    def extreme(self, is_highest: bool) -> str:
        return "highest" if is_highest else "lowest"
