"""The quiz with a chat model, in three steps: it asks, answers without seeing the response, and compares."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

from unfounded.judging.qa.quiz import Exchange, Quiz, Quizzed, has_same_words
from unfounded.judging.steps import excerpts
from unfounded.judging.steps.ask import RETRY_TEMPLATE, ask_json, quoted, sampling_for
from unfounded.judging.steps.cases import Case
from unfounded.judging.steps.excerpts import SOURCE_CHARACTERS
from unfounded.judging.steps.quotes import Quotable
from unfounded.judging.steps.replies import Parsed
from unfounded.languages import Language
from unfounded.languages.rules.text import Piece
from unfounded.loop import gather
from unfounded.models import Model
from unfounded.records import Failure

_ASK, _ANSWER, _COMPARE = "quiz_ask", "quiz_answer", "quiz_compare"
_CLAIMS_IN_A_CALL = 15
_TOKENS_FOR_AN_ENTRY = 40

_AS_TEXT = BeforeValidator(lambda value: str(value) if isinstance(value, int | float) else value)


class _Question(BaseModel):
    claim: int
    answer: Annotated[str, _AS_TEXT]
    question: str


class _Questions(BaseModel):
    questions: list[_Question]
    declining: list[int] = []
    talk: list[int] = []


class _Answers(BaseModel):
    answers: list[Annotated[str | None, _AS_TEXT]]


class _Comparisons(BaseModel):
    same: list[bool]


class LlmQuiz(Quiz):
    def __init__(self, model: Model, language: Language) -> None:
        self._model = model
        self._language = language

    @property
    def signature(self) -> dict[str, Any]:
        prompts = self._language.prompt_hash(_ASK, _ANSWER, _COMPARE, RETRY_TEMPLATE)
        return {"judge": self._model.name, "prompts": prompts}

    async def examine(self, cases: Sequence[Case]) -> list[Quizzed] | Failure:
        batches = [cases[start : start + _CLAIMS_IN_A_CALL] for start in range(0, len(cases), _CLAIMS_IN_A_CALL)]
        quizzes: list[Quizzed] = []
        for outcome in await gather(map(self._examine_batch, batches)):
            if isinstance(outcome, Failure):
                return outcome
            quizzes += outcome
        return quizzes

    async def _examine_batch(self, cases: Sequence[Case]) -> list[Quizzed] | Failure:
        reply = await self._ask(cases)
        if isinstance(reply, Failure):
            return reply
        questions = _kept(reply, cases)
        answers = await self._answer([question for _, question, _ in questions], cases[0])
        if isinstance(answers, Failure):
            return answers
        asked = [(question, said, found) for (_, question, said), found in zip(questions, answers, strict=True)]
        agreements = await self._compare(asked)
        if isinstance(agreements, Failure):
            return agreements
        exchanges: list[list[Exchange]] = [[] for _ in cases]
        for (place, _, _), each, agrees in zip(questions, asked, agreements, strict=True):
            exchanges[place].append(Exchange(*each, doubt=float(not agrees)))
        return [Quizzed(own, number in reply.declining) for number, own in enumerate(exchanges, 1)]

    async def _ask(self, cases: Sequence[Case]) -> _Questions | Failure:
        def fault(reply: _Questions) -> str | None:
            asked = {place + 1 for place, _, _ in _kept(reply, cases)}
            if lost := {entry.claim for entry in reply.questions} - asked:
                return f"no answer for claim {min(lost)} is in that claim word for word"
            skipped = set(range(1, len(cases) + 1)) - {*asked, *reply.declining, *reply.talk}
            specific = [number for number in skipped if self._is_specific(cases[number - 1].statement.hypothesis)]
            return f"claim {min(specific)} has a name or a figure, and needs a question" if specific else None

        claims = [quoted(case.alone.text) for case in cases]
        return await self._call(_ASK, _Questions, fault, 3 * len(claims), claims=claims)

    def _is_specific(self, claim: str) -> bool:
        """The model may not pass over such a claim without saying that it asserts nothing."""
        rules = self._language.text
        words = rules.words(claim)
        names = [word for word, is_name in zip(words, rules.are_names(claim, words), strict=True) if is_name]
        return any(map(str.isdigit, claim)) or not all(rules.is_function_word(name.text) for name in names)

    async def _answer(self, questions: list[str], case: Case) -> list[str | None] | Failure:
        passages = case.source.passages
        shown = excerpts.whole(passages)
        if questions and excerpts.size(shown) > SOURCE_CHARACTERS:
            shown = await asyncio.to_thread(excerpts.bearing_on, questions, case.source, SOURCE_CHARACTERS)
        if not (questions and shown):
            return [None] * len(questions)
        texts = [
            f"{excerpt.lead} {passages[excerpt.passage][excerpt.start : excerpt.end]}".strip() for excerpt in shown
        ]
        source = Quotable("\n".join(texts))

        def fault(reply: _Answers) -> str | None:
            made_up = [number for number, found in enumerate(reply.answers, 1) if found and not source.find(found)]
            unquoted = f"answer {made_up[0]} is not in the source word for word" if made_up else None
            return _miscount(reply.answers, len(questions)) or unquoted

        values = {"passages": list(map(quoted, texts)), "questions": list(map(quoted, questions))}
        reply = await self._call(_ANSWER, _Answers, fault, len(questions), **values)
        return reply if isinstance(reply, Failure) else [found or None for found in reply.answers]

    async def _compare(self, asked: list[tuple[str, Piece, str | None]]) -> list[bool] | Failure:
        """The model is asked only where the words differ."""
        agreements = [bool(found and has_same_words(said.text, found, self._language)) for _, said, found in asked]
        pairs = {
            place: (quoted(question), quoted(said.text), quoted(found))
            for place, (question, said, found) in enumerate(asked)
            if found and not agreements[place]
        }
        if not pairs:
            return agreements
        count = len(pairs)
        reply = await self._call(_COMPARE, _Comparisons, lambda r: _miscount(r.same, count), 1, pairs=[*pairs.values()])
        if isinstance(reply, Failure):
            return reply
        compared = dict(zip(pairs, reply.same, strict=True))
        return [compared.get(place, agrees) for place, agrees in enumerate(agreements)]

    async def _call(
        self, template: str, reply_type: type[Parsed], fault: Callable[[Parsed], str | None], size: int, **values: Any
    ) -> Parsed | Failure:
        prompt = self._language.prompt(template, **values)
        sampling = sampling_for(_TOKENS_FOR_AN_ENTRY * size)
        return await ask_json(
            self._model, prompt, reply_type, validate=fault, sampling=sampling, language=self._language
        )


def _kept(reply: _Questions, cases: Sequence[Case]) -> list[tuple[int, str, Piece]]:
    """Each question after its claim's place. One whose answer is not in its claim is dropped."""
    return [
        (entry.claim - 1, entry.question, Piece.trimmed(claim, *span))
        for entry in reply.questions
        if 0 < entry.claim <= len(cases)
        for claim in [cases[entry.claim - 1].statement.hypothesis]
        for span in Quotable(claim).find(entry.answer)[:1]
    ]


def _miscount(entries: Sequence[object], wanted: int) -> str | None:
    return f"the list has {len(entries)} entries, and needs {wanted}" if len(entries) != wanted else None
