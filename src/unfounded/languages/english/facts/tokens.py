"""Words that remember where they came from, however they are rearranged."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from unfounded.languages.english.facts import lexicon
from unfounded.languages.rules.facts import Fact

# A bracket or a quotation is one token, so that nothing is split inside it.
_TOKEN = re.compile(
    r"""
    \([^()]{0,300}\) | \[[^][]{1,100}\] | "[^"]{0,400}" | “[^“”]{0,400}”
    | (?:[A-Za-z]\.){2,5} | [A-Z]\.(?=\s)                                   # U.S., an initial
    | (?:Mr|Mrs|Ms|Dr|St|Mt|Jr|Sr|Inc|Ltd|Co|Prof|Gen|Rev|No|etc|vs|c)\.
    | \w (?: [\w\u0300-\u036f] | [-'’&/.](?=\w) | (?<=\d)[,:–](?=\d) )*     # well-known, AT&T, 1,200
      (?: (?<=s)['’](?=\s) )?                                               # the miners' strike
    | \S
    """,
    re.VERBOSE,
)
_MARKUP = re.compile(r"\*{1,3}(?=\S)|(?<=\S)\*{1,3}|`|\[\d{1,3}(?:[,–-] ?\d{1,3}){0,9}\]")


@dataclass(frozen=True)
class Token:
    text: str
    span: tuple[int, int] | None = None
    """None for a word that was supplied, or borrowed from another fact of the sentence."""
    spaced: bool = True

    @property
    def word(self) -> str:
        """The text for looking up in the lexicon. Capitals make it a name: US, IT, WHO."""
        return self.text if len(self.text) > 1 and self.text.isupper() else self.text.lower().replace("’", "'")

    @property
    def is_capitalised(self) -> bool:
        return self.text[0].isupper()

    @property
    def is_bracket(self) -> bool:
        return self.text[0] in "([" and len(self.text) > 1

    @property
    def is_possessive(self) -> bool:
        return self.word in lexicon.POSSESSIVES or self.word.endswith(("'s", "s'"))

    @property
    def is_adverb(self) -> bool:
        return self.text in lexicon.ADVERBS or (
            self.text.islower() and self.text.endswith("ly") and self.text != "family"
        )


Tokens = list[Token]


def tokenize(sentence: str) -> Tokens:
    """The tokens, without Markdown emphasis, citation marks and the full stop."""
    plain = _MARKUP.sub(lambda markup: "\0" * len(markup[0]), sentence)
    tokens: Tokens = []
    end = 0
    for match in _TOKEN.finditer(plain):
        if match[0] == "\0":
            continue
        gap = plain[end : match.start()]
        spaced = bool(gap.strip("\0")) and not (match[0] in ",;." and gap.endswith("\0"))
        tokens.append(Token(" ".join(match[0].replace("\0", "").split()), match.span(), spaced))
        end = match.end()
    return trimmed(tokens, ".!;")


def trimmed(tokens: Tokens, marks: str = ",;") -> Tokens:
    start, end = 0, len(tokens)
    while start < end and tokens[start].text in ",;":
        start += 1
    while start < end and tokens[end - 1].text in marks:
        end -= 1
    return tokens[start:end]


def borrowed(tokens: Tokens) -> Tokens:
    """A copy for another fact. Brackets stay behind, so that what they say is judged once."""
    return [replace(token, span=None) for token in tokens if not token.is_bracket]


def supplied(text: str) -> Tokens:
    return [Token(word) for word in text.split()]


def joined(*parts: Tokens) -> Tokens:
    return [replace(token, spaced=True) if index == 0 else token for part in parts for index, token in enumerate(part)]


def lowered(tokens: Tokens) -> Tokens:
    """What opened the sentence, for use inside one."""
    return [replace(tokens[0], text=tokens[0].word), *tokens[1:]]


def find(tokens: Tokens, wanted: Iterable[str], start: int = 0) -> int | None:
    return next((index for index in range(start, len(tokens)) if tokens[index].word in wanted), None)


def contains(tokens: Tokens, wanted: Iterable[str]) -> bool:
    return find(tokens, wanted) is not None


def text_of(tokens: Tokens) -> str:
    return "".join(f" {token.text}" if token.spaced else token.text for token in tokens).strip()


def fact_of(tokens: Tokens) -> Fact:
    spans = [token.span for token in tokens if token.span]
    text = text_of(tokens)
    if tokens[0].text.islower():
        text = text[0].upper() + text[1:]
    if not text.rstrip('"”').endswith((".", "?", "!", ":")):
        text += "."
    return Fact(text, min(spans)[0], max(spans)[1])
