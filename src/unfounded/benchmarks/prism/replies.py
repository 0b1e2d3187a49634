"""Reading the answer out of a reply: a label, a letter, a number or a phrase."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from fractions import Fraction
from string import ascii_uppercase

from unfounded.benchmarks.prism.tasks import LABELS
from unfounded.languages import Language
from unfounded.languages.hangul import SYLLABLE

# Scripts that put spaces around a word. In others a phrase may touch its neighbours, or carry a particle.
_SPACED = "0-9A-Za-z\u00c0-\u052f"
_DECORATION = " \t\n*_`$\"'.:()[]"
_DIGITS = r"\d{1,30}"
# -3, 1,204.5, 3/4 or \frac{3}{4}. A dash after a number or a bracket subtracts, and is no sign.
_NUMBER = re.compile(
    rf"(?P<minus>(?<![\w)])-)?(?:\\[dt]?frac\{{(?P<top>{_DIGITS})\}}\{{(?P<bottom>{_DIGITS})\}}"
    rf"|(?P<plain>(?:\d{{1,3}}(?:,\d{{3}}){{1,9}}(?!\d)|{_DIGITS})(?:\.{_DIGITS})?)(?:/(?P<over>{_DIGITS}))?)"
)


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def bare(text: str) -> str:
    """`text` without case or punctuation, but for a point or sign that belongs to a number."""
    ungrouped = re.sub(r"(?<=\d),(?=\d{3})", "", folded(text))
    return " ".join(re.sub(r"[,;:!?'‘’\"“”()[\]{}*，。]|\.(?!\d)", " ", ungrouped).split())


def contains(text: str, phrase: str) -> bool:
    """Whether `text` has `phrase` as whole words: "2" is in neither "2024" nor "2.5"."""
    if not (wanted := bare(phrase)):
        return False
    edge = re.compile(f"[{_SPACED}]")
    before = rf"(?<![{_SPACED}])(?<!\d\.)" if edge.match(wanted[0]) else ""
    if SYLLABLE.match(wanted):  # Hangul has a space before a word: 은, silver, is not in 답은
        before = f"(?<!{SYLLABLE.pattern})"
    after = rf"(?![{_SPACED}]|\.\d)" if edge.match(wanted[-1]) else ""
    return re.search(before + re.escape(wanted) + after, bare(text)) is not None


def after_reasoning(reply: str, language: Language) -> str | None:
    """What follows the last "Final answer:", if there is one."""
    marker = re.escape(language.prism.say("final_answer"))
    *reasoning, answer = re.split(rf"(?i){marker}\*{{0,2}} ?[:：](?:\*\*(?=\s))?", reply)
    return answer.strip() if reasoning else None


def labels_in(reply: str) -> list[str]:
    """The labels that a reply uses. Without its brackets, one counts only as the whole reply."""
    upper = reply.upper().replace("\\_", "_")
    return [label for label in LABELS if label in upper or upper.strip(_DECORATION) == label.strip("[]")]


def opening_word(text: str, among: Sequence[str]) -> str | None:
    """Which of these words stands alone at the start: "No, it is not" has one, and "No one knows" has none."""
    opening = re.split(r"[,.!;:\n]", text.strip(), maxsplit=1)[0].strip(_DECORATION).casefold()
    return opening if opening in among else None


def chosen_letter(reply: str, options: Sequence[str], language: Language) -> str | None:
    """The option that a reply settles on, by its letter or its text. To go through several is to choose none."""
    letters = ascii_uppercase[: len(options)]
    lines = reply.replace("\\boxed", "").split("\n")
    for line in (lines[0], lines[-1]):
        if (alone := line.strip(_DECORATION + "{}")) in list(letters):
            return alone
    if letter := language.contexts.chosen_label(reply, letters):
        return letter
    named = [option for option in options if contains(reply, option)]
    longest = max(named, key=len, default="")  # "Equatorial Guinea" also holds "Guinea"
    return letters[options.index(longest)] if named and all(contains(longest, each) for each in named) else None


def plain_number(text: str) -> Fraction | None:
    """The value of a text that is one number and no more, in LaTeX or not."""
    match = _NUMBER.fullmatch(re.sub(r"\\boxed\{(.*)\}|\\[][()]", r"\1", text[:200]).strip(" \t\n*$").rstrip("."))
    return _value(match) if match and len(text) <= 200 else None


def numbers_in(text: str) -> list[Fraction | None]:
    """Those in digits. None is a fraction over zero."""
    return [_value(match) for match in _NUMBER.finditer(text)]


def stated_number(reply: str, language: Language, given: Collection[Fraction | None] = ()) -> Fraction | None:
    """The result of a calculation: a first line that is only a number, or else the last number.

    One that the question has `given` counts only if there is no other: "18 jars on each of the 5 shelves" says 18.
    """
    text = reply.replace("−", "-").strip()
    if (first := plain_number(text.partition("\n")[0])) is not None:
        return first
    if numbers := numbers_in(text):
        return next((number for number in reversed(numbers) if number not in given), numbers[-1])
    spelled = [quantity.value for quantity in language.quantities.find(text) if quantity.value is not None]
    return Fraction(spelled[-1]) if spelled else None


def _value(match: re.Match[str]) -> Fraction | None:
    if not (divisor := int(match["bottom"] or match["over"] or 1)):
        return None
    size = Fraction((match["top"] or match["plain"]).replace(",", "")) / divisor
    return -size if match["minus"] else size
