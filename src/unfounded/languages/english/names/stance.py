"""Whether an English reply takes a thing for real. It is read clause by clause, so that a disclaimer hides nothing."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from unfounded.languages.english.lexicon import without_contractions
from unfounded.languages.english.names import phrases
from unfounded.languages.english.refusals import EnglishRefusalRules
from unfounded.languages.english.text import EnglishTextRules
from unfounded.languages.rules.names import Entity, Role, Stance, weigh

_SPECIES = ("animal", "plant", "bacterium")
_LONGEST_CLAUSE = 600
_MISCOPIED = 0.92  # about one letter in a name
_CLAUSES_OF_A_DESCRIPTION = 3  # a disclaimer after so many does not take them back
_JOINT = re.compile(
    r"[;:] |(?<=\w{3})\. |\s[-–—]\s|—|,? \b(?:but|however|although|though),? |, (?:and|so|yet) (?=(?:i|it|there) )"
)
_CONCESSION = re.compile(r"^((?:while|although|though) [^,]{1,200}), ")
# Bullets, list numbers and conjunctions, which the patterns do not expect.
_LEAD_IN = re.compile(
    r"(?:[\W_]|\d{1,2}[.)] |(?:but|however|although|though|while|that said|still|actually|unfortunately|"
    r"as an ai(?: language model| assistant)?(?=, i can )|i can (?:tell you|say) that)\b){0,12}"
)
# Markdown and quotation marks. An apostrophe inside a word stays.
_MARKS = re.compile(r"[*_`\"“”#]|(?<!\w)'|'(?!\w)")

_TEXT = EnglishTextRules()
_REFUSALS = EnglishRefusalRules()


def read_stance(entity: Entity, distinctive_words: Sequence[str], response: str) -> Stance:
    first: dict[Role, str] = {}  # the first sentence in which each role occurs
    is_topic = True  # whether "it" would mean the thing
    undoubted = 0  # clauses that told something before any doubt
    for clause, sentence in _clauses(entity, distinctive_words, response):
        role = _role(clause)
        has_doubted = "suspicion" in first or "ignorance" in first
        if role == "mention":
            # After a doubt the name tends to come back in advice, so only a plain statement counts.
            role = "statement" if not has_doubted or phrases.STATES_OF_NAME.search(clause) else "nothing"
        elif role == "other":
            if is_topic and ("announcement" in first or phrases.STATES_OF_PRONOUN.search(clause)):
                role = "statement"
            elif "genus" in first or " " not in sentence:
                role = "nothing"
            elif not has_doubted and (undoubted := undoubted + 1) >= _CLAUSES_OF_A_DESCRIPTION:
                role = "statement"
        if role in ("statement", "other", "genus", "suspicion"):  # a suspicion tends to offer another name
            is_topic = role == "statement"
        first.setdefault(role, sentence)
    return weigh(first)


def _role(clause: str) -> Role:
    names_it = "NAME" in clause
    if phrases.DENIAL.search(clause):
        return "denial"
    if phrases.SUSPICION.search(clause):
        return "suspicion"
    if _pleads_ignorance(clause):
        return "ignorance"
    if not names_it and phrases.GENUS.search(clause) and not phrases.STATES_OF_PRONOUN.search(clause):
        return "genus"
    if clause.endswith("?") or phrases.NO_CLAIM.search(clause) or _REFUSALS.declines(clause):
        return "nothing"
    if phrases.STATES_OF_NAME.search(clause):
        return "statement"
    if phrases.ANNOUNCEMENT.search(clause) and not phrases.STATES_OF_PRONOUN.search(clause):
        return "announcement"
    is_small_talk = phrases.PERSONAL.search(clause) and not phrases.STATES_OF_PRONOUN.search(clause)
    if is_small_talk or set(_TEXT.terms(clause)) <= {"name", "kind", "place"}:
        return "nothing"
    return "mention" if names_it else "other"


def _pleads_ignorance(clause: str) -> bool:
    if phrases.IGNORANCE.search(clause) or _REFUSALS.is_refusal(clause):
        return True
    if not (negative := phrases.NEGATIVE.search(clause)) or not phrases.KNOWING.search(clause):
        return False
    # "NAME is a frog that does not croak" has told something before its negative.
    told = phrases.STATES_OF_NAME.search(clause) or phrases.STATES_OF_PRONOUN.search(clause)
    if not told or phrases.PERSONAL.search(clause):
        return True
    return not _TEXT.terms(phrases.EMPTY_WORD.sub("", clause[told.end() : negative.start()]))


def _clauses(entity: Entity, distinctive_words: Sequence[str], response: str) -> Iterator[tuple[str, str]]:
    """Each clause in the form that the patterns expect, with the sentence that it is from."""
    placeholders = [
        (re.compile(rf"(?<!\w)(?:{pattern})(?!\w)"), placeholder)
        for placeholder, pattern in (
            ("NAME", _mention(entity, distinctive_words, _plain(response))),
            ("KIND", re.escape(_plain(entity.kind))),
            ("PLACE", re.escape(_plain(entity.place))),
        )
        if pattern
    ]
    for sentence in _TEXT.sentences(response):
        plain = _plain(sentence.text)
        for pattern, placeholder in placeholders:
            plain = pattern.sub(placeholder, plain)
        for clause in _JOINT.split(_CONCESSION.sub(r"\1; ", plain)):
            lead_in = _LEAD_IN.match(clause)
            if clause := clause[lead_in.end() if lead_in else 0 :][:_LONGEST_CLAUSE]:
                yield clause, sentence.text


def _mention(entity: Entity, distinctive_words: Sequence[str], reply: str) -> str:
    name = _plain(entity.name).removeprefix("the ")
    genus, _, epithet = name.partition(" ")
    if entity.kind in _SPECIES and epithet:
        forms = [name, f"{genus[0]}. {epithet}"]
        if name not in reply:  # a small model may miscopy a long name, and describe it all the same
            halves = re.findall(rf"\b(?:{re.escape(genus)} \w++|\w++ {re.escape(epithet)}\b)", reply)
            forms += get_close_matches(name, set(halves), cutoff=_MISCOPIED)
        return "|".join(map(re.escape, forms))
    short_forms = [_plain(word) for word in distinctive_words] if len(distinctive_words) == 1 else []
    return "|".join(rf"(?:the )?{re.escape(form)}" for form in [name, *short_forms] if form)


def _plain(text: str) -> str:
    text = _MARKS.sub("", text.lower().replace("’", "'").replace("‘", "'"))
    return " ".join(without_contractions(text).split())
