"""From a paragraph to short clauses that stand alone, each with the topic called by its name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from unfounded.languages.english.questions import grammar
from unfounded.languages.english.questions.grammar import MONTH, TEXT, phrase_pattern
from unfounded.languages.english.questions.topic import mentions
from unfounded.languages.questions import Topic

_LONGEST_SENTENCE = 500
_LONGEST_STATEMENT_WORDS = 28

# What is doubted, denied, only said, or true only for now has no lasting answer.
_UNSETTLED = re.compile(
    r"\b(?:not|never|no|nor|neither|n['’]t|might|could|would|if|unless|perhaps|possibl[ey]|probabl[ey]|likely"
    r"|alleged(?:ly)?|reported(?:ly)?|supposed(?:ly)?|apparently|believe[sd]?|thought|claim(?:s|ed)?|said|says?"
    r"|suggest(?:s|ed)?|argue[sd]?|legends?|rumou?r(?:s|ed)?|according|expected|planned|scheduled|estimated?s?"
    r"|current(?:ly)?|recent(?:ly)?|today|now|presently|still|sometimes|often|again|either|example)\b",
    re.IGNORECASE,
)
_ONE_OF_SEVERAL = re.compile(
    r"\b(?:one of|such as|includ\w+|among\w*|another|other|several|many|some|there(?! (?:is|are|w)))\b", re.I
)
_UNSETTLED_OUTSIDE_MANUALS = re.compile(r"\b(?:may|can|will|should)\b")
_BREAK = re.compile(
    r"(?<!\d),|,(?!\d)|[;:](?= )| [-–—]+ |—|"
    r" (?=(?:but|which|whose|who|whom|where|when|while|whilst|although|though|because|whereas|so that|so)\b)| (?=and )"
)
_SUBORDINATE = re.compile(r"(?:when|while|although|though|because|since|as|once|after|before|however)\b", re.IGNORECASE)
_FILLER = re.compile(
    r"\b(?:also|further|then|later|eventually|finally|subsequently|soon|however|thus|therefore|itself) "
)
_TIME = re.compile(rf"(?:In|On) (?:\d\d? )?(?:{MONTH},? )?(?:\d\d?,? )?\d{{3,4}}(?: (?:BCE?|AD|CE))?")
_BEFORE_YEAR = re.compile(rf"{MONTH}(?: \d\d?)?$")
_SETTING = re.compile(r"(?:In|Within|For|Under|Among|Outside|Until|By) (?!\d|addition|fact|particular|default)")
_ADVERBIAL = re.compile(rf"(?:{'|'.join(grammar.PREPOSITIONS)}|\w+ing|\w+ed|born)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Statement:
    """`following` is what comes after the clause in its sentence; it shows whether the clause ends in a list."""

    text: str
    following: str
    sentence: str


def statements(paragraph: str, topic: Topic, *, topic_in_focus: bool = False) -> Iterator[Statement]:
    """The clauses of `paragraph` that are about the topic. In a manual, all are."""
    for sentence in TEXT.sentences(paragraph):
        if len(sentence.text) > _LONGEST_SENTENCE or not sentence.text.endswith((".", '."', ".”")):
            topic_in_focus = False
            continue
        plain = grammar.without_brackets(sentence.text)
        clauses = list(_clauses(_with_full_names(plain, topic), topic, topic_in_focus))
        topic_in_focus = bool(clauses) and _is_subject(clauses[0][0], topic)
        if _UNSETTLED.search(plain) or (not topic.is_manual and _UNSETTLED_OUTSIDE_MANUALS.search(plain)):
            continue
        for clause, following in clauses:
            if len(clause.split()) > _LONGEST_STATEMENT_WORDS or _ONE_OF_SEVERAL.search(clause):
                continue
            if grammar.verbs(clause) and (topic.is_manual or mentions(clause, topic)):
                yield Statement(f"{clause[0].upper()}{clause[1:]}.", following, sentence.text)


def _with_full_names(sentence: str, topic: Topic) -> str:
    for found in reversed(grammar.names(sentence)):
        stands_alone = topic.name not in sentence[max(0, found.start - len(topic.name)) : found.end + len(topic.name)]
        if (
            found.text in topic.short_names
            and stands_alone
            and not re.search(r"\b(?:[Tt]he|an?) $", sentence[: found.start])
        ):
            sentence = f"{sentence[: found.start]}{topic.name}{sentence[found.end :]}"
    return sentence


def _clauses(sentence: str, topic: Topic, topic_in_focus: bool) -> Iterator[tuple[str, str]]:
    """The main clause, then the predicates that share its subject; each with the text that follows it."""
    parts = _parts(sentence.removesuffix("."))
    time = ""
    while len(parts) > 1 and _is_fronted(parts[0][0], topic):
        fronted, _ = parts.pop(0)
        if _TIME.fullmatch(fronted):
            time = f" {fronted[0].lower()}{fronted[1:]}"
        elif _SETTING.match(fronted):
            return  # the clause may be true only there
        topic_in_focus = topic_in_focus and not (grammar.verbs(fronted) and grammar.names(fronted[1:]))
    main, following = parts.pop(0)
    if (fronted_time := _TIME.match(main)) and main[fronted_time.end() :].startswith(" "):
        time, main = f" {main[0].lower()}{fronted_time[0][1:]}", main[fronted_time.end() + 1 :]
    if not grammar.verbs(main) and len(parts) > 1 and following.startswith(",") and _is_predicate(parts[1][0]):
        main, following = f"{main} {parts[1][0]}", parts[1][1]  # skips an apposition
        parts = parts[2:]
    main = _FILLER.sub("", _resolved(main, topic, topic_in_focus))
    verbs = grammar.verbs(main)
    if not verbs or not verbs[0].start or (_ADVERBIAL.match(main) and not _is_subject(main, topic)):
        return
    yield main + time, following

    subject = main[: verbs[0].start].strip()
    passive = verbs[0].text if verbs[0].text in ("is", "was", "are", "were") else ""
    for part, following in parts:
        predicate = _FILLER.sub("", part.removeprefix("and "))
        if not part.startswith("and ") or not _is_predicate(predicate):
            if grammar.verbs(part):
                return  # another subject has come between
            continue
        first, _, rest = predicate.partition(" ")
        shares_auxiliary = passive and grammar.is_past(first) and re.match(r"(?:by|after) ", rest)
        yield " ".join(filter(None, [subject, passive if shares_auxiliary else "", predicate])), following


def _parts(sentence: str) -> list[tuple[str, str]]:
    """The stretches between commas and conjunctions, each with the rest of the sentence."""
    parts, start = [], 0
    for gap in _BREAK.finditer(sentence):
        rest = sentence[gap.end() :].lstrip()
        joins_phrases = gap[0] == " " and rest.startswith("and ") and not _starts_clause(rest[4:])
        if joins_phrases or (_BEFORE_YEAR.search(sentence, 0, gap.start()) and re.match(r"\d{4}", rest)):
            continue
        if part := sentence[start : gap.start()].strip():
            parts.append((part, sentence[gap.start() :]))
        start = gap.end()
    return [*parts, (sentence[start:].strip(), "")]


def _starts_clause(text: str) -> bool:
    return _is_predicate(_FILLER.sub("", text)) or bool(re.match(r"(?:he|she|it|they|his|her|its|in \d+) ", text))


def _is_predicate(text: str) -> bool:
    verbs = grammar.verbs(text)
    return bool(verbs) and verbs[0].start == 0


def _is_fronted(part: str, topic: Topic) -> bool:
    """Whether a sentence's first part only sets the scene."""
    if _TIME.fullmatch(part) or _SUBORDINATE.match(part):
        return True
    if (time := _TIME.match(part)) and grammar.verbs(part[time.end() :]):
        return False
    return bool(_ADVERBIAL.match(part) or re.fullmatch(r"\w+ly", part)) and not _is_subject(part, topic)


def _resolved(clause: str, topic: Topic, topic_in_focus: bool) -> str:
    """The clause with the topic's name for an opening "it", "her" or "the bridge" that can only mean the topic."""
    first, _, rest = clause.partition(" ")
    name = topic.name if topic.name.startswith("The ") or not topic.takes_article else f"the {topic.name}"
    if topic_in_focus and first.lower() in topic.pronouns and not re.match(r"\w+ (?:\w+ ){1,2}(?:that|to) ", rest):
        return f"{name} {rest}" if first.lower() == topic.pronouns[0] else f"{name}'s {rest}"
    if (
        topic.noun
        and not topic.name.islower()
        and (generic := re.match(rf"[Tt]he {phrase_pattern(topic.noun)}", clause))
    ):
        after = clause[generic.end() :]
        if after.startswith(("'s ", "’s ")) or _is_predicate(_FILLER.sub("", after.lstrip())):
            return name + after
    return clause


def _is_subject(clause: str, topic: Topic) -> bool:
    found = mentions(clause, topic)
    return bool(found) and clause[: found[0].start()].lower() in ("", "the ", "a ", "an ")
