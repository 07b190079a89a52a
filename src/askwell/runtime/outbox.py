"""Carries stored commits to their webhook or callback until each is settled, across crashes and workers.

A commit is stored with the turn that caused it, before anything is sent. A worker takes it by moving
its `due` time ahead, and keeps doing so while it tries. If the worker dies, that time passes, and any
other sends the commit again under the same idempotency key.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from askwell.runtime.commits import Callback, Commit, Verdict, call_back, deliver
from askwell.runtime.storage.database import Unavailable
from askwell.runtime.storage.records import Json, StoredCommit
from askwell.runtime.storage.store import Store
from askwell.runtime.storage.transaction import Transaction

log = logging.getLogger("askwell")

# In seconds. An attempt outlasts the caller's patience, or a slow webhook could never succeed.
ATTEMPT = 30.0
LEASE, RENEWAL = 4.0, 1.0
FIRST_PAUSE, LONGEST_PAUSE = 0.25, 300.0
GIVE_UP = 24 * 3600.0
SENDERS = 64  # retries may take half, so that a backlog never holds up a waiting caller

# Tells the conversation of a final verdict, and returns the result as it may be kept.
type Conclude = Callable[[Transaction, StoredCommit, Verdict], object]
type FindCallback = Callable[[str, str], Callback | None]  # from an agent's fingerprint and task


def enter(
    transaction: Transaction, conversation: str, commit: Commit, url: str | None, masked: Json
) -> StoredCommit:
    """Store a commit, taken by this worker, to `Outbox.send` once the transaction is durable."""
    now = time.time()
    stored = StoredCommit(
        commit.id, conversation, url, now, now + LEASE, "pending", 1, masked, commit.as_json()
    )
    transaction.add_commit(stored)
    return stored


class Outbox:
    """It retries commits to any webhook, but to a callback only those of the `tasks` named."""

    def __init__(self, store: Store, find: FindCallback, tasks: list[str], conclude: Conclude) -> None:
        self._store, self._find, self._tasks, self._conclude = store, find, tasks, conclude
        self._senders = ThreadPoolExecutor(SENDERS, "askwell-commit")
        self._under_way: dict[str, asyncio.Task[None]] = {}

    def send(self, commit: StoredCommit, callback: Callback | None) -> asyncio.Future[None]:
        """Begin one attempt. When the future is done, its verdict is ahead of any later job in the store."""
        answered = asyncio.get_running_loop().create_future()
        self._begin(commit, callback, answered)
        return answered

    async def retry_due(self) -> None:
        room, now, tasks = SENDERS // 2 - len(self._under_way), time.time(), self._tasks
        if room > 0:
            due = await self._store.run(lambda each: each.due_commits(now, room, tasks, now - GIVE_UP))
            for commit, agent, task in due:
                self._begin(commit, self._find(agent, task) if task in tasks else None)

    async def close(self) -> None:
        """Let attempts finish for a moment; the next worker takes up the rest."""
        if self._under_way:
            _, unfinished = await asyncio.wait(self._under_way.values(), timeout=LEASE)
            for task in unfinished:
                task.cancel()
        self._senders.shutdown(wait=False, cancel_futures=True)

    def _begin(
        self, commit: StoredCommit, callback: Callback | None, answered: asyncio.Future[None] | None = None
    ) -> None:
        if commit.id not in self._under_way:
            task = self._under_way[commit.id] = asyncio.create_task(self._carry(commit, callback, answered))
            task.add_done_callback(lambda _: self._under_way.pop(commit.id))

    async def _carry(
        self, commit: StoredCommit, callback: Callback | None, answered: asyncio.Future[None] | None
    ) -> None:
        """With `answered`, this worker has taken the commit already."""
        if not (answered or await self._persist(commit, _take)):
            return
        attempt = asyncio.get_running_loop().run_in_executor(
            self._senders, _attempt, commit, callback, not answered
        )
        while not (await asyncio.wait([attempt], timeout=RENEWAL))[0]:
            await self._persist(commit, _renew)
        if error := attempt.exception():
            verdict = Verdict("pending", cause=f"sending it raised {type(error).__name__}")
        else:
            verdict = attempt.result()
        if verdict.status != "done":
            log.warning("The commit %s is %s. %s", commit.id, verdict.status, verdict.cause)
        if answered:
            answered.set_result(None)
        try:
            await self._persist(commit, partial(_record, verdict=verdict, conclude=self._conclude))
        except Exception:
            # The verdict must stand all the same, or the commit would be made again and again.
            log.exception("The verdict on commit %s cannot be passed to its conversation.", commit.id)
            await self._persist(commit, partial(_record, verdict=verdict, conclude=lambda *_: None))

    async def _persist(
        self, commit: StoredCommit, change: Callable[[Transaction, StoredCommit], object]
    ) -> object:
        """Outlast an outage of the database, since a verdict that is lost means sending again."""
        while True:
            try:
                return await self._store.run(lambda each: change(each, commit), commit.conversation)
            except Unavailable:
                await asyncio.sleep(RENEWAL)


def _attempt(stored: StoredCommit, callback: Callback | None, again: bool) -> Verdict:
    assert stored.unmasked
    commit = Commit(**stored.unmasked)
    if stored.url:
        return deliver(stored.url, commit, ATTEMPT, again)
    if callback:
        return call_back(callback, commit)
    return Verdict("pending", cause="no server has a commit function for a task of that name")


def _unsettled(transaction: Transaction, commit: StoredCommit) -> StoredCommit | None:
    current = next(each for each in transaction.commits(commit.conversation) if each.id == commit.id)
    return current if current.status == "pending" else None


def _take(transaction: Transaction, commit: StoredCommit) -> bool:
    current, now = _unsettled(transaction, commit), time.time()
    if current is None or (current.due or 0) > now:
        return False
    transaction.save_commit(current._replace(due=now + LEASE, attempts=current.attempts + 1))
    return True


def _renew(transaction: Transaction, commit: StoredCommit) -> None:
    if current := _unsettled(transaction, commit):
        transaction.save_commit(current._replace(due=time.time() + LEASE))


def _record(transaction: Transaction, commit: StoredCommit, verdict: Verdict, conclude: Conclude) -> None:
    """Store what came of an attempt. The first final verdict stands."""
    if not (current := _unsettled(transaction, commit)):
        return
    now = time.time()
    if verdict.status == "pending" and now - current.created > GIVE_UP:
        verdict = Verdict("failed", cause=f"never confirmed in {GIVE_UP / 3600:g} hours: {verdict.cause}")
    call = transaction.conversation(commit.conversation)
    if verdict.status in ("rejected", "failed") and not (call and call.waiting == commit.id):
        cause = verdict.cause or f"the slot {verdict.slot} was refused"
        verdict = replace(verdict, cause=f"{cause}, and the caller was last told that it is pending")
        log.error("The commit %s is %s: %s.", commit.id, verdict.status, verdict.cause)
    masked = current.masked | {"cause": verdict.cause or None}
    if verdict.status == "pending":
        pause = min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** min(current.attempts - 1, 20))
        transaction.save_commit(current._replace(due=now + pause, masked=masked))
    else:
        masked["result"] = conclude(transaction, current, verdict)
        transaction.save_commit(
            current._replace(due=None, status=verdict.status, masked=masked, unmasked=None)
        )
