"""Stored conversations, as routes use them. A reply is JSON text, and is durable before it is returned."""

import asyncio
import hashlib
import logging
import math
import time
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import date
from functools import partial
from typing import Any

from cachetools import TTLCache

from askwell.errors import AskwellError
from askwell.runtime import plain
from askwell.runtime.commits import PATIENCE
from askwell.runtime.outbox import Outbox
from askwell.runtime.storage.database import Unavailable
from askwell.runtime.storage.records import Json
from askwell.runtime.storage.store import Store
from askwell.runtime.storage.transaction import Transaction
from askwell.server.agents import Agents
from askwell.server.answers import Answered, Kept
from askwell.server.helper import Helper
from askwell.server.ledger import Ledger, Live, Progress, Receipt, find

log = logging.getLogger("askwell")

# In seconds.
SWEEP, DAY = 0.25, 24 * 3600.0
POLL = 0.05  # for a reply that another worker may finish
REMEMBERED = 60.0  # how long what is unmasked stays in memory
MEMORY = 32_000_000  # characters of saved calls
EXPIRED_AT_ONCE = 32
BUSY = 200  # calls heard from in the last REMEMBERED seconds: so many are worth a helper


class Conversations:
    def __init__(
        self,
        agents: Agents,
        store: Store,
        ledger: Ledger,
        today: date | None = None,
        helped: bool = False,
        keep: float | None = None,
    ) -> None:
        self._today = today  # for calls that bring no clock of their own
        self._keep = keep  # days
        self.agents, self.store, self._ledger = agents, store, ledger
        tasks = [each.name for each in agents.stored.values() if agents.callback(each.fingerprint, each.name)]
        self._outbox = Outbox(store, agents.callback, tasks, ledger.conclude)
        self._chores: list[asyncio.Task[None]] = []
        # Both hold JSON as text, which gives the garbage collector nothing to search.
        self._last_replies = TTLCache[str, str](math.inf, REMEMBERED)  # for a retry and for the voice
        self._states = TTLCache[str, Kept](MEMORY, REMEMBERED, getsizeof=lambda kept: len(kept.saved))
        self._helper, self._helped = Helper(agents), helped and not agents.slow

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self._begin()
        try:
            yield
        finally:
            for chore in self._chores:
                chore.cancel()
            await asyncio.wait(self._chores)
            await self._outbox.close()
            await self.store.close()

    async def start(
        self,
        agent: str | None = None,
        labels: Json | None = None,
        receipt: Receipt | None = None,
        **known: Any,
    ) -> str:
        """The opening of a new call. `known` are the arguments of `Agent.start`."""
        fingerprint, chosen = self.agents.named(agent)
        id = uuid.uuid4().hex
        if receipt:
            id = hashlib.sha256(f"{receipt.key} {chosen.task.name}".encode()).hexdigest()[:32]
            receipt = receipt._replace(key="start")  # which leaves the key free for a turn
        known["now"] = known.get("now") or self._today
        begin = partial(chosen.start, id=id, **known)
        call = await asyncio.to_thread(begin) if known.get("rows") else begin()
        return await self._step(
            id, lambda each: self._ledger.start(each, fingerprint, call, labels or {}, receipt)
        )

    async def turn(
        self, id: str, turn: Json, labels: Json | None = None, receipt: Receipt | None = None
    ) -> str:
        """The reply to a turn. `labels` are added to the conversation's."""
        early = await self._answer_early(id, turn)
        return await self._step(
            id, lambda each: self._ledger.turn(each, id, turn, labels or {}, receipt, early)
        )

    async def hang_up(self, id: str) -> str:
        return await self._step(id, lambda each: self._ledger.hang_up(each, id))

    async def read(self, id: str) -> Live:
        """A copy of the call as it stands. Changing it changes nothing that is stored."""
        return await self.store.run(lambda each: self._ledger.resume(each, id), id)

    async def last(self, id: str) -> Json:
        """The last reply, with the caller's turns so far."""

        def read(transaction: Transaction) -> Json:
            stored = find(transaction, id)
            turns = (stored.log or self._ledger.resume(transaction, id).call.log())["turns"]
            last = transaction.reply(id, stored.replies - 1)
            reply = plain.load(last.masked if stored.log else last.unmasked or last.masked)
            outcome = stored.log and stored.log["outcome"]
            return {**reply, "outcome": outcome, "turns": [turn["caller"] for turn in turns]}

        return await self.store.run(read, id)

    async def last_words(self, id: str) -> str:
        last = await self.last(id)
        unmasked = last["outcome"] and self._last_replies.get(id)
        return (plain.load(unmasked) if unmasked else last)["text"]

    async def replies(self, id: str) -> list[Json]:
        kept = await self.store.run(lambda each: each.replies(id, 0, find(each, id).replies), id)
        return [plain.load(reply.masked) for reply in kept]

    async def commits(self, id: str) -> list[Json]:
        stored = await self.store.run(lambda each: each.commits(find(each, id).id), id)
        return [commit.as_json() for commit in stored]

    async def _begin(self) -> None:
        for agent in self.agents.stored.values():
            await self.store.run(partial(Transaction.add_agent, agent=agent))
        if not self._chores:
            self._chores = [asyncio.create_task(chore) for chore in (self._sweep(), self._help())]

    async def _answer_early(self, id: str, turn: Json) -> Answered | None:
        """Work the reply out while earlier turns wait for the disk, from the call as last seen here."""
        kept, answer = self._states.get(id), None
        if kept and self._helper.can_take(kept):
            answer = await self._helper.answer(kept, turn)
        elif kept and not (self.agents.slow or self.store.behind):
            with suppress(AskwellError):  # the stored call decides what is refused
                answer = kept.answer(turn)
        return Answered(kept, answer) if kept and answer else None

    async def _step(self, id: str, step: Callable[[Transaction], Progress]) -> str:
        if not self._chores:  # an app that is mounted in another is never told that it has started
            await self._begin()
        while True:
            progress = await self.store.run(step, id)
            if progress.state and len(progress.state.saved) < MEMORY:
                self._states[id] = progress.state
            else:
                self._states.pop(id, None)
            reply = progress.reply or await self._collect(id, progress)
            if not progress.state and plain.load(reply)["outcome"]:
                reply = self._last_replies.setdefault(id, reply)
            if progress.taken:
                return reply

    async def _collect(self, id: str, progress: Progress) -> str:
        deadline = time.monotonic() + PATIENCE
        if progress.commit:
            await asyncio.wait([self._outbox.send(progress.commit, progress.callback)], timeout=PATIENCE)
        while True:
            collect = partial(
                self._ledger.collect, id=id, number=progress.number, wait=time.monotonic() < deadline
            )
            if reply := await self.store.run(collect, id):
                return reply
            await asyncio.sleep(POLL)

    async def _help(self) -> None:
        if self._helped:
            while len(self._states) < BUSY:
                await asyncio.sleep(SWEEP)
            try:
                await self._helper.run()
            except (EOFError, OSError, NotImplementedError) as error:
                cause = "has ended" if isinstance(error, EOFError) else f"cannot start ({error!r})"
                log.warning("The helper process %s, so the server keeps to one core.", cause)

    async def _sweep(self) -> None:
        while True:
            try:
                self._last_replies.expire()
                self._states.expire()
                await self._outbox.retry_due()
                ids = await self.store.run(lambda each: each.abandoned(time.time(), EXPIRED_AT_ONCE))
                await asyncio.gather(*(self.store.run(partial(self._ledger.expire, id=id), id) for id in ids))
                if self._keep is not None:
                    before = time.time() - self._keep * DAY
                    await self.store.run(
                        partial(Transaction.delete_ended, before=before, limit=EXPIRED_AT_ONCE)
                    )
            except Unavailable as error:
                log.error("%s", error)
                await asyncio.sleep(PATIENCE)
            except Exception:
                log.exception("The sweep for due commits and abandoned calls failed.")
            await asyncio.sleep(SWEEP)
