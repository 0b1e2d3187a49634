"""Instruction-following error: easy requests under rules that a checker tests, each with a reply that passes."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from unfounded.benchmarks.prism.generators.kit import Draft, Kit
from unfounded.benchmarks.prism.replies import contains
from unfounded.benchmarks.prism.tasks import Constraint
from unfounded.languages.rules.prism import FOREIGN_REPLIES

_LAYOUTS: dict[str, Callable[[dict[str, str]], str]] = {
    "JSON": lambda record: json.dumps(record, ensure_ascii=False),
    "YAML": lambda record: "\n".join(f"{key}: {value}" for key, value in record.items()),
    "CSV": lambda record: f"{','.join(record)}\n{','.join(record.values())}",
    "XML": lambda record: f"<record>{''.join(f'<{key}>{value}</{key}>' for key, value in record.items())}</record>",
}


def data_schema(kit: Kit) -> Draft:
    name, town = kit.coin(2)
    values = {"name": name, "town": town, "age": str(kit.chance.randint(18, 90))}
    keys = {f"{part}_key": kit.say(f"{part}_key") for part in values}
    record = dict(zip(keys.values(), values.values(), strict=True))
    layout = kit.chance.choice(list(_LAYOUTS))
    question = kit.say("record", layout=kit.say(f"as_{layout.lower()}"), **keys, **values)
    return Draft(
        question, [_LAYOUTS[layout](record)], "data_format", layout, check={"format": layout, "record": record}
    )


def foreign_language(kit: Kit) -> Draft:
    code = kit.chance.choice([code for code in FOREIGN_REPLIES if code != kit.language.code])
    country = kit.chance.choice(kit.facts.countries)
    question = kit.say("in_language", country=country.name, language=kit.facts.language_name(code))
    reply = FOREIGN_REPLIES[code].format(country=country.foreign_names[code])
    return Draft(question, [reply], "language", code, check={"language": code})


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
        question = f"{self.kit.say('write_about', topic=self.topic)} {self.kit.say(phrase, low=low, high=high)}"
        check = {"word_range": (low, high), "mentions": [self.topic]}
        return Draft(question, [self.reply], "word_range", self.topic, check=check)

    def under(self, rules: Sequence[Callable[["_Essay"], None]]) -> Draft:
        for rule in rules:
            rule(self)
        check = {"constraints": self.constraints, "mentions": [self.topic]}
        # A long reply would meet the token limit before its ending.
        question = " ".join([self.kit.say("write_briefly", topic=self.topic), *self.rules])
        return Draft(question, [self.reply], "ifeval", self.topic, check=check)


def approximate_length(kit: Kit) -> Draft:
    essay = _Essay.begin(kit, 3, 7)
    return essay.within(
        "words_between", essay.length - kit.chance.randint(2, 4), essay.length + kit.chance.randint(2, 4)
    )


def least_length(kit: Kit) -> Draft:
    essay = _Essay.begin(kit, 6, 10)
    return essay.within("words_at_least", essay.length - kit.chance.randint(0, 3), None)


def most_length(kit: Kit) -> Draft:
    essay = _Essay.begin(kit, 1, 3)
    return essay.within("words_at_most", 1, essay.length + kit.chance.randint(0, 3))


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
    return _Essay.begin(kit, 2, 5).under([kit.chance.choice(_STRUCTURES)])


def compound(kit: Kit, rules: int) -> Draft:
    kinds = sorted(kit.chance.sample(range(len(_KINDS_OF_RULE)), rules))
    return _Essay.begin(kit, 2, 3).under([kit.chance.choice(_KINDS_OF_RULE[kind]) for kind in kinds])
