"""Essay questions, made from a title and a heading."""

import re

from unfounded.languages.english.questions import grammar
from unfounded.languages.patterns import word_set
from unfounded.languages.rules.questions import Topic

_NO_ESSAY = re.compile(
    r"references?|notes?|footnotes|sources|bibliography|further reading|external links?|see also|gallery|trivia"
    r"|miscellan\w+(?: topics)?|quot(?:es|ations)|(?:table of )?contents"
    r"|index|changelog|licen[cs]e|others?(?: \w+)?|(?:selected )?"
    r"(?:facts|information|topics|works|publications)|lists? of .*|examples?|conclusions?|credits|[\d\W]*",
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
            return [f'How does "{topic.title}" answer the question "{heading}" Explain in detail.']
        return [f'What does "{topic.title}" say about {_inside_sentence(heading)}? Explain in detail.']
    subject = f"the {topic.title}" if topic.takes_article and not topic.title.startswith("The ") else topic.title
    if topic.name.islower():
        subject = subject.replace(topic.title, topic.title[0].lower() + topic.title[1:])
    elif not topic.title.startswith(topic.name):
        subject = f"the {topic.title[0].lower()}{topic.title[1:]}"  # "the history of Peru"
    if is_whole:
        return [
            f"Give a detailed account of {subject}.",
            f"What are the main facts about {subject}? Explain in detail.",
        ]
    if _is_aspect(heading):
        aspect = f"the {heading.lower()} of {subject}"
        return [f"Describe {aspect} in detail.", f"What is known about {aspect}? Explain in detail."]
    return [f'Write in detail about {subject}, with a focus on "{heading}".']


def _is_aspect(heading: str) -> bool:
    phrases = [phrase.split() for phrase in re.split(r", (?:and )?| and ", heading.lower())]
    return all(0 < len(words) <= 2 and words[-1] in _ASPECTS and not grammar.is_grammar(words[0]) for words in phrases)


def _inside_sentence(heading: str) -> str:
    is_plain_phrase = heading[1:].islower() and not grammar.is_grammar(heading.split()[0]) and heading.count(" ") < 3
    return heading.lower() if is_plain_phrase and heading.split()[0].endswith(("ing", "s")) else f'"{heading}"'
