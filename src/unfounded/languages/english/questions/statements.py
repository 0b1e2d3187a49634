"""From a paragraph to short clauses that stand alone, each with the topic called by its name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from unfounded.languages.english.lexicon import MONTH, WEEKDAY
from unfounded.languages.english.questions import grammar, nouns
from unfounded.languages.english.questions.grammar import TEXT, phrase_pattern
from unfounded.languages.english.questions.topic import is_subject, mentions, opens_with
from unfounded.languages.patterns import word_set
from unfounded.languages.rules.questions import Topic

_LONGEST_SENTENCE = 500
_LONGEST_STATEMENT_WORDS = 28

# What is doubted, denied, only said, or true only for now has no lasting answer.
_UNSETTLED = re.compile(
    r"n['’]t\b|\b(?:not|cannot|never|no|nor|neither|might|could|would|if|unless|perhaps|possibl[ey]|probabl[ey]|likely"
    r"|alleged(?:ly)?|reported(?:ly)?|supposed(?:ly)?|apparently|believe[sd]?|thought|claim(?:s|ed)?|said|says?"
    r"|suggest(?:s|ed)?|argue[sd]?|legends?|rumou?r(?:s|ed)?|according|expected|planned|scheduled|estimated?s?"
    r"|current(?:ly)?|recent(?:ly)?|today|now|presently|still|sometimes|often|again|either|example"
    r"|yesterday|tomorrow|upcoming|told|last (?:week|month|year|season)"
    rf"|{WEEKDAY}(?!,? (?:\d|[A-Z]\w+ \d)))\b",
    re.IGNORECASE,
)
_RULES = re.compile(r"\b(?:must be reported|no later than)\b")  # these only look unsettled
_UNSETTLED_OUTSIDE_MANUALS = re.compile(r"\b(?:may|can|will|should)\b")
# What is one of several, or may have happened more than once.
_NOT_THE_ONLY_CASE = re.compile(
    r"\b(?:one of|such as|includ\w+|among\w*|another|other|several|many|some|returned|visited|travell?ed|further)\b"
    r"|\b(?:amounted|attempted|tried|nearly|thereafter|(?:started|began) \w+ing|had (?!been)\w+ed)\b"
    r"|\bthere\b(?! (?:is|are|was|were))",
    re.IGNORECASE,
)
_PRONOUNS = word_set("he his him she her it its they their them this these those such")

# Punctuation, or the space before a conjunction.
_BREAK = re.compile(
    r"(?<!\d),|,(?!\d)|[;:](?= )| [-–—]+ |—"
    r"| (?=(?:and|but|which|whose|who|whom|where|when|while|whilst|until|although|though|because|whereas|so) )"
)
_BEFORE_YEAR = re.compile(rf"{MONTH}(?: \d\d?)?$")
_SUBORDINATE = re.compile(r"(?:when|while|although|though|because|since|as|once|after|before|however)\b", re.IGNORECASE)
_FILLER = re.compile(r"\b(?:also|then|(?<!s )later|eventually|finally|subsequently|soon|thus|therefore|itself) ")
# "On 3 May 1890"
_TIME = re.compile(rf"(?:In|On) (?:\d\d? )?(?:{MONTH},? )?(?:\d\d?,? )?\d{{3,4}}(?: (?:BCE?|AD|CE))?|By default")
# An opening phrase that limits where the clause holds: "In Wales"
_SETTING = re.compile(r"(?:In|Within|For|Under|Among|Outside|Until|By) (?!\d|addition|fact|particular)")
_ADVERBIAL = re.compile(rf"(?:{'|'.join(sorted(grammar.PREPOSITIONS))}|\w+ing|\w+ed|born)(?![\w-])", re.IGNORECASE)
_APPOSITION = re.compile(
    r"(?P<owner>['’]s|\b[Hh](?:is|er)) (?P<role>(?:first|second|third|fourth|debut) (?:[a-z-]+ )?[a-z]+|father|mother)"
    r',? (?P<name>"?[A-Z][^,;:.]{2,60}?)(?=, (?![A-Z]|and )|\.$| (?:in \d{4}|was|were|which)\b)'
)
# "her novel, Tin Kite, in 1903"
_SET_OFF = re.compile(
    rf"""\b({"|".join(sorted(nouns.BEFORE["work"]))}), ("?[A-Z][^,;:.]{{2,60}}?)(?:,(?= (?:in|was) )|(?=\.$))"""
)
_KIN = re.compile(rf"\b(?:{'|'.join(sorted(nouns.KIN))})\b")
_AFTER_PASSIVE = ("in ", "into ", "on ", "at ", "to ", "after ")
_MOSTLY_ACTIVE = word_set("died retired resigned graduated opened closed ended took went came became sank")


@dataclass(frozen=True)
class Statement:
    """A clause, reworded to stand alone.

    Attributes:
        following: What comes after it in its sentence. It shows whether the clause ends in a list.
        lost_setting: Words before it that set the scene, such as "At the height of its power", were left off.
    """

    text: str
    following: str
    sentence: str
    lost_setting: bool


class _Part(NamedTuple):
    text: str
    following: str


def statements(paragraph: str, topic: Topic) -> Iterator[Statement]:
    """The clauses of `paragraph` that are about the topic; in a manual, all are. Each has a verb."""
    is_person = topic.pronouns[:1] in (("he",), ("she",))
    # Whether "she" or "the bridge" would be the topic. An "it" that opens a paragraph may point at a list or a heading.
    in_focus = not paragraph.startswith(("It ", "Its "))
    for sentence in TEXT.sentences(paragraph):
        if len(sentence.text) > _LONGEST_SENTENCE or not sentence.text.endswith((".", '."', ".”")):
            in_focus = False
            continue
        plain = _SET_OFF.sub(r"\1 \2", grammar.without_brackets(sentence.text))
        clauses = (
            list(_clauses(_with_full_names(plain, topic), topic, in_focus))
            if _may_be_about(plain, topic, in_focus)
            else []
        )
        is_about = bool(clauses) and (
            is_subject(clauses[0].text, topic) or (is_person and _owns(clauses[0].text, topic))
        )
        was_in_focus, in_focus = in_focus, is_about or (is_person and in_focus and not _has_others(plain, topic))
        if _is_unsettled(plain, topic):
            continue
        for text in _appositions(_with_full_names(plain, topic), topic, was_in_focus or is_about):
            yield Statement(text, "", sentence.text, lost_setting=False)
        first = _parts(plain)[0].text if clauses else ""
        lost_setting = " " in first and _is_fronted(first, topic) and not _TIME.fullmatch(first)
        for clause, following in clauses:
            text = f"{clause[0].upper()}{clause[1:]}."
            if _stands_alone(text, topic):
                yield Statement(text, following, sentence.text, lost_setting)


def _appositions(sentence: str, topic: Topic, in_focus: bool) -> Iterator[str]:
    """From "her first novel, Tin Kite, sold well": Ada Quill's first novel was Tin Kite."""
    for found in _APPOSITION.finditer(sentence):
        before, name = sentence[: found.start()], found["name"].strip('"')
        is_named = any(mention.end() == found.start() for mention in mentions(sentence, topic))
        others = [each for each in grammar.names(before) if each.start and each.text not in topic.name]
        is_owner = found["owner"].lower() in topic.pronouns[1:2] and in_focus and not others
        if (is_named or is_owner) and _is_name(re.sub("^(?:The|A) ", "", name)):
            yield f"{'The ' * topic.takes_article}{topic.name}'s {found['role']} was {name}."


def _may_be_about(sentence: str, topic: Topic, in_focus: bool) -> bool:
    """It spares most sentences the cost of being taken apart."""
    text = sentence.lower()
    names = [
        topic.name.removeprefix("The "),
        *topic.short_names,
        *([f"the {topic.noun} ", f"the {topic.noun}'"] * in_focus),
    ]
    if topic.is_manual or topic.is_untitled or any(name.lower() in text for name in names):
        return True
    return in_focus and not set(topic.pronouns).isdisjoint(text.split())


def _owns(clause: str, topic: Topic) -> bool:
    return opens_with(clause, topic) and not _KIN.search(clause)


def _has_others(sentence: str, topic: Topic) -> bool:
    """Whether it brings in someone that a "he" might mean."""
    names = [name.text for name in grammar.names(sentence) if name.text not in topic.name]
    return bool(_KIN.search(sentence)) or any(map(nouns.may_be_person, names))


def _is_unsettled(sentence: str, topic: Topic) -> bool:
    if topic.is_manual:
        return bool(_UNSETTLED.search(_RULES.sub("", sentence)))
    return bool(_UNSETTLED.search(sentence) or _UNSETTLED_OUTSIDE_MANUALS.search(sentence))


def _stands_alone(text: str, topic: Topic) -> bool:
    if len(text.split()) > _LONGEST_STATEMENT_WORDS or _NOT_THE_ONLY_CASE.search(text) or not grammar.verbs(text):
        return False
    if not (topic.is_manual or mentions(text, topic)):
        return False
    pronouns = {word.lower() for word in grammar.words(text.replace(topic.name, ""))} & _PRONOUNS
    # A possessive points back at the clause's own subject. Any other pronoun points outside it.
    owners = {"its", "their"} if topic.is_manual else set(topic.pronouns[1:2] if opens_with(text, topic) else ())
    return pronouns <= owners and text.split()[0].lower() not in _PRONOUNS


def _with_full_names(sentence: str, topic: Topic) -> str:
    for found in reversed(grammar.names(sentence) if topic.short_names else []):
        before = sentence[: found.start].split()[-1:] or [""]
        around = sentence[max(0, found.start - len(topic.name)) : found.end + len(topic.name)]
        is_inside_name = topic.name in around or (grammar.is_particle(before[0]) and before[0] != "of")
        is_inside_name |= bool(
            re.search(r" of [A-Z]\w+ and $", sentence[: found.start])
        )  # "College of William and Mary"
        if found.text in topic.short_names and not is_inside_name and before[0] not in ("The", "a", "an"):
            sentence = f"{sentence[: found.start]}{topic.name}{sentence[found.end :]}"
    return sentence


def _clauses(sentence: str, topic: Topic, in_focus: bool) -> Iterator[_Part]:
    """The main clause, with a date that came before it moved to its end; then the predicates that share its subject."""
    parts, time = _parts(sentence.removesuffix(".")), ""
    while len(parts) > 1 and _is_fronted(parts[0].text, topic):
        fronted = parts.pop(0).text
        if _TIME.fullmatch(fronted):
            time = fronted
        elif _SETTING.match(fronted):
            return  # the clause may be true only there
        elif grammar.verbs(fronted) and grammar.names(fronted[1:]):
            in_focus = False
    main, following = parts.pop(0)
    if (opening := _TIME.match(main)) and main[opening.end() :].startswith(" "):
        time, main = opening[0], main[opening.end() + 1 :]
    if not grammar.verbs(main) and len(parts) > 1 and following.startswith(",") and _is_predicate(parts[1].text):
        subject = parts[0].text if main.startswith("The ") and _is_name(parts[0].text) else main  # of an apposition
        main, following, parts = f"{subject} {parts[1].text}", parts[1].following, parts[2:]
    main = _resolved(_FILLER.sub("", main), topic, in_focus)
    verbs = grammar.verbs(main)
    if not verbs or not verbs[0].start or (_ADVERBIAL.match(main) and not opens_with(main, topic)):
        return
    if not _is_interrupted(following, parts):
        yield _Part(f"{main} {time[:1].lower()}{time[1:]}".strip(), following)
    yield from _shared_predicates(main, parts)


def _is_name(text: str) -> bool:
    return [name.text for name in grammar.names(text)] == [text]


def _is_interrupted(following: str, parts: list[_Part]) -> bool:
    """Whether a clause goes on after an aside: "placed Stanisław, her former lover, on the throne"."""
    if len(parts) < 2 or not (following.startswith(",") and parts[0].following.startswith(",")):
        return False
    aside, rest = parts[0].text, parts[1].text
    return aside.split()[0] in grammar.DETERMINERS and bool(_ADVERBIAL.match(rest))


def _shared_predicates(main: str, parts: list[_Part]) -> Iterator[_Part]:
    verb, *later = grammar.verbs(main)
    subject = main[: verb.start].strip()
    for part, following in parts:
        predicate = _FILLER.sub("", part.removeprefix("and "))
        if not part.startswith("and ") or not _is_predicate(predicate):
            if grammar.verbs(part):
                return  # another subject has come between
            continue
        first, _, rest = predicate.partition(" ")
        if verb.text in ("is", "was", "are", "were") and grammar.is_past(first):
            # "was proposed in 2002 and confirmed in 2005", but "was born in Ulm and died in Princeton"
            is_passive_too = later and later[0].text != "born" and first not in _MOSTLY_ACTIVE
            if rest.startswith("by ") or (is_passive_too and rest.startswith(_AFTER_PASSIVE)):
                predicate = f"{verb.text} {predicate}"
        yield _Part(f"{subject} {predicate}", following)


def _parts(sentence: str) -> list[_Part]:
    """The stretches between commas and conjunctions, each with the rest of the sentence."""
    parts, start = [], 0
    for gap in _BREAK.finditer(sentence):
        rest = sentence[gap.end() :].lstrip()
        joins_phrases = gap[0] == " " and rest.startswith("and ") and not _starts_clause(rest[4:])
        if joins_phrases or (re.match(r"\d{4}", rest) and _BEFORE_YEAR.search(sentence, 0, gap.start())):
            continue
        if part := sentence[start : gap.start()].strip():
            parts.append(_Part(part, sentence[gap.start() :]))
        start = gap.end()
    return [*parts, _Part(sentence[start:].strip(), "")]


def _starts_clause(text: str) -> bool:
    return _is_predicate(_FILLER.sub("", text)) or bool(re.match(r"(?:he|she|it|they|his|her|its|in \d+) ", text))


def _is_predicate(text: str) -> bool:
    return bool(grammar.verbs(text.partition(" ")[0]))


def _is_fronted(part: str, topic: Topic) -> bool:
    """Whether a sentence's first part only sets the scene."""
    if _TIME.fullmatch(part) or _SUBORDINATE.match(part):
        return True
    if (time := _TIME.match(part)) and grammar.verbs(part[time.end() :]):
        return False
    return bool(_ADVERBIAL.match(part) or re.fullmatch(r"\w+ly", part)) and not opens_with(part, topic)


def _resolved(clause: str, topic: Topic, in_focus: bool) -> str:
    """The clause with the topic's name for an "it", a "her" or a "the bridge" that can only mean the topic."""
    name = f"the {topic.name}" if topic.takes_article else topic.name
    first, _, rest = clause.partition(" ")
    verbs = grammar.verbs(clause)
    if in_focus and topic.pronouns and verbs:
        is_empty_subject = re.match(r"(?:is|was) (?:\w+ ){1,2}that |(?:is|was) (?!\w+ed|built)\w+ to ", rest)
        if first.lower() in topic.pronouns[:2] and not is_empty_subject:
            return f"{name} {rest}" if first.lower() == topic.pronouns[0] else f"{name}'s {rest}"
        done_to = re.match(rf" {topic.pronouns[2]}(?= (?:in|on) \d)", clause[verbs[0].end :])
        if done_to and grammar.names(clause[: verbs[0].start]) and not mentions(clause, topic):
            return f"{clause[: verbs[0].end]} {name}{clause[verbs[0].end + done_to.end() :]}"
    generic = re.match(rf"[Tt]he {phrase_pattern(topic.noun)}", clause) if topic.noun else None
    if generic and in_focus and not topic.name.islower():
        after = clause[generic.end() :]
        if after.startswith(("'s ", "’s ")) or _is_predicate(after.lstrip()):
            return name + after
    return clause
