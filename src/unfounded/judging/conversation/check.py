"""Check each turn of a conversation against what came before it."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

from unfounded.judging.conversation.arguments import Arguments, leaves_of
from unfounded.judging.conversation.givens import Givens
from unfounded.judging.conversation.layout import Conversation, parsed
from unfounded.judging.conversation.replies import Replies, Reply
from unfounded.judging.conversation.values import Corrections
from unfounded.judging.source.records import find_records
from unfounded.judging.steps import results
from unfounded.loop import gather
from unfounded.records import CheckResult, Failure, Message, Row, Turn

_TURNS_AT_ONCE = 16
_NEXT_CALLS = 5
_ARGUMENT_CHARACTERS = 4_000  # in which a corrected value is looked for
_SUMMED = ("requests", "claims_escalated")
_EITHER = ("unsure", "escalated", "source_split")


class _Pending(NamedTuple):
    """A call has its verdict already, and a reply is laid out for a detector."""

    message: Message
    asked: str
    work: Reply | CheckResult


async def check_conversation(
    messages: Sequence[Message], lang: str, check: Callable[[Row], Awaitable[CheckResult]]
) -> CheckResult | Failure:
    """A turn with no verdict leaves the conversation without one."""

    async def judged(pending: _Pending) -> CheckResult:
        if isinstance(pending.work, CheckResult):
            return pending.work
        result = await check(pending.work.row)
        return result.model_copy(update={"claims": pending.work.placed(result)})

    unread = [f"message {each.place}: {what}" for each in messages if (what := _unread(each))]
    waiting = _turns(messages, lang, unread)
    turns: list[Turn] = []
    replies: list[CheckResult] = []
    while batch := await asyncio.to_thread(lambda: list(islice(waiting, _TURNS_AT_ONCE))):
        for (message, asked, _), result in zip(batch, await gather(map(judged, batch)), strict=True):
            if result.error:
                return result.error.model_copy(update={"message": f"Message {message.place}: {result.error.message}"})
            tool = message.name if message.role == "call" else None
            turns.append(Turn(message=message.place, asked=asked, tool=tool, text=message.text, **dict(result)))
            replies += [result] * (tool is None)
    return _whole(turns, replies, list(dict.fromkeys(unread)))


def _unread(message: Message) -> str | None:
    if message.role == "assistant" and not message.is_judged:
        return "an earlier reply, whose documents are not in this trace"
    if message.role == "call" and message.is_judged and not any(find_records(message.text)) and message.text != "{}":
        return f"the arguments of {message.name}, which are not JSON"
    return message.text if message.role == "unread" else None


def _turns(messages: Sequence[Message], lang: str, unread: list[str]) -> Iterator[_Pending]:
    conversation = Conversation(messages, lang)
    language, corrections = conversation.language, Corrections(conversation.language)
    replies = Replies(conversation, corrections)
    calls = [each for each in messages if each.role == "call" and each.is_judged]
    leaves = [leaves_of(call, language) for call in calls]
    wanted = (spelling for own, _ in leaves for leaf in own for spelling in leaf.spellings)
    givens = Givens(conversation, wanted, replies.replaced)
    arguments = Arguments(givens, corrections, language)
    together = {place: _joined(list(own)) for place, own in groupby(calls, lambda call: call.place)}
    schemas: dict[str, Any] = {each.name: parsed(each.text) for each in messages if each.role == "tools"}
    asked: list[str] = []
    proposal, done = "", 0
    for step in conversation.steps:
        message = step.message
        replies.add(step)
        if done < len(calls):
            givens.add(step, agreed=proposal if message.role == "user" else "")
        if message.role == "user":
            corrections.add(step.words)
            asked.append(step.words)
            proposal = ""
        if message.role not in ("assistant", "call") or not message.is_judged:
            continue
        work: Reply | CheckResult
        if message.role == "assistant":
            proposal = message.text
            work = CheckResult.unanswered(None, "refused") if message.has_failed else replies.laid_out(message.text)
        else:
            own, is_all = leaves[done]
            done += 1
            unread += [f"message {message.place}: the values of {message.name} after {len(own)}"] * (not is_all)
            around = {"beside": together[message.place], "after": _joined(calls[done : done + _NEXT_CALLS])}
            claims, spans = arguments.judged(message, own, schemas.get(message.name), **around)
            work = results.judged(Row(response=message.text), claims, spans, float(bool(spans)))
        yield _Pending(message, "\n".join(filter(None, asked)), work)
        asked = []


def _joined(calls: Sequence[Message]) -> str:
    return "\n".join(call.text[:_ARGUMENT_CHARACTERS] for call in calls)[:_ARGUMENT_CHARACTERS]


def _whole(turns: list[Turn], replies: list[CheckResult], unread: list[str]) -> CheckResult:
    """It is refused or empty if its last reply is, nothing is flagged, and no earlier reply claims anything."""
    last = replies[-1] if replies else CheckResult(status="ok", hallucinated=False, risk=0.0)
    is_flagged = any(turn.hallucinated for turn in turns)
    is_answered = is_flagged or any(each.faithfulness is not None for each in replies)
    counts: Counter[str] = Counter()
    for each in replies:
        counts.update({name: each.details[name] for name in (*_SUMMED, *_EITHER) if name in each.details})
    details = last.details | {name: count if name in _SUMMED else bool(count) for name, count in counts.items()}
    overall = {
        "status": "ok" if is_answered else last.status,
        "hallucinated": is_flagged,
        "risk": max((turn.risk for turn in turns if turn.risk is not None), default=last.risk),
        "details": details | ({"unread": unread} if unread else {}),
        "turns": turns,
    }
    return last.model_copy(update=overall)
