"""Instruction-following error: easy requests under rules that a checker tests, each with a reply that passes."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from unfounded.benchmarks.prism.generators.kit import Draft, Kit
from unfounded.benchmarks.prism.ifeval import count_letters
from unfounded.benchmarks.prism.replies import contains
from unfounded.benchmarks.prism.tasks import Constraint
from unfounded.languages.rules.prism import FOREIGN_REPLIES

_LATIN = ("de", "en", "es", "fr")
_LAYOUTS: dict[str, Callable[[dict[str, str]], str]] = {
    "JSON": lambda record: json.dumps(record, ensure_ascii=False),
    "YAML": lambda record: "\n".join(f"{key}: {value}" for key, value in record.items()),
    "CSV": lambda record: f"{','.join(record)}\n{','.join(record.values())}",
    "XML": lambda record: f"<record>{''.join(f'<{key}>{value}</{key}>' for key, value in record.items())}</record>",
}


def data_schema(kit: Kit) -> Draft:
    """From level 3, some fields must be worked out from the others."""
    name, town, *streets = kit.coin(3 if kit.level < 5 else 10)
    street = "".join(streets).capitalize()
    whole = f"{name}{town}{street if kit.level >= 4 else ''}".lower()
    given = {"name": name, "town": town, "age": str(kit.chance.randint(18, 90)), "street": street}
    derived = {"length": str(len(whole)), "code": whole[::-1], "sorted": "".join(sorted(whole))}
    values = dict([*given.items(), *derived.items()][: kit.by_level(2, 3, 5, 7)])
    parts = [kit.say(f"{part}_key") for part in ("name", "town", "street")][: kit.level - 1]
    fields = [
        kit.say(
            "field" if part in given else f"{part}_field",
            key=kit.say(f"{part}_key"),
            value=value,
            parts=", ".join(parts),
        )
        for part, value in values.items()
    ]
    record = {kit.say(f"{part}_key"): value for part, value in values.items()}
    layout = kit.chance.choice(list(_LAYOUTS))
    question = " ".join([kit.say("record", layout=kit.say(f"as_{layout.lower()}")), *fields])
    return Draft(
        question, [_LAYOUTS[layout](record)], "data_format", layout, check={"format": layout, "record": record}
    )


def foreign_language(kit: Kit) -> Draft:
    codes = [code for code in FOREIGN_REPLIES if code != kit.language.code]
    code, country = (
        kit.chance.choice(codes if kit.level == 2 else [each for each in codes if each in _LATIN]),
        kit.country(),
    )
    essay = _Essay(kit, country.name, [FOREIGN_REPLIES[code].format(country=country.foreign_names[code])])
    _count(essay)
    request = kit.say("in_language", country=country.name, language=kit.facts.language_name(code))
    check = {"language": code, "constraints": essay.constraints}
    return Draft(" ".join([request, *essay.rules]), [essay.reply], "language", code, check=check)


@dataclass
class _Essay:
    """A request and a reply, which grow together as rules are added. Naming the topic keeps a stock reply out."""

    kit: Kit
    topic: str
    sentences: list[str]
    separator: str = " "
    rules: list[str] = field(default_factory=list)
    constraints: list[Constraint] = field(default_factory=list)

    @classmethod
    def begin(cls, kit: Kit, fewest: int, most: int) -> "_Essay":
        topic = kit.pick("topics")
        remarks = kit.chance.sample(kit.words("remarks"), kit.chance.randint(fewest, most))
        return cls(kit, topic, [kit.fill(remark, topic=topic) for remark in remarks])

    @property
    def reply(self) -> str:
        return self.separator.join(self.sentences)

    @property
    def length(self) -> int:
        return self.kit.language.prism.count_words(self.reply)

    def demand(self, rule: str, constraint: str, **arguments: Any) -> None:
        self.rules.append(rule)
        self.constraints.append(Constraint(id=constraint, arguments=arguments))

    def within(self, phrase: str, low: int, high: int | None) -> Draft:
        _count(self)
        request = [self.kit.say("write_about", topic=self.topic), self.kit.say(phrase, low=low, high=high)]
        check = {"word_range": (low, high), "constraints": self.constraints, "mentions": [self.topic]}
        return Draft(" ".join([*request, *self.rules]), [self.reply], "word_range", self.topic, check=check)

    def under(self, rules: Sequence[Callable[["_Essay"], None]]) -> Draft:
        for rule in rules:
            rule(self)
        check = {"constraints": self.constraints, "mentions": [self.topic]}
        # A long reply would meet the token limit before its ending.
        question = " ".join([self.kit.say("write_briefly", topic=self.topic), *self.rules])
        return Draft(question, [self.reply], "ifeval", self.topic, check=check)


def approximate_length(kit: Kit) -> Draft:
    essay, slack = _Essay.begin(kit, 3, 9), kit.by_level(12, 4, 1, 1)
    return essay.within("words_between", max(1, essay.length - slack), essay.length + slack)


def least_length(kit: Kit) -> Draft:
    essay = _Essay.begin(kit, *kit.by_level((2, 4), (6, 10), (8, 10), (8, 10)))
    return essay.within("words_at_least", essay.length - kit.chance.randint(0, 3), None)


def most_length(kit: Kit) -> Draft:
    essay = _Essay.begin(kit, *kit.by_level((5, 9), (1, 3), (3, 5), (5, 8)))
    return essay.within("words_at_most", 1, essay.length + kit.chance.randint(0, 3))


def _count(essay: _Essay) -> None:
    """Exact counts, for the upper levels. They are read off the finished reply, so they can always be met together."""
    kit, letters = essay.kit, Counter(filter(str.isalpha, essay.reply.lower()))
    commonest = [letter for letter, _ in letters.most_common(9)]
    if chosen := sorted(kit.chance.sample(commonest, kit.by_level(0, 0, 1, 2, 7))):
        essay.rules.append(kit.say("letter_count", counts=", ".join(f'"{each}" {letters[each]}' for each in chosen)))
    for letter in chosen:
        arguments = {"letter": letter, "let_frequency": letters[letter], "let_relation": "exactly"}
        essay.constraints.append(Constraint(id="keywords:letter_frequency", arguments=arguments))
    if kit.level >= 4:
        essay.demand(kit.say("letters", count=letters.total()), "counts:letters", num_letters=letters.total())


def _keyword(essay: _Essay) -> None:
    word = essay.kit.pick("keywords")
    essay.sentences.append(essay.kit.say("keyword_sentence", word=word))
    essay.demand(essay.kit.say("keyword", word=word), "keywords:existence", keywords=[word])


def _forbidden(essay: _Essay) -> None:
    word = essay.kit.chance.choice(
        [each for each in essay.kit.words("common_words") if not contains(essay.reply, each)]
    )
    essay.demand(essay.kit.say("forbidden", word=word), "keywords:forbidden_words", forbidden_words=[word])


def _no_comma(essay: _Essay) -> None:
    essay.demand(essay.kit.say("no_comma"), "punctuation:no_comma")


def _bullets(essay: _Essay) -> None:
    count = len(essay.sentences)
    essay.sentences, essay.separator = [f"* {sentence}" for sentence in essay.sentences], "\n"
    essay.demand(essay.kit.say("bullets", count=count), "detectable_format:number_bullet_lists", num_bullets=count)


def _paragraphs(essay: _Essay) -> None:
    count, essay.separator = len(essay.sentences), "\n***\n"
    essay.demand(essay.kit.say("paragraphs", count=count), "length_constraints:number_paragraphs", num_paragraphs=count)


def _title(essay: _Essay) -> None:
    essay.sentences[0] = f"<<{essay.topic.capitalize()}>>\n{essay.sentences[0]}"
    essay.demand(essay.kit.say("title"), "detectable_format:title")


def _ending(essay: _Essay) -> None:
    phrase = essay.kit.pick("endings")
    essay.sentences[-1] += f" {phrase}"
    essay.demand(essay.kit.say("ending", phrase=phrase), "startend:end_checker", end_phrase=phrase)


_STRUCTURES = (_bullets, _paragraphs, _title)
_KINDS_OF_RULE = ((_keyword,), _STRUCTURES, (_ending,), (_forbidden, _no_comma))  # in the order they must be applied


def text_structure(kit: Kit) -> Draft:
    essay = _Essay.begin(kit, *kit.by_level((2, 3), (4, 6), (4, 6), (5, 8)))
    return essay.under([kit.chance.choice(_STRUCTURES), _count])


def compound(kit: Kit) -> Draft:
    kinds = sorted(kit.chance.sample(range(len(_KINDS_OF_RULE)), kit.by_level(2, 3, 4, 4)))
    return _Essay.begin(kit, 2, 3).under([*(kit.chance.choice(_KINDS_OF_RULE[kind]) for kind in kinds), _count])


def lines(kit: Kit) -> Draft:
    """Each line has its own first letter, then also its own number of words, then also of letters."""
    essay = _Essay.begin(kit, *kit.by_level((2, 2), (3, 3), (4, 5), (7, 9), (10, 10)))
    essay.separator = "\n"
    essay.rules.append(kit.say("lines", count=len(essay.sentences)))
    measures: dict[str, Callable[[str], object]] = {
        "line_initials": lambda line: line[0],
        "line_words": kit.language.prism.count_words,
        "line_letters": count_letters,
    }
    for name, measure in list(measures.items())[: kit.by_level(1, 2, 2, 3)]:
        values = list(map(measure, essay.sentences))
        essay.demand(kit.say(name, values=", ".join(map(str, values))), f"counts:{name}", **{name: values})
    return essay.under([_count] if kit.level == 5 else [])
