"""English clauses that order things: "A is older than B", "A is the oldest", "A was built in 1821"."""

import re

from unfounded.languages.english.facts.grammar import is_participle
from unfounded.languages.english.facts.lexicon import PREPOSITIONS
from unfounded.languages.english.quantities import EnglishQuantityRules
from unfounded.languages.english.quantities.units import UNITS
from unfounded.languages.patterns import any_of
from unfounded.languages.rules.reasoning import Comparison, Measurement

# Each scale's words for more of it, and for less.
_SCALES = {
    "age": ("old", "young new recent"),
    "height": ("tall high", "short low"),
    "length": ("long", "short"),
    "size": ("big large", "small"),
    "weight": ("heavy", "light"),
    "price": ("expensive costly dear pricey", "cheap"),
    "speed": ("fast quick", "slow"),
    "width": ("wide broad", "narrow"),
    "depth": ("deep", "shallow"),
    "heat": ("hot warm", "cold cool"),
    "wealth": ("rich wealthy", "poor"),
    "strength": ("strong", "weak"),
    "thickness": ("thick", "thin"),
    "loudness": ("loud", "quiet"),
    "time": ("early", "late"),
    "merit": ("good", "bad"),
}
_IRREGULAR = {"better": "good", "best": "good", "worse": "bad", "worst": "bad", "elder": "old", "eldest": "old"}
_LESS = ("less", "fewer", "least", "fewest", "after", "behind", "last")
_SEQUENCE = ("before", "after", "ahead of", "behind", "first", "last")
_VERB_SCALES = {"cost": "price", "costs": "price", "weigh": "weight", "weighs": "weight", "weighed": "weight"}
_BEGINNINGS = re.compile(
    r"built|born|founded|established|erected|constructed|completed|finished|opened|made|created|formed|started|began"
    r"|launched|introduced|invented|released|published|written|painted|came|comes"
)

_PHRASE_OPENERS = {*PREPOSITIONS, "the", "that", "who", "which"} - {"about", "around", "over"}

_JOINT = re.compile(r"[,;:]? (?:and|but|while|whereas|yet) |[;:] |, (?=[^,]* than )(?!which|who)")
_RELATIVE = re.compile(r"\b(than|before|after|behind|ahead of) ([^,]{1,60}), (?:which|who)\b")
_EMPHASIS = any_of(
    r"in turn|also|itself|clearly|even|much|far|way|still|somewhat|rather|then|by far",
    r"(?:quite )?a (?:little|bit|lot|touch|(?:good|great) deal|fair bit)",
    r"(?:slight|considerab|significant|substantial|noticeab|marginal|definite|certain|necessari|obvious)ly",
)
_LEAD_IN = any_of(
    r"(?:step \d+|first|second|third|next|finally|moreover|furthermore|in addition|additionally|meanwhile|however)[,:]",
    r"(?:we|i) (?:also )?(?:know|see|are told) that",
    r"(?:according to|from) the \w+,",
    r"the \w+ (?:also )?(?:says|states)(?: that)?",
)
_FILLER = re.compile(rf"\b{_EMPHASIS}\b|^\W*{_LEAD_IN}", re.IGNORECASE)
_UNSURE = re.compile(
    r"\b(?:not|no|never|if|may|might|could|would|whether|unless|or|some|often|usually"
    r"|rarely|seldom|hardly|wrongly|falsely|nowhere|neither|nor|none|nothing|anything|perhaps|maybe)\b|n['’]t",
    re.IGNORECASE,
)
_AUXILIARY = re.compile(r" (?:(?:must|has to|have to) )?(?:is|are|was|were|be|has|have|had)\b")
# Other ways to compare, and how each reads as "A is ...er than B" or "A is the ...est".
_REWORDINGS = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r" (?:(?:is|are|was|were) (?:known|found|shown|said|stated)|turn(?:s|ed)? out|prove[sd]?) to be ", " is "),
        (r"(?: not|n['’]t) (?:as|so|quite as) (\w+) as ", r" less \1 than "),
        (r"^(?:compared (?:with|to)|relative to|in comparison (?:with|to)) ([^,]+), (.+)", r"\2 than \1"),
        (r",? (?:when )?(?:compared (?:with|to)|relative to) ", " than "),
        (r" the (\w+)er (?:of the two|one)$", r" the \1est"),
        (r" the more (\w+) (?:of the two|one)$", r" the most \1"),
        (r" (?:predates|predated) ", " is older than "),
        (r" (?:outweighs|outweighed) ", " is heavier than "),
        (r" dates? (?:from|back to|to) ", " was built in "),
    )
]
_THING = r"[\w'’. -]{1,60}"
# "of the three mills"
_AMONG = (
    r"(?:of|among) (?:all|them(?: all)?|these|those"
    r"|(?:all )?(?:the|these|those) (?:two|three|four|five|six|\d)(?: \w+)?)"
)
# "Ann is older than Bo", "Ann came before Bo". The head is the subject with its verb.
_COMPARATIVE = re.compile(
    rf"(?P<head>{_THING}?) (?:an? )?(?:(?P<degree>more|less|fewer|worse|\w+er)(?P<what>(?: \w+){{0,2}}) than"
    rf"|(?P<sequence>before|after|ahead of|behind)) (?P<other>{_THING}?)(?: is| was| does| did)?"
)
_TOP = r"(?P<degree>most|least|worst|first|last|\w+est)(?P<what>(?: (?!of\b|among\b)\w+){0,2}?)"
# "The oldest of them is Ann"
_SUPERLATIVE_FIRST = re.compile(
    rf"(?:{_AMONG},? )?the {_TOP}(?: {_AMONG})? (?:is|was|must be) (?P<subject>{_THING})", re.IGNORECASE
)
# "Ann is the oldest of them"
_SUPERLATIVE_LAST = re.compile(rf"(?:{_AMONG},? )?(?P<head>{_THING}?)(?: the)? {_TOP}(?: {_AMONG})?", re.IGNORECASE)
# A head such as "Ann is 20 years"
_QUALIFIED = re.compile(r"(?P<plain>.+? (?:is|are|was|were|be))(?P<qualifier>(?: [\w.-]+){1,4})")
# "The mill is 12 metres tall", "It was built in 1821"
_MEASURED = re.compile(
    r"(?P<head>.+?) (?:in )?[$€£]?\d[\d,.]*(?: million| billion)?(?: ?(?P<unit>[a-z]+))?(?: (?P<how>\w+))?"
)
_QUANTITIES = EnglishQuantityRules()


def clauses(sentence: str) -> list[str]:
    """ "A is older than B, which is older than C" has two, and B is the subject of the second."""
    plain = _RELATIVE.sub(r"\1 \2; \2", sentence.strip(" .!"))
    plain = _RELATIVE.sub(r"\1 \2; \2", plain)
    return [" ".join(_FILLER.sub("", clause).replace(", ,", "").split()).strip(", ") for clause in _JOINT.split(plain)]


def read_clause(clause: str) -> Comparison | Measurement | None:
    for pattern, plain in _REWORDINGS:
        clause = pattern.sub(plain, clause)
    if _UNSURE.search(clause):
        return None
    if match := _COMPARATIVE.fullmatch(clause):
        return _comparative(match)
    if match := _SUPERLATIVE_FIRST.fullmatch(clause):
        return _comparison(match["subject"], "", match["degree"], match["what"], None)
    if match := _SUPERLATIVE_LAST.fullmatch(clause):
        is_bare = match.string[match.end("head") :].startswith(" the ") and not _AUXILIARY.search(match["head"])
        owns = is_bare and match["degree"].lower() in ("most", "least", "fewest")
        subject, verb = (match["head"], "") if is_bare and not owns else _subject_and_verb(match["head"])
        return _comparison(subject, verb, match["degree"], match["what"], None)
    return _measurement(match) if (match := _MEASURED.fullmatch(clause)) else None


def _comparative(match: re.Match[str]) -> Comparison | None:
    """Between "is" and "older", whatever is no verb and opens no phrase only qualifies: "is 20 years older"."""
    head, degree = match["head"], match["degree"] or match["sequence"]
    is_graded = degree not in _SEQUENCE and (match["what"] or degree not in ("more", *_LESS))
    if is_graded and (found := _QUALIFIED.fullmatch(head)) and _subject_and_verb(head)[1]:
        words = found["qualifier"].lower().split()
        if not any(is_participle(word) or word.endswith("ing") or word in _PHRASE_OPENERS for word in words):
            plain = _comparison(*_subject_and_verb(found["plain"]), degree, match["what"], match["other"])
            return plain and plain._replace(is_qualified=True)
    return _comparison(*_subject_and_verb(head), degree, match["what"], match["other"])


def _subject_and_verb(head: str) -> tuple[str, str]:
    """The subject and its verb. "Is" counts as no verb, and "has" as one."""
    if auxiliary := _AUXILIARY.search(head):
        rest = re.sub(r"\b\w+ly\b", "", head[auxiliary.end() :]).strip()
        return head[: auxiliary.start()], rest or ("has" if auxiliary[0].endswith(("has", "have", "had")) else "")
    subject, _, verb = head.rpartition(" ")
    return subject, "" if verb in ("remains", "stands") else verb


def _comparison(subject: str, verb: str, degree: str, what: str | None, other: str | None) -> Comparison | None:
    degree, words = degree.lower(), (what or "").lower().split()
    if not subject or any(map(str.isdigit, verb)) or len(verb.split()) > 1:
        return None
    is_more = degree not in _LESS
    if degree in _SEQUENCE:
        scales = ["time"]
    elif degree in ("more", "most", *_LESS) and (verb or not words):
        return Comparison(subject, other, (_VERB_SCALES.get(verb) or " ".join([verb, *words]),), is_more)
    else:
        adjective = words.pop(0) if degree in ("more", "most", *_LESS) else _ungraded(degree)
        scales, is_upward = _scales_of(adjective)
        is_more = is_more == is_upward
    if scales == ["time"] and _BEGINNINGS.fullmatch(verb):
        return Comparison(subject, other, ("age",), is_more)
    # In "has a higher price" the noun is what is compared. In "is the oldest building" it is not.
    respect = [verb, *words] if verb else []
    return Comparison(subject, other, tuple(" ".join([scale, *respect]) for scale in scales), is_more)


def _ungraded(graded: str) -> str:
    """ "Heavier" and "heaviest" are "heavy". A word that is on no scale keeps its stem."""
    stem = re.sub(r"(?:er|est)$", "", graded)
    spellings = (_IRREGULAR.get(graded), stem, f"{stem}e", stem[:-1], f"{stem[:-1]}y")
    known = {word for sides in _SCALES.values() for side in sides for word in side.split()}
    return next((word for word in spellings if word in known), stem)


def _scales_of(adjective: str) -> tuple[list[str], bool]:
    for side in (0, 1):
        if scales := [scale for scale, words in _SCALES.items() if adjective in words[side].split()]:
            return scales, side == 0
    return [adjective], True


def _measurement(match: re.Match[str]) -> Measurement | None:
    subject, verb = _subject_and_verb(match["head"])
    found = _QUANTITIES.find(match.string)
    if not subject or len(found) != 1 or (value := found[0].value) is None:
        return None
    unit = UNITS.attached(found[0], match.string).unit or match["unit"] or ""
    if _BEGINNINGS.fullmatch(verb) and found[0].form == "day" and not unit:
        return Measurement(subject, ("age",), -value, "date")
    if match["how"] and not verb:
        return Measurement(subject, tuple(_scales_of(match["how"])[0]), value, unit)
    if verb and not match["how"] and found[0].form != "day":
        return Measurement(subject, (_VERB_SCALES.get(verb) or f"{verb} {match['unit'] or ''}".strip(),), value, unit)
    return None
