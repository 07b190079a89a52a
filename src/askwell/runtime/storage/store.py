"""Runs changes one at a time, and makes many of them durable with one write to disk."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, OperationalError

from askwell.runtime.storage.database import Database, Unavailable
from askwell.runtime.storage.transaction import Transaction

GROUP = 32  # jobs in one transaction
BEHIND, MAX_QUEUED = 256, 5000  # jobs waiting
DEADLOCK = "40P01"
# Dropping SQLite's journal takes several writes to disk. A quiet server does it before it replies; a busy
# one gives it this share of its time, but leaves erased values there for no more than JOURNAL_REST seconds.
JOURNAL_SHARE, JOURNAL_REST, JOURNAL_CREDIT = 0.01, 0.5, 5.0


class Job(NamedTuple):
    work: Callable[[Transaction], Any]
    conversation: str | None
    done: asyncio.Future[Any]


class Failure(NamedTuple):
    error: Exception


class Store:
    """A thread does all the waiting: for locks, for the disk, and for a database elsewhere.

    With an embedded database the jobs themselves run on the event loop, since two busy threads lose much
    of their time in passing the interpreter to and fro. Not so if they may wait too: `slow_jobs`.
    """

    def __init__(self, database: Database, slow_jobs: bool = False) -> None:
        self.database, self._jobs_wait = database, slow_jobs or not database.embedded
        self._thread = ThreadPoolExecutor(1, "askwell-store")
        self._queue: deque[Job] = deque()
        self._draining: asyncio.Task[None] | None = None
        # An earlier process may have died between erasing and dropping the journal.
        self._journal_has_secrets = True
        self._journal_due = 0.0

    async def run[T](self, work: Callable[[Transaction], T], conversation: str | None = None) -> T:
        """Call `work` with the conversation locked, and return its result once its writes are durable.

        If it raises, none of its writes are kept. It may be called again after a conflict with
        another worker, so it must change nothing but the transaction.
        """
        if len(self._queue) >= MAX_QUEUED:
            raise Unavailable(f"{MAX_QUEUED:,} requests are already waiting for the database.")
        job = Job(work, conversation, asyncio.get_running_loop().create_future())
        self._queue.append(job)
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await job.done

    @property
    def behind(self) -> bool:
        """Whether so many jobs wait that they should come before any other work."""
        return len(self._queue) >= BEHIND

    async def close(self) -> None:
        if self._draining:
            await self._draining
        self._thread.shutdown()
        self.database.close()

    async def _drain(self) -> None:
        while self._queue:
            jobs = [self._queue.popleft() for _ in range(min(GROUP, len(self._queue)))]
            for job, result in zip(jobs, await self._run_group(jobs), strict=True):
                if job.done.cancelled():
                    continue
                if isinstance(result, Failure):
                    job.done.set_exception(result.error)
                else:
                    job.done.set_result(result)

    async def _run_group(self, jobs: list[Job], tries: int = 3) -> list[Any]:
        try:
            with self.database.explained():
                results = await self._transact(jobs, last_try=tries == 1)
        except Exception as error:
            return [Failure(error)] * len(jobs)
        # A stale connection, or one job's fault or conflict: alone, each job answers for itself.
        return results or [(await self._run_group([job], tries - 1))[0] for job in jobs]

    async def _transact(self, jobs: list[Job], last_try: bool) -> list[Any] | None:
        """None if nothing was written, and another try may do better."""
        connection = self.database.writing_at_once() or await self._wait(self.database.writing)
        try:
            work = partial(self._work, jobs, connection)
            results = await self._wait(work) if self._jobs_wait else work()
        except Exception as error:
            await self._wait(connection.close)
            if last_try or _is_outage(error):
                raise
            return None
        await self._wait(partial(self._commit, connection))
        return results

    def _work(self, jobs: list[Job], connection: Connection) -> list[Any]:
        ids = {job.conversation for job in jobs if job.conversation}
        transaction = Transaction(connection, ids, self.database.padding)
        results = [_attempt(job, transaction) for job in jobs]
        transaction.flush()
        self._journal_has_secrets |= transaction.erased
        return results

    def _commit(self, connection: Connection) -> None:
        """One that fails may have happened all the same, so it is never retried."""
        with connection:
            connection.commit()
        if self._journal_has_secrets and (began := time.monotonic()) >= self._journal_due:
            self._journal_has_secrets = not self.database.drop_journal()
            rest = min((time.monotonic() - began) / JOURNAL_SHARE, JOURNAL_REST)
            self._journal_due = max(self._journal_due, began - JOURNAL_CREDIT) + rest

    async def _wait[T](self, blocking: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, blocking)


def _is_outage(error: Exception) -> bool:
    """Whether trying again at once would only wait, and fail, once more for each job."""
    if not isinstance(error, OperationalError) or error.connection_invalidated:
        return False
    return getattr(error.orig, "sqlstate", None) != DEADLOCK


def _attempt(job: Job, transaction: Transaction) -> Any:
    writes = transaction.writes
    try:
        return job.work(transaction)
    except Exception as error:
        if transaction.writes != writes or isinstance(error, DBAPIError):
            raise
        return Failure(error)
