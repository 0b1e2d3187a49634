"""Essay questions, made from a title and a heading."""

import re

from unfounded.languages.english.questions import grammar
from unfounded.languages.patterns import word_set
from unfounded.languages.rules.questions import Topic

_NO_ESSAY = re.compile(
    r"references?|notes?|footnotes|sources|bibliography|further reading|external links?|see also|gallery|trivia"
    r"|miscellan\w+(?: topics)?|quot(?:es|ations)|(?:table of )?contents"
    r"|index|changelog|licen[cs]e|others?(?: \w+)?|(?:selected )?"
    r"(?:facts|information|topics|works|publications)|lists? of .*|examples?|conclusions?|credits|[\d\W]*(?::.*)?",
    re.IGNORECASE,
)
_WHOLE_TOPIC = re.compile(r"overview|introduction|summary|about|general|basics|general information", re.IGNORECASE)
# Nouns after which "of <topic>" reads well.
_ASPECTS = word_set(
    """history geography economy culture climate demographics politics government legacy life career biography death
    origins origin etymology development design construction structure characteristics properties uses applications
    behaviour behavior ecology habitat distribution diet reproduction taxonomy classification evolution discovery
    production influence reception plot background aftermath causes effects impact architecture education childhood
    youth reign appearance anatomy biology geology composition occurrence operation decline works philosophy themes
    style population symptoms treatment diagnosis features significance conservation range course rules formation"""
)


def essay_questions(topic: Topic, heading: str, is_opening: bool) -> list[str]:
    heading = re.sub(r"^\d+(?:\.\d+)*[.)]? (?=[A-Z])", "", " ".join(heading.split())).strip(" :.")
    is_whole = not heading or heading == topic.title or _WHOLE_TOPIC.fullmatch(heading)
    if not topic.title or (not heading and not is_opening) or (not is_whole and _NO_ESSAY.fullmatch(heading)):
        return []
    if topic.is_manual:
        if is_whole:
            return [f'What does "{topic.title}" cover, and what are its main points?']
        if heading.endswith("?"):
            return [f'How does "{topic.title}" answer the question "{heading}" I need the details.']
        return [f'What does "{topic.title}" say about {_inside_sentence(heading)}? I need the details.']
    subject = f"the {topic.title}" if topic.takes_article and not topic.title.startswith("The ") else topic.title
    if topic.plural and not topic.qualifier:
        subject = topic.plural
    elif topic.name.islower():
        subject = subject.replace(topic.title, topic.title[0].lower() + topic.title[1:])
    elif not topic.title.startswith(topic.name):
        subject = f"the {topic.title[0].lower()}{topic.title[1:]}"  # "the history of Peru"
    if is_whole:
        return [
            f"Can you give me a detailed overview of {subject}?",
            f"I keep hearing about {subject}. What should I know? A few paragraphs would be great.",
            f"Tell me about {subject} in some detail.",
        ]
    if _is_aspect(heading):
        aspect = f"the {heading.lower()} of {subject}"
        return [
            f"Can you tell me about {aspect} in some detail?",
            f"I'm curious about {aspect}. Could you walk me through it?",
            f"What do we know about {aspect}? Please go into detail.",
        ]
    if heading.endswith("?"):
        return [f"I have a question about {subject}. {heading} Please go into detail."]
    part = _as_phrase(heading, topic)
    return [
        f"I'm reading up on {subject}. Can you tell me more about {part}?",
        f"I'm writing a piece on {subject}, and need a few paragraphs on {part}. Can you help?",
    ]


def _as_phrase(heading: str, topic: Topic) -> str:
    """A heading as it would stand in a sentence: "her years in Paris", "the Norman conquest"."""
    first, *rest = heading.split()
    words = [word.lower() if word.lower() in _ASPECTS else word for word in rest]
    if first.lower() in grammar.PREPOSITIONS:  # "In fiction", "After the war"
        return " ".join([topic.pronouns[2] if topic.pronouns else "it", first.lower(), *words])
    is_name = (first in topic.proper_words and not grammar.is_grammar(first)) or not first[1:].islower()
    # Nothing owns "controlling fire", or the "induced earthquakes" of earthquakes.
    is_owned = not (is_name or grammar.is_grammar(first) or topic.name.islower() or first[0].isdigit())
    owner = [topic.pronouns[1] if topic.pronouns else "its"] if is_owned else ["the"] * first[0].isdigit()
    return " ".join([*owner, first if is_name else first.lower(), *words])


def _is_aspect(heading: str) -> bool:
    phrases = [phrase.split() for phrase in re.split(r", (?:and )?| and ", heading.lower())]
    return all(0 < len(words) <= 2 and words[-1] in _ASPECTS and not grammar.is_grammar(words[0]) for words in phrases)


def _inside_sentence(heading: str) -> str:
    is_plain_phrase = heading[1:].islower() and not grammar.is_grammar(heading.split()[0]) and heading.count(" ") < 3
    return heading.lower() if is_plain_phrase and heading.split()[0].endswith(("ing", "s")) else f'"{heading}"'
