"""How a document refers to what it is about."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from unfounded.languages.english.questions import grammar
from unfounded.languages.english.questions.grammar import TEXT, phrase_pattern
from unfounded.languages.patterns import word_set
from unfounded.languages.rules.questions import Topic

_READ_CHARACTERS = 20_000  # enough to show a document's habits
_QUALIFIER = re.compile(r"(.+) \(([^()]+)\)")
_ASPECT = re.compile(r"(?:History|Economy|Geography|Politics|Culture|Climate|Demographics) of (?:the )?([A-Z].*)")
_INSTRUCTION = re.compile(r"\b(?:[Yy]ou|[Yy]our|[Pp]lease|by default|must)\b")
_QUOTATION = re.compile(r"[\"“][^\"“”]*[\"”]")
_WORDS_PER_INSTRUCTION = 100
_SHORT_DOCUMENT_WORDS = 1_000
# The dates after a person's name: "(born 1950", "(1850-1931"
_LIFE = re.compile(r"\((?:[^()]{0,120}\b(?:born|died)\b|[^()]{0,160}\d{2}[^()]{0,20}[-–—][^()]{0,40}\d{2})")
# "is a long, narrow railway bridge"
_DEFINITION = re.compile(r"\b(?:is|was|are|were) (?:an?|the) (?:[a-z-]+, )*([^,.;:]+)")
# The verb of a definition.
_COPULA = re.compile(r"\b(?:(?:is|was) |(?:are|were) (?!\w+ed\b|kept|taken|made|sent|paid|run)|refers |means )")
_LIST = re.compile(r"(?:List|Timeline) of |\d+(?:\w\w century)?$")
# A title that names nothing: "doc-17", "a1b2.txt"
_LABEL = re.compile(r"(?i:untitled|document|doc|page|row|file)?[\W\d_]*|\S*\d\S*")
_FORM_OF_ADDRESS = re.compile(r"(?:Mr|Mrs|Ms|Miss|Dr)\b")
_RANKS = word_set("Great Elder Younger Jr Sr Saint")


def read_topic(title: str, paragraphs: Sequence[str]) -> Topic:
    whole = "\n".join(paragraphs)
    text = whole[:_READ_CHARACTERS]
    title = " ".join(title.split())
    proper_words = frozenset(re.findall(r"(?<=[\w,] )[^\W\d_a-z]\w*", whole))
    if _LABEL.fullmatch(title) and not (title and re.search(phrase_pattern(title), text[:1_000])):
        name = _main_name(text)
        return Topic(name, name, short_names=_short_names(name, text), is_untitled=True, proper_words=proper_words)
    qualified = _QUALIFIER.fullmatch(title)
    name, qualifier = qualified.groups() if qualified else (title, "")
    topic = Topic(title, name, qualifier, proper_words=proper_words)
    opening = [sentence.text for sentence in TEXT.sentences(text[:1_000])][:3] or [""]
    if aspect := _ASPECT.fullmatch(name):
        return replace(topic, name=aspect[1])
    if _is_manual(name, opening[0], text):
        return replace(topic, is_manual=True)
    takes_article = _takes_article(name, text)
    if not takes_article and (pronouns := _personal_pronouns(name, opening, text)):
        return replace(topic, short_names=_short_names(name, text), pronouns=pronouns)
    name = _as_written(name, text)
    topic = replace(topic, plural=_plural(name, text))
    return replace(topic, name=name, noun=_noun(opening[0]), pronouns=("it", "its", "it"), takes_article=takes_article)


def _plural(name: str, text: str) -> str:
    forms = re.findall(rf"(?<![\w-]){re.escape(name)}(e?s)?(?![\w-])", text.lower()) if name.islower() else []
    endings = [each for each in forms if each]
    return name + endings[0] if 3 * len(endings) > len(forms) else ""


def _main_name(text: str) -> str:
    """The full name that a text dwells on. It stands in for a title that is only a label, such as "doc-17"."""
    counts = Counter(name.text for name in grammar.names(text))
    uses = {name: count + counts[name.split()[-1]] for name, count in counts.items() if _is_full(name)}
    return max(uses, key=uses.__getitem__, default="")


def _is_full(name: str) -> bool:
    return " " in name and not _FORM_OF_ADDRESS.match(name)


def _is_manual(name: str, opening: str, text: str) -> bool:
    if _LIFE.search(opening):
        return False
    length = len(text.split())
    instructions = len(_INSTRUCTION.findall(_QUOTATION.sub("", text)))
    if instructions >= 2 and instructions * _WORDS_PER_INSTRUCTION >= length:
        return True
    # An encyclopedia opens by defining its title. Any other long text is about too many things for a title to place.
    defined, *definition = _COPULA.split(opening, maxsplit=1)
    defines_title = definition and grammar.lemmas(name) & grammar.lemmas(defined)
    return length < _SHORT_DOCUMENT_WORDS and not defines_title and not _LIST.match(name)


def _takes_article(name: str, text: str) -> bool:
    """Whether the first use of the name has one, or most do. "The Macau Peninsula" is no use of "Macau"."""
    uses = re.findall(rf"(?i:(\bthe )?{phrase_pattern(name)})(?! [A-Z])", text)
    return bool(uses and uses[0] and text.startswith("The ")) or 2 * sum(map(bool, uses)) > len(uses)


def _personal_pronouns(name: str, opening: Sequence[str], text: str) -> tuple[str, ...]:
    """Those of the person that the document is about, or none."""
    counts = Counter(word.lower() for word in grammar.words(text))
    male, female, neuter = counts["he"] + counts["his"], counts["she"] + counts["her"], counts["it"] + counts["its"]
    has_life = _LIFE.search(opening[0]) or any(re.match(r"(?:He|She|His|Her) ", sentence) for sentence in opening)
    is_event = re.search(r"\b(?:War|Battle|Revolution|Empire|Crusade|Dynasty|Siege|Expedition)\b", name)
    is_phrase = any(word.islower() and not grammar.is_particle(word) for word in name.split())
    if is_event or is_phrase or max(male, female) <= (neuter / 2 if has_life else 3 * neuter + 3):
        return ()
    return ("he", "his", "him") if male > female else ("she", "her", "her")


def _short_names(name: str, text: str) -> tuple[str, ...]:
    """The part of a person's name that the text mostly uses alone: a surname, or a monarch's first name."""
    parts = [word for word in name.split(",")[0].split() if word[0].isupper() and len(word) > 2]
    if " of " in name or " the " in name:
        parts = parts[:1]
    alone = Counter(found.text for found in grammar.names(text))
    used = [part for part in parts if alone[part] and part not in _RANKS and part != name]
    return (max(used, key=alone.__getitem__),) if used else ()


def _as_written(name: str, text: str) -> str:
    """A title starts with a capital whatever it is; inside a sentence the text shows its real case."""
    forms = Counter(re.findall(rf"(?<=[\w,] ){re.escape(name)}(?=e?s?\b)", text, re.IGNORECASE))
    return name if not forms or name.startswith("The ") else forms.most_common(1)[0][0]


def _noun(opening: str) -> str:
    """The head of the definition: "bridge" in "... is a cantilever railway bridge across the Firth of Forth"."""
    definition = _DEFINITION.search(grammar.without_brackets(opening))
    head = ""
    for word in definition[1].split() if definition else []:
        is_participle = grammar.is_past(word) or (word.endswith("ing") and word != "painting")
        if grammar.is_grammar(word) or (head and is_participle):
            break
        head = word
    return head if head.isalpha() and head.islower() else ""


def mentions(text: str, topic: Topic) -> list[re.Match[str]]:
    """Where `text` calls the topic by its full name, and not as a part of some longer name."""
    longer = grammar.names(text)
    pattern = phrase_pattern(topic.name)
    if topic.is_untitled:  # any full name can anchor a question
        pattern = next((phrase_pattern(name.text) for name in longer if _is_full(name.text)), "(?!)")
    elif topic.name.islower():
        pattern = rf"(?i:(?<![\w-]){re.escape(topic.name)}(?:e?s)?(?![\w-]))"
    elif topic.name.startswith("The "):
        pattern = rf"[Tt]he {phrase_pattern(topic.name[4:])}"
    return [
        match
        for match in re.finditer(pattern, text)
        if not any(_swallows(name.start, name.end, match) for name in longer)
    ]


def opens_with(clause: str, topic: Topic) -> bool:
    found = mentions(clause, topic)
    return bool(found) and clause[: found[0].start()].lower() in ("", "the ", "a ", "an ")


def is_subject(clause: str, topic: Topic) -> bool:
    """Whether the topic is the whole subject, as it is not in "Peru's capital is Lima"."""
    if not opens_with(clause, topic):
        return False
    between = clause[mentions(clause, topic)[0].end() : grammar.verbs(clause)[0].start]
    return all(word == "first" or word.endswith("ly") for word in between.split())


def _swallows(start: int, end: int, mention: re.Match[str]) -> bool:
    if start >= mention.end() or end <= mention.start():
        return False
    before, after = mention.string[start : mention.start()], mention.string[mention.end() : end]
    return bool(before and not before.endswith((" of ", " of the ", " the "))) or bool(after and after[0] not in "'’")
