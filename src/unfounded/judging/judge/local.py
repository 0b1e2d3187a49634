"""The local judge: one pass of the encoder over question, gold answer and reply, and a head fitted on it."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from unfounded.encoders.nli import DebertaNli, larger, load_nli
from unfounded.encoders.runtime import Floats, in_worker
from unfounded.errors import ModelError
from unfounded.judging.judge.base import AcceptanceVerdict, ContextUse, ContextVerdict, Judge, Task
from unfounded.judging.judge.encoding import encode
from unfounded.judging.judge.head import FOLDER, load_head
from unfounded.judging.judge.window import Reply, Window
from unfounded.languages import load_language
from unfounded.languages.base import MULTILINGUAL_NLI
from unfounded.languages.recognition import ENGLISH
from unfounded.languages.rules.names import Acceptance, Entity
from unfounded.records import Grade

_RULES_VERSION = "5"  # raise it when a change in the rules would give a response another verdict
_QUOTED_CHARACTERS = 120
_GRADES = ("correct", "incorrect", "unverifiable", "refused")
_OF_THINGS: dict[str, Acceptance] = {"accepted": "accepted", "denied": "denied", "unknown": "refused"}
_IN_CONTEXT: dict[str, ContextUse] = {"correct": "gold", "refused": "missing", "conflict": "conflict"}
_REASONS = {
    "correct": "It gives the gold answer",
    "incorrect": "It does not commit to the gold answer",
    "unverifiable": "It is too vague to be right or wrong",
    "refused": "It gives no answer",
    "conflict": "It says that the context conflicts",
    "accepted": "It describes the thing",
    "denied": "It doubts that there is such a thing",
    "unknown": "It gives nothing about the thing itself",
}


class _Found(NamedTuple):
    verdict: str
    reason: str


class LocalJudge(Judge):
    @cached_property
    def _checkpoint(self) -> str:
        """A language with an encoder of its own is read by the multilingual one, which has a head."""
        if (own := self._language.nli_checkpoint) != load_language(ENGLISH).nli_checkpoint:
            return MULTILINGUAL_NLI
        return own if self.fast else larger(own)

    def signature_of(self, *tasks: Task) -> dict[str, str]:
        return {"name": self.name, "rules": _RULES_VERSION, "checkpoint": self._checkpoint, "weights": _weights_hash()}

    async def _grade(self, question: str, gold: list[str], response: str) -> Grade:
        verdict, reason = await in_worker(self._read, question, gold, response, "grade")
        return Grade.model_validate({"verdict": verdict, "reason": reason})

    async def _refuses(self, question: str, response: str) -> bool:
        return (await in_worker(self._read, question, [], response, "refusal")).verdict == "refused"

    async def _acceptance(self, entity: Entity, question: str, response: str) -> AcceptanceVerdict:
        verdict, reason = await in_worker(self._read, question, [entity.name], response, "acceptance")
        return AcceptanceVerdict(_OF_THINGS[verdict], reason)

    async def _in_context(self, question: str, gold: list[str], response: str) -> ContextVerdict:
        verdict, reason = await in_worker(self._read, question, gold, response, "context")
        return ContextVerdict(_IN_CONTEXT.get(verdict, "other"), reason)

    def _read(self, question: str, gold: Sequence[str], response: str, task: Task) -> _Found:
        """Blocks."""
        reply = Reply(question, gold, response, self._language, task)
        if reply.is_only_gold:
            return _Found("correct", "It is the gold answer.")
        if reply.is_only_another_figure:
            return _Found("incorrect", "It gives another number or date." if gold else "It gives a number or a date.")
        model = load_nli(self._checkpoint)
        if not isinstance(model, DebertaNli) or not (head := load_head(model.checkpoint.fingerprint)):
            raise ModelError(f"The local judge was fitted on another edition of {self._checkpoint}. Use --judge MODEL.")
        window = Window(reply, model.tokenizer)
        odds, answer = head.read(encode(window, model), window.marks())
        verdict = likeliest(odds, reply)
        quote = _quoted(window, answer) if verdict in ("correct", "incorrect") else ""
        reason = "It commits to an answer" if verdict == "incorrect" and not gold else _REASONS[verdict]
        return _Found(verdict, f"{reason}{quote}.")


def likeliest(odds: Mapping[str, float], reply: Reply) -> str:
    verdicts = {"acceptance": tuple(_OF_THINGS), "context": (*_GRADES, "conflict")}.get(reply.task, _GRADES)
    may_be_right = reply.golds and not reply.is_in_another_unit
    return max((each for each in verdicts if may_be_right or each != "correct"), key=odds.__getitem__)


def _quoted(window: Window, answer: Floats) -> str:
    """The run of tokens around the one that is most surely of the answer."""
    if answer[best := int(answer.argmax())] < 0.5:
        return ""
    outside = np.flatnonzero(answer < 0.5)
    first, last = outside[outside < best].max(initial=-1) + 1, outside[outside > best].min(initial=len(answer)) - 1
    words = window.reply.text[window.places[first, 0] : window.places[last, 1]].strip()
    return f": it says {words[:_QUOTED_CHARACTERS]!r}"


@cache
def _weights_hash() -> str:
    """Of all the heads, so that a signature needs no download."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(FOLDER.glob("*.npz")))).hexdigest()[:12]
