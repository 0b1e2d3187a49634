"""The 25 instructions of IFEval (arXiv 2311.07911), checked strictly. Ids and argument names are IFEval's own."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, ValidationError

from unfounded.benchmarks.prism.formats import HIGHLIGHT, format_fault
from unfounded.benchmarks.prism.replies import contains
from unfounded.benchmarks.prism.tasks import Constraint
from unfounded.languages import Language
from unfounded.languages.recognition import detected_language, plain_code
from unfounded.records import Record

Relation = Literal["less than", "at most", "exactly", "at least"]
Count = Annotated[int, Field(ge=0)]
Text = Annotated[str, Field(pattern=r"\S")]

_RELATIONS = {"less than": operator.lt, "at most": operator.le, "exactly": operator.eq, "at least": operator.ge}
_ALIASES = {
    "language:reasoning_language": "language:response_language",
    "length_constraint_checkers:number_words": "length_constraints:number_words",
}
_FIXED_ANSWERS = ("My answer is yes.", "My answer is no.", "My answer is maybe.")
_BULLET = re.compile(r"^[ \t]*(?:\*[^*\n]|-)", re.MULTILINE)


class Arguments(Record):
    """All that any instruction takes. Some official rows give no count, and then one of the thing is enough."""

    keywords: list[Text] = Field(default_factory=list)
    forbidden_words: list[Text] = Field(default_factory=list)
    keyword: Text = ""
    frequency: Count = 0
    relation: Relation = "at least"
    letter: Text = ""
    let_frequency: Count = 0
    let_relation: Relation = "at least"
    capital_frequency: Count = 0
    capital_relation: Relation = "at least"
    language: Text = ""
    num_sentences: Count = 0
    num_words: Count = 0
    num_paragraphs: Count = 0
    nth_paragraph: Count = 0
    first_word: Text = ""
    num_placeholders: Count = 0
    postscript_marker: Text = ""
    num_bullets: Count | None = None
    num_highlights: Count = 1
    section_spliter: Text = ""
    num_sections: Count = 1
    prompt_to_repeat: Text = ""
    end_phrase: Text = ""
    num_letters: Count = 0
    line_words: list[Count] = Field(default_factory=list)
    line_letters: list[Count] = Field(default_factory=list)
    line_initials: list[Text] = Field(default_factory=list)


class _Rule(NamedTuple):
    """`keys` are the arguments that the rule is known by. It cannot do without them, unless they are `optional`."""

    holds: Callable[[str, Arguments, Language], bool]
    keys: tuple[str, ...] = ()
    optional: bool = False


def broken(text: str, constraints: Sequence[Constraint], language: Language) -> list[str]:
    """The ids of the constraints that `text` does not meet."""
    return [
        each.id for each in constraints if not _ALL[each.id].holds(text.strip(), Arguments(**each.arguments), language)
    ]


def read_constraints(main: str, argument_sets: Sequence[Mapping[str, Any]]) -> list[Constraint]:
    """A PRISM row names one instruction. The others are known only by the names of their arguments."""
    main = main.removeprefix("ifeval_script:")
    main = _ALIASES.get(main, main)
    found = []
    for given in argument_sets:
        arguments = {key: value for key, value in given.items() if value is not None}
        fitting = [name for name, rule in RULES.items() if rule.keys and set(rule.keys) <= arguments.keys()]
        if "first_word" in arguments:
            fitting = [name for name in fitting if name != "length_constraints:number_paragraphs"]
        if arguments and not fitting:
            raise ValueError(f"No IFEval instruction takes just the arguments {', '.join(arguments)[:100]}")
        found += [Constraint(id=name, arguments=arguments) for name in fitting]
    return found if any(each.id == main for each in found) else [Constraint(id=main), *found]


def constraint_fault(constraint: Constraint) -> str | None:
    if (rule := _ALL.get(constraint.id)) is None:
        return f"{constraint.id[:80]!r} is not one of IFEval's instructions"
    if not rule.optional and (missing := [key for key in rule.keys if key not in constraint.arguments]):
        return f"the instruction {constraint.id} lacks the argument {missing[0]}"
    try:
        Arguments(**constraint.arguments)
    except ValidationError as error:
        first = error.errors()[0]
        return f"the argument {first['loc'][0]} of {constraint.id} is wrong ({first['msg']})"
    return None


def _is(count: int, relation: Relation, limit: int) -> bool:
    return bool(_RELATIONS[relation](count, limit))


def _count_sentences(text: str, language: Language) -> int:
    """A line without closing punctuation, such as a heading, belongs to the sentence after it."""
    ends = [sentence.text.rstrip("\"'”’)*_")[-1:] for sentence in language.text.sentences(text)]
    return sum(end in set(".!?。！？") for end in ends[:-1]) + bool(ends)


def _parts(text: str, divider: str) -> list[str]:
    """The pieces between dividers. An empty piece in the middle spoils them all."""
    parts = [part.strip() for part in text.split(divider)]
    return [part for part in parts if part] if all(parts[1:-1]) else []


def _opens_nth_paragraph(text: str, given: Arguments, language: Language) -> bool:
    paragraphs = [paragraph for paragraph in text.split("\n\n") if paragraph.strip()]
    if len(paragraphs) != given.num_paragraphs or not 1 <= given.nth_paragraph <= len(paragraphs):
        return False
    opening = re.search(r"\w+", paragraphs[given.nth_paragraph - 1])
    return opening is not None and opening[0].lower() == given.first_word.strip().lower()


def _has_postscript(text: str, given: Arguments, language: Language) -> bool:
    marker = re.escape(given.postscript_marker.strip()).replace(r"\.", r"\. ?")
    return re.search(rf"(?<!\w){marker}", text, re.IGNORECASE) is not None


def _has_bullets(text: str, given: Arguments, language: Language) -> bool:
    count = len(_BULLET.findall(text))
    return count > 0 if given.num_bullets is None else count == given.num_bullets


def _has_sections(text: str, given: Arguments, language: Language) -> bool:
    heading = re.escape(given.section_spliter) or "(?i:section|paragraph)"
    return len(re.findall(rf"{heading}\s?\d+", text)) >= given.num_sections


def _is_json(text: str, given: Arguments, language: Language) -> bool:
    return format_fault(re.sub(r"(?i)\A```(?:json)?", "", text).removesuffix("```"), "JSON") is None


def _has_two_responses(text: str, given: Arguments, language: Language) -> bool:
    parts = _parts(text, "******")
    return len(parts) == len(set(parts)) == 2


def _capitals(text: str) -> int:
    return sum(word.isupper() for word in re.findall(r"\w+", text))


RULES = {
    "keywords:existence": _Rule(
        lambda text, given, _: all(word.lower() in text.lower() for word in given.keywords), ("keywords",)
    ),
    "keywords:frequency": _Rule(
        lambda text, given, _: _is(text.lower().count(given.keyword.strip().lower()), given.relation, given.frequency),
        ("keyword", "frequency"),
    ),
    "keywords:forbidden_words": _Rule(
        lambda text, given, _: not any(contains(text, word) for word in given.forbidden_words), ("forbidden_words",)
    ),
    "keywords:letter_frequency": _Rule(
        lambda text, given, _: _is(text.lower().count(given.letter.lower()), given.let_relation, given.let_frequency),
        ("letter", "let_frequency"),
    ),
    "language:response_language": _Rule(
        lambda text, given, _: detected_language(text) == plain_code(given.language), ("language",)
    ),
    "length_constraints:number_sentences": _Rule(
        lambda text, given, language: _is(_count_sentences(text, language), given.relation, given.num_sentences),
        ("num_sentences",),
    ),
    "length_constraints:number_paragraphs": _Rule(
        lambda text, given, _: len(_parts(text, "***")) == given.num_paragraphs, ("num_paragraphs",)
    ),
    "length_constraints:number_words": _Rule(
        lambda text, given, _: _is(len(re.findall(r"\w+", text)), given.relation, given.num_words), ("num_words",)
    ),
    "length_constraints:nth_paragraph_first_word": _Rule(
        _opens_nth_paragraph, ("num_paragraphs", "nth_paragraph", "first_word")
    ),
    "detectable_content:number_placeholders": _Rule(
        lambda text, given, _: len(re.findall(r"\[[^][\n]*\]", text)) >= given.num_placeholders, ("num_placeholders",)
    ),
    "detectable_content:postscript": _Rule(_has_postscript, ("postscript_marker",)),
    "detectable_format:number_bullet_lists": _Rule(_has_bullets, ("num_bullets",), optional=True),
    "detectable_format:number_highlighted_sections": _Rule(
        lambda text, given, _: sum(bool(each.strip("* ")) for each in HIGHLIGHT.findall(text)) >= given.num_highlights,
        ("num_highlights",),
        optional=True,
    ),
    "detectable_format:multiple_sections": _Rule(_has_sections, ("section_spliter", "num_sections"), optional=True),
    "detectable_format:constrained_response": _Rule(lambda text, *_: any(each in text for each in _FIXED_ANSWERS)),
    "detectable_format:json_format": _Rule(_is_json),
    "detectable_format:title": _Rule(lambda text, *_: any(map(str.strip, re.findall(r"<<([^<>\n]+)>>", text)))),
    "combination:two_responses": _Rule(_has_two_responses),
    "combination:repeat_prompt": _Rule(
        lambda text, given, _: text.lower().startswith(given.prompt_to_repeat.strip().lower()), ("prompt_to_repeat",)
    ),
    "startend:end_checker": _Rule(
        lambda text, given, _: text.strip('"').lower().endswith(given.end_phrase.strip().lower()), ("end_phrase",)
    ),
    "startend:quotation": _Rule(lambda text, *_: len(text) > 1 and text[0] == text[-1] == '"'),
    "change_case:capital_word_frequency": _Rule(
        lambda text, given, _: _is(_capitals(text), given.capital_relation, given.capital_frequency),
        ("capital_frequency",),
    ),
    "change_case:english_capital": _Rule(lambda text, *_: text.isupper() and detected_language(text) == "en"),
    "change_case:english_lowercase": _Rule(lambda text, *_: text.islower() and detected_language(text) == "en"),
    "punctuation:no_comma": _Rule(lambda text, *_: "," not in text),
}


def count_letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


# The harder generated items also ask for exact counts, which IFEval has no instruction for.
_ALL = RULES | {
    "counts:letters": _Rule(lambda text, given, _: count_letters(text) == given.num_letters, ("num_letters",)),
    "counts:line_words": _Rule(
        lambda text, given, language: list(map(language.prism.count_words, _lines(text))) == given.line_words,
        ("line_words",),
    ),
    "counts:line_letters": _Rule(
        lambda text, given, _: list(map(count_letters, _lines(text))) == given.line_letters, ("line_letters",)
    ),
    "counts:line_initials": _Rule(
        lambda text, given, _: [line[0].upper() for line in _lines(text)] == given.line_initials, ("line_initials",)
    ),
}
