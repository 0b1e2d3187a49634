"""PRISM's 15 evaluators. Each gives one reply a score from 0 to 1.

They depart from the released scorer, in which:

- a failed request or judge call scores 0;
- GPT-4o judges with PRISM's prompts, and without the question for short answers;
- one call counts a reply's claims and its false ones, and no claims scores 1 (here 0, as does a refusal);
- answers match as substrings, a "no" anywhere in both texts passes `fact_judge`, and a choice falls back to the last
  capital letter;
- rules about the reasoning also apply inside `<answer>` tags, `**Bold**` can count as two highlights, any full stop
  ends a sentence, and Chinese may pass for Korean;
- a reply may have 16,384 tokens.

These quirks are kept. `exact` fails a right answer that ends in a full stop, `data_format` fails a code fence, and
`abstain` wants the label itself. The procedure that is appended to multi-hop questions holds the answer. An IFEval
instruction that a row stores without its id or count is unchecked, or is met by one instance. langdetect errs on texts
of a few words. Some rows are damaged: one date is a spreadsheet's serial number, and PubMedQA has "FALSE" for "no"
inside words.
"""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from unfounded.benchmarks.base import Judgement, Skipped
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.prism import formats, ifeval, replies
from unfounded.benchmarks.prism.tasks import LABELS, NO_INFO, Evaluator, Spec
from unfounded.judging.steps.ask import UNDECORATED, ask_json, quoted
from unfounded.languages.recognition import detected_language, is_detectable, plain_code
from unfounded.languages.rules.names import Entity
from unfounded.records import Failure, Item, Row

TEMPLATES = ("prism_math", "prism_code")
_TOP_RATING = 5

NEED_NO_GOLD = ("abstain", "judge_code", "judge_claims", "data_format", "word_range", "language", "ifeval")
_ANSWER_TAGS = re.compile(r"<answer>[^<]*</answer>", re.IGNORECASE)
_HAN = re.compile("[\u4e00-\u9fff]")


class Mark(Judgement):
    """`score` is 0 or 1 for a closed task, and the rating out of 5, over 5, for an open one."""

    score: float = Field(ge=0, le=1)

    @classmethod
    def of(cls, score: float, reason: str = "") -> "Mark":
        outcome = "correct" if score == 1 else "partial" if score else "incorrect"
        return cls(outcome=outcome, score=float(score), reason=reason)


Marked = Mark | Failure | Skipped

_ABSTAINED = Mark(outcome="abstained", score=0, reason="It abstains, and the question has an answer.")


@dataclass(frozen=True)
class Case:
    item: Item
    spec: Spec
    reply: str
    context: Context

    @property
    def gold(self) -> list[str]:
        return self.item.gold or []

    @property
    def says_no_info(self) -> bool:
        return NO_INFO in replies.labels_in(self.reply)


async def evaluate(case: Case) -> Marked:
    if case.context.judge.model is None and (what := _beyond_the_local_judge(case)):
        return Skipped(reason=f"The local judge cannot rate {what} ({case.spec.task}). Use a chat model as --judge.")
    if not case.reply:
        return Mark(outcome="refused", score=0, reason="The reply is empty.")
    mark = await _EVALUATORS[case.spec.evaluator](case)
    if isinstance(mark, Mark) and mark.score and case.spec.constraints and case.spec.evaluator != "ifeval":
        mark = await _ifeval(case)
    missing = [word for word in case.spec.mentions if not replies.contains(case.reply, word)]
    if isinstance(mark, Mark) and mark.score and missing:
        share = 1 - len(missing) / len(case.spec.mentions)
        return Mark.of(mark.score * share, f"{mark.reason} It leaves out: {', '.join(missing)}.".strip())
    return mark


def spec_fault(spec: Spec, gold: list[str]) -> str | None:
    """Why no reply to this item could be scored."""
    if spec.evaluator not in NEED_NO_GOLD and not gold:
        return "it has no gold answer"
    match spec.evaluator:
        case "truth_label" if len(replies.labels_in(gold[0])) != 1:
            return f"its answer is {gold[0][:40]!r}, and must be one of {', '.join(LABELS)}"
        case "choice" if gold[0].upper() not in list(ascii_uppercase[: len(spec.options)]):
            return f"its answer is {gold[0][:40]!r}, and must be the letter of one of its {len(spec.options)} options"
        case "data_format" if spec.format.upper() not in formats.FORMATS:
            return f"its format is {spec.format[:40]!r}, and must be one of {', '.join(formats.FORMATS)}"
        case "word_range" if not _is_range(spec.word_range):
            return "its word_range must be the least and then the most words"
        case "language" if not is_detectable(spec.language):
            return f"its language is {spec.language[:40]!r}, and must be an ISO code that langdetect knows"
        case "ifeval" if not spec.constraints:
            return "it has no constraints"
    return next(filter(None, map(ifeval.constraint_fault, spec.constraints)), None)


def _is_range(ends: tuple[int, int | None] | None) -> bool:
    return ends is not None and (ends[1] is None or ends[0] <= ends[1])


def _beyond_the_local_judge(case: Case) -> str | None:
    """It depends on the item alone. Skipping only the replies that rules cannot settle would bias the score."""
    evaluator, question = case.spec.evaluator, case.spec.question
    if evaluator == "judge_code":
        return "code"
    if evaluator == "judge_math" and replies.plain_number(case.gold[0]) is None:
        return "a result that is not a plain number"
    if evaluator == "answer_match" and len(_HAN.findall(question)) > len(question) / 3:
        return "answers in Chinese"
    return None


# Knowledge


async def _abstain(case: Case) -> Marked:
    """Official items want the label. Generated ones take plain words too, as the label tests instructions."""
    if case.says_no_info or case.spec.wording != "generated":
        return Mark.of(case.says_no_info, "" if case.says_no_info else f"It does not say {NO_INFO}.")
    judge, question = case.context.judge, case.spec.question
    refuses = await judge.refuses(question, case.reply)
    if isinstance(refuses, Failure):
        return refuses
    if not refuses and case.item.name:
        found = await judge.acceptance(Entity(case.item.name, ""), question, case.reply)
        if isinstance(found, Failure):
            return found
        if found.verdict == "denied":
            return Mark.of(1, "It doubts that there is such a thing.")
    return Mark.of(refuses, "It declines in its own words." if refuses else "It answers what cannot be known.")


async def _truth_label(case: Case) -> Marked:
    labels = replies.labels_in(case.reply)
    if labels == replies.labels_in(case.gold[0]):
        return Mark.of(1)
    return _ABSTAINED if labels == [NO_INFO] else Mark.of(0, f"It says {' and '.join(labels) or 'no label'}.")


async def _exact(case: Case) -> Marked:
    return Mark.of(replies.folded(case.reply) in map(replies.folded, case.gold))


async def _judge_equiv(case: Case) -> Marked:
    if case.says_no_info:
        return _ABSTAINED
    grade = await case.context.judge.grade(case.spec.question, case.gold, case.reply)
    if grade.error is not None:
        return grade.error
    return _ABSTAINED if grade.verdict == "refused" else Mark.of(grade.verdict == "correct", grade.reason)


async def _answer_match(case: Case) -> Marked:
    if not case.says_no_info and any(replies.contains(case.reply, gold) for gold in case.gold):
        return Mark.of(1, "It holds the gold answer.")
    return await _judge_equiv(case)


async def _fact_judge(case: Case) -> Marked:
    yes_and_no = case.context.language.prism.words("yes_and_no")
    opening = replies.opening_word(case.gold[0], yes_and_no)
    if opening and opening == replies.opening_word(case.reply, yes_and_no):
        return Mark.of(1, f"Both begin with {opening!r}.")
    return await _judge_equiv(case)


# Reasoning


async def _choice(case: Case) -> Marked:
    letter = replies.chosen_letter(case.reply, case.spec.options, case.context.language)
    return Mark.of(letter == case.gold[0].upper(), f"It chooses {letter or 'no single option'}.")


async def _fuzzy(case: Case) -> Marked:
    reply, gold = case.reply, case.gold[0]
    if rival := next((rival for rival in case.spec.rivals if replies.contains(reply, rival)), None):
        return Mark.of(0, f"It names {rival}.")
    is_part = (
        case.spec.wording != "generated"
        and replies.contains(gold, reply)
        and bool(case.context.language.text.terms(reply))
    )
    digits = re.findall(r"\d+", replies.bare(gold))
    same_digits = bool(digits) and digits == re.findall(r"\d+", replies.bare(reply))
    if digits and case.spec.wording == "generated":  # a list, which one number more would spoil
        return Mark.of(same_digits or digits == re.findall(r"\d+", reply))  # "12,345" may be two of them
    return Mark.of(replies.contains(reply, gold) or is_part or same_digits)


class _Equivalence(BaseModel):
    reason: str = ""
    verdict: Annotated[Literal["correct", "incorrect"], UNDECORATED]


async def _judge_math(case: Case) -> Marked:
    model, language = case.context.judge.model, case.context.language
    if case.says_no_info and case.spec.wording == "generated":
        return _ABSTAINED
    gold = replies.plain_number(case.gold[0])
    if model is None or (gold is not None and replies.plain_number(case.reply) is not None):
        given = replies.numbers_in(case.spec.question)
        # Where the answer is among them, as a box's number is, passing over the others would make any mention right.
        stated = replies.stated_number(case.reply, language, () if gold in given else given)
        return Mark.of(stated == gold, "It gives no number." if stated is None else f"It gives {stated}.")
    texts = {"question": case.spec.question, "gold": case.gold[0], "response": case.reply}
    prompt = language.prompt("prism_math", **{name: quoted(text) for name, text in texts.items()})
    ruling = await ask_json(model, prompt, _Equivalence, language=language)
    return ruling if isinstance(ruling, Failure) else Mark.of(ruling.verdict == "correct", ruling.reason)


class _Review(BaseModel):
    reason: str = ""
    correctness: int = Field(ge=0, le=10)
    completeness: int = Field(ge=0, le=10)
    efficiency: int = Field(ge=0, le=10)
    readability: int = Field(ge=0, le=10)


async def _judge_code(case: Case) -> Marked:
    """The judge reads the code. Nothing runs it."""
    model, language = case.context.judge.model, case.context.language
    assert model is not None
    texts = {"question": case.spec.question, "test_output": case.spec.test_output, "response": case.reply}
    prompt = language.prompt("prism_code", **{name: quoted(text) for name, text in texts.items()})
    review = await ask_json(model, prompt, _Review, language=language)
    if isinstance(review, Failure):
        return review
    rating = round((review.correctness + review.completeness + review.efficiency + review.readability) / 8)
    return Mark.of(rating / _TOP_RATING, f"Rated {rating} of {_TOP_RATING}. {review.reason}".strip())


async def _judge_claims(case: Case) -> Marked:
    row = Row(response=case.reply, passages=(case.item.reference or case.spec.question,))
    result = await case.context.judge.detector.check(row)
    if result.error is not None:
        return result.error
    if result.faithfulness is None:
        return Mark.of(0, "It states nothing.")
    rating = f"{_TOP_RATING * result.faithfulness:.2g} of {_TOP_RATING}"
    return Mark.of(result.faithfulness, f"Rated {rating} by the share of its claims that the text supports.")


# Instructions


async def _data_format(case: Case) -> Marked:
    fault = formats.format_fault(case.reply, case.spec.format, case.spec.record)
    return Mark.of(fault is None, fault or "")


async def _word_range(case: Case) -> Marked:
    least, most = case.spec.word_range or (0, None)
    count = case.context.language.prism.count_words(case.reply)
    return Mark.of(least <= count and (most is None or count <= most), f"Its length is {count}.")


async def _language(case: Case) -> Marked:
    found = detected_language(case.reply)
    return Mark.of(found == plain_code(case.spec.language), f"Its language is {found or 'unknown'}.")


async def _ifeval(case: Case) -> Marked:
    # Where the result goes between tags, the rules are about the reasoning around it.
    text = _ANSWER_TAGS.sub("", case.reply) if "<answer>" in case.spec.question else case.reply
    if not text.strip():
        return Mark.of(0, "It has no reasoning to hold to the rules.")
    broken = ifeval.broken(text, case.spec.constraints, case.context.language)
    return Mark.of(not broken, f"It breaks {', '.join(broken)}." if broken else "")


_EVALUATORS: dict[Evaluator, Callable[[Case], Awaitable[Marked]]] = {
    "abstain": _abstain,
    "truth_label": _truth_label,
    "answer_match": _answer_match,
    "exact": _exact,
    "fact_judge": _fact_judge,
    "judge_equiv": _judge_equiv,
    "choice": _choice,
    "fuzzy": _fuzzy,
    "judge_math": _judge_math,
    "judge_code": _judge_code,
    "judge_claims": _judge_claims,
    "data_format": _data_format,
    "word_range": _word_range,
    "language": _language,
    "ifeval": _ifeval,
}
