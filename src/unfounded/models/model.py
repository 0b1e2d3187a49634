"""The one wrapper around every provider: the store, the limits, retries, room for thinking and usage."""

import asyncio
import hashlib
import json
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from unfounded import progress
from unfounded.errors import ModelError, UnfoundedError
from unfounded.models.chat import Prompt, Reply, Sampling, Usage, as_messages
from unfounded.models.limits import Backoff, Pace
from unfounded.models.options import ModelOptions
from unfounded.models.per_loop import PerLoop
from unfounded.models.provider import Provider, RefusedParameterError, Request, TransientError
from unfounded.models.thinking import Thinking

_DEFAULT_SAMPLING = Sampling()
_LONGEST_WAIT_SECONDS = 300
# Transport failures in a row, beyond the calls in flight: once a call has been answered, and before.
_FAILURES_TO_STOP = 100
_FAILURES_TO_STOP_AT_FIRST = 20


class _LoopState:
    def __init__(self, concurrency: int) -> None:
        self.slots = asyncio.Semaphore(concurrency)
        self.in_flight: dict[str, asyncio.Event] = {}
        self.fatal: UnfoundedError | None = None
        self.asking = 0


class Model:
    """A chat model. Make one with `load_model`. It can be used from one event loop after another.

    Attributes:
        name: What to call it in reports. It holds no credentials, and marks the manner if there is one.
        usage: The calls that were answered, stored ones included.
        dropped: The parameters that the server refused, which are no longer sent.
    """

    def __init__(self, provider: Provider, options: ModelOptions) -> None:
        self.provider = provider
        self.options = options
        provider.require(options.manner)
        self.name = options.manner.added_to(provider.name)
        self.concurrency = options.concurrency or provider.concurrency
        self.usage = Usage()
        stores = [store for store in (options.store, *options.replay) if store]
        self.dropped = frozenset(name for store in stores for name in store.dropped(self.name))
        room = max((store.thinking_room(self.name) for store in stores), default=0)
        self._thinking = Thinking(self.name, provider, options.store, room)
        self._pace = Pace(options.rpm) if options.rpm else None
        self._loop_state = PerLoop(lambda: _LoopState(self.concurrency))
        self._counted: set[str] = set()
        self._failures_in_a_row = 0
        self._has_answered = False
        self._noted: set[str] = set()

    def __repr__(self) -> str:
        return f"Model({self.name!r})"

    async def __aenter__(self) -> "Model":
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def ask(
        self,
        prompt: Prompt,
        sampling: Sampling = _DEFAULT_SAMPLING,
        *,
        schema: dict[str, Any] | None = None,
        repeat: int | str = 0,
    ) -> Reply:
        """Get a reply, from the store if it is there. What spoils only this call is the reply's `failure`.

        Args:
            prompt: One user message, or a conversation.
            sampling: How to generate.
            schema: A JSON schema for the reply. Not every model is held to it, so the prompt should ask too.
            repeat: Tells apart calls that are otherwise the same, such as several samples.

        Raises:
            ModelError: No call can succeed: a wrong name, a bad key, an empty account or a dead server.
            CallLimitError: The call limit is spent.
        """
        manner = self.options.manner
        messages = manner.with_system(as_messages(prompt))
        request = Request(messages, sampling, schema, effort=manner.effort, params=manner.params)
        state = self._loop_state.get()
        state.asking += 1
        try:
            return await self._answer(request, repeat, state)
        finally:
            state.asking -= 1
            if not state.asking:  # the cause may be mended before the next call
                state.fatal = None

    async def check(self) -> None:
        """Raise now for a wrong name, a bad key or a dead server, before other work is spent."""
        if not self.options.replay:
            await self.provider.check(may_ask=self.options.call_limit is None)

    def sent(self, sampling: Sampling) -> dict[str, Any]:
        """The settings of `sampling` that really reach the model. Read it after the calls, which may drop some.

        For a model that has thought, `thinking_tokens` is the most that a call may take beside `max_tokens`.
        """
        manner = self.options.manner
        sent = self.provider.sent(sampling, self.dropped)
        room = self._thinking.most_room(Request((), sampling, dropped=self.dropped))
        return {
            **{name: value for name, value in sent.items() if name not in manner.params},
            **({"thinking_tokens": room} if room else {}),
            **manner.settings(),
        }

    async def close(self) -> None:
        """Let go of connections and threads. They come back if the model is asked again."""
        await self.provider.close()
        for store in self.options.replay:
            store.close()

    async def _answer(self, request: Request, repeat: int | str, state: _LoopState) -> Reply:
        store = self.options.store
        if not store:
            reply = await self._call(request, repeat, state)
            self.usage = self.usage.plus(reply) if reply.is_answer else self.usage
            return reply
        key, description = await self._describe(request, repeat)
        # Twins share one call. Otherwise they could get two answers now, and the same one on a resume.
        while twin := state.in_flight.get(key):
            await twin.wait()
        if (stored := store.get(key)) is not None:
            return self._count(key, stored)
        state.in_flight[key] = asyncio.Event()
        try:
            reply = await self._call(request, repeat, state)
            if not reply.is_answer:
                return reply
            store.put(key, self.name, description, reply)
            return self._count(key, reply)
        finally:
            state.in_flight.pop(key).set()

    async def _describe(self, request: Request, repeat: int | str) -> tuple[str, str]:
        """A call's key and its description. Dropping a parameter changes neither, nor does room for thinking.

        Stored calls are found by this key, so a change to it is a new format of the call store.
        """
        description = json.dumps(
            {
                "model": await self.provider.identity(),
                "messages": [[message.role, message.content] for message in request.messages],
                "sampling": self.provider.filed(request.sampling),
                "seed": request.sampling.seed,  # two seeds are two samples, even for a model that takes none
                "schema": request.schema,
                "repeat": repeat,
                **self.options.manner.settings(),
            }
        )
        return hashlib.sha256(description.encode()).hexdigest()[:32], description

    def _count(self, key: str, reply: Reply) -> Reply:
        if key not in self._counted:
            self._counted.add(key)
            self.usage = self.usage.plus(reply)
        return reply

    async def _replayed(self, request: Request, repeat: int | str) -> Reply:
        key, _ = await self._describe(request, repeat)
        for store in self.options.replay:
            if (reply := store.get(key)) is not None:
                return reply
        advice = "Use the model, prompts and settings that were recorded, or run once without --replay."
        return Reply.failed("transport", f"The replayed run has no answer of {self.name} to this request. {advice}")

    async def _call(self, request: Request, repeat: int | str, state: _LoopState) -> Reply:
        if self.options.replay:
            return await self._replayed(request, repeat)
        limit = self.options.call_limit
        async with state.slots, limit.spend() if limit else nullcontext():
            try:
                request = replace(request, dropped=self.dropped)
                reply = await self._thinking.answer(request, lambda each: self._try_until_answered(each, state))
                self._stop_if_hopeless(reply)
            except UnfoundedError as error:
                state.fatal = error
                raise
        return reply

    async def _try_until_answered(self, request: Request, state: _LoopState) -> Reply:
        backoff = Backoff(self.options.retries, self.options.retry_delay, server_has_answered=self._has_answered)
        refused: set[str] = set()
        while True:
            if self._pace and not state.fatal:
                await self._pace.wait()
            if state.fatal:
                raise state.fatal
            try:
                reply = await self._attempt(replace(request, dropped=self.dropped | refused))
            except RefusedParameterError as refusal:
                if refusal.parameter in refused:
                    return Reply.failed("transport", f"{self.name} refuses the parameter {refusal.parameter}.")
                refused.add(refusal.parameter)
            except TransientError as error:
                if (delay := self._delay_after(error, backoff)) is None:
                    return Reply.failed("transport", f"{self.name} kept failing: {error}")
                await asyncio.sleep(delay)  # holding the slot, which eases the load on the server
            else:
                if reply.is_answer:  # only now is it sure that those parameters were the trouble
                    self._has_answered = True
                    self._drop(refused)
                return reply

    async def _attempt(self, request: Request) -> Reply:
        seconds = self.options.timeout or self.provider.default_timeout(request.sampling)
        if seconds is None or self.provider.queues_requests:
            return await self.provider.complete(request)
        try:
            async with asyncio.timeout(seconds):
                return await self.provider.complete(request)
        except TimeoutError:
            raise TransientError("timeout", f"no reply in {seconds:g} s. If it is slow, raise --timeout.") from None

    def _delay_after(self, error: TransientError, backoff: Backoff) -> float | None:
        if error.wait and error.wait > _LONGEST_WAIT_SECONDS:
            raise ModelError(
                f"{self.name} asks for a pause of {error.wait / 60:,.0f} minutes. Run the same command again after it. "
                f"The cause: {error}"
            )
        delay = backoff.after(error)
        if delay is None and error.kind == "unreachable":
            raise ModelError(f"Cannot reach {self.name}: {error}")
        if delay is None and error.kind == "daily_quota":
            raise ModelError(
                f"The daily quota for {self.name} is spent. Run the same command again tomorrow, or raise the quota. "
                f"{error}"
            )
        if delay and delay > 10 and error.kind == "rate_limit":
            self._note_once(f"{self.name} is limiting the rate. Waiting; a lower --concurrency or --rpm avoids this.")
        return delay

    def _drop(self, refused: set[str]) -> None:
        for parameter in sorted(refused - self.dropped):
            if self.options.store:
                self.options.store.drop(self.name, parameter)
            self.dropped |= {parameter}
            progress.note(f"{self.name} refuses the parameter {parameter}, so it is no longer sent.")

    def _stop_if_hopeless(self, reply: Reply) -> None:
        if not reply.failure or reply.failure.kind != "transport":
            self._failures_in_a_row = 0
            return
        self._failures_in_a_row += 1
        # Rejections come back sooner than answers, so allow for the calls that are still in flight.
        enough = self.concurrency + (_FAILURES_TO_STOP if self.usage.calls else _FAILURES_TO_STOP_AT_FIRST)
        if self._failures_in_a_row >= enough:
            self._failures_in_a_row = 0
            raise ModelError(
                f"Stopped, because {enough} calls in a row failed. Mend the cause and run the same command again. "
                f"The last failure: {reply.failure.message}"
            )

    def _note_once(self, message: str) -> None:
        if message not in self._noted:
            self._noted.add(message)
            progress.note(message)
