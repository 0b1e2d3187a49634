"""Room for a model's thinking, beside the limit on its answer. Whether it thinks is found from its replies."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace

from unfounded import progress
from unfounded.models.chat import Reply, estimate_tokens, well_formed
from unfounded.models.per_loop import PerLoop
from unfounded.models.provider import TRUNCATED, Provider, Request
from unfounded.models.reasoning import Parts, take_apart, tokens_of_answer
from unfounded.models.store import CallStore

# Room counts against a rate limit and a server's memory even where it is not used, so the most is not given at once.
ROOMS = (8_192, 32_768)
_ENDLESS_REPLIES = 2  # so many that never end, and have no tag, show a model that rambles and does not think
_UNSEEN_TOKENS = 16  # what a reply may spend on its frame

Attempt = Callable[[Request], Awaitable[Reply]]


class Thinking:
    """What one model's replies have shown.

    Attributes:
        room: The tokens that each call is given for thinking. It is 0 until the model has thought.
    """

    def __init__(self, name: str, provider: Provider, store: CallStore | None, room: int) -> None:
        self.room = room
        self._name = name
        self._provider = provider
        self._store = store
        # Where the chat template opens the reasoning, a cut reply has no tag, and looks like an answer. None: unknown.
        self._is_unopened: bool | None = None if provider.may_omit_opening_tag else False
        self._endless_replies = 0
        self._finding_out = PerLoop(asyncio.Lock)

    def most_room(self, request: Request) -> int:
        """The most tokens that this request could be given for thinking."""
        return self._allowed(request, ROOMS[-1]) - self._allowed(request, 0) if self.room else 0

    async def answer(self, request: Request, attempt: Attempt) -> Reply:
        """The reply without its reasoning, and within the request's limit. Its counts cover every attempt."""
        paid: list[Reply] = []

        async def ask(room: int) -> Reply:
            paid.append(reply := await self._with_room(request, room, attempt))
            self._learn(reply, says_all=request.schema is None)
            if limit and without_reasoning(reply).thinking_tokens:
                self._keep(ROOMS[0])
            return reply

        room, limit = self.room, self._allowed(request, 0)
        reply = await ask(room)
        if self._is_unopened is None and _may_be_reasoning(reply):
            async with self._finding_out.get():
                if self._is_unopened is None:
                    reply, room = await self._find_out(request, reply, room, ask)
        while self._lacked_room(answer := self._read(reply), limit, room):
            if not (more := self._next_room(request, room)):
                break
            self._keep(room := more)
            reply = await ask(room)
        return replace(
            _within(answer, limit) if room and limit else answer,
            input_tokens=_total([each.input_tokens for each in paid]),
            output_tokens=_total([each.output_tokens for each in paid]),
        )

    async def _with_room(self, request: Request, room: int, attempt: Attempt) -> Reply:
        if not (room and (limit := self._allowed(request, 0))):
            return await attempt(request)
        roomy = replace(request, sampling=replace(request.sampling, max_tokens=limit + room), thinking_room=room)
        reply = await attempt(roomy)
        if reply.failure and reply.failure.kind == "too_long":  # it has less than that, so let it use what it has
            reply = await attempt(replace(request, sampling=replace(request.sampling, max_tokens=None)))
        return reply

    async def _find_out(
        self, request: Request, cut: Reply, room: int, ask: Callable[[int], Awaitable[Reply]]
    ) -> tuple[Reply, int]:
        """Let a cut reply that has no tag run on, to see whether a closing tag comes."""
        longer, tried = cut, room
        while _may_be_reasoning(longer) and (more := self._next_room(request, tried)):
            longer = await ask(tried := more)
            if without_reasoning(longer).thinking_tokens or self._is_unopened or not longer.is_answer:
                return longer, tried
            if len(longer.text) <= len(cut.text):
                break
        if _may_be_reasoning(longer) and (room or len(longer.text) > len(cut.text)) and self._is_unopened is None:
            self._endless_replies += 1
            if self._endless_replies < _ENDLESS_REPLIES:
                return replace(longer, text="", tokens=(), thinking_tokens=0), ROOMS[-1]
        self._is_unopened = False
        return cut, room

    def _learn(self, reply: Reply, *, says_all: bool) -> None:
        """A schema can keep a model from thinking, so only a reply without one `says_all`."""
        has_thought = bool(without_reasoning(reply).thinking_tokens)
        if take_apart(reply.text).is_unopened:
            self._is_unopened = self._provider.may_omit_opening_tag
        elif self._is_unopened is None and (has_thought or (says_all and not reply.failure)):
            self._is_unopened = False

    def _read(self, reply: Reply) -> Reply:
        if self._is_unopened and _may_be_reasoning(reply):
            return replace(reply, text="", tokens=(), thinking_tokens=reply.output_tokens or 1)
        return without_reasoning(reply)

    @staticmethod
    def _lacked_room(answer: Reply, limit: int, room: int) -> bool:
        if answer.failure != TRUNCATED:
            return False
        return not answer.text or bool(answer.thinking_tokens and (not room or _answer_tokens(answer) < limit))

    def _next_room(self, request: Request, room: int) -> int:
        """0 if no more would reach the model."""
        more = max(next((each for each in ROOMS if each > room), 0), self.room)
        return more if self._allowed(request, more) > self._allowed(request, room) else 0

    def _allowed(self, request: Request, room: int) -> int:
        """The limit that reaches the model, and 0 if none does."""
        limit = self._provider.sent(request.sampling, request.dropped).get("max_tokens")
        roomy = replace(request.sampling, max_tokens=limit and limit + room)
        return int(self._provider.sent(roomy, request.dropped).get("max_tokens") or 0)

    def _keep(self, room: int) -> None:
        if room > self.room:
            if not self.room:
                progress.note(
                    f"{self._name} thinks before it answers, so each call may take up to {ROOMS[-1]:,} more tokens."
                )
            self.room = room
            if self._store:
                self._store.keep_thinking_room(self._name, room)


def without_reasoning(reply: Reply) -> Reply:
    parts = take_apart(well_formed(reply.text))
    return replace(
        reply,
        text=parts.answer,
        failure=reply.failure or (TRUNCATED if parts.is_unfinished else None),
        tokens=tokens_of_answer(reply.tokens),
        thinking_tokens=reply.thinking_tokens or _uncounted_thinking(reply, parts),
    )


def _uncounted_thinking(reply: Reply, parts: Parts) -> int:
    """A guess, where there was thinking and the server did not count it apart."""
    written = reply.output_tokens or 0
    is_hidden = written > len(reply.text.encode(errors="replace")) + _UNSEEN_TOKENS  # no token is under a byte
    if not (reply.has_thought or parts.has_reasoning or is_hidden):
        return 0
    return max(written - estimate_tokens(parts.answer), 1)


def _may_be_reasoning(reply: Reply) -> bool:
    """Whether it is a cut text with no sign of where, or whether, its answer began."""
    text = reply.text.strip()
    is_plain = bool(text) and not text.startswith(("{", "```")) and take_apart(text).answer == text
    return reply.failure == TRUNCATED and is_plain and not without_reasoning(reply).thinking_tokens


def _answer_tokens(answer: Reply) -> int:
    if answer.output_tokens is None:
        return estimate_tokens(answer.text)
    return answer.output_tokens - answer.thinking_tokens


def _within(answer: Reply, limit: int) -> Reply:
    """An answer that ran on into the room for thinking, cut about where a server would have cut it."""
    if not answer.text or (length := _answer_tokens(answer)) <= limit:
        return answer
    text = answer.text[: len(answer.text) * limit // length + 1]
    text = text.rsplit(maxsplit=1)[0] if not text[-1].isspace() else text.rstrip()
    return replace(answer, text=text, failure=answer.failure or TRUNCATED, tokens=answer.tokens[:limit])


def _total(counts: list[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None
